//! One draw call, with all that it binds.

use std::ops::Range;

use super::pipelines::{Program, Style};

#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub(crate) program: Program,
    pub(crate) style: Style,
    pub(crate) order: Order,
    /// A model's placement, or a crowd's members.
    pub(crate) placement: wgpu::BindGroup,
    pub(crate) indices: wgpu::Buffer,
    /// The car has none.
    pub(crate) mesh: Option<MeshBindings>,
    pub(crate) call: Call,
}

/// Where a blended draw comes among the others.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Order {
    pub(crate) queue: i32,
    pub(crate) distance: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct MeshBindings {
    pub(crate) vertices: wgpu::Buffer,
    pub(crate) parts: wgpu::BindGroup,
    pub(crate) part_offset: u32,
    pub(crate) material: wgpu::BindGroup,
}

#[derive(Clone, Debug)]
pub(crate) enum Call {
    Direct {
        indices: Range<u32>,
        copies: u32,
    },
    /// Each view has its own arguments, `stride` bytes after those of the one before.
    Indirect {
        arguments: wgpu::Buffer,
        offset: u64,
        stride: u64,
    },
}

impl Draw {
    pub(super) fn record(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline, view: usize) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(1, &self.placement, &[]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        if let Some(mesh) = &self.mesh {
            pass.set_bind_group(2, &mesh.parts, &[mesh.part_offset]);
            pass.set_bind_group(3, &mesh.material, &[]);
            pass.set_vertex_buffer(0, mesh.vertices.slice(..));
        }
        match &self.call {
            Call::Direct { indices, copies } => pass.draw_indexed(indices.clone(), 0, 0..*copies),
            Call::Indirect { arguments, offset, stride } => {
                pass.draw_indexed_indirect(arguments, offset + view as u64 * stride)
            }
        }
    }
}
