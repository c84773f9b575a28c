//! Many accessors in a few compressed views, since each view costs some 200 bytes of JSON.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{
    Draft, Quantized,
    accessors::{INDEX_BUFFER, VERTEX_BUFFER},
    compression::Compressed,
};
use crate::{
    ComponentType, Topology,
    meshopt::{Codec, Filter},
};

/// Deltas are sparse if fewer than one vertex in so many moves. Runs of zeros compress well, but not to nothing.
const SPARSE_RATIO: usize = 16;
/// Below so many vertices, a sparse accessor's JSON costs more than the zeros do.
const LEAST_SPARSE: usize = 1024;

/// What an accessor holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Positions of vertices, whose bounds are stated.
    Positions,
    /// Any other attribute of vertices.
    Attribute,
    /// What a morph target adds to positions.
    PositionDeltas,
    /// What it adds to another attribute.
    Deltas,
    /// The times of keys, whose bounds are stated.
    Times,
    /// What no vertex shader reads in order: the values of keys, matrices and instances. An element has to be a
    /// multiple of four bytes.
    Other,
}

#[derive(Clone, Copy, PartialEq)]
struct ViewKind {
    target: Option<u32>,
    stride: usize,
    codec: Codec,
    filter: Filter,
    /// Pruning takes a view that its accessors do not fill for partly dead, so sparse values have their own.
    is_sparse: bool,
}

struct OpenView {
    kind: ViewKind,
    number: usize,
    bytes: Vec<u8>,
}

/// Adds accessors to a draft, and compresses them with meshopt when it is [finished](Self::finish).
pub struct Packer<'d, 'm> {
    draft: &'d mut Draft<'m>,
    views: Vec<OpenView>,
    added: HashMap<(Role, Quantized), usize>,
    added_indices: HashMap<(Topology, Vec<u32>), usize>,
}

impl<'d, 'm> Packer<'d, 'm> {
    /// A packer that adds to this draft.
    pub fn new(draft: &'d mut Draft<'m>) -> Self {
        Self { draft, views: Vec::new(), added: HashMap::new(), added_indices: HashMap::new() }
    }

