//! From the inputs that a user names to the files that they mean.

use std::{
    ffi::OsStr,
    fs, io,
    path::{Path, PathBuf},
};

use globset::{GlobBuilder, GlobMatcher};
use walkdir::WalkDir;

use crate::model::{Fault, InputFile, InputList, check_unquoted, composed, is_markup, name_of, slashed};

const BACKUP_ENDINGS: [&str; 6] = ["~", ".bak", ".orig", ".tmp", "___jb_old___", "___jb_tmp___"];
/// These count only after another extension, since a folder may well be called `body.part`.
const SECOND_EXTENSIONS: [&str; 4] = [".crdownload", ".old", ".part", ".swp"];
/// Folders that tools keep for themselves. The images in them are copies and thumbnails, which nobody will miss.
const TOOL_FOLDERS: [&str; 17] = [
    "$recycle.bin",
    ".appledouble",
    ".cache",
    ".git",
    ".godot",
    ".gradle",
    ".hg",
    ".idea",
    ".import",
    ".marquetry",
    ".svn",
    ".thumbnails",
    ".venv",
    ".vs",
    ".vscode",
    "@eadir",
    "__macosx",
];

/// A file that no search of a folder has named.
pub(super) fn file_at(path: PathBuf) -> InputFile {
    let real_path = real_path(&path);
    InputFile::at_top(path, real_path)
}

/// The files of each folder, file or glob.
pub(super) fn find(inputs: &[PathBuf]) -> InputList {
    let mut found = InputList::default();
    for input in inputs {
        found.named.push((input.clone(), input.is_dir()));
        if input.is_dir() {
            walk(&mut found, input, usize::MAX, None);
        } else if input.is_file() {
            found.files.push(InputFile { direct: true, ..file_at(input.into()) });
        } else if let Err(message) = find_by_glob(&mut found, input) {
            found.faults.push(Fault::new(input, message));
        }
    }
    found
}

/// The files in a folder, down to `depth`, as far as they can be listed. Links are not followed.
pub(crate) fn list(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let here = folder.as_os_str().is_empty();
    let entries = WalkDir::new(if here { Path::new(".") } else { folder }).max_depth(depth).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    files.map(move |file| if here { file.components().skip(1).collect() } else { file })
}

/// The files in one folder that a search of it would find, if it can be listed.
pub(crate) fn in_folder(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    read_folder(folder).unwrap_or_default().into_iter().filter(|file| file.exists())
}

/// The files in one folder with its dangling links, or a fault, for when nothing may be missed.
pub(super) fn read_folder(folder: &Path) -> Result<Vec<PathBuf>, Fault> {
    let entries = fs::read_dir(folder.join(".")).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let entries = entries.map_err(|cause| unlisted(&folder.join("."), &cause))?;
    let is_file = |entry: &fs::DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_file()) || entry.path().is_file() || !entry.path().exists()
    };
    let names = entries.into_iter().filter(is_file).map(|entry| entry.file_name());
    Ok(names.filter(|name| !is_clutter(name)).map(|name| folder.join(name)).collect())
}

fn unlisted(folder: &Path, cause: &io::Error) -> Fault {
    Fault::new(folder, format!("cannot be listed ({cause}); check its permissions"))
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

/// Whether nothing has this name, not even a dangling link.
pub(crate) fn is_vacant(path: &Path) -> bool {
    path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}

pub(crate) fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// From the root, with its links kept. Only a path with `..` in it is resolved.
#[cfg(feature = "unstable-studio")]
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let climbs = path.components().any(|part| part == std::path::Component::ParentDir);
    if climbs { real_path(path) } else { std::path::absolute(path).unwrap_or_else(|_| path.into()) }
}

/// The path with its links and dots resolved, if the file exists.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    marquetry_writer::real_path(path).unwrap_or_else(|_| path.into())
}

