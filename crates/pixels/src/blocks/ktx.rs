//! The KTX2 container.

#[cfg(feature = "compress")]
mod writing;

use std::io::Read;

use ktx2::{Format, Header, LevelIndex, SupercompressionScheme};

#[cfg(feature = "cpp-encoders")]
pub(super) use self::writing::Ktx2Content;
#[cfg(feature = "compress")]
pub use self::writing::Ktx2Options;
use super::{BlockFormat, BlockTexture, check_size, unreadable};
use crate::DecodeError;

/// Each format, and whether it is sRGB.
const FORMATS: [(BlockFormat, bool, Format); 16] = [
    (BlockFormat::Bc1, false, Format::BC1_RGBA_UNORM_BLOCK),
    (BlockFormat::Bc1, true, Format::BC1_RGBA_SRGB_BLOCK),
    (BlockFormat::Bc3, false, Format::BC3_UNORM_BLOCK),
    (BlockFormat::Bc3, true, Format::BC3_SRGB_BLOCK),
    (BlockFormat::Bc5, false, Format::BC5_UNORM_BLOCK),
    (BlockFormat::Bc7, false, Format::BC7_UNORM_BLOCK),
    (BlockFormat::Bc7, true, Format::BC7_SRGB_BLOCK),
    (BlockFormat::Etc2Rgba, false, Format::ETC2_R8G8B8A8_UNORM_BLOCK),
    (BlockFormat::Etc2Rgba, true, Format::ETC2_R8G8B8A8_SRGB_BLOCK),
    (BlockFormat::EacRg, false, Format::EAC_R11G11_UNORM_BLOCK),
    (BlockFormat::Astc4x4, false, Format::ASTC_4x4_UNORM_BLOCK),
    (BlockFormat::Astc4x4, true, Format::ASTC_4x4_SRGB_BLOCK),
    (BlockFormat::Astc6x6, false, Format::ASTC_6x6_UNORM_BLOCK),
    (BlockFormat::Astc6x6, true, Format::ASTC_6x6_SRGB_BLOCK),
    (BlockFormat::Astc8x8, false, Format::ASTC_8x8_UNORM_BLOCK),
    (BlockFormat::Astc8x8, true, Format::ASTC_8x8_SRGB_BLOCK),
];

/// The header of a file with one flat texture of a sound size, and where each of its levels lies. There is at least one.
///
/// The library's reader also takes the data format descriptor apart, which is not needed, and panics on damage to it.
pub(super) fn read_index(bytes: &[u8]) -> Result<(Header, Vec<LevelIndex>), DecodeError> {
    let (header, rest) = bytes.split_first_chunk().ok_or_else(cut_short)?;
    let header = Header::from_bytes(header).map_err(unreadable)?;
    if header.pixel_depth.max(header.layer_count).max(header.face_count) > 1 {
        return Err(unreadable("it is not one flat texture"));
    }
    check_size([header.pixel_width, header.pixel_height], header.level_count)?;
    let entries = rest.as_chunks().0.get(..header.level_count.max(1) as usize).ok_or_else(cut_short)?;
    let levels: Vec<LevelIndex> = entries.iter().map(LevelIndex::from_bytes).collect();
    let parts = levels.iter().map(|level| (level.byte_offset, level.byte_length));
    let mut parts = parts.chain([(header.index.sgd_byte_offset, header.index.sgd_byte_length)]);
    match parts.all(|(offset, length)| offset.saturating_add(length) <= bytes.len() as u64) {
        true => Ok((header, levels)),
        false => Err(cut_short()),
    }
}

pub(super) fn parse(bytes: &[u8]) -> Result<BlockTexture, DecodeError> {
    let (header, levels) = read_index(bytes)?;
    let known = FORMATS.iter().find(|&&(.., named)| header.format == Some(named));
    let &(format, srgb, _) = known.ok_or_else(|| unreadable(super::UNKNOWN_FORMAT))?;
    let size = [header.pixel_width, header.pixel_height];
    let mut texture = BlockTexture::for_levels(format, srgb, size, header.level_count)?;
    for (index, level) in levels.iter().enumerate() {
        let (stored, length) =
            (&bytes[level.byte_offset as usize..][..level.byte_length as usize], texture.bytes_of(index));
        let blocks = match header.supercompression_scheme {
            None => stored.to_vec(),
            Some(SupercompressionScheme::Zstandard) => decompress(stored, length)?,
            Some(_) => return Err(unreadable("it is supercompressed, and not with Zstandard")),
        };
        if blocks.len() != length {
            return Err(unreadable(format_args!("level {index} has the wrong length")));
        }
        texture.levels.push(blocks);
    }
    Ok(texture)
}

/// Reads one byte more than `length` at most, which is enough to tell a level that is too long.
fn decompress(frame: &[u8], length: usize) -> Result<Vec<u8>, DecodeError> {
    let (decoder, mut blocks) = (ruzstd::StreamingDecoder::new(frame).map_err(unreadable)?, Vec::new());
    decoder.take(length as u64 + 1).read_to_end(&mut blocks).map_err(unreadable)?;
    Ok(blocks)
}

fn cut_short() -> DecodeError {
    unreadable("it is cut short")
}
