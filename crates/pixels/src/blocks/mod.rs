//! Textures that a GPU samples compressed, in square blocks of texels.

#[cfg(feature = "cpp-encoders")]
mod astc;
mod basis;
#[cfg(feature = "cpp-encoders")]
mod basis_encoder;
#[cfg(feature = "compress")]
mod bc7;
#[cfg(feature = "compress")]
mod compress;
mod dds;
#[cfg(feature = "compress")]
mod eac;
#[cfg(feature = "compress")]
mod etc2;
mod file;
mod ktx;
mod ktx1;

use basisu::astc::{decode::decode_block_ldr8, unpack::unpack_block};
use block_compression::{BC7Settings, CompressionVariant, decode::decompress_blocks_as_rgba8};
use rayon::prelude::*;

#[cfg(feature = "cpp-encoders")]
pub use self::basis_encoder::{UastcOptions, encode_etc1s, encode_uastc};
pub use self::{
    basis::{BasisFormat, BasisTexture},
    file::TextureFile,
};
#[cfg(feature = "compress")]
pub use self::{compress::ASTC_QUALITY, ktx::Ktx2Options};
use crate::{CLEAR, DecodeError, Image, MAX_PIXELS, MAX_SIDE, Rgba, mark};

/// The texels of a block of 4 x 4, row by row.
type Block = [Rgba; 16];

const UNKNOWN_FORMAT: &str = "its format is none of BC1, BC3, BC5, BC7, ETC2 and ASTC 4x4, 6x6 and 8x8";
/// The texels in the largest block.
const MOST_TEXELS: usize = 64;
/// What a GPU shows for an ASTC block that breaks the format's rules.
const ASTC_ERROR_COLOR: Rgba = [255, 0, 255, 255];

/// A way of storing a square block of texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockFormat {
    /// Colour, with texels that are either opaque or transparent black.
    Bc1,
    /// Colour and alpha.
    Bc3,
    /// Two channels: a normal's X and Y.
    Bc5,
    /// Colour and alpha, closer than BC3 in as many bytes.
    Bc7,
    /// ETC2 colour with EAC alpha.
    Etc2Rgba,
    /// Two channels of EAC, called RG11: a normal's X and Y.
    EacRg,
    /// Colour and alpha in ASTC, at a byte a texel.
    Astc4x4,
    /// The same at 0.44 bytes a texel.
    Astc6x6,
    /// The same at 0.25 bytes a texel.
    Astc8x8,
}

impl BlockFormat {
    const ALL: [Self; 9] = [
        Self::Bc1,
        Self::Bc3,
        Self::Bc5,
        Self::Bc7,
        Self::Etc2Rgba,
        Self::EacRg,
        Self::Astc4x4,
        Self::Astc6x6,
        Self::Astc8x8,
    ];

    /// What a manifest calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bc1 => "bc1",
            Self::Bc3 => "bc3",
            Self::Bc5 => "bc5",
            Self::Bc7 => "bc7",
            Self::Etc2Rgba => "etc2",
            Self::EacRg => "eac_rg",
            Self::Astc4x4 => "astc-4x4",
            Self::Astc6x6 => "astc-6x6",
            Self::Astc8x8 => "astc-8x8",
        }
    }

    /// The one with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    /// The bytes that a block takes.
    pub fn block_bytes(self) -> usize {
        if self == Self::Bc1 { 8 } else { 16 }
    }

    /// The width and height of a block, in texels.
    pub fn block_side(self) -> u32 {
        match self {
            Self::Bc1 | Self::Bc3 | Self::Bc5 | Self::Bc7 | Self::Etc2Rgba | Self::EacRg | Self::Astc4x4 => 4,
            Self::Astc6x6 => 6,
            Self::Astc8x8 => 8,
        }
    }

    /// The bytes that an image of this width and height takes.
    pub fn level_bytes(self, size: [u32; 2]) -> usize {
        let [across, down] = size.map(|side| side.div_ceil(self.block_side()) as usize);
        across.saturating_mul(down).saturating_mul(self.block_bytes())
    }

    /// Whether it holds only a normal's X and Y.
    pub fn has_two_channels(self) -> bool {
        matches!(self, Self::Bc5 | Self::EacRg)
    }

    /// Whether it is ASTC, with blocks of any size.
    pub fn is_astc(self) -> bool {
        matches!(self, Self::Astc4x4 | Self::Astc6x6 | Self::Astc8x8)
    }

    fn variant(self) -> Option<CompressionVariant> {
        match self {
            Self::Bc1 => Some(CompressionVariant::BC1),
            Self::Bc3 => Some(CompressionVariant::BC3),
            Self::Bc5 => Some(CompressionVariant::BC5),
            Self::Bc7 => Some(CompressionVariant::BC7(BC7Settings::alpha_basic())),
            _ => None,
        }
    }

    /// The texels of any block, row by row. ASTC rounds colour in sRGB otherwise than linear data.
    fn decode_any(self, bytes: &[u8], srgb: bool) -> [Rgba; MOST_TEXELS] {
        let (mut texels, side) = ([CLEAR; MOST_TEXELS], self.block_side());
        if !self.is_astc() {
            texels[..16].copy_from_slice(&self.decode(bytes));
            return texels;
        }
        let unpacked = bytes.first_chunk().and_then(|bytes| unpack_block(bytes, side, side));
        let decoded = unpacked.and_then(|block| decode_block_ldr8(&block, side, side, srgb, &mut texels));
        decoded.map_or([ASTC_ERROR_COLOR; MOST_TEXELS], |()| texels)
    }

    /// A block of any format but ASTC.
    fn decode(self, bytes: &[u8]) -> Block {
        let mut block = [CLEAR; 16];
        if let Some(variant) = self.variant() {
            decompress_blocks_as_rgba8(variant, 4, 4, bytes, block.as_flattened_mut());
        } else if self == Self::EacRg {
            // A half is laid out as ETC2's alpha is. The library's own RG11 decoder reads its indices in the wrong order.
            for (channel, half) in bytes.chunks(8).enumerate() {
                let mut words = [0; 16];
                texture2ddecoder::decode_etc2_a8_block(half, &mut words);
                block.iter_mut().zip(words).for_each(|(texel, word)| texel[channel] = word.to_le_bytes()[3]);
            }
        } else {
            let mut words = [0; 16];
            texture2ddecoder::decode_etc2_rgba8_block(bytes, &mut words);
            block = words.map(u32::to_le_bytes).map(|[b, g, r, a]| [r, g, b, a]);
        }
        if self.has_two_channels() { block.map(with_z) } else { block }
    }
}

