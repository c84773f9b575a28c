//! Photoshop's blend modes, on colours from 0 to 1 as they are stored.

use std::array;

pub(crate) type Rgb = [f32; 3];

/// How a layer's colour combines with what lies beneath it. The names are those of Photoshop's menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs)]
pub enum BlendMode {
    /// A group's layers blend with what lies beneath the group.
    PassThrough,
    Normal,
    Darken,
    Multiply,
    ColorBurn,
    LinearBurn,
    DarkerColor,
    Lighten,
    Screen,
    ColorDodge,
    LinearDodge,
    LighterColor,
    Overlay,
    SoftLight,
    HardLight,
    VividLight,
    LinearLight,
    PinLight,
    HardMix,
    Difference,
    Exclusion,
    Subtract,
    Divide,
    Hue,
    Saturation,
    Color,
    Luminosity,
}

use BlendMode::*;

/// Each mode with its key in a layer's record, and its short and long names in a descriptor.
const KEYS: [(BlendMode, [&str; 3]); 27] = [
    (PassThrough, ["pass", "passThrough", "passThrough"]),
    (Normal, ["norm", "Nrml", "normal"]),
    (Darken, ["dark", "Drkn", "darken"]),
    (Multiply, ["mul ", "Mltp", "multiply"]),
    (ColorBurn, ["idiv", "CBrn", "colorBurn"]),
    (LinearBurn, ["lbrn", "linearBurn", "linearBurn"]),
    (DarkerColor, ["dkCl", "darkerColor", "darkerColor"]),
    (Lighten, ["lite", "Lghn", "lighten"]),
    (Screen, ["scrn", "Scrn", "screen"]),
    (ColorDodge, ["div ", "CDdg", "colorDodge"]),
    (LinearDodge, ["lddg", "linearDodge", "linearDodge"]),
    (LighterColor, ["lgCl", "lighterColor", "lighterColor"]),
    (Overlay, ["over", "Ovrl", "overlay"]),
    (SoftLight, ["sLit", "SftL", "softLight"]),
    (HardLight, ["hLit", "HrdL", "hardLight"]),
    (VividLight, ["vLit", "vividLight", "vividLight"]),
    (LinearLight, ["lLit", "linearLight", "linearLight"]),
    (PinLight, ["pLit", "pinLight", "pinLight"]),
    (HardMix, ["hMix", "hardMix", "hardMix"]),
    (Difference, ["diff", "Dfrn", "difference"]),
    (Exclusion, ["smud", "Xclu", "exclusion"]),
    (Subtract, ["fsub", "blendSubtraction", "blendSubtraction"]),
    (Divide, ["fdiv", "blendDivide", "blendDivide"]),
    (Hue, ["hue ", "H   ", "hue"]),
    (Saturation, ["sat ", "Strt", "saturation"]),
    (Color, ["colr", "Clr ", "color"]),
    (Luminosity, ["lum ", "Lmns", "luminosity"]),
];

impl BlendMode {
    /// `None` for Dissolve, whose noise is Photoshop's own.
    pub(crate) fn of_key(key: &[u8]) -> Option<Self> {
        KEYS.iter().find(|(_, keys)| keys.iter().any(|known| known.as_bytes() == key)).map(|&(mode, _)| mode)
    }

    /// The colour that `upper` gives over an opaque `lower`, before its `fill` and its alpha thin it.
    ///
    /// In eight modes, fill does not thin the result but weakens the layer's colour before it is blended. For those the
    /// value returned may leave the range of 0 to 1, such that thinning it by `fill` gives the right one.
    pub(crate) fn blend(self, lower: Rgb, upper: Rgb, fill: f32) -> Rgb {
        let neutral = match self {
            _ if fill >= 1.0 => None,
            ColorDodge | LinearDodge | Difference => Some(0.0),
            VividLight | LinearLight | HardMix => Some(0.5),
            ColorBurn | LinearBurn => Some(1.0),
            _ => None,
        };
        let Some(neutral) = neutral else { return self.blend_fully(lower, upper) };
        array::from_fn(|channel| {
            let (lower, upper) = (lower[channel], upper[channel]);
            let weakened = match self {
                HardMix => (lower + (lower + upper - 1.0) * fill / (1.0 - fill)).clamp(0.0, 1.0),
                _ => self.blend_channel(lower, neutral + fill * (upper - neutral)),
            };
            lower + (weakened - lower) / fill
        })
    }

