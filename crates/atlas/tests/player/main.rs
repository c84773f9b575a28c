//! Playing animations.

mod limits;
mod model;
mod vectors;

use marquetry_atlas::{Animation, Atlas, ClipId, Clips, Direction, Event, Frame, Sprite};

/// An animation whose every frame fires an event, named after the animation and the frame's index.
fn animation(name: &str, direction: Direction, repeat: u32, durations: &[u32]) -> Animation {
    let frames = durations.iter().enumerate().map(|(index, &ms)| {
        let mut frame = Frame::new("sprite", ms);
        frame.events.push(Event::new(format!("{name}{index}"), None));
        frame
    });
    let mut animation = Animation::new(name, frames.collect());
    (animation.direction, animation.repeat) = (direction, repeat);
    animation
}

fn prepare(animations: &[Animation]) -> (Clips, Vec<ClipId>) {
    let mut atlas = Atlas::default();
    atlas.sprites.push(Sprite::new("sprite", [8, 8]));
    atlas.animations = animations.to_vec();
    let clips = Clips::new(&atlas).unwrap();
    let ids = animations.iter().map(|animation| clips.id(&animation.name).unwrap()).collect();
    (clips, ids)
}
