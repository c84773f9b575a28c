//! Dicing without seams for pages that are compressed in blocks or have mip levels: from [tiles](super::tiles) to pieces.

use foldhash::HashMap;
use marquetry_atlas as atlas;
use marquetry_layout::Size;
use marquetry_pixels::{Image, Rect};
use rayon::prelude::*;

use super::{
    Figures, Searcher,
    assemble::{Dicing, Quad, QuadTexels},
    blocks, budget,
    dicer::Dicer,
    tiles::{self, TiledFigure},
    too_small,
    variant::Variant,
};
use crate::{
    model::{ChunkedPicture, Cut, Error, Grid, Patch, Picture, Piece, Sprite},
    plan::DicePlan,
};

/// A piece before its patch is known.
struct Draft {
    canvas: atlas::Rect,
    /// What it shows of the picture of this figure.
    part: atlas::Rect,
    figure: usize,
    /// The entry of `Dicing::stored` that holds the part. A flat colour has none.
    stored: Option<usize>,
}

/// A sprite, its figure, and how far the sprite's canvas is shifted from the figure's.
struct Shown {
    sprite: usize,
    figure: usize,
    moved: [i32; 2],
    canvas: Size,
}

pub(super) fn cut(
    sprites: &[&mut Sprite],
    mut figures: Figures,
    plan: &DicePlan,
    extrude: u32,
    page: Size,
    searcher: &dyn Searcher,
    cut: &mut Cut,
) -> Result<(), Error> {
    let side = plan.grid.side;
    // The picture itself goes on for half a tile beyond each cut.
    let ring = extrude.saturating_sub(side / 2).next_multiple_of(side);
    let [across, down] = [page.width, page.height].map(|texels| texels.saturating_sub(2 * ring) / side);
    let block = plan.block.map(|block| block.div_ceil(side));
    if across.min(down) <= block.unwrap_or(1) {
        return Err(too_small(page));
    }
    // A tile that is turned would be encoded otherwise than its original.
    let mut matches = figures.sort_and_match(false);
    let Figures { list: figures, shown } = figures;
    let shown = shown.into_iter().map(|(sprite, figure)| {
        let (kept, [x, y]) = (sprites[sprite].kept, figures[figure].origin);
        Shown {
            sprite,
            figure,
            moved: [kept.x as i32 - x as i32, kept.y as i32 - y as i32],
            canvas: sprites[sprite].size,
        }
    });
    let shown: Vec<Shown> = shown.collect();

    let tiled = Tiled { figures: tiles::tile(figures, &mut matches, side, plan.bleed), grid: plan.grid };
    let variants: Vec<Variant> = tiled.figures.iter().map(|figure| figure.variant(side)).collect();
    let dicing = match block {
        Some(joints) => blocks::plain_dicing(&variants, joints, Size::new(across, down)),
        None => {
            let pieces = |dicing: &Dicing| shown.iter().map(|shown| tiled.drafts(shown, dicing).count() as u64).sum();
            budget::dice_within(Dicer::new(&variants, matches, Size::new(across, down), plan, searcher), pieces)
        }
    };

    let drafts_of = |shown| {
        let drafts = tiled.drafts(shown, &dicing);
        drafts.map(|draft| if plan.keeps_clear { tiled.trimmed(draft) } else { draft }).collect()
    };
    let drafts: Vec<Vec<Draft>> = shown.par_iter().map(drafts_of).collect();

    // Each stored area shrinks to the tiles that are read, which leaves out most of those beyond a sprite's outline.
    let mut read = vec![Rect::default(); dicing.stored.len()];
    for draft in drafts.iter().flatten() {
        draft.stored.iter().for_each(|&index| read[index] = read[index].union(plan.grid.sampled(draft.part)));
    }
    let (mut by_numbers, mut by_window) = (HashMap::<Image, usize>::default(), HashMap::default());
    for (shown, drafts) in shown.iter().zip(drafts) {
        let pieces = drafts.into_iter().map(|Draft { canvas, part, figure, stored }| {
            let window = stored.map_or_else(|| plan.grid.sampled(part), |index| read[index]);
            let patch = *by_window.entry((figure, window)).or_insert_with(|| {
                *by_numbers.entry(tiled.numbers_in(figure, window)).or_insert_with(|| {
                    let picture = crop(&tiled.figures[figure].picture, window).into();
                    // A tile that is turned would be encoded otherwise than its twin across the cut.
                    cut.patches.push(Patch {
                        picture,
                        ring,
                        extruded: [true; 4],
                        upright: true,
                        bled: true,
                        ..Patch::default()
                    });
                    cut.patches.len() - 1
                })
            });
            Piece::upright(
                canvas,
                patch,
                atlas::Rect { x: part.x - window.x as f32, y: part.y - window.y as f32, ..part },
            )
        });
        cut.pieces[shown.sprite] = pieces.collect();
    }
    Ok(())
}

fn crop(picture: &ChunkedPicture, Rect { x, y, width, height }: Rect) -> Picture {
    picture.crop([x as i32, y as i32], [width, height])
}

struct Tiled {
    figures: Vec<TiledFigure>,
    grid: Grid,
}

