//! *Anchors*: small blocks that are chosen by their content, so that a shifted, mirrored or turned copy has the same ones.

use std::{array, hash::BuildHasher, sync::LazyLock};

use foldhash::{HashMap, fast::FixedState};
use rayon::prelude::*;

use super::{
    area::Area,
    variant::{Variant, value},
};
use crate::model::{Digest, Orientation};

const SIDE: usize = 6;
/// One block in so many is an anchor: from the first figure for small variants, to the second for large ones.
const RARITIES: [u64; 2] = [8, 64];
const ANCHORS_PER_VARIANT: u64 = 256;
/// A pattern that repeats an anchor everywhere has told all that it can with so many in a chunk.
const MOST_PER_CHUNK: usize = 192;

/// For each orientation, where in a block each pixel of the oriented block comes from.
static SOURCES: LazyLock<Vec<(Orientation, [[usize; 2]; SIDE * SIDE])>> = LazyLock::new(|| {
    let source =
        |orientation: Orientation, at: usize| orientation.inverse().point([at % SIDE, at / SIDE], [SIDE - 1; 2]);
    Orientation::all().map(|orientation| (orientation, array::from_fn(|at| source(orientation, at)))).collect()
});

#[derive(Clone, Copy)]
pub(super) struct Anchor {
    /// Of the block in the one of its orientations that sorts first.
    pub(super) hash: u64,
    pub(super) orientation: Orientation,
    /// Its corner within its chunk.
    corner: [u8; 2],
}

impl Anchor {
    /// Where the block lies, if its chunk lies at `square`.
    pub(super) fn area(self, square: Area) -> Area {
        let [x, y] = [square.left + i32::from(self.corner[0]), square.top + i32::from(self.corner[1])];
        Area::new(x..x + SIDE as i32 - 1, y..y + SIDE as i32 - 1)
    }
}

/// The anchors that begin in each distinct chunk, as the first variant that has the chunk shows them.
pub(super) struct Anchors(HashMap<Digest, Vec<Anchor>>);

impl Anchors {
    /// Without `may_turn`, a block is known only as it stands.
    pub(super) fn of(variants: &[Variant], may_turn: bool) -> Self {
        let mut firsts = HashMap::default();
        for &variant in variants {
            for (square, chunk) in variant.squares() {
                chunk.iter().for_each(|chunk| _ = firsts.entry(chunk.digest).or_insert((variant, square)));
            }
        }
        let firsts = Vec::from_iter(firsts).into_par_iter();
        let found = firsts.map(|(digest, (variant, square))| (digest, find(variant, square, may_turn)));
        Self(found.collect::<Vec<_>>().into_iter().collect())
    }

    /// Each of the variant's chunks that has any: its square, its digest and its anchors.
    pub(super) fn in_variant(&self, variant: Variant) -> impl Iterator<Item = (Area, Digest, &[Anchor])> {
        let chunks = variant.squares().filter_map(|(square, chunk)| Some((square, chunk?.digest)));
        chunks
            .map(|(square, digest)| (square, digest, &self.0[&digest][..]))
            .filter(|(.., anchors)| !anchors.is_empty())
    }
}

fn find(variant: Variant, square: Area, may_turn: bool) -> Vec<Anchor> {
    // Powers of two, so that the anchors of a large variant are among those of a small one.
    let rarity = (variant.area().texels() / ANCHORS_PER_VARIANT).next_power_of_two().clamp(RARITIES[0], RARITIES[1]);
    let (threshold, reach) = (u32::MAX / rarity as u32, SIDE as i32 - 1);
    let area =
        Area { right: square.right + reach, bottom: square.bottom + reach, ..square }.intersection(variant.area());
    if area.width().min(area.height()) < reach {
        return Vec::new();
    }
    let (image, mut anchors) = (variant.pixels(area), Vec::new());
    for y in 0..=image.height() - SIDE as u32 {
        let rows: [_; SIDE] = array::from_fn(|row| image.row(y + row as u32));
        let lines = [0, 2, 3, 5].map(|row| rows[row].array_windows::<SIDE>());
        let [first, upper, lower, last] = lines;
        for (x, ((first, last), (upper, lower))) in first.zip(last).zip(upper.zip(lower)).enumerate() {
            // Sums of the middle and of the corners are the same in every orientation.
            let [a, b, c, d] = [&upper[2], &upper[3], &lower[2], &lower[3]].map(value);
            let corners = [&first[0], &first[5], &last[0], &last[5]].map(value).into_iter().fold(0, u32::wrapping_add);
            let sum = [a, b, c, d].into_iter().fold(corners.wrapping_mul(0x85EB_CA6B), u32::wrapping_add);
            // Flat colour and straight edges would match at any shift.
            if (sum ^ sum >> 15).wrapping_mul(0x9E37_79B1) < threshold && (a, c) != (b, d) && (a, b) != (c, d) {
                let corner = [area.left - square.left + x as i32, area.top - square.top + y as i32].map(|at| at as u8);
                anchors.extend(anchor(|[column, row]| value(&rows[row][x + column]), corner, may_turn));
            }
        }
    }
    anchors.truncate(MOST_PER_CHUNK);
    anchors
}

/// `None` for a symmetric block, which would not say how a copy lies.
fn anchor(pixel: impl Fn([usize; 2]) -> u32, corner: [u8; 2], may_turn: bool) -> Option<Anchor> {
    let (mut least, mut is_tied) = (&SOURCES[0], false);
    for other in SOURCES[1..].iter().filter(|_| may_turn) {
        let order = other.1.iter().map(|&at| pixel(at)).cmp(least.1.iter().map(|&at| pixel(at)));
        (least, is_tied) = if order.is_lt() { (other, false) } else { (least, is_tied || order.is_eq()) };
    }
    let hash = FixedState::default().hash_one(least.1.map(&pixel));
    (!is_tied).then_some(Anchor { hash, orientation: least.0, corner })
}