    fn blend_fully(self, lower: Rgb, upper: Rgb) -> Rgb {
        match self {
            Normal | PassThrough => upper,
            DarkerColor if luminosity(upper) < luminosity(lower) => upper,
            LighterColor if luminosity(upper) > luminosity(lower) => upper,
            DarkerColor | LighterColor => lower,
            Hue => with_luminosity(with_saturation(upper, saturation(lower)), luminosity(lower)),
            Saturation => with_luminosity(with_saturation(lower, saturation(upper)), luminosity(lower)),
            Color => with_luminosity(upper, luminosity(lower)),
            Luminosity => with_luminosity(lower, luminosity(upper)),
            _ => array::from_fn(|channel| self.blend_channel(lower[channel], upper[channel])),
        }
    }

    fn blend_channel(self, lower: f32, upper: f32) -> f32 {
        /// Half a level. Photoshop rounds to whole levels after each layer, so a value this near an end is at it.
        const NEAR: f32 = 0.5 / 255.0;
        let quotient = |over: f32, under: f32| if over < NEAR { 0.0 } else { over / under.max(f32::MIN_POSITIVE) };
        let by_half = |darker: Self, lighter: Self| match upper <= 0.5 {
            true => darker.blend_channel(lower, 2.0 * upper),
            false => lighter.blend_channel(lower, 2.0 * upper - 1.0),
        };
        let blended = match self {
            Darken => lower.min(upper),
            Multiply => lower * upper,
            ColorBurn => 1.0 - quotient(1.0 - lower, upper),
            LinearBurn => lower + upper - 1.0,
            Lighten => lower.max(upper),
            Screen => lower + upper - lower * upper,
            ColorDodge => quotient(lower, 1.0 - upper),
            LinearDodge => lower + upper,
            Overlay => HardLight.blend_channel(upper, lower),
            SoftLight if upper <= 0.5 => lower - (1.0 - 2.0 * upper) * lower * (1.0 - lower),
            SoftLight if lower <= 0.25 => lower + (2.0 * upper - 1.0) * ((16.0 * lower - 12.0) * lower + 3.0) * lower,
            SoftLight => lower + (2.0 * upper - 1.0) * (lower.sqrt() - lower),
            HardLight => by_half(Multiply, Screen),
            VividLight if !(NEAR..=1.0 - NEAR).contains(&upper) => upper,
            VividLight => by_half(ColorBurn, ColorDodge),
            LinearLight => lower + 2.0 * upper - 1.0,
            PinLight => by_half(Darken, Lighten),
            HardMix if (lower + upper - 1.0).abs() < NEAR => f32::from(lower > 0.5),
            HardMix => f32::from(lower + upper > 1.0),
            Difference => (lower - upper).abs(),
            Exclusion => lower + upper - 2.0 * lower * upper,
            Subtract => lower - upper,
            Divide => quotient(lower, upper),
            _ => upper,
        };
        blended.clamp(0.0, 1.0)
    }
}

fn luminosity([red, green, blue]: Rgb) -> f32 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: Rgb) -> (f32, f32) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn saturation(color: Rgb) -> f32 {
    let (least, most) = extremes(color);
    most - least
}

fn with_saturation(color: Rgb, wanted: f32) -> Rgb {
    let (least, most) = extremes(color);
    color.map(|level| if most - least > 1e-6 { (level - least) * wanted / (most - least) } else { 0.0 })
}

/// A colour that would leave the range gives up saturation, and keeps the luminosity.
fn with_luminosity(color: Rgb, wanted: f32) -> Rgb {
    let moved = color.map(|level| level + wanted - luminosity(color));
    let scale = match extremes(moved) {
        (least, _) if least < 0.0 => wanted / (wanted - least),
        (_, most) if most > 1.0 => (1.0 - wanted) / (most - wanted),
        _ => 1.0,
    };
    moved.map(|level| wanted + (level - wanted) * scale)
}
