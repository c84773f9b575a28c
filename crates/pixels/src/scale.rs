//! Scales a canvas about its top left corner.
//!
//! The grid depends on the factor alone, and a pixel on nothing but those that it covers. So the frames of an animation
//! stay registered, and what two pictures share they share afterwards too.

use std::{array, ops::Range};

use crate::{CLEAR, Canvas, Content, MAX_PIXELS, MAX_SIDE, canvas::CanvasRows};

/// How scaling makes one pixel of several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resampling {
    /// The pixel under the centre, for pixel art.
    Nearest,
    /// The mean of the pixels that it covers, weighted by alpha.
    Mean(Content),
}

/// The length of a canvas's side after scaling: the nearest whole number, and at least 1.
pub fn scaled_side(side: u32, factor: f64) -> u32 {
    ((f64::from(side) * factor).round() as u32).max(1)
}

/// The source pixels that make one new pixel, along one axis.
struct Taps {
    first: u32,
    weights: Vec<f32>,
}

impl Taps {
    /// For each new pixel. Its window is never narrower than a source pixel, which makes enlarging bilinear.
    fn along(side: u32, factor: f64, resampling: Resampling) -> Vec<Self> {
        let (count, end, reach) = (scaled_side(side, factor), f64::from(side), 0.5 / factor.min(1.0));
        let taps = (0..count).map(|index| {
            let centre = (f64::from(index) + 0.5) / factor;
            if resampling == Resampling::Nearest {
                return Self { first: (centre as u32).min(side - 1), weights: vec![1.0] };
            }
            // The last window ends with the canvas, so that nothing is lost and an opaque tile stays opaque.
            let from = (centre - reach).clamp(0.0, end - 1.0);
            let to = if index + 1 == count { end } else { (centre + reach).min(end) };
            let share = |pixel: u32| (to.min(f64::from(pixel + 1)) - from.max(pixel.into())) / (to - from);
            Self { first: from as u32, weights: (from as u32..to.ceil() as u32).map(|at| share(at) as f32).collect() }
        });
        taps.collect()
    }

    fn touch(&self, span: Range<u32>) -> bool {
        self.first < span.end && span.start < self.first + self.weights.len() as u32
    }

    fn iter(&self) -> impl Iterator<Item = (u32, f32)> {
        (self.first..).zip(self.weights.iter().copied())
    }
}

impl Canvas {
    /// The canvas at `factor` times its size, with each side as [`scaled_side`] gives it.
    ///
    /// It is `None` if the canvas has no area, if the factor is not a finite number above zero, or if the result
    /// would be beyond [`MAX_SIDE`] or [`MAX_PIXELS`].
    pub fn scaled(&self, factor: f64, resampling: Resampling) -> Option<Self> {
        let [width, height] = [self.width(), self.height()].map(|side| scaled_side(side, factor));
        let too_large = width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_PIXELS;
        if too_large || self.rect().is_empty() || !factor.is_normal() || factor < 0.0 {
            return None;
        }
        let [across, down] = [self.width(), self.height()].map(|side| Taps::along(side, factor, resampling));
        let visible = self.bounds();
        let mix = |across: &Taps, down: &Taps| {
            let Resampling::Mean(content) = resampling else { return self.pixel(across.first, down.first) };
            let (mut sums, mut alpha) = ([0.0; 3], 0.0);
            for (y, row_share) in down.iter() {
                for (x, share) in across.iter() {
                    let pixel = self.pixel(x, y);
                    let weight = f32::from(pixel[3]) * share * row_share;
                    sums = array::from_fn(|channel| sums[channel] + content.value(pixel[channel]) * weight);
                    alpha += weight;
                }
            }
            if alpha < 0.5 {
                return CLEAR;
            }
            let [r, g, b] = content.levels(sums.map(|sum| sum / alpha));
            [r, g, b, alpha.round() as u8]
        };

        let (mut rows, mut row) = (CanvasRows::new(width), vec![CLEAR; width as usize]);
        for down in &down {
            row.fill(CLEAR);
            if down.touch(visible.y..visible.bottom()) {
                let shown = row.iter_mut().zip(&across).filter(|(_, taps)| taps.touch(visible.x..visible.right()));
                shown.for_each(|(pixel, across)| *pixel = mix(across, down));
            }
            rows.push(&row);
        }
        Some(rows.finish())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Image, Rgba};

    fn halved(pair: [Rgba; 2], resampling: Resampling) -> Rgba {
        let canvas = Canvas::from_image(&Image::from_fn(2, 2, |x, _| pair[x as usize]));
        canvas.scaled(0.5, resampling).unwrap().pixel(0, 0)
    }

    #[test]
    fn each_resampling_takes_its_own_mean() {
        let black_and_white = [[0, 0, 0, 255], [255; 4]];
        assert_eq!(halved(black_and_white, Resampling::Mean(Content::Color)), [188, 188, 188, 255]);
        assert_eq!(halved(black_and_white, Resampling::Mean(Content::Data)), [128, 128, 128, 255]);
        assert_eq!(halved(black_and_white, Resampling::Nearest), [255; 4]);
        assert_eq!(halved([[255, 0, 0, 255], CLEAR], Resampling::Mean(Content::Color)), [255, 0, 0, 128]);
        assert_eq!(
            halved([[255, 128, 128, 255], [128, 128, 255, 255]], Resampling::Mean(Content::Normal)),
            [218, 128, 218, 255]
        );
        assert_eq!(
            halved([[255, 128, 128, 255], [0, 127, 127, 255]], Resampling::Mean(Content::Normal)),
            [128, 128, 255, 255]
        );
    }

    #[test]
    fn a_flat_canvas_stays_flat_to_its_edges() {
        for (level, factor) in (1..=255).zip([0.02, 0.3, 0.5, 0.75, 1.5, 3.0].into_iter().cycle()) {
            let colour = [level, 255 - level, 7, level];
            let canvas = Canvas::from_image(&Image::from_fn(1 + u32::from(level) % 13, 7, |_, _| colour));
            let scaled = canvas.scaled(factor, Resampling::Mean(Content::Color)).unwrap();
            assert!(scaled.crop(scaled.rect()).pixels().iter().all(|&pixel| pixel == colour), "{level} at {factor}");
        }
    }

    #[test]
    fn senseless_factors_give_nothing() {
        let canvas = Canvas::from_image(&Image::new(4, 4));
        for factor in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e6] {
            assert_eq!(canvas.scaled(factor, Resampling::Mean(Content::Color)), None);
        }
    }
}
