//! Quantising, welding and reordering the vertices and triangles of each mesh.

use std::{collections::HashMap, iter};

use marquetry_gltf::{Attributes, ComponentType, Model, Packer, Primitive, Quantized, Role, Topology, VrmVersion};
use optimesh::vcacheoptimizer::optimize_vertex_cache_strip;
use serde_json::Value;

use super::{
    attributes::Precision,
    grid::{self, Grid},
    overlaps, put,
    shading::{Shading, Shadings},
};
use crate::bake::json::keys;

/// Triangles lie in one plane if they are no further apart than their primitive's longest side over this.
const COPLANAR: f32 = 262_144.0;

/// One attribute of some vertices, or of one of their morph targets.
struct Stream<'a> {
    target: Option<usize>,
    name: &'a str,
    /// `None` if it is dropped.
    elements: Option<Quantized>,
}

/// A primitive, with its place in the document.
struct Part<'a> {
    pointer: String,
    primitive: &'a Primitive,
    shading: Shading,
    indices: Vec<u32>,
}

pub(super) fn compress(model: &Model, document: &Value, grid: &Grid, shadings: &Shadings, packer: &mut Packer) {
    for (number, (mesh, shadings)) in model.meshes().iter().zip(&shadings.0).enumerate() {
        let json = &document["meshes"][number];
        // Primitives that shared their vertices still do.
        let (mut groups, mut known) = (Vec::<Vec<Part>>::new(), HashMap::new());
        for (place, (primitive, &shading)) in mesh.primitives.iter().zip(shadings).enumerate() {
            // An unknown extension may name vertices or triangles by their numbers.
            let mut extensions = keys(&json["extensions"]).chain(keys(&json["primitives"][place]["extensions"]));
            let indices = model.indices(primitive);
            if extensions.all(|name| name.starts_with("KHR_materials_") || name.starts_with("KHR_xmp"))
                && !indices.is_empty()
                && fits_floats(model, primitive)
            {
                let group = *known.entry((&primitive.attributes, &primitive.targets)).or_insert(groups.len());
                groups.resize_with(groups.len().max(group + 1), Vec::new);
                let pointer = format!("/meshes/{number}/primitives/{place}");
                groups[group].push(Part { pointer, primitive, shading, indices });
            }
        }
        for parts in groups {
            compress_parts(model, parts, grid.mesh_steps[number], packer);
        }
    }
}

fn attribute_sets(primitive: &Primitive) -> impl Iterator<Item = (Option<usize>, &Attributes)> {
    iter::once((None, &primitive.attributes)).chain(primitive.targets.iter().zip(0..).map(|(set, t)| (Some(t), set)))
}

/// A game's own attribute may be a matrix, or integers beyond what a float holds.
fn fits_floats(model: &Model, primitive: &Primitive) -> bool {
    let accessors = attribute_sets(primitive).flat_map(|(_, set)| set.iter()).flat_map(|(_, n)| model.accessor(n));
    accessors.into_iter().all(|accessor| accessor.width() <= 4 && accessor.component_type() != ComponentType::U32)
}

