//! Changing a project's keys, with its comments kept.

use toml_edit::{Array, Decor, DocumentMut, Item, RawString, Table, TableLike, Value};

use super::{
    Project,
    keys::{Form, Key, TableKeys},
    table::{DEPENDENT, spelled},
    text,
};
use crate::model::Error;

impl Project {
    /// Gives a key of one of the [`jobs`](Self::jobs) these values, each as it is typed after the key's flag. A switch
    /// takes `true` or `false`, and no value removes the key. Keys that a new mode or texture has no use for go too.
    ///
    /// Comments stay. If the result would be no sound project, nothing changes.
    pub fn set(&mut self, job: usize, key: &str, values: &[&str]) -> Result<(), Error> {
        let mut document = self.document()?;
        let (table_keys, table) = self.table_in(&mut document, job)?;
        let known = table_keys.key(key).ok_or_else(|| Error::usage(format!("there is no setting {key:?}")))?;
        if let Some(opposite) = table_keys.opposite(known) {
            remove(table, &opposite.name);
        }
        for (dependent, ..) in
            DEPENDENT.iter().filter(|(_, governor, uses)| *governor == key && !is_among(values, uses))
        {
            remove(table, dependent);
        }

        if values.is_empty() {
            remove(table, key);
        } else if let Some((rules, pairs)) = table.get_mut(key).and_then(Item::as_table_like_mut).zip(pairs(values)) {
            set_rules(rules, known, &pairs);
        } else {
            let value = match values {
                [only] if only.contains(',') && !known.flag.get_possible_values().is_empty() => {
                    Value::Array(only.split(',').collect())
                }
                [only] if known.form != Form::Repeated => typed(only),
                _ => Value::Array(values.iter().copied().collect::<Array>()),
            };
            replace(table, key, value);
        }
        self.take(&document)
    }

    /// Gives one of the [`jobs`](Self::jobs) another output, as a path from the project's folder.
    #[cfg(feature = "unstable-studio")]
    pub fn set_output(&mut self, job: usize, output: &str) -> Result<(), Error> {
        let mut document = self.document()?;
        replace(self.table_in(&mut document, job)?.1, "output", output.replace('\\', "/").into());
        self.take(&document)
    }

    pub(super) fn take(&mut self, document: &DocumentMut) -> Result<(), Error> {
        *self = Self::from_text(&self.path, text::with_line_ends_of(&self.text, &document.to_string()))?;
        Ok(())
    }

    pub(super) fn document(&self) -> Result<DocumentMut, Error> {
        self.text.parse().map_err(|error: toml_edit::TomlError| Error::usage(error.message().into()))
    }

    pub(super) fn table_in<'a>(
        &self,
        document: &'a mut DocumentMut,
        job: usize,
    ) -> Result<(TableKeys, &'a mut Table), Error> {
        let atlases = self.jobs.iter().filter(|job| !job.is_model()).count();
        let (table_keys, index) = match job.checked_sub(atlases) {
            None => (TableKeys::of_atlases(), job),
            Some(index) => (TableKeys::of_models(), index),
        };
        let tables = document.get_mut(table_keys.table).and_then(Item::as_array_of_tables_mut);
        let table = tables.and_then(|tables| tables.get_mut(index));
        Ok((table_keys, table.ok_or_else(|| Error::usage(format!("the project has no job {job}")))?))
    }
}

pub(super) fn replace(table: &mut Table, key: &str, mut value: Value) {
    if let Some(earlier) = table.get(key).and_then(Item::as_value) {
        value.decor_mut().clone_from(earlier.decor());
    }
    table[key] = Item::Value(value);
}

fn is_among(values: &[&str], words: &[&str]) -> bool {
    values.iter().flat_map(|value| value.split(',')).any(|value| words.contains(&value))
}

/// Without quotes, if it reads back the same so.
fn typed(text: &str) -> Value {
    let plain = text.parse::<Value>().ok().filter(|value| match value {
        Value::Integer(number) => number.value().to_string() == text,
        Value::Float(number) => number.value().to_string() == text,
        _ => value.is_bool(),
    });
    plain.unwrap_or_else(|| text.into())
}

/// Each `GLOB=VALUE` taken apart, if a table can hold them all.
fn pairs<'a>(values: &[&'a str]) -> Option<Vec<(&'a str, &'a str)>> {
    let pairs: Vec<_> = values.iter().map(|value| value.rsplit_once('=')).collect::<Option<_>>()?;
    let is_new = |(index, (glob, _)): (usize, &(&str, &str))| pairs[..index].iter().all(|(earlier, _)| earlier != glob);
    pairs.iter().enumerate().all(is_new).then_some(pairs)
}

/// A rule that was there keeps its comments, and its spelling unless its value has changed.
fn set_rules(rules: &mut dyn TableLike, key: &Key, pairs: &[(&str, &str)]) {
    let rule = |&(glob, text): &(&str, &str)| {
        let Some((name, Item::Value(earlier))) = rules.get_key_value(glob) else { return (glob.into(), typed(text)) };
        let mut value = if spelled(key, earlier).as_deref() == Some(text) { earlier.clone() } else { typed(text) };
        value.decor_mut().clone_from(earlier.decor());
        (name.clone(), value)
    };
    let wanted: Vec<(toml_edit::Key, Value)> = pairs.iter().map(rule).collect();
    rules.clear();
    for (name, value) in wanted {
        rules.entry_format(&name).or_insert(Item::Value(value));
    }
}

/// The comments above and beside the key stay, as lines after the key before it.
fn remove(table: &mut Table, key: &str) {
    let is_value = |(_, item): &(&str, &Item)| item.is_value();
    let before = table.iter().take_while(|(name, _)| *name != key).filter(is_value).last();
    let before = before.map(|(name, _)| name.to_owned());
    let Some((name, item)) = table.remove_entry(key) else { return };
    let remarks = [name.leaf_decor().prefix(), item.as_value().and_then(|value| value.decor().suffix())];
    let lines = remarks.into_iter().flatten().filter_map(RawString::as_str).flat_map(str::lines);
    let comments: String = lines.map(str::trim).filter(|line| !line.is_empty()).flat_map(|line| ["\n", line]).collect();
    let append = |decor: &mut Decor| {
        let suffix = decor.suffix().and_then(RawString::as_str).unwrap_or_default();
        decor.set_suffix(format!("{suffix}{comments}"));
    };
    match before.and_then(|before| table.get_mut(&before)?.as_value_mut()) {
        Some(value) => append(value.decor_mut()),
        None => append(table.decor_mut()),
    }
}
