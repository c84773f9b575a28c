//! Bakes a kit of models into one folder.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use marquetry_writer::{Overwrite, Owner, PathKey, PathSet, Written};
use rayon::prelude::*;

use super::destination::Destination;
use crate::{
    bake::{BakeSummary, Kit, KitModel, bake_models},
    files,
    model::{Error, Fault, Note, NoteKind, Progress, Stage, a_few, proceed, refuse},
    project::check_kit_folder,
    settings::BakeSettings,
    stored::{KitSources, PreviousKit},
};

/// Bakes the models in some files, folders or globs with one atlas for all, and writes them and their images to `folder`.
///
/// Models and images of an earlier bake of the kit are replaced or removed. On an error, the folder stays as it was.
pub fn bake_kit(
    inputs: &[impl AsRef<Path>],
    folder: impl AsRef<Path>,
    settings: &BakeSettings,
    overwrite: Overwrite,
    progress: &dyn Progress,
) -> Result<BakeSummary, Error> {
    let (inputs, folder) = (inputs.iter().map(|input| input.as_ref().into()).collect::<Vec<_>>(), folder.as_ref());
    settings.check()?;
    check_kit_folder(folder)?;
    let kit = ReadKit::of(KitSources::find(&inputs, folder, &PathSet::new()), folder, settings, progress)?;
    Ok(kit.bake_into(settings, Destination::new(&Destination::inside(folder), overwrite), progress)?.0)
}

/// The sources of a kit, in memory.
pub(super) struct ReadKit {
    pub(super) kit: Kit,
    pub(super) notes: Vec<Note>,
}

impl ReadKit {
    pub(super) fn of(
        sources: KitSources,
        folder: &Path,
        settings: &BakeSettings,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let KitSources { models, notes, .. } = sources.checked()?;
        if models.is_empty() {
            return Err(Error::usage("name at least one model to bake".into()));
        }
        // The last step is reading their materials.
        progress.begin(Stage::Read, models.len() + 1);
        let read = |(path, name): (PathBuf, String)| {
            let model = files::read_model(&path, settings.allow_outside);
            progress.step();
            model.map(|model| KitModel { path, name, model })
        };
        let read: Vec<Result<KitModel, Fault>> = models.into_par_iter().map(read).collect();
        refuse(read.iter().filter_map(|model| model.as_ref().err().cloned()).collect())?;
        proceed(progress)?;

        let mut kit = Kit { folder: folder.into(), models: read.into_iter().flatten().collect(), bytes: 0 };
        let distinct: HashSet<PathBuf> = files_of(&kit).map(|file| files::real_path(file)).collect();
        kit.bytes = distinct.iter().map(|file| files::size_of(file)).sum();
        Ok(Self { kit, notes })
    }

    pub(super) fn bake_into(
        self,
        settings: &BakeSettings,
        Destination { mut writer, known }: Destination,
        progress: &dyn Progress,
    ) -> Result<(BakeSummary, Written), Error> {
        let (kit, folder) = (&self.kit, &self.kit.folder);
        if files::exists(folder) && !files::is_folder(folder) {
            return Err(Fault::new(folder, "is a file, and a kit needs a folder; choose another output").into());
        }
        let paths: Vec<PathBuf> = kit.models.iter().map(|model| folder.join(&model.name)).collect();
        writer.protect(files_of(kit).map(|file| PathKey::of(file)));
        writer.check_early(&paths.iter().map(PathBuf::as_path).collect::<Vec<_>>(), |_| Owner::Ours)?;

        let (baked, mut summary) = bake_models(kit, settings, progress)?;
        // Images come first, so that no model in the folder names one that is missing.
        baked.images.files().iter().try_for_each(|(name, bytes)| writer.add(&folder.join(name), bytes))?;
        paths.iter().zip(&baked.models).try_for_each(|(path, glb)| writer.add(path, glb))?;
        writer.lock();
        let previous = PreviousKit::find(folder, &paths, &known);
        previous.files.iter().for_each(|file| writer.remove_left_over(file));
        let written = writer.commit(|file| previous.owner(file))?;

        summary.notes.extend(self.notes.into_iter().chain(note_on_removed(&written)));
        Ok((summary, written))
    }
}

/// The models, and the buffers and images that they name.
pub(super) fn files_of(kit: &Kit) -> impl Iterator<Item = &PathBuf> {
    kit.models.iter().flat_map(|source| source.model.files())
}

fn note_on_removed(written: &Written) -> Option<Note> {
    let new: HashSet<&PathBuf> = written.files.iter().map(|(path, _)| path).collect();
    let removed = written.changed.iter().filter(|path| !new.contains(path));
    let removed: Vec<String> = removed.map(|path| path.display().to_string()).collect();
    let message = format!("removed what the kit has no more: {}", a_few(&removed));
    (!removed.is_empty()).then(|| Note::new(NoteKind::LeftOver, message))
}
