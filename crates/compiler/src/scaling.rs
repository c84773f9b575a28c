//! Scales one sprite, and all that is measured on its canvas, for a variant.

use std::ops::RangeInclusive;

use marquetry_atlas::{Animation, Borders, Rect};
use marquetry_layout::Size;
use marquetry_pixels::{Canvas, DecodeError, Resampling, scaled_side};

use crate::{
    ScaleFilter, Settings,
    maps::{COLOR, Maps},
    texture::content,
};

pub(crate) const FACTORS: RangeInclusive<f64> = 0.01..=16.0;

#[derive(Clone, Copy)]
pub(crate) struct Scaling {
    pub(crate) factor: f64,
    pub(crate) filter: ScaleFilter,
}

impl Scaling {
    /// That of one variant's settings, unless it is at full size.
    pub(crate) fn of(settings: &Settings) -> Option<Self> {
        let factor = settings.variants.scales.first().copied().filter(|&factor| factor != 1.0)?;
        Some(Self { factor, filter: settings.variants.scale_filter })
    }

    pub(crate) fn maps(self, maps: &Maps<Canvas>) -> Result<Maps<Canvas>, String> {
        let scaled = |map: &str, canvas: &Canvas| {
            canvas.scaled(self.factor, self.resampling(map)).ok_or_else(|| {
                let [width, height] = [canvas.width(), canvas.height()].map(|side| scaled_side(side, self.factor));
                format!("at a scale of {}, {}", self.factor, DecodeError::TooLarge(width, height))
            })
        };
        let further = maps.further.iter().map(|(map, canvas)| Ok((map.clone(), scaled(map, canvas)?)));
        Ok(Maps { color: scaled(COLOR, &maps.color)?, further: further.collect::<Result<_, String>>()? })
    }

    fn resampling(self, map: &str) -> Resampling {
        match self.filter {
            ScaleFilter::Nearest => Resampling::Nearest,
            ScaleFilter::Smooth => Resampling::Mean(content(map)),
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
