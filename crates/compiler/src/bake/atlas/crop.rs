//! The few rectangles of a texture that hold all of its islands.
//!
//! Islands are split as a bounding volume hierarchy is built, and a split stays only if it saves area.

use std::cmp::Reverse;

use glam::{IVec2, Vec2};

use crate::bake::meshes::Island;

const MAX_DEPTH: u32 = 20;
/// A chart that lies inside another is merged into it. Only this many of the largest are tried, to bound the work.
const HOSTS: usize = 64;

/// A rectangle of whole cells, on the grid of a source texture.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cells {
    pub(super) min: IVec2,
    pub(super) max: IVec2,
}

impl Cells {
    /// The cells round an island, with a margin of half a cell. Bilinear filtering reads that far at the mip level
    /// where a cell is one texel.
    pub(super) fn around(island: Island, cells_per_uv: Vec2) -> Self {
        let min = (island.min * cells_per_uv - 0.5).floor().as_ivec2();
        Self { min, max: (island.max * cells_per_uv + 0.5).ceil().as_ivec2() }
    }

    pub(super) fn area(self) -> i64 {
        (self.max - self.min).as_i64vec2().element_product()
    }

    /// Where a cell comes among these, row by row.
    pub(super) fn index_of(self, cell: IVec2) -> Option<usize> {
        let (within, width) = ((cell - self.min).as_uvec2(), (self.max.x - self.min.x) as usize);
        (cell.cmpge(self.min) & cell.cmplt(self.max)).all().then(|| within.y as usize * width + within.x as usize)
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

#[derive(Clone)]
pub(super) struct UvChart {
    pub(super) cells: Cells,
    pub(super) islands: Vec<usize>,
}

fn area(charts: &[UvChart]) -> i64 {
    charts.iter().map(|chart| chart.cells.area()).sum()
}

pub(super) fn crop(islands: impl Iterator<Item = Cells>) -> Vec<UvChart> {
    let charts = islands.zip(0..).map(|(cells, island)| UvChart { cells, islands: vec![island] });
    swallow(split(swallow(charts.collect()), MAX_DEPTH))
}

fn swallow(mut charts: Vec<UvChart>) -> Vec<UvChart> {
    charts.sort_by_key(|chart| (Reverse(chart.cells.area()), chart.cells.min.to_array(), chart.cells.max.to_array()));
    let mut kept: Vec<UvChart> = Vec::new();
    for chart in charts {
        let mut hosts = (0..kept.len().min(HOSTS)).chain(kept.len().checked_sub(1));
        match hosts.find(|&host| kept[host].cells.union(chart.cells) == kept[host].cells) {
            Some(host) => kept[host].islands.extend(chart.islands),
            None => kept.push(chart),
        }
    }
    kept
}

fn split(mut charts: Vec<UvChart>, depth: u32) -> Vec<UvChart> {
    let Some(bounds) = charts.iter().map(|chart| chart.cells).reduce(Cells::union) else { return charts };
    if charts.len() > 1 && depth > 0 {
        let cuts = [0, 1].map(|axis| (cheapest_cut(&mut charts, axis, bounds), axis));
        let ((_, at), axis) = cuts[0].min(cuts[1]);
        sort_along(&mut charts, axis);
        let second = charts.split_off(at);
        charts = split(charts, depth - 1);
        charts.extend(split(second, depth - 1));
        // Small gains are lost again in packing, and cost seams in the deeper mip levels.
        if area(&charts) < bounds.area() - bounds.area() / 32 {
            return charts;
        }
    }
    vec![UvChart { cells: bounds, islands: charts.into_iter().flat_map(|chart| chart.islands).collect() }]
}

fn sort_along(charts: &mut [UvChart], axis: usize) {
    charts.sort_by_key(|chart| chart.cells.min[axis] + chart.cells.max[axis]);
}

/// The cost and the place of the best cut. Among cuts that leave much the same area, an even one is best.
fn cheapest_cut(charts: &mut [UvChart], axis: usize, bounds: Cells) -> (i64, usize) {
    sort_along(charts, axis);
    let grow = |so_far: &mut Option<Cells>, chart: &UvChart| {
        Some(so_far.insert(so_far.map_or(chart.cells, |cells| cells.union(chart.cells))).area())
    };
    let before: Vec<i64> = charts.iter().scan(None, grow).collect();
    let after: Vec<i64> = charts.iter().rev().scan(None, grow).collect();
    let count = charts.len();
    let cost = |at: usize| {
        let unevenness = count.abs_diff(2 * at) as f64 / count as f64;
        before[at - 1] + after[count - 1 - at] + (bounds.area() as f64 * unevenness / 8.0) as i64
    };
    (1..count).map(|at| (cost(at), at)).min().unwrap_or_default()
}
