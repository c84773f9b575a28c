//! Giving one model a material of another.

use std::collections::BTreeSet;

use marquetry_gltf::Draft;
use serde_json::Value;

use crate::bake::{
    json::{each, index, keys},
    source::SourceModel,
    source_file::SourceFile,
};

/// The JSON of another file's material for the draft of `file`, to which its textures are added.
pub(in crate::bake) fn copy_material(
    source: &SourceModel,
    material: usize,
    file: &SourceFile,
    draft: &mut Draft,
) -> Value {
    let (owner, mut json) = (source.file_of(material), source.materials[material].json.clone());
    let document = owner.document();
    each_texture(&mut json, &mut |number| {
        let mut texture = document["textures"][number].clone();
        if let Some(sampler) = index(&texture["sampler"]) {
            texture["sampler"] = find_or_add(draft, "samplers", document["samplers"][sampler].clone()).into();
        }
        each_source(&mut texture, &mut |image| {
            let is_same = |own: usize| source.textures.have_same_bytes(own, owner.images.start + image);
            file.images.clone().position(is_same).unwrap_or_else(|| {
                let name = document["images"][image]["name"].as_str().unwrap_or_default();
                draft.add_image(name, owner.model.image_bytes(image).unwrap_or_default().into())
            })
        });
        declare_extensions(draft, &texture, document);
        find_or_add(draft, "textures", texture).into()
    });
    json
}

/// Lists the extensions of an object that comes from the document `origin`, as required if that requires them.
pub(in crate::bake) fn declare_extensions(draft: &mut Draft, object: &Value, origin: &Value) {
    let (mut names, mut waiting) = (BTreeSet::new(), vec![object]);
    while let Some(value) = waiting.pop() {
        names.extend(keys(&value["extensions"]));
        waiting.extend(keys(value).filter(|key| *key != "extras").map(|key| &value[key]));
    }
    for name in names {
        find_or_add(draft, "extensionsUsed", name.into());
        if each(&origin["extensionsRequired"]).any(|required| required == name) {
            find_or_add(draft, "extensionsRequired", name.into());
        }
    }
}

fn find_or_add(draft: &mut Draft, list: &str, entry: Value) -> usize {
    let found = each(&draft.json()[list]).position(|known| *known == entry);
    found.unwrap_or_else(|| draft.add(list, entry))
}

/// Replaces the number of each texture of a material. Every extension names its slots `...Texture`.
pub(super) fn each_texture(material: &mut Value, replace: &mut dyn FnMut(usize) -> Value) {
    for (key, entry) in material.as_object_mut().into_iter().flatten().filter(|(key, _)| *key != "extras") {
        match index(&entry["index"]) {
            Some(texture) if key.ends_with("Texture") => entry["index"] = replace(texture),
            _ => each_texture(entry, replace),
        }
    }
}

/// Replaces the number of each image of a texture: its own, and those of its extensions.
pub(super) fn each_source(texture: &mut Value, replace: &mut dyn FnMut(usize) -> usize) {
    if let Some(image) = index(&texture["source"]) {
        texture["source"] = replace(image).into();
    }
    let extensions = texture.get_mut("extensions").and_then(Value::as_object_mut);
    extensions.into_iter().flatten().for_each(|(_, extension)| each_source(extension, replace));
}
