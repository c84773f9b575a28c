//! The commands for project files.

use std::{
    fmt,
    path::{self, Path},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use marquetry_compiler::{self as compiler, BuildOutcome, Built, Job, Overwrite, Project, Watch};

use crate::{
    args::{Build, Init},
    bar::Bar,
    build_json::JobJson,
    commands::{print, print_json, tell, tell_notes},
    model_report,
    report::{self, count},
};

const RETRY_PAUSE: Duration = Duration::from_secs(2);
const TAKING_OVER: &str = "Marquetry replaces only files that it wrote. Those that the other packer has published are \
    not among them, so the first build needs --force.";

/// What went wrong in each job.
#[derive(Debug, Default)]
struct Failures {
    messages: Vec<String>,
    unwritable: bool,
}

impl fmt::Display for Failures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.messages.join("\nerror: "))
    }
}

pub(crate) fn init(args: &Init) -> Result<()> {
    if args.schema {
        return print(&Project::schema());
    }
    let folder = args.folder.as_deref().unwrap_or(Path::new(""));
    let path = folder.join(Project::FILE_NAME);
    if path.symlink_metadata().is_ok() {
        bail!("{}: exists already; edit it, or remove it to start afresh", path.display());
    }
    let project =
        args.from.as_ref().map_or_else(|| Project::suggest(folder), |file| Project::translate(file, folder))?;
    project.save()?;
    tell_notes(project.notes());
    let outputs = count(project.jobs().len(), "output");
    tell(&format!("Wrote {} with {outputs}; look it over, and run `marquetry build`\n", path.display()));
    if args.from.is_some() {
        tell(&format!("{TAKING_OVER}\n"));
    }
    Ok(())
}

pub(crate) fn build(args: &Build) -> Result<()> {
    if !args.watch {
        return build_once(args, true);
    }
    tell(&format!("Watching {}; Ctrl+C ends it\n", args.project.display()));
    let (mut watch, mut first, mut last_error, mut retry) = (Watch::new(&args.project), true, None, None);
    loop {
        let start = Instant::now();
        let due = watch.poll() || retry.is_some_and(|when| start > when);
        if due {
            let error = build_once(args, first).err();
            // Room on a disk comes back, and a file in the way goes, with no change to any source.
            let is_unwritable = |error: &anyhow::Error| error.downcast_ref().is_some_and(|f: &Failures| f.unwritable);
            retry = error.as_ref().is_some_and(is_unwritable).then(|| Instant::now() + RETRY_PAUSE);
            let error = error.map(|error| error.to_string());
            match &error {
                _ if error == last_error => {}
                Some(error) => tell(&format!("error: {error}\n")),
                None => tell("All is well again\n"),
            }
            (first, last_error) = (false, error);
        }
        thread::sleep(watch.pause());
    }
}

/// One job's failure does not hold up the others. In a watch's later builds, `--force` does not apply, and nothing is
/// said of jobs that changed nothing.
fn build_once(args: &Build, is_first: bool) -> Result<()> {
    let has_no_file = args.source.is_some() && args.project.symlink_metadata().is_err();
    let project = if has_no_file { Project::from_text(&args.project, "") } else { Project::open(&args.project) }?;
    if is_first {
        tell_notes(project.notes());
    }
    let overwrite = if is_first { args.force.overwrite() } else { Overwrite::Own };
    let (mut done, mut failures) = (Vec::new(), Failures::default());
    let jobs = chosen(&project, args)?;
    for job in &jobs {
        let built = if args.check { job.check(&Bar::new()) } else { job.build_with(overwrite, &Bar::new()) };
        if args.json {
            print_json(&JobJson::of(job, &built))?;
        }
        let output = job.output().display();
        match built {
            Ok(built) => {
                if args.check && !built.changed.is_empty() {
                    let files: String = built.changed.iter().map(|file| format!("\n  {}", file.display())).collect();
                    failures.messages.push(format!("{output} is stale; run `marquetry build`{files}"));
                } else if is_first || !built.changed.is_empty() {
                    describe(&built, args.json);
                }
                done.push((job, built));
            }
            Err(error) => {
                failures.unwritable |= matches!(error, compiler::Error::Write { .. } | compiler::Error::InTheWay(_));
                let is_taking_over =
                    Project::is_foreign(&args.project) && matches!(error, compiler::Error::InTheWay(_));
                let why = if is_taking_over { format!("\n  {TAKING_OVER}") } else { String::new() };
                failures.messages.push(format!("{output} was not built: {error}{why}"));
            }
        }
    }
    if !failures.messages.is_empty() {
        bail!(failures);
    }
    Ok(args.depfile.iter().try_for_each(|depfile| compiler::write_depfile(depfile, &done, overwrite))?)
}

fn chosen(project: &Project, args: &Build) -> Result<Vec<Job>> {
    if let Some((source, output)) = args.source.as_ref().zip(args.output.as_ref()) {
        return Ok(vec![project.atlas_of(source, output)?]);
    }
    let path = project.path().display();
    if project.jobs().is_empty() {
        bail!("{path}: lists nothing to build; add an [[atlas]] or a [[model]]");
    }
    let folder = project.path().parent().unwrap_or(Path::new(""));
    // From the project's folder or from this one, and with the extension of the manifest that the format writes.
    let names = |output: &Path, job: &Job| {
        let spellings = [folder.join(output), output.into()].map(|path| path::absolute(path).unwrap_or_default());
        let is_exact = |job: &Job| path::absolute(job.output()).is_ok_and(|own| spellings.contains(&own));
        let own = path::absolute(job.output().with_extension(output.extension().unwrap_or_default()));
        is_exact(job) || !project.jobs().iter().any(is_exact) && own.is_ok_and(|own| spellings.contains(&own))
    };
    if let Some(unknown) = args.only.iter().find(|output| !project.jobs().iter().any(|job| names(output, job))) {
        bail!("{path}: has no output {}; give --only as the file has it", unknown.display());
    }
    let is_wanted = |job: &&Job| args.only.is_empty() || args.only.iter().any(|output| names(output, job));
    Ok(project.jobs().iter().filter(is_wanted).cloned().collect())
}

fn describe(built: &Built, only_notes: bool) {
    let path = built.path.display();
    let (notes, report) = match &built.outcome {
        BuildOutcome::Packed(summary) => (&summary.notes[..], report::summary(summary)),
        BuildOutcome::Baked(summary) => (&summary.notes[..], model_report::baked(&built.path, summary)),
        BuildOutcome::Repainted { pages, .. } => (&[][..], format!("{path}: {} repainted\n", count(*pages, "page"))),
        _ => (&[][..], String::new()),
    };
    tell_notes(notes);
    if !only_notes {
        tell(&if built.changed.is_empty() { format!("{path} is up to date\n") } else { report });
    }
}
