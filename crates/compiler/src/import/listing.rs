//! The files that bear on an atlas: its sources, their markup files, and the rest of the sequences that those serve.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::{Component, Path, PathBuf},
};

use unicode_normalization::UnicodeNormalization;

use super::{
    exclude::{exclude, is_excluded},
    kind::{is_art, is_named_as_source, work_format_of},
    source::Remarks,
};
use crate::{
    markup::markup_path_for,
    model::{Fault, InputFile, InputList, Inputs, OpenFile, is_markup, name_of},
    plan::FingerprintScope,
    settings::{ImportSettings, Rule},
};

#[derive(Default)]
pub(crate) struct Listing {
    /// In no particular order.
    pub(crate) sources: Vec<InputFile>,
    pub(super) markups: MarkupFiles,
    /// Numbered files that are left out, but share a markup file with some that are not. A frame is known by its place
    /// among all of them, so that jobs which read different ones agree.
    pub(super) siblings: Vec<InputFile>,
    /// Art that is left out and has no markup file, but lies beside one whose source is gone. It may be that source.
    pub(super) neighbours: Vec<InputFile>,
    /// The hidden and backup folders that are not excluded.
    pub(super) skipped_folders: Vec<InputFile>,
    /// See [`InputList::named`].
    pub(super) named: Vec<(PathBuf, bool)>,
    pub(crate) remarks: Remarks,
}

/// The markup files that there are, by their keys.
#[derive(Default)]
pub(super) struct MarkupFiles {
    pub(super) by_key: BTreeMap<PathBuf, InputFile>,
    /// The keys of those that have no source, and only lie beside a few files that were named one by one.
    pub(super) incidental: HashSet<PathBuf>,
}

/// A markup file's path in a form that ignores the letter case and the composition of its name.
pub(crate) fn markup_key(path: &Path) -> PathBuf {
    let name: String = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().nfc().collect();
    path.with_file_name(name).components().filter(|part| *part != Component::CurDir).collect()
}

/// The key of a source's markup file if it is a still image, and if it has several frames. Only reading it tells which.
pub(crate) fn markup_keys_for(source: &Path) -> [PathBuf; 2] {
    [true, false].map(|is_still| markup_key(&markup_path_for(source, is_still)))
}

/// Whether the file would give sprites. Sidecars such as `hero.aseprite.meta` and pages such as `hero-0.png` have a
/// source's keys too.
pub(crate) fn is_source(inputs: &dyn Inputs, path: &Path) -> bool {
    let is_art = |file: OpenFile| is_art(&InputFile::at_top(path.into(), PathBuf::new()), file.head());
    inputs.open(path).map_or(is_named_as_source(path), is_art)
}

impl Listing {
    pub(crate) fn of(inputs: &dyn Inputs, settings: &ImportSettings, scope: FingerprintScope) -> Self {
        let (InputList { files: mut sources, mut skipped_folders, named, faults }, excluded) =
            (inputs.list(), &settings.exclude);
        for file in sources.iter_mut().filter(|_| !settings.read.is_empty()) {
            file.by_extension |= work_format_of(&file.path).is_some_and(|format| settings.read.contains(&format));
        }
        let found: Vec<InputFile> = sources.extract_if(.., |file| is_markup(&file.path)).collect();
        let remarks =
            Remarks { notes: exclude(&mut sources, &mut skipped_folders, excluded), faults, ..Remarks::default() };
        let is_whole = excluded.is_empty() && named.iter().all(|&(_, is_folder)| is_folder);
        let mut listing = Self { sources, skipped_folders, named, remarks, ..Self::default() };
        if is_whole {
            found.into_iter().for_each(|file| listing.add_markup(file));
        } else {
            listing.look_beside(inputs, found, excluded, scope);
        }
        listing.drop_markup_of_unread_work_files(inputs);
        listing
    }

    /// Such a markup file belongs to another job, which asks for its source.
    fn drop_markup_of_unread_work_files(&mut self, inputs: &dyn Inputs) {
        let asked_for = self.sources.iter().filter(|file| file.direct || file.by_extension);
        let asked_for = asked_for.filter(|_| !self.markups.by_key.is_empty());
        let ours: HashSet<PathBuf> = asked_for.flat_map(|file| markup_keys_for(&file.path)).collect();
        self.markups.by_key.retain(|key, markup| {
            let source = markup.path.with_extension("").with_extension("");
            ours.contains(key) || work_format_of(&source).is_none() || inputs.open(&source).is_err()
        });
    }

