//! Rect mode: a sprite is one piece, and identical pictures share a patch.

use std::{collections::HashMap, sync::Arc};

use super::{Cut, Edges, Patch, Piece, fractional};
use crate::prepare::Sprite;

/// Takes the pictures that are left, and gives their sprites a piece in `cut`.
pub(super) fn cut(sprites: &mut [&mut Sprite], extrude: u32, Cut { patches, pieces }: &mut Cut) {
    let mut patch_of = HashMap::new();
    for (sprite, pieces) in sprites.iter_mut().zip(pieces) {
        let Some(picture) = sprite.picture.take() else { continue };
        let index = *patch_of.entry(Arc::as_ptr(&picture)).or_insert_with(|| {
            patches.push(Patch {
                picture: picture.clone(),
                ring: extrude,
                extruded: Edges::default(),
                upright: false,
                bled: false,
            });
            patches.len() - 1
        });
        // If sprites that share a patch disagree, extrusion wins: a seam between tiles shows more than a crisp edge.
        let (Patch { extruded, upright, .. }, kept) = (&mut patches[index], sprite.kept);
        extruded.left |= kept.x == 0;
        extruded.top |= kept.y == 0;
        extruded.right |= kept.right() == sprite.size.width;
        extruded.bottom |= kept.bottom() == sprite.size.height;
        *upright |= sprite.upright;
        pieces.push(Piece { canvas: fractional(kept), patch: index, part: fractional(picture.rect()) });
    }
}
