//! The project that a folder or a file belongs to.

use std::path::Path;

use super::{Project, init, text};
use crate::{
    files,
    model::{Error, Fault},
};

impl Project {
    /// The project for a folder of art, an art file or a model, and which of its [`jobs`](Self::jobs) builds that.
    ///
    /// It is the nearest `marquetry.toml` with a job that reads the source. Failing that, a job is added to the one in
    /// the source's own folder, or to a new one there. Nothing is saved.
    pub fn for_source(source: impl AsRef<Path>) -> Result<(Self, usize), Error> {
        let given = source.as_ref();
        if !files::exists(given) {
            return Err(Fault::new(given, "there is no such file or folder; check the path").into());
        }
        let source = &files::absolute(given);
        let folder = if files::is_folder(source) { source } else { source.parent().unwrap_or(source) };
        let own = folder.join(Self::FILE_NAME);
        let own = files::exists(&own).then(|| Self::open(own)).transpose()?;
        if let Some(project) = own.as_ref().filter(|project| source == folder && !project.jobs.is_empty()) {
            return Ok((project.clone(), 0));
        }

        let above = folder.ancestors().skip(1).filter_map(|folder| Self::open(folder).ok());
        let mut known = own.clone().into_iter().chain(above);
        if let Some(found) = known.find_map(|project| project.job_reading(source).map(|job| (project, job))) {
            return Ok(found);
        }
        let (earlier, outputs) = match &own {
            Some(project) => (project.text.clone(), project.jobs.iter().map(|job| job.output.clone()).collect()),
            None => (init::head(), Vec::new()),
        };
        let table = init::table_for(source, folder, &outputs);
        let text = text::with_line_ends_of(&earlier, &format!("{}\n{table}", earlier.trim_end()));
        let project = Self::from_text(folder.join(Self::FILE_NAME), text)?;
        let job = project.jobs.iter().position(|job| !outputs.contains(&job.output)).unwrap_or(0);
        Ok((project, job))
    }

    fn job_reading(&self, source: &Path) -> Option<usize> {
        let (is_model, source) = (init::is_model(&source.to_string_lossy()), files::real_path(source));
        self.jobs.iter().position(|job| {
            (job.is_model() == is_model || job.is_kit() && files::is_folder(&source))
                && job.listing(&[]).sources.iter().any(|file| file.real_path.starts_with(&source))
        })
    }
}
