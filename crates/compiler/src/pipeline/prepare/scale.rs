//! Scales one sprite, and all that is measured on its canvas.

use marquetry_atlas::{Animation, Borders, Padding, Rect};
use marquetry_layout::Size;
use marquetry_pixels::{Canvas, DecodeError, Resampling, scaled_side};

use crate::{
    import::SourceSprite,
    model::{COLOR, Maps, map_content},
    plan::Scale,
    settings::ScaleFilter,
};

impl Scale {
    pub(crate) fn maps(self, SourceSprite { maps, drawing, .. }: &SourceSprite) -> Result<Maps<Canvas>, String> {
        if let Some(drawing) = drawing {
            return drawing.draw(self.factor).map(Maps::of_color);
        }
        let scaled = |map: &str, canvas: &Canvas| {
            canvas.scaled(self.factor, self.resampling(map)).ok_or_else(|| {
                let [width, height] = [canvas.width(), canvas.height()].map(|side| scaled_side(side, self.factor));
                format!("at a scale of {}, {}", self.factor, DecodeError::TooLarge(width, height))
            })
        };
        let further = maps.further.iter().map(|(map, canvas)| Ok((map.clone(), scaled(map, canvas)?)));
        Ok(Maps { color: scaled(COLOR, &maps.color)?, further: further.collect::<Result<_, String>>()? })
    }

    pub(crate) fn size(self, size: Size) -> Size {
        Size::new(scaled_side(size.width, self.factor), scaled_side(size.height, self.factor))
    }

    /// A size that the scaled canvas has at least, after its margins of alpha up to `threshold` are trimmed.
    pub(crate) fn least_trimmed(self, canvas: &Canvas, threshold: u8) -> Size {
        // The least weight that a pixel has in some new pixel. Only those whose alpha survives that are sure to stay.
        let weight = match self.filter {
            ScaleFilter::Smooth => (self.factor.min(1.0) / 3.0).powi(2),
            ScaleFilter::Nearest if self.factor >= 1.0 => 1.0,
            ScaleFilter::Nearest => 0.0,
        };
        let sure = canvas.bounds_above((((f64::from(threshold) + 1.0) / weight).ceil() - 1.0) as u8);
        // That new pixel may lie a little further in, at either end.
        let least = |side: u32| (f64::from(side.saturating_sub(3)) * self.factor - 3.0) as u32;
        Size::new(least(sure.width), least(sure.height))
    }

    fn resampling(self, map: &str) -> Resampling {
        match self.filter {
            ScaleFilter::Nearest => Resampling::Nearest,
            ScaleFilter::Smooth => Resampling::Mean(map_content(map)),
        }
    }

    fn length(self, length: f32) -> f32 {
        (f64::from(length) * self.factor) as f32
    }

    /// It is not rounded, so that frames whose canvases differ stay registered.
    pub(crate) fn point(self, point: [f32; 2]) -> [f32; 2] {
        point.map(|at| self.length(at))
    }

    /// Each cut goes to the nearest edge between pixels. A middle keeps at least one, since it is what stretches.
    pub(crate) fn borders(self, borders: Borders, canvas: Size) -> Borders {
        let insets = |before: u32, after: u32, side: u32| {
            let (scaled, middle) = (scaled_side(side, self.factor), u32::from(before + after < side));
            let edge = |at: u32| if at == side { scaled } else { (f64::from(at) * self.factor).round() as u32 };
            let start = edge(before).min(scaled - middle);
            [start, scaled - edge(side - after).clamp(start + middle, scaled)]
        };
        let [left, right] = insets(borders.left, borders.right, canvas.width);
        let [top, bottom] = insets(borders.top, borders.bottom, canvas.height);
        Borders { left, top, right, bottom }
    }

    /// The content's box is scaled as the middle of the borders is, so that guides which coincide still do.
    pub(crate) fn padding(self, padding: Padding, canvas: Size) -> Padding {
        let scaled = self.borders(padding.or(Borders::default()), canvas);
        Padding {
            left: padding.left.and(Some(scaled.left)),
            top: padding.top.and(Some(scaled.top)),
            right: padding.right.and(Some(scaled.right)),
            bottom: padding.bottom.and(Some(scaled.bottom)),
        }
    }

    pub(crate) fn markup(self, animations: &mut [Animation]) {
        for frame in animations.iter_mut().flat_map(|animation| &mut animation.frames) {
            for named in &mut frame.boxes {
                let [x, y, width, height] = <[f32; 4]>::from(named.rect).map(|length| self.length(length));
                named.rect = Rect::new(x, y, width, height);
            }
            frame.points.iter_mut().for_each(|named| named.at = self.point(named.at));
        }
    }
}

#[cfg(test)]
mod tests {
    use marquetry_pixels::Image;

    use super::*;

    #[test]
    fn the_least_trimmed_size_is_never_above_the_real_one_and_near_it_for_solid_art() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..400 {
            let mut image = Image::new(rng.u32(1..60), rng.u32(1..60));
            for _ in 0..3 {
                let (x, y) = (rng.u32(..image.width()), rng.u32(..image.height()));
                image.row_mut(y)[x as usize] = [9, 9, 9, u8::MAX >> rng.u8(..8)];
            }
            let filter = if rng.bool() { ScaleFilter::Smooth } else { ScaleFilter::Nearest };
            let (scale, threshold) = (Scale { factor: 0.2 + 3.0 * rng.f64(), filter }, rng.u8(..4));
            let canvas = Canvas::from_image(&image);
            let least = scale.least_trimmed(&canvas, threshold);
            let real =
                scale.maps(&SourceSprite::plain("a", Maps::of_color(canvas))).unwrap().color.bounds_above(threshold);
            assert!(least.width <= real.width && least.height <= real.height);
        }
        let solid = Canvas::from_image(&Image::from_fn(100, 100, |_, _| [200; 4]));
        assert!(Scale { factor: 8.0, filter: ScaleFilter::Smooth }.least_trimmed(&solid, 0).width > 760);
    }
}
