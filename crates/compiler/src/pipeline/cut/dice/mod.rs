//! Dice mode: sprites are cut into rectangles, and what they share is stored once.
//!
//! Bilinear filtering draws the square between four pixel centres from those four pixels alone. Such a square is a
//! *joint* here, and cuts run between joints, that is through pixel centres. A piece of w x h joints is stored as its
//! (w+1)(h+1) pixels and never samples anything else, so it is exact, and patches need no gap. Joint `x, y` has the
//! canvas's point `x, y` at its middle.
//!
//! [`anchors`] give the [`order`] of the variants and their [`matches`]. For each variant, [`guillotine`] cuts its
//! [`cell_table`] into leaves, which [`slide`] fits to the pixel and [`assemble`] makes into quads. The [`dicer`] does
//! that for all variants at one [`price`] of a quad, and [`budget`] finds the price.
//!
//! For block formats and mip levels, [`tiled`] does the same with whole cells of the page's grid in place of pixels.

mod anchors;
mod area;
mod assemble;
mod axis;
mod blocks;
mod budget;
mod cell_table;
mod dicer;
mod figure;
mod guillotine;
mod leaf;
mod matches;
mod order;
mod price;
mod slide;
mod snap;
mod stacks;
mod store;
mod tiled;
mod tiles;
mod transform;
mod variant;

use area::Area;
use assemble::{Dicing, Quad, QuadTexels, Stored};
use dicer::Dicer;
use figure::{Figure, Figures};
pub(crate) use leaf::Leaf;
use marquetry_atlas as atlas;
use marquetry_layout::Size;
use matches::Match;
pub(crate) use snap::color_distance;
use store::Store;
use variant::Variant;

use crate::{
    model::{Cut, Digest, Error, PageLimit, Piece, Progress, Sprite},
    plan::DicePlan,
};

/// Runs the search for each variant's cuts, which the caller may answer from memory.
pub(crate) trait Searcher: Sync {
    /// What `search` gives. `input` is a digest of all that it depends on.
    fn leaves(&self, _input: Digest, search: &dyn Fn() -> Vec<Leaf>) -> Vec<Leaf> {
        search()
    }

    fn progress(&self) -> &dyn Progress {
        &()
    }
}

/// Takes the pictures of the sprites that have a fringe, and gives those sprites their pieces in `cut`.
pub(super) fn cut(
    sprites: &mut [&mut Sprite],
    plan: &DicePlan,
    extrude: u32,
    PageLimit { size: page, rotate }: PageLimit,
    searcher: &dyn Searcher,
    cut: &mut Cut,
) -> Result<(), Error> {
    let mut figures = Figures::take(sprites);
    if plan.tolerance > 0 {
        snap::snap(&mut figures.list, plan.tolerance);
    }
    if plan.grid.side > 1 {
        return tiled::cut(sprites, figures, plan, extrude, page, searcher, cut);
    }

    // Any sprite may come to share any patch.
    let upright = figures.shown.iter().any(|&(sprite, _)| sprites[sprite].upright);
    let mut store = Store::new(&mut cut.patches, extrude, plan.bleed, upright);
    let [width, height] = [page.width, page.height].map(|side| side.saturating_sub(2 * store.ring));
    if width.min(height) < plan.block.map_or(2, |side| side.saturating_add(2)) {
        return Err(too_small(page));
    }
    if let Some(side) = plan.block {
        for (sprite, figure) in figures.shown {
            cut.pieces[sprite] = blocks::cut(sprites[sprite], &figures.list[figure], side, &mut store);
        }
        return Ok(());
    }

    let matches = figures.sort_and_match(rotate && !upright);
    let dicing = search(&figures.list, matches, plan, Size::new(width, height), searcher);
    let patches = store.add_all(dicing.stored.iter().map(|it| figures.list[it.owner].window_of(it.area)).collect());
    for (sprite, index) in figures.shown {
        let (figure, quads) = (&figures.list[index], dicing.quads[index].iter());
        let pieces = quads.map(|&quad| {
            let Area { left, top, .. } = quad.area;
            let patch = match quad.texture {
                QuadTexels::Stored { index, .. } => patches[index],
                QuadTexels::Flat { .. } => store.add(figure.window_of(Area::new(left..left + 1, top..top + 1))),
            };
            piece(quad, patch, &dicing, figure, sprites[sprite])
        });
        cut.pieces[sprite] = pieces.collect();
    }
    Ok(())
}

fn too_small(page: Size) -> Error {
    Error::of_flags(&["max-size"], format!("a page of {page} is too small for a diced piece; raise --max-size"))
}

fn search(
    figures: &[Figure],
    matches: Vec<Vec<Match>>,
    plan: &DicePlan,
    largest: Size,
    searcher: &dyn Searcher,
) -> Dicing {
    let numbered = stacks::numbered(figures);
    let variants = figures.iter().enumerate().map(|(index, figure)| match numbered.get(index) {
        Some(picture) => Variant { picture, ..figure.variant() },
        None => figure.variant(),
    });
    let variants: Vec<Variant> = variants.collect();
    let count = |dicing: &Dicing| {
        variants.iter().zip(&dicing.quads).map(|(variant, quads)| u64::from(variant.sprites) * quads.len() as u64).sum()
    };
    budget::dice_within(Dicer::new(&variants, matches, largest, plan, searcher), count)
}

/// The quad on this sprite's canvas. The outermost joints reach half a pixel beyond it, and are clipped.
fn piece(quad: Quad, patch: usize, dicing: &Dicing, figure: &Figure, sprite: &Sprite) -> Piece {
    let moved = [sprite.kept.x as i32 - figure.origin[0] as i32, sprite.kept.y as i32 - figure.origin[1] as i32];
    let area = quad.area.shifted(moved);
    let [left, right] = [area.left, area.right].map(|x| (x as f32 - 0.5).clamp(0.0, sprite.size.width as f32));
    let [top, bottom] = [area.top, area.bottom].map(|y| (y as f32 - 0.5).clamp(0.0, sprite.size.height as f32));
    let canvas = atlas::Rect::new(left, top, right - left, bottom - top);

    let QuadTexels::Stored { index, transform } = quad.texture else {
        return Piece::upright(canvas, patch, atlas::Rect::new(0.5, 0.5, 1.0, 1.0));
    };
    // The centre of the figure's pixel `x` lies at `x - 0.5` on its canvas, and that of a patch's first pixel at 0.5.
    let Stored { area: stored, is_stretched, .. } = dicing.stored[index];
    let on_figure = atlas::Rect { x: left + 0.5 - moved[0] as f32, y: top + 0.5 - moved[1] as f32, ..canvas };
    let turned = transform.orientation.rect(on_figure, [0.0; 2]);
    let spans = [(turned.x, turned.width, stored.left), (turned.y, turned.height, stored.top)];
    let [(x, width), (y, height)] = [0, 1].map(|axis| match spans[axis] {
        _ if is_stretched[axis] => (0.5, 1.0),
        (start, length, first) => (start + (transform.shift[axis] - first) as f32 + 0.5, length),
    });
    Piece { canvas, patch, part: atlas::Rect::new(x, y, width, height), orientation: transform.orientation }
}
