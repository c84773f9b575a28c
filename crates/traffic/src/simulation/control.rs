//! What a game may ask of single cars. Each call is checked at once, and carried out at the start of the next frame.

use std::f32::consts::FRAC_PI_2;

use foldhash::HashMap;
use glam::Vec2;

use super::{
    CarId, CarState, Obstacle, Traffic,
    obstacles::MAX_SPEED,
    start::{draw_kind, draw_pace, draw_paint},
    state::{Action, Order},
};
use crate::{Error, STEP, network::LanePoint};

/// A car that is handed back glides into a lane from at most this many metres.
const RETURNING_REACH: f32 = 7.0;

/// A car to [add](Traffic::add_car).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NewCar {
    /// On the map. It starts at the nearest point of a lane.
    pub position: [f32; 2],
    /// If given, only lanes that lead about this way count.
    pub heading: Option<f32>,
    /// If given, it tells a bridge from the road under it.
    pub height: Option<f32>,
    /// Its place among [`Options::vehicles`](crate::Options::vehicles), or else one by chance.
    pub kind: Option<usize>,
    /// In linear light, or else one by chance.
    pub color: Option<[f32; 4]>,
}

impl NewCar {
    /// Of any kind and colour, in the nearest lane.
    pub fn at(position: [f32; 2]) -> Self {
        Self { position, heading: None, height: None, kind: None, color: None }
    }
}

/// Where the game has a car that it [steers](Traffic::steer). The fields are as in [`CarState`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Its centre on the map.
    pub position: [f32; 2],
    /// That of the ground under it.
    pub height: f32,
    /// In radians from +x towards +y.
    pub heading: f32,
    /// In radians, with the nose up.
    pub pitch: f32,
    /// Along its heading, and negative in reverse.
    pub speed: f32,
    /// The lamps that are lit.
    pub lamps: u32,
}

impl From<&CarState> for Pose {
    fn from(&CarState { position, height, heading, pitch, speed, lamps, .. }: &CarState) -> Self {
        Self { position, height, heading, pitch, speed, lamps }
    }
}

impl Pose {
    fn order(&self) -> Order {
        let (Self { pitch, speed, lamps, .. }, [x, y]) = (*self, self.position);
        let heading = Vec2::from_angle(self.heading).to_angle() + FRAC_PI_2;
        Order { position: [x, self.height, -y], heading, pitch, speed, lamps, ..Order::default() }
    }
}

/// The orders of a frame, in batches that have one order at most for each car.
#[derive(Default)]
pub(super) struct Orders {
    pub(super) batches: Vec<Batch>,
    /// How many orders each car has.
    counts: HashMap<u32, usize>,
}

#[derive(Default)]
pub(super) struct Batch {
    pub(super) orders: Vec<Order>,
    /// Whether any takes a car out of its lane, adds one, or hands one back. Each needs passes of its own.
    pub(super) takes_out: bool,
    pub(super) adds: bool,
    pub(super) hands_back: bool,
}

impl Orders {
    fn push(&mut self, car: CarId, action: Action, order: Order) -> &mut Batch {
        let earlier = self.counts.entry(car.index).or_default();
        if *earlier == self.batches.len() {
            self.batches.push(Batch::default());
        }
        let batch = &mut self.batches[*earlier];
        *earlier += 1;
        batch.orders.push(Order { car: car.index, generation: car.generation, action: action as u32, ..order });
        batch
    }
}

impl Traffic {
    /// The handle of one of the cars that [`new`](Self::new) has placed, counted from 0, unless it has been removed.
    pub fn car(&self, index: u32) -> Option<CarId> {
        Some(CarId { index, generation: 0 }).filter(|&car| self.handles.check(car).is_ok())
    }

    /// Adds a car within 30 m of a place. It appears, standing, once there is a gap for it, with [`Event::Entered`](crate::Event::Entered).
    pub fn add_car(&mut self, new: &NewCar) -> Result<CarId, Error> {
        let kinds = self.options.vehicles.len();
        let numbers =
            new.position.into_iter().chain(new.heading).chain(new.height).chain(new.color.into_iter().flatten());
        check_finite(numbers)?;
        if new.kind.is_some_and(|kind| kind >= kinds) {
            return Err(Error::Invalid(format!("a car's kind must be below {kinds}")));
        }
        let LanePoint { lane, along, .. } = self.lane_at(new.position, new.height, new.heading)?;
        let car = self.handles.add()?;
        let kind = new.kind.unwrap_or_else(|| draw_kind(&self.options.vehicles, &mut self.rng));
        let vehicle = &self.options.vehicles[kind];
        let order = Order {
            lane,
            along,
            kind: kind as u32,
            size: [vehicle.width, vehicle.height, vehicle.length],
            acceleration: vehicle.acceleration,
            color: new.color.unwrap_or_else(|| draw_paint(&mut self.rng)),
            pace: draw_pace(&self.options, &mut self.rng),
            random: self.rng.u32(..),
            ..Order::default()
        };
        self.kinds[car.index as usize] = kind as u32;
        self.orders.push(car, Action::Add, order).adds = true;
        Ok(car)
    }

