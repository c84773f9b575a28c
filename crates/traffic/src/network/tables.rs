//! The network as the shaders read it.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{Arc, OnceLock},
};

use glam::DVec2;
use marquetry_gpu::wgsl_struct;

use super::{
    Signal,
    lane_index::LaneIndex,
    layout::{Layout, Site},
    line::Line,
    paths::{Mouth, Path},
    rules::Rules,
    streets::End,
};
use crate::Turn;

/// Stands for no lane, link or car.
pub(crate) const NONE: u32 = u32::MAX;
/// The bits of a link's `traits` above its hop and its bit among the conflicts.
pub(crate) const GIVES_WAY: u32 = 1 << 16;
pub(crate) const TURNS_LEFT: u32 = 1 << 17;
pub(crate) const TURNS_RIGHT: u32 = 1 << 18;

/// What a driver accepts in a curve, in m/s².
const SIDEWAYS: f64 = 2.8;
/// In m/s, which is 15 km/h. A turn at walking pace would pass too few cars in a green phase.
const SLOWEST_TURN: f64 = 4.2;
/// The bits that tell a junction's paths apart. Paths beyond share them, which can only add conflicts.
const PATH_BITS: usize = 128;

wgsl_struct! {
    pub(crate) struct Lane {
        pub(crate) length: f32,
        pub(crate) speed_limit: f32,
        /// A bit for each 32nd of its length that is in or just before a bend, and the speed for those.
        pub(crate) bends: u32,
        pub(crate) bend_speed: f32,
        /// The junction that it leads to.
        pub(crate) junction: u32,
        /// These four change while the game runs, as it holds signals and closes roads.
        pub(crate) cycle: u32,
        pub(crate) offset: u32,
        pub(crate) green: u32,
        pub(crate) is_closed: u32,
        /// The direction of a street that it is a lane of.
        pub(crate) edge: u32,
        pub(crate) links: vec2u,
        pub(crate) points: vec2u,
        /// The lanes of its edge, from the kerb.
        pub(crate) siblings: vec2u,
        /// The innermost lane of the street's other direction, if it has one.
        pub(crate) opposite: u32,
        /// A bit for each of the edge's hops that can be taken from it, and from any lane further from the kerb.
        pub(crate) hops: u32,
        pub(crate) inner_hops: u32,
        pub(crate) unused: u32,
    }
}

wgsl_struct! {
    /// A path through a junction, from one lane to another.
    pub(crate) struct Link {
        /// The paths that it blocks in each third of its sweep.
        pub(crate) blocks_early: vec4u,
        pub(crate) blocks_midway: vec4u,
        pub(crate) blocks_late: vec4u,
        /// Where its points are measured from.
        pub(crate) origin: vec2f,
        pub(crate) points: vec2u,
        pub(crate) length: f32,
        pub(crate) speed_limit: f32,
        pub(crate) to_lane: u32,
        /// A byte each: which of its edge's hops it is, its bit among the conflicts, and flags such as [`GIVES_WAY`].
        pub(crate) traits: u32,
    }
}

wgsl_struct! {
    pub(crate) struct Waypoint {
        pub(crate) x: f32,
        pub(crate) y: f32,
        pub(crate) height: f32,
        pub(crate) distance: f32,
        pub(crate) level: f32,
    }
}

/// One direction of a street.
pub(crate) struct Edge {
    /// A point on it.
    pub(crate) place: DVec2,
    pub(crate) lanes: Range<usize>,
    pub(crate) lane_width: f32,
    pub(crate) hops: Range<usize>,
    pub(crate) opposite: Option<u32>,
}

/// A way from one edge onto another.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub(crate) from: u32,
    pub(crate) to: u32,
    /// To the end of that edge.
    pub(crate) seconds: f32,
    /// A bit for each of that edge's hops which may not follow this one.
    pub(crate) banned: u32,
}

impl Link {
    /// Which of its edge's hops it is.
    pub(crate) fn hop(&self) -> usize {
        (self.traits & 0xff) as usize
    }
}

/// Ranges are pairs of a start and an end. A junction's lanes in are adjacent, and so are a lane's links.
#[derive(Default)]
pub(crate) struct Tables {
    pub(crate) lanes: Vec<Lane>,
    pub(crate) links: Vec<Link>,
    pub(crate) waypoints: Vec<Waypoint>,
    /// The lanes that lead into each.
    pub(crate) junctions: Vec<[u32; 2]>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) hops: Vec<Hop>,
    pub(crate) signals: Vec<Signal>,
    /// The tightest radius of each link.
    pub(crate) radii: Vec<f32>,
    /// Whether cars keep left.
    pub(crate) is_mirrored: bool,
    index: OnceLock<LaneIndex>,
}

