//! Estimates what dicing would save, from samples, at a small part of the cost of dicing.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use marquetry_pixels::{Image, Rect};
use rayon::prelude::*;

use crate::model::{PictureRef, Sprite};

/// Sharing is judged from runs of this many pixels, on one row in as many.
const RUN: u32 = 32;
/// Below this, a sprite has too few runs to judge by.
const LEAST_SIDE: u32 = 96;
/// So many sprites are looked at for their blank and even parts.
const SAMPLED_SPRITES: u64 = 32;
/// Each is divided into about so many cells, as with the default number of quads, unless they would be smaller than the
/// second figure.
const CELLS: u64 = 64;
const LEAST_CELL_SIDE: u32 = 12;

/// The texels of a sprite as a rectangle, with the gap beside it.
pub(super) fn rect_texels(sprite: &Sprite, gap: u32) -> u64 {
    u64::from(sprite.kept.width + gap) * u64::from(sprite.kept.height + gap)
}

/// The share of the sprites' visible pixels that is found at the same place in another of them.
pub(super) fn shared_share(sprites: &[&Sprite]) -> f64 {
    let is_large = |sprite: &&&Sprite| sprite.kept.width.min(sprite.kept.height) >= LEAST_SIDE;
    let mut runs: Vec<u64> = sprites.par_iter().filter(is_large).flat_map_iter(|sprite| runs_of(sprite)).collect();
    let all = runs.len();
    runs.par_sort_unstable();
    runs.dedup();
    let [large, every] = [
        sprites.iter().filter(is_large).map(|it| it.kept.area()).sum::<u64>(),
        sprites.iter().map(|it| it.kept.area()).sum(),
    ];
    (all - runs.len()) as f64 / all.max(1) as f64 * large as f64 / every.max(1) as f64
}

/// A hash of each sampled run that is not blank, with its place on the canvas.
fn runs_of(sprite: &Sprite) -> impl Iterator<Item = u64> {
    let (kept, fringe) = (sprite.kept, u32::from(sprite.fringed));
    let starts = |from: u32, to: u32| (from.next_multiple_of(RUN)..to).step_by(RUN as usize);
    let places =
        starts(kept.y, kept.bottom()).flat_map(move |y| starts(kept.x, kept.right() - RUN).map(move |x| (x, y)));
    let picture = sprite.picture.as_ref().map(PictureRef::load);
    places.filter_map(move |(x, y)| {
        let run = &picture.as_ref()?.color.row(y - kept.y + fringe)[(x - kept.x + fringe) as usize..][..RUN as usize];
        run.iter().any(|pixel| pixel[3] > 0).then(|| FixedState::default().hash_one((x, y, run.as_flattened())))
    })
}

/// The share of their rectangles' texels that the sprites would keep if each were diced alone. A sprite is sampled as
/// often as its texels are a share of all.
pub(super) fn kept_share(sprites: &[&Sprite], gap: u32) -> f64 {
    let (all, mut so_far) = (sprites.iter().map(|sprite| rect_texels(sprite, gap)).sum::<u64>().max(1), 0);
    let samples_before = |texels: u64| (u128::from(texels) * u128::from(SAMPLED_SPRITES) / u128::from(all)) as u64;
    let sampled = sprites.iter().filter_map(|&sprite| {
        let before = samples_before(so_far);
        so_far += rect_texels(sprite, gap);
        Some((sprite, samples_before(so_far) - before)).filter(|&(_, times)| times > 0)
    });
    let share = |(sprite, times): (&Sprite, u64)| {
        let picture = sprite.picture.as_ref().filter(|_| sprite.borders.is_none()).map(PictureRef::load);
        let texels = picture.map_or(u64::MAX, |picture| diced_texels(&picture.color));
        (texels as f64 / rect_texels(sprite, gap) as f64).min(1.0) * times as f64
    };
    let shares: Vec<f64> = sampled.collect::<Vec<_>>().into_par_iter().map(share).collect();
    shares.iter().sum::<f64>() / SAMPLED_SPRITES as f64
}

fn diced_texels(image: &Image) -> u64 {
    let side = ((image.rect().area() / CELLS).isqrt() as u32).max(LEAST_CELL_SIDE);
    let spans =
        move |length: u32| (0..length).step_by(side as usize).map(move |start| (start, side.min(length - start)));
    let cells = spans(image.height())
        .flat_map(|(y, height)| spans(image.width()).map(move |(x, width)| Rect::new(x, y, width, height)));
    let outline = image.width() + image.height() + 1;
    u64::from(outline) + cells.map(|cell| cell_texels(&image.crop(cell))).sum::<u64>()
}

/// Only what is visible is stored, and of equal rows or columns only one.
fn cell_texels(cell: &Image) -> u64 {
    let visible = cell.crop(cell.bounds_above(0));
    let rows = || (0..visible.height()).map(|y| visible.row(y));
    let are_columns_equal = rows().all(|row| row.iter().all(|pixel| *pixel == row[0]));
    let are_rows_equal = rows().zip(rows().skip(1)).all(|(upper, lower)| upper == lower);
    let stored = |length: u32, is_even: bool| u64::from(if is_even { length.min(1) } else { length });
    stored(visible.width(), are_columns_equal) * stored(visible.height(), are_rows_equal)
}
