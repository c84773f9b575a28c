//! Reads the texture atlases that Marquetry bakes.
//!
//! A [`Sprite`] is a list of [`Piece`]s, and a piece maps a part of the sprite's canvas onto a [`Page`].
//! Coordinates are in pixels from the top left, y down. This crate decodes no images: your engine does that.
//! [`Atlas::geometry`] gives a sprite as triangles, and [`Sprite::hit_test`] tells whether a point is on it.
//! A [`Player`] plays the animations.
//!
//! ```
//! use marquetry_atlas::Atlas;
//!
//! let atlas = Atlas::from_json(br#"{
//!     "format": "marquetry", "version": 1,
//!     "pages": [{ "size": [64, 32], "images": { "color": "hero-0.png" } }],
//!     "sprites": [{
//!         "name": "hero", "size": [48, 48],
//!         "pieces": [{ "page": 0, "canvas": [8, 4, 30, 40], "texels": [0, 0, 40, 30], "turns": 1 }]
//!     }]
//! }"#)?;
//! let piece = &atlas.sprite("hero").unwrap().pieces[0];
//! assert_eq!(piece.texel_at([8.0, 4.0]), [40.0, 0.0]);
//! # Ok::<(), marquetry_atlas::Error>(())
//! ```

mod animation;
#[cfg(feature = "bundle")]
mod bundle;
mod error;
mod geometry;
mod hit_mask;
mod json;
mod junctions;
mod manifest;
mod play;
mod rect;
mod sprite;
mod triangulate;
mod validate;
mod vlq;

pub use animation::{Animation, Direction, Event, Frame, NamedBox, NamedPoint};
#[cfg(feature = "bundle")]
pub use bundle::Bundle;
pub use error::Error;
pub use geometry::{Batch, GeometryOptions};
pub use hit_mask::HitMask;
pub use manifest::{Alpha, Alternative, Atlas, Page};
pub use play::{ClipId, Clips, Events, Player, Pose, Switch};
pub use rect::Rect;
pub use sprite::{Borders, Mesh, Padding, Piece, Sprite};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
