//! The four ways in which planes of samples are stored.

use zlib_rs::{InflateConfig, ReturnCode};

use crate::error::Cause;
use crate::header::Header;
use crate::pixels::Rect;
use crate::reader::{Parsed, Reader};

/// No stream of these kinds decodes to more than so many times its length.
const MOST_RLE_GROWTH: usize = 64;
const MOST_ZIP_GROWTH: usize = 1032;

/// Planes of one size that are stored together: one of a layer, or all of the merged image.
#[derive(Clone, Copy)]
pub(crate) struct StoredPlanes<'a> {
    /// The code of the compression, and then the samples.
    pub(crate) data: &'a [u8],
    pub(crate) bounds: Rect,
    pub(crate) count: usize,
}

impl StoredPlanes<'_> {
    /// The first `wanted` planes, with a byte for each sample.
    pub(crate) fn decode(self, wanted: usize, header: &Header) -> Parsed<Vec<Vec<u8>>> {
        if self.bounds.is_empty() {
            return Ok(vec![Vec::new(); wanted]);
        }
        let (mut data, row_bytes) = (Reader(self.data), self.bounds.width() as usize * header.sample_bytes);
        let (rows, plane_bytes) = (self.bounds.height() as usize, self.bounds.area() * header.sample_bytes);
        let high_bytes = |plane: &[u8]| plane.iter().step_by(header.sample_bytes).copied().collect();
        let planes = |bytes: &[u8]| Ok(bytes.chunks(plane_bytes).take(wanted).map(high_bytes).collect());
        match data.u16()? {
            0 => planes(data.bytes(plane_bytes.saturating_mul(wanted))?),
            1 => {
                let length_bytes = if header.is_psb { 4 } else { 2 };
                let mut lengths = Reader(data.bytes(rows * self.count * length_bytes)?);
                let mut bytes = allocate(plane_bytes.saturating_mul(wanted), data.0, MOST_RLE_GROWTH)?;
                for row in bytes.chunks_mut(row_bytes) {
                    let length = if header.is_psb { lengths.length(false)? } else { lengths.u16()?.into() };
                    unpack_bits(Reader(data.bytes(length)?), row)?;
                }
                planes(&bytes)
            }
            compression @ (2 | 3) => {
                let mut bytes = allocate(plane_bytes.saturating_mul(wanted), data.0, MOST_ZIP_GROWTH)?;
                let length = bytes.len();
                match zlib_rs::decompress_slice(&mut bytes, data.0, InflateConfig::default()) {
                    (written, ReturnCode::Ok) if written.len() == length => {}
                    (written, ReturnCode::BufError) if written.len() == length && wanted < self.count => {}
                    _ => return Err(Cause::Damaged("its compressed pixels are damaged")),
                }
                if compression == 3 {
                    bytes.chunks_mut(row_bytes).for_each(|row| undo_prediction(row, header.sample_bytes));
                }
                planes(&bytes)
            }
            _ => Err(Cause::Damaged("its pixels have an unknown compression")),
        }
    }
}

fn allocate(length: usize, stream: &[u8], most_growth: usize) -> Parsed<Vec<u8>> {
    if length / most_growth > stream.len() { Err(Cause::CutShort) } else { Ok(vec![0; length]) }
}

/// PackBits: a count, and then that many bytes, or one byte to repeat.
fn unpack_bits(mut packed: Reader, mut row: &mut [u8]) -> Parsed<()> {
    const OVERRUN: Cause = Cause::Damaged("a run of pixels leaves its row");
    while !row.is_empty() {
        match packed.u8()? {
            count @ ..128 => {
                let literal = packed.bytes(usize::from(count) + 1)?;
                row.split_off_mut(..literal.len()).ok_or(OVERRUN)?.copy_from_slice(literal);
            }
            128 => {}
            count => row.split_off_mut(..257 - usize::from(count)).ok_or(OVERRUN)?.fill(packed.u8()?),
        }
    }
    Ok(())
}

/// Each sample is stored as its difference from the one before.
fn undo_prediction(row: &mut [u8], sample_bytes: usize) {
    let mut sum = 0u16;
    for sample in row.chunks_mut(sample_bytes) {
        sum = sum.wrapping_add(sample.iter().fold(0, |value, &byte| value << 8 | u16::from(byte)));
        sample.copy_from_slice(&sum.to_be_bytes()[2 - sample_bytes..]);
    }
}
