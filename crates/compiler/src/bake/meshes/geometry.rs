//! A primitive's vertices as plain floats, to be moved, joined and written.

use std::collections::HashMap;

use glam::{Mat3, Mat4, Vec2, Vec3};
use marquetry_gltf::{Attributes, Draft, Model, Primitive, Topology};
use serde_json::{Value, json};

use super::streams::{self, Stream, Streams, unit};

/// A cache of accessors as floats, since the primitives of a mesh often share them.
pub(super) type Decoded = HashMap<usize, Vec<f32>>;

/// Holds only the vertices that its indices use.
#[derive(Clone)]
pub(in crate::bake) struct Geometry {
    pub(in crate::bake) topology: Topology,
    pub(in crate::bake) indices: Vec<u32>,
    pub(in crate::bake) count: usize,
    pub(super) attributes: Streams,
    targets: Vec<Streams>,
}

impl Geometry {
    /// None for a primitive that draws nothing, or has an attribute that could not be written again.
    pub(super) fn load(model: &Model, primitive: &Primitive, decoded: &mut Decoded) -> Option<Self> {
        let mut indices = model.indices(primitive);
        let mut used = indices.clone();
        used.sort_unstable();
        used.dedup();
        indices.iter_mut().for_each(|index| *index = used.partition_point(|vertex| vertex < index) as u32);

        let mut streams = |attributes: &Attributes, are_deltas: bool| -> Option<Streams> {
            let stream = |(name, number): (&str, usize)| {
                let accessor =
                    model.accessor(number).filter(|accessor| is_usual(name, accessor.width(), are_deltas))?;
                let (width, all) = (accessor.width(), decoded.entry(number).or_insert_with(|| accessor.to_f32s()));
                let storage = (accessor.component_type(), accessor.normalized());
                let mut stream = Stream { width, values: Vec::with_capacity(used.len() * width), storage };
                for &vertex in &used {
                    stream.values.extend(all.get(vertex as usize * width..)?.get(..width)?);
                }
                Some((name.to_string(), stream))
            };
            attributes.iter().map(stream).collect()
        };
        let attributes = streams(&primitive.attributes, false).filter(|found| found.contains_key("POSITION"))?;
        let targets = primitive.targets.iter().map(|target| streams(target, true)).collect::<Option<_>>()?;
        let topology = primitive.mode.topology();
        (!used.is_empty()).then_some(Self { topology, indices, count: used.len(), attributes, targets })
    }

    pub(super) fn has(&self, attribute: &str) -> bool {
        self.attributes.contains_key(attribute)
    }

    /// The attributes that have no neutral value. Primitives can be joined only if they have the same ones.
    pub(super) fn essentials(&self) -> Vec<(&str, usize)> {
        let is_essential = |name: &str| matches!(name, "NORMAL" | "JOINTS_0") || name.starts_with('_');
        self.attributes
            .iter()
            .filter(|(name, _)| is_essential(name))
            .map(|(name, stream)| (name.as_str(), stream.width))
            .collect()
    }

    pub(super) fn attribute_names(&self) -> impl Iterator<Item = &str> {
        self.attributes.keys().map(String::as_str)
    }

    /// The bytes of its vertices and indices as they are stored, and with all attributes as floats.
    pub(in crate::bake) fn bytes(&self) -> [usize; 2] {
        let (streams, indices) = (|| self.attributes.values(), size_of::<u16>() * self.indices.len());
        let floats = streams().map(|stream| size_of_val(&stream.values[..]));
        [indices + streams().map(Stream::bytes).sum::<usize>(), indices + floats.sum::<usize>()]
    }

    /// The vertices of each triangle. Points and lines have none.
    pub(super) fn corners(&self) -> &[[u32; 3]] {
        if self.topology == Topology::Triangles { self.indices.as_chunks().0 } else { &[] }
    }

    pub(super) fn position(&self, vertex: usize) -> Vec3 {
        Vec3::from_slice(&self.attributes["POSITION"].values[3 * vertex..])
    }

