//! The encodings of pages. To add one, write its [`PageEncoder`] and list it here.

mod basis;
mod blocks;
mod encoding;
mod jpeg;
pub(crate) mod loss;
mod png;
mod webp;

use clap::ValueEnum;
pub(crate) use encoding::{Encoding, decode, gpu_bytes, mismatch, texture_name};
use marquetry_layout::Effort;
use marquetry_pixels::{Band, Content, Image};

use crate::model::Error;

/// An encoding of pages.
#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Texture {
    /// Lossless, and read everywhere
    #[default]
    Png,
    /// A PNG with 256 colours a page, for small downloads
    Png8,
    /// Lossless and smaller than PNG, or lossy with --quality
    Webp,
    /// Small downloads of opaque art
    #[value(alias = "jpg")]
    Jpeg,
    /// An eighth of the GPU memory, on desktops. Texels are either opaque or clear
    Bc1,
    /// A quarter of the GPU memory, on any desktop
    Bc3,
    /// A quarter of the GPU memory, on desktops and consoles. The closest block format
    Bc7,
    /// A quarter of the GPU memory, on any phone
    Etc2,
    /// A quarter of the GPU memory, on phones. Closer than etc2
    #[value(name = "astc-4x4")]
    Astc4x4,
    /// A ninth of the GPU memory, on phones
    #[value(name = "astc-6x6")]
    Astc6x6,
    /// A sixteenth of the GPU memory, on phones
    #[value(name = "astc-8x8")]
    Astc8x8,
    /// Basis Universal: a quarter of the GPU memory on any device, from one file
    Uastc,
    /// Basis Universal: the same from a far smaller and rougher file
    Etc1s,
}

impl Texture {
    pub(crate) fn encoder(self) -> &'static PageEncoder {
        match self {
            Self::Png => &png::PNG,
            Self::Png8 => &png::PNG8,
            Self::Webp => &webp::WEBP,
            Self::Jpeg => &jpeg::JPEG,
            Self::Bc1 => &blocks::BC1,
            Self::Bc3 => &blocks::BC3,
            Self::Bc7 => &blocks::BC7,
            Self::Etc2 => &blocks::ETC2,
            Self::Astc4x4 => &blocks::ASTC_4X4,
            Self::Astc6x6 => &blocks::ASTC_6X6,
            Self::Astc8x8 => &blocks::ASTC_8X8,
            Self::Uastc => &basis::UASTC,
            Self::Etc1s => &basis::ETC1S,
        }
    }

    /// What `--texture` calls it.
    pub(crate) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

/// A kind of file for block formats.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Container {
    /// Khronos's, which holds every format
    Ktx2,
    /// Its first version, which Phaser and PixiJS read
    Ktx,
    /// Direct3D's, which holds the BC formats
    Dds,
}

impl Container {
    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Ktx2 => "ktx2",
            Self::Ktx => "ktx",
            Self::Dds => "dds",
        }
    }
}

pub(crate) struct PageEncoder {
    /// The extension of its files, unless `--container` chooses another.
    pub(crate) extension: &'static str,
    /// The values that `--container` may have.
    pub(crate) containers: &'static [Container],
    /// The compiler's feature that it needs, if this build lacks it.
    pub(crate) missing_feature: Option<&'static str>,
    /// Whether `--quality` bears on it.
    pub(crate) takes_quality: bool,
    /// How it stores a map of each content.
    pub(crate) encoding: fn(Content, &EncodeOptions) -> Encoding,
    pub(crate) write: fn(&PageImage, &EncodeBand) -> Result<Vec<u8>, Error>,
}

pub(crate) const MISSING_C: Option<&str> = if cfg!(feature = "c-encoders") { None } else { Some("c-encoders") };
const MISSING_CPP: Option<&str> = if cfg!(feature = "cpp-encoders") { None } else { Some("cpp-encoders") };

/// The flags that bear on one encoder, with their defaults settled.
#[derive(Clone, Copy, Default)]
pub(crate) struct EncodeOptions {
    /// For a block format.
    pub(crate) container: Option<Container>,
    pub(crate) quality: Option<u8>,
    pub(crate) effort: Effort,
    pub(crate) dither: bool,
    pub(crate) zstd: bool,
    /// Whether a block format starts with the page's last row.
    pub(crate) is_bottom_up: bool,
    pub(crate) smallest_png: bool,
}

/// One map of a page, and how to store it.
pub(crate) struct PageImage<'a> {
    /// The page, and the mip levels below it if the encoding holds any.
    pub(crate) levels: &'a [Image],
    pub(crate) content: Content,
    pub(crate) encoding: Encoding,
    pub(crate) is_premultiplied: bool,
    pub(crate) options: EncodeOptions,
}

/// Gives what [`Band::encode`] gives, by whatever means.
pub(crate) type EncodeBand<'a> = dyn Fn(&Band) -> Result<Vec<u8>, Error> + Sync + 'a;

/// The extensions that a page of any encoding may have.
pub(crate) fn page_extensions() -> impl Iterator<Item = &'static str> {
    let containers = Container::value_variants().iter().map(|container| container.extension());
    Texture::value_variants().iter().map(|texture| texture.encoder().extension).chain(containers)
}
