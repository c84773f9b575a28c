//! A mesh in the form that engines take.

use std::collections::HashMap;
use std::ops::Range;

use crate::limits::Budget;
use crate::{Attributes, Component, Error, Mesh, Model, Primitive, Topology};

/// A mesh as one vertex buffer and one index buffer, with a submesh for each primitive.
///
/// Each list of attributes has an entry for every vertex, or is empty if no primitive has it. The vertices of a
/// primitive that lacks it get zeros, or white for a colour. Primitives that name the same accessors share vertices.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshData {
    /// In metres.
    pub positions: Vec<[f32; 3]>,
    /// Unit vectors.
    pub normals: Vec<[f32; 3]>,
    /// The bitangent is `cross(normal, xyz) * w`.
    pub tangents: Vec<[f32; 4]>,
    /// A list for each `TEXCOORD_n`.
    pub uvs: Vec<Vec<[f32; 2]>>,
    /// `COLOR_0`, as linear RGBA.
    pub colors: Vec<[f32; 4]>,
    /// A list for each `JOINTS_n`. They count in [`Skin::joints`](crate::Skin::joints).
    pub joints: Vec<Vec<[u16; 4]>>,
    /// A list for each `WEIGHTS_n`.
    pub weights: Vec<Vec<[f32; 4]>>,
    /// The morph targets.
    pub targets: Vec<MorphTarget>,
    /// Points, lines and triangles, counting from the start of the whole vertex buffer.
    pub indices: Vec<u32>,
    /// In the order of the primitives.
    pub submeshes: Vec<Submesh>,
}

/// What a morph target adds to each vertex at full weight. A list is empty if the target leaves the attribute alone.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// Added to the positions.
    pub positions: Vec<[f32; 3]>,
    /// Added to the normals.
    pub normals: Vec<[f32; 3]>,
    /// Added to the tangents' x, y and z.
    pub tangents: Vec<[f32; 3]>,
    /// Added to each set of UVs.
    pub uvs: Vec<Vec<[f32; 2]>>,
    /// Added to the colours.
    pub colors: Vec<[f32; 4]>,
}

/// One primitive's part of a [`MeshData`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Submesh {
    /// What its indices make.
    pub topology: Topology,
    /// The primitive's material.
    pub material: Option<usize>,
    /// Its part of [`MeshData::indices`]. Empty if the primitive has no positions, and so is not drawn.
    pub indices: Range<usize>,
    /// The vertices that its indices choose from.
    pub vertices: Range<usize>,
}

impl Model<'_> {
    /// Gathers one of this model's meshes into a single vertex buffer.
    pub fn mesh_data(&self, mesh: &Mesh) -> Result<MeshData, Error> {
        gather(self, mesh, &mut self.fresh_budget(), "meshes")
    }
}

pub(crate) fn gather(model: &Model, mesh: &Mesh, budget: &mut Budget, path: &str) -> Result<MeshData, Error> {
    let mut blocks: Vec<(&Primitive, Range<usize>)> = Vec::new();
    let mut starts = HashMap::new();
    let mut vertex_count = 0;
    let mut data = MeshData::default();
    for primitive in &mesh.primitives {
        let count = model.vertex_count(primitive);
        let start = *starts.entry((&primitive.attributes, &primitive.targets)).or_insert_with(|| {
            let start = vertex_count;
            vertex_count += count;
            blocks.push((primitive, start..vertex_count));
            start
        });
        if u32::try_from(vertex_count).is_err() {
            return Err(Error::TooLarge { path: path.into(), cause: "a mesh has 2³² vertices or more".into() });
        }
        let first = data.indices.len();
        if primitive.attributes.get("POSITION").is_some() {
            data.indices.extend(model.indices(primitive).into_iter().map(|index| index.wrapping_add(start as u32)));
        }
        let (topology, material) = (primitive.mode.topology(), primitive.material);
        let (indices, vertices) = (first..data.indices.len(), start..start + count);
        data.submeshes.push(Submesh { topology, material, indices, vertices });
    }

    let mut reader = Reader { model, vertex_count, budget, path };
    data.targets = vec![MorphTarget::default(); mesh.target_count()];
    for (primitive, vertices) in blocks {
        reader.attributes(&primitive.attributes, &vertices, &mut data)?;
        for (attributes, target) in primitive.targets.iter().zip(&mut data.targets) {
            reader.target(attributes, &vertices, target)?;
        }
    }
    Ok(data)
}

