//! Uploads an atlas's pages, as a texture array for each map. Texels go up as they are stored.

use std::borrow::Cow;

use marquetry_atlas::Page;
use marquetry_pixels::{Image, decode_still};

use super::{SpriteError, stack::Stack};

/// Pages lie on multiples of this many texels, the side of a compressed block.
const GRAIN: u32 = 4;
/// The shader decodes sRGB itself, once it has filtered, since a premultiplied page was multiplied in sRGB.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// One map of one page, as the caller has it.
pub(super) enum PageData<'a> {
    File(Vec<u8>),
    Pixels(&'a Image),
}

/// Gives what the manifest calls by this name.
pub(super) type Fetch<'f, 'a> = &'f mut dyn FnMut(&str) -> Result<PageData<'a>, SpriteError>;

#[derive(Debug)]
pub(super) struct Pages {
    /// The layout that all maps share.
    pub(super) stack: Stack,
    pub(super) color: Option<wgpu::TextureView>,
    pub(super) normal: Option<wgpu::TextureView>,
    pub(super) emission: Option<wgpu::TextureView>,
}

impl Pages {
    pub(super) fn upload(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        pages: &[Page],
        fetch: Fetch,
    ) -> Result<Self, SpriteError> {
        let stack = Stack::plan(pages, GRAIN, &device.limits())?;
        // A map that no page has takes no memory. Where only some have it, the others' texels stay clear.
        let mut upload_map = |map: &str| {
            let mut texture = None;
            for (page, &origin) in pages.iter().zip(&stack.origins) {
                let Some(file) = page.images.get(map) else { continue };
                let image = pixels(file, fetch(file)?, page.size)?;
                write(queue, texture.get_or_insert_with(|| create(device, stack.size)), origin, &image);
            }
            Ok::<_, SpriteError>(texture.as_ref().map(array_view))
        };
        let (color, normal, emission) = (upload_map(Page::COLOR)?, upload_map("normal")?, upload_map("emission")?);
        Ok(Self { stack, color, normal, emission })
    }

    pub(super) fn bytes(&self) -> u64 {
        let maps = [&self.color, &self.normal, &self.emission].into_iter().flatten().map(wgpu::TextureView::texture);
        maps.map(|texture| texture.format().theoretical_memory_footprint(texture.size())).sum()
    }
}

/// Something to bind in place of a texture that is never read.
pub(super) fn placeholder(device: &wgpu::Device) -> wgpu::TextureView {
    array_view(&create(device, wgpu::Extent3d::default()))
}

fn pixels<'a>(file: &str, data: PageData<'a>, stated: [u32; 2]) -> Result<Cow<'a, Image>, SpriteError> {
    let check = |found: [u32; 2]| {
        if found == stated { Ok(()) } else { Err(SpriteError::PageSize { file: file.into(), found, stated }) }
    };
    match data {
        PageData::Pixels(image) => check([image.width(), image.height()]).map(|()| Cow::Borrowed(image)),
        PageData::File(bytes) => {
            let canvas = decode_still(&bytes).map_err(|cause| SpriteError::Decode { file: file.into(), cause })?;
            check([canvas.width(), canvas.height()])?;
            let whole = canvas.rect();
            Ok(Cow::Owned(canvas.into_crop(whole)))
        }
    }
}

fn create(device: &wgpu::Device, size: wgpu::Extent3d) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("sprite pages"),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    })
}

fn write(queue: &wgpu::Queue, texture: &wgpu::Texture, origin: wgpu::Origin3d, image: &Image) {
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
        image.bytes(),
        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * image.width()), rows_per_image: None },
        wgpu::Extent3d { width: image.width(), height: image.height(), depth_or_array_layers: 1 },
    );
}

fn array_view(texture: &wgpu::Texture) -> wgpu::TextureView {
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}
