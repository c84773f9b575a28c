//! Compares a baked model with its source.
//!
//! Both are read through `marquetry-gltf` alone, and all else is worked out afresh from the formats' specifications, so
//! that a mistake in `bake` is not made twice.
//!
//! 1. `scene` places each model's nodes, and finds those that may move.
//! 2. `geometry` matches triangles by where they are, and compares their corners, joints and morph targets.
//! 3. `materials` compares the state and the slots of each pair of triangles.
//! 4. `animations`, `document` and `vrm` compare the rest.

mod animations;
mod document;
mod geometry;
mod json;
mod materials;
mod scene;
mod track;
mod verdict;
mod vrm;

use std::path::{Path, PathBuf};

use animations::Animations;
use geometry::{Matched, TooLarge};
use marquetry_gltf::Model;
use marquetry_writer::PathSet;
use materials::{ImageCache, Materials};
use scene::Scene;
use serde_json::Value;
pub use verdict::{ModelErrors, ModelFinding, ModelMismatch, ModelPart, ModelVerdict, VerifiedModel};

use super::{KitSources, read_baked_model};
use crate::{
    files,
    model::{Error, Fault, refuse},
};

/// Compares a model that [`bake`](crate::bake()) made with its source: all that is drawn, at rest, in each animation and
/// under each morph target, and all VRM data. `allow_outside` lets both read files outside their folders.
pub fn verify_model(
    baked: impl AsRef<Path>,
    source: impl AsRef<Path>,
    allow_outside: bool,
) -> Result<ModelVerdict, Error> {
    verify_one(baked.as_ref(), source.as_ref(), allow_outside, &ImageCache::default())
}

/// [`verify_model`] for each model of the kit that [`bake_kit`](crate::bake_kit) made of `inputs` in `folder`.
pub fn verify_kit(
    folder: impl AsRef<Path>,
    inputs: &[impl AsRef<Path>],
    allow_outside: bool,
) -> Result<Vec<VerifiedModel>, Error> {
    let (folder, inputs): (_, Vec<PathBuf>) = (folder.as_ref(), inputs.iter().map(|it| it.as_ref().into()).collect());
    let sources = KitSources::find(&inputs, folder, &PathSet::new());
    if sources.models.is_empty() && inputs.iter().all(|input| files::exists(input)) {
        let remedy = "name the atlas first and then its inputs, a kit's folder and then its models, or a project alone";
        return Err(Error::usage(format!("{}: {remedy}", folder.display())));
    }
    let pairs = sources.checked()?.models.into_iter().map(|(source, name)| (folder.join(name), source));
    verify_all(pairs.collect(), allow_outside, "is not in the kit; bake it again")
}

/// Verifies each baked model against the source that it is paired with. `if_missing` is said of one that is not there.
pub(crate) fn verify_all(
    pairs: Vec<(PathBuf, PathBuf)>,
    allow_outside: bool,
    if_missing: &str,
) -> Result<Vec<VerifiedModel>, Error> {
    refuse(
        pairs.iter().filter(|(path, _)| !files::exists(path)).map(|(path, _)| Fault::new(path, if_missing)).collect(),
    )?;
    let mut cache = ImageCache::default();
    let verify = |(path, source): (PathBuf, PathBuf)| {
        cache.trim();
        Ok(VerifiedModel { verdict: verify_one(&path, &source, allow_outside, &cache)?, path, source })
    };
    pairs.into_iter().map(verify).collect()
}

fn verify_one(path: &Path, source_path: &Path, allow_outside: bool, cache: &ImageCache) -> Result<ModelVerdict, Error> {
    let baked = &read_baked_model(path, allow_outside)?;
    let source = files::read_model(source_path, allow_outside)?;
    let parse = |path: &Path, model: &Model| {
        let parsed = serde_json::from_str::<Value>(&String::from_utf8_lossy(model.json()));
        parsed.map_err(|error| Fault::new(path, format!("the JSON cannot be read ({error}); export the model again")))
    };
    let (source_json, baked_json) = (parse(source_path, &source)?, parse(path, baked)?);
    if [&source_json, &baked_json].map(|json| json["asset"]["generator"] == "Marquetry") == [true, false] {
        let cause = format!("{} is baked and {} is not", source_path.display(), path.display());
        return Err(Error::usage(format!("{cause}; name the baked model first, and then its source")));
    }
    let scenes = Scene::both([(&source, &source_json), (baked, &baked_json)]);
    Ok(compare(scenes.each_ref(), cache).map_err(|error| Fault::new(source_path, error))?)
}

fn compare(scenes @ [source, baked]: [&Scene; 2], cache: &ImageCache) -> Result<ModelVerdict, TooLarge> {
    let mut materials = Materials::new(scenes, cache);
    let Matched { errors, noise, mut findings, nodes } = geometry::compare(scenes, &mut materials)?;
    let mut verdict = ModelVerdict { largest: errors, ..contents(source) };
    materials.conclude(&noise, &mut verdict, &mut findings);
    let animations = Animations { scenes, nodes: &nodes, materials: materials.counterparts() };
    verdict.largest.animation = animations.compare(&mut findings);
    document::compare(scenes, &mut findings);

    verdict.mismatches = findings.into_mismatches(|part| {
        let named = match part {
            ModelPart::Node(node) => &source.json["nodes"][node],
            ModelPart::BakedNode(node) => &baked.json["nodes"][node],
            ModelPart::Material(material) => &source.json["materials"][material],
            ModelPart::Document | ModelPart::DefaultMaterial => return None,
        };
        named["name"].as_str().map(Into::into)
    });
    Ok(verdict)
}

/// A verdict that only counts what the source has.
fn contents(source: &Scene) -> ModelVerdict {
    let (mut shown, mut counts) = (vec![0; source.meshes.len()], [0; 3]);
    source.placements.iter().for_each(|placement| shown[placement.mesh] += 1);
    for (mesh, times) in source.meshes.iter().zip(shown) {
        mesh.parts.iter().for_each(|part| counts[part.corners - 1] += times * part.count() as u64);
    }
    let ([points, lines, triangles], animations) = (counts, source.model.animations().len());
    let morph_targets = source.model.meshes().iter().map(|mesh| mesh.target_count()).sum();
    ModelVerdict { triangles, lines, points, animations, morph_targets, ..ModelVerdict::default() }
}
