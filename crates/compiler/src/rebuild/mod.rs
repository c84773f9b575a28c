//! Building a job again. It is skipped if its sources, settings and outputs are as they were. If not, it runs as a
//! clean build does, and the stages recall their results by the digest of their exact input. `retouch` is the one
//! short cut.

mod cache;
mod chart;
mod depfile;
mod ledger;
mod retouch;
mod stages;
mod survey;
mod watch;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use cache::{Cache, Record};
pub(crate) use chart::Band;
pub use depfile::write_depfile;
use ledger::Account;
pub(crate) use ledger::Ledger;
use rayon::prelude::*;
use survey::Survey;
pub use watch::Watch;

use crate::{
    BakeSummary, Error, Job, JobSettings, Progress, Summary,
    bake::bake_into,
    files::{self, Digest},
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
    /// What was made, unless the job was known to be up to date or was only retouched.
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
        let is_intact =
            |(path, digest): (&PathBuf, &Digest)| files::digest_file(&self.resolved(path)).ok() == Some(*digest);
        let load = || {
            let record = cache.load().unwrap_or_default();
            (record.outputs.par_iter().all(is_intact), record)
        };
        // An atlas's files do not depend on the record, and listing them takes one core.
        let (found, (are_intact, mut record)) = rayon::join(|| (!self.is_model()).then(|| self.reach(&[])), load);
        let mut before = Survey::of_files(found.unwrap_or_else(|| self.reach(&record.named_files)), &record);
        before.leave_out(self.outputs_in(&record));
        if before.complete && are_intact && before.digest(self) == record.digest {
            if !dry && before.known().any(|(stamp, _)| !record.contents.contains_key(&stamp)) {
                record.contents = before.known().collect();
                cache.save(&record);
            }
            return Ok(self.built(&record, before, Vec::new(), None));
        }

        let mut ledger = Ledger::new(if dry { None } else { cache.heap() }, &record, &before, dry);
        let retouched = (before.complete && are_intact).then(|| self.retouch(&record, &before, &ledger)).flatten();
        let summary = match retouched.transpose()? {
            Some(()) => None,
            None => {
                ledger.account = Default::default();
                Some(self.make(&mut record, &mut before, &ledger, progress)?)
            }
        };

        let Account { results, outputs, changed, .. } = ledger.close();
        for (path, digest) in outputs {
            record.outputs.insert(self.relative(&path).into(), digest);
        }
        (record.contents, record.results) = (before.known().collect(), results.into_iter().collect());
        before.leave_out(self.outputs_in(&record));
        if !dry {
            // A source that was saved meanwhile may have been read in either state, so nothing is known of this run.
            // Retouching has checked each file that it read.
            record.digest = before.digest(self);
            let is_settled = || {
                let mut after = Survey::of(self, &record);
                after.leave_out(self.outputs_in(&record));
                after.complete && after.digest(self) == record.digest
            };
            if summary.is_none() || is_settled() {
                cache.compact(&mut record.results);
                cache.save(&record);
            }
        }
        Ok(self.built(&record, before, Vec::from_iter(changed), summary))
    }

    /// Runs the job as a clean build does, and leaves the record with none of the earlier outputs.
    fn make(
        &self,
        record: &mut Record,
        survey: &mut Survey,
        ledger: &Ledger,
        progress: &dyn Progress,
    ) -> Result<JobSummary, Error> {
        let summary = match &self.settings {
            JobSettings::Atlas(settings) => {
                let inputs: Vec<&Path> = self.inputs.iter().map(PathBuf::as_path).collect();
                let mut summary = pack_paths(&inputs, &self.output, settings, ledger, progress)?;
                // No need to ask the user to remove those.
                let removed = self.remove_left_over(record, ledger);
                summary
                    .notes
                    .retain(|note| !removed.iter().any(|file| note.starts_with(&format!("{}:", file.display()))));
                (record.main_output, record.named_files) = (self.relative(&summary.path).into(), Vec::new());
                JobSummary::Atlas(Box::new(summary))
            }
            JobSettings::Model(settings) => {
                // Which files the model names is only known now, and they must be surveyed before they are baked.
                let model = files::read_model(&self.inputs[0], settings.allow_outside)?;
                record.named_files = model.files().iter().map(|file| self.relative(file).into()).collect();
                drop(model);
                *survey = Survey::of(self, record);
                record.main_output = self.relative(&self.output).into();
                JobSummary::Model(bake_into(&self.inputs[0], &self.output, settings, ledger, progress)?)
            }
        };
        record.outputs.clear();
        Ok(summary)
    }

    /// Removes what the last build wrote and this one did not, unless someone has changed it. The earlier manifest
    /// does not tell of all that: a run may have been killed just after replacing it. A check passes them over,
    /// so that its verdict does not depend on the cache.
    fn remove_left_over(&self, record: &Record, ledger: &Ledger) -> Vec<PathBuf> {
        let written: Vec<PathBuf> = ledger.account().outputs.iter().map(|(path, _)| path.clone()).collect();
        let in_use: HashSet<PathBuf> = written.iter().chain(&self.inputs).map(|path| files::real_path(path)).collect();
        let earlier = record.outputs.iter().map(|(path, digest)| (self.resolved(path), *digest));
        let left_over = earlier.filter(|(path, digest)| {
            !ledger.dry && !in_use.contains(&files::real_path(path)) && files::digest_file(path).ok() == Some(*digest)
        });
        left_over.map(|(path, _)| path).filter(|path| ledger.remove(path).is_ok()).collect()
    }

    fn outputs_in(&self, record: &Record) -> impl Iterator<Item = PathBuf> {
        record.outputs.keys().map(|path| self.resolved(path))
    }

    fn built(&self, record: &Record, survey: Survey, changed: Vec<PathBuf>, summary: Option<JobSummary>) -> Built {
        let (path, outputs) = (self.resolved(&record.main_output), self.outputs_in(record).collect());
        Built { path, outputs, changed, sources: survey.into_sources(), summary }
    }
}
