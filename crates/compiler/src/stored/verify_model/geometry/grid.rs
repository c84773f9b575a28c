//! Finds the items that lie near a point, where each item has a reach of its own.

use std::collections::{BTreeSet, VecDeque};

use foldhash::HashMap;
use glam::DVec3;

/// A cell is this many times as wide as the reach of its items, so that most searches look into one or two.
const CELL: f64 = 16.0;

/// The even power of two that bounds an item's reach, and its cell in the grid of that size.
type Key = (i32, [i64; 3]);

#[derive(Default)]
pub(super) struct Grid {
    cells: HashMap<Key, VecDeque<u32>>,
    levels: BTreeSet<i32>,
}

impl Grid {
    pub(super) fn insert(&mut self, item: usize, at: DVec3, reach: f64) {
        let level = (reach.log2() / 2.0).ceil().clamp(-100.0, 100.0) as i32 * 2;
        self.levels.insert(level);
        self.cells.entry((level, cell(at, level))).or_default().push_back(item as u32);
    }

    /// The items that may reach the point, those of one cell in the order of their insertion.
    ///
    /// Items that are `gone` are dropped from the front of their cell, though not from further in. So equal items that are
    /// taken in order cost no more than items that lie apart.
    pub(super) fn near(&mut self, at: DVec3, gone: &[bool]) -> impl Iterator<Item = usize> {
        let mut keys = Vec::new();
        for &level in &self.levels {
            let reach = 2f64.powi(level);
            let (low, high) = (cell(at - reach, level), cell(at + reach, level));
            let ends = |axis: usize| [low[axis], high[axis]].into_iter().take(1 + usize::from(low[axis] != high[axis]));
            for x in ends(0) {
                ends(1).for_each(|y| keys.extend(ends(2).map(|z| (level, [x, y, z]))));
            }
        }
        keys.retain(|key| {
            let Some(items) = self.cells.get_mut(key) else { return false };
            while items.front().is_some_and(|&item| gone[item as usize]) {
                items.pop_front();
            }
            true
        });
        let cells = &self.cells;
        keys.into_iter().flat_map(move |key| &cells[&key]).map(|&item| item as usize)
    }
}

fn cell(at: DVec3, level: i32) -> [i64; 3] {
    // Rounding puts round coordinates, which are common, in the middle of a cell.
    (at / (CELL * 2f64.powi(level))).round().as_i64vec3().to_array()
}
