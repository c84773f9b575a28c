//! Accepting that marks have lost their frame or their source.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use marquetry_layout::Size;

use crate::{
    files::{self, DiskInputs},
    import::{import, is_source, markup_key, markup_keys_for, work_format_of},
    markup::{FrameSequence, Markup, Orphan, Unplaced},
    model::{Error, Fault, Inputs, is_markup},
    plan::ImportPlan,
    settings::{ImportSettings, Rule},
};

/// What [`accept_loss`] has done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Accepted {
    /// Where the markup file is now.
    pub path: PathBuf,
    /// The marks that it has moved to `unplaced`.
    pub unplaced: Vec<Unplaced>,
}

/// Moves the marks of a markup file that have lost their frame or their source to its `unplaced` list, where they are
/// kept and fail no build. The other marks stay on their frames.
///
/// `source` is for a source that has been renamed, and the file is then renamed after it. `cell` is the size of the
/// cells that the source is cut into, if it is a sheet.
pub fn accept_loss(file: impl AsRef<Path>, source: Option<&Path>, cell: Option<Size>) -> Result<Accepted, Error> {
    let file = file.as_ref();
    if !is_markup(file) {
        return Err(Fault::new(file, "is no markup file; name the .markup.json file that the build names").into());
    }
    let orphan = Orphan::read(&DiskInputs::default(), file)?;
    let sequence = match source {
        Some(source) => Some(sequence_of(source, cell)?),
        None => sequence_named_for(file, cell)?,
    };
    let Some(sequence) = sequence else {
        let unplaced = orphan.placed_marks();
        if !unplaced.is_empty() {
            files::replace(file, orphan.text_with_all_unplaced()?.as_bytes())?;
        }
        return Ok(Accepted { path: file.into(), unplaced });
    };

    let is_applied = files::real_path(&sequence.path) == files::real_path(file);
    let is_renamed = !is_applied || markup_key(&sequence.path) != markup_key(&sequence.usual_path);
    let path = if is_renamed { sequence.usual_path.clone() } else { file.into() };
    if !is_applied && !files::is_vacant(&sequence.path) {
        let message = format!("cannot go to that source, which has {} already; keep one", sequence.path.display());
        return Err(Fault::new(file, message).into());
    }
    let markup = Markup::read(&DiskInputs::default(), Arc::new(FrameSequence { path: file.into(), ..sequence }))?;
    let unplaced = markup.newly_unplaced().to_vec();
    if is_renamed {
        markup.move_to(&path)?;
    } else if !unplaced.is_empty() {
        markup.save()?;
    }
    Ok(Accepted { path, unplaced })
}

/// The sequence that a markup file's name stands for, if its art is there.
fn sequence_named_for(file: &Path, cell: Option<Size>) -> Result<Option<FrameSequence>, Error> {
    let wanted = markup_key(file);
    let disk = DiskInputs::default();
    let mut beside = disk.files_in(file.parent().unwrap_or(Path::new("")))?;
    beside.sort();
    let is_its_art = |path: &&PathBuf| match markup_keys_for(path) {
        [_, own] if work_format_of(path).is_some() => own == wanted,
        keys => keys.contains(&wanted) && is_source(&disk, path),
    };
    for source in beside.iter().filter(is_its_art) {
        let sequence = sequence_of(source, cell)?;
        if markup_key(&sequence.usual_path) == wanted {
            return Ok(Some(sequence));
        }
    }
    Ok(None)
}

fn sequence_of(source: &Path, cell: Option<Size>) -> Result<FrameSequence, Error> {
    let settings = ImportSettings { cell: Vec::from_iter(cell.map(Rule::all)), ..ImportSettings::default() };
    let imported = import(&DiskInputs::new(&[source]), &ImportPlan::new(settings)?.for_editing(), &(), |_| Ok(()))?;
    let sequences: Result<[FrameSequence; 1], _> = imported.sequences.try_into();
    sequences
        .map(|[sequence]| sequence)
        .map_err(|_| Fault::new(source, "is not one source; name the art file itself").into())
}
