//! The values of settings, as people type them.

use std::str::FromStr;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use marquetry_atlas::Borders;
use marquetry_layout::Size;

use crate::export::Template;

const NAMED_PIVOTS: [(&str, [f32; 2]); 10] = [
    ("top-left", [0.0, 0.0]),
    ("top", [0.5, 0.0]),
    ("top-right", [1.0, 0.0]),
    ("left", [0.0, 0.5]),
    ("center", [0.5, 0.5]),
    ("centre", [0.5, 0.5]),
    ("right", [1.0, 0.5]),
    ("bottom-left", [0.0, 1.0]),
    ("bottom", [0.5, 1.0]),
    ("bottom-right", [1.0, 1.0]),
];

/// The point by which a sprite is placed, from the top left of its untrimmed canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Pivot {
    /// In fractions of the canvas's width and height.
    Fraction([f32; 2]),
    /// In pixels.
    Pixels([f32; 2]),
}

impl Pivot {
    pub(crate) fn on(self, canvas: Size) -> [f32; 2] {
        match self {
            Self::Fraction([x, y]) => [x * canvas.width as f32, y * canvas.height as f32],
            Self::Pixels(point) => point,
        }
    }
}

pub(super) fn pivot(text: &str) -> Result<Pivot, String> {
    let text = text.trim().to_lowercase();
    if let Some(&(_, fractions)) = NAMED_PIVOTS.iter().find(|(name, _)| *name == text) {
        return Ok(Pivot::Fraction(fractions));
    }
    let within = |limit: f32, point: [f32; 2]| point.iter().all(|value| value.abs() <= limit);
    match numbers::<f32>(&text.replace("px", ""), &[','])[..] {
        [x, y] if text.ends_with("px") && within(1e6, [x, y]) => Ok(Pivot::Pixels([x, y])),
        [x, y] if !text.contains("px") && within(2.0, [x, y]) => Ok(Pivot::Fraction([x, y])),
        _ => {
            Err("expected a name such as center or bottom-left, fractions such as 0.5,1 or pixels such as 16,30px"
                .into())
        }
    }
}

pub(super) fn size(text: &str) -> Result<Size, String> {
    match numbers(text, &['x', 'X', '×'])[..] {
        [side @ 1..=u32::MAX] => Ok(Size::new(side, side)),
        [width @ 1..=u32::MAX, height @ 1..=u32::MAX] => Ok(Size::new(width, height)),
        _ => Err("expected a size above zero, such as 64 or 64x32".into()),
    }
}

pub(super) fn borders(text: &str) -> Result<Borders, String> {
    match numbers(text, &[','])[..] {
        [all] => Ok(Borders { left: all, top: all, right: all, bottom: all }),
        [left, top, right, bottom] => Ok(Borders { left, top, right, bottom }),
        _ => Err("expected one whole number, or four in the order left,top,right,bottom".into()),
    }
}

pub(super) fn number(text: &str) -> Result<f32, String> {
    text.trim().parse().map_err(|_| "expected a number such as 12 or 7.5".into())
}

pub(super) fn pixels(text: &str) -> Result<u32, String> {
    text.trim().parse::<u16>().map(Into::into).map_err(|_| "expected a whole number of pixels".into())
}

pub(super) fn text(text: &str) -> Result<String, String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or_else(|| "expected a name".into())
}

pub(super) fn truth(text: &str) -> Result<bool, String> {
    text.trim().to_lowercase().parse().map_err(|_| "expected true or false".into())
}

pub(super) fn template() -> impl TypedValueParser<Value = Template> {
    PathBufValueParser::new().map(Template::named)
}

/// Names the values of an enum from a crate that knows nothing of command lines.
pub(super) fn one_of<T: Copy + Send + Sync>(choices: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(|text| {
        choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text)).map(|&(_, value)| value).ok_or("unknown")
    })
}

/// All of the numbers, or none if any part is not one.
fn numbers<T: FromStr>(text: &str, separators: &[char]) -> Vec<T> {
    text.split(separators).map(|part| part.trim().parse().ok()).collect::<Option<_>>().unwrap_or_default()
}
