//! Animations of frames that carry no timing of their own.

use std::collections::{BTreeMap, HashSet};

use marquetry_atlas::{Animation, Frame};

use crate::{
    model::{Note, NoteKind, a_few, split_number},
    settings::{ImportSettings, Rule},
};

pub(crate) const DEFAULT_FPS: f32 = 12.0;
/// For files named by a bare number at the top of the input, which have no folder to be named after.
const NAMELESS: &str = "animation";

/// A loop of these sprites at the rate chosen for `name`.
pub(super) fn timed<'a>(name: &str, sprites: impl Iterator<Item = &'a str>, settings: &ImportSettings) -> Animation {
    at_rate(name, sprites, Rule::find(&settings.fps, name).unwrap_or(DEFAULT_FPS))
}

/// Each frame starts on the millisecond nearest to its exact time, so that rounding never adds up.
pub(crate) fn at_rate<'a>(name: &str, sprites: impl Iterator<Item = &'a str>, fps: f32) -> Animation {
    let start = |frame: u32| (f64::from(frame) * 1000.0 / f64::from(fps)).round();
    let frames = sprites.zip(0..).map(|(sprite, frame)| Frame::new(sprite, (start(frame + 1) - start(frame)) as u32));
    Animation::new(name, frames.collect())
}

/// Adds an animation for each two or more sprites whose names differ only in their last number.
pub(crate) fn add_numbered(
    stems_and_sprites: &[(String, String)],
    settings: &ImportSettings,
    animations: &mut Vec<Animation>,
    notes: &mut Vec<Note>,
) {
    let mut runs: BTreeMap<&str, Vec<(u64, &str)>> = BTreeMap::new();
    for (stem, sprite) in stems_and_sprites {
        if let Some((stem, number)) = split_number(stem) {
            runs.entry(if stem.is_empty() { NAMELESS } else { stem }).or_default().push((number, sprite));
        }
    }
    let taken: HashSet<String> = animations.iter().map(|animation| animation.name.clone()).collect();
    let mut ambiguous = Vec::new();
    let is_wanted = |name: &str, run: &[(u64, &str)]| {
        run.len() > 1 && settings.animates(&run.iter().map(|&(_, sprite)| sprite).chain([name]).collect::<Vec<_>>())
    };
    for (name, mut run) in runs.into_iter().filter(|(name, run)| is_wanted(name, run)) {
        run.sort_unstable();
        if taken.contains(name) || run.array_windows().any(|[a, b]| a.0 == b.0) {
            ambiguous.push(name);
        } else {
            animations.push(timed(name, run.iter().map(|&(_, sprite)| sprite), settings));
        }
    }
    if !ambiguous.is_empty() {
        let names = a_few(ambiguous);
        let cause = "as a number or the name is taken twice";
        notes.push(Note::new(
            NoteKind::Source,
            format!("no animation is made of the numbered files of {names}, {cause}"),
        ));
    }
}
