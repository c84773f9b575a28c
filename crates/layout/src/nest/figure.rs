//! Shapes made ready for the search: a figure has a stencil for each way round that it may lie.

use std::sync::OnceLock;

use fastrand::Rng;

use super::Shape;
use super::bitmap::Bitmap;
use super::board::LEVELS;
use crate::{Options, Size};

/// The most cells kept of a stencil's core.
const CORE_CELLS: usize = 40;
/// How many feelers lie on each ring round a figure.
const RING_FEELERS: usize = 32;

/// A texel or a cell of one of a stencil's two masks.
#[derive(Debug, Clone, Copy)]
pub(super) struct Probe {
    pub mask: u8,
    pub x: u16,
    pub y: u16,
}

#[derive(Debug)]
pub(super) struct Figure {
    /// The index in the input.
    pub shape: usize,
    /// Its turn in the order for placing.
    pub rank: usize,
    pub group: Option<u32>,
    /// About how much of a page it takes from others.
    pub area: u64,
    /// The side of a square of that area, which is the scale for all distances.
    pub girth: usize,
    /// One for each way round that differs.
    pub stencils: Vec<Stencil>,
}

#[derive(Debug, Clone)]
pub(super) struct Stencil {
    pub mirrored: bool,
    pub turns: u8,
    /// What is drawn, and what is shown.
    pub masks: [Bitmap; 2],
    /// The cells of `core` are 2<sup>level</sup> texels wide.
    pub level: usize,
    /// Cells that are covered whole, wherever the top left lies within cell 0, 0.
    pub core: Vec<Probe>,
    /// Texels on the edges of the masks, which are the first to collide.
    pub rim: Vec<Probe>,
    /// Points round the outline. The more of them are taken, the more snugly the stencil lies.
    pub feelers: Vec<[i16; 2]>,
    /// The mean row of what is drawn.
    pub centre: usize,
    claims: OnceLock<[Bitmap; 2]>,
}

impl Figure {
    pub(super) fn new(index: usize, shape: &Shape, options: &Options) -> Self {
        let gap = options.gap as usize;
        let area = shape.drawn.padded(gap / 2).spread(gap / 2).count().max(1);
        let girth = area.isqrt() as usize;
        // Coarse cells are sifted sooner, but leave more to the texel test, which is dear for a large figure.
        let cells_across = 6 + girth / 32;
        let level = ((girth / cells_across).max(1).ilog2() as usize).min(LEVELS - 1);
        let allowed = |option| usize::from(option && !shape.upright);

        let mut stencils: Vec<Stencil> = Vec::new();
        let masks = [shape.drawn.clone(), shape.shown.clone()];
        let (rim, feelers) = (rim(&masks, girth), feelers(&shape.drawn, girth));
        let mut next = Stencil::new(masks, level, rim, feelers);
        for mirrored in [false, true].into_iter().take(1 + allowed(options.mirror)) {
            if mirrored {
                next = stencils[0].mirrored();
            }
            for turns in (0..4).take(1 + 3 * allowed(options.rotate)) {
                if turns > 0 {
                    next = next.turned();
                }
                if stencils.iter().all(|other| other.masks != next.masks) {
                    stencils.push(next.clone());
                }
            }
        }
        Self { shape: index, rank: 0, group: shape.group, area, girth, stencils }
    }
}

pub(super) fn area_of(figures: &[&Figure]) -> u64 {
    figures.iter().map(|figure| figure.area).sum()
}

impl Stencil {
    fn new(masks: [Bitmap; 2], level: usize, rim: Vec<Probe>, feelers: Vec<[i16; 2]>) -> Self {
        let (core, centre) = (core(&masks, level), centre(&masks[0]));
        Self { mirrored: false, turns: 0, masks, level, core, rim, feelers, centre, claims: OnceLock::new() }
    }

    fn mirrored(&self) -> Self {
        let last = self.masks[0].width as i16 - 1;
        Self { mirrored: true, ..self.mapped(Bitmap::mirrored, |[x, y]| [last - x, y]) }
    }

    fn turned(&self) -> Self {
        let last = self.masks[0].height as i16 - 1;
        Self { mirrored: self.mirrored, turns: self.turns + 1, ..self.mapped(Bitmap::turned, |[x, y]| [last - y, x]) }
    }

