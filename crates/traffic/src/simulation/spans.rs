//! From obstacles to the parts of lanes that they take, which is all that a car needs to know of them.
//!
//! Obstacles come from the CPU, and are few beside the cars, so this is done there.

use foldhash::HashMap;
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::state::{BLOCKS_EDGE, Footprint, PARKED, PASS_INSIDE, PASS_OUTSIDE, SPACING, Span};
use crate::{
    STEP,
    network::{MAX_LENGTH, NONE, Stretch, Tables},
};

/// Cars mind where an obstacle will be within so many seconds, and metres. Further on it may well have turned.
const FORESIGHT_SECONDS: f32 = 2.0;
const FORESIGHT_METRES: f32 = 12.0;
/// Covers a bumper's corners in a bend.
const MARGIN: f32 = 0.3;
/// An obstacle that has been slower than this for so many seconds is parked.
const STANDING_SPEED: f32 = 0.3;
const PARKING_SECONDS: f32 = 3.0;
/// A car cannot weave between two parked obstacles that are nearer than this along their lanes.
pub(super) const WEAVE: f32 = 20.0;
/// What the longest vehicle needs of a lane before an obstacle, and more for each lane that it has to cross to get round.
/// They follow from `berth` in `drive.wgsl`.
const ENTRY_ROOM: f32 = MAX_LENGTH as f32 + SPACING + 1.0;
const CROSSING_ROOM: f32 = 6.2;

/// Fills a buffer up.
pub(super) const NO_SPAN: Span =
    Span { lane: NONE, link: NONE, start: 0.0, end: 0.0, speed: 0.0, crossings: 0.0, flags: 0, obstacle: NONE };

/// What parked obstacles have closed.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Blockages {
    /// All are sorted.
    pub(super) edges: Vec<u32>,
    /// Those that have no room for the longest vehicle before an obstacle.
    pub(super) lanes: Vec<u32>,
    pub(super) links: Vec<u32>,
}

impl Blockages {
    /// Whether no car can take this link.
    pub(super) fn block(&self, tables: &Tables, link: u32) -> bool {
        self.links.binary_search(&link).is_ok()
            || self.lanes.binary_search(&tables.links[link as usize].to_lane).is_ok()
    }
}

#[derive(Default)]
pub(super) struct Spans {
    pub(super) list: Vec<Span>,
    pub(super) blockages: Blockages,
    /// The step from which each span that stands is parked. A span goes by its place, since obstacles have no names.
    parked_from: HashMap<(u32, u32, i32), u64>,
    /// Whether one stands and is not parked yet.
    pub(super) is_settling: bool,
}

impl Spans {
    /// What stands before the first step is parked at once. `dead_ends` are lanes that count as blocked at their line.
    pub(super) fn update(
        &mut self,
        tables: &Tables,
        obstacles: impl Iterator<Item = (Footprint, Vec2)>,
        dead_ends: &[u32],
        step: u64,
    ) {
        let (earlier, wait) =
            (std::mem::take(&mut self.parked_from), if step == 0 { 0 } else { (PARKING_SECONDS / STEP) as u64 });
        self.list.clear();
        self.is_settling = false;
        for ((footprint, velocity), number) in obstacles.zip(0..) {
            let first = self.list.len();
            add_spans(&mut self.list, tables, &footprint, velocity, number);
            for span in self.list[first..].iter_mut().filter(|_| velocity.length() < STANDING_SPEED) {
                let place = (span.lane, span.link, (span.start / 2.0) as i32);
                let from =
                    *self.parked_from.entry(place).or_insert(earlier.get(&place).copied().unwrap_or(step + wait));
                span.flags = if from <= step { PARKED } else { 0 };
                self.is_settling |= from > step;
            }
        }
        self.blockages = Blockages::default();
        self.list.extend(dead_ends.iter().map(|&lane| {
            let line = tables.lanes[lane as usize].length;
            Span { lane, start: line + 1.0, end: line + 2.0, flags: PARKED, ..NO_SPAN }
        }));
        self.list.sort_unstable_by(|a, b| {
            a.lane.cmp(&b.lane).then(a.start.total_cmp(&b.start)).then((a.link, a.obstacle).cmp(&(b.link, b.obstacle)))
        });
        self.find_ways_round(tables);
        self.find_blocked_entries();
    }

    fn find_blocked_entries(&mut self) {
        let parked = || self.list.iter().filter(|span| span.flags & PARKED != 0);
        self.blockages.links = parked().map(|span| span.link).filter(|&link| link != NONE).collect();
        self.blockages.links.sort_unstable();
        self.blockages.links.dedup();
        let leaves_no_room = |span: &&Span| span.start < ENTRY_ROOM + span.crossings * CROSSING_ROOM;
        let on_lanes = parked().filter(|span| span.link == NONE && span.obstacle != NONE);
        self.blockages.lanes = on_lanes.filter(leaves_no_room).map(|span| span.lane).collect();
        self.blockages.lanes.dedup();
    }

