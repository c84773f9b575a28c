//! All of a material that no texture can vary, and that must therefore be equal within a draw call.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{
    slots::{ChannelFactor, LEGACY, MTOON, SLOTS, Shader},
    textures::FileTextures,
};
use crate::bake::json::{at, decimal, each, extras_key, index, keys, number, remove};

pub(super) const EMISSIVE_STRENGTH: &str = "/extensions/KHR_materials_emissive_strength";
/// The known material extensions that have no texture slots.
const PLAIN_EXTENSIONS: [&str; 5] = [
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_unlit",
    "VRMC_materials_hdr_emissiveMultiplier",
];

/// Settings by their JSON pointer. Those that are at their default, or have no effect, are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::bake) struct State(BTreeMap<String, String>);

impl State {
    /// Every setting of a material that can go in no atlas, and so merges only with an identical one.
    pub(super) fn whole(material: &Value, textures: &FileTextures) -> Self {
        let mut state = Self::default();
        state.0.extend(Some(extras_key(material)).filter(|key| !key.is_empty()).map(|key| ("/extras".into(), key)));
        let mut material = material.clone();
        for pointer in ["/name", "/extras", "/legacy/name"] {
            remove(&mut material, pointer);
        }
        state.flatten("", &material, textures);
        state
    }

    /// What is left once the slots and their factors are baked.
    pub(super) fn beside_slots(material: &Value, shader: Shader, textures: &FileTextures) -> Self {
        // The glTF material beside a legacy one is only a fallback.
        let is_legacy = matches!(shader, Shader::LegacyMToon | Shader::LegacyUnlit);
        let mut material = if is_legacy {
            json!({ "legacy": material["legacy"], "extras": material["extras"] })
        } else {
            material.clone()
        };
        for slot in SLOTS.iter().filter(|slot| !is_legacy || slot.shaders.contains(&shader)) {
            remove(&mut material, &slot.pointer(slot.texture));
            for factor in slot.factors {
                if let ChannelFactor::Scalar(key, _) | ChannelFactor::Vector(key, _) = factor {
                    remove(&mut material, &slot.pointer(key));
                }
            }
        }
        if !is_legacy {
            remove(&mut material, LEGACY);
        }
        let mut state = Self::whole(&material, textures);
        state.insert("shader", shader.name());
        let extensions = keys(&material["extensions"]).map(|name| (format!("/extensions/{name}"), "set".to_string()));
        state.0.extend(extensions);
        let idle = idle_settings(&material, shader);
        state.0.retain(|pointer, value| !idle.iter().any(|idle| pointer.contains(idle)) && !is_default(pointer, value));
        state
    }

    pub(super) fn insert(&mut self, key: &str, value: impl ToString) {
        self.0.insert(key.into(), value.to_string());
    }

    fn flatten(&mut self, pointer: &str, value: &Value, textures: &FileTextures) {
        let names_texture = pointer.ends_with("Texture/index") || pointer.contains("/textureProperties/");
        let rounded =
            |value: &Value| number(value).map_or(value.clone(), |number| decimal((number * 1e4).round() / 1e4));
        match value {
            Value::Null => {}
            Value::Object(entries) => {
                entries.iter().for_each(|(key, entry)| self.flatten(&format!("{pointer}/{key}"), entry, textures));
            }
            _ if names_texture => self.insert(pointer, format!("{:?}", index(value).and_then(|t| textures.get(t)))),
            Value::Array(entries) => self.insert(pointer, Value::from_iter(entries.iter().map(rounded))),
            Value::String(text) => self.insert(pointer, text),
            _ => self.insert(pointer, rounded(value)),
        }
    }

    /// Each setting that differs, in words.
    pub(in crate::bake) fn differences(&self, other: &Self) -> Vec<String> {
        let pointers: BTreeSet<&String> = self.0.keys().chain(other.0.keys()).collect();
        let differing = pointers.into_iter().filter(|&pointer| self.0.get(pointer) != other.0.get(pointer));
        let describe = |pointer: &String| {
            let key = pointer.trim_end_matches("/index").rsplit('/').next().unwrap_or(pointer);
            let value = |state: &Self| state.0.get(pointer).map_or("unset".into(), |value| value.replace(".0,", ","));
            match (value(self), value(other)) {
                (own, other) if own.len().max(other.len()) > 24 => key.to_string(),
                (own, other) => {
                    format!("{key} ({} against {})", own.trim_end_matches(".0"), other.trim_end_matches(".0"))
                }
            }
        };
        differing.map(describe).collect()
    }
}

