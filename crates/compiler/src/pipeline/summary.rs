use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use marquetry_atlas::{Atlas, Piece, Rect, Sprite};
use serde::Serialize;

use crate::{
    import::{SourceLooks, TakenLayer},
    model::{Note, fractional, triangle_area, triangle_spans, triangles},
    texture,
};

const BYTES_PER_TEXEL: u64 = 4;

/// What an atlas holds and costs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The manifest or the bundle.
    #[serde(skip)]
    pub path: PathBuf,
    /// Its scale, unless it is at full size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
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
    /// The number of vertices in all sprites, four for a quad.
    pub vertices: usize,
    /// The width and height of each page.
    pub pages: Vec<[u32; 2]>,
    /// The names of the maps that each page has, `color` among them.
    pub maps: Vec<String>,
    /// The encoding of each map that is stored lossily.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub encodings: BTreeMap<String, String>,
    /// The further encodings that the manifest lists.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<AlternativeSummary>,
    /// How many mip levels below each page keep the sprites apart, if any do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mips: Option<u8>,
    /// The area of all pages.
    pub texels: u64,
    /// The share of that area which some piece draws, from 0 to 1.
    pub occupancy: f64,
    /// The pixels that drawing each sprite once shades, visible or not: the measure of overdraw.
    pub drawn_pixels: u64,
    /// What rect mode would cost with the same settings. Only `pack` knows, in polygon mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub as_rectangles: Option<Cost>,
    /// The GPU memory that the pages take, with the mip levels that they were packed for.
    pub gpu_bytes: u64,
    /// The GPU memory that the sprites would take as a texture for each map.
    pub source_gpu_bytes: u64,
    /// What each layer of each layered source was taken for. Only `pack` knows.
    pub layers: Vec<TakenLayer>,
    /// The looks of each layered source, and the layers that make them. Only `pack` knows.
    #[serde(skip)]
    pub looks: Vec<SourceLooks>,
    /// The summaries for the second and later of `--scales`. Only `pack` knows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Summary>,
    /// What the user may want to know about the job.
    pub notes: Vec<Note>,
}

/// One further encoding of an atlas's pages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AlternativeSummary {
    /// What `--texture` calls it.
    pub texture: String,
    /// See [`Summary::gpu_bytes`].
    pub gpu_bytes: u64,
}

/// What an atlas costs in memory and in overdraw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// See [`Summary::texels`].
    pub texels: u64,
    /// See [`Summary::drawn_pixels`].
    pub drawn_pixels: u64,
}

impl Summary {
    pub(crate) fn of(atlas: &Atlas, path: &Path) -> Self {
        let area = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
        let texels = atlas.pages.iter().map(|page| area(page.size)).sum();
        let blank = atlas.sprites.iter().filter(|sprite| sprite.pieces.is_empty()).count();
        let shown = |sprite: &Sprite| -> Vec<_> { sprite.pieces.iter().map(footprint).collect() };
        let distinct: HashSet<_> = atlas.sprites.iter().map(shown).filter(|texels| !texels.is_empty()).collect();
        let maps: Vec<String> = atlas.pages.iter().take(1).flat_map(|page| page.images.keys().cloned()).collect();
        let texel_bytes = BYTES_PER_TEXEL * maps.len().max(1) as u64;
        let pieces = || atlas.sprites.iter().flat_map(|sprite| &sprite.pieces);
        let alternatives = (1..=atlas.pages.first().map_or(0, |page| page.alternatives.len())).map(|index| {
            let pages: Vec<_> = atlas.pages.iter().filter_map(|page| page.in_each_encoding().nth(index)).collect();
            AlternativeSummary {
                texture: texture::texture_name(&pages[0]),
                gpu_bytes: pages.iter().map(texture::gpu_bytes).sum(),
            }
        });
        Self {
            path: path.into(),
            alternatives: alternatives.collect(),
            scale: atlas.scale,
            variants: Vec::new(),
            vertices: pieces().map(|piece| piece.mesh.as_ref().map_or(4, |mesh| mesh.vertices.len())).sum(),
            drawn_pixels: pieces().map(drawn_pixels).sum::<f64>().round() as u64,
            as_rectangles: None,
            sprites: atlas.sprites.len(),
            duplicates: atlas.sprites.len() - blank - distinct.len(),
            blank,
            animations: atlas.animations.len(),
            pieces: pieces().count(),
            pages: atlas.pages.iter().map(|page| page.size).collect(),
            texels,
            occupancy: drawn_texels(atlas) as f64 / u64::max(texels, 1) as f64,
            gpu_bytes: atlas.pages.iter().map(texture::gpu_bytes).sum(),
            source_gpu_bytes: atlas.sprites.iter().map(|sprite| area(sprite.size) * texel_bytes).sum(),
            maps,
            encodings: atlas.pages.first().map(|page| page.encodings.clone()).unwrap_or_default(),
            mips: atlas.pages.first().map(|page| page.mips).filter(|&mips| mips > 0),
            layers: Vec::new(),
            looks: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Takes in the summary of a further scale. Notes are gathered in one place, and each is said once.
    pub(super) fn with_scale(mut self, mut other: Self) -> Self {
        other.notes.retain(|note| !self.notes.contains(note));
        self.notes.append(&mut other.notes);
        other.layers.clear();
        self.variants.push(other);
        self
    }
}

fn drawn_pixels(piece: &Piece) -> f64 {
    let rectangle = f64::from(piece.canvas.width) * f64::from(piece.canvas.height);
    piece.mesh.as_ref().map_or(rectangle, |mesh| triangles(mesh).map(triangle_area).sum())
}

/// A key that is equal for two pieces that draw the same texels. Nested pieces may share a rectangle and nothing else.
fn footprint(piece: &Piece) -> (usize, [u32; 4], Vec<[u32; 2]>) {
    let vertices = piece.mesh.iter().flat_map(|mesh| &mesh.vertices).map(|&at| piece.texel_at(at).map(f32::to_bits));
    (piece.page, <[f32; 4]>::from(piece.texels).map(f32::to_bits), vertices.collect())
}

/// The texels that at least one piece touches.
fn drawn_texels(atlas: &Atlas) -> u64 {
    let mut on_page: Vec<Vec<Rect>> = vec![Vec::new(); atlas.pages.len()];
    let mut seen = HashSet::new();
    for piece in atlas.sprites.iter().flat_map(|sprite| &sprite.pieces).filter(|piece| seen.insert(footprint(piece))) {
        match &piece.mesh {
            None => on_page[piece.page].push(piece.texels),
            Some(mesh) => {
                let (on_texels, rows) =
                    (triangles(mesh).map(|t| t.map(|at| piece.texel_at(at))), atlas.pages[piece.page].size[1]);
                on_page[piece.page].extend(on_texels.flat_map(|corners| triangle_spans(corners, rows)).map(fractional));
            }
        }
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
