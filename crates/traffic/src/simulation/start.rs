//! Where the cars start, and the buffers as they are then.

use marquetry_gpu::{Detail, Instance, wgpu};

use super::{
    Options, Vehicle,
    buffers::{Buffers, Counts, NEAR, WORLD_HEAD, empty, filled},
    closures::Access,
    shaders::WORKGROUP,
    spans::NO_SPAN,
    state::*,
};
use crate::{
    Error, Network,
    network::{NONE, Tables},
};

/// With more of the lanes taken, cars would hardly move.
const FULLEST: f64 = 0.75;
const PAINTS: [[u8; 3]; 12] = [
    [236, 236, 232],
    [236, 236, 232],
    [178, 184, 190],
    [178, 184, 190],
    [58, 62, 70],
    [200, 44, 40],
    [36, 92, 180],
    [96, 164, 214],
    [242, 190, 48],
    [44, 130, 92],
    [228, 116, 40],
    [124, 44, 76],
];

/// How many places each lane has for the longest vehicle.
pub(super) struct Places(Vec<u32>);

impl Places {
    /// A lane has none if an obstacle is on it, or if a car there would be trapped.
    pub(super) fn new(tables: &Tables, options: &Options, spans: &[Span], access: &Access) -> Self {
        let pitch = options.vehicles.iter().map(|vehicle| vehicle.length).fold(0.0, f32::max) + SPACING;
        let places = tables
            .lanes
            .iter()
            .map(|lane| u32::from(access.leads_on(lane.edge)) * ((lane.length + SPACING - 1.0) / pitch) as u32);
        let mut places: Vec<u32> = places.collect();
        spans.iter().filter(|span| span.link == NONE).for_each(|span| places[span.lane as usize] = 0);
        Self(places)
    }

    pub(super) fn capacity(&self) -> u32 {
        (FULLEST * self.total() as f64) as u32
    }

    fn total(&self) -> u64 {
        self.0.iter().copied().map(u64::from).sum()
    }
}

#[derive(Default)]
pub(super) struct Start {
    cars: Vec<Car>,
    pub(super) trips: Vec<Trip>,
    tails: Vec<Tail>,
    queues: Vec<Queue>,
    instances: Vec<Instance>,
}

impl Start {
    /// Spreads the cars evenly over the places, standing. The spare ones follow them, absent.
    pub(super) fn new(
        tables: &Tables,
        places: &Places,
        counts: Counts,
        options: &Options,
        rng: &mut fastrand::Rng,
    ) -> Self {
        let (total, mut start) = (places.total().max(1), Self::default());
        let mut owed = rng.u64(..total);
        for ((lane, &places), number) in tables.lanes.iter().zip(&places.0).zip(0..) {
            owed += u64::from(places) * u64::from(counts.background);
            let count = (owed / total) as u32;
            owed %= total;
            let mut queue = Queue { last: NONE, asker: NONE, leaver: NONE, courtesy: FAR, ..Queue::default() };
            let pitch = (lane.length + SPACING - 1.0) / count as f32;
            let slack = rng.f32() * pitch * (1.0 - count as f32 / places as f32);
            for place in 0..count {
                let kind = draw_kind(&options.vehicles, rng);
                let Vehicle { length, width, height, acceleration, .. } = options.vehicles[kind];
                let (front, pace) = (lane.length - 0.5 - slack - place as f32 * pitch, draw_pace(options, rng));
                let leader = std::mem::replace(&mut queue.last, start.cars.len() as u32);
                start.cars.push(Car {
                    state: State::Driving as u32,
                    lane: number,
                    leader,
                    front,
                    length,
                    acceleration,
                    pace,
                    ..no_car()
                });
                start.trips.push(Trip {
                    destination: NONE,
                    goal: -1.0,
                    random: rng.u32(..),
                    width,
                    height,
                    kind: kind as u32,
                    ..Trip::default()
                });
                start.tails.push(Tail { lane: number, next_lane: NONE, rear: front - length, speed: 0.0 });
                start.instances.push(Instance {
                    size: [width, height, length],
                    color: draw_paint(rng),
                    ..Instance::default()
                });
            }
            start.queues.push(queue);
        }
        let all = counts.cars as usize;
        start.cars.resize(all, no_car());
        start.trips.resize(all, Trip::default());
        start.tails.resize(all, Tail::default());
        start.instances.resize(all, Instance::default());
        start
    }

