//! JPEG pages. They hold the colour of opaque art, and `plan` gives every further map to PNG.

use marquetry_pixels::encode_jpeg_page;

use super::{Encoding, PageEncoder, png::PNG};

const USUAL_QUALITY: u8 = 85;

pub(super) const JPEG: PageEncoder = PageEncoder {
    extension: "jpg",
    takes_quality: true,
    encoding: |_, _| Encoding::Jpeg,
    write: |page, _| Ok(encode_jpeg_page(&page.levels[0], page.options.quality.unwrap_or(USUAL_QUALITY))?),
    ..PNG
};
