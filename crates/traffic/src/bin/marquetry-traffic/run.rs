//! Driving with nothing on screen.

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use anyhow::Result;
use marquetry_gpu::Gpu;
use marquetry_traffic::{CarState, Traffic};

use crate::{
    output::{FIRST_COLUMNS, Outputs},
    shapes::KINDS,
};

/// The car updates in one submission. Systems reset a GPU that is busy with one for seconds.
const BATCH: u32 = 1 << 22;

/// Runs for so many simulated seconds, and returns the time that the steps alone took.
pub(crate) fn run(gpu: &Gpu, traffic: &mut Traffic, seconds: u32, mut trace: Option<&mut Outputs>) -> Result<Duration> {
    let steps_a_second = traffic.step_seconds().recip() as u32;
    let stride = if trace.is_some() { 1 } else { (BATCH / steps_a_second / traffic.count().max(1)).clamp(1, 100) };
    let mut busy = Duration::ZERO;
    if let Some(trace) = &mut trace {
        trace.write_trace(|file| writeln!(file, "{FIRST_COLUMNS},height,pitch,speed,kind"))?;
    }
    for second in (0..seconds).step_by(stride as usize) {
        let start = Instant::now();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        traffic.step(&mut encoder, stride.min(seconds - second) * steps_a_second);
        gpu.queue.submit([encoder.finish()]);
        gpu.wait()?;
        busy += start.elapsed();
        if let Some(trace) = &mut trace {
            let cars = traffic.read(gpu)?;
            trace.write_trace(|file| write_rows(file, second + 1, &cars))?;
        }
    }
    Ok(busy)
}

fn write_rows(file: &mut dyn Write, second: u32, cars: &[CarState]) -> io::Result<()> {
    cars.iter().try_for_each(
        |CarState { id, kind, position: [x, y], heading, length, width, level, height, pitch, speed, .. }| {
            write!(file, "{second},{},{x:.2},{y:.2},{heading:.3},{length},{width},{level},", id.index())?;
            writeln!(file, "{height:.2},{pitch:.3},{speed:.2},{}", KINDS[*kind])
        },
    )
}
