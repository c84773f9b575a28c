//! From a map to lanes, paths through junctions and routes.
//!
//! ```text
//! map -> streets -> crossings <-> paths -> tables -> routes
//! ```

mod bends;
mod body;
mod clearance;
mod conflicts;
mod crossings;
mod graph;
mod heights;
mod lane_index;
mod layout;
mod line;
mod overpasses;
mod paths;
mod progress;
mod restrictions;
mod routes;
mod rules;
mod streets;
mod surface;
mod tables;

use std::sync::Arc;

pub(crate) use body::{AXLE, MAX_LENGTH, MAX_WIDTH};
use crossings::Fate;
use glam::DVec2;
pub(crate) use graph::{components, largest_component};
pub(crate) use lane_index::{LanePoint, Stretch};
use layout::Layout;
pub use progress::Stage;
pub(crate) use routes::{KEY_FACTOR, REGRET_BITS, REGRET_UNIT, Routes, regret_words};
pub use rules::Light;
pub(crate) use rules::Timing;
use streets::Streets;
pub(crate) use tables::{GIVES_WAY, Lane, Link, NONE, TURNS_LEFT, TURNS_RIGHT, Tables, Waypoint};

use crate::{Error, RoadMap, Side};

const MAX_KILOMETRES: f64 = 100_000.0;

/// What became of a map.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The junctions that are left.
    pub junctions: usize,
    /// How many of them have signals.
    pub signalled_junctions: usize,
    /// The length of all lanes.
    pub lane_metres: f64,
    /// Stretches that were too short to wait on, and are now inside a junction.
    pub merged_roads: usize,
    /// Roads that cannot be both reached and left, or that lie in too dense a tangle.
    pub dropped_roads: usize,
    /// Their length.
    pub dropped_metres: f64,
}

/// The signal of one lane.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Signal {
    /// The middle of its stop line, on the map.
    pub position: [f32; 2],
    /// In metres.
    pub height: f32,
    /// The direction of its lane, in radians from +x towards +y.
    pub heading: f32,
    pub(crate) timing: Timing,
    pub(crate) lane: u32,
}

impl Signal {
    /// What it shows after so many [steps](crate::Traffic::steps), unless it is [held](crate::Traffic::hold_signal).
    pub fn light(&self, steps: u64) -> Light {
        self.timing.light(steps)
    }
}

/// A street of one [`Network`] from one junction to the next, with both of its directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StreetId(pub(crate) u32);

/// A point in the middle of a lane.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RoadPoint {
    /// The street that the lane belongs to.
    pub street: StreetId,
    /// On the map.
    pub position: [f32; 2],
    /// In metres.
    pub height: f32,
    /// The direction of the lane, in radians from +x towards +y.
    pub heading: f32,
    /// How steeply the lane climbs, in radians.
    pub pitch: f32,
}

/// Roads that are ready to be driven on.
pub struct Network {
    layout: Layout,
    mirror: DVec2,
    pub(crate) tables: Arc<Tables>,
    pub(crate) routes: Routes,
    report: Report,
}

impl Network {
    /// Keeps the largest part of the map in which every road leads to every other.
    pub fn new(map: &RoadMap) -> Result<Self, Error> {
        Self::with_progress(map, &|_, _| {})
    }

    /// The same for a large map. `progress` is called often and from any thread, with the share of the stage that is done.
    pub fn with_progress(map: &RoadMap, progress: &(dyn Fn(Stage, f32) + Sync)) -> Result<Self, Error> {
        map.check()?;
        progress(Stage::Roads, 0.0);
        if map.metres() > 1000.0 * MAX_KILOMETRES {
            return Err(Error::TooLarge(format!("the roads are longer than the limit of {MAX_KILOMETRES} km")));
        }
        let mirror = DVec2::new(1.0, if map.side == Side::Left { -1.0 } else { 1.0 });
        let mut report = Report::default();
        let layout = Layout::new(Streets::of(map, mirror, &mut report)?, progress);
        if layout.sites.is_empty() {
            return Err(Error::NoRoads);
        }
        let tables = Tables::new(&layout, mirror);

        let mut is_driven = vec![false; layout.fates.len()];
        for site in &layout.sites {
            site.plan.paths.iter().for_each(|path| is_driven[site.arms[path.to.arm].street] = true);
        }
        for ((street, is_driven), fate) in layout.streets.list.iter().zip(is_driven).zip(&layout.fates) {
            report.merged_roads += usize::from(*fate == Fate::Merged);
            if !is_driven && *fate != Fate::Merged {
                report.dropped_roads += 1;
                report.dropped_metres += street.line.length();
            }
        }
        report.junctions = layout.sites.len();
        report.signalled_junctions = layout.sites.iter().filter(|site| site.green.is_some()).count();
        report.lane_metres = tables.lanes.iter().map(|lane| f64::from(lane.length)).sum();
        Ok(Self { routes: Routes::new(&tables, progress)?, layout, mirror, tables: tables.into(), report })
    }

    /// What was kept, merged and dropped.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// One for each lane that ends at signals.
    pub fn signals(&self) -> &[Signal] {
        &self.tables.signals
    }

    /// The nearest point of any lane, if one is within 30 m. `height` tells a bridge from the road under it.
    pub fn nearest(&self, position: [f32; 2], height: Option<f32>) -> Option<RoadPoint> {
        let found = self.tables.index().nearest(position.into(), height, None)?;
        let edge = self.tables.lanes[found.lane as usize].edge;
        Some(RoadPoint {
            street: StreetId(self.tables.edge_of(found.lane).opposite.map_or(edge, |other| other.min(edge))),
            position: found.position.into(),
            height: found.height,
            heading: found.direction.to_angle(),
            pitch: found.slope.atan(),
        })
    }

    /// The least and the greatest corner of the lanes, on the map.
    pub fn bounds(&self) -> [[f32; 2]; 2] {
        let points = self.tables.lanes.iter().flat_map(|lane| self.tables.points(lane.points));
        points.fold([[f32::MAX; 2], [f32::MIN; 2]], |[min, max], &Waypoint { x, y, .. }| {
            [[min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)]]
        })
    }
}
