//! The smallest page for some charts. All sizes here are in cells.

use glam::{IVec2, UVec2};
use marquetry_layout::{self as layout, Cover, Nest, Options, Shape, Size};

use super::charts::Chart;
use crate::model::Orientation;

/// The share of a page that the charts' boxes cover when it is packed well.
const DENSE: f64 = 0.93;
/// A side up to this multiple of a power of two tries to get under it, and may cost this multiple of the area for that.
const JUST_OVER: f64 = 1.125;
const UNDER_COST: f64 = 1.03;

/// Where a chart's box lies, and which way round.
#[derive(Clone, Copy)]
pub(super) struct ChartPlace {
    pub(super) at: UVec2,
    pub(super) orientation: Orientation,
}

pub(super) struct AtlasPage {
    pub(super) size: UVec2,
    pub(super) places: Vec<ChartPlace>,
    /// Whether much of it lies outside every box.
    pub(super) is_sparse: bool,
}

impl AtlasPage {
    /// `None` if the charts fit no page. With `may_be_long`, a sparse page may become a strip of any length.
    pub(super) fn of(
        charts: &[Chart],
        is_upright: impl Fn(&Chart) -> bool,
        options: &Options,
        may_be_long: bool,
    ) -> Option<Self> {
        let shapes: Vec<Shape> = charts.iter().map(|chart| shape(chart, is_upright(chart))).collect();
        let boxes: f64 = shapes.iter().map(|shape| shape.size().area() as f64).sum();
        let is_sparse = |nest: &Nest| boxes < DENSE * nest.area() as f64;
        // Ungrouped shapes pack more tightly but may spread over several pages. Only then are they forced onto one.
        let mut best = on_one_page(&shapes, options).or_else(|| {
            let mut together = shapes.clone();
            together.iter_mut().for_each(|shape| shape.group = Some(0));
            on_one_page(&together, options)
        })?;
        if may_be_long && is_sparse(&best) && !options.square {
            best = strips(&shapes, options)
                .fold(best, |best, strip| if strip.area() < best.area() { strip } else { best });
        }
        let under = under_a_power_of_two(best.pages[0], options).and_then(|options| on_one_page(&shapes, &options));
        let best = under.filter(|under| under.area() as f64 <= UNDER_COST * best.area() as f64).unwrap_or(best);

        let places = best.poses.iter().map(|pose| ChartPlace {
            at: UVec2::new(pose.x, pose.y),
            orientation: Orientation { mirrored: pose.mirrored, turns: pose.turns },
        });
        let size = UVec2::new(best.pages[0].width, best.pages[0].height);
        Some(Self { size, places: places.collect(), is_sparse: is_sparse(&best) })
    }

    pub(super) fn area(&self) -> u64 {
        self.size.as_u64vec2().element_product()
    }
}

fn shape(Chart { outline, .. }: &Chart, is_upright: bool) -> Shape {
    let (size, corner) = (outline.size().as_uvec2(), outline.bounds.min);
    let cover = |x: u32, y: u32| match outline.contains(corner + IVec2::new(x as i32, y as i32)) {
        true => Cover::Shown,
        false => Cover::Clear,
    };
    let mut shape = Shape::from_fn(Size::new(size.x, size.y), cover);
    shape.upright = is_upright;
    shape
}

fn on_one_page(shapes: &[Shape], options: &Options) -> Option<Nest> {
    layout::nest(shapes, options).ok().filter(|nest| nest.pages.len() == 1)
}

/// Layouts in one to three columns. The usual search keeps a page within 4:1, which five squares fill badly.
fn strips(shapes: &[Shape], options: &Options) -> impl Iterator<Item = Nest> {
    let widest = shapes.iter().map(|shape| shape.size().width).max().unwrap_or(1);
    let widths = (1..=3).map(move |columns| (columns * widest).next_multiple_of(options.multiple_of));
    widths.filter(|&width| width <= options.max_size.width).filter_map(|width| {
        let mut options = options.clone();
        options.width = Some(width);
        on_one_page(shapes, &options)
    })
}

/// The rules for a page whose longer side is at most the power of two that it is just over, if it is just over one.
/// Engines that round a texture's size up, or that have such a limit, would double or halve this page.
fn under_a_power_of_two(page: Size, options: &Options) -> Option<Options> {
    let longest = page.width.max(page.height);
    let power = 1 << longest.ilog2();
    let may_fit = page.area() as f64 <= JUST_OVER * f64::from(power).powi(2);
    (longest > power && f64::from(longest) <= JUST_OVER * f64::from(power) && may_fit).then(|| {
        let mut options = options.clone();
        options.max_size = Size::new(options.max_size.width.min(power), options.max_size.height.min(power));
        options
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_page_that_is_just_over_a_power_of_two_is_tried_under_it() {
        let limit = |width, height| Some(under_a_power_of_two(Size::new(width, height), &Options::default())?.max_size);
        assert_eq!(limit(66, 60), Some(Size::new(64, 64)));
        assert_eq!(limit(20, 70), Some(Size::new(64, 64)));
        assert_eq!([limit(64, 64), limit(80, 40), limit(70, 70)], [None; 3]);
    }
}
