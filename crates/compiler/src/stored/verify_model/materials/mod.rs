//! Comparing the materials of triangles that lie in one place.

mod images;
mod look;
mod noise;
mod slot_pair;
mod slots;
mod span;
mod state;

use std::{collections::BTreeMap, ops::Range};

use foldhash::HashMap;
use glam::{DVec2, DVec3};
pub(super) use images::ImageCache;
use images::Images;
use look::Look;
pub(super) use noise::Noise;
use slot_pair::{Failure, SlotPair};
use slots::{Lookup, Meaning};
pub(super) use span::Patch;
use span::{Footprint, Span};

use super::{
    geometry::Element,
    scene::Scene,
    verdict::{Difference, Findings, ModelFinding, ModelPart, ModelVerdict},
};

/// A slot is compared at the middle and the corners of each triangle, and at two points a texel while these last.
const LEAST_POINTS: usize = 4;
const POINTS_A_TEXEL: f64 = 2.0;
const SPARE_POINTS: f64 = (1 << 20) as f64;

/// A mean squared error below this is that of floats, and has no PSNR worth reporting.
const FLOAT_NOISE: f64 = 1e-6;

/// A source's material and a baked one. `None` is glTF's default material.
type Both = [Option<usize>; 2];

pub(super) struct Materials<'a> {
    /// For each model, the default material and then its own.
    looks: [Vec<Look>; 2],
    images: [Images<'a>; 2],
    /// For each pair, the slots that have to be compared on each triangle and the largest error of the others.
    pairs: HashMap<Both, Result<(Range<usize>, f64), ModelFinding>>,
    slots: Vec<(Option<usize>, SlotPair)>,
    /// The texels that all triangles cover, as far as they are known.
    texels: f64,
    /// The points that are left for triangles that the survey missed, and for whole images.
    points_left: f64,
}

