//! The order in which variants are diced: each comes straight after those that it is most like.
//!
//! Likeness is the number of anchors that two variants share. It is estimated from count sketches (Charikar, Chen and
//! Farach-Colton, 2002), whose error is in proportion to the difference, so it tells apart faces on one large body.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{anchors::Anchors, variant::Variant};
use crate::model::Unions;

const BUCKETS: usize = 128;
/// Each pair in a run of so many is compared, so a larger family is ordered run by run.
const LONGEST_RUN: usize = 512;

struct Sketch {
    anchors: i64,
    sums: [i32; BUCKETS],
}

impl Sketch {
    fn of(variant: Variant, anchors: &Anchors) -> Self {
        let mut sketch = Self { anchors: 0, sums: [0; BUCKETS] };
        for anchor in anchors.in_variant(variant).flat_map(|(.., anchors)| anchors) {
            sketch.anchors += 1;
            sketch.sums[(anchor.hash >> 32) as usize % BUCKETS] += if anchor.hash >> 63 == 0 { 1 } else { -1 };
        }
        sketch
    }

    /// Twice the anchors that the two share.
    fn likeness(&self, other: &Self) -> i64 {
        let differing: i64 = self.sums.iter().zip(&other.sums).map(|(a, b)| i64::from(a - b).pow(2)).sum();
        self.anchors + other.anchors - differing
    }
}

/// The index of each variant in the new order, with the place in that order of the earlier one that it is most like.
pub(super) fn by_likeness(variants: &[Variant], anchors: &Anchors) -> Vec<(usize, Option<usize>)> {
    let mut order = Vec::new();
    for run in families(variants, anchors).iter().flat_map(|family| family.chunks(LONGEST_RUN)) {
        let sketches: Vec<Sketch> = run.iter().map(|&variant| Sketch::of(variants[variant], anchors)).collect();
        let to_all = |own: &Sketch| sketches.iter().map(|other| own.likeness(other)).sum::<i64>() - own.likeness(own);
        // Prim's algorithm, from the variant that is most like all others. Each waits with its likeness and its parent.
        let first = (0..run.len()).rev().max_by_key(|&member| to_all(&sketches[member])).unwrap_or(0);
        let mut waiting: Vec<_> =
            (0..run.len()).rev().map(|member| (member, i64::MIN + i64::from(member == first), None)).collect();
        while let Some(next) = (0..waiting.len()).max_by_key(|&place| waiting[place].1) {
            let (member, _, parent) = waiting.remove(next);
            for (other, best, parent) in &mut waiting {
                let likeness = sketches[member].likeness(&sketches[*other]);
                if likeness > *best {
                    (*best, *parent) = (likeness, Some(order.len()));
                }
            }
            order.push((run[member], parent));
        }
    }
    order
}

/// The sets of variants that share anchors. An edit to one changes the order of no other set.
fn families(variants: &[Variant], anchors: &Anchors) -> Vec<Vec<usize>> {
    let (mut unions, mut by_chunk, mut by_anchor) =
        (Unions::new(variants.len()), HashMap::default(), HashMap::default());
    for (index, &variant) in variants.iter().enumerate() {
        let (mut shared, mut all, mut seen) = (BTreeMap::<usize, usize>::new(), 0, HashSet::default());
        for (_, chunk, anchors) in anchors.in_variant(variant).filter(|&(_, chunk, _)| seen.insert(chunk)) {
            all += anchors.len();
            match *by_chunk.entry(chunk).or_insert(index) {
                holder if holder != index => *shared.entry(holder).or_default() += anchors.len(),
                _ => anchors
                    .iter()
                    .for_each(|it| *shared.entry(*by_anchor.entry(it.hash).or_insert(index)).or_default() += 1),
            }
        }
        // Unrelated art shares a few anchors by chance.
        shared.into_iter().filter(|&(_, count)| 8 * count > all).for_each(|(other, _)| _ = unions.join(other, index));
    }
    let mut families = BTreeMap::<usize, Vec<usize>>::new();
    (0..variants.len()).for_each(|variant| families.entry(unions.root(variant)).or_default().push(variant));
    families.into_values().collect()
}