/// The parts have the same vertices.
fn compress_parts(model: &Model, mut parts: Vec<Part>, position_step: f32, packer: &mut Packer) {
    let (first, count) = (parts[0].primitive, model.vertex_count(parts[0].primitive));
    let shading = parts.iter().map(|part| part.shading).fold(Shading::PLAIN, Shading::with);
    let precision = Precision { position_step, shading, attributes: &first.attributes };
    let mut streams = Vec::new();
    for (target, set) in attribute_sets(first) {
        // A morph target may not be left empty.
        let is_dropped = |name| precision.is_unread(name) && !is_all_of_a_target(first, name);
        for (name, accessor) in set.iter() {
            let accessor = model.accessor(accessor).filter(|_| !is_dropped(name));
            let elements = accessor.map(|accessor| precision.quantize(name, accessor, target.is_some()));
            streams.push(Stream { target, name, elements });
        }
    }

    if parts.iter().all(|part| part.primitive.mode.topology() == Topology::Triangles) {
        weld(&mut parts, &streams, count);
        parts.iter_mut().filter(|part| !part.shading.blends).for_each(|part| reorder(model, part, count));
    }
    let order = number_by_first_use(&mut parts, count);

    // UniVRM takes primitives with the same accessors for a sign that all of the file's primitives share theirs.
    let may_share = model.vrm().is_none_or(|vrm| vrm.version != VrmVersion::V0);
    for Stream { target, name, elements } in streams {
        let accessor = elements.map(|elements| {
            let is_core = elements.component_type() == ComponentType::F32;
            if !is_core && ["POSITION", "NORMAL", "TANGENT"].contains(&name) {
                packer.draft().require("KHR_mesh_quantization");
            }
            let role = match (target, name) {
                (None, "POSITION") => Role::Positions,
                (None, _) => Role::Attribute,
                (Some(_), "POSITION") => Role::PositionDeltas,
                (Some(_), _) => Role::Deltas,
            };
            let elements = elements.select(&order);
            if may_share || target.is_some() {
                packer.add(elements, role)
            } else {
                packer.add_distinct(&elements, role)
            }
        });
        let set = target.map_or("attributes".into(), |target| format!("targets/{target}"));
        for part in &parts {
            put(packer.draft(), &format!("{}/{set}", part.pointer), name, accessor.map(Value::from));
        }
    }
    for Part { pointer, primitive, indices, .. } in parts {
        let topology = primitive.mode.topology();
        let is_implied = topology != Topology::Triangles && indices.iter().copied().eq(0..order.len() as u32);
        let accessor = (!is_implied).then(|| packer.add_indices(indices, topology));
        let mode = [(Topology::Points, 0), (Topology::Lines, 1)].into_iter().find(|&(own, _)| own == topology);
        put(packer.draft(), &pointer, "indices", accessor.map(Value::from));
        put(packer.draft(), &pointer, "mode", mode.map(|(_, mode)| mode.into()));
    }
}

fn is_all_of_a_target(primitive: &Primitive, name: &str) -> bool {
    let moves_geometry = |target: &Attributes| target.get("POSITION").or(target.get("NORMAL")).is_some();
    primitive.targets.iter().any(|target| target.get(name).is_some() && !moves_geometry(target))
}

/// Points each index at the first vertex that is equal to its own in every stream.
fn weld(parts: &mut [Part], streams: &[Stream], count: usize) {
    let (mut originals, mut first) = (vec![None; count], HashMap::new());
    for index in parts.iter_mut().flat_map(|part| &mut part.indices) {
        let vertex = *index;
        *index = *originals[vertex as usize].get_or_insert_with(|| {
            let elements = streams.iter().flat_map(|stream| &stream.elements);
            let bytes: Vec<&[u8]> = elements.map(|elements| elements.element(vertex as usize)).collect();
            *first.entry(bytes.concat()).or_insert(vertex)
        });
    }
}

/// Orders the triangles for the vertex cache and for the index codec. Those that lie on earlier ones go last, in the
/// order that they had, since the later of two wins the depth test.
fn reorder(model: &Model, part: &mut Part, count: usize) {
    let corners = grid::corners(model, part.primitive);
    let (reach, mut covers) = (grid::longest_side(&corners) / COPLANAR, vec![false; part.indices.len() / 3]);
    if !overlaps::find(corners.as_chunks().0, reach, part.shading.is_two_sided, |overlap| covers[overlap.later] = true)
    {
        return;
    }
    let chosen = |wanted: bool| -> Vec<u32> {
        let triangles = part.indices.chunks_exact(3).zip(&covers).filter(|(_, covers)| **covers == wanted);
        triangles.flat_map(|(triangle, _)| triangle).copied().collect()
    };
    let (free, decals) = (chosen(false), chosen(true));
    part.indices.truncate(free.len());
    optimize_vertex_cache_strip(&mut part.indices, &free, count);
    part.indices.extend(decals);
}

/// Renumbers the vertices in the order of their first use, and returns the old number of each.
fn number_by_first_use(parts: &mut [Part], count: usize) -> Vec<u32> {
    let (mut numbers, mut order) = (vec![None; count], Vec::new());
    for index in parts.iter_mut().flat_map(|part| &mut part.indices) {
        *index = *numbers[*index as usize].get_or_insert_with(|| {
            order.push(*index);
            order.len() as u32 - 1
        });
    }
    order
}
