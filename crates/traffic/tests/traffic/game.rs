//! What the tests of a game's calls share: small maps, and frames that keep what is reported.

use glam::Vec2;
use marquetry_traffic::{CarId, CarState, Event, Junction, Network, NewCar, Options, Road, RoadMap, Traffic, Vehicle};

use crate::{GPU, judge::overlapping};

/// The middle of the lane next to the centre line, for cars that go towards +x, and of the one beside that.
pub(crate) const INNER: f32 = -1.75;
pub(crate) const OUTER: f32 = -5.25;

/// Roads between these places, which are given by their numbers.
pub(crate) fn map(places: &[[f64; 2]], roads: &[[usize; 2]], lanes: [u8; 2]) -> RoadMap {
    let mut map = RoadMap::default();
    let junctions: Vec<_> = places.iter().map(|&place| map.add_junction(Junction::at(place))).collect();
    for &[from, to] in roads {
        let mut road = Road::between(junctions[from], junctions[to]);
        road.lanes = lanes;
        map.add_road(road);
    }
    map
}

/// A kilometre along +x.
pub(crate) fn straight(lanes: u8) -> Network {
    Network::new(&map(&[[0.0, 0.0], [1000.0, 0.0]], &[[0, 1]], [lanes; 2])).unwrap()
}

pub(crate) fn grid(side: u32) -> Network {
    Network::new(&RoadMap::grid(side).unwrap()).unwrap()
}

pub(crate) struct Game {
    pub(crate) traffic: Traffic,
    /// After the last frame.
    pub(crate) cars: Vec<CarState>,
    pub(crate) events: Vec<Event>,
}

impl Game {
    /// With no car yet, and room for eight ordinary ones that keep to the limit.
    pub(crate) fn empty(network: &Network) -> Self {
        let mut options = Options::default();
        (options.vehicles, options.speed_spread, options.spare_cars) = (vec![Vehicle::default()], 0.0, 8);
        Self::new(network, 0, &options)
    }

    pub(crate) fn new(network: &Network, cars: u32, options: &Options) -> Self {
        let mut traffic = Traffic::new(&GPU.device, network, cars, options).unwrap();
        traffic.watch([0.0; 2], 1e5).unwrap();
        Self { traffic, cars: Vec::new(), events: Vec::new() }
    }

    pub(crate) fn add(&mut self, position: [f32; 2]) -> CarId {
        self.traffic.add_car(&NewCar::at(position)).unwrap()
    }

    /// No two cars that drive themselves may overlap in it.
    #[track_caller]
    pub(crate) fn frame(&mut self, seconds: f32) {
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        self.traffic.advance(&GPU.queue, &mut encoder, seconds);
        GPU.queue.submit([encoder.finish()]);
        GPU.wait().unwrap();
        // Another test's thread may be the one that delivers the report.
        let update = std::iter::repeat_with(|| self.traffic.poll()).take(1_000_000).flatten().next().unwrap();
        assert!(!update.has_overflowed && update.steps == self.traffic.steps());
        self.cars = update.cars;
        self.events.extend(update.events);
        let driving: Vec<CarState> = self.cars.iter().copied().filter(|car| !car.is_steered).collect();
        assert_eq!(overlapping(&driving).copied().collect::<Vec<_>>(), [], "step {}", self.traffic.steps());
    }

    /// In frames of half a second.
    #[track_caller]
    pub(crate) fn play(&mut self, seconds: u32, mut each: impl FnMut(&mut Self)) {
        for _ in 0..2 * seconds {
            self.frame(0.5);
            each(self);
        }
    }

    /// Where a car is in each half second, until it has arrived where it was sent.
    #[track_caller]
    pub(crate) fn trip(&mut self, car: CarId, goal: [f32; 2]) -> Vec<Vec2> {
        self.traffic.send_to(car, goal).unwrap();
        self.events.clear();
        let mut track: Vec<Vec2> = Vec::new();
        while !self.events.contains(&Event::Arrived { car, was_sent: true }) {
            assert!(track.len() < 1200 && !self.events.contains(&Event::GaveUp(car)), "{:?} {track:.0?}", self.events);
            self.frame(0.5);
            track.push(self.car(car).position.into());
        }
        assert!(track.last().unwrap().distance(goal.into()) < 25.0, "{track:.0?}");
        track
    }

    #[track_caller]
    pub(crate) fn car(&self, id: CarId) -> CarState {
        *self.cars.iter().find(|car| car.id == id).unwrap()
    }

    pub(crate) fn hits(&self) -> Vec<Event> {
        self.events.iter().copied().filter(|event| matches!(event, Event::Hit { .. })).collect()
    }
}

pub(crate) fn passes(track: &[Vec2], place: [f32; 2]) -> bool {
    track.iter().any(|at| at.distance(place.into()) < 12.0)
}
