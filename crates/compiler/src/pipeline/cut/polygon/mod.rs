//! Polygon mode: each rectangle gets a mesh round its visible pixels, so that patches can nest.

mod bridges;
mod outline;
mod point;
mod silhouette;
mod simplify;
mod twins;

use marquetry_atlas::Rect;
use marquetry_layout::Size;
use marquetry_pixels::Image;
use outline::Outlines;
use rayon::prelude::*;

use crate::model::{
    Candidates, Cut, Fallback, Note, NoteKind, Orientation, PageLimit, Patch, Piece, Progress, Stage, fractional,
};

/// One sprite may take at most this many times the mean number of vertices.
const GREEDIEST: usize = 16;

/// Outlines with a fringe are preferred. Sprites that hardly nest may lose more to their fringes than they gain, though.
/// Without fringes their boxes are the rectangles, and nesting is never worse than packing the boxes.
pub(super) fn candidates(
    rectangles: Cut,
    vertices: u32,
    whole_pixels: bool,
    limit: PageLimit,
    progress: &dyn Progress,
) -> Candidates {
    let make = move |cut, progress: &dyn Progress| outline(cut, vertices, whole_pixels, progress);
    let message = "these sprites hardly nest, so outlines end at the trimmed edge, with no fringe beyond it";
    Candidates {
        preferred: make(refit(&rectangles, limit), progress),
        fallback: Some(Fallback { rectangles, make: Box::new(make), note: Note::new(NoteKind::Advice, message) }),
    }
}

/// Adds a pixel for the fringe wherever the canvas and the page have room, and stores once the patches that are
/// turned or mirrored copies of each other, if sprites may be turned.
fn refit(cut: &Cut, limit: PageLimit) -> Cut {
    let itself = |index| (index, Orientation::default());
    let twins = if limit.rotate { twins::find(&cut.patches) } else { (0..cut.patches.len()).map(itself).collect() };
    let (mut patches, mut kept_as) = (Vec::<Patch>::new(), Vec::new());
    for (index, (patch, &(first, way))) in cut.patches.iter().zip(&twins).enumerate() {
        if first == index {
            kept_as.push(patches.len());
            patches.push(patch.clone());
        } else {
            let kept = *kept_as.push_mut(kept_as[first]);
            patches[kept].extruded.iter_mut().zip(way.sides(patch.extruded)).for_each(|(kept, twin)| *kept |= twin);
        }
    }

    let fringes: Vec<[u32; 4]> = patches.par_iter_mut().map(|patch| add_fringe(patch, limit)).collect();
    let refitted = |piece: &Piece| {
        let (patch, (_, orientation)) = (kept_as[piece.patch], twins[piece.patch]);
        let [left, top, right, bottom] = orientation.inverse().sides(fringes[patch]).map(|side| side as f32);
        let Rect { x, y, width, height } = piece.canvas;
        let canvas = Rect::new(x - left, y - top, width + left + right, height + top + bottom);
        Piece { canvas, patch, part: fractional(patches[patch].picture.rect()), orientation }
    };
    Cut { pieces: cut.pieces.iter().map(|pieces| pieces.iter().map(refitted).collect()).collect(), patches }
}

/// Returns what it added at the left, top, right and bottom.
fn add_fringe(patch: &mut Patch, limit: PageLimit) -> [u32; 4] {
    let fringe @ [left, top, right, bottom] = patch.extruded.map(|at_canvas_edge| u32::from(!at_canvas_edge));
    let bare = patch.picture.rect();
    let size = Size::new(bare.width + left + right, bare.height + top + bottom);
    if fringe == [0; 4] || !limit.holds(size, patch.upright) {
        return [0; 4];
    }
    let fringed = patch.picture.load().each(|_, image| {
        let mut fringed = Image::new(size.width, size.height);
        fringed.copy_from(left, top, image, bare);
        fringed
    });
    patch.picture = fringed.into();
    fringe
}

/// Gives the patches meshes, with a mean of at most `vertices` a sprite, spent where they save the most.
fn outline(mut cut: Cut, vertices: u32, whole_pixels: bool, progress: &dyn Progress) -> Cut {
    progress.begin(Stage::Cut, cut.patches.len());
    let mut sprites = vec![0; cut.patches.len()];
    cut.pieces.iter().flatten().for_each(|piece| sprites[piece.patch] += 1);
    let outlines = cut.patches.par_iter().zip(sprites).with_max_len(1).map(|(patch, sprites)| match patch.sliced {
        true => Outlines::only_a_quad(sprites),
        false => Outlines::of(&patch.picture.load(), sprites, vertices as usize * GREEDIEST, whole_pixels),
    });
    let outlines: Vec<Outlines> = outlines.inspect(|_| progress.step()).collect();
    let price = outline::price_within(&outlines, vertices);
    cut.patches.par_iter_mut().zip(outlines).for_each(|(patch, outlines)| patch.mesh = outlines.mesh_at(price));
    cut
}
