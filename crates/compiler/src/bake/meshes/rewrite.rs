//! Giving each node its new mesh. Nodes, skins and morph targets all keep their numbers.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DMat4, Mat4, Vec2};
use marquetry_gltf::{Draft, Model};
use serde_json::Value;

use super::{
    batches::Batch,
    geometry::Geometry,
    lightmap::{self, LightmapPiece},
    parts::MeshParts,
};
use crate::bake::{
    json::{at, each, index, remove},
    materials::SourceMaterial,
};

/// A part, and the bits of the matrix that moves it to its host.
pub(super) type Moved = (usize, Option<[u32; 16]>);

/// The contents of a mesh of the result. Nodes whose meshes have equal contents share one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct NewMesh {
    pub(super) old_mesh: usize,
    pub(super) primitives: Vec<Vec<Moved>>,
}

pub(in crate::bake) struct Rewriter<'a> {
    pub(in crate::bake) model: &'a Model<'a>,
    pub(in crate::bake) document: &'a Value,
    pub(in crate::bake) parts: &'a MeshParts,
    pub(in crate::bake) materials: &'a [SourceMaterial],
    /// For each source material, the material of the draft that stands for it. None is glTF's default material.
    pub(in crate::bake) replacements: &'a [Option<usize>],
    /// The new UVs of the parts whose materials are in an atlas.
    pub(in crate::bake) uvs: &'a HashMap<usize, Vec<Vec2>>,
}

