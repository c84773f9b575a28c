//! Roads from OpenStreetMap.

mod elevations;
mod read;
mod restrictions;
mod tags;

use std::path::Path;

use foldhash::HashMap;
use glam::DVec2;
use read::Extract;
use restrictions::Origins;

use crate::{Error, Junction, Road, RoadMap, Side, map::MAX_REACH};

/// Metres in OpenStreetMap's unit of latitude.
const METRES: f64 = 6_371_000.0 * std::f64::consts::PI / 180.0 / 1e7;
const FULL_CIRCLE: f64 = 360e7;

impl RoadMap {
    /// Reads the public roads of an `.osm`, `.osm.gz` or `.osm.pbf` file, with x east and y north of their middle.
    ///
    /// Cars keep left if its roundabouts turn that way. Set [`side`](Self::side) to be sure.
    pub fn read_osm(path: impl AsRef<Path>) -> Result<Self, Error> {
        let Extract { mut nodes, signals, elevations, mut ways, restrictions } = Extract::read(path.as_ref())?;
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
        let heights = elevations::complete(&ways, &elevations).unwrap_or_default();
        let height = |node: &i64| heights.get(node).copied().unwrap_or(0.0);
        let (mut origins, mut stretches) = (Origins::default(), HashMap::default());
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
                    let road = *stretches.entry((&run[from..=to], way.road.lanes)).or_insert(map.roads.len());
                    origins.roads.entry(way.id).or_default().push(road);
                    if road < map.roads.len() {
                        continue;
                    }
                    let ends = [from, to].map(|at| {
                        let junction = Junction { elevation: height(&run[at]), ..Junction::at(points[at].into()) };
                        let junction = if signals.contains(&run[at]) { junction.with_signals() } else { junction };
                        *origins.junctions.entry(run[at]).or_insert_with(|| map.add_junction(junction))
                    });
                    map.add_road(Road {
                        ends,
                        via: points[from + 1..to].iter().map(DVec2::to_array).collect(),
                        via_elevations: run[from + 1..to].iter().map(height).collect(),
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
        let unclear = restrictions::apply(&restrictions, &origins, &mut map);
        map.notes.extend(
            (unclear > 0)
                .then(|| format!("{unclear} of its turn restrictions name no single route, and are passed over")),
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
