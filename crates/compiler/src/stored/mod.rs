//! An atlas on disk, and the ways back from it to pictures.

mod alternatives;
mod foreign;
mod inspect;
mod kit;
mod own_manifest;
mod picture;
mod previous_output;
mod redraw;
mod template_output;
mod unpack;
mod unpack_markup;
mod verify;
mod verify_model;

use std::{
    collections::HashSet,
    io::Cursor,
    path::{Path, PathBuf},
    sync::Arc,
};

use foreign::{ForeignAtlas, StatedAnimations};
pub use inspect::{Inspected, SourceSummary, inspect};
pub(crate) use kit::{
    KitSources, PreviousKit, is_baked_file, is_named_as_kit_image, is_named_as_model, read_baked_model,
};
use marquetry_atlas::{Alpha, Atlas, Bundle, Page};
use marquetry_pixels::{self as pixels, Canvas, DecodeError, MAX_PIXELS, MAX_SIDE};
use marquetry_writer::{Overwrite, PathKey, Writer};
pub(crate) use previous_output::PreviousOutput;
use rayon::prelude::*;
pub use verify::{AlphaError, Finding, Mismatch, SpritePart, Unchecked, Verdict};
pub(crate) use verify_model::verify_all;
pub use verify_model::{
    ModelErrors, ModelFinding, ModelMismatch, ModelPart, ModelVerdict, VerifiedModel, verify_kit, verify_model,
};

use crate::{
    files,
    model::{Error, Fault, NORMAL, Note, a_few, refuse},
    pipeline::Summary,
    texture,
};

const UNKNOWN: &str = "this is no Marquetry, TexturePacker JSON, libGDX, Starling, Cocos or Godot atlas, and no style \
    sheet of Marquetry's; name one of these";

/// An atlas read from a manifest or a bundle. Its pages are decoded only by the methods that need them.
pub struct StoredAtlas {
    path: PathBuf,
    atlas: Atlas,
    /// The whole file, if it is a bundle.
    bundle: Option<Arc<Vec<u8>>>,
    /// Whether it is in another format than Marquetry's own.
    foreign: bool,
    /// Whether its manifest has Marquetry's mark.
    is_marked: bool,
    animations: StatedAnimations,
    notes: Vec<Note>,
}

impl StoredAtlas {
    /// Reads a bundle, or a manifest in any [`Format`](crate::Format), told apart by their content.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let opened = files::open(path)?;
        if pixels::Format::of(opened.head()).is_some() || pixels::BlockTexture::is_container(opened.head()) {
            return Err(Fault::new(path, "this is an image; name the atlas's manifest or .marq file").into());
        }
        let bytes = opened.read_all()?;
        let bundled = bytes.starts_with(b"PK");
        let atlas = if bundled {
            Bundle::open(Cursor::new(&bytes)).and_then(|mut b| b.atlas())
        } else {
            Atlas::from_json(&bytes)
        };
        // A manifest of our own that is too damaged to parse still has its mark.
        let is_own = || String::from_utf8_lossy(&bytes).replace(' ', "").contains(r#""format":"marquetry""#);
        let is_foreign = match atlas {
            Err(marquetry_atlas::Error::NotAnAtlas) => !bundled,
            Err(marquetry_atlas::Error::Syntax(_)) => !bundled && !is_own(),
            _ => false,
        };
        let ForeignAtlas { atlas, animations, is_marked, notes } = if is_foreign {
            foreign::read(path, &bytes)?
        } else {
            let atlas = atlas.map_err(|error| Fault::new(path, error))?;
            let animations = StatedAnimations { are_timed: true, are_all: true };
            ForeignAtlas { atlas, animations, is_marked: true, notes: Vec::new() }
        };

        let mut sizes = atlas.pages.iter().map(|page| page.size).chain(atlas.sprites.iter().map(|sprite| sprite.size));
        if let Some([width, height]) =
            sizes.find(|&[w, h]| w.max(h) > MAX_SIDE || u64::from(w) * u64::from(h) > MAX_PIXELS)
        {
            return Err(Fault::new(path, DecodeError::TooLarge(width, height)).into());
        }
        Ok(Self {
            path: path.into(),
            atlas,
            bundle: bundled.then(|| bytes.into()),
            foreign: is_foreign,
            is_marked,
            animations,
            notes,
        })
    }

    /// The manifest.
    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    /// Whether the manifest states the durations and repeat counts of its animations. If not, they loop at 12 frames a
    /// second in [`atlas`](Self::atlas).
    pub fn is_timed(&self) -> bool {
        self.animations.are_timed
    }

