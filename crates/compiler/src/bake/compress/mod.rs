//! `--compress`: quantised, welded and reordered meshes and quantised animations, encoded with meshopt.
//!
//! Positions and UVs stay floats, rounded to a grid that meshopt's exponential filter stores as small integers. Unlike
//! integer positions, those need no scale on a node and no transform on a texture, so nodes, skins, materials and all
//! that a game or an avatar hangs on them stay as they are.

mod animations;
mod attributes;
mod grid;
mod instances;
mod meshes;
mod overlaps;
mod shading;

use marquetry_gltf::{Draft, Model, Packer, Quantized, Role};
use serde_json::{Value, json};

use super::json::{decimal, number};
use crate::settings::BakeSettings;

/// Changes a draft of this model, and returns the nodes whose meshes became instances on another node.
pub(super) fn compress(model: &Model, draft: &mut Draft, settings: &BakeSettings) -> Vec<usize> {
    let (document, grid) = (draft.json().clone(), grid::Grid::of(model));
    let shadings = shading::Shadings::of(model, &document, settings);
    let groups = instances::groups(model, draft, &shadings, settings);
    let mut packer = Packer::new(draft);
    meshes::compress(model, &document, &grid, &shadings, &mut packer);
    animations::compress(model, &grid, &mut packer);
    for (number, skin) in model.skins().iter().enumerate().filter(|(_, skin)| skin.inverse_bind_matrices.is_some()) {
        let matrices = Quantized::floats(model.inverse_bind_matrices(skin).as_flattened(), 16);
        if matrices.count() > 0 {
            let accessor = packer.add(matrices, Role::Other);
            put(packer.draft(), &format!("/skins/{number}"), "inverseBindMatrices", Some(accessor.into()));
        }
    }
    let instanced = groups.iter().flat_map(|group| group.write(&mut packer)).collect();
    instances::compress_existing(model, &mut packer);
    packer.finish();
    shorten_transforms(draft.json_mut());
    instanced
}

/// Sets or removes a member of the object at a pointer.
fn put(draft: &mut Draft, pointer: &str, key: &str, value: Option<Value>) {
    match (draft.json_mut().pointer_mut(pointer), value) {
        (Some(Value::Object(object)), Some(value)) => drop(object.insert(key.into(), value)),
        (Some(Value::Object(object)), None) => drop(object.remove(key)),
        _ => {}
    }
}

/// Exporters write floats with the digits of doubles, and state transforms that do nothing.
fn shorten_transforms(document: &mut Value) {
    let defaults: [(&str, &[f32]); 4] = [
        ("translation", &[0.0; 3]),
        ("rotation", &[0.0, 0.0, 0.0, 1.0]),
        ("scale", &[1.0; 3]),
        ("matrix", &glam::Mat4::IDENTITY.to_cols_array()),
    ];
    let short = |number: f32| if number == f32::from(number as i16) { json!(number as i16) } else { decimal(number) };
    let nodes = document.get_mut("nodes").and_then(Value::as_array_mut).into_iter().flatten();
    for node in nodes.flat_map(Value::as_object_mut) {
        for (key, default) in defaults {
            let Some(Value::Array(stated)) = node.get(key) else { continue };
            let numbers: Vec<f32> = stated.iter().flat_map(number).collect();
            if numbers == default {
                node.remove(key);
            } else if numbers.iter().all(|number| number.is_finite()) {
                node.insert(key.into(), numbers.into_iter().map(short).collect());
            }
        }
    }
}
