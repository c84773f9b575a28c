//! What `build --json` prints of each job.

use std::path::{Path, PathBuf};

use marquetry_compiler::{Built, Error, Job, JobSettings, StoredAtlas};
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct JobJson<'a> {
    inputs: &'a [PathBuf],
    output: &'a Path,
    #[serde(flatten)]
    result: JobResult<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum JobResult<'a> {
    Built {
        path: &'a Path,
        files: &'a [PathBuf],
        changed: &'a [PathBuf],
        #[serde(flatten)]
        names: Option<Names>,
    },
    Failed {
        error: String,
    },
}

#[derive(Serialize)]
struct Names {
    sprites: Vec<String>,
    animations: Vec<String>,
}

impl<'a> JobJson<'a> {
    pub(crate) fn of(job: &'a Job, built: &'a Result<Built, Error>) -> Self {
        let result = match built {
            Ok(Built { path, outputs, changed, .. }) => {
                let is_atlas = matches!(job.settings(), JobSettings::Atlas(_));
                JobResult::Built { path, files: outputs, changed, names: is_atlas.then(|| Names::of(path)).flatten() }
            }
            Err(error) => JobResult::Failed { error: error.to_string() },
        };
        Self { inputs: job.inputs(), output: job.output(), result }
    }
}

impl Names {
    /// `None` if the manifest cannot be read back, as one that a template has written cannot.
    fn of(manifest: &Path) -> Option<Self> {
        let stored = StoredAtlas::open(manifest).ok()?;
        let sprites = stored.atlas().sprites.iter().map(|sprite| sprite.name.clone()).collect();
        let animations = stored.atlas().animations.iter().map(|animation| animation.name.clone()).collect();
        Some(Self { sprites, animations })
    }
}
