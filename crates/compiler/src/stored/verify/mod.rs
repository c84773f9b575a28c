//! Compares all that an atlas claims with its sources.
//!
//! The sources are read as `pack` read them. Everything after that is worked out afresh from the manifest, so that a
//! mistake in cutting, placing or painting is not made twice.

mod animations;
mod batches;
mod bilinear;
mod footprint;
mod marks;
mod pages;
mod pixels;
mod seams;
mod standard;
mod texels;
mod verdict;

use std::{
    collections::{BTreeMap, HashMap},
    fmt, mem,
    path::Path,
};

use animations::{Listed, Shown};
use batches::Pending;
use marks::Check;
use marquetry_atlas::Sprite;
use pages::Pages;
use pixels::{Measured, PixelCheck};
use standard::{Flags, Standard};
pub use verdict::{AlphaError, Finding, Mismatch, SpritePart, Unchecked, Verdict};

use super::StoredAtlas;
use crate::{
    export::{UNSCALED_BORDERS, libgdx},
    files::DiskInputs,
    import::{SourceSprite, import},
    model::{COLOR, Error, Fault, Progress, natural_order},
    plan::VerifySettings,
    settings::Rule,
    texture::{Encoding, loss},
};

/// What is known of one source before its pixels are compared.
struct SourceOutcome<'a> {
    shown: Shown<'a>,
    checks: Vec<Check>,
}

impl StoredAtlas {
    /// Compares every sprite and animation with its source in `inputs`, which are read as `pack` read them.
    /// It does so for each encoding of the pages.
    pub fn verify(&self, inputs: &[impl AsRef<Path>], progress: &dyn Progress) -> Result<Verdict, Error> {
        let inputs = DiskInputs::new(inputs).without(self.own_files());
        self.in_all_encodings(|stored| {
            let settings = stored.recorded_settings()?;
            let flags = match settings.is_complete() {
                true => Flags::Recorded,
                false if stored.is_ours() => Flags::Unrecorded,
                false => Flags::Foreign,
            };
            stored.compare(&inputs, &stored.standard(settings, flags)?, progress)
        })
    }

    /// [`verify`](Self::verify) for an atlas that should have been packed with the `wanted` settings.
    pub(crate) fn verify_against(
        &self,
        inputs: &DiskInputs,
        wanted: impl Fn() -> VerifySettings,
        progress: &dyn Progress,
    ) -> Result<Verdict, Error> {
        self.in_all_encodings(|stored| stored.verify_one_against(inputs, wanted(), progress))
    }

    fn in_all_encodings(&self, verify: impl Fn(&Self) -> Result<Verdict, Error>) -> Result<Verdict, Error> {
        let mut verdict = verify(self)?;
        for alternative in self.alternatives()? {
            verdict.texture = Some(self.texture());
            verdict.add_alternative(alternative.texture(), verify(&alternative)?);
        }
        Ok(verdict)
    }

    fn verify_one_against(
        &self,
        inputs: &DiskInputs,
        mut wanted: VerifySettings,
        progress: &dyn Progress,
    ) -> Result<Verdict, Error> {
        let mut recorded = self.recorded_settings()?;
        let loss = mem::take(&mut recorded.loss);
        let flags = if recorded.is_complete() { Flags::Recorded } else { Flags::OfProject };
        let unlike = if flags == Flags::Recorded { recorded.flags_unlike(&wanted) } else { Vec::new() };
        if !unlike.is_empty() {
            let mut verdict = Verdict { sprites: self.atlas.sprites.len(), ..Verdict::default() };
            verdict.add(&self.file_name(), Finding::Settings { flags: unlike });
            return Ok(verdict);
        }
        wanted.loss = loss;
        self.compare(inputs, &self.standard(wanted, flags)?, progress)
    }

    fn recorded_settings(&self) -> Result<VerifySettings, Fault> {
        VerifySettings::from_atlas(&self.atlas).map_err(|error| self.damaged_settings(error))
    }

