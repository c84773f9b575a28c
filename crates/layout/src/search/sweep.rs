//! One greedy pass that fills the lowest gap with the best-fitting part, found in logarithmic time.
//!
//! This is the best-fit heuristic of Burke, Kendall and Whitwell (2004), with a preference for level tops.

use std::ops::Range;

use super::skyline::{Gap, Skyline};
use crate::Size;
use crate::sheet::{Part, Spot};

/// What a sweep takes when no part fits exactly.
#[derive(Debug, Clone, Copy)]
pub(super) enum Taste {
    Widest,
    Tallest,
}

/// The parts that are not placed yet. Alike parts form one *kind*.
#[derive(Clone)]
pub(super) struct Stock<'a> {
    parts: &'a [Part],
    kinds: Vec<Range<usize>>,
    by_width: Rack,
    /// Holds the sizes turned.
    by_height: Rack,
    left: usize,
}

impl<'a> Stock<'a> {
    pub(super) fn new(parts: &'a [Part]) -> Self {
        let mut kinds: Vec<Range<usize>> = Vec::new();
        for alike in parts.chunk_by(Part::is_like) {
            let start = kinds.last().map_or(0, |kind| kind.end);
            kinds.push(start..start + alike.len());
        }
        let rack = |turned| {
            let poses = |(kind, range): (usize, &Range<usize>)| {
                parts[range.start].poses().map(move |size| (size.turned_if(turned), kind))
            };
            Rack::new(kinds.iter().enumerate().flat_map(poses).collect())
        };
        Self { parts, by_width: rack(false), by_height: rack(true), kinds, left: parts.len() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.left == 0
    }

    /// Fills `frame` with as many parts as fit.
    pub(super) fn sweep(&mut self, frame: Size, taste: Taste) -> Vec<Spot> {
        let mut skyline = Skyline::default();
        skyline.reset(frame);
        let mut spots = Vec::new();
        while let Some(gap) = skyline.lowest().filter(|_| !self.is_empty()) {
            match self.choose(&gap, taste).filter(|_| !skyline.is_crowded()) {
                Some((size, kind)) => {
                    spots.push(Spot { part: self.take(kind), rect: gap.seat(size) });
                    skyline.place(&gap, size);
                }
                None => skyline.place(&gap, gap.filler()),
            }
        }
        spots
    }

    fn choose(&self, gap: &Gap, taste: Taste) -> Option<(Size, usize)> {
        let tallest = |room: Size| {
            self.by_height.widest_within(room.turned_if(true)).map(|(size, kind)| (size.turned_if(true), kind))
        };
        let widest = self.by_width.widest_within(gap.room)?;
        if widest.0.width == gap.room.width {
            let level = |wall| {
                let plug = Size::new(gap.room.width, wall);
                self.by_width.widest_within(plug).filter(|&(size, _)| size == plug)
            };
            return level(gap.high_wall()).or_else(|| level(gap.low_wall())).or(Some(widest));
        }

        // What stays of the gap should still hold something. If it cannot, lose as little of it as possible.
        let width = gap.room.width - self.by_width.narrowest();
        let roomy = Size::new(width, gap.room.height);
        let level = tallest(Size::new(width, gap.high_wall())).filter(|(size, _)| size.height == gap.high_wall());
        let choice = level.or_else(|| match taste {
            Taste::Widest => self.by_width.widest_within(roomy),
            Taste::Tallest => tallest(roomy),
        });
        choice.or(Some(widest))
    }

    fn take(&mut self, kind: usize) -> Part {
        let range = &mut self.kinds[kind];
        let part = self.parts[range.start];
        range.start += 1;
        self.left -= 1;
        if range.start == range.end {
            for size in part.poses() {
                self.by_width.remove(size, kind);
                self.by_height.remove(size.turned_if(true), kind);
            }
        }
        part
    }
}

/// Sizes with their kinds, sorted by width and then height, under a binary tree of least heights.
#[derive(Clone)]
struct Rack {
    entries: Vec<(Size, usize)>,
    /// Node `i` has the children `2i` and `2i + 1`. The second half are the leaves.
    least: Vec<u32>,
    first: usize,
}

impl Rack {
    const GONE: u32 = u32::MAX;

    fn new(mut entries: Vec<(Size, usize)>) -> Self {
        entries.sort_unstable();
        let leaves = (entries.len() + 1).next_power_of_two();
        let mut least = vec![Self::GONE; 2 * leaves];
        for (leaf, (size, _)) in least[leaves..].iter_mut().zip(&entries) {
            *leaf = size.height;
        }
        for node in (1..leaves).rev() {
            least[node] = least[2 * node].min(least[2 * node + 1]);
        }
        Self { entries, least, first: 0 }
    }

    fn narrowest(&self) -> u32 {
        self.entries[self.first].0.width
    }

    /// The widest entry that `room` holds, and of those the tallest.
    fn widest_within(&self, room: Size) -> Option<(Size, usize)> {
        let leaves = self.least.len() / 2;
        let mut node = leaves + self.entries.partition_point(|&(size, _)| size <= room);
        // Climb until the subtree just to the left holds something low enough, then take its last such leaf.
        while node.is_multiple_of(2) || self.least[node - 1] > room.height {
            node /= 2;
            if node <= 1 {
                return None;
            }
        }
        node -= 1;
        while node < leaves {
            node = 2 * node + usize::from(self.least[2 * node + 1] <= room.height);
        }
        Some(self.entries[node - leaves])
    }

    fn remove(&mut self, size: Size, kind: usize) {
        let leaves = self.least.len() / 2;
        let mut node = leaves + self.entries.partition_point(|&entry| entry < (size, kind));
        self.least[node] = Self::GONE;
        // Once a parent keeps its value, so does everything above it.
        while node > 1 && self.least[node ^ 1].min(self.least[node]) != self.least[node / 2] {
            node /= 2;
            self.least[node] = self.least[2 * node].min(self.least[2 * node + 1]);
        }
        while self.first < self.entries.len() && self.least[leaves + self.first] == Self::GONE {
            self.first += 1;
        }
    }
}
