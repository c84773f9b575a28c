//! Telling whether two paths are one file, on this system or on any other that the output may be copied to.

use std::{
    collections::HashSet,
    ffi::OsStr,
    io,
    path::{self, Component, Path, PathBuf},
};

use unicode_normalization::UnicodeNormalization;

/// As many links as Linux follows in one path.
const MAX_LINKS: u32 = 40;

/// The path from the root, with its links and dots resolved. It need not exist, and a link may dangle.
pub fn resolve(path: &Path) -> PathBuf {
    // Only the start is made absolute, since Windows would turn `aux.png` into a device, and drop a dot at a name's end.
    let is_start = |part: &Component| matches!(part, Component::Prefix(_) | Component::RootDir);
    let start: PathBuf = path.components().take_while(is_start).chain([Component::CurDir]).collect();
    let start = path::absolute(&start).unwrap_or(start);
    let whole: PathBuf = start.components().chain(path.components().skip_while(is_start)).collect();
    let resolved = resolve_from(PathBuf::new(), &whole, &mut 0);
    // Windows has further names for a folder: short ones such as `PROGRA~1`, and the letters of mapped drives.
    let folder = resolved.ancestors().filter(|_| cfg!(windows)).find(|folder| folder.is_dir());
    let under_real_folder = |folder: &Path| {
        let rest = resolved.strip_prefix(folder).ok()?;
        Some(real_path(folder).ok()?.components().chain(rest.components()).collect())
    };
    folder.and_then(under_real_folder).unwrap_or(resolved)
}

/// The path of an existing file with its links and dots resolved, in the form in which users write paths.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    // On Windows it starts with `\\?\`. The standard library puts that back where a path is too long without it.
    let plain = real.to_str().and_then(|text| text.strip_prefix(r"\\?\")).and_then(|rest| match rest.as_bytes() {
        [_, b':', ..] => Some(rest.into()),
        _ => Some(format!(r"\\{}", rest.strip_prefix(r"UNC\")?).into()),
    });
    Ok(plain.unwrap_or(real))
}

fn resolve_from(mut resolved: PathBuf, rest: &Path, links: &mut u32) -> PathBuf {
    for part in rest.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            Component::Prefix(_) | Component::RootDir => resolved.push(part),
            Component::Normal(_) => {
                resolved.push(part);
                if let Some(target) = resolved.read_link().ok().filter(|_| *links < MAX_LINKS) {
                    *links += 1;
                    resolved.pop();
                    resolved = resolve_from(resolved, &target, links);
                }
            }
        }
    }
    resolved
}

/// Equal for paths that Windows or macOS would take for one file: whatever their letter case, the composition of their
/// accents, their dots and their links.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PathKey(String);

impl PathKey {
    /// The key of any path, which need not exist.
    pub fn of(path: &Path) -> Self {
        Self::of_resolved(&resolve(path))
    }

    /// The same with no call to the system, for a path that has no links or dots.
    pub fn of_resolved(path: &Path) -> Self {
        let text = path.to_string_lossy();
        // Through upper case, since a letter may have two lower cases, as the Greek sigma has.
        Self(if text.is_ascii() {
            text.to_ascii_lowercase()
        } else {
            text.to_uppercase().to_lowercase().nfc().collect()
        })
    }
}

/// Files, by their [`PathKey`].
pub type PathSet = HashSet<PathKey>;

/// Whether Windows refuses this name for a file or a folder, or takes it for a device.
pub(crate) fn is_reserved(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_ascii_uppercase();
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ');
    let is_port = |number: &str| number.chars().count() == 1 && "0123456789¹²³".contains(number);
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem)
        || ["COM", "LPT"].iter().any(|port| stem.strip_prefix(port).is_some_and(is_port))
        || name.contains(|c| c < ' ' || "<>:\"|?*\\".contains(c))
        || name.ends_with(['.', ' '])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_file_have_one_key() {
        let key = |path: &str| PathKey::of(path.as_ref());
        for (a, b) in [("m.glb", "new/../m.glb"), ("Hero", "./hero"), ("caf\u{E9}", "CAFE\u{301}"), ("ΟΔΟΣ", "οδοσ")]
        {
            assert_eq!(key(a), key(b));
        }
        assert_ne!(key("cafe"), key("café"));
    }

    #[test]
    fn devices_and_odd_characters_are_reserved() {
        for name in ["aux", "Nul.png", "con .tar.gz", "com1.json", "LPT²", "a:b", "what?", "dot.", "space ", "a\tb"] {
            assert!(is_reserved(name.as_ref()), "{name}");
        }
        for name in ["auxiliary.png", "aux-0.png", "com10", "com", ".gitignore", "a.aux", "勇者 #1.png"] {
            assert!(!is_reserved(name.as_ref()), "{name}");
        }
    }
}