    /// For when only some of a folder's files are sources. `found` has the markup files that the inputs reach.
    fn look_beside(
        &mut self,
        inputs: &dyn Inputs,
        found: Vec<InputFile>,
        excluded: &[Rule<()>],
        scope: FingerprintScope,
    ) {
        let sources: HashSet<PathBuf> = self.sources.iter().map(|file| file.path.clone()).collect();
        let reached: HashSet<PathBuf> = found.iter().map(|file| markup_key(&file.path)).collect();
        let paths = sources.iter().chain(found.iter().map(|file| &file.path));
        let mut beside = Vec::new();
        for folder in paths.filter_map(|path| path.parent()).collect::<BTreeSet<_>>() {
            beside.extend(inputs.files_in(folder).map_err(|fault| self.remarks.faults.push(fault)).unwrap_or_default());
        }
        let (markups, mut others): (Vec<_>, Vec<_>) = beside.into_iter().partition(|path| is_markup(path));
        if found.is_empty() && markups.is_empty() && scope == FingerprintScope::Marked {
            return;
        }
        others.retain(|path| !sources.contains(path) && !inputs.file_at(path.clone()).unreadable);

        let markups: Vec<InputFile> =
            found.into_iter().chain(markups.into_iter().map(|path| inputs.file_at(path))).collect();
        let present: HashSet<PathBuf> = markups.iter().map(|file| markup_key(&file.path)).collect();
        let has_markup = |path: &Path| markup_keys_for(path).iter().any(|key| present.contains(key));
        let owned_by = |paths: &mut dyn Iterator<Item = &PathBuf>| -> HashSet<PathBuf> {
            paths
                .filter(|path| has_markup(path) && is_source(inputs, path))
                .flat_map(|path| markup_keys_for(path))
                .collect()
        };
        let (ours, theirs) = (owned_by(&mut sources.iter()), owned_by(&mut others.iter()));
        let (mut seen, mut orphans) = (HashSet::new(), Vec::new());
        for file in markups.into_iter().filter(|file| seen.insert(file.path.clone())) {
            let key = markup_key(&file.path);
            if ours.contains(&key) {
                self.add_markup(file);
            } else if !theirs.contains(&key) && !had_excluded_source(&file, excluded) {
                orphans.push(key);
                self.add_markup(file);
            }
        }

        let wanted: HashSet<PathBuf> = sources.iter().flat_map(|path| markup_keys_for(path)).collect();
        let orphans_folders: HashSet<&Path> = orphans.iter().filter_map(|key| key.parent()).collect();
        let mut shared_folders = HashSet::new();
        for path in others {
            let [still, _] = markup_keys_for(&path);
            let folder = still.parent().filter(|folder| orphans_folders.contains(folder) && is_source(inputs, &path));
            shared_folders.extend(folder.map(Path::to_owned));
            if wanted.contains(&still) && (scope == FingerprintScope::All || ours.contains(&still)) {
                self.siblings.push(inputs.file_at(path));
            } else if folder.is_some() && !has_markup(&path) {
                self.neighbours.push(inputs.file_at(path));
            }
        }
        let is_shared = |key: &Path| key.parent().is_some_and(|folder| shared_folders.contains(folder));
        self.markups.incidental = orphans.into_iter().filter(|key| !reached.contains(key) && is_shared(key)).collect();
    }

    fn add_markup(&mut self, file: InputFile) {
        if let Some(known) =
            self.markups.by_key.get(&markup_key(&file.path)).filter(|known| known.real_path != file.real_path)
        {
            self.remarks
                .faults
                .push(Fault::new(&file.path, format!("has the name of {} too; keep one", known.path.display())));
        }
        self.markups.by_key.entry(markup_key(&file.path)).or_insert(file);
    }

    pub(crate) fn into_files(self) -> Vec<InputFile> {
        let mut files = self.sources;
        files.extend(self.markups.by_key.into_values().chain(self.siblings).chain(self.neighbours));
        files
    }
}

/// Whether `--exclude` would leave out the source that a markup file is named after.
fn had_excluded_source(markup: &InputFile, excluded: &[Rule<()>]) -> bool {
    let source = markup.name.rsplit_once('.').map_or(markup.name.as_str(), |(source, _)| source);
    is_excluded(source, excluded) || is_excluded(&name_of(Path::new(source)), excluded)
}

impl MarkupFiles {
    pub(super) fn serve(&self, source: &InputFile) -> bool {
        !self.by_key.is_empty() && markup_keys_for(&source.path).iter().any(|key| self.by_key.contains_key(key))
    }
}
