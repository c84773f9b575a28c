use std::{collections::HashMap, fmt, path::Path};

use marquetry_atlas::{Alpha, Sprite};
use marquetry_pixels::{CLEAR, Canvas, premultiplied};
use serde::Serialize;

use super::{
    Recipe, StoredAtlas,
    redraw::{Redrawn, redraw},
};
use crate::{
    Error, Fault, Progress,
    import::{Source, import},
    names::natural_order,
};

/// How an atlas compares with its sources.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The number of sprites in the atlas, the sources or both.
    pub sprites: usize,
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
            Ok(match unseen.get(source.name.as_str()) {
                Some(sprite) => judge.compare(sprite, &source.canvas),
                None => Err("is not in the atlas".into()),
            })
        })?;

        let mut mismatches = Vec::new();
        for source in &compared.sprites {
            unseen.remove(source.name.as_str());
            mismatches
                .extend(source.value.clone().err().map(|message| Mismatch { sprite: source.name.clone(), message }));
        }
        mismatches.extend(unseen.keys().map(|&name| Mismatch { sprite: name.into(), message: "has no source".into() }));
        mismatches.sort_by(|a, b| natural_order(&a.sprite, &b.sprite));
        Ok(Verdict { sprites: compared.sprites.len() + unseen.len(), mismatches })
    }
}

struct Judge {
    pages: Vec<Canvas>,
    alpha: Alpha,
    recipe: Recipe,
}

impl Judge {
    fn compare(&self, sprite: &Sprite, source: &Canvas) -> Result<(), String> {
        let ([width, height], [source_width, source_height]) = (sprite.size, [source.width(), source.height()]);
        if [width, height] != [source_width, source_height] {
            return Err(format!("is {width}x{height}, but its source is {source_width}x{source_height}"));
        }
        let Redrawn { image, drawn_twice } = redraw(sprite, &self.pages);
        if drawn_twice > 0 {
            return Err(format!("{drawn_twice} pixels are drawn twice"));
        }

        let kept = source.bounds_above(self.recipe.trim_threshold);
        let (mut wrong, mut largest, mut first) = (0u64, 0, None);
        for y in 0..height {
            for (x, &drawn) in (0..).zip(image.row(y)) {
                let pixel = source.pixel(x, y);
                let expected = if self.alpha == Alpha::Premultiplied { premultiplied(pixel) } else { pixel };
                let trimmed_away =
                    || drawn == CLEAR && !((kept.x..kept.right()).contains(&x) && (kept.y..kept.bottom()).contains(&y));
                if drawn != expected && !trimmed_away() {
                    wrong += 1;
                    largest = (0..4).map(|channel| drawn[channel].abs_diff(expected[channel])).fold(largest, u8::max);
                    first.get_or_insert((x, y));
                }
            }
        }
        first.map_or(Ok(()), |(x, y)| {
            Err(format!("differs by up to {largest} levels in {wrong} of its pixels, first at {x},{y}"))
        })
    }
}
