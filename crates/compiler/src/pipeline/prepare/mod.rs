//! Scales and trims each source as it is read, and keeps one copy of each distinct picture.

mod scale;

use marquetry_atlas::{Borders, HitMask};
use marquetry_layout::Size;
use marquetry_pixels::{Canvas, Image, Rect};

use crate::{
    import::{self, Imported, SourceSprite},
    model::{Error, Inputs, NORMAL, PageLimit, PictureStore, Progress, Sprite, Stage},
    plan::{ImportPlan, PreparePlan, Scale},
    settings::{Pivot, Rule, SpriteSettings},
};

/// The longest side of a canvas that is cut into several pieces, so that dicing can hold a position in 16 bits.
const MAX_FRINGED_SIDE: u32 = 32_000;

/// Imports the sources, and prepares each one as soon as it is decoded.
pub(super) fn prepare(
    inputs: &dyn Inputs,
    import_plan: &ImportPlan,
    plan: &PreparePlan,
    scale: Option<Scale>,
    pictures: &PictureStore,
    progress: &dyn Progress,
) -> Result<Imported<Sprite>, Error> {
    let exceeded = || plan.most_pixels.filter(|&most| pictures.pixels() > most);
    let progress = StoppedBy { progress, condition: &|| exceeded().is_some() };
    let imported =
        import::import(inputs, import_plan, &progress, |source| prepare_sprite(source, plan, scale, pictures));
    if let Some(most) = exceeded() {
        return Err(Error::Unpackable(format!(
            "the distinct sprites have more than {most} pixels after trimming, which is the limit for polygons and \
             dicing; split them among several atlases, or use --mode rect"
        )));
    }
    let (mut imported, rules) = (imported?, &plan.rules);
    pictures.release();
    pictures.check()?;

    for sequence in &mut imported.sequences {
        for (name, (frame, art)) in &mut sequence.sprites {
            let [width, height] = sequence.fingerprints[*frame].canvas;
            art.pivot = ruled_pivot(rules, name, art.pivot, Size::new(width, height));
            art.borders = Rule::find_over(&rules.borders, name, art.borders);
        }
    }
    scale.iter().for_each(|scale| scale.markup(&mut imported.animations));
    let names = imported.sprites.iter().map(|sprite| sprite.name.as_str());
    imported.notes.extend(Rule::unused(&rules.pivot, "pivot", names.clone()));
    imported.notes.extend(Rule::unused(&rules.trim_rules, "trim", names.clone()));
    imported.notes.extend(Rule::unused(&rules.turn, "turn", names.clone()));
    imported.notes.extend(Rule::unused(&rules.content_padding, "content-padding", names.clone()));
    imported.notes.extend(Rule::unused(&rules.borders, "borders", names));
    Ok(imported)
}

/// Passes progress on, and also cancels the work once the condition holds.
struct StoppedBy<'a> {
    progress: &'a dyn Progress,
    condition: &'a (dyn Fn() -> bool + Sync),
}

impl Progress for StoppedBy<'_> {
    fn begin(&self, stage: Stage, steps: usize) {
        self.progress.begin(stage, steps);
    }

    fn step(&self) {
        self.progress.step();
    }

    fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled() || (self.condition)()
    }
}

fn ruled_pivot(rules: &SpriteSettings, name: &str, own: Option<[f32; 2]>, canvas: Size) -> Option<[f32; 2]> {
    Rule::find_over(&rules.pivot, name, own.map(Pivot::Pixels)).map(|pivot| pivot.on(canvas))
}

fn size_of(rect: Rect) -> Size {
    Size::new(rect.width, rect.height)
}

