//! A primitive's vertices as plain floats, to be moved, joined and written.

use std::collections::{BTreeMap, HashMap};

use glam::{Mat3, Mat4, Vec2, Vec3};
use marquetry_gltf::{Attributes, ComponentType, Draft, Model, Primitive, Topology};
use serde_json::{Value, json};

/// One attribute of all vertices.
#[derive(Clone)]
struct Stream {
    width: usize,
    values: Vec<f32>,
}

impl Stream {
    fn vectors(&self) -> impl Iterator<Item = Vec3> {
        self.values.chunks_exact(self.width).map(Vec3::from_slice)
    }

    fn change(&mut self, change: impl Fn(Vec3) -> Vec3) {
        self.values
            .chunks_exact_mut(self.width)
            .for_each(|value| change(Vec3::from_slice(value)).write_to_slice(value));
    }
}

type Streams = BTreeMap<String, Stream>;

/// Accessors as floats. The primitives of a mesh often share theirs.
pub(super) type Decoded = HashMap<usize, Vec<f32>>;

/// Holds only the vertices that its indices use.
#[derive(Clone)]
pub(in crate::bake) struct Geometry {
    pub(in crate::bake) topology: Topology,
    pub(in crate::bake) indices: Vec<u32>,
    pub(in crate::bake) count: usize,
    attributes: Streams,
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
                let mut stream = Stream { width, values: Vec::with_capacity(used.len() * width) };
                for &vertex in &used {
                    stream.values.extend(all.get(vertex as usize * width..)?.get(..width)?);
                }
                // Quantised directions are only roughly of length 1, and floats have to be.
                if matches!(name, "NORMAL" | "TANGENT")
                    && !are_deltas
                    && accessor.component_type() != ComponentType::F32
                {
                    stream.change(unit);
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

    /// The attributes for which no stand-in draws the same, so that only primitives that agree in them can be joined.
    pub(super) fn essentials(&self) -> Vec<(&str, usize)> {
        let is_essential = |name: &str| matches!(name, "NORMAL" | "JOINTS_0") || name.starts_with('_');
        self.attributes
            .iter()
            .filter(|(name, _)| is_essential(name))
            .map(|(name, stream)| (name.as_str(), stream.width))
            .collect()
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.attributes["POSITION"].vectors()
    }

    /// The bits of each triangle's corners, in an order that depends only on where they are.
    pub(super) fn triangles(&self) -> impl Iterator<Item = [[u32; 3]; 3]> {
        let positions = self.attributes["POSITION"].values.as_chunks::<3>().0;
        let corners = if self.topology == Topology::Triangles { self.indices.as_chunks::<3>().0 } else { &[] };
        corners.iter().map(|corners| {
            let mut bits = corners.map(|corner| positions[corner as usize].map(f32::to_bits));
            // Turned and not sorted, since the two sides of a sheet do not cover each other.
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

    /// Replaces set 0. Others stay, as they may be a lightmap's.
    pub(super) fn set_uvs(&mut self, uvs: impl Iterator<Item = Vec2>) {
        self.forget("TEXCOORD_0");
        self.attributes
            .insert("TEXCOORD_0".into(), Stream { width: 2, values: uvs.flat_map(|uv| uv.to_array()).collect() });
    }

    pub(super) fn forget(&mut self, attribute: &str) {
        self.targets.iter_mut().chain([&mut self.attributes]).for_each(|streams| drop(streams.remove(attribute)));
    }

    /// Any will do under a flat normal map.
    pub(super) fn invent_tangents(&mut self) {
        if let Some(normals) = self.attributes.get("NORMAL").filter(|_| !self.has("TANGENT")) {
            let values =
                normals.vectors().flat_map(|normal| unit(normal).any_orthonormal_vector().extend(1.0).to_array());
            self.attributes.insert("TANGENT".into(), Stream { width: 4, values: values.collect() });
        }
    }

    /// Morph targets are not moved, since a mesh that has them stays on its node.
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

    /// One after the other, in this order.
    pub(super) fn join(parts: &[Self]) -> Self {
        let mut joined = Self {
            topology: parts[0].topology,
            indices: Vec::new(),
            count: 0,
            attributes: Streams::new(),
            targets: Vec::new(),
        };
        for part in parts {
            joined.indices.extend(part.indices.iter().map(|index| index + joined.count as u32));
            joined.count += part.count;
        }
        joined.attributes = join_streams(
            parts,
            |part| Some(&part.attributes),
            |name| if name.starts_with("COLOR_") { 1.0 } else { 0.0 },
        );
        let targets = 0..parts.iter().map(|part| part.targets.len()).max().unwrap_or(0);
        joined.targets = targets.map(|target| join_streams(parts, |part| part.targets.get(target), |_| 0.0)).collect();
        joined
    }

    /// Adds the accessors, and returns the primitive.
    pub(super) fn write(&self, draft: &mut Draft) -> Value {
        let mut write_all = |streams: &Streams, are_deltas: bool| -> Value {
            streams.iter().map(|(name, stream)| (name.clone(), write_stream(draft, name, stream, are_deltas))).collect()
        };
        let mut primitive = json!({ "attributes": write_all(&self.attributes, false) });
        if !self.targets.is_empty() {
            primitive["targets"] = self.targets.iter().map(|target| write_all(target, true)).collect();
        }
        primitive["indices"] = draft.add_indices(&self.indices).into();
        primitive["mode"] = match self.topology {
            Topology::Points => 0,
            Topology::Lines => 1,
            Topology::Triangles => 4,
        }
        .into();
        primitive
    }
}

fn unit(direction: Vec3) -> Vec3 {
    direction.normalize_or(Vec3::Y)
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

/// `neutral` stands in for what a part lacks.
fn join_streams(parts: &[Geometry], of: impl Fn(&Geometry) -> Option<&Streams>, neutral: fn(&str) -> f32) -> Streams {
    let mut joined = Streams::new();
    for (name, stream) in parts.iter().flat_map(&of).flatten() {
        let width = &mut joined.entry(name.clone()).or_insert(Stream { width: 0, values: Vec::new() }).width;
        *width = stream.width.max(*width);
    }
    for (name, all) in &mut joined {
        let neutral = neutral(name);
        for part in parts {
            let start = all.values.len();
            all.values.resize(start + part.count * all.width, neutral);
            if let Some(own) = of(part).and_then(|streams| streams.get(name)) {
                let places = all.values[start..].chunks_exact_mut(all.width);
                places
                    .zip(own.values.chunks_exact(own.width))
                    .for_each(|(to, from)| to[..own.width].copy_from_slice(from));
            }
        }
    }
    joined
}

fn write_stream(draft: &mut Draft, name: &str, Stream { width, values }: &Stream, are_deltas: bool) -> usize {
    fn add<const N: usize>(draft: &mut Draft, values: &[f32], are_deltas: bool) -> usize {
        let values = values.as_chunks::<N>().0;
        if are_deltas { draft.add_deltas(values) } else { draft.add_attribute(values) }
    }
    match width {
        1 => add::<1>(draft, values, are_deltas),
        2 => add::<2>(draft, values, are_deltas),
        3 => add::<3>(draft, values, are_deltas),
        _ if name.starts_with("JOINTS_") => draft.add_joints(
            &values.as_chunks().0.iter().map(|joints| joints.map(|joint| joint as u16)).collect::<Vec<_>>(),
        ),
        _ => add::<4>(draft, values, are_deltas),
    }
}
