//! Trims each source as it is read, and keeps one copy of each distinct picture.

use std::{
    collections::{HashMap, HashSet},
    hash::BuildHasher,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use marquetry_atlas::Borders;
use marquetry_layout::Size;
use marquetry_pixels::{Image, Rect};

use crate::{
    Error, Progress, Rule, Settings, SpriteSettings,
    import::{Imported, Source, import},
    place::PageLimit,
};

/// A sprite whose pixels are ready to be cut.
pub(crate) struct Sprite {
    pub(crate) size: Size,
    /// The part of the canvas that is stored.
    pub(crate) kept: Rect,
    /// The pixels of that part, unless it is blank. Identical pictures are one allocation.
    pub(crate) picture: Option<Arc<Image>>,
    pub(crate) pivot: Option<[f32; 2]>,
    pub(crate) borders: Option<Borders>,
}

pub(crate) fn prepare(
    inputs: &[&Path],
    own_output: &HashSet<PathBuf>,
    settings: &Settings,
    limit: PageLimit,
    progress: &dyn Progress,
) -> Result<Imported<Sprite>, Error> {
    let (rules, pictures) = (&settings.sprites, Pictures::default());
    let keep = |source| prepare_one(source, rules, limit, &pictures);
    let mut prepared = import(inputs, own_output, &settings.import, progress, keep)?;
    let names = prepared.sprites.iter().map(|sprite| sprite.name.as_str());
    prepared.notes.extend(Rule::unused(&rules.pivot, "pivot", names.clone()));
    prepared.notes.extend(Rule::unused(&rules.borders, "borders", names));
    Ok(prepared)
}

fn prepare_one(
    source: Source,
    rules: &SpriteSettings,
    limit: PageLimit,
    pictures: &Pictures,
) -> Result<Sprite, String> {
    let Source { name, canvas, borders } = source;
    let size = Size::new(canvas.width(), canvas.height());
    let borders = Rule::find(&rules.borders, &name).or(borders);
    if let Some(Borders { left, top, right, bottom }) = borders
        && (left.saturating_add(right) > size.width || top.saturating_add(bottom) > size.height)
    {
        return Err(format!("the borders {left},{top},{right},{bottom} overlap on {size}; correct --borders"));
    }

    let trimmed = rules.trim && borders.is_none();
    let kept = if trimmed { canvas.bounds_above(rules.trim_threshold) } else { canvas.rect() };
    let blank = kept.intersection(canvas.bounds()).is_empty();
    let stored = Size::new(kept.width, kept.height);
    // Refused here and not when placing, so that one run names every bad file, and none of them is kept in memory.
    if !blank && !limit.holds(stored, borders.is_some()) {
        let (when, page) = (if trimmed { " after trimming" } else { "" }, limit.size);
        return Err(format!("is {stored}{when}, but a page is at most {page}; raise --max-size or scale it down"));
    }
    let picture = (!blank).then(|| pictures.intern(canvas.into_crop(kept)));
    Ok(Sprite { size, kept, picture, pivot: Rule::find(&rules.pivot, &name).map(|pivot| pivot.on(size)), borders })
}

/// The distinct pictures so far, by their hash, which is worked out before the lock is taken.
#[derive(Default)]
struct Pictures {
    hasher: foldhash::fast::RandomState,
    by_hash: Mutex<HashMap<u64, Vec<Arc<Image>>>>,
}

impl Pictures {
    fn intern(&self, image: Image) -> Arc<Image> {
        let hash = self.hasher.hash_one(&image);
        let mut by_hash = self.by_hash.lock().unwrap_or_else(PoisonError::into_inner);
        let alike = by_hash.entry(hash).or_default();
        match alike.iter().find(|known| ***known == image) {
            Some(known) => known.clone(),
            None => alike.push_mut(Arc::new(image)).clone(),
        }
    }
}
