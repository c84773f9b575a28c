use std::collections::HashSet;

use marquetry_atlas::{Atlas, Rect, Sprite};
use serde::Serialize;

use crate::TakenLayer;

const BYTES_PER_TEXEL: u64 = 4;

/// What an atlas holds and costs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The number of sprites.
    pub sprites: usize,
    /// How many of them show the very texels of an earlier one.
    pub duplicates: usize,
    /// How many of them draw nothing.
    pub blank: usize,
    /// The number of animations.
    pub animations: usize,
    /// The number of pieces in all sprites.
    pub pieces: usize,
    /// The width and height of each page.
    pub pages: Vec<[u32; 2]>,
    /// The names of the maps that each page has, `color` among them.
    pub maps: Vec<String>,
    /// The area of all pages.
    pub texels: u64,
    /// The share of that area which some piece draws, from 0 to 1.
    pub occupancy: f64,
    /// The GPU memory that the pages take, without mip levels.
    pub gpu_bytes: u64,
    /// The GPU memory that the sprites would take as a texture for each map.
    pub source_gpu_bytes: u64,
    /// What each layer of each Aseprite file was taken for. Only `pack` knows.
    pub layers: Vec<TakenLayer>,
    /// What the user may want to know about the job.
    pub notes: Vec<String>,
}

impl Summary {
    pub(crate) fn of(atlas: &Atlas) -> Self {
        let area = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
        let texels = atlas.pages.iter().map(|page| area(page.size)).sum();
        let blank = atlas.sprites.iter().filter(|sprite| sprite.pieces.is_empty()).count();
        let shown = |sprite: &Sprite| -> Vec<_> {
            sprite.pieces.iter().map(|piece| (piece.page, <[f32; 4]>::from(piece.texels).map(f32::to_bits))).collect()
        };
        let distinct: HashSet<_> = atlas.sprites.iter().map(shown).filter(|texels| !texels.is_empty()).collect();
        let maps: Vec<String> = atlas.pages.iter().take(1).flat_map(|page| page.images.keys().cloned()).collect();
        let texel_bytes = BYTES_PER_TEXEL * maps.len().max(1) as u64;
        Self {
            sprites: atlas.sprites.len(),
            duplicates: atlas.sprites.len() - blank - distinct.len(),
            blank,
            animations: atlas.animations.len(),
            pieces: atlas.sprites.iter().map(|sprite| sprite.pieces.len()).sum(),
            pages: atlas.pages.iter().map(|page| page.size).collect(),
            texels,
            occupancy: drawn_texels(atlas) as f64 / u64::max(texels, 1) as f64,
            gpu_bytes: texels * texel_bytes,
            source_gpu_bytes: atlas.sprites.iter().map(|sprite| area(sprite.size) * texel_bytes).sum(),
            maps,
            layers: Vec::new(),
            notes: Vec::new(),
        }
    }
}

/// The texels that at least one piece touches.
fn drawn_texels(atlas: &Atlas) -> u64 {
    let mut on_page: Vec<Vec<Rect>> = vec![Vec::new(); atlas.pages.len()];
    for piece in atlas.sprites.iter().flat_map(|sprite| &sprite.pieces) {
        on_page[piece.page].push(piece.texels);
    }
    let drawn = atlas.pages.iter().zip(on_page).map(|(page, mut rects)| {
        // Taken from left to right, each row only has to remember how far it is covered.
        rects.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
        let mut covered_to = vec![0; page.size[1] as usize];
        let mut drawn = 0;
        for rect in rects {
            let (left, right) = (rect.x as u64, rect.right().ceil() as u64);
            for reach in covered_to.iter_mut().take(rect.bottom().ceil() as usize).skip(rect.y as usize) {
                drawn += right.saturating_sub(left.max(*reach));
                *reach = right.max(*reach);
            }
        }
        drawn
    });
    drawn.sum()
}
