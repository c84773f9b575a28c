//! Pictures as grids of *tiles*, for pages that are compressed in blocks or have mip levels.
//!
//! A tile is one cell of the page's grid. It is encoded and scaled down by itself, so equal tiles decode to equal texels
//! in every level, wherever they lie. Each distinct tile gets a number, and the dicer cuts the image of those numbers as
//! it would cut pixels. Its cuts then run through the middles of tiles, and both sides store that tile bit for bit.

use std::hash::Hash;

use foldhash::HashMap;
use marquetry_pixels::{CLEAR, Image, Rect};
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3Default;

use super::{
    Figure,
    area::Shift,
    matches::Match,
    transform::Transform,
    variant::{PATTERNED, Variant},
};
use crate::model::{ChunkPool, ChunkedPicture, Digest, Maps, NORMAL, Picture, bleeds};

/// So many figures are held whole at a time.
const BATCH: usize = 4;

/// A figure on whole tiles, with one more tile all round.
pub(super) struct TiledFigure {
    /// Bled already, so that a tile's number stands for its hidden colours too.
    pub(super) picture: ChunkedPicture,
    /// A pixel for each tile, which is 0 if the tile shows nothing.
    pub(super) numbers: ChunkedPicture,
    /// The point of the canvas at the top left of the picture.
    pub(super) corner: [i32; 2],
    /// Where `numbers` lies among the joints of tiles.
    origin: Shift,
    sprites: u32,
}

impl TiledFigure {
    pub(super) fn variant(&self, side: u32) -> Variant<'_> {
        Variant { picture: &self.numbers, origin: self.origin, sprites: self.sprites, tile_side: side }
    }
}

/// Lays each figure on a grid of this side, and keeps those of its `matches` that are shifts of whole tiles.
pub(super) fn tile(figures: Vec<Figure>, matches: &mut [Vec<Match>], side: u32, bleed: bool) -> Vec<TiledFigure> {
    let phases = align(matches, side as i32);
    let (mut tiled, mut known, pool) = (Vec::new(), HashMap::<Digest, u32>::default(), ChunkPool::default());
    for (figures, phases) in figures.chunks(BATCH).zip(phases.chunks(BATCH)) {
        let surveyed = figures.par_iter().zip(phases).map(|(figure, &phase)| {
            let (picture, corner) = on_whole_tiles(figure, phase, side, bleed);
            let [across, down] = [picture.color.width() / side, picture.color.height() / side];
            let tiles = (0..across * down)
                .into_par_iter()
                .map(|at| Rect::new(at % across * side, at / across * side, side, side));
            let contents: Vec<_> = tiles.map(|tile| content(&picture, tile)).collect();
            let origin = [0, 1].map(|axis| (corner[axis] + phase[axis]) / side as i32 + 1);
            (
                pool.chunked(&picture, origin.map(|tiles| tiles as u32 * side)),
                corner,
                origin,
                Image::new(across, down),
                contents,
            )
        });
        for ((picture, corner, origin, mut numbers, contents), figure) in
            surveyed.collect::<Vec<_>>().into_iter().zip(figures)
        {
            for (number, content) in numbers.pixels_mut().iter_mut().zip(contents) {
                if let Some((digest, is_flat)) = content {
                    let next = (known.len() as u32 + 1) | if is_flat { 0 } else { PATTERNED };
                    *number = known.entry(digest).or_insert(next).to_le_bytes();
                }
            }
            // The numbers depend on the other figures, and what they stand for does not.
            let mut numbers = pool.chunked(&Maps::of_color(numbers), origin.map(|tiles| tiles as u32));
            numbers.digest = picture.digest;
            tiled.push(TiledFigure { picture, numbers, corner, origin, sprites: figure.sprites });
        }
    }
    tiled
}

/// How far each figure's canvas lies within its first tile. A figure is placed so that the tiles of its best match fit it.
fn align(matches: &mut [Vec<Match>], side: i32) -> Vec<Shift> {
    let mut phases: Vec<Shift> = Vec::new();
    for (index, matches) in matches.iter_mut().enumerate() {
        let repeats: Vec<Match> = matches.extract_if(.., |found| found.variant == index).collect();
        let moved = |found: &Match| [0, 1].map(|axis| found.transform.shift[axis] + phases[found.variant][axis]);
        let phase = matches.first().map_or([0; 2], |best| moved(best).map(|at| at.rem_euclid(side)));
        matches.retain_mut(|found| {
            let shift = [0, 1].map(|axis| moved(found)[axis] - phase[axis]);
            found.transform = Transform::shifting(shift.map(|pixels| pixels / side));
            shift.iter().all(|pixels| pixels % side == 0)
        });
        matches.extend(
            repeats.into_iter().filter(|it| it.transform.shift.iter().all(|pixels| pixels % side == 0)).map(|it| {
                Match { transform: Transform::shifting(it.transform.shift.map(|pixels| pixels / side)), ..it }
            }),
        );
        phases.push(phase);
    }
    phases
}

/// The figure's fringe carries on to the picture's edge. Also returns the picture's corner on the canvas.
fn on_whole_tiles(figure: &Figure, phase: Shift, side: u32, bleed: bool) -> (Picture, [i32; 2]) {
    let (fringed, side) = (figure.picture.whole(), side as i32);
    let sizes = [fringed.color.width() as i32, fringed.color.height() as i32];
    let spans = [0, 1].map(|axis| {
        let first = figure.origin[axis] as i32 + phase[axis];
        let last = first + sizes[axis] - 3;
        (first / side - 1) * side - phase[axis]..(last / side + 2) * side - phase[axis]
    });
    let source = |axis: usize, at: u32| {
        (spans[axis].start + at as i32 - figure.origin[axis] as i32 + 1).clamp(0, sizes[axis] - 1) as u32
    };
    let picture = fringed.each(|map, image| {
        let [width, height] = [0, 1].map(|axis| spans[axis].len() as u32);
        let mut whole = Image::from_fn(width, height, |x, y| image.pixel(source(0, x), source(1, y)));
        if bleed && bleeds(map) {
            // That reaches all of a tile that shows anything, and the texels beside it in the last mip level.
            whole.bleed((side as u32 - 1).max(3));
        }
        whole
    });
    (picture, [spans[0].start, spans[1].start])
}

/// A digest of the tile in all maps, and whether it is one colour in each. It is `None` if the tile shows nothing.
fn content(picture: &Picture, tile: Rect) -> Option<(Digest, bool)> {
    let (mut hasher, mut is_visible, mut is_flat) = (None, false, true);
    for (map, image) in picture.iter() {
        let rows = || (tile.y..tile.bottom()).map(|y| &image.row(y)[tile.x as usize..tile.right() as usize]);
        let first = image.pixel(tile.x, tile.y);
        let is_one_color = rows().flatten().all(|&pixel| pixel == first);
        // A clear map equals a missing one, except that missing normals get a stand-in.
        if is_one_color && first == CLEAR && !(map == NORMAL && is_visible) {
            continue;
        }
        let hasher = hasher.get_or_insert_with(Xxh3Default::new);
        map.hash(hasher);
        rows().for_each(|row| hasher.update(row.as_flattened()));
        is_visible |= rows().flatten().any(|pixel| pixel[3] > 0);
        is_flat &= is_one_color;
    }
    hasher.filter(|_| is_visible).map(|hasher| (hasher.digest128(), is_flat))
}
