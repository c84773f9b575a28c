//! Polylines, measured from their start.

use glam::DVec2;

/// Lines are smoothed on points this far apart, in metres.
const PITCH: f64 = 2.0;
/// Rounds a right angle to a radius of about 7 m.
const SMOOTHING_ROUNDS: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub(crate) at: DVec2,
    pub(crate) height: f64,
    /// Of the stretch that starts here.
    pub(crate) level: i8,
    /// The share by which the street and each of its lanes are wider here.
    pub(crate) widening: f64,
}

/// At least two points.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) points: Vec<Point>,
    pub(crate) distances: Vec<f64>,
}

impl Line {
    pub(crate) fn new(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points: Vec<Point> = points.into_iter().collect();
        points.dedup_by(|later, kept| {
            let is_same = later.at.distance(kept.at) < 1e-3;
            kept.level = if is_same { later.level } else { kept.level };
            is_same
        });
        while points.len() < 2 {
            let last = points.last().copied().unwrap_or_default();
            points.push(Point { at: last.at + DVec2::X * 2e-3, ..last });
        }
        let mut distances = vec![0.0];
        points
            .windows(2)
            .for_each(|pair| distances.push(distances[distances.len() - 1] + pair[0].at.distance(pair[1].at)));
        Self { points, distances }
    }

    /// The Bézier curve of any degree, climbing evenly from its first control point to its last.
    pub(crate) fn bezier(from: Point, between: &[DVec2], to: Point) -> Self {
        let controls: Vec<DVec2> = [from.at].into_iter().chain(between.iter().copied()).chain([to.at]).collect();
        let steps =
            (controls.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>().ceil() as usize).clamp(4, 200);
        let point = |step: usize| {
            let (t, mut hull) = (step as f64 / steps as f64, controls.clone());
            for end in (1..hull.len()).rev() {
                (0..end).for_each(|index| hull[index] = hull[index].lerp(hull[index + 1], t));
            }
            let level = if t < 0.5 { from.level } else { to.level };
            Point { at: hull[0], height: from.height + t * (to.height - from.height), level, widening: 0.0 }
        };
        Self::new((0..=steps).map(point))
    }

    pub(crate) fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    fn stretch(&self, distance: f64) -> usize {
        self.distances.partition_point(|&start| start <= distance).clamp(1, self.points.len() - 1) - 1
    }

    /// Beyond its ends, the line goes straight on.
    pub(crate) fn point(&self, distance: f64) -> Point {
        let index = self.stretch(distance);
        let (from, to) = (self.points[index], self.points[index + 1]);
        let t = (distance - self.distances[index]) / (self.distances[index + 1] - self.distances[index]);
        Point {
            at: from.at.lerp(to.at, t),
            height: from.height + t.clamp(0.0, 1.0) * (to.height - from.height),
            widening: from.widening + t.clamp(0.0, 1.0) * (to.widening - from.widening),
            ..from
        }
    }

    pub(crate) fn direction(&self, distance: f64) -> DVec2 {
        let index = self.stretch(distance);
        (self.points[index + 1].at - self.points[index].at).normalize_or(DVec2::X)
    }

    pub(crate) fn slice(&self, from: f64, to: f64) -> Self {
        // A sliver at an end would have a direction of its own.
        let inner = self.stretch(from + 0.2) + 1..self.distances.partition_point(|&distance| distance < to - 0.2);
        let inner = self.points.get(inner).unwrap_or_default().iter().copied();
        Self::new([self.point(from)].into_iter().chain(inner).chain([self.point(to)]))
    }

    pub(crate) fn reversed(&self) -> Self {
        let level = |index: usize| self.points[index.saturating_sub(1)].level;
        Self::new((0..self.points.len()).rev().map(|index| Point { level: level(index), ..self.points[index] }))
    }

    pub(crate) fn then(&self, next: &Self) -> Self {
        Self::new(self.points.iter().chain(&next.points).copied())
    }

