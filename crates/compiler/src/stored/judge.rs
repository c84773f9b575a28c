//! Compares one sprite with its source.

use std::collections::HashMap;

use marquetry_atlas::{Alpha, HitMask, Sprite};
use marquetry_pixels::{CLEAR, Canvas, Rect, Rgba, premultiplied};

use super::{
    Recipe, bilinear,
    redraw::{Redrawn, redraw},
};
use crate::{
    Rule,
    cut::dice::distance,
    maps::{self, COLOR, Maps},
    texture::{
        Encoding,
        loss::{self, Noise},
    },
};

/// What a lossy sprite has to reach, in decibels, if its manifest has no place for a record of what was packed.
const LEAST_PSNR: f64 = 15.0;

/// One map of all pages.
pub(super) struct MapPages<'a> {
    pub(super) map: &'a str,
    pub(super) alpha: Alpha,
    pub(super) encoding: Encoding,
    pub(super) pages: Vec<Canvas>,
}

pub(super) struct Judge<'a> {
    pub(super) maps: Vec<MapPages<'a>>,
    pub(super) recipe: Recipe,
    pub(super) trim_rules: Vec<Rule<bool>>,
    /// Whether the format could hold any map, so that one which is missing is a fault.
    pub(super) holds_all_maps: bool,
    /// Of each sprite as it was packed, if the pages are lossy.
    pub(super) digests: HashMap<&'a str, String>,
}

impl Judge<'_> {
    pub(super) fn compare(
        &self,
        sprite: &Sprite,
        source: &Maps<Canvas>,
        found: &mut Differences,
    ) -> Result<(), String> {
        let ([width, height], whole) = (sprite.size, source.color.rect());
        if [width, height] != [whole.width, whole.height] {
            return Err(format!("is {width}x{height}, but its source is {}x{}", whole.width, whole.height));
        }
        let trimmed =
            sprite.borders.is_none() && Rule::find(&self.trim_rules, &sprite.name).unwrap_or(!self.recipe.no_trim);
        let kept = source.bounds_above(if trimmed { self.recipe.trim_threshold } else { 0 });
        let says = |canvas: &Canvas| !kept.is_empty() && !canvas.crop(kept).bounds_above(0).is_empty();
        let is_stored = |map| self.maps.iter().any(|stored| stored.map == map);
        if let Some((map, _)) = source
            .iter()
            .find(|&(map, canvas)| (self.holds_all_maps || map == COLOR) && !is_stored(map) && says(canvas))
        {
            return Err(format!("has a {map} map, which the atlas lacks"));
        }

        // Untrimmed, a further map's neutral ground is stored too.
        let kept = if trimmed || kept.is_empty() { kept } else { whole };
        if let Some(packed) = self.digests.get(sprite.name.as_str())
            && *packed != loss::digest(kept, source.iter().map(|(map, canvas)| (map, |x, y| canvas.pixel(x, y))))
        {
            return Err("has changed since it was packed".into());
        }
        for stored @ &MapPages { map, alpha, .. } in &self.maps {
            let own = source.get(map).filter(|canvas| map == COLOR || !canvas.crop(kept).bounds_above(0).is_empty());
            let expected = Expected { map, own, color: &source.color, kept, alpha };
            let compared = match stored.encoding {
                Encoding::Exact => self.compare_map(sprite, stored, &expected, found),
                _ => self.compare_lossy(sprite, stored, &expected, found),
            };
            compared.map_err(|fault| if map == COLOR { fault } else { format!("its {map} map {fault}") })?;
        }

        let solid = |x, y| kept.contains(x, y) && source.color.pixel(x, y)[3] > self.recipe.hit_threshold;
        match &sprite.hit_mask {
            Some(mask) if *mask != HitMask::from_fn(sprite.size, solid) => Err("has a wrong hit mask".into()),
            _ => Ok(()),
        }
    }

    fn compare_map(
        &self,
        sprite: &Sprite,
        stored: &MapPages,
        expected: &Expected,
        found: &mut Differences,
    ) -> Result<(), String> {
        let Redrawn { image, drawn_twice } = redraw(sprite, &stored.pages);
        if drawn_twice > 0 {
            return Err(format!("has {drawn_twice} pixels that are drawn twice"));
        }
        for y in 0..image.height() {
            for (x, &drawn) in (0..).zip(image.row(y)) {
                let expected = expected.pixel(x, y);
                if drawn != expected {
                    found.record(x, y, levels(drawn, expected, stored.alpha));
                }
            }
        }
        found.verdict("of its pixels")?;
        if self.recipe.bilinear {
            bilinear::compare(sprite, &stored.pages, stored.alpha, expected, found);
        }
        found.verdict("samples under bilinear filtering")
    }

    /// Measures the noise wherever something is visible, and allows each pixel the error that `pack` found on the pages.
    fn compare_lossy(
        &self,
        sprite: &Sprite,
        stored: &MapPages,
        expected: &Expected,
        found: &mut Differences,
    ) -> Result<(), String> {
        let (image, recorded) = (redraw(sprite, &stored.pages).image, !self.digests.is_empty());
        let Recipe { page_error, tolerance, .. } = self.recipe;
        // Premultiplying rounds what the tolerance has changed.
        let allowed = page_error.saturating_add(tolerance).saturating_add(tolerance.min(1));
        let (mut own, mut noise) = (Differences::beyond(if recorded { allowed } else { u8::MAX }), Noise::default());
        let channels = if stored.encoding.has_two_channels() { 2 } else { 4 };
        for y in 0..image.height() {
            for (x, &drawn) in (0..).zip(image.row(y)) {
                let original = expected.pixel(x, y);
                let misses = loss::misses(drawn, original, stored.encoding, stored.alpha == Alpha::Premultiplied);
                own.record(x, y, misses.into_iter().fold(0, u8::max));
                if original[3] > 0 || misses != [0; 4] {
                    noise.record(&misses[..channels]);
                }
            }
        }
        found.largest_lossy = found.largest_lossy.max(own.largest);
        found.noise.push((stored.map.into(), noise));
        own.verdict("of its pixels, which is more than encoding made")?;
        match noise.psnr() {
            Some(psnr) if !recorded && psnr < LEAST_PSNR => Err(format!("has a PSNR of only {psnr:.1} dB")),
            _ => Ok(()),
        }
    }
}

