//! One slot of a source's material and of the baked one, compared at points.

use glam::{DVec2, DVec3, DVec4, Vec4Swizzles};

use super::{
    images::{Codec, Images, MOST_TAPS, Sampler},
    noise::Noise,
    slots::{Meaning, Slot},
    span::{Footprint, Span},
};

/// A factor below this is as good as 0.
const FAINT: f64 = 1e-3;
/// What a filter that skips texels may overlook, in levels.
const OVERLOOKED: f64 = 16.0;

pub(super) struct SlotPair {
    pub(super) name: String,
    /// The source's first.
    pub(super) slots: [Slot; 2],
    /// The slot in whose levels errors are counted. It has the larger of the two factors.
    ruler: Slot,
    pub(super) codec: Codec,
    /// Whether the two have the very same image, sampler and factor.
    is_copy: bool,
    /// The size of a baked texel in the source's texels, along the source's axes.
    pub(super) step: DVec2,
    /// The steps that single triangles show, each with its area and its doubt.
    surveyed: Vec<(DVec2, f64, f64)>,
}

pub(super) enum Failure {
    Undecodable(String),
    /// The error in levels, and the point's share of each corner.
    Off(f64, DVec3),
}

impl SlotPair {
    pub(super) fn new(name: &str, slots: [Slot; 2], images: &[Images; 2]) -> Self {
        let [source, baked] = slots;
        let least = if source.meaning == Meaning::Shift { 1.0 } else { FAINT };
        let factor = source.factor.abs().max(baked.factor.abs()).max(DVec4::splat(least));
        let files = [0, 1].map(|side| slots[side].lookup.map(|lookup| images[side].file(lookup.image)));
        let [own, other] = slots.map(|slot| (slot.factor, slot.offset, slot.lookup.map(|it| (it.wrap, it.is_nearest))));
        Self {
            name: name.into(),
            slots,
            ruler: Slot { factor, channels: source.channels, ..baked },
            codec: files[1].filter(|_| files[0] != files[1]).map_or(Codec::EXACT, Codec::of),
            is_copy: files[0] == files[1] && own == other,
            step: DVec2::ONE,
            surveyed: Vec::new(),
        }
    }

    pub(super) fn is_resampled(&self) -> bool {
        self.step != DVec2::ONE
    }

    /// Notes how a triangle's texels were scaled. Only a scale along the axes counts, with or without a quarter turn.
    pub(super) fn survey(&mut self, [source, baked]: &[Footprint; 2]) {
        let doubt = source.doubt() + baked.doubt();
        let [size, baked_size] = self.slots.map(|slot| slot.lookup.map_or(DVec2::ONE, |lookup| lookup.size));
        let is_kept = |corner: usize| {
            (source.corners[corner] / size * baked_size).abs_diff_eq(baked.corners[corner], baked.slack)
        };
        if (0..3).all(is_kept) {
            self.surveyed.push((size / baked_size, source.area(), 0.0));
        } else if doubt < 0.25 {
            let map = (source.edges() * baked.edges().inverse()).abs();
            let (step, slant) = (map.x_axis.max(map.y_axis), map.x_axis.min(map.y_axis));
            if slant.max_element() <= doubt * step.max_element() {
                self.surveyed.push((step, source.area(), doubt));
            }
        } else {
            // The triangles of a model that is coloured from gradients are mere lines in its texture.
            let doubt = 2.0 * (source.slack / source.length() + baked.slack / baked.length());
            if doubt < 0.25 {
                self.surveyed.push((DVec2::splat(source.length() / baked.length()), source.length(), doubt));
            }
        }
    }

    /// Takes the median step, so that a few wrong UVs cannot pass for a smaller texture.
    pub(super) fn end_survey(&mut self) {
        let half = self.surveyed.iter().map(|(_, area, _)| area).sum::<f64>() / 2.0;
        for axis in 0..2 {
            self.surveyed.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
            let mut sum = 0.0;
            let median = self.surveyed.iter().find(|(_, area, _)| {
                sum += area;
                sum >= half
            });
            let Some(&(rough, _, roughness)) = median else { continue };
            let agreeing =
                self.surveyed.iter().filter(|it| (it.0[axis] - rough[axis]).abs() <= roughness * rough[axis]);
            if let Some(&(step, _, doubt)) = agreeing.min_by(|a, b| a.2.total_cmp(&b.2)) {
                self.step[axis] = if (step[axis] - 1.0).abs() <= doubt { 1.0 } else { step[axis] };
            }
        }
        self.surveyed = Vec::new();
    }

    /// The area of a span in the coarser of its two kinds of texel.
    pub(super) fn texels(&self, [source, baked]: &[Footprint; 2]) -> f64 {
        let Some(lookup) = self.slots[0].lookup else { return baked.area().min(16.0) };
        source.area().min(lookup.size.element_product()) / self.step.max(DVec2::ONE).element_product()
    }