impl Rewriter<'_> {
    pub(in crate::bake) fn rewrite(&self, batches: &[Batch], draft: &mut Draft) {
        let mut new_meshes = new_meshes(batches);
        // For each new mesh, the old one that it comes from.
        let (mut made, mut origins, mut replaced) = (HashMap::new(), BTreeMap::new(), HashSet::new());
        for node in (0..self.model.nodes().len()).filter(|&node| self.model.nodes()[node].mesh.is_some()) {
            let Some(new_mesh) = new_meshes.remove(&node) else {
                for key in ["mesh", "skin", "weights"] {
                    remove(draft.json_mut(), &format!("/nodes/{node}/{key}"));
                }
                continue;
            };
            let mesh = *made.entry(new_mesh).or_insert_with_key(|new_mesh: &NewMesh| {
                let mesh = self.mesh(new_mesh, self.write_changed(new_mesh, draft));
                // The mesh takes its old number if that is free, so that references to it stay valid.
                let number = if replaced.insert(new_mesh.old_mesh) {
                    draft.json_mut()["meshes"][new_mesh.old_mesh] = mesh;
                    new_mesh.old_mesh
                } else {
                    draft.add("meshes", mesh)
                };
                origins.insert(number, new_mesh.old_mesh);
                number
            });
            draft.json_mut()["nodes"][node]["mesh"] = mesh.into();
        }
        let skinned = self.add_skinned_meshes(batches, draft);
        for &(node, old_node) in &skinned {
            origins.extend(index(&draft.json()["nodes"][node]["mesh"]).zip(self.model.nodes()[old_node].mesh));
        }
        self.annotate(&origins, &skinned, draft.json_mut());
    }

    /// `written` holds the primitives that have new vertices, by their number in the new mesh.
    pub(super) fn mesh(&self, new_mesh: &NewMesh, mut written: HashMap<usize, Value>) -> Value {
        let primitive = |(number, moved): (usize, &Vec<Moved>)| {
            let first = &self.parts.list[moved[0].0];
            let old = &self.document["meshes"][first.mesh]["primitives"][first.primitive];
            let mut primitive = written.remove(&number).unwrap_or_else(|| old.clone());
            if let Some(extras) = old.get("extras") {
                primitive["extras"] = extras.clone();
            }
            match self.replacements[first.material] {
                Some(material) => primitive["material"] = material.into(),
                None => drop(remove(&mut primitive, "/material")),
            }
            primitive
        };
        let mut mesh = self.document["meshes"][new_mesh.old_mesh].clone();
        mesh["primitives"] = new_mesh.primitives.iter().enumerate().map(primitive).collect();
        mesh
    }

    /// Writes the primitives that need new vertices, and returns them by their number in the new mesh.
    fn write_changed(&self, new_mesh: &NewMesh, draft: &mut Draft) -> HashMap<usize, Value> {
        let is_plain = |moved: &Vec<Moved>| matches!(moved[..], [(part, None)] if !self.uvs.contains_key(&part));
        if new_mesh.primitives.len() == self.parts.of_mesh(new_mesh.old_mesh).len()
            && new_mesh.primitives.iter().all(is_plain)
        {
            return HashMap::new();
        }
        let lightmap_uvs = self.lightmap_uvs(new_mesh);
        let is_changed = |moved: &Vec<Moved>| {
            let first = &self.parts.list[moved[0].0];
            let stored = self.model.vertex_count(&self.model.meshes()[first.mesh].primitives[first.primitive]);
            // A primitive that stayed as it is would keep alive the vertices that it shares with the others.
            let is_changed = |geometry: &Geometry| {
                geometry.count < stored || self.parts.share_vertices || !is_plain(moved) || !lightmap_uvs.is_empty()
            };
            first.geometry.as_ref().is_some_and(is_changed)
        };
        let changed = new_mesh.primitives.iter().enumerate().filter(|(_, moved)| is_changed(moved));
        let (numbers, geometries): (Vec<_>, Vec<_>) =
            changed.map(|(number, moved)| (number, self.join(moved, &lightmap_uvs, |_, _| ()))).unzip();
        numbers.into_iter().zip(self.write_geometries(&geometries, draft)).collect()
    }

    pub(super) fn write_geometries(&self, geometries: &[Geometry], draft: &mut Draft) -> Vec<Value> {
        let share =
            |a: &Geometry, b: &Geometry| self.parts.share_vertices && a.attribute_names().eq(b.attribute_names());
        geometries.chunk_by(share).flat_map(|sharing| Geometry::write(sharing, draft)).collect()
    }

    pub(super) fn lightmap_uvs(&self, new_mesh: &NewMesh) -> HashMap<Moved, Vec<Vec2>> {
        let piece = |&(number, bits): &Moved| {
            let part = &self.parts.list[number];
            let (geometry, matrix) = (part.geometry.as_ref()?, bits.map_or(Mat4::IDENTITY, matrix));
            Some(((number, bits), LightmapPiece { geometry, second_uvs: part.second_uvs, mesh: part.mesh, matrix }))
        };
        let (moved, pieces): (Vec<Moved>, Vec<LightmapPiece>) =
            new_mesh.primitives.iter().flatten().flat_map(piece).unzip();
        // The pieces of one node are as fit for a lightmap as they were.
        if pieces.windows(2).all(|pair| (pair[0].mesh, pair[0].matrix) == (pair[1].mesh, pair[1].matrix)) {
            return HashMap::new();
        }
        lightmap::repack(&pieces).into_iter().map(|(piece, uvs)| (moved[piece], uvs)).collect()
    }

    /// `finish` may change each geometry before they are joined, and is told its place in `moved`.
    pub(super) fn join(
        &self,
        moved: &[Moved],
        lightmap_uvs: &HashMap<Moved, Vec<Vec2>>,
        finish: impl Fn(usize, &mut Geometry),
    ) -> Geometry {
        let (mut geometries, mut directed) = (Vec::new(), None);
        for (place, &(number, bits)) in moved.iter().enumerate() {
            let part = &self.parts.list[number];
            let Some(mut geometry) = part.geometry.clone() else { continue };
            for (set, uvs) in [self.uvs.get(&number), lightmap_uvs.get(&(number, bits))].into_iter().enumerate() {
                uvs.into_iter().for_each(|uvs| geometry.set_uvs(set, uvs));
            }
            bits.into_iter().for_each(|bits| geometry.transform(matrix(bits)));
            finish(place, &mut geometry);
            directed = directed.or(self.materials[part.material].is_directed().then(|| geometry.has("TANGENT")));
            geometries.push(geometry);
        }
        let keeps_tangents = directed.unwrap_or_else(|| geometries.iter().all(|geometry| geometry.has("TANGENT")));
        for geometry in &mut geometries {
            if keeps_tangents { geometry.invent_tangents() } else { geometry.forget("TANGENT") }
        }
        Geometry::join(&geometries)
    }

    /// VRM says who sees a mesh: 0.x by the mesh's number, and 1.0 by its node's. Each of `new_nodes` comes with an old
    /// node that is seen alike.
    fn annotate(&self, origins: &BTreeMap<usize, usize>, new_nodes: &[(usize, usize)], json: &mut Value) {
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
        let added = new_nodes.iter().flat_map(|&(node, old_node)| {
            let mut entry = each(at(json, BY_NODE)).find(|entry| index(&entry["node"]) == Some(old_node))?.clone();
            entry["node"] = node.into();
            Some(entry)
        });
        let kept: Value = each(at(json, BY_NODE)).filter(|entry| !is_emptied(entry)).cloned().chain(added).collect();
        if kept[0].is_null() && !at(json, BY_NODE)[0].is_null() {
            remove(json, BY_NODE);
        } else if let Some(annotations) = json.pointer_mut(BY_NODE) {
            *annotations = kept;
        }
    }
}

pub(super) fn bits(matrix: DMat4) -> [u32; 16] {
    matrix.as_mat4().to_cols_array().map(f32::to_bits)
}

fn matrix(bits: [u32; 16]) -> Mat4 {
    Mat4::from_cols_array(&bits.map(f32::from_bits))
}

/// The new meshes, by the node that shows each.
fn new_meshes(batches: &[Batch]) -> HashMap<usize, NewMesh> {
    let mut new_meshes: HashMap<usize, NewMesh> = HashMap::new();
    for batch in batches.iter().filter(|batch| batch.rig.is_none()) {
        let host = batch.host();
        let to_host = host.local.inverse();
        let moved = batch
            .draws
            .iter()
            .map(|draw| (draw.part, (draw.instance.local != host.local).then(|| bits(to_host * draw.instance.local))));
        let new_mesh = new_meshes.entry(host.node).or_insert(NewMesh { old_mesh: host.mesh, primitives: Vec::new() });
        new_mesh.primitives.push(moved.collect());
    }
    new_meshes
}
