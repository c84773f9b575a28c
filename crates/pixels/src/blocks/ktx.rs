//! The KTX2 container, with no supercompression.

use ktx2::{Format, Header, LevelIndex};

use super::{BlockFormat, BlockTexture, unreadable};
use crate::DecodeError;

/// Each format, and whether it is sRGB.
const FORMATS: [(BlockFormat, bool, Format); 10] = [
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
];

pub(super) fn parse(bytes: &[u8]) -> Result<BlockTexture, DecodeError> {
    // The library's reader also takes the data format descriptor apart, which is not needed, and panics on damage to it.
    let cut_short = || unreadable("it is cut short");
    let (header, rest) = bytes.split_first_chunk().ok_or_else(cut_short)?;
    let header = Header::from_bytes(header).map_err(unreadable)?;
    if header.supercompression_scheme.is_some() || header.pixel_depth.max(header.layer_count).max(header.face_count) > 1
    {
        return Err(unreadable("it is supercompressed, or is not one flat texture"));
    }
    let known = FORMATS.iter().find(|&&(.., named)| header.format == Some(named));
    let &(format, srgb, _) = known.ok_or_else(|| unreadable("its format is none of BC1, BC3, BC5, BC7 and ETC2"))?;
    let size = [header.pixel_width, header.pixel_height];
    let mut texture = BlockTexture::for_levels(format, srgb, size, header.level_count)?;
    let entries = rest.as_chunks().0.get(..header.level_count.max(1) as usize).ok_or_else(cut_short)?;
    for (index, level) in entries.iter().map(LevelIndex::from_bytes).enumerate() {
        let length = texture.bytes_of(index);
        if level.byte_length != length as u64 {
            return Err(unreadable(format_args!("level {index} has the wrong length")));
        }
        let blocks = usize::try_from(level.byte_offset).ok().and_then(|start| bytes.get(start..)?.get(..length));
        texture.levels.push(blocks.ok_or_else(cut_short)?.to_vec());
    }
    Ok(texture)
}

#[cfg(feature = "compress")]
impl BlockTexture {
    /// The texture as a KTX2 file, marked as compiled. The file says whether colour is `premultiplied`.
    pub fn to_ktx2(&self, premultiplied: bool) -> Result<Vec<u8>, crate::EncodeError> {
        use ktx2::{Index, dfd};

        use crate::{EncodeError, mark};

        let known = FORMATS.iter().find(|&&(format, srgb, _)| (format, srgb) == (self.format, self.srgb));
        let &(.., format) = known.ok_or_else(|| EncodeError(format!("{:?} cannot be sRGB", self.format)))?;
        let (basic, type_size) = dfd::Basic::from_format_with(format, premultiplied, None, None, None)
            .map_err(|error| EncodeError(error.to_string()))?;
        let descriptor = dfd::Block::Basic(basic).to_vec();

        // The header and the index of levels are filled in once all places are known.
        let mut file = vec![0; Header::LENGTH + self.levels.len() * LevelIndex::LENGTH];
        let dfd_byte_offset = file.len() as u32;
        file.extend((4 + descriptor.len() as u32).to_le_bytes().into_iter().chain(descriptor));
        let kvd_byte_offset = file.len() as u32;
        file.extend((mark::KTX2.len() as u32).to_le_bytes().iter().chain(mark::KTX2));
        let index = Index {
            dfd_byte_offset,
            dfd_byte_length: kvd_byte_offset - dfd_byte_offset,
            kvd_byte_offset,
            kvd_byte_length: file.len() as u32 - kvd_byte_offset,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        };
        file.resize(file.len().next_multiple_of(self.format.block_bytes()), 0);
        for (level, blocks) in self.levels.iter().enumerate().rev() {
            let (byte_offset, byte_length) = (file.len() as u64, blocks.len() as u64);
            let entry = LevelIndex { byte_offset, byte_length, uncompressed_byte_length: byte_length };
            file[Header::LENGTH + level * LevelIndex::LENGTH..][..LevelIndex::LENGTH]
                .copy_from_slice(&entry.as_bytes());
            file.extend_from_slice(blocks);
        }
        let header = Header {
            format: Some(format),
            type_size,
            pixel_width: self.width,
            pixel_height: self.height,
            pixel_depth: 0,
            layer_count: 0,
            face_count: 1,
            level_count: self.levels.len() as u32,
            supercompression_scheme: None,
            index,
        };
        file[..Header::LENGTH].copy_from_slice(&header.as_bytes());
        Ok(file)
    }
}
