//! The cells of a texture that an island needs.

use glam::{IVec2, Vec2};

use super::crop::Cells;

pub(super) type UvTriangle = [Vec2; 3];

/// A set of cells, on the grid of a source texture.
#[derive(Clone)]
pub(super) struct Outline {
    pub(super) bounds: Cells,
    /// For each cell of the bounds, row by row.
    is_inside: Vec<bool>,
}

impl Outline {
    pub(super) fn rectangle(bounds: Cells) -> Self {
        Self { bounds, is_inside: vec![true; bounds.area() as usize] }
    }

    /// The cells within half a cell of any of the triangles, which is the margin of [`Cells::around`].
    pub(super) fn of_triangles(triangles: &[UvTriangle], bounds: Cells, cells_per_uv: Vec2) -> Self {
        let mut outline = Self { bounds, is_inside: vec![false; bounds.area() as usize] };
        for [a, b, c] in triangles.iter().map(|triangle| triangle.map(|uv| uv * cells_per_uv)) {
            let (top, bottom) = (a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y));
            for y in (top - 0.5).floor() as i32..(bottom + 0.5).ceil() as i32 {
                // What lies within a band of a triangle is furthest out at the ends of its edges there.
                let band = [y as f32 - 0.5, y as f32 + 1.5];
                let crossing = [(a, b), (b, c), (c, a)]
                    .into_iter()
                    .filter(|(p, q)| p.y.min(q.y) <= band[1] && p.y.max(q.y) >= band[0]);
                let ends = crossing.flat_map(|(p, q)| match q.y - p.y {
                    0.0 => [p.x, q.x],
                    rise => band.map(|y| p.x + (q.x - p.x) * ((y - p.y) / rise).clamp(0.0, 1.0)),
                });
                let (left, right) = ends.fold((f32::MAX, f32::MIN), |(left, right), x| (left.min(x), right.max(x)));
                let columns =
                    ((left - 0.5).floor() as i32).max(bounds.min.x)..((right + 0.5).ceil() as i32).min(bounds.max.x);
                if let Some(start) = bounds.index_of(IVec2::new(columns.start, y)) {
                    outline.is_inside[start..][..columns.len()].fill(true);
                }
            }
        }
        outline
    }

    /// The cells of all the outlines, of which there is at least one.
    pub(super) fn union(outlines: &[&Self]) -> Self {
        let bounds = outlines.iter().map(|outline| outline.bounds).fold(outlines[0].bounds, Cells::union);
        let mut is_inside = vec![false; bounds.area() as usize];
        let cells = outlines.iter().flat_map(|outline| outline.cells());
        cells.filter_map(|cell| bounds.index_of(cell)).for_each(|index| is_inside[index] = true);
        Self { bounds, is_inside }
    }

    pub(super) fn size(&self) -> IVec2 {
        self.bounds.max - self.bounds.min
    }

    pub(super) fn contains(&self, cell: IVec2) -> bool {
        self.bounds.index_of(cell).is_some_and(|index| self.is_inside[index])
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = IVec2> + Clone {
        let (width, inside) = (self.size().x, self.is_inside.iter().zip(0..).filter(|(is_inside, _)| **is_inside));
        inside.map(move |(_, index)| self.bounds.min + IVec2::new(index % width, index / width))
    }

    pub(super) fn area(&self) -> usize {
        self.is_inside.iter().filter(|is_inside| **is_inside).count()
    }

    /// What it has in common with the same outline at any other place.
    pub(super) fn shape(&self) -> (i32, &[bool]) {
        (self.size().x, &self.is_inside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bake::meshes::Island;

    #[test]
    fn an_outline_holds_all_that_filtering_reads_and_less_than_its_box() {
        let (mut rng, mut areas) = (fastrand::Rng::with_seed(1), [0; 2]);
        for round in 0..300 {
            let mut corner = || Vec2::new(rng.f32(), rng.f32()) * 1.2 - 0.1;
            let (a, b, c, density) = (corner(), corner(), corner(), Vec2::new(37.0, 20.5));
            let [a, b, c] = [[a, b, c], [a, b, b], [a, a, a], [a, b.with_y(a.y), c]][round % 4];
            let bounds = Cells::around(Island { min: a.min(b).min(c), max: a.max(b).max(c) }, density);
            let outline = Outline::of_triangles(&[[a, b, c]], bounds, density);
            for _ in 0..100 {
                let point = a.lerp(b, rng.f32()).lerp(c, rng.f32().powi(3)) * density;
                let taps =
                    [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|way| point + 0.499 * Vec2::from(way));
                assert!(taps.iter().all(|tap| outline.contains(tap.floor().as_ivec2())), "{a} {b} {c} at {point}");
            }
            areas = [areas[0] + outline.area(), areas[1] + bounds.area() as usize];
        }
        assert!(2 * areas[0] < areas[1], "{areas:?}");
    }
}
