//! Bakes a model from one file into another.

use std::path::Path;

use marquetry_writer::{Overwrite, Owner, PathKey, Written};

use super::destination::Destination;
use crate::{
    bake::{BakeSummary, bake_model},
    files,
    model::{Error, Progress, Stage},
    settings::BakeSettings,
    stored::is_baked_file,
};

/// Atlases the materials of a glTF, GLB or VRM file and merges its draw calls.
///
/// `output` ends in `.glb` or `.vrm`. It replaces only a model that Marquetry has baked. On an error, an earlier file
/// there stays as it was.
pub fn bake(
    model: impl AsRef<Path>,
    output: impl AsRef<Path>,
    settings: &BakeSettings,
    progress: &dyn Progress,
) -> Result<BakeSummary, Error> {
    bake_with(model, output, settings, Overwrite::Own, progress)
}

/// [`bake()`], with a choice of what it may replace.
pub fn bake_with(
    model: impl AsRef<Path>,
    output: impl AsRef<Path>,
    settings: &BakeSettings,
    overwrite: Overwrite,
    progress: &dyn Progress,
) -> Result<BakeSummary, Error> {
    let output = output.as_ref();
    Ok(bake_into(model.as_ref(), output, settings, Destination::new(output, overwrite), progress)?.0)
}

pub(super) fn bake_into(
    path: &Path,
    output: &Path,
    settings: &BakeSettings,
    Destination { mut writer, known }: Destination,
    progress: &dyn Progress,
) -> Result<(BakeSummary, Written), Error> {
    settings.check()?;
    if !output.extension().is_some_and(|given| ["glb", "vrm"].iter().any(|wanted| given.eq_ignore_ascii_case(wanted))) {
        return Err(Error::usage(format!("{}: name an output that ends in .glb or .vrm", output.display())));
    }
    progress.begin(Stage::Read, 1);
    let model = files::read_model(path, settings.allow_outside)?;
    writer.protect(model.files().iter().map(|file| PathKey::of(file)));
    writer.check_early(&[output], |_| Owner::Ours)?;

    let (glb, summary) = bake_model(path, &model, settings, progress)?;
    writer.add(output, &glb)?;
    // A file of another letter case is another model's output.
    let is_ours = |file: &Path| files::exists(output) && (!known.is_empty() || is_baked_file(file));
    Ok((summary, writer.commit(|file| Owner::ours_if(is_ours(file)))?))
}
