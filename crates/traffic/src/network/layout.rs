//! Making room for every crossing, by merging those whose street between is too short to wait on.

use std::{collections::HashMap, fmt::Write, sync::Arc};

use glam::DVec2;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::{
    body::MAX_LENGTH,
    crossings::{Crossing, Fate, Guide, Turn, crossings},
    paths::{ARM_LENGTH, Plan, plan, setbacks},
    progress::{Progress, Stage, Tally},
    streets::{End, Street, Streets},
};

/// Holds the longest vehicle clear of both crossings.
const SHORTEST_LANE: f64 = MAX_LENGTH + 1.5;
/// A short street is dropped if merging it would make a crossing with more arms, which would pass few cars.
const MOST_MERGED_ARMS: usize = 14;

/// A crossing with its paths, which are measured from its origin.
pub(crate) struct Site {
    pub(crate) origin: DVec2,
    pub(crate) arms: Vec<End>,
    pub(crate) green: Option<f32>,
    pub(crate) plan: Arc<Plan>,
    pub(super) turns: Vec<Turn>,
}

/// Where a street meets a crossing.
#[derive(Clone, Copy)]
struct Stop {
    setback: f64,
    has_signals: bool,
}

pub(crate) struct Layout {
    pub(crate) streets: Streets,
    pub(crate) sites: Vec<Site>,
    pub(super) fates: Vec<Fate>,
    /// By [`End::index`]. None for an end at no crossing.
    stops: Vec<Option<Stop>>,
}

impl Layout {
    pub(super) fn new(streets: Streets, progress: &Progress) -> Self {
        let mut merger = Merger {
            clusters: UnionFind::new(streets.nodes.len()),
            arms: streets.ends().iter().map(Vec::len).collect(),
        };
        let fate =
            |street: &Street| if street.line.length() < SHORTEST_LANE { merger.settle(street) } else { Fate::Open };
        let mut layout =
            Self { fates: streets.list.iter().map(fate).collect(), streets, sites: Vec::new(), stops: Vec::new() };
        let mut known: HashMap<String, Vec<f64>> = HashMap::new();
        loop {
            let crossings = crossings(&layout.streets, &layout.fates);
            let shapes: Vec<Shape> =
                crossings.par_iter().map(|crossing| Shape::of(crossing, &layout.streets)).collect();
            let new = for_each_shape(
                shapes.iter().filter(|shape| !known.contains_key(&shape.key)),
                Stage::Junctions,
                progress,
                |shape| setbacks(&shape.arms, &shape.turns),
            );
            known.extend(new);
            layout.stops = vec![None; 2 * layout.fates.len()];
            for (crossing, shape) in crossings.iter().zip(&shapes) {
                for (end, &setback) in crossing.arms.iter().zip(&known[&shape.key]) {
                    layout.stops[end.index()] = Some(Stop { setback, has_signals: crossing.green.is_some() });
                }
            }

            let too_short = layout.shortest_streets(&crossings);
            if too_short.is_empty() {
                let plans = for_each_shape(shapes.iter(), Stage::Paths, progress, |shape| {
                    Arc::new(plan(&shape.arms, &shape.turns, &known[&shape.key]))
                });
                let site = |(Crossing { arms, green, turns }, shape): (Crossing, &Shape)| Site {
                    origin: shape.origin,
                    arms,
                    green,
                    turns,
                    plan: plans[&shape.key].clone(),
                };
                layout.sites = crossings.into_iter().zip(&shapes).map(site).collect();
                return layout;
            }
            too_short.into_iter().for_each(|street| layout.fates[street] = merger.settle(&layout.streets.list[street]));
        }
    }

    pub(super) fn has_signals(&self, end: End) -> bool {
        self.stops[end.index()].is_some_and(|stop| stop.has_signals)
    }

    /// The street from this end on, between its two crossings.
    pub(crate) fn open_street(&self, end: End) -> Option<Street> {
        let [near, far] = [self.stops[end.index()]?, self.stops[end.other().index()]?];
        let street = self.streets.list[end.street].from(end.side);
        Some(Street { line: street.line.slice(near.setback, street.line.length() - far.setback), ..street })
    }

