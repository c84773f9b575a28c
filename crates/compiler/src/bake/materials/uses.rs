//! Which textures a material names, and what it reads from each.

use marquetry_pixels::Content;
use serde_json::Value;

use super::{
    LEGACY_MATERIALS,
    slots::{SLOTS, SlotEncoding},
};
use crate::bake::json::{at, each, index, number};

/// The slots that do not follow a mesh's UVs or that no atlas holds.
const OTHER_SLOTS: [(&str, Content); 4] = [
    ("matcapTexture", Content::Color),
    ("_SphereAdd", Content::Color),
    ("uvAnimationMaskTexture", Content::Data),
    ("_UvAnimMaskTexture", Content::Data),
];

pub(in crate::bake) struct TextureUse {
    pub(in crate::bake) texture: usize,
    /// `None` in an unknown slot.
    pub(in crate::bake) content: Option<Content>,
    /// How often the texture repeats from UV 0 to 1, along the axis where that is most.
    pub(in crate::bake) tiling: f32,
}

/// The textures in any slot of a material, or of its entry in VRM 0.x.
pub(in crate::bake) fn texture_uses(document: &Value, material: usize) -> Vec<TextureUse> {
    let largest = |scales: &[&Value]| scales.iter().copied().flat_map(number).map(f32::abs).fold(1.0, f32::max);
    let (mut uses, mut waiting) = (Vec::new(), vec![&document["materials"][material]]);
    while let Some(value) = waiting.pop() {
        for (key, slot) in value.as_object().into_iter().flatten().filter(|(key, _)| *key != "extras") {
            let Some(texture) = index(&slot["index"]).filter(|_| key.ends_with("Texture")) else {
                waiting.push(slot);
                continue;
            };
            let scale: Vec<&Value> = each(at(slot, "/extensions/KHR_texture_transform/scale")).collect();
            uses.push(TextureUse { texture, content: content(key), tiling: largest(&scale) });
        }
    }
    let legacy = &at(document, LEGACY_MATERIALS)[material];
    let transform = at(legacy, "/vectorProperties/_MainTex");
    for (key, texture) in legacy["textureProperties"].as_object().into_iter().flatten() {
        let tiling = largest(&[&transform[2], &transform[3]]);
        uses.extend(index(texture).map(|texture| TextureUse { texture, content: content(key), tiling }));
    }
    uses
}

fn content(key: &str) -> Option<Content> {
    let slot = SLOTS.iter().find(|slot| slot.texture.rsplit('/').next() == Some(key));
    let known = slot.map(|slot| match slot.encoding {
        SlotEncoding::Color => Content::Color,
        SlotEncoding::Normal => Content::Normal,
        _ => Content::Data,
    });
    known.or(OTHER_SLOTS.iter().find(|(name, _)| *name == key).map(|&(_, content)| content))
}
