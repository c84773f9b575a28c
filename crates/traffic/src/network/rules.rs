//! Who goes first at a crossing.

use glam::DVec2;

use super::{
    layout::{Layout, Site},
    paths::Path,
    streets::{Street, Streets},
};
use crate::STEP;

const AMBER_SECONDS: f32 = 4.0;
/// Signals that stop no other road are for people on foot.
const WALK_SECONDS: f32 = 10.0;
/// A shorter lane between two sets of signals would pass only the few cars that it holds, so it has none at its end.
const SHORTEST_BLOCK: f64 = 45.0;
/// Arms that line up at least this well are green together.
const IN_LINE: f64 = 0.7;

/// When one approach may go, in steps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Timing {
    /// 0 where there are no signals.
    pub(crate) cycle: u32,
    pub(crate) offset: u32,
    pub(crate) green: u32,
}

/// What a signal shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Light {
    /// Go.
    Green,
    /// Only cars that were too near to stop go on.
    Amber,
    /// Stop.
    Red,
}

impl Timing {
    pub(crate) fn light(self, steps: u64) -> Light {
        match ((steps + u64::from(self.offset)) % u64::from(self.cycle.max(1))) as u32 {
            moment if moment < self.green => Light::Green,
            moment if moment < self.green + (AMBER_SECONDS / STEP) as u32 => Light::Amber,
            _ => Light::Red,
        }
    }
}

pub(super) struct Rules<'a> {
    site: &'a Site,
    streets: &'a Streets,
    /// By arm.
    pub(super) timings: Vec<Timing>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(site: &'a Site, number: usize, layout: &'a Layout) -> Self {
        let mut timings = vec![Timing::default(); site.arms.len()];
        if let Some(green) = site.green {
            let phases = phases(site);
            let (green, phase) = ((green / STEP) as u32, ((green + AMBER_SECONDS) / STEP) as u32);
            let cycle = phases.len() as u32 * phase + if phases.len() == 1 { (WALK_SECONDS / STEP) as u32 } else { 0 };
            // Out of step with each other, or the whole town would start and stop at once.
            let start = (number as u32).wrapping_mul(2_654_435_761) % cycle;
            let is_inner = |arm: usize| {
                let start = site.arms[arm].other();
                layout.has_signals(start)
                    && layout.open_street(start).is_some_and(|street| street.line.length() < SHORTEST_BLOCK)
            };
            for (arms, turn) in phases.iter().zip(0..) {
                arms.iter().filter(|&&(arm, _)| !is_inner(arm)).for_each(|&(arm, _)| {
                    timings[arm] = Timing { cycle, offset: (start + turn * phase) % cycle, green }
                });
            }
        }
        Self { site, streets: &layout.streets, timings }
    }

    fn rank(&self, path: &Path) -> u32 {
        let Street { priority, roundabout, .. } = self.streets.list[self.site.arms[path.from.arm].street];
        let road = if self.site.green.is_some() { 0 } else { u32::from(priority) + 256 * u32::from(roundabout) };
        2 * road + u32::from(!path.crosses_traffic())
    }

    /// Whether a conflicting path that may be open at the same time comes first.
    pub(super) fn gives_way(&self, path: &Path) -> bool {
        let rivals = path.conflicts.iter().map(|conflict| &self.site.plan.paths[conflict.path]);
        let mut rivals = rivals.filter(|other| {
            other.from.arm != path.from.arm && self.timings[other.from.arm] == self.timings[path.from.arm]
        });
        rivals.any(|other| self.rank(other) > self.rank(path))
    }
}

/// The arms that lead in, with their directions, in sets that are green together.
fn phases(site: &Site) -> Vec<Vec<(usize, DVec2)>> {
    let mut phases: Vec<Vec<(usize, DVec2)>> = Vec::new();
    for paths in site.plan.paths.chunk_by(|a, b| a.from.arm == b.from.arm) {
        let approach = (paths[0].from.arm, paths[0].line.direction(0.0));
        let faces = |phase: &&mut Vec<(usize, DVec2)>| phase[0].1.dot(approach.1).abs() > IN_LINE;
        match phases.iter_mut().find(faces) {
            Some(phase) => phase.push(approach),
            None => phases.push(vec![approach]),
        }
    }
    phases
}
