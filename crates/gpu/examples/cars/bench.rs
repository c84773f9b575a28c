//! Times frames at counts from a thousand to a million.

use std::time::Instant;

use anyhow::Result;
use marquetry_gpu::{Gpu, Offscreen, Shape, window::Scene};
use serde_json::json;

use crate::{TARGET, Town, Traffic};

const COUNTS: [u32; 4] = [1_000, 10_000, 100_000, 1_000_000];
const WARM_UP: usize = 2;
const FRAMES: usize = 15;

/// One count's frames, in milliseconds.
struct Trial {
    traffic: Traffic,
    submitted: Vec<f64>,
    finished: Vec<f64>,
}

pub(crate) fn run(as_json: bool) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Offscreen::new(&gpu.device, [480, 300], TARGET.with_samples(1))?;
    let mut trials = Vec::new();
    for cars in COUNTS {
        let traffic = Traffic::new(&gpu, canvas.target(), Town::for_cars(cars), Shape::Car)?;
        trials.push(Trial { traffic, submitted: Vec::new(), finished: Vec::new() });
    }
    // The counts take turns, so that other load on the machine falls on them alike.
    for frame in 0..WARM_UP + FRAMES {
        for trial in &mut trials {
            let start = Instant::now();
            trial.traffic.draw(&gpu, &canvas, frame as f32 / 60.0);
            trial.submitted.push(start.elapsed().as_secs_f64() * 1e3);
            gpu.wait()?;
            trial.finished.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }

    let mut table =
        format!("{}\n{:>9} {:>10} {:>10} {:>11}", gpu.describe(), "cars", "draw calls", "CPU", "whole frame");
    let mut rows = Vec::new();
    for Trial { traffic, submitted, finished } in trials {
        let (cars, draws) = (traffic.cars.count(), traffic.world.draw_calls());
        let [cpu, frame] = [submitted, finished].map(|mut times| median(&mut times[WARM_UP..]));
        table += &format!("\n{cars:>9} {draws:>10} {cpu:>7.2} ms {frame:>8.1} ms");
        rows.push(json!({ "cars": cars, "draws": draws, "cpu_ms": cpu, "frame_ms": frame }));
    }
    println!("{}", if as_json { json!({ "adapter": gpu.describe(), "rows": rows }).to_string() } else { table });
    Ok(())
}

fn median(times: &mut [f64]) -> f64 {
    *times.select_nth_unstable_by(times.len() / 2, f64::total_cmp).1
}
