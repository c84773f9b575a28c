use std::path::PathBuf;

use clap::{
    Parser,
    builder::{PossibleValuesParser, TypedValueParser},
    value_parser,
};
use marquetry_traffic::{Obstacle, Side};

/// Drives cars round a town on the GPU
#[derive(Parser)]
#[command(version, max_term_width = 110)]
#[command(after_help = "\
Examples:
  marquetry-traffic grid:6 --cars 600
  marquetry-traffic krems.osm.gz --cars 400 --model car.glb --model bus=bus.glb --drive
  marquetry-traffic town.osm.pbf --cars 400 --headless --seconds 3600 --trace cars.csv --json
  marquetry-traffic grid:6 --obstacle 300,194.75,0,4.5,1.8 --look-at 300,200 --screenshot wreck.png

In the window: drag to pan, drag with the right button to turn, and use the wheel to zoom. Click a car to follow it.
Space pauses, + and - change the speed, F follows the next car, H shows the whole map, and Escape quits.
With --drive: the arrows, or W, A, S and D, drive. Space hands the car back, and takes it over again.")]
pub(crate) struct Args {
    /// An .osm, .osm.gz or .osm.pbf file, or grid:N for N by N junctions with signals
    #[arg(value_name = "MAP|grid:N")]
    pub(crate) map: PathBuf,

    /// How many cars drive [default: a tenth of what the roads hold]
    #[arg(long, value_name = "N")]
    pub(crate) cars: Option<u32>,

    /// The same seed gives the same run on one adapter
    #[arg(long, value_name = "K", default_value_t = 0)]
    pub(crate) seed: u64,

    /// The side that cars keep to [default: as the map's roundabouts turn, or else right]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(["left", "right"]).map(side))]
    pub(crate) side: Option<Side>,

    /// Park a box in the cars' way, in metres and radians as in the trace. Repeat it for more
    #[arg(long, value_name = "X,Y,HEADING,LENGTH,WIDTH", allow_hyphen_values = true, value_parser = obstacle)]
    pub(crate) obstacle: Vec<Obstacle>,

    /// Take the wheel of a car, by keyboard: the one that --follow names, or else the first
    #[arg(long, conflicts_with_all = ["headless", "json", "trace", "screenshot", "export_roads", "look_at", "yaw"])]
    pub(crate) drive: bool,

    /// Open no window. --trace, --json, --screenshot and --export-roads imply it
    #[arg(long)]
    pub(crate) headless: bool,

    /// The simulated seconds to run for, or to skip before a window opens [default: 60, or 0 for a window]
    #[arg(long, value_name = "S", value_parser = value_parser!(u32).range(..=10_000_000))]
    pub(crate) seconds: Option<u32>,

    /// Write where every car is in every second, as CSV
    #[arg(long, value_name = "FILE.csv")]
    pub(crate) trace: Option<PathBuf>,

    /// Print the summary as JSON
    #[arg(long)]
    pub(crate) json: bool,

    /// Save a picture of the last moment
    #[arg(long, value_name = "FILE.png")]
    pub(crate) screenshot: Option<PathBuf>,

    /// Save the roads as a glTF model, in which the map's x and y are x and -z
    #[arg(long, value_name = "FILE.glb")]
    pub(crate) export_roads: Option<PathBuf>,

    /// Replace a file in the way that this command has not written. An input is never replaced
    #[arg(long)]
    pub(crate) force: bool,

    /// Draw a kind of vehicle as this glTF model, which faces +Z. The kinds are car, small, van and bus; with none it is
    /// for car and small. Repeat it for more
    #[arg(long, value_name = "[KIND=]FILE.glb")]
    pub(crate) model: Vec<PathBuf>,

    /// Start by following this car, counted from 0
    #[arg(long, value_name = "CAR", help_heading = "Camera")]
    pub(crate) follow: Option<u32>,

    /// The point of the map to look at [default: where most cars are]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = numbers::<2>)]
    #[arg(conflicts_with = "follow", help_heading = "Camera")]
    pub(crate) look_at: Option<[f32; 2]>,

    /// How many metres away the camera is
    #[arg(long, value_name = "M", value_parser = within(8.0, 400_000.0), help_heading = "Camera")]
    pub(crate) distance: Option<f32>,

    /// The degrees that it is turned to the left from looking north
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = within(-360.0, 360.0))]
    #[arg(help_heading = "Camera")]
    pub(crate) yaw: Option<f32>,

    /// The degrees that it looks down
    #[arg(long, value_name = "DEGREES", value_parser = within(5.0, 90.0), help_heading = "Camera")]
    pub(crate) pitch: Option<f32>,
}

impl Args {
    pub(crate) fn opens_window(&self) -> bool {
        !self.headless && !self.json && self.outputs().next().is_none()
    }

    pub(crate) fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.trace.iter().chain(&self.screenshot).chain(&self.export_roads)
    }
}

fn side(name: String) -> Side {
    if name.eq_ignore_ascii_case("left") { Side::Left } else { Side::Right }
}

fn obstacle(text: &str) -> Result<Obstacle, String> {
    let [x, y, heading, length, width] = numbers(text)?;
    if [length, width].iter().any(|side| !(0.0..=Obstacle::MAX_SIDE).contains(side)) {
        return Err(format!("its length and its width must be from 0 to {} m", Obstacle::MAX_SIDE));
    }
    Ok(Obstacle::new([x, y], heading, length, width))
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let number = |word: &str| word.trim().parse().ok().filter(|number: &f32| number.is_finite());
    let all: Option<Vec<f32>> = text.split(',').map(number).collect();
    all.and_then(|all| all.try_into().ok()).ok_or(format!("it must be {N} numbers with commas between them"))
}

fn within(least: f32, most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or(format!("it must be a number from {least} to {most}"))
    }
}
