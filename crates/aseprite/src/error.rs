use std::fmt;

use crate::limits::{MAX_ANIMATION_PIXELS, MAX_DRAWN_PIXELS, MAX_NESTING, MAX_PIXELS};

const RESTORE: &str = "restore the file or save it again";

/// Why a file could not be read or drawn. The message gives the place, the cause and the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{place}{cause}")]
pub struct Error {
    place: Place,
    cause: Cause,
}

/// Offsets are those of a record's first byte in the file.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    File,
    Header,
    Frame { frame: usize, offset: usize },
    Chunk { frame: usize, offset: usize, name: &'static str },
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("this is not an Aseprite file (Adobe's swatches also end in .ase); save it from Aseprite")]
    NotAseprite,
    #[error("the data is cut short; {RESTORE}")]
    CutShort,
    #[error("{0}; {RESTORE}")]
    Damaged(String),
    #[error("{0} {1} is unknown, so the file is damaged or from a newer Aseprite; save it with version 1.3")]
    Unknown(&'static str, u16),
    #[error("the tag {0:?} covers none of the file's frames; delete the tag or set its frames again")]
    EmptyTag(String),
    #[error("the tiles of tileset {0:?} are not in this file; embed the tileset, or leave out the layers that use it")]
    ExternalTileset(String),
    #[error("{0}x{1} is beyond the limit of {MAX_PIXELS} pixels; scale or split the sprite")]
    TooLarge(u64, u64),
    #[error("{0} frames of this size are beyond the limit of {MAX_ANIMATION_PIXELS} pixels in all; split the file")]
    TooLong(usize),
    #[error("the cels up to here are beyond the limit of {MAX_DRAWN_PIXELS} pixels; merge layers or split the file")]
    TooMuchDrawn,
    #[error("{0} are nested beyond the limit of {MAX_NESTING} levels; flatten them")]
    TooDeep(&'static str),
    #[error("the canvases of the groups round this layer are beyond the limit of {MAX_PIXELS} pixels; flatten them")]
    GroupsTooLarge,
    #[error("there is no frame {0}; choose one below {1}")]
    NoSuchFrame(usize, usize),
}

impl Cause {
    pub(crate) fn damaged(what: impl Into<String>) -> Self {
        Self::Damaged(what.into())
    }

    pub(crate) fn at(self, place: Place) -> Error {
        Error { place, cause: self }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File => Ok(()),
            Self::Header => write!(f, "header at byte 0: "),
            Self::Frame { frame, offset } => write!(f, "frame {frame} at byte {offset}: "),
            Self::Chunk { frame, offset, name } => write!(f, "frame {frame}, {name} at byte {offset}: "),
        }
    }
}
