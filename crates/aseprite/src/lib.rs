//! Reads Aseprite files (`.ase`, `.aseprite`) and composes their frames, with Aseprite's own arithmetic.
//!
//! It knows RGBA, grey and indexed sprites, groups, linked cels, z-indices, tilemaps, all 19 blend modes, tags,
//! slices and user data. Frames and layers count from 0, and pixels from the top left.
//!
//! ```no_run
//! use marquetry_aseprite::Document;
//!
//! let document = Document::parse(&std::fs::read("hero.aseprite")?)?;
//! for tag in document.tags() {
//!     for frame in tag.frames.clone() {
//!         let pixels = document.compose(frame, |layer| document.is_shown(layer))?;
//!         println!("{}: {} bytes for {} ms", tag.name, pixels.rgba.len(), document.frames()[frame].ms);
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where Aseprite has two answers
//!
//! The picture is the one that the artist sees in the editor. Indexed and grey sprites blend in RGBA, although an
//! export in their own colour mode ignores some blend modes and opacities. Groups have their own opacity and blend
//! mode in files saved with that preference. Colour profiles are not applied.
//!
//! # Limits
//!
//! No input makes this crate panic. [`Document::parse`] inflates nothing, takes time and memory in proportion to the
//! file, and refuses one that is beyond these limits:
//!
//! | What | At most |
//! |---|---|
//! | The canvas, a cel or a tileset | 2<sup>28</sup> pixels |
//! | The canvas times the frames | 2<sup>32</sup> pixels |
//! | All cels together, counting every link and every group that blends | 2<sup>33</sup> pixels |
//! | The canvas times the depth of groups that blend | 2<sup>28</sup> pixels |
//! | Groups within groups, and properties within properties | 128 levels |
//!
//! Pixels are inflated when they are drawn, so that is when damage to them is reported. A document keeps up to
//! 256 MiB of inflated tilesets and linked cels for the next frame; a tileset beyond that counts as drawn by each cel
//! that uses it. Tilesets that lie in another file are not read: drawing a layer that needs one is an error.

mod blend;
mod budget;
mod canvas;
mod cel;
mod color;
mod compose;
mod document;
mod error;
mod header;
mod layer;
mod limits;
mod packed;
mod parse;
mod reader;
mod slice;
mod tag;
mod tilemap;
mod tileset;
mod user_data;

pub use blend::BlendMode;
pub use canvas::Pixels;
pub use cel::Cel;
pub use document::{Document, Frame};
pub use error::Error;
pub use header::is_aseprite;
pub use layer::{Layer, LayerKind};
pub use slice::{Rect, Slice, SliceKey};
pub use tag::{Direction, Tag};
pub use tileset::Tileset;
pub use user_data::{Properties, UserData, Value};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
