//! Compares the pixels of one sprite with its source's.

use std::collections::HashMap;

use marquetry_atlas::{Alpha, Sprite};
use marquetry_pixels::{CLEAR, Canvas, Image, Rect, Rgba, premultiplied};

use super::{
    AlphaError, Finding, SpritePart, batches::Pending, bilinear, footprint::Footprints, pages::Pages, seams,
    standard::Standard, texels,
};
use crate::{
    model::{COLOR, stand_in_texel},
    pipeline::color_distance,
    stored::{
        StoredAtlas,
        redraw::{Redrawn, redraw_from},
    },
    texture::{
        Encoding,
        loss::{self, DIGEST_DIGITS},
    },
};

/// What a lossy sprite has to reach, in decibels, if its manifest has no place for a record of what was packed.
const LEAST_PSNR: f64 = 15.0;

pub(super) struct PixelCheck<'a> {
    stored: &'a StoredAtlas,
    standard: &'a Standard,
    /// None if the width of the rings is not known.
    pub(super) footprints: Option<Footprints<'a>>,
    /// The digest of each sprite as it was packed, if the pages are lossy.
    digests: HashMap<&'a str, &'a [u8]>,
}

/// How far the pixels that a sprite draws are from its source's.
#[derive(Default)]
pub(super) struct Measured {
    pub(super) largest_error: u8,
    /// That of the colour map, if it is lossy.
    pub(super) alpha_error: AlphaError,
    /// The noise in each lossy map.
    pub(super) noise: Vec<(String, loss::Noise)>,
}

impl<'a> PixelCheck<'a> {
    pub(super) fn new(stored: &'a StoredAtlas, standard: &'a Standard) -> Self {
        let names = stored.atlas.sprites.iter().map(|sprite| sprite.name.as_str());
        let digests = names.zip(standard.settings.loss.digests.as_bytes().chunks(DIGEST_DIGITS)).collect();
        let footprints = standard.knows_flags().then(|| Footprints::of(&stored.atlas, &standard.settings));
        Self { stored, standard, footprints, digests }
    }

    /// Stops at the first finding, since one wrong pixel is wrong in the ring and in every mip level too.
    pub(super) fn compare(&self, pending: &Pending, pages: &Pages, measured: &mut Measured) -> Result<(), Finding> {
        let &Pending { sprite, ref source, kept } = pending;
        if let Some(&packed) = self.digests.get(sprite.name.as_str())
            && packed != loss::digest(kept, source.iter().map(|(map, it)| (map, |x, y| it.pixel(x, y)))).as_bytes()
        {
            return Err(Finding::SourceChanged);
        }
        let expected = pages.maps.iter().map(|&map| {
            let own = source.get(map).filter(|canvas| map == COLOR || shows_anything(canvas, kept));
            Expected { map, own, color: &source.color, kept, alpha: self.stored.alpha_of(map) }
        });
        let expected: Vec<Expected> = expected.collect();

        for (map, expected) in expected.iter().enumerate() {
            let page = |page: usize| &pages.get(page, map).levels[0];
            let redrawn = redraw_from(sprite, |index| {
                let page = page(index);
                move |x, y| page.pixel(x, y)
            });
            match sprite.pieces.first().map_or(Encoding::Exact, |piece| pages.get(piece.page, map).encoding) {
                Encoding::Exact => self.compare_exact(sprite, &redrawn, &page, expected, measured)?,
                encoding => self.compare_lossy(&redrawn.image, encoding, expected, measured)?,
            }
        }
        if self.standard.settings.dice_grid > 0 && sprite.borders.is_none() {
            let color = pages.maps.iter().position(|&map| map == COLOR).unwrap_or(0);
            for (map, expected) in expected.iter().enumerate() {
                seams::compare(sprite, pages, [map, color], expected, self.standard)?;
            }
        }
        let Some(footprints) = &self.footprints else { return Ok(()) };
        // A piece that stays on one row or column of texels reads none of its own.
        for piece in sprite.pieces.iter().filter(|piece| piece.texels.width.min(piece.texels.height) > 0.0) {
            let footprint = footprints.get(sprite, piece);
            for (map, expected) in expected.iter().enumerate() {
                texels::compare(&footprint, pages.get(piece.page, map), expected, self.standard)?;
            }
        }
        Ok(())
    }

