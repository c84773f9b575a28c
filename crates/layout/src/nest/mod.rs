//! Nests shapes into each other.
//!
//! A [`shape`] becomes a [`figure`], with a [`bitmap`] for each way round. A [`board`] finds where those fit, and
//! [`fill`] chooses among the places. [`search`] has them [`pour`]ed onto [`page`]s, tries several widths and
//! [`level`]s the best. [`mod@amend`] starts from an earlier layout instead.

mod amend;
mod bitmap;
mod board;
mod figure;
mod fill;
mod level;
mod meter;
mod page;
mod pour;
mod search;
mod shape;

use rayon::prelude::*;

pub use self::amend::{Wish, amend};
use self::figure::Figure;
pub use self::shape::{Cover, Shape};
use crate::rules::Rules;
use crate::{Algorithm, Effort, Error, Item, Layout, Options, Size, pack};

// A page is held as bits, so these limits bound the memory. Beyond them the boxes are packed.
const MAX_SIDE: u32 = 16_384;
const MAX_GAP: u32 = 128;

/// Where a shape lies, and which way round.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub struct Pose {
    /// An index into [`Nest::pages`].
    pub page: usize,
    /// The left edge of the box as stored.
    pub x: u32,
    /// The top edge of the box as stored.
    pub y: u32,
    /// Whether the shape is mirrored left to right, before it is turned.
    pub mirrored: bool,
    /// The clockwise quarter turns, from 0 to 3.
    pub turns: u8,
}

/// The pages, and a pose for every shape.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub struct Nest {
    /// The size of each page.
    pub pages: Vec<Size>,
    /// The pose of each shape, in the order of the input.
    pub poses: Vec<Pose>,
}

impl Nest {
    /// The area of all pages together.
    pub fn area(&self) -> u64 {
        self.pages.iter().map(|page| page.area()).fold(0, u64::saturating_add)
    }
}

/// Places `shapes` so that their boxes may overlap, in no more area than [`pack()`] needs for the boxes.
///
/// At least [`Options::gap`] texels lie between any texel that one shape shows and any that another draws,
/// horizontally or vertically. Every box lies within its page. Only [`Algorithm::Search`] nests.
///
/// # Errors
///
/// Those of [`pack()`] for the boxes.
pub fn nest(shapes: &[Shape], options: &Options) -> Result<Nest, Error> {
    nest_with(shapes, options, &|| ())
}

/// [`nest`], which calls `on_percent` from any thread for each hundredth of its planned work. It may end before the last.
///
/// # Errors
///
/// Those of [`nest`].
pub fn nest_with(shapes: &[Shape], options: &Options, on_percent: &(dyn Fn() + Sync)) -> Result<Nest, Error> {
    let items: Vec<Item> = shapes.iter().map(Shape::item).collect();
    let mut boxes = boxed(pack(&items, &Options { effort: options.effort.min(Effort::Good), ..*options })?);
    let nest = nested(shapes, options, on_percent);
    // No search packs the boxes into less than their own area.
    let least = items.iter().map(|item| item.size.area()).fold(0, u64::saturating_add);
    if options.effort == Effort::Best && nest.as_ref().is_none_or(|nest| nest.area() >= least) {
        boxes = boxed(pack(&items, options)?);
    }
    Ok(nest.filter(|nest| nest.area() < boxes.area()).unwrap_or(boxes))
}

fn boxed(Layout { pages, places }: Layout) -> Nest {
    let poses =
        places.iter().map(|at| Pose { page: at.page, x: at.x, y: at.y, mirrored: false, turns: at.turned.into() });
    Nest { pages, poses: poses.collect() }
}

fn nested(shapes: &[Shape], options: &Options, on_percent: &(dyn Fn() + Sync)) -> Option<Nest> {
    let too_large = options.gap > MAX_GAP || shapes.iter().any(|shape| shape.size().long_side() > MAX_SIDE);
    if options.algorithm != Algorithm::Search || too_large {
        return None;
    }
    let max_size = Size::new(options.max_size.width.min(MAX_SIDE), options.max_size.height.min(MAX_SIDE));
    let rules = Rules::new(&Options { max_size, ..*options }).ok().filter(|rules| rules.largest.width <= MAX_SIDE)?;

    // The figures are ordered by what they are, so that the order of the input does not matter. A large box
    // makes a figure harder to place than its area says.
    let mut figures: Vec<Figure> =
        shapes.par_iter().enumerate().map(|(i, shape)| Figure::new(i, shape, options)).collect();
    figures.sort_by_key(|figure| {
        let Shape { upright, group, drawn, shown } = &shapes[figure.shape];
        (std::cmp::Reverse(figure.area + drawn.size().area() / 4), drawn, shown, upright, group)
    });
    figures.iter_mut().enumerate().for_each(|(rank, figure)| figure.rank = rank);
    let pages = search::search(&figures, &rules, options.effort, on_percent)?;

    let mut poses = vec![Pose::default(); shapes.len()];
    for (page, placed) in pages.iter().enumerate().flat_map(|(i, page)| page.placed.iter().map(move |at| (i, at))) {
        let (x, y, stencil) = (placed.x as u32, placed.y as u32, placed.stencil);
        poses[placed.figure.shape] = Pose { page, x, y, mirrored: stencil.mirrored, turns: stencil.turns };
    }
    Some(Nest { pages: pages.iter().map(|page| page.size).collect(), poses })
}
