//! Builds or checks one job of a project, by the shortest way that gives the bytes of a clean build.

use std::{collections::BTreeSet, path::PathBuf};

use marquetry_writer::{Overwrite, Owner, Written};
use rayon::prelude::*;

use super::{
    bake::bake_into,
    cache::BuildCache,
    destination::Destination,
    kit::{ReadKit, files_of},
    pack::pack_into,
    record::{BuildRecord, CacheFiles},
    repaint::repaint,
    scan::SourceScan,
    snapshot::LayoutSnapshot,
};
use crate::{
    bake::BakeSummary,
    files::{self, DiskInputs},
    model::{Error, Progress},
    pipeline::{AtlasLayout, Summary},
    plan::Plan,
    project::{Job, JobSettings},
    settings::BakeSettings,
    stored::PreviousOutput,
};

/// What building or checking a job came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The manifest, the bundle, the model or the kit's folder.
    pub path: PathBuf,
    /// All files of the result.
    pub outputs: Vec<PathBuf>,
    /// The files that were written or removed, or for a check those that would be.
    pub changed: Vec<PathBuf>,
    /// The files that the result is made from, in no particular order.
    pub sources: Vec<PathBuf>,
    /// How much had to be redone.
    pub outcome: BuildOutcome,
}

/// What it took to bring a job up to date.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "a job has one outcome, and callers match `Baked` by value")]
pub enum BuildOutcome {
    /// Nothing: its sources, settings and outputs are as the last build left them.
    UpToDate,
    /// Some still images had been repainted, and only the rows round them were painted again.
    #[non_exhaustive]
    Repainted {
        /// How many pages were painted again.
        pages: usize,
    },
    /// The atlas was packed.
    Packed(Box<Summary>),
    /// The model or the kit was baked.
    Baked(BakeSummary),
}

impl Job {
    /// Brings the outputs up to date, and leaves those alone whose bytes are right. It replaces only earlier output.
    ///
    /// It keeps a cache in `.marquetry` beside the project file, and waits for any other build of the same job.
    pub fn build(&self, progress: &dyn Progress) -> Result<Built, Error> {
        self.build_with(Overwrite::Own, progress)
    }

    /// [`build`](Self::build), with a choice of what it may replace.
    pub fn build_with(&self, overwrite: Overwrite, progress: &dyn Progress) -> Result<Built, Error> {
        let cache_files = CacheFiles::of(self);
        let _lock = cache_files.lock();
        cache_files.yielding_room(|keeps_results| JobRun::start(self, Some(overwrite)).finish(keeps_results, progress))
    }

    /// Finds out what [`build`](Self::build) would change. It needs no cache and writes nothing.
    pub fn check(&self, progress: &dyn Progress) -> Result<Built, Error> {
        JobRun::start(self, None).finish(false, progress)
    }
}

/// One build or check.
struct JobRun<'a> {
    job: &'a Job,
    /// `None` for a check.
    overwrite: Option<Overwrite>,
    cache_files: CacheFiles,
    /// The record of the last build, until this one has finished.
    record: BuildRecord,
    /// The outputs of the last build that still have their bytes.
    intact: Vec<PathBuf>,
    scan: SourceScan,
}

impl<'a> JobRun<'a> {
    /// Looks at the record, the outputs and the sources.
    fn start(job: &'a Job, overwrite: Option<Overwrite>) -> Self {
        let cache_files = CacheFiles::of(job);
        let load = || {
            let record = cache_files.load();
            let outputs = record.as_ref().map_or_else(|| cache_files.outputs(), |record| record.outputs.clone());
            let outputs = outputs.into_par_iter().map(|(path, digest)| (job.resolved(&path), digest));
            let intact = outputs.filter(|(path, digest)| files::digest_file(path).ok() == Some(*digest));
            (intact.map(|(path, _)| path).collect(), record.unwrap_or_default())
        };
        // An atlas's files do not depend on the record, and listing them takes one core.
        let (listing, (intact, record)) = rayon::join(|| (!job.is_model()).then(|| job.listing(&[])), load);
        let mut scan = SourceScan::of_listing(listing.unwrap_or_else(|| job.listing(&record.named_files)), &record);
        scan.leave_out(record.outputs_of(job));
        Self { job, overwrite, cache_files, record, intact, scan }
    }

    fn finish(mut self, keeps_results: bool, progress: &dyn Progress) -> Result<Built, Error> {
        let plan = self.job.plan().transpose()?;
        let has_dropped_scales =
            plan.as_ref().is_some_and(|plan| !PreviousOutput::at_other_names(plan).files.is_empty());
        let is_as_built = self.scan.complete && self.intact.len() == self.record.outputs.len() && !has_dropped_scales;
        if is_as_built && self.scan.digest(self.job) == self.record.digest {
            self.remember_new_stamps();
            return Ok(self.into_built(Vec::new(), BuildOutcome::UpToDate));
        }

        let blobs = keeps_results.then(|| self.cache_files.blobs()).flatten();
        let cache = blobs.map(|blobs| BuildCache::new(blobs, &self.record.results));
        let destination = Destination::of_job(self.job, self.overwrite, self.intact.clone());
        let repainted = plan.as_ref().zip(cache.as_ref()).filter(|_| is_as_built);
        let repainted = repainted.and_then(|(plan, cache)| repaint(self.job, plan, &self.record, &self.scan, cache));
        let (outcome, written) = match (repainted, plan, &self.job.settings) {
            (Some(files), ..) => write_repainted(&files, destination)?,
            (None, Some(plan), _) => self.pack(plan, cache.as_ref(), destination, progress)?,
            (None, None, JobSettings::Model(settings)) => self.bake(settings, destination, progress)?,
            (None, None, JobSettings::Kit(settings)) => self.bake_kit(settings, destination, progress)?,
            (None, None, JobSettings::Atlas(_)) => unreachable!("an atlas has a plan"),
        };

        let Written { files, changed } = written;
        self.record.outputs.extend(files.iter().map(|(path, digest)| (self.job.relative(path).into(), *digest)));
        self.record.results = cache.map(BuildCache::into_results).unwrap_or_default();
        self.save_record(matches!(outcome, BuildOutcome::Repainted { .. }));
        Ok(self.into_built(changed, outcome))
    }

