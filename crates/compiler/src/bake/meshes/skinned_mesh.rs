//! Writing the skinned meshes of `--skin-parts`. Each has a new node and a new skin, so no old number changes.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use glam::{DMat4, Vec3};
use marquetry_gltf::{ComponentType, Draft};
use serde_json::{Value, json};

use super::{
    batches::{Batch, Draw},
    geometry::Geometry,
    rewrite::{Moved, NewMesh, Rewriter, bits},
    rig::{MAX_NORMAL_ERROR, Rig},
    streams::Stream,
};
use crate::bake::{
    json::{each, index, remove},
    materials::Shader,
};

const BYTES: ComponentType = ComponentType::U8;

impl Rewriter<'_> {
    /// Adds a node for each rig that some batch uses. Returns each new node with a node that lost its mesh to it.
    pub(super) fn add_skinned_meshes(&self, batches: &[Batch], draft: &mut Draft) -> Vec<(usize, usize)> {
        let (mut by_rig, mut places) = (Vec::<(&Rig, Vec<&Batch>)>::new(), HashMap::new());
        for (rig, batch) in batches.iter().flat_map(|batch| Some((batch.rig.as_ref()?, batch))) {
            let place = *places.entry(Arc::as_ptr(rig)).or_insert_with(|| {
                by_rig.push((rig, Vec::new()));
                by_rig.len() - 1
            });
            by_rig[place].1.push(batch);
        }
        let (mut added, mut new_parents) = (Vec::new(), HashMap::new());
        for (number, (rig, batches)) in (1..).zip(by_rig) {
            let joints = Vec::from_iter(batches.iter().flat_map(|batch| batch.joints()).collect::<BTreeSet<usize>>());
            let root = self.common_root(&joints, &format!("skinned root {number}"), &mut new_parents, draft);

            let name = format!("skinned parts {number}");
            let mut mesh = self.skinned_mesh(rig, &batches, &joints, draft);
            mesh["name"] = name.clone().into();
            let matrices: Vec<_> =
                joints.iter().map(|node| rig.inverse_binds[node].as_mat4().to_cols_array()).collect();
            let skin = json!({ "name": name, "joints": joints, "inverseBindMatrices": draft.add_matrices(&matrices) });
            let node = json!({ "name": name, "mesh": draft.add("meshes", mesh), "skin": draft.add("skins", skin) });
            let node = draft.add("nodes", node);
            match rig.container {
                Some(container) => push(&mut draft.json_mut()["nodes"][container]["children"], node),
                None => scene_roots(draft).filter(|roots| lists(roots, root)).for_each(|roots| push(roots, node)),
            }
            added.push((node, batches[0].draws[0].instance.node));
        }
        added
    }

    /// `joints` are the skin's, in rising order.
    fn skinned_mesh(&self, rig: &Rig, batches: &[&Batch], joints: &[usize], draft: &mut Draft) -> Value {
        let moved = |draw: &Draw| -> Moved {
            let matrix = rig.bindings[&draw.instance.node].matrix;
            (draw.part, (matrix != DMat4::IDENTITY).then(|| bits(matrix)))
        };
        let primitives = batches.iter().map(|batch| batch.draws.iter().map(moved).collect()).collect();
        let new_mesh = NewMesh { old_mesh: batches[0].draws[0].instance.mesh, primitives };
        let lightmap_uvs = self.lightmap_uvs(&new_mesh);
        let join = |(batch, moved): (&&Batch, &Vec<Moved>)| {
            self.join(moved, &lightmap_uvs, |place, geometry| {
                let node = batch.draws[place].instance.node;
                let own = rig.bindings[&node].joints.iter();
                let numbers = own.map(|(&old, node)| (old, joints.partition_point(|joint| joint < node))).collect();
                if self.model.nodes()[node].skin.is_none() {
                    geometry.bind_to_joint_0();
                }
                geometry.renumber_joints(&numbers);
            })
        };
        let mut geometries: Vec<Geometry> = batches.iter().zip(&new_mesh.primitives).map(join).collect();
        // Skinning copies every instance, so normals that say nothing are left out. No light reads them, and where a
        // game changes the material, glTF gives the same ones. Shared vertices need equal attributes.
        for (geometry, batch) in geometries.iter_mut().zip(batches).filter(|_| !self.parts.share_vertices) {
            let is_unlit = self.materials[self.parts.list[batch.draws[0].part].material].shader == Shader::Unlit;
            if is_unlit && !geometry.has("TANGENT") && geometry.has_flat_normals() {
                geometry.forget("NORMAL");
            }
        }
        let written = self.write_geometries(&geometries, draft).into_iter().enumerate().collect();
        let mut mesh = self.mesh(&new_mesh, written);
        remove(&mut mesh, "/weights");
        mesh
    }

    /// The root above all joints. If they lie in several trees, which glTF forbids, a new one takes those as children.
    /// `new_parents` records that for the next skins.
    fn common_root(
        &self,
        joints: &[usize],
        name: &str,
        new_parents: &mut HashMap<usize, usize>,
        draft: &mut Draft,
    ) -> usize {
        let parent = |node: &usize| new_parents.get(node).copied().or_else(|| self.model.nodes().get(*node)?.parent);
        let root_of = |&joint: &usize| std::iter::successors(Some(joint), parent).last();
        let roots: BTreeSet<usize> = joints.iter().flat_map(root_of).collect();
        if let (1, Some(&root)) = (roots.len(), roots.first()) {
            return root;
        }
        let root = draft.add("nodes", json!({ "name": name, "children": roots }));
        new_parents.extend(roots.iter().map(|&old| (old, root)));
        // The bodies of a rig have the same scenes, so a scene lists all of these roots or none.
        for listed in scene_roots(draft).filter(|listed| roots.first().is_some_and(|&old| lists(listed, old))) {
            *listed = each(listed).flat_map(index).filter(|node| !roots.contains(node)).chain([root]).collect();
        }
        root
    }
}

