//! The sprites of a layered source that has one frame.

use std::collections::HashSet;

use marquetry_atlas::Animation;
use marquetry_pixels::{Canvas, Image};
use rayon::prelude::*;

use super::{FrameMarks, LayerRoles, LayerStack, Look, Looks};
use crate::{
    import::{
        SourceSprite,
        importer::{FileContents, SourceFile},
        timing,
    },
    markup::Fingerprint,
    settings::Role,
};

/// What a format does for itself. An error gives the cause and the remedy.
pub(crate) trait Composer: Sync {
    /// Draws these layers, which are no groups. `roles` are those in the look.
    fn compose(&self, look: &Look, roles: &LayerRoles, layers: &HashSet<usize>) -> Result<Canvas, String>;

    /// One layer's own pixels, and where they begin on the canvas.
    fn layer(&self, look: &Look, layer: usize) -> Result<([f32; 2], Image), String>;

    /// The picture by which a markup file knows the source, whatever the settings.
    fn picture(&self) -> Option<Canvas>;
}

pub(crate) fn read_still(
    source: &SourceFile,
    stack: &LayerStack,
    looks: Looks,
    composer: &dyn Composer,
) -> Result<FileContents, String> {
    let (plan, settings) = (source.job.plan, &source.job.plan.settings);
    let masked = settings.layers.split_layers || !plan.only_layers.is_empty();
    let fingerprint =
        source.job.takes_fingerprints.then(|| composer.picture()).flatten().map(|it| Fingerprint::of(&it));
    source.expect_steps(looks.list.len());
    let read_look = |look: &Look| {
        let (roles, mut animations) = (stack.roles_in(look), Vec::new());
        let marks = marks_in(look, &roles, composer)?;
        for part in roles.parts(&look.name, settings.layers.split_layers) {
            let maps = part.draw(masked, |layers| composer.compose(look, &roles, layers))?;
            let sprite = SourceSprite { pivot: marks.pivot, fingerprint, ..source.whole_sprite(&part.name, maps) };
            // Only the frame of an animation can hold boxes and points.
            if !marks.frame.boxes.is_empty() || !marks.frame.points.is_empty() {
                let mut animation: Animation =
                    timing::timed(&sprite.name, [sprite.name.as_str()].into_iter(), settings);
                animation.frames[0].boxes.clone_from(&marks.frame.boxes);
                animation.frames[0].points.clone_from(&marks.frame.points);
                animations.push(animation);
            }
            (source.emit)(sprite)?;
        }
        source.step();
        Ok((animations, marks.broad_points))
    };
    // Collected first, so that the error is that of the first bad look, whichever thread finds one.
    let results: Vec<Result<_, String>> = looks.list.par_iter().map(read_look).collect();
    let (animations, broad_points): (Vec<_>, Vec<_>) = results.into_iter().collect::<Result<_, _>>()?;

    let mut contents = FileContents::of_layers(stack, looks, &broad_points.into_iter().flatten().collect());
    contents.animations = animations.concat();
    Ok(contents)
}

fn marks_in(look: &Look, roles: &LayerRoles, composer: &dyn Composer) -> Result<FrameMarks, String> {
    let mut marks = FrameMarks::new(0);
    for (index, layer) in roles.0.iter().enumerate() {
        if matches!(layer.role, Some(Role::Box | Role::Point | Role::Pivot)) {
            let (corner, pixels) = composer.layer(look, index)?;
            marks.add_blobs(roles, index, corner, pixels);
        }
    }
    Ok(marks)
}
