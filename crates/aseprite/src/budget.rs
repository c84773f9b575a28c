//! Bounds the work of composing every frame, and chooses what is worth inflating only once.

use std::mem;

use crate::cel::Content;
use crate::error::Cause;
use crate::limits::{MAX_DRAWN_PIXELS, MAX_KEPT_BYTES};
use crate::{Document, Error};

pub(crate) fn settle(document: &mut Document) -> Result<(), Error> {
    let mut spare_bytes = MAX_KEPT_BYTES;
    let tileset_costs = keep_tilesets(document, &mut spare_bytes);
    keep_linked_cels(document, &mut spare_bytes);

    let mut drawn = 0;
    for frame in &document.frames {
        if document.header.groups_blend {
            let groups = document.plan(frame.cels.iter()).keys().flatten().count();
            drawn += groups as u64 * document.header.canvas_pixels();
        }
        for cel in &frame.cels {
            let drawing = &document.drawings[cel.drawing];
            let [width, height] = document.size_of(cel)?;
            drawn += (width * height) as u64;
            if let Content::Tilemap(_) = drawing.content {
                drawn += tileset_costs[document.tileset_of(cel)?];
            }
            if drawn > MAX_DRAWN_PIXELS {
                return Err(Cause::TooMuchDrawn.at(drawing.place));
            }
        }
    }
    Ok(())
}

/// Returns, for each tileset, the pixels that every cel using it has to inflate again.
fn keep_tilesets(document: &mut Document, spare_bytes: &mut usize) -> Vec<u64> {
    let costs = document.tilesets.iter_mut().map(|tileset| {
        let at_hand = tileset.pixels.as_mut().is_none_or(|pixels| pixels.keep(spare_bytes));
        if at_hand { 0 } else { u64::from(tileset.tile_width * tileset.tile_height * tileset.tile_count) }
    });
    costs.collect()
}

fn keep_linked_cels(document: &mut Document, spare_bytes: &mut usize) {
    let mut seen = vec![false; document.drawings.len()];
    for cel in document.frames.iter().flat_map(|frame| &frame.cels) {
        if mem::replace(&mut seen[cel.drawing], true) {
            document.drawings[cel.drawing].content.packed_mut().keep(spare_bytes);
        }
    }
}
