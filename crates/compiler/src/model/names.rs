//! Names of sprites: where they come from, their order, their numbers, and how messages list them.

use std::{
    borrow::Cow,
    cmp::Ordering,
    ffi::OsStr,
    path::{Component, Path},
};

use unicode_normalization::UnicodeNormalization;

pub(crate) const MARKUP_SUFFIX: &str = ".markup.json";

pub(crate) fn is_markup(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    name.last_chunk::<{ MARKUP_SUFFIX.len() }>().is_some_and(|end| end.eq_ignore_ascii_case(MARKUP_SUFFIX.as_bytes()))
}

/// The name of the sprite in a file with this path under its input folder.
pub(crate) fn name_of(relative: &Path) -> String {
    slashed(&relative.with_extension(""))
}

pub(crate) fn slashed(path: &Path) -> String {
    path.iter().map(composed).collect::<Vec<_>>().join("/")
}

/// Accents are composed, since macOS stores them apart and a name must be the same on every system.
pub(crate) fn composed(part: &OsStr) -> Cow<'_, str> {
    let text = part.to_string_lossy();
    if text.is_ascii() { text } else { text.nfc().collect() }
}

/// Compares runs of digits by their value, so that `run_2` comes before `run_10`.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    tokens(a).cmp(tokens(b)).then_with(|| a.cmp(b))
}

/// A token is a number or any other byte. Numbers sort first, so that `run` and `run1` stay together.
fn tokens(name: &str) -> impl Iterator<Item = (bool, usize, &[u8])> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|token| {
        let zeros = token.iter().take_while(|&&byte| byte == b'0').count();
        (!token[0].is_ascii_digit(), token.len() - zeros, &token[zeros..])
    })
}

/// Splits `run_07`, `run7`, `run (7)` or `run/7` into `run` and 7.
pub(crate) fn split_number(name: &str) -> Option<(&str, u64)> {
    let (name, opening) = name.strip_suffix(')').map_or((name, ""), |name| (name, "("));
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = name[stem.len()..].parse().ok()?;
    Some((stem.strip_suffix(opening)?.trim_end_matches(['_', '-', '.', ' ', '/']), number))
}

/// Whether the name is a path inside a folder. Backslashes count as separators on every system.
pub(crate) fn stays_inside(name: &str) -> bool {
    let is_plain = |part: &str| matches!(Path::new(part).components().next(), Some(Component::Normal(_)));
    name.split(['/', '\\']).all(is_plain)
}

/// Fails for a glob that is still in single quotes, as the Command Prompt of Windows leaves them.
pub(crate) fn check_unquoted(text: &str) -> Result<(), String> {
    if text.starts_with('\'') && text.ends_with('\'') && text.contains('*') {
        return Err(format!("the shell has kept the quotes of {text}; use double quotes"));
    }
    Ok(())
}

/// The first few of the names, and how many more there are.
pub(crate) fn a_few(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(3).map(|name| name.to_string()).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// The way from a folder to a path, with `/`. Both start from a root, and the way is the whole path if there is no other.
pub(crate) fn relative_to(folder: &Path, path: &Path) -> String {
    match pathdiff::diff_paths(path, folder) {
        Some(relative) if relative.as_os_str().is_empty() => ".".into(),
        Some(relative) if relative.is_relative() => slashed(&relative),
        _ => path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value_at_any_length() {
        let sorted = ["a", "a01", "a1", "a2", "a10", "a99999999999999999999999", "a_1", "b", "ä"];
        for pair in sorted.windows(2) {
            assert_eq!(natural_order(pair[0], pair[1]), Ordering::Less, "{pair:?}");
        }
    }

    #[test]
    fn frames_are_numbered_in_many_ways() {
        for name in ["run_07", "run7", "run-7", "run.7", "run 7", "run (7)", "run/7", "run__0007"] {
            assert_eq!(split_number(name), Some(("run", 7)), "{name}");
        }
        assert_eq!(split_number("run"), None);
        assert_eq!(split_number("run (take 7)"), None);
    }
}
