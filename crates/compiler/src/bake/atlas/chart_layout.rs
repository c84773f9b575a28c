//! One layout for all of a group's slots.
//!
//! Charts are whole *cells* of 2<sup>N</sup> texels, cut on their texture's own grid and placed on the page's. So the
//! first N mip levels of an atlas hold the very texels that its sources' levels hold.

use glam::{DVec2, UVec2, Vec2};
use marquetry_layout::{Options, Size};
use rayon::prelude::*;

use super::{
    charts::{Chart, ChartedIsland, Charter, Charting},
    demand::Demand,
    page::{AtlasPage, ChartPlace},
};
use crate::settings::BakeSettings;

/// The side of a block of a GPU-compressed texture. The sides of every image are multiples of it.
const BLOCK: u32 = 4;
/// No block holds two charts.
const SMALLEST_CELL: u32 = BLOCK;
pub(super) const LARGEST_CELL: u32 = 32;
pub(super) const JPEG_BLOCK: u32 = 8;
/// Gutters widen until the charts' area passes these multiples of the sources' area, or of the tightest crop's.
const OVER_SOURCES: f64 = 1.07;
const OVER_TIGHTEST: f64 = 1.5;
/// Gutters are a larger share of a small texture, so it may grow by this multiple, up to `SMALL_EXCESS` texels.
const OVER_SMALL_SOURCES: f64 = 1.2;
const SMALL_EXCESS: f64 = (1 << 17) as f64;
/// Where cropping leaves less than this share of the sources, gutters may double it, by up to `SMALL_EXCESS` texels.
const SPARSELY_USED: f64 = 0.25;
/// Repacking a lone material saves no draw, so it spends its savings on gutters first: up to cells of this side, up to
/// this share of its texture, and up to this many texels.
const LONE_CELL: u32 = 64;
const LONE_SHARE: f64 = 0.6;
const LONE_EXCESS: f64 = 2.0 * SMALL_EXCESS;
/// Outlines part islands that lay side by side, which shows in the deepest mip levels, so they have to save this share.
const LEAST_SAVING: f64 = 0.03;

/// How sparing a layout is with texels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::bake) enum Fit {
    Roomy,
    /// Opaque textures that are small, or have the widest gutters, may get gutters half as wide. The page may be a long strip.
    Tight,
}

pub(super) struct ChartLayout {
    pub(super) cell: u32,
    /// In texels.
    pub(super) size: UVec2,
    pub(super) scale: f32,
    /// Each member's texels from UV 0 to 1.
    pub(super) densities: Vec<Option<UVec2>>,
    pub(super) charts: Vec<(Chart, ChartPlace)>,
    /// Whether [`Fit::Tight`] may give a smaller page.
    pub(super) could_be_tighter: bool,
    /// Whether much of the page is empty because it has to be square.
    pub(super) is_padded_to_square: bool,
}

/// For members with these densities and a cell of this side, the most that any image of the atlas is smaller than its page.
pub(super) type Reduction<'a> = dyn Fn(&[Option<UVec2>], u32) -> u32 + 'a;

impl ChartLayout {
    /// Places the charts on one page, scaled down if `--max-size` asks for that. `None` if they do not fit.
    pub(super) fn lay_out(
        demands: &[Demand],
        fit: Fit,
        reduction: &Reduction,
        settings: &BakeSettings,
    ) -> Option<Self> {
        let largest = demands.iter().flat_map(|demand| demand.size).map(UVec2::max_element).max().unwrap_or(1);
        // What `--split` leaves alone on a page has nothing to be parted from.
        let may_shrink = settings.max_size.is_some() && (!settings.split || demands.len() == 1);
        let mut scale = settings.scale;
        loop {
            let grid = CellGrid::best(demands, scale, fit, settings);
            let crowding = grid.least_texels() / settings.page_limit().area() as f64;
            let multiple = (BLOCK * reduction(&grid.densities, grid.cell)).div_ceil(grid.cell);
            if let Some(layout) = (crowding <= 1.0).then(|| grid.lay_out(multiple, fit, settings)).flatten() {
                return Some(layout);
            }
            if !may_shrink || largest as f32 * scale <= 1.0 {
                return None;
            }
            scale *= (crowding.sqrt().recip() as f32).min(0.96);
        }
    }

    /// A member's texels from UV 0 to 1, and the area of its charts with the narrowest gutters.
    pub(super) fn tightest(demand: Demand, settings: &BakeSettings) -> (Option<UVec2>, f64) {
        let demands = [demand];
        let grid = CellGrid::new(&demands, settings.scale, settings.mips.map_or(SMALLEST_CELL, |mips| 1 << mips));
        (grid.densities[0], grid.least_texels())
    }

    /// Where a UV of one of a chart's islands lies on the page.
    pub(super) fn locate(&self, chart: usize, island: ChartedIsland, uv: Vec2, is_blocky: bool) -> Vec2 {
        let ((chart, place), cell) = (&self.charts[chart], f64::from(self.cell));
        // A UV on the very edge of a texel must not round into its neighbour.
        let nudge = if is_blocky { 1.0 / 512.0 } else { 0.0 };
        let within = match self.densities[island.member].filter(|_| !chart.is_flat) {
            Some(density) => uv.as_dvec2() * density.as_dvec2() - island.corner.as_dvec2() * cell,
            None => DVec2::splat(cell / 2.0),
        };
        let size = chart.outline.size().as_dvec2() * cell;
        let turned = DVec2::from(place.orientation.point((within + nudge).into(), size.into()));
        ((turned + place.at.as_dvec2() * cell) / self.size.as_dvec2()).as_vec2()
    }
}

