//! The `verify` command, for one atlas or model, or for all of a project's.

use std::path::Path;

use anyhow::{Result, bail};
use marquetry_compiler::{self as compiler, AlphaError, AtlasVerdict, Project, StoredAtlas, Verdict, VerifiedModel};
use serde::Serialize;

use crate::{
    args::Verify,
    bar::Bar,
    commands::{print_json, tell, tell_notes},
    report::count,
    verify_model,
};

const REBUILD: &str = "run `marquetry build`";

#[derive(Serialize)]
struct ProjectJson {
    atlases: Vec<AtlasVerdict>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    models: Vec<VerifiedModel>,
}

pub(crate) fn verify(args: &Verify) -> Result<()> {
    let is_project = args.file.is_dir()
        || args.inputs.is_empty() && Project::is_foreign(&args.file)
        || args.file.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    let misuse =
        |remedy: &str| Err(compiler::Error::Settings(format!("{}: {remedy}", args.file.display()).into()).into());
    if verify_model::is_model(&args.file) {
        let [source] = &args.inputs[..] else { return misuse("name the one model that it was baked from after it") };
        return verify_model::verify_one(args, source);
    }
    match (is_project, args.inputs.is_empty()) {
        (true, true) => verify_project(args),
        (false, false) => verify_atlas(args),
        (true, false) if args.file.is_dir() => verify_model::verify_kit(args),
        (true, false) => misuse("name the atlas first and then its inputs, or a project alone"),
        (false, true) => misuse("name the inputs that it was packed from after it, or name its project file instead"),
    }
}

fn verify_atlas(args: &Verify) -> Result<()> {
    let stored = StoredAtlas::open(&args.file)?;
    tell_notes(stored.notes());
    let verdict = stored.verify(&args.inputs, &Bar::new())?;
    // A closed pipe must not hide a failure.
    let printed = if args.json { print_json(&verdict) } else { Ok(()) };
    let remedy = if stored.is_ours() { "pack it again" } else { "check that it was made from these" };
    if let Some(failure) = conclude(&args.file, &verdict, remedy) {
        bail!(failure);
    }
    printed
}

/// One job's failure does not hold up the others.
fn verify_project(args: &Verify) -> Result<()> {
    let project = Project::open(&args.file)?;
    let (mut atlases, mut models, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for job in project.jobs() {
        let verified = job.verify(&Bar::new()).and_then(|verdicts| Ok((verdicts, job.verify_models()?)));
        let (verdicts, baked) = verified.unwrap_or_else(|error| {
            failures.push(format!("{} was not verified: {error}", job.output().display()));
            Default::default()
        });
        for AtlasVerdict { path, verdict, .. } in &verdicts {
            match verdict {
                Some(verdict) => failures.extend(conclude(path, verdict, REBUILD)),
                None => tell(&format!(
                    "{} is left out, as its format is not read back; `marquetry build --check` checks it\n",
                    path.display()
                )),
            }
        }
        failures.extend(baked.iter().filter_map(|it| verify_model::conclude(&it.path, &it.verdict, REBUILD)));
        atlases.extend(verdicts);
        models.extend(baked);
    }
    if failures.is_empty() && models.is_empty() && atlases.iter().all(|atlas| atlas.verdict.is_none()) {
        failures.push(format!("{}: lists no atlas or model that can be verified", project.path().display()));
    }
    let printed = if args.json { print_json(&ProjectJson { atlases, models }) } else { Ok(()) };
    if !failures.is_empty() {
        bail!(failures.join("\nerror: "));
    }
    printed
}

/// Says that the atlas is right, or returns what is wrong with it.
fn conclude(atlas: &Path, verdict: &Verdict, remedy: &str) -> Option<String> {
    let (atlas, sprites) = (atlas.display(), count(verdict.sprites, "sprite"));
    let left_out = match verdict.unchecked.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ") {
        none if none.is_empty() => none,
        list => format!("\n  not checked, as the atlas does not record enough: {list}"),
    };
    if !verdict.mismatches.is_empty() {
        let list: String = verdict.mismatches.iter().map(|mismatch| format!("\n  {mismatch}")).collect();
        return Some(format!("{atlas} differs from its sources; {remedy}{list}{left_out}"));
    }
    let others =
        verdict.alternatives.iter().map(|other| format!("\n{atlas} also matches them{}", closeness(other, "")));
    let (main, others) = (closeness(verdict, &format!(" in all of {sprites},")), others.collect::<String>());
    tell(&format!("{atlas} matches its sources{main}{others}{left_out}\n"));
    None
}

/// The errors of one encoding, after its name and the words `between`.
fn closeness(verdict: &Verdict, between: &str) -> String {
    let texture = verdict.texture.as_ref().map(|texture| format!(" as {texture}")).unwrap_or_default();
    let mut text = match verdict.largest_error {
        0 => format!("{texture}{between} exactly"),
        levels => format!("{texture}{between} with a largest error of {}", count(levels.into(), "level")),
    };
    text.extend(verdict.psnr.iter().map(|(map, psnr)| format!("\n  {map}: a PSNR of {psnr:.1} dB")));
    let AlphaError { any, clear, opaque, .. } = verdict.alpha_error;
    if any > 0 {
        let any = count(any.into(), "level");
        text +=
            &format!("\n  alpha: off by up to {any}; by {clear} where it is clear, and {opaque} where it is opaque");
    }
    text
}
