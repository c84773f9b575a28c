//! Reading Basis Universal textures from KTX2 files.

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use ktx2::SupercompressionScheme;

use super::{BlockFormat, BlockTexture, ktx, level_size, unreadable};
use crate::{DecodeError, Image};

/// One of the two codecs of Basis Universal. Both have blocks of 4 x 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BasisFormat {
    /// Nearly as close as BC7 or ASTC, in as many bytes before Zstandard.
    Uastc,
    /// Rough, and far smaller. Its blocks come from codebooks that the whole texture shares.
    Etc1s,
}

impl BasisFormat {
    /// What a manifest calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Uastc => "uastc",
            Self::Etc1s => "etc1s",
        }
    }

    /// The one with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Uastc, Self::Etc1s].into_iter().find(|format| format.name() == name)
    }

    /// The block formats that it is worth transcoding to, with the one that loses least first.
    pub fn targets(self) -> [BlockFormat; 3] {
        match self {
            Self::Uastc => [BlockFormat::Astc4x4, BlockFormat::Bc7, BlockFormat::Etc2Rgba],
            Self::Etc1s => [BlockFormat::Etc2Rgba, BlockFormat::Bc7, BlockFormat::Astc4x4],
        }
    }
}

/// A KTX2 file in a [`BasisFormat`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BasisTexture {
    /// Its codec.
    pub format: BasisFormat,
    /// The width of the first level.
    pub width: u32,
    /// The height of the first level.
    pub height: u32,
    /// How many mip levels it holds below the first.
    pub mips: usize,
    file: Vec<u8>,
}

impl BasisTexture {
    /// Basis is the one kind of KTX2 file that names no format of Vulkan's.
    pub(super) fn is_basis(bytes: &[u8]) -> bool {
        ktx::read_index(bytes).is_ok_and(|(header, _)| header.format.is_none())
    }

    /// Reads the file's header and codebooks. Damage within a level shows only when that level is decoded.
    pub fn parse(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (header, levels) = ktx::read_index(bytes)?;
        let size @ [width, height] = [header.pixel_width, header.pixel_height];
        // The transcoder would allocate whatever a level says that it takes.
        let is_overstated = |(level, entry): (usize, &ktx2::LevelIndex)| {
            entry.uncompressed_byte_length != BlockFormat::Astc4x4.level_bytes(level_size(size, level)) as u64
        };
        if header.supercompression_scheme == Some(SupercompressionScheme::Zstandard)
            && levels.iter().enumerate().any(is_overstated)
        {
            return Err(unreadable("a level has the wrong length"));
        }
        let format = match Transcoder::new(bytes).map(|transcoder| transcoder.source_format()) {
            Ok(SourceFormat::UastcLdr) => BasisFormat::Uastc,
            Ok(SourceFormat::Etc1s) => BasisFormat::Etc1s,
            _ => return Err(unreadable("it is damaged, or is neither UASTC nor ETC1S")),
        };
        Ok(Self { format, width, height, mips: levels.len() - 1, file: bytes.into() })
    }

    /// One level as pixels, if it is there and whole.
    pub fn decode(&self, level: usize) -> Option<Image> {
        let [width, height] = level_size([self.width, self.height], level);
        Image::from_bytes(width, height, self.level_as(level, TargetFormat::Rgba32)?)
    }

    /// All levels in one of its format's [`targets`](BasisFormat::targets), if they are whole. The result does not say
    /// whether it is sRGB.
    pub fn transcode(&self, format: BlockFormat) -> Option<BlockTexture> {
        let target = match format {
            BlockFormat::Astc4x4 => TargetFormat::Astc4x4Rgba,
            BlockFormat::Bc7 => TargetFormat::Bc7Rgba,
            BlockFormat::Etc2Rgba => TargetFormat::Etc2Rgba,
            _ => return None,
        };
        let levels = (0..=self.mips).map(|level| self.level_as(level, target)).collect::<Option<_>>()?;
        Some(BlockTexture { format, srgb: false, is_bottom_up: false, width: self.width, height: self.height, levels })
    }

    fn level_as(&self, level: usize, target: TargetFormat) -> Option<Vec<u8>> {
        // Filtering colour across blocks would mix neighbours in an atlas.
        let flags = DecodeFlags::NO_ETC1S_CHROMA_FILTERING;
        Transcoder::new(&self.file).ok()?.transcode(level.try_into().ok()?, target, flags).ok()
    }
}
