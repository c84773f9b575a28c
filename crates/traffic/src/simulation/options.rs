use crate::{
    Error, Obstacle,
    network::{MAX_LENGTH, MAX_WIDTH},
};

/// A kind of vehicle. Sizes are in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vehicle {
    /// From 2 to 8, for which junctions are laid out.
    pub length: f32,
    /// Up to 2.2.
    pub width: f32,
    /// Only for drawing.
    pub height: f32,
    /// In m/s², from standing.
    pub acceleration: f32,
    /// How common it is, against the other kinds.
    pub share: f32,
}

/// An ordinary car, 4.5 m long.
impl Default for Vehicle {
    fn default() -> Self {
        Self { length: 4.5, width: 1.8, height: 1.45, acceleration: 1.5, share: 1.0 }
    }
}

/// Who drives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The same seed gives the same run on one adapter.
    pub seed: u64,
    /// By default cars, small cars, vans and a few small buses.
    pub vehicles: Vec<Vehicle>,
    /// Drivers like a speed within this share of the limit, 0.1 by default.
    pub speed_spread: f32,
    /// How many cars [`add_car`](crate::Traffic::add_car) can add beyond those that have been removed. None by default.
    pub spare_cars: u32,
    /// What is in the way from the start. No car starts behind one that stands, or where it could not drive on.
    pub obstacles: Vec<Obstacle>,
}

impl Default for Options {
    fn default() -> Self {
        let vehicles = vec![
            Vehicle { share: 0.58, ..Vehicle::default() },
            Vehicle { length: 3.7, width: 1.65, height: 1.45, acceleration: 1.5, share: 0.26 },
            Vehicle { length: 5.4, width: 2.0, height: 2.1, acceleration: 1.3, share: 0.12 },
            Vehicle { length: 8.0, width: 2.2, height: 2.8, acceleration: 1.0, share: 0.04 },
        ];
        Self { seed: 0, vehicles, speed_spread: 0.1, spare_cars: 0, obstacles: Vec::new() }
    }
}

impl Options {
    pub(super) fn check(&self) -> Result<(), Error> {
        let is_sound = |vehicle: &Vehicle| {
            (2.0..=MAX_LENGTH as f32).contains(&vehicle.length)
                && (0.3..=MAX_WIDTH as f32).contains(&vehicle.width)
                && (0.1..=10.0).contains(&vehicle.acceleration)
                && [vehicle.height, vehicle.share].iter().all(|value| value.is_normal() && *value > 0.0)
        };
        let fault = if self.vehicles.is_empty() || !self.vehicles.iter().all(is_sound) {
            "there must be a vehicle, and each must be 2 to 8 m long and 0.3 to 2.2 m wide, accelerate at 0.1 to 10 m/s², and have a height and a share"
        } else if !(0.0..=0.5).contains(&self.speed_spread) {
            "the speed spread must be from 0 to 0.5"
        } else {
            return Obstacle::check_all(&self.obstacles);
        };
        Err(Error::Invalid(fault.into()))
    }
}
