//! Any file of compressed texels.

use super::{BasisTexture, BlockFormat, BlockTexture, unreadable};
use crate::{DecodeError, Image};

/// The content of a KTX2, KTX or DDS file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TextureFile {
    /// Blocks that a GPU samples as they are.
    Blocks(BlockTexture),
    /// Basis Universal, which becomes the blocks that a GPU has.
    Basis(BasisTexture),
}

impl TextureFile {
    /// Reads a file with one flat texture.
    pub fn parse(bytes: &[u8]) -> Result<Self, DecodeError> {
        match BasisTexture::is_basis(bytes) {
            true => BasisTexture::parse(bytes).map(Self::Basis),
            false => BlockTexture::parse(bytes).map(Self::Blocks),
        }
    }

    /// What a manifest calls its encoding.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Blocks(texture) => texture.format.name(),
            Self::Basis(texture) => texture.format.name(),
        }
    }

    /// The width and height of the first level.
    pub fn size(&self) -> [u32; 2] {
        match self {
            Self::Blocks(texture) => [texture.width, texture.height],
            Self::Basis(texture) => [texture.width, texture.height],
        }
    }

    /// How many mip levels it holds below the first.
    pub fn mips(&self) -> usize {
        match self {
            Self::Blocks(texture) => texture.levels.len().saturating_sub(1),
            Self::Basis(texture) => texture.mips,
        }
    }

    /// One level as pixels.
    pub fn decode(&self, level: usize) -> Result<Image, DecodeError> {
        let image = match self {
            Self::Blocks(texture) => texture.decode(level),
            Self::Basis(texture) => texture.decode(level),
        };
        image.ok_or_else(|| unreadable(format_args!("level {level} is missing or damaged")))
    }

    /// All levels upright in this format, if the file has them so or can be transcoded to it.
    pub fn into_blocks(self, format: BlockFormat) -> Option<BlockTexture> {
        match self {
            Self::Blocks(texture) => (texture.format == format && !texture.is_bottom_up).then_some(texture),
            Self::Basis(texture) => texture.transcode(format),
        }
    }
}
