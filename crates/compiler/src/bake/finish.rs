//! What `--compress` and `--texture` do to the models that the search has chosen.

use std::collections::HashSet;

use marquetry_gltf::{Draft, Model};

use super::{
    atlas::Fidelity,
    compress::compress,
    encode::ImageEncoder,
    kit::went_wrong,
    output,
    reasons::BakeNote,
    search::{Chosen, Written},
    source::SourceModel,
};
use crate::model::{Error, Fault, Progress, Stage, proceed};

/// What the report has to know of this.
#[derive(Default)]
pub(super) struct Finished {
    /// The nodes, each with its file's number, whose meshes became instances on another node.
    pub(super) instanced: HashSet<(usize, usize)>,
    pub(super) note: Option<BakeNote>,
}

/// Writes the chosen models again as the flags ask.
pub(super) fn finish(source: &SourceModel, chosen: &mut Chosen, progress: &dyn Progress) -> Result<Finished, Error> {
    let settings = source.settings;
    let mut finished = Finished::default();
    if !settings.compress && settings.texture.is_none() {
        return Ok(finished);
    }
    progress.begin(Stage::Paint, source.files.len());
    let (atlases, fidelity) = (chosen.written.atlases.clone(), chosen.written.fidelity);
    let write = |fidelity| output::write(source, &chosen.plan, &atlases, fidelity);
    // An image is encoded from the texels that were painted, and not from the JPEG atlas that the search measured.
    let repaints = settings.texture.is_some() && atlases.iter().flatten().any(|atlas| atlas.has_jpeg());
    for atlas in atlases.iter().flatten().filter(|_| repaints) {
        atlas.paint(source, Fidelity::Lossless)?;
    }
    let mut repainted = repaints.then(|| write(Fidelity::Lossless)).into_iter().flatten();

    let mut encoder = settings.texture.map(|texture| ImageEncoder::new(texture, settings, progress));
    let mut glbs = Vec::new();
    for (file, glb) in source.files.iter().zip(write(fidelity)) {
        proceed(progress)?;
        let (glb, repainted) = (glb?, repainted.next().transpose()?);
        let read = |glb| Model::from_slice(glb).map_err(|error| went_wrong(file.path, error));
        let (model, repainted) = (read(&glb)?, repainted.as_deref().map(read).transpose()?);
        let mut draft = Draft::new(&model).map_err(|error| went_wrong(file.path, error))?;
        draft.keep_compression();
        if settings.compress {
            finished
                .instanced
                .extend(compress(&model, &mut draft, settings).into_iter().map(|node| (glbs.len(), node)));
        }
        if let Some(encoder) = &mut encoder {
            encoder.encode(&model, repainted.as_ref().unwrap_or(&model), &mut draft)?;
        }
        draft.prune();
        glbs.push(draft.into_glb().map_err(|error| Fault::new(file.path, error)));
        progress.step();
    }
    finished.note = encoder.and_then(ImageEncoder::note);
    chosen.written = Written::of(source, glbs.into_iter(), &atlases, fidelity)?;
    Ok(finished)
}