    /// Whether Marquetry packed it, as the mark of its manifest or of its pages tells.
    pub fn is_ours(&self) -> bool {
        let has_mark = |file: &PathBuf| files::open(file).is_ok_and(|file| pixels::is_marked(file.head()));
        self.is_marked || self.page_files().iter().any(has_mark)
    }

    /// Where another packer's atlas was read otherwise than its manifest states, as for an image that was renamed.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// What it holds and costs.
    pub fn summary(&self) -> Summary {
        Summary { notes: self.notes.clone(), ..Summary::of(&self.atlas, &self.path) }
    }

    /// The image files beside a manifest.
    pub(crate) fn page_files(&self) -> Vec<PathBuf> {
        let pages = self.atlas.pages.iter().flat_map(Page::in_each_encoding).filter(|_| self.bundle.is_none());
        let names = pages.flat_map(|page| page.images.into_values());
        names.map(|name| self.path.with_file_name(name)).collect()
    }

    /// The real paths of all of its files.
    pub(crate) fn own_files(&self) -> HashSet<PathBuf> {
        self.page_files().iter().chain([&self.path]).map(|path| files::real_path(path)).collect()
    }

    /// A writer that never replaces a file of this atlas.
    fn writer(&self, main: &Path, overwrite: Overwrite) -> Writer {
        let mut writer = Writer::new(main, overwrite);
        writer.protect(self.own_files().iter().map(|file| PathKey::of(file)));
        writer
    }

    fn alpha_of(&self, map: &str) -> Alpha {
        if map == NORMAL { Alpha::Straight } else { self.atlas.alpha }
    }

    fn decode_pages(&self, map: &str) -> Result<Vec<Canvas>, Error> {
        let (pages, faults): (Vec<_>, Vec<_>) = self.atlas.pages.par_iter().partition_map(|page| {
            self.decode_page(page, map).map_or_else(rayon::iter::Either::Right, rayon::iter::Either::Left)
        });
        refuse(faults).map(|()| pages)
    }

    pub(crate) fn decode_page(&self, page: &Page, map: &str) -> Result<Canvas, Fault> {
        let (path, bytes) = self.read_page(page, map)?;
        let canvas = texture::decode(&bytes).map_err(|error| undecodable(&path, error))?;
        self.check_page(&path, &bytes, [canvas.width(), canvas.height()], page, map).map(|()| canvas)
    }

    /// The bytes of one map of a page, and the path by which messages name it.
    fn read_page(&self, page: &Page, map: &str) -> Result<(PathBuf, Vec<u8>), Fault> {
        let name = page.images.get(map).ok_or_else(|| {
            Fault::new(&self.path, format!("a page has no {map:?} map, only {}", a_few(page.images.keys())))
        })?;
        let path = if self.bundle.is_some() { self.path.join(name) } else { self.path.with_file_name(name) };
        let bytes = match &self.bundle {
            Some(zip) => {
                let bytes = Bundle::open(Cursor::new(zip.as_slice())).and_then(|mut bundle| bundle.read(name));
                bytes.map_err(|error| Fault::new(&self.path, error))?
            }
            None => files::read(&path)?,
        };
        Ok((path, bytes))
    }

    /// Fails unless a page's file, whose image has this size, is stored as the manifest says.
    fn check_page(&self, path: &Path, bytes: &[u8], size: [u32; 2], page: &Page, map: &str) -> Result<(), Fault> {
        if let Some(mismatch) = texture::mismatch(bytes, page, map).filter(|_| !self.foreign) {
            return Err(Fault::new(path, mismatch));
        }
        match (size, page.size) {
            (found, stated) if found == stated => Ok(()),
            ([w, h], [sw, sh]) => {
                Err(Fault::new(path, format!("is {w}x{h}, but its page is {sw}x{sh}; {}", self.remedy())))
            }
        }
    }

    /// What to do about a file of this atlas that is damaged.
    fn remedy(&self) -> &'static str {
        if self.is_ours() { "pack again" } else { "restore the file" }
    }
}

/// The fault of a page's file, which may be another packer's.
fn undecodable(path: &Path, error: DecodeError) -> Fault {
    match error {
        DecodeError::Texture(cause) => {
            Fault::new(path, format!("the KTX2, KTX or DDS texture cannot be read ({cause}); restore the file"))
        }
        other => Fault::new(path, other),
    }
}
