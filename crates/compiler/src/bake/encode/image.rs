//! The encoding that suits one image, and its file.

use std::collections::HashSet;

use glam::UVec2;
use marquetry_gltf::{Filter, Sampler};
use marquetry_pixels::{Content, Image};

use crate::{
    bake::{atlas::resized, materials::is_lossy_file},
    model::Error,
    settings::{BakeSettings, ModelTexture},
    texture::{EncodeOptions, Encoding, PageImage, Texture},
};

const BLOCK: u32 = 4;
/// WebP holds one less than this, and Basis Universal no more.
const LONGEST_SIDE: u32 = 16_384;

/// How all materials together read an image.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ImageUse {
    as_color: bool,
    as_data: bool,
    has_mips: bool,
    is_blocky: bool,
}

impl ImageUse {
    /// A slot whose content is unknown may read either.
    pub(super) fn add(&mut self, content: Option<Content>, sampler: Sampler) {
        self.as_color |= content.is_none_or(|content| content == Content::Color);
        self.as_data |= content != Some(Content::Color);
        self.has_mips |= sampler.minify.is_none() || sampler.mipmap.is_some();
        self.is_blocky |= sampler.magnify == Some(Filter::Nearest);
    }
}

/// The file that `--texture` asks for. `None` if the image had better keep the one that it is `stored` in.
pub(super) fn encode_image(
    pixels: Image,
    stored: &[u8],
    used: ImageUse,
    asked: ModelTexture,
    settings: &BakeSettings,
) -> Result<Option<Vec<u8>>, Error> {
    let color_or_data = if used.as_data { Content::Data } else { Content::Color };
    // Lossy WebP and ETC1S smear hues over neighbouring texels, which nearest filtering shows one by one.
    let (texture, content) = match asked {
        ModelTexture::Webp if pixels.width().max(pixels.height()) >= LONGEST_SIDE => return Ok(None),
        ModelTexture::Webp if used.is_blocky || is_palette(&pixels, stored) => (Texture::Webp, Content::Data),
        ModelTexture::Webp => (Texture::Webp, color_or_data),
        // A KTX2 file is either sRGB or linear.
        _ if used.as_color && used.as_data || pixels.width().max(pixels.height()) > LONGEST_SIDE => return Ok(None),
        ModelTexture::Etc1s if !used.is_blocky => (Texture::Etc1s, color_or_data),
        _ => (Texture::Uastc, color_or_data),
    };
    let options =
        EncodeOptions { quality: settings.quality, effort: settings.effort, zstd: true, ..Default::default() };
    let encoding = (texture.encoder().encoding)(content, &options);
    let levels = if texture == Texture::Webp { vec![pixels] } else { levels(pixels, content, used) };
    // Told that colour is premultiplied, lossy WebP keeps what is under alpha 0, which an opaque material shows.
    let is_premultiplied = encoding == Encoding::LossyWebp;
    let page = PageImage { levels: &levels, content, encoding, is_premultiplied, options };
    let file = (texture.encoder().write)(&page, &|band| Ok(band.encode()?))?;
    let gains_nothing = texture == Texture::Webp && is_lossy_file(stored) && file.len() >= stored.len();
    Ok((!gains_nothing).then_some(file))
}

/// Whether an image is a few flat colours, each of which may fill whole faces. Loss would tint those and save nothing.
fn is_palette(pixels: &Image, stored: &[u8]) -> bool {
    const MOST_BYTES: usize = 4096;
    const MOST_COLORS: usize = 256;
    stored.len() <= MOST_BYTES && pixels.pixels().iter().collect::<HashSet<_>>().len() <= MOST_COLORS
}

/// The image with sides of whole blocks, and its mip levels down to one texel if a sampler reads them.
fn levels(image: Image, content: Content, used: ImageUse) -> Vec<Image> {
    let size = [image.width(), image.height()];
    // Texels that show as squares have to stay equally large, so each becomes two or four.
    let repeated = |side: u32| [1, 2, 4].map(|times| side * times).into_iter().find(|side| side % BLOCK == 0);
    let whole = size.map(|side| {
        repeated(side).filter(|&side| used.is_blocky && side <= LONGEST_SIDE).unwrap_or(side.next_multiple_of(BLOCK))
    });
    let is_srgb = [0, 1, 2, 3].map(|channel| content == Content::Color && channel < 3);
    let mut levels = vec![if whole == size { image } else { resized(&image, whole.into(), is_srgb, used.is_blocky) }];
    while let Some(last) = levels.last().filter(|last| used.has_mips && last.pixels().len() > 1) {
        let half = (UVec2::new(last.width(), last.height()) / 2).max(UVec2::ONE);
        levels.push(resized(last, half, is_srgb, used.is_blocky));
    }
    levels
}