    /// Compares the values at so many points, and gives the largest error in levels.
    pub(super) fn compare(&self, span: &Span, points: usize, images: &[Images; 2]) -> Result<(f64, Noise), Failure> {
        let is_unturned = || span.turns.iter().all(|turn| turn.abs_diff_eq(Default::default(), 1e-3));
        if self.is_copy && span.footprints[0].corners == span.footprints[1].corners && is_unturned() {
            return Ok(Default::default());
        }
        let sampler = |side: usize| {
            let Slot { meaning, lookup, .. } = &self.slots[side];
            let sampler = lookup.as_ref().map(|lookup| images[side].sampler(lookup, meaning.is_srgb()));
            sampler.transpose().map_err(|cause| Failure::Undecodable(cause.clone()))
        };
        let probe = Probe { pair: self, span, source: sampler(0)?, baked: sampler(1)? };
        let (mut largest, mut noise) = (0f64, Noise::over(self.texels(&span.footprints)));
        // A triangle that has shrunk below one texel has nothing more to show at its corners.
        let is_speck = self.is_resampled() && span.footprints[0].length() < self.step.min_element();
        for shares in (0..if is_speck { 1 } else { points }).map(point) {
            largest = largest.max(probe.at(shares, &mut noise).map_err(|levels| Failure::Off(levels, shares))?);
        }
        Ok((largest, noise))
    }
}

/// The points of a triangle, as shares of its corners: the middle, one near each corner, and then an even scatter.
fn point(number: usize) -> DVec3 {
    /// Steps by the powers of the plastic number fill a square evenly.
    const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
    match number {
        0 => DVec3::new(0.31, 0.33, 0.36),
        1..=3 => DVec3::AXES[number - 1] * 0.97 + 0.01,
        _ => {
            let square = (STEP * number as f64).fract();
            let folded = if square.element_sum() > 1.0 { 1.0 - square } else { square };
            folded.extend(1.0 - folded.element_sum())
        }
    }
}

struct Probe<'a> {
    pair: &'a SlotPair,
    span: &'a Span,
    source: Option<Sampler<'a>>,
    baked: Option<Sampler<'a>>,
}

impl Probe<'_> {
    /// The error at a point, in levels. It is an `Err` if nothing that the file shows can explain it.
    fn at(&self, shares: DVec3, noise: &mut Noise) -> Result<f64, f64> {
        let SlotPair { slots: [own, other], ruler, codec, step, .. } = self.pair;
        let (blank, [footprint, baked_footprint]) = (own.meaning.blank(), &self.span.footprints);
        let (place, baked_place) = (footprint.at(shares), baked_footprint.at(shares));
        let mut value = other.value(self.baked.as_ref().map_or(blank, |baked| baked.at(baked_place)));
        let mut allowed = codec.error;
        if own.meaning.is_directed() {
            let [a, b, c] = self.span.turns;
            let turned = (a * shares.x + b * shares.y + c * shares.z) * value.xy();
            allowed += self.span.wobble * value.xy().length() * 255.0 / ruler.factor.x;
            value = turned.extend(value.z).extend(value.w);
        }
        let stated = ruler.levels(value);

        // A baked texel is a mean of the source's under it, and the filter mixes those within one step.
        let slack = footprint.slack + baked_footprint.slack * *step;
        let reach = slack + *step + step.max(DVec2::ONE) / 2.0;
        let source = self.source.as_ref();
        let window = source.filter(|_| self.pair.is_resampled()).map(|source| source.window(place, reach, *step));
        let texel = window.as_ref().map_or_else(|| source.map_or(blank, |it| it.at(place)), |window| window.mean);
        let mut wanted = ruler.levels(own.value(texel));
        // The colour under no alpha is never seen, and lossy codecs spend little on what is faint.
        let mut weight = DVec4::ONE;
        if own.meaning == Meaning::BaseColor && own.channels.w > 0.0 && (texel.w == 0.0 || *codec != Codec::EXACT) {
            weight = DVec3::splat(texel.w).extend(1.0);
            wanted = stated + (wanted - stated) * weight;
        }
        let error = (stated - wanted).abs().max_element();
        if window.is_some() || *codec != Codec::EXACT {
            noise.add(wanted, stated);
        }
        if error <= allowed {
            return Ok(error);
        }

        let is_estimate = window.is_some();
        let range = window.map(|window| window.range).or(source.map(|source| source.range(place, slack)));
        let [a, b] = range.unwrap_or([blank; 2]).map(|texel| ruler.levels(own.value(texel)));
        let beyond = ((a.min(b) - stated).max(stated - a.max(b)) * weight).max_element().max(0.0);
        if is_estimate && reach.max_element() > MOST_TAPS {
            allowed += OVERLOOKED;
        }
        match *codec {
            Codec::EXACT if beyond <= allowed => Ok(if is_estimate { error } else { beyond }),
            Codec::EXACT => Err(error),
            _ if beyond <= allowed + self.contrast(place, baked_place) => Ok(error),
            _ => Err(error),
        }
    }

    /// A codec's error grows with the contrast in the blocks that a point reads.
    fn contrast(&self, place: DVec2, baked_place: DVec2) -> f64 {
        let (block, margin) = self.pair.codec.block;
        let from = ((baked_place - 0.5) / block).floor() * block - margin;
        let to = ((baked_place + 0.5) / block).ceil() * block + margin - 0.5;
        let reach = (block + margin) * self.pair.step;
        let in_source = self.source.as_ref().map_or(0.0, |source| source.contrast(place - reach, place + reach));
        self.baked.as_ref().map_or(0.0, |baked| baked.contrast(from, to)).max(in_source)
    }
}
