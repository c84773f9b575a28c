//! The cells that a page is laid out in, so that no block and no texel of a mip level holds two sprites.

use marquetry_layout::{Options, Size};

use crate::{Error, Mode, Settings, TextureSettings};

pub(crate) const BLOCK_SIDE: u32 = 4;

/// Squares of a page, each of which belongs to one patch. Without blocks or mip levels they are its texels.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub(crate) side: u32,
}

impl Grid {
    /// A cell is a texel of the last mip level, or a block of it.
    pub(crate) fn of(settings: &TextureSettings) -> Self {
        Self { side: if settings.texture.has_blocks() { BLOCK_SIDE } else { 1 } << settings.mips }
    }

    /// The settings with pages of whole cells, and rings as wide as filtering the last mip level reads.
    pub(crate) fn widen(self, mut settings: Settings) -> Result<Settings, Error> {
        if self.side == 1 {
            return Ok(settings);
        }
        let multiple = settings.pages.multiple_of.unwrap_or(1);
        let missing_twos = self.side.trailing_zeros().saturating_sub(multiple.trailing_zeros());
        let multiple = multiple.saturating_mul(1 << missing_twos);
        settings.pages.multiple_of = Some(multiple);
        let limit = settings.pages.layout_options(0).max_size;
        if limit.width.min(limit.height) < multiple {
            return Err(Error::Settings(format!(
                "with this --texture and --mips a page's sides are multiples of {multiple}; raise --max-size"
            )));
        }

        if settings.textures.mips > 0 {
            let texel = 1 << settings.textures.mips;
            let ring = match settings.mode {
                Mode::Rect => texel / 2,
                // Nested sprites are bled together, so no clear texel may touch two of them.
                Mode::Polygon => texel,
                // The first texel of extrusion is the patch's own.
                Mode::Dice => texel / 2 + 1,
            };
            settings.paint.extrude = settings.paint.extrude.max(ring);
        }
        Ok(settings)
    }

    /// The cells that hold so many texels.
    pub(crate) fn cells(self, size: Size) -> Size {
        Size::new(size.width.div_ceil(self.side), size.height.div_ceil(self.side))
    }

    pub(crate) fn texels(self, cells: Size) -> Size {
        Size::new(cells.width * self.side, cells.height * self.side)
    }

    /// The same rules, counted in cells.
    pub(crate) fn options(self, options: &Options) -> Options {
        let mut coarse = options.clone();
        coarse.max_size = Size::new(options.max_size.width / self.side, options.max_size.height / self.side);
        coarse.multiple_of = options.multiple_of / self.side;
        coarse.gap = options.gap.div_ceil(self.side);
        coarse
    }
}
