//! Which of an atlas's encodings a device gets, and in which format it holds each map.

use marquetry_atlas::Page;
use marquetry_pixels::{BlockFormat, Suitability, block_formats_of};
use wgpu::{AstcBlock, AstcChannel, Features, TextureFormat};

/// The pages in the encoding that suits the device best: blocks that it samples, or else Basis that it can transcode, or
/// else plain images. Failing those, the first encoding is decoded in software.
pub(super) fn chosen_encoding(pages: &[Page], mips: u32, features: Features) -> Vec<Page> {
    let count = 1 + pages.first().map_or(0, |page| page.alternatives.len());
    let encodings =
        (0..count).map(|index| pages.iter().filter_map(|page| page.in_each_encoding().nth(index)).collect());
    let rank = |pages: &Vec<Page>| {
        let name = pages.first().and_then(|page| page.encodings.get(Page::COLOR)).map_or("", String::as_str);
        Suitability::of(name, sampled_blocks(pages, Page::COLOR, mips, features).is_some())
    };
    encodings.min_by_key(rank).unwrap_or_default()
}

/// The block format that all pages store the map in or can be transcoded to, if the device can sample it.
pub(super) fn sampled_blocks(
    pages: &[Page],
    map: &str,
    mips: u32,
    features: Features,
) -> Option<(BlockFormat, TextureFormat)> {
    let name = pages.first()?.encodings.get(map)?;
    let mut formats = block_formats_of(name).filter_map(|blocks| Some((blocks, format_of(blocks)?)));
    let (blocks, format) = formats.find(|(_, format)| features.contains(format.required_features()))?;
    let fits = |page: &Page| {
        page.images.contains_key(map)
            && page.encodings.get(map) == Some(name)
            && page.size.iter().all(|side| side.is_multiple_of(blocks.block_side() << mips))
    };
    pages.iter().all(fits).then_some((blocks, format))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_gets_blocks_before_basis_and_basis_before_images() {
        let in_encoding = |name: &str| {
            let mut page = Page::new([24, 24], name);
            page.encodings.insert(Page::COLOR.into(), name.into());
            page
        };
        let [bc, etc2, astc] =
            [Features::TEXTURE_COMPRESSION_BC, Features::TEXTURE_COMPRESSION_ETC2, Features::TEXTURE_COMPRESSION_ASTC];
        for (names, features, chosen) in [
            (&["webp", "uastc", "astc-6x6", "bc7"][..], astc | bc, "astc-6x6"),
            (&["webp", "uastc", "astc-6x6", "bc7"], bc, "bc7"),
            (&["webp", "uastc", "astc-6x6", "bc7"], etc2, "uastc"),
            (&["webp", "uastc", "astc-6x6", "bc7"], Features::empty(), "webp"),
            (&["astc-6x6", "bc7"], etc2, "astc-6x6"),
        ] {
            let mut page = in_encoding(names[0]);
            page.alternatives = names[1..].iter().map(|name| in_encoding(name).into()).collect();
            assert_eq!(chosen_encoding(&[page], 0, features)[0].images[Page::COLOR], chosen);
        }
    }
}
