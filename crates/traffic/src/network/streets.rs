//! From a map's roads to streets: connected, as long as they can be, smooth, and driven on the right.

use glam::DVec2;
use rayon::prelude::*;

use super::{
    Report,
    clearance::ease_apart,
    graph::largest_component,
    line::{Line, Point},
};
use crate::{Error, RoadMap};

/// A lane tells the turns that it serves by the bits of a word.
const MAX_ARMS: usize = 32;

/// Maps often put signals on the stop lines, up to this many metres before their junction.
const SIGNAL_REACH: f64 = 35.0;
/// A shorter stretch with a speed limit of its own joins its neighbour.
const SHORT_STRETCH: f64 = 40.0;
const STOREY: f64 = 5.0;
const STEEPEST: f64 = 0.15;

pub(crate) struct Node {
    pub(crate) at: DVec2,
    pub(crate) green: Option<f32>,
}

#[derive(Clone)]
pub(crate) struct Street {
    pub(crate) ends: [usize; 2],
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
            Self { ends: [b, a], lanes: [backwards, forwards], line: self.line.reversed(), ..*self }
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
}

impl Streets {
    /// `mirror` turns a map that drives on the left into one that drives on the right.
    pub(crate) fn of(map: &RoadMap, mirror: DVec2, report: &mut Report) -> Result<Self, Error> {
        let place = |point: [f64; 2]| DVec2::from(point) * mirror;
        let nodes: Vec<Node> = map.junctions.iter().map(|j| Node { at: place(j.position), green: j.green }).collect();
        let list = map.roads.iter().map(|road| {
            let ends = road.ends.map(|end| end.0);
            let points =
                [nodes[ends[0]].at].into_iter().chain(road.via.iter().copied().map(place)).chain([nodes[ends[1]].at]);
            Street {
                ends,
                line: Line::new(points.map(|at| Point { at, height: 0.0, level: road.level })),
                lanes: road.lanes,
                lane_width: road.lane_width.into(),
                speed_limit: road.speed_limit,
                priority: road.priority,
                roundabout: road.roundabout,
            }
        });
        let mut streets = Self { list: list.collect(), nodes };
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
        streets.shape();
        Ok(streets)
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
                self.nodes.push(Node { at: street.line.point(length / 2.0).at, green: None });
                let second = Street { ends: [middle, end], line: street.line.slice(length / 2.0, length), ..*street };
                (street.ends, street.line) = ([start, middle], street.line.slice(0.0, length / 2.0));
                self.list.push(second);
            }
        }
    }

    fn join_continuations(&mut self) {
        let mut ends = self.ends();
        let mut is_gone = vec![false; self.list.len()];
        for node in (0..self.nodes.len()).filter(|&node| self.nodes[node].green.is_none()) {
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

    /// Rounds the corners, makes room, and gives bridges and tunnels ramps. A junction is as near the ground as any arm.
    fn shape(&mut self) {
        let level_at = |end: &End| self.list[end.street].line.point(end.side as f64 * f64::MAX).level;
        let levels: Vec<i8> = self
            .ends()
            .iter()
            .map(|ends| ends.iter().map(level_at).min_by_key(|level| level.unsigned_abs()).unwrap_or(0))
            .collect();
        self.list.par_iter_mut().for_each(|street| street.line = street.line.smoothed());
        ease_apart(&mut self.list);
        for street in &mut self.list {
            let line = &mut street.line;
            let last = line.points.len() - 1;
            line.points.iter_mut().for_each(|point| point.height = STOREY * f64::from(point.level));
            for (index, node) in [0, last].into_iter().zip(street.ends) {
                line.points[index].height = STOREY * f64::from(levels[node]);
            }
            let forwards = (1..last).map(|index| (index, index - 1));
            for (index, from) in forwards.chain((1..last).rev().map(|index| (index, index + 1))) {
                let (rise, base) =
                    (STEEPEST * (line.distances[index] - line.distances[from]).abs(), line.points[from].height);
                line.points[index].height = line.points[index].height.clamp(base.min(0.0) - rise, base.max(0.0) + rise);
            }
            street.line = line.thinned(0.02);
        }
    }
}
