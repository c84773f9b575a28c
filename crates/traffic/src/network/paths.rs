//! The paths through one crossing.
//!
//! The largest vehicle is driven along every path. Wherever it would brush one that waits or has just left, the stop
//! lines move back, which also widens the curves.

use std::f64::consts::PI;

use glam::DVec2;

use super::{
    body::{Body, MAX_LENGTH, touch},
    conflicts::{Conflict, FOLLOWING, find_conflicts},
    crossings::{Guide, Turn},
    line::Line,
    streets::Street,
};

const MAX_SETBACK: f64 = 26.0;
/// As much of an arm as ever matters.
pub(super) const ARM_LENGTH: f64 = MAX_SETBACK + STUB;
const STUB: f64 = MAX_LENGTH + 3.0;
const STRAIGHT: f64 = 35.0 * PI / 180.0;
const HAIRPIN: f64 = 125.0 * PI / 180.0;
/// A path follows the merged streets if a plain curve would leave them by this many metres.
const STRAYING: f64 = 6.0;

/// A lane of an arm, counted from the kerb.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mouth {
    pub(crate) arm: usize,
    pub(crate) lane: u8,
}

pub(crate) struct Path {
    pub(crate) from: Mouth,
    pub(crate) to: Mouth,
    pub(crate) line: Line,
    /// In radians, positive across the oncoming traffic.
    pub(crate) angle: f64,
    pub(crate) conflicts: Vec<Conflict>,
    /// The largest vehicle, from when its front enters until its rear leaves.
    pub(super) sweep: Vec<Body>,
}

impl Path {
    pub(crate) fn crosses_traffic(&self) -> bool {
        self.angle > STRAIGHT
    }

    pub(crate) fn is_turn(&self) -> bool {
        self.angle.abs() > STRAIGHT
    }

    pub(crate) fn is_hairpin(&self) -> bool {
        self.angle.abs() > HAIRPIN
    }
}

/// Crossings of the same shape share one.
pub(crate) struct Plan {
    /// By entry, then by exit, and then with the least change of lane first.
    pub(crate) paths: Vec<Path>,
}

/// How far along each arm its lanes start. `arms` lead away from the crossing.
pub(super) fn setbacks(arms: &[Street], turns: &[Turn]) -> Vec<f64> {
    let mut setbacks: Vec<f64> = (0..arms.len()).map(|arm| least_setback(arms, arm)).collect();
    loop {
        let crowded = Draft::new(arms, turns, &setbacks).crowded_arms();
        let can_grow = |arm: &usize| crowded[*arm] && setbacks[*arm] < MAX_SETBACK && arms.len() > 1;
        let growing: Vec<usize> = (0..arms.len()).filter(can_grow).collect();
        if growing.is_empty() {
            return setbacks;
        }
        growing.into_iter().for_each(|arm| setbacks[arm] = (setbacks[arm] + 1.0).min(MAX_SETBACK));
    }
}

pub(super) fn plan(arms: &[Street], turns: &[Turn], setbacks: &[f64]) -> Plan {
    let mut paths = Draft::new(arms, turns, setbacks).paths();
    find_conflicts(&mut paths);
    Plan { paths }
}

fn least_setback(arms: &[Street], arm: usize) -> f64 {
    match arms {
        [_] => 10.0,
        [a, b] if a.lanes == [b.lanes[1], b.lanes[0]] => 1.0,
        _ => {
            2.0 + (0..arms.len())
                .filter(|&other| other != arm)
                .map(|other| arms[other].half_width())
                .fold(0.0, f64::max)
        }
    }
}

/// The crossing with one choice of setbacks.
struct Draft<'a> {
    arms: &'a [Street],
    turns: &'a [Turn],
    setbacks: &'a [f64],
    /// The last metres of each lane that leads in, and the first of each that leads out.
    entries: Vec<Vec<Line>>,
    exits: Vec<Vec<Line>>,
}

impl<'a> Draft<'a> {
    fn new(arms: &'a [Street], turns: &'a [Turn], setbacks: &'a [f64]) -> Self {
        let stubs = |side: usize| {
            let lanes = |(arm, &setback): (&Street, &f64)| {
                let stub = Street { line: arm.line.slice(setback, setback + STUB), ..*arm }.from(side);
                (0..stub.lanes[0]).map(|lane| stub.line.offset(stub.offset(lane))).collect()
            };
            arms.iter().zip(setbacks).map(lanes).collect()
        };
        Self { arms, turns, setbacks, entries: stubs(1), exits: stubs(0) }
    }

    fn angle(&self, turn: &Turn) -> f64 {
        let outwards = |arm: usize| self.arms[arm].line.direction(self.setbacks[arm]);
        let angle = (-outwards(turn.from)).angle_to(outwards(turn.to));
        let [from, to] = [turn.from, turn.to].map(|arm| self.arms[arm].line.point(self.setbacks[arm]).at);
        // Near a half turn, the angle alone may have either sign.
        let is_leftwards = turn.from == turn.to || outwards(turn.from).perp_dot(from - to) > 0.0;
        if angle.abs() > HAIRPIN { angle.abs() * if is_leftwards { 1.0 } else { -1.0 } } else { angle }
    }

