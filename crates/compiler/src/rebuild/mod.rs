//! Building a job again. It is skipped if its sources, settings and outputs are as they were. If not, it runs as a
//! clean build does, and the stages recall their results by the digest of their exact input.

mod cache;
mod depfile;
mod ledger;
mod stages;
mod survey;
mod watch;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::PoisonError,
};

use cache::{Cache, Record};
pub use depfile::write_depfile;
use ledger::Account;
pub(crate) use ledger::Ledger;
use survey::Survey;
pub use watch::Watch;

use crate::{
    BakeSummary, Error, Job, JobSettings, Progress, Summary,
    bake::bake_into,
    files::{self, digest},
    pack::pack_paths,
};

/// What building or checking a job came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The manifest, the bundle or the model.
    pub path: PathBuf,
    /// All files of the result.
    pub outputs: Vec<PathBuf>,
    /// The files that were written or removed, or for a check those that would be.
    pub changed: Vec<PathBuf>,
    /// The files that the result is made from, in no particular order.
    pub sources: Vec<PathBuf>,
    /// What was made, unless the job was known to be up to date.
    pub summary: Option<JobSummary>,
}

/// What a job has made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum JobSummary {
    /// An atlas.
    Atlas(Box<Summary>),
    /// A baked model.
    Model(BakeSummary),
}

impl Job {
    /// Brings the outputs up to date, and leaves those alone whose bytes are right.
    ///
    /// It keeps a cache in `.marquetry` beside the project file, and waits for any other build of the same job.
    pub fn build(&self, progress: &dyn Progress) -> Result<Built, Error> {
        let cache = Cache::of(self);
        let _lock = cache.lock();
        let built = self.run(&cache, false, progress);
        if let Err(Error::Write { cause, .. }) = &built
            && cause.kind() == std::io::ErrorKind::StorageFull
        {
            cache.discard();
        }
        built
    }

    /// Finds out what [`build`](Self::build) would change. It needs no cache and writes nothing.
    pub fn check(&self, progress: &dyn Progress) -> Result<Built, Error> {
        self.run(&Cache::of(self), true, progress)
    }

    fn run(&self, cache: &Cache, dry: bool, progress: &dyn Progress) -> Result<Built, Error> {
        let mut record = cache.load().unwrap_or_default();
        let mut before = Survey::of(self, &record.named_files, &record.contents);
        before.leave_out(self.outputs_in(&record));
        let is_intact = |(path, digest): &(PathBuf, _)| files::digest_file(&self.resolved(path)).ok() == Some(*digest);
        if before.complete && before.digest(self) == record.digest && record.outputs.iter().all(is_intact) {
            if !dry && before.known().any(|(stamp, _)| !record.contents.contains_key(&stamp)) {
                record.contents = before.known().collect();
                cache.save(&record);
            }
            return Ok(self.built(&record, before, Vec::new(), None));
        }

        let sources = before.seen.iter();
        let ledger = Ledger {
            heap: if dry { None } else { cache.heap() },
            earlier: record.results.iter().copied().collect(),
            sources: sources
                .filter_map(|seen| Some((digest(seen.file.real_path.as_os_str()), seen.contents?)))
                .collect(),
            dry,
            ..Ledger::default()
        };
        let (mut summary, main_output, named_files) = match &self.settings {
            JobSettings::Atlas(settings) => {
                let inputs: Vec<&Path> = self.inputs.iter().map(PathBuf::as_path).collect();
                let summary = pack_paths(&inputs, &self.output, settings, &ledger, progress)?;
                let path = summary.path.clone();
                (JobSummary::Atlas(Box::new(summary)), path, Vec::new())
            }
            JobSettings::Model(settings) => {
                // Which files the model names is only known now, and they must be surveyed before they are baked.
                let model = files::read_model(&self.inputs[0], settings.allow_outside)?;
                let named: Vec<PathBuf> = model.files().iter().map(|file| self.relative(file).into()).collect();
                drop(model);
                before = Survey::of(self, &named, &record.contents);
                let summary = bake_into(&self.inputs[0], &self.output, settings, &ledger, progress)?;
                (JobSummary::Model(summary), self.output.clone(), named)
            }
        };

        let removed = self.remove_left_over(&record, &ledger);
        if let JobSummary::Atlas(summary) = &mut summary {
            // No need to ask the user to remove those.
            summary.notes.retain(|note| !removed.iter().any(|file| note.starts_with(&format!("{}:", file.display()))));
        }
        let Ledger { account, heap, .. } = ledger;
        drop(heap);
        let Account { results, outputs, changed } = account.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut record = Record {
            digest: 0,
            main_output: self.relative(&main_output).into(),
            outputs: outputs.iter().map(|(path, digest)| (self.relative(path).into(), *digest)).collect(),
            named_files,
            contents: before.known().collect(),
            results: results.into_iter().collect(),
        };
        before.leave_out(self.outputs_in(&record));
        if !dry {
            // A source that was saved meanwhile may have been read in either state, so nothing is known of this run.
            let mut after = Survey::of(self, &record.named_files, &record.contents);
            after.leave_out(self.outputs_in(&record));
            record.digest = after.digest(self);
            if after.complete && record.digest == before.digest(self) {
                cache.compact(&mut record.results);
                cache.save(&record);
            }
        }
        Ok(self.built(&record, before, Vec::from_iter(changed), Some(summary)))
    }

    /// Removes what the last build wrote and this one did not, unless someone has changed it. The earlier manifest
    /// does not tell of all that: a run may have been killed just after replacing it.
    fn remove_left_over(&self, record: &Record, ledger: &Ledger) -> Vec<PathBuf> {
        let written: Vec<PathBuf> = ledger.account().outputs.iter().map(|(path, _)| path.clone()).collect();
        let in_use: HashSet<PathBuf> = written.iter().chain(&self.inputs).map(|path| files::real_path(path)).collect();
        let earlier = record.outputs.iter().map(|(path, digest)| (self.resolved(path), *digest));
        let left_over = earlier.filter(|(path, digest)| {
            !in_use.contains(&files::real_path(path)) && files::digest_file(path).ok() == Some(*digest)
        });
        left_over.map(|(path, _)| path).filter(|path| ledger.remove(path).is_ok()).collect()
    }

    fn outputs_in(&self, record: &Record) -> impl Iterator<Item = PathBuf> {
        record.outputs.iter().map(|(path, _)| self.resolved(path))
    }

    fn built(&self, record: &Record, survey: Survey, changed: Vec<PathBuf>, summary: Option<JobSummary>) -> Built {
        let (path, outputs) = (self.resolved(&record.main_output), self.outputs_in(record).collect());
        Built { path, outputs, changed, sources: survey.into_sources(), summary }
    }
}