    /// The length of its shortest lane, which is negative where its crossings overlap.
    fn room(&self, street: usize) -> Option<f64> {
        let ends = [0, 1].map(|side| End { street, side });
        let taken = self.stops[ends[0].index()]?.setback + self.stops[ends[1].index()]?.setback;
        let directions = ends.into_iter().flat_map(|end| self.open_street(end));
        let lanes = |open: Street| (0..open.lanes[0]).map(move |lane| open.line.offset(open.offset(lane)).length());
        Some(directions.flat_map(lanes).fold(self.streets.list[street].line.length() - taken, f64::min))
    }

    /// Streets that are too short, but only the worst at each crossing, since merging that may make room for the rest.
    fn shortest_streets(&self, crossings: &[Crossing]) -> Vec<usize> {
        let rooms: Vec<f64> =
            (0..self.fates.len()).into_par_iter().map(|street| self.room(street).unwrap_or(f64::MAX)).collect();
        let mut is_worst: Vec<bool> = rooms.iter().map(|&room| room < SHORTEST_LANE).collect();
        for Crossing { arms, .. } in crossings {
            let least = arms.iter().map(|end| rooms[end.street]).fold(f64::MAX, f64::min);
            arms.iter().for_each(|end| is_worst[end.street] &= rooms[end.street] == least);
        }
        (0..rooms.len()).filter(|&street| is_worst[street]).collect()
    }
}

/// Counts the arms of crossings as they merge.
struct Merger {
    clusters: UnionFind<usize>,
    /// By a cluster's representative.
    arms: Vec<usize>,
}

impl Merger {
    fn settle(&mut self, street: &Street) -> Fate {
        let [a, b] = street.ends.map(|node| self.clusters.find_mut(node));
        self.arms[a] -= 1;
        self.arms[b] -= 1;
        if a != b && self.arms[a] + self.arms[b] > MOST_MERGED_ARMS {
            return Fate::Dropped;
        }
        if self.clusters.union(a, b) {
            self.arms[self.clusters.find_mut(a)] = self.arms[a] + self.arms[b];
        }
        Fate::Merged
    }
}

/// All of a crossing that its plan depends on, moved to the origin.
struct Shape {
    origin: DVec2,
    arms: Vec<Street>,
    turns: Vec<Turn>,
    /// The same for crossings that can share a plan, as all of a grid's do.
    key: String,
}

impl Shape {
    fn of(crossing: &Crossing, streets: &Streets) -> Self {
        let origin = streets.nodes[streets.list[crossing.arms[0].street].ends[crossing.arms[0].side]].at;
        let arm = |end: &End| {
            let street = streets.list[end.street].from(end.side);
            Street { line: street.line.slice(0.0, ARM_LENGTH).map(|at| at - origin), ..street }
        };
        let moved = |guide: &Guide| Guide { line: guide.line.map(|at| at - origin), ..*guide };
        let arms: Vec<Street> = crossing.arms.iter().map(arm).collect();
        let turns: Vec<Turn> =
            crossing.turns.iter().map(|turn| Turn { guide: turn.guide.as_ref().map(moved), ..turn.clone() }).collect();

        let mut key = String::new();
        for arm in &arms {
            let points: Vec<_> = arm
                .line
                .points
                .iter()
                .map(|p| ((p.at.extend(p.height) * 1000.0).round().as_ivec3(), p.level))
                .collect();
            _ = write!(key, "{points:?}{:?}{}", arm.lanes, arm.lane_width);
        }
        turns.iter().for_each(|turn| _ = write!(key, "{} {}{:?}", turn.from, turn.to, turn.guide));
        Self { origin, arms, turns, key }
    }
}

/// Works once for each key, on all cores.
fn for_each_shape<'a, T: Send>(
    shapes: impl Iterator<Item = &'a Shape>,
    stage: Stage,
    progress: &Progress,
    work: impl Fn(&Shape) -> T + Sync,
) -> HashMap<String, T> {
    let distinct: HashMap<&String, &Shape> = shapes.map(|shape| (&shape.key, shape)).collect();
    let tally = Tally::new(stage, distinct.len(), progress);
    distinct.into_par_iter().map(|(key, shape)| (key.clone(), work(shape))).inspect(|_| tally.add_one()).collect()
}
