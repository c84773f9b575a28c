//! Which nodes always move together, so that their meshes may be joined.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::DMat4;
use marquetry_gltf::Model;

use super::Parts;
use crate::bake::{json::at, materials::Look, ties::Ties};

/// Joining copies a mesh for each node that shows it. Beyond this many vertices, the largest stay instances.
const MAX_COPIED_VERTICES: usize = 1 << 21;

/// A node with a mesh.
#[derive(Clone, Copy)]
pub(super) struct Limb {
    pub(super) node: usize,
    pub(super) mesh: usize,
    /// Into the space of its body.
    pub(super) local: DMat4,
    pub(super) world: DMat4,
}

pub(super) struct Body {
    pub(super) limbs: Vec<Limb>,
    /// What parts it from the rest of the model.
    pub(super) cause: Option<&'static str>,
}

/// Where a node hangs.
#[derive(Clone, Copy, Default)]
struct Mount {
    root: usize,
    /// The nearest node at or above it that moves.
    anchor: Option<usize>,
    local: DMat4,
    world: DMat4,
}

pub(super) fn bodies(model: &Model, ties: &Ties, parts: &Parts, looks: &[Look]) -> Vec<Body> {
    let (mounts, skins, instanced) = (mounts(model, ties), original_skins(model), too_often_shown(model, parts));
    let mut scenes: HashMap<usize, Vec<usize>> = HashMap::new();
    for (number, scene) in model.scenes().iter().enumerate() {
        scene.nodes.iter().for_each(|&root| scenes.entry(root).or_default().push(number));
    }
    let has_volume =
        |part: usize| !at(&looks[parts.list[part].material].json, "/extensions/KHR_materials_volume").is_null();

    let (mut bodies, mut known) = (Vec::<Body>::new(), BTreeMap::new());
    for (number, node) in model.nodes().iter().enumerate() {
        let (Some(mesh), mount) = (node.mesh, mounts[number]) else { continue };
        // A skinned mesh ignores its node's transform.
        let [local, world] = if node.skin.is_some() { [DMat4::IDENTITY; 2] } else { [mount.local, mount.world] };
        let hindrances = [
            (model.meshes()[mesh].primitives.iter().any(|primitive| !primitive.targets.is_empty()), "morph targets"),
            (instanced.contains(&mesh), "instances too large to copy"),
            (!scenes.contains_key(&mount.root), "nodes in no scene"),
            (!local.determinant().is_normal(), "nodes scaled to nothing"),
            (parts.of_mesh(mesh).any(has_volume), "volumes, whose thickness follows their node's scale"),
        ];
        let alone = ties.alone.get(&number).copied().or(hindrances.iter().find(|(is, _)| *is).map(|(_, cause)| *cause));
        // The node's handedness still decides which side of a triangle is its front.
        let skin = node.skin.map(|skin| (skins[skin], mount.world.determinant() < 0.0));
        let seen_by = ties.first_person.get(&number);
        let key = (alone.map(|_| number), scenes.get(&mount.root), mount.anchor, skin, seen_by);
        let body = *known.entry(key).or_insert_with(|| {
            let causes =
                [alone, mount.anchor.map(|anchor| ties.moving[&anchor]), seen_by.map(|_| "first-person flags")];
            let cause = causes.into_iter().flatten().next().or(node.skin.map(|_| "skins"));
            bodies.push(Body { limbs: Vec::new(), cause });
            bodies.len() - 1
        });
        bodies[body].limbs.push(Limb { node: number, mesh, local, world });
    }
    bodies
}

fn mounts(model: &Model, ties: &Ties) -> Vec<Mount> {
    let nodes = model.nodes();
    let mut mounts = vec![Mount::default(); nodes.len()];
    let roots = (0..nodes.len()).filter(|&node| nodes[node].parent.is_none());
    let mut waiting: Vec<(usize, Mount)> = roots.map(|root| (root, Mount { root, ..Mount::default() })).collect();
    while let Some((node, parent)) = waiting.pop() {
        let own = DMat4::from_cols_array(&nodes[node].matrix().map(f64::from));
        let (anchor, local) = if ties.moving.contains_key(&node) {
            (Some(node), DMat4::IDENTITY)
        } else {
            (parent.anchor, parent.local * own)
        };
        mounts[node] = Mount { root: parent.root, anchor, local, world: parent.world * own };
        waiting.extend(nodes[node].children.iter().map(|&child| (child, mounts[node])));
    }
    mounts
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

fn too_often_shown(model: &Model, parts: &Parts) -> HashSet<usize> {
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
