//! Matching the triangles, lines and points of two models.

mod corners;
mod element;
mod grid;
mod instances;
mod matcher;
mod matching;
mod vertices;

pub(super) use element::{Corner, Element};
pub(super) use matching::{Matched, TooLarge, compare};
pub(super) use vertices::{Attribute, Mesh, load_meshes};
