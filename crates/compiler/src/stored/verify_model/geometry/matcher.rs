//! Finds, for each triangle, line and point of the source, the one that stands for it in the baked model.

use std::mem;

use foldhash::HashMap;
use glam::DVec3;

use super::{
    corners::{Measured, Pair},
    element::Element,
    grid::Grid,
    matching::{MAX_ELEMENTS, Matched, TooLarge},
};
use crate::stored::verify_model::{
    materials::Materials,
    scene::Scene,
    verdict::{Difference, ModelFinding, ModelPart},
};

/// How many candidates may be looked at for each element on average, and how many more in all.
const LOOKS_EACH: usize = 64;
const SPARE_LOOKS: usize = 1 << 22;
/// Of so many candidates in one place, the one that matches best is taken.
const CHOICE: usize = 8;
/// Texel densities are measured on about so many triangles of a primitive.
const SURVEYED: usize = 256;

/// The orders of the corners that keep an element as it is, by its number of corners, and those that flip a triangle.
const SAME: [&[[usize; 3]]; 3] = [&[[0, 1, 2]], &[[0, 1, 2], [1, 0, 0]], &[[0, 1, 2], [1, 2, 0], [2, 0, 1]]];
const FLIPPED: [[usize; 3]; 3] = [[0, 2, 1], [2, 1, 0], [1, 0, 2]];

/// An element with its corners' places at rest.
#[derive(Clone, Copy)]
struct Placed<'a> {
    element: Element<'a>,
    corners: [DVec3; 3],
    /// How far its corners may be from their counterparts.
    reach: f64,
}

impl<'a> Placed<'a> {
    fn new(element: Element<'a>, float_slack: f64) -> Self {
        let (places, weights) = ([0, 1, 2].map(|corner| element.place(corner, None)), element.weight_slack());
        let slack = |corner: usize| match places[corner] {
            (_, position, slack) if weights > 0.0 => slack + weights * element.spread(corner, position),
            (.., slack) => slack,
        };
        let reach = float_slack + (0..3).map(slack).fold(0.0, f64::max);
        Self { element, corners: places.map(|(_, position, _)| position), reach }
    }

    fn centre(&self) -> DVec3 {
        let count = self.element.part.corners;
        self.corners[..count].iter().sum::<DVec3>() / count as f64
    }

    fn is_thinner_than(&self, thickness: f64) -> bool {
        self.element.is_thin(self.corners, thickness) && self.element.stays_thin(thickness)
    }
}

/// A baked element that lies on the source's when its corners are in this order.
#[derive(Clone, Copy)]
struct Candidate {
    number: usize,
    order: [usize; 3],
}

pub(super) struct Matcher<'a> {
    baked: Vec<Placed<'a>>,
    taken: Vec<bool>,
    grid: Grid,
    float_slack: f64,
    looks_left: usize,
    /// For each pair of nodes, the first way in which they show their meshes differently.
    traits: HashMap<[usize; 2], Option<ModelFinding>>,
    /// For each source node, the largest reach of the baked elements that stand for its own.
    reaches: HashMap<usize, f64>,
    matched: Matched,
}

impl<'a> Matcher<'a> {
    /// Matches the elements of these placements of the source and of the baked model.
    pub(super) fn run(
        scenes: [&'a Scene<'a>; 2],
        placements: [Vec<usize>; 2],
        float_slack: f64,
        materials: &mut Materials,
    ) -> Result<Matched, TooLarge> {
        let shown = |side: usize| placements[side].iter().map(move |&number| &scenes[side].placements[number]);
        let counts = [0, 1].map(|side| shown(side).map(|it| scenes[side].meshes[it.mesh].count).sum::<usize>());
        if counts.iter().any(|&count| count > MAX_ELEMENTS) {
            return Err(TooLarge::Elements);
        }
        let elements = |side: usize| shown(side).flat_map(move |placement| Element::all(scenes[side], placement));
        let baked: Vec<Placed> = elements(1).map(|element| Placed::new(element, float_slack)).collect();
        let mut grid = Grid::default();
        baked.iter().enumerate().for_each(|(number, placed)| grid.insert(number, placed.centre(), placed.reach));
        let (taken, looks_left) = (vec![false; baked.len()], LOOKS_EACH * counts[0] + SPARE_LOOKS);
        let (traits, reaches, matched) = Default::default();
        let mut matcher = Self { baked, taken, grid, float_slack, looks_left, traits, reaches, matched };

        for (number, element) in elements(0).enumerate() {
            let stride = element.part.count().div_ceil(SURVEYED);
            if number % stride == 0 && materials.has_textures(element.part.material) {
                matcher.survey(&Placed::new(element, float_slack), stride, materials)?;
            }
        }
        materials.end_survey();
        matcher.match_all(elements(0).map(|element| Placed::new(element, float_slack)), materials)?;
        Ok(matcher.matched)
    }

