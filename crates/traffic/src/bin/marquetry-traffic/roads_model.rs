//! The roads as a glTF file.

use anyhow::Result;
use marquetry_gltf::{Draft, Model};
use marquetry_traffic::Network;
use serde_json::json;

const GENERATOR: &str = "Marquetry Traffic";

/// One mesh with vertex colours. It has no normals, so it is shaded flat.
pub(crate) fn encode(network: &Network, credit: Option<&str>) -> Result<Vec<u8>> {
    let mut start = json!({ "asset": { "version": "2.0", "generator": GENERATOR } });
    if let Some(credit) = credit {
        start["asset"]["copyright"] = credit.into();
    }
    let start = start.to_string();
    let empty = Model::from_slice(start.as_bytes())?;
    let mut draft = Draft::new(&empty)?;

    let surface = network.surface();
    let colors: Vec<[f32; 3]> = surface.colors.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    let attributes =
        json!({ "POSITION": draft.add_attribute(&surface.positions), "COLOR_0": draft.add_attribute(&colors) });
    let material = draft.add("materials", json!({ "name": "road", "pbrMetallicRoughness": { "metallicFactor": 0 } }));
    let primitive =
        json!({ "attributes": attributes, "indices": draft.add_indices(&surface.indices), "material": material });
    let mesh = draft.add("meshes", json!({ "name": "roads", "primitives": [primitive] }));
    let node = draft.add("nodes", json!({ "name": "roads", "mesh": mesh }));
    draft.json_mut()["scene"] = draft.add("scenes", json!({ "nodes": [node] })).into();
    Ok(draft.into_glb()?)
}

/// Whether a file that starts with these bytes is one that [`encode`] has made, and no editor has saved since.
pub(crate) fn is_one(head: &[u8]) -> bool {
    head.starts_with(b"glTF") && String::from_utf8_lossy(head).contains(&format!("\"generator\":\"{GENERATOR}\""))
}
