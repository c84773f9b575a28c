//! WebP pages, which are lossless unless `--quality` is given.

use marquetry_pixels::{Content, encode_webp};

use super::{EncodeBand, Encoding, PageEncoder, PageImage, png::PNG};
use crate::model::Error;

/// Lossy WebP stores colour at half the resolution, which would ruin normals and other data.
pub(super) const WEBP: PageEncoder = PageEncoder {
    extension: "webp",
    takes_quality: true,
    encoding: |content, options| match (content, options.quality) {
        (Content::Color, Some(_)) => Encoding::LossyWebp,
        _ => Encoding::Exact,
    },
    write,
    ..PNG
};

fn write(page: &PageImage, _: &EncodeBand) -> Result<Vec<u8>, Error> {
    match (page.encoding, page.options.quality) {
        #[cfg(feature = "c-encoders")]
        (Encoding::LossyWebp, Some(quality)) => {
            Ok(marquetry_pixels::encode_lossy_webp(&page.levels[0], page.is_premultiplied, quality)?)
        }
        _ => Ok(encode_webp(&page.levels[0])?),
    }
}
