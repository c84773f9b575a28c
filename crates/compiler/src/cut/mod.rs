//! Cuts sprites into pieces. A mode is a way of doing this, and no later stage asks which it was.

mod rect;

use std::sync::Arc;

use marquetry_atlas::Rect;
use marquetry_pixels::Image;

use crate::{Mode, Settings, prepare::Sprite};

pub(crate) struct Cut {
    pub(crate) patches: Vec<Patch>,
    /// The pieces of each sprite.
    pub(crate) pieces: Vec<Vec<Piece>>,
}

/// Pixels that are stored once, on one page. Any number of pieces may show them.
pub(crate) struct Patch {
    pub(crate) image: Arc<Image>,
    /// The width of the ring that it keeps round itself.
    pub(crate) ring: u32,
    /// The edges that are repeated across the ring. Beyond the others it stays clear.
    pub(crate) extruded: Edges,
    pub(crate) upright: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Edges {
    pub(crate) left: bool,
    pub(crate) top: bool,
    pub(crate) right: bool,
    pub(crate) bottom: bool,
}

/// A part of a sprite's canvas, and the part of a patch that it shows.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(crate) canvas: Rect,
    pub(crate) patch: usize,
    pub(crate) part: Rect,
}

pub(crate) fn cut(sprites: &[&Sprite], settings: &Settings) -> Cut {
    match settings.mode {
        Mode::Rect => rect::cut(sprites, settings.paint.extrude),
    }
}

fn fractional(rect: marquetry_pixels::Rect) -> Rect {
    Rect::new(rect.x as f32, rect.y as f32, rect.width as f32, rect.height as f32)
}
