//! A material's state: the settings beside its slots that change how it is drawn.
//!
//! A setting counts unless it is known to have no effect, so one that is unknown has to be equal too.

use serde_json::{Value, json};

use super::slots::{COLORS, LEGACY, LEGACY_COLOR, LEGACY_MTOON, LIT, MTOON, PBR};
use crate::stored::verify_model::json::{Settings, at, index, is_near, items, members};

pub(super) const TOON: &str = "/extensions/VRMC_materials_mtoon";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shader {
    Pbr,
    Unlit,
    Toon,
    LegacyToon,
    LegacyUnlit,
}

impl Shader {
    pub(super) fn of(material: &Value, all: &Settings) -> Self {
        match legacy_shader(all) {
            "VRM/MToon" => Self::LegacyToon,
            name if name.starts_with("VRM/Unlit") => Self::LegacyUnlit,
            _ if at(material, TOON).is_object() => Self::Toon,
            _ if at(material, "/extensions/KHR_materials_unlit").is_object() => Self::Unlit,
            _ => Self::Pbr,
        }
    }

    pub(super) fn is_legacy(self) -> bool {
        matches!(self, Self::LegacyToon | Self::LegacyUnlit)
    }
}

fn legacy<'a>(all: &'a Settings, key: &str) -> &'a Value {
    all.get(&format!("{LEGACY}/{key}"))
}

fn toon<'a>(all: &'a Settings, key: &str) -> &'a Value {
    all.get(&format!("{TOON}/{key}"))
}

fn legacy_shader(all: &Settings) -> &str {
    legacy(all, "shader").as_str().unwrap_or("VRM_USE_GLTFSHADER")
}

fn is_set(number: &Value) -> bool {
    number.as_f64().is_some_and(|number| number != 0.0)
}

/// Whether the material cuts out by alpha, and whether it blends.
fn alpha_use(shader: Shader, all: &Settings) -> (bool, bool) {
    if !shader.is_legacy() {
        return (all.get("/alphaMode") == "MASK", all.get("/alphaMode") == "BLEND");
    }
    let (mode, name) = (index(legacy(all, "floatProperties/_BlendMode")).unwrap_or(0), legacy_shader(all));
    (
        mode == 1 || name.ends_with("Cutout") || legacy(all, "keywordMap/_ALPHATEST_ON") == true,
        mode > 1 || name.contains("Transparent") || legacy(all, "keywordMap/_ALPHABLEND_ON") == true,
    )
}

pub(super) fn has_alpha(shader: Shader, all: &Settings) -> bool {
    alpha_use(shader, all) != (false, false)
}

pub(super) fn has_outline(all: &Settings) -> bool {
    toon(all, "outlineWidthMode").as_str().is_some_and(|mode| mode != "none")
        || is_set(legacy(all, "floatProperties/_OutlineWidthMode"))
}

pub(super) fn has_matcap(all: &Settings) -> bool {
    index(toon(all, "matcapTexture/index")).or(index(legacy(all, "textureProperties/_SphereAdd"))).is_some()
}

/// Whether MToon moves its UVs.
pub(super) fn scrolls(all: &Settings) -> bool {
    ["ScrollX", "ScrollY", "Rotation"].iter().any(|speed| {
        is_set(toon(all, &format!("uvAnimation{speed}SpeedFactor")))
            || is_set(legacy(all, &format!("floatProperties/_UvAnim{speed}")))
    })
}