    fn standard(&self, settings: VerifySettings, flags: Flags) -> Result<Standard, Fault> {
        let mut standard = Standard::new(settings, flags, !self.foreign).map_err(|e| self.damaged_settings(e))?;
        // `--hit-mask` is for all sprites or none, so one mask tells that it was given.
        standard.sprites.hit_mask |= self.atlas.sprites.iter().any(|sprite| sprite.hit_mask.is_some());
        Ok(standard)
    }

    fn damaged_settings(&self, cause: impl fmt::Display) -> Fault {
        Fault::new(&self.path, format!("its settings are damaged ({cause}); {}", self.remedy()))
    }

    fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    fn compare(&self, inputs: &DiskInputs, standard: &Standard, progress: &dyn Progress) -> Result<Verdict, Error> {
        let listed = Listed { animations: &self.atlas.animations, is_timed: self.is_timed() };
        let made_mips =
            if standard.settings.dice_grid > 0 { standard.settings.mips.min(footprint::MAX_MIPS) } else { 0 };
        let (mut pages, pixels) = (Pages::of(self, made_mips), PixelCheck::new(self, standard));
        let mut unseen: HashMap<&str, &Sprite> = self.atlas.sprites.iter().map(|s| (s.name.as_str(), s)).collect();
        let (mut imported, compared) = batches::compare_all(
            &mut pages,
            |submit| {
                let keep = |source| self.compare_source(source, &unseen, standard, submit);
                import(inputs, &standard.import, progress, keep)
            },
            |pending, pages| {
                let mut measured = Measured::default();
                (pending.sprite, pixels.compare(&pending, pages, &mut measured).err(), measured)
            },
        )?;

        let (mut verdict, mut noise) = (Verdict::default(), BTreeMap::<String, loss::Noise>::new());
        for (sprite, finding, measured) in compared {
            finding.into_iter().for_each(|finding| verdict.add(&sprite.name, finding));
            verdict.largest_error = verdict.largest_error.max(measured.largest_error);
            verdict.alpha_error = verdict.alpha_error.max(measured.alpha_error);
            for (map, more) in measured.noise {
                noise.entry(map).and_modify(|sum| *sum = sum.and(more)).or_insert(more);
            }
        }
        verdict.psnr = noise.into_iter().filter_map(|(map, noise)| Some((map, noise.psnr()?))).collect();

        for source in &mut imported.sprites {
            source.value.shown.sprite.and_then(|sprite| unseen.remove(sprite.name.as_str()));
            for check in source.value.checks.drain(..) {
                match check {
                    Check::Right => {}
                    Check::Wrong(finding) => verdict.add(&source.name, finding),
                    Check::LeftOut(what) => _ = verdict.unchecked.insert(what),
                }
            }
        }
        unseen.keys().for_each(|name| verdict.add(name, Finding::ExtraSprite));
        verdict.sprites = imported.sprites.len() + unseen.len();

        standard.scaling.iter().for_each(|scaling| scaling.markup(&mut imported.animations));
        let shown = imported.sprites.iter().map(|source| (source.name.as_str(), source.value.shown)).collect();
        listed.compare(&imported.animations, &shown, standard, &mut verdict);
        pages.replaced.iter().for_each(|file| verdict.add(file, Finding::PageDigest));
        self.compare_pages(standard, &pixels, &mut verdict);
        verdict.mismatches.sort_by(|a, b| natural_order(&a.sprite, &b.sprite).then_with(|| a.message.cmp(&b.message)));
        Ok(verdict)
    }

    /// Compares all that needs no page, and hands the pixels to `submit`.
    fn compare_source<'a>(
        &self,
        source: SourceSprite,
        sprites: &HashMap<&str, &'a Sprite>,
        standard: &Standard,
        submit: &dyn Fn(Pending<'a>),
    ) -> Result<SourceOutcome<'a>, String> {
        let sprite = self.spellings(&source).find_map(|name| sprites.get(name.as_str())).copied();
        let shown = Shown { sprite, is_still: source.frame.is_none() };
        let only = |finding| Ok(SourceOutcome { shown, checks: vec![Check::Wrong(finding)] });
        let Some(sprite) = sprite else { return only(Finding::MissingSprite) };
        let mut checks = vec![
            marks::pivot(sprite, &source, standard),
            marks::borders(sprite, &source, standard, self.atlas.settings.contains_key(UNSCALED_BORDERS)),
            marks::padding(sprite, &source, standard),
        ];

