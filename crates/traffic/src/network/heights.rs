//! Lifts bridges off the ground and sinks tunnels into it, with ramps at their ends.

use super::{
    line::Line,
    streets::{Street, Streets},
};

/// The metres between two levels.
const STOREY: f64 = 5.0;
const STEEPEST: f64 = 0.12;
/// A ramp ends this far from a junction, which then lies flat.
const LANDING: f64 = 8.0;

/// The lines must have the height of the ground, and their points at an even pitch.
pub(super) fn add_ramps(streets: &mut Streets) {
    let rises = rises_of_nodes(streets);
    for Street { line, ends, .. } in &mut streets.list {
        let (last, runs) = (line.points.len() - 1, runs_of(line));
        let mut rise: Vec<f64> = line.points.iter().map(|point| STOREY * f64::from(point.level)).collect();
        // First the ramps reach out from where the street is off the ground. Then its ends have their way.
        let both_ways =
            || (1..=last).map(|index| (index, index - 1)).chain((0..last).rev().map(|index| (index, index + 1)));
        (rise[0], rise[last]) = (rises[ends[0]], rises[ends[1]]);
        for (index, from) in both_ways() {
            let (step, base) = (STEEPEST * (runs[index] - runs[from]).abs(), rise[from]);
            if base.abs() - step > rise[index].abs() && base * rise[index] >= 0.0 {
                rise[index] = base - step * base.signum();
            }
        }
        (rise[0], rise[last]) = (rises[ends[0]], rises[ends[1]]);
        for (index, from) in both_ways().filter(|&(index, _)| index != 0 && index != last) {
            let step = STEEPEST * (runs[index] - runs[from]).abs();
            rise[index] = rise[index].clamp(rise[from] - step, rise[from] + step);
        }
        line.points.iter_mut().zip(rise).for_each(|(point, rise)| point.height += rise);
        line.smooth_heights();
    }
}

/// How far each node is above the ground.
///
/// A node is on the level of its arm that is nearest to the ground, unless a bridge or a tunnel is too near to be
/// reached from there. Then it is lifted or sunk, and so are its neighbours as far as they must be.
fn rises_of_nodes(streets: &Streets) -> Vec<f64> {
    let level_at = |street: &Street, side: usize| street.line.point(side as f64 * f64::MAX).level;
    let levels = streets.ends().into_iter().map(|ends| {
        let levels = ends.into_iter().map(|end| level_at(&streets.list[end.street], end.side));
        levels.min_by_key(|level| level.unsigned_abs()).unwrap_or(0)
    });
    let mut rises: Vec<f64> = levels.map(|level| STOREY * f64::from(level)).collect();
    let reach = |rise: &mut f64, wanted: f64, run: f64| {
        let least = wanted.abs().min(STOREY) - STEEPEST * run;
        let is_changed = least > rise.abs() + 0.01 && wanted * *rise >= 0.0;
        *rise = if is_changed { least.copysign(wanted) } else { *rise };
        is_changed
    };

    let mut lengths = Vec::new();
    for Street { line, ends, .. } in &streets.list {
        let (runs, off_ground) = (runs_of(line), (0..line.points.len()).filter(|&at| line.points[at].level != 0));
        let (length, off_ground) = (runs[runs.len() - 1], off_ground.collect::<Vec<_>>());
        // What a bridge crosses is most likely under its middle.
        if let Some(&middle) = off_ground.get(off_ground.len() / 2) {
            let wanted = STOREY * f64::from(line.points[middle].level);
            reach(&mut rises[ends[0]], wanted, runs[middle]);
            reach(&mut rises[ends[1]], wanted, length - runs[middle]);
        }
        lengths.push(length);
    }
    let mut is_changed = true;
    while std::mem::take(&mut is_changed) {
        for (street, &length) in streets.list.iter().zip(&lengths) {
            for [near, far] in [street.ends, [street.ends[1], street.ends[0]]] {
                let wanted = rises[far];
                is_changed |= reach(&mut rises[near], wanted, length);
            }
        }
    }
    rises
}

/// For each point, the metres before it on which the street may climb.
fn runs_of(line: &Line) -> Vec<f64> {
    let landing = LANDING.min(line.length() / 4.0);
    line.distances.iter().map(|distance| (distance - landing).clamp(0.0, line.length() - 2.0 * landing)).collect()
}
