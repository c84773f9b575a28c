//! Maps draw roads as lines, often closer than their lanes are wide. Such roads are eased apart, and so are the legs
//! of hairpins and of sharp forks. Junctions stay where they are.

use std::{
    collections::BTreeMap,
    ops::{Add, Div},
};

use foldhash::HashMap;
use glam::{DVec2, IVec2};
use rayon::prelude::*;

use super::{line::Line, streets::Street};

/// Between two roads, and between the legs of one, which have to leave room for the bend.
const VERGE: f64 = 0.5;
const HAIRPIN_VERGE: f64 = 6.0;
/// Two points need be no further apart than this share of the way between them, round a fork or round a bend.
const FORK_SPREAD: f64 = 0.2;
const BEND_SPREAD: f64 = 0.6;
/// A line stiffens towards its ends over so many metres.
const STIFF_END: f64 = 8.0;
const ROUNDS: usize = 40;
const CELL: f64 = 12.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Spot {
    street: usize,
    point: usize,
}

/// Two points that lie side by side.
struct Pair {
    spots: [Spot; 2],
    /// From the first towards the second.
    across: DVec2,
    wanted: f64,
}

/// The lines must have their points at an even pitch.
pub(super) fn ease_apart(streets: &mut [Street]) {
    let pairs = close_pairs(streets);
    let mut moved = BTreeMap::new();
    for _ in 0..ROUNDS {
        moved.clear();
        for Pair { spots, across, wanted } in &pairs {
            let [a, b] = spots.map(|spot| streets[spot.street].line.points[spot.point].at);
            let lack = wanted - (b - a).dot(*across);
            for (spot, sign) in spots.iter().zip([-1.0, 1.0]).filter(|_| lack > 0.05) {
                let pushes = moved
                    .entry(spot.street)
                    .or_insert_with(|| vec![DVec2::ZERO; streets[spot.street].line.points.len()]);
                pushes[spot.point] = (pushes[spot.point] + 0.15 * sign * lack * across).clamp_length_max(0.3);
            }
        }
        moved.iter_mut().for_each(|(&street, pushes)| push(&mut streets[street].line, pushes));
    }
    streets.iter_mut().for_each(|street| street.line = Line::new(street.line.points.drain(..)));
}

/// Spreads the pushes along the line, so that it bends gently.
pub(super) fn push(line: &mut Line, pushes: &mut [DVec2]) {
    spread(pushes);
    let length = line.length();
    for ((point, distance), push) in line.points.iter_mut().zip(&line.distances).zip(pushes) {
        point.at += *push * (distance.min(length - distance) / STIFF_END).min(1.0);
    }
}

/// Blurs values that belong to the points of a line.
pub(super) fn spread<T: Copy + Add<Output = T> + Div<f64, Output = T>>(values: &mut [T]) {
    for _ in 0..8 {
        let before = values.to_vec();
        for (value, three) in values[1..].iter_mut().zip(before.windows(3)) {
            *value = (three[0] + three[1] + three[2]) / 3.0;
        }
    }
}

fn close_pairs(streets: &[Street]) -> Vec<Pair> {
    let spots_of = |street: usize| (0..streets[street].line.points.len()).map(move |point| Spot { street, point });
    let cell_of = |at: DVec2| (at / CELL).floor().as_ivec2();
    let place = |spot: Spot| streets[spot.street].line.points[spot.point].at;
    let mut cells: HashMap<IVec2, Vec<Spot>> = HashMap::default();
    (0..streets.len()).flat_map(spots_of).for_each(|spot| cells.entry(cell_of(place(spot))).or_default().push(spot));

    let cells = &cells;
    let pairs_of = |spot: Spot| {
        // Each pair is found from its wider street.
        let width = |spot: Spot| streets[spot.street].half_width();
        let reach = 2.0 * width(spot) + HAIRPIN_VERGE;
        let [min, max] = [-reach, reach].map(|by| cell_of(place(spot) + by));
        let near = (min.x..=max.x)
            .flat_map(move |x| (min.y..=max.y).flat_map(move |y| cells.get(&IVec2::new(x, y))))
            .flatten();
        near.filter(move |&&other| (width(other), other) < (width(spot), spot))
            .flat_map(move |&other| pair([spot, other], streets))
    };
    (0..streets.len()).into_par_iter().flat_map_iter(|street| spots_of(street).flat_map(pairs_of)).collect()
}

fn pair(spots: [Spot; 2], streets: &[Street]) -> Option<Pair> {
    let [a, b] = spots.map(|spot| &streets[spot.street]);
    let [along_a, along_b] = spots.map(|spot| streets[spot.street].line.distances[spot.point]);
    let [here, there] = spots.map(|spot| streets[spot.street].line.points[spot.point]);
    let (between, widths) = (there.at - here.at, a.half_width() + b.half_width());
    let wanted = if spots[0].street == spots[1].street {
        (widths + HAIRPIN_VERGE).min(BEND_SPREAD * (along_a - along_b).abs())
    } else {
        let to_ends =
            |street: &Street, along: f64| [(street.ends[0], along), (street.ends[1], street.line.length() - along)];
        let ways = to_ends(a, along_a).into_iter().flat_map(|from| to_ends(b, along_b).map(|to| (from, to)));
        ways.filter(|(from, to)| from.0 == to.0)
            .map(|(from, to)| FORK_SPREAD * (from.1 + to.1))
            .fold(widths + VERGE, f64::min)
    };
    if between.length() >= wanted || here.level != there.level {
        return None;
    }
    let [right_a, right_b] = spots.map(|spot| streets[spot.street].line.right_at(spot.point));
    let across = (right_a + right_b * right_a.dot(right_b).signum()).normalize_or(right_a);
    let is_alongside = right_a.dot(right_b).abs() > 0.6 && across.perp_dot(between).abs() < 1.5;
    is_alongside.then(|| Pair { spots, across: across * across.dot(between).signum(), wanted })
}
