//! Uploads an atlas's pages, as a texture array for each map. Texels go up as they are stored.

use marquetry_atlas::{Alpha, Atlas, Page};
use marquetry_pixels::{Content, Image};
use wgpu::TextureFormat;

use super::{
    SpriteError,
    page_data::Fetch,
    page_formats::{chosen_encoding, sampled_blocks},
    stack::Stack,
};

/// No format here is sRGB. The shader decodes once it has filtered, since a premultiplied page was multiplied in sRGB.
const PLAIN: TextureFormat = TextureFormat::Rgba8Unorm;
/// As many as `--mips` allows.
const MAX_MIPS: u32 = 8;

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
        atlas: &Atlas,
        fetch: Fetch,
    ) -> Result<Self, SpriteError> {
        let mips = atlas.pages.iter().map(|page| halvings(page).min(page.mips.into())).min().unwrap_or(0);
        let pages = chosen_encoding(&atlas.pages, mips, device.features());
        let blocks_of = |map: &str| sampled_blocks(&pages, map, mips, device.features());
        // A page begins on a whole block of every level.
        let sides = [Page::COLOR, "normal", "emission"].map(|map| blocks_of(map).map_or(1, |(it, _)| it.block_side()));
        let common = (1..).find(|common: &u32| sides.iter().all(|&side| common.is_multiple_of(side))).unwrap_or(1);
        let stack = Stack::plan(&pages, common << mips, &device.limits())?;
        let mut upload_map = |map: &str, content: Content| {
            let is_premultiplied = atlas.alpha == Alpha::Premultiplied && content == Content::Color;
            let blocks = blocks_of(map);
            // A map that no page has takes no memory. Where only some have it, the others' texels stay clear.
            let mut texture = None;
            for (page, &origin) in pages.iter().zip(&stack.origins) {
                let Some(file) = page.images.get(map) else { continue };
                let texels = fetch(file)?.into_texels(file, page.size)?;
                let undecodable = |cause| SpriteError::Decode { file: file.clone(), cause };
                let format = blocks.map_or(PLAIN, |(_, format)| format);
                let texture = texture.get_or_insert_with(|| create(device, stack.size, mips, format));
                let upload = |(level, bytes): (u32, &[u8])| write(queue, texture, level, origin, page.size, bytes);
                if let Some((stated, _)) = blocks {
                    let levels = texels.into_blocks(stated, mips).map_err(undecodable)?;
                    (0..).zip(levels.iter().map(Vec::as_slice)).for_each(upload);
                } else {
                    let levels = texels.into_pixels(mips, content, is_premultiplied).map_err(undecodable)?;
                    (0..).zip(levels.iter().map(Image::bytes)).for_each(upload);
                }
            }
            Ok::<_, SpriteError>(texture.as_ref().map(array_view))
        };
        let color = upload_map(Page::COLOR, Content::Color)?;
        let (normal, emission) = (upload_map("normal", Content::Normal)?, upload_map("emission", Content::Color)?);
        Ok(Self { stack, color, normal, emission })
    }

    pub(super) fn bytes(&self) -> u64 {
        let maps = [&self.color, &self.normal, &self.emission].into_iter().flatten().map(wgpu::TextureView::texture);
        let levels = maps.flat_map(|texture| (0..texture.mip_level_count()).map(move |level| (texture, level)));
        let bytes = levels.map(|(texture, level)| {
            texture.format().theoretical_memory_footprint(texture.size().mip_level_size(level, texture.dimension()))
        });
        bytes.sum()
    }

    /// Whether the shader has to work out each normal's Z.
    pub(super) fn normals_lack_z(&self) -> bool {
        self.normal.as_ref().is_some_and(|normals| normals.texture().format().components() == 2)
    }
}

/// How often the page's sides can be halved with nothing left over.
fn halvings(page: &Page) -> u32 {
    (page.size[0] | page.size[1]).trailing_zeros().min(MAX_MIPS)
}

/// Something to bind in place of a texture that is never read.
pub(super) fn placeholder(device: &wgpu::Device) -> wgpu::TextureView {
    array_view(&create(device, wgpu::Extent3d::default(), 0, PLAIN))
}

fn create(device: &wgpu::Device, size: wgpu::Extent3d, mips: u32, format: TextureFormat) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("sprite pages"),
        size,
        mip_level_count: 1 + mips,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    })
}

/// `origin` and `size` are those of the first level.
fn write(
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    level: u32,
    origin: wgpu::Origin3d,
    size: [u32; 2],
    bytes: &[u8],
) {
    let [width, height] = size.map(|side| side >> level);
    let origin = wgpu::Origin3d { x: origin.x >> level, y: origin.y >> level, z: origin.z };
    let rows = height / texture.format().block_dimensions().1;
    let bytes_per_row = Some((bytes.len() / rows as usize) as u32);
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { origin, mip_level: level, ..texture.as_image_copy() },
        bytes,
        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
        wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
    );
}

fn array_view(texture: &wgpu::Texture) -> wgpu::TextureView {
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}
