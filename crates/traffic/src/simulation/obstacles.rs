//! The boxes that the game puts in the cars' way.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{
    CarId, Pose,
    state::{FAR, Footprint},
};
use crate::{Error, STEP};

const MAX_OBSTACLES: usize = 10_000;
/// In metres a second.
pub(super) const MAX_SPEED: f32 = 500.0;
/// An obstacle with a height counts on the roads that are within so many metres of it.
const HEADROOM: f32 = 2.5;

/// A box that cars brake for and steer round: the player, someone on foot, a wreck.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// Its centre on the map, in metres.
    pub position: [f32; 2],
    /// In radians from +x towards +y.
    pub heading: f32,
    /// Along its heading, in metres.
    pub length: f32,
    /// Across it.
    pub width: f32,
    /// On the map, in metres a second.
    pub velocity: [f32; 2],
    /// That of the ground under it. With none it is in the way on a bridge and under it alike.
    pub height: Option<f32>,
}

impl Obstacle {
    /// The greatest length and width, in metres.
    pub const MAX_SIDE: f32 = 100.0;

    /// One that stands.
    pub fn new(position: [f32; 2], heading: f32, length: f32, width: f32) -> Self {
        Self { position, heading, length, width, velocity: [0.0; 2], height: None }
    }

    /// The same with a velocity.
    #[must_use]
    pub fn moving(self, velocity: [f32; 2]) -> Self {
        Self { velocity, ..self }
    }

    pub(super) fn check_all(obstacles: &[Self]) -> Result<(), Error> {
        if obstacles.len() > MAX_OBSTACLES {
            return Err(Error::Invalid(format!("there may be at most {MAX_OBSTACLES} obstacles")));
        }
        let is_sound = |it: &Self| {
            Vec2::from(it.position).is_finite()
                && it.heading.is_finite()
                && it.height.is_none_or(f32::is_finite)
                && [it.length, it.width].iter().all(|side| (0.0..=Self::MAX_SIDE).contains(side))
                && Vec2::from(it.velocity).length() <= MAX_SPEED
        };
        obstacles.iter().position(|it| !is_sound(it)).map_or(Ok(()), |number| {
            let rule = format!(
                "its numbers must be finite, its sides 0 to {} m, and its speed at most {MAX_SPEED} m/s",
                Self::MAX_SIDE
            );
            Err(Error::Invalid(format!("obstacle {number}: {rule}")))
        })
    }

    /// Where it is after so many seconds.
    fn footprint(&self, seconds: f32) -> Footprint {
        Footprint {
            centre: (Vec2::from(self.position) + seconds * Vec2::from(self.velocity)).into(),
            ahead: Vec2::from_angle(self.heading).into(),
            half: [self.length / 2.0, self.width / 2.0],
            heights: self.height.map_or([-FAR, FAR], |height| [height - HEADROOM, height + HEADROOM]),
        }
    }
}

/// Those that the game has given, and after them the cars that it steers.
#[derive(Default)]
pub(super) struct Obstacles {
    given: Vec<Obstacle>,
    /// The steps since they were given, for which they have gone on at their velocity.
    age: u32,
    /// Whether they were given in this frame, which then shows them where they were given.
    is_fresh: bool,
    pub(super) steered: BTreeMap<CarId, (Pose, Obstacle)>,
    /// Whether any has come, gone or moved since this was last taken.
    pub(super) has_changed: bool,
}

impl Obstacles {
    pub(super) fn give(&mut self, obstacles: &[Obstacle]) {
        self.has_changed |= self.given != obstacles;
        obstacles.clone_into(&mut self.given);
        (self.age, self.is_fresh) = (0, true);
    }

    pub(super) fn count_given(&self) -> usize {
        self.given.len()
    }

    pub(super) fn take_step(&mut self) {
        self.age += 1;
        self.has_changed |= self.given.iter().any(|obstacle| obstacle.velocity != [0.0; 2]);
    }

    /// Each as the next step finds it, with its velocity.
    pub(super) fn at_next_step(&self) -> impl Iterator<Item = (Footprint, Vec2)> {
        self.after(self.age)
    }

    /// Each as the frame that ends now shows it.
    pub(super) fn end_frame(&mut self) -> Vec<Footprint> {
        let steps = if std::mem::take(&mut self.is_fresh) { 0 } else { self.age };
        self.after(steps).map(|(footprint, _)| footprint).collect()
    }

    fn after(&self, steps: u32) -> impl Iterator<Item = (Footprint, Vec2)> {
        let given = self.given.iter().map(move |obstacle| (obstacle, steps as f32 * STEP));
        let all = given.chain(self.steered.values().map(|(_, obstacle)| (obstacle, 0.0)));
        all.map(|(obstacle, seconds)| (obstacle.footprint(seconds), obstacle.velocity.into()))
    }
}
