//! The primitives that some node draws.

use std::{collections::BTreeMap, ops::Range};

use marquetry_gltf::{Mesh, Model, VrmVersion};
use rayon::prelude::*;
use serde_json::Value;

use super::{
    geometry::{Decoded, Geometry},
    islands::Islands,
    lightmap::SecondUvs,
};
use crate::bake::{
    json::{extras_key, keys},
    materials::SourceMaterial,
    reasons::Obstacle,
};

pub(in crate::bake) struct MeshPart {
    pub(in crate::bake) mesh: usize,
    pub(in crate::bake) primitive: usize,
    /// An index into the source materials.
    pub(in crate::bake) material: usize,
    /// How many nodes show its mesh.
    pub(super) instances: usize,
    /// None for a primitive that is left as it is, since an extension may describe its vertices.
    pub(in crate::bake) geometry: Option<Geometry>,
    /// None if its material can go in no atlas.
    pub(in crate::bake) islands: Option<Islands>,
    /// Its `extras` as text, for comparing.
    pub(super) extras: String,
    pub(super) second_uvs: SecondUvs,
}

impl MeshPart {
    pub(in crate::bake) fn derives_tangents(&self, materials: &[SourceMaterial]) -> bool {
        materials[self.material].is_directed()
            && self.geometry.as_ref().is_some_and(|geometry| !geometry.has("TANGENT"))
    }
}

pub(in crate::bake) struct MeshParts {
    pub(in crate::bake) list: Vec<MeshPart>,
    /// Whether this is a VRM 0.x file in which the primitives of a mesh share their vertices. UniVRM decides that
    /// once for a whole file, so every mesh that is written has to follow.
    pub(super) share_vertices: bool,
}

impl MeshParts {
    /// `first_material` is the number of the model's first material among the source materials.
    pub(in crate::bake) fn load(model: &Model, document: &Value, first_material: usize) -> Self {
        let mut meshes: BTreeMap<usize, usize> = BTreeMap::new();
        model.nodes().iter().flat_map(|node| node.mesh).for_each(|mesh| *meshes.entry(mesh).or_default() += 1);
        let load_mesh = |(mesh, instances): (usize, usize)| {
            let mut decoded = Decoded::new();
            model.meshes()[mesh].primitives.iter().enumerate().map(move |(number, primitive)| {
                let json = &document["meshes"][mesh]["primitives"][number];
                let is_plain = keys(&json["extensions"]).next().is_none();
                let geometry = is_plain.then(|| Geometry::load(model, primitive, &mut decoded)).flatten();
                MeshPart {
                    mesh,
                    primitive: number,
                    material: first_material + primitive.material.unwrap_or(model.materials().len()),
                    instances,
                    second_uvs: geometry.as_ref().map_or(SecondUvs::Other, SecondUvs::of),
                    geometry,
                    islands: None,
                    extras: extras_key(json),
                }
            })
        };
        let list: Vec<MeshPart> = meshes.into_par_iter().flat_map_iter(load_mesh).collect();
        let is_shared = |mesh: &Mesh| {
            let positions = |number: usize| mesh.primitives[number].attributes.get("POSITION");
            mesh.primitives.len() > 1 && (1..mesh.primitives.len()).all(|number| positions(number) == positions(0))
        };
        let is_vrm_0 = model.vrm().is_some_and(|vrm| vrm.version == VrmVersion::V0);
        Self { list, share_vertices: is_vrm_0 && model.meshes().iter().any(is_shared) }
    }

    /// Finds the islands, and records on each material why its primitives rule out an atlas, if they do.
    pub(in crate::bake) fn find_islands(&mut self, materials: &mut [SourceMaterial]) {
        let find = |part: &mut MeshPart| {
            let material = Some(&materials[part.material]).filter(|material| material.obstacle.is_none())?;
            let geometry = part.geometry.as_ref().ok_or(Obstacle::OddPrimitive);
            let found = geometry.and_then(|geometry| Islands::find(geometry, material));
            found.map(|islands| part.islands = Some(islands)).err().map(|obstacle| (part.material, obstacle))
        };
        let obstacles: Vec<(usize, Obstacle)> = self.list.par_iter_mut().filter_map(find).collect();
        for (material, obstacle) in obstacles {
            materials[material].obstacle.get_or_insert(obstacle);
        }
    }

    pub(super) fn of_mesh(&self, mesh: usize) -> Range<usize> {
        self.list.partition_point(|part| part.mesh < mesh)..self.list.partition_point(|part| part.mesh <= mesh)
    }

    pub(super) fn vertices_of(&self, mesh: usize) -> usize {
        self.list[self.of_mesh(mesh)].iter().flat_map(|part| &part.geometry).map(|geometry| geometry.count).sum()
    }
}