fn levels(a: Rgba, b: Rgba, alpha: Alpha) -> u8 {
    match alpha {
        Alpha::Straight => distance(a, b),
        Alpha::Premultiplied => (0..4).map(|channel| a[channel].abs_diff(b[channel])).fold(0, u8::max),
    }
}

/// One map of a source, as the atlas should hold it.
pub(super) struct Expected<'a> {
    map: &'a str,
    /// Without one, the map's stand-in is expected.
    own: Option<&'a Canvas>,
    color: &'a Canvas,
    /// What trimming leaves.
    pub(super) kept: Rect,
    alpha: Alpha,
}

impl Expected<'_> {
    pub(super) fn pixel(&self, x: u32, y: u32) -> Rgba {
        let pixel = match self.own {
            _ if !self.kept.contains(x, y) => CLEAR,
            Some(own) => own.pixel(x, y),
            None => maps::stand_in(self.map, self.color.pixel(x, y)),
        };
        if self.alpha == Alpha::Premultiplied { premultiplied(pixel) } else { pixel }
    }
}

/// A tally of the differences in one sprite.
pub(super) struct Differences {
    tolerance: u8,
    pub(super) largest: u8,
    /// The same in the lossy maps, and the noise in each of those.
    pub(super) largest_lossy: u8,
    pub(super) noise: Vec<(String, Noise)>,
    beyond: u64,
    first: Option<[u32; 2]>,
}

impl Differences {
    pub(super) fn beyond(tolerance: u8) -> Self {
        Self { tolerance, largest: 0, largest_lossy: 0, noise: Vec::new(), beyond: 0, first: None }
    }

    pub(super) fn record(&mut self, x: u32, y: u32, levels: u8) {
        self.largest = self.largest.max(levels);
        if levels > self.tolerance {
            self.beyond += 1;
            self.first.get_or_insert([x, y]);
        }
    }

    fn verdict(&self, places: &str) -> Result<(), String> {
        let Self { largest, beyond, .. } = self;
        self.first.map_or(Ok(()), |[x, y]| {
            Err(format!("differs by up to {largest} levels in {beyond} {places}, first at {x},{y}"))
        })
    }
}
