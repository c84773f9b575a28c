//! The files that bear on an atlas: its sources, their markup files, and the rest of the strips that those serve.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::{Component, Path, PathBuf},
};

use unicode_normalization::UnicodeNormalization;

use super::{Tracing, exclude::exclude};
use crate::{
    Fault, Rule,
    files::{self, Found},
    markup::{self, is_markup},
};

pub(crate) struct Listing {
    /// In no particular order.
    pub(crate) sources: Vec<Found>,
    pub(super) markups: MarkupFiles,
    /// Numbered files that are left out, but share a markup file with some that are not. A frame is known by its place
    /// among all of them, so that jobs which read different ones agree.
    pub(super) siblings: Vec<Found>,
    pub(super) notes: Vec<String>,
    pub(crate) faults: Vec<Fault>,
}

/// The markup files that there are, by their keys.
#[derive(Default)]
pub(super) struct MarkupFiles(pub(super) BTreeMap<PathBuf, Found>);

/// The same for any letter case and composition of the file's name.
pub(super) fn key(path: &Path) -> PathBuf {
    let name: String = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().nfc().collect();
    path.with_file_name(name).components().filter(|part| *part != Component::CurDir).collect()
}

/// That of a still image's markup file, and that of a file of several frames. Only reading it tells which it is.
fn keys_for(source: &Path) -> [PathBuf; 2] {
    [true, false].map(|is_still| key(&markup::path_for(source, is_still)))
}

impl Listing {
    pub(crate) fn of(inputs: &[&Path], excluded: &[Rule<()>], tracing: Tracing) -> Self {
        let (mut sources, faults) = files::find(inputs);
        let found: Vec<Found> = sources.extract_if(.., |file| is_markup(&file.path)).collect();
        let (left_out, notes) = exclude(&mut sources, excluded);
        let mut listing = Self { sources, markups: MarkupFiles::default(), siblings: Vec::new(), notes, faults };
        let is_whole = left_out.is_empty() && inputs.iter().all(|input| files::is_folder(input));
        if is_whole {
            found.into_iter().for_each(|file| listing.add_markup(file));
        } else {
            listing.look_beside(found, &left_out, tracing);
        }
        listing
    }

    /// For when only some of a folder's files are sources.
    fn look_beside(&mut self, found: Vec<Found>, left_out: &[Found], tracing: Tracing) {
        let keys = |files: &[Found]| files.iter().flat_map(|file| keys_for(&file.path)).collect::<HashSet<_>>();
        let folders: BTreeSet<&Path> = self.sources.iter().filter_map(|file| file.path.parent()).collect();
        let (markups, others): (Vec<_>, Vec<_>) =
            folders.into_iter().flat_map(files::in_folder).partition(|path| is_markup(path));
        if found.is_empty() && markups.is_empty() && tracing == Tracing::Marked {
            return;
        }

        let (wanted, idle) = (keys(&self.sources), keys(left_out));
        let beside = markups.into_iter().filter(|path| wanted.contains(&key(path))).map(Found::unasked);
        let found =
            found.into_iter().filter(|file| wanted.contains(&key(&file.path)) || !idle.contains(&key(&file.path)));
        found.chain(beside).for_each(|file| self.add_markup(file));

        let is_traced =
            |key: &PathBuf| wanted.contains(key) && (tracing == Tracing::All || self.markups.0.contains_key(key));
        let sources: HashSet<&Path> = self.sources.iter().map(|file| file.path.as_path()).collect();
        let siblings =
            others.into_iter().filter(|path| !sources.contains(path.as_path()) && is_traced(&keys_for(path)[0]));
        self.siblings = siblings.map(Found::unasked).collect();
    }

    fn add_markup(&mut self, file: Found) {
        if let Some(known) = self.markups.0.get(&key(&file.path)).filter(|known| known.real_path != file.real_path) {
            self.faults.push(Fault::new(&file.path, format!("has the name of {} too; keep one", known.path.display())));
        }
        self.markups.0.entry(key(&file.path)).or_insert(file);
    }

    pub(crate) fn into_files(self) -> Vec<Found> {
        let mut files = self.sources;
        files.extend(self.markups.0.into_values().chain(self.siblings));
        files
    }
}

impl MarkupFiles {
    pub(super) fn serve(&self, source: &Found) -> bool {
        !self.0.is_empty() && keys_for(&source.path).iter().any(|key| self.0.contains_key(key))
    }
}
