use std::{collections::HashMap, fmt, path::Path};

use marquetry_atlas::{Alpha, HitMask, Sprite};
use marquetry_pixels::{CLEAR, Canvas, Rect, Rgba, premultiplied};
use serde::Serialize;

use super::{
    Recipe, StoredAtlas, bilinear,
    redraw::{Redrawn, redraw},
};
use crate::{
    Error, Fault, Progress,
    cut::dice::distance,
    import::{Source, import},
    names::natural_order,
};

/// How an atlas compares with its sources.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The number of sprites in the atlas, the sources or both.
    pub sprites: usize,
    /// The most that any channel differs, in levels of 255. It is within `--tolerance` for a sprite that matches.
    pub largest_error: u8,
    /// The sprites that differ, in natural order. The atlas is right if there are none.
    pub mismatches: Vec<Mismatch>,
}

/// A sprite that does not match its source.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// Its name.
    pub sprite: String,
    /// How it differs.
    pub message: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.sprite, self.message)
    }
}

impl StoredAtlas {
    /// Redraws every sprite and compares it with its source in `inputs`, which are read as `pack` read them.
    pub fn verify(&self, inputs: &[impl AsRef<Path>], progress: &dyn Progress) -> Result<Verdict, Error> {
        let damaged = |cause: &dyn fmt::Display| {
            Fault::new(&self.path, format!("its settings are damaged ({cause}); pack again"))
        };
        let recipe = Recipe::from_atlas(&self.atlas).map_err(|error| damaged(&error))?;
        let settings = recipe.import_settings().map_err(|error| damaged(&error))?;
        let judge = Judge { pages: self.decode_pages()?, alpha: self.atlas.alpha, recipe };
        let mut unseen: HashMap<&str, &Sprite> = self.atlas.sprites.iter().map(|s| (s.name.as_str(), s)).collect();

        let inputs: Vec<&Path> = inputs.iter().map(AsRef::as_ref).collect();
        let compared = import(&inputs, &self.own_files(), &settings, progress, |source: Source| {
            let mut found = Differences::beyond(judge.recipe.tolerance);
            let outcome = match unseen.get(source.name.as_str()) {
                Some(sprite) => judge.compare(sprite, &source.canvas, &mut found),
                None => Err("is not in the atlas".into()),
            };
            Ok((outcome.err(), found.largest))
        })?;

        let mut mismatches = Vec::new();
        for source in &compared.sprites {
            unseen.remove(source.name.as_str());
            mismatches.extend(source.value.0.clone().map(|message| Mismatch { sprite: source.name.clone(), message }));
        }
        mismatches.extend(unseen.keys().map(|&name| Mismatch { sprite: name.into(), message: "has no source".into() }));
        mismatches.sort_by(|a, b| natural_order(&a.sprite, &b.sprite));
        let largest_error = compared.sprites.iter().map(|source| source.value.1).max().unwrap_or(0);
        Ok(Verdict { sprites: compared.sprites.len() + unseen.len(), largest_error, mismatches })
    }
}

struct Judge {
    pages: Vec<Canvas>,
    alpha: Alpha,
    recipe: Recipe,
}

impl Judge {
    fn compare(&self, sprite: &Sprite, source: &Canvas, found: &mut Differences) -> Result<(), String> {
        let ([width, height], [source_width, source_height]) = (sprite.size, [source.width(), source.height()]);
        if [width, height] != [source_width, source_height] {
            return Err(format!("is {width}x{height}, but its source is {source_width}x{source_height}"));
        }
        let Redrawn { image, drawn_twice } = redraw(sprite, &self.pages);
        if drawn_twice > 0 {
            return Err(format!("{drawn_twice} pixels are drawn twice"));
        }

        let kept =
            if sprite.borders.is_some() { source.rect() } else { source.bounds_above(self.recipe.trim_threshold) };
        let expected = Expected { source, kept, alpha: self.alpha };
        for y in 0..height {
            for (x, &drawn) in (0..).zip(image.row(y)) {
                let expected = expected.pixel(x, y);
                if drawn != expected {
                    found.record(x, y, self.levels(drawn, expected));
                }
            }
        }
        found.verdict("of its pixels")?;
        if self.recipe.bilinear {
            bilinear::compare(sprite, &self.pages, self.alpha, &expected, found);
            found.verdict("samples under bilinear filtering")?;
        }

        let solid = |x, y| expected.pixel(x, y)[3] > self.recipe.hit_threshold;
        match &sprite.hit_mask {
            Some(mask) if *mask != HitMask::from_fn(sprite.size, solid) => Err("has a wrong hit mask".into()),
            _ => Ok(()),
        }
    }

    fn levels(&self, a: Rgba, b: Rgba) -> u8 {
        match self.alpha {
            Alpha::Straight => distance(a, b),
            Alpha::Premultiplied => (0..4).map(|channel| a[channel].abs_diff(b[channel])).fold(0, u8::max),
        }
    }
}

/// A source as the atlas should hold it.
pub(super) struct Expected<'a> {
    source: &'a Canvas,
    /// What the trimming threshold leaves.
    kept: Rect,
    alpha: Alpha,
}

impl Expected<'_> {
    pub(super) fn bounds(&self) -> Rect {
        self.kept
    }

    pub(super) fn pixel(&self, x: u32, y: u32) -> Rgba {
        let pixel = if self.kept.contains(x, y) { self.source.pixel(x, y) } else { CLEAR };
        if self.alpha == Alpha::Premultiplied { premultiplied(pixel) } else { pixel }
    }
}

/// A tally of the differences in one sprite.
pub(super) struct Differences {
    tolerance: u8,
    largest: u8,
    beyond: u64,
    first: Option<[u32; 2]>,
}

impl Differences {
    fn beyond(tolerance: u8) -> Self {
        Self { tolerance, largest: 0, beyond: 0, first: None }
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
