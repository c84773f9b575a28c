use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Cursor;

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits};
use rayon::prelude::*;

use crate::container::word;
use crate::limits::{MAX_IMAGE_PIXELS, MAX_TOTAL_PIXELS};
use crate::{Error, Model};

const KTX2: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

/// Fewer pixels than this are decoded sooner than another thread wakes.
const WORTH_A_THREAD: u64 = 512 * 512;

/// A decoded image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Rows from the top, four bytes a pixel. Alpha is straight, and the colour under alpha 0 is kept.
    pub rgba: Vec<u8>,
}

impl Model<'_> {
    /// The number of images.
    pub fn image_count(&self) -> usize {
        self.images.len()
    }

    /// An image as it is stored, in a buffer view, a data URI or a file.
    pub fn image_bytes(&self, index: usize) -> Option<&[u8]> {
        self.images.get(index).map(|&span| self.store.get(span))
    }

    /// The width and height of a PNG, JPEG, WebP or KTX2 image, from its header.
    pub fn image_size(&self, index: usize) -> Result<[u32; 2], Error> {
        match self.image_bytes(index).and_then(|bytes| bytes.strip_prefix(KTX2)) {
            Some(header) => match (word(header, 8), word(header, 12)) {
                (Some(width), Some(height)) => Ok([width, height.max(1)]),
                _ => Err(bad_image(index, "the KTX2 header is cut short")),
            },
            None => Ok(self.decoder(index)?.dimensions().into()),
        }
    }

    /// Decodes a PNG, JPEG or WebP image of up to 16384² pixels. As glTF demands, colour profiles are ignored.
    pub fn decode_image(&self, index: usize) -> Result<Pixels, Error> {
        let decoder = self.decoder(index)?;
        let (width, height) = decoder.dimensions();
        if u64::from(width) * u64::from(height) > MAX_IMAGE_PIXELS {
            let cause = format!("{width}x{height} is beyond the limit of {MAX_IMAGE_PIXELS} pixels");
            return Err(Error::TooLarge { path: format!("images[{index}]"), cause });
        }
        Ok(Pixels { width, height, rgba: read_rgba(decoder).map_err(|error| bad_image(index, error))? })
    }

    /// Decodes every image, in parallel, if they have no more than 2³⁰ pixels together.
    pub fn decode_images(&self) -> Result<Vec<Pixels>, Error> {
        let mut pixels = 0u64;
        for index in 0..self.image_count() {
            let [width, height] = self.image_size(index)?;
            pixels = pixels.saturating_add(u64::from(width) * u64::from(height));
            if pixels > MAX_TOTAL_PIXELS {
                let cause = format!("the images up to here are beyond the limit of {MAX_TOTAL_PIXELS} pixels");
                return Err(Error::TooLarge { path: format!("images[{index}]"), cause });
            }
        }
        if self.image_count() < 2 || pixels < WORTH_A_THREAD {
            return (0..self.image_count()).map(|index| self.decode_image(index)).collect();
        }
        // Longest first, so that no core is left with a large one at the end.
        let mut indices: Vec<usize> = (0..self.image_count()).collect();
        indices.sort_by_cached_key(|&index| {
            Reverse(self.image_size(index).map_or(0, |[width, height]| u64::from(width) * u64::from(height)))
        });
        let decoded = indices.into_iter().par_bridge().map(|index| (index, self.decode_image(index)));
        // Collected whole, so that the error does not depend on which thread was first.
        decoded.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// The bytes decide the format, since exporters mislabel it.
    fn decoder(&self, index: usize) -> Result<impl ImageDecoder, Error> {
        let bytes = self.image_bytes(index).ok_or_else(|| bad_image(index, "there is no such image"))?;
        let format = match image::guess_format(bytes) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => format,
            _ if bytes.starts_with(KTX2) => return Err(bad_image(index, "KTX2 is for a GPU, and is not decoded")),
            _ => return Err(bad_image(index, "its format is not one that glTF allows")),
        };
        let mut limits = Limits::default();
        limits.max_alloc = Some(8 * MAX_IMAGE_PIXELS);
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        reader.limits(limits);
        reader.into_decoder().map_err(|error| bad_image(index, error))
    }
}

/// The library's general conversion takes far longer than decoding, so it is left the rare depths.
fn read_rgba(decoder: impl ImageDecoder) -> ImageResult<Vec<u8>> {
    match decoder.color_type() {
        ColorType::L8 => spread(decoder, |[grey]| [grey, grey, grey, 255]),
        ColorType::La8 => spread(decoder, |[grey, alpha]| [grey, grey, grey, alpha]),
        ColorType::Rgb8 => spread(decoder, |[r, g, b]| [r, g, b, 255]),
        _ => Ok(DynamicImage::from_decoder(decoder)?.into_rgba8().into_raw()),
    }
}

/// Decodes `N` bytes a pixel into the end of the result, and widens them in place.
fn spread<const N: usize>(decoder: impl ImageDecoder, widen: impl Fn([u8; N]) -> [u8; 4]) -> ImageResult<Vec<u8>> {
    const RUN: usize = 1024;
    let pixels = decoder.total_bytes() as usize / N;
    let mut rgba = vec![0; 4 * pixels];
    let tail = (4 - N) * pixels;
    decoder.read_image(&mut rgba[tail..])?;
    // Through a copy, so that the loop's two sides cannot overlap and it compiles to vector code.
    let mut narrow = [[0; N]; RUN];
    for start in (0..pixels).step_by(RUN) {
        let narrow = &mut narrow[..RUN.min(pixels - start)];
        narrow.copy_from_slice(&rgba[tail..].as_chunks().0[start..][..narrow.len()]);
        let wide = rgba.as_chunks_mut::<4>().0[start..].iter_mut();
        wide.zip(narrow).for_each(|(wide, narrow)| *wide = widen(*narrow));
    }
    Ok(rgba)
}

fn bad_image(index: usize, cause: impl Display) -> Error {
    Error::Image { index, cause: cause.to_string() }
}
