mod all;
mod texels;

use std::fmt::Display;
use std::io::Cursor;

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits};
use marquetry_pixels::TextureFile;
pub use texels::{Channels, Texels};

use crate::container::word;
use crate::limits::MAX_IMAGE_PIXELS;
use crate::{Error, Model};

const KTX2: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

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

    /// Decodes a PNG, JPEG or WebP image, or the first level of a KTX2 one, of up to 16384² pixels. As glTF demands,
    /// colour profiles are ignored.
    pub fn decode_image(&self, index: usize) -> Result<Pixels, Error> {
        if let Some(file) = self.ktx2_file(index) {
            let [width, height] = self.image_size(index)?;
            check_size(index, width, height)?;
            let level = TextureFile::parse(file).and_then(|file| file.decode(0));
            let level = level.map_err(|error| bad_image(index, format!("its KTX2 file cannot be read ({error})")))?;
            return Ok(Pixels { width, height, rgba: level.bytes().into() });
        }
        let decoder = self.decoder(index)?;
        let (width, height) = decoder.dimensions();
        check_size(index, width, height)?;
        Ok(Pixels { width, height, rgba: read_rgba(decoder).map_err(|error| bad_image(index, error))? })
    }

    fn ktx2_file(&self, index: usize) -> Option<&[u8]> {
        self.image_bytes(index).filter(|bytes| bytes.starts_with(KTX2))
    }

    /// The bytes decide the format, since exporters mislabel it.
    fn decoder(&self, index: usize) -> Result<impl ImageDecoder, Error> {
        let bytes = self.image_bytes(index).ok_or_else(|| bad_image(index, "there is no such image"))?;
        let format = match image::guess_format(bytes) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => format,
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

fn check_size(index: usize, width: u32, height: u32) -> Result<(), Error> {
    if u64::from(width) * u64::from(height) <= MAX_IMAGE_PIXELS {
        return Ok(());
    }
    let cause = format!("{width}x{height} is beyond the limit of {MAX_IMAGE_PIXELS} pixels");
    Err(Error::TooLarge { path: format!("images[{index}]"), cause })
}

fn bad_image(index: usize, cause: impl Display) -> Error {
    Error::Image { index, cause: cause.to_string() }
}
