//! A city of cars that find their way and never collide, in compute shaders.
//!
//! Describe roads with a [`RoadMap`], or read one from OpenStreetMap. A [`Network`] lays out their lanes, junctions and
//! routes, once. [`Traffic`] then drives on it on the GPU, and a `marquetry_gpu::Crowd` draws its buffers.
//! A game gives it [`Obstacle`]s and orders, and gets an [`Update`] back a frame or two later.
//!
//! ```
//! use marquetry_gpu::{Crowd, Gpu, Shape};
//! use marquetry_traffic::{Junction, Network, Obstacle, Options, Road, RoadMap, Traffic};
//!
//! let mut map = RoadMap::default();
//! let square = map.add_junction(Junction::at([0.0, 0.0]).with_signals());
//! for end in [[150.0, 0.0], [0.0, 150.0], [-150.0, 0.0]] {
//!     let end = map.add_junction(Junction::at(end));
//!     map.add_road(Road::between(square, end));
//! }
//! let network = Network::new(&map)?;
//!
//! let Gpu { device, queue, .. } = Gpu::new()?;
//! let mut traffic = Traffic::new(&device, &network, 20, &Options::default())?;
//! let mut cars = Crowd::on_buffers(&device, traffic.instances(), traffic.details(), Shape::Car)?;
//!
//! // Each frame, before the world is prepared and drawn:
//! let player = Obstacle::new([40.0, -1.75], 0.0, 4.5, 1.8).moving([8.0, 0.0]);
//! traffic.set_obstacles(&[player])?;
//! traffic.watch(player.position, 50.0)?;
//! let mut encoder = device.create_command_encoder(&Default::default());
//! traffic.advance(&queue, &mut encoder, 1.0 / 60.0);
//! queue.submit([encoder.finish()]);
//! if let Some(update) = traffic.poll() {
//!     println!("{} cars are near, and {:?} has happened", update.cars.len(), update.events);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod map;
mod network;
mod osm;
mod simulation;

pub use error::Error;
pub use map::{Junction, JunctionId, Road, RoadMap, Side, Turn};
pub use network::{Light, Network, Report, RoadPoint, Signal, Stage, StreetId};
pub use simulation::{
    CarId, CarState, Density, Event, Hitter, NewCar, Obstacle, Options, Pose, Traffic, Update, Vehicle,
};

/// The seconds in a step of the simulation. The network times its signals in steps too.
const STEP: f32 = 0.25;
