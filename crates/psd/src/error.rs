use std::fmt;

use crate::limits::{MAX_DECODED_PIXELS, MAX_DRAWN_PIXELS, MAX_NESTING, MAX_PIXELS, MAX_SIDE};

const RESTORE: &str = "restore the file or save it again";

/// Why a file could not be read or drawn. The message gives the place, the cause and the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{place}{cause}")]
pub struct Error {
    place: Place,
    cause: Cause,
}

impl Error {
    /// The feature that could not be composed, if that is the cause.
    pub fn unsupported(&self) -> Option<Unsupported> {
        if let Cause::Unsupported(feature) = self.cause { Some(feature) } else { None }
    }
}

/// What Photoshop can draw and this crate cannot. Each displays with its remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Unsupported {
    /// A layer style, such as a stroke or a shadow.
    #[error("layer effects cannot be composed; use Rasterize Layer Style on it, or convert it to a smart object")]
    Effects,
    /// An adjustment layer, such as curves.
    #[error("adjustment layers cannot be composed; merge it into the layers that it changes, or hide it")]
    Adjustment,
    /// A shape, a fill or text for which the file has no pixels.
    #[error("the file has no pixels for it; rasterize it, or save the file with Maximize Compatibility")]
    NoPixels,
    /// A vector mask for which the file has no pixels.
    #[error("the file has no pixels for its vector mask; use Rasterize Vector Mask on it")]
    VectorMask,
    /// A mask's feather.
    #[error("a feathered mask cannot be composed; apply the mask, or convert the layer to a smart object")]
    Feather,
    /// Dissolve, or a mode that is unknown here.
    #[error("its blend mode cannot be composed; choose another, or convert it to a smart object")]
    BlendMode,
    /// Knockout, Blend If, or channels that are switched off.
    #[error("knockout, Blend If and single channels cannot be composed; reset its Blending Options, or merge it down")]
    AdvancedBlending,
    /// An artboard.
    #[error("artboards cannot be composed; use Ungroup Artboards, or export each to a file")]
    Artboard,
    /// A layer comp changes a mask, text or a smart object, and the file has only its present pixels.
    #[error("a layer comp changes its mask, text or contents; give each state a layer of its own")]
    ChangedByComp,
}

#[derive(Clone, Debug)]
pub(crate) enum Place {
    File,
    Section(&'static str),
    /// A layer's record, before its name is known.
    Record(usize),
    /// A layer's name after those of its groups.
    Layer(String),
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("this is not a Photoshop file; save it as PSD or PSB")]
    NotPsd,
    #[error("the data is cut short; {RESTORE}")]
    CutShort,
    #[error("{0}; {RESTORE}")]
    Damaged(&'static str),
    #[error("{0} colour is not read; convert it to RGB under Image, Mode")]
    ColorMode(&'static str),
    #[error("{0} bits a channel are not read; convert it to 8 or 16 under Image, Mode")]
    Depth(u16),
    #[error("{0}x{1} is beyond the limit of {MAX_SIDE} pixels a side and {MAX_PIXELS} in all; scale or crop it")]
    TooLarge(i64, i64),
    #[error("the layers are beyond the limit of {MAX_DECODED_PIXELS} pixels in all; merge some, or split the file")]
    TooMuchDecoded,
    #[error("the layers and groups draw more than the limit of {MAX_DRAWN_PIXELS} pixels; merge some")]
    TooMuchDrawn,
    #[error("{0} are nested beyond the limit of {MAX_NESTING} levels; flatten them")]
    TooDeep(&'static str),
    #[error("there are {0} states for {1} layers; give one for each")]
    StateCount(usize, usize),
    #[error("{0}")]
    Unsupported(Unsupported),
}

impl Cause {
    pub(crate) fn at(self, place: Place) -> Error {
        Error { place, cause: self }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File => Ok(()),
            Self::Section(name) => write!(f, "{name}: "),
            Self::Record(index) => write!(f, "layer record {index}: "),
            Self::Layer(path) => write!(f, "the layer {path:?}: "),
        }
    }
}
