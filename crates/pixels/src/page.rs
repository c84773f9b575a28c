//! One map of an atlas's page, from its file to the mip levels that a device samples.

use crate::{BasisFormat, BlockFormat, BlockTexture, Content, DecodeError, Image, TextureFile, decode_texels};

/// The block formats in which a page of this encoding can be sampled, with the one that loses least first. A plain image
/// has none.
pub fn block_formats_of(encoding: &str) -> impl Iterator<Item = BlockFormat> + use<> {
    let transcoded = BasisFormat::from_name(encoding).into_iter().flat_map(BasisFormat::targets);
    BlockFormat::from_name(encoding).into_iter().chain(transcoded)
}

/// How well an encoding suits a device. The best is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suitability {
    /// The device samples the stored blocks.
    Blocks,
    /// It is Basis, and the device samples blocks that it can be transcoded to.
    Transcoded,
    /// It is a plain image.
    Image,
    /// Its blocks have to be decoded in software.
    Decoded,
}

impl Suitability {
    /// For an encoding as a manifest names it. `is_sampled` says whether the device has any of its [`block_formats_of`].
    pub fn of(encoding: &str, is_sampled: bool) -> Self {
        match (BlockFormat::from_name(encoding), BasisFormat::from_name(encoding), is_sampled) {
            (Some(_), _, true) => Self::Blocks,
            (_, Some(_), true) => Self::Transcoded,
            (None, None, _) => Self::Image,
            _ => Self::Decoded,
        }
    }
}

/// What a page's file holds.
#[derive(Debug)]
pub enum PageTexels {
    /// A plain image.
    Pixels(Image),
    /// A KTX2, KTX or DDS file.
    Compressed(TextureFile),
}

impl PageTexels {
    /// Reads a file in any encoding that Marquetry writes.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        if BlockTexture::is_container(bytes) {
            TextureFile::parse(bytes).map(Self::Compressed)
        } else {
            decode_texels(bytes).map(Self::Pixels)
        }
    }

    /// The width and height of the first level.
    pub fn size(&self) -> [u32; 2] {
        match self {
            Self::Pixels(image) => [image.width(), image.height()],
            Self::Compressed(texture) => texture.size(),
        }
    }

    /// The first level and `mips` more, in a format that the manifest says the file has or can be transcoded to.
    pub fn into_blocks(self, stated: BlockFormat, mips: u32) -> Result<Vec<Vec<u8>>, DecodeError> {
        match if let Self::Compressed(texture) = self { texture.into_blocks(stated) } else { None } {
            Some(mut texture) if texture.levels.len() > mips as usize => {
                texture.levels.truncate(1 + mips as usize);
                Ok(texture.levels)
            }
            _ => Err(DecodeError::Texture(format!("the manifest says {} with {mips} mip levels", stated.name()))),
        }
    }

    /// The first level and `mips` more, as RGBA. Those that the file lacks are made.
    pub fn into_pixels(self, mips: u32, content: Content, is_premultiplied: bool) -> Result<Vec<Image>, DecodeError> {
        let mut levels = match self {
            Self::Pixels(image) => vec![image],
            Self::Compressed(texture) => {
                let levels = (0..=texture.mips().min(mips as usize)).map(|level| texture.decode(level));
                levels.collect::<Result<_, _>>()?
            }
        };
        while let Some(above) = levels.last().filter(|_| levels.len() <= mips as usize) {
            levels.push(if is_premultiplied { halved_premultiplied(above) } else { above.halved(content) });
        }
        Ok(levels)
    }
}

fn halved_premultiplied(image: &Image) -> Image {
    let mut straight = image.clone();
    straight.unpremultiply();
    let mut half = straight.halved(Content::Color);
    half.premultiply();
    half
}
