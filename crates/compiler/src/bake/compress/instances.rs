//! Drawing the nodes that show one mesh and always move together in one call, through `EXT_mesh_gpu_instancing`.

use std::collections::{BTreeMap, HashMap};

use glam::{DMat4, DQuat, DVec3};
use marquetry_gltf::{Draft, Model, Packer, Quantized, Role};
use serde_json::json;

use super::{animations::rotations, put, shading::Shadings};
use crate::{
    bake::{json::set, pinned::Pinned},
    settings::BakeSettings,
};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// Engines cull all instances of a node or none, which a pair does not make up for.
const LEAST_INSTANCES: usize = 3;

/// Nodes with one mesh. The first takes the instances.
pub(super) struct Group(Vec<Instance>);

struct Instance {
    node: usize,
    /// From the space of the node to that of the group's first.
    scale: DVec3,
    rotation: DQuat,
    translation: DVec3,
}

/// Where a node is, seen from the nearest node at or above it that moves.
#[derive(Clone, Copy, Default)]
struct Placement {
    root: usize,
    anchor: Option<usize>,
    matrix: DMat4,
}

pub(super) fn groups(model: &Model, draft: &Draft, shadings: &Shadings, settings: &BakeSettings) -> Vec<Group> {
    // The loaders of avatars copy and hide meshes by their nodes.
    if model.vrm().is_some() {
        return Vec::new();
    }
    let pinned = Pinned::find(model, draft.json(), &draft.pinned(), settings);
    let mut scenes: HashMap<usize, Vec<usize>> = HashMap::new();
    for (number, scene) in model.scenes().iter().enumerate() {
        scene.nodes.iter().for_each(|&root| scenes.entry(root).or_default().push(number));
    }
    // Blended draws are sorted by their nodes, and a volume's thickness follows its node's scale.
    let is_plain = |mesh: usize| {
        model.meshes()[mesh].target_count() == 0
            && shadings.0[mesh].iter().all(|shading| !shading.blends && !shading.has_volume)
    };
    let mut sets: BTreeMap<_, Vec<(usize, DMat4)>> = BTreeMap::new();
    for (number, (node, placement)) in model.nodes().iter().zip(placements(model, &pinned)).enumerate() {
        if let Some((mesh, scenes)) = node.mesh.zip(scenes.get(&placement.root))
            && is_plain(mesh)
            && node.skin.is_none()
            && !pinned.alone.contains_key(&number)
            && placement.matrix.determinant().is_normal()
        {
            // An instance cannot turn its triangles' fronts round, as a mirrored node does.
            let is_mirrored = placement.matrix.determinant() < 0.0;
            sets.entry((mesh, scenes, placement.anchor, is_mirrored)).or_default().push((number, placement.matrix));
        }
    }
    let group = |nodes: Vec<(usize, DMat4)>| {
        let to_first = nodes[0].1.inverse();
        Group(nodes.into_iter().flat_map(|(node, matrix)| Instance::new(node, to_first * matrix)).collect())
    };
    sets.into_values().map(group).filter(|group| group.0.len() >= LEAST_INSTANCES).collect()
}

fn placements(model: &Model, pinned: &Pinned) -> Vec<Placement> {
    let nodes = model.nodes();
    let mut placements = vec![Placement::default(); nodes.len()];
    let roots = (0..nodes.len()).filter(|&node| nodes[node].parent.is_none());
    let mut waiting: Vec<_> = roots.map(|root| (root, Placement { root, ..Placement::default() })).collect();
    while let Some((node, parent)) = waiting.pop() {
        let own = DMat4::from_cols_array(&nodes[node].matrix().map(f64::from));
        placements[node] = match pinned.moving.contains_key(&node) {
            true => Placement { anchor: Some(node), matrix: DMat4::IDENTITY, ..parent },
            false => Placement { matrix: parent.matrix * own, ..parent },
        };
        waiting.extend(nodes[node].children.iter().map(|&child| (child, placements[node])));
    }
    placements
}

impl Instance {
    /// `None` if the matrix shears.
    fn new(node: usize, matrix: DMat4) -> Option<Self> {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        let rotation = rotation.normalize();
        let rebuilt = DMat4::from_scale_rotation_translation(scale, rotation, translation);
        rebuilt.abs_diff_eq(matrix, 1e-5 * scale.min_element()).then_some(Self { node, scale, rotation, translation })
    }
}

impl Group {
    /// Returns the nodes that lost their mesh.
    pub(super) fn write(&self, packer: &mut Packer) -> Vec<usize> {
        let each = |part: fn(&Instance) -> Vec<f64>| self.0.iter().flat_map(part).map(|n| n as f32).collect::<Vec<_>>();
        let parts: [(&str, Vec<f32>, &[f32]); 3] = [
            ("TRANSLATION", each(|instance| instance.translation.to_array().into()), &[0.0; 3]),
            ("ROTATION", each(|instance| instance.rotation.to_array().into()), &[0.0, 0.0, 0.0, 1.0]),
            ("SCALE", each(|instance| instance.scale.to_array().into()), &[1.0; 3]),
        ];
        let mut attributes = json!({});
        for (name, values, default) in parts {
            if name == "TRANSLATION" || values.chunks(default.len()).any(|value| value != default) {
                attributes[name] = add(name, &values, packer).into();
            }
        }
        let draft = packer.draft();
        draft.require(INSTANCING);
        set(
            &mut draft.json_mut()["nodes"][self.0[0].node],
            &format!("/extensions/{INSTANCING}/attributes"),
            attributes,
        );
        let emptied: Vec<usize> = self.0[1..].iter().map(|instance| instance.node).collect();
        emptied.iter().for_each(|node| put(draft, &format!("/nodes/{node}"), "mesh", None));
        emptied
    }
}

/// Compresses the transforms of the instances that the model has already.
pub(super) fn compress_existing(model: &Model, packer: &mut Packer) {
    for (number, node) in model.nodes().iter().enumerate() {
        for (name, accessor) in node.instances.iter().flat_map(|attributes| attributes.iter()) {
            let values = model.accessor(accessor).filter(|it| it.count() > 0).map(|accessor| accessor.to_f32s());
            if let Some(accessor) = values.and_then(|values| add(name, &values, packer)) {
                let pointer = format!("/nodes/{number}/extensions/{INSTANCING}/attributes");
                put(packer.draft(), &pointer, name, Some(accessor.into()));
            }
        }
    }
}

/// Adds an attribute of instances, unless it is a game's own. Translations and scales stay exact, so that tiles meet.
fn add(name: &str, values: &[f32], packer: &mut Packer) -> Option<usize> {
    let elements = match name {
        "TRANSLATION" | "SCALE" => Quantized::floats(values, 3),
        "ROTATION" => rotations(values, 16),
        _ => return None,
    };
    Some(packer.add(elements, Role::Other))
}