    fn find_ways_round(&mut self, tables: &Tables) {
        let parked: Vec<Span> =
            self.list.iter().copied().filter(|span| span.flags == PARKED && span.link == NONE).collect();
        for span in self.list.iter_mut().filter(|span| span.link == NONE) {
            let (own, edge) = (span.lane as usize, tables.edge_of(span.lane));
            span.crossings = f32::from(edge.lanes.len() > 1);
            if span.flags != PARKED {
                continue;
            }
            let is_open = |lane: &usize| {
                let ratio = tables.lanes[own].length / tables.lanes[*lane].length;
                let others = parked[parked.partition_point(|it| (it.lane as usize) < *lane)..]
                    .iter()
                    .take_while(|it| it.lane as usize == *lane);
                !others.into_iter().any(|it| it.start * ratio < span.end + WEAVE && it.end * ratio > span.start - WEAVE)
            };
            let inside = (own + 1..edge.lanes.end).find(is_open).map(|lane| lane - own);
            let outside = (edge.lanes.start..own).rfind(is_open).map(|lane| own - lane);
            let (crossings, flags) = match inside.into_iter().chain(outside).min() {
                Some(least) => {
                    let flag = |way: Option<usize>, flag: u32| if way == Some(least) { flag } else { 0 };
                    (least, flag(inside, PASS_INSIDE) | flag(outside, PASS_OUTSIDE))
                }
                // Cars turn round from the innermost lane.
                None if edge.opposite.is_some() => (edge.lanes.end - 1 - own, BLOCKS_EDGE | PASS_INSIDE),
                None => (0, BLOCKS_EDGE),
            };
            (span.crossings, span.flags) = (crossings as f32, PARKED | flags);
            self.blockages.edges.extend((flags & BLOCKS_EDGE != 0).then_some(tables.lanes[own].edge));
        }
        self.blockages.edges.dedup();
    }
}

/// Adds a span for each lane and each link on which a vehicle would meet the obstacle.
fn add_spans(list: &mut Vec<Span>, tables: &Tables, footprint: &Footprint, velocity: Vec2, obstacle: u32) {
    let (centre, ahead, first) = (Vec2::from(footprint.centre), Vec2::from(footprint.ahead), list.len());
    let axes = [ahead * footprint.half[0], ahead.perp() * footprint.half[1]];
    let sweep = (FORESIGHT_SECONDS * velocity).clamp_length_max(FORESIGHT_METRES);
    let extent = axes[0].abs() + axes[1].abs() + MARGIN;
    let bounds = [centre - extent + sweep.min(Vec2::ZERO), centre + extent + sweep.max(Vec2::ZERO)];
    tables.index().for_each_in(tables, bounds, |stretch, link| {
        let Some([start, end]) = part_taken(stretch, centre, axes, sweep) else { return };
        if !(footprint.heights[0]..=footprint.heights[1]).contains(&stretch.point(start).height) {
            return;
        }
        let (link, speed) = (link.unwrap_or(NONE), velocity.dot(stretch.direction));
        let [start, end] = [stretch.along + start - MARGIN, stretch.along + end + MARGIN];
        match list[first..].iter_mut().rfind(|span| (span.lane, span.link) == (stretch.lane, link)) {
            Some(span) => {
                (span.start, span.end, span.speed) = (span.start.min(start), span.end.max(end), span.speed.min(speed))
            }
            None => list.push(Span { lane: stretch.lane, link, start, end, speed, obstacle, ..NO_SPAN }),
        }
    });
}

/// The metres of a stretch beside which a box comes within the vehicles' reach, as it moves by `sweep`.
fn part_taken(stretch: &Stretch, centre: Vec2, axes: [Vec2; 2], sweep: Vec2) -> Option<[f32; 2]> {
    // Along the stretch, and to its left.
    let local = |vector: Vec2| Vec2::new(stretch.direction.dot(vector), stretch.direction.perp_dot(vector));
    let (centre, [length, width], [right, left]) = (local(centre - stretch.start), axes.map(local), stretch.reach);
    // Moving on with the traffic takes no more of the lane: the cars behind follow, and those ahead need not care.
    let sweep = local(sweep).min(Vec2::new(0.0, f32::MAX));
    let extent = length.abs() + width.abs();
    let (min, max) = (centre - extent + sweep.min(Vec2::ZERO), centre + extent + sweep.max(Vec2::ZERO));
    if min.y > left || max.y < -right || min.x > stretch.length + MARGIN || max.x < -MARGIN {
        return None;
    }

    // The sides of the box, those of the box after its sweep, and the paths of its corners, four at a time.
    let corners = [length + width, length - width, -length - width, width - length].map(|corner| centre + corner);
    let [x, y] = [0, 1].map(|axis| Vec4::from(corners.map(|corner| corner[axis])));
    let (from, to) = ([x, y], [x.yzwx(), y.yzwx()]);
    let swept = |[x, y]: [Vec4; 2]| [x + sweep.x, y + sweep.y];
    let (mut starts, mut ends) = (Vec4::MAX, Vec4::MIN);
    for ([ax, ay], [bx, by]) in [(from, to), (swept(from), swept(to)), (from, swept(from))] {
        let (right, left) = (Vec4::splat(-right), Vec4::splat(left));
        let is_reached = ay.min(by).cmple(left) & ay.max(by).cmpge(right);
        // Where each end of a side is once it has been cut to the reach.
        let cut = |x: Vec4, y: Vec4| {
            x + (bx - ax) * Vec4::select(ay.cmpeq(by), Vec4::ZERO, (y.clamp(right, left) - y) / (by - ay))
        };
        let (a, b) = (cut(ax, ay), cut(bx, by));
        starts = Vec4::select(is_reached, starts.min(a).min(b), starts);
        ends = Vec4::select(is_reached, ends.max(a).max(b), ends);
    }
    let (start, end) = (starts.min_element(), ends.max_element());
    (start <= stretch.length + MARGIN && end >= -MARGIN)
        .then(|| [start.clamp(0.0, stretch.length), end.clamp(0.0, stretch.length)])
}
