//! Runs `docs/player-vectors.json`.

use std::hint::black_box;
use std::time::Duration;

use marquetry_atlas::{Atlas, Clips, Event, Player, Rect, Switch};
use serde::Deserialize;

#[derive(Deserialize)]
struct Vectors {
    atlas: serde_json::Value,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    play: String,
    steps: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Step {
    advance: Option<f64>,
    times: Option<u32>,
    seek: Option<f64>,
    speed: Option<f32>,
    paused: Option<bool>,
    switch: Option<String>,
    when: Option<String>,
    in_phase: bool,

    events: Vec<String>,
    clip: Option<String>,
    frame: Option<usize>,
    sprite: Option<String>,
    time: Option<f64>,
    finished: Option<bool>,
    mirrored: bool,
    boxes: Option<Vec<(String, Rect)>>,
    points: Option<Vec<(String, [f32; 2])>>,
}

#[test]
fn the_player_follows_the_vectors() {
    let (atlas, clips, cases) = load();
    for case in cases {
        let mut player = Player::new(&clips, clips.id(&case.play).unwrap());
        for (index, step) in case.steps.iter().enumerate() {
            let place = format!("{}, step {index}", case.name);
            let mut events = Vec::new();
            step.act(&mut player, &clips, |event| events.push(label(event)));
            assert_eq!(events, step.events, "{place}");
            step.check(&player, &clips, &atlas, &place);
        }
    }
}

#[test]
fn playing_allocates_nothing() {
    let (_, clips, cases) = load();
    assert_eq!(allocation_counter::measure(|| drop(black_box(Box::new(0)))).count_total, 1);
    let allocations = allocation_counter::measure(|| {
        for case in &cases {
            let mut player = Player::new(&clips, clips.id(&case.play).unwrap());
            for step in &case.steps {
                step.act(&mut player, &clips, |event| _ = black_box(event));
                if let Some(pose) = player.pose(&clips) {
                    black_box((pose.sprite_name(), pose.mirrored().boxes().last(), pose.mirrored().points().last()));
                }
            }
        }
    });
    assert_eq!(allocations.count_total, 0);
}

impl Step {
    fn act(&self, player: &mut Player, clips: &Clips, mut on_event: impl FnMut(&Event)) {
        if let Some(elapsed) = self.advance {
            for _ in 0..self.times.unwrap_or(1) {
                player.advance(clips, duration(elapsed)).for_each(&mut on_event);
            }
        } else if let Some(time) = self.seek {
            player.seek(clips, duration(time));
        } else if let Some(speed) = self.speed {
            player.set_speed(speed);
        } else if let Some(paused) = self.paused {
            player.set_paused(paused);
        } else if let Some(name) = &self.switch {
            let when = match self.when.as_deref() {
                None | Some("next_frame") => Switch::default(),
                Some("now") => Switch::Now,
                Some("clip_end") => Switch::ClipEnd,
                Some(other) => panic!("{other} is no kind of switch"),
            };
            let switch = if self.in_phase { Player::switch_in_phase } else { Player::switch };
            switch(player, clips, clips.id(name).unwrap(), when);
        }
    }

    fn check(&self, player: &Player, clips: &Clips, atlas: &Atlas, place: &str) {
        let pose = player.pose(clips).map(|pose| if self.mirrored { pose.mirrored() } else { pose });
        if let Some(clip) = &self.clip {
            assert_eq!(Some(player.clip()), clips.id(clip), "{place}");
        }
        if let Some(frame) = self.frame {
            assert_eq!(pose.unwrap().frame_index(), frame, "{place}");
        }
        if let Some(sprite) = &self.sprite {
            assert_eq!(pose.map_or("", |pose| pose.sprite_name()), sprite, "{place}");
            assert_eq!(pose.map_or("", |pose| &atlas.sprites[pose.sprite_index()].name), sprite, "{place}");
        }
        if let Some(time) = self.time {
            assert_eq!(player.time(clips), duration(time), "{place}");
        }
        if let Some(finished) = self.finished {
            assert_eq!(player.is_finished(clips), finished, "{place}");
        }
        if let Some(boxes) = &self.boxes {
            assert_eq!(&owned(pose.unwrap().boxes()), boxes, "{place}");
        }
        if let Some(points) = &self.points {
            assert_eq!(&owned(pose.unwrap().points()), points, "{place}");
        }
    }
}

fn load() -> (Atlas, Clips, Vec<Case>) {
    let vectors: Vectors = serde_json::from_str(include_str!("../../../../docs/player-vectors.json")).unwrap();
    let atlas = Atlas::from_json(vectors.atlas.to_string().as_bytes()).unwrap();
    let clips = Clips::new(&atlas).unwrap();
    (atlas, clips, vectors.cases)
}

fn duration(ms: f64) -> Duration {
    Duration::from_nanos((ms * 1e6).round() as u64)
}

fn label(event: &Event) -> String {
    match &event.argument {
        Some(argument) => format!("{}:{argument}", event.name),
        None => event.name.clone(),
    }
}

fn owned<'a, T>(named: impl Iterator<Item = (&'a str, T)>) -> Vec<(String, T)> {
    named.map(|(name, value)| (name.to_owned(), value)).collect()
}
