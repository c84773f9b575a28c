//! One layout for all of a group's slots.
//!
//! Charts are whole *cells* of 2<sup>N</sup> texels, cut on their texture's own grid and placed on the page's. So the
//! first N mip levels of an atlas hold the very texels that its sources' levels hold.

use glam::{UVec2, Vec2};
use marquetry_layout::{self as layout, Item, Options, Size};
use rayon::prelude::*;

use super::{
    crop::{self, Cells, Chart},
    islands::Island,
};
use crate::BakeSettings;

/// A block of a compressed texture.
const SMALLEST_CELL: u32 = 4;
const LARGEST_CELL: u32 = 32;
/// Wider gutters are taken while the charts stay within these of their sources, and of their tightest crop.
const OVER_SOURCES: f64 = 1.07;
const OVER_TIGHTEST: f64 = 1.5;
/// Small textures are mostly edge, and their texels are few.
const OVER_SMALL_SOURCES: f64 = 1.2;
const SMALL_EXCESS: f64 = (1 << 17) as f64;

/// What one member of a group needs room for.
pub(super) struct Demand {
    /// The texels across its largest texture. None for a flat colour, which takes one cell.
    pub(super) size: Option<UVec2>,
    pub(super) islands: Vec<Island>,
    pub(super) has_mips: bool,
}

pub(super) struct Placed {
    pub(super) member: usize,
    pub(super) chart: Chart,
    /// In cells.
    pub(super) at: UVec2,
}

pub(super) struct Sheet {
    pub(super) cell: u32,
    /// In texels.
    pub(super) size: UVec2,
    pub(super) scale: f32,
    /// Each member's texels from UV 0 to 1.
    pub(super) densities: Vec<Option<UVec2>>,
    pub(super) charts: Vec<Placed>,
}

impl Sheet {
    /// None if the charts fit no page. Only a limit that the user gave scales them down.
    pub(super) fn lay_out(demands: &[Demand], square: bool, settings: &BakeSettings) -> Option<Self> {
        let largest = demands.iter().flat_map(|demand| demand.size).map(UVec2::max_element).max().unwrap_or(1);
        let mut scale = settings.scale;
        loop {
            let crops = Crops::best(demands, scale, settings);
            let crowding = crops.texels() / settings.page_limit().area() as f64;
            if let Some(sheet) = (crowding <= 1.0).then(|| crops.place(square, settings)).flatten() {
                return Some(sheet);
            }
            if settings.max_size.is_none() || largest as f32 * scale <= 1.0 {
                return None;
            }
            scale *= (crowding.sqrt().recip() as f32).min(0.96);
        }
    }
}

struct Crops {
    cell: u32,
    scale: f32,
    densities: Vec<Option<UVec2>>,
    charts: Vec<Vec<Chart>>,
}

impl Crops {
    fn best(demands: &[Demand], scale: f32, settings: &BakeSettings) -> Self {
        let with_cell = |cell: u32| Self::new(demands, scale, cell);
        if let Some(mips) = settings.mips {
            return with_cell(1 << mips);
        }
        let tightest = with_cell(SMALLEST_CELL);
        let sources: f64 = tightest.densities.iter().flatten().map(|size| size.as_dvec2().element_product()).sum();
        let over_sources = (OVER_SMALL_SOURCES * sources).min(sources + SMALL_EXCESS).max(OVER_SOURCES * sources);
        let allowance = over_sources.min(OVER_TIGHTEST * tightest.texels());
        // Engines make mips whatever the sampler says, so a little is spent on them anyway.
        let largest = if demands.iter().any(|demand| demand.has_mips) { LARGEST_CELL } else { 2 * SMALLEST_CELL };
        let wider = (SMALLEST_CELL.ilog2() + 1..=largest.ilog2()).map(|mips| with_cell(1 << mips));
        wider.take_while(|crops| crops.texels() <= allowance).last().unwrap_or(tightest)
    }

    fn new(demands: &[Demand], scale: f32, cell: u32) -> Self {
        let scaled = |size: UVec2| (size.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE);
        let densities: Vec<_> = demands.iter().map(|demand| demand.size.map(scaled)).collect();
        let charts = demands.par_iter().zip(&densities).map(|(demand, density)| match density {
            Some(density) => {
                crop::crop(demand.islands.iter().map(|&island| Cells::around(island, density.as_vec2() / cell as f32)))
            }
            None => {
                let cells = Cells { min: [0, 0].into(), max: [1, 1].into() };
                vec![Chart { cells, islands: (0..demand.islands.len()).collect() }]
            }
        });
        Self { cell, scale, charts: charts.collect(), densities }
    }

    fn texels(&self) -> f64 {
        self.charts.iter().map(|charts| crop::area(charts) as f64).sum::<f64>() * f64::from(self.cell).powi(2)
    }

    fn place(self, square: bool, settings: &BakeSettings) -> Option<Sheet> {
        let Self { cell, scale, densities, charts } = self;
        let charts: Vec<(usize, Chart)> = charts
            .into_iter()
            .enumerate()
            .flat_map(|(member, charts)| charts.into_iter().map(move |c| (member, c)))
            .collect();
        let item = |(_, chart): &(usize, Chart)| {
            let size = (chart.cells.max - chart.cells.min).as_uvec2();
            Item::new(Size::new(size.x, size.y))
        };
        let limit = settings.page_limit();
        let mut options = Options::default();
        options.max_size = Size::new(limit.width / cell, limit.height / cell);
        // A turned island would turn its normal map, and importers rebuild tangents from the UVs.
        options.rotate = false;
        (options.square, options.power_of_two, options.effort) = (square, settings.power_of_two, settings.effort);
        let items: Vec<Item> = charts.iter().map(item).collect();
        let together = items.iter().map(|&(mut item)| {
            item.group = Some(0);
            item
        });
        // The free search finds the smaller page, but may prefer several.
        let layout = layout::pack(&items, &options).ok()?;
        let layout = match layout.pages[..] {
            [_] => layout,
            _ => layout::pack(&together.collect::<Vec<_>>(), &options).ok()?,
        };
        let page = layout.pages.first()?;
        let placed = charts.into_iter().zip(&layout.places);
        let charts =
            placed.map(|((member, chart), place)| Placed { member, chart, at: UVec2::new(place.x, place.y) }).collect();
        Some(Sheet { cell, size: UVec2::new(page.width, page.height) * cell, scale, densities, charts })
    }
}

impl Sheet {
    /// Where a UV of this chart's member lies on the page.
    pub(super) fn locate(&self, placed: &Placed, uv: Vec2, is_blocky: bool) -> Vec2 {
        let cell = f64::from(self.cell);
        let within = match self.densities[placed.member] {
            Some(density) => uv.as_dvec2() * density.as_dvec2() - placed.chart.cells.min.as_dvec2() * cell,
            None => glam::DVec2::splat(cell / 2.0),
        };
        // A UV on the very edge of a texel must not round into its neighbour.
        let nudge = if is_blocky { 1.0 / 512.0 } else { 0.0 };
        ((within + nudge + placed.at.as_dvec2() * cell) / self.size.as_dvec2()).as_vec2()
    }
}