    fn compare_exact<'p>(
        &self,
        sprite: &Sprite,
        Redrawn { image, drawn_twice }: &Redrawn,
        page: &impl Fn(usize) -> &'p Image,
        expected: &Expected,
        measured: &mut Measured,
    ) -> Result<(), Finding> {
        if *drawn_twice > 0 {
            return Err(Finding::DrawnTwice { map: expected.map.into(), pixels: *drawn_twice });
        }
        let mut found = Differences::beyond(self.standard.settings.tolerance);
        for y in 0..image.height() {
            for (x, &drawn) in (0..).zip(image.row(y)) {
                let wanted = expected.pixel(x, y);
                if drawn != wanted {
                    found.record(x, y, levels(drawn, wanted, expected.alpha));
                }
            }
        }
        let mut outcome = found.finding(expected.map, SpritePart::Canvas);
        if outcome.is_ok() && self.standard.settings.bilinear {
            bilinear::compare(sprite, page, expected, &mut found);
            outcome = found.finding(expected.map, SpritePart::Filtered);
        }
        measured.largest_error = measured.largest_error.max(found.largest);
        outcome
    }

    /// Measures the noise wherever something is visible, and allows each pixel the error that `pack` found on the pages.
    fn compare_lossy(
        &self,
        image: &Image,
        encoding: Encoding,
        expected: &Expected,
        measured: &mut Measured,
    ) -> Result<(), Finding> {
        let allowed = self.standard.lossy_allowance(0);
        let (mut found, mut noise) = (Differences::beyond(allowed.unwrap_or(u8::MAX)), loss::Noise::default());
        let channels = if encoding.has_two_channels() { 2 } else { 4 };
        for y in 0..image.height() {
            for (x, &drawn) in (0..).zip(image.row(y)) {
                let original = expected.pixel(x, y);
                let misses = loss::misses(drawn, original, encoding, expected.alpha == Alpha::Premultiplied);
                found.record(x, y, misses.into_iter().fold(0, u8::max));
                if expected.map == COLOR {
                    measured.alpha_error = measured.alpha_error.max(AlphaError::of(original[3], misses[3]));
                }
                if original[3] > 0 || misses != [0; 4] {
                    noise.record(&misses[..channels]);
                }
            }
        }
        measured.largest_error = measured.largest_error.max(found.largest);
        measured.noise.push((expected.map.into(), noise));
        found.finding(expected.map, SpritePart::Canvas)?;
        match noise.psnr() {
            Some(psnr) if allowed.is_none() && psnr < LEAST_PSNR => {
                Err(Finding::Noise { map: expected.map.into(), psnr })
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn shows_anything(canvas: &Canvas, kept: Rect) -> bool {
    let Rect { x, y, width, height } = kept.intersection(canvas.bounds());
    (y..y + height).any(|y| (x..x + width).any(|x| canvas.pixel(x, y)[3] > 0))
}

/// By how much two pixels of a lossless page differ.
pub(super) fn levels(a: Rgba, b: Rgba, alpha: Alpha) -> u8 {
    match alpha {
        Alpha::Straight => color_distance(a, b),
        Alpha::Premultiplied => (0..4).map(|channel| a[channel].abs_diff(b[channel])).fold(0, u8::max),
    }
}

/// One map of a source, as the atlas should hold it.
pub(super) struct Expected<'a> {
    pub(super) map: &'a str,
    /// Without one, the map's stand-in is expected.
    own: Option<&'a Canvas>,
    color: &'a Canvas,
    /// What trimming leaves.
    pub(super) kept: Rect,
    pub(super) alpha: Alpha,
}

impl Expected<'_> {
    /// With straight alpha, whatever the page has.
    pub(super) fn straight(&self, x: u32, y: u32) -> Rgba {
        match self.own {
            _ if !self.kept.contains(x, y) => CLEAR,
            Some(own) => own.pixel(x, y),
            None => stand_in_texel(self.map, self.color.pixel(x, y)),
        }
    }

    pub(super) fn pixel(&self, x: u32, y: u32) -> Rgba {
        let pixel = self.straight(x, y);
        if self.alpha == Alpha::Premultiplied { premultiplied(pixel) } else { pixel }
    }
}

/// A tally of the differences in one part of a sprite.
pub(super) struct Differences {
    tolerance: u8,
    largest: u8,
    beyond: u64,
    first: Option<[u32; 2]>,
}

impl Differences {
    pub(super) fn beyond(tolerance: u8) -> Self {
        Self { tolerance, largest: 0, beyond: 0, first: None }
    }

    pub(super) fn record(&mut self, x: u32, y: u32, levels: u8) {
        self.largest = self.largest.max(levels);
        if levels > self.tolerance {
            self.beyond += 1;
            self.first.get_or_insert([x, y]);
        }
    }

    /// Records how far two filtered colours are apart.
    pub(super) fn record_samples(&mut self, x: u32, y: u32, drawn: [f32; 4], wanted: [f32; 4]) {
        /// The slack for rounding, in levels.
        const ROUNDING: f32 = 0.01;
        let levels = (0..4).map(|channel| (drawn[channel] - wanted[channel]).abs()).fold(0.0, f32::max);
        self.record(x, y, (levels - ROUNDING).ceil() as u8);
    }

    pub(super) fn finding(&self, map: &str, part: SpritePart) -> Result<(), Finding> {
        let (levels, count) = (self.largest, self.beyond);
        self.first.map_or(Ok(()), |first| Err(Finding::Pixels { map: map.into(), part, levels, count, first }))
    }
}
