//! Which nodes always move together, so that their meshes may be joined.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use glam::DMat4;
use marquetry_gltf::Model;
use serde_json::Value;

use super::parts::MeshParts;
use crate::bake::{
    json::{at, extras_key},
    materials::SourceMaterial,
    pinned::Pinned,
    reasons::Separation,
};

/// Joining copies a mesh for each node that shows it. Beyond this many vertices, the largest stay instances.
const MAX_COPIED_VERTICES: usize = 1 << 21;

/// A node with a mesh.
#[derive(Clone, Copy)]
pub(in crate::bake) struct MeshInstance {
    pub(in crate::bake) node: usize,
    pub(in crate::bake) mesh: usize,
    /// The nearest node at or above it that moves.
    pub(super) anchor: Option<usize>,
    /// The transform from the node's space to that of its body.
    pub(super) local: DMat4,
}

pub(super) struct Body {
    pub(super) instances: Vec<MeshInstance>,
    /// What parts it from the rest of the model.
    pub(super) separation: Option<Separation>,
    /// Why its only mesh stays on its node.
    pub(super) alone: Option<Separation>,
}

/// A node's place in the hierarchy.
#[derive(Clone, Copy, Default)]
struct NodePlacement {
    root: usize,
    /// The nearest node at or above it that moves.
    anchor: Option<usize>,
    local: DMat4,
    world: DMat4,
}

/// `covered` lists, for each part, the parts that it is drawn over.
pub(super) fn bodies(
    model: &Model,
    document: &Value,
    pinned: &Pinned,
    parts: &MeshParts,
    materials: &[SourceMaterial],
    covered: &[BTreeSet<usize>],
) -> Vec<Body> {
    let (placements, skins, instanced) =
        (placements(model, pinned), original_skins(model), too_often_shown(model, parts));
    let scenes = scenes_of_roots(model);
    let has_volume =
        |part: usize| !at(&materials[parts.list[part].material].json, "/extensions/KHR_materials_volume").is_null();

    let (mut bodies, mut known) = (Vec::<Body>::new(), BTreeMap::new());
    for (number, node) in model.nodes().iter().enumerate() {
        let (Some(mesh), placement) = (node.mesh, placements[number]) else { continue };
        // A skinned mesh ignores its node's transform.
        let local = if node.skin.is_some() { DMat4::IDENTITY } else { placement.local };
        let own_parts = || parts.of_mesh(mesh).map(|part| &parts.list[part]);
        let alone = pinned.alone.get(&number).copied().or(first_that_applies([
            (
                model.meshes()[mesh].primitives.iter().any(|primitive| !primitive.targets.is_empty()),
                Separation::MorphTargets,
            ),
            (instanced.contains(&mesh), Separation::Instances),
            (!scenes.contains_key(&placement.root), Separation::Scenes),
            (!local.determinant().is_normal(), Separation::ZeroScale),
            (parts.of_mesh(mesh).any(has_volume), Separation::Volume),
            (own_parts().any(|part| materials[part.material].reads_second_uvs), Separation::Lightmap),
            (parts.of_mesh(mesh).any(|part| !covered[part].is_empty()), Separation::Decal),
            (pinned.kept.contains(&number), Separation::KeptNode),
        ]));
        // The node's handedness still decides which side of a triangle is its front.
        let skin = node.skin.map(|skin| (skins[skin], placement.world.determinant() < 0.0));
        let seen_by = pinned.first_person.get(&number);
        let extras = extras_key(&document["meshes"][mesh]);
        let has_extras = !extras.is_empty();
        // Primitives that share their vertices need the same attributes, and a mesh may receive another's primitives.
        let geometries = own_parts().flat_map(|part| &part.geometry).filter(|_| parts.share_vertices);
        let attributes: BTreeSet<&str> = geometries.flat_map(|geometry| geometry.attribute_names()).collect();
        let key =
            (alone.map(|_| number), scenes.get(&placement.root), placement.anchor, skin, seen_by, extras, attributes);
        let body = *known.entry(key).or_insert_with(|| {
            let separation = alone.or(placement.anchor.map(|anchor| pinned.moving[&anchor])).or(first_that_applies([
                (seen_by.is_some(), Separation::FirstPerson),
                (has_extras, Separation::MeshExtras),
                (skin.is_some(), Separation::Skins),
                (
                    scenes.get(&placement.root).is_some_and(|scenes| scenes != &[model.default_scene().unwrap_or(0)]),
                    Separation::Scenes,
                ),
            ]));
            bodies.push(Body { instances: Vec::new(), separation, alone });
            bodies.len() - 1
        });
        bodies[body].instances.push(MeshInstance { node: number, mesh, anchor: placement.anchor, local });
    }
    bodies
}

/// The scenes that list each root.
pub(super) fn scenes_of_roots(model: &Model) -> HashMap<usize, Vec<usize>> {
    let mut scenes: HashMap<usize, Vec<usize>> = HashMap::new();
    for (number, scene) in model.scenes().iter().enumerate() {
        scene.nodes.iter().for_each(|&root| scenes.entry(root).or_default().push(number));
    }
    scenes
}

pub(super) fn first_that_applies<const N: usize>(separations: [(bool, Separation); N]) -> Option<Separation> {
    separations.into_iter().find_map(|(applies, separation)| applies.then_some(separation))
}

fn placements(model: &Model, pinned: &Pinned) -> Vec<NodePlacement> {
    let nodes = model.nodes();
    let mut placements = vec![NodePlacement::default(); nodes.len()];
    let roots = (0..nodes.len()).filter(|&node| nodes[node].parent.is_none());
    let mut waiting: Vec<(usize, NodePlacement)> =
        roots.map(|root| (root, NodePlacement { root, ..NodePlacement::default() })).collect();
    while let Some((node, parent)) = waiting.pop() {
        let own = DMat4::from_cols_array(&nodes[node].matrix().map(f64::from));
        let (anchor, local) = if pinned.moving.contains_key(&node) {
            (Some(node), DMat4::IDENTITY)
        } else {
            (parent.anchor, parent.local * own)
        };
        placements[node] = NodePlacement { root: parent.root, anchor, local, world: parent.world * own };
        waiting.extend(nodes[node].children.iter().map(|&child| (child, placements[node])));
    }
    placements
}

/// For each skin, the first with the same joints and bind matrices. Exporters write a copy for each mesh.
fn original_skins(model: &Model) -> Vec<usize> {
    let mut first = HashMap::new();
    let skins = model.skins().iter().enumerate().map(|(number, skin)| {
        let matrices = skin.inverse_bind_matrices.and_then(|accessor| model.accessor(accessor));
        let bits: Vec<u32> = matrices.iter().flat_map(|accessor| accessor.to_f32s()).map(f32::to_bits).collect();
        *first.entry((&skin.joints, bits)).or_insert(number)
    });
    skins.collect()
}

fn too_often_shown(model: &Model, parts: &MeshParts) -> HashSet<usize> {
    let mut shown: HashMap<usize, usize> = HashMap::new();
    model.nodes().iter().flat_map(|node| node.mesh).for_each(|mesh| *shown.entry(mesh).or_default() += 1);
    let mut copies: Vec<(usize, usize)> =
        shown.iter().map(|(&mesh, times)| ((times - 1) * parts.vertices_of(mesh), mesh)).collect();
    copies.sort_unstable();
    let mut total = 0;
    copies.retain(|(vertices, _)| {
        total += vertices;
        total > MAX_COPIED_VERTICES
    });
    copies.into_iter().map(|(_, mesh)| mesh).collect()
}
