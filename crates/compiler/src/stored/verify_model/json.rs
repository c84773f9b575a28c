//! Reading a glTF document, and comparing parts of two as flat lists of settings.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::verdict::ModelFinding;

/// Numbers that agree to four decimals are equal.
const NEAR: f64 = 1.1e-4;
/// A value is cut to this many characters in a message.
const LONGEST: usize = 60;

pub(super) fn at<'a>(value: &'a Value, pointer: &str) -> &'a Value {
    value.pointer(pointer).unwrap_or(&Value::Null)
}

pub(super) fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// A reference into a list. Exporters write -1 for none.
pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_f64().filter(|&number| number >= 0.0).map(|number| number as usize)
}

/// Plain values and vectors, by their JSON pointers.
#[derive(Clone, Default)]
pub(super) struct Settings(pub(super) BTreeMap<String, Value>);

impl Settings {
    /// Adds all that lies within a value. Null, and an empty array or object, add nothing.
    pub(super) fn add(&mut self, pointer: &str, value: &Value) {
        match value {
            Value::Null => {}
            Value::Object(members) => members.iter().for_each(|(key, it)| self.add(&format!("{pointer}/{key}"), it)),
            Value::Array(items) if items.is_empty() || !items.iter().all(Value::is_number) => {
                items.iter().enumerate().for_each(|(number, it)| self.add(&format!("{pointer}/{number}"), it));
            }
            _ => self.set(pointer, value.clone()),
        }
    }

    pub(super) fn get(&self, pointer: &str) -> &Value {
        self.0.get(pointer).unwrap_or(&Value::Null)
    }

    pub(super) fn number(&self, pointer: &str) -> Option<f64> {
        self.get(pointer).as_f64()
    }

    pub(super) fn set(&mut self, name: impl Into<String>, value: impl Into<Value>) {
        self.0.insert(name.into(), value.into());
    }

    /// Removes a setting, and all that lie within it.
    pub(super) fn remove(&mut self, pointer: &str) {
        // '0' is the character after '/'.
        self.0.extract_if(format!("{pointer}/")..format!("{pointer}0"), |_, _| true).for_each(drop);
        self.0.remove(pointer);
    }

    /// How these settings of the baked model differ from the source's.
    pub(super) fn differences<'a>(&'a self, source: &'a Self) -> impl Iterator<Item = ModelFinding> + 'a {
        let names: BTreeSet<&String> = source.0.keys().chain(self.0.keys()).collect();
        names.into_iter().filter_map(|name| {
            let (stated, wanted) = (self.0.get(name), source.0.get(name));
            let is_equal = stated.zip(wanted).is_some_and(|(stated, wanted)| is_near(stated, wanted));
            (!is_equal).then(|| ModelFinding::Setting {
                setting: name.trim_start_matches('/').into(),
                stated: in_words(stated),
                wanted: in_words(wanted),
            })
        })
    }
}

pub(super) fn is_near(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= NEAR),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_near(a, b)),
        _ => a == b,
    }
}

fn in_words(value: Option<&Value>) -> String {
    let text = value.map_or("unset".into(), |value| value.as_str().map_or_else(|| value.to_string(), Into::into));
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
