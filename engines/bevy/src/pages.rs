//! Which of an atlas's encodings a device gets, and the images that its pages become.

use std::path::Path;

use bevy::{
    asset::RenderAssetUsages,
    image::{CompressedImageFormats, Image},
    render::render_resource::{AstcBlock, AstcChannel, Extent3d, TextureDimension, TextureFormat},
};
use marquetry_atlas::{Alpha, Page};
use marquetry_pixels::{BlockFormat, Content, DecodeError, PageTexels, Suitability, block_formats_of};

const NORMAL: &str = "normal";

pub(crate) struct PageFormats {
    pub(crate) device: CompressedImageFormats,
    pub(crate) alpha: Alpha,
}

impl PageFormats {
    /// The name of an encoding and the pages in it: the first of `wanted` that there is, or with none the most suitable.
    pub(crate) fn choose(&self, pages: &[Page], wanted: &[String]) -> Option<(String, Vec<Page>)> {
        let Some(first) = pages.first() else { return Some(("png".into(), Vec::new())) };
        let offered: Vec<Page> = first.in_each_encoding().collect();
        let suitability = |page: &Page| Suitability::of(encoding_of(page), self.sampled(page, Page::COLOR).is_some());
        let index = match wanted {
            [] => (0..offered.len()).min_by_key(|&index| suitability(&offered[index])),
            _ => wanted.iter().find_map(|name| offered.iter().position(|page| encoding_of(page) == name)),
        }?;
        let pages = pages.iter().filter_map(|page| page.in_each_encoding().nth(index));
        Some((encoding_of(&offered[index]).into(), pages.collect()))
    }

    /// One map of a page with the mip levels that it was packed for, and no more, since sprites run together below those.
    pub(crate) fn image(&self, page: &Page, map: &str, texels: PageTexels) -> Result<Image, DecodeError> {
        let ([width, height], mips) = (page.size, mips_of(page));
        let content = if map == NORMAL { Content::Normal } else { Content::Color };
        let is_premultiplied = self.alpha == Alpha::Premultiplied && content == Content::Color;
        let (format, data) = match self.sampled(page, map) {
            Some((blocks, format)) => (format, texels.into_blocks(blocks, mips)?.concat()),
            None => {
                let levels = texels.into_pixels(mips, content, is_premultiplied)?;
                (TextureFormat::Rgba8Unorm, levels.iter().map(|level| level.bytes()).collect::<Vec<_>>().concat())
            }
        };
        // A premultiplied page was multiplied in sRGB, so the shader has to divide before it decodes.
        let format = if content == Content::Color && !is_premultiplied { format.add_srgb_suffix() } else { format };
        let size = Extent3d { width, height, depth_or_array_layers: 1 };
        let mut image = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::default());
        image.texture_descriptor.mip_level_count = 1 + mips;
        image.data = Some(data);
        Ok(image)
    }

    /// The block format that the map is stored in or can be transcoded to, if the device can sample it.
    fn sampled(&self, page: &Page, map: &str) -> Option<(BlockFormat, TextureFormat)> {
        let formats = block_formats_of(page.encodings.get(map)?);
        let fits = |blocks: &BlockFormat| page.size.iter().all(|side| side.is_multiple_of(blocks.block_side()));
        let mut formats = formats.filter(fits).filter_map(|blocks| Some((blocks, format_of(blocks)?)));
        formats.find(|&(_, format)| self.device.supports(format))
    }
}

/// A manifest names only lossy encodings. A lossless one goes by its file's extension.
fn encoding_of(page: &Page) -> &str {
    let extension = || Path::new(&page.images[Page::COLOR]).extension()?.to_str();
    page.encodings.get(Page::COLOR).map(String::as_str).or_else(extension).unwrap_or("png")
}

/// No more than leave whole texels, whatever the manifest says.
fn mips_of(page: &Page) -> u32 {
    (page.size[0] | page.size[1]).trailing_zeros().min(page.mips.into())
}

fn format_of(blocks: BlockFormat) -> Option<TextureFormat> {
    let astc = |block| TextureFormat::Astc { block, channel: AstcChannel::Unorm };
    Some(match blocks {
        BlockFormat::Bc1 => TextureFormat::Bc1RgbaUnorm,
        BlockFormat::Bc3 => TextureFormat::Bc3RgbaUnorm,
        BlockFormat::Bc5 => TextureFormat::Bc5RgUnorm,
        BlockFormat::Bc7 => TextureFormat::Bc7RgbaUnorm,
        BlockFormat::Etc2Rgba => TextureFormat::Etc2Rgba8Unorm,
        BlockFormat::EacRg => TextureFormat::EacRg11Unorm,
        BlockFormat::Astc4x4 => astc(AstcBlock::B4x4),
        BlockFormat::Astc6x6 => astc(AstcBlock::B6x6),
        BlockFormat::Astc8x8 => astc(AstcBlock::B8x8),
        _ => return None,
    })
}
