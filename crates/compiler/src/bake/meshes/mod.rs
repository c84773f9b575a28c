//! Joining primitives and static nodes.

mod batches;
mod blending;
mod bodies;
mod decals;
mod geometry;
mod parts;
mod rewrite;

use std::collections::{BTreeSet, HashMap};

pub(super) use decals::keep_decals_on_top;
pub(super) use geometry::Geometry;
use marquetry_gltf::Draft;
pub(super) use parts::Parts;
use rewrite::Rewriter;

use super::{Source, cost::shown_nodes, materials::Look};
use crate::BakeSettings;

/// What the primitives wear once materials are merged.
#[derive(Default)]
pub(super) struct Outfit {
    /// By source material.
    pub(super) group_of: HashMap<usize, usize>,
    /// By source material.
    pub(super) first_twin: HashMap<usize, usize>,
    /// Each group's number among the draft's materials. None for the default material.
    pub(super) materials: Vec<Option<usize>>,
}

/// How a group of materials ends up drawn in the default scene.
#[derive(Clone, Default)]
pub(super) struct Drawn {
    pub(super) draws: usize,
    pub(super) causes: BTreeSet<&'static str>,
}

pub(super) fn merge(
    source: &Source,
    parts: &Parts,
    looks: &[Look],
    outfit: &Outfit,
    draft: &mut Draft,
    settings: &BakeSettings,
) -> Vec<Drawn> {
    let Source { model, document, ties, .. } = source;
    let batches = batches::batches(&bodies::bodies(model, ties, parts, looks), parts, looks, outfit, settings);
    Rewriter { model, document, parts, looks, outfit }.rewrite(&batches, draft);

    let shown = shown_nodes(model);
    let mut drawn = vec![Drawn::default(); outfit.materials.len()];
    for batch in batches.iter().filter(|batch| shown.contains(&batch.host().node)) {
        let drawn = &mut drawn[outfit.group_of[&parts.list[batch.draws[0].part].material]];
        drawn.draws += 1;
        drawn.causes.extend(batch.cause);
    }
    drawn
}
