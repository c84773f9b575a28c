//! How one map of a page is stored, as the manifest states it, and the way back to its texels.

use marquetry_atlas::Page;
use marquetry_pixels::{
    BasisFormat, BlockFormat, BlockTexture, Canvas, DecodeError, Format, TextureFile, decode_still,
};

use crate::model::COLOR;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Encoding {
    /// Any lossless image.
    Exact,
    Palette,
    Jpeg,
    LossyWebp,
    Blocks(BlockFormat),
    Basis(BasisFormat),
}

impl Encoding {
    /// What the manifest says of one of the page's maps.
    pub(crate) fn of(page: &Page, map: &str) -> Self {
        page.encodings.get(map).map_or(Self::Exact, |name| Self::from_name(name))
    }

    /// That of a lossy image, from its first bytes.
    pub(crate) fn of_lossy_image(head: &[u8]) -> Self {
        match Format::of(head) {
            Some(Format::Jpeg) => Self::Jpeg,
            Some(Format::WebP) => Self::LossyWebp,
            _ => Self::Palette,
        }
    }

    pub(crate) fn from_name(name: &str) -> Self {
        let image = [Self::Palette, Self::Jpeg, Self::LossyWebp].into_iter().find(|image| image.name() == Some(name));
        let others = BlockFormat::from_name(name).map(Self::Blocks).or(BasisFormat::from_name(name).map(Self::Basis));
        image.or(others).unwrap_or(Self::Exact)
    }

    fn name(self) -> Option<&'static str> {
        match self {
            Self::Exact => None,
            Self::Palette => Some("png8"),
            Self::Jpeg => Some("jpeg"),
            Self::LossyWebp => Some("webp"),
            Self::Blocks(format) => Some(format.name()),
            Self::Basis(format) => Some(format.name()),
        }
    }

    /// Says in the manifest that the map is stored so.
    pub(crate) fn state(self, page: &mut Page, map: &str) {
        page.encodings.extend(self.name().map(|name| (map.into(), name.into())));
    }

    /// The format that a GPU holds it in. Whatever Basis is transcoded to has the blocks and the bytes of BC7.
    fn on_the_gpu(self) -> Option<BlockFormat> {
        match self {
            Self::Blocks(format) => Some(format),
            Self::Basis(_) => Some(BlockFormat::Bc7),
            _ => None,
        }
    }

    /// Whether it is compressed in blocks, in a file that holds mip levels too.
    pub(crate) fn has_blocks(self) -> bool {
        self.on_the_gpu().is_some()
    }

    /// The side of its blocks, or 1.
    pub(crate) fn block_side(self) -> u32 {
        self.on_the_gpu().map_or(1, BlockFormat::block_side)
    }

    /// Whether a clear texel shows nothing, whatever else its block holds. Premultiplied, its colour would show too.
    pub(crate) fn keeps_clear(self, is_premultiplied: bool) -> bool {
        match self {
            Self::Blocks(BlockFormat::Bc1) => true,
            Self::Blocks(format) => !format.is_astc() && !is_premultiplied,
            other => !other.has_blocks(),
        }
    }

    pub(crate) fn has_two_channels(self) -> bool {
        self.on_the_gpu().is_some_and(BlockFormat::has_two_channels)
    }

    fn gpu_bytes(self, size @ [width, height]: [u32; 2]) -> u64 {
        self.on_the_gpu().map_or(4 * u64::from(width) * u64::from(height), |format| format.level_bytes(size) as u64)
    }
}

/// The value of `--texture` that gives a page like this one.
pub(crate) fn texture_name(page: &Page) -> String {
    let extension = || page.images.get(COLOR)?.rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
    page.encodings.get(COLOR).cloned().or_else(extension).unwrap_or_default()
}

/// The GPU memory that all maps of the page take, with their mip levels.
pub(crate) fn gpu_bytes(page: &Page) -> u64 {
    let last = u32::from(page.mips).min(page.size[0].max(page.size[1]).max(1).ilog2());
    let levels = || (0..=last).map(|level| page.size.map(|side| (side >> level).max(1)));
    page.images.keys().flat_map(|map| levels().map(|size| Encoding::of(page, map).gpu_bytes(size))).sum()
}

/// Why a page's file is not stored as the manifest says, if it is not.
pub(crate) fn mismatch(bytes: &[u8], page: &Page, map: &str) -> Option<String> {
    let stated = Some(Encoding::of(page, map)).filter(|stated| stated.has_blocks())?.name()?;
    let is_right = TextureFile::parse(bytes).is_ok_and(|file| file.name() == stated && file.mips() >= page.mips.into());
    (!is_right).then(|| format!("is not {stated} with {} mip levels, as the manifest says; pack again", page.mips))
}

/// The first level of a page's file, of any kind.
pub(crate) fn decode(bytes: &[u8]) -> Result<Canvas, DecodeError> {
    if !BlockTexture::is_container(bytes) {
        return decode_still(bytes);
    }
    Ok(Canvas::from_image(&TextureFile::parse(bytes)?.decode(0)?))
}
