//! Files that are smaller than a plain PNG. Those for pages are marked as compiled.

mod jpeg;
mod palette;
mod texture;
mod webp;

use self::palette::Indexed;
#[cfg(feature = "c-encoders")]
pub use self::webp::encode_lossy_webp;
pub use self::{
    jpeg::{JpegSteps, encode_jpeg_page},
    texture::encode_png_texture,
    webp::encode_webp,
};
use crate::{EncodeError, Image, mark};

fn failed(error: impl ToString) -> EncodeError {
    EncodeError(error.to_string())
}

/// The image as a PNG file with at most 256 colours. It is exact if the image has no more than that.
pub fn encode_png8(image: &Image, premultiplied: bool, dither: bool) -> Result<Vec<u8>, EncodeError> {
    let Indexed { palette, indices } = Indexed::of(image, premultiplied, dither).map_err(failed)?;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, image.width(), image.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_palette(palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>());
    encoder.set_trns(palette.iter().map(|color| color[3]).collect::<Vec<_>>());
    let mut writer = encoder.write_header().map_err(failed)?;
    writer.write_image_data(&indices).map_err(failed)?;
    writer.finish().map_err(failed)?;
    Ok(with_text(file, mark::PNG8))
}

/// The same pixels, the colour under alpha 0 included, in the smallest PNG file that a slow search finds.
#[cfg(feature = "smallest-png")]
pub fn shrink_png(file: &[u8]) -> Result<Vec<u8>, EncodeError> {
    let mut options = oxipng::Options::from_preset(3);
    options.strip = oxipng::StripChunks::All;
    // Some engines take a grey image for a mask.
    options.grayscale_reduction = false;
    // Otherwise a file that cannot shrink comes back with its mark.
    options.force = true;
    let shrunk = oxipng::optimize_from_memory(file, &options).map_err(failed)?;
    Ok(with_text(shrunk, if mark::is_lossy(file) { mark::PNG8 } else { mark::PNG }))
}

/// Encoders put a palette before any text, and the mark has to come first.
fn with_text(mut file: Vec<u8>, text: &[u8]) -> Vec<u8> {
    let body = [b"tEXt", text].concat();
    let chunk = [&(text.len() as u32).to_be_bytes(), &body[..], &zlib_rs::crc32::crc32(0, &body).to_be_bytes()];
    file.splice(mark::PNG_HEADER_BYTES..mark::PNG_HEADER_BYTES, chunk.concat());
    file
}
