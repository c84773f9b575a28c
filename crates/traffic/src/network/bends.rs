//! Widens tight bends, as road builders do, until the largest vehicles can pass each other in them.

use std::ops::Range;

use glam::DVec2;

use super::{
    body::{Body, MAX_LENGTH, touch},
    clearance::{push, spread},
    line::Line,
    streets::Street,
};

/// In a wider bend the largest vehicle keeps to a lane of the usual width.
const TIGHT_RADIUS: f64 = 20.0;
/// Each round adds so much of the street's width.
const STEP: f64 = 0.08;
const ROUNDS: usize = 10;
/// Of the innermost lane. At a sharper corner a vehicle would swing across its neighbours, however far off they were.
const LEAST_RADIUS: f64 = 3.0;
const ROUNDING_ROUNDS: usize = 60;

/// The line must have its points at an even pitch.
pub(super) fn widen_bends(street: &mut Street) {
    if street.lanes[0] + street.lanes[1] < 2 {
        return;
    }
    round_corners(street.offset(0) + LEAST_RADIUS, &mut street.line);
    for _ in 0..ROUNDS {
        let narrow: Vec<Range<f64>> = bends(&street.line).into_iter().filter(|bend| is_narrow(street, bend)).collect();
        if narrow.is_empty() {
            return;
        }
        // The innermost lane is tight enough already, so the street grows outwards from it.
        let (inner, line) = (street.offset(0), &mut street.line);
        let step_at = |distance: &f64| if narrow.iter().any(|bend| bend.contains(distance)) { STEP } else { 0.0 };
        let mut steps: Vec<f64> = line.distances.iter().map(step_at).collect();
        let mut pushes: Vec<DVec2> = line
            .distances
            .iter()
            .zip(&steps)
            .map(|(&distance, step)| step * inner * outwards(line, distance))
            .collect();
        spread(&mut steps);
        line.points.iter_mut().zip(steps).for_each(|(point, step)| point.widening += step);
        push(line, &mut pushes);
        *line = Line::new(line.points.drain(..));
    }
}

fn round_corners(radius: f64, line: &mut Line) {
    for _ in 0..ROUNDING_ROUNDS {
        let mut weights: Vec<f64> =
            line.distances.iter().map(|&distance| f64::from(line.radius(distance) < radius)).collect();
        if !weights.contains(&1.0) {
            return;
        }
        spread(&mut weights);
        let mut points = line.points.clone();
        for ((point, [before, _, after]), weight) in
            points[1..].iter_mut().zip(line.points.array_windows()).zip(&weights[1..])
        {
            point.at = point.at.lerp(before.at.midpoint(after.at), (4.0 * weight).min(0.5));
        }
        *line = Line::new(points).resampled();
    }
}

/// Each reaches half a vehicle beyond where the line is tight.
fn bends(line: &Line) -> Vec<Range<f64>> {
    let mut bends: Vec<Range<f64>> = Vec::new();
    for &distance in line.distances.iter().filter(|&&distance| line.radius(distance) < TIGHT_RADIUS) {
        let around = distance - MAX_LENGTH / 2.0..distance + MAX_LENGTH / 2.0;
        match bends.last_mut() {
            Some(last) if last.end >= around.start => last.end = around.end,
            _ => bends.push(around),
        }
    }
    bends
}

fn is_narrow(street: &Street, bend: &Range<f64>) -> bool {
    let line = street.line.slice((bend.start - MAX_LENGTH).max(0.0), (bend.end + MAX_LENGTH).min(street.line.length()));
    let lanes = (0..street.lanes[0] + street.lanes[1]).map(|lane| line.offset(street.offset(lane)));
    let sweeps: Vec<Vec<Body>> =
        lanes.map(|lane| Body::sweep(&lane, MAX_LENGTH, lane.length().max(MAX_LENGTH))).collect();
    sweeps.array_windows().any(|[own, next]| touch(own, next))
}

/// Away from the bend's centre, and shorter than one where the line is nearly straight.
fn outwards(line: &Line, distance: f64) -> DVec2 {
    let [before, here, after] = [-MAX_LENGTH, 0.0, MAX_LENGTH].map(|by| line.point(distance + by).at);
    (here - before.midpoint(after)).clamp_length_max(1.0)
}
