//! Cuts sprites into pieces. A mode is a way of doing this, and no later stage asks which it was.

pub(crate) mod dice;
mod rect;

use std::sync::Arc;

use marquetry_atlas::Rect;
use marquetry_layout::Size;

use crate::{
    Error, Mode, Settings,
    prepare::{Picture, Sprite},
};

pub(crate) struct Cut {
    pub(crate) patches: Vec<Patch>,
    /// The pieces of each sprite.
    pub(crate) pieces: Vec<Vec<Piece>>,
}

/// Pixels that are stored once, on one page. Any number of pieces may show them.
pub(crate) struct Patch {
    pub(crate) picture: Arc<Picture>,
    /// The width of the ring that it keeps round itself.
    pub(crate) ring: u32,
    /// The edges that are repeated across the ring. Beyond the others it stays clear.
    pub(crate) extruded: Edges,
    pub(crate) upright: bool,
    /// Whether its transparent texels already have their colour.
    pub(crate) bled: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Edges {
    pub(crate) left: bool,
    pub(crate) top: bool,
    pub(crate) right: bool,
    pub(crate) bottom: bool,
}

impl Edges {
    const ALL: Self = Self { left: true, top: true, right: true, bottom: true };
}

/// A part of a sprite's canvas, and the part of a patch that it shows.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(crate) canvas: Rect,
    pub(crate) patch: usize,
    pub(crate) part: Rect,
}

/// Takes the sprites' pictures, which are then held only as far as patches need them.
pub(crate) fn cut(sprites: &mut [&mut Sprite], settings: &Settings, page: Size) -> Result<Cut, Error> {
    let mut cut = Cut { patches: Vec::new(), pieces: vec![Vec::new(); sprites.len()] };
    let mut extrude = settings.paint.extrude;
    if settings.mode == Mode::Dice {
        dice::cut(sprites, settings, page, &mut cut)?;
        extrude = extrude.max(1);
    }
    // In every mode, nine-slice sprites are left for this.
    rect::cut(sprites, extrude, &mut cut);
    Ok(cut)
}

fn fractional(rect: marquetry_pixels::Rect) -> Rect {
    Rect::new(rect.x as f32, rect.y as f32, rect.width as f32, rect.height as f32)
}
