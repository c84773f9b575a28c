//! What `verify` reports.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fmt,
};

use marquetry_atlas::Borders;
use serde::Serialize;

use crate::model::COLOR;

/// How an atlas compares with its sources.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// What `--texture` calls the encoding, if the atlas has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub texture: Option<String>,
    /// The number of sprites in the atlas, the sources or both.
    pub sprites: usize,
    /// The most that any channel differs, in levels of 255. For a sprite that matches on lossless pages, it is within
    /// `--tolerance`.
    pub largest_error: u8,
    /// The peak signal-to-noise ratio in decibels of each lossy map that has any error. It is taken over premultiplied
    /// RGBA, or a normal's X and Y, at the pixels that are visible in a sprite or in its source.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub psnr: BTreeMap<String, f64>,
    /// The part of the error that is in the colour map's alpha, if the pages are lossy.
    #[serde(skip_serializing_if = "AlphaError::is_zero")]
    pub alpha_error: AlphaError,
    /// The errors of each further encoding. What differs in them is among this verdict's mismatches.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Verdict>,
    /// What differs, in the natural order of the names for each encoding. The atlas is right if there is nothing.
    pub mismatches: Vec<Mismatch>,
    /// What could not be compared, because the manifest has no place for it or does not record the settings behind it.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unchecked: BTreeSet<Unchecked>,
}

impl Verdict {
    pub(super) fn add(&mut self, name: &str, finding: Finding) {
        self.mismatches.push(Mismatch { sprite: name.into(), message: finding.to_string(), finding });
    }

    /// A mismatch that an earlier encoding has too is not repeated.
    pub(super) fn add_alternative(&mut self, texture: String, mut other: Self) {
        let known: HashSet<String> =
            self.mismatches.iter().map(|it| format!("{}: {}", it.sprite, it.finding)).collect();
        let new = other.mismatches.drain(..).filter(|mismatch| !known.contains(&mismatch.to_string()));
        self.mismatches.extend(new.map(|it| Mismatch { message: format!("in {texture}, {}", it.message), ..it }));
        self.unchecked.append(&mut other.unchecked);
        self.alternatives.push(Self { texture: Some(texture), ..other });
    }
}

/// The most that an encoding has moved alpha, in levels of 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AlphaError {
    /// In any pixel.
    pub any: u8,
    /// In the pixels whose source is clear.
    pub clear: u8,
    /// In the pixels whose source is opaque.
    pub opaque: u8,
}

impl AlphaError {
    /// That of one pixel, whose source has this alpha.
    pub(super) fn of(alpha: u8, miss: u8) -> Self {
        let at = |level| if alpha == level { miss } else { 0 };
        Self { any: miss, clear: at(0), opaque: at(u8::MAX) }
    }

    pub(super) fn max(self, other: Self) -> Self {
        Self { any: self.any.max(other.any), clear: self.clear.max(other.clear), opaque: self.opaque.max(other.opaque) }
    }

    fn is_zero(&self) -> bool {
        self.any == 0
    }
}

/// One way in which a sprite, an animation or a file of the atlas is not as it should be.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// The name of the sprite, the animation or the file.
    pub sprite: String,
    /// The finding in words.
    pub message: String,
    /// How it differs.
    #[serde(skip)]
    pub finding: Finding,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.sprite, self.message)
    }
}

