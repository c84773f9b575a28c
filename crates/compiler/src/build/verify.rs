//! Verifying what a job has built.

use std::path::PathBuf;

use serde::Serialize;

use crate::{
    export::Can,
    files::{self, DiskInputs},
    model::{Error, Fault, Progress, refuse},
    plan::VerifySettings,
    project::{Job, JobSettings, plan_from_disk},
    stored::{StoredAtlas, Verdict, VerifiedModel, verify_all},
};

const UNBUILT: &str = "is not built; run `marquetry build`";

/// How one atlas of a project compares with its sources.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AtlasVerdict {
    /// The manifest or the bundle.
    pub path: PathBuf,
    /// `None` if a template wrote the manifest, which Marquetry then cannot read.
    pub verdict: Option<Verdict>,
}

impl Job {
    /// Compares the atlas at each of its scales with the job's inputs and settings. A model gives no verdict.
    pub fn verify(&self, progress: &dyn Progress) -> Result<Vec<AtlasVerdict>, Error> {
        let JobSettings::Atlas(settings) = &self.settings else { return Ok(Vec::new()) };
        let plan = plan_from_disk(settings, &self.output)?;
        let paths = || plan.atlases.iter().map(|atlas| atlas.output.path.clone());
        if plan.exporter().has_custom(Can::FromTemplate) {
            return Ok(paths().map(|path| AtlasVerdict { path, verdict: None }).collect());
        }
        let unbuilt = paths().filter(|path| !files::exists(path));
        refuse(unbuilt.map(|path| Fault::new(path, UNBUILT)).collect())?;

        let stored: Vec<StoredAtlas> = paths().map(StoredAtlas::open).collect::<Result<_, _>>()?;
        let inputs = DiskInputs::new(&self.inputs).without(stored.iter().flat_map(StoredAtlas::own_files).collect());
        let verdicts = plan.atlases.iter().zip(&stored).map(|(atlas, stored)| {
            let verdict = stored.verify_against(&inputs, || VerifySettings::of(&plan, atlas.scale), progress)?;
            Ok(AtlasVerdict { path: atlas.output.path.clone(), verdict: Some(verdict) })
        });
        verdicts.collect()
    }

    /// Compares what a `[[model]]` table has baked with its sources. An atlas gives no verdict.
    pub fn verify_models(&self) -> Result<Vec<VerifiedModel>, Error> {
        let (settings, pairs) = match &self.settings {
            JobSettings::Atlas(_) => return Ok(Vec::new()),
            JobSettings::Model(settings) => {
                (settings, self.inputs.iter().map(|it| (self.output.clone(), it.clone())).collect())
            }
            JobSettings::Kit(settings) => {
                let models = self.kit_sources().checked()?.models.into_iter();
                (settings, models.map(|(source, name)| (self.output.join(name), source)).collect())
            }
        };
        verify_all(pairs, settings.allow_outside, UNBUILT)
    }
}
