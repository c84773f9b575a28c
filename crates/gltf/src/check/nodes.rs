use super::meshes::Summary;
use super::{accessor, count_is};
use crate::error::{lookup, refer};
use crate::json::Root;
use crate::limits::Budget;
use crate::node::parents_first;
use crate::{Attributes, Error, Model};

/// Gives each node its parent, and makes sure that they form trees.
pub(crate) fn link_nodes(root: &mut Root) -> Result<(), Error> {
    let nodes = &mut root.nodes;
    for parent in 0..nodes.len() {
        for c in 0..nodes[parent].children.len() {
            let (child, path) = (nodes[parent].children[c], format_args!("nodes[{parent}].children[{c}]"));
            if let Some(other) = lookup(nodes, child, "node", path)?.parent {
                return Err(Error::invalid(path, format!("node {child} is already a child of node {other}")));
            }
            nodes[child].parent = Some(parent);
        }
    }

    let mut rooted = vec![false; nodes.len()];
    parents_first(nodes).into_iter().for_each(|node| rooted[node] = true);
    if let Some(stray) = rooted.iter().position(|&rooted| !rooted) {
        // Climbing for long enough ends on the cycle itself.
        let node = (0..nodes.len()).fold(stray, |node, _| nodes[node].parent.unwrap_or(node));
        return Err(Error::invalid(format_args!("nodes[{node}]"), "it is its own ancestor"));
    }

    let mut listed_in = vec![None; nodes.len()];
    for (s, scene) in root.scenes.iter().enumerate() {
        for (n, &node) in scene.nodes.iter().enumerate() {
            let path = format_args!("scenes[{s}].nodes[{n}]");
            if let Some(parent) = lookup(nodes, node, "node", path)?.parent {
                return Err(Error::invalid(path, format!("node {node} is not a root, but a child of node {parent}")));
            }
            if listed_in[node].replace(s) == Some(s) {
                return Err(Error::invalid(path, format!("node {node} is listed twice")));
            }
        }
    }
    refer(&root.scenes, root.scene, "scene", "scene")
}

pub(super) fn check(model: &Model, meshes: &[Summary], budget: &mut Budget) -> Result<(), Error> {
    skins(model)?;
    for (n, node) in model.nodes().iter().enumerate() {
        refer(meshes, node.mesh, "mesh", format_args!("nodes[{n}].mesh"))?;
        refer(model.skins(), node.skin, "skin", format_args!("nodes[{n}].skin"))?;
        refer(&model.root.cameras, node.camera, "camera", format_args!("nodes[{n}].camera"))?;
        if let (Some(mesh), Some(skin)) = (node.mesh, node.skin) {
            let joints = model.skins()[skin].joints.len();
            if let Some(joint) = meshes[mesh].largest_joint.filter(|&joint| joint >= joints) {
                let cause = format!("mesh {mesh} uses joint {joint}, and skin {skin} has only {joints}");
                return Err(Error::invalid(format_args!("nodes[{n}].skin"), cause));
            }
        }
        if let Some(attributes) = &node.instances {
            instances(model, n, attributes, budget)?;
        }
    }
    Ok(())
}

fn skins(model: &Model) -> Result<(), Error> {
    for (s, skin) in model.skins().iter().enumerate() {
        refer(model.nodes(), skin.skeleton, "node", format_args!("skins[{s}].skeleton"))?;
        for (j, &joint) in skin.joints.iter().enumerate() {
            lookup(model.nodes(), joint, "node", format_args!("skins[{s}].joints[{j}]"))?;
        }
        if let Some(index) = skin.inverse_bind_matrices {
            let path = format_args!("skins[{s}].inverseBindMatrices");
            let matrices = accessor(model, index, &[16], path)?;
            count_is(matrices, matrices.count.max(skin.joints.len()), path)?;
        }
    }
    Ok(())
}

fn instances(model: &Model, node: usize, attributes: &Attributes, budget: &mut Budget) -> Result<(), Error> {
    let mut count = None;
    for (name, index) in attributes.iter() {
        let escaped = name.escape_debug();
        let path = format_args!("nodes[{node}].extensions.EXT_mesh_gpu_instancing.attributes.{escaped}");
        let widths: &[usize] = match name {
            "TRANSLATION" | "SCALE" => &[3],
            "ROTATION" => &[4],
            _ => &[],
        };
        let layout = accessor(model, index, widths, path)?;
        count_is(layout, *count.get_or_insert(layout.count), path)?;
        budget.spend(layout.count, layout.format.width, path)?;
    }
    Ok(())
}
