//! From a map's roads to streets: connected, as long as they can be, smooth, and driven on the right.

use glam::DVec2;
use rayon::prelude::*;

use super::{
    Report,
    bends::widen_bends,
    clearance::ease_apart,
    graph::largest_component,
    heights::add_ramps,
    line::{Line, Point},
    overpasses::separate_levels,
    restrictions::Restrictions,
};
use crate::{Error, JunctionId, Road, RoadMap, Turn};

/// A lane tells the turns that it serves by the bits of a word.
const MAX_ARMS: usize = 32;

/// Maps often put signals on the stop lines, up to this many metres before their junction.
const SIGNAL_REACH: f64 = 35.0;
/// A shorter stretch with a speed limit of its own joins its neighbour.
const SHORT_STRETCH: f64 = 40.0;

pub(crate) struct Node {
    pub(crate) at: DVec2,
    pub(crate) green: Option<f32>,
    /// Whether it has to stay though only two roads meet there, because going from one to the other is forbidden.
    is_barrier: bool,
}

#[derive(Clone)]
pub(crate) struct Street {
    pub(crate) ends: [usize; 2],
    /// The map's road at each end.
    pub(crate) roads: [usize; 2],
    pub(crate) line: Line,
    /// The lanes that leave each end.
    pub(crate) lanes: [u8; 2],
    pub(crate) lane_width: f64,
    pub(crate) speed_limit: f32,
    pub(crate) priority: u8,
    pub(crate) roundabout: bool,
}

impl Street {
    pub(crate) fn half_width(&self) -> f64 {
        f64::from(self.lanes[0] + self.lanes[1]) * self.lane_width / 2.0
    }

    /// How far right of the centre line a lane lies, counted from the kerb.
    pub(crate) fn offset(&self, lane: u8) -> f64 {
        self.half_width() - (f64::from(lane) + 0.5) * self.lane_width
    }

    /// The same street, starting at this end.
    pub(crate) fn from(&self, end: usize) -> Self {
        let ([a, b], [forwards, backwards]) = (self.ends, self.lanes);
        if end == 0 {
            self.clone()
        } else {
            Self {
                ends: [b, a],
                roads: [self.roads[1], self.roads[0]],
                lanes: [backwards, forwards],
                line: self.line.reversed(),
                ..*self
            }
        }
    }

    fn continued_by(&self, next: &Self) -> Option<Self> {
        let lengths = [self, next].map(|street| street.line.length());
        let is_alike = self.lanes == next.lanes
            && self.roundabout == next.roundabout
            && self.ends[0] != next.ends[1]
            && (self.speed_limit == next.speed_limit || lengths[0].min(lengths[1]) < SHORT_STRETCH);
        let longer = if lengths[0] > lengths[1] { self } else { next };
        is_alike.then(|| Self {
            ends: [self.ends[0], next.ends[1]],
            roads: [self.roads[0], next.roads[1]],
            line: self.line.then(&next.line),
            lanes: self.lanes,
            ..*longer
        })
    }
}

/// One end of a street.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct End {
    pub(crate) street: usize,
    pub(crate) side: usize,
}

impl End {
    pub(crate) fn other(self) -> Self {
        Self { side: 1 - self.side, ..self }
    }

    /// Its place in a list with two entries a street.
    pub(crate) fn index(self) -> usize {
        2 * self.street + self.side
    }
}

pub(crate) struct Streets {
    pub(crate) nodes: Vec<Node>,
    pub(crate) list: Vec<Street>,
    pub(crate) restrictions: Restrictions,
}

impl Streets {
    /// `mirror` turns a map that drives on the left into one that drives on the right.
    pub(crate) fn of(map: &RoadMap, mirror: DVec2, report: &mut Report) -> Result<Self, Error> {
        let place = |point: [f64; 2]| DVec2::from(point) * mirror;
        let mut nodes: Vec<Node> =
            map.junctions.iter().map(|j| Node { at: place(j.position), green: j.green, is_barrier: false }).collect();
        for run in &map.restrictions {
            nodes[run[0].at.0].is_barrier |= run.len() == 1 && run[0].from != run[0].to;
        }
        let list = map.roads.iter().enumerate().map(|(number, road)| Street {
            ends: road.ends.map(|end| end.0),
            roads: [number; 2],
            line: line_of(road, map).map(|at| at * mirror),
            lanes: road.lanes,
            lane_width: road.lane_width.into(),
            speed_limit: road.speed_limit,
            priority: road.priority,
            roundabout: road.roundabout,
        });
        let mut streets = Self { list: list.collect(), nodes, restrictions: Restrictions::default() };
        if let Some(junction) = streets.ends().iter().position(|ends| ends.len() > MAX_ARMS) {
            return Err(Error::Invalid(format!(
                "junction {junction}: more than {MAX_ARMS} roads meet there; remove some"
            )));
        }
        streets.keep_connected(report);
        streets.split_loops();
        streets.join_continuations();
        streets.move_signals_to_junctions();
        streets.join_continuations();
        let ends = streets.ends();
        streets.restrictions = Restrictions::new(&map.restrictions, |junction| !ends[junction.0].is_empty());
        streets.shape();
        Ok(streets)
    }

