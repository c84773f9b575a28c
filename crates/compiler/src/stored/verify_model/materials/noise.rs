//! The errors of a slot that was resampled or stored with loss, summed over many points.
//!
//! On a busy texture, one point says little. But no filter or codec changes the mean, and none does worse than one flat
//! colour would.

use glam::DVec4;

use super::slot_pair::SlotPair;
use crate::stored::verify_model::verdict::ModelFinding;

/// Errors are taken to be independent from one patch of so many texels to the next.
const PATCH: f64 = 16.0;
/// Fewer independent errors than this say nothing.
const FEWEST: f64 = 16.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Noise {
    points: f64,
    texels: f64,
    /// Of the source's levels, of the baked ones, and of their difference.
    sums: [DVec4; 3],
    squares: [DVec4; 3],
}

impl Noise {
    pub(super) fn over(texels: f64) -> Self {
        Self { texels, ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.points == 0.0
    }

    pub(super) fn add(&mut self, wanted: DVec4, stated: DVec4) {
        let sums = [wanted, stated, stated - wanted];
        self.include(&Self { points: 1.0, texels: 0.0, sums, squares: sums.map(|it| it * it) });
    }

    pub(crate) fn include(&mut self, other: &Self) {
        (self.points, self.texels) = (self.points + other.points, self.texels + other.texels);
        for kind in 0..3 {
            self.sums[kind] += other.sums[kind];
            self.squares[kind] += other.squares[kind];
        }
    }

    /// The sum of the squared errors, and how many numbers of a slot with so many channels went into it.
    pub(super) fn squared_error(&self, channels: f64) -> [f64; 2] {
        [self.squares[2].element_sum(), self.points * channels]
    }

    pub(super) fn judge(&self, pair: &SlotPair) -> Option<ModelFinding> {
        let independent = self.points.min(self.texels / PATCH);
        if independent < FEWEST {
            return None;
        }
        let means = self.sums.map(|sum| sum / self.points);
        let variances = [0, 1, 2].map(|kind| (self.squares[kind] / self.points - means[kind] * means[kind]).abs());
        // Points along a straight edge all meet it at one phase of the filter, so their errors do not cancel.
        let systematic = if pair.is_resampled() { 0.75 } else { 0.25 };
        let by_chance = variances[2].map(f64::sqrt) * (systematic + 3.0 / independent.sqrt());
        if (means[2].abs() - by_chance).max_element() > pair.codec.tint {
            return Some(ModelFinding::Tint { slot: pair.name.clone(), levels: means[2].abs().max_element() });
        }
        let channels = pair.slots[0].channels.element_sum();
        let [source, baked, error] = variances.map(|variance| (variance.element_sum() / channels).sqrt());
        (error > source.max(baked) + pair.codec.error / 3.0)
            .then(|| ModelFinding::Noise { slot: pair.name.clone(), psnr: psnr(self.squared_error(channels)) })
    }
}

pub(super) fn psnr([squares, count]: [f64; 2]) -> f64 {
    10.0 * (255.0 * 255.0 * count / squares).log10()
}
