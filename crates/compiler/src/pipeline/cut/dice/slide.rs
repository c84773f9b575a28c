//! Moves each cut to the very pixel where it costs least. The search knows only whole cells, and long cuts only at
//! round positions.

use super::{
    area::Area,
    leaf::{Fill, Leaf},
    matches::Match,
    variant::Variant,
};

pub(super) struct Slider<'a> {
    pub(super) variants: &'a [Variant<'a>],
    pub(super) index: usize,
    pub(super) matches: &'a [Match],
    /// What a quad costs, in texels.
    pub(super) price: f32,
    /// How far a cut is tried each way. One that ends there is tried further.
    pub(super) reach: i32,
}

impl Slider<'_> {
    /// Slides the cuts that run across, and then those that run down.
    pub(super) fn slide(&self, mut leaves: Vec<Leaf>) -> Vec<Leaf> {
        for is_transposed in [false, true] {
            let view = View { slider: self, ours: self.variants[self.index], is_transposed };
            for [above, below] in cuts(&leaves) {
                while view.slide(&mut leaves, [&above, &below]) {}
            }
            leaves = leaves.into_iter().filter(|leaf| !leaf.area.is_empty()).map(Leaf::transposed).collect();
        }
        leaves
    }
}

/// The leaves above and below each stretch of a cut across that can move by itself.
fn cuts(leaves: &[Leaf]) -> Vec<[Vec<usize>; 2]> {
    let edges = |leaf: usize| {
        let Area { left, top, bottom, .. } = leaves[leaf].area;
        [(bottom, left, 0, leaf), (top, left, 1, leaf)]
    };
    let mut edges: Vec<(i32, i32, usize, usize)> = (0..leaves.len()).flat_map(edges).collect();
    edges.sort_unstable();
    let (mut cuts, mut open, mut end) = (Vec::<[Vec<usize>; 2]>::new(), None, 0);
    for (y, left, side, leaf) in edges {
        if open.replace(y) != Some(y) || left >= end {
            cuts.push(Default::default());
            end = left;
        }
        end = end.max(leaves[leaf].area.right);
        cuts.last_mut().into_iter().for_each(|cut| cut[side].push(leaf));
    }
    // The variant's own edges have leaves on one side only.
    cuts.retain(|sides| sides.iter().all(|side| !side.is_empty()));
    cuts
}

/// The variant as its leaves see it, which may be with rows and columns exchanged.
struct View<'a> {
    slider: &'a Slider<'a>,
    ours: Variant<'a>,
    is_transposed: bool,
}

impl View<'_> {
    fn point(&self, x: i32, y: i32) -> [i32; 2] {
        if self.is_transposed { [y, x] } else { [x, y] }
    }

    fn area(&self, area: Area) -> Area {
        if self.is_transposed { area.transposed() } else { area }
    }

    fn at(&self, x: i32, y: i32) -> u32 {
        self.ours.at(self.point(x, y))
    }

    fn visible_part(&self, area: Area) -> Area {
        self.area(self.ours.visible_part(self.area(area)))
    }

    /// Moves one cut, and returns whether it should be tried further.
    fn slide(&self, leaves: &mut [Leaf], sides: [&[usize]; 2]) -> bool {
        let Slider { price, reach, .. } = *self.slider;
        let members = || (0..2).flat_map(|side| sides[side].iter().map(move |&leaf| (side, leaf)));
        if members().all(|(_, leaf)| leaves[leaf].cost(price) <= price) {
            return false;
        }
        let at = leaves[sides[0][0]].area.bottom;
        let thinnest = sides.map(|side| side.iter().map(|&leaf| leaves[leaf].area.height()).fold(reach, i32::min));
        let (mut least, mut most) = (at - thinnest[0], at + thinnest[1]);
        for (side, leaf) in members().map(|(side, leaf)| (side, leaves[leaf])).filter(|(_, it)| it.fill != Fill::New) {
            match side {
                0 => most = (at..most).find(|&row| !self.can_take(leaf, row, row + 1)).unwrap_or(most),
                _ => least = (least..at).rfind(|&row| !self.can_take(leaf, row, row)).map_or(least, |row| row + 1),
            }
        }
        if least == most {
            return false;
        }

        let visibles: Vec<Vec<Area>> =
            members().map(|(side, leaf)| self.visibles(leaves[leaf], side, least, most)).collect();
        let cost = |place: i32| -> f32 {
            let of_leaf = |((_, leaf), visible): ((_, usize), &Vec<Area>)| {
                leaves[leaf].fill.cost(visible[(place - least) as usize], price)
            };
            members().zip(&visibles).map(of_leaf).sum()
        };
        let (best, _) = (least..=most)
            .fold((at, cost(at)), |best, place| Some((place, cost(place))).filter(|it| it.1 < best.1).unwrap_or(best));
        for ((side, leaf), visible) in members().zip(&visibles) {
            let leaf = &mut leaves[leaf];
            *(if side == 0 { &mut leaf.area.bottom } else { &mut leaf.area.top }) = best;
            leaf.visible = visible[(best - least) as usize];
        }
        (best - at).abs() == reach
    }

    /// Whether the leaf's way of drawing holds for one more row of joints, which brings in the pixels of `new_row`.
    fn can_take(&self, leaf: Leaf, row: i32, new_row: i32) -> bool {
        let (joints, mut columns) = (Area { top: row, bottom: row + 1, ..leaf.area }, leaf.area.left..=leaf.area.right);
        match leaf.fill {
            Fill::New => true,
            Fill::Stretched([_, true]) => columns.all(|x| self.at(x, row) == self.at(x, row + 1)),
            Fill::Stretched(_) => columns.all(|x| self.at(x, new_row) == self.at(leaf.area.left, new_row)),
            Fill::Copy(of) => {
                let Match { variant, transform } = self.slider.matches[of];
                let (theirs, joints) = (self.slider.variants[variant], self.area(joints));
                columns.all(|x| self.at(x, new_row) == theirs.at(transform.point(self.point(x, new_row))))
                    && (variant != self.slider.index || transform.leads_back(joints))
                    && theirs.area().contains(transform.area(joints))
            }
        }
    }

    /// The visible area of a leaf above the cut or below it, for each place of the cut from `least` to `most`.
    fn visibles(&self, leaf: Leaf, side: usize, least: i32, most: i32) -> Vec<Area> {
        let with_rows = |top, bottom| Area { top, bottom, ..leaf.area };
        let ends = |place| if side == 0 { with_rows(leaf.area.top, place) } else { with_rows(place, leaf.area.bottom) };
        if matches!(leaf.fill, Fill::Copy(_)) {
            return (least..=most).map(ends).collect();
        }
        let mut visible = self.visible_part(ends(if side == 0 { least } else { most }).intersection(leaf.visible));
        let mut visibles = vec![visible];
        for step in 0..most - least {
            let row = if side == 0 { least + step } else { most - 1 - step };
            visible = visible.union(self.visible_part(with_rows(row, row + 1)));
            visibles.push(visible);
        }
        if side == 1 {
            visibles.reverse();
        }
        visibles
    }
}
