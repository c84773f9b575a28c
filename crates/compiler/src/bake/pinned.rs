//! The materials and nodes that must stay apart, because animations, VRM data, an engine or the user refer to them.

use std::collections::{BTreeSet, HashMap, HashSet};

use marquetry_gltf::Model;
use serde_json::Value;

use super::{
    engine_names::{collider_owners, is_special_material, is_special_node},
    json::{at, each, extras_key, index, keys},
    reasons::{Obstacle, Separation},
};
use crate::settings::{BakeSettings, Rule};

/// Node extensions that do not care whether a node's mesh moves to another.
const HARMLESS_ON_NODES: [&str; 2] = ["KHR_lights_punctual", "KHR_xmp_json_ld"];

/// The materials and nodes that something else depends on, each with the reason.
#[derive(Default)]
pub(super) struct Pinned {
    pub(super) materials: HashMap<usize, Obstacle>,
    /// Nodes that may move against their parents, or be hidden.
    pub(super) moving: HashMap<usize, Separation>,
    /// Nodes whose mesh stays whole and where it is.
    pub(super) alone: HashMap<usize, Separation>,
    /// Nodes that an engine or a game may hide or take out, with their children.
    pub(super) containers: HashMap<usize, Separation>,
    /// The nodes that `--keep-node` names.
    pub(super) kept: HashSet<usize>,
    /// Who sees a node's mesh, unless that is decided automatically.
    pub(super) first_person: HashMap<usize, String>,
}

impl Pinned {
    pub(super) fn find(
        model: &Model,
        document: &Value,
        maybe_referenced: &BTreeSet<usize>,
        settings: &BakeSettings,
    ) -> Self {
        let mut pinned = Self::default();
        pinned.by_names_and_extras(document);
        pinned.by_animations(document);
        pinned.by_extensions(document);
        for (number, node) in model.nodes().iter().enumerate() {
            let is_referenced = node.mesh.is_some_and(|mesh| maybe_referenced.contains(&mesh));
            pinned.alone.extend(is_referenced.then_some((number, Separation::UnknownExtension)));
        }
        pinned.by_vrm_0(model, document);
        pinned.by_vrm_1(at(document, "/extensions"));
        pinned
            .moving
            .extend(model.skins().iter().flat_map(|skin| &skin.joints).map(|&joint| (joint, Separation::Bones)));

        let named = |list: &str, rules: &[Rule<()>]| -> Vec<usize> {
            let is_named = |entry: &Value| entry["name"].as_str().and_then(|name| Rule::find(rules, name)).is_some();
            each(&document[list]).enumerate().filter(|(_, entry)| is_named(entry)).map(|(index, _)| index).collect()
        };
        pinned.materials.extend(named("materials", &settings.keep_material).into_iter().map(|m| (m, Obstacle::Kept)));
        pinned.kept.extend(named("nodes", &settings.keep_node));
        pinned.moving.extend(pinned.kept.iter().map(|&node| (node, Separation::KeptNode)));
        pinned
    }

    /// A game or an engine finds these nodes, and may hide or move them with their children.
    fn by_names_and_extras(&mut self, document: &Value) {
        fn name(object: &Value) -> &str {
            object["name"].as_str().unwrap_or_default()
        }
        let owners: HashSet<&str> = each(&document["nodes"]).map(name).flat_map(collider_owners).collect();
        for (number, node) in each(&document["nodes"]).enumerate() {
            let mesh = index(&node["mesh"]).map_or(&Value::Null, |mesh| &document["meshes"][mesh]);
            let is_known = |name: &str| is_special_node(name) || !name.is_empty() && owners.contains(name);
            let by_name = [name(node), name(mesh)].into_iter().any(is_known).then_some(Separation::EngineName);
            if let Some(separation) = by_name.or((!extras_key(node).is_empty()).then_some(Separation::NodeExtras)) {
                self.moving.insert(number, separation);
                self.alone.insert(number, separation);
                self.containers.insert(number, separation);
            }
        }
        let special =
            each(&document["materials"]).enumerate().filter(|(_, material)| is_special_material(name(material)));
        self.materials.extend(special.map(|(number, _)| (number, Obstacle::EngineName)));
    }

    fn by_animations(&mut self, document: &Value) {
        let channels = each(&document["animations"]).flat_map(|animation| each(&animation["channels"]));
        for target in channels.map(|channel| &channel["target"]) {
            let pointer = at(target, "/extensions/KHR_animation_pointer/pointer").as_str().unwrap_or_default();
            let mut steps = pointer.split('/').skip(1);
            match (steps.next(), steps.next().and_then(|entry| entry.parse().ok())) {
                (Some("materials"), Some(material)) => drop(self.materials.insert(material, Obstacle::Animated)),
                (Some("nodes"), Some(node)) => drop(self.moving.insert(node, Separation::Animation)),
                _ => self.moving.extend(index(&target["node"]).map(|node| (node, Separation::Animation))),
            }
        }
    }

