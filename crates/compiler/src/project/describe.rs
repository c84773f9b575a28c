//! A job's keys, and the limits of its format, as an editor shows them.

use clap::ArgMatches;
use toml_edit::Item;

use super::{
    Job, Project,
    keys::{Form, Key, TableKeys},
    table::{DEPENDENT, flags},
};
use crate::export::Can;

/// One key of a job, and its value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// What [`Project::set`] calls it.
    pub key: String,
    /// The heading that its flag has in the help, if any.
    pub group: Option<String>,
    /// What it does.
    pub help: String,
    /// What holds while it has no value, or else the form of one.
    pub hint: String,
    /// Its value, be that the job's own or a default.
    pub value: SettingValue,
    /// Whether the job's own table has it.
    pub is_set: bool,
}

/// The value of a [`Setting`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SettingValue {
    /// On or off.
    Switch(bool),
    /// One of a few words.
    Choice {
        /// The chosen word, or an empty string.
        chosen: String,
        /// Each word, and what it means.
        choices: Vec<(String, String)>,
        /// Whether several words may be chosen, which are then joined by commas.
        takes_several: bool,
    },
    /// Any other single value, which may be empty.
    Text(String),
    /// The job's own rules or globs, which come after the default ones.
    List(Vec<String>),
}

/// Something that an atlas can have, and that some formats do not export.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// The sprites' pivots.
    Pivots,
    /// Nine-slice borders.
    Borders,
    /// Lists of frames.
    Animations,
    /// The durations of frames.
    Timing,
    /// The boxes, points and events of frames.
    FrameMarks,
    /// The masks that tell whether a point is on a sprite.
    HitMasks,
}

impl Job {
    /// What the job's format does not export, whether or not the art has it.
    pub fn unexported(&self) -> Vec<Feature> {
        let Some(Ok(plan)) = self.plan() else { return Vec::new() };
        let can = |ability| plan.exporter().can(ability);
        let exported = [
            (Feature::Pivots, can(Can::Pivots)),
            (Feature::Borders, can(Can::Borders)),
            (Feature::Animations, can(Can::Animations) || plan.exporter().has_custom(Can::Indexes)),
            (Feature::Timing, can(Can::Timing)),
            (Feature::FrameMarks, can(Can::Markup)),
            (Feature::HitMasks, can(Can::HitMasks)),
        ];
        exported.into_iter().filter(|(_, is_exported)| !is_exported).map(|(feature, _)| feature).collect()
    }
}

impl Project {
    /// Every setting that bears on one of the [`jobs`](Self::jobs), in the order of the help.
    pub fn settings(&self, job: usize) -> Vec<Setting> {
        let describe = || {
            let mut document = self.document().ok()?;
            let (table_keys, table) = self.table_in(&mut document, job).ok()?;
            let given = &self.jobs.get(job)?.flags;
            let matches = table_keys.parse(given).ok()?;
            let is_twin = |key: &Key| key.name.starts_with("no-") && table_keys.opposite(key).is_some();
            let is_idle = |key: &Key| {
                DEPENDENT.iter().any(|(name, governor, uses)| {
                    let mut chosen = matches.try_get_raw(governor).ok().flatten().into_iter().flatten();
                    *name == key.name && !chosen.any(|value| uses.iter().any(|used| value.eq_ignore_ascii_case(used)))
                })
            };
            let settings = table_keys.keys.iter().filter(|key| !is_twin(key) && !is_idle(key)).map(|key| {
                let help = key.help();
                let (help, default) = help.split_once(" [default: ").unwrap_or((&help, key.value_name()));
                let hint = if default == key.value_name() {
                    default
                } else {
                    default.split([',', ']']).next().unwrap_or(default)
                };
                Setting {
                    key: key.name.clone(),
                    group: key.flag.get_help_heading().map(Into::into),
                    help: help.into(),
                    hint: hint.into(),
                    value: value(key, table.get(&key.name), given, &matches, &table_keys),
                    is_set: [key].into_iter().chain(table_keys.opposite(key)).any(|key| table.contains_key(&key.name)),
                }
            });
            Some(settings.collect())
        };
        describe().unwrap_or_default()
    }
}

fn value(key: &Key, own: Option<&Item>, given: &[String], matches: &ArgMatches, all: &TableKeys) -> SettingValue {
    match &key.form {
        Form::Switch { off: Some(off), .. } => SettingValue::Switch(!given.contains(off)),
        Form::Switch { on, .. } => SettingValue::Switch(on.as_ref().is_some_and(|on| given.contains(on))),
        Form::Repeated => {
            let flags = own.and_then(|item| flags(key, item, all, None).ok()).unwrap_or_default();
            SettingValue::List(flags.iter().filter_map(|flag| Some(flag.split_once('=')?.1.into())).collect())
        }
        Form::Single => {
            let parts = matches.get_raw(key.flag.get_id().as_str()).into_iter().flatten();
            let text = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join(",");
            let choices = key.flag.get_possible_values().into_iter();
            let choices: Vec<_> = choices
                .map(|choice| {
                    (choice.get_name().into(), choice.get_help().map(ToString::to_string).unwrap_or_default())
                })
                .collect();
            if choices.is_empty() {
                SettingValue::Text(text)
            } else {
                SettingValue::Choice {
                    chosen: text.to_lowercase(),
                    choices,
                    takes_several: key.flag.get_value_delimiter().is_some(),
                }
            }
        }
    }
}
