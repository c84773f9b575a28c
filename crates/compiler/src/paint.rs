//! Paints the patches onto a page.

use marquetry_layout::Size;
use marquetry_pixels::{Image, Rgba};
use rayon::prelude::*;

use crate::{
    PaintSettings,
    cut::{Edges, Patch},
    place::Spot,
};

/// Bilinear filtering reads one texel beyond an outline, and the first mip level one more.
pub(crate) const BLEED_REACH: u32 = 2;
/// The rows that one thread paints at a time. A turned patch is read by columns, and this many stay in the cache.
const BAND_ROWS: u32 = 64;

pub(crate) fn paint(size: Size, patches: &[(&Patch, Spot)], settings: &PaintSettings) -> Image {
    let mut page = Image::new(size.width, size.height);
    let (bled, unbled): (Vec<_>, Vec<_>) = patches.iter().partition(|(patch, _)| patch.bled);
    paint_patches(&mut page, &unbled);
    if settings.bleed && !settings.premultiply && !unbled.is_empty() {
        page.bleed(BLEED_REACH);
    }
    paint_patches(&mut page, &bled);
    if settings.premultiply {
        page.premultiply();
    }
    page
}

fn paint_patches(page: &mut Image, patches: &[(&Patch, Spot)]) {
    let mut in_band = vec![Vec::new(); page.height().div_ceil(BAND_ROWS) as usize];
    for placed @ (_, spot) in patches {
        for band in spot.ringed.y / BAND_ROWS..spot.ringed.bottom().div_ceil(BAND_ROWS) {
            in_band[band as usize].push(placed);
        }
    }
    let width = page.width() as usize;
    let bands = page.pixels_mut().par_chunks_mut(width * BAND_ROWS as usize).zip(in_band).enumerate();
    bands.for_each(|(band, (pixels, patches))| {
        for (patch, spot) in patches {
            for (y, row) in (band as u32 * BAND_ROWS..).zip(pixels.chunks_mut(width)) {
                paint_row(patch, spot, y, row);
            }
        }
    });
}

/// Paints what the patch and its extruded edges put on row `y` of the page.
fn paint_row(patch: &Patch, spot: &Spot, y: u32, row: &mut [Rgba]) {
    let Spot { texels, ringed, turned, .. } = *spot;
    let Edges { left, top, right, bottom } = patch.extruded;
    let [left, top, right, bottom] = if turned { [bottom, left, top, right] } else { [left, top, right, bottom] };
    let rows = if top { ringed.y } else { texels.y }..if bottom { ringed.bottom() } else { texels.bottom() };
    if !rows.contains(&y) {
        return;
    }

    let line = y.clamp(texels.y, texels.bottom() - 1) - texels.y;
    let (start, end) = (texels.x as usize, texels.right() as usize);
    if turned {
        let column = patch.image.pixels()[line as usize..].iter().step_by(patch.image.width() as usize);
        row[start..end].iter_mut().rev().zip(column).for_each(|(texel, pixel)| *texel = *pixel);
    } else {
        row[start..end].copy_from_slice(patch.image.row(line));
    }
    let (first, last) = (row[start], row[end - 1]);
    if left {
        row[ringed.x as usize..start].fill(first);
    }
    if right {
        row[end..ringed.right() as usize].fill(last);
    }
}