/// A glob's leading folders count as the input folder. A folder that it matches is taken whole.
fn find_by_glob(found: &mut InputList, input: &Path) -> Result<(), String> {
    let folder = input.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(""));
    check_unquoted(&input.to_string_lossy())?;
    let pattern = slashed(input.strip_prefix(folder).unwrap_or(input));
    if !pattern.contains(['*', '?', '[', '{']) {
        return Err("there is no such file or folder; check the path".into());
    }
    let glob = GlobBuilder::new(&pattern).literal_separator(true).case_insensitive(true).build();
    let glob = glob.map_err(|error| format!("this is neither a file nor a valid glob ({})", error.kind()))?;
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let depth = if pattern.contains("**") { usize::MAX } else { pattern.split('/').count() };

    let matched = walk(found, folder, depth, Some(&glob.compile_matcher()));
    if matched == 0 { Err("no file matches; check the glob".into()) } else { Ok(()) }
}

/// Below `glob_depth`, only folders that the glob has matched are entered. Markup files are listed whatever the glob
/// says. Returns how many files it has matched.
fn walk(found: &mut InputList, folder: &Path, glob_depth: usize, glob: Option<&GlobMatcher>) -> usize {
    let relative = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
    let matches = |path: &Path| glob.is_none_or(|glob| relative(path).ancestors().any(|p| glob.is_match(slashed(p))));
    let may_lead_to_match = |path: &Path, depth: usize| depth < glob_depth || matches(path);
    let entries = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| {
        let (path, name) = (entry.path(), entry.file_name());
        let is_wanted = may_lead_to_match(path, entry.depth()) || is_markup(path);
        let is_skipped = entry.depth() > 0 && is_clutter(name);
        if is_wanted && is_skipped && entry.file_type().is_dir() && !is_tool_folder(name) {
            found.skipped_folders.push(InputFile { name: slashed(&relative(path)), ..file_at(path.into()) });
        }
        is_wanted && !is_skipped
    });
    // The real path of each folder above the entry, and how the names in it begin. That saves work on every file.
    let mut folders: Vec<(PathBuf, String)> = Vec::new();
    let mut matched = 0;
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
                } else if entry.file_type().is_file() {
                    let is_matched = matches(entry.path());
                    if !is_matched && !is_markup(entry.path()) {
                        continue;
                    }
                    matched += usize::from(is_matched);
                    let name = own.file_stem().and_then(named).unwrap_or_default();
                    // A glob names the extension if every letter of it counts, which is not so in `*.*g`.
                    let by_extension =
                        is_matched && glob.is_some() && !misspelt(entry.path()).any(|other| matches(&other));
                    found.files.push(InputFile {
                        path: entry.into_path(),
                        real_path,
                        name,
                        direct: false,
                        by_extension,
                        unreadable: false,
                    });
                }
            }
            Err(error) => match (error.io_error(), error.path().filter(|_| error.depth() > 0)) {
                // A link back to a folder above holds nothing new.
                (None, _) => {}
                (Some(cause), None) => found.faults.push(unlisted(folder, cause)),
                // Editors' lock files are hidden dangling links.
                (_, Some(path)) if path.file_name().is_some_and(is_clutter) => {}
                (_, Some(path)) if !may_lead_to_match(path, error.depth()) => {}
                (_, Some(path)) => {
                    let name = name_of(&relative(path));
                    matched += 1;
                    found.files.push(InputFile { name, unreadable: true, ..file_at(path.into()) });
                }
            },
        }
    }
    matched
}

fn is_tool_folder(name: &OsStr) -> bool {
    TOOL_FOLDERS.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Hidden files, and what archivers and editors leave behind, which may well hold image data.
fn is_clutter(name: &OsStr) -> bool {
    let is_tool_folder = is_tool_folder(name);
    let name = name.to_string_lossy().to_ascii_lowercase();
    name.starts_with('.')
        || is_tool_folder
        || BACKUP_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || SECOND_EXTENSIONS.iter().any(|ending| name.strip_suffix(ending).is_some_and(|rest| rest.contains('.')))
}

/// The path with each letter of its extension replaced in turn.
fn misspelt(path: &Path) -> impl Iterator<Item = PathBuf> {
    let letters: Vec<char> = path.extension().unwrap_or_default().to_string_lossy().chars().collect();
    (0..letters.len()).map(move |wrong| {
        let spelt = letters.iter().enumerate().map(|(at, &letter)| if at == wrong { '_' } else { letter });
        path.with_extension(spelt.collect::<String>())
    })
}
