mod apng;
mod tga;

use std::{io::Cursor, iter};

use image::{
    AnimationDecoder, DynamicImage, ImageDecoder, ImageError,
    codecs::{bmp::BmpDecoder, gif::GifDecoder, jpeg::JpegDecoder, png::PngDecoder, webp::WebPDecoder},
    metadata::LoopCount,
};

use self::apng::broken;
use crate::{Canvas, Format, Image, Rgba, canvas::CanvasRows};

/// The longest side of an image that is decoded.
pub const MAX_SIDE: u32 = 65_535;
/// The most pixels in an image that is decoded: 16,384 squared.
pub const MAX_PIXELS: u64 = 1 << 28;
const MAX_FRAMES: u64 = 65_535;
const MAX_ANIMATION_PIXELS: u64 = 1 << 32;
/// How long a frame lasts whose file gives it no delay that a viewer would heed.
const DEFAULT_MS: u32 = 100;

/// Why a file could not be read as an image.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// There are no bytes.
    #[error("the file is empty; export it again")]
    Empty,
    /// The bytes are in none of the known formats.
    #[error("this is not a PNG, JPEG, WebP, GIF, BMP or TGA image; export it as one of these")]
    UnknownFormat,
    /// The header states a size beyond [`MAX_SIDE`] or [`MAX_PIXELS`].
    #[error("{0}x{1} is beyond the limit of {MAX_SIDE} pixels a side and {MAX_PIXELS} in all; scale or split it")]
    TooLarge(u32, u32),
    /// An animation has too many frames, or too many pixels in all of them.
    #[error("the animation is beyond the limit of {MAX_FRAMES} frames and {MAX_ANIMATION_PIXELS} pixels; split it")]
    TooLong,
    /// The file starts as this format but breaks its rules.
    #[error("the {0} data is damaged or cut short ({1}); restore the file or export it again")]
    Damaged(Format, String),
    /// The file is a rare kind of this format, which is not read.
    #[error("this kind of {0} is not supported ({1}); export it as 8-bit PNG")]
    Unsupported(Format, String),
    /// A KTX2, KTX or DDS file is damaged, or of a kind that is not read.
    #[error("the compressed texture cannot be read ({0}); restore the file or pack again")]
    Texture(String),
}

/// A still image, or one frame of an animation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The picture.
    pub canvas: Canvas,
    /// How long it shows in milliseconds, or 0 for a still image.
    pub ms: u32,
}

/// The frames of a file, decoded one at a time.
pub struct Frames<'a> {
    frames: Box<dyn Iterator<Item = Result<Frame, DecodeError>> + 'a>,
    repeat: u32,
}

impl Frames<'_> {
    /// How many times the animation plays, or 0 if it loops.
    pub fn repeat(&self) -> u32 {
        self.repeat
    }

    fn animated<'a>(
        format: Format,
        size: (u32, u32),
        repeat: u32,
        frames: impl Iterator<Item = Result<Frame, DecodeError>> + 'a,
    ) -> Result<Frames<'a>, DecodeError> {
        let most_frames = MAX_FRAMES.min(MAX_ANIMATION_PIXELS / check_size(format, size)?);
        let mut frames = frames.peekable();
        if frames.peek().is_none() {
            return Err(DecodeError::Damaged(format, "it has no frames".into()));
        }
        let limited = move |(frame, index)| if index < most_frames { frame } else { Err(DecodeError::TooLong) };
        Ok(Frames { frames: Box::new(frames.zip(0..).map(limited)), repeat })
    }

    fn still(canvas: Canvas) -> Self {
        Self { frames: Box::new(iter::once(Ok(Frame { canvas, ms: 0 }))), repeat: 0 }
    }
}

impl Iterator for Frames<'_> {
    type Item = Result<Frame, DecodeError>;

    fn next(&mut self) -> Option<Self::Item> {
        let frame = self.frames.next()?;
        if frame.is_err() {
            self.frames = Box::new(iter::empty());
        }
        Some(frame)
    }
}

/// Reads an image file of any [`Format`], told by its content.
///
/// The stored values are taken as they are, as game engines take them: colour profiles and gamma are ignored, and a
/// 16-bit channel keeps its high byte. A JPEG is turned upright as its Exif data says.
pub fn decode(bytes: &[u8]) -> Result<Frames<'_>, DecodeError> {
    if bytes.is_empty() {
        return Err(DecodeError::Empty);
    }
    let format = Format::of(bytes).ok_or(DecodeError::UnknownFormat)?;
    let damaged = damaged(format);
    let file = Cursor::new(bytes);
    match format {
        Format::Png => png(bytes),
        Format::Jpeg if !jpeg_is_whole(bytes) => Err(DecodeError::Damaged(format, "it has no end marker".into())),
        Format::Jpeg => still(format, JpegDecoder::new(file).map_err(damaged)?),
        Format::Bmp => still(format, BmpDecoder::new(file).map_err(damaged)?),
        Format::Tga => Ok(Frames::still(canvas_of(tga::decode(bytes)?))),
        Format::Gif => {
            let decoder = GifDecoder::new(file).map_err(damaged)?;
            Ok(Frames { repeat: gif_plays(bytes), ..animation(format, decoder.dimensions(), decoder)? })
        }
        Format::WebP if !riff_is_whole(bytes) => Err(DecodeError::Damaged(format, "its end is missing".into())),
        Format::WebP => match WebPDecoder::new(file).map_err(damaged)? {
            decoder if decoder.has_animation() => animation(format, decoder.dimensions(), decoder),
            decoder => still(format, decoder),
        },
    }
}

/// Like [`decode`], for only the first frame.
pub fn decode_still(bytes: &[u8]) -> Result<Canvas, DecodeError> {
    Ok(decode(bytes)?.next().unwrap_or(Err(DecodeError::Empty))?.canvas)
}

