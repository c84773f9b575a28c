//! Baking a model, or a kit of models, into fewer draw calls.
//!
//! 1. `source_file` reads each model's materials and meshes, and finds what must stay apart. `source` sorts the
//!    materials of all models into those that could merge.
//! 2. `search` chooses the merges that fit the limit on growth. For each choice that it tries, `plan` gives the
//!    materials and draws, `atlas` lays out and paints the images, `output` writes each model, and `kit` moves
//!    the images of a kit out of its models.
//! 3. `finish` applies `compress` to the meshes and `encode` to the images, if the flags ask.
//! 4. `report` says what became of each material and node.

mod atlas;
mod compress;
mod cost;
mod encode;
mod engine_names;
mod finish;
mod json;
mod kit;
mod labels;
mod mark;
mod materials;
mod meshes;
mod name_list;
mod output;
mod pinned;
mod plan;
mod reasons;
mod report;
mod search;
mod shrink;
mod source;
mod source_file;
mod summary;

use std::path::Path;

pub use cost::ModelCost;
use kit::ModelInput;
pub(crate) use kit::{BakedKit, IMAGE_PREFIX, Kit, KitModel};
pub(crate) use mark::{KitMark, is_baked};
use marquetry_gltf::{Draft, Model};
use materials::Textures;
pub use name_list::list_names;
use source::SourceModel;
use source_file::SourceFile;
pub use summary::{BakeSummary, BakedMaterial, BakedModel, ModelSummary};

use crate::{
    model::{Error, Fault, Progress},
    settings::BakeSettings,
};

pub(crate) fn bake_model(
    path: &Path,
    model: &Model,
    settings: &BakeSettings,
    progress: &dyn Progress,
) -> Result<(Vec<u8>, BakeSummary), Error> {
    let (mut baked, summary) = bake_all(&[ModelInput { path, name: "", model }], None, settings, progress)?;
    Ok((baked.models.swap_remove(0), summary))
}

pub(crate) fn bake_models(
    kit: &Kit,
    settings: &BakeSettings,
    progress: &dyn Progress,
) -> Result<(BakedKit, BakeSummary), Error> {
    bake_all(&kit.models.iter().map(KitModel::input).collect::<Vec<_>>(), Some(kit), settings, progress)
}

fn bake_all(
    inputs: &[ModelInput],
    kit: Option<&Kit>,
    settings: &BakeSettings,
    progress: &dyn Progress,
) -> Result<(BakedKit, BakeSummary), Error> {
    let mut drafts = Vec::new();
    for ModelInput { path, model, .. } in inputs {
        let mut draft = Draft::new(model).map_err(|error| Fault::new(path, error))?;
        draft.keep_compression();
        if kit.is_some() {
            kit::name_after_files(model, &mut draft);
        }
        drafts.push(draft);
    }
    let textures = Textures::new(inputs.iter().zip(&drafts).map(|(input, draft)| (input.model, draft.json())));
    let (files, materials) = SourceFile::read_all(inputs, &drafts, &textures, settings);
    let source = SourceModel::of(kit, &files, materials, textures, settings)?;
    progress.step();

    let (path, before) = match kit {
        Some(kit) => (kit.folder.as_path(), kit.cost()),
        None => (inputs[0].path, ModelCost::of(inputs[0].model)),
    };
    let without_draco = ModelCost { bytes: before.bytes + files.iter().map(draco_saving).sum::<u64>(), ..before };
    let mut chosen = search::choose(path, &source, without_draco, progress)?;
    let finished = finish::finish(&source, &mut chosen, progress)?;
    let summary = report::summary(&source, &chosen, &finished, before);
    Ok((chosen.written.files, summary))
}

/// The bytes that a model gains when meshopt replaces its Draco, which do not count as growth.
fn draco_saving(file: &SourceFile) -> u64 {
    let copy = file.draft.had_draco().then(|| file.draft.clone().into_glb().unwrap_or_default());
    copy.map_or(0, |copy| (copy.len() as u64).saturating_sub(file.model.file_bytes()))
}
