//! Reads a live atlas as a user's shader does: by handle, through the table.

use marquetry_gpu::LiveAtlas;
use wgpu::util::DeviceExt;

use crate::GPU;

marquetry_gpu::wgsl_struct! {
    pub(crate) struct Probe { pub(crate) id: vec2u, pub(crate) uv: vec2f, pub(crate) level: f32, pub(crate) linear: u32 }
}

/// What a probe gives for a stale handle.
pub(crate) const STALE: [f32; 4] = [-1.0; 4];

const SHADER: &str = "
@group(0) @binding(1) var atlas: texture_2d_array<f32>;
@group(0) @binding(2) var nearest: sampler;
@group(0) @binding(3) var linear: sampler;
@group(0) @binding(4) var<storage> probes: array<Probe>;
@group(0) @binding(5) var<storage, read_write> colors: array<vec4f>;

@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= arrayLength(&probes) { return; }
    let probe = probes[thread.x];
    let at = live_locate(probe.id, probe.uv);
    let sharp = textureSampleLevel(atlas, nearest, at.uv, at.layer, probe.level);
    let blended = textureSampleLevel(atlas, linear, at.uv, at.layer, probe.level);
    colors[thread.x] = select(vec4f(-1.0), select(sharp, blended, probe.linear != 0u), at.found);
}";

pub(crate) fn sample(live: &LiveAtlas, probes: &[Probe]) -> Vec<[f32; 4]> {
    let device = &GPU.device;
    let source = wgpu::ShaderSource::Wgsl((LiveAtlas::wgsl(0, 0) + Probe::WGSL + SHADER).into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let buffer = |contents: &[u8]| {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    };
    let (asked, colors) = (buffer(bytemuck::cast_slice(probes)), buffer(&vec![0; 16 * probes.len()]));
    let [nearest, linear] = [wgpu::FilterMode::Nearest, wgpu::FilterMode::Linear].map(|filter| {
        device.create_sampler(&wgpu::SamplerDescriptor { mag_filter: filter, min_filter: filter, ..Default::default() })
    });
    let resources = [
        live.table().as_entire_binding(),
        wgpu::BindingResource::TextureView(live.view()),
        wgpu::BindingResource::Sampler(&nearest),
        wgpu::BindingResource::Sampler(&linear),
        asked.as_entire_binding(),
        colors.as_entire_binding(),
    ];
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    let layout = &pipeline.get_bind_group_layout(0);
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups(probes.len().div_ceil(64) as u32, 1, 1);
    drop(pass);
    GPU.queue.submit([encoder.finish()]);
    GPU.read_buffer(&colors).unwrap()
}