    /// Removes a car at once, wherever it is.
    pub fn remove_car(&mut self, car: CarId) -> Result<(), Error> {
        let action = if self.handles.remove(car)? { Action::Remove } else { Action::Rest };
        self.obstacles.has_changed |= self.obstacles.steered.remove(&car).is_some();
        self.orders.push(car, action, Order::default()).takes_out = true;
        Ok(())
    }

    /// Gives a car a destination: the nearest point of a lane, within 30 m of a place. [`Event::Arrived`](crate::Event::Arrived) or
    /// [`Event::GaveUp`](crate::Event::GaveUp) ends the trip.
    pub fn send_to(&mut self, car: CarId, position: [f32; 2]) -> Result<(), Error> {
        self.handles.check(car)?;
        check_finite(position)?;
        let LanePoint { lane, along, .. } = self.lane_at(position, None, None)?;
        let guide = self.roads.guide_to(self.tables.lanes[lane as usize].edge);
        self.orders.push(car, Action::Send, Order { lane, along, guide, ..Order::default() });
        Ok(())
    }

    /// Takes a car over, or moves one that has been taken over. It is drawn where the game puts it, and is an obstacle to
    /// the others, until it is [handed back](Self::hand_back) or removed.
    pub fn steer(&mut self, car: CarId, pose: &Pose) -> Result<(), Error> {
        self.handles.check(car)?;
        check_finite(pose.position.into_iter().chain([pose.height, pose.heading, pose.pitch, pose.speed]))?;
        let vehicle = &self.options.vehicles[self.kinds[car.index as usize] as usize];
        let velocity = pose.speed.clamp(-MAX_SPEED, MAX_SPEED) * Vec2::from_angle(pose.heading);
        let mut obstacle =
            Obstacle::new(pose.position, pose.heading, vehicle.length, vehicle.width).moving(velocity.into());
        obstacle.height = Some(pose.height);
        let earlier = self.obstacles.steered.insert(car, (*pose, obstacle));
        self.obstacles.has_changed |= earlier.is_none_or(|(_, earlier)| earlier != obstacle);
        self.orders.push(car, Action::Steer, pose.order()).takes_out |= earlier.is_none();
        Ok(())
    }

    /// Lets a car that the game has steered drive by itself again. It glides into the nearest lane that leads its way.
    ///
    /// In a junction, just before one, or more than 7 m from such a lane, it fails and the car stays the game's.
    pub fn hand_back(&mut self, car: CarId) -> Result<(), Error> {
        let &(pose, Obstacle { length, .. }) = self.obstacles.steered.get(&car).ok_or(Error::NoSuchCar)?;
        let point = self.lane_at(pose.position, Some(pose.height), Some(pose.heading))?;
        let room = self.tables.lanes[point.lane as usize].length - point.along;
        if point.position.distance(pose.position.into()) > RETURNING_REACH
            || point.along < length / 2.0
            || room < 1.2 * length + 2.0
        {
            return Err(Error::NoLane);
        }
        self.obstacles.steered.remove(&car);
        self.obstacles.has_changed = true;
        let (speed, swing) =
            (pose.speed.clamp(0.0, MAX_SPEED), point.direction.angle_to(Vec2::from_angle(pose.heading)));
        let lead = speed * STEP * self.shown_lag;
        self.orders
            .push(
                car,
                Action::HandBack,
                Order { lane: point.lane, along: point.along, speed, swing, lead, ..pose.order() },
            )
            .hands_back = true;
        Ok(())
    }

    fn lane_at(&self, position: [f32; 2], height: Option<f32>, heading: Option<f32>) -> Result<LanePoint, Error> {
        self.tables.index().nearest(position.into(), height, heading.map(Vec2::from_angle)).ok_or(Error::NoLane)
    }
}

pub(super) fn check_finite(numbers: impl IntoIterator<Item = f32>) -> Result<(), Error> {
    if numbers.into_iter().all(f32::is_finite) {
        Ok(())
    } else {
        Err(Error::Invalid("every number must be finite".into()))
    }
}
