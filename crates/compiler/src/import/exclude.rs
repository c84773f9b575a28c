//! Files that the user wants left out.

use std::{collections::HashSet, iter};

use crate::{Rule, files::Found};

/// Drops the files that a glob matches by their name, with or without its extension, or by a folder above them.
/// Returns those, and a note for each glob that matches none.
pub(super) fn exclude(found: &mut Vec<Found>, globs: &[Rule<()>]) -> (Vec<Found>, Vec<String>) {
    if globs.is_empty() {
        return Default::default();
    }
    let mut matched = HashSet::new();
    let is_excluded = |Found { name, path, .. }: &mut Found| {
        let whole = path.extension().map(|extension| format!("{name}.{}", extension.display()));
        let folders = name.match_indices('/').flat_map(|(end, _)| [&name[..end], &name[..=end]]);
        let spellings = iter::once(name.as_str()).chain(whole.as_deref()).chain(folders);
        let hits: Vec<_> = spellings.filter(|spelling| Rule::find(globs, spelling).is_some()).collect();
        matched.extend(hits.iter().map(|&hit| hit.to_owned()));
        !hits.is_empty()
    };
    let excluded = found.extract_if(.., is_excluded).collect();
    (excluded, Rule::unused(globs, "exclude", matched.iter().map(String::as_str)).collect())
}
