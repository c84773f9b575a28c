//! All of a model that is on the GPU, and that its clones and crowds share.

use std::ops::Range;

use glam::{Mat4, Vec3};
use marquetry_gltf::Topology;
use wgpu::{BindingResource, BufferUsages};

use super::{Vertex, materials::Paint};
use crate::{
    Bounds, WorldError, wgsl_struct,
    world::{
        bindings::{Group, filled},
        draw::{Call, Draw, MeshBindings, Order},
        pipelines::{Program, Style},
    },
};

const MAX_PARTS: u64 = 1 << 18;
/// Each pose of a mesh counts anew.
const MAX_MESH_BYTES: u64 = 1 << 32;
/// Once so many vertices have been measured, further copies of meshes are bounded by their boxes.
const EXACT_BOUNDS_BUDGET: usize = 1 << 24;
/// The widest alignment that a device may ask of a dynamic offset.
const PART_STRIDE: usize = 256;

wgsl_struct! {
    /// A part's matrices.
    pub(super) struct Copies {
        first: u32,
        count: u32,
        /// Whether it is made of triangles.
        is_surface: u32,
        unused: u32,
    }
}

/// One mesh in one pose.
pub(super) struct Mesh {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Those that indices name.
    points: Vec<Vec3>,
    bounds: Bounds,
}

/// One primitive of a [`Mesh`].
pub(super) struct Submesh {
    pub(super) indices: Range<u32>,
    pub(super) topology: Topology,
    pub(super) paint: Paint,
}

/// A submesh where one node shows it: a draw call.
#[derive(Debug)]
pub(crate) struct Part {
    pub(crate) indices: Range<u32>,
    pub(crate) copies: Range<u32>,
    /// The middle of its node's whole mesh.
    pub(super) center: Vec3,
    vertex_buffer: wgpu::Buffer,
    index_buffer: wgpu::Buffer,
    paint: Paint,
}

#[derive(Debug)]
pub(crate) struct Body {
    pub(crate) parts: Vec<Part>,
    pub(super) bounds: Bounds,
    pub(super) warnings: Vec<String>,
    group: wgpu::BindGroup,
}

impl Body {
    /// The draw of one part, under a placement that is `mirrored` or not.
    pub(crate) fn draw(&self, index: usize, program: Program, placement: &wgpu::BindGroup, mirrored: bool) -> Draw {
        let part = &self.parts[index];
        Draw {
            program,
            style: Style { mirrored: part.paint.style.mirrored != mirrored, ..part.paint.style },
            order: Order { queue: part.paint.queue, distance: 0.0 },
            placement: placement.clone(),
            indices: part.index_buffer.clone(),
            mesh: Some(MeshBindings {
                vertices: part.vertex_buffer.clone(),
                parts: self.group.clone(),
                part_offset: (index * PART_STRIDE) as u32,
                material: part.paint.group.clone(),
            }),
            call: Call::Direct { indices: part.indices.clone(), copies: part.copies.len() as u32 },
        }
    }
}

pub(super) struct BodyBuilder<'a> {
    device: &'a wgpu::Device,
    parts: Vec<Part>,
    matrices: Vec<[f32; 16]>,
    bounds: Option<Bounds>,
    mesh_bytes: u64,
    measured: usize,
}

impl<'a> BodyBuilder<'a> {
    pub(super) fn new(device: &'a wgpu::Device) -> Self {
        Self { device, parts: Vec::new(), matrices: Vec::new(), bounds: None, mesh_bytes: 0, measured: 0 }
    }

