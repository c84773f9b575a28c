//! Roads that cross with no junction cannot be on one level, whatever the map says. One is taken over or under the other.

use foldhash::HashMap;
use glam::{DVec2, IVec2};

use super::{body::MAX_LENGTH, streets::Street};

const CELL: f64 = 16.0;
/// Roads that the map puts so many metres above each other are clear as they are.
const HEADROOM: f64 = 4.0;
/// A street that is moved may meet a third, and is then moved again.
const ROUNDS: usize = 3;
/// Roads that cross this near to a junction of both are only badly drawn, and the junction takes them in.
const JUNCTION_REACH: f64 = 30.0;
/// The sine of the flattest angle that is allowed for. Flatter crossings would be as long as one likes.
const FLATTEST: f64 = 0.25;

/// A straight part of a street's line.
#[derive(Clone, Copy)]
struct Segment {
    street: usize,
    along: f64,
    level: i8,
    height: f64,
    start: DVec2,
    step: DVec2,
}

/// The lines must have their points at an even pitch.
pub(super) fn separate_levels(streets: &mut [Street]) {
    for _ in 0..ROUNDS {
        let crossings = crossings(streets);
        if crossings.is_empty() {
            return;
        }
        for [a, b] in crossings {
            let sine = a.step.normalize().perp_dot(b.step.normalize()).abs().max(FLATTEST);
            let reach = MAX_LENGTH + (streets[a.street].half_width() + streets[b.street].half_width()) / sine;
            // The one with more room for its ramps moves.
            let room = |it: &Segment| it.along.min(streets[it.street].line.length() - it.along);
            let moved = if room(&a) > room(&b) { a } else { b };
            let line = &mut streets[moved.street].line;
            for (point, distance) in line.points.iter_mut().zip(&line.distances) {
                if (distance - moved.along).abs() < reach && point.level == moved.level {
                    point.level = moved.level.saturating_add(if moved.level < 0 { -1 } else { 1 });
                }
            }
        }
    }
}

fn crossings(streets: &[Street]) -> Vec<[Segment; 2]> {
    let (mut cells, mut found) = (HashMap::<IVec2, Vec<Segment>>::default(), Vec::new());
    for (street, Street { line, .. }) in streets.iter().enumerate() {
        for ([from, to], &along) in line.points.array_windows().zip(&line.distances) {
            let own = Segment {
                street,
                along,
                level: from.level,
                height: from.height,
                start: from.at,
                step: to.at - from.at,
            };
            let [min, max] = [from.at.min(to.at), from.at.max(to.at)].map(|at| (at / CELL).floor().as_ivec2());
            for cell in (min.x..=max.x).flat_map(|x| (min.y..=max.y).map(move |y| IVec2::new(x, y))) {
                let earlier = cells.entry(cell).or_default();
                let crossed = earlier.iter().filter(|other| own.crosses(other) && !are_joined([&own, other], streets));
                found.extend(crossed.map(|&other| [own, other]));
                earlier.push(own);
            }
        }
    }
    found
}

impl Segment {
    fn crosses(&self, other: &Self) -> bool {
        let (between, area) = (other.start - self.start, self.step.perp_dot(other.step));
        self.level == other.level
            && (self.height - other.height).abs() < HEADROOM
            && [other.step, self.step].iter().all(|step| (0.0..=1.0).contains(&(between.perp_dot(*step) / area)))
    }
}

fn are_joined([a, b]: [&Segment; 2], streets: &[Street]) -> bool {
    let near_ends = |it: &Segment| {
        let Street { ends, line, .. } = &streets[it.street];
        [(ends[0], it.along), (ends[1], line.length() - it.along)]
            .map(|(node, way)| (way < JUNCTION_REACH).then_some(node))
    };
    (a.street == b.street && (a.along - b.along).abs() < JUNCTION_REACH)
        || near_ends(a).iter().any(|node| node.is_some() && near_ends(b).contains(node))
}