fn scene_roots<'a>(draft: &'a mut Draft) -> impl Iterator<Item = &'a mut Value> {
    draft.json_mut()["scenes"].as_array_mut().into_iter().flatten().flat_map(|scene| scene.get_mut("nodes"))
}

fn lists(list: &Value, node: usize) -> bool {
    each(list).any(|entry| index(entry) == Some(node))
}

fn push(list: &mut Value, node: usize) {
    *list = each(list).cloned().chain([node.into()]).collect();
}

impl Geometry {
    /// The number of each joint that has some weight, once for each vertex that it moves.
    pub(super) fn weighted_joints(&self) -> impl Iterator<Item = usize> {
        let sets = self.attributes.iter().flat_map(|(name, joints)| Some((joints, self.weights_of(name)?)));
        let pairs = sets.flat_map(|(joints, weights)| joints.values.iter().zip(&weights.values));
        pairs.filter(|(_, weight)| **weight != 0.0).map(|(joint, _)| *joint as usize)
    }

    /// Whether every normal is that of its triangles, as glTF computes it for a primitive that has none.
    fn has_flat_normals(&self) -> bool {
        let normals: Vec<Vec3> = self.attributes.get("NORMAL").into_iter().flat_map(Stream::vectors).collect();
        let is_flat = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| self.position(corner as usize));
            let face = (b - a).cross(c - a).normalize_or_zero();
            corners.iter().all(|&corner| normals[corner as usize].distance(face) <= MAX_NORMAL_ERROR as f32)
        };
        !normals.is_empty() && self.corners().iter().all(is_flat)
    }

    fn weights_of(&self, joints: &str) -> Option<&Stream> {
        self.attributes.get(&format!("WEIGHTS_{}", joints.strip_prefix("JOINTS_")?))
    }

    fn bind_to_joint_0(&mut self) {
        self.attributes.retain(|name, _| !name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_"));
        for (name, value, normalized) in [("JOINTS_0", 0.0, false), ("WEIGHTS_0", 1.0, true)] {
            let values = [value, 0.0, 0.0, 0.0].repeat(self.count);
            self.attributes.insert(name.into(), Stream { width: 4, values, storage: (BYTES, normalized) });
        }
    }

    /// A joint with no weight becomes 0, as glTF advises.
    fn renumber_joints(&mut self, numbers: &BTreeMap<usize, usize>) {
        let renumbered = self.attributes.iter().flat_map(|(name, joints)| {
            let pairs = joints.values.iter().zip(&self.weights_of(name)?.values);
            let new = pairs.map(|(&old, &weight)| numbers.get(&(old as usize)).filter(|_| weight != 0.0));
            let values = new.map(|number| number.map_or(0.0, |&number| number as f32)).collect();
            Some((name.clone(), Stream { width: 4, values, storage: (BYTES, false) }))
        });
        let renumbered: Vec<(String, Stream)> = renumbered.collect();
        self.attributes.extend(renumbered);
    }
}