    fn pack(
        &mut self,
        plan: Plan,
        cache: Option<&BuildCache>,
        destination: Destination,
        progress: &dyn Progress,
    ) -> Result<(BuildOutcome, Written), Error> {
        cache.into_iter().for_each(BuildCache::restart);
        let (inputs, can_repaint) =
            (DiskInputs::new(&self.job.inputs).with_digests(self.scan.digests()), plan.can_repaint);
        let mut keep_snapshot = |layout: &AtlasLayout| {
            if let Some(cache) = cache.filter(|_| can_repaint) {
                LayoutSnapshot::of(layout, &self.scan).iter().for_each(|snapshot| snapshot.keep(cache));
            }
        };
        let (summary, written) =
            pack_into(inputs, plan, cache.map(|it| it as _), destination, progress, &mut keep_snapshot)?;
        self.record.restart(self.job.relative(&summary.path), Vec::new());
        Ok((BuildOutcome::Packed(Box::new(summary)), written))
    }

    fn bake(
        &mut self,
        settings: &BakeSettings,
        destination: Destination,
        progress: &dyn Progress,
    ) -> Result<(BuildOutcome, Written), Error> {
        // Which files the model names is only known now, and they must be scanned before they are baked.
        let (job, model) = (self.job, files::read_model(&self.job.inputs[0], settings.allow_outside)?);
        self.record
            .restart(job.relative(&job.output), model.files().iter().map(|file| job.relative(file).into()).collect());
        drop(model);
        self.scan = SourceScan::of(job, &self.record);
        let (summary, written) = bake_into(&job.inputs[0], &job.output, settings, destination, progress)?;
        Ok((BuildOutcome::Baked(summary), written))
    }

    fn bake_kit(
        &mut self,
        settings: &BakeSettings,
        destination: Destination,
        progress: &dyn Progress,
    ) -> Result<(BuildOutcome, Written), Error> {
        // As for one model, the files are read once to learn their names, and again after they have been scanned.
        let job = self.job;
        let read = || ReadKit::of(job.kit_sources(), &job.output, settings, progress);
        let named: BTreeSet<PathBuf> = files_of(&read()?.kit).map(|file| job.relative(file).into()).collect();
        self.record.restart(job.relative(&job.output), named.into_iter().collect());
        self.scan = SourceScan::of(job, &self.record);
        let (summary, written) = read()?.bake_into(settings, destination, progress)?;
        Ok((BuildOutcome::Baked(summary), written))
    }

    /// A source that was too new to trust its stamp last time need not be read again next time.
    fn remember_new_stamps(&mut self) {
        if self.overwrite.is_some() && self.scan.by_stamp().any(|(stamp, _)| !self.record.contents.contains_key(&stamp))
        {
            self.record.contents = self.scan.by_stamp().collect();
            self.cache_files.save(&self.record);
        }
    }

    /// A source that was saved during the build may have been read in either state, and then nothing is recorded.
    /// `has_checked_its_reads` spares the second scan.
    fn save_record(&mut self, has_checked_its_reads: bool) {
        self.record.contents = self.scan.by_stamp().collect();
        self.scan.leave_out(self.record.outputs_of(self.job));
        self.record.digest = self.scan.digest(self.job);
        let is_unchanged = || {
            let mut after = SourceScan::of(self.job, &self.record);
            after.leave_out(self.record.outputs_of(self.job));
            after.complete && after.digest(self.job) == self.record.digest
        };
        if self.overwrite.is_some() && (has_checked_its_reads || is_unchanged()) {
            self.cache_files.compact(&mut self.record.results);
            self.cache_files.save(&self.record);
        }
    }

    fn into_built(self, changed: Vec<PathBuf>, outcome: BuildOutcome) -> Built {
        let (path, outputs) = (self.job.resolved(&self.record.main_output), self.record.outputs_of(self.job).collect());
        Built { path, outputs, changed, sources: self.scan.into_sources(), outcome }
    }
}

/// `files` are pages, and then the manifest.
fn write_repainted(
    files: &[(PathBuf, Vec<u8>)],
    Destination { mut writer, known }: Destination,
) -> Result<(BuildOutcome, Written), Error> {
    files.iter().try_for_each(|(path, bytes)| writer.add(path, bytes))?;
    let written = writer.commit(|file| Owner::ours_if(known.iter().any(|known| known == file)))?;
    Ok((BuildOutcome::Repainted { pages: files.len() - 1 }, written))
}
