//! The first KTX container, which is the one that Phaser and PixiJS read block formats from.

use super::{BlockFormat, BlockTexture, unreadable};
use crate::{DecodeError, mark};

const LITTLE_ENDIAN: u32 = 0x0403_0201;
const HEADER_BYTES: usize = 64;
/// The key and the value that say that rows run upward.
const BOTTOM_UP: &[u8] = b"KTXorientation\0S=r,T=u\0";

/// Each format's number in OpenGL. None is sRGB: engines for the web blend in sRGB, and want texels as they are stored.
const FORMATS: [(BlockFormat, u32); 9] = [
    (BlockFormat::Bc1, 0x83F1),
    (BlockFormat::Bc3, 0x83F3),
    (BlockFormat::Bc5, 0x8DBD),
    (BlockFormat::Bc7, 0x8E8C),
    (BlockFormat::Etc2Rgba, 0x9278),
    (BlockFormat::EacRg, 0x9272),
    (BlockFormat::Astc4x4, 0x93B0),
    (BlockFormat::Astc6x6, 0x93B4),
    (BlockFormat::Astc8x8, 0x93B7),
];

pub(super) fn parse(bytes: &[u8]) -> Result<BlockTexture, DecodeError> {
    let cut_short = || unreadable("it is cut short");
    let (header, rest) = bytes.split_at_checked(HEADER_BYTES).ok_or_else(cut_short)?;
    let words = header[mark::KTX1_MAGIC.len()..].as_chunks().0;
    let [order, _, _, _, number, _, width, height, depth, layers, faces, count, key_bytes] =
        std::array::from_fn(|index| u32::from_le_bytes(words[index]));
    if order != LITTLE_ENDIAN || depth.max(layers).max(faces) > 1 {
        return Err(unreadable("it is big-endian, or is not one flat texture"));
    }
    let known = FORMATS.iter().find(|&&(_, known)| known == number);
    let &(format, _) = known.ok_or_else(|| unreadable(super::UNKNOWN_FORMAT))?;
    let mut texture = BlockTexture::for_levels(format, false, [width, height], count)?;
    let (keys, mut rest) = rest.split_at_checked(key_bytes as usize).ok_or_else(cut_short)?;
    texture.is_bottom_up = keys.windows(BOTTOM_UP.len()).any(|pair| pair == BOTTOM_UP);
    for level in 0..count.max(1) as usize {
        let length = texture.bytes_of(level);
        let (stated, blocks) = rest.split_off(..4 + length).ok_or_else(cut_short)?.split_at(4);
        if stated != (length as u32).to_le_bytes() {
            return Err(unreadable(format_args!("level {level} has the wrong length")));
        }
        texture.levels.push(blocks.to_vec());
    }
    Ok(texture)
}

#[cfg(feature = "compress")]
impl BlockTexture {
    /// The texture as a KTX 1 file, marked as compiled. The file says neither that it is sRGB nor that it is premultiplied.
    pub fn to_ktx(&self) -> Vec<u8> {
        const GL_RG: u32 = 0x8227;
        const GL_RGBA: u32 = 0x1908;
        let number = FORMATS.iter().find(|&&(format, _)| format == self.format).map_or(0, |&(_, number)| number);
        let channels = if self.format.has_two_channels() { GL_RG } else { GL_RGBA };
        let mut keys = Vec::new();
        for pair in self.is_bottom_up.then_some(BOTTOM_UP).into_iter().chain([mark::KTX]) {
            keys.extend((pair.len() as u32).to_le_bytes().iter().chain(pair));
            keys.resize(keys.len().next_multiple_of(4), 0);
        }
        let (count, key_bytes) = (self.levels.len() as u32, keys.len() as u32);
        let words = [LITTLE_ENDIAN, 0, 1, 0, number, channels, self.width, self.height, 0, 0, 1, count, key_bytes];
        let mut file = [mark::KTX1_MAGIC, words.map(u32::to_le_bytes).as_flattened(), &keys].concat();
        for blocks in &self.levels {
            file.extend((blocks.len() as u32).to_le_bytes());
            file.extend_from_slice(blocks);
        }
        file
    }
}