    /// The map's turn from one end to another at the same node.
    pub(super) fn turn(&self, from: End, to: End) -> Turn {
        let road = |end: End| self.list[end.street].roads[end.side];
        Turn { from: road(from), at: JunctionId(self.list[to.street].ends[to.side]), to: road(to) }
    }

    /// The ends that meet at each node.
    pub(crate) fn ends(&self) -> Vec<Vec<End>> {
        let mut ends = vec![Vec::new(); self.nodes.len()];
        for (street, Street { ends: nodes, .. }) in self.list.iter().enumerate() {
            (0..2).for_each(|side| ends[nodes[side]].push(End { street, side }));
        }
        ends
    }

    fn keep_connected(&mut self, report: &mut Report) {
        let ways = self.list.iter().flat_map(|street| {
            (0..2).filter(|&side| street.lanes[side] > 0).map(|side| (street.ends[side], street.ends[1 - side]))
        });
        let mut weights = vec![0.0; self.nodes.len()];
        self.list.iter().for_each(|street| weights[street.ends[0]] += street.line.length());
        let kept = largest_component(&weights, ways);
        for street in self.list.extract_if(.., |street| !street.ends.iter().all(|&node| kept[node])) {
            report.dropped_roads += 1;
            report.dropped_metres += street.line.length();
        }
    }

    /// A lane cannot lead into itself.
    fn split_loops(&mut self) {
        for number in 0..self.list.len() {
            let street = &mut self.list[number];
            let ([start, end], length, middle) = (street.ends, street.line.length(), self.nodes.len());
            if start == end {
                self.nodes.push(Node { at: street.line.point(length / 2.0).at, green: None, is_barrier: false });
                let second = Street { ends: [middle, end], line: street.line.slice(length / 2.0, length), ..*street };
                (street.ends, street.line) = ([start, middle], street.line.slice(0.0, length / 2.0));
                self.list.push(second);
            }
        }
    }

    fn join_continuations(&mut self) {
        let mut ends = self.ends();
        let mut is_gone = vec![false; self.list.len()];
        for node in
            (0..self.nodes.len()).filter(|&node| self.nodes[node].green.is_none() && !self.nodes[node].is_barrier)
        {
            let [a, b] = ends[node][..] else { continue };
            let (before, after) = (self.list[a.street].from(1 - a.side), self.list[b.street].from(b.side));
            let Some(joined) = before.continued_by(&after).filter(|_| a.street != b.street) else { continue };
            for (side, old) in [a.other(), b.other()].into_iter().enumerate() {
                ends[joined.ends[side]]
                    .iter_mut()
                    .filter(|end| **end == old)
                    .for_each(|end| *end = End { street: a.street, side });
            }
            (self.list[a.street], is_gone[b.street]) = (joined, true);
        }
        let mut is_gone = is_gone.into_iter();
        self.list.retain(|_| is_gone.next() == Some(false));
    }

    fn move_signals_to_junctions(&mut self) {
        let ends = self.ends();
        for node in (0..self.nodes.len()).filter(|&node| ends[node].len() == 2) {
            let neighbours = ends[node]
                .iter()
                .map(|end| (self.list[end.street].line.length(), self.list[end.street].ends[1 - end.side]));
            let near = neighbours.filter(|&(distance, other)| distance < SIGNAL_REACH && ends[other].len() > 2);
            if let Some((_, junction)) = near.min_by(|a, b| a.0.total_cmp(&b.0)) {
                self.nodes[junction].green = self.nodes[node].green.take().or(self.nodes[junction].green);
            }
        }
    }

    /// Rounds the corners, makes room, and gives bridges and tunnels ramps.
    fn shape(&mut self) {
        self.list.par_iter_mut().for_each(|street| street.line = street.line.smoothed());
        ease_apart(&mut self.list);
        self.list.par_iter_mut().for_each(widen_bends);
        separate_levels(&mut self.list);
        add_ramps(self);
        self.list.par_iter_mut().for_each(|street| street.line = street.line.thinned(0.02));
    }
}

/// A road's centre line, at the height of the ground.
fn line_of(road: &Road, map: &RoadMap) -> Line {
    let [from, to] = road.ends.map(|end| &map.junctions[end.0]);
    let places = [from.position].into_iter().chain(road.via.iter().copied()).chain([to.position]);
    let heights =
        [from.elevation].into_iter().chain(road.via_elevations.iter().copied()).chain(std::iter::repeat(to.elevation));
    let mut line = Line::new(places.zip(heights).map(|(at, height)| Point {
        at: at.into(),
        height: height.into(),
        level: road.level,
        widening: 0.0,
    }));
    if road.via_elevations.is_empty() {
        let slope = f64::from(to.elevation - from.elevation) / line.length();
        line.points
            .iter_mut()
            .zip(&line.distances)
            .for_each(|(point, distance)| point.height = f64::from(from.elevation) + slope * distance);
    }
    line
}