/// An error gives the cause and the remedy, and the caller names the file.
pub(crate) fn prepare_sprite(
    mut source: SourceSprite,
    plan: &PreparePlan,
    scale: Option<Scale>,
    pictures: &PictureStore,
) -> Result<Sprite, String> {
    let (rules, source_size) = (&plan.rules, size_of(source.maps.color.rect()));
    if plan.needs_opaque && !is_opaque(&source.maps.color) {
        return Err(
            "has transparent pixels, which JPEG cannot hold; use --texture webp --quality 80, or pack it apart".into(),
        );
    }
    let mut borders = chosen_borders(&source, rules, source_size)?;
    let mut pivot = source.marked_pivot.or_else(|| ruled_pivot(rules, &source.name, source.pivot, source_size));
    let padding = rules.padding_of(&source.name, source.padding).filter(|_| borders.is_some());
    let padding = padding.map(|padding| scale.map_or(padding, |scale| scale.padding(padding, source_size)));
    let fit = Fit {
        limit: plan.limit,
        trim_above: (Rule::find(&rules.trim_rules, &source.name).unwrap_or(rules.trim) && borders.is_none())
            .then_some(rules.trim_threshold),
        upright: borders.is_some()
            || source.maps.further.contains_key(NORMAL)
            || Rule::find(&rules.turn, &source.name) == Some(false),
        fringed: plan.adds_fringe && borders.is_none(),
    };
    let size = scale.map_or(source_size, |scale| scale.size(source_size));
    if fit.fringed && size.width.max(size.height) > MAX_FRINGED_SIDE {
        return Err(format!("{size} is beyond the limit of {MAX_FRINGED_SIDE} pixels a side for dicing; split it"));
    }
    if let Some(scale) = scale {
        fit.check_before_scaling(&source.maps.color, scale)?;
        source.maps = scale.maps(&source)?;
        pivot = pivot.map(|pivot| scale.point(pivot));
        borders = borders.map(|borders| scale.borders(borders, source_size));
    }

    let maps = source.maps;
    let visible = maps.bounds_above(fit.trim_above.unwrap_or(0));
    let is_blank = visible.is_empty() && plan.allows_blank;
    let kept = match fit.trim_above {
        Some(_) if visible.is_empty() && !is_blank => Rect::new(0, 0, 1, 1),
        Some(_) => rules.with_trim_margin(visible, maps.color.rect()),
        None => maps.color.rect(),
    };
    // Refused here and not when placing, so that one run names every bad file, and none of them is kept in memory.
    if !is_blank {
        fit.check(size_of(kept), size_of(kept), if fit.trim_above.is_some() { " after trimming" } else { "" })?;
    }
    let is_solid = |x, y| kept.contains(x, y) && maps.color.pixel(x, y)[3] > rules.hit_threshold;
    let hit_mask = rules.hit_mask.then(|| HitMask::from_fn([size.width, size.height], is_solid));
    let picture = (!is_blank).then(|| {
        let clear = || Image::new(kept.width, kept.height);
        let mut picture = maps.into_each(|canvas| if visible.is_empty() { clear() } else { canvas.into_crop(kept) });
        picture.further.retain(|_, image| !image.bounds_above(0).is_empty());
        match fit.fringed {
            true => {
                pictures.intern_chunks(&picture.into_each(|image| with_fringe(&image, kept, size)), [kept.x, kept.y])
            }
            false => pictures.intern(picture),
        }
    });
    Ok(Sprite { size, kept, picture, upright: fit.upright, fringed: fit.fringed, hit_mask, pivot, borders, padding })
}

fn is_opaque(canvas: &Canvas) -> bool {
    canvas.bounds() == canvas.rect() && canvas.visible().pixels().iter().all(|pixel| pixel[3] == u8::MAX)
}

/// The borders of the markup file, or else of a rule, or else of the art.
fn chosen_borders(source: &SourceSprite, rules: &SpriteSettings, size: Size) -> Result<Option<Borders>, String> {
    let borders = source.marked_borders.or_else(|| Rule::find_over(&rules.borders, &source.name, source.borders));
    if let Some(Borders { left, top, right, bottom }) = borders
        && (left.saturating_add(right) > size.width || top.saturating_add(bottom) > size.height)
    {
        let culprit = if source.marked_borders.is_some() { "its markup file" } else { "--borders" };
        return Err(format!("the borders {left},{top},{right},{bottom} overlap on {size}; correct {culprit}"));
    }
    Ok(borders)
}

/// How one sprite will lie on a page.
struct Fit {
    limit: PageLimit,
    /// The alpha up to which its margins are trimmed, if they are.
    trim_above: Option<u8>,
    upright: bool,
    fringed: bool,
}

impl Fit {
    /// Fails unless a page holds `needed`. The message states the size `shown`, and `when` the sprite has it.
    fn check(&self, needed: Size, shown: Size, when: &str) -> Result<(), String> {
        if self.fringed || self.limit.holds(needed, self.upright) {
            return Ok(());
        }
        Err(format!("is {shown}{when}, but a page is at most {}; raise --max-size or scale it down", self.limit.size))
    }

