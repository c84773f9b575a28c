//! From a map to lanes, paths through junctions and routes.
//!
//! ```text
//! map -> streets -> crossings <-> paths -> tables -> routes
//! ```

mod body;
mod clearance;
mod conflicts;
mod crossings;
mod graph;
mod layout;
mod line;
mod paths;
mod routes;
mod rules;
mod streets;
mod surface;
mod tables;

pub(crate) use body::{AXLE, MAX_LENGTH, MAX_WIDTH};
use crossings::Fate;
use glam::DVec2;
use layout::Layout;
pub(crate) use routes::{Routes, TURN_BITS};
pub use rules::Light;
use rules::Timing;
use streets::Streets;
pub(crate) use tables::{Lane, Link, Tables, Waypoint};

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
    /// Above the ground.
    pub height: f32,
    /// The direction of its lane, in radians from +x towards +y.
    pub heading: f32,
    timing: Timing,
}

impl Signal {
    /// What it shows after so many [steps](crate::Traffic::steps).
    pub fn light(&self, steps: u64) -> Light {
        self.timing.light(steps)
    }
}

/// Roads that are ready to be driven on.
pub struct Network {
    layout: Layout,
    mirror: DVec2,
    pub(crate) tables: Tables,
    pub(crate) routes: Routes,
    report: Report,
}

impl Network {
    /// Keeps the largest part of the map in which every road leads to every other.
    pub fn new(map: &RoadMap) -> Result<Self, Error> {
        map.check()?;
        if map.metres() > 1000.0 * MAX_KILOMETRES {
            return Err(Error::TooLarge(format!("the roads are longer than the limit of {MAX_KILOMETRES} km")));
        }
        let mirror = DVec2::new(1.0, if map.side == Side::Left { -1.0 } else { 1.0 });
        let mut report = Report::default();
        let layout = Layout::new(Streets::of(map, mirror, &mut report)?);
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
        Ok(Self { routes: Routes::new(&tables.edges, &tables.hops), layout, mirror, tables, report })
    }

    /// What was kept, merged and dropped.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// One for each lane that ends at signals.
    pub fn signals(&self) -> &[Signal] {
        &self.tables.signals
    }

    /// The least and the greatest corner of the lanes, on the map.
    pub fn bounds(&self) -> [[f32; 2]; 2] {
        let points = self
            .tables
            .lanes
            .iter()
            .flat_map(|lane| &self.tables.waypoints[lane.points[0] as usize..lane.points[1] as usize]);
        points.fold([[f32::MAX; 2], [f32::MIN; 2]], |[min, max], &Waypoint { x, y, .. }| {
            [[min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)]]
        })
    }
}
