//! Draws each mip level from the one before. Through an sRGB format, that averages in linear light.

const SHADER: &str = include_str!("mips.wgsl");

/// wgpu's own `TextureBlitter` will not do: it filters only when it magnifies.
pub(super) struct Halver {
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
}

impl Halver {
    pub(super) fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let (label, source) = (Some("mips"), wgpu::ShaderSource::Wgsl(SHADER.into()));
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() });
        Self { pipeline, sampler }
    }

    pub(super) fn fill_levels(&self, device: &wgpu::Device, texture: &wgpu::Texture) -> wgpu::CommandBuffer {
        let level = |base_mip_level| {
            let one = wgpu::TextureViewDescriptor { base_mip_level, mip_level_count: Some(1), ..Default::default() };
            texture.create_view(&one)
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        for smaller in 1..texture.mip_level_count() {
            let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.pipeline.get_bind_group_layout(0),
                entries: &[
                    wgpu::BindGroupEntry {
                        binding: 0,
                        resource: wgpu::BindingResource::TextureView(&level(smaller - 1)),
                    },
                    wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&self.sampler) },
                ],
            });
            let view = &level(smaller);
            let color = wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(color)],
                ..Default::default()
            });
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.draw(0..3, 0..1);
        }
        encoder.finish()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_shader_is_portable() {
        crate::portable::assert_portable(super::SHADER);
    }
}
