use std::{io, path::PathBuf};

use marquetry_pixels::DecodeError;

/// Why an atlas could not be loaded, or a list not prepared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SpriteError {
    /// The atlas at this path has a fault.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Open {
        /// The manifest or bundle.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<SpriteError>,
    },
    /// The manifest or bundle is damaged.
    #[error(transparent)]
    Atlas(#[from] marquetry_atlas::Error),
    /// A file is missing or unreadable.
    #[error("{file:?} cannot be read ({cause}); check the path, and keep the pages beside their manifest")]
    #[non_exhaustive]
    Read {
        /// Its name.
        file: String,
        /// What the system said.
        cause: io::Error,
    },
    /// A page's file is no image that can be read.
    #[error("the page {file:?} cannot be decoded: {cause}")]
    #[non_exhaustive]
    Decode {
        /// Its name in the manifest.
        file: String,
        /// What is wrong with it.
        cause: DecodeError,
    },
    /// A page's image is not of the size that the manifest gives.
    #[error(
        "the page {file:?} is {}x{}, but the manifest says {}x{}; pack the atlas again",
        found[0], found[1], stated[0], stated[1]
    )]
    #[non_exhaustive]
    PageSize {
        /// Its name in the manifest.
        file: String,
        /// The image's width and height.
        found: [u32; 2],
        /// The manifest's.
        stated: [u32; 2],
    },
    /// A page is larger than the device's textures can be.
    #[error("a page of {}x{} is beyond this device's limit; pack with --max-size {limit}", size[0], size[1])]
    #[non_exhaustive]
    PageTooLarge {
        /// Its width and height.
        size: [u32; 2],
        /// The longest side that the device allows.
        limit: u32,
    },
    /// An atlas or a list holds more of something than the device or the renderer can.
    #[error("there are more than {limit} {what}, which is the limit; use fewer at a time")]
    #[non_exhaustive]
    TooMany {
        /// What there are too many of.
        what: &'static str,
        /// How many there may be.
        limit: u64,
    },
    /// The device refused the atlas, as it does when it is out of memory.
    #[error("the GPU refused the atlas ({0}); if it is out of memory, drop another atlas or split this one")]
    Device(String),
    /// A cross-fade involves a live sprite, or two atlases.
    #[error("only sprites of one baked atlas can be cross-faded; pack the two together")]
    Fade,
    /// The list has a live sprite, and no live atlas came with it.
    #[error("the list has a live sprite; pass its atlas to `prepare`")]
    NoLiveAtlas,
}

impl SpriteError {
    pub(super) fn check_count(what: &'static str, count: u64, limit: u64) -> Result<(), Self> {
        if count > limit { Err(Self::TooMany { what, limit }) } else { Ok(()) }
    }
}
