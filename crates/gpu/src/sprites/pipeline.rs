//! The shader, and what is bound to it: group 0 is the frame's, and group 1 an atlas's.

use wgpu::{BindingType, util::DeviceExt};

use super::{
    SpriteList,
    instance::{FLAGS, Instance},
    pages::placeholder,
    shapes::{Face, STEPS, Shape, Shapes},
};
use crate::{Target, wgsl_struct};

wgsl_struct! {
    pub(super) struct Frame {
        /// From the world to clip space.
        pub(super) axes: vec4f,
        pub(super) ambient: vec3f,
        pub(super) light_count: u32,
        /// The point of the world in the middle.
        pub(super) center: vec2f,
        /// Whether the live atlas's texels come decoded from sRGB.
        pub(super) live_is_linear: u32,
        pub(super) unused: u32,
    }
}

wgsl_struct! {
    pub(super) struct Light { pub(super) position: vec3f, pub(super) reach: f32, pub(super) color: vec4f }
}

const UNIFORM: BindingType = buffer(wgpu::BufferBindingType::Uniform);
const TABLE: BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: true });
const LAYERS: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2Array,
    multisampled: false,
};
const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

pub(super) const FRAME_GROUP: &[BindingType] = &[UNIFORM, UNIFORM, TABLE, LAYERS, SAMPLER];
const ATLAS_GROUP: &[BindingType] = &[LAYERS, LAYERS, LAYERS, TABLE, TABLE, TABLE];

const fn buffer(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(super) fn max_table_bytes(device: &wgpu::Device) -> u64 {
    let limits = device.limits();
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(u32::MAX.into())
}

pub(super) fn create(device: &wgpu::Device, target: Target) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(source(target.color).into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("sprites"), source });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some("sprites"),
        bind_group_layouts: &[Some(&layout(device, FRAME_GROUP)), Some(&layout(device, ATLAS_GROUP))],
        immediate_size: 0,
    });
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("sprites"),
        layout: Some(&layout),
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: target.depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend, ..target.color.into() })],
        }),
        multiview_mask: None,
        cache: None,
    })
}

/// `maps` are the colour, normal and emission maps.
pub(super) fn bind_atlas(
    device: &wgpu::Device,
    maps: [&Option<wgpu::TextureView>; 3],
    tables: &Shapes,
) -> wgpu::BindGroup {
    let maps = maps.map(|map| map.clone().unwrap_or_else(|| placeholder(device)));
    let tables = [table(device, &tables.shapes), table(device, &tables.cells), table(device, &tables.faces)];
    let maps = maps.iter().map(wgpu::BindingResource::TextureView);
    bind(device, ATLAS_GROUP, maps.chain(tables.iter().map(wgpu::Buffer::as_entire_binding)))
}

pub(super) fn bind<'a>(
    device: &wgpu::Device,
    group: &[BindingType],
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries = (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("sprites"),
        layout: &layout(device, group),
        entries: &entries.collect::<Vec<_>>(),
    })
}

fn layout(device: &wgpu::Device, group: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(group).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("sprites"), entries: &entries })
}

fn table<T: bytemuck::Pod>(device: &wgpu::Device, rows: &[T]) -> wgpu::Buffer {
    // An empty buffer cannot be bound.
    let blank = [T::zeroed()];
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: Some("sprite shapes"),
        contents: bytemuck::cast_slice(if rows.is_empty() { &blank } else { rows }),
        usage: wgpu::BufferUsages::STORAGE,
    })
}

fn source(format: wgpu::TextureFormat) -> String {
    let is_hdr = crate::target::is_float(format);
    let is_linear = is_hdr || format.is_srgb();
    let flags = FLAGS.map(|(name, bit)| format!("const {name} = {bit}u;\n")).concat();
    let constants = format!(
        "const TARGET_IS_HDR = {is_hdr};\nconst TARGET_IS_LINEAR = {is_linear};\n\
         const STEPS = {STEPS:?};\nconst MAX_LIGHTS = {};\n",
        SpriteList::MAX_LIGHTS,
    );
    let structs = [Frame::WGSL, Light::WGSL, Instance::WGSL, Shape::WGSL, Face::WGSL].concat();
    [&flags, &constants, &structs, include_str!("sprites.wgsl"), include_str!("pieces.wgsl")].concat()
}

#[cfg(test)]
mod tests {
    use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb, Rgba16Float};

    #[test]
    fn the_shader_is_portable() {
        for format in [Rgba8Unorm, Rgba8UnormSrgb, Rgba16Float] {
            crate::portable::assert_portable(&super::source(format));
        }
    }
}
