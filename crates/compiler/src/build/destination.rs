//! What a job writes through, and which files that spares.

use std::path::{Path, PathBuf};

use marquetry_writer::{Overwrite, PathKey, PathSet, Writer};

use crate::{
    files::DiskInputs,
    import::gives_sprites,
    model::{InputFile, Inputs},
    project::Job,
    stored::{is_baked_file, is_named_as_kit_image, is_named_as_model},
};

pub(super) struct Destination {
    pub(super) writer: Writer,
    /// The files that the last build of this job wrote, and that are still as it wrote them.
    pub(super) known: Vec<PathBuf>,
}

impl Destination {
    pub(super) fn new(output: &Path, overwrite: Overwrite) -> Self {
        Self { writer: Writer::new(output, overwrite), known: Vec::new() }
    }

    /// What stands for the main file of an output that is a folder, so that the writer locks that folder.
    pub(super) fn inside(folder: &Path) -> PathBuf {
        folder.join("kit")
    }

    /// Spares the project file, and the outputs and sources of the other jobs. With no `overwrite` it is a dry run.
    pub(super) fn of_job(job: &Job, overwrite: Option<Overwrite>, known: Vec<PathBuf>) -> Self {
        let main = if job.is_kit() { Self::inside(&job.output) } else { job.output.clone() };
        let mut writer = overwrite.map_or_else(|| Writer::dry_run(&main), |it| Writer::new(&main, it));
        let own: PathSet = job.main_outputs().iter().map(|path| PathKey::of(path)).collect();
        writer.leave_to_others(job.project_paths.outputs.difference(&own).cloned());
        writer.protect([PathKey::of(&job.project)]);
        // Unless the job is forced, a source is safe by being no output, which spares the search.
        if overwrite == Some(Overwrite::Any) {
            writer.protect(sources_of_project(job));
        }
        Self { writer, known }
    }
}

/// The files that any job of this one's project names, and the art and the unbaked models in their folders.
pub(super) fn sources_of_project(job: &Job) -> Vec<PathKey> {
    let inputs = DiskInputs::new(&job.project_paths.inputs);
    let is_image_of_kit = |path: &Path| {
        let in_kit = |folder: &Path| job.project_paths.outputs.contains(&PathKey::of(folder));
        path.file_name().is_some_and(|name| is_named_as_kit_image(&name.to_string_lossy()))
            && path.parent().is_some_and(in_kit)
    };
    let is_source = |file: &InputFile| {
        file.direct
            || is_named_as_model(&file.path) && !is_baked_file(&file.path)
            || gives_sprites(&inputs, file) && !is_image_of_kit(&file.path)
    };
    let sources = inputs.list().files.into_iter().filter(is_source);
    sources.map(|file| PathKey::of_resolved(&file.real_path)).collect()
}
