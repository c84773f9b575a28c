//! Which extensions a model may require.

use crate::Error;
use crate::json::Root;

/// These are read, or leave the meaning of all that is read unchanged.
const HONOURED: [&str; 16] = [
    "EXT_lights_ies",
    "EXT_lights_image_based",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "VRM",
];
const HONOURED_FAMILIES: [&str; 2] = ["KHR_materials_", "VRMC_"];

pub(crate) fn check(root: &Root) -> Result<(), Error> {
    let is_honoured = |name: &str| HONOURED.contains(&name) || HONOURED_FAMILIES.iter().any(|f| name.starts_with(f));
    let refused = root.extensions_required.iter().map(String::as_str).find(|name| !is_honoured(name));
    let Some(name) = refused else { return Ok(()) };
    let remedy = match name {
        "EXT_texture_avif" => "export the model with PNG, JPEG or WebP textures",
        _ => "export the model without it",
    };
    Err(Error::Extension { name: name.into(), remedy })
}
