//! New vertex data.

use bytemuck::{NoUninit, cast_slice};
use serde_json::{Value, json};

use super::Draft;
use crate::ComponentType;

const U16: u32 = 5123;
const U32: u32 = 5125;
const F32: u32 = 5126;
pub(super) const VERTEX_BUFFER: u32 = 34962;
pub(super) const INDEX_BUFFER: u32 = 34963;

/// Each of these returns the number of the accessor that it adds.
impl Draft<'_> {
    /// Adds a vertex attribute of one to four floats a vertex, with its bounds.
    pub fn add_attribute<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let mut accessor = floats(values);
        accessor["bufferView"] = self.store(values.as_flattened(), Some(VERTEX_BUFFER)).into();
        self.add("accessors", accessor)
    }

    /// Adds a vertex attribute as integers of 8 or 16 bits, from the floats that [`to_f32s`](crate::Accessor::to_f32s)
    /// gives for such an accessor. Any other type of component is stored as floats.
    pub fn add_quantized<const N: usize>(
        &mut self,
        values: &[[f32; N]],
        kind: ComponentType,
        normalized: bool,
    ) -> usize {
        if kind.size() == 4 {
            return self.add_attribute(values);
        }
        let scale = if normalized { kind.largest() } else { 1.0 };
        let integers: Vec<[f32; N]> = values.iter().map(|value| value.map(|part| (part * scale).round())).collect();
        // Each vertex starts at a multiple of four bytes.
        let stride = (N * kind.size()).next_multiple_of(4);
        let mut bytes = vec![0; stride * values.len()];
        for (vertex, integers) in bytes.chunks_exact_mut(stride).zip(&integers) {
            for (place, &integer) in vertex.chunks_exact_mut(kind.size()).zip(integers) {
                place.copy_from_slice(&(integer as i32).to_le_bytes()[..kind.size()]);
            }
        }
        let mut accessor = floats(&integers);
        (accessor["componentType"], accessor["normalized"]) = (kind.code().into(), normalized.into());
        let view = self.add_view(bytes.into(), json!({ "target": VERTEX_BUFFER, "byteStride": stride }));
        accessor["bufferView"] = view.into();
        self.add("accessors", accessor)
    }

    /// Adds a morph target's deltas, as a sparse accessor if that is smaller.
    pub fn add_deltas<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let mut moved: Vec<u32> = (0..).zip(values).filter(|(_, delta)| **delta != [0.0; N]).map(|(i, _)| i).collect();
        if 2 * moved.len().max(1) >= values.len() {
            return self.add_attribute(values);
        }
        // An accessor with no data at all is valid, but some importers trip on it.
        if moved.is_empty() {
            moved.push(0);
        }
        let deltas: Vec<f32> = moved.iter().flat_map(|&vertex| values[vertex as usize]).collect();
        let mut accessor = floats(values);
        accessor["sparse"] = json!({
            "count": moved.len(),
            "indices": { "bufferView": self.store(&moved, None), "componentType": U32 },
            "values": { "bufferView": self.store(&deltas, None) },
        });
        self.add("accessors", accessor)
    }

    /// Adds the four joints of each vertex.
    pub fn add_joints(&mut self, joints: &[[u16; 4]]) -> usize {
        let view = self.store(joints, Some(VERTEX_BUFFER));
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": U16, "type": "VEC4", "count": joints.len() }),
        )
    }

    /// Adds a skin's inverse bind matrices, each column-major.
    pub fn add_matrices(&mut self, matrices: &[[f32; 16]]) -> usize {
        let view = self.store(matrices.as_flattened(), None);
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": F32, "type": "MAT4", "count": matrices.len() }),
        )
    }

    /// Adds a primitive's indices, in 16 bits if they fit.
    pub fn add_indices(&mut self, indices: &[u32]) -> usize {
        // The highest value would restart the primitive.
        let (view, kind) = if indices.iter().all(|&index| index < u32::from(u16::MAX)) {
            let short: Vec<u16> = indices.iter().map(|&index| index as u16).collect();
            (self.store(&short, Some(INDEX_BUFFER)), U16)
        } else {
            (self.store(indices, Some(INDEX_BUFFER)), U32)
        };
        let accessor = json!({ "bufferView": view, "componentType": kind, "type": "SCALAR", "count": indices.len() });
        self.add("accessors", accessor)
    }

    fn store(&mut self, values: &[impl NoUninit], target: Option<u32>) -> usize {
        let entry = target.map_or(json!({}), |target| json!({ "target": target }));
        self.add_view(cast_slice(values).to_vec().into(), entry)
    }
}

fn floats<const N: usize>(values: &[[f32; N]]) -> Value {
    let kind = const { ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1] };
    let mut accessor = json!({ "componentType": F32, "type": kind, "count": values.len() });
    let bound = |pick: fn(f32, f32) -> f32| -> Vec<f32> {
        (0..N).map(|axis| values.iter().map(|value| value[axis]).fold(f32::NAN, pick)).collect()
    };
    let (min, max) = (bound(f32::min), bound(f32::max));
    if min.iter().chain(&max).all(|bound| bound.is_finite()) {
        (accessor["min"], accessor["max"]) = (min.into(), max.into());
    }
    accessor
}