        let maps = match standard.scaling {
            Some(scaling) => scaling.maps(&source)?,
            None => source.maps,
        };
        let whole = maps.color.rect();
        if sprite.size != [whole.width, whole.height] {
            return only(Finding::Size { stated: sprite.size, wanted: [whole.width, whole.height] });
        }
        let rules = &standard.sprites;
        let trimmed = sprite.borders.is_none() && Rule::find(&rules.trim_rules, &source.name).unwrap_or(rules.trim);
        let visible = maps.bounds_above(if trimmed { rules.trim_threshold } else { 0 });
        // Untrimmed, a further map's neutral ground is stored too.
        let kept = if trimmed || visible.is_empty() { rules.with_trim_margin(visible, whole) } else { whole };
        checks.push(marks::hit_mask(sprite, &maps.color, kept, standard));

        let is_stored = |map| self.atlas.pages.first().is_some_and(|page| page.images.contains_key(map));
        let lacking = maps.iter().filter(|&(map, canvas)| !is_stored(map) && pixels::shows_anything(canvas, visible));
        checks.extend(lacking.map(|(map, _)| match map == COLOR || standard.holds_map(map) {
            true => Check::Wrong(Finding::MissingMap { map: map.into() }),
            false => Check::LeftOut(Unchecked::Maps),
        }));
        checks.retain(|check| !matches!(check, Check::Right));
        checks.shrink_to_fit();
        submit(Pending { sprite, source: maps, kept });
        Ok(SourceOutcome { shown, checks })
    }

    /// The names that a source may have. Another packer may have kept its extension, or read its number as an index.
    fn spellings(&self, source: &SourceSprite) -> impl Iterator<Item = String> {
        let (name, extension) = (&source.name, &source.extension);
        let indexed =
            name.rsplit_once('_').and_then(|(stem, number)| Some(format!("{stem}_{}", number.parse::<u32>().ok()?)));
        let others =
            [format!("{name}{extension}"), libgdx::escaped(&format!("{name}{extension}")), libgdx::escaped(name)];
        let foreign = self.foreign;
        [name.clone()].into_iter().chain(others.into_iter().chain(indexed).filter(move |_| foreign))
    }

    /// Compares what the manifest says of itself and of whole pages, and lists what could not be checked on them.
    fn compare_pages(&self, standard: &Standard, pixels: &PixelCheck, verdict: &mut Verdict) {
        let [stated, wanted] = [self.atlas.scale, standard.settings.scale].map(|scale| scale.unwrap_or(1.0));
        if stated != wanted {
            verdict.add(&self.file_name(), Finding::Scale { stated, wanted });
        }
        for page in &self.atlas.pages {
            for (map, file) in &page.images {
                let encoding = Encoding::of(page, map);
                let has_levels = encoding.has_blocks();
                if has_levels && page.mips < standard.settings.mips {
                    verdict.add(file, Finding::MipCount { stated: page.mips, wanted: standard.settings.mips });
                }
                let is_unbounded = |level: u8| standard.lossy_allowance(level.into()).is_none();
                let hides_changes = encoding != Encoding::Exact && is_unbounded(0);
                let VerifySettings { bilinear, dice_grid, ref loss, .. } = standard.settings;
                let left_out = [
                    (Unchecked::Seams, loss.has_seams || bilinear && has_levels && dice_grid == 0),
                    (Unchecked::SmallChanges, hides_changes),
                    (Unchecked::Rings, hides_changes || pixels.footprints.is_none()),
                    (Unchecked::DicedRings, pixels.footprints.as_ref().is_some_and(|all| all.leaves_out_diced_rings())),
                    (Unchecked::MipLevels, has_levels && page.mips > 0 && is_unbounded(page.mips)),
                ];
                verdict.unchecked.extend(left_out.into_iter().filter_map(|(what, applies)| applies.then_some(what)));
            }
        }
    }
}
