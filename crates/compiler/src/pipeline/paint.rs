//! Paints the patches onto a page.

use std::{borrow::Cow, iter};

use marquetry_layout::Size;
use marquetry_pixels::{CLEAR, Image, Rect, Rgba};
use rayon::prelude::*;

use crate::{
    model::{
        BLEED_REACH, COLOR, Cut, NORMAL, Orientation, Patch, Placement, Spot, bleeds, map_content, neutral_texel,
        stand_in_texel,
    },
    plan::PaintPlan,
};

/// On a grid, colour bleeds from any texel of a block to any other, so that no black is compressed along with it.
/// Mip levels with no blocks bleed as if they had blocks of this side.
const LEAST_BLEED_SIDE: u32 = 4;
/// The rows that one thread paints at a time. A turned patch is read by columns, and this many stay in the cache.
const BAND_ROWS: u32 = 64;

/// The patches of one page.
pub(crate) struct PagePainter<'a> {
    pub(crate) size: Size,
    pub(crate) plan: PaintPlan,
    /// Whether the patches' boxes may overlap.
    pub(crate) nested: bool,
    pub(crate) patches: Vec<(&'a Patch, Spot)>,
}

impl<'a> PagePainter<'a> {
    pub(super) fn for_each_page(cut: &'a Cut, placement: &Placement, plan: PaintPlan) -> Vec<Self> {
        let nested = cut.patches.iter().any(|patch| patch.mesh.is_some());
        let mut painters: Vec<Self> =
            placement.pages.iter().map(|&size| Self { size, plan, nested, patches: Vec::new() }).collect();
        for (patch, &spot) in cut.patches.iter().zip(&placement.spots) {
            painters[spot.page].patches.push((patch, spot));
        }
        painters
    }

    /// One map of the page.
    pub(crate) fn paint(&self, map: &str) -> Image {
        self.paint_with(map, self.plan.bleed, self.plan.premultiplies(map))
    }

    /// One map of the page, and the mip levels below it that its file holds. They are filtered from straight alpha,
    /// since premultiplied sRGB is not light.
    pub(super) fn levels(&self, map: &str) -> Vec<Image> {
        let mut mips: Vec<Image> = Vec::new();
        for _ in 0..self.plan.stored_mips {
            let above = mips.last().map_or_else(|| Cow::Owned(self.paint_with(map, false, false)), Cow::Borrowed);
            mips.push(above.halved(map_content(map)));
        }
        for (image, level) in mips.iter_mut().zip(1..) {
            if self.plan.premultiplies(map) {
                image.premultiply();
            } else if self.plan.bleed && bleeds(map) {
                self.bleed(image, level);
            }
        }
        iter::once(self.paint(map)).chain(mips).collect()
    }

    fn paint_with(&self, map: &str, bleed: bool, premultiply: bool) -> Image {
        let mut page = self.paint_plainly(map, bleed && bleeds(map) && !premultiply);
        if premultiply {
            page.premultiply();
        }
        if map == NORMAL {
            // Shaders read a normal whatever its alpha, so wherever none was drawn it faces the viewer.
            let color = self.paint_plainly(COLOR, false);
            let undrawn = page.pixels_mut().par_iter_mut().zip(color.pixels()).filter(|(normal, _)| normal[3] == 0);
            undrawn
                .filter(|(normal, color)| color[3] > 0 || **normal == CLEAR)
                .for_each(|(normal, _)| *normal = neutral_texel(map));
        }
        page
    }

    /// Bleeds the page or a mip level of it. On a grid, each patch that has a box of its own is bled within that.
    /// A patch that came bled passes its colours down to its levels, and so has the same ones wherever it is cut.
    fn bleed(&self, image: &mut Image, level: u32) {
        let (grid, block_side) = (self.plan.grid, self.plan.grid.block_side.max(LEAST_BLEED_SIDE));
        if grid.side == 1 {
            return image.bleed(BLEED_REACH);
        }
        if self.nested {
            image.bleed(block_side - 1);
            return bleed_within_blocks(image, (grid.side >> level).min(block_side));
        }
        let boxes = self.patches.iter().filter(|(patch, _)| !patch.bled).map(|(_, spot)| {
            let Rect { x, y, width, height } = spot.ringed;
            Rect::new(x >> level, y >> level, width >> level, height >> level)
        });
        for area in boxes {
            let mut part = image.crop(area);
            part.bleed(block_side - 1);
            image.copy_from(area.x, area.y, &part, part.rect());
        }
    }

    fn paint_plainly(&self, map: &str, bleed: bool) -> Image {
        let mut page = Image::new(self.size.width, self.size.height);
        let pictures: Vec<_> = self.patches.par_iter().map(|(patch, _)| patch.picture.load()).collect();
        let images = self.patches.par_iter().zip(&pictures).map(|(&(patch, spot), picture)| {
            let color = &picture.color;
            let stand_in =
                || Image::from_fn(color.width(), color.height(), |x, y| stand_in_texel(map, color.pixel(x, y)));
            let image = picture.get(map).map_or_else(|| Cow::Owned(stand_in()), Cow::Borrowed);
            // An odd quarter is left for painting, which spares most turned patches a copy.
            let half_turned = Orientation { turns: spot.orientation.turns & 2, ..spot.orientation };
            PatchImage { image: half_turned.image(image), patch, spot }
        });
        let (bled, unbled): (Vec<_>, Vec<_>) = images.partition(|placed| placed.patch.bled);
        paint_patches(&mut page, &unbled);
        if bleed && !unbled.is_empty() {
            self.bleed(&mut page, 0);
        }
        paint_patches(&mut page, &bled);
        page
    }
}

