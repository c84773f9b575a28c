//! Times `marquetry-aseprite` and `asefile` on one file, from its bytes to every frame's pixels, and prints JSON.

use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, fs, panic};

use asefile::AsepriteFile;
use marquetry_aseprite::Document;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Reader = fn(&[u8]) -> Result<usize>;

const MIN_ROUNDS: usize = 15;
const MIN_TIME: Duration = Duration::from_millis(100);

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [file] = arguments.as_slice() else {
        eprintln!("usage: aseprite-readers FILE");
        return ExitCode::from(2);
    };
    let outcome = fs::read(file).map_err(Into::into).and_then(|bytes| run(&bytes));
    if outcome.inspect_err(|error| eprintln!("error: {error}")).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(bytes: &[u8]) -> Result<()> {
    let frames = marquetry(bytes)?;
    // The peer panics on some files that it does not support.
    if !panic::catch_unwind(|| asefile(bytes).is_ok()).unwrap_or(false) {
        println!("null");
        return Ok(());
    }

    // Taking turns exposes both to the same disturbances.
    let (mut ours, mut peer) = (Vec::new(), Vec::new());
    let start = Instant::now();
    while ours.len() < MIN_ROUNDS || start.elapsed() < MIN_TIME {
        ours.push(time(marquetry, bytes)?);
        peer.push(time(asefile, bytes)?);
    }
    println!("{}", serde_json::json!({ "frames": frames, "seconds": median(ours), "peer_seconds": median(peer) }));
    Ok(())
}

fn time(reader: Reader, bytes: &[u8]) -> Result<Duration> {
    let start = Instant::now();
    reader(black_box(bytes))?;
    Ok(start.elapsed())
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64()
}

fn marquetry(bytes: &[u8]) -> Result<usize> {
    let document = Document::parse(bytes)?;
    for frame in 0..document.frames().len() {
        black_box(document.compose(frame, |layer| document.is_shown(layer))?);
    }
    Ok(document.frames().len())
}

fn asefile(bytes: &[u8]) -> Result<usize> {
    let file = AsepriteFile::read(bytes)?;
    for frame in 0..file.num_frames() {
        black_box(file.frame(frame).image());
    }
    Ok(file.num_frames() as usize)
}
