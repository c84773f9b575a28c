//! Sprites as patches and pieces, whichever mode has cut them.

use marquetry_atlas::{Mesh, Rect};

use super::{Note, Orientation, PictureRef, Progress};

/// How far colour bleeds into clear texels. Bilinear filtering reads one texel beyond an outline, and the first mip
/// level one more.
pub(crate) const BLEED_REACH: u32 = 2;

#[derive(Clone)]
pub(crate) struct Cut {
    pub(crate) patches: Vec<Patch>,
    /// The pieces of each sprite.
    pub(crate) pieces: Vec<Vec<Piece>>,
}

/// The cuts that a mode offers. Only placing them tells which is the smaller.
pub(crate) struct Candidates {
    pub(crate) preferred: Cut,
    pub(crate) fallback: Option<Fallback>,
}

type MakeCut = dyn FnOnce(Cut, &dyn Progress) -> Cut;

/// A cut to take if the preferred one needs more texels than plain rectangles.
pub(crate) struct Fallback {
    pub(crate) rectangles: Cut,
    /// Makes the cut from those rectangles. That is slow, and seldom needed.
    pub(crate) make: Box<MakeCut>,
    /// What the user is told if it is taken.
    pub(crate) note: Note,
}

/// Pixels that are stored once, on one page. Any number of pieces may show them.
#[derive(Clone, Default)]
pub(crate) struct Patch {
    pub(crate) picture: PictureRef,
    /// The width of the ring that it keeps round itself.
    pub(crate) ring: u32,
    /// Which of its left, top, right and bottom edges are repeated across the ring. Beyond the others it stays clear.
    pub(crate) extruded: [bool; 4],
    /// The only part of it that is drawn, in its own pixels.
    pub(crate) mesh: Option<Mesh>,
    /// Whether it has nine-slice borders, and so has to stay a rectangle.
    pub(crate) sliced: bool,
    /// Whether it must not be turned or mirrored.
    pub(crate) upright: bool,
    /// Whether its transparent texels already have their colour.
    pub(crate) bled: bool,
}

/// A part of a sprite's canvas, and the part of a patch that it shows.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(crate) canvas: Rect,
    pub(crate) patch: usize,
    pub(crate) part: Rect,
    /// How the canvas's part is mirrored and turned to become the patch's.
    pub(crate) orientation: Orientation,
}

impl Piece {
    pub(crate) fn upright(canvas: Rect, patch: usize, part: Rect) -> Self {
        Self { canvas, patch, part, orientation: Orientation::default() }
    }
}

/// A rectangle of whole pixels as the manifest's, which may be fractional.
pub(crate) fn fractional(rect: marquetry_pixels::Rect) -> Rect {
    Rect::new(rect.x as f32, rect.y as f32, rect.width as f32, rect.height as f32)
}
