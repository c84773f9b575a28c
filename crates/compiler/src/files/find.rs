//! From the inputs that a user names to the files that they mean.

use std::{
    borrow::Cow,
    ffi::OsStr,
    path::{self, Component, Path, PathBuf},
};

use globset::{GlobBuilder, GlobMatcher};
use marquetry_pixels::Format;
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use crate::Fault;

const BACKUP_ENDINGS: [&str; 6] = ["~", ".bak", ".orig", ".tmp", "___jb_old___", "___jb_tmp___"];
/// These count only after another extension, since a folder may well be called `body.part`.
const SECOND_EXTENSIONS: [&str; 4] = [".crdownload", ".old", ".part", ".swp"];

/// A file that may be a source.
pub(crate) struct Found {
    pub(crate) path: PathBuf,
    /// The same for every way of reaching the file.
    pub(crate) real_path: PathBuf,
    /// Its path under the input folder, with `/` and without the extension.
    pub(crate) name: String,
    /// Whether the user named the file itself.
    pub(crate) direct: bool,
}

impl Found {
    /// A file beside those that the inputs name.
    pub(crate) fn unasked(path: PathBuf) -> Self {
        let name = name_of(Path::new(path.file_name().unwrap_or_default()));
        Self { real_path: real_path(&path), path, name, direct: false }
    }
}

/// The files of each folder, file or glob, in no particular order, and what could not be searched.
pub(crate) fn find(inputs: &[&Path]) -> (Vec<Found>, Vec<Fault>) {
    let mut search = Search::default();
    for &input in inputs {
        if input.is_dir() {
            search.walk(input, usize::MAX, None);
        } else if input.is_file() {
            search.found.push(Found { direct: true, ..Found::unasked(input.into()) });
        } else if let Err(message) = search.glob(input) {
            search.faults.push(Fault::new(input, message));
        }
    }
    (search.found, search.faults)
}

/// The files in a folder, down to `depth`, as far as they can be listed. Links are not followed.
pub(crate) fn list(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let here = folder.as_os_str().is_empty();
    let entries = WalkDir::new(if here { Path::new(".") } else { folder }).max_depth(depth).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    files.map(move |file| if here { file.components().skip(1).collect() } else { file })
}

/// The files in one folder that a search of it would find.
pub(crate) fn in_folder(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder.join(".")).max_depth(1).follow_links(true).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file() && !is_clutter(entry.file_name()));
    files.map(|entry| folder.join(entry.file_name()))
}

/// The folders in which a new file may join an input.
pub(crate) fn folders(input: &Path) -> Vec<PathBuf> {
    if input.is_file() {
        return Vec::new();
    }
    let top = input.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    let entries = WalkDir::new(top).follow_links(true).into_iter();
    let entries = entries.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry.file_name())).flatten();
    entries.filter(|entry| entry.file_type().is_dir()).map(walkdir::DirEntry::into_path).collect()
}

pub(crate) fn exists(path: &Path) -> bool {
    path.exists()
}

pub(crate) fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// From the root, with its links kept. Only a path with `..` in it is resolved.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let climbs = path.components().any(|part| part == Component::ParentDir);
    if climbs { real_path(path) } else { path::absolute(path).unwrap_or_else(|_| path.into()) }
}

/// The path with its links and dots resolved, if the file exists.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

#[derive(Default)]
struct Search {
    found: Vec<Found>,
    faults: Vec<Fault>,
}

impl Search {
    /// A glob's leading folders count as the input folder. A folder that it matches is taken whole.
    fn glob(&mut self, input: &Path) -> Result<(), String> {
        let folder = input.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(""));
        let pattern = slashed(input.strip_prefix(folder).unwrap_or(input));
        if !pattern.contains(['*', '?', '[', '{']) {
            return Err("there is no such file or folder; check the path".into());
        }
        let glob = GlobBuilder::new(&pattern).literal_separator(true).case_insensitive(true).build();
        let glob = glob.map_err(|error| format!("this is neither a file nor a valid glob ({})", error.kind()))?;
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let depth = if pattern.contains("**") { usize::MAX } else { pattern.split('/').count() };

        let before = self.found.len();
        self.walk(folder, depth, Some(&glob.compile_matcher()));
        if self.found.len() == before { Err("no file matches; check the glob".into()) } else { Ok(()) }
    }

    /// Below `glob_depth`, only folders that the glob has matched are entered.
    fn walk(&mut self, folder: &Path, glob_depth: usize, glob: Option<&GlobMatcher>) {
        let relative = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
        let matches =
            |path: &Path| glob.is_none_or(|glob| relative(path).ancestors().any(|p| glob.is_match(slashed(p))));
        let entries = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| {
            entry.depth() == 0
                || !is_clutter(entry.file_name()) && (entry.depth() < glob_depth || matches(entry.path()))
        });
        // The real path of each folder above the entry, and how the names in it begin. That saves work on every file.
        let mut folders: Vec<(PathBuf, String)> = Vec::new();
        for entry in entries {
            match entry {
                Ok(entry) => {
                    folders.truncate(entry.depth());
                    let (own, parent) = (Path::new(entry.file_name()), folders.last());
                    let real_path = match parent {
                        Some((parent, _)) if !entry.path_is_symlink() => parent.join(own),
                        _ => real_path(entry.path()),
                    };
                    let named = |part: &OsStr| parent.map(|(_, above)| above.clone() + &composed(part));
                    if entry.file_type().is_dir() {
                        let start = named(own.as_os_str()).map(|name| name + "/").unwrap_or_default();
                        folders.push((real_path, start));
                    } else if entry.file_type().is_file() && matches(entry.path()) {
                        let name = own.file_stem().and_then(named).unwrap_or_default();
                        self.found.push(Found { path: entry.into_path(), real_path, name, direct: false });
                    }
                }
                Err(error) => {
                    // A link back to a folder above holds nothing new, and editors' lock files are dangling links.
                    let path = error.path().unwrap_or(folder);
                    let may_be_art =
                        path.extension().is_none_or(|e| Format::of_extension(&e.to_string_lossy()).is_some());
                    let wanted =
                        error.depth() == 0 || may_be_art && !path.file_name().is_some_and(is_clutter) && matches(path);
                    if let Some(cause) = error.io_error().filter(|_| wanted) {
                        self.faults.push(Fault::new(path, format!("cannot be read ({cause}); repair or remove it")));
                    }
                }
            }
        }
    }
}

/// Hidden files, and what archivers and editors leave behind, which may well hold image data.
fn is_clutter(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_ascii_lowercase();
    name.starts_with('.')
        || ["__macosx", "@eadir", "$recycle.bin"].contains(&name.as_str())
        || BACKUP_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || SECOND_EXTENSIONS.iter().any(|ending| name.strip_suffix(ending).is_some_and(|rest| rest.contains('.')))
}

pub(crate) fn name_of(relative: &Path) -> String {
    slashed(&relative.with_extension(""))
}

fn slashed(path: &Path) -> String {
    path.iter().map(composed).collect::<Vec<_>>().join("/")
}

/// Accents are composed, since macOS stores them apart and a name must be the same on every system.
fn composed(part: &OsStr) -> Cow<'_, str> {
    let text = part.to_string_lossy();
    if text.is_ascii() { text } else { text.nfc().collect() }
}
