//! Notes on what the artist may not have meant.

use std::collections::HashSet;

use marquetry_aseprite::{Document, SliceKey};

use super::{
    markup::{Markup, events},
    roles::Cast,
    words::role_in,
};
use crate::Role;

pub(super) fn of(
    document: &Document,
    layers: &[(Cast, Option<Role>)],
    markups: &[Markup],
    by_name: bool,
) -> Vec<String> {
    let pivots = markups.iter().filter(|markup| markup.pivot.is_some()).count();
    let tag_names: HashSet<&str> = document.tags().iter().map(|tag| tag.name.trim()).collect();
    let marks = |has: fn(&SliceKey) -> bool| document.slices().iter().filter(|s| s.key_at(0).is_some_and(has)).count();
    let doubts = [
        (
            !layers.iter().any(|(_, role)| *role == Some(Role::Color)),
            "no layer is taken for colour; see --layer and --no-markup",
        ),
        (0 < pivots && pivots < markups.len(), "only some frames have a pivot, so they may jump"),
        (tag_names.len() < document.tags().len(), "several tags have one name, so the later ones are numbered"),
        (pivots > 0 && marks(|key| key.pivot.is_some()) > 1, "several slices have a pivot, and only the first counts"),
        (
            markups.iter().any(|markup| markup.borders.is_some()) && marks(|key| key.center.is_some()) > 1,
            "several slices have nine-slice borders, and only the first counts",
        ),
    ];
    let of_file = doubts.into_iter().filter(|&(applies, _)| applies).map(|(_, note)| note.into());
    let of_layers = layers.iter().enumerate().filter(|_| by_name).filter_map(|(layer, (cast, role))| {
        let cels = || (0..document.frames().len()).filter_map(|frame| document.cel(frame, layer));
        let texts = || cels().filter_map(|cel| cel.user_data.text.as_deref());
        let singular = || {
            ["es", "s"].iter().filter_map(|plural| cast.path.strip_suffix(plural)).find_map(|name| role_in(name, &[]))
        };
        let doubt = match role {
            Some(Role::Skip) if cast.is_art() && texts().any(|text| !events(text).is_empty()) => {
                "is hidden, so its events are left out"
            }
            Some(Role::Color) | None if cast.is_plain() && singular().is_some() => {
                "is taken for art, as plurals mean nothing"
            }
            _ if markups.iter().any(|markup| markup.broad_points.contains(&layer)) => {
                "is taken for points, but looks like art"
            }
            _ => return None,
        };
        Some(format!("{:?} {doubt}; rename it or see --layer", cast.path))
    });
    of_file.chain(of_layers).collect()
}