/// How something differs. `stated` is what the atlas has, and `wanted` what its sources and settings give. Frames are
/// counted from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum Finding {
    #[error("is not in the atlas")]
    MissingSprite,
    #[error("has no source")]
    ExtraSprite,
    #[error("is {}x{}, but its source is {}x{}", stated[0], stated[1], wanted[0], wanted[1])]
    Size { stated: [u32; 2], wanted: [u32; 2] },
    #[error("has a {map} map, which the atlas lacks")]
    MissingMap { map: String },
    #[error("has changed since it was packed")]
    SourceChanged,
    #[error("{}has {pixels} pixels that are drawn twice", its(map))]
    DrawnTwice { map: String, pixels: u64 },
    #[error("{}differs by up to {levels} levels in {count} {part}, first at {},{}", its(map), first[0], first[1])]
    Pixels { map: String, part: SpritePart, levels: u8, count: u64, first: [u32; 2] },
    #[error("{}has {count} clear texels of a wrong colour, first at {},{} on its page", its(map), first[0], first[1])]
    Bleeding { map: String, count: u64, first: [u32; 2] },
    #[error("{}has a PSNR of only {psnr:.1} dB", its(map))]
    Noise { map: String, psnr: f64 },
    #[error("its pivot is {}, and should be {}", point(stated), point(wanted))]
    Pivot { stated: Option<[f32; 2]>, wanted: Option<[f32; 2]> },
    #[error("its borders are {}, and should be {}", insets(stated), insets(wanted))]
    Borders { stated: Option<Borders>, wanted: Option<Borders> },
    #[error("its content padding is {}, and should be {}", insets(&Some(*stated)), insets(&Some(*wanted)))]
    Padding { stated: Borders, wanted: Borders },
    #[error("has no hit mask")]
    MissingHitMask,
    #[error("has a wrong hit mask")]
    HitMask,
    #[error("the animation is not in the atlas")]
    MissingAnimation,
    #[error("the animation has no source")]
    ExtraAnimation,
    #[error("the animation has {stated} frames, and should have {wanted}")]
    FrameCount { stated: usize, wanted: usize },
    #[error("frame {frame} of the animation shows {stated}, and should show {wanted}")]
    FrameSprite { frame: usize, stated: String, wanted: String },
    #[error("frame {frame} of the animation lasts {stated} ms, and should last {wanted}")]
    FrameDuration { frame: usize, stated: u32, wanted: u32 },
    #[error("the animation differs in the markup of frame {frame}: its events, boxes or points")]
    FrameMarkup { frame: usize },
    #[error("the animation differs in its direction or its repeat count")]
    Playback,
    #[error("is not the page that was packed with this manifest")]
    PageDigest,
    #[error("holds {stated} mip levels below the page, and should hold {wanted}")]
    MipCount { stated: u8, wanted: u8 },
    #[error("its scale is {stated}, but it was packed at {wanted}")]
    Scale { stated: f64, wanted: f64 },
    #[error("was packed with other settings than the project's: {}", flags.join(", "))]
    Settings { flags: Vec<String> },
}

fn its(map: &str) -> String {
    if map == COLOR { String::new() } else { format!("its {map} map ") }
}

fn point(point: &Option<[f32; 2]>) -> String {
    point.map_or("unset".into(), |[x, y]| format!("{x},{y}"))
}

fn insets(borders: &Option<Borders>) -> String {
    borders.map_or("unset".into(), |Borders { left, top, right, bottom }| format!("{left},{top},{right},{bottom}"))
}

/// Where a sprite's pixels differ. The first two and seams are counted on its canvas, and the others on its page or mip level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpritePart {
    /// The canvas, sampled at each pixel's centre.
    Canvas,
    /// The canvas, sampled four times a pixel with bilinear filtering.
    Filtered,
    /// The texels round what its pieces draw.
    Ring,
    /// The mip level with this number, of which 1 is the first below the page.
    MipLevel(u8),
    /// The mip level with this number, or the page for 0, filtered from the pieces and from one picture of them.
    Seam(u8),
}

impl fmt::Display for SpritePart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Canvas => f.write_str("of its pixels"),
            Self::Filtered => f.write_str("samples under bilinear filtering"),
            Self::Ring => f.write_str("texels of the ring round it on its page"),
            Self::MipLevel(level) => write!(f, "texels of mip level {level}"),
            Self::Seam(0) => f.write_str("samples along seams between its pieces"),
            Self::Seam(level) => write!(f, "samples along seams between its pieces in mip level {level}"),
        }
    }
}

/// Something that `verify` left out, for some or all of the sprites or animations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unchecked {
    /// Pivots.
    Pivots,
    /// Nine-slice borders.
    Borders,
    /// The content padding of nine-patches.
    Padding,
    /// Hit masks.
    HitMasks,
    /// Whole animations.
    Animations,
    /// How long frames last, and how often an animation plays.
    Timing,
    /// The events, boxes and points of frames.
    Markup,
    /// The maps that the format cannot refer to.
    Maps,
    /// Extrusion and bleeding.
    Rings,
    /// Extrusion beyond the first texel, round diced pieces on several pages.
    DicedRings,
    /// The texels of mip levels.
    MipLevels,
    /// Differences on lossy pages that are too small to tell from an encoder's error.
    SmallChanges,
    /// Seams between diced pieces, in an encoding that has them.
    Seams,
}

impl fmt::Display for Unchecked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pivots => "pivots",
            Self::Borders => "nine-slice borders",
            Self::Padding => "content padding",
            Self::HitMasks => "hit masks",
            Self::Animations => "animations",
            Self::Timing => "the timing of animations",
            Self::Markup => "events, boxes and points",
            Self::Maps => "further maps",
            Self::Rings => "the ring round each sprite",
            Self::DicedRings => "the ring round diced pieces beyond its first texel",
            Self::MipLevels => "the texels of mip levels",
            Self::SmallChanges => "small changes to lossy pages",
            Self::Seams => "seams between pieces",
        })
    }
}