    /// The hops and the ways are left for the first step to write, since they change with the open roads.
    pub(super) fn upload(
        &self,
        device: &wgpu::Device,
        Network { tables, routes, .. }: &Network,
        counts: Counts,
        has_snapshots: bool,
    ) -> Result<Buffers, Error> {
        let sizes = counts.sizes();
        let mut world = vec![0; (WORLD_HEAD + sizes.at_claims) as usize];
        world.resize((WORLD_HEAD + sizes.at_streets) as usize, NONE);
        world.extend(first_lanes_of_streets(tables));
        let details: Vec<Detail> =
            self.trips.iter().map(|trip| Detail { kind: trip.kind, ..Detail::default() }).collect();
        let list = [
            filled(device, "lanes", &tables.lanes)?,
            filled(device, "paths through junctions", &tables.links)?,
            filled(device, "roads' points", &tables.waypoints)?,
            filled(device, "junctions", &tables.junctions)?,
            empty::<Way>(device, tables.edges.len()),
            filled(device, "routes", &[&vec![NONE; sizes.at_entries as usize], &routes.entries[..]].concat())?,
            filled(device, "obstacles", &[NO_SPAN; WORKGROUP as usize])?,
            empty::<Footprint>(device, 1),
            empty::<Order>(device, WORKGROUP as usize),
            empty::<Spot>(device, 1),
            empty::<Frame>(device, 1),
            empty::<Surroundings>(device, 1),
            filled(device, "sizes", &[sizes])?,
            filled(device, "cars", &self.cars)?,
            filled(device, "cars", &self.trips)?,
            filled(device, "cars", &self.tails.repeat(2))?,
            filled(device, "lanes", &self.queues)?,
            filled(device, "junctions", &world)?,
            filled(device, "cars", &self.instances)?,
            filled(device, "cars", &details)?,
            empty::<Sighting>(device, NEAR as usize),
        ];
        Ok(Buffers::new(device, list, has_snapshots))
    }
}

/// A street goes by the first of its edges.
pub(super) fn first_lanes_of_streets(tables: &Tables) -> impl Iterator<Item = u32> {
    let firsts =
        tables.edges.iter().zip(0..).filter(|(edge, number)| edge.opposite.is_none_or(|other| other > *number));
    firsts.map(|(edge, _)| edge.lanes.start as u32)
}

fn no_car() -> Car {
    Car { lane: NONE, link: NONE, last_link: NONE, next_lane: NONE, ..Car::default() }
}

pub(super) fn draw_kind(vehicles: &[Vehicle], rng: &mut fastrand::Rng) -> usize {
    let mut left = rng.f32() * vehicles.iter().map(|vehicle| vehicle.share).sum::<f32>();
    let is_drawn = |vehicle: &Vehicle| {
        left -= vehicle.share;
        left < 0.0
    };
    vehicles.iter().position(is_drawn).unwrap_or(0)
}

pub(super) fn draw_pace(options: &Options, rng: &mut fastrand::Rng) -> f32 {
    1.0 + options.speed_spread * (2.0 * rng.f32() - 1.0)
}

pub(super) fn draw_paint(rng: &mut fastrand::Rng) -> [f32; 4] {
    let [r, g, b] = PAINTS[rng.u32(..PAINTS.len() as u32) as usize].map(|byte| (f32::from(byte) / 255.0).powf(2.2));
    [r, g, b, 1.0]
}
