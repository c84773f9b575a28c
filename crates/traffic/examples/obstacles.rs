//! Times a step of 11,000 cars, alone and with 1,000 moving obstacles and a query in each frame. It prints JSON.

use std::{error::Error, time::Instant};

use glam::Vec2;
use marquetry_gpu::Gpu;
use marquetry_traffic::{Network, Obstacle, Options, RoadMap, Traffic};

const CARS: u32 = 11_000;
const OBSTACLES: u32 = 1000;
const WALKING_SPEED: f32 = 1.4;
/// The two towns take turns, so that a busy moment of the machine is shared.
const ROUNDS: usize = 21;
const STEPS_A_ROUND: u32 = 40;

fn main() -> Result<(), Box<dyn Error>> {
    let (gpu, network) = (Gpu::new()?, Network::new(&RoadMap::grid(30)?)?);
    let town = |cars: u32| Traffic::new(&gpu.device, &network, cars, &Options::default());
    // People walk along the lanes, from where so many cars would have started.
    let walk = |at: [f32; 2], heading: f32| {
        Obstacle::new(at, heading, 0.6, 0.6).moving((WALKING_SPEED * Vec2::from_angle(heading)).into())
    };
    let mut walkers: Vec<Obstacle> =
        town(OBSTACLES)?.read(&gpu)?.iter().map(|car| walk(car.position, car.heading)).collect();

    let (mut plain, mut played) = (town(CARS)?, town(CARS)?);
    let mut rounds = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        rounds[0].push(milliseconds_a_step(&gpu, &mut plain, |_| Ok(()))?);
        rounds[1].push(milliseconds_a_step(&gpu, &mut played, |traffic| {
            for walker in &mut walkers {
                walker.position =
                    (Vec2::from(walker.position) + traffic.step_seconds() * Vec2::from(walker.velocity)).into();
            }
            traffic.poll();
            traffic.set_obstacles(&walkers)?;
            traffic.watch([2900.0, 2900.0], 300.0)
        })?);
    }
    let [plain, played] = rounds.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
    println!(r#"{{"plain_ms": {plain}, "played_ms": {played}}}"#);
    Ok(())
}

/// Each frame is one step long, and is recorded while the GPU works on the one before.
fn milliseconds_a_step(
    gpu: &Gpu,
    traffic: &mut Traffic,
    mut play: impl FnMut(&mut Traffic) -> Result<(), marquetry_traffic::Error>,
) -> Result<f64, Box<dyn Error>> {
    let start = Instant::now();
    for _ in 0..STEPS_A_ROUND {
        play(traffic)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        traffic.advance(&gpu.queue, &mut encoder, traffic.step_seconds());
        gpu.wait()?;
        gpu.queue.submit([encoder.finish()]);
    }
    gpu.wait()?;
    Ok(1000.0 * start.elapsed().as_secs_f64() / f64::from(STEPS_A_ROUND))
}