    /// Scale up is slow, so what cannot fit afterwards is refused first.
    fn check_before_scaling(&self, canvas: &Canvas, scale: Scale) -> Result<(), String> {
        let (visible, whole) = (canvas.bounds_above(self.trim_above.unwrap_or(0)), scale.size(size_of(canvas.rect())));
        let (least, about) = match self.trim_above {
            _ if visible.is_empty() => return Ok(()),
            Some(threshold) => (scale.least_trimmed(canvas, threshold), scale.size(size_of(visible))),
            None => (whole, whole),
        };
        self.check(least, about, &format!(" at a scale of {}", scale.factor))
    }
}

/// The fringe repeats the canvas's edge, as a clamping GPU does, and is clear beyond a trimmed one.
fn with_fringe(image: &Image, kept: Rect, canvas: Size) -> Image {
    let mut fringed = Image::new(kept.width + 2, kept.height + 2);
    let rows = u32::from(kept.y > 0)..kept.height + 1 + u32::from(kept.bottom() == canvas.height);
    for y in rows {
        let (from, to) = (image.row(y.clamp(1, kept.height) - 1), fringed.row_mut(y));
        to[1..=from.len()].copy_from_slice(from);
        if kept.x == 0 {
            to[0] = from[0];
        }
        if kept.right() == canvas.width {
            to[from.len() + 1] = from[from.len() - 1];
        }
    }
    fringed
}

#[cfg(test)]
mod tests {
    use marquetry_pixels::{CLEAR, PngKind, encode_png};

    use super::*;
    use crate::{
        model::{Maps, MemoryInputs},
        settings::ImportSettings,
    };

    const RED: [u8; 4] = [255, 0, 0, 255];

    fn plan() -> PreparePlan {
        let limit = PageLimit { size: Size::new(16, 16), rotate: false };
        PreparePlan {
            rules: SpriteSettings::default(),
            limit,
            allows_blank: true,
            adds_fringe: false,
            needs_opaque: false,
            most_pixels: None,
        }
    }

    /// A canvas of 20 x 20, red in `rect`.
    fn art(rect: Rect) -> Image {
        Image::from_fn(20, 20, |x, y| if rect.contains(x, y) { RED } else { CLEAR })
    }

    fn prepared(rect: Rect, plan: &PreparePlan, pictures: &PictureStore) -> Result<Sprite, String> {
        let source = SourceSprite::plain("a", Maps::of_color(Canvas::from_image(&art(rect))));
        prepare_sprite(source, plan, None, pictures)
    }

    #[test]
    fn sprites_that_trim_to_one_picture_share_it() {
        let pictures = PictureStore::default();
        let rects = [Rect::new(1, 2, 3, 4), Rect::new(9, 9, 3, 4)];
        let [a, b] = rects.map(|rect| prepared(rect, &plan(), &pictures).unwrap());
        assert_eq!([a.kept, b.kept], rects);
        assert_eq!(a.picture.unwrap().identity(), b.picture.unwrap().identity());
    }

    #[test]
    fn only_a_sprite_with_a_fringe_may_be_larger_than_a_page() {
        let (wide, pictures) = (Rect::new(0, 5, 18, 1), PictureStore::default());
        assert!(prepared(wide, &plan(), &pictures).is_err_and(|message| message.starts_with("is 18x1 after trimming")));
        let picture = prepared(wide, &PreparePlan { adds_fringe: true, ..plan() }, &pictures).unwrap().picture.unwrap();
        let row = picture.load().color.row(1).to_vec();
        assert_eq!((row.len(), row[0], row[19]), (20, RED, CLEAR));
    }

    #[test]
    fn more_pixels_than_cutting_may_hold_are_refused() {
        let mut inputs = MemoryInputs::default();
        for side in [4, 5] {
            inputs
                .insert(format!("{side}s.png"), encode_png(&art(Rect::new(0, 0, side, side)), PngKind::Plain).unwrap());
        }
        let import_plan = ImportPlan::new(ImportSettings::default()).unwrap();
        let within = |most| {
            let plan = PreparePlan { most_pixels: Some(most), ..plan() };
            prepare(&inputs, &import_plan, &plan, None, &PictureStore::default(), &()).map(drop)
        };
        assert!(within(41).is_ok() && within(40).unwrap_err().to_string().contains("more than 40 pixels"));
    }
}