fn with_z([x, y, ..]: Rgba) -> Rgba {
    let square = |level: u8| (f32::from(level) / 127.5 - 1.0).powi(2);
    let z = (1.0 - square(x) - square(y)).max(0.0).sqrt();
    [x, y, (127.5 + 127.5 * z).round() as u8, u8::MAX]
}

/// The content of a KTX2, KTX or DDS file that a GPU can sample as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockTexture {
    /// How its blocks are stored.
    pub format: BlockFormat,
    /// Whether it holds colour in sRGB, and not linear data.
    pub srgb: bool,
    /// Whether its levels start with the picture's last row. Only KTX 1 files say so here.
    pub is_bottom_up: bool,
    /// The width of the first level.
    pub width: u32,
    /// The height of the first level.
    pub height: u32,
    /// The blocks of each mip level, row by row. The largest level comes first, and there is at least one.
    pub levels: Vec<Vec<u8>>,
}

impl BlockTexture {
    /// Whether a file's first bytes, of which 12 are enough, are those of KTX2, KTX or DDS.
    pub fn is_container(head: &[u8]) -> bool {
        mark::is_container(head)
    }

    /// Reads a KTX2, KTX or DDS file with one flat texture in a [`BlockFormat`]. Every level has the length that it should.
    pub fn parse(bytes: &[u8]) -> Result<Self, DecodeError> {
        match bytes {
            _ if bytes.starts_with(mark::DDS_MAGIC) => dds::parse(bytes),
            _ if bytes.starts_with(mark::KTX1_MAGIC) => ktx1::parse(bytes),
            _ => ktx::parse(bytes),
        }
    }

    /// A texture with no levels yet, if one of this size may have so many.
    fn for_levels(format: BlockFormat, srgb: bool, [width, height]: [u32; 2], count: u32) -> Result<Self, DecodeError> {
        check_size([width, height], count)?;
        Ok(Self { format, srgb, is_bottom_up: false, width, height, levels: Vec::new() })
    }

    fn size_of(&self, level: usize) -> [u32; 2] {
        level_size([self.width, self.height], level)
    }

    fn bytes_of(&self, level: usize) -> usize {
        self.format.level_bytes(self.size_of(level))
    }

    /// One level as upright pixels, if it is there and whole. A two-channel normal map gets its Z back, and is opaque.
    pub fn decode(&self, level: usize) -> Option<Image> {
        let bytes = self.levels.get(level).filter(|bytes| bytes.len() == self.bytes_of(level))?;
        let [width, height] = self.size_of(level);
        let mut image = Image::new(width, height);
        let (width, side, block_bytes) = (width as usize, self.format.block_side() as usize, self.format.block_bytes());
        let bands =
            image.pixels_mut().par_chunks_mut(side * width).zip(bytes.par_chunks(width.div_ceil(side) * block_bytes));
        bands.for_each(|(band, bytes)| {
            let blocks = bytes.chunks(block_bytes).map(|bytes| self.format.decode_any(bytes, self.srgb));
            for (column, block) in blocks.enumerate() {
                for (row, texels) in band.chunks_mut(width).zip(block.chunks(side)) {
                    row[side * column..].iter_mut().zip(texels).for_each(|(pixel, &texel)| *pixel = texel);
                }
            }
        });
        if self.is_bottom_up {
            image.flip();
        }
        Some(image)
    }
}

/// Fails unless a texture of this size may have so many levels.
fn check_size([width, height]: [u32; 2], levels: u32) -> Result<(), DecodeError> {
    if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(DecodeError::TooLarge(width, height));
    }
    if width.min(height) == 0 || levels > width.max(height).ilog2() + 1 {
        return Err(unreadable(format_args!("it states {levels} levels of {width}x{height}")));
    }
    Ok(())
}

fn level_size(size: [u32; 2], level: usize) -> [u32; 2] {
    size.map(|side| (side >> level.min(31)).max(1))
}

fn unreadable(cause: impl ToString) -> DecodeError {
    DecodeError::Texture(cause.to_string())
}