pub(super) fn of(shader: Shader, material: &Value, all: &Settings) -> Settings {
    let mut state = all.clone();
    let says_gltf = ["VRM_USE_GLTFSHADER", "Standard", "UniGLTF/UniUnlit"].contains(&legacy_shader(all));
    if shader.is_legacy() {
        state.0.retain(|pointer, _| pointer.starts_with(LEGACY) || pointer.starts_with("/extras"));
        for (_, _, texture, ..) in [LEGACY_COLOR, LEGACY_MTOON].concat() {
            // Each texture has a transform listed, and only the main one's is read.
            state.remove(&format!("{LEGACY}/{}", texture.replace("textureProperties", "vectorProperties")));
        }
    } else {
        if says_gltf {
            state.remove(LEGACY);
        }
        members(&material["extensions"]).for_each(|(name, _)| state.set(format!("/extensions/{name}"), "present"));
    }
    let legacy_tables = if shader.is_legacy() { &[LEGACY_COLOR, LEGACY_MTOON][..] } else { &[] };
    for (_, owner, texture, _, factors) in [&[COLORS, LIT, PBR, MTOON], legacy_tables].concat().concat() {
        let keys = factors.iter().map(|factor| factor.1).filter(|key| !key.is_empty());
        keys.chain([texture]).for_each(|key| state.remove(&format!("{owner}/{key}")));
    }
    for pointer in ["/extensions/KHR_materials_emissive_strength", "/extensions/KHR_materials_unlit"] {
        state.remove(pointer);
    }
    state.remove(&format!("{LEGACY}/tagMap"));
    state.set("its shader", format!("{shader:?}"));
    state.set("its render queue", render_queue(shader, all) as i64);

    let (idle, defaults) = (idle_keys(shader, all), defaults());
    state.0.retain(|pointer, value| {
        let key = pointer.rsplit('/').next().unwrap_or(pointer);
        pointer.starts_with("/extras")
            || !(idle.iter().any(|start| key.starts_with(start)) || *value == false || is_near(value, &defaults[key]))
    });
    state
}

/// In Unity's numbers, which VRM 0.x states and 1.0 offsets.
fn render_queue(shader: Shader, all: &Settings) -> f64 {
    let stated = legacy(all, "renderQueue").as_f64().filter(|&queue| queue > 0.0 && shader.is_legacy());
    let writes_depth = toon(all, "transparentWithZWrite") == true
        || shader.is_legacy()
            && (index(legacy(all, "floatProperties/_BlendMode")) == Some(3) || legacy_shader(all).ends_with("ZWrite"));
    let offset = toon(all, "renderQueueOffsetNumber").as_f64().unwrap_or(0.0);
    stated.unwrap_or(match alpha_use(shader, all) {
        (_, true) if writes_depth => 2501.0 + offset,
        (_, true) => 3000.0 + offset,
        (true, _) => 2450.0,
        _ => 2000.0,
    })
}

/// The beginnings of the keys that have no effect in this material, or that are compared in another form.
fn idle_keys(shader: Shader, all: &Settings) -> Vec<&'static str> {
    let is_lit = |color: &Value| items(color).iter().take(3).any(is_set);
    let has_rim = is_lit(toon(all, "parametricRimColorFactor")) || is_lit(legacy(all, "vectorProperties/_RimColor"));
    let (cuts, blends) = alpha_use(shader, all);
    let conditions: [(bool, &[&str]); 7] = [
        (false, &["name", "specVersion", "_MToonVersion", "_NORMALMAP", "renderQueue", "shadingShiftFactor"]),
        (cuts, &["alphaCutoff", "_Cutoff"]),
        (blends, &["transparentWithZWrite"]),
        (has_outline(all), &["outline", "_Outline", "MTOON_OUTLINE"]),
        (has_rim, &["parametricRim", "_RimColor", "_RimFresnelPower", "_RimLift"]),
        (has_rim || has_matcap(all), &["rimLightingMixFactor", "_RimLightingMix"]),
        (scrolls(all), &["uvAnimation", "_UvAnim"]),
    ];
    conditions.into_iter().filter(|(matters, _)| !matters).flat_map(|(_, keys)| keys).copied().collect()
}

fn defaults() -> Value {
    json!({
        "alphaMode": "OPAQUE", "alphaCutoff": 0.5, "ior": 1.5,
        "shadingToonyFactor": 0.9, "giEqualizationFactor": 0.9, "rimLightingMixFactor": 1,
        "parametricRimFresnelPowerFactor": 5, "parametricRimLiftFactor": 0,
        "outlineColorFactor": [0, 0, 0], "outlineLightingMixFactor": 1,
    })
}
