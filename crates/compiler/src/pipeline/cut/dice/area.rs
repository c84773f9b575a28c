use std::ops::Range;

use serde::{Deserialize, Serialize};

/// How far one thing lies from another.
pub(super) type Shift = [i32; 2];

/// A rectangle of joints. It is empty if either range is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Area {
    pub(super) top: i32,
    pub(super) left: i32,
    pub(super) bottom: i32,
    pub(super) right: i32,
}

impl Area {
    pub(super) fn new(columns: Range<i32>, rows: Range<i32>) -> Self {
        Self { left: columns.start, right: columns.end, top: rows.start, bottom: rows.end }
    }

    pub(super) fn width(self) -> i32 {
        self.right - self.left
    }

    pub(super) fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub(super) fn is_empty(self) -> bool {
        self.width() <= 0 || self.height() <= 0
    }

    /// The texels that it takes to store: a joint lies between pixels, so there is one more each way.
    pub(super) fn texels(self) -> u64 {
        if self.is_empty() { 0 } else { (self.width() as u64 + 1) * (self.height() as u64 + 1) }
    }

    pub(super) fn intersection(self, other: Self) -> Self {
        Self::new(
            self.left.max(other.left)..self.right.min(other.right),
            self.top.max(other.top)..self.bottom.min(other.bottom),
        )
    }

    /// Any area contains an empty one.
    pub(super) fn contains(self, other: Self) -> bool {
        other.is_empty() || self.intersection(other) == other
    }

    /// With one more joint all round.
    pub(super) fn grown(self) -> Self {
        Self::new(self.left - 1..self.right + 1, self.top - 1..self.bottom + 1)
    }

    pub(super) fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if other.is_empty() { self } else { other };
        }
        Self::new(
            self.left.min(other.left)..self.right.max(other.right),
            self.top.min(other.top)..self.bottom.max(other.bottom),
        )
    }

    pub(super) fn shifted(self, [dx, dy]: Shift) -> Self {
        Self::new(self.left + dx..self.right + dx, self.top + dy..self.bottom + dy)
    }

    pub(super) fn transposed(self) -> Self {
        Self::new(self.top..self.bottom, self.left..self.right)
    }

    /// The rectangles that are left of the area without `hole`, which lies inside it.
    pub(super) fn around(self, hole: Self) -> impl Iterator<Item = Self> {
        let (columns, rows) = (self.left..self.right, hole.top..hole.bottom);
        let sides = [
            Self::new(columns.clone(), self.top..hole.top),
            Self::new(self.left..hole.left, rows.clone()),
            Self::new(hole.right..self.right, rows),
            Self::new(columns, hole.bottom..self.bottom),
        ];
        sides.into_iter().filter(|side| !side.is_empty())
    }
}

/// The same joints as `areas`, which do not overlap, in as few rectangles as slicing by rows or by columns gives.
pub(super) fn joined(areas: Vec<Area>) -> Vec<Area> {
    if areas.len() < 2 {
        return areas;
    }
    let transpose = |areas: &[Area]| areas.iter().map(|area| area.transposed()).collect::<Vec<_>>();
    let (by_rows, by_columns) = (slabs(areas.clone()), transpose(&slabs(transpose(&areas))));
    [areas, by_rows, by_columns].into_iter().min_by_key(Vec::len).unwrap_or_default()
}

/// Sweeps downward, and keeps a rectangle open for as long as its run of columns stays the same.
fn slabs(mut areas: Vec<Area>) -> Vec<Area> {
    let mut lines: Vec<i32> = areas.iter().flat_map(|area| [area.top, area.bottom]).collect();
    lines.sort_unstable();
    lines.dedup();
    areas.sort_unstable_by_key(|area| area.left);

    let (mut closed, mut open) = (Vec::new(), Vec::<Area>::new());
    for &[top, bottom] in lines.array_windows() {
        let mut runs: Vec<Area> = Vec::new();
        for area in areas.iter().filter(|area| (area.top..area.bottom).contains(&top)) {
            match runs.last_mut() {
                Some(run) if run.right == area.left => run.right = area.right,
                _ => runs.push(Area::new(area.left..area.right, top..bottom)),
            }
        }
        for above in open {
            match runs.binary_search_by_key(&(above.left, above.right), |run| (run.left, run.right)) {
                Ok(run) => runs[run].top = above.top,
                Err(_) => closed.push(above),
            }
        }
        open = runs;
    }
    closed.extend(open);
    closed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_of_many_tiles_becomes_four_sides() {
        let tiles =
            (0..25).map(|i| Area::new(i % 5..i % 5 + 1, i / 5..i / 5 + 1)).filter(|a| (a.left, a.top) != (2, 2));
        let mut sides = joined(tiles.collect());
        sides.sort();
        assert_eq!(sides, Area::new(0..5, 0..5).around(Area::new(2..3, 2..3)).collect::<Vec<_>>());
    }
}