/// Gives each clear texel the colour of the nearest visible one in its block, so that no neighbour's is compressed there.
fn bleed_within_blocks(image: &mut Image, side: u32) {
    let (width, side) = (image.width() as usize, side as usize);
    image.pixels_mut().par_chunks_mut(width * side).for_each(|band| {
        let rows = band.len() / width;
        for left in (0..width).step_by(side) {
            let block = || (0..rows).flat_map(|y| (left..width.min(left + side)).map(move |x| (x, y)));
            let (visible, clear): (Vec<_>, Vec<_>) = block().partition(|&(x, y)| band[y * width + x][3] > 0);
            for (x, y) in clear {
                let nearest = visible.iter().min_by_key(|(u, v)| x.abs_diff(*u).pow(2) + y.abs_diff(*v).pow(2));
                let Some([r, g, b, _]) = nearest.map(|(u, v)| band[v * width + u]) else { break };
                band[y * width + x] = [r, g, b, 0];
            }
        }
    });
}

/// One map of a patch, and where it goes.
struct PatchImage<'a> {
    image: Cow<'a, Image>,
    patch: &'a Patch,
    spot: Spot,
}

fn paint_patches(page: &mut Image, images: &[PatchImage]) {
    let mut in_band = vec![Vec::new(); page.height().div_ceil(BAND_ROWS) as usize];
    for placed @ PatchImage { spot, .. } in images {
        for band in spot.ringed.y / BAND_ROWS..spot.ringed.bottom().div_ceil(BAND_ROWS) {
            in_band[band as usize].push(placed);
        }
    }
    let width = page.width() as usize;
    let bands = page.pixels_mut().par_chunks_mut(width * BAND_ROWS as usize).zip(in_band).enumerate();
    bands.for_each(|(band, (pixels, images))| {
        for placed in images {
            for (y, row) in (band as u32 * BAND_ROWS..).zip(pixels.chunks_mut(width)) {
                paint_row(placed, y, row);
            }
        }
    });
}

/// Paints what the patch and its extruded edges put on row `y` of the page.
fn paint_row(PatchImage { image, patch, spot }: &PatchImage, y: u32, row: &mut [Rgba]) {
    let Spot { texels, ringed, orientation, .. } = *spot;
    let [left, top, right, bottom] = orientation.sides(patch.extruded);
    let rows = if top { ringed.y } else { texels.y }..if bottom { ringed.bottom() } else { texels.bottom() };
    if !rows.contains(&y) {
        return;
    }

    let line = y.clamp(texels.y, texels.bottom() - 1) - texels.y;
    let (start, end) = (texels.x as usize, texels.right() as usize);
    let (first, last) = if orientation.turns % 2 == 1 {
        let column = image.pixels()[line as usize..].iter().step_by(image.width() as usize);
        lay(row[start..end].iter_mut().rev(), column);
        (image.pixel(line, image.height() - 1), image.pixel(line, 0))
    } else {
        lay(&mut row[start..end], image.row(line));
        (image.pixel(0, line), image.pixel(image.width() - 1, line))
    };
    if left {
        lay(&mut row[ringed.x as usize..start], iter::repeat(&first));
    }
    if right {
        lay(&mut row[end..ringed.right() as usize], iter::repeat(&last));
    }
}

/// Clear pixels are not painted, since another patch may nest there.
fn lay<'a>(texels: impl IntoIterator<Item = &'a mut Rgba>, pixels: impl IntoIterator<Item = &'a Rgba>) {
    for (texel, &pixel) in texels.into_iter().zip(pixels) {
        let [under, over] = [*texel, pixel].map(u32::from_le_bytes);
        *texel = if over == 0 { under } else { over }.to_le_bytes();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Grid, Maps};

    const RED: Rgba = [255, 0, 0, 255];
    const FAINT_BLUE: Rgba = [0, 0, 255, 51];

    /// A page of 4 x 4, with a patch of red beside blue that is extruded at its left alone.
    fn levels(turns: u8, premultiply: bool) -> Vec<Image> {
        let picture = Maps::of_color(Image::from_fn(2, 1, |x, _| [RED, FAINT_BLUE][x as usize])).into();
        let patch = Patch { picture, ring: 1, extruded: [true, false, false, false], ..Patch::default() };
        let orientation = Orientation { mirrored: false, turns };
        let [width, height] = orientation.size([2, 1]);
        let (texels, ringed) = (Rect::new(1, 1, width, height), Rect::new(0, 0, width + 2, height + 2));
        let patches = vec![(&patch, Spot { page: 0, texels, ringed, orientation })];
        let plan = PaintPlan { bleed: true, premultiply, grid: Grid::new(1, 0), stored_mips: 1 };
        PagePainter { size: Size::new(4, 4), plan, nested: false, patches }.levels(COLOR)
    }

    #[test]
    fn an_edge_is_extruded_or_bled_and_turns_with_its_patch() {
        let expected = [RED, RED, FAINT_BLUE, [0, 0, 255, 0]];
        assert_eq!(levels(0, false)[0].row(1), expected);
        assert_eq!([0, 1, 2, 3].map(|y| levels(1, false)[0].pixel(1, y)), expected);
    }

    #[test]
    fn premultiplied_levels_are_not_bled() {
        let levels = levels(0, true);
        assert_eq!(levels[0].row(1), [RED, RED, [0, 0, 51, 51], CLEAR]);
        assert_eq!(levels[1].row(0), [[128, 0, 0, 128], [0, 0, 13, 13]]);
    }
}
