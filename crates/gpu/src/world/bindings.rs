//! The bind groups that the shaders share: 0 the frame, 1 a placement or a crowd, 2 a part and 3 its material.
//!
//! wgpu takes equal layouts for the same one, so a model or a crowd is tied to no world.

use wgpu::{
    BindGroupLayout, BindingResource, BindingType, BufferBindingType, BufferUsages, Device, SamplerBindingType,
    ShaderStages, TextureSampleType, TextureViewDimension, util::DeviceExt,
};

use crate::models::SLOTS;

const UNIFORM: BindingType = buffer_of(BufferBindingType::Uniform, false);
const READ: BindingType = buffer_of(BufferBindingType::Storage { read_only: true }, false);
const WRITE: BindingType = buffer_of(BufferBindingType::Storage { read_only: false }, false);

const fn buffer_of(ty: BufferBindingType, has_dynamic_offset: bool) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None }
}

/// What a bind group holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Group {
    /// The light, all views, and which of them is drawn.
    Frame,
    /// The same, with the shadow map and its sampler.
    LitFrame,
    /// A model's matrix.
    Placement,
    /// A crowd's description, its instances, and the lists of those in view.
    Members,
    /// The same for writing the lists, with their lengths and the draws' arguments.
    Culling,
    /// One part's range among the matrices, and those.
    Part,
    /// Factors, and a texture and a sampler for each slot.
    Material,
}

impl Group {
    pub(crate) fn layout(self, device: &Device) -> BindGroupLayout {
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let (visibility, types) = match self {
            Self::Frame => (ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE, vec![UNIFORM; 3]),
            Self::LitFrame => {
                let map = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);
                let sampler = BindingType::Sampler(SamplerBindingType::Comparison);
                (ShaderStages::VERTEX_FRAGMENT, vec![UNIFORM, UNIFORM, UNIFORM, map, sampler])
            }
            Self::Placement => (ShaderStages::VERTEX, vec![UNIFORM]),
            Self::Members => (ShaderStages::VERTEX, vec![UNIFORM, READ, READ, READ]),
            Self::Culling => (ShaderStages::COMPUTE, vec![UNIFORM, READ, WRITE, READ, WRITE, WRITE]),
            Self::Part => (ShaderStages::VERTEX, vec![buffer_of(BufferBindingType::Uniform, true), READ]),
            Self::Material => {
                let image = texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2);
                let slots = [[image, BindingType::Sampler(SamplerBindingType::Filtering)]; SLOTS];
                (ShaderStages::FRAGMENT, [&[UNIFORM; 2], slots.as_flattened()].concat())
            }
        };
        let entries = types.into_iter().zip(0..);
        let entries: Vec<_> =
            entries.map(|(ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }).collect();
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    pub(crate) fn bind<'r>(
        self,
        device: &Device,
        resources: impl IntoIterator<Item = BindingResource<'r>>,
    ) -> wgpu::BindGroup {
        let entries = resources.into_iter().zip(0..);
        let entries: Vec<_> = entries.map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
        let (label, layout) = (format!("{self:?}"), &self.layout(device));
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(&label), layout, entries: &entries })
    }
}

pub(crate) fn pipeline_layout(device: &Device, groups: &[Group]) -> wgpu::PipelineLayout {
    let layouts: Vec<_> = groups.iter().map(|group| group.layout(device)).collect();
    let bind_group_layouts = &layouts.iter().map(Some).collect::<Vec<_>>();
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
}

pub(crate) fn filled<T: bytemuck::Pod>(device: &Device, label: &str, usage: BufferUsages, items: &[T]) -> wgpu::Buffer {
    let contents = bytemuck::cast_slice(items);
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage })
}

pub(crate) fn zeroed(device: &Device, label: &str, usage: BufferUsages, size: u64) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}

/// Writes in the encoder's own order, which the queue would not, so that one submission can hold several frames.
pub(crate) fn write<T: bytemuck::Pod>(
    device: &Device,
    encoder: &mut wgpu::CommandEncoder,
    buffer: &wgpu::Buffer,
    items: &[T],
) {
    let staged = filled(device, "staged", BufferUsages::COPY_SRC, items);
    encoder.copy_buffer_to_buffer(&staged, 0, buffer, 0, staged.size());
}
