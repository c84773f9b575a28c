//! From a project file's text to its jobs.

use std::{
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use clap::{ArgMatches, FromArgMatches, error::ContextKind};
use marquetry_writer::{PathKey, PathSet};
use toml_edit::{Document, Item, Table};

use super::{
    Job, JobSettings, ProjectPaths, VERSION, check_kit_folder,
    keys::{TableKeys, gist},
    table::{Entry, entries, refuse_unknown, span_of},
    templates,
    text::Mistake,
};
use crate::{
    model::Error,
    plan::Plan,
    settings::{BakeSettings, Settings},
};

pub(super) fn jobs(path: &Path, text: &str) -> Result<Vec<Job>, Mistake> {
    let document = Document::parse(text).map_err(|error| Mistake::new(error.span(), error.message()))?;
    let top = document.as_table();
    check_outline(top)?;

    let (mut jobs, mut spans) = (Vec::new(), Vec::new());
    for table_keys in [TableKeys::of_atlases(), TableKeys::of_models()] {
        let name = table_keys.table;
        let defaults = top.get("defaults").and_then(|defaults| defaults.get(name)?.as_table_like());
        let defaults = defaults.map_or(Ok(Vec::new()), |table| entries(table, &table_keys, &[]))?;
        let Some(tables) = top.get(name) else { continue };
        let misshapen = || Mistake::new(span_of(top, name), format!("start each {name} with a line [[{name}]]"));
        for table in tables.as_array_of_tables().ok_or_else(misshapen)? {
            jobs.push(job(path, table, &table_keys, &defaults)?);
            spans.push(span_of(table, "output"));
        }
    }
    if let Some((job, message)) = clash(&jobs) {
        return Err(Mistake::new(spans.swap_remove(job), message));
    }
    let paths = Arc::new(ProjectPaths {
        inputs: jobs.iter().flat_map(|job| job.inputs.iter().cloned().chain(job.template_files())).collect(),
        outputs: jobs.iter().flat_map(Job::main_outputs).map(|output| PathKey::of(&output)).collect(),
    });
    Ok(jobs.into_iter().map(|job| Job { project_paths: paths.clone(), ..job }).collect())
}

/// The first job that would write over another's output or source.
fn clash(jobs: &[Job]) -> Option<(usize, &'static str)> {
    let sources: PathSet = jobs.iter().flat_map(|job| &job.inputs).map(|input| PathKey::of(input)).collect();
    let mut taken = PathSet::new();
    jobs.iter().enumerate().find_map(|(index, job)| {
        // Manifests that differ only in their extension would have the same pages.
        let has_pages =
            !job.is_model() && !job.output.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("marq"));
        let key =
            |output: &PathBuf| PathKey::of(&if has_pages { output.with_extension("pages") } else { output.clone() });
        let outputs = job.main_outputs();
        // The output as it is named counts too, since the job removes what it finds there if 1 is none of its scales.
        let keys: PathSet = outputs.iter().chain([&job.output]).map(key).collect();
        if !keys.into_iter().all(|key| taken.insert(key)) {
            return Some((index, "an earlier table has this output, or its pages or one of its scales; rename one"));
        }
        let message = "this is the source of a table, and sources are never changed; choose another output";
        outputs.iter().any(|output| sources.contains(&PathKey::of(output))).then_some((index, message))
    })
}

fn check_outline(top: &Table) -> Result<(), Mistake> {
    // The version is checked first, since a later version may have keys that are unknown here.
    if top.get("version").is_some_and(|version| version.as_integer() != Some(VERSION)) {
        let message = format!("this release reads only `version = {VERSION}`; correct that or update Marquetry");
        return Err(Mistake::new(span_of(top, "version"), message));
    }
    let place = "at the top (settings go under [[atlas]], [[model]], [defaults.atlas] or [defaults.model])";
    refuse_unknown(top, &["version", "defaults", "atlas", "model"], place)?;
    let Some(defaults) = top.get("defaults") else { return Ok(()) };
    let remedy = "defaults go under [defaults.atlas] or [defaults.model]";
    let defaults = defaults.as_table_like().ok_or_else(|| Mistake::new(span_of(top, "defaults"), remedy))?;
    let misplaced = defaults.iter().find(|(name, item)| !["atlas", "model"].contains(name) || !item.is_table_like());
    misplaced.map_or(Ok(()), |(name, _)| Err(Mistake::new(span_of(defaults, name), remedy)))
}

