//! Giving each node its new mesh. Nodes, skins and morph targets all keep their numbers.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::Mat4;
use marquetry_gltf::{Draft, Model};
use serde_json::Value;

use super::{Geometry, Outfit, Parts, batches::Batch};
use crate::bake::{
    json::{at, each, index, remove},
    materials::Look,
};

/// A part, and the bits of the matrix that moves it to its host.
type Moved = (usize, Option<[u32; 16]>);

/// A new mesh. Nodes that come to the same share it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Recipe {
    old_mesh: usize,
    primitives: Vec<Vec<Moved>>,
}

pub(super) struct Rewriter<'a> {
    pub(super) model: &'a Model<'a>,
    pub(super) document: &'a Value,
    pub(super) parts: &'a Parts,
    pub(super) looks: &'a [Look],
    pub(super) outfit: &'a Outfit,
}

impl Rewriter<'_> {
    pub(super) fn rewrite(&self, batches: &[Batch], draft: &mut Draft) {
        let mut recipes = recipes(batches);
        // For each new mesh, the old one that it comes from.
        let (mut made, mut origins, mut replaced) = (HashMap::new(), BTreeMap::new(), HashSet::new());
        for node in (0..self.model.nodes().len()).filter(|&node| self.model.nodes()[node].mesh.is_some()) {
            let Some(recipe) = recipes.remove(&node) else {
                for key in ["mesh", "skin", "weights"] {
                    remove(draft.json_mut(), &format!("/nodes/{node}/{key}"));
                }
                continue;
            };
            let mesh = *made.entry(recipe).or_insert_with_key(|recipe: &Recipe| {
                let mesh = self.mesh(recipe, draft);
                // In its old place, whatever names it by number stays right.
                let number = if replaced.insert(recipe.old_mesh) {
                    draft.json_mut()["meshes"][recipe.old_mesh] = mesh;
                    recipe.old_mesh
                } else {
                    draft.add("meshes", mesh)
                };
                origins.insert(number, recipe.old_mesh);
                number
            });
            draft.json_mut()["nodes"][node]["mesh"] = mesh.into();
        }
        self.annotate(&origins, draft.json_mut());
    }

    fn mesh(&self, recipe: &Recipe, draft: &mut Draft) -> Value {
        let is_plain = |parts: &Vec<Moved>| matches!(parts[..], [(part, None)] if !self.parts.list[part].is_remapped);
        let is_untouched = recipe.primitives.len() == self.parts.of_mesh(recipe.old_mesh).len()
            && recipe.primitives.iter().all(is_plain);
        let primitive = |parts: &Vec<Moved>| {
            let first = &self.parts.list[parts[0].0];
            let mut primitive = self.document["meshes"][first.mesh]["primitives"][first.primitive].clone();
            // One that stayed as it is would keep alive the vertices that it shares with the others.
            let stored = self.model.meshes()[first.mesh].primitives[first.primitive].attributes.get("POSITION");
            let stored =
                stored.and_then(|accessor| self.model.accessor(accessor)).map_or(0, |accessor| accessor.count());
            let shares = first.geometry.as_ref().is_some_and(|geometry| geometry.count < stored);
            if !is_untouched && (shares || !is_plain(parts)) {
                let extras = remove(&mut primitive, "/extras");
                primitive = self.join(parts).write(draft);
                extras.into_iter().for_each(|extras| primitive["extras"] = extras);
            }
            match self.outfit.materials[self.outfit.group_of[&first.material]] {
                Some(material) => primitive["material"] = material.into(),
                None => drop(remove(&mut primitive, "/material")),
            }
            primitive
        };
        let mut mesh = self.document["meshes"][recipe.old_mesh].clone();
        mesh["primitives"] = recipe.primitives.iter().map(primitive).collect();
        mesh
    }

    fn join(&self, moved: &[Moved]) -> Geometry {
        let (mut geometries, mut directed) = (Vec::new(), None);
        for &(part, matrix) in moved {
            let part = &self.parts.list[part];
            let Some(mut geometry) = part.geometry.clone() else { continue };
            if let Some(bits) = matrix {
                geometry.transform(Mat4::from_cols_array(&bits.map(f32::from_bits)));
            }
            directed = directed.or(self.looks[part.material].is_directed().then(|| geometry.has("TANGENT")));
            geometries.push(geometry);
        }
        let keeps_tangents = directed.unwrap_or_else(|| geometries.iter().all(|geometry| geometry.has("TANGENT")));
        for geometry in &mut geometries {
            if keeps_tangents { geometry.invent_tangents() } else { geometry.forget("TANGENT") }
        }
        Geometry::join(&geometries)
    }

    /// VRM says who sees a mesh: 0.x by the mesh's number, and 1.0 by its node's.
    fn annotate(&self, origins: &BTreeMap<usize, usize>, json: &mut Value) {
        const BY_MESH: &str = "/extensions/VRM/firstPerson/meshAnnotations";
        const BY_NODE: &str = "/extensions/VRMC_vrm/firstPerson/meshAnnotations";
        if let Some(Value::Array(annotations)) = json.pointer_mut(BY_MESH) {
            let old: HashMap<_, _> =
                each(at(self.document, BY_MESH)).flat_map(|entry| Some((index(&entry["mesh"])?, entry))).collect();
            annotations.clear();
            for (&mesh, &entry) in origins.iter().flat_map(|(mesh, origin)| Some((mesh, old.get(origin)?))) {
                annotations.push(entry.clone());
                annotations.last_mut().into_iter().for_each(|entry| entry["mesh"] = mesh.into());
            }
        }
        let has_mesh = |json: &Value, node: usize| index(&json["nodes"][node]["mesh"]).is_some();
        let is_emptied = |entry: &Value| {
            index(&entry["node"]).is_some_and(|node| has_mesh(self.document, node) && !has_mesh(json, node))
        };
        let kept: Value = each(at(json, BY_NODE)).filter(|entry| !is_emptied(entry)).cloned().collect();
        if kept[0].is_null() && !at(json, BY_NODE)[0].is_null() {
            remove(json, BY_NODE);
        } else if let Some(annotations) = json.pointer_mut(BY_NODE) {
            *annotations = kept;
        }
    }
}

/// By the node that hosts them.
fn recipes(batches: &[Batch]) -> HashMap<usize, Recipe> {
    let mut recipes: HashMap<usize, Recipe> = HashMap::new();
    for batch in batches {
        let host = batch.host();
        let to_host = host.local.inverse();
        let moved = batch.draws.iter().map(|draw| {
            let matrix = (draw.limb.local != host.local).then(|| (to_host * draw.limb.local).as_mat4());
            (draw.part, matrix.map(|matrix| matrix.to_cols_array().map(f32::to_bits)))
        });
        let recipe = recipes.entry(host.node).or_insert(Recipe { old_mesh: host.mesh, primitives: Vec::new() });
        recipe.primitives.push(moved.collect());
    }
    recipes
}
