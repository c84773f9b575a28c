//! One material, read into its slots and its state, which is all else that shows.

use std::collections::BTreeMap;

use glam::{DAffine2, DMat2, DVec2, DVec4, UVec2};
use marquetry_gltf::Filter;
use marquetry_pixels::srgb;
use serde_json::Value;

use super::{
    slots::{COLORS, Definition, LEGACY, LEGACY_COLOR, LEGACY_MTOON, LIT, Lookup, MTOON, Meaning, PBR, Slot},
    state::{self, Shader, TOON},
};
use crate::stored::verify_model::{
    json::{Settings, at, index},
    scene::Scene,
};

pub(super) struct Look {
    pub(super) state: Settings,
    pub(super) slots: BTreeMap<String, Slot>,
    pub(super) has_alpha: bool,
    /// Whether its UVs are moved while it is shown, which may bring any part of its textures into view.
    pub(super) slides: bool,
    /// Whether VRM 0.x's stand-in for plain glTF viewers shows the image of the true material.
    pub(super) has_true_fallback: bool,
}

impl Look {
    pub(super) fn read(scene: &Scene, material: Option<usize>) -> Self {
        let mut all = Settings::default();
        if let Some(material) = material {
            all.add("", &scene.json["materials"][material]);
            all.add(LEGACY, &at(scene.json, "/extensions/VRM/materialProperties")[material]);
        }
        let json = material.map_or(&Value::Null, |material| &scene.json["materials"][material]);
        let (shader, reader) = (Shader::of(json, &all), Reader { scene, all: &all });
        let (has_alpha, bindings) = (state::has_alpha(shader, &all), scene.bindings.of_material(material));
        let scrolls = state::scrolls(&all);
        let tables: &[&[Definition]] = match shader {
            Shader::Pbr => &[COLORS, LIT, PBR],
            Shader::Unlit => &[COLORS],
            Shader::Toon => &[COLORS, LIT, MTOON],
            Shader::LegacyToon => &[LEGACY_COLOR, LEGACY_MTOON],
            Shader::LegacyUnlit => &[LEGACY_COLOR],
        };
        let is_shown = |name: &str| match name {
            "outline width" => state::has_outline(&all),
            "UV animation mask" => scrolls,
            "matcap" => state::has_matcap(&all),
            _ => true,
        };
        let shown = tables.iter().copied().flatten().filter(|definition| is_shown(definition.0));
        let mut slots: BTreeMap<String, Slot> = shown.map(|it| (it.0.into(), reader.slot(it, has_alpha))).collect();

        let mut state = state::of(shader, json, &all);
        slots.extend(reader.unknown_slots(&mut state));
        let slides = scrolls || bindings.slides;
        for (name, slot) in &slots {
            // What replaces a factor or a transform must find the same ones to replace.
            if !bindings.changes.0.is_empty() {
                state.set(format!("the factor of its {name}"), (slot.factor * slot.channels).to_array());
            }
            if let Some(lookup) = slot.lookup.filter(|_| slides) {
                state.set(format!("the transform of its {name}"), lookup.transform.to_cols_array());
                state.set(format!("the wrapping of its {name}"), format!("{:?}", lookup.wrap));
            }
        }
        state.0.extend(bindings.changes.0);
        let image = |pointer: &str| reader.lookup(pointer).map(|lookup| lookup.image);
        let main = image(&format!("{LEGACY}/textureProperties/_MainTex")).filter(|_| shader.is_legacy());
        let has_true_fallback = main.is_some() && main == image("/pbrMetallicRoughness/baseColorTexture");
        Self { state, slots, has_alpha, slides, has_true_fallback }
    }
}

struct Reader<'a> {
    scene: &'a Scene<'a>,
    all: &'a Settings,
}

