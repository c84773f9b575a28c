//! Rect mode: a sprite is one piece, and identical pictures share a patch.

use std::{collections::HashMap, sync::Arc};

use super::{Cut, Edges, Patch, Piece, fractional};
use crate::prepare::Sprite;

pub(super) fn cut(sprites: &[&Sprite], extrude: u32) -> Cut {
    let mut patches: Vec<Patch> = Vec::new();
    let mut patch_of = HashMap::new();
    let mut piece_of = |sprite: &Sprite| {
        let image = sprite.picture.as_ref()?;
        let index = *patch_of.entry(Arc::as_ptr(image)).or_insert_with(|| {
            patches.push(Patch { image: image.clone(), ring: extrude, extruded: Edges::default(), upright: false });
            patches.len() - 1
        });
        // If sprites that share a patch disagree, extrusion wins: a seam between tiles shows more than a crisp edge.
        let (Patch { extruded, upright, .. }, kept) = (&mut patches[index], sprite.kept);
        extruded.left |= kept.x == 0;
        extruded.top |= kept.y == 0;
        extruded.right |= kept.right() == sprite.size.width;
        extruded.bottom |= kept.bottom() == sprite.size.height;
        *upright |= sprite.borders.is_some();
        Some(Piece { canvas: fractional(kept), patch: index, part: fractional(image.rect()) })
    };
    let pieces = sprites.iter().map(|sprite| Vec::from_iter(piece_of(sprite))).collect();
    Cut { patches, pieces }
}
