//! Avatars. Both versions of VRM are read into the terms of 1.0.

mod meta;
mod mtoon;
mod v0;
mod v0_material;
mod v1;

use std::collections::BTreeMap;

pub use meta::{Meta, Modification};
pub use mtoon::{Mtoon, OutlineMode};
use serde::Deserialize;

use crate::{Error, Model};

/// What VRM adds to a model. Spring bones, constraints, look-at and first-person data stay in [`Model::json`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Vrm {
    /// The version of the file.
    pub version: VrmVersion,
    /// Who made it, and what it may be used for.
    pub meta: Meta,
    /// The node of each bone, by its name in VRM 1.0, such as `hips` or `leftThumbMetacarpal`.
    pub humanoid: BTreeMap<String, usize>,
    /// Its faces and mouth shapes.
    pub expressions: Vec<Expression>,
}

/// A version of VRM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VrmVersion {
    /// 0.x, whose avatars face -Z.
    V0,
    /// 1.0, whose avatars face +Z.
    V1,
}

/// Changes that one weight drives together. As in viewers, a bind to a morph target that is not there is left out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Expression {
    /// For a preset, its name in VRM 1.0, such as `happy` or `aa`. Otherwise the author's.
    pub name: String,
    /// Whether VRM defines the name.
    pub is_preset: bool,
    /// Whether the weight snaps to 0 or 1.
    pub is_binary: bool,
    /// The morph targets that it drives.
    pub morphs: Vec<MorphBind>,
    /// The colours that it changes.
    pub colors: Vec<ColorBind>,
    /// The textures that it moves.
    pub texture_transforms: Vec<TextureTransformBind>,
}

/// A morph target that an expression drives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MorphBind {
    /// The mesh that has the target.
    pub mesh: usize,
    /// The node that shows the mesh. `None` in 0.x, where it means every such node.
    pub node: Option<usize>,
    /// The morph target.
    pub target: usize,
    /// From 0 to 1.
    pub weight: f32,
}

/// A colour that an expression changes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColorBind {
    /// The material.
    pub material: usize,
    /// `color`, `emissionColor`, `shadeColor`, `matcapColor`, `rimColor` or `outlineColor`.
    pub property: String,
    /// The linear colour at full weight.
    pub value: [f32; 4],
}

/// The transform that an expression gives a material's textures at full weight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureTransformBind {
    /// The material.
    pub material: usize,
    /// Along U and V.
    pub scale: [f32; 2],
    /// Along U and V.
    pub offset: [f32; 2],
}

#[derive(Default, Deserialize)]
pub(crate) struct RootExtensions {
    #[serde(rename = "VRM")]
    v0: Option<Box<v0::VrmJson>>,
    #[serde(rename = "VRMC_vrm")]
    v1: Option<Box<v1::VrmJson>>,
}

impl RootExtensions {
    /// Also gives a 0.x model the materials that viewers draw.
    pub(crate) fn into_vrm(self, model: &mut Model) -> Result<Option<Vrm>, Error> {
        if self.v0.is_none() && self.v1.is_none() {
            return Ok(None);
        }
        let target_counts: Vec<usize> = model.meshes().iter().map(|mesh| mesh.target_count()).collect();
        let newer = self.v1.map(|json| json.resolve(model));
        let mut vrm = newer.or_else(|| self.v0.map(|json| json.resolve(model))).transpose()?;
        for expression in vrm.iter_mut().flat_map(|vrm| &mut vrm.expressions) {
            expression.morphs.retain(|bind| bind.target < target_counts[bind.mesh]);
        }
        Ok(vrm)
    }
}

/// A number that names an object, or is negative or missing for none.
#[derive(Clone, Copy, Default, Deserialize)]
struct Reference(Option<i64>);

impl Reference {
    fn get(self) -> Option<usize> {
        self.0?.try_into().ok()
    }

    fn within<T>(self, list: &[T], noun: &str, path: impl std::fmt::Display) -> Result<Option<usize>, Error> {
        crate::error::refer(list, self.get(), noun, path).map(|()| self.get())
    }
}