    /// A baker may drop what has no area, or has none once it is quantised. So thin elements choose last, and need no
    /// counterpart.
    fn match_all(&mut self, all: impl Iterator<Item = Placed<'a>>, materials: &mut Materials) -> Result<(), TooLarge> {
        let coarsest = self.baked.iter().map(|placed| placed.reach).fold(self.float_slack, f64::max);
        let (mut thin, mut unmatched) = (Vec::new(), Vec::new());
        for placed in all {
            if placed.is_thinner_than(2.0 * coarsest) {
                thin.push(placed);
            } else if !self.take_match(&placed, materials)? {
                unmatched.push(placed);
            }
        }
        for placed in thin {
            if !self.take_match(&placed, materials)? {
                unmatched.push(placed);
            }
        }
        for placed in unmatched {
            let reach = self.reaches.get(&placed.element.placement.node).copied().unwrap_or(coarsest);
            if !placed.is_thinner_than(2.0 * reach) {
                let (part, finding) = self.explain(&placed, materials)?;
                self.matched.findings.add(part, finding);
            }
        }
        for (placed, _) in self.baked.iter().zip(&self.taken).filter(|(_, taken)| !**taken) {
            if !placed.is_thinner_than(4.0 * placed.reach) {
                let finding = ModelFinding::Extra { shape: placed.element.shape(), at: placed.centre().to_array() };
                self.matched.findings.add(ModelPart::BakedNode(placed.element.placement.node), finding);
            }
        }
        Ok(())
    }

    /// The first candidates that are still free, at most so many.
    fn candidates(&mut self, placed: &Placed, orders: &[[usize; 3]], most: usize) -> Result<Vec<Candidate>, TooLarge> {
        let mut found = Vec::new();
        for number in self.grid.near(placed.centre(), &self.taken) {
            self.looks_left = self.looks_left.checked_sub(1).ok_or(TooLarge::Piled)?;
            let other = &self.baked[number];
            if self.taken[number] || other.element.part.corners != placed.element.part.corners {
                continue;
            }
            let fits = |order: &&[usize; 3]| {
                (0..3).all(|corner| placed.corners[corner].distance(other.corners[order[corner]]) <= other.reach)
            };
            found.extend(orders.iter().filter(fits).map(|&order| Candidate { number, order }));
            if found.len() >= most {
                break;
            }
        }
        Ok(found)
    }

    fn pair(&self, placed: &Placed<'a>, Candidate { number, order }: Candidate) -> Pair<'a> {
        let baked = self.baked[number].element.in_order(order);
        Pair { source: placed.element, baked, float_slack: self.float_slack, centre: placed.centre() }
    }

    fn survey(&mut self, placed: &Placed<'a>, stride: usize, materials: &mut Materials) -> Result<(), TooLarge> {
        for candidate in self.candidates(placed, SAME[placed.element.part.corners - 1], CHOICE)? {
            let pair = self.pair(placed, candidate);
            pair.materials().for_each(|both| materials.survey(both, &[pair.source, pair.baked], stride));
        }
        Ok(())
    }

    fn compare(&mut self, pair: &Pair, materials: &mut Materials) -> Result<Measured, Difference> {
        let [own, other] = [pair.source, pair.baked].map(|it| (it.placement.node, &it.scene.traits[it.placement.node]));
        match self.traits.entry([own.0, other.0]).or_insert_with(|| other.1.differences(own.1).next()) {
            Some(finding) => Err((ModelPart::Node(own.0), finding.clone())),
            None => pair.compare(materials),
        }
    }

    /// Takes the baked element that matches best, and says whether any does.
    fn take_match(&mut self, placed: &Placed<'a>, materials: &mut Materials) -> Result<bool, TooLarge> {
        let (mut tried, mut best) = (0, None::<(f64, usize, Measured)>);
        while best.is_none() {
            let most = 2 * tried + CHOICE;
            let candidates = self.candidates(placed, SAME[placed.element.part.corners - 1], most)?;
            for &candidate in &candidates[mem::replace(&mut tried, candidates.len())..] {
                let Ok(measured) = self.compare(&self.pair(placed, candidate), materials) else { continue };
                let errors = &measured.errors;
                let miss = errors.position / self.baked[candidate.number].reach + errors.normal + errors.slot;
                if best.as_ref().is_none_or(|(least, ..)| miss < *least) {
                    best = Some((miss, candidate.number, measured));
                }
                if miss < 0.1 {
                    break;
                }
            }
            if tried < most {
                break;
            }
        }
        let Some((_, number, measured)) = best else { return Ok(false) };
        self.take(placed, number);
        self.matched.errors.include(&measured.errors);
        self.matched.add_noise(measured.noise);
        Ok(true)
    }

    fn take(&mut self, placed: &Placed, number: usize) {
        let (node, other) = (placed.element.placement.node, &self.baked[number]);
        self.taken[number] = true;
        self.matched.nodes.insert([node, other.element.placement.node]);
        let reach = self.reaches.entry(node).or_default();
        *reach = reach.max(other.reach);
    }

    /// Why nothing matches an element. A free one in its place is taken, so that it does not count as extra too.
    fn explain(&mut self, placed: &Placed<'a>, materials: &mut Materials) -> Result<Difference, TooLarge> {
        let (node, at) = (ModelPart::Node(placed.element.placement.node), placed.centre().to_array());
        if let Some(&candidate) = self.candidates(placed, SAME[placed.element.part.corners - 1], 1)?.first()
            && let Err(difference) = self.compare(&self.pair(placed, candidate), materials)
        {
            self.take(placed, candidate.number);
            return Ok(difference);
        }
        if placed.element.part.corners == 3
            && let Some(candidate) = self.candidates(placed, &FLIPPED, 1)?.first()
        {
            self.take(placed, candidate.number);
            return Ok((node, ModelFinding::Flipped { at }));
        }
        Ok((node, ModelFinding::Missing { shape: placed.element.shape(), at }))
    }
}