fn job(project: &Path, table: &Table, table_keys: &TableKeys, defaults: &[Entry]) -> Result<Job, Mistake> {
    let own = entries(table, table_keys, &[table_keys.inputs, &["output"]].concat())?;
    let is_overruled = |default: &Entry| own.iter().any(|entry| entry.replaces(default) || entry.outdates(default));
    let inherited = defaults.iter().filter(|default| !is_overruled(default));
    let entries: Vec<&Entry> = inherited.chain(&own).collect();
    let flags: Vec<String> = entries.iter().flat_map(|entry| entry.flags.clone()).collect();

    let is_atlas = table_keys.table == "atlas";
    // Settings that contradict each other are shown at the line of the first that the error names.
    let at_first =
        |keys: &mut dyn Iterator<Item = &&Entry>| keys.next().map_or(table.span(), |entry| entry.span.clone());
    let matches = table_keys.parse(&flags).map_err(|error| {
        let invalid = error.get(ContextKind::InvalidArg).map(ToString::to_string);
        let mut named = entries.iter().filter(|entry| invalid == Some(entry.key.flag.to_string()));
        Mistake::new(at_first(&mut named), gist(&error))
    })?;
    let output = table.get("output").and_then(Item::as_str).map(Path::new);
    let mut settings = settings(&matches, is_atlas, output).map_err(|error| {
        let flags = if let Error::Settings(error) = &error { &error.flags[..] } else { &[] };
        let mut named = flags.iter().filter_map(|flag| entries.iter().find(|entry| entry.key.name == *flag));
        Mistake::new(at_first(&mut named), error.to_string())
    })?;

    let folder = project.parent().unwrap_or(Path::new(""));
    if let JobSettings::Atlas(settings) = &mut settings {
        templates::resolve(settings, folder);
    }
    let has_several = is_atlas || table.contains_key("inputs");
    if has_several && table.contains_key("input") {
        let message = "input names one model, and inputs those of a kit; remove one of them";
        return Err(Mistake::new(span_of(table, "input"), message));
    }
    let inputs = paths(folder, table, if has_several { "inputs" } else { "input" }, has_several)?;
    let output = paths(folder, table, "output", false)?.remove(0);
    if let (JobSettings::Model(of_kit), true) = (&settings, has_several) {
        check_kit_folder(&output).map_err(|error| Mistake::new(span_of(table, "output"), error.to_string()))?;
        settings = JobSettings::Kit(of_kit.clone());
    }
    Ok(Job { project: project.into(), inputs, output, settings, flags, project_paths: Arc::default() })
}

fn settings(matches: &ArgMatches, is_atlas: bool, output: Option<&Path>) -> Result<JobSettings, Error> {
    let unreadable = |error| Error::usage(gist(&error));
    if is_atlas {
        let mut settings = Settings::from_arg_matches(matches).map_err(unreadable)?;
        output.into_iter().for_each(|output| settings.imply_format(matches, output));
        Plan::check(&settings)?;
        Ok(JobSettings::Atlas(Box::new(settings)))
    } else {
        let settings = BakeSettings::from_arg_matches(matches).map_err(unreadable)?;
        settings.check()?;
        Ok(JobSettings::Model(settings))
    }
}

/// At least one path.
fn paths(folder: &Path, table: &Table, key: &str, several: bool) -> Result<Vec<PathBuf>, Mistake> {
    let item = table.get(key).ok_or_else(|| Mistake::new(table.span(), format!("this table needs the key {key:?}")))?;
    let texts: Option<Vec<&str>> = match Item::as_array(item) {
        Some(list) if several => list.iter().map(|value| value.as_str()).collect(),
        _ => item.as_str().map(|text| vec![text]),
    };
    let expected = if several { "a list of paths in quotes" } else { "one path in quotes" };
    let texts = texts.filter(|texts| !texts.is_empty() && !texts.contains(&""));
    let texts = texts.ok_or_else(|| Mistake::new(span_of(table, key), format!("{key}: expected {expected}")))?;
    let has_drive =
        |text: &&str| matches!(text.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    if !cfg!(windows) && texts.iter().any(has_drive) {
        return Err(Mistake::new(
            span_of(table, key),
            "only Windows has drives; give the path from this file's folder",
        ));
    }
    let resolve = |text: &str| {
        let path = folder.join(text.replace('\\', "/"));
        let tidy: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        if tidy.as_os_str().is_empty() { path } else { tidy }
    };
    Ok(texts.into_iter().map(resolve).collect())
}
