//! Finds where one quad's corner lies on another's edge.
//!
//! Once transformed, such a corner rounds to a point just off the edge, and pixels between the two are dropped or
//! drawn twice. That cannot happen if the edge has the same vertex.

use crate::Rect;

/// Corners are snapped to this many steps a pixel, since one quad's `x + width` may round past the next one's `x`.
const STEPS: f32 = 256.0;

type Snapped = [i64; 2];

/// The corners of a set of quads, sorted so that those on any one edge are adjacent.
pub(crate) struct Junctions {
    /// Each as `[x, y]`.
    by_column: Vec<Snapped>,
    /// Each as `[y, x]`.
    by_row: Vec<Snapped>,
}

impl Junctions {
    pub(crate) fn new(quads: impl Iterator<Item = Rect>) -> Self {
        let corners =
            |[left, top, right, bottom]: [i64; 4]| [[left, top], [left, bottom], [right, top], [right, bottom]];
        let mut by_column: Vec<_> = quads.filter_map(snapped_edges).flat_map(corners).collect();
        by_column.sort_unstable();
        by_column.dedup();
        let mut by_row: Vec<_> = by_column.iter().map(transposed).collect();
        by_row.sort_unstable();
        Self { by_column, by_row }
    }

    /// Every corner on the border of one of the quads, counter-clockwise on screen from its top left.
    /// There are none if the quad is too thin to survive snapping.
    pub(crate) fn outline(&self, quad: Rect) -> Vec<[f32; 2]> {
        let Some([left, top, right, bottom]) = snapped_edges(quad) else { return Vec::new() };
        let column = |x| between(&self.by_column, [x, top], [x, bottom]).iter().copied();
        let row = |y| between(&self.by_row, [y, left], [y, right]).iter().map(transposed);
        let mut outline = vec![[left, top]];
        outline.extend(column(left).chain([[left, bottom]]));
        outline.extend(row(bottom).chain([[right, bottom]]));
        outline.extend(column(right).rev().chain([[right, top]]));
        outline.extend(row(top).rev());
        outline.into_iter().map(|point| point.map(|steps| steps as f32 / STEPS)).collect()
    }
}

fn snapped_edges(quad: Rect) -> Option<[i64; 4]> {
    let edges = [quad.x, quad.y, quad.right(), quad.bottom()].map(|edge| (edge * STEPS).round() as i64);
    let [left, top, right, bottom] = edges;
    (left < right && top < bottom).then_some(edges)
}

fn transposed(&[a, b]: &Snapped) -> Snapped {
    [b, a]
}

/// The points strictly between these two.
fn between(sorted: &[Snapped], first: Snapped, last: Snapped) -> &[Snapped] {
    let after = &sorted[sorted.partition_point(|&point| point <= first)..];
    &after[..after.partition_point(|&point| point < last)]
}