/// The members at one scale, on cells of one size.
struct CellGrid<'a> {
    demands: &'a [Demand<'a>],
    cell: u32,
    scale: f32,
    densities: Vec<Option<UVec2>>,
    could_be_tighter: bool,
}

impl<'a> CellGrid<'a> {
    /// The one with the widest gutters that its texels allow.
    fn best(demands: &'a [Demand], scale: f32, fit: Fit, settings: &BakeSettings) -> Self {
        let with_cell = |cell: u32| Self::new(demands, scale, cell);
        if let Some(mips) = settings.mips {
            return with_cell(1 << mips);
        }
        let smallest = if demands.iter().any(|demand| demand.is_jpeg) { JPEG_BLOCK } else { SMALLEST_CELL };
        let texels = |cell: u32| with_cell(cell).texels(Charting::Rectangles);
        let tightest = texels(smallest);
        let sources: f64 =
            with_cell(smallest).densities.iter().flatten().map(|size| size.as_dvec2().element_product()).sum();
        let over_sources = (OVER_SMALL_SOURCES * sources).min(sources + SMALL_EXCESS).max(OVER_SOURCES * sources);
        let out_of_savings = (tightest + tightest.min(SMALL_EXCESS)).min(SPARSELY_USED * sources);
        let allowance = over_sources.min(OVER_TIGHTEST * tightest).max(out_of_savings);
        // Engines make mip levels even if the sampler asks for none, so such textures get a narrow gutter too.
        let largest = if demands.iter().any(|demand| demand.has_mips) { LARGEST_CELL } else { 2 * SMALLEST_CELL };
        let wider = (smallest.ilog2() + 1..=largest.ilog2()).map(|mips| 1 << mips);
        let widest = wider.take_while(|&cell| texels(cell) <= allowance).last().unwrap_or(smallest);
        if matches!(demands, [lone] if lone.has_mips) && scale == 1.0 && settings.max_size.is_none() {
            let most = (LONE_SHARE * sources).min(with_cell(widest).least_texels() + LONE_EXCESS);
            let wider = (widest.ilog2() + 1..=LONE_CELL.ilog2()).map(|mips| with_cell(1 << mips));
            if let Some(grid) = wider.take_while(|grid| grid.least_texels() <= most).last() {
                return grid;
            }
        }
        // What bleeds into the alpha channel moves the edge of a shape, which shows far more than a change of colour.
        let could_be_tighter = widest > 2 * SMALLEST_CELL
            && (widest == LARGEST_CELL || texels(widest) > OVER_SOURCES * sources)
            && !demands.iter().any(|demand| demand.has_alpha);
        if could_be_tighter && fit == Fit::Tight {
            with_cell(widest / 2)
        } else {
            Self { could_be_tighter, ..with_cell(widest) }
        }
    }

    fn new(demands: &'a [Demand], scale: f32, cell: u32) -> Self {
        let scaled = |size: UVec2| (size.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE);
        let densities = demands.iter().map(|demand| demand.size.map(scaled)).collect();
        Self { demands, cell, scale, densities, could_be_tighter: false }
    }

    fn charts(&self, charting: Charting) -> Vec<Chart> {
        Charter { demands: self.demands, densities: &self.densities, cell: self.cell }.charts(charting)
    }

    fn texels(&self, charting: Charting) -> f64 {
        cells_in(&self.charts(charting)) * f64::from(self.cell).powi(2)
    }

    fn least_texels(&self) -> f64 {
        self.texels(Charting::Touching)
    }

    /// The page's sides are multiples of so many cells.
    fn lay_out(self, multiple: u32, fit: Fit, settings: &BakeSettings) -> Option<ChartLayout> {
        let (limit, square) = (settings.page_limit(), self.demands.iter().any(|demand| demand.needs_square));
        let mut options = Options::default();
        (options.max_size, options.multiple_of) =
            (Size::new(limit.width / self.cell, limit.height / self.cell), multiple);
        (options.square, options.power_of_two, options.effort) = (square, settings.power_of_two, settings.effort);
        // A turned island would turn its normal map, and a JPEG's blocks would no longer suit its tables.
        let is_upright = |chart: &Chart| self.demands[chart.member].is_directed || self.demands[chart.member].is_jpeg;
        let place =
            |charts: Vec<Chart>| Some((AtlasPage::of(&charts, is_upright, &options, fit == Fit::Tight)?, charts));

        let plain = place(self.charts(Charting::Rectangles));
        let most = plain.as_ref().map_or(f64::INFINITY, |(page, _)| page.area() as f64 * (1.0 - LEAST_SAVING));
        let outlined =
            [Charting::Touching, Charting::Overlapping].into_par_iter().map(|charting| self.charts(charting));
        let outlined: Vec<_> = outlined.filter(|charts| cells_in(charts) <= most).filter_map(place).collect();
        let smallest =
            outlined.into_iter().filter(|(page, _)| page.area() as f64 <= most).min_by_key(|(page, _)| page.area());
        let (page, charts) = smallest.or(plain)?;
        Some(ChartLayout {
            cell: self.cell,
            size: page.size * self.cell,
            scale: self.scale,
            densities: self.densities,
            charts: charts.into_iter().zip(page.places).collect(),
            could_be_tighter: self.could_be_tighter || page.is_sparse && !square,
            is_padded_to_square: page.is_sparse && square,
        })
    }
}

fn cells_in(charts: &[Chart]) -> f64 {
    charts.iter().map(|chart| chart.outline.area() as f64).sum()
}