impl Reader<'_> {
    fn slot(&self, &(name, owner, texture, meaning, factors): &Definition, has_alpha: bool) -> Slot {
        let (mut channels, mut factor) = (DVec4::ZERO, DVec4::ONE);
        for &(letters, key, default) in factors {
            let stated = self.all.get(&format!("{owner}/{key}"));
            for channel in letters.chars().filter_map(|letter| "rgba".find(letter)) {
                let value = stated.as_f64().or(stated[channel].as_f64()).unwrap_or(default);
                // Unity's colours are stored as they are shown.
                let is_gamma = owner == LEGACY && meaning.is_srgb() && channel < 3;
                channels[channel] = 1.0;
                factor[channel] = if is_gamma { srgb::to_linear(value as f32).into() } else { value };
            }
        }
        if meaning == Meaning::BaseColor && !has_alpha {
            channels.w = 0.0;
        }
        if texture == "emissiveTexture" {
            factor *= self.all.number("/extensions/KHR_materials_emissive_strength/emissiveStrength").unwrap_or(1.0);
        }
        let offset = self.all.number(&format!("{TOON}/shadingShiftFactor")).filter(|_| meaning == Meaning::Shift);
        let is_seen = factor * channels != DVec4::ZERO;
        let lookup = self.lookup(&format!("{owner}/{texture}")).filter(|_| is_seen);
        // A matcap is found by the normal, and no transform moves it.
        let lookup =
            lookup.map(|it| if name == "matcap" { Lookup { transform: DAffine2::IDENTITY, ..it } } else { it });
        Slot { meaning, channels, factor, offset: offset.unwrap_or(0.0), lookup }
    }

    /// Takes the textures that no table lists out of the state. Nothing is known of them, so all their bytes count.
    fn unknown_slots(&self, state: &mut Settings) -> Vec<(String, Slot)> {
        let pointer = |key: &String| match key.strip_suffix("/index") {
            _ if key.starts_with("/extras") => None,
            Some(pointer) if pointer.ends_with("Texture") => Some(pointer.to_string()),
            _ => key.contains("/textureProperties/").then(|| key.clone()),
        };
        let pointers: Vec<String> = state.0.keys().filter_map(pointer).collect();
        let slot = |pointer: String| {
            state.remove(&pointer);
            let (meaning, lookup) = (Meaning::Amount, Some(self.lookup(&pointer)?));
            let name = pointer.rsplit('/').next()?.into();
            Some((name, Slot { meaning, channels: DVec4::ONE, factor: DVec4::ONE, offset: 0.0, lookup }))
        };
        pointers.into_iter().filter_map(slot).collect()
    }

    fn lookup(&self, pointer: &str) -> Option<Lookup> {
        let (model, get) = (self.scene.model, |key: &str| self.all.get(&format!("{pointer}{key}")));
        let texture = model.textures().get(index(get("/index")).or(index(get("")))?)?;
        let image = texture.image.or(texture.basis_image)?;
        let sampler = texture.sampler.map(|sampler| model.samplers()[sampler]).unwrap_or_default();
        let pair = |values: &Value, first: usize, default: f64| {
            DVec2::from([first, first + 1].map(|element| values[element].as_f64().unwrap_or(default)))
        };
        let of_transform = |key: &str| get(&format!("/extensions/KHR_texture_transform/{key}"));
        let (offset, scale) = if pointer.starts_with(LEGACY) {
            let values = self.all.get(&format!("{LEGACY}/vectorProperties/_MainTex"));
            let (offset, scale) = (pair(values, 0, 0.0), pair(values, 2, 1.0));
            // Unity counts V from the bottom.
            (offset.with_y(1.0 - offset.y - scale.y), scale)
        } else {
            (pair(of_transform("offset"), 0, 0.0), pair(of_transform("scale"), 0, 1.0))
        };
        let turn = DMat2::from_angle(-of_transform("rotation").as_f64().unwrap_or(0.0));
        Some(Lookup {
            image,
            wrap: sampler.wrap,
            is_nearest: sampler.magnify == Some(Filter::Nearest),
            minification: match (sampler.minify, sampler.mipmap) {
                (Some(Filter::Nearest), None) => "nearest without mip levels",
                (Some(Filter::Nearest), Some(_)) => "nearest",
                (Some(Filter::Linear), None) => "linear without mip levels",
                _ => "linear",
            },
            uv_set: index(of_transform("texCoord")).or(index(get("/texCoord"))).unwrap_or(0),
            transform: DAffine2::from_mat2_translation(turn * DMat2::from_diagonal(scale), offset),
            size: UVec2::from(model.image_size(image).unwrap_or([1; 2])).as_dvec2(),
        })
    }
}
