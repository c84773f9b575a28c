//! VRM's references, in both versions.
//!
//! Nodes keep their numbers, so references to bones are compared as they stand. Meshes and materials do not. So what
//! refers to one of those is handed to it as a setting, which every triangle that it has must find again.

use std::collections::HashMap;

use marquetry_gltf::Model;
use serde_json::Value;

use super::{
    animations::material_pointers,
    json::{Settings, at, index, items, members},
};

const V0: &str = "/extensions/VRM";
const V1: &str = "/extensions/VRMC_vrm";
const FIRST_PERSON: &str = "its first-person flag";

/// What expressions, animations and first-person flags say of each node, mesh and material.
#[derive(Default)]
pub(super) struct Bindings {
    nodes: HashMap<usize, Settings>,
    meshes: HashMap<usize, Settings>,
    materials: HashMap<usize, MaterialBindings>,
}

#[derive(Clone, Default)]
pub(super) struct MaterialBindings {
    pub(super) changes: Settings,
    /// Whether any of the changes moves its UVs.
    pub(super) slides: bool,
}

impl Bindings {
    pub(super) fn of(model: &Model, json: &Value) -> Self {
        let mut bindings = Self::default();
        bindings.read_v0(model, json);
        bindings.read_v1(at(json, V1));
        for (animation, material, path) in material_pointers(json) {
            let setting = format!("the change of {path} by animation {animation}");
            bindings.change(material, setting, path.contains("KHR_texture_transform"));
        }
        bindings
    }

    fn change(&mut self, material: usize, setting: String, slides: bool) {
        let bindings = self.materials.entry(material).or_default();
        bindings.changes.set(setting, "present");
        bindings.slides |= slides;
    }

    fn read_v0(&mut self, model: &Model, json: &Value) {
        let vrm = at(json, V0);
        annotate(&mut self.meshes, at(vrm, "/firstPerson/meshAnnotations"), "mesh", "firstPersonFlag");
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for material in 0..model.materials().len() {
            // Importers differ in which of the two names they go by.
            let names = [&json["materials"][material], &vrm["materialProperties"][material]].map(|it| &it["name"]);
            names
                .into_iter()
                .filter_map(Value::as_str)
                .for_each(|name| by_name.entry(name).or_default().push(material));
        }
        for (number, group) in items(at(vrm, "/blendShapeMaster/blendShapeGroups")).iter().enumerate() {
            let name = group["name"].as_str().map_or(number.to_string(), |name| format!("{name:?}"));
            bind_morphs(&mut self.meshes, &group["binds"], "mesh", &name);
            for value in items(&group["materialValues"]) {
                let property = value["propertyName"].as_str().unwrap_or_default();
                let named = value["materialName"].as_str().and_then(|name| by_name.get(name));
                for &material in named.into_iter().flatten() {
                    let setting = format!("the bind of {property} to expression {name}");
                    self.change(material, setting, property.contains("_ST"));
                }
            }
        }
    }

    fn read_v1(&mut self, vrm: &Value) {
        annotate(&mut self.nodes, at(vrm, "/firstPerson/meshAnnotations"), "node", "type");
        for (name, expression) in members(&vrm["expressions"]).flat_map(|(_, kind)| members(kind)) {
            bind_morphs(&mut self.nodes, &expression["morphTargetBinds"], "node", &format!("{name:?}"));
            for (list, slides) in [("materialColorBinds", false), ("textureTransformBinds", true)] {
                for (number, bind) in items(&expression[list]).iter().enumerate() {
                    if let Some(material) = index(&bind["material"]) {
                        self.change(material, format!("{list}/{number} of expression {name:?}"), slides);
                    }
                }
            }
        }
    }

    pub(super) fn of_node(&self, node: usize, mesh: usize) -> Settings {
        let found = [self.nodes.get(&node), self.meshes.get(&mesh)].into_iter().flatten();
        Settings(found.flat_map(|settings| settings.0.clone()).collect())
    }