    fn paths(&self) -> Vec<Path> {
        let mut paths = Vec::new();
        for (arm, entries) in self.entries.iter().enumerate() {
            let mut turns: Vec<(f64, &Turn)> =
                self.turns.iter().filter(|turn| turn.from == arm).map(|turn| (self.angle(turn), turn)).collect();
            turns.sort_by(|a, b| a.0.total_cmp(&b.0));
            let angles: Vec<f64> = turns.iter().map(|(angle, _)| *angle).collect();
            for lane in 0..entries.len() {
                for (_, &(angle, turn)) in
                    turns.iter().enumerate().filter(|(turn, _)| serves(lane, entries.len(), *turn, &angles))
                {
                    let exits = self.exits[turn.to].len();
                    let natural = if angle > STRAIGHT { (lane + exits).saturating_sub(entries.len()) } else { lane };
                    let mut lanes: Vec<usize> = (0..exits).collect();
                    lanes.sort_by_key(|exit| exit.abs_diff(natural));
                    paths.extend(lanes.into_iter().map(|exit| self.path(turn, [lane, exit], angle)));
                }
            }
        }
        paths
    }

    fn path(&self, turn: &Turn, [lane, exit_lane]: [usize; 2], angle: f64) -> Path {
        let (entry, exit) = (&self.entries[turn.from][lane], &self.exits[turn.to][exit_lane]);
        let line = curve(entry, exit, turn.guide.as_ref());
        let sweep =
            Body::sweep(&entry.then(&line).then(exit), entry.length(), entry.length() + line.length() + MAX_LENGTH);
        let (from, to) = (Mouth { arm: turn.from, lane: lane as u8 }, Mouth { arm: turn.to, lane: exit_lane as u8 });
        Path { from, to, line, angle, conflicts: Vec::new(), sweep }
    }

    fn crowded_arms(&self) -> Vec<bool> {
        let paths = self.paths();
        let mut crowded = vec![false; self.arms.len()];
        for (stubs, leads_in) in [(&self.entries, true), (&self.exits, false)] {
            for (arm, lane, stub) in stubs
                .iter()
                .enumerate()
                .flat_map(|(arm, lanes)| lanes.iter().zip(0..).map(move |(stub, lane)| (arm, lane, stub)))
            {
                let standing = Body::sweep(stub, MAX_LENGTH, stub.length().max(MAX_LENGTH));
                let is_own = |path: &Path| Mouth { arm, lane } == if leads_in { path.from } else { path.to };
                // A vehicle keeps its distance from those in its own lanes, unless its path doubles back to them.
                let apart = |path: &Path| match (is_own(path), leads_in) {
                    (false, _) => 0..path.sweep.len(),
                    (true, true) => FOLLOWING as usize + 1..path.sweep.len(),
                    (true, false) => 0..path.sweep.len().saturating_sub(FOLLOWING as usize + 1),
                };
                crowded[arm] = crowded[arm]
                    || paths.iter().any(|path| touch(path.sweep.get(apart(path)).unwrap_or_default(), &standing));
            }
        }
        crowded
    }
}

/// Whether a lane may take a turn, of turns with these angles from right to left. All lanes go straight on, and only
/// the outer ones turn. Where nothing is straight, the turns share the lanes out.
fn serves(lane: usize, lanes: usize, turn: usize, angles: &[f64]) -> bool {
    let straight: Vec<usize> = (0..angles.len()).filter(|&turn| angles[turn].abs() < STRAIGHT).collect();
    match straight[..] {
        [ahead] => turn == ahead || lane == if turn < ahead { 0 } else { lanes - 1 },
        _ => (turn * lanes / angles.len()..((turn + 1) * lanes).div_ceil(angles.len())).contains(&lane),
    }
}

fn curve(entry: &Line, exit: &Line, guide: Option<&Guide>) -> Line {
    let (from, to) = (entry.point(entry.length()), exit.point(0.0));
    let (ahead, onward, chord) = (entry.direction(entry.length()), exit.direction(0.0), to.at - from.at);
    let plain = Line::bezier(from, &controls(from.at, ahead, to.at, onward), to);
    let Some(Guide { line, roundabout }) = guide else { return plain };
    let steps = (line.length() / 4.0).ceil();
    let along: Vec<DVec2> =
        (0..=steps as usize).map(|step| line.point(line.length() * step as f64 / steps).at).collect();
    let strays = |at: &DVec2| {
        plain.points.iter().all(|point| point.at.distance(*at) > STRAYING / if *roundabout { 2.0 } else { 1.0 })
    };
    if line.length() < 12.0 || !along.iter().any(strays) {
        return plain;
    }
    let handle = chord.length().min(4.0);
    let [first, last] = [from.at + ahead * handle, to.at - onward * handle];
    Line::bezier(from, &[&[first], &along[..], &[last]].concat(), to)
}

/// The inner control points of a curve that leaves `from` going `ahead`, and reaches `to` going `onward`.
fn controls(from: DVec2, ahead: DVec2, to: DVec2, onward: DVec2) -> Vec<DVec2> {
    let (chord, angle) = (to - from, ahead.angle_to(onward).abs());
    let width = ahead.perp_dot(chord);
    if angle > 2.6 && width.abs() < 9.0 {
        // Too narrow to turn in, so swing out into a bulb.
        let out = -ahead.perp() * width.signum() * (10.0 - width.abs());
        let side = |start: DVec2, along: DVec2, out: DVec2| {
            [start + along * 6.0, start + along * 9.0 + out, start + along * 20.0 + out]
        };
        let [a, b, c] = side(to, -onward, -out);
        return side(from, ahead, out).into_iter().chain([c, b, a]).collect();
    }
    let corner = [chord.perp_dot(onward), ahead.perp_dot(chord)].map(|area| area / ahead.perp_dot(onward));
    let handles = if (0.4..HAIRPIN).contains(&angle) && corner.iter().all(|&leg| leg > 1.0) {
        corner.map(|leg| 0.6 * leg)
    } else {
        [chord.length() / (3.0 * (angle / 4.0).cos().powi(2)); 2]
    };
    vec![from + ahead * handles[0], to - onward * handles[1]]
}
