//! Reading materials, grouping them and writing the merged ones.

mod groups;
mod merged;
mod pass;
mod slots;
mod source_material;
mod state;
mod textures;
mod uses;

pub(super) use groups::{Twins, families};
pub(super) use merged::{MergedSlot, merged_material};
use serde_json::{Value, json};
pub(super) use slots::{LEGACY, Shader};
pub(super) use source_material::{ChannelValue, SlotBinding, SourceMaterial};
pub(super) use textures::{DecodedImage, FileTextures, Filter, SourceTexture, Textures, Wrap, image_of, is_lossy_file};
pub(super) use uses::texture_uses;

use super::json::{at, each};

pub(super) const LEGACY_MATERIALS: &str = "/extensions/VRM/materialProperties";

/// Reads every material, and adds glTF's default one at the end, for primitives that name none.
pub(super) fn read(document: &Value, textures: &FileTextures) -> Vec<SourceMaterial> {
    let read = |(number, material): (usize, &Value)| {
        let name = material["name"].as_str().filter(|name| !name.trim().is_empty());
        let mut json = if material.is_object() { material.clone() } else { json!({}) };
        json["legacy"] = at(document, LEGACY_MATERIALS)[number].clone();
        SourceMaterial::read(name.map_or_else(|| format!("material {number}"), Into::into), json, textures)
    };
    let default = SourceMaterial::read("the default material".into(), json!({}), textures);
    each(&document["materials"]).enumerate().map(read).chain([default]).collect()
}
