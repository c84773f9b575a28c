//! Compares all that two models draw: first the meshes that both repeat, and then the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::{instances, matcher::Matcher};
use crate::stored::verify_model::{
    materials::{Materials, Noise},
    scene::Scene,
    verdict::{Findings, ModelErrors},
};

/// The share of a model's largest coordinate by which the arithmetic of 32-bit floats may move a vertex.
const FLOAT_ERROR: f64 = 4e-6;
/// The most elements of one model that are matched one by one.
pub(super) const MAX_ELEMENTS: usize = 1 << 24;

/// Why two models cannot be compared in reasonable time.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TooLarge {
    #[error("more than {MAX_ELEMENTS} triangles would have to be matched one by one; split the model")]
    Elements,
    #[error("too many different triangles lie in one place to be matched; remove the copies")]
    Piled,
}

#[derive(Default)]
pub(crate) struct Matched {
    pub(crate) errors: ModelErrors,
    pub(crate) noise: BTreeMap<usize, Noise>,
    pub(crate) findings: Findings,
    /// Each source node with each baked node that shows some of its mesh.
    pub(crate) nodes: BTreeSet<[usize; 2]>,
}

pub(crate) fn compare(scenes: [&Scene; 2], materials: &mut Materials) -> Result<Matched, TooLarge> {
    let float_slack = FLOAT_ERROR * scenes[0].magnitude();
    let (mut all, mut settled) = (Matched::default(), scenes.map(|scene| vec![false; scene.placements.len()]));
    for group in instances::twins(scenes, float_slack) {
        let first = group[0].0;
        let mut matched = Matcher::run(scenes, first.map(|it| vec![it]), float_slack, materials)?;
        // The baked mesh may differ because it has gained or lost parts, which only matching them all can tell.
        let count = scenes[0].meshes[scenes[0].placements[first[0]].mesh].count;
        if !matched.findings.is_empty() && count.saturating_mul(group.len()) <= MAX_ELEMENTS / 4 {
            continue;
        }
        for (pair, distance) in group {
            (settled[0][pair[0]], settled[1][pair[1]]) = (true, true);
            matched.errors.position = matched.errors.position.max(distance);
            matched.nodes.insert([0, 1].map(|side| scenes[side].placements[pair[side]].node));
        }
        all.include(matched);
    }
    let rest = settled.map(|settled| (0..settled.len()).filter(|&placement| !settled[placement]).collect());
    all.include(Matcher::run(scenes, rest, float_slack, materials)?);
    Ok(all)
}

impl Matched {
    fn include(&mut self, other: Self) {
        self.errors.include(&other.errors);
        self.nodes.extend(other.nodes);
        self.findings.include(other.findings);
        self.add_noise(other.noise);
    }

    /// Adds what was measured on slots, by their numbers.
    pub(super) fn add_noise(&mut self, noise: impl IntoIterator<Item = (usize, Noise)>) {
        noise.into_iter().for_each(|(slot, noise)| self.noise.entry(slot).or_default().include(&noise));
    }
}