    fn mapped(&self, mask: fn(&Bitmap) -> Bitmap, point: impl Fn([i16; 2]) -> [i16; 2]) -> Self {
        let rim = self.rim.iter().map(|probe| {
            let [x, y] = point([probe.x as i16, probe.y as i16]);
            Probe { mask: probe.mask, x: x as u16, y: y as u16 }
        });
        let feelers = self.feelers.iter().copied().map(&point).collect();
        Self::new(self.masks.each_ref().map(mask), self.level, rim.collect(), feelers)
    }

    pub(super) fn size(&self) -> Size {
        self.masks[0].size()
    }

    /// Where others may not draw, and where they may not show. Both reach `gap` beyond the box.
    pub(super) fn claims(&self, gap: usize) -> &[Bitmap; 2] {
        self.claims.get_or_init(|| [1, 0].map(|mask| self.masks[mask].padded(gap).spread(gap)))
    }
}

fn centre(mask: &Bitmap) -> usize {
    let weight = |y| mask.row(y).iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
    ((0..mask.height).map(|y| y as u64 * weight(y)).sum::<u64>() / mask.count().max(1)) as usize
}

/// The cells on the core's rim, which meet a neighbour first. Shuffled, so that the first few are far apart.
fn core(masks: &[Bitmap; 2], level: usize) -> Vec<Probe> {
    let mut core = Vec::new();
    for (mask, texels) in (0..).zip(masks) {
        let full = (0..level).fold(texels.clone(), |finer, _| finer.halved());
        let back = usize::from(level > 0);
        let covered = |x: usize, y: usize| {
            (back..full.width).contains(&x)
                && (back..full.height).contains(&y)
                && [(x, y), (x - back, y), (x, y - back), (x - back, y - back)].iter().all(|&(x, y)| full.get(x, y))
        };
        for (x, y) in (0..full.height).flat_map(|y| (0..full.width).map(move |x| (x, y))) {
            let neighbours = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
            if covered(x, y) && !neighbours.iter().all(|&(x, y)| covered(x, y)) {
                core.push(Probe { mask, x: x as u16, y: y as u16 });
            }
        }
    }
    Rng::with_seed(0).shuffle(&mut core);
    core[..core.len().min(CORE_CELLS)].to_vec()
}

/// A sample of the masks' convex corners .
fn rim(masks: &[Bitmap; 2], girth: usize) -> Vec<Probe> {
    let mut rim = Vec::new();
    let count = (girth / 10).clamp(2, 32);
    for (mask, texels) in (0..).zip(masks) {
        for (dx, dy) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let mut behind = Bitmap::new(texels.width, texels.height);
            for (x, y) in [(dx, 0), (0, dy), (dx, dy)] {
                behind.paint(texels, x, y);
            }
            let corners = texels.without(&behind).map(|(x, y)| Probe { mask, x: x as u16, y: y as u16 });
            rim.extend(evenly(&corners.collect::<Vec<_>>(), count));
        }
    }
    Rng::with_seed(0).shuffle(&mut rim);
    rim
}

/// Up to `count` of `all`, at even steps.
fn evenly<T: Copy>(all: &[T], count: usize) -> impl Iterator<Item = T> {
    let count = count.min(all.len());
    (0..count).map(move |i| all[(2 * i + 1) * all.len() / (2 * count)])
}

/// Points spread over three rings: the nearest feels contact, and the others feel slivers that nothing will fill.
fn feelers(drawn: &Bitmap, girth: usize) -> Vec<[i16; 2]> {
    let distances = [girth / 64, girth / 20 + 1, girth / 12 + 2];
    let margin = distances[2] + 1;
    let (mut inner, mut reached) = (drawn.padded(margin), 0);
    let mut feelers = Vec::new();
    for distance in distances {
        inner = inner.spread(distance - reached);
        let outer = inner.clone().spread(1);
        let mut ring: Vec<[i16; 2]> =
            outer.without(&inner).map(|(x, y)| [x, y].map(|at| at as i16 - margin as i16)).collect();
        // By sides, so that even steps do not keep landing on the same one.
        ring.sort_by_key(|&[x, _]| 2 * i32::from(x) < drawn.width as i32);
        feelers.extend(evenly(&ring, RING_FEELERS));
        (inner, reached) = (outer, distance + 1);
    }
    feelers
}
