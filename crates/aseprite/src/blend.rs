//! Aseprite's blend arithmetic, to the last bit. It differs from the W3C's on a translucent canvas.

use std::array;

use crate::color::{CLEAR, Rgba};
use crate::error::Cause;

/// How a layer's colours combine with those beneath, by the names in Aseprite's menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are the standard ones")]
pub enum BlendMode {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Addition,
    Subtract,
    Divide,
}

impl BlendMode {
    pub(crate) fn from_number(number: u16) -> Result<Self, Cause> {
        use BlendMode::*;
        #[rustfmt::skip]
        let modes = [
            Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight,
            Difference, Exclusion, Hue, Saturation, Color, Luminosity, Addition, Subtract, Divide,
        ];
        modes.get(usize::from(number)).copied().ok_or(Cause::Unknown("blend mode", number))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Ink {
    mode: BlendMode,
    opacity: i32,
}

/// A pixel with room for the arithmetic.
type Wide = [i32; 4];
/// Red, green and blue, from 0 to 1.
type Rgb = [f64; 3];

impl Ink {
    pub(crate) const OPAQUE: Self = Self { mode: BlendMode::Normal, opacity: 255 };

    pub(crate) fn new(mode: BlendMode, opacity: u8) -> Self {
        Self { mode, opacity: opacity.into() }
    }

    pub(crate) fn faded(self, opacity: u8) -> Self {
        Self { opacity: mul(self.opacity, opacity.into()), ..self }
    }

    /// Choosing the mode once a row gives each mode a loop of its own. `b` is the canvas and `s` the source.
    pub(crate) fn blend(self, canvas: &mut [Rgba], source: &[Rgba]) {
        let row = Row { canvas, source, opacity: self.opacity };
        match self.mode {
            BlendMode::Normal => row.normal(),
            BlendMode::Multiply => row.by_channel(mul),
            BlendMode::Screen => row.by_channel(screen),
            BlendMode::Overlay => row.by_channel(|b, s| hard_light(s, b)),
            BlendMode::Darken => row.by_channel(i32::min),
            BlendMode::Lighten => row.by_channel(i32::max),
            BlendMode::ColorDodge => row.by_channel(|b, s| divide(b, 255 - s)),
            BlendMode::ColorBurn => row.by_channel(|b, s| 255 - divide(255 - b, s)),
            BlendMode::HardLight => row.by_channel(hard_light),
            BlendMode::SoftLight => row.by_channel(soft_light),
            BlendMode::Difference => row.by_channel(|b, s| (b - s).abs()),
            BlendMode::Exclusion => row.by_channel(|b, s| b + s - 2 * mul(b, s)),
            BlendMode::Hue => row.by_color(|b, s| with_lum(with_sat(s, sat(b)), lum(b))),
            BlendMode::Saturation => row.by_color(|b, s| with_lum(with_sat(b, sat(s)), lum(b))),
            BlendMode::Color => row.by_color(|b, s| with_lum(s, lum(b))),
            BlendMode::Luminosity => row.by_color(|b, s| with_lum(b, lum(s))),
            BlendMode::Addition => row.by_channel(|b, s| (b + s).min(255)),
            BlendMode::Subtract => row.by_channel(|b, s| (b - s).max(0)),
            BlendMode::Divide => row.by_channel(divide),
        }
    }
}

struct Row<'a> {
    canvas: &'a mut [Rgba],
    source: &'a [Rgba],
    opacity: i32,
}

impl Row<'_> {
    fn normal(self) {
        for (pixel, &source) in self.canvas.iter_mut().zip(self.source) {
            match source[3] {
                0 => {}
                255 if self.opacity == 255 => *pixel = source,
                _ => *pixel = narrow(over(widen(*pixel), widen(source), self.opacity)),
            }
        }
    }

    fn by_channel(self, blend: impl Fn(i32, i32) -> i32) {
        self.tinted(|b, s| array::from_fn(|c| blend(b[c], s[c])));
    }