    /// The draft, for naming the new accessors. It must not be pruned before the packer is finished.
    pub fn draft(&mut self) -> &mut Draft<'m> {
        self.draft
    }

    /// Adds an accessor and returns its number, or the number of an equal one that was added before.
    pub fn add(&mut self, elements: Quantized, role: Role) -> usize {
        let key = (role, elements);
        if let Some(&accessor) = self.added.get(&key) {
            return accessor;
        }
        let accessor = self.add_distinct(&key.1, role);
        self.added.insert(key, accessor);
        accessor
    }

    /// Adds an accessor that nothing else is given.
    pub fn add_distinct(&mut self, elements: &Quantized, role: Role) -> usize {
        let (count, stride, filter) = (elements.count(), elements.stride, elements.filter);
        let kind = ViewKind { target: None, stride, codec: Codec::Attributes, filter, is_sparse: false };
        let mut accessor = match (role, moved_vertices(elements, role)) {
            (_, Some(moved)) => {
                let kind = ViewKind { is_sparse: true, ..kind };
                let sequence = ViewKind { stride: 4, codec: Codec::Indices, filter: Filter::None, ..kind };
                let mut indices = self.store(sequence, bytemuck::cast_slice(&moved));
                indices["componentType"] = ComponentType::U32.code().into();
                let values = self.store(kind, &elements.select(&moved).bytes);
                json!({ "sparse": { "count": moved.len(), "indices": indices, "values": values } })
            }
            (Role::Times | Role::Other, _) => self.store(kind, &elements.bytes),
            _ => self.store(ViewKind { target: Some(VERTEX_BUFFER), ..kind }, &elements.bytes),
        };
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(elements.width.wrapping_sub(1)).unwrap_or(&"MAT4");
        (accessor["type"], accessor["count"]) = ((*shape).into(), count.into());
        accessor["componentType"] = elements.kind.code().into();
        if elements.normalized {
            accessor["normalized"] = true.into();
        }
        if matches!(role, Role::Positions | Role::PositionDeltas | Role::Times) {
            state_bounds(&mut accessor, elements.bounds());
        }
        self.draft.add("accessors", accessor)
    }

    /// Adds a list of points, lines or triangles. A triangle may come to start at another of its corners.
    pub fn add_indices(&mut self, indices: Vec<u32>, topology: Topology) -> usize {
        let key = (topology, indices);
        if let Some(&accessor) = self.added_indices.get(&key) {
            return accessor;
        }
        // The highest value would restart the primitive.
        let is_short = key.1.iter().all(|&index| index < u32::from(u16::MAX));
        let component = if is_short { ComponentType::U16 } else { ComponentType::U32 };
        let stride = component.size();
        let bytes: Vec<u8> = key.1.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect();
        let are_triangles = topology == Topology::Triangles && key.1.len().is_multiple_of(3);
        let codec = if are_triangles { Codec::Triangles } else { Codec::Indices };
        let kind = ViewKind { target: Some(INDEX_BUFFER), stride, codec, filter: Filter::None, is_sparse: false };
        let mut accessor = self.store(kind, &bytes);
        (accessor["type"], accessor["count"]) = ("SCALAR".into(), key.1.len().into());
        accessor["componentType"] = component.code().into();
        let accessor = self.draft.add("accessors", accessor);
        self.added_indices.insert(key, accessor);
        accessor
    }

    /// Gives the views their data, and has the draft [compressed](Draft::compress).
    pub fn finish(self) {
        self.draft.compress();
        for OpenView { kind: ViewKind { stride, codec, filter, .. }, number, bytes } in self.views {
            let view = &mut self.draft.views[number];
            view.compressed = Compressed::of(&bytes, stride, codec, filter);
            view.bytes = filter.decode(&bytes, stride).unwrap_or(bytes).into();
        }
    }

    /// Appends to the view of this kind, and returns the JSON that says where.
    fn store(&mut self, kind: ViewKind, bytes: &[u8]) -> Value {
        let place = self.views.iter().position(|view| view.kind == kind).unwrap_or_else(|| {
            let entry = match kind.target {
                Some(VERTEX_BUFFER) => json!({ "target": VERTEX_BUFFER, "byteStride": kind.stride }),
                Some(target) => json!({ "target": target }),
                None => json!({}),
            };
            let number = self.draft.add_view(Vec::new().into(), entry);
            self.views.push(OpenView { kind, number, bytes: Vec::new() });
            self.views.len() - 1
        });
        let view = &mut self.views[place];
        let mut location = json!({ "bufferView": view.number });
        if !view.bytes.is_empty() {
            location["byteOffset"] = view.bytes.len().into();
        }
        view.bytes.extend_from_slice(bytes);
        location
    }
}

/// The vertices that deltas move, if a sparse accessor is smaller.
fn moved_vertices(elements: &Quantized, role: Role) -> Option<Vec<u32>> {
    let (count, is_padded) = (elements.count(), elements.stride != elements.width * elements.kind.size());
    if !matches!(role, Role::PositionDeltas | Role::Deltas) || is_padded || count < LEAST_SPARSE {
        return None;
    }
    let moved: Vec<u32> = (0..count as u32).filter(|&vertex| !elements.is_zero(vertex as usize)).collect();
    // An accessor with no data at all is valid, but some importers trip on it.
    (moved.len() * SPARSE_RATIO < count).then(|| if moved.is_empty() { vec![0] } else { moved })
}

/// Each bound is the shortest decimal that reads back as the same `f32`.
pub(super) fn state_bounds(accessor: &mut Value, bounds: [Vec<f32>; 2]) {
    let decimal = |bound: &f32| serde_json::from_str::<Value>(&bound.to_string()).ok();
    if let [Some(min), Some(max)] = bounds.map(|bounds| bounds.iter().map(decimal).collect::<Option<Value>>()) {
        (accessor["min"], accessor["max"]) = (min, max);
    }
}
