//! What baking did, and what a model holds.

use std::path::PathBuf;

use marquetry_gltf::{Model, VrmVersion};
use serde::Serialize;

use super::{cost::ModelCost, reasons::BakeNote};
use crate::model::{Note, NoteKind};

/// What [`bake`](crate::bake()) or [`bake_kit`](crate::bake_kit) did. The costs of a kit are its totals.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BakeSummary {
    /// The source's cost.
    pub before: ModelCost,
    /// The result's.
    pub after: ModelCost,
    /// The materials that the result draws.
    pub materials: Vec<BakedMaterial>,
    /// The names of the nodes that lost their mesh, since it was joined to another node's.
    pub emptied_nodes: Vec<String>,
    /// The names of the nodes that move parts of a mesh that `--skin-parts` made. They are not among the emptied nodes.
    pub bones: Vec<String>,
    /// What the user should know, a licence that forbids modification among it.
    pub notes: Vec<Note>,
    /// The models of a kit, in the order of their names. Empty for a model that was baked alone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<BakedModel>,
    /// The names of the image files in a kit's folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<String>,
}

/// A model of a baked kit. Its costs include the images that it names, which others may name too.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BakedModel {
    /// Its path from the kit's folder, with `/`.
    pub name: String,
    /// The file that it was baked from.
    #[serde(serialize_with = "lossy")]
    pub source: PathBuf,
    /// The source's cost.
    pub before: ModelCost,
    /// The result's.
    pub after: ModelCost,
    /// Which of the kit's [`materials`](BakeSummary::materials) it draws, by their places in that list.
    pub materials: Vec<usize>,
    /// The names of its nodes that lost their mesh.
    pub emptied_nodes: Vec<String>,
    /// The names of its nodes that `--skin-parts` made bones.
    pub bones: Vec<String>,
}

fn lossy<S: serde::Serializer>(path: &std::path::Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

/// A material of a baked model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BakedMaterial {
    /// Its name.
    pub name: String,
    /// What the report calls it: its name, and its number in the source if another material has that name too.
    pub label: String,
    /// Its number in the baked file. None for glTF's default material, and in a kit.
    pub index: Option<usize>,
    /// The names of the source's materials that it stands for.
    pub merged: Vec<String>,
    /// The width and height of its atlas. None if it kept its textures.
    pub atlas: Option<[u32; 2]>,
    /// Why it was merged no further. None for a model's only material.
    pub why: Option<String>,
    /// Its draw calls in the default scene.
    pub draws: usize,
    /// What keeps several of those apart.
    pub parted_by: Vec<String>,
}

/// What a model holds and costs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModelSummary {
    /// `glTF 2.0`, `VRM 0.x` or `VRM 1.0`.
    pub kind: String,
    /// Its cost.
    #[serde(flatten)]
    pub cost: ModelCost,
    /// The number of nodes.
    pub nodes: usize,
    /// The number of skins.
    pub skins: usize,
    /// The number of morph targets in all meshes.
    pub morph_targets: usize,
    /// The number of animations.
    pub animations: usize,
    /// The names of the materials that have one.
    pub material_names: Vec<String>,
    /// The names of the nodes that have one.
    pub node_names: Vec<String>,
    /// What the user should know.
    pub notes: Vec<Note>,
}

impl ModelSummary {
    pub(crate) fn of(model: &Model) -> Self {
        let kind = match model.vrm().map(|vrm| vrm.version) {
            None => "glTF 2.0",
            Some(VrmVersion::V0) => "VRM 0.x",
            Some(_) => "VRM 1.0",
        };
        Self {
            kind: kind.into(),
            cost: ModelCost::of(model),
            nodes: model.nodes().len(),
            skins: model.skins().len(),
            morph_targets: model
                .meshes()
                .iter()
                .flat_map(|mesh| mesh.primitives.first())
                .map(|first| first.targets.len())
                .sum(),
            animations: model.animations().len(),
            material_names: model.materials().iter().flat_map(|material| material.name.clone()).collect(),
            node_names: model.nodes().iter().flat_map(|node| node.name.clone()).collect(),
            notes: licence_note(model).iter().map(|note| Note::new(NoteKind::Model, note)).collect(),
        }
    }
}

pub(super) fn licence_note(model: &Model) -> Option<BakeNote> {
    model.vrm().filter(|vrm| vrm.meta.forbids_modification()).map(|_| BakeNote::LicenceForbids)
}
