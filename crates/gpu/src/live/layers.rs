//! The atlas's texture. Every change goes straight to the queue, so changes happen in the order of the calls.

use marquetry_layout::{
    Size,
    online::{Allocation, Move},
};
use marquetry_pixels::Image;
use wgpu::TextureUsages;

use super::{
    LiveError, LiveOptions,
    blit::{Blitter, Source},
    texels::Encoding,
};
use crate::device::unless_refused;

/// Places and sizes come in blocks.
#[derive(Debug)]
pub(super) struct Layers {
    device: wgpu::Device,
    pub(super) options: LiveOptions,
    pub(super) view: wgpu::TextureView,
    /// Made when first needed.
    blitter: Option<Blitter>,
}

impl Layers {
    pub(super) fn new(device: &wgpu::Device, options: &LiveOptions) -> Self {
        Self { device: device.clone(), options: options.clone(), view: array(device, options, 1), blitter: None }
    }

    pub(super) fn write(&self, queue: &wgpu::Queue, image: &Image, to: Allocation) {
        let encoding = Encoding { is_srgb: self.options.format.is_srgb() };
        let cell = self.extent(to.size, 0);
        let mut texels = encoding.cell(image, self.options.margin(), [cell.width, cell.height]);
        for level in 0..self.options.mip_levels {
            if level > 0 {
                texels = encoding.halve(&texels);
            }
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * texels.width()), ..Default::default() };
            queue.write_texture(self.corner(to, level), texels.bytes(), layout, self.extent(to.size, level));
        }
    }

    pub(super) fn blit(&mut self, queue: &wgpu::Queue, source: Source, to: Allocation) {
        let cell = self.scratch(to.size, TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING);
        let mut encoder = self.encoder();
        let blitter = self.blitter.get_or_insert_with(|| Blitter::new(&self.device, self.options.format));
        blitter.draw(&self.device, &mut encoder, source, self.options.margin(), &cell);
        self.store(&mut encoder, &cell, to);
        queue.submit([encoder.finish()]);
    }

    /// Lifts every cell out before putting any down, as one may land where another lay.
    pub(super) fn shift(&self, queue: &wgpu::Queue, moves: &[Move]) {
        let mut encoder = self.encoder();
        let levels = || (0..self.options.mip_levels).flat_map(|level| moves.iter().map(move |moved| (moved, level)));
        let rows = |&(moved, level): &(&Move, u32)| {
            let extent = self.extent(moved.to.size, level);
            ((4 * extent.width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT), extent)
        };
        let bytes = |cell: &(&Move, u32)| u64::from(rows(cell).0) * u64::from(rows(cell).1.height);
        let mut left: u64 = levels().map(|cell| bytes(&cell)).sum();
        let (mut lifted, mut tray, mut offset) = (Vec::new(), self.tray(left), 0);
        for cell @ (moved, level) in levels() {
            if offset + bytes(&cell) > tray.size() {
                (tray, offset) = (self.tray(left), 0);
            }
            let (stride, extent) = rows(&cell);
            let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(stride), rows_per_image: None };
            encoder.copy_texture_to_buffer(
                self.corner(moved.from, level),
                wgpu::TexelCopyBufferInfo { buffer: &tray, layout },
                extent,
            );
            lifted.push((tray.clone(), layout, self.corner(moved.to, level), extent));
            (offset, left) = (offset + bytes(&cell), left - bytes(&cell));
        }
        for (tray, layout, corner, extent) in lifted {
            encoder.copy_buffer_to_texture(wgpu::TexelCopyBufferInfo { buffer: &tray, layout }, corner, extent);
        }
        queue.submit([encoder.finish()]);
    }

    /// Holds cells while they move. One texture for each would take drivers far longer.
    fn tray(&self, bytes: u64) -> wgpu::Buffer {
        let (size, usage) = (
            bytes.min(self.device.limits().max_buffer_size),
            wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
        );
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("live atlas"),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(super) fn grow(&mut self, queue: &wgpu::Queue, layers: u32) -> Result<(), LiveError> {
        let grown =
            unless_refused(&self.device, |_| LiveError::Full, || Ok(array(&self.device, &self.options, layers)))?;
        let (old, mut encoder) = (self.view.texture(), self.encoder());
        for level in 0..self.options.mip_levels {
            let extent = old.size().mip_level_size(level, wgpu::TextureDimension::D2);
            encoder.copy_texture_to_texture(whole(old, level), whole(grown.texture(), level), extent);
        }
        queue.submit([encoder.finish()]);
        self.view = grown;
        Ok(())
    }

    fn store(&self, encoder: &mut wgpu::CommandEncoder, cell: &wgpu::Texture, to: Allocation) {
        for level in 0..self.options.mip_levels {
            encoder.copy_texture_to_texture(whole(cell, level), self.corner(to, level), self.extent(to.size, level));
        }
    }

    fn scratch(&self, blocks: Size, usage: TextureUsages) -> wgpu::Texture {
        texture(&self.device, &self.options, self.extent(blocks, 0), usage)
    }

    fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("live atlas") })
    }

    fn corner(&self, place: Allocation, level: u32) -> wgpu::TexelCopyTextureInfo<'_> {
        let block = self.options.block() >> level;
        let origin = wgpu::Origin3d { x: place.x * block, y: place.y * block, z: place.layer };
        wgpu::TexelCopyTextureInfo { origin, ..whole(self.view.texture(), level) }
    }

    fn extent(&self, blocks: Size, level: u32) -> wgpu::Extent3d {
        let block = self.options.block() >> level;
        wgpu::Extent3d { width: blocks.width * block, height: blocks.height * block, depth_or_array_layers: 1 }
    }
}

fn whole(texture: &wgpu::Texture, mip_level: u32) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() }
}

fn array(device: &wgpu::Device, options: &LiveOptions, layers: u32) -> wgpu::TextureView {
    let size = wgpu::Extent3d { width: options.size[0], height: options.size[1], depth_or_array_layers: layers };
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture(device, options, size, TextureUsages::TEXTURE_BINDING)
        .create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

fn texture(device: &wgpu::Device, options: &LiveOptions, size: wgpu::Extent3d, usage: TextureUsages) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("live atlas"),
        size,
        mip_level_count: options.mip_levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: options.format,
        usage: usage | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
        view_formats: &[],
    })
}
