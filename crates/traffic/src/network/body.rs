//! The ground that the largest vehicle covers.

use glam::DVec2;

use super::line::Line;

pub(crate) const MAX_LENGTH: f64 = 8.0;
pub(crate) const MAX_WIDTH: f64 = 2.2;
/// A vehicle's axles follow its path, this share of its length before and behind its middle.
pub(crate) const AXLE: f64 = 0.35;
/// Covers what lies between two samples, and the other sweep of a shorter vehicle.
const MARGIN: f64 = 0.12;
const HALF: DVec2 = DVec2::new(MAX_LENGTH / 2.0 + MARGIN, MAX_WIDTH / 2.0 + MARGIN);

#[derive(Clone, Copy)]
pub(super) struct Body {
    centre: DVec2,
    ahead: DVec2,
}

impl Body {
    /// With its front bumper so far along the path.
    pub(super) fn on(path: &Line, front: f64) -> Self {
        let [fore, aft] = [AXLE, -AXLE].map(|axle| path.point(front + MAX_LENGTH * (axle - 0.5)).at);
        Self { centre: fore.midpoint(aft), ahead: (fore - aft).normalize_or(DVec2::X) }
    }

    /// About every metre, with its front from one distance to the other.
    pub(super) fn sweep(path: &Line, from: f64, to: f64) -> Vec<Self> {
        let steps = (to - from).ceil().max(1.0);
        (0..=steps as usize).map(|step| Self::on(path, from + (to - from) * step as f64 / steps)).collect()
    }

    fn touches(self, other: Self) -> bool {
        let between = other.centre - self.centre;
        if between.length_squared() > 4.0 * HALF.length_squared() {
            return false;
        }
        let (along, across) = (self.ahead.dot(other.ahead).abs(), self.ahead.perp_dot(other.ahead).abs());
        let reach = HALF + DVec2::new(HALF.x * along + HALF.y * across, HALF.x * across + HALF.y * along);
        [self.ahead, other.ahead]
            .iter()
            .all(|axis| axis.dot(between).abs() < reach.x && axis.perp_dot(between).abs() < reach.y)
    }
}

pub(super) fn touch(some: &[Body], others: &[Body]) -> bool {
    let (min, max) =
        others.iter().fold((DVec2::MAX, DVec2::MIN), |(min, max), body| (min.min(body.centre), max.max(body.centre)));
    let mut near = some.iter().filter(|body| {
        body.centre.clamp(min.min(max), max).distance_squared(body.centre) <= 4.0 * HALF.length_squared()
    });
    !others.is_empty() && near.any(|body| others.iter().any(|&other| body.touches(other)))
}
