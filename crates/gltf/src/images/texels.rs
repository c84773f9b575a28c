//! Images in the channels that their files have.

use image::{ColorType, ImageDecoder};

use super::{bad_image, check_size};
use crate::{Error, Model, Pixels};

/// A decoded image that has not been widened to RGBA.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texels {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// What each pixel holds.
    pub channels: Channels,
    /// Rows from the top, without padding, a byte a channel. Alpha is straight.
    pub bytes: Vec<u8>,
}

/// The bytes of a pixel, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each name lists its channels")]
pub enum Channels {
    Grey,
    GreyAlpha,
    Rgb,
    Rgba,
}

impl Channels {
    /// The number of bytes in a pixel.
    pub fn count(self) -> usize {
        match self {
            Self::Grey => 1,
            Self::GreyAlpha => 2,
            Self::Rgb => 3,
            Self::Rgba => 4,
        }
    }
}

impl From<Pixels> for Texels {
    fn from(Pixels { width, height, rgba }: Pixels) -> Self {
        Self { width, height, channels: Channels::Rgba, bytes: rgba }
    }
}

impl Model<'_> {
    /// Like [`decode_image`](Self::decode_image), but grey stays grey and RGB gains no alpha, which saves time and
    /// memory. A palette becomes RGB or RGBA. KTX2, and an image of 16 bits a channel, become RGBA of 8 bits.
    pub fn decode_texels(&self, index: usize) -> Result<Texels, Error> {
        let as_rgba = || self.decode_image(index).map(Texels::from);
        if self.ktx2_file(index).is_some() {
            return as_rgba();
        }
        let decoder = self.decoder(index)?;
        let channels = match decoder.color_type() {
            ColorType::L8 => Channels::Grey,
            ColorType::La8 => Channels::GreyAlpha,
            ColorType::Rgb8 => Channels::Rgb,
            ColorType::Rgba8 => Channels::Rgba,
            _ => return as_rgba(),
        };
        let (width, height) = decoder.dimensions();
        check_size(index, width, height)?;
        let mut bytes = vec![0; decoder.total_bytes() as usize];
        decoder.read_image(&mut bytes).map_err(|error| bad_image(index, error))?;
        Ok(Texels { width, height, channels, bytes })
    }
}