    fn by_extensions(&mut self, document: &Value) {
        for (number, node) in each(&document["nodes"]).enumerate() {
            for name in keys(&node["extensions"]).filter(|name| !HARMLESS_ON_NODES.contains(name)) {
                self.moving.insert(number, Separation::NodeExtensions);
                if name != "VRMC_node_constraint" {
                    self.alone.insert(number, Separation::NodeExtensions);
                    self.containers.insert(number, Separation::NodeExtensions);
                }
            }
            let mesh = index(&node["mesh"]).map_or(&Value::Null, |mesh| &document["meshes"][mesh]);
            if keys(&mesh["extensions"]).next().is_some() {
                self.alone.insert(number, Separation::MeshExtensions);
            }
        }
        for primitive in each(&document["meshes"]).flat_map(|mesh| each(&mesh["primitives"])) {
            let material = index(&primitive["material"]);
            let variants = each(at(primitive, "/extensions/KHR_materials_variants/mappings"));
            for variant in variants.flat_map(|mapping| index(&mapping["material"])) {
                self.materials.extend(material.into_iter().chain([variant]).map(|m| (m, Obstacle::Variants)));
            }
        }
    }

    fn by_vrm_0(&mut self, model: &Model, document: &Value) {
        let vrm = at(document, "/extensions/VRM");
        let bones = each(at(vrm, "/humanoid/humanBones")).map(|bone| &bone["node"]);
        self.moving.extend(
            bones.chain([at(vrm, "/firstPerson/firstPersonBone")]).flat_map(index).map(|n| (n, Separation::Bones)),
        );

        let roots = each(at(vrm, "/secondaryAnimation/boneGroups")).flat_map(|group| each(&group["bones"]));
        let (mut swinging, mut seen): (Vec<usize>, _) = (roots.flat_map(index).collect(), HashSet::new());
        while let Some(node) = swinging.pop() {
            if seen.insert(node) {
                self.moving.insert(node, Separation::SpringBones);
                swinging.extend(model.nodes().get(node).into_iter().flat_map(|node| &node.children));
            }
        }

        let expressions = || each(at(vrm, "/blendShapeMaster/blendShapeGroups"));
        let values = expressions().flat_map(|expression| each(&expression["materialValues"]));
        let bound: HashSet<&str> = values.flat_map(|value| value["materialName"].as_str()).collect();
        for (number, material) in each(&document["materials"]).enumerate() {
            let names = [&material["name"], &vrm["materialProperties"][number]["name"]];
            if names.into_iter().flat_map(Value::as_str).any(|name| bound.contains(name)) {
                self.materials.insert(number, Obstacle::Expression);
            }
        }

        let binds = expressions().flat_map(|expression| each(&expression["binds"]));
        let morphed: HashSet<usize> = binds.flat_map(|bind| index(&bind["mesh"])).collect();
        let annotations = each(at(vrm, "/firstPerson/meshAnnotations"));
        let flags: HashMap<_, _> =
            annotations.map(|entry| (index(&entry["mesh"]), &entry["firstPersonFlag"])).collect();
        for (number, mesh) in model.nodes().iter().enumerate().flat_map(|(number, node)| Some((number, node.mesh?))) {
            self.alone.extend(morphed.contains(&mesh).then_some((number, Separation::MorphTargets)));
            self.seen_by(number, flags.get(&Some(mesh)).copied().unwrap_or_default());
        }
    }

    fn by_vrm_1(&mut self, extensions: &Value) {
        let vrm = &extensions["VRMC_vrm"];
        self.moving.extend(
            each(at(vrm, "/humanoid/humanBones")).flat_map(|b| index(&b["node"])).map(|n| (n, Separation::Bones)),
        );
        let joints = each(at(extensions, "/VRMC_springBone/springs")).flat_map(|spring| each(&spring["joints"]));
        self.moving.extend(joints.flat_map(|joint| index(&joint["node"])).map(|node| (node, Separation::SpringBones)));

        for expression in each(&vrm["expressions"]).flat_map(each) {
            let named =
                |binds: &'static str, key: &'static str| each(&expression[binds]).flat_map(move |b| index(&b[key]));
            self.alone.extend(named("morphTargetBinds", "node").map(|node| (node, Separation::MorphTargets)));
            self.materials.extend(named("materialColorBinds", "material").map(|m| (m, Obstacle::Expression)));
            self.materials.extend(named("textureTransformBinds", "material").map(|m| (m, Obstacle::Expression)));
        }
        for annotation in each(at(vrm, "/firstPerson/meshAnnotations")) {
            index(&annotation["node"]).into_iter().for_each(|node| self.seen_by(node, &annotation["type"]));
        }
    }

    fn seen_by(&mut self, node: usize, flag: &Value) {
        let flag = flag.as_str().filter(|flag| !flag.eq_ignore_ascii_case("auto"));
        self.first_person.extend(flag.map(|flag| (node, flag.into())));
    }
}
