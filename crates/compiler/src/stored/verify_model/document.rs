//! Comparing what is not drawn: the nodes' places in their trees, cameras, the root's extensions and `extras`.

use glam::DAffine3;
use serde_json::Value;

use super::{
    json::{Settings, items},
    scene::{Scene, affine},
    verdict::{Findings, ModelFinding, ModelPart},
    vrm,
};

/// The share of its size by which a number in a node's transform may be off.
const NEAR: f64 = 1e-5;

pub(super) fn compare(scenes @ [source, baked]: [&Scene; 2], findings: &mut Findings) {
    let [mut own, others] = scenes.map(root);
    if !others.0.contains_key(vrm::UNPARALLEL) {
        own.remove(vrm::UNPARALLEL);
    }
    findings.add_all(ModelPart::Document, others.differences(&own));

    let count = source.model.nodes().len();
    if baked.model.nodes().len() < count {
        let [wanted, stated] = scenes.map(|scene| scene.model.nodes().len().to_string());
        findings
            .add(ModelPart::Document, ModelFinding::Setting { setting: "the number of nodes".into(), stated, wanted });
    }
    let [own, others] = scenes.map(|scene| links(scene, count));
    for (number, (own, other)) in own.iter().zip(&others).enumerate() {
        let [wanted, stated] =
            [(source, own), (baked, other)].map(|(scene, link)| node(&scene.json["nodes"][number], link));
        findings.add_all(ModelPart::Node(number), stated.differences(&wanted));
        let [wanted, stated] = [own, other].map(|link| link.transform.to_cols_array());
        let size = wanted.iter().fold(0f64, |size, it| size.max(it.abs()));
        if wanted.iter().zip(stated).any(|(a, b)| (a - b).abs() > NEAR * size) {
            findings.add(ModelPart::Node(number), ModelFinding::Transform);
        }
    }
}

fn root(scene: &Scene) -> Settings {
    let (json, mut all) = (scene.json, vrm::root_extensions(scene.model, scene.json));
    all.add("/extras", &json["extras"]);
    all.add("/cameras", &json["cameras"]);
    all.add("/asset/copyright", &json["asset"]["copyright"]);
    all.set("the default scene", scene.model.default_scene());
    for list in ["scenes", "animations"] {
        all.set(format!("the number of {list}"), items(&json[list]).len());
        for (number, entry) in items(&json[list]).iter().enumerate() {
            ["name", "extras"].iter().for_each(|key| all.add(&format!("/{list}/{number}/{key}"), &entry[key]));
        }
    }
    all
}

fn node(json: &Value, link: &Link) -> Settings {
    let mut all = Settings::default();
    ["name", "camera", "extras", "extensions"].iter().for_each(|key| all.add(&format!("/{key}"), &json[key]));
    all.remove("/extensions/EXT_mesh_gpu_instancing");
    all.set("its parent", link.parent.map_or("none".into(), |parent| format!("node {parent}")));
    all
}

/// A node's nearest ancestor that the source has too, and its transform from there.
#[derive(Clone, Copy, Default)]
struct Link {
    parent: Option<usize>,
    transform: DAffine3,
}

fn links(scene: &Scene, source_nodes: usize) -> Vec<Link> {
    let (nodes, mut links) = (scene.model.nodes(), vec![Link::default(); scene.order.len()]);
    for &node in &scene.order {
        let (parent, transform) = (nodes[node].parent, affine(nodes[node].matrix()));
        links[node] = match parent.filter(|&parent| parent >= source_nodes) {
            Some(added) => Link { transform: links[added].transform * transform, ..links[added] },
            None => Link { parent, transform },
        };
    }
    links
}
