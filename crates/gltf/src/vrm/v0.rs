//! The `VRM` extension of 0.x.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::v0_material::{MaterialJson, Vector};
use super::{ColorBind, Expression, Meta, Modification, MorphBind, Reference, TextureTransformBind, Vrm, VrmVersion};
use crate::{Error, Model};

const PATH: &str = "extensions.VRM";

/// Each preset's name in 0.x and in 1.0.
const PRESETS: [(&str, &str); 17] = [
    ("neutral", "neutral"),
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("blink", "blink"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("joy", "happy"),
    ("angry", "angry"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct VrmJson {
    meta: MetaJson,
    humanoid: Humanoid,
    blend_shape_master: BlendShapes,
    material_properties: Vec<MaterialJson>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MetaJson {
    title: Option<String>,
    version: Option<String>,
    author: Option<String>,
    contact_information: Option<String>,
    texture: Reference,
    license_name: Option<String>,
    other_license_url: Option<String>,
    other_permission_url: Option<String>,
    commercial_ussage_name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Humanoid {
    human_bones: Vec<Bone>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Bone {
    bone: String,
    node: Reference,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BlendShapes {
    blend_shape_groups: Vec<Group>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Group {
    name: String,
    preset_name: String,
    is_binary: bool,
    binds: Vec<Bind>,
    material_values: Vec<MaterialValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Bind {
    mesh: Reference,
    index: Reference,
    weight: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MaterialValue {
    material_name: String,
    property_name: String,
    target_value: Vector,
}

impl VrmJson {
    pub(super) fn resolve(self, model: &mut Model) -> Result<Vrm, Error> {
        for (index, (json, material)) in self.material_properties.iter().zip(&mut model.root.materials).enumerate() {
            json.apply(material, &model.root.textures, format_args!("{PATH}.materialProperties[{index}]"))?;
        }

        let mut humanoid = BTreeMap::new();
        for (i, Bone { bone, node }) in self.humanoid.human_bones.into_iter().enumerate() {
            if let Some(node) =
                node.within(model.nodes(), "node", format_args!("{PATH}.humanoid.humanBones[{i}].node"))?
            {
                humanoid.entry(modern_bone(bone)).or_insert(node);
            }
        }

        // In reverse, so that the first material of a name is the one that stays.
        let materials = model.materials().iter().enumerate().rev();
        let by_name = materials.filter_map(|(index, material)| Some((material.name.as_deref()?, index))).collect();
        let groups = self.blend_shape_master.blend_shape_groups.into_iter().enumerate();
        let expressions =
            groups.map(|(index, group)| group.resolve(index, model, &by_name)).collect::<Result<_, _>>()?;
        Ok(Vrm { version: VrmVersion::V0, meta: self.meta.resolve(model)?, humanoid, expressions })
    }
}

/// 1.0 moved the names of the thumb's bones along by one.
fn modern_bone(name: String) -> String {
    match (name.strip_suffix("ThumbProximal"), name.strip_suffix("ThumbIntermediate")) {
        (Some(side), _) => format!("{side}ThumbMetacarpal"),
        (_, Some(side)) => format!("{side}ThumbProximal"),
        _ => name,
    }
}

impl MetaJson {
    fn resolve(self, model: &Model) -> Result<Meta, Error> {
        let given = |text: Option<String>| text.filter(|text| !text.is_empty());
        let texture = self.texture.within(model.textures(), "texture", format_args!("{PATH}.meta.texture"))?;
        Ok(Meta {
            modification: self.modification(),
            name: given(self.title),
            version: given(self.version),
            authors: given(self.author).into_iter().collect(),
            contact: given(self.contact_information),
            thumbnail: texture.and_then(|texture| model.textures()[texture].image),
            license: given(self.license_name),
            other_license_url: given(self.other_license_url),
            allows_commercial_use: self.commercial_ussage_name == "Allow",
        })
    }

    fn modification(&self) -> Modification {
        // VRoid Hub spells its terms out in the address.
        let urls = [&self.other_license_url, &self.other_permission_url];
        let says = |term| urls.into_iter().flatten().any(|url| url.split(['?', '&', '#']).any(|part| part == term));
        let license = self.license_name.as_deref().unwrap_or_default();
        if license.ends_with("_ND") || says("modification=disallow") {
            Modification::Prohibited
        } else if license.starts_with("CC") || says("modification=allow") && says("redistribution=allow") {
            Modification::AllowedWithRedistribution
        } else if says("modification=allow") {
            Modification::Allowed
        } else {
            Modification::Unstated
        }
    }
}

impl Group {
    fn resolve(self, index: usize, model: &Model, materials: &HashMap<&str, usize>) -> Result<Expression, Error> {
        let preset = PRESETS.iter().find(|(old, _)| old.eq_ignore_ascii_case(&self.preset_name));
        let name = preset.map_or(self.name, |&(_, new)| new.into());
        let mut expression =
            Expression { name, is_preset: preset.is_some(), is_binary: self.is_binary, ..Expression::default() };
        for (i, bind) in self.binds.iter().enumerate() {
            let path = format_args!("{PATH}.blendShapeMaster.blendShapeGroups[{index}].binds[{i}].mesh");
            if let (Some(mesh), Some(target)) = (bind.mesh.within(model.meshes(), "mesh", path)?, bind.index.get()) {
                expression.morphs.push(MorphBind { mesh, node: None, target, weight: bind.weight / 100. });
            }
        }
        for value in &self.material_values {
            if let Some(&material) = materials.get(&*value.material_name) {
                value.bind(material, model, &mut expression);
            }
        }
        Ok(expression)
    }
}

impl MaterialValue {
    fn bind(&self, material: usize, model: &Model, expression: &mut Expression) {
        if let Some(axes) = self.property_name.strip_prefix("_MainTex_ST") {
            let [scale_u, scale_v, offset_u, offset_v] = self.target_value.or([1., 1., 0., 0.]);
            let (mut scale, mut offset) = ([scale_u, scale_v], [offset_u, 1. - offset_v - scale_v]);
            if let Some(still) = ["_T", "_S"].iter().position(|&suffix| suffix == axes) {
                let rest =
                    model.materials()[material].base_color_texture.map(|slot| slot.transform).unwrap_or_default();
                (scale[still], offset[still]) = (rest.scale[still], rest.offset[still]);
            }
            return expression.texture_transforms.push(TextureTransformBind { material, scale, offset });
        }
        let property = match &*self.property_name {
            "_Color" => "color",
            "_EmissionColor" => "emissionColor",
            "_ShadeColor" => "shadeColor",
            "_RimColor" => "rimColor",
            "_OutlineColor" => "outlineColor",
            _ => return,
        };
        expression.colors.push(ColorBind { material, property: property.into(), value: self.target_value.rgba(1.) });
    }
}
