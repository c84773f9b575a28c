//! The stages from sources to named bytes, and [`compile`], which runs them in order.
//!
//! ```text
//! bytes -> import -> prepare -> cut -> place -> paint -> encode -> export -> named bytes
//!          sources   sprites    pieces places   pages    files     files
//! ```
//!
//! A stage gets its own part of the [`Plan`], and returns what it made. Stages know neither each other nor the cache.

mod cache;
mod compile;
mod cut;
mod encode;
mod manifest;
mod paint;
mod place;
mod prepare;
mod summary;

pub(crate) use cache::{BandRecord, encode_band_cached};
pub use cache::{Cache, MemoryCache};
pub(crate) use compile::{AtlasLayout, Product, compile_with};
pub use compile::{Compiled, compile};
pub(crate) use cut::color_distance;
pub(crate) use paint::PagePainter;
pub(crate) use prepare::prepare_sprite;
pub use summary::{AlternativeSummary, Cost, Summary};
