//! The keys of a table, which are read off the definition of the flags.

use std::error::Error as _;

use clap::{
    Arg, ArgAction, ArgMatches, Args, Command,
    error::{ContextKind, ErrorKind},
};

use crate::settings::{BakeSettings, Settings, ValueShape};

/// All that `[[atlas]]` or `[[model]]` may hold.
pub(super) struct TableKeys {
    pub(super) table: &'static str,
    /// The keys that may name the sources.
    pub(super) inputs: &'static [&'static str],
    pub(super) keys: Vec<Key>,
    command: Command,
}

pub(super) struct Key {
    pub(super) name: String,
    pub(super) flag: Arg,
    pub(super) form: Form,
}

#[derive(Clone, PartialEq)]
pub(super) enum Form {
    /// True or false, either of which may stand for a flag.
    Switch { on: Option<String>, off: Option<String> },
    /// One value, which may have several parts.
    Single,
    /// Any number of values, each of which adds to those before it.
    Repeated,
}

impl TableKeys {
    pub(super) fn of_atlases() -> Self {
        Self::of::<Settings>("atlas", &["inputs"])
    }

    pub(super) fn of_models() -> Self {
        Self::of::<BakeSettings>("model", &["input", "inputs"])
    }

    fn of<T: Args>(table: &'static str, inputs: &'static [&'static str]) -> Self {
        let command = Command::new(table).no_binary_name(true).disable_help_flag(true).args_override_self(true);
        let mut command = T::augment_args(command);
        command.build();
        let long = |name: &str| command.get_arguments().find(|flag| flag.get_long() == Some(name));
        let mut keys = Vec::new();
        for (flag, name) in command.get_arguments().filter_map(|flag| Some((flag, flag.get_long()?))) {
            let (own, opposite) = (format!("--{name}"), format!("no-{name}"));
            let form = match flag.get_action() {
                ArgAction::Append if flag.get_value_delimiter().is_none() => Form::Repeated,
                action if action.takes_values() => Form::Single,
                _ => Form::Switch { on: Some(own.clone()), off: long(&opposite).map(|_| format!("--{opposite}")) },
            };
            keys.push(Key { name: name.into(), flag: flag.clone(), form });
            // `bleed = false` reads better than `no-bleed = true`.
            if let Some(plain) = name.strip_prefix("no-").filter(|plain| long(plain).is_none()) {
                let form = Form::Switch { on: None, off: Some(own) };
                keys.push(Key { name: plain.into(), flag: flag.clone(), form });
            }
        }
        Self { table, inputs, keys, command }
    }

    pub(super) fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    /// `bleed` and `no-bleed` are one setting.
    pub(super) fn opposite(&self, key: &Key) -> Option<&Key> {
        let are_switches = |keys: [&Key; 2]| keys.iter().all(|key| matches!(key.form, Form::Switch { .. }));
        self.keys
            .iter()
            .find(|other| other.topic() == key.topic() && other.name != key.name && are_switches([key, other]))
    }

    pub(super) fn parse(&self, flags: &[String]) -> Result<ArgMatches, clap::Error> {
        self.command.clone().try_get_matches_from(flags)
    }

    /// Why the flag's value is wrong, whatever other flags there may be.
    pub(super) fn objection(&self, flag: &String) -> Option<String> {
        let error = self.parse(std::slice::from_ref(flag)).err()?;
        match (error.kind(), error.source(), error.get(ContextKind::ValidValue)) {
            (ErrorKind::MissingRequiredArgument, ..) => None,
            (_, Some(cause), _) => Some(cause.to_string()),
            (_, _, Some(choices)) => Some(format!("expected one of {choices}")),
            _ => Some(gist(&error)),
        }
    }
}

/// The error without the advice on command lines.
pub(super) fn gist(error: &clap::Error) -> String {
    let text = error.to_string();
    let paragraph = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    paragraph.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Key {
    /// The key's name without `no-`, which a key shares with its opposite.
    pub(super) fn topic(&self) -> &str {
        self.name.strip_prefix("no-").unwrap_or(&self.name)
    }

    /// How help shows the value, as in `[GLOB=]WxH`.
    pub(super) fn value_name(&self) -> &str {
        self.flag.get_value_names().and_then(<[_]>::first).map_or("", |name| name.as_str())
    }

    /// Whether a value may be `GLOB=VALUE`, and so the key may hold a table.
    pub(super) fn takes_pairs(&self) -> bool {
        ValueShape::of(&self.flag).takes_pairs
    }

    pub(super) fn help(&self) -> String {
        let help = self.flag.get_help().map(ToString::to_string).unwrap_or_default();
        if matches!(self.form, Form::Switch { on: None, .. }) { format!("If false: {help}") } else { help }
    }
}
