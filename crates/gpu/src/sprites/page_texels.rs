//! One map of one page, from its file to the bytes of each mip level.

use marquetry_pixels::{BlockFormat, BlockTexture, Content, DecodeError, Image, decode_still};

use super::SpriteError;

/// One map of one page, as the caller has it.
pub(super) enum PageData<'a> {
    File(Vec<u8>),
    Pixels(&'a Image),
}

/// Gives what the manifest calls by this name.
pub(super) type Fetch<'f, 'a> = &'f mut dyn FnMut(&str) -> Result<PageData<'a>, SpriteError>;

pub(super) enum PageTexels {
    Pixels(Image),
    Blocks(BlockTexture),
}

impl PageTexels {
    pub(super) fn read(file: &str, data: PageData, stated: [u32; 2]) -> Result<Self, SpriteError> {
        let undecodable = |cause| SpriteError::Decode { file: file.into(), cause };
        let check = |found: [u32; 2]| {
            if found == stated { Ok(()) } else { Err(SpriteError::PageSize { file: file.into(), found, stated }) }
        };
        match data {
            PageData::Pixels(image) => check([image.width(), image.height()]).map(|()| Self::Pixels(image.clone())),
            PageData::File(bytes) if BlockTexture::is_container(&bytes) => {
                let texture = BlockTexture::parse(&bytes).map_err(undecodable)?;
                check([texture.width, texture.height]).map(|()| Self::Blocks(texture))
            }
            PageData::File(bytes) => {
                let canvas = decode_still(&bytes).map_err(undecodable)?;
                let whole = canvas.rect();
                check([whole.width, whole.height]).map(|()| Self::Pixels(canvas.into_crop(whole)))
            }
        }
    }

    /// The levels as the file has them, which must be as the manifest says.
    pub(super) fn into_blocks(self, file: &str, stated: BlockFormat, mips: u32) -> Result<Vec<Vec<u8>>, SpriteError> {
        match self {
            Self::Blocks(mut texture) if texture.format == stated && texture.levels.len() > mips as usize => {
                texture.levels.truncate(1 + mips as usize);
                Ok(texture.levels)
            }
            _ => {
                let cause = format!("the manifest says {} with {mips} mip levels", stated.name());
                Err(SpriteError::Decode { file: file.into(), cause: DecodeError::Texture(cause) })
            }
        }
    }

    /// The levels as RGBA. Those that the file lacks are made.
    pub(super) fn into_pixels(self, mips: u32, content: Content, is_premultiplied: bool) -> Vec<Image> {
        let mut levels = match self {
            Self::Pixels(image) => vec![image],
            Self::Blocks(texture) => (0..=mips as usize).map_while(|level| texture.decode(level)).collect(),
        };
        while let Some(above) = levels.last().filter(|_| levels.len() <= mips as usize) {
            levels.push(if is_premultiplied { halved_premultiplied(above) } else { above.halved(content) });
        }
        levels
    }
}

fn halved_premultiplied(image: &Image) -> Image {
    let mut straight = image.clone();
    straight.unpremultiply();
    let mut half = straight.halved(Content::Color);
    half.premultiply();
    half
}
