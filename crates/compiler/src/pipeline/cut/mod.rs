//! Cuts sprites into pieces. A mode is a way of doing this, and no later stage asks which it was.

mod advice;
mod dice;
mod estimate;
mod polygon;
mod rect;

pub(super) use advice::CutAdvice;
pub(crate) use dice::{Leaf, Searcher, color_distance};

use crate::{
    model::{Candidates, Cut, Error, Sprite},
    plan::{CutMethod, CutPlan},
};

/// Takes the sprites' pictures, which are then held only as far as patches need them.
pub(super) fn cut(sprites: &mut [&mut Sprite], plan: &CutPlan, searcher: &dyn Searcher) -> Result<Candidates, Error> {
    let mut cut = Cut { patches: Vec::new(), pieces: vec![Vec::new(); sprites.len()] };
    match plan.method {
        CutMethod::Rect => rect::cut(sprites, plan.extrude, &mut cut),
        CutMethod::Polygon { vertices, whole_pixels } => {
            rect::cut(sprites, plan.extrude, &mut cut);
            return Ok(polygon::candidates(cut, vertices, whole_pixels, plan.limit, searcher.progress()));
        }
        CutMethod::Dice(dicing) => {
            dice::cut(sprites, &dicing, plan.extrude, plan.limit, searcher, &mut cut)?;
            // Nine-slice sprites are not diced.
            rect::cut(sprites, plan.extrude.max(1), &mut cut);
        }
    }
    Ok(Candidates { preferred: cut, fallback: None })
}

#[cfg(test)]
mod tests {
    use marquetry_layout::{Effort, Size};
    use marquetry_pixels::{CLEAR, Image};

    use super::*;
    use crate::{
        model::{Grid, PageLimit, Piece, triangle_area, triangles},
        plan::DicePlan,
    };

    struct Search;

    impl Searcher for Search {}

    fn cut_by(method: CutMethod, mut sprites: Vec<Sprite>) -> Candidates {
        let limit = PageLimit { size: Size::new(512, 512), rotate: true };
        let plan = CutPlan { method, extrude: 1, padding: 0, limit, could_dice: true };
        cut(&mut sprites.iter_mut().collect::<Vec<_>>(), &plan, &Search).unwrap()
    }

    fn noise(seed: u64) -> Image {
        let mut rng = fastrand::Rng::with_seed(seed);
        Image::from_fn(34, 34, |_, _| [rng.u8(..), rng.u8(..), rng.u8(..), 255])
    }

    #[test]
    fn rectangles_that_show_one_picture_share_a_patch() {
        let first = Sprite::of_image(noise(1));
        let twin = Sprite { picture: first.picture.clone(), ..Sprite::of_image(noise(1)) };
        let blank = Sprite { picture: None, ..Sprite::of_image(noise(1)) };
        let cut = cut_by(CutMethod::Rect, vec![first, Sprite::of_image(noise(2)), twin, blank]).preferred;
        let patches: Vec<Vec<_>> = cut.pieces.iter().map(|all| all.iter().map(|piece| piece.patch).collect()).collect();
        assert_eq!(patches, [vec![0], vec![1], vec![0], vec![]]);
    }

    #[test]
    fn a_triangle_gets_a_smaller_mesh_and_keeps_its_rectangle_to_fall_back_on() {
        let triangle = Image::from_fn(40, 40, |x, y| if x <= y { [9, 9, 9, 255] } else { CLEAR });
        let method = CutMethod::Polygon { vertices: 8, whole_pixels: false };
        let Candidates { preferred, fallback } = cut_by(method, vec![Sprite::of_image(triangle)]);
        let area: f64 = triangles(preferred.patches[0].mesh.as_ref().unwrap()).map(triangle_area).sum();
        assert!((820.0..1000.0).contains(&area), "{area}");
        assert!(fallback.unwrap().rectangles.patches[0].mesh.is_none());
    }

    #[test]
    fn dicing_stores_what_variants_share_once() {
        let variant = |face: u8| {
            let mut image = noise(1);
            image.row_mut(17)[17] = [face; 4];
            let kept = marquetry_pixels::Rect::new(0, 0, 32, 32);
            Sprite { size: Size::new(32, 32), kept, fringed: true, ..Sprite::of_image(image) }
        };
        let dicing = DicePlan {
            quads: 16,
            max_quads: 64,
            least_price: 8.0,
            block: None,
            tolerance: 0,
            effort: Effort::Fast,
            bleed: true,
            grid: Grid::new(1, 0),
            keeps_clear: true,
        };
        let cut = cut_by(CutMethod::Dice(dicing), (1..=4).map(variant).collect()).preferred;
        assert!(cut.patches.iter().map(|patch| patch.picture.rect().area()).sum::<u64>() < 2 * 34 * 34);
        let drawn =
            |pieces: &Vec<Piece>| pieces.iter().map(|piece| piece.canvas.width * piece.canvas.height).sum::<f32>();
        assert!(cut.pieces.iter().all(|pieces| drawn(pieces) == 32.0 * 32.0));
    }
}
