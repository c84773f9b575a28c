//! Reads Photoshop files (`.psd`, `.psb`) and composes any choice of their layers.
//!
//! It knows RGB, grey and indexed files of 8 and 16 bits, groups and pass-through, opacity and fill, masks, clipping,
//! every blend mode but Dissolve, and layer comps. Text, shapes, fills and smart objects are drawn from the pixels that
//! the file stores for them. A 16-bit channel keeps its high byte, and colour profiles are not applied.
//!
//! ```no_run
//! use marquetry_psd::{Document, Visibility};
//!
//! let bytes = std::fs::read("hero.psd")?;
//! let document = Document::parse(&bytes)?;
//! let mut states = document.saved_states();
//! for (layer, state) in document.layers().iter().zip(&mut states) {
//!     if layer.name == "hat" {
//!         state.visibility = Visibility::Hidden;
//!     }
//! }
//! let bareheaded = document.compose(&states)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # What is not composed
//!
//! [`Document::compose`] fails, naming the layer, if a layer that it would draw has one of the [`Unsupported`] features,
//! such as effects or an adjustment. [`Document::as_saved`] has them all, if the file holds a merged image.
//!
//! # Limits
//!
//! No input makes this crate panic. [`Document::parse`] decodes no pixels, and takes time and memory in proportion to the
//! file. Nothing is allocated for pixels that the file's bytes are too few to hold.
//!
//! | What | At most |
//! |---|---|
//! | The canvas, a layer or a mask | 65,535 pixels a side, and 2<sup>28</sup> in all |
//! | The layers that have been drawn, without their clear margins | 2<sup>30</sup> pixels |
//! | The layers and groups of one picture, within the canvas | 2<sup>33</sup> pixels |
//! | Groups within groups, and settings within settings | 128 levels |
//!
//! Pixels are decoded when they are first drawn, so that is when damage to them is reported. A document keeps them, and
//! up to 256 MiB of composed tiles, so a picture costs only as much as it differs from those before.

mod blend;
mod channel;
mod compose;
mod comps;
mod descriptor;
mod document;
mod error;
mod header;
mod layer;
mod limits;
mod mask;
mod merged;
mod pixels;
mod plan;
mod reader;
mod record;
mod sections;
mod tile;

pub use blend::BlendMode;
pub use comps::Comp;
pub use document::Document;
pub use error::{Error, Unsupported};
pub use header::is_psd;
pub use layer::{Layer, LayerState, Visibility};
pub use pixels::{Pixels, Rect};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
