//! Chooses what is worth inflating only once, and bounds the work of composing every frame.

use std::mem;

use crate::cel::Content;
use crate::error::Cause;
use crate::limits::{MAX_DRAWN_PIXELS, MAX_KEPT_BYTES};
use crate::packed::Packed;
use crate::{Cel, Document, Error};

/// Marks tilesets and linked cels to be kept, for as long as the memory set aside for them lasts.
pub(crate) fn keep_shared_pixels(document: &mut Document) {
    let mut spare_bytes = MAX_KEPT_BYTES;
    for tiles in document.tilesets.iter_mut().filter_map(|tileset| tileset.pixels.as_mut()) {
        tiles.keep(&mut spare_bytes);
    }
    let mut seen = vec![false; document.drawings.len()];
    for cel in document.frames.iter().flat_map(|frame| &frame.cels) {
        if mem::replace(&mut seen[cel.drawing], true) {
            document.drawings[cel.drawing].content.packed_mut().keep(&mut spare_bytes);
        }
    }
}

pub(crate) fn check_work(document: &Document) -> Result<(), Error> {
    let mut drawn = 0;
    for frame in &document.frames {
        if document.header.groups_blend {
            let groups = document.plan(frame.cels.iter()).keys().flatten().count();
            drawn += groups as u64 * document.header.canvas_pixels();
        }
        for cel in &frame.cels {
            drawn += work(document, cel)? as u64;
            if drawn > MAX_DRAWN_PIXELS {
                return Err(Cause::TooMuchDrawn.at(document.drawings[cel.drawing].place));
            }
        }
    }
    Ok(())
}

/// A cel's pixels, unless inflating what it needs takes longer than drawing them.
fn work(document: &Document, cel: &Cel) -> Result<usize, Error> {
    let [width, height] = document.size_of(cel)?;
    let inflating = match &document.drawings[cel.drawing].content {
        Content::Image { pixels, .. } => pixels.work(),
        Content::Tilemap(tilemap) => {
            let tiles = document.tilesets[document.tileset_of(cel)?].pixels.as_ref();
            tilemap.entries.work().max(tiles.map_or(0, Packed::work))
        }
    };
    Ok(inflating.max(width * height))
}
