//! Looks at a variant's pixels once, and keeps what the search needs to know of each cell.

use std::cmp::Reverse;

use marquetry_layout::Effort;
use marquetry_pixels::{Image, Rgba};

use super::{
    area::Area,
    axis::Axis,
    matches::{MAX_MATCHES, Match},
    transform::Transform,
    variant::{Variant, value},
};
use crate::plan::DicePlan;

/// The bits of [`Content::ways`] for a rectangle whose columns are all equal, and for one whose rows are.
pub(super) const STRETCHES: [u32; 2] = [1 << MAX_MATCHES, 2 << MAX_MATCHES];
pub(super) const COPIES: u32 = STRETCHES[0] - 1;
const CELLS_A_QUAD: u64 = 96;

/// What a rectangle of cells holds.
#[derive(Clone, Copy)]
pub(super) struct Content {
    /// The left and top of its visible joints and the negated right and bottom, so that a union is a minimum.
    edges: [i16; 4],
    /// The ways to draw it without storing it all: a bit for each match that equals it, and the [`STRETCHES`].
    /// Neighbouring cells share a line of pixels, so what holds for each holds for all together.
    pub(super) ways: u32,
}

impl Content {
    pub(super) const NOTHING: Self = Self { edges: [i16::MAX; 4], ways: STRETCHES[0] | STRETCHES[1] };

    pub(super) fn and(self, other: Self) -> Self {
        Self {
            edges: std::array::from_fn(|edge| self.edges[edge].min(other.edges[edge])),
            ways: self.ways & other.ways,
        }
    }

    /// The smallest area round its visible joints.
    pub(super) fn visible(self) -> Area {
        let [left, top, right, bottom] = self.edges.map(i32::from);
        Area::new(left..-right, top..-bottom)
    }
}

pub(super) struct CellTable {
    /// The area that is searched. Everything round it equals the closest match.
    pub(super) searched: Area,
    /// The index of that match.
    pub(super) closest: Option<usize>,
    /// The side of a cell.
    pub(super) side: i32,
    pub(super) columns: Axis,
    pub(super) rows: Axis,
    /// Row by row.
    pub(super) cells: Vec<Content>,
}

impl CellTable {
    pub(super) fn new(variants: &[Variant], index: usize, matches: &[Match], plan: &DicePlan) -> Self {
        let ours = variants[index];
        let (closest, searched) = closest_match(variants, index, matches).unzip();
        let searched = searched.unwrap_or(ours.area());
        // Tiles are few, and a coarse cut wastes many texels for each, so they get the finest search by default.
        let (most_cells, least_parts) = match plan.effort {
            Effort::Fast => (1 << 10, 3),
            Effort::Best => (1 << 16, 5),
            _ if ours.tile_side > 1 => (1 << 16, 5),
            // Few quads have no use for fine cells, since their cuts slide to the pixel afterwards.
            _ => ((u64::from(plan.quads) * CELLS_A_QUAD).clamp(1 << 10, 1 << 15), 3),
        };
        let finest = if ours.tile_side == 1 { 2 } else { 1 };
        let side = (((searched.texels() / most_cells).isqrt() + 1).next_power_of_two() as i32).max(finest);
        let columns = Axis::new(searched.left..searched.right, side, least_parts);
        let rows = Axis::new(searched.top..searched.bottom, side, least_parts);

        let mut cells = Vec::new();
        for &[top, bottom] in rows.lines.array_windows() {
            let band = Band {
                area: Area { top, bottom, ..searched },
                lines: &columns.lines,
                pixels: ours.pixels(Area { top, bottom, ..searched }),
            };
            let first = cells.len();
            cells.extend((0..columns.lines.len() - 1).map(|cell| band.look(cell, ours)));
            for (bit, found) in matches.iter().enumerate() {
                band.mark_copies(
                    variants[found.variant],
                    found.transform,
                    found.variant == index,
                    1 << bit,
                    &mut cells[first..],
                );
            }
        }
        Self { searched, closest, side, columns, rows, cells }
    }
}

/// Most variants equal an earlier one outside a small box, and a small box can afford fine cells. This gives the index of
/// the match with the smallest box, and that box.
fn closest_match(variants: &[Variant], index: usize, matches: &[Match]) -> Option<(usize, Area)> {
    let (ours, earlier) = (variants[index], (0..matches.len()).filter(|&it| matches[it].variant != index));
    let shared_chunks = |&candidate: &usize| {
        let Match { variant, transform } = matches[candidate];
        let is_shared = |(square, chunk)| Some(variants[variant].has_chunk(transform.area(square), chunk?));
        Reverse(ours.squares().filter_map(is_shared).filter(|&is_shared| is_shared).count())
    };
    let mut by_chunks: Vec<usize> = earlier.clone().skip(1).collect();
    by_chunks.sort_by_cached_key(shared_chunks);
    let boxes = earlier
        .take(1)
        .chain(by_chunks)
        .take(3)
        .map(|it| (it, differing_area(ours, variants[matches[it].variant], matches[it].transform)));
    boxes.min_by_key(|(_, area)| area.texels())
}

