//! Lays pages of different sizes out on the equal layers of a texture array, wasting little.

use marquetry_atlas::Page;
use marquetry_layout::{Effort, Item, Layout, Options, Size, pack};

use super::SpriteError;

const MAX_PAGES: u64 = 4096;
/// 4 GiB a map, uncompressed.
const MAX_TEXELS: u64 = 1 << 30;

/// A texture array's size, and where each page lies in it.
#[derive(Debug)]
pub(super) struct Stack {
    pub(super) size: wgpu::Extent3d,
    pub(super) origins: Vec<wgpu::Origin3d>,
}

impl Stack {
    /// Every origin, and the width and height, are multiples of `grain`.
    pub(super) fn plan(pages: &[Page], grain: u32, limits: &wgpu::Limits) -> Result<Self, SpriteError> {
        let side = limits.max_texture_dimension_2d / grain;
        if let Some(page) = pages.iter().find(|page| page.size.iter().any(|&length| length > side * grain)) {
            return Err(SpriteError::PageTooLarge { size: page.size, limit: side * grain });
        }
        SpriteError::check_count("pages", pages.len() as u64, MAX_PAGES)?;

        let in_grains = |page: &Page| Size::new(page.size[0].div_ceil(grain), page.size[1].div_ceil(grain));
        let items: Vec<_> = pages.iter().map(in_grains).map(Item::new).collect();
        let least = enclosing(items.iter().map(|item| item.size));
        // Layers the size of the largest page suit equal pages. Longer ones let a small page lie beside a large one.
        let bounds = [least, Size::new(side, least.height), Size::new(least.width, side), Size::new(side, side)];
        let stacks = bounds.into_iter().filter_map(|max_size| {
            let mut options = Options::default();
            (options.max_size, options.effort, options.rotate, options.gap) = (max_size, Effort::Fast, false, 0);
            pack(&items, &options).ok().map(|layout| Self::of(&layout, grain))
        });
        stacks
            .filter(|stack| stack.size.depth_or_array_layers <= limits.max_texture_array_layers)
            .min_by_key(Self::texels)
            .filter(|stack| stack.texels() <= MAX_TEXELS)
            .ok_or(SpriteError::TooMany { what: "texels on the pages", limit: MAX_TEXELS })
    }

    fn of(layout: &Layout, grain: u32) -> Self {
        let layer = enclosing(layout.pages.iter().copied());
        let size = wgpu::Extent3d {
            width: layer.width * grain,
            height: layer.height * grain,
            depth_or_array_layers: layout.pages.len().max(1) as u32,
        };
        let origins = layout.places.iter();
        let origins = origins.map(|at| wgpu::Origin3d { x: at.x * grain, y: at.y * grain, z: at.page as u32 });
        Self { size, origins: origins.collect() }
    }

    fn texels(&self) -> u64 {
        u64::from(self.size.width) * u64::from(self.size.height) * u64::from(self.size.depth_or_array_layers)
    }
}

fn enclosing(sizes: impl Iterator<Item = Size>) -> Size {
    sizes.fold(Size::new(1, 1), |most, size| Size::new(most.width.max(size.width), most.height.max(size.height)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_of_different_sizes_take_little_more_than_their_own_texels() {
        let cases: [&[[u32; 2]]; 5] = [
            &[[4096, 4096], [130, 70]],
            &[[4096, 4096], [4093, 4090], [4096, 4001], [4096, 4096], [4096, 4096], [900, 700]],
            &[[2048, 2048], [2048, 300], [301, 2048], [64, 64], [5, 3]],
            &[[8192, 8192]; 3],
            &[[256, 256]; 300],
        ];
        for sizes in cases {
            let pages: Vec<_> = sizes.iter().map(|&size| Page::new(size, "page.png")).collect();
            let stack = Stack::plan(&pages, 4, &wgpu::Limits::default()).unwrap();
            let own: u64 = sizes.iter().map(|&[width, height]| u64::from(width * height)).sum();
            assert!(stack.texels() <= own * 5 / 4, "{:?} for {sizes:?}", stack.size);
            assert!(stack.origins.iter().all(|origin| origin.x % 4 == 0 && origin.y % 4 == 0));
        }
    }
}
