//! From islands to *charts*: the parts of the textures that an atlas stores, each once.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use glam::{IVec2, UVec2, Vec2};
use rayon::prelude::*;

use super::{
    crop::{self, Cells},
    demand::Demand,
    outline::Outline,
};
use crate::model::{Digest, Unions};

/// Islands are outlined unless their boxes hold more cells than this many times their texture's, and this many more.
const MOST_OVERLAP: f64 = 24.0;
const FREE_CELLS: f64 = (1 << 20) as f64;

#[derive(Clone)]
pub(super) struct Chart {
    /// The member, by its place in the atlas, from whose textures it is painted.
    pub(super) member: usize,
    pub(super) outline: Outline,
    /// Whether it is one cell of one colour, at whose centre all of its islands' UVs lie.
    pub(super) is_flat: bool,
    pub(super) islands: Vec<ChartedIsland>,
}

#[derive(Clone, Copy)]
pub(super) struct ChartedIsland {
    pub(super) member: usize,
    pub(super) island: usize,
    /// The cell of that member's textures which lies at the top left of the chart.
    pub(super) corner: IVec2,
}

/// Which islands make one chart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Charting {
    /// A few rectangles hold them all.
    Rectangles,
    /// Outlines that share a cell. That keeps the source's own layout where its islands lie close.
    Touching,
    /// An outline joins a larger one that it shares much with, and any other moves freely.
    Overlapping,
}

/// The members of an atlas on a grid of one size.
pub(super) struct Charter<'a> {
    pub(super) demands: &'a [Demand<'a>],
    /// Each member's texels from UV 0 to 1.
    pub(super) densities: &'a [Option<UVec2>],
    pub(super) cell: u32,
}

/// An island of some member, and its box.
#[derive(Clone, Copy)]
struct Boxed {
    member: usize,
    island: usize,
    bounds: Cells,
}

