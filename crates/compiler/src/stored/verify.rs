use std::{
    collections::{BTreeMap, HashMap},
    fmt,
    path::Path,
};

use marquetry_atlas::Sprite;
use serde::Serialize;

use super::{
    Recipe, StoredAtlas,
    judge::{Differences, Judge, MapPages},
};
use crate::{
    Error, Fault, Progress,
    export::libgdx,
    import::{Source, Tracing, import},
    names::natural_order,
    rebuild::Ledger,
    texture::{
        Encoding,
        loss::{DIGEST_DIGITS, Noise},
    },
};

/// How an atlas compares with its sources.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The number of sprites in the atlas, the sources or both.
    pub sprites: usize,
    /// The most that any channel differs, in levels of 255. For a sprite that matches on lossless pages, it is within
    /// `--tolerance`.
    pub largest_error: u8,
    /// The peak signal-to-noise ratio in decibels of each lossy map that has any error. It is taken over premultiplied
    /// RGBA, or a normal's X and Y, at the pixels that are visible in a sprite or in its source.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub psnr: BTreeMap<String, f64>,
    /// The sprites that differ, in natural order. The atlas is right if there are none.
    pub mismatches: Vec<Mismatch>,
}

/// A sprite that does not match its source, or an animation that does not match the file that defines it.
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

/// How one source compares.
struct Outcome<'a> {
    sprite: Option<&'a str>,
    fault: Option<String>,
    largest_error: u8,
    noise: Vec<(String, Noise)>,
}

impl StoredAtlas {
    /// The names that a source may have. Another packer may have kept its extension, or read its number as an index.
    fn spellings(&self, source: &Source) -> impl Iterator<Item = String> {
        let (name, extension) = (&source.name, &source.extension);
        let indexed =
            name.rsplit_once('_').and_then(|(stem, number)| Some(format!("{stem}_{}", number.parse::<u32>().ok()?)));
        let others =
            [format!("{name}{extension}"), libgdx::escaped(&format!("{name}{extension}")), libgdx::escaped(name)];
        let foreign = self.foreign;
        [name.clone()].into_iter().chain(others.into_iter().chain(indexed).filter(move |_| foreign))
    }

    /// Redraws every sprite and compares it with its source in `inputs`, which are read as `pack` read them.
    pub fn verify(&self, inputs: &[impl AsRef<Path>], progress: &dyn Progress) -> Result<Verdict, Error> {
        let damaged = |cause: &dyn fmt::Display| {
            Fault::new(&self.path, format!("its settings are damaged ({cause}); pack again"))
        };
        let recipe = Recipe::from_atlas(&self.atlas).map_err(|error| damaged(&error))?;
        let settings = recipe.import_settings().map_err(|error| damaged(&error))?;
        let trim_rules = recipe.trim_rules().map_err(|error| damaged(&error))?;
        let scaling = recipe.scaling().map_err(|error| damaged(&error))?;
        let maps = self.atlas.pages.iter().take(1).flat_map(|page| page.images.keys());
        let maps = maps.map(|map| {
            let (alpha, encoding) = (self.alpha_of(map), Encoding::of(&self.atlas.pages[0], map));
            Ok(MapPages { map, alpha, encoding, pages: self.decode_pages(map)? })
        });
        let digests =
            recipe.digests.as_bytes().chunks(DIGEST_DIGITS).map(|digits| String::from_utf8_lossy(digits).into());
        let digests = self.atlas.sprites.iter().map(|sprite| sprite.name.as_str()).zip(digests).collect();
        let judge = Judge {
            maps: maps.collect::<Result<_, Error>>()?,
            recipe,
            trim_rules,
            holds_all_maps: !self.foreign,
            digests,
        };
        let mut unseen: HashMap<&str, &Sprite> = self.atlas.sprites.iter().map(|s| (s.name.as_str(), s)).collect();

        let inputs: Vec<&Path> = inputs.iter().map(AsRef::as_ref).collect();
        let (own_files, ledger) = (self.own_files(), Ledger::default());
        let mut compared =
            import(&inputs, &own_files, &settings, Tracing::Marked, &ledger, progress, |mut source: Source| {
                if let Some(scaling) = scaling {
                    source.maps = scaling.maps(&source.maps)?;
                }
                let mut found = Differences::beyond(judge.recipe.tolerance);
                let (sprite, outcome) = match self.spellings(&source).find_map(|name| unseen.get(name.as_str())) {
                    Some(sprite) => (Some(sprite.name.as_str()), judge.compare(sprite, &source.maps, &mut found)),
                    None => (None, Err("is not in the atlas".into())),
                };
                let largest_error = found.largest.max(found.largest_lossy);
                Ok(Outcome { sprite, fault: outcome.err(), largest_error, noise: found.noise })
            })?;
        if let Some(scaling) = scaling {
            scaling.markup(&mut compared.animations);
        }

        let mut mismatches = Vec::new();
        for source in &compared.sprites {
            source.value.sprite.and_then(|name| unseen.remove(name));
            mismatches
                .extend(source.value.fault.clone().map(|message| Mismatch { sprite: source.name.clone(), message }));
        }
        mismatches.extend(unseen.keys().map(|&name| Mismatch { sprite: name.into(), message: "has no source".into() }));
        let stored: HashMap<_, _> =
            self.atlas.animations.iter().map(|animation| (&animation.name, animation)).collect();
        let stale = compared
            .animations
            .iter()
            .filter(|animation| !self.foreign && stored.get(&animation.name) != Some(animation));
        mismatches.extend(stale.map(|animation| Mismatch {
            sprite: animation.name.clone(),
            message: "the animation differs in its frames, timing or markup".into(),
        }));
        mismatches.sort_by(|a, b| natural_order(&a.sprite, &b.sprite));
        let largest_error = compared.sprites.iter().map(|source| source.value.largest_error).max().unwrap_or(0);
        let mut noise: BTreeMap<&String, Noise> = BTreeMap::new();
        for (map, more) in compared.sprites.iter().flat_map(|source| &source.value.noise) {
            noise.entry(map).and_modify(|sum| *sum = sum.and(*more)).or_insert(*more);
        }
        let psnr = noise.into_iter().filter_map(|(map, noise)| Some((map.clone(), noise.psnr()?))).collect();
        Ok(Verdict { sprites: compared.sprites.len() + unseen.len(), largest_error, psnr, mismatches })
    }
}
