//! The primitives that some node draws.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use glam::Vec2;
use marquetry_gltf::Model;
use rayon::prelude::*;
use serde_json::Value;

use super::geometry::{Decoded, Geometry};
use crate::bake::{atlas::Islands, json::keys, materials::Look};

pub(in crate::bake) struct Part {
    pub(super) mesh: usize,
    pub(super) primitive: usize,
    /// An index into the looks.
    pub(in crate::bake) material: usize,
    /// None for a primitive that is left as it is, since an extension may describe its vertices.
    pub(super) geometry: Option<Geometry>,
    /// Until its UVs are remapped.
    pub(in crate::bake) islands: Option<Islands>,
    pub(super) is_remapped: bool,
    /// Whether it has to be drawn after an earlier primitive whose triangles it covers.
    pub(super) is_decal: bool,
}

impl Part {
    pub(in crate::bake) fn derives_tangents(&self, looks: &[Look]) -> bool {
        looks[self.material].is_directed() && self.geometry.as_ref().is_some_and(|geometry| !geometry.has("TANGENT"))
    }

    pub(in crate::bake) fn set_uvs(&mut self, uvs: impl Iterator<Item = Vec2>) {
        self.is_remapped = true;
        if let Some(geometry) = &mut self.geometry {
            geometry.set_uvs(uvs);
        }
    }
}

pub(in crate::bake) struct Parts {
    pub(in crate::bake) list: Vec<Part>,
    by_material: BTreeMap<usize, Vec<usize>>,
}

impl Parts {
    pub(in crate::bake) fn load(model: &Model, document: &Value) -> Self {
        let meshes: BTreeSet<usize> = model.nodes().iter().flat_map(|node| node.mesh).collect();
        let load_mesh = |mesh: usize| {
            let mut decoded = Decoded::new();
            model.meshes()[mesh].primitives.iter().enumerate().map(move |(number, primitive)| {
                let is_plain = keys(&document["meshes"][mesh]["primitives"][number]["extensions"]).next().is_none();
                Part {
                    mesh,
                    primitive: number,
                    material: primitive.material.unwrap_or(model.materials().len()),
                    geometry: is_plain.then(|| Geometry::load(model, primitive, &mut decoded)).flatten(),
                    islands: None,
                    is_remapped: false,
                    is_decal: false,
                }
            })
        };
        let list: Vec<Part> = meshes.into_par_iter().flat_map_iter(load_mesh).collect();
        let mut by_material: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        list.iter().enumerate().for_each(|(number, part)| by_material.entry(part.material).or_default().push(number));
        Self { list, by_material }
    }

    /// Finds the islands, and tells each look what its primitives put in the way of an atlas.
    pub(in crate::bake) fn survey(&mut self, looks: &mut [Look]) {
        let survey = |part: &mut Part| {
            let look = Some(&looks[part.material]).filter(|look| look.obstacle.is_none())?;
            let geometry =
                part.geometry.as_ref().ok_or("a primitive of it is empty, or has an extension or odd data".into());
            let found = geometry.and_then(|geometry| Islands::find(geometry, look));
            found.map(|islands| part.islands = Some(islands)).err().map(|obstacle| (part.material, obstacle))
        };
        let obstacles: Vec<(usize, String)> = self.list.par_iter_mut().filter_map(survey).collect();
        for (material, obstacle) in obstacles {
            looks[material].obstacle.get_or_insert(obstacle);
        }
    }

    pub(in crate::bake) fn materials(&self) -> BTreeSet<usize> {
        self.by_material.keys().copied().collect()
    }

    pub(in crate::bake) fn wearing(&self, materials: &[usize]) -> impl Iterator<Item = usize> {
        materials.iter().flat_map(|material| self.by_material.get(material)).flatten().copied()
    }

    pub(super) fn of_mesh(&self, mesh: usize) -> Range<usize> {
        self.list.partition_point(|part| part.mesh < mesh)..self.list.partition_point(|part| part.mesh <= mesh)
    }

    pub(super) fn vertices_of(&self, mesh: usize) -> usize {
        self.list[self.of_mesh(mesh)].iter().flat_map(|part| &part.geometry).map(|geometry| geometry.count).sum()
    }
}
