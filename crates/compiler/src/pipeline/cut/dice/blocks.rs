//! `--block`: the plain grid. Each block is stored with a whole pixel of its neighbours round it.

use marquetry_atlas as atlas;
use marquetry_layout::Size;
use marquetry_pixels::{CLEAR, Rect};

use super::{
    Figure,
    area::Area,
    assemble::Dicing,
    store::{Store, Window},
    variant::Variant,
};
use crate::model::{Piece, Sprite, fractional};

/// The blocks of a grid that touch `rect`.
pub(super) fn grid(rect: Rect, side: u32) -> impl Iterator<Item = Rect> {
    let steps = move |start: u32, end: u32| (start / side..end.div_ceil(side)).map(move |step| step * side);
    steps(rect.y, rect.bottom())
        .flat_map(move |y| steps(rect.x, rect.right()).map(move |x| Rect::new(x, y, side, side)))
}

/// The plain grid for variants that are made of tiles, with blocks of so many joints a side.
pub(super) fn plain_dicing(variants: &[Variant], side: u32, largest: Size) -> Dicing {
    let mut dicing = Dicing::default();
    for variant in variants {
        let whole = variant.area();
        let blocks =
            grid(Rect::new(whole.left as u32, whole.top as u32, whole.width() as u32, whole.height() as u32), side);
        let areas = blocks
            .map(|it| Area::new(it.x as i32..it.right() as i32, it.y as i32..it.bottom() as i32).intersection(whole));
        dicing.add_stored(areas.filter(|&area| variant.shows_anything_in(area)), largest);
    }
    dicing
}

pub(super) fn cut(sprite: &Sprite, figure: &Figure, side: u32, store: &mut Store) -> Vec<Piece> {
    let Rect { x, y, width, height } = sprite.kept;
    let (left, top) = (x.saturating_sub(1), y.saturating_sub(1));
    let canvas = Rect::new(0, 0, sprite.size.width, sprite.size.height);
    let fringed = Rect::new(left, top, x + width + 1 - left, y + height + 1 - top).intersection(canvas);

    let pieces = grid(fringed, side).filter_map(|block| {
        let block = block.intersection(canvas);
        let corner = [block.x as i32 - x as i32, block.y as i32 - y as i32];
        let window = Window { picture: &figure.picture, corner, size: [block.width + 2, block.height + 2] };
        let part = atlas::Rect::new(1.0, 1.0, block.width as f32, block.height as f32);
        let visible = window.bare().iter().any(|(_, image)| image.pixels().iter().any(|&pixel| pixel != CLEAR));
        visible.then(|| Piece::upright(fractional(block), store.add(window), part))
    });
    pieces.collect()
}
