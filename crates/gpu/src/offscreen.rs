use marquetry_pixels::{Image, Rgba};
use wgpu::{TextureFormat, TextureUsages};

use crate::{DeviceError, Gpu, Target};

/// The textures of a [`Target`], to draw into and read back.
#[derive(Debug)]
pub struct Offscreen {
    target: Target,
    color: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: Option<wgpu::TextureView>,
}

impl Offscreen {
    /// Each side is brought within 1 and the device's limit.
    pub fn new(device: &wgpu::Device, size: [u32; 2], target: Target) -> Result<Self, DeviceError> {
        target.check(device)?;
        let [width, height] = size.map(|side| side.clamp(1, device.limits().max_texture_dimension_2d));
        let attachment = |format, sample_count, usage: TextureUsages| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("offscreen"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: usage | TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        Ok(Self {
            target,
            color: attachment(target.color, 1, TextureUsages::COPY_SRC | TextureUsages::TEXTURE_BINDING),
            multisampled: (target.samples > 1)
                .then(|| attachment(target.color, target.samples, TextureUsages::empty())),
            depth: target.depth.map(|format| attachment(format, target.samples, TextureUsages::empty())),
        })
    }

    /// What renderers that draw here must be made for.
    pub fn target(&self) -> Target {
        self.target
    }

    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.color.texture().width(), self.color.texture().height()]
    }

    /// The finished picture, which a shader may sample.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.color
    }

    /// Begins a pass that clears the colour to `background` and the depth to 1.
    pub fn pass<'e>(&self, encoder: &'e mut wgpu::CommandEncoder, background: wgpu::Color) -> wgpu::RenderPass<'e> {
        let color = wgpu::RenderPassColorAttachment {
            view: self.multisampled.as_ref().unwrap_or(&self.color),
            resolve_target: self.multisampled.as_ref().map(|_| &self.color),
            depth_slice: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(background), store: wgpu::StoreOp::Store },
        };
        let depth = self.depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("offscreen"),
            color_attachments: &[Some(color)],
            depth_stencil_attachment: depth,
            ..Default::default()
        })
    }

    /// Blocks until the picture has come back. Its format must be 8-bit RGBA or BGRA.
    pub fn read(&self, gpu: &Gpu) -> Result<Image, DeviceError> {
        let order = match self.target.color.remove_srgb_suffix() {
            TextureFormat::Rgba8Unorm => [0, 1, 2, 3],
            TextureFormat::Bgra8Unorm => [2, 1, 0, 3],
            other => return Err(DeviceError::Read(format!("{other:?} is not 8-bit RGBA"))),
        };
        let ([width, height], texture) = (self.size(), self.color.texture());
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let pixels: Vec<Rgba> = gpu.read(u64::from(stride) * u64::from(height), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        })?;
        Ok(Image::from_fn(width, height, |x, y| order.map(|channel| pixels[(y * stride / 4 + x) as usize][channel])))
    }
}
