//! The `VRMC_vrm` extension.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{ColorBind, Expression, Meta, Modification, MorphBind, Reference, TextureTransformBind, Vrm, VrmVersion};
use crate::error::lookup;
use crate::{Error, Model};

const PATH: &str = "extensions.VRMC_vrm";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct VrmJson {
    meta: MetaJson,
    humanoid: Humanoid,
    expressions: Expressions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MetaJson {
    name: Option<String>,
    version: Option<String>,
    authors: Vec<String>,
    contact_information: Option<String>,
    thumbnail_image: Reference,
    license_url: Option<String>,
    other_license_url: Option<String>,
    commercial_usage: String,
    modification: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Humanoid {
    human_bones: BTreeMap<String, Bone>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Bone {
    node: Reference,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Expressions {
    preset: BTreeMap<String, ExpressionJson>,
    custom: BTreeMap<String, ExpressionJson>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ExpressionJson {
    is_binary: bool,
    morph_target_binds: Vec<MorphJson>,
    material_color_binds: Vec<ColorJson>,
    texture_transform_binds: Vec<TransformJson>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MorphJson {
    node: Reference,
    index: Reference,
    weight: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ColorJson {
    material: usize,
    #[serde(rename = "type")]
    property: String,
    target_value: Vec<f32>,
}

#[derive(Deserialize)]
struct TransformJson {
    material: usize,
    scale: Option<[f32; 2]>,
    #[serde(default)]
    offset: [f32; 2],
}

impl VrmJson {
    pub(super) fn resolve(self, model: &Model) -> Result<Vrm, Error> {
        let mut humanoid = Vec::with_capacity(self.humanoid.human_bones.len());
        for (name, bone) in self.humanoid.human_bones {
            let escaped = name.escape_debug();
            let node =
                bone.node.within(model.nodes(), "node", format_args!("{PATH}.humanoid.humanBones.{escaped}.node"))?;
            humanoid.extend(node.map(|node| (name, node)));
        }
        let presets = self.expressions.preset.into_iter().map(|(name, json)| json.resolve(name, true, model));
        let custom = self.expressions.custom.into_iter().map(|(name, json)| json.resolve(name, false, model));
        let expressions = presets.chain(custom).collect::<Result<_, _>>()?;
        let humanoid = BTreeMap::from_iter(humanoid);
        Ok(Vrm { version: VrmVersion::V1, meta: self.meta.resolve(model)?, humanoid, expressions })
    }
}

impl MetaJson {
    fn resolve(self, model: &Model) -> Result<Meta, Error> {
        Ok(Meta {
            name: self.name,
            version: self.version,
            authors: self.authors,
            contact: self.contact_information,
            thumbnail: self.thumbnail_image.within(
                &model.images,
                "image",
                format_args!("{PATH}.meta.thumbnailImage"),
            )?,
            license: self.license_url,
            other_license_url: self.other_license_url,
            allows_commercial_use: matches!(&*self.commercial_usage, "personalProfit" | "corporation"),
            modification: match &*self.modification {
                "allowModification" => Modification::Allowed,
                "allowModificationRedistribution" => Modification::AllowedWithRedistribution,
                _ => Modification::Prohibited,
            },
        })
    }
}

impl ExpressionJson {
    fn resolve(self, name: String, is_preset: bool, model: &Model) -> Result<Expression, Error> {
        let (group, escaped) = (if is_preset { "preset" } else { "custom" }, name.escape_debug());
        let path = format_args!("{PATH}.expressions.{group}.{escaped}");
        let mut expression = Expression { is_preset, is_binary: self.is_binary, ..Expression::default() };
        for (i, bind) in self.morph_target_binds.into_iter().enumerate() {
            let node = bind.node.within(model.nodes(), "node", format_args!("{path}.morphTargetBinds[{i}].node"))?;
            if let (Some(mesh), Some(target)) = (node.and_then(|node| model.nodes()[node].mesh), bind.index.get()) {
                expression.morphs.push(MorphBind { mesh, node, target, weight: bind.weight });
            }
        }
        for (i, ColorJson { material, property, target_value }) in self.material_color_binds.into_iter().enumerate() {
            lookup(model.materials(), material, "material", format_args!("{path}.materialColorBinds[{i}].material"))?;
            let value = std::array::from_fn(|channel| target_value.get(channel).copied().unwrap_or(1.));
            expression.colors.push(ColorBind { material, property, value });
        }
        for (i, TransformJson { material, scale, offset }) in self.texture_transform_binds.into_iter().enumerate() {
            lookup(
                model.materials(),
                material,
                "material",
                format_args!("{path}.textureTransformBinds[{i}].material"),
            )?;
            let scale = scale.unwrap_or([1.; 2]);
            expression.texture_transforms.push(TextureTransformBind { material, scale, offset });
        }
        Ok(Expression { name, ..expression })
    }
}