    /// `vertices` is called only if there is room for `count` of them.
    pub(super) fn upload(
        &mut self,
        count: usize,
        vertices: impl FnOnce() -> Vec<Vertex>,
        indices: &[u32],
    ) -> Result<Mesh, WorldError> {
        let (room, stride) = (self.device.limits().max_buffer_size.min(u32::MAX.into()), Vertex::LAYOUT.array_stride);
        WorldError::check("vertices in a mesh", count as u64, room / stride)?;
        WorldError::check("indices in a mesh", indices.len() as u64, room / 4)?;
        self.mesh_bytes += count as u64 * stride + size_of_val(indices) as u64;
        WorldError::check("bytes of meshes in a model", self.mesh_bytes, MAX_MESH_BYTES)?;

        let vertices = vertices();
        let mut is_named = vec![false; count];
        indices.iter().for_each(|&index| is_named[index as usize] = true);
        let named = vertices.iter().zip(is_named).filter(|(_, is_named)| *is_named);
        let points: Vec<Vec3> = named.map(|(vertex, _)| vertex.position.into()).collect();
        Ok(Mesh {
            vertices: filled(self.device, "vertices", BufferUsages::VERTEX, &vertices),
            indices: filled(self.device, "indices", BufferUsages::INDEX, indices),
            bounds: Bounds::round(points.iter().copied()).unwrap_or_default(),
            points,
        })
    }

    /// Shows a mesh once for each matrix. All of them turn it inside out if `mirrored`, and none otherwise.
    pub(super) fn show(
        &mut self,
        mesh: &Mesh,
        submeshes: &[Submesh],
        matrices: &[Mat4],
        mirrored: bool,
    ) -> Result<(), WorldError> {
        let (first, end) = (self.matrices.len(), self.matrices.len() + matrices.len());
        let room = self.device.limits().max_storage_buffer_binding_size / size_of::<Mat4>() as u64;
        WorldError::check("copies of meshes in a model", end as u64, room)?;
        WorldError::check("draw calls in a model", (self.parts.len() + submeshes.len()) as u64, MAX_PARTS)?;
        let each = matrices.iter().filter_map(|&matrix| self.measure(mesh, matrix));
        let Some(bounds) = each.reduce(|all, bounds| all.union(&bounds)) else { return Ok(()) };

        self.bounds = Some(self.bounds.map_or(bounds, |all| all.union(&bounds)));
        self.matrices.extend(matrices.iter().map(Mat4::to_cols_array));
        self.parts.extend(submeshes.iter().map(|Submesh { indices, topology, paint }| Part {
            indices: indices.clone(),
            copies: first as u32..end as u32,
            center: bounds.center().into(),
            vertex_buffer: mesh.vertices.clone(),
            index_buffer: mesh.indices.clone(),
            paint: Paint { style: Style { topology: *topology, mirrored, ..paint.style }, ..paint.clone() },
        }));
        Ok(())
    }

    fn measure(&mut self, mesh: &Mesh, matrix: Mat4) -> Option<Bounds> {
        self.measured = self.measured.saturating_add(mesh.points.len());
        if self.measured > EXACT_BOUNDS_BUDGET {
            return mesh.bounds.transformed(matrix);
        }
        Bounds::round(mesh.points.iter().map(|&point| matrix.transform_point3(point)))
    }

    pub(super) fn finish(mut self, warnings: Vec<String>) -> Body {
        // No binding may be empty, even in a model that shows nothing.
        self.matrices.resize(self.matrices.len().max(1), [0.0; 16]);
        let mut table = vec![[Copies::default(); PART_STRIDE / size_of::<Copies>()]; self.parts.len().max(1)];
        for (row, part) in table.iter_mut().zip(&self.parts) {
            let is_surface = (part.paint.style.topology == Topology::Triangles).into();
            row[0] = Copies { first: part.copies.start, count: part.copies.len() as u32, is_surface, unused: 0 };
        }
        let table = filled(self.device, "parts", BufferUsages::UNIFORM, &table);
        let row =
            wgpu::BufferBinding { buffer: &table, offset: 0, size: wgpu::BufferSize::new(size_of::<Copies>() as u64) };
        let matrices = filled(self.device, "matrices", BufferUsages::STORAGE, &self.matrices);
        let group = Group::Part.bind(self.device, [BindingResource::Buffer(row), matrices.as_entire_binding()]);
        Body { parts: self.parts, bounds: self.bounds.unwrap_or_default(), warnings, group }
    }
}
