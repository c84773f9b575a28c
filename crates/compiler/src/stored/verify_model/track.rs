//! One channel's keys, and its value at any time.

use std::rc::Rc;

use glam::{DQuat, DVec4};
use marquetry_gltf::Interpolation;

use super::geometry::Attribute;

pub(super) struct Track {
    times: Rc<[f32]>,
    values: Rc<[f32]>,
    step: f64,
    interpolation: Interpolation,
    /// The numbers in one value.
    width: usize,
    is_rotation: bool,
}

impl Track {
    /// `None` if it has no key.
    pub(super) fn new(
        times: Rc<[f32]>,
        values: Attribute,
        interpolation: Interpolation,
        is_rotation: bool,
    ) -> Option<Self> {
        // Compression fills only some of the bits of a rotation's integers.
        let step = if is_rotation && values.step > 0.0 { 1.0 } else { values.clone().on_its_grid().step };
        let values = values.values;
        let per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let width = values.len().checked_div(per_key * times.len())?;
        Some(Self { times, values, step, interpolation, width, is_rotation: is_rotation && width == 4 })
    }

    pub(super) fn still(value: Vec<f32>) -> Self {
        let (width, interpolation) = (value.len(), Interpolation::Step);
        Self { times: [0.0].into(), values: value.into(), step: 0.0, interpolation, width, is_rotation: false }
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    /// The most that its storage shows that rounding may have changed a value by.
    pub(super) fn step(&self) -> f64 {
        self.step
    }

    pub(super) fn end(&self) -> f32 {
        self.times[self.times.len() - 1]
    }

    /// The largest of its numbers, without their signs.
    pub(super) fn largest(&self) -> f64 {
        self.values.iter().map(|value| f64::from(value.abs())).fold(f64::MIN_POSITIVE, f64::max)
    }

    /// The keys of both, and two times between each two, which together fix even a cubic curve.
    pub(super) fn times_beside(&self, other: &Self) -> Vec<f64> {
        let mut keys: Vec<f64> = self.times.iter().chain(&*other.times).map(|&time| time.into()).collect();
        keys.sort_by(f64::total_cmp);
        keys.dedup();
        let between =
            keys.windows(2).flat_map(|pair| [0.0, 1.0, 2.0].map(|thirds| pair[0] + (pair[1] - pair[0]) * thirds / 3.0));
        between.chain(keys.last().copied()).collect()
    }

    pub(super) fn at(&self, time: f64) -> Vec<f64> {
        let next = self.times.partition_point(|&key| f64::from(key) <= time);
        let (before, after) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = f64::from(self.times[after]) - f64::from(self.times[before]);
        let t = if span > 0.0 { (time - f64::from(self.times[before])) / span } else { 0.0 };
        let mix = |terms: &[(usize, f64)]| -> Vec<f64> {
            let sum = |part: usize| {
                terms.iter().map(|(at, share)| f64::from(self.values[at * self.width + part]) * share).sum()
            };
            (0..self.width).map(sum).collect()
        };
        match self.interpolation {
            Interpolation::Step => mix(&[(before, 1.0)]),
            Interpolation::Linear if self.is_rotation => {
                let turn = |key: usize| DQuat::from_vec4(DVec4::from_slice(&mix(&[(key, 1.0)])).normalize_or(DVec4::W));
                turn(before).slerp(turn(after), t).to_array().into()
            }
            Interpolation::Linear => mix(&[(before, 1.0 - t), (after, t)]),
            // A key is an in-tangent, a value and an out-tangent.
            Interpolation::CubicSpline => mix(&[
                (3 * before + 1, (2.0 * t - 3.0) * t * t + 1.0),
                (3 * before + 2, span * t * (t - 1.0) * (t - 1.0)),
                (3 * after + 1, (3.0 - 2.0 * t) * t * t),
                (3 * after, span * t * t * (t - 1.0)),
            ]),
        }
    }
}
