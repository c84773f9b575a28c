//! Times frames at counts from a thousand to a million.

use std::time::Instant;

use anyhow::Result;
use marquetry_gpu::{Gpu, Offscreen, Shape, window::Scene};
use serde_json::json;

use crate::{TARGET, Town, Traffic};

const WARM_UP: usize = 3;
const FRAMES: usize = 31;

pub(crate) fn run(as_json: bool) -> Result<()> {
    let gpu = Gpu::new()?;
    let canvas = Offscreen::new(&gpu.device, [960, 600], TARGET.with_samples(1));
    let mut rows = Vec::new();
    if !as_json {
        println!("{}\n{:>9} {:>10} {:>10} {:>11}", gpu.describe(), "cars", "draw calls", "CPU", "whole frame");
    }
    for cars in [1_000, 10_000, 100_000, 1_000_000] {
        let mut traffic = Traffic::new(&gpu, canvas.target(), Town::for_cars(cars), Shape::Car)?;
        let (mut submitted, mut finished) = (Vec::new(), Vec::new());
        for frame in 0..WARM_UP + FRAMES {
            let start = Instant::now();
            traffic.draw(&gpu, &canvas, frame as f32 / 60.0);
            submitted.push(start.elapsed().as_secs_f64() * 1e3);
            gpu.wait()?;
            finished.push(start.elapsed().as_secs_f64() * 1e3);
        }
        let [cpu, frame] = [submitted, finished].map(|mut times| median(&mut times[WARM_UP..]));
        let draws = traffic.world.draw_calls();
        rows.push(json!({ "cars": cars, "draws": draws, "cpu_ms": cpu, "frame_ms": frame }));
        if !as_json {
            println!("{cars:>9} {draws:>10} {cpu:>7.2} ms {frame:>8.1} ms");
        }
    }
    if as_json {
        println!("{}", json!({ "adapter": gpu.describe(), "rows": rows }));
    }
    Ok(())
}

fn median(times: &mut [f64]) -> f64 {
    *times.select_nth_unstable_by(times.len() / 2, f64::total_cmp).1
}