/// More sets of UVs or joints than any GPU has inputs for.
const MAX_SETS: usize = 32;

struct Reader<'r> {
    model: &'r Model<'r>,
    vertex_count: usize,
    budget: &'r mut Budget,
    path: &'r str,
}

impl Reader<'_> {
    fn attributes(&mut self, attributes: &Attributes, at: &Range<usize>, data: &mut MeshData) -> Result<(), Error> {
        for (name, index) in attributes.iter() {
            match split_set(name) {
                ("POSITION", 0) => self.copy(index, at, &mut data.positions, [0.; 3])?,
                ("NORMAL", 0) => self.copy(index, at, &mut data.normals, [0.; 3])?,
                ("TANGENT", 0) => self.copy(index, at, &mut data.tangents, [0.; 4])?,
                ("COLOR_", 0) => self.copy(index, at, &mut data.colors, [1.; 4])?,
                ("TEXCOORD_", n) => self.copy(index, at, set(&mut data.uvs, n), [0.; 2])?,
                ("JOINTS_", n) => self.copy(index, at, set(&mut data.joints, n), [0; 4])?,
                ("WEIGHTS_", n) => self.copy(index, at, set(&mut data.weights, n), [0.; 4])?,
                _ => {}
            }
        }
        Ok(())
    }

    fn target(&mut self, attributes: &Attributes, at: &Range<usize>, target: &mut MorphTarget) -> Result<(), Error> {
        for (name, index) in attributes.iter() {
            match split_set(name) {
                ("POSITION", 0) => self.copy(index, at, &mut target.positions, [0.; 3])?,
                ("NORMAL", 0) => self.copy(index, at, &mut target.normals, [0.; 3])?,
                ("TANGENT", 0) => self.copy(index, at, &mut target.tangents, [0.; 3])?,
                ("COLOR_", 0) => self.copy(index, at, &mut target.colors, [0.; 4])?,
                ("TEXCOORD_", n) => self.copy(index, at, set(&mut target.uvs, n), [0.; 2])?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Copies an accessor into its part of a list, which is first filled with `absent`.
    fn copy<C: Component, const N: usize>(
        &mut self,
        index: usize,
        at: &Range<usize>,
        list: &mut Vec<[C; N]>,
        absent: [C; N],
    ) -> Result<(), Error> {
        let Some(accessor) = self.model.accessor(index).filter(|a| a.count() == at.len()) else { return Ok(()) };
        if list.is_empty() {
            self.budget.spend(self.vertex_count, N, self.path)?;
            list.resize(self.vertex_count, absent);
        }
        let (components, part) = (accessor.components::<C>(), &mut list[at.clone()]);
        if accessor.width() == N {
            part.as_flattened_mut().copy_from_slice(&components);
        } else {
            // A colour without alpha, or a morph tangent with a w.
            let shared = accessor.width().min(N);
            for (to, from) in part.iter_mut().zip(components.chunks_exact(accessor.width())) {
                to[..shared].copy_from_slice(&from[..shared]);
            }
        }
        Ok(())
    }
}

/// `TEXCOORD_1` gives `TEXCOORD_` and 1. A name without a usable number stays whole.
fn split_set(name: &str) -> (&str, usize) {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let number = name[stem.len()..].parse().ok().filter(|&number| number < MAX_SETS && stem.ends_with('_'));
    number.map_or((name, 0), |number| (stem, number))
}

fn set<T: Default>(sets: &mut Vec<T>, number: usize) -> &mut T {
    sets.resize_with(sets.len().max(number + 1), T::default);
    &mut sets[number]
}
