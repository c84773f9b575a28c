//! Roads from OpenStreetMap.

mod read;
mod tags;

use std::path::Path;

use foldhash::{HashMap, HashSet};
use glam::DVec2;
use read::Extract;

use crate::{Error, Junction, Road, RoadMap, Side, map::MAX_REACH};

/// Metres in OpenStreetMap's unit of latitude.
const METRES: f64 = 6_371_000.0 * std::f64::consts::PI / 180.0 / 1e7;
const FULL_CIRCLE: f64 = 360e7;

impl RoadMap {
    /// Reads the public roads of an `.osm`, `.osm.gz` or `.osm.pbf` file, with x east and y north of their middle.
    ///
    /// Cars keep left if its roundabouts turn that way. Set [`side`](Self::side) to be sure.
    pub fn read_osm(path: impl AsRef<Path>) -> Result<Self, Error> {
        let Extract { mut nodes, signals, mut ways } = Extract::read(path.as_ref())?;
        // Extracts that were joined hold the ways on their border twice.
        ways.sort_by_key(|way| way.id);
        ways.dedup_by_key(|way| way.id);
        ways.iter_mut().for_each(|way| way.nodes.dedup());

        let mut uses: HashMap<i64, u32> = HashMap::default();
        ways.iter().flat_map(|way| &way.nodes).for_each(|&node| *uses.entry(node).or_default() += 1);
        let known = ways.iter().flat_map(|way| &way.nodes).flat_map(|node| nodes.get(node));
        let project = projection(&known.copied().collect::<Vec<_>>());
        nodes.retain(|node, place| uses.contains_key(node) && project(*place).abs().max_element() < MAX_REACH);

        let mut map = Self { credit: Some("© OpenStreetMap contributors".into()), ..Self::default() };
        let mut junctions = HashMap::default();
        let mut stretches = HashSet::default();
        let mut winding = 0.0;
        for way in &ways {
            for run in way.nodes.split(|node| !nodes.contains_key(node)).filter(|run| run.len() > 1) {
                let points: Vec<DVec2> = run.iter().map(|node| project(nodes[node])).collect();
                let bends = points.windows(3).map(|three| (three[1] - three[0]).perp_dot(three[2] - three[1]).signum());
                winding += if way.road.roundabout && way.road.lanes[1] == 0 { bends.sum() } else { 0.0 };

                let is_junction =
                    |&at: &usize| at == 0 || at == run.len() - 1 || uses[&run[at]] > 1 || signals.contains(&run[at]);
                let cuts: Vec<usize> = (0..run.len()).filter(is_junction).collect();
                for &[from, to] in cuts.array_windows() {
                    // A way that was drawn twice is one road.
                    if !stretches.insert((&run[from..=to], way.road.lanes)) {
                        continue;
                    }
                    let ends = [from, to].map(|at| {
                        let junction = Junction::at(points[at].into());
                        let junction = if signals.contains(&run[at]) { junction.with_signals() } else { junction };
                        *junctions.entry(run[at]).or_insert_with(|| map.add_junction(junction))
                    });
                    map.add_road(Road {
                        ends,
                        via: points[from + 1..to].iter().map(DVec2::to_array).collect(),
                        ..way.road
                    });
                }
            }
        }
        if winding < 0.0 {
            map.side = Side::Left;
        }
        let cut = ways.iter().filter(|way| way.nodes.iter().any(|node| !nodes.contains_key(node))).count();
        map.notes.extend(
            (cut > 0)
                .then(|| format!("{cut} of its ways run beyond its nodes or 100 km from its middle, and end there")),
        );
        Ok(map)
    }
}

/// Flattens the area about its median, which a stray node does not move, even across the date line.
fn projection(places: &[[i32; 2]]) -> impl Fn([i32; 2]) -> DVec2 + use<> {
    let first = places.first().copied().unwrap_or_default();
    let unwrap = move |[longitude, latitude]: [i32; 2]| {
        let east = f64::from(longitude) - f64::from(first[0]);
        DVec2::new(east - FULL_CIRCLE * (east / FULL_CIRCLE).round(), latitude.into())
    };
    let median = |axis: usize| {
        let mut values: Vec<f64> = places.iter().map(|&place| unwrap(place)[axis]).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or(0.0)
    };
    let middle = DVec2::new(median(0), median(1));
    let scale = METRES * DVec2::new((middle.y / 1e7).to_radians().cos(), 1.0);
    move |place| (unwrap(place) - middle) * scale
}
