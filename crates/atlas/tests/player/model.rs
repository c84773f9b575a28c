//! Holds the player to a naive one, which lists every frame that it will show and ticks through them.

use std::time::Duration;

use fastrand::Rng;
use marquetry_atlas::{Animation, Direction, Player, Switch};

use crate::{animation, prepare};

/// The frames of all passes, or of one lap of a loop, each with the millisecond at which it begins.
struct Script {
    name: String,
    frames: Vec<(usize, u64)>,
    length: u64,
    loops: bool,
}

impl Script {
    fn new(animation: &Animation) -> Self {
        let takes_time = animation.frames.iter().any(|frame| frame.ms > 0);
        let loops = takes_time && animation.repeat == 0;
        let mut pass: Vec<usize> = (0..animation.frames.len()).collect();
        if matches!(animation.direction, Direction::Reverse | Direction::PingPongReverse) {
            pass.reverse();
        }
        let bounces = pass.len() > 1 && matches!(animation.direction, Direction::PingPong | Direction::PingPongReverse);
        let mut order = pass.clone();
        if loops && bounces {
            order.extend(pass[1..pass.len() - 1].iter().rev());
        }
        for _ in 1..if takes_time { animation.repeat } else { 1 } {
            if bounces {
                pass.reverse();
            }
            order.extend(&pass[usize::from(bounces)..]);
        }
        let (mut frames, mut length) = (Vec::new(), 0);
        for frame in order {
            frames.push((frame, length));
            length += u64::from(animation.frames[frame].ms);
        }
        Self { name: animation.name.clone(), frames, length, loops }
    }

    fn boundaries(&self) -> impl Iterator<Item = u64> {
        self.frames.iter().map(|&(_, begins)| begins).chain([self.length])
    }
}

struct Model<'a> {
    scripts: &'a [Script],
    clip: usize,
    time: u64,
    /// Whether the frames that begin at `time` have yet to fire.
    fresh: bool,
    request: Option<(usize, Switch, bool)>,
    events: Vec<String>,
}

impl<'a> Model<'a> {
    fn script(&self) -> &'a Script {
        &self.scripts[self.clip]
    }

    fn frame(&self) -> Option<usize> {
        self.script().frames.iter().rfind(|&&(_, begins)| begins <= self.time).map(|&(frame, _)| frame)
    }

    fn seek(&mut self, time: u64) {
        let Script { length, loops, .. } = *self.script();
        (self.time, self.fresh) = (if loops { time % length } else { time.min(length) }, true);
    }

    fn switch(&mut self, clip: usize, when: Switch, in_phase: bool) {
        self.request = Some((clip, when, in_phase));
        if clip == self.clip && self.script().loops {
            self.request = None;
        } else if when == Switch::Now {
            self.take_request();
        }
    }

    fn advance(&mut self, ms: u64) {
        if self.fresh || self.time == self.script().length {
            self.settle();
        }
        for _ in 0..ms {
            if self.time < self.script().length {
                (self.time, self.fresh) = (self.time + 1, true);
                let at_boundary = self.script().boundaries().any(|boundary| boundary == self.time);
                let before_end = self.time < self.script().length;
                if at_boundary && before_end && matches!(self.request, Some((_, Switch::NextFrame, _))) {
                    self.take_request();
                }
                self.settle();
            }
        }
    }

    /// Does all that is due at this instant.
    fn settle(&mut self) {
        let script = self.script();
        if std::mem::take(&mut self.fresh) {
            let begun = script.frames.iter().filter(|&&(_, begins)| begins == self.time);
            self.events.extend(begun.map(|(frame, _)| format!("{}{frame}", script.name)));
        }
        if self.time == script.length && (self.request.is_some() || script.loops) {
            self.time = 0;
            self.fresh = true;
            self.take_request();
            self.settle();
        }
    }

    fn take_request(&mut self) {
        let Some((clip, _, in_phase)) = self.request.take() else { return };
        let (old, new) = (self.script(), &self.scripts[clip]);
        let mut start = 0;
        if in_phase && self.time < old.length {
            let phase = self.time * new.length * 1_000_000 / old.length;
            let distance = |boundary: u64| (boundary * 1_000_000).abs_diff(phase);
            start = new.boundaries().min_by_key(|&boundary| (distance(boundary), u64::MAX - boundary)).unwrap();
        }
        self.clip = clip;
        self.seek(start);
    }
}

fn random_animation(name: &str, rng: &mut Rng) -> Animation {
    let directions = [Direction::Forward, Direction::Reverse, Direction::PingPong, Direction::PingPongReverse];
    let durations: Vec<_> = (0..rng.usize(..6)).map(|_| rng.u32(..10).saturating_sub(2)).collect();
    animation(name, rng.choice(directions).unwrap(), rng.u32(..7).saturating_sub(2), &durations)
}

#[test]
fn the_player_agrees_with_a_naive_one() {
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let animations = ["a", "b", "c"].map(|name| random_animation(name, &mut rng));
        let (clips, ids) = prepare(&animations);
        let scripts = animations.each_ref().map(Script::new);
        let mut player = Player::new(&clips, ids[0]);
        let mut model = Model { scripts: &scripts, clip: 0, time: 0, fresh: true, request: None, events: Vec::new() };
        let (mut speed, mut paused) = (1, false);

        for step in 0..100 {
            let mut events = Vec::new();
            let longest = rng.choice([3, 10, 100]).unwrap();
            let ms = rng.u64(..longest);
            match rng.u32(..16) {
                0 => {
                    player.seek(&clips, Duration::from_millis(ms));
                    model.seek(ms);
                }
                1 => {
                    (speed, paused) = (rng.u64(..4), rng.u32(..4) == 0);
                    player.set_speed(speed as f32);
                    player.set_paused(paused);
                }
                2..=5 => {
                    let when = rng.choice([Switch::NextFrame, Switch::Now, Switch::ClipEnd]).unwrap();
                    // In phase and at once lands between milliseconds, where the model cannot follow.
                    let (clip, in_phase) = (rng.usize(..ids.len()), when != Switch::Now && rng.bool());
                    let switch = if in_phase { Player::switch_in_phase } else { Player::switch };
                    switch(&mut player, &clips, ids[clip], when);
                    model.switch(clip, when, in_phase);
                }
                _ => {
                    events.extend(player.advance(&clips, Duration::from_millis(ms)).map(|event| event.name.clone()));
                    if !paused {
                        model.advance(ms * speed);
                    }
                }
            }
            let place = format!("seed {seed}, step {step}");
            assert_eq!(events, std::mem::take(&mut model.events), "{place}");
            assert_eq!(player.clip(), ids[model.clip], "{place}");
            assert_eq!(player.next_clip(), model.request.map(|(clip, ..)| ids[clip]), "{place}");
            assert_eq!(player.time(&clips), Duration::from_millis(model.time), "{place}");
            assert_eq!(player.pose(&clips).map(|pose| pose.frame_index()), model.frame(), "{place}");
            assert_eq!(player.is_finished(&clips), model.time == model.script().length, "{place}");
        }
    }
}
