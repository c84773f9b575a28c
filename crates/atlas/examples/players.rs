//! Times 100,000 players on one thread: `cargo run --release -p marquetry-atlas --example players`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use fastrand::Rng;
use marquetry_atlas::{Animation, Atlas, Clips, Direction, Error, Event, Frame, Player, Sprite, Switch};

const PLAYERS: usize = 100_000;
const CLIPS: usize = 64;
const STEPS: usize = 600;
const STEP: Duration = Duration::from_nanos(1_000_000_000 / 60);

fn main() -> Result<(), Error> {
    let mut rng = Rng::with_seed(1);
    let atlas = mixed_atlas(&mut rng);
    let clips = Clips::new(&atlas)?;
    let ids: Vec<_> = atlas.animations.iter().filter_map(|animation| clips.id(&animation.name)).collect();
    let mut players: Vec<_> = (0..PLAYERS).map(|_| Player::new(&clips, ids[rng.usize(..CLIPS)])).collect();
    for player in &mut players {
        player.seek(&clips, clips.duration(player.clip()).mul_f32(rng.f32()));
        player.set_speed(0.75 + rng.f32() / 2.0);
    }

    let (mut times, mut events) = (Vec::new(), 0);
    for _ in 0..STEPS {
        // The game's part, which is not timed: whoever has finished asks for another clip.
        for player in players.iter_mut().filter(|player| player.is_finished(&clips)) {
            player.switch(&clips, ids[rng.usize(..CLIPS)], Switch::NextFrame);
        }
        let start = Instant::now();
        events += step(&mut players, &clips, black_box(STEP));
        times.push(start.elapsed());
    }

    times.sort();
    let [best, median, slow] = [0, STEPS / 2, STEPS * 95 / 100].map(|rank| times[rank].as_secs_f64() * 1e3);
    println!("{PLAYERS} players of {} bytes on {CLIPS} clips, {} events a step", size_of::<Player>(), events / STEPS);
    println!("a step of 1/60 s: median {median:.3} ms, best {best:.3} ms, 95th percentile {slow:.3} ms");
    Ok(())
}

/// Advances every player, and counts the events.
fn step(players: &mut [Player], clips: &Clips, elapsed: Duration) -> usize {
    players.iter_mut().map(|player| player.advance(clips, elapsed).map(black_box).count()).sum()
}

/// Clips of 4 to 12 frames at about 12 a second, in every direction. A quarter of them end.
fn mixed_atlas(rng: &mut Rng) -> Atlas {
    let directions = [Direction::Forward, Direction::Reverse, Direction::PingPong, Direction::PingPongReverse];
    let mut atlas = Atlas::default();
    for clip in 0..CLIPS {
        let mut animation = Animation::new(clip.to_string(), Vec::new());
        animation.direction = directions[clip % directions.len()];
        animation.repeat = if clip < CLIPS / 4 { rng.u32(1..=3) } else { 0 };
        for index in 0..rng.usize(4..=12) {
            let mut frame = Frame::new(format!("{clip}/{index}"), rng.u32(50..=120));
            frame.events.extend((index % 4 == 1).then(|| Event::new("step", None)));
            atlas.sprites.push(Sprite::new(&frame.sprite, [48, 48]));
            animation.frames.push(frame);
        }
        atlas.animations.push(animation);
    }
    atlas
}
