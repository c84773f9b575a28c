//! Between glTF's right-handed space and a left-handed one. Every rule flips signs or swaps indices, and so is its
//! own inverse, bit for bit.

use std::array;

use bytemuck::cast_slice_mut;

use crate::{MeshData, Model, Topology, Transform, VrmVersion};

/// The axis that is negated to change handedness. The two results differ by a half turn about Y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mirror {
    /// For a model that faces +Z: glTF and VRM 1.0.
    X,
    /// For one that faces -Z: VRM 0.x. Cameras and lights then look down their +Z.
    Z,
}

impl Model<'_> {
    /// The mirror that leaves this model facing +Z in left-handed space, as Unity expects.
    pub fn left_handed_mirror(&self) -> Mirror {
        if self.vrm().is_some_and(|vrm| vrm.version == VrmVersion::V0) { Mirror::Z } else { Mirror::X }
    }
}

impl Mirror {
    /// Converts positions, normals, translations and morph deltas.
    pub fn vectors(self, vectors: &mut [[f32; 3]]) {
        negate(vectors.as_flattened_mut(), &const { [signs::<12>(3, 0b001), signs(3, 0b100)] }[self as usize]);
    }

    /// Converts tangents. A mirror reverses a cross product, so `w` is negated too.
    pub fn tangents(self, tangents: &mut [[f32; 4]]) {
        negate(tangents.as_flattened_mut(), &const { [signs::<4>(4, 0b1001), signs(4, 0b1100)] }[self as usize]);
    }

    /// Converts quaternions (x, y, z, w), and the tangents of their splines.
    pub fn rotations(self, rotations: &mut [[f32; 4]]) {
        negate(rotations.as_flattened_mut(), &const { [signs::<4>(4, 0b0110), signs(4, 0b0011)] }[self as usize]);
    }

    /// Converts node matrices and inverse bind matrices.
    pub fn matrices(self, matrices: &mut [[f32; 16]]) {
        // The axis's row and its column, but not where they cross.
        const SIGNS: [[u32; 16]; 2] = [signs(16, 0x1111 ^ 0x000F), signs(16, 0x4444 ^ 0x0F00)];
        negate(matrices.as_flattened_mut(), &SIGNS[self as usize]);
    }

    /// Reverses the winding of a list of triangles.
    pub fn triangles(self, indices: &mut [u32]) {
        // Swapping the halves of one word takes a single store.
        for triangle in indices.as_chunks_mut::<3>().0 {
            let pair: u64 = bytemuck::cast([triangle[1], triangle[2]]);
            triangle[1..].copy_from_slice(&bytemuck::cast::<u64, [u32; 2]>(pair.rotate_left(32)));
        }
    }

    /// Converts a node's transform.
    pub fn transform(self, transform: &mut Transform) {
        match transform {
            Transform::Matrix(matrix) => self.matrices(array::from_mut(matrix)),
            Transform::Parts { translation, rotation, .. } => {
                self.vectors(array::from_mut(translation));
                self.rotations(array::from_mut(rotation));
            }
        }
    }
}

/// The sign bits to flip in elements of this width, where `negated` has a bit for each component, the first lowest.
///
/// `LANES` is the least multiple of the width that fills whole vector registers, so that short lists leave little over.
const fn signs<const LANES: usize>(width: usize, negated: u32) -> [u32; LANES] {
    let (mut signs, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        signs[lane] = (negated >> (lane % width)) << 31;
        lane += 1;
    }
    signs
}

#[inline]
fn negate<const LANES: usize>(numbers: &mut [f32], signs: &[u32; LANES]) {
    let (runs, rest) = cast_slice_mut::<f32, u32>(numbers).as_chunks_mut::<LANES>();
    for run in runs {
        for lane in 0..LANES {
            run[lane] ^= signs[lane];
        }
    }
    for (bits, sign) in rest.iter_mut().zip(signs) {
        *bits ^= sign;
    }
}

impl MeshData {
    /// Changes the handedness of positions, normals, tangents, morph targets and winding.
    pub fn mirror(&mut self, mirror: Mirror) {
        mirror.vectors(&mut self.positions);
        mirror.vectors(&mut self.normals);
        mirror.tangents(&mut self.tangents);
        for target in &mut self.targets {
            mirror.vectors(&mut target.positions);
            mirror.vectors(&mut target.normals);
            mirror.vectors(&mut target.tangents);
        }
        for submesh in self.submeshes.iter().filter(|submesh| submesh.topology == Topology::Triangles) {
            mirror.triangles(self.indices.get_mut(submesh.indices.clone()).unwrap_or_default());
        }
    }

    /// Moves the origin of the UVs between the top left, where glTF has it, and the bottom left. Use
    /// [`TextureTransform::with_v_flipped`](crate::TextureTransform::with_v_flipped) with it.
    ///
    /// Unlike a mirror, this rounds: there are more floats between 0 and ½ than between ½ and 1, so no `1 - v` can
    /// keep them apart. Flipping twice restores a V from ½ to 2 exactly, and one from 0 to ½ to within 2⁻²⁵.
    pub fn flip_v(&mut self) {
        for set in &mut self.uvs {
            set.iter_mut().for_each(|[_, v]| *v = 1. - *v);
        }
        for set in self.targets.iter_mut().flat_map(|target| &mut target.uvs) {
            negate(set.as_flattened_mut(), &const { signs::<4>(2, 0b10) });
        }
    }
}
