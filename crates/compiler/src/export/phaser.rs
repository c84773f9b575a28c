//! Phaser's multi-atlas, and a second file for `load.animation`.

use marquetry_atlas::{Atlas, Borders};
use marquetry_pixels::Rect;
use serde_json::{Value, json};

use super::{
    Exporter, NamedBytes, SIGNATURE, Target,
    exporter::Can,
    quad::{SpriteRect, played},
    text::lines,
    texture_packer,
};
use crate::{model::NORMAL, texture::Encoding};

/// The frame rate of an animation whose frames have durations of their own. Up to 3.70 Phaser adds such a duration to
/// the time that the rate gives a frame, and from 3.80 it replaces that time. At a microsecond a frame, both agree.
const INSTANT_RATE: f64 = 1e6;

pub(super) const EXPORTER: Exporter = Exporter {
    name: "phaser",
    extension: "json",
    // Phaser reads the flag, and then draws the sprite wrongly.
    turn: None,
    can: &[
        Can::Trim,
        Can::Pivots,
        Can::Borders,
        Can::Animations,
        Can::Timing,
        Can::Webp,
        Can::Blocks,
        Can::Alternatives,
        Can::PhaserTextures,
    ],
    maps: &[NORMAL],
    write: |atlas, target| {
        if atlas.pages.iter().any(|page| Encoding::of(page, NORMAL).has_blocks()) {
            return Err("Phaser cannot load a compressed normal map; use --texture png or webp".into());
        }
        Ok([Some(textures(atlas, target)), animations(atlas, target)].into_iter().flatten().collect())
    },
};

fn textures(atlas: &Atlas, target: &Target) -> NamedBytes {
    let textures = SpriteRect::by_page(atlas).into_iter().enumerate().map(|(index, quads)| {
        let mut texture = texture_packer::texture(atlas, index);
        texture["scale"] = atlas.scale.map_or(1.into(), Value::from);
        if let Some(normals) = atlas.pages[index].images.get(NORMAL) {
            texture["normalMap"] = json!(normals);
        }
        format!("{{\"frames\": {},{}", texture_packer::listed(&quads, frame), &texture.to_string()[1..])
    });
    let (textures, mut meta) = (lines(['[', ']'], textures), texture_packer::meta(atlas));
    texture_packer::list_files(&mut meta, atlas, target);
    NamedBytes::new(target.manifest(0), format!("{{\"textures\": {textures},\n\"meta\": {meta}}}\n"))
}

fn frame(quad: SpriteRect) -> Value {
    let mut frame = texture_packer::frame(quad);
    if let Some(Borders { left, top, right, bottom }) = quad.sprite.borders {
        let [width, height] = quad.sprite.size;
        frame["scale9Borders"] =
            texture_packer::rect(Rect::new(left, top, width - left - right, height - top - bottom));
    }
    frame
}

/// The atlas has to be loaded under its file's stem as the key. One file serves all encodings.
fn animations(atlas: &Atlas, target: &Target) -> Option<NamedBytes> {
    let animations = atlas.animations.iter().map(|animation| {
        let (frames, loops) = played(animation);
        let rate = steady_rate(&frames.iter().map(|frame| frame.ms).collect::<Vec<_>>());
        let frames = frames.iter().map(|frame| match rate {
            Some(_) => json!({ "key": target.stem, "frame": frame.sprite }),
            None => json!({ "key": target.stem, "frame": frame.sprite, "duration": frame.ms }),
        });
        let (frames, rate, repeat) = (frames.collect::<Vec<_>>(), rate.unwrap_or(INSTANT_RATE), -i32::from(loops));
        json!({ "key": animation.name, "type": "frame", "frames": frames, "frameRate": rate, "repeat": repeat })
            .to_string()
    });
    let text = format!("{{\"anims\": {},\n\"app\": \"{SIGNATURE}\"}}\n", lines(['[', ']'], animations));
    (!atlas.animations.is_empty() && target.alternative.is_none()).then(|| NamedBytes::new(target.animations(), text))
}

/// How long each frame lasts at this rate, if each starts on the millisecond nearest to its exact time.
pub(crate) fn ms_at_rate(rate: f64) -> impl Iterator<Item = u32> {
    let start = move |frame: u32| (f64::from(frame) * 1000.0 / rate).round();
    (0..).map(move |frame| (start(frame + 1) - start(frame)) as u32)
}

/// The roundest rate that gives these durations, if any does. A game can change such an animation's speed by its rate.
fn steady_rate(ms: &[u32]) -> Option<f64> {
    let mean = 1000.0 * ms.len() as f64 / ms.iter().copied().map(f64::from).sum::<f64>();
    let mut rates = [mean.round(), (mean * 10.0).round() / 10.0, mean].into_iter().filter(|rate| rate.is_normal());
    rates.find(|&rate| ms_at_rate(rate).take(ms.len()).eq(ms.iter().copied()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_durations_that_a_rate_gives_are_steady() {
        for (ms, rate) in [
            (&[83, 84][..], Some(12.0)),
            (&[133, 134], Some(7.5)),
            (&[40_000; 3], Some(0.025)),
            (&[100, 100, 300], None),
            (&[0, 0], None),
        ] {
            assert_eq!(steady_rate(ms), rate, "{ms:?}");
        }
    }
}
