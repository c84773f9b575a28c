//! Junctions as cars meet them: nodes with too little street between them are one, and each knows its turns.

use std::collections::{BTreeMap, BinaryHeap};

use petgraph::unionfind::UnionFind;

use super::{
    graph::{components, largest_component},
    line::Line,
    streets::{End, Streets},
};

/// What becomes of a street.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Open,
    /// It lies inside a crossing.
    Merged,
    Dropped,
}

/// A way from one arm of a crossing to another.
#[derive(Clone)]
pub(super) struct Turn {
    pub(super) from: usize,
    pub(super) to: usize,
    /// The merged streets that it follows.
    pub(super) guide: Option<Guide>,
    /// The map's turns that it is made of.
    pub(super) steps: Vec<crate::Turn>,
}

#[derive(Clone, Debug)]
pub(super) struct Guide {
    pub(super) line: Line,
    pub(super) roundabout: bool,
}

#[derive(Default)]
pub(super) struct Crossing {
    pub(super) arms: Vec<End>,
    pub(super) turns: Vec<Turn>,
    pub(super) green: Option<f32>,
}

impl Crossing {
    /// A direction of a street is known by the end that it starts from.
    fn arcs(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.turns.iter().map(|turn| (self.arms[turn.from].other().index(), self.arms[turn.to].index()))
    }
}

/// The crossings that the streets' fates leave. Every turn can be reached from every other.
pub(super) fn crossings(streets: &Streets, fates: &[Fate]) -> Vec<Crossing> {
    let mut clusters = UnionFind::new(streets.nodes.len());
    for (street, _) in streets.list.iter().zip(fates).filter(|(_, fate)| **fate == Fate::Merged) {
        clusters.union(street.ends[0], street.ends[1]);
    }
    let ends = streets.ends();
    let mut crossings: BTreeMap<usize, Crossing> = BTreeMap::new();
    for (node, ends) in ends.iter().enumerate().filter(|(_, ends)| !ends.is_empty()) {
        let crossing = crossings.entry(clusters.find_mut(node)).or_default();
        crossing.arms.extend(ends.iter().filter(|end| fates[end.street] == Fate::Open));
        crossing.green = crossing.green.or(streets.nodes[node].green);
    }
    let mut crossings: Vec<Crossing> = crossings.into_values().collect();
    crossings.iter_mut().for_each(|crossing| crossing.turns = turns(&crossing.arms, streets, &ends, fates));

    // Cars turn back only at dead ends, and then wherever that is still the only way to get somewhere.
    add_turns_back(&mut crossings, streets, |crossing, arm| crossing.turns.iter().all(|turn| turn.from != arm));
    let parts = components(2 * streets.list.len(), crossings.iter().flat_map(Crossing::arcs));
    add_turns_back(&mut crossings, streets, |crossing, arm| {
        parts[crossing.arms[arm].index()] != parts[crossing.arms[arm].other().index()]
    });

    let weights: Vec<f64> = streets.list.iter().flat_map(|street| [street.line.length(); 2]).collect();
    let kept = largest_component(&weights, crossings.iter().flat_map(Crossing::arcs));
    for Crossing { arms, turns, .. } in &mut crossings {
        turns.retain(|turn| kept[arms[turn.from].other().index()] && kept[arms[turn.to].index()]);
    }
    crossings.retain(|crossing| !crossing.turns.is_empty());
    crossings
}

fn add_turns_back(crossings: &mut [Crossing], streets: &Streets, is_needed: impl Fn(&Crossing, usize) -> bool) {
    for crossing in crossings {
        for arm in 0..crossing.arms.len() {
            let is_two_way = !streets.list[crossing.arms[arm].street].lanes.contains(&0);
            let steps = vec![streets.turn(crossing.arms[arm], crossing.arms[arm])];
            if is_two_way
                && !streets.restrictions.forbid(&steps)
                && is_needed(crossing, arm)
                && crossing.turns.iter().all(|turn| [turn.from, turn.to] != [arm; 2])
            {
                crossing.turns.push(Turn { from: arm, to: arm, guide: None, steps });
            }
        }
    }
}

fn turns(arms: &[End], streets: &Streets, ends: &[Vec<End>], fates: &[Fate]) -> Vec<Turn> {
    let node = |end: End| streets.list[end.street].ends[end.side];
    let leads_out = |end: End| streets.list[end.street].lanes[end.side] > 0;
    let mut turns = Vec::new();
    for (from, &entry) in arms.iter().enumerate().filter(|(_, entry)| leads_out(entry.other())) {
        // The shortest way to each node of the crossing, along its merged streets.
        let mut ways: BTreeMap<usize, Vec<End>> = BTreeMap::new();
        let mut waiting = BinaryHeap::from([(0i64, node(entry), Vec::new())]);
        while let Some((nearness, here, way)) = waiting.pop() {
            if ways.contains_key(&here) {
                continue;
            }
            for &next in ends[here].iter().filter(|&&next| fates[next.street] == Fate::Merged && leads_out(next)) {
                let centimetres = (100.0 * streets.list[next.street].line.length()) as i64;
                waiting.push((nearness - centimetres, node(next.other()), [&way[..], &[next]].concat()));
            }
            ways.insert(here, way);
        }
        // A lane never leads into itself, not even round a loop.
        for (to, &exit) in arms.iter().enumerate().filter(|&(_, &exit)| leads_out(exit) && exit.street != entry.street)
        {
            let Some(way) = ways.get(&node(exit)) else { continue };
            let arrivals = [entry].into_iter().chain(way.iter().map(|end| end.other()));
            let steps: Vec<_> =
                arrivals.zip(way.iter().copied().chain([exit])).map(|(from, to)| streets.turn(from, to)).collect();
            if !streets.restrictions.forbid(&steps) {
                turns.push(Turn { from, to, guide: guide(way, streets), steps });
            }
        }
    }
    turns
}

fn guide(way: &[End], streets: &Streets) -> Option<Guide> {
    let lines = way.iter().map(|end| {
        let street = streets.list[end.street].from(end.side);
        street.line.offset(f64::from(street.lanes[1]) * street.lane_width / 2.0)
    });
    let roundabout = way.iter().any(|end| streets.list[end.street].roundabout);
    Some(Guide { line: lines.reduce(|line, next| line.then(&next))?, roundabout })
}
