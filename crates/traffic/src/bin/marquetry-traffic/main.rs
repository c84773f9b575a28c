//! The `marquetry-traffic` command. Data goes to standard output, and messages to standard error.

mod args;
mod captions;
mod drive;
mod output;
mod progress;
mod roads_model;
mod run;
mod shapes;
mod town;
mod viewer;

use std::{
    io::{self, Write},
    path::Path,
    process::ExitCode,
    time::Duration,
};

use anyhow::{Result, anyhow};
use clap::{CommandFactory, Parser, error::ErrorKind};
use marquetry_gpu::{
    Gpu, Offscreen,
    window::{self, Scene},
};
use marquetry_pixels::{PngKind, encode_png};
use marquetry_traffic::{Network, Obstacle, Options, RoadMap, Side, Traffic};
use serde_json::json;

use crate::{
    args::Args,
    drive::Driver,
    output::Outputs,
    shapes::Shapes,
    town::{TARGET, Town},
    viewer::Viewer,
};

const SIZE: [u32; 2] = [1280, 800];

fn main() -> ExitCode {
    let Err(error) = start(&Args::parse()) else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    tell(&format!("error: {error}"));
    ExitCode::FAILURE
}

fn start(args: &Args) -> Result<()> {
    let shapes = Shapes::open(&args.model)?;
    let mut outputs = Outputs::new(args, shapes.files())?;
    let mut map = read_map(&args.map)?;
    map.side = args.side.unwrap_or(map.side);
    let network = progress::lay_out(&map).map_err(about(&args.map))?;
    describe(&args.map, &map, &network);
    for Obstacle { position: [x, y], .. } in
        args.obstacle.iter().filter(|it| network.nearest(it.position, None).is_none())
    {
        tell(&format!("note: no road is near the obstacle at {x},{y}"));
    }

    let mut options = Options::default();
    (options.seed, options.obstacles) = (args.seed, args.obstacle.clone());
    let cars = args.cars.unwrap_or_else(|| Traffic::capacity(&network, &options).div_ceil(10));
    if args.follow.is_some_and(|car| car >= cars) {
        wrong_usage(&format!("--follow needs a car below {cars}"));
    }
    let traffic = |gpu: &Gpu| Traffic::new(&gpu.device, &network, cars, &options).map_err(about(&args.map));
    let town = |gpu: &Gpu, traffic: &Traffic| {
        Town::new(gpu, &network, traffic, &shapes, &args.obstacle, map.credit.as_deref())
    };

    if args.opens_window() {
        let prepare = |gpu: &Gpu| -> Result<_> {
            let mut traffic = traffic(gpu)?;
            run::run(gpu, &mut traffic, args.seconds.unwrap_or(0), None)?;
            Ok((town(gpu, &traffic)?, traffic))
        };
        return if args.drive {
            show(|gpu| prepare(gpu).and_then(|(town, traffic)| Driver::new(gpu, town, traffic, args)))
        } else {
            show(|gpu| prepare(gpu).and_then(|(town, traffic)| Viewer::new(gpu, town, traffic, args)))
        };
    }

    let gpu = Gpu::new()?;
    let mut traffic = traffic(&gpu)?;
    let seconds = args.seconds.unwrap_or(60);
    let busy = run::run(&gpu, &mut traffic, seconds, outputs.as_mut().filter(|_| args.trace.is_some()))?;
    let summary = summarise(&gpu, &network, &traffic, seconds, busy)?;
    let mut files = Vec::new();
    if let Some(path) = &args.screenshot {
        let canvas = Offscreen::new(&gpu.device, SIZE, TARGET)?;
        Viewer::new(&gpu, town(&gpu, &traffic)?, traffic, args)?.draw(&gpu, &canvas, 0.0);
        files.push((path, encode_png(&canvas.read(&gpu)?, PngKind::Picture)?));
    }
    if let Some(path) = &args.export_roads {
        files.push((path, roads_model::encode(&network, map.credit.as_deref()).map_err(about(path))?));
    }
    outputs.map(|outputs| outputs.finish(&files)).transpose()?;
    if args.json {
        return Ok(writeln!(io::stdout(), "{summary}")?);
    }
    let [arrivals, wait, updates] = ["arrivals", "longest_wait_s", "updates_per_s"].map(|key| &summary[key]);
    tell(&format!("{cars} cars in {seconds} s: {arrivals} arrivals, and the longest wait was {wait} s"));
    tell(&format!("{updates} car updates a second on {}", gpu.describe()));
    Ok(())
}

fn show<S: Scene>(make: impl FnOnce(&Gpu) -> Result<S>) -> Result<()> {
    window::run("Marquetry Traffic", SIZE, TARGET, make).map_err(|error| match error.downcast_ref() {
        Some(marquetry_gpu::DeviceError::Window(_)) => anyhow!("{error}, or use --headless or --screenshot"),
        _ => error,
    })
}

fn read_map(path: &Path) -> Result<RoadMap> {
    let name = path.to_string_lossy().trim().to_lowercase();
    let Some(side) = name.strip_prefix("grid:") else { return RoadMap::read_osm(path).map_err(about(path)) };
    RoadMap::grid(side.trim().parse().unwrap_or(0)).or_else(|error| wrong_usage(&format!("{name}: {error}")))
}

fn describe(path: &Path, map: &RoadMap, network: &Network) {
    let (report, side) = (network.report(), if map.side == Side::Left { "left" } else { "right" });
    let (junctions, signalled, kilometres) =
        (report.junctions, report.signalled_junctions, report.lane_metres / 1000.0);
    tell(&format!(
        "{}: {junctions} junctions, {signalled} with signals, and {kilometres:.1} km of lanes, driven on the {side}",
        path.display()
    ));
    let (merged, dropped, lost) = (report.merged_roads, report.dropped_roads, report.dropped_metres / 1000.0);
    let notes = [
        (merged > 0).then(|| format!("{merged} of its stretches are too short to wait on, and lie inside junctions")),
        (dropped > 0).then(|| {
            format!("{dropped} of its roads ({lost:.1} km) are dropped, since cars could not both reach and leave them")
        }),
    ];
    map.notes.iter().chain(notes.iter().flatten()).for_each(|note| tell(&format!("note: {note}")));
}

fn summarise(
    gpu: &Gpu,
    network: &Network,
    traffic: &Traffic,
    seconds: u32,
    busy: Duration,
) -> Result<serde_json::Value> {
    let (cars, report) = (traffic.read(gpu)?, network.report());
    let steps_a_second = traffic.steps() as f64 / busy.as_secs_f64().max(1e-9);
    Ok(json!({
        "cars": cars.len(),
        "seconds": seconds,
        "steps": traffic.steps(),
        "arrivals": cars.iter().map(|car| u64::from(car.arrivals)).sum::<u64>(),
        "longest_wait_s": cars.iter().map(|car| car.longest_wait).fold(0.0, f32::max),
        "updates_per_s": (steps_a_second * cars.len() as f64) as u64,
        "steps_per_s": steps_a_second,
        "adapter": gpu.describe(),
        "junctions": report.junctions,
        "lane_km": report.lane_metres / 1000.0,
        "merged_roads": report.merged_roads,
        "dropped_roads": report.dropped_roads,
    }))
}

fn about<E: ToString>(path: &Path) -> impl Fn(E) -> anyhow::Error {
    move |error| anyhow!("{}: {}", path.display(), error.to_string())
}

fn wrong_usage(message: &str) -> ! {
    Args::command().error(ErrorKind::InvalidValue, message).exit()
}

/// A message that nobody hears is no failure.
fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}
