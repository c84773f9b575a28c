//! What importing gives.

use std::{collections::HashSet, path::PathBuf};

use marquetry_atlas::{Animation, Borders, Padding};
use marquetry_pixels::Canvas;

use super::{SourceLooks, TakenLayer, svg::Drawing};
use crate::{
    markup::{Fingerprint, FrameSequence, Marks},
    model::{Fault, Maps, Note},
};

/// One sprite as the artist drew it.
pub(crate) struct SourceSprite {
    pub(crate) name: String,
    /// A still image's extension, with its dot, unless it is in the name already.
    pub(crate) extension: String,
    pub(crate) maps: Maps<Canvas>,
    /// Set for vector art, which is drawn anew at each scale.
    pub(crate) drawing: Option<Box<Drawing>>,
    pub(crate) pivot: Option<[f32; 2]>,
    pub(crate) borders: Option<Borders>,
    pub(crate) padding: Option<Padding>,
    /// The pivot and the borders in its markup file, which override those of the art and of the settings.
    pub(crate) marked_pivot: Option<[f32; 2]>,
    pub(crate) marked_borders: Option<Borders>,
    /// Its number in a file of several frames.
    pub(crate) frame: Option<usize>,
    /// What its frame is known by, if that is not the sprite's own colour.
    pub(super) fingerprint: Option<Fingerprint>,
}

impl SourceSprite {
    pub(crate) fn plain(name: impl Into<String>, maps: Maps<Canvas>) -> Self {
        Self {
            name: name.into(),
            extension: String::new(),
            maps,
            drawing: None,
            pivot: None,
            borders: None,
            padding: None,
            marked_pivot: None,
            marked_borders: None,
            frame: None,
            fingerprint: None,
        }
    }

    pub(super) fn frame_of(file: &str, frame: usize, maps: Maps<Canvas>) -> Self {
        Self { frame: Some(frame), ..Self::plain(format!("{file}/{frame}"), maps) }
    }
}

/// What the caller has made of one source sprite.
pub(crate) struct ImportedSprite<T> {
    pub(crate) name: String,
    pub(crate) value: T,
    /// The real path of a still image whose pixels give this sprite as they are, and bear on nothing else.
    pub(crate) own_file: Option<PathBuf>,
    pub(super) origin: Option<Box<FrameOrigin>>,
}

/// Where in its file a sprite comes from, and what the art says of it.
pub(super) struct FrameOrigin {
    /// `None` for a still image.
    pub(super) frame: Option<usize>,
    pub(super) fingerprint: Fingerprint,
    pub(super) art: Marks,
}

pub(crate) struct Imported<T> {
    /// In natural order.
    pub(crate) sprites: Vec<ImportedSprite<T>>,
    pub(crate) animations: Vec<Animation>,
    pub(crate) layers: Vec<TakenLayer>,
    pub(crate) looks: Vec<SourceLooks>,
    /// The real path of each file that was used.
    pub(crate) files: HashSet<PathBuf>,
    pub(crate) notes: Vec<Note>,
    /// Empty unless all frames have fingerprints.
    pub(crate) sequences: Vec<FrameSequence>,
}

/// What the steps of an import have to tell the user. It is gathered, so that one run names every bad file.
#[derive(Default)]
pub(crate) struct Remarks {
    pub(super) notes: Vec<Note>,
    pub(crate) faults: Vec<Fault>,
    /// What may be misread or lost until the user has settled it. It fails a build, and is a note in an editor.
    pub(super) unsettled: Vec<Fault>,
}