    fn by_color(self, blend: impl Fn(Rgb, Rgb) -> Rgb) {
        let rgb = |pixel: Wide| array::from_fn(|c| unit(pixel[c]));
        // Aseprite truncates here, so the order of the operations before it matters.
        self.tinted(|b, s| blend(rgb(b), rgb(s)).map(|channel| ((255.0 * channel) as u8).into()));
    }

    /// The more opaque the canvas, the more the mode's colour replaces the source's own.
    fn tinted(self, color: impl Fn(Wide, Wide) -> [i32; 3]) {
        for (pixel, &source) in self.canvas.iter_mut().zip(self.source).filter(|(_, source)| source[3] != 0) {
            let (canvas, source) = (widen(*pixel), widen(source));
            let normal = over(canvas, source, self.opacity);
            *pixel = narrow(if canvas[3] == 0 {
                normal
            } else {
                let [r, g, b] = color(canvas, source);
                let tinted = over(canvas, [r, g, b, source[3]], self.opacity);
                mix(mix(normal, tinted, canvas[3]), tinted, mul(canvas[3], mul(source[3], self.opacity)))
            });
        }
    }
}

fn widen(pixel: Rgba) -> Wide {
    pixel.map(i32::from)
}

fn narrow(pixel: Wide) -> Rgba {
    if pixel[3] == 0 { CLEAR } else { pixel.map(|channel| channel as u8) }
}

fn unit(channel: i32) -> f64 {
    f64::from(channel) / 255.0
}

/// `a * b / 255`, rounded.
fn mul(a: i32, b: i32) -> i32 {
    let t = a * b + 128;
    (t + (t >> 8)) >> 8
}

#[inline]
fn over(canvas: Wide, source: Wide, opacity: i32) -> Wide {
    let cover = mul(source[3], opacity);
    if canvas[3] == 0 {
        return [source[0], source[1], source[2], cover];
    }
    let alpha = cover + canvas[3] - mul(canvas[3], cover);
    let channel = |c: usize| canvas[c] + (source[c] - canvas[c]) * cover / alpha;
    [channel(0), channel(1), channel(2), alpha]
}

/// Both pixels always have the same alpha here, so Aseprite's cases for a transparent one are not needed.
fn mix(from: Wide, to: Wide, amount: i32) -> Wide {
    array::from_fn(|c| from[c] + mul(to[c] - from[c], amount))
}

fn screen(b: i32, s: i32) -> i32 {
    b + s - mul(b, s)
}

fn hard_light(b: i32, s: i32) -> i32 {
    if s < 128 { mul(b, 2 * s) } else { screen(b, 2 * s - 255) }
}

fn divide(b: i32, s: i32) -> i32 {
    match b {
        0 => 0,
        _ if b >= s => 255,
        _ => (b * 255 + s / 2) / s,
    }
}

fn soft_light(b: i32, s: i32) -> i32 {
    let (b, s) = (unit(b), unit(s));
    let d = if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() };
    let lit = if s <= 0.5 { b - (1.0 - 2.0 * s) * b * (1.0 - b) } else { b + (2.0 * s - 1.0) * (d - b) };
    (lit * 255.0 + 0.5) as i32
}

fn lum([r, g, b]: Rgb) -> f64 {
    0.3 * r + 0.59 * g + 0.11 * b
}

fn extremes([r, g, b]: Rgb) -> (f64, f64) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn sat(color: Rgb) -> f64 {
    let (min, max) = extremes(color);
    max - min
}

fn with_sat(color: Rgb, sat: f64) -> Rgb {
    let (min, max) = extremes(color);
    if max > min { color.map(|c| (c - min) * sat / (max - min)) } else { [0.0; 3] }
}

fn with_lum(color: Rgb, target: f64) -> Rgb {
    let shift = target - lum(color);
    let mut color = color.map(|c| c + shift);
    let (lum, (min, max)) = (lum(color), extremes(color));
    if min < 0.0 {
        color = color.map(|c| lum + (c - lum) * lum / (lum - min));
    }
    if max > 1.0 {
        color = color.map(|c| lum + (c - lum) * (1.0 - lum) / (max - lum));
    }
    color
}
