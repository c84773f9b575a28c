//! Draws a part of another texture into a cell, with its gutter and its mip levels.

use marquetry_pixels::Rect;
use wgpu::util::DeviceExt;

use super::LiveError;
use crate::target::is_float;

/// Whether a texture's colours are multiplied by its alpha already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SourceAlpha {
    /// They are not, as in most image files.
    Straight,
    /// They are, as after blending onto a clear target.
    Premultiplied,
}

crate::wgsl_struct! {
    struct Crop { corner: vec2i, size: vec2i, margin: i32, is_premultiplied: u32, decodes: u32, encodes: u32 }
}

fn shader() -> String {
    [Crop::WGSL, include_str!("blit.wgsl")].concat()
}

/// A part of a texture that a shader can read.
pub(super) struct Source<'a> {
    texture: &'a wgpu::Texture,
    part: Rect,
    alpha: SourceAlpha,
}

impl<'a> Source<'a> {
    pub(super) fn new(texture: &'a wgpu::Texture, part: Rect, alpha: SourceAlpha) -> Result<Self, LiveError> {
        let (format, width, height) = (texture.format(), texture.width(), texture.height());
        let is_color = matches!(format.sample_type(None, None), Some(wgpu::TextureSampleType::Float { .. }));
        let reason = if !texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) {
            "it lacks the usage TEXTURE_BINDING".into()
        } else if texture.dimension() != wgpu::TextureDimension::D2 {
            "it is not two-dimensional".into()
        } else if texture.sample_count() > 1 {
            "it is multisampled; resolve it first".into()
        } else if !is_color {
            format!("{format:?} is not a normalised or floating-point colour format")
        } else if part.x.saturating_add(part.width) > width || part.y.saturating_add(part.height) > height {
            format!("{}x{} at {}, {} reaches outside its {width}x{height}", part.width, part.height, part.x, part.y)
        } else {
            return Ok(Self { texture, part, alpha });
        };
        Err(LiveError::InvalidSource { reason })
    }
}

#[derive(Debug)]
pub(super) struct Blitter {
    layout: wgpu::BindGroupLayout,
    cell: wgpu::RenderPipeline,
    halve: wgpu::RenderPipeline,
}

impl Blitter {
    pub(super) fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let label = Some("live atlas blit");
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let crop = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let entries = &[entry(0, texture), entry(1, crop)];
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });
        let source = wgpu::ShaderSource::Wgsl(shader().into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let [cell, halve] = ["cell", "halve"].map(|name| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: Some(&pipeline_layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(name),
                    compilation_options: Default::default(),
                    targets: &[Some(format.into())],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        });
        Self { layout, cell, halve }
    }

    /// Fills every level of `cell`, a texture of its own.
    pub(super) fn draw(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        Source { texture, part, alpha }: Source,
        margin: u32,
        cell: &wgpu::Texture,
    ) {
        let label = Some("live atlas blit");
        let crop = Crop {
            corner: [part.x as i32, part.y as i32],
            size: [part.width as i32, part.height as i32],
            margin: margin as i32,
            is_premultiplied: (alpha == SourceAlpha::Premultiplied).into(),
            decodes: (cell.format().is_srgb() && !texture.format().is_srgb() && !is_float(texture.format())).into(),
            encodes: (!cell.format().is_srgb() && texture.format().is_srgb()).into(),
        };
        let (contents, usage) = (bytemuck::bytes_of(&crop), wgpu::BufferUsages::UNIFORM);
        let crop = device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage });

        let mut from = level_view(texture, 0);
        for level in 0..cell.mip_level_count() {
            let to = level_view(cell, level);
            let entries = &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&from) },
                wgpu::BindGroupEntry { binding: 1, resource: crop.as_entire_binding() },
            ];
            let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout: &self.layout, entries });
            let ops = Default::default();
            let target = wgpu::RenderPassColorAttachment { view: &to, resolve_target: None, depth_slice: None, ops };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label,
                color_attachments: &[Some(target)],
                ..Default::default()
            });
            pass.set_pipeline(if level == 0 { &self.cell } else { &self.halve });
            pass.set_bind_group(0, &group, &[]);
            pass.draw(0..3, 0..1);
            from = to;
        }
    }
}

fn level_view(texture: &wgpu::Texture, level: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_mip_level: level,
        mip_level_count: Some(1),
        array_layer_count: Some(1),
        ..Default::default()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_shader_is_portable() {
        crate::portable::assert_portable(&super::shader());
    }
}
