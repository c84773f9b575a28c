//! A square of the canvas while it is composed.

use std::array;

use crate::blend::{BlendMode, Rgb};
use crate::pixels::{Pixels, Rect};

/// Straight colour and alpha, from 0 to 1, for each pixel of `area`.
#[derive(Clone)]
pub(crate) struct Tile {
    pub(crate) area: Rect,
    colors: Vec<Rgb>,
    pub(crate) alphas: Vec<f32>,
}

/// How a tile is drawn over another.
pub(crate) struct Blending<'a> {
    pub(crate) mode: BlendMode,
    pub(crate) fill: f32,
    pub(crate) alpha_is_fill: bool,
    /// For each pixel, the layer's opacity times its masks.
    pub(crate) opacities: &'a [f32],
}

impl Tile {
    pub(crate) fn clear(area: Rect) -> Self {
        Self { area, colors: vec![[0.0; 3]; area.area()], alphas: vec![0.0; area.area()] }
    }

    /// What the pixels have in `area`, once they are moved by `offset`.
    pub(crate) fn of(pixels: &Pixels, offset: [i32; 2], area: Rect) -> Self {
        let (mut tile, bounds) = (Self::clear(area), pixels.bounds.shifted(offset));
        let shared = area.intersection(bounds);
        for y in shared.rows() {
            let targets = tile.colors[area.span(shared, y)].iter_mut().zip(&mut tile.alphas[area.span(shared, y)]);
            for ((color, alpha), pixel) in targets.zip(&pixels.pixels()[bounds.span(shared, y)]) {
                let [red, green, blue, own_alpha] = pixel.map(|level| f32::from(level) / 255.0);
                (*color, *alpha) = ([red, green, blue], own_alpha);
            }
        }
        tile
    }

    /// Draws `upper`, which has the same area, over this tile.
    pub(crate) fn draw(&mut self, upper: &Self, &Blending { mode, fill, alpha_is_fill, opacities }: &Blending) {
        let uppers = upper.colors.iter().zip(&upper.alphas).zip(opacities);
        for ((color, alpha), ((&own, &shape), opacity)) in self.colors.iter_mut().zip(&mut self.alphas).zip(uppers) {
            let cover = shape * fill * opacity;
            if cover <= 0.0 {
                continue;
            }
            let blended = mode.blend(*color, own, if alpha_is_fill { fill * shape } else { fill });
            // The shares of the pixel that only the lower has, that only the upper has, and that both have.
            let (lower_only, upper_only, both) = (*alpha * (1.0 - cover), cover * (1.0 - *alpha), *alpha * cover);
            *alpha = lower_only + cover;
            *color = array::from_fn(|channel| {
                let sum = lower_only * color[channel] + upper_only * own[channel] + both * blended[channel];
                (sum / *alpha).clamp(0.0, 1.0)
            });
        }
    }

    /// Moves each pixel by its share of the way to that of `other`, which has the same area.
    pub(crate) fn fade_to(&mut self, other: &Self, shares: impl Iterator<Item = f32>) {
        self.add_change(&self.clone(), other, shares);
    }

    /// Adds to each pixel its share of the difference between two other tiles. Where those are equal it stays bit for
    /// bit, so that pictures are equal wherever their layers are.
    pub(crate) fn add_change(&mut self, from: &Self, to: &Self, shares: impl Iterator<Item = f32>) {
        for (at, share) in shares.enumerate() {
            let [own, from, to] = [&*self, from, to].map(|tile| (tile.colors[at], tile.alphas[at]));
            if from != to && share > 0.0 {
                let alpha = (own.1 + share * (to.1 - from.1)).clamp(f32::MIN_POSITIVE, 1.0);
                let light = |(color, alpha): (Rgb, f32), channel: usize| color[channel] * alpha;
                let sum = |channel| light(own, channel) + share * (light(to, channel) - light(from, channel));
                (self.colors[at], self.alphas[at]) = (array::from_fn(|it| (sum(it) / alpha).clamp(0.0, 1.0)), alpha);
            }
        }
    }

    pub(crate) fn into_pixels(self) -> Pixels {
        let bytes = |([red, green, blue], alpha): (Rgb, f32)| match [red, green, blue, alpha]
            .map(|it| (it * 255.0 + 0.5) as u8)
        {
            [.., 0] => [0; 4],
            pixel => pixel,
        };
        let pixels: Vec<[u8; 4]> = self.colors.into_iter().zip(self.alphas).map(bytes).collect();
        Pixels { bounds: self.area, rgba: pixels.into_flattened() }
    }
}
