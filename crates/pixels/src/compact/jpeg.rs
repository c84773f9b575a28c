//! Writing JPEG images: at a quality, or as finely as the JPEG images that they are made of.

use std::array;

use jpeg_encoder::{ColorType, Encoder, QuantizationTableType, SamplingFactor};

use super::failed;
use crate::{EncodeError, Image, mark};

const QUANTIZATION_TABLES: u8 = 0xDB;
const START_OF_SCAN: u8 = 0xDA;

/// The steps to which a JPEG file rounds the 64 frequencies of a block, for brightness and for colour.
///
/// A block that is encoded again with the same steps, or with half of them, loses next to nothing more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JpegSteps([[u8; 64]; 2]);

impl JpegSteps {
    /// Steps that are fine enough for any picture.
    pub const FINE: Self = Self([[6; 64]; 2]);

    /// The steps of a JPEG file, or `None` if it is not one.
    pub fn of(file: &[u8]) -> Option<Self> {
        let mut tables: [Option<[u8; 64]>; 2] = [None; 2];
        let mut rest = file.strip_prefix(&[0xFF, 0xD8])?;
        while let [0xFF, marker, high, low, ..] = *rest
            && marker != START_OF_SCAN
        {
            let (segment, next) = rest.split_at_checked(2 + usize::from(u16::from_be_bytes([high, low])))?;
            let mut body = segment.get(4..)?;
            while let (QUANTIZATION_TABLES, [header, steps @ ..]) = (marker, body) {
                let width = if header >> 4 == 0 { 1 } else { 2 };
                let (steps, later) = steps.split_at_checked(64 * width)?;
                if let Some(table) = tables.get_mut(usize::from(header & 15)) {
                    *table = Some(in_rows(steps, width));
                }
                body = later;
            }
            rest = next;
        }
        let brightness = tables[0]?;
        Some(Self([brightness, tables[1].unwrap_or(brightness)]))
    }

    /// The finer of each two steps.
    pub fn finest(self, other: Self) -> Self {
        Self(array::from_fn(|table| array::from_fn(|at| self.0[table][at].min(other.0[table][at]))))
    }

    /// Steps half as large.
    pub fn halved(self) -> Self {
        Self(self.0.map(|table| table.map(|step| step.div_ceil(2))))
    }

    /// The image without its alpha as a JPEG file with these steps, and with colour at full resolution.
    pub fn encode(self, image: &Image) -> Result<Vec<u8>, EncodeError> {
        let [brightness, color] = self.0.map(|table| QuantizationTableType::Custom(Box::new(table.map(u16::from))));
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, 100);
        encoder.set_quantization_tables(brightness, color);
        write(encoder, image)?;
        Ok(file)
    }
}

/// The image without its alpha as a JPEG file that is marked as compiled. `quality` is from 1 to 100.
pub fn encode_jpeg_page(image: &Image, quality: u8) -> Result<Vec<u8>, EncodeError> {
    let mut file = Vec::new();
    // Black between the sprites would ring into any of them that shares its block.
    write(Encoder::new(&mut file, quality), &image.filled())?;
    file.splice(mark::JPEG_HEADER_BYTES..mark::JPEG_HEADER_BYTES, mark::JPEG.iter().copied());
    Ok(file)
}

/// Colour stays at full resolution, since halving it would mix neighbours in an atlas.
fn write(mut encoder: Encoder<&mut Vec<u8>>, image: &Image) -> Result<(), EncodeError> {
    let [width, height] = [image.width(), image.height()].map(u16::try_from);
    encoder.set_sampling_factor(SamplingFactor::F_1_1);
    encoder.set_optimized_huffman_tables(true);
    encoder.encode(image.bytes(), width.map_err(failed)?, height.map_err(failed)?, ColorType::Rgba).map_err(failed)
}

/// A file lists a table's steps along the diagonals, back and forth, each in `width` bytes.
fn in_rows(steps: &[u8], width: usize) -> [u8; 64] {
    let mut places: [usize; 64] = array::from_fn(|place| place);
    places.sort_by_key(|place| {
        let (row, column) = (place / 8, place % 8);
        (row + column, if (row + column) % 2 == 0 { column } else { row })
    });
    let mut table = [1; 64];
    for (place, step) in places.into_iter().zip(steps.chunks_exact(width)) {
        table[place] = match *step {
            [step] | [0, step] => step.max(1),
            _ => u8::MAX,
        };
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steps_that_are_written_are_read_back() {
        let steps = JpegSteps([array::from_fn(|at| at as u8 + 1), array::from_fn(|at| 200 - at as u8)]);
        let file = steps.encode(&Image::new(9, 9)).unwrap();
        assert_eq!(JpegSteps::of(&file), Some(steps));
        assert!((0..40).all(|length| JpegSteps::of(&file[..length]).is_none()));
    }
}