impl Tables {
    pub(super) fn new(layout: &Layout, mirror: DVec2) -> Self {
        let mut builder = Builder {
            tables: Self::default(),
            layout,
            mirror,
            first_lanes: HashMap::new(),
            shared: HashMap::new(),
            steps: Vec::new(),
        };
        let rules: Vec<Rules> =
            layout.sites.iter().enumerate().map(|(number, site)| Rules::new(site, number, layout)).collect();
        layout.sites.iter().zip(&rules).for_each(|(site, rules)| builder.add_lanes(site, rules));
        layout.sites.iter().zip(&rules).for_each(|(site, rules)| builder.add_links(site, rules));
        builder.pair_directions();
        builder.ban_hops();
        Self { is_mirrored: mirror.y < 0.0, ..builder.tables }
    }

    /// It is made when it is first needed, which a town with no obstacles and no orders never does.
    pub(crate) fn index(&self) -> &LaneIndex {
        self.index.get_or_init(|| LaneIndex::new(self))
    }

    pub(crate) fn points(&self, [start, end]: [u32; 2]) -> &[Waypoint] {
        &self.waypoints[start as usize..end as usize]
    }

    pub(crate) fn edge_of(&self, lane: u32) -> &Edge {
        &self.edges[self.lanes[lane as usize].edge as usize]
    }
}

struct Builder<'a> {
    tables: Tables,
    layout: &'a Layout,
    mirror: DVec2,
    /// By the end that they start from.
    first_lanes: HashMap<End, u32>,
    /// The points of each plan's paths, by the plan's address.
    shared: HashMap<usize, Vec<[u32; 2]>>,
    /// The map's turns that each hop is made of.
    steps: Vec<&'a [Turn]>,
}

impl<'a> Builder<'a> {
    fn add_points(&mut self, line: &Line) -> [u32; 2] {
        let (start, waypoints) = (self.tables.waypoints.len() as u32, &mut self.tables.waypoints);
        waypoints.extend(line.points.iter().zip(&line.distances).map(|(point, &distance)| {
            let [x, y] = (point.at * self.mirror).as_vec2().into();
            Waypoint { x, y, height: point.height as f32, distance: distance as f32, level: point.level.into() }
        }));
        [start, waypoints.len() as u32]
    }

    fn add_lanes(&mut self, site: &Site, rules: &Rules) {
        let first = self.tables.lanes.len() as u32;
        for arm in site.plan.paths.chunk_by(|a, b| a.from.arm == b.from.arm).map(|paths| paths[0].from.arm) {
            let (start, timing) = (site.arms[arm].other(), rules.timings[arm]);
            let Some(street) = self.layout.open_street(start) else { continue };
            let lanes = self.tables.lanes.len()..self.tables.lanes.len() + usize::from(street.lanes[0]);
            self.first_lanes.insert(start, lanes.start as u32);
            for line in (0..street.lanes[0]).map(|lane| street.line.offset(street.offset(lane))) {
                let (bends, bend_speed) = bends(&line, street.speed_limit.into());
                let lane = Lane {
                    bends,
                    bend_speed,
                    length: line.length() as f32,
                    speed_limit: street.speed_limit,
                    edge: self.tables.edges.len() as u32,
                    junction: self.tables.junctions.len() as u32,
                    points: self.add_points(&line),
                    siblings: [lanes.start as u32, lanes.end as u32],
                    opposite: NONE,
                    cycle: timing.cycle,
                    offset: timing.offset,
                    green: timing.green,
                    ..Lane::default()
                };
                self.tables.lanes.push(lane);
                let (end, ahead) = (line.point(line.length()), line.direction(line.length()) * self.mirror);
                let position = (end.at * self.mirror).as_vec2().into();
                let (heading, lane) = (ahead.to_angle() as f32, self.tables.lanes.len() as u32 - 1);
                let signal = Signal { position, height: end.height as f32, heading, timing, lane };
                self.tables.signals.extend((timing.cycle > 0).then_some(signal));
            }
            let (place, lane_width) = (street.line.point(street.line.length() / 2.0).at, street.lane_width as f32);
            self.tables.edges.push(Edge { place, lanes, lane_width, hops: 0..0, opposite: None });
        }
        self.tables.junctions.push([first, self.tables.lanes.len() as u32]);
    }

