//! What a file holds, be it an atlas or a source.

use std::path::Path;

use marquetry_atlas::Animation;
use serde::Serialize;

use super::StoredAtlas;
use crate::{
    bake::ModelSummary,
    files::{self, DiskInputs},
    import::{SourceLooks, SourceSprite, TakenLayer, import},
    model::{Error, Note},
    plan::ImportPlan,
    settings::{ImportSettings, LayerSettings, Rule},
};

/// A file that [`inspect`] has read.
#[non_exhaustive]
pub enum Inspected {
    /// A manifest or a bundle.
    Atlas(StoredAtlas),
    /// An Aseprite, Photoshop or SVG file, or a folder of layers.
    Source(SourceSummary),
    /// A glTF, GLB or VRM file.
    Model(ModelSummary),
}

/// What packing one source would give.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SourceSummary {
    /// The canvas's width and height.
    pub size: [u32; 2],
    /// The number of sprites: one for each frame of each look, unless layers or slices are split.
    pub sprites: usize,
    /// The texels of the sprites once trimmed, duplicates included.
    pub trimmed_texels: u64,
    /// What each layer is taken for, from the bottom up.
    pub layers: Vec<TakenLayer>,
    /// Its looks, and the layers that make them, if there is anything to choose.
    pub looks: Option<SourceLooks>,
    /// The animations, with their markup.
    pub animations: Vec<Animation>,
    /// What the artist may not have meant.
    pub notes: Vec<Note>,
}

/// Reads an atlas, a layered source or a model, told apart by their content or else their extension. A folder is taken for
/// one of layers.
pub fn inspect(path: impl AsRef<Path>, layers: &LayerSettings) -> Result<Inspected, Error> {
    let path = path.as_ref();
    let named = |extensions: &[&str]| {
        path.extension().is_some_and(|own| extensions.iter().any(|e| own.eq_ignore_ascii_case(e)))
    };
    let settings = ImportSettings { layers: layers.clone(), ..ImportSettings::default() };
    if files::is_folder(path) {
        return inspect_source(path, ImportSettings { layer_folder: vec![Rule::matching(".", ())?], ..settings });
    }
    let file = files::open(path)?;
    if marquetry_gltf::is_model(file.head()) || named(&["gltf", "glb", "vrm"]) {
        return Ok(Inspected::Model(ModelSummary::of(&super::read_baked_model(path, false)?)));
    }
    let has_layers = marquetry_aseprite::is_aseprite(file.head()) || marquetry_psd::is_psd(file.head());
    match has_layers || named(&["ase", "aseprite", "psd", "psb", "svg"]) {
        true => inspect_source(path, settings),
        false => StoredAtlas::open(path).map(Inspected::Atlas),
    }
}

fn inspect_source(path: &Path, settings: ImportSettings) -> Result<Inspected, Error> {
    let measure =
        |SourceSprite { maps, .. }| Ok(([maps.color.width(), maps.color.height()], maps.bounds_above(0).area()));
    let imported = import(&DiskInputs::new(&[path]), &ImportPlan::new(settings)?.for_editing(), &(), measure)?;
    Ok(Inspected::Source(SourceSummary {
        size: imported.sprites.first().map_or([0; 2], |sprite| sprite.value.0),
        sprites: imported.sprites.len(),
        trimmed_texels: imported.sprites.iter().map(|sprite| sprite.value.1).sum(),
        layers: imported.layers,
        looks: imported.looks.into_iter().next(),
        animations: imported.animations,
        notes: imported.notes,
    }))
}
