//! Making room for every crossing, by merging those whose street between is too short to wait on.

use std::{collections::HashMap, fmt::Write, sync::Arc};

use glam::DVec2;
use rayon::prelude::*;

use super::{
    body::MAX_LENGTH,
    crossings::{Crossing, Guide, Turn, crossings},
    paths::{ARM_LENGTH, Plan, plan},
    streets::{End, Street, Streets},
};
use crate::Error;

/// Holds the longest vehicle clear of both crossings.
const SHORTEST_LANE: f64 = MAX_LENGTH + 1.5;
/// A lane tells the turns that it serves by the bits of a word.
const MAX_ARMS: usize = 32;

/// A crossing with its paths, which are measured from its origin.
pub(crate) struct Site {
    pub(crate) origin: DVec2,
    pub(crate) arms: Vec<End>,
    pub(crate) green: Option<f32>,
    pub(crate) plan: Arc<Plan>,
}

pub(crate) struct Layout {
    pub(crate) streets: Streets,
    pub(crate) sites: Vec<Site>,
    pub(crate) is_merged: Vec<bool>,
    /// By [`End::index`]. None for an end at no site.
    setbacks: Vec<Option<f64>>,
    is_signalled: Vec<bool>,
}

impl Layout {
    pub(super) fn new(streets: Streets) -> Result<Self, Error> {
        let is_merged = streets.list.iter().map(|street| street.line.length() < SHORTEST_LANE).collect();
        let mut layout = Self { streets, sites: Vec::new(), is_merged, setbacks: Vec::new(), is_signalled: Vec::new() };
        let mut plans = HashMap::new();
        loop {
            let crossings = crossings(&layout.streets, &layout.is_merged);
            if let Some(crossing) = crossings.iter().find(|crossing| crossing.arms.len() > MAX_ARMS) {
                let DVec2 { x, y } = layout.origin(crossing);
                let cause =
                    format!("more than {MAX_ARMS} roads meet near {x:.0}, {y:.0} with too little room between them");
                return Err(Error::Invalid(format!("{cause}; junctions need about 25 m")));
            }
            layout.plan(crossings, &mut plans);
            let too_short = layout.shortest_streets();
            if too_short.is_empty() {
                return Ok(layout);
            }
            too_short.into_iter().for_each(|street| layout.is_merged[street] = true);
        }
    }

    fn origin(&self, crossing: &Crossing) -> DVec2 {
        let End { street, side } = crossing.arms[0];
        self.streets.nodes[self.streets.list[street].ends[side]].at
    }

    fn plan(&mut self, crossings: Vec<Crossing>, plans: &mut HashMap<String, Arc<Plan>>) {
        let shapes: Vec<Shape> =
            crossings.par_iter().map(|crossing| Shape::of(crossing, self.origin(crossing), &self.streets)).collect();
        let new: HashMap<&String, &Shape> =
            shapes.iter().filter(|shape| !plans.contains_key(&shape.key)).map(|shape| (&shape.key, shape)).collect();
        let new: Vec<_> =
            new.into_par_iter().map(|(key, shape)| (key.clone(), Arc::new(plan(&shape.arms, &shape.turns)))).collect();
        plans.extend(new);

        let site = |(crossing, shape): (Crossing, &Shape)| Site {
            origin: self.origin(&crossing),
            arms: crossing.arms,
            green: crossing.green,
            plan: plans[&shape.key].clone(),
        };
        self.sites = crossings.into_iter().zip(&shapes).map(site).collect();
        self.setbacks = vec![None; 2 * self.streets.list.len()];
        self.is_signalled = vec![false; self.setbacks.len()];
        for site in &self.sites {
            for (end, &setback) in site.arms.iter().zip(&site.plan.setbacks) {
                (self.setbacks[end.index()], self.is_signalled[end.index()]) = (Some(setback), site.green.is_some());
            }
        }
    }

    pub(super) fn has_signals(&self, end: End) -> bool {
        self.is_signalled[end.index()]
    }

    /// The street from this end on, between its two crossings.
    pub(crate) fn open_street(&self, end: End) -> Option<Street> {
        let street = self.streets.list[end.street].from(end.side);
        let (from, to) = (self.setbacks[end.index()]?, street.line.length() - self.setbacks[end.other().index()]?);
        Some(Street { line: street.line.slice(from, to.max(from)), ..street })
    }

    /// The length of its shortest lane, which is negative where its crossings overlap.
    fn room(&self, street: usize) -> Option<f64> {
        let ends = [0, 1].map(|side| End { street, side });
        let between =
            self.streets.list[street].line.length() - self.setbacks[ends[0].index()]? - self.setbacks[ends[1].index()]?;
        let directions = ends.into_iter().flat_map(|end| self.open_street(end));
        let lanes = |open: Street| (0..open.lanes[0]).map(move |lane| open.line.offset(open.offset(lane)).length());
        Some(directions.flat_map(lanes).fold(between, f64::min))
    }

    /// Streets that are too short, but only the worst at each crossing, since merging that may make room for the rest.
    fn shortest_streets(&self) -> Vec<usize> {
        let rooms: Vec<f64> =
            (0..self.streets.list.len()).into_par_iter().map(|street| self.room(street).unwrap_or(f64::MAX)).collect();
        let mut is_worst: Vec<bool> = rooms.iter().map(|&room| room < SHORTEST_LANE).collect();
        for Site { arms, .. } in &self.sites {
            let least = arms.iter().map(|end| rooms[end.street]).fold(f64::MAX, f64::min);
            arms.iter().for_each(|end| is_worst[end.street] &= rooms[end.street] == least);
        }
        (0..rooms.len()).filter(|&street| is_worst[street]).collect()
    }
}

/// All of a crossing that its plan depends on, moved to the origin.
struct Shape {
    arms: Vec<Street>,
    turns: Vec<Turn>,
    key: String,
}

impl Shape {
    fn of(crossing: &Crossing, origin: DVec2, streets: &Streets) -> Self {
        let arm = |end: &End| {
            let street = streets.list[end.street].from(end.side);
            Street { line: street.line.slice(0.0, ARM_LENGTH).map(|at| at - origin), ..street }
        };
        let moved = |guide: &Guide| Guide { line: guide.line.map(|at| at - origin), ..*guide };
        let arms: Vec<Street> = crossing.arms.iter().map(arm).collect();
        let turns: Vec<Turn> =
            crossing.turns.iter().map(|turn| Turn { guide: turn.guide.as_ref().map(moved), ..*turn }).collect();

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
        Self { arms, turns, key }
    }
}
