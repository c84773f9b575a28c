//! What a page allows: its largest size, and the cells that it is laid out in.

use marquetry_layout::{Options, Size};
use marquetry_pixels::Rect;

/// The largest page that the settings allow.
#[derive(Clone, Copy)]
pub(crate) struct PageLimit {
    pub(crate) size: Size,
    /// Whether a sprite may be turned to fit.
    pub(crate) rotate: bool,
}

impl PageLimit {
    pub(crate) fn holds(self, size: Size, upright: bool) -> bool {
        let fits = |width, height| width <= self.size.width && height <= self.size.height;
        fits(size.width, size.height) || self.rotate && !upright && fits(size.height, size.width)
    }
}

/// Squares of a page, each of which belongs to one patch, so that no block and no texel of a mip level holds two
/// sprites. Without blocks or mip levels the cells are the page's texels.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    /// The side of a cell: that of a block of the last mip level, in texels of the page.
    pub(crate) side: u32,
    /// The least side that holds whole blocks of all the encodings, or 1.
    pub(crate) block_side: u32,
}

impl Grid {
    pub(crate) fn new(block_side: u32, mips: u8) -> Self {
        Self { side: block_side << mips, block_side }
    }

    /// The cells that hold so many texels.
    pub(crate) fn cells(self, size: Size) -> Size {
        Size::new(size.width.div_ceil(self.side), size.height.div_ceil(self.side))
    }

    pub(crate) fn texels(self, cells: Size) -> Size {
        Size::new(cells.width * self.side, cells.height * self.side)
    }

    /// How far beyond a point bilinear filtering reads in the last mip level: half of one of its texels.
    pub(crate) fn reach(self) -> f32 {
        (self.side / self.block_side) as f32 / 2.0
    }

    /// The whole cells that bilinear filtering reads, in any mip level, to draw this part of a picture on the grid.
    pub(crate) fn sampled(self, part: marquetry_atlas::Rect) -> Rect {
        let (reach, side) = (self.reach(), self.side);
        let [left, top] = [part.x, part.y].map(|start| (start - reach) as u32 / side * side);
        let [right, bottom] =
            [part.right(), part.bottom()].map(|end| ((end + reach).ceil() as u32).next_multiple_of(side));
        Rect::new(left, top, right - left, bottom - top)
    }

    /// The layout's rules, counted in cells.
    pub(crate) fn options(self, options: &Options) -> Options {
        let mut coarse = options.clone();
        coarse.max_size = Size::new(options.max_size.width / self.side, options.max_size.height / self.side);
        coarse.multiple_of = options.multiple_of / self.side;
        coarse.gap = options.gap.div_ceil(self.side);
        coarse.border = options.border / self.side;
        coarse
    }
}
