//! A model's images and samplers, each uploaded once.

use std::collections::HashMap;

use marquetry_gltf::{Filter, Pixels, Sampler, Wrap};
use wgpu::{TextureFormat, TextureUsages};

use super::mips::Halver;
use crate::WorldError;

const MAX_TEXELS: u64 = 1 << 30;

pub(super) struct Textures<'a> {
    device: &'a wgpu::Device,
    queue: &'a wgpu::Queue,
    images: HashMap<(usize, TextureFormat), wgpu::TextureView>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
    halvers: HashMap<TextureFormat, Halver>,
    /// Fills the bindings of slots that have no texture.
    pub(super) blank: wgpu::TextureView,
    texels: u64,
}

impl<'a> Textures<'a> {
    pub(super) fn new(device: &'a wgpu::Device, queue: &'a wgpu::Queue) -> Self {
        let blank = create(device, [1, 1], TextureFormat::Rgba8Unorm).create_view(&Default::default());
        let (images, samplers, halvers) = Default::default();
        Self { device, queue, images, samplers, halvers, blank, texels: 0 }
    }

    pub(super) fn image(
        &mut self,
        source: &marquetry_gltf::Model,
        index: usize,
        is_srgb: bool,
    ) -> Result<wgpu::TextureView, WorldError> {
        let format = if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
        if let Some(view) = self.images.get(&(index, format)) {
            return Ok(view.clone());
        }
        let [width, height] = source.image_size(index)?.map(u64::from);
        let longest = self.device.limits().max_texture_dimension_2d.into();
        WorldError::check("texels along an image's side", width.max(height), longest)?;
        self.texels += width * height;
        WorldError::check("texels in a model", self.texels, MAX_TEXELS)?;
        let view = self.upload(&source.decode_image(index)?, format);
        self.images.insert((index, format), view.clone());
        Ok(view)
    }

    pub(super) fn sampler(&mut self, sampler: Sampler) -> wgpu::Sampler {
        self.samplers.entry(sampler).or_insert_with(|| self.device.create_sampler(&describe(sampler))).clone()
    }

    fn upload(&mut self, pixels: &Pixels, format: TextureFormat) -> wgpu::TextureView {
        let texture = create(self.device, [pixels.width, pixels.height], format);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * pixels.width), ..Default::default() };
        self.queue.write_texture(texture.as_image_copy(), &pixels.rgba, layout, texture.size());
        let halver = self.halvers.entry(format).or_insert_with(|| Halver::new(self.device, format));
        self.queue.submit([halver.fill_levels(self.device, &texture)]);
        texture.create_view(&Default::default())
    }
}

fn create(device: &wgpu::Device, [width, height]: [u32; 2], format: TextureFormat) -> wgpu::Texture {
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("model"),
        size,
        mip_level_count: size.max_mips(wgpu::TextureDimension::D2),
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}

fn describe(sampler: Sampler) -> wgpu::SamplerDescriptor<'static> {
    let filter = |filter| match filter {
        Some(Filter::Nearest) => wgpu::FilterMode::Nearest,
        Some(Filter::Linear) | None => wgpu::FilterMode::Linear,
    };
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
        Wrap::ClampToEdge => wgpu::AddressMode::ClampToEdge,
    });
    let (mipmap_filter, lod_max_clamp) = match (sampler.minify, sampler.mipmap) {
        // A clamp of 0 would make every pixel take the magnifying filter.
        (Some(_), None) => (wgpu::MipmapFilterMode::Nearest, 0.25),
        (_, Some(Filter::Nearest)) => (wgpu::MipmapFilterMode::Nearest, 32.0),
        _ => (wgpu::MipmapFilterMode::Linear, 32.0),
    };
    wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter(sampler.magnify),
        min_filter: filter(sampler.minify),
        mipmap_filter,
        lod_max_clamp,
        ..Default::default()
    }
}
