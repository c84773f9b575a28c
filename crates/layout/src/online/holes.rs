//! The tree's empty leaves, filed by height and width so that a tight one is found in a few steps.

use super::journal::{Journaled, Step};
use super::tree::{Extent, NONE, NodeId};

/// Enough for every `u16`.
const CLASSES: u32 = 128;

/// Sides below 16 have a class each; above that there are eight to an octave.
fn class(side: u16) -> u32 {
    let shift = side.max(8).ilog2() - 3;
    8 * shift + u32::from(side >> shift)
}

fn bucket([width, height]: Extent) -> u32 {
    class(height) * CLASSES + class(width)
}

/// The set bits from `first` up.
fn bits_from(first: u32, mask: u128) -> impl Iterator<Item = u32> {
    let mut rest = mask & (u128::MAX << first);
    std::iter::from_fn(move || {
        let bit = (rest != 0).then(|| rest.trailing_zeros())?;
        rest &= rest - 1;
        Some(bit)
    })
}

#[derive(Clone, Copy, Debug)]
struct Link {
    extent: Extent,
    previous: NodeId,
    next: NodeId,
}

#[derive(Clone, Debug)]
pub(super) struct Holes {
    /// By node.
    links: Journaled<Link>,
    /// By bucket.
    heads: Journaled<NodeId>,
    /// By class of height, the classes of width that have a hole. The last entry is the classes of height that do.
    filled: Journaled<u128>,
}

impl Holes {
    pub(super) fn new() -> Self {
        Self {
            links: Journaled::new(Vec::new()),
            heads: Journaled::new(vec![NONE; (CLASSES * CLASSES) as usize]),
            filled: Journaled::new(vec![0; CLASSES as usize + 1]),
        }
    }

    pub(super) fn apply(&mut self, step: Step) {
        self.links.apply(step);
        self.heads.apply(step);
        self.filled.apply(step);
    }

    pub(super) fn add(&mut self, hole: NodeId, extent: Extent) {
        let bucket = bucket(extent);
        let link = Link { extent, previous: NONE, next: std::mem::replace(&mut self.heads[bucket], hole) };
        while self.links.len() <= hole {
            self.links.push(link);
        }
        self.links[hole] = link;
        if link.next == NONE {
            self.filled[bucket / CLASSES] |= 1 << (bucket % CLASSES);
            self.filled[CLASSES] |= 1 << (bucket / CLASSES);
        } else {
            self.links[link.next].previous = hole;
        }
    }

    pub(super) fn remove(&mut self, hole: NodeId) {
        let Link { extent, previous, next } = self.links[hole];
        if next != NONE {
            self.links[next].previous = previous;
        }
        if previous != NONE {
            self.links[previous].next = next;
            return;
        }
        let bucket = bucket(extent);
        self.heads[bucket] = next;
        if next == NONE {
            self.filled[bucket / CLASSES] &= !(1 << (bucket % CLASSES));
            if self.filled[bucket / CLASSES] == 0 {
                self.filled[CLASSES] &= !(1 << (bucket / CLASSES));
            }
        }
    }

    /// A hole that holds `extent` with about the least to spare, if any does.
    pub(super) fn tightest(&self, extent: Extent) -> Option<NodeId> {
        let [narrowest, lowest] = extent.map(class);
        let (mut best, mut least_slack) = (None, u32::MAX);
        for row in bits_from(lowest, self.filled[CLASSES]) {
            if row - lowest >= least_slack {
                break;
            }
            for column in bits_from(narrowest, self.filled[row]) {
                // A hole that is tight one way leaves one rest rather than two.
                let (taller, wider) = (row - lowest, column - narrowest);
                let slack = taller + wider + 2 * taller.min(wider);
                if slack >= least_slack {
                    break;
                }
                if let Some(hole) = self.first_holding(row * CLASSES + column, extent) {
                    (best, least_slack) = (Some(hole), slack);
                }
            }
        }
        best
    }

    fn first_holding(&self, bucket: u32, [width, height]: Extent) -> Option<NodeId> {
        let mut hole = self.heads[bucket];
        while hole != NONE {
            let link = &self.links[hole];
            if link.extent[0] >= width && link.extent[1] >= height {
                return Some(hole);
            }
            hole = link.next;
        }
        None
    }
}
