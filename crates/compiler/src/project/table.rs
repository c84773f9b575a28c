//! From the keys of a table to flags.

use std::ops::Range;

use toml_edit::{Item, TableLike, Value};

use super::{
    keys::{Form, Key, TableKeys},
    text::{Mistake, nearest},
};
use crate::settings::ValueShape;

/// Keys that apply only under certain values of another.
pub(super) const DEPENDENT: [(&str, &str, &[&str]); 12] = [
    ("quads", "mode", &["dice"]),
    ("max-quads", "mode", &["dice"]),
    ("block", "mode", &["dice"]),
    ("tolerance", "mode", &["dice"]),
    ("vertices", "mode", &["polygon"]),
    ("allow-seams", "mode", &["dice"]),
    ("container", "texture", &["bc1", "bc3", "bc7", "etc2", "astc-4x4", "astc-6x6", "astc-8x8"]),
    ("zstd", "texture", &["bc1", "bc3", "bc7", "etc2", "astc-4x4", "astc-6x6", "astc-8x8", "uastc"]),
    ("quality", "texture", &["webp", "jpeg", "jpg", "astc-4x4", "astc-6x6", "astc-8x8", "uastc", "etc1s"]),
    ("upright-blocks", "format", &["phaser"]),
    ("dither", "texture", &["png8"]),
    ("smallest-png", "texture", &["png", "png8"]),
];

/// One key, and the flags that it stands for.
#[derive(Clone)]
pub(super) struct Entry<'a> {
    pub(super) key: &'a Key,
    pub(super) span: Option<Range<usize>>,
    pub(super) flags: Vec<String>,
}

impl Entry<'_> {
    /// Whether it takes the place of a default. Lists add to theirs, unless they are empty.
    pub(super) fn replaces(&self, default: &Self) -> bool {
        self.key.topic() == default.key.topic() && (self.key.form != Form::Repeated || self.flags.is_empty())
    }

    /// Whether it chooses a mode or a texture that has no use for a default.
    pub(super) fn outdates(&self, default: &Self) -> bool {
        let Some((_, governor, uses)) = DEPENDENT.iter().find(|(key, ..)| *key == default.key.name) else {
            return false;
        };
        let chosen = self.flags.first().and_then(|flag| flag.split_once('=')).map(|(_, value)| value.to_lowercase());
        // DDS holds only the BC formats.
        let is_dds = default.flags.iter().any(|flag| flag.eq_ignore_ascii_case("--container=dds"));
        let has_use = |value: &str| uses.contains(&value) && (!is_dds || value.starts_with("bc"));
        self.key.name == *governor && !chosen.is_some_and(|chosen| chosen.split(',').any(has_use))
    }
}

pub(super) fn span_of(table: &dyn TableLike, name: &str) -> Option<Range<usize>> {
    table.key(name).and_then(toml_edit::Key::span)
}

/// Fails on the first key that is none of `known`.
pub(super) fn refuse_unknown(table: &dyn TableLike, known: &[&str], place: &str) -> Result<(), Mistake> {
    let Some((name, _)) = table.iter().find(|(name, _)| !known.contains(name)) else { return Ok(()) };
    let nearest = nearest(name, known.iter().copied());
    Err(Mistake::new(span_of(table, name), format!("{name:?} is no key {place}; the nearest is {nearest:?}")))
}

/// The table's settings. `others` are the keys that the caller reads.
pub(super) fn entries<'a>(
    table: &dyn TableLike,
    table_keys: &'a TableKeys,
    others: &[&str],
) -> Result<Vec<Entry<'a>>, Mistake> {
    let known: Vec<&str> = table_keys.keys.iter().map(|key| key.name.as_str()).chain(others.iter().copied()).collect();
    refuse_unknown(table, &known, "of this table")?;
    let mut entries: Vec<Entry> = Vec::new();
    for (key, item) in table.iter().filter_map(|(name, item)| Some((table_keys.key(name)?, item))) {
        let span = span_of(table, &key.name);
        let entry = Entry { key, flags: flags(key, item, table_keys, span.clone())?, span };
        if let Some(rival) = entries.iter().find(|rival| entry.replaces(rival) && rival.replaces(&entry)) {
            let message = format!("{} and {} are one setting; remove one", rival.key.name, key.name);
            return Err(Mistake::new(entry.span, message));
        }
        entries.push(entry);
    }
    Ok(entries)
}

pub(super) fn flags(
    key: &Key,
    item: &Item,
    table_keys: &TableKeys,
    span: Option<Range<usize>>,
) -> Result<Vec<String>, Mistake> {
    let name = &key.name;
    if let Form::Switch { on, off } = &key.form {
        let value = item.as_bool().ok_or_else(|| Mistake::new(span, format!("{name}: expected true or false")))?;
        return Ok(Vec::from_iter(if value { on } else { off }.clone()));
    }
    let flag = |glob: Option<&str>, value: Option<&Value>| {
        let span = value.and_then(Value::span).or(span.clone());
        let wrong = |cause: String| Mistake::new(span.clone(), format!("{name}: {cause}"));
        let text = value.and_then(|value| spelled(key, value));
        let text = text.ok_or_else(|| wrong(format!("expected {}, as text or numbers", key.value_name())))?;
        let flag = glob.map_or_else(|| format!("--{name}={text}"), |glob| format!("--{name}={glob}={text}"));
        table_keys.objection(&flag).map(wrong).map_or(Ok(flag), Err)
    };
    match (item.as_table_like(), item.as_array()) {
        (Some(rules), _) if key.takes_pairs() => {
            let is_bare = |glob: &str| span_of(rules, glob).is_some_and(|span| span.len() == glob.len());
            let mut globs = rules.iter().map(|(glob, _)| glob).filter(|_| item.is_table());
            if let Some(misplaced) = globs.find(|glob| table_keys.key(glob).is_some() && is_bare(glob)) {
                let message =
                    format!("here {misplaced} is a glob for {name}; move it above that table, or put it in quotes");
                return Err(Mistake::new(span_of(rules, misplaced), message));
            }
            rules.iter().map(|(glob, item)| flag(Some(glob), item.as_value())).collect()
        }
        // `borders = [8, 6, 8, 10]` is one value, and not four of which the last counts.
        (_, Some(list)) if key.form == Form::Repeated && (list.is_empty() || !list.iter().all(is_number)) => {
            list.iter().map(|value| flag(None, Some(value))).collect()
        }
        _ => Ok(vec![flag(None, item.as_value())?]),
    }
}

/// The value as it is typed after a flag.
pub(super) fn spelled(key: &Key, value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.value().clone()),
        Value::Integer(number) => Some(number.value().to_string()),
        Value::Float(number) => Some(number.value().to_string()),
        Value::Boolean(truth) if key.takes_pairs() => Some(truth.value().to_string()),
        Value::Array(parts) => {
            let parts: Vec<_> = parts.iter().map(|part| spelled(key, part)).collect::<Option<_>>()?;
            Some(parts.join(ValueShape::of(&key.flag).separator))
        }
        _ => None,
    }
}

fn is_number(value: &Value) -> bool {
    value.is_integer() || value.is_float()
}
