//! Draws the steps of a plan, one tile of the canvas at a time.

use std::mem;

use crate::pixels::{Pixels, Rect};
use crate::plan::{Node, Step};
use crate::tile::{Blending, Tile};

pub(crate) const TILE_SIDE: i32 = 64;

pub(crate) fn compose_tile(steps: &[Step], area: Rect) -> Pixels {
    let mut tile = Tile::clear(area);
    draw_steps(steps, &mut tile);
    tile.into_pixels()
}

fn draw_steps(steps: &[Step], beneath: &mut Tile) {
    let area = beneath.area;
    for step in steps.iter().filter(|step| !step.bounds().intersection(area).is_empty()) {
        let clipped = || step.clipped.iter().filter(|node| !node.bounds.intersection(area).is_empty());
        match (&step.base, &step.shape) {
            (base, _) if clipped().next().is_none() => base.iter().for_each(|base| base.draw(beneath)),
            (base, Some(shape)) => {
                let own = shape.by_itself(area).alphas.into_iter().zip(shape.opacities(area));
                let (shape, mut whole): (Vec<f32>, _) = (own.map(|(alpha, it)| alpha * it).collect(), beneath.clone());
                base.iter().for_each(|base| base.draw(beneath));
                // The clipped layers see the picture as it would be if the base covered each of its pixels wholly.
                whole.fade_to(beneath, shape.iter().map(|&share| if share > 0.0 { share.recip() } else { 0.0 }));
                let mut with_clipped = whole.clone();
                clipped().for_each(|node| node.draw(&mut with_clipped));
                beneath.add_change(&whole, &with_clipped, shape.into_iter());
            }
            (Some(base), None) => {
                // The clipped layers see the base as opaque, and then take its alpha.
                let mut group = base.by_itself(area);
                let shape = mem::replace(&mut group.alphas, vec![1.0; area.area()]);
                clipped().for_each(|node| node.draw(&mut group));
                group.alphas = shape;
                beneath.draw(&group, &base.blending(&base.opacities(area)));
            }
            (None, None) => {}
        }
    }
}

impl Node<'_> {
    fn draw(&self, beneath: &mut Tile) {
        let opacities = self.opacities(beneath.area);
        let blending = self.blending(&opacities);
        if !self.passes_through() {
            beneath.draw(&self.by_itself(beneath.area), &blending);
        } else if opacities.iter().all(|&opacity| opacity * blending.fill >= 1.0) {
            draw_steps(&self.children, beneath);
        } else {
            let mut with_group = beneath.clone();
            draw_steps(&self.children, &mut with_group);
            beneath.fade_to(&with_group, opacities.iter().map(|opacity| opacity * blending.fill));
        }
    }

    /// Its pixels, or those of its layers, over nothing.
    fn by_itself(&self, area: Rect) -> Tile {
        let mut tile = Tile::of(&self.contents.pixels, self.state.offset, area);
        draw_steps(&self.children, &mut tile);
        tile
    }

    /// Its opacity times its masks, at each pixel.
    fn opacities(&self, area: Rect) -> Vec<f32> {
        let mut opacities = vec![f32::from(self.state.opacity) / 255.0; area.area()];
        let unmoved = area.shifted(self.state.offset.map(|along| -along));
        self.contents.masks.iter().for_each(|mask| mask.apply(unmoved, &mut opacities));
        opacities
    }

    fn blending<'o>(&self, opacities: &'o [f32]) -> Blending<'o> {
        let fill = f32::from(self.state.fill) / 255.0;
        Blending { mode: self.state.blend, fill, alpha_is_fill: self.layer.alpha_is_fill, opacities }
    }
}
