//! Noticing that a project needs building.

use std::{
    collections::BTreeSet,
    path::PathBuf,
    time::{Duration, Instant},
};

use rayon::prelude::*;

use super::{file_stamp::FileStamp, record::CacheFiles};
use crate::{
    files,
    model::{Digest, digest},
    project::{Job, Project},
};

/// A file that never comes to rest, such as a log, holds up a build for no longer than this.
const PATIENCE: Duration = Duration::from_secs(2);
const SHORTEST_PAUSE: Duration = Duration::from_millis(150);
/// A watch rests this many times as long as it looks, so that a large project does not keep a core busy.
const REST_FACTOR: u32 = 10;

/// Tells when a project's files have changed and come to rest.
///
/// It looks at the files themselves and not at the system's events, so it works on network drives, and however an
/// editor saves or a folder is replaced.
#[derive(Debug)]
pub struct Watch {
    watched: Watched,
    last_seen: Option<Digest>,
    last_told: Option<Digest>,
    changing_since: Option<Instant>,
    time_to_look: Duration,
}

#[derive(Debug)]
enum Watched {
    /// A project file, and the sources and outputs of its jobs.
    Project(PathBuf),
    /// One file, and the sources of a job that need not be saved.
    #[cfg(feature = "unstable-studio")]
    Sources(PathBuf, Option<Box<Job>>),
}

impl Watch {
    /// Watches a project file, which need not be sound, and all that it names.
    pub fn new(project: impl Into<PathBuf>) -> Self {
        let watched = Watched::Project(project.into());
        Self { watched, last_seen: None, last_told: None, changing_since: None, time_to_look: Duration::ZERO }
    }

    /// Watches one file, and the sources of a job. Only what changes after this call counts.
    #[cfg(feature = "unstable-studio")]
    pub fn of_sources(file: PathBuf, job: Option<Job>) -> Self {
        let mut watch = Self { watched: Watched::Sources(file, job.map(Box::new)), ..Self::new("") };
        watch.last_told = Some(watch.look());
        watch
    }

    /// Whether it is time to build: the files are not as when this last said so, and have come to rest or are taking
    /// long to. Call it after each [`pause`](Self::pause). The first state counts as a change, and so does a new output.
    pub fn poll(&mut self) -> bool {
        let state = Some(self.look());
        let is_news = state != self.last_told;
        self.changing_since = is_news.then(|| self.changing_since.unwrap_or_else(Instant::now));
        let due = self.changing_since.is_some_and(|since| state == self.last_seen || since.elapsed() > PATIENCE);
        self.last_seen = state;
        if due {
            (self.last_told, self.changing_since) = (state, None);
        }
        due
    }

    /// How long to wait before the next poll: a fraction of a second, or longer in a large project.
    pub fn pause(&self) -> Duration {
        SHORTEST_PAUSE.max(self.time_to_look * REST_FACTOR)
    }

    /// A digest of the stamps of all watched files.
    fn look(&mut self) -> Digest {
        let start = Instant::now();
        let state = match &self.watched {
            Watched::Project(path) => match Project::open(path) {
                Ok(project) => digest(&(project.text(), stamps(project.jobs().iter().flat_map(files_of_build)))),
                Err(error) => digest(&error.to_string()),
            },
            #[cfg(feature = "unstable-studio")]
            Watched::Sources(file, job) => stamps(job.iter().flat_map(|job| sources(job, &[])).chain([file.clone()])),
        };
        self.time_to_look = start.elapsed();
        state
    }
}

fn files_of_build(job: &Job) -> Vec<PathBuf> {
    let record = CacheFiles::of(job).load().unwrap_or_default();
    let mut paths = sources(job, &record.named_files);
    paths.extend(record.outputs_of(job).chain([job.output().into()]));
    paths
}

fn sources(job: &Job, named_files: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = job.listing(named_files).into_files().into_iter().map(|file| file.path).collect();
    let models = if job.is_kit() { &paths } else { &job.inputs };
    let folders: BTreeSet<PathBuf> =
        models.iter().filter(|_| job.is_model()).filter_map(|model| Some(model.parent()?.into())).collect();
    // A model that fails may be waiting for a file beside it.
    paths.extend(folders.iter().flat_map(|folder| files::list(folder, 2)));
    paths
}

fn stamps(paths: impl Iterator<Item = PathBuf>) -> Digest {
    // A dangling link has no stamp, and yet removing it is a change.
    let stamp = |path: &PathBuf| FileStamp::of(path).map_or_else(|| digest(path), |stamp| stamp.digest);
    paths.collect::<Vec<_>>().par_iter().map(stamp).reduce(|| 0, Digest::wrapping_add)
}
