//! PNG pages, in full colour or with a palette.

use marquetry_pixels::{Content, PngKind, encode_png_in_bands, encode_png8};

use super::{EncodeBand, Encoding, PageEncoder, PageImage};
use crate::model::Error;

pub(super) const PNG: PageEncoder = PageEncoder {
    extension: "png",
    containers: &[],
    missing_feature: None,
    takes_quality: false,
    encoding: |_, _| Encoding::Exact,
    write,
};

/// Normals and other data would show a palette's steps, so only colours get one.
pub(super) const PNG8: PageEncoder = PageEncoder {
    encoding: |content, _| if content == Content::Color { Encoding::Palette } else { Encoding::Exact },
    ..PNG
};

fn write(page: &PageImage, encode_band: &EncodeBand) -> Result<Vec<u8>, Error> {
    let file = match page.encoding {
        Encoding::Palette => encode_png8(&page.levels[0], page.is_premultiplied, page.options.dither)?,
        _ => encode_png_in_bands(&page.levels[0], PngKind::Marked, encode_band)?,
    };
    if page.options.smallest_png { shrink(&file) } else { Ok(file) }
}

#[cfg(feature = "smallest-png")]
fn shrink(file: &[u8]) -> Result<Vec<u8>, Error> {
    Ok(marquetry_pixels::shrink_png(file)?)
}

#[cfg(not(feature = "smallest-png"))]
fn shrink(_: &[u8]) -> Result<Vec<u8>, Error> {
    Err(Error::of_flags(&["smallest-png"], "--smallest-png needs the compiler's feature `smallest-png`".into()))
}
