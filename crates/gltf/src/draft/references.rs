//! Where a document refers to the entries of its lists by number.

use std::collections::BTreeSet;

use serde_json::Value;

use super::whole;

/// Extensions whose references are all in [`List::paths`], or are to lists that keep their numbers.
const KNOWN_EXTENSIONS: [&str; 15] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_",
    "KHR_meshopt_compression",
    "KHR_node_",
    "KHR_texture_",
    "KHR_xmp",
    "MSFT_texture_dds",
    "VRM",
    "VRMC_",
];

/// The lists that may lose entries. Nodes, skins and morph targets never do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum List {
    Meshes,
    Materials,
    Textures,
    Samplers,
    Images,
    Accessors,
    BufferViews,
}

/// Hears a number, and gives the one that replaces it.
type Visitor<'a> = &'a mut dyn FnMut(usize) -> usize;

impl List {
    /// Each list refers only to later ones.
    pub(super) const ALL: [Self; 7] = [
        Self::Meshes,
        Self::Materials,
        Self::Textures,
        Self::Samplers,
        Self::Images,
        Self::Accessors,
        Self::BufferViews,
    ];

    pub(super) fn key(self) -> &'static str {
        ["meshes", "materials", "textures", "samplers", "images", "accessors", "bufferViews"][self as usize]
    }

    /// `*` stands for every entry of an array or an object.
    fn paths(self) -> &'static [&'static str] {
        match self {
            Self::Meshes => &[
                "nodes/*/mesh",
                "extensions/VRM/firstPerson/meshAnnotations/*/mesh",
                "extensions/VRM/blendShapeMaster/blendShapeGroups/*/binds/*/mesh",
            ],
            Self::Materials => &[
                "meshes/*/primitives/*/material",
                "meshes/*/primitives/*/extensions/KHR_materials_variants/mappings/*/material",
                "extensions/VRMC_vrm/expressions/*/*/materialColorBinds/*/material",
                "extensions/VRMC_vrm/expressions/*/*/textureTransformBinds/*/material",
            ],
            Self::Textures => {
                &["extensions/VRM/meta/texture", "extensions/VRM/materialProperties/*/textureProperties/*"]
            }
            Self::Samplers => &["textures/*/sampler"],
            Self::Images => {
                &["textures/*/source", "textures/*/extensions/*/source", "extensions/VRMC_vrm/meta/thumbnailImage"]
            }
            Self::Accessors => &[
                "meshes/*/primitives/*/indices",
                "meshes/*/primitives/*/attributes/*",
                "meshes/*/primitives/*/targets/*/*",
                "skins/*/inverseBindMatrices",
                "animations/*/samplers/*/input",
                "animations/*/samplers/*/output",
                "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*",
            ],
            Self::BufferViews => &[
                "accessors/*/bufferView",
                "accessors/*/sparse/*/bufferView",
                "images/*/bufferView",
                "meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView",
            ],
        }
    }

    pub(super) fn visit(self, document: &mut Value, visitor: Visitor) {
        for path in self.paths() {
            follow(document, path, &mut |number| renumber(number, visitor));
        }
        if self == Self::Textures {
            follow(document, "materials/*", &mut |material| visit_slots(material, visitor));
        }
        follow(document, "animations/*/channels/*/target/extensions/KHR_animation_pointer/pointer", &mut |pointer| {
            let mut steps: Vec<String> = pointer.as_str().unwrap_or_default().split('/').map(Into::into).collect();
            if let [_, list, entry, ..] = &mut steps[..]
                && let (true, Ok(number)) = (list == self.key(), entry.parse())
            {
                *entry = visitor(number).to_string();
                *pointer = steps.join("/").into();
            }
        });
    }

    /// The entries to which nothing refers.
    pub(super) fn unused(self, document: &mut Value) -> BTreeSet<usize> {
        let mut unused: BTreeSet<usize> = (0..document[self.key()].as_array().map_or(0, Vec::len)).collect();
        self.visit(document, &mut |number| {
            unused.remove(&number);
            number
        });
        unused
    }
}

/// The reader also takes an array of an object's members in order, which nothing could edit by name.
pub(super) fn check_objects(document: &mut Value) -> Result<(), &'static str> {
    for path in ["nodes/*", "meshes/*", "meshes/*/primitives/*", "accessors/*", "bufferViews/*", "images/*"] {
        let mut are_objects = true;
        follow(document, path, &mut |entry| are_objects &= entry.is_object());
        if !are_objects {
            return Err(path);
        }
    }
    Ok(())
}

fn renumber(value: &mut Value, visitor: Visitor) {
    if let Some(number) = whole(value) {
        *value = visitor(number).into();
    }
}

fn follow(value: &mut Value, path: &str, found: &mut dyn FnMut(&mut Value)) {
    match (path.split_once('/').unwrap_or((path, "")), value) {
        (("", _), value) => found(value),
        (("*", rest), Value::Array(entries)) => entries.iter_mut().for_each(|entry| follow(entry, rest, found)),
        (("*", rest), Value::Object(entries)) => entries.values_mut().for_each(|entry| follow(entry, rest, found)),
        ((key, rest), value) => value.get_mut(key).into_iter().for_each(|entry| follow(entry, rest, found)),
    }
}

/// Every material extension names its slots `...Texture`, so those of unknown ones are found too.
fn visit_slots(value: &mut Value, visitor: Visitor) {
    for (key, entry) in value.as_object_mut().into_iter().flatten().filter(|(key, _)| *key != "extras") {
        match entry.get_mut("index") {
            Some(index) if key.ends_with("Texture") => renumber(index, visitor),
            _ => visit_slots(entry, visitor),
        }
    }
}

pub(super) fn extension_names(document: &Value) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    each_extension(document, &mut |name, _| names.extend([name.into()]));
    names
}

/// Every whole number inside an unknown extension, since any of them may be a reference into any list.
pub(super) fn possible_references(document: &Value) -> BTreeSet<usize> {
    fn collect(value: &Value, numbers: &mut BTreeSet<usize>) {
        numbers.extend(value.as_u64().map(|number| number as usize));
        children(value).for_each(|child| collect(child, numbers));
    }
    let mut numbers = BTreeSet::new();
    each_extension(document, &mut |name, extension| {
        if !KNOWN_EXTENSIONS.iter().any(|&known| name == known || known != "VRM" && name.starts_with(known)) {
            collect(extension, &mut numbers);
        }
    });
    numbers
}

fn each_extension(value: &Value, found: &mut dyn FnMut(&str, &Value)) {
    value["extensions"].as_object().into_iter().flatten().for_each(|(name, extension)| found(name, extension));
    children(value).for_each(|child| each_extension(child, found));
}

fn children(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|object| object.values()))
}