impl Tiled {
    fn drafts(&self, shown: &Shown, dicing: &Dicing) -> impl Iterator<Item = Draft> {
        let drafts = dicing.quads[shown.figure].iter().flat_map(move |&quad| self.drafts_of(quad, shown, dicing));
        drafts.filter(|draft| {
            let Rect { x, y, width, height } = self.in_tiles(self.grid.sampled(draft.part));
            let numbers = Variant { origin: [0; 2], ..self.figures[draft.figure].variant(self.grid.side) };
            (y..y + height).any(|y| (x..x + width).any(|x| numbers.at([x as i32, y as i32]) != 0))
        })
    }

    /// The quad on this sprite's canvas.
    ///
    /// In the canvas's outer half pixel, a picture shows its last texel alone. The texels beyond that are not encoded to
    /// quite the same colour, so that half pixel is a piece of its own, which stays on the last texel's centre.
    fn drafts_of(&self, quad: Quad, shown: &Shown, dicing: &Dicing) -> Vec<Draft> {
        let (side, ours) = (self.grid.side as i32, &self.figures[shown.figure]);
        let (figure, shift, stored) = match quad.texture {
            QuadTexels::Stored { index, transform } => (dicing.stored[index].owner, transform.shift, Some(index)),
            QuadTexels::Flat { .. } => (shown.figure, [0; 2], None),
        };
        let [our_origin, their_origin] = [ours, &self.figures[figure]].map(|it| it.variant(self.grid.side).origin);
        let joints = [[quad.area.left, quad.area.right], [quad.area.top, quad.area.bottom]];
        let [across, down] = [0, 1].map(|axis| {
            // A joint reaches from the middle of its tile to that of the next.
            let [start, end] = joints[axis].map(|joint| (joint - our_origin[axis]) * side + side / 2);
            let to_canvas = ours.corner[axis] + shown.moved[axis];
            let to_part = ((our_origin[axis] + shift[axis] - their_origin[axis]) * side - to_canvas) as f32;
            let length = [shown.canvas.width, shown.canvas.height][axis] as f32;
            let [from, to] = [start, end].map(|at| (at + to_canvas) as f32);
            let spans = match stored {
                Some(_) => vec![[0.0, 0.5], [0.5, length - 0.5], [length - 0.5, length]],
                None => vec![[0.0, length]],
            };
            let clipped = spans.into_iter().map(|span| span.map(|at| at.clamp(from, to))).filter(|[a, b]| a < b);
            let with_part = clipped.map(|span| match stored {
                Some(_) => [span, span.map(|at| at.clamp(0.5, length - 0.5) + to_part)],
                None => [span, [start as f32 + 0.5, start as f32 + 1.5]],
            });
            with_part.collect::<Vec<_>>()
        });
        let rect =
            |[left, right]: [f32; 2], [top, bottom]: [f32; 2]| atlas::Rect::new(left, top, right - left, bottom - top);
        let drafts = down.iter().flat_map(|down| {
            across.iter().map(|across| Draft {
                canvas: rect(across[0], down[0]),
                part: rect(across[1], down[1]),
                figure,
                stored,
            })
        });
        drafts.collect()
    }

    /// Pulls each edge of a piece out of a clear tile, if the next tile's outermost texels are clear in every level too.
    fn trimmed(&self, mut draft: Draft) -> Draft {
        let (side, reach) = (self.grid.side as f32, self.grid.reach());
        let is_clear = |[left, top, right, bottom]: [f32; 4]| {
            let ([x, y], [right, bottom]) =
                ([left, top].map(|it| it as u32), [right, bottom].map(|it| it.ceil() as u32));
            let read = crop(
                &self.figures[draft.figure].picture,
                Rect::new(x, y, right.saturating_sub(x), bottom.saturating_sub(y)),
            );
            read.iter().all(|(_, image)| image.pixels().iter().all(|pixel| pixel[3] == 0))
        };
        let (part, canvas) = (draft.part, draft.canvas);
        let mut edges = [part.x, part.y, part.right(), part.bottom()];
        for edge in (0..4).filter(|_| draft.stored.is_some()) {
            let (opposite, inward) = ((edge + 2) % 4, if edge < 2 { 1.0 } else { -1.0 });
            let next_tile = inward * ((inward * edges[edge] / side).floor() + 1.0) * side;
            let trimmed = next_tile + inward * reach;
            // All that filtering reads for the strip that would go, in whole texels of the last level.
            let mut read: [f32; 4] =
                std::array::from_fn(|at| edges[at] + if at < 2 { -3.0 * reach } else { 3.0 * reach });
            (read[edge], read[opposite]) = (next_tile - inward * side, trimmed + inward * reach);
            if inward * (edges[opposite] - trimmed) > 0.0 && is_clear(read) {
                edges[edge] = trimmed;
            }
        }
        let [left, top, right, bottom] = edges;
        draft.part = atlas::Rect::new(left, top, right - left, bottom - top);
        let [width, height] =
            [canvas.width + draft.part.width - part.width, canvas.height + draft.part.height - part.height];
        draft.canvas = atlas::Rect::new(canvas.x + left - part.x, canvas.y + top - part.y, width, height);
        draft
    }

    fn numbers_in(&self, figure: usize, window: Rect) -> Image {
        crop(&self.figures[figure].numbers, self.in_tiles(window)).color
    }

    fn in_tiles(&self, Rect { x, y, width, height }: Rect) -> Rect {
        let side = self.grid.side;
        Rect::new(x / side, y / side, width / side, height / side)
    }
}