/// The first extension of the material that is unknown, and so may hold textures that depend on the UVs.
pub(super) fn unknown_extension(material: &Value) -> Option<&str> {
    let has_slots = |name: &str| SLOTS.iter().any(|slot| slot.owner.strip_prefix("/extensions/") == Some(name));
    keys(&material["extensions"]).find(|name| !PLAIN_EXTENSIONS.contains(name) && !has_slots(name))
}

pub(super) fn has_outline(material: &Value) -> bool {
    at(material, MTOON)["outlineWidthMode"].as_str().is_some_and(|mode| mode != "none")
        || number(at(material, "/legacy/floatProperties/_OutlineWidthMode")).is_some_and(|mode| mode != 0.0)
}

/// Parts of the pointers of settings that change nothing on screen, given the others.
fn idle_settings(material: &Value, shader: Shader) -> Vec<&'static str> {
    let is_black = |color: &Value| each(color).take(3).all(|channel| number(channel) == Some(0.0));
    let mtoon = at(material, MTOON);
    let mut idle =
        vec![EMISSIVE_STRENGTH, "/KHR_materials_unlit", "/specVersion", "/uvAnimation", "/shadingShiftFactor"];
    idle.extend(["/_MToonVersion", "/_UvAnim", "/_NORMALMAP", "/renderQueue", "/tagMap"]);
    // Of the transforms that VRM 0.x lists for its textures, only the main one is read, and that is baked.
    let transforms = ["/vectorProperties/_MainTex", "/vectorProperties/_ShadeTexture", "/vectorProperties/_BumpMap"];
    idle.extend(transforms.into_iter().chain(["/vectorProperties/_EmissionMap", "/vectorProperties/_RimTexture"]));
    idle.extend(["/_ReceiveShadowTexture", "/_ShadingGradeTexture", "/_OutlineWidthTexture"]);
    idle.push("/vectorProperties/_SphereAdd");

    let is_cut_out = material["alphaMode"] == "MASK"
        || number(at(material, "/legacy/floatProperties/_BlendMode")) == Some(1.0)
        || at(material, "/legacy/keywordMap/_ALPHATEST_ON") == true
        || shader == Shader::LegacyUnlit;
    let has_rim =
        !is_black(&mtoon["parametricRimColorFactor"]) || !is_black(at(material, "/legacy/vectorProperties/_RimColor"));
    let has_matcap =
        !mtoon["matcapTexture"].is_null() || index(at(material, "/legacy/textureProperties/_SphereAdd")).is_some();
    let unless: [(bool, &[&str]); 6] = [
        (is_cut_out, &["/alphaCutoff", "/_Cutoff"]),
        (has_outline(material), &["/outline", "/_Outline", "/MTOON_OUTLINE"]),
        (has_rim, &["/parametricRim", "/_RimColor", "/_RimFresnelPower", "/_RimLift"]),
        (has_matcap, &["/matcapFactor", "/_SphereAdd"]),
        (has_rim || has_matcap, &["/rimLightingMixFactor", "/_RimLightingMix"]),
        (material["alphaMode"] == "BLEND", &["/transparentWithZWrite"]),
    ];
    idle.extend(unless.into_iter().filter(|(matters, _)| !matters).flat_map(|(_, settings)| settings));
    idle
}

fn is_default(pointer: &str, value: &str) -> bool {
    const DEFAULTS: [(&str, &str); 12] = [
        ("/alphaMode", "OPAQUE"),
        ("/alphaCutoff", "0.5"),
        ("/shadingToonyFactor", "0.9"),
        ("/giEqualizationFactor", "0.9"),
        ("/matcapFactor", "[1.0,1.0,1.0]"),
        ("/matcapTexture/texCoord", "0.0"),
        ("/parametricRimFresnelPowerFactor", "5.0"),
        ("/parametricRimLiftFactor", "0.0"),
        ("/rimLightingMixFactor", "1.0"),
        ("/outlineColorFactor", "[0.0,0.0,0.0]"),
        ("/outlineLightingMixFactor", "1.0"),
        ("/ior", "1.5"),
    ];
    value == "false" || DEFAULTS.iter().any(|&(key, default)| pointer.ends_with(key) && value == default)
}
