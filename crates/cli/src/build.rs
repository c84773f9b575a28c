//! The commands for project files.

use std::{
    collections::HashMap,
    path::{self, Path},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use marquetry_compiler::{self as compiler, Built, Job, JobSummary, Project, Watch};

use crate::{
    args::{Build, Init},
    bar::Bar,
    commands::{print, tell, tell_notes},
    model_report,
    report::{self, count},
};

const SHORTEST_PAUSE: Duration = Duration::from_millis(150);
/// A watch rests this many times as long as it looks, so that a large project does not keep a core busy.
const REST_FACTOR: u32 = 10;

pub(crate) fn init(args: &Init) -> Result<()> {
    if args.schema {
        return print(&Project::schema());
    }
    let folder = args.folder.as_deref().unwrap_or(Path::new(""));
    let path = folder.join(Project::FILE_NAME);
    if path.symlink_metadata().is_ok() {
        bail!("{}: exists already; edit it, or remove it to start afresh", path.display());
    }
    let project = Project::suggest(folder)?;
    project.save()?;
    let outputs = count(project.jobs().len(), "output");
    tell(&format!("Wrote {} with {outputs}; look it over, and run `marquetry build`\n", path.display()));
    Ok(())
}

pub(crate) fn build(args: &Build) -> Result<()> {
    if !args.watch {
        return build_once(args, true);
    }
    tell(&format!("Watching {}; Ctrl+C ends it\n", args.project.display()));
    let (mut watch, mut first, mut last_error) = (Watch::new(&args.project), true, None);
    loop {
        let start = Instant::now();
        let due = watch.poll();
        let pause = SHORTEST_PAUSE.max(start.elapsed() * REST_FACTOR);
        if due {
            let error = build_once(args, first).err().map(|error| error.to_string());
            match &error {
                _ if error == last_error => {}
                Some(error) => tell(&format!("error: {error}\n")),
                None => tell("All is well again\n"),
            }
            (first, last_error) = (false, error);
        }
        thread::sleep(pause);
    }
}

/// One job's failure does not hold up the others. Unless `chatty`, nothing is said of jobs that changed nothing.
fn build_once(args: &Build, chatty: bool) -> Result<()> {
    let project = Project::open(&args.project)?;
    let (mut done, mut failures, mut owners) = (Vec::new(), Vec::new(), HashMap::new());
    for job in chosen(&project, args)? {
        let built = if args.check { job.check(&Bar::new()) } else { job.build(&Bar::new()) };
        let output = job.output().display();
        match built {
            Ok(built) => {
                let mut shared =
                    built.outputs.iter().filter_map(|file| Some((file, owners.insert(file.clone(), job)?)));
                if let Some((file, rival)) = shared.next() {
                    let (file, rival) = (file.display(), rival.output().display());
                    failures.push(format!("{output} and {rival} both write {file}; rename one of them"));
                } else if args.check && !built.changed.is_empty() {
                    let files: String = built.changed.iter().map(|file| format!("\n  {}", file.display())).collect();
                    failures.push(format!("{output} is stale; run `marquetry build`{files}"));
                } else if chatty || !built.changed.is_empty() {
                    describe(&built);
                }
                done.push((job, built));
            }
            Err(error) => failures.push(format!("{output} was not built: {error}")),
        }
    }
    if !failures.is_empty() {
        bail!(failures.join("\nerror: "));
    }
    Ok(args.depfile.iter().try_for_each(|depfile| compiler::write_depfile(depfile, &done))?)
}

fn chosen<'a>(project: &'a Project, args: &Build) -> Result<Vec<&'a Job>> {
    let path = project.path().display();
    if project.jobs().is_empty() {
        bail!("{path}: lists nothing to build; add an [[atlas]] or a [[model]]");
    }
    let folder = project.path().parent().unwrap_or(Path::new(""));
    let names =
        |output: &Path, job: &Job| path::absolute(folder.join(output)).ok() == path::absolute(job.output()).ok();
    if let Some(unknown) = args.only.iter().find(|output| !project.jobs().iter().any(|job| names(output, job))) {
        bail!("{path}: has no output {}; give --only as the file has it", unknown.display());
    }
    let is_wanted = |job: &&Job| args.only.is_empty() || args.only.iter().any(|output| names(output, job));
    Ok(project.jobs().iter().filter(is_wanted).collect())
}

fn describe(built: &Built) {
    let (notes, report) = match &built.summary {
        Some(JobSummary::Atlas(summary)) => (&summary.notes[..], report::summary(summary)),
        Some(JobSummary::Model(summary)) => (&summary.notes[..], model_report::baked(&built.path, summary)),
        _ => Default::default(),
    };
    tell_notes(notes);
    tell(&if built.changed.is_empty() { format!("{} is up to date\n", built.path.display()) } else { report });
}