impl Charter<'_> {
    pub(super) fn charts(&self, charting: Charting) -> Vec<Chart> {
        let mut by_look: BTreeMap<Digest, Vec<usize>> = BTreeMap::new();
        self.demands
            .iter()
            .enumerate()
            .for_each(|(member, demand)| by_look.entry(demand.look).or_default().push(member));
        let mut alike: Vec<Vec<usize>> = by_look.into_values().collect();
        alike.sort();
        let charts: Vec<Chart> = alike.par_iter().flat_map_iter(|members| self.charts_of(members, charting)).collect();
        if charting == Charting::Rectangles { charts } else { self.without_copies(charts) }
    }

    fn cells_per_uv(&self, member: usize) -> Vec2 {
        self.densities[member].map_or(Vec2::ZERO, |density| density.as_vec2() / self.cell as f32)
    }

    /// The members show the same at the same UV, so their islands are charted together.
    fn charts_of(&self, members: &[usize], charting: Charting) -> Vec<Chart> {
        let (demand, cells_per_uv) = (&self.demands[members[0]], self.cells_per_uv(members[0]));
        let boxed = members.iter().flat_map(|&member| {
            let islands = self.demands[member].islands.iter().enumerate();
            islands.map(move |(island, &uvs)| Boxed { member, island, bounds: Cells::around(uvs, cells_per_uv) })
        });
        let boxed: Vec<Boxed> = boxed.collect();
        let chart = |outline: Outline, is_flat: bool, islands: &[usize]| {
            let corner = outline.bounds.min;
            let islands =
                islands.iter().map(|&at| ChartedIsland { member: boxed[at].member, island: boxed[at].island, corner });
            Chart { member: members[0], outline, is_flat, islands: islands.collect() }
        };
        let one_cell = |min: IVec2| Outline::rectangle(Cells { min, max: min + 1 });
        let Some(whole) = boxed.iter().map(|it| it.bounds).reduce(Cells::union).filter(|_| demand.size.is_some())
        else {
            return vec![chart(one_cell(IVec2::ZERO), true, &Vec::from_iter(0..boxed.len()))];
        };

        // Islands that lie on top of each other by the thousand, or very far apart, would take long to outline.
        let work = boxed.iter().map(|it| it.bounds.area() as f64).sum::<f64>() + whole.area() as f64;
        if charting == Charting::Rectangles
            || work > MOST_OVERLAP * f64::from(cells_per_uv.element_product()) + FREE_CELLS
        {
            let rectangles = crop::crop(boxed.iter().map(|it| it.bounds));
            return rectangles.iter().map(|it| chart(Outline::rectangle(it.cells), false, &it.islands)).collect();
        }
        let outline = |it: &Boxed| {
            let outline = Outline::of_triangles(&self.demands[it.member].triangles[it.island], it.bounds, cells_per_uv);
            // UVs that are all one point would give a normal map no axes.
            let color = (!demand.is_directed).then(|| demand.flat_color(outline.cells(), cells_per_uv)).flatten();
            (outline, color)
        };
        let (outlines, colors): (Vec<Outline>, Vec<Option<Digest>>) = boxed.par_iter().map(outline).unzip();

        let (mut flat, mut shaped) = (BTreeMap::<Digest, Vec<usize>>::new(), Vec::new());
        for (island, color) in colors.into_iter().enumerate() {
            color.map_or(&mut shaped, |color| flat.entry(color).or_default()).push(island);
        }
        let flat = flat
            .into_values()
            .map(|islands| chart(one_cell(outlines[islands[0]].cells().next().unwrap_or_default()), true, &islands));
        let shaped = joined(&outlines, shaped, whole, charting).into_iter().map(|islands| {
            chart(Outline::union(&islands.iter().map(|&island| &outlines[island]).collect::<Vec<_>>()), false, &islands)
        });
        shaped.chain(flat).collect()
    }

    /// Charts that show the same texels become one, even from different textures.
    fn without_copies(&self, charts: Vec<Chart>) -> Vec<Chart> {
        let mut shapes: HashMap<_, usize> = HashMap::new();
        charts.iter().for_each(|chart| *shapes.entry((chart.is_flat, chart.outline.shape())).or_default() += 1);
        let content = |chart: &Chart| {
            let (demand, cells_per_uv) = (&self.demands[chart.member], self.cells_per_uv(chart.member));
            let key = (chart.is_flat, chart.outline.shape());
            let texels = match chart.is_flat {
                _ if shapes[&key] == 1 => None,
                true => demand.flat_color(chart.outline.cells(), cells_per_uv),
                false => Some(demand.content(chart.outline.cells(), cells_per_uv)),
            };
            texels.map(|texels| crate::model::digest(&(key, texels)))
        };
        let contents: Vec<Option<Digest>> = charts.par_iter().map(content).collect();

        let (mut kept, mut known) = (Vec::<Chart>::new(), HashMap::new());
        for (chart, content) in charts.into_iter().zip(contents) {
            match content.map_or(kept.len(), |content| *known.entry(content).or_insert(kept.len())) {
                first if first < kept.len() => kept[first].islands.extend(chart.islands),
                _ => kept.push(chart),
            }
        }
        kept
    }
}

/// Sorts the `islands`, which lie within `whole`, into those that make one chart.
fn joined(outlines: &[Outline], mut islands: Vec<usize>, whole: Cells, charting: Charting) -> Vec<Vec<usize>> {
    /// The share of its cells that an island has in common with a chart that it joins.
    const MUCH: f64 = 0.4;
    islands.sort_by_cached_key(|&island| Reverse(outlines[island].area()));
    let (mut unions, mut owners) = (Unions::new(outlines.len()), vec![None; whole.area() as usize]);
    for &island in &islands {
        let cells = || outlines[island].cells().filter_map(|cell| whole.index_of(cell));
        let mut shared: BTreeMap<usize, usize> = BTreeMap::new();
        cells().filter_map(|cell| owners[cell]).for_each(|owner| *shared.entry(unions.root(owner)).or_default() += 1);
        if charting == Charting::Touching {
            shared.keys().for_each(|&other| _ = unions.join(other, island));
        } else if let Some((&host, &count)) = shared.iter().max_by_key(|(_, count)| **count)
            && count as f64 >= MUCH * outlines[island].area() as f64
        {
            unions.join(host, island);
        }
        cells().for_each(|cell| _ = owners[cell].get_or_insert(island));
    }
    let mut charts: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    islands.into_iter().for_each(|island| charts.entry(unions.root(island)).or_default().push(island));
    charts.into_values().collect()
}
