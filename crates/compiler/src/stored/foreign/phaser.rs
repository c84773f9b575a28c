//! The animations that Marquetry writes beside a Phaser multi-atlas.

use std::path::Path;

use marquetry_atlas::{Animation, Frame};
use serde::Deserialize;

use crate::{export::ms_at_rate, files, model::Fault};

/// The rate of an animation that states none.
const DEFAULT_FRAME_RATE: f64 = 24.0;

#[derive(Deserialize)]
struct File {
    anims: Vec<Clip>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Clip {
    key: String,
    frame_rate: Option<f64>,
    frames: Vec<Step>,
    /// The passes after the first, or -1 for a loop.
    repeat: i32,
}

#[derive(Deserialize)]
struct Step {
    frame: String,
    duration: Option<u32>,
}

/// The animations of the manifest at this path, if it has a file of them.
pub(super) fn animations(manifest: &Path, is_alternative: bool) -> Result<Option<Vec<Animation>>, Fault> {
    let extension = format!("anims.{}", manifest.extension().unwrap_or_default().display());
    // The manifest of an alternative encoding has a tag before its extension, and shares the main one's animations.
    let path = if is_alternative { manifest.with_extension("") } else { manifest.into() }.with_extension(extension);
    if !files::exists(&path) {
        return Ok(None);
    }
    let file: File = serde_json::from_str(&super::text_of(&files::read(&path)?))
        .map_err(|error| Fault::new(&path, format!("the animations cannot be read ({error}); restore the file")))?;
    let animations = file.anims.into_iter().map(|Clip { key, frame_rate, frames, repeat }| {
        let steady = ms_at_rate(frame_rate.unwrap_or(DEFAULT_FRAME_RATE));
        let frames =
            frames.into_iter().zip(steady).map(|(step, ms)| Frame::new(step.frame, step.duration.unwrap_or(ms)));
        let mut animation = Animation::new(key, frames.collect());
        animation.repeat = u32::try_from(repeat).map_or(0, |further| further + 1);
        animation
    });
    Ok(Some(animations.collect()))
}
