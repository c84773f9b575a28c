//! The pages side by side, as pictures to draw.

use std::collections::BTreeMap;

use eframe::egui::{Pos2, Rect, Vec2, vec2};
use marquetry_atlas::{self as atlas, Alpha, Atlas, Page, Piece, Sprite};
use marquetry_compiler::AtlasPreview;
use marquetry_gpu::sprites::{SpriteAtlas, SpriteError};
use marquetry_pixels::Image;

use super::footprints::Footprints;
use crate::graphics::Uploader;

/// A whole page is mostly seen zoomed out, so it gets mip levels even if the atlas has none.
const MIPS: u8 = 4;
/// The gap between two pages, as a fraction of the largest side.
const GAP: f32 = 0.12;

pub(crate) struct PageImages {
    /// Where each page lies in the picture of all pages.
    pub(super) rects: Vec<Rect>,
    pub(super) gap: f32,
    /// Each map, starting with the colour, and then each alternative encoding of the colour, as an atlas whose sprites are
    /// the pages.
    pub(super) maps: Vec<(String, SpriteAtlas)>,
    pub(super) footprints: Footprints,
}

impl PageImages {
    pub(crate) fn new(
        AtlasPreview { atlas, summary, .. }: &AtlasPreview,
        images: &BTreeMap<String, Image>,
        uploader: &Uploader,
    ) -> Result<Self, SpriteError> {
        let sizes: Vec<Vec2> = atlas.pages.iter().map(|page| page.size.map(|side| side as f32).into()).collect();
        let largest = sizes.iter().fold(Vec2::ZERO, |largest, &size| largest.max(size));
        let gap = (GAP * largest.max_elem()).ceil();
        let (step, columns) = (largest + Vec2::splat(gap), (sizes.len() as f32).sqrt().ceil());
        let corner = |page: f32| Pos2::ZERO + vec2(page % columns, (page / columns).floor()) * step;
        let rects: Vec<_> =
            sizes.iter().enumerate().map(|(page, &size)| Rect::from_min_size(corner(page as f32), size)).collect();

        let mut names: Vec<&String> = atlas.pages.iter().take(1).flat_map(|page| page.images.keys()).collect();
        names.sort_by_key(|name| *name != Page::COLOR);
        let maps = names.into_iter().map(|map| (map.clone(), map.as_str(), 0));
        let alternatives =
            atlas.pages.iter().take(1).flat_map(|page| &page.alternatives).zip(&summary.alternatives).zip(1..);
        let decoded = alternatives.filter(|((page, _), _)| images.contains_key(&page.images[Page::COLOR]));
        let maps =
            maps.chain(decoded.map(|((_, other), encoding)| (format!("as {}", other.texture), Page::COLOR, encoding)));
        let maps = maps.map(|(label, map, encoding)| Ok((label, as_sprites(atlas, map, encoding, images, uploader)?)));
        Ok(Self {
            maps: maps.collect::<Result<_, SpriteError>>()?,
            footprints: Footprints::new(atlas, &rects),
            rects,
            gap,
        })
    }

    pub(super) fn bounds(&self) -> Rect {
        self.rects.iter().copied().reduce(Rect::union).unwrap_or(Rect::ZERO)
    }
}

fn as_sprites(
    atlas: &Atlas,
    map: &str,
    encoding: usize,
    images: &BTreeMap<String, Image>,
    uploader: &Uploader,
) -> Result<SpriteAtlas, SpriteError> {
    let (mut manifest, mut padded) = (Atlas::default(), BTreeMap::new());
    manifest.alpha = if map == "normal" { Alpha::Straight } else { atlas.alpha };
    for (index, page) in atlas.pages.iter().filter_map(|page| page.in_each_encoding().nth(encoding)).enumerate() {
        let (name, size) = (index.to_string(), page.size.map(|side| side.next_multiple_of(1 << MIPS)));
        let image = padded.entry(name.clone()).or_insert(Image::new(size[0], size[1]));
        if let Some(texels) = page.images.get(map).and_then(|file| images.get(file)) {
            image.copy_from(0, 0, texels, texels.rect());
        }
        manifest.pages.push_mut(Page::new(size, &name)).mips = MIPS;
        let whole = atlas::Rect::new(0.0, 0.0, page.size[0] as f32, page.size[1] as f32);
        manifest.sprites.push_mut(Sprite::new(name, page.size)).pieces.push(Piece::new(index, whole, whole));
    }
    SpriteAtlas::from_images(&uploader.device, &uploader.queue, &manifest, |name| padded.get(name))
}
