//! WebP pages, which may be at most 16,383 pixels a side.

use super::failed;
use crate::{EncodeError, Image, mark};

const MAX_SIDE: u32 = 16_383;
const RIFF_HEADER_BYTES: usize = 12;
const HAS_ALPHA: u8 = 0x10;

/// The image as a lossless WebP file, with the colour under alpha 0. The feature `c-encoders` makes it smaller.
pub fn encode_webp(image: &Image) -> Result<Vec<u8>, EncodeError> {
    check_size(image)?;
    Ok(marked(lossless(image)?, image))
}

/// The image as a lossy WebP file whose alpha is exact. `quality` is from 1 to 100.
#[cfg(feature = "c-encoders")]
pub fn encode_lossy_webp(image: &Image, premultiplied: bool, quality: u8) -> Result<Vec<u8>, EncodeError> {
    check_size(image)?;
    // The encoder's own way with clear texels leaves black beside outlines, which filtering would draw.
    let filled = if premultiplied { image.clone() } else { image.filled() };
    let file = through_libwebp(&filled, |config| {
        (config.quality, config.method) = (quality.into(), 5);
        // Colour is stored at half the resolution, and this keeps drawn outlines from tinting their surroundings.
        config.use_sharp_yuv = 1;
    })?;
    Ok(marked(file, image))
}

/// The usual method transforms colours by region, which hides what variants of one picture share. The fastest does not.
#[cfg(feature = "c-encoders")]
fn lossless(image: &Image) -> Result<Vec<u8>, EncodeError> {
    let by = |method, effort| {
        through_libwebp(image, |config| (config.lossless, config.method, config.quality) = (1, method, effort))
    };
    let (usual, fastest) = rayon::join(|| by(4, 75.0), || by(0, 100.0));
    Ok(std::cmp::min_by_key(usual?, fastest?, Vec::len))
}

#[cfg(not(feature = "c-encoders"))]
fn lossless(image: &Image) -> Result<Vec<u8>, EncodeError> {
    use image::{ExtendedColorType::Rgba8, codecs::webp::WebPEncoder};

    let mut file = Vec::new();
    WebPEncoder::new_lossless(&mut file).encode(image.bytes(), image.width(), image.height(), Rgba8).map_err(failed)?;
    Ok(file)
}

#[cfg(feature = "c-encoders")]
fn through_libwebp(image: &Image, configure: impl FnOnce(&mut webp::WebPConfig)) -> Result<Vec<u8>, EncodeError> {
    let mut config = webp::WebPConfig::new().map_err(|()| failed("libwebp has another version than its bindings"))?;
    config.exact = 1;
    configure(&mut config);
    let file = webp::Encoder::from_rgba(image.bytes(), image.width(), image.height()).encode_advanced(&config);
    Ok(file.map_err(|error| failed(format!("{error:?}")))?.to_vec())
}

fn check_size(image: &Image) -> Result<(), EncodeError> {
    let fits = !image.rect().is_empty() && image.width().max(image.height()) <= MAX_SIDE;
    fits.then_some(()).ok_or_else(|| failed(format!("WebP holds from 1 to {MAX_SIDE} pixels a side")))
}

/// Only the extended layout has room for a mark.
fn marked(mut file: Vec<u8>, image: &Image) -> Vec<u8> {
    let first_chunk = &file[RIFF_HEADER_BYTES..];
    if !first_chunk.starts_with(b"VP8X") {
        let flags = if first_chunk.starts_with(b"VP8L") { HAS_ALPHA } else { 0 };
        let [width, height] = [image.width(), image.height()].map(|side| (side - 1).to_le_bytes());
        let header = [b"VP8X", &10u32.to_le_bytes(), &[flags, 0, 0, 0], &width[..3], &height[..3]];
        file.splice(RIFF_HEADER_BYTES..RIFF_HEADER_BYTES, header.concat());
    }
    file.splice(mark::WEBP_HEADER_BYTES..mark::WEBP_HEADER_BYTES, mark::WEBP.iter().copied());
    let length = file.len() as u32 - 8;
    file[4..8].copy_from_slice(&length.to_le_bytes());
    file
}