    fn add_links(&mut self, site: &'a Site, rules: &Rules) {
        let (paths, address) = (&site.plan.paths, Arc::as_ptr(&site.plan) as usize);
        let points = self.shared.remove(&address);
        let points = points.unwrap_or_else(|| paths.iter().map(|path| self.add_points(&path.line)).collect());
        for (number, path) in paths.iter().enumerate() {
            let lane_of = |end: End, mouth: Mouth| (self.first_lanes[&end] + u32::from(mouth.lane)) as usize;
            let (from, to) =
                (lane_of(site.arms[path.from.arm].other(), path.from), lane_of(site.arms[path.to.arm], path.to));
            let (exit, gives_way, radius) = (self.tables.lanes[to], rules.gives_way(path), path.line.tightest_radius());
            let (length, speed_limit) = (path.line.length() as f32, (speed_round(radius) as f32).min(exit.speed_limit));
            let seconds = length / speed_limit + delay(site, path, gives_way) + exit.length / exit.speed_limit;
            let turn = site.turns.iter().find(|turn| (turn.from, turn.to) == (path.from.arm, path.to.arm));
            let hop = Hop { from: self.tables.lanes[from].edge, to: exit.edge, seconds, banned: 0 };
            let hop = self.add_hop(hop, turn.map_or(&[], |turn| &turn.steps));

            let blocks = |from: f64| {
                let (mut bits, blocked) = ([0; 4], path.conflicts.iter().filter(|conflict| conflict.until > from));
                blocked.for_each(|conflict| bits[conflict.path % PATH_BITS / 32] |= 1 << (conflict.path % 32));
                bits
            };
            let side = if path.angle * self.mirror.y > 0.0 { TURNS_LEFT } else { TURNS_RIGHT };
            let flags =
                if gives_way { GIVES_WAY } else { 0 } | if path.is_turn() && site.arms.len() != 2 { side } else { 0 };
            let (index, entry) = (self.tables.links.len() as u32, &mut self.tables.lanes[from]);
            entry.links = [if entry.hops == 0 { index } else { entry.links[0] }, index + 1];
            entry.hops |= 1 << hop;
            let outer = entry.siblings[0] as usize..from;
            self.tables.lanes[outer].iter_mut().for_each(|lane| lane.inner_hops |= 1 << hop);
            self.tables.radii.push(radius as f32);
            self.tables.links.push(Link {
                blocks_early: blocks(0.0),
                blocks_midway: blocks(1.0 / 3.0),
                blocks_late: blocks(2.0 / 3.0),
                origin: (site.origin * self.mirror).as_vec2().into(),
                points: points[number],
                length,
                speed_limit,
                to_lane: to as u32,
                traits: hop | ((number % PATH_BITS) as u32) << 8 | flags,
            });
        }
        self.shared.insert(address, points);
    }

    /// Which of its edge's hops this is. It is added if it is new, and an edge's hops are added one after the other.
    fn add_hop(&mut self, hop: Hop, steps: &'a [Turn]) -> u32 {
        let (hops, own) = (&mut self.tables.hops, &mut self.tables.edges[hop.from as usize].hops);
        let known = hops[own.clone()].iter().position(|known| known.to == hop.to);
        known.unwrap_or_else(|| {
            *own = hops.len() - own.len()..hops.len() + 1;
            hops.push(hop);
            self.steps.push(steps);
            own.len() - 1
        }) as u32
    }

    fn pair_directions(&mut self) {
        for (start, &first) in &self.first_lanes {
            let Some(&other) = self.first_lanes.get(&start.other()) else { continue };
            let Lane { edge, siblings, .. } = self.tables.lanes[other as usize];
            let own = &mut self.tables.edges[self.tables.lanes[first as usize].edge as usize];
            own.opposite = Some(edge);
            self.tables.lanes[own.lanes.clone()].iter_mut().for_each(|lane| lane.opposite = siblings[1] - 1);
        }
    }

    /// Restrictions within one crossing have removed their turns. These reach from one crossing to the next.
    fn ban_hops(&mut self) {
        let restrictions = &self.layout.streets.restrictions;
        for (hop, steps) in
            self.tables.hops.iter_mut().zip(&self.steps).filter(|(_, steps)| restrictions.start_among(steps))
        {
            let onward = self.steps[self.tables.edges[hop.to as usize].hops.clone()].iter().enumerate();
            hop.banned =
                onward.map(|(bit, next)| u32::from(restrictions.forbid(&[*steps, *next].concat())) << bit).sum();
        }
    }
}

fn speed_round(radius: f64) -> f64 {
    (SIDEWAYS * radius).sqrt().max(SLOWEST_TURN)
}

/// Where a lane bends too tightly for its speed limit, and the speed at which all of those bends can be taken.
fn bends(line: &Line, limit: f64) -> (u32, f32) {
    let speeds = line.distances.iter().map(|&distance| (distance, speed_round(line.radius(distance))));
    let bends: Vec<(f64, f64)> = speeds.filter(|&(_, speed)| speed < 0.7 * limit).collect();
    let slowest = bends.iter().map(|&(_, speed)| speed).fold(limit, f64::min);
    let braking = (limit * limit - slowest * slowest) / 4.0;
    let section = |distance: f64| ((32.0 * distance / line.length()) as u32).min(31);
    let sections = bends.iter().flat_map(|&(distance, _)| section(distance - braking)..=section(distance + 4.0));
    (sections.fold(0, |bits, section| bits | 1 << section), slowest as f32)
}

/// The seconds that a driver expects to lose.
fn delay(site: &Site, path: &Path, gives_way: bool) -> f32 {
    let waits = [(site.green.is_some(), 8.0), (gives_way, 4.0), (path.is_hairpin(), 15.0)];
    waits.into_iter().filter(|(applies, _)| *applies).map(|(_, seconds)| seconds).sum()
}