    pub(crate) fn map(&self, change: impl Fn(DVec2) -> DVec2) -> Self {
        Self::new(self.points.iter().map(|&point| Point { at: change(point.at), ..point }))
    }

    /// The unit vector to the right at one of its points.
    pub(crate) fn right_at(&self, index: usize) -> DVec2 {
        let around = [index.saturating_sub(1), index].map(|stretch| self.direction(self.distances[stretch]));
        -(around[0] + around[1]).normalize_or(around[0]).perp()
    }

    /// So far to the right of one of its points, and further where the street is widened.
    pub(crate) fn beside(&self, index: usize, right: f64) -> DVec2 {
        let Point { at, widening, .. } = self.points[index];
        at + self.right_at(index) * (right * (1.0 + widening))
    }

    /// The parallel line so far to the right, without the loop that it would make inside a tight bend.
    pub(crate) fn offset(&self, right: f64) -> Self {
        let mut points: Vec<Point> = Vec::new();
        for (index, &point) in self.points.iter().enumerate() {
            let (side, is_last) = (self.right_at(index), index + 1 == self.points.len());
            let at = self.beside(index, right);
            if is_last || points.last().is_none_or(|last| (at - last.at).dot(side.perp()) > 0.1) {
                points.push(Point { at, widening: 0.0, ..point });
            }
        }
        Self::new(points)
    }

    pub(crate) fn resampled(&self) -> Self {
        let steps = (self.length() / PITCH).ceil();
        Self::new((0..=steps as usize).map(|step| self.point(self.length() * step as f64 / steps)))
    }

    /// With its corners rounded, and its ends where they were.
    pub(crate) fn smoothed(&self) -> Self {
        let mut points = self.resampled().points;
        for _ in 0..SMOOTHING_ROUNDS {
            let before = points.clone();
            for (point, three) in points[1..].iter_mut().zip(before.windows(3)) {
                point.at = (three[0].at + 2.0 * three[1].at + three[2].at) / 4.0;
            }
        }
        Self::new(points)
    }

    /// Rounds the crests and the dips between points at an even pitch.
    pub(crate) fn smooth_heights(&mut self) {
        for _ in 0..SMOOTHING_ROUNDS / 2 {
            let before = self.points.clone();
            for (point, three) in self.points[1..].iter_mut().zip(before.windows(3)) {
                point.height = (three[0].height + 2.0 * three[1].height + three[2].height) / 4.0;
            }
        }
    }

    /// Without the points that lie on a straight, give or take so many metres.
    pub(crate) fn thinned(&self, tolerance: f64) -> Self {
        let mut kept = vec![self.points[0]];
        let mut start = 0;
        for index in 1..self.points.len() - 1 {
            let (from, here, next) = (self.points[start], self.points[index], self.points[index + 1]);
            let ahead = self.direction(self.distances[start]);
            let slope =
                (self.points[start + 1].height - from.height) / (self.distances[start + 1] - self.distances[start]);
            let climb = from.height + slope * (self.distances[index + 1] - self.distances[start]) - next.height;
            let strays = [ahead.perp_dot(next.at - from.at), climb, next.widening - from.widening];
            if strays.iter().any(|it| it.abs() > tolerance) || here.level != from.level {
                kept.push(here);
                start = index;
            }
        }
        Self::new(kept.into_iter().chain(self.points.last().copied()))
    }

    /// Measured over enough metres that the corners between points do not count.
    pub(crate) fn radius(&self, distance: f64) -> f64 {
        const CHORD: f64 = 4.0;
        let [before, here, after] = [-CHORD, 0.0, CHORD].map(|by| self.point(distance + by).at);
        CHORD / (here - before).angle_to(after - here).abs().max(1e-6)
    }

    pub(crate) fn tightest_radius(&self) -> f64 {
        self.distances.iter().map(|&distance| self.radius(distance)).fold(f64::MAX, f64::min)
    }
}
