//! What the artist may not have meant.

use std::collections::HashSet;

use marquetry_aseprite::{Document, SliceKey};

use crate::import::layers::{FrameMarks, LayerRoles, events};
use crate::settings::Role;

/// `by_name` is off under `--no-markup`.
pub(super) fn of(document: &Document, roles: &LayerRoles, marks: &[FrameMarks], by_name: bool) -> Vec<String> {
    let of_layers = roles.0.iter().enumerate().filter(|_| by_name).filter_map(|(index, layer)| {
        let cels = (0..document.frames().len()).filter_map(|frame| document.cel(frame, index));
        let mut texts = cels.filter_map(|cel| cel.user_data.text.as_deref());
        let cause = if layer.role == Some(Role::Skip) && layer.is_art() && texts.any(|text| !events(text).is_empty()) {
            "is hidden, so its events are left out"
        } else if layer.is_named_in_the_plural() {
            "is taken for art, as plurals mean nothing"
        } else {
            return None;
        };
        Some(format!("{:?} {cause}; rename it or see --layer", layer.path))
    });
    of_file(document, marks).map(String::from).chain(of_layers).collect()
}

fn of_file(document: &Document, marks: &[FrameMarks]) -> impl Iterator<Item = &'static str> {
    let pivots = marks.iter().filter(|marks| marks.pivot.is_some()).count();
    let tag_names: HashSet<&str> = document.tags().iter().map(|tag| tag.name.trim()).collect();
    let slices = |has: fn(&SliceKey) -> bool| document.slices().iter().filter(|s| s.key_at(0).is_some_and(has)).count();
    let warnings = [
        (0 < pivots && pivots < marks.len(), "only some frames have a pivot, so they may jump"),
        (tag_names.len() < document.tags().len(), "several tags have one name, so the later ones are numbered"),
        (pivots > 0 && slices(|key| key.pivot.is_some()) > 1, "several slices have a pivot, and only the first counts"),
        (
            marks.iter().any(|marks| marks.borders.is_some()) && slices(|key| key.center.is_some()) > 1,
            "several slices have nine-slice borders, and only the first counts",
        ),
    ];
    warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning))
}