    pub(super) fn of_material(&self, material: Option<usize>) -> MaterialBindings {
        material.and_then(|material| self.materials.get(&material)).cloned().unwrap_or_default()
    }
}

fn annotate(all: &mut HashMap<usize, Settings>, annotations: &Value, key: &str, flag: &str) {
    for annotation in items(annotations) {
        let flag = annotation[flag].as_str().filter(|flag| !flag.eq_ignore_ascii_case("auto"));
        if let Some((number, flag)) = index(&annotation[key]).zip(flag) {
            all.entry(number).or_default().set(FIRST_PERSON, flag);
        }
    }
}

fn bind_morphs(all: &mut HashMap<usize, Settings>, binds: &Value, key: &str, expression: &str) {
    for (number, bind) in items(binds).iter().enumerate() {
        if let Some(owner) = index(&bind[key]) {
            let setting = format!("the morph target in bind {number} of expression {expression}");
            all.entry(owner).or_default().set(setting, bind["index"].clone());
        }
    }
}

/// The humanoid's bones, and those that springs swing.
pub(super) fn moved_nodes(model: &Model, json: &Value) -> Vec<usize> {
    let roots = items(at(at(json, V0), "/secondaryAnimation/boneGroups")).iter().flat_map(|it| items(&it["bones"]));
    let (mut waiting, mut swings): (Vec<usize>, _) =
        (roots.filter_map(index).collect(), vec![false; model.nodes().len()]);
    while let Some(node) = waiting.pop() {
        if swings.get(node) == Some(&false) {
            swings[node] = true;
            waiting.extend(&model.nodes()[node].children);
        }
    }
    let joints = items(at(json, "/extensions/VRMC_springBone/springs")).iter().flat_map(|it| items(&it["joints"]));
    let bones = members(at(at(json, V1), "/humanoid/humanBones")).map(|(_, bone)| bone);
    let named = joints.chain(bones).chain(items(at(at(json, V0), "/humanoid/humanBones")));
    named.filter_map(|it| index(&it["node"])).chain((0..swings.len()).filter(|&node| swings[node])).collect()
}

/// The document's extensions, without the references that [`Bindings`] and the materials follow.
pub(super) fn root_extensions(model: &Model, json: &Value) -> Settings {
    let mut all = Settings::default();
    all.add("/extensions", &json["extensions"]);
    for vrm in [V0, V1] {
        all.remove(&format!("{vrm}/firstPerson/meshAnnotations"));
    }
    let properties = items(&at(json, V0)["materialProperties"]).len();
    all.remove(&format!("{V0}/materialProperties"));
    if properties > 0 && properties != model.materials().len() {
        all.set(UNPARALLEL, "of another length than the materials");
    }
    all.0.retain(|pointer, _| {
        let is_bind = pointer.starts_with(&format!("{V1}/expressions/")) || pointer.contains("/blendShapeGroups/");
        !(is_bind && ["/node", "/mesh", "/material"].iter().any(|key| pointer.ends_with(key)))
    });

    let texture = index(&at(json, V0)["meta"]["texture"]).and_then(|texture| model.textures().get(texture));
    let thumbnails = [
        (format!("{V0}/meta/texture"), texture.and_then(|texture| texture.image)),
        (format!("{V1}/meta/thumbnailImage"), index(&at(json, V1)["meta"]["thumbnailImage"])),
    ];
    for (pointer, image) in thumbnails {
        all.remove(&pointer);
        if let Some(file) = image.and_then(|image| model.image_bytes(image)) {
            all.set(pointer, format!("the image with the digest {:016x}", xxhash_rust::xxh3::xxh3_64(file)));
        }
    }
    all
}

/// A setting that a baked model may lose, but never gain.
pub(super) const UNPARALLEL: &str = "/extensions/VRM/materialProperties";
