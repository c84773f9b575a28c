//! What changes as the cars drive, and how it starts.

use marquetry_gpu::wgsl_struct;

use super::Options;
use crate::{Error, Network, Vehicle};

pub(super) const NONE: u32 = u32::MAX;
/// The metres of a lane that a standing car takes beyond its length: the gap that it keeps, and a little more.
pub(super) const SPACING: f32 = 2.3;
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

wgsl_struct! {
    /// A car belongs to a lane from when its rear enters it until its rear leaves the junction at its end.
    pub(super) struct Car {
        pub(super) lane: u32,
        /// The path that it means to take at the lane's end, and the one that it came by.
        pub(super) link: u32,
        pub(super) last_link: u32,
        /// Whether it may take that path, or why not.
        pub(super) answer: u32,
        /// Its front's distance from the lane's start, which goes on along the link.
        pub(super) front: f32,
        pub(super) speed: f32,
        /// In the last step.
        pub(super) moved: f32,
        /// Its place in the lane's queue, the car before it, and the lane's `booked` that includes it.
        pub(super) ticket: u32,
        pub(super) leader: u32,
        pub(super) booking: u32,
        /// The same for the next lane, once it is admitted.
        pub(super) next_ticket: u32,
        pub(super) next_leader: u32,
        pub(super) next_booking: u32,
        pub(super) destination: u32,
        pub(super) random: u32,
        /// The steps that it has been first at the junction, and since it last drove.
        pub(super) asked: u32,
        pub(super) stood: u32,
        pub(super) longest_stand: u32,
        pub(super) arrivals: u32,
        pub(super) length: f32,
        pub(super) acceleration: f32,
        /// The speed that its driver likes, over the limit.
        pub(super) pace: f32,
        pub(super) level: f32,
    }
}

wgsl_struct! {
    /// What the car behind sees.
    pub(super) struct Tail {
        pub(super) lane: u32,
        pub(super) ticket: u32,
        pub(super) rear: f32,
        pub(super) speed: f32,
    }
}

wgsl_struct! {
    /// Each field has one writer a pass, and no other reader in that pass, so nothing depends on the order of invocations.
    pub(super) struct Queue {
        /// By the junction before: the tickets given out, the last car, the centimetres booked in all, and the
        /// longest wait of those who found no room since.
        pub(super) tickets: u32,
        pub(super) last: u32,
        pub(super) booked: u32,
        pub(super) pressure: u32,
        /// By the junction after: the ticket whose turn it is, and the cars let through since one had to wait.
        pub(super) serving: u32,
        pub(super) run: u32,
        /// Grows while its first car waits, and shrinks as each goes, so that slow lanes gain on fast ones.
        pub(super) debt: u32,
        /// By the cars: the centimetres given back in all, and who asks to go on, after what wait and how urgently.
        pub(super) freed: u32,
        pub(super) asker: u32,
        pub(super) wait: u32,
        pub(super) urgency: u32,
    }
}

pub(super) struct Start {
    pub(super) cars: Vec<Car>,
    pub(super) tails: Vec<Tail>,
    pub(super) queues: Vec<Queue>,
    pub(super) instances: Vec<marquetry_gpu::Instance>,
}

/// How many places each lane has for the longest vehicle.
fn places(network: &Network, options: &Options) -> Vec<u32> {
    let pitch = options.vehicles.iter().map(|vehicle| vehicle.length).fold(0.0, f32::max) + SPACING;
    network.tables.lanes.iter().map(|lane| ((lane.length + SPACING - 1.0) / pitch) as u32).collect()
}

pub(super) fn capacity(network: &Network, options: &Options) -> u32 {
    (FULLEST * places(network, options).into_iter().map(f64::from).sum::<f64>()) as u32
}

impl Start {
    /// Spreads the cars evenly over the lanes, standing.
    pub(super) fn new(network: &Network, cars: u32, options: &Options) -> Result<Self, Error> {
        let (places, capacity) = (places(network, options), capacity(network, options));
        if cars > capacity {
            return Err(Error::TooManyCars { cars, capacity });
        }
        let mut rng = fastrand::Rng::with_seed(options.seed);
        let total = places.iter().copied().map(u64::from).sum::<u64>().max(1);
        // A network has a cycle, and no lane leads into itself, so there are at least two.
        let edges = network.tables.edges.len() as u32;
        let mut owed = rng.u64(..total);
        let mut start = Self { cars: Vec::new(), tails: Vec::new(), queues: Vec::new(), instances: Vec::new() };
        for ((lane, places), number) in network.tables.lanes.iter().zip(places).zip(0..) {
            owed += u64::from(places) * u64::from(cars);
            let count = (owed / total) as u32;
            owed %= total;
            let mut queue = Queue { last: NONE, asker: NONE, ..Queue::default() };
            let pitch = (lane.length + SPACING - 1.0) / count as f32;
            let slack = rng.f32() * pitch * (1.0 - count as f32 / places as f32);
            for ticket in 0..count {
                let vehicle = draw_vehicle(&options.vehicles, &mut rng);
                queue.booked += (100.0 * (vehicle.length + SPACING)) as u32;
                let car = Car {
                    lane: number,
                    link: NONE,
                    last_link: NONE,
                    front: lane.length - 0.5 - slack - ticket as f32 * pitch,
                    ticket,
                    leader: queue.last,
                    booking: queue.booked,
                    destination: (lane.edge + rng.u32(1..edges)) % edges,
                    random: rng.u32(..),
                    length: vehicle.length,
                    acceleration: vehicle.acceleration,
                    pace: 1.0 + options.speed_spread * (2.0 * rng.f32() - 1.0),
                    ..Car::default()
                };
                (queue.tickets, queue.last) = (ticket + 1, start.cars.len() as u32);
                start.add(car, vehicle, PAINTS[rng.u32(..PAINTS.len() as u32) as usize]);
            }
            start.queues.push(queue);
        }
        Ok(start)
    }

    fn add(&mut self, car: Car, vehicle: &Vehicle, paint: [u8; 3]) {
        let [r, g, b] = paint.map(|byte| (f32::from(byte) / 255.0).powf(2.2));
        let size = [vehicle.width, vehicle.height, vehicle.length];
        self.instances.push(marquetry_gpu::Instance { size, color: [r, g, b, 1.0], ..Default::default() });
        self.tails.push(Tail { lane: car.lane, ticket: car.ticket, rear: car.front - car.length, speed: 0.0 });
        self.cars.push(car);
    }
}

fn draw_vehicle<'a>(vehicles: &'a [Vehicle], rng: &mut fastrand::Rng) -> &'a Vehicle {
    let mut left = rng.f32() * vehicles.iter().map(|vehicle| vehicle.share).sum::<f32>();
    let is_drawn = |vehicle: &&Vehicle| {
        left -= vehicle.share;
        left < 0.0
    };
    vehicles.iter().find(is_drawn).unwrap_or(&vehicles[0])
}