    /// The normals of its vertices, or else of its triangles. `None` if a skin or a morph target may turn them.
    pub(super) fn rigid_normals(&self) -> Option<Vec<Vec3>> {
        let of_triangle = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| self.position(corner as usize));
            (b - a).cross(c - a)
        };
        (self.targets.is_empty() && !self.has("JOINTS_0")).then(|| match self.attributes.get("NORMAL") {
            Some(normals) => normals.vectors().collect(),
            None => self.corners().iter().map(of_triangle).collect(),
        })
    }

    /// The bits of each triangle's corners, in an order that depends only on where they are.
    pub(super) fn triangles(&self) -> impl Iterator<Item = [[u32; 3]; 3]> {
        let positions = self.attributes["POSITION"].values.as_chunks::<3>().0;
        self.corners().iter().map(|corners| {
            let mut bits = corners.map(|corner| positions[corner as usize].map(f32::to_bits));
            // The corners keep their winding, since a front face and a back face do not cover each other.
            let least = (0..3).min_by_key(|&corner| bits[corner]).unwrap_or(0);
            bits.rotate_left(least);
            bits
        })
    }

    pub(in crate::bake) fn uvs(&self, set: usize) -> Vec<Vec2> {
        let stream = self.attributes.get(&format!("TEXCOORD_{set}"));
        stream.map_or_else(
            || vec![Vec2::ZERO; self.count],
            |stream| stream.values.chunks_exact(2).map(Vec2::from_slice).collect(),
        )
    }

    pub(in crate::bake) fn morphs_uvs(&self, set: usize) -> bool {
        self.targets.iter().any(|target| target.contains_key(&format!("TEXCOORD_{set}")))
    }

    pub(super) fn set_uvs(&mut self, set: usize, uvs: &[Vec2]) {
        let name = format!("TEXCOORD_{set}");
        self.forget(&name);
        self.attributes.insert(name, Stream::of_floats(2, uvs.iter().flat_map(Vec2::to_array)));
        // The sets have to be numbered without a gap.
        self.attributes
            .entry("TEXCOORD_0".into())
            .or_insert_with(|| Stream::of_floats(2, uvs.iter().flat_map(Vec2::to_array)));
    }

    pub(super) fn forget(&mut self, attribute: &str) {
        self.targets.iter_mut().chain([&mut self.attributes]).for_each(|streams| drop(streams.remove(attribute)));
    }

    /// Adds arbitrary tangents if there are none. Its part of the atlas's normal map is flat, so they do not show.
    pub(super) fn invent_tangents(&mut self) {
        if let Some(normals) = self.attributes.get("NORMAL").filter(|_| !self.has("TANGENT")) {
            let values =
                normals.vectors().flat_map(|normal| unit(normal).any_orthonormal_vector().extend(1.0).to_array());
            self.attributes.insert("TANGENT".into(), Stream::of_floats(4, values));
        }
    }

    /// Moves the vertices. Morph targets are left alone, since a mesh that has them stays on its node.
    pub(super) fn transform(&mut self, matrix: Mat4) {
        let linear = Mat3::from_mat4(matrix);
        let (for_normals, mirrors) = (linear.inverse().transpose(), linear.determinant() < 0.0);
        for (name, stream) in &mut self.attributes {
            match name.as_str() {
                "POSITION" => stream.change(|position| matrix.transform_point3(position)),
                "NORMAL" => stream.change(|normal| unit(for_normals * normal)),
                "TANGENT" => {
                    stream.change(|tangent| unit(linear * tangent));
                    stream.values.iter_mut().skip(3).step_by(4).filter(|_| mirrors).for_each(|side| *side = -*side);
                }
                _ => {}
            }
        }
        if mirrors && self.topology == Topology::Triangles {
            self.indices.chunks_exact_mut(3).for_each(|corners| corners.swap(1, 2));
        }
    }

    /// One geometry with the vertices and the indices of all, in this order.
    pub(super) fn join(parts: &[Self]) -> Self {
        let (mut indices, mut count) = (Vec::new(), 0);
        for part in parts {
            indices.extend(part.indices.iter().map(|index| index + count as u32));
            count += part.count;
        }
        let attributes: Vec<_> = parts.iter().map(|part| (Some(&part.attributes), part.count)).collect();
        let target = |target: usize| {
            streams::join(&parts.iter().map(|part| (part.targets.get(target), part.count)).collect::<Vec<_>>(), true)
        };
        let targets = (0..parts.iter().map(|part| part.targets.len()).max().unwrap_or(0)).map(target).collect();
        Self { topology: parts[0].topology, indices, count, attributes: streams::join(&attributes, false), targets }
    }

    /// Adds the accessors, and returns a primitive for each of the geometries. They all share their vertices.
    pub(super) fn write(geometries: &[Self], draft: &mut Draft) -> Vec<Value> {
        let all = if let [only] = geometries { only } else { &Self::join(geometries) };
        let mut write_all = |streams: &Streams, are_deltas: bool| -> Value {
            streams.iter().map(|(name, stream)| (name.clone(), stream.write(draft, are_deltas))).collect()
        };
        let mut vertices = json!({ "attributes": write_all(&all.attributes, false) });
        if !all.targets.is_empty() {
            vertices["targets"] = all.targets.iter().map(|target| write_all(target, true)).collect();
        }
        let mut start = 0;
        let primitive = |geometry: &Self| {
            let mut primitive = vertices.clone();
            primitive["indices"] = draft.add_indices(&all.indices[start..][..geometry.indices.len()]).into();
            start += geometry.indices.len();
            primitive["mode"] = match geometry.topology {
                Topology::Points => 0,
                Topology::Lines => 1,
                Topology::Triangles => 4,
            }
            .into();
            primitive
        };
        geometries.iter().map(primitive).collect()
    }
}

fn is_usual(attribute: &str, width: usize, is_delta: bool) -> bool {
    match attribute.split('_').next() {
        Some("POSITION" | "NORMAL") => width == 3,
        Some("TANGENT") => width == if is_delta { 3 } else { 4 },
        Some("TEXCOORD") => width == 2,
        Some("JOINTS" | "WEIGHTS") => width == 4,
        _ => width <= 4,
    }
}
