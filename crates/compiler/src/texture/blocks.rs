//! Pages that a GPU samples compressed. In BC and ETC2, normals get a format of two channels.

use std::borrow::Cow;

use marquetry_layout::Effort;
use marquetry_pixels::{ASTC_QUALITY, BlockFormat, BlockTexture, Content, Image, Ktx2Options};

use super::{Container, EncodeBand, Encoding, MISSING_CPP, PageEncoder, PageImage};
use crate::model::Error;

pub(super) const BC1: PageEncoder = PageEncoder {
    extension: "ktx2",
    containers: &[Container::Ktx2, Container::Ktx, Container::Dds],
    missing_feature: None,
    takes_quality: false,
    encoding: |content, _| by_content(content, BlockFormat::Bc1, BlockFormat::Bc5),
    write,
};

pub(super) const BC3: PageEncoder =
    PageEncoder { encoding: |content, _| by_content(content, BlockFormat::Bc3, BlockFormat::Bc5), ..BC1 };

pub(super) const BC7: PageEncoder =
    PageEncoder { encoding: |content, _| by_content(content, BlockFormat::Bc7, BlockFormat::Bc5), ..BC1 };

pub(super) const ETC2: PageEncoder = PageEncoder {
    containers: &[Container::Ktx2, Container::Ktx],
    encoding: |content, _| by_content(content, BlockFormat::Etc2Rgba, BlockFormat::EacRg),
    ..BC1
};

/// Engines disagree on where ASTC holds a normal's X and Y, so normals are stored as plain RGBA, which any shader reads.
pub(super) const ASTC_4X4: PageEncoder = PageEncoder {
    missing_feature: MISSING_CPP,
    takes_quality: true,
    encoding: |_, _| Encoding::Blocks(BlockFormat::Astc4x4),
    ..ETC2
};

pub(super) const ASTC_6X6: PageEncoder =
    PageEncoder { encoding: |_, _| Encoding::Blocks(BlockFormat::Astc6x6), ..ASTC_4X4 };

pub(super) const ASTC_8X8: PageEncoder =
    PageEncoder { encoding: |_, _| Encoding::Blocks(BlockFormat::Astc8x8), ..ASTC_4X4 };

fn by_content(content: Content, usual: BlockFormat, for_normals: BlockFormat) -> Encoding {
    Encoding::Blocks(if content == Content::Normal { for_normals } else { usual })
}

fn write(page: &PageImage, encode_band: &EncodeBand) -> Result<Vec<u8>, Error> {
    let Encoding::Blocks(format) = page.encoding else { unreachable!("these encoders choose only block formats") };
    let (options, premultiplied) = (page.options, page.is_premultiplied);
    let mut levels = Cow::Borrowed(page.levels);
    if format == BlockFormat::Bc1 && premultiplied {
        // A translucent texel that BC1 makes opaque needs its whole colour back, or it would darken the outline.
        levels.to_mut().iter_mut().for_each(Image::unpremultiply);
    }
    if options.is_bottom_up {
        levels.to_mut().iter_mut().for_each(Image::flip);
    }
    // The numbers are those of the ASTC encoder's presets `fast` and `thorough`.
    let astc_quality = options.quality.unwrap_or(match options.effort {
        Effort::Fast => 10,
        Effort::Best => 98,
        _ => ASTC_QUALITY,
    });
    let mut texture =
        BlockTexture::compress_in_bands(format, page.content == Content::Color, astc_quality, &levels, encode_band)?;
    texture.is_bottom_up = options.is_bottom_up;
    Ok(match options.container {
        Some(Container::Dds) => texture.to_dds(premultiplied)?,
        Some(Container::Ktx) => texture.to_ktx(),
        Some(Container::Ktx2) | None => texture.to_ktx2(Ktx2Options { premultiplied, zstd: options.zstd })?,
    })
}