impl<'a> Materials<'a> {
    pub(super) fn new(scenes: [&Scene<'a>; 2], cache: &'a ImageCache) -> Self {
        let looks = scenes.map(|scene| {
            let numbers = [None].into_iter().chain((0..scene.model.materials().len()).map(Some));
            numbers.map(|material| Look::read(scene, material)).collect()
        });
        let (images, (pairs, slots)) = (scenes.map(|scene| Images::new(scene.model, cache)), Default::default());
        Self { looks, images, pairs, slots, texels: 0.0, points_left: 4.0 * SPARE_POINTS }
    }

    fn look(&self, side: usize, material: Option<usize>) -> Option<&Look> {
        self.looks[side].get(material.map_or(0, |number| number.saturating_add(1)))
    }

    /// Whether a material of the source reads alpha.
    pub(super) fn has_alpha(&self, material: Option<usize>) -> bool {
        self.look(0, material).is_some_and(|look| look.has_alpha)
    }

    pub(super) fn has_textures(&self, material: Option<usize>) -> bool {
        self.look(0, material).is_some_and(|look| look.slots.values().any(|slot| slot.lookup.is_some()))
    }

    /// Measures the texel densities on a pair of triangles that stands for so many.
    pub(super) fn survey(&mut self, both: Both, elements: &[Element; 2], times: usize) {
        for number in self.pair(both).map_or(0..0, |(slots, _)| slots) {
            let pair = &mut self.slots[number].1;
            if let [Some(own), Some(other)] = pair.slots.map(|slot| slot.lookup) {
                let footprints = [Footprint::of(&elements[0], &own, None), Footprint::of(&elements[1], &other, None)];
                self.texels += pair.texels(&footprints) * times as f64;
                pair.survey(&footprints);
            }
        }
    }

    pub(super) fn end_survey(&mut self) {
        self.slots.iter_mut().for_each(|(_, pair)| pair.end_survey());
    }

    /// Gives the largest error in levels, and adds to the noise of each slot by its number.
    pub(super) fn compare(
        &mut self,
        both: Both,
        patch: &Patch,
        noise: &mut Vec<(usize, Noise)>,
    ) -> Result<f64, Difference> {
        let of_material = |finding| (part(both[0]), finding);
        let (slots, mut largest) = self.pair(both).map_err(of_material)?;
        let [a, b, c] = patch.corners[0].map(|corner| corner.position);
        let place = |shares: DVec3| (a * shares.x + b * shares.y + c * shares.z).to_array();
        let slides = self.look(0, both[0]).is_some_and(|look| look.slides);
        for number in slots {
            let pair = &self.slots[number].1;
            if slides && !has_same_uvs(pair, patch) {
                return Err(of_material(ModelFinding::SlidingUvs { slot: pair.name.clone(), at: a.to_array() }));
            }
            let span = Span::of(&pair.slots, patch);
            let wanted = pair.texels(&span.footprints) * POINTS_A_TEXEL.min(SPARE_POINTS / self.texels);
            let points = spend(&mut self.points_left, wanted);
            let compared = pair.compare(&span, points, &self.images);
            let (error, more) = compared.map_err(|failure| of_material(finding(pair, failure, place)))?;
            largest = largest.max(error);
            noise.extend((!more.is_empty()).then_some((number, more)));
        }
        Ok(largest)
    }

    fn pair(&mut self, both: Both) -> Result<(Range<usize>, f64), ModelFinding> {
        if let Some(known) = self.pairs.get(&both) {
            return known.clone();
        }
        let first = self.slots.len();
        let pair = self.pair_slots(both).map(|(slots, error)| {
            self.slots.extend(slots.into_iter().map(|slot| (both[0], slot)));
            (first..self.slots.len(), error)
        });
        self.pairs.entry(both).or_insert(pair).clone()
    }

    /// Compares all that is the same on every triangle, and gives the slots that are not.
    fn pair_slots(&mut self, both: Both) -> Result<(Vec<SlotPair>, f64), ModelFinding> {
        let unlike = |setting: &str, stated: &str, wanted: &str| ModelFinding::Setting {
            setting: setting.into(),
            stated: stated.into(),
            wanted: wanted.into(),
        };
        let mut points_left = self.points_left;
        let (own, other) = match [0, 1].map(|side| self.look(side, both[side])) {
            [Some(own), Some(other)] => (own, other),
            [None, None] => return Ok(Default::default()),
            _ => return Err(unlike("the material of its variant", "another", "the same")),
        };
        other.state.differences(&own.state).next().map_or(Ok(()), Err)?;
        if own.has_true_fallback && !other.has_true_fallback && other.slots["base colour"].lookup.is_some() {
            return Err(unlike("the base colour's texture for plain glTF viewers", "another", "that of _MainTex"));
        }
        if let Some(name) = other.slots.keys().find(|name| !own.slots.contains_key(*name)) {
            return Err(unlike(&format!("its {name}"), "set", "unset"));
        }
        let (mut varying, mut largest) = (Vec::new(), 0f64);
        for (name, &slot) in &own.slots {
            let baked = *other.slots.get(name).ok_or_else(|| unlike(&format!("its {name}"), "unset", "set"))?;
            let filters = |it: &Lookup| {
                format!(
                    "{} up close and {} from afar",
                    if it.is_nearest { "nearest" } else { "linear" },
                    it.minification
                )
            };
            if let Some((wanted, stated)) = slot.lookup.zip(baked.lookup)
                && filters(&wanted) != filters(&stated)
                && !self.images[0].sampler(&wanted, false).is_ok_and(|image| image.is_one_color())
            {
                return Err(unlike(&format!("the filtering of its {name}"), &filters(&stated), &filters(&wanted)));
            }
            let pair = || SlotPair::new(name, [slot, baked], &self.images);
            let is_flat = slot.lookup.is_none() && baked.lookup.is_none();
            if is_flat || own.slides || name == "matcap" {
                largest = largest.max(compare_whole(pair(), &self.images, &mut points_left)?);
            }
            // Anisotropy has a direction even without a texture.
            let is_directed = slot.meaning == Meaning::Anisotropy && slot.factor.z != 0.0;
            if name != "matcap" && (!is_flat || is_directed) {
                varying.push(pair());
            }
        }
        self.points_left = points_left;
        Ok((varying, largest))
    }

    /// Judges the noise of each slot, and reports it.
    pub(super) fn conclude(&self, noise: &BTreeMap<usize, Noise>, verdict: &mut ModelVerdict, findings: &mut Findings) {
        let mut errors: BTreeMap<&str, [f64; 2]> = BTreeMap::new();
        for (&number, noise) in noise {
            let (material, pair) = &self.slots[number];
            findings.add_all(part(*material), noise.judge(pair));
            let ([squares, count], sums) =
                (noise.squared_error(pair.slots[0].channels.element_sum()), errors.entry(&pair.name).or_default());
            *sums = [sums[0] + squares, sums[1] + count];
            let scale = pair.step.max_element().recip();
            if scale < verdict.texture_scale.unwrap_or(1.0) {
                verdict.texture_scale = Some(scale);
            }
        }
        let noisy = errors.into_iter().filter(|(_, [squares, count])| squares / count > FLOAT_NOISE);
        verdict.psnr = noisy.map(|(slot, sums)| (slot.into(), noise::psnr(sums))).collect();
    }

    /// The baked material that stands for each of the source's that is drawn.
    pub(super) fn counterparts(&self) -> BTreeMap<usize, usize> {
        let mut matching: Vec<Both> = self.pairs.iter().filter(|(_, it)| it.is_ok()).map(|(&both, _)| both).collect();
        matching.sort_unstable();
        matching.into_iter().filter_map(|[own, other]| own.zip(other)).collect()
    }
}

fn part(material: Option<usize>) -> ModelPart {
    material.map_or(ModelPart::DefaultMaterial, ModelPart::Material)
}

/// How many points to compare, out of what is left.
fn spend(left: &mut f64, wanted: f64) -> usize {
    let spent = wanted.min(*left / 8.0);
    *left -= spent;
    LEAST_POINTS + spent as usize
}

/// Compares all of two images, or two factors where there are none.
fn compare_whole(mut pair: SlotPair, images: &[Images; 2], points_left: &mut f64) -> Result<f64, ModelFinding> {
    let halves = [DVec2::ZERO, DVec2::ONE].map(|corner| Span::half(&pair.slots, corner));
    pair.survey(&halves[0].footprints);
    pair.end_survey();
    let (mut largest, mut noise) = (0f64, Noise::default());
    for span in &halves {
        let points = spend(points_left, (pair.texels(&span.footprints) * POINTS_A_TEXEL).min(SPARE_POINTS / 16.0));
        let (error, more) = pair.compare(span, points, images).map_err(|failure| match failure {
            Failure::Off(levels, _) => ModelFinding::Whole { slot: pair.name.clone(), levels },
            other => finding(&pair, other, |_| [0.0; 3]),
        })?;
        largest = largest.max(error);
        noise.include(&more);
    }
    noise.judge(&pair).map_or(Ok(largest), Err)
}

fn has_same_uvs(pair: &SlotPair, patch: &Patch) -> bool {
    let [Some(own), Some(other)] = pair.slots.map(|slot| slot.lookup) else { return true };
    let (wanted, _) = patch.elements[0].uvs(own.uv_set, patch.target);
    let (stated, step) = patch.elements[1].uvs(other.uv_set, patch.target);
    (0..3).all(|corner| wanted[corner].abs_diff_eq(stated[corner], step.min(1e-4) + 1e-6))
}

fn finding(pair: &SlotPair, failure: Failure, place: impl Fn(DVec3) -> [f64; 3]) -> ModelFinding {
    let slot = pair.name.clone();
    match failure {
        Failure::Undecodable(cause) => ModelFinding::Undecodable { slot, cause },
        Failure::Off(levels, shares) => ModelFinding::Slot { slot, levels, at: place(shares) },
    }
}
