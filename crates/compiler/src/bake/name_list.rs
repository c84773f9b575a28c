//! Lists of names that stay readable where many things have one name, or only a number.

use std::collections::HashMap;

/// Fewer names than this are as short one by one as they are as a range.
const LEAST_RANGE: usize = 3;

/// A list for people to read, of at most `most` entries and then the number of names that are left.
///
/// A name that comes several times is given once, with its count, and numbered names in a row are given as a range.
///
/// ```
/// let names = ["Wood", "node 4", "node 5", "node 6", "Wood", "Tin", "Lead"].map(String::from);
/// assert_eq!(marquetry_compiler::list_names(&names, 2), "Wood (2 times), node 4 to 6 and 2 more");
/// ```
pub fn list_names(names: &[String], most: usize) -> String {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    names.iter().for_each(|name| *counts.entry(name).or_default() += 1);
    let distinct: Vec<(&str, usize)> = names.iter().filter_map(|name| counts.remove_entry(name.as_str())).collect();

    let mut entries: Vec<(String, usize)> = Vec::new();
    for run in distinct.chunk_by(|a, b| (a.1, b.1) == (1, 1) && follows(a.0, b.0)) {
        match run.last().and_then(|(last, _)| numbered(last)).filter(|_| run.len() >= LEAST_RANGE) {
            Some((_, last)) => entries.push((format!("{} to {last}", run[0].0), run.len())),
            None => entries.extend(run.iter().map(|&(name, count)| match count {
                1 => (name.to_owned(), 1),
                _ => (format!("{name} ({count} times)"), count),
            })),
        }
    }
    let left: usize = entries.iter().skip(most).map(|(_, count)| count).sum();
    let listed = entries.into_iter().take(most).map(|(entry, _)| entry).collect::<Vec<_>>().join(", ");
    if left > 0 { format!("{listed} and {left} more") } else { listed }
}

/// The word and the number of a name such as `material 12`.
fn numbered(name: &str) -> Option<(&str, u32)> {
    let (word, digits) = name.rsplit_once(' ')?;
    digits.parse().ok().filter(|number: &u32| number.to_string() == digits).map(|number| (word, number))
}

fn follows(earlier: &str, later: &str) -> bool {
    numbered(earlier).zip(numbered(later)).is_some_and(|(a, b)| a.0 == b.0 && a.1.checked_add(1) == Some(b.1))
}
