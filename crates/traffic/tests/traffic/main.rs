//! Cars on a real adapter. With none, these tests fail.

mod clearance;
mod closures;
mod command;
mod control;
mod density;
mod game;
mod heights;
mod judge;
mod maps;
mod obstacles;
mod physics;
mod restrictions;
mod towns;

use std::sync::LazyLock;

use marquetry_gpu::Gpu;
use marquetry_traffic::{CarState, Traffic};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());

/// The cars after so many more seconds.
fn run(traffic: &mut Traffic, seconds: f32) -> Vec<CarState> {
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    traffic.step(&mut encoder, (seconds / traffic.step_seconds()) as u32);
    GPU.queue.submit([encoder.finish()]);
    traffic.read(&GPU).unwrap()
}
