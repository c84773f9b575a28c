//! The `verify` command for baked models.

use std::path::Path;

use anyhow::{Result, bail};
use marquetry_compiler::{self as compiler, ModelErrors, ModelVerdict, VerifiedModel};
use serde::Serialize;

use crate::{
    args::Verify,
    commands::{print_json, tell},
    report::count,
};

/// No more mismatches of one model than these are listed, unless as JSON.
const MOST_LISTED: usize = 40;

const REBAKE: &str = "bake it again";

#[derive(Serialize)]
struct KitJson<'a> {
    models: &'a [VerifiedModel],
}

pub(crate) fn is_model(file: &Path) -> bool {
    let is_named = |wanted: &&str| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
    ["glb", "vrm", "gltf"].iter().any(is_named) && !file.is_dir()
}

pub(crate) fn verify_one(args: &Verify, source: &Path) -> Result<()> {
    let verdict = compiler::verify_model(&args.file, source, args.allow_outside)?;
    // A closed pipe must not hide a failure.
    let printed = if args.json { print_json(&verdict) } else { Ok(()) };
    if let Some(failure) = conclude(&args.file, &verdict, REBAKE) {
        bail!(failure);
    }
    printed
}

pub(crate) fn verify_kit(args: &Verify) -> Result<()> {
    let models = compiler::verify_kit(&args.file, &args.inputs, args.allow_outside)?;
    let printed = if args.json { print_json(&KitJson { models: &models }) } else { Ok(()) };
    let failures: Vec<String> = models.iter().filter_map(|it| conclude(&it.path, &it.verdict, REBAKE)).collect();
    if !failures.is_empty() {
        bail!(failures.join("\nerror: "));
    }
    printed
}

/// Says that the model is right, or returns what is wrong with it.
pub(crate) fn conclude(model: &Path, verdict: &ModelVerdict, remedy: &str) -> Option<String> {
    let model = model.display();
    if verdict.mismatches.is_empty() {
        tell(&format!("{model} matches its source in {}{}\n", contents(verdict), closeness(verdict)));
        return None;
    }
    let mut text = format!("{model} differs from its source; {remedy}");
    text.extend(verdict.mismatches.iter().take(MOST_LISTED).map(|mismatch| format!("\n  {mismatch}")));
    if let rest @ 1.. = verdict.mismatches.len().saturating_sub(MOST_LISTED) {
        text += &format!("\n  and {rest} more, which --json lists");
    }
    Some(text)
}

fn contents(verdict: &ModelVerdict) -> String {
    let others = [
        (verdict.lines as usize, "line"),
        (verdict.points as usize, "point"),
        (verdict.animations, "animation"),
        (verdict.morph_targets, "morph target"),
    ];
    let others = others.into_iter().filter(|&(number, _)| number > 0);
    others
        .fold(count(verdict.triangles as usize, "triangle"), |text, (number, noun)| text + ", " + &count(number, noun))
}

fn closeness(verdict: &ModelVerdict) -> String {
    let ModelErrors { position, morph, animation, normal, weight, vertex_color, slot, .. } = verdict.largest;
    let errors = [
        (position > 0.0, format!("{position:.1e} in a position")),
        (morph > 0.0, format!("{morph:.1e} under a morph target")),
        (animation > 0.0, format!("{animation:.1e} in an animation")),
        (normal >= 0.005, format!("{normal:.2} degrees in a normal")),
        (weight >= 0.00005, format!("{weight:.4} in a joint's weight")),
        (vertex_color >= 0.05, format!("{vertex_color:.1} levels in a vertex colour")),
        (slot >= 0.05, format!("{slot:.1} levels in a material")),
    ];
    let errors: Vec<String> = errors.into_iter().filter_map(|(shows, text)| shows.then_some(text)).collect();
    let mut text = if errors.is_empty() { String::new() } else { format!("\n  largest errors: {}", errors.join(", ")) };
    text.extend(verdict.texture_scale.map(|scale| format!("\n  textures are scaled, down to {scale:.2}")));
    text.extend(verdict.psnr.iter().map(|(slot, psnr)| format!("\n  {slot}: a PSNR of {psnr:.1} dB")));
    text
}
