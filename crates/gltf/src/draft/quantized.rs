//! Numbers in the forms that meshopt compresses well.

use bytemuck::cast_slice;
use optimesh::vertexfilter;

use crate::{ComponentType, element::sealed::Decode, meshopt::Filter};

/// The elements of an accessor, ready for a [`Packer`](super::Packer). Each constructor takes all components in a row,
/// and how many of them make an element, which is at least 1.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Quantized {
    /// As the filter reads them.
    pub(super) bytes: Vec<u8>,
    pub(super) stride: usize,
    pub(super) width: usize,
    pub(super) kind: ComponentType,
    pub(super) normalized: bool,
    pub(super) filter: Filter,
}

impl Quantized {
    /// Floats with every bit kept.
    pub fn floats(values: &[f32], width: usize) -> Self {
        Self::new(cast_slice(values).into(), width, ComponentType::F32, false, Filter::None)
    }

    /// Integers of 8 or 16 bits, from the floats that [`to_f32s`](crate::Accessor::to_f32s) gives for such an
    /// accessor. Any other type of component is stored as floats.
    pub fn integers(values: &[f32], width: usize, kind: ComponentType, normalized: bool) -> Self {
        if kind.size() == 4 {
            return Self::floats(values, width);
        }
        let scale = if normalized { kind.largest() } else { 1.0 };
        let mut bytes = Vec::new();
        for element in values.chunks_exact(width.max(1)) {
            for value in element {
                bytes.extend(&((value * scale).round() as i32).to_le_bytes()[..kind.size()]);
            }
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
        Self::new(bytes, width, kind, normalized, Filter::None)
    }

    /// Floats rounded to multiples of the largest power of two that is at most `step`. They stay as they are if one
    /// of them is beyond 2²³ steps, where a float is no finer than that.
    pub fn on_grid(values: &[f32], width: usize, step: f32) -> Self {
        const LARGEST: f32 = ((1 << 23) - 1) as f32;
        let exponent = (step.to_bits() >> 23) as i32 - 127;
        let scale = 2f32.powi(-exponent);
        if !(-100..=100).contains(&exponent) || !values.iter().all(|value| (value * scale).abs() <= LARGEST) {
            return Self::floats(values, width);
        }
        let words = values.iter().map(|value| (value * scale).round() as i32 & 0xff_ffff | exponent << 24);
        Self::new(words.flat_map(i32::to_le_bytes).collect(), width, ComponentType::F32, false, Filter::Exponential)
    }

    /// Normals, or with a fourth component tangents, in a byte a component and to within about a degree.
    pub fn directions(values: &[f32], width: usize) -> Self {
        let padded = |element: &[f32]| [0, 1, 2, 3].map(|axis| element.get(axis).copied().unwrap_or(0.0));
        let values: Vec<f32> = values.chunks_exact(width.max(1)).flat_map(padded).collect();
        let mut encoded = vec![0; values.len()];
        vertexfilter::encode_filter_oct8(&mut encoded, 8, &values);
        let bytes = cast_slice(&encoded).into();
        Self { stride: 4, ..Self::new(bytes, width.min(4), ComponentType::I8, true, Filter::Octahedral) }
    }

    /// Unit quaternions, with from 4 to 16 bits a component. Any of them may change its sign.
    pub fn rotations(values: &[[f32; 4]], bits: u32) -> Self {
        let mut encoded = vec![0; 4 * values.len()];
        vertexfilter::encode_filter_quat(&mut encoded, bits.clamp(4, 16), values.as_flattened());
        Self::new(cast_slice(&encoded).into(), 4, ComponentType::I16, true, Filter::Quaternion)
    }

    fn new(bytes: Vec<u8>, width: usize, kind: ComponentType, normalized: bool, filter: Filter) -> Self {
        let stride = (width.max(1) * kind.size()).next_multiple_of(4);
        Self { bytes, stride, width, kind, normalized, filter }
    }

    /// The number of elements.
    pub fn count(&self) -> usize {
        self.bytes.len() / self.stride
    }

    /// How a reader finds the components stored.
    pub fn component_type(&self) -> ComponentType {
        self.kind
    }

    /// The bytes of one element, by which equal ones are found. Empty if there is no such element.
    pub fn element(&self, index: usize) -> &[u8] {
        self.bytes.chunks_exact(self.stride).nth(index).unwrap_or_default()
    }

    /// These elements, in this order.
    #[must_use]
    pub fn select(&self, order: &[u32]) -> Self {
        Self { bytes: order.iter().flat_map(|&index| self.element(index as usize)).copied().collect(), ..*self }
    }

    pub(super) fn is_zero(&self, index: usize) -> bool {
        let mantissa = if self.filter == Filter::Exponential { 3 } else { 4 };
        self.element(index).chunks(4).all(|word| word[..mantissa].iter().all(|&byte| byte == 0))
    }

    /// The least and the greatest of each component, as they are stored.
    pub(super) fn bounds(&self) -> [Vec<f32>; 2] {
        let bytes = self.filter.decode(&self.bytes, self.stride).unwrap_or_default();
        let along = |axis: usize| {
            let elements = bytes.chunks_exact(self.stride);
            elements.map(move |element| f32::decode(&element[axis * self.kind.size()..], self.kind, false))
        };
        [f32::min, f32::max].map(|pick| (0..self.width).map(|axis| along(axis).fold(f32::NAN, pick)).collect())
    }
}