/// Like [`decode_still`], but the clear pixels of an 8-bit PNG or a WebP keep their colour, which filtering shows.
pub fn decode_texels(bytes: &[u8]) -> Result<Image, DecodeError> {
    let file = Cursor::new(bytes);
    let texels = match Format::of(bytes) {
        Some(Format::Png) => PngDecoder::new(file).ok().and_then(texels_of),
        Some(Format::WebP) if riff_is_whole(bytes) => WebPDecoder::new(file).ok().and_then(texels_of),
        _ => None,
    };
    // The usual reader takes every other kind, and says what is wrong with a file that is damaged or too large.
    texels.map_or_else(|| decode_still(bytes).map(|canvas| canvas.crop(canvas.rect())), Ok)
}

fn texels_of(decoder: impl ImageDecoder) -> Option<Image> {
    let ((width, height), kind) = (decoder.dimensions(), decoder.color_type());
    if check_size(Format::Png, (width, height)).is_err() || kind.bytes_per_pixel() != kind.channel_count() {
        return None;
    }
    Image::from_bytes(width, height, DynamicImage::from_decoder(decoder).ok()?.into_rgba8().into_raw())
}

fn damaged(format: Format) -> impl Fn(ImageError) -> DecodeError + Copy {
    move |error| match error {
        ImageError::Unsupported(kind) => DecodeError::Unsupported(format, kind.to_string()),
        error => DecodeError::Damaged(format, error.to_string()),
    }
}

fn check_size(format: Format, (width, height): (u32, u32)) -> Result<u64, DecodeError> {
    match u64::from(width) * u64::from(height) {
        0 => Err(DecodeError::Damaged(format, "it has no pixels".into())),
        pixels if pixels > MAX_PIXELS || width.max(height) > MAX_SIDE => Err(DecodeError::TooLarge(width, height)),
        pixels => Ok(pixels),
    }
}

fn canvas_of(image: image::RgbaImage) -> Canvas {
    Canvas::from_image(&Image::from_bytes(image.width(), image.height(), image.into_raw()).unwrap_or_default())
}

fn still<'a>(format: Format, mut decoder: impl ImageDecoder) -> Result<Frames<'a>, DecodeError> {
    check_size(format, decoder.dimensions())?;
    let orientation = decoder.orientation().map_err(damaged(format))?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged(format))?;
    image.apply_orientation(orientation);
    Ok(Frames::still(canvas_of(image.into_rgba8())))
}

fn animation<'a>(
    format: Format,
    size: (u32, u32),
    decoder: impl AnimationDecoder<'a>,
) -> Result<Frames<'a>, DecodeError> {
    check_size(format, size)?;
    let repeat = match decoder.loop_count() {
        LoopCount::Infinite => 0,
        LoopCount::Finite(count) => count.get(),
    };
    let frames = decoder.into_frames().map(move |frame| {
        let frame = frame.map_err(damaged(format))?;
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        // Browsers show a delay of 10 ms or less as 100 ms, and that is what the artist saw.
        let ms = match (f64::from(numerator) / f64::from(denominator)).round() as u32 {
            0..=10 => DEFAULT_MS,
            ms => ms,
        };
        Ok(Frame { canvas: canvas_of(frame.into_buffer()), ms })
    });
    Frames::animated(format, size, repeat, frames)
}

/// A GIF's loop count is that of the repeats after the first play, so one with no count plays once.
fn gif_plays(bytes: &[u8]) -> u32 {
    match gif::DecodeOptions::new().read_info(bytes).map(|decoder| decoder.repeat()) {
        Ok(gif::Repeat::Finite(repeats)) => u32::from(repeats) + 1,
        _ => 0,
    }
}

/// PNG is most of all input, so it is read row by row, straight into a canvas.
fn png(bytes: &[u8]) -> Result<Frames<'_>, DecodeError> {
    let format = Format::Png;
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let size @ (width, _) = decoder.read_header_info().map_err(broken)?.size();
    check_size(format, size)?;
    let mut reader = decoder.read_info().map_err(broken)?;
    if let Some(control) = reader.info().animation_control.filter(|control| control.num_frames > 1) {
        return Frames::animated(format, size, control.num_plays, apng::frames(reader, control.num_frames));
    }

    let grey = reader.output_color_type().0 == png::ColorType::GrayscaleAlpha;
    let mut rows = CanvasRows::new(width);
    let mut widened: Vec<Rgba> = Vec::new();
    let mut push = |row: &[u8]| {
        if grey {
            widened.clear();
            widened.extend(row.as_chunks().0.iter().map(|&[value, alpha]| [value, value, value, alpha]));
        }
        rows.push(if grey { &widened } else { row.as_chunks().0 });
    };
    if reader.info().interlaced {
        let mut whole = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut whole).map_err(broken)?;
        whole.chunks(frame.line_size).for_each(push);
    } else {
        while let Some(row) = reader.next_row().map_err(broken)? {
            push(row.data());
        }
    }
    reader.finish().map_err(broken)?;
    Ok(Frames::still(rows.finish()))
}

/// The JPEG decoder paints whatever is missing grey, which must not pass for art.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    // Step over the leading segments, since a thumbnail in them has an end marker of its own.
    let mut rest = &bytes[2..];
    while let &[0xFF, 0xC0..=0xCF | 0xDB..=0xFE, high, low, ..] = rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|marker| marker == [0xFF, 0xD9])
}

/// The lossy WebP decoder makes up a missing end too. The last byte may be padding.
fn riff_is_whole(bytes: &[u8]) -> bool {
    bytes[4..].first_chunk().is_some_and(|&size| u64::from(u32::from_le_bytes(size)) + 7 <= bytes.len() as u64)
}
