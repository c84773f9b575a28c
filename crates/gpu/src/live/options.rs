use marquetry_layout::{Size, online};
use wgpu::TextureFormat;

use super::{LiveError, table::LiveEntry};

/// How a [`LiveAtlas`](super::LiveAtlas) is made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LiveOptions {
    /// The width and height of a layer, 2048 each by default. With mip levels, multiples of `2^(mip_levels - 1)`.
    pub size: [u32; 2],
    /// `Rgba8UnormSrgb`, the default, or `Rgba8Unorm`.
    pub format: TextureFormat,
    /// The levels, counting the full size: 1 by default. Each one more doubles the margin around every image.
    pub mip_levels: u32,
    /// How far an image's edge is repeated around it, in texels of the smallest level. 1 by default, which is what
    /// linear filtering needs.
    pub gutter: u32,
    /// The atlas starts with one layer and grows to at most so many, 4 by default.
    pub max_layers: u32,
    /// The most images at one time, 65,536 by default. The table takes 24 bytes for each.
    pub max_images: u32,
    /// What happens when the atlas is full and cannot grow.
    pub eviction: Eviction,
    /// The full-size texels, gutters included, that compaction may move in a frame. 2²⁰ by default.
    pub compaction_budget: u64,
}

/// What a full atlas does with one more image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Eviction {
    /// Refuses it with [`LiveError::Full`].
    #[default]
    Never,
    /// Removes the images that were inserted or touched longest ago, until it fits.
    LeastRecentlyUsed,
}

impl Default for LiveOptions {
    fn default() -> Self {
        Self {
            size: [2048; 2],
            format: TextureFormat::Rgba8UnormSrgb,
            mip_levels: 1,
            gutter: 1,
            max_layers: 4,
            max_images: 1 << 16,
            eviction: Eviction::Never,
            compaction_budget: 1 << 20,
        }
    }
}

impl LiveOptions {
    pub(super) fn check(&self, limits: &wgpu::Limits) -> Result<(), LiveError> {
        let invalid = |reason: String| Err(LiveError::InvalidOptions { reason });
        let within = |name: &str, value: u32, most: u32| {
            if (1..=most).contains(&value) { Ok(()) } else { invalid(format!("{name} is {value}; use 1 to {most}")) }
        };
        let ([width, height], format) = (self.size, self.format);
        let longest = limits.max_texture_dimension_2d.min(online::MAX_SIDE);
        within("the width", width, longest)?;
        within("the height", height, longest)?;
        within("mip_levels", self.mip_levels, (width | height).trailing_zeros() + 1)?;
        within("max_layers", self.max_layers, limits.max_texture_array_layers.min(online::MAX_LAYERS))?;
        let entries =
            limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / size_of::<LiveEntry>() as u64;
        within("max_images", self.max_images, entries.min(online::MAX_ITEMS.into()) as u32)?;
        if format.remove_srgb_suffix() != TextureFormat::Rgba8Unorm {
            return invalid(format!("the format is {format:?}; use Rgba8UnormSrgb or Rgba8Unorm"));
        }
        if self.gutter.saturating_mul(2) >= width.min(height) / self.block() {
            return invalid("the gutters leave no room for an image; lower gutter or mip_levels".into());
        }
        Ok(())
    }

    /// The side of what becomes one texel of the smallest level. Places and sizes are whole blocks, so no texel of
    /// any level belongs to two images.
    pub(super) fn block(&self) -> u32 {
        1 << (self.mip_levels - 1)
    }

    /// The gutter in texels of the full size.
    pub(super) fn margin(&self) -> u32 {
        self.gutter * self.block()
    }

    /// The blocks that an image takes with its gutter.
    pub(super) fn blocks_for(&self, size: [u32; 2]) -> Result<Size, LiveError> {
        let limit = self.size.map(|side| side - 2 * self.margin());
        if size.contains(&0) {
            return Err(LiveError::Empty);
        }
        if size[0] > limit[0] || size[1] > limit[1] {
            return Err(LiveError::TooLarge { size, limit });
        }
        let [width, height] = size.map(|side| side.div_ceil(self.block()) + 2 * self.gutter);
        Ok(Size::new(width, height))
    }
}