/// The smallest area outside of which `theirs` can stand in for `ours`, or one joint if it can everywhere.
fn differing_area(ours: Variant, theirs: Variant, transform: Transform) -> Area {
    let (whole, is_upright) = (ours.area(), transform == Transform::shifting(transform.shift));
    let mut differing = Area::default();
    for (square, chunk) in ours.squares() {
        let own = square.intersection(whole);
        let is_known = is_upright && chunk.is_some_and(|chunk| theirs.has_chunk(transform.area(square), chunk));
        if is_known || differing.contains(own.grown().intersection(whole)) {
            continue;
        }
        let (our_pixels, their_pixels) = (ours.pixels(own), theirs.pixels_for(own, transform));
        for y in (0..our_pixels.height()).filter(|&y| our_pixels.row(y) != their_pixels.row(y)) {
            let differs = our_pixels.row(y).iter().zip(their_pixels.row(y)).map(|(a, b)| a != b);
            differing = differing.union(joints_touching(differs, own.left, own.top + y as i32));
        }
    }
    // The other draws no joint beyond its own, even where its outermost pixels equal ours.
    let drawn = transform.inverse().area(theirs.area()).intersection(whole);
    let beyond = if drawn.is_empty() { vec![whole] } else { whole.around(drawn).collect() };
    for strip in beyond {
        differing = if differing.contains(strip) { differing } else { differing.union(ours.visible_part(strip)) };
    }
    let corner = Area::new(whole.left..whole.left + 1, whole.top..whole.top + 1);
    if differing.is_empty() { corner } else { differing.intersection(whole) }
}

/// The joints that depend on the flagged pixels of a row.
fn joints_touching(
    flags: impl DoubleEndedIterator<Item = bool> + ExactSizeIterator + Clone,
    left: i32,
    y: i32,
) -> Area {
    match (flags.clone().position(|flag| flag), flags.clone().rposition(|flag| flag)) {
        (Some(first), Some(last)) => Area::new(left + first as i32 - 1..left + last as i32 + 1, y - 1..y + 1),
        _ => Area::default(),
    }
}

/// One row of cells.
struct Band<'a> {
    area: Area,
    /// The edges of the cells.
    lines: &'a [i32],
    pixels: Image,
}

/// The rows of pixels of one cell, in an image whose first column is `left`.
fn rows_of(image: &Image, left: i32, cell: Area) -> impl Iterator<Item = &[Rgba]> + Clone {
    let columns = (cell.left - left) as usize..=(cell.right - left) as usize;
    image.pixels().chunks_exact(image.width() as usize).map(move |row| &row[columns.clone()])
}

impl Band<'_> {
    fn cell(&self, cell: usize) -> Area {
        Area { left: self.lines[cell], right: self.lines[cell + 1], ..self.area }
    }

    fn first_pixel(&self, cell: usize) -> u32 {
        value(&self.pixels.pixels()[(self.lines[cell] - self.area.left) as usize])
    }

    fn look(&self, cell: usize, variant: Variant) -> Content {
        let (area, first) = (self.cell(cell), self.first_pixel(cell));
        let rows = rows_of(&self.pixels, self.area.left, area);
        let is_even = [
            rows.clone().all(|row| row.iter().all(|pixel| *pixel == row[0])),
            rows.clone().zip(rows.clone().skip(1)).all(|(a, b)| a == b),
        ];
        if is_even == [true; 2] && first == 0 {
            return Content::NOTHING;
        }
        let touched =
            rows.zip(area.top..).map(|(row, y)| joints_touching(row.iter().map(|it| value(it) != 0), area.left, y));
        let Area { left, top, right, bottom } = touched.fold(Area::default(), Area::union).intersection(area);
        let ways =
            (0..2).filter(|&axis| is_even[axis] && variant.can_stretch(is_even, first)).map(|axis| STRETCHES[axis]);
        Content { edges: [left, top, -right, -bottom].map(|edge| edge as i16), ways: ways.sum() }
    }

    /// Sets `bit` in each cell that `theirs` draws rightly. With `is_own`, that is the variant itself.
    fn mark_copies(&self, theirs: Variant, transform: Transform, is_own: bool, bit: u32, cells: &mut [Content]) {
        let drawn = transform.inverse().area(theirs.area());
        // Most cells differ in their first pixel already, and their other pixels are never fetched.
        let may_equal = |cell: usize, cells: &[Content]| {
            let area = self.cell(cell);
            self.first_pixel(cell) == theirs.at(transform.point([area.left, area.top]))
                && drawn.contains(cells[cell].visible())
                && (!is_own || transform.leads_back(area))
        };
        let mut start = 0;
        while start < cells.len() {
            let end = (start..cells.len()).find(|&cell| !may_equal(cell, cells)).unwrap_or(cells.len());
            if start < end {
                let left = self.lines[start];
                let pixels = theirs.pixels_for(Area { left, right: self.lines[end], ..self.area }, transform);
                for (cell, content) in (start..end).map(|cell| self.cell(cell)).zip(&mut cells[start..]) {
                    let is_equal = rows_of(&self.pixels, self.area.left, cell).eq(rows_of(&pixels, left, cell));
                    content.ways |= if is_equal { bit } else { 0 };
                }
            }
            start = end + 1;
        }
    }
}
