use clap::{Args, ValueEnum};

use crate::Error;

/// The most mip levels. At this, the gap between two sprites is already 256 texels.
const MAX_MIPS: u8 = 8;

/// How pages are stored.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TextureSettings {
    /// How pages are encoded
    #[arg(long, value_enum, default_value_t, ignore_case = true, value_name = "KIND")]
    pub texture: Texture,

    /// The file that holds a block format [default: ktx2]
    #[arg(long, value_enum, ignore_case = true, value_name = "KIND")]
    pub container: Option<Container>,

    /// Keep sprites apart in so many mip levels below the page, and store those levels in KTX2 or DDS
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub mips: u8,

    /// Search for the smallest PNG files, which takes seconds a page
    #[arg(long)]
    pub smallest_png: bool,
}

impl TextureSettings {
    pub(super) fn check(&self) -> Result<(), Error> {
        let refusal = if self.container.is_some() && !self.texture.has_blocks() {
            "--container needs --texture bc1, bc3, bc7 or etc2".into()
        } else if self.container == Some(Container::Dds) && self.texture == Texture::Etc2 {
            "DDS cannot hold --texture etc2; use --container ktx2".into()
        } else if self.smallest_png && self.extension() != "png" {
            "--smallest-png needs --texture png or png8".into()
        } else if self.mips > MAX_MIPS {
            format!("--mips may be at most {MAX_MIPS}")
        } else {
            return Ok(());
        };
        Err(Error::Settings(refusal))
    }

    /// That of the pages' files.
    pub(crate) fn extension(&self) -> &'static str {
        match (self.texture, self.container) {
            (Texture::Png | Texture::Png8, _) => "png",
            (Texture::Webp, _) => "webp",
            (_, Some(Container::Dds)) => "dds",
            (_, Some(Container::Ktx2) | None) => "ktx2",
        }
    }
}

/// An encoding of pages.
#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Texture {
    /// Lossless, and read everywhere
    #[default]
    Png,
    /// A PNG with 256 colours a page, for small downloads
    Png8,
    /// Lossless, for pipelines that want WebP
    Webp,
    /// An eighth of the GPU memory, on desktops. Texels are either opaque or clear
    Bc1,
    /// A quarter of the GPU memory, on any desktop
    Bc3,
    /// A quarter of the GPU memory, on desktops and consoles. The closest block format
    Bc7,
    /// A quarter of the GPU memory, on phones
    Etc2,
}

impl Texture {
    pub(crate) fn has_blocks(self) -> bool {
        matches!(self, Self::Bc1 | Self::Bc3 | Self::Bc7 | Self::Etc2)
    }

    pub(crate) fn is_lossy(self) -> bool {
        self == Self::Png8 || self.has_blocks()
    }
}

/// A kind of file for block formats.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Container {
    /// Khronos's, which holds every format
    Ktx2,
    /// Direct3D's, which holds the BC formats
    Dds,
}
