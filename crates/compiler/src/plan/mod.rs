//! [`Settings`], as the user gave them, resolved once into what each stage needs.
//!
//! Defaults are filled in, what the format cannot draw is turned off or refused, and the ring and the grid are settled.
//! Apart from `cut`, no later code knows which mode was chosen.

mod abilities;
mod output;
mod page_sets;
mod stages;
mod templates;
mod textures;
mod verify_settings;

use std::path::{Path, PathBuf};

use marquetry_atlas::Atlas;
use marquetry_layout::{Options, Size};
use marquetry_pixels::{MAX_PIXELS, MAX_SIDE};
pub(crate) use output::{Output, scale_of_suffix};
pub(crate) use page_sets::PageSet;
pub(crate) use stages::{
    AnimationPages, CutMethod, CutPlan, DicePlan, FingerprintScope, ImportPlan, PaintPlan, PlacePlan, PreparePlan,
    Scale,
};
pub(crate) use textures::{EncodePlan, TexturePlan};
pub(crate) use verify_settings::{LossRecord, VerifySettings};

use crate::{
    export::{Can, Exporter, Format, Template, exporter_of},
    model::{COLOR, Error, Grid, PageLimit},
    settings::{LibgdxSettings, Mode, PageAssignment, Rule, Settings},
    texture::Texture,
};

/// Outlining and dicing compare pictures with each other, and so hold them all in memory: 4 GiB at this limit.
const MOST_PIXELS_TO_COMPARE: u64 = 1 << 30;

/// What a quad costs, in texels: by its vertices alone, and with its text in the manifest and what a game parses that into.
/// One who asks for a number of quads gets them as long as they save any memory on the GPU.
const QUAD_IN_MEMORY: f32 = 8.0;
const QUAD_WITH_MANIFEST: f32 = 64.0;

/// What [`compile`](crate::compile) is to do: settings that have been checked, and the names of the files.
pub struct Plan {
    /// The output as the user named it.
    pub(crate) output: PathBuf,
    /// One for each scale, in their order. There is always at least one.
    pub(crate) atlases: Vec<AtlasPlan>,
    pub(crate) goal: Goal,
    pub(crate) import: ImportPlan,
    pub(crate) prepare: PreparePlan,
    pub(crate) cut: CutPlan,
    pub(crate) place: PlacePlan,
    pub(crate) assignment: PageAssignment,
    /// For the main encoding.
    pub(crate) paint: PaintPlan,
    pub(crate) encode: EncodePlan,
    pub(crate) format: Format,
    pub(crate) templates: Vec<Template>,
    /// The manifest's `settings` carry these to the exporter.
    pub(crate) libgdx: LibgdxSettings,
    /// Whether `--stable` asks for the atlas at the output to be given to [`keep_places`](Self::keep_places).
    pub(crate) is_stable: bool,
    /// Whether each sprite is one rectangle on a plain PNG page, so that a build can repaint one in place.
    pub(crate) can_repaint: bool,
}

/// What differs between the scales of one job.
pub(crate) struct AtlasPlan {
    /// `None` at full size.
    pub(crate) scale: Option<Scale>,
    pub(crate) output: Output,
    /// The files that templates write beside the manifest.
    pub(crate) beside: Vec<(PathBuf, Template)>,
    /// The atlas whose places the sprites should keep.
    pub(crate) previous: Option<Atlas>,
}

/// How far the pipeline runs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    /// The manifest and the summary.
    #[cfg_attr(not(feature = "unstable-studio"), expect(dead_code))]
    Layout,
    /// Also the texels that a GPU would read from each page. Lossless pages are not encoded.
    Texels,
    Files,
}

impl Plan {
    /// Checks and resolves the settings. `output` is as for [`pack`](crate::pack), and only gives the files their names.
    pub fn new(settings: &Settings, output: impl AsRef<Path>) -> Result<Self, Error> {
        Self::check(settings)?;
        let (exporter, textures, encode) = (settings.exporter(), &settings.textures, EncodePlan::new(settings));
        let (grid, options) = (encode.grid(), layout_options(settings, encode.grid())?);
        let limit = page_limit(&options)?;
        let outputs = Output::at_each_scale(output.as_ref(), settings)?;
        let is_one_plain_png = textures.texture == [Texture::Png]
            && !textures.smallest_png
            && settings.variants.scales.is_empty()
            && !outputs[0].is_bundle;
        let atlases = outputs.into_iter().enumerate().map(|(index, output)| {
            let factor = settings.variants.scales.get(index).copied().filter(|&factor| factor != 1.0);
            let scale = factor.map(|factor| Scale { factor, filter: settings.variants.scale_filter });
            Ok(AtlasPlan {
                scale,
                beside: templates::files_beside(&output, &settings.templates)?,
                output,
                previous: None,
            })
        });
        Ok(Self {
            output: output.as_ref().into(),
            atlases: atlases.collect::<Result<_, Error>>()?,
            goal: Goal::Files,
            import: ImportPlan {
                unguided_axis_is_border: exporter.has_custom(Can::UnguidedAxisIsBorder),
                ..ImportPlan::new(settings.import.clone())?
            },
            prepare: prepare_plan(settings, limit),
            cut: cut_plan(settings, limit, &encode),
            place: PlacePlan {
                options,
                limit,
                grid,
                quarters: exporter.turn.unwrap_or(1),
                animations: animation_pages(settings),
                has_fixed_size: settings.assignment.fixed_size,
            },
            assignment: settings.assignment.clone(),
            paint: paint_plan(settings.paint.bleed, &encode, encode.main()),
            encode,
            format: settings.format,
            templates: settings.templates.clone(),
            libgdx: abilities::libgdx_settings(settings),
            is_stable: settings.stable,
            can_repaint: settings.mode == Mode::Rect && is_one_plain_png,
        })
    }

    /// Keeps sprites where this earlier atlas has them, as `--stable` does. It applies to the scale that it has.
    pub fn keep_places(&mut self, previous: &Atlas) {
        let has_its_scale = |atlas: &&mut AtlasPlan| atlas.scale.map(|scale| scale.factor) == previous.scale;
        self.atlases.iter_mut().filter(has_its_scale).for_each(|atlas| atlas.previous = Some(previous.clone()));
    }

    /// Fails on settings that contradict each other or the format, whatever the output.
    pub(crate) fn check(settings: &Settings) -> Result<(), Error> {
        settings.check()?;
        templates::check(settings)?;
        let encode = EncodePlan::new(settings);
        abilities::check(settings, &encode)?;
        encode.check(settings)?;
        page_sets::check(settings)?;
        layout_options(settings, encode.grid()).map(drop)
    }

    /// How pages are painted for one of the encodings.
    pub(crate) fn paint_for(&self, texture: &TexturePlan) -> PaintPlan {
        paint_plan(self.paint.bleed, &self.encode, texture)
    }

    pub(crate) fn exporter(&self) -> Exporter<'_> {
        exporter_of(self.format, &self.templates)
    }

    pub(crate) fn outputs(&self) -> Vec<&Output> {
        self.atlases.iter().map(|atlas| &atlas.output).collect()
    }
}

fn paint_plan(bleed: bool, encode: &EncodePlan, texture: &TexturePlan) -> PaintPlan {
    let stored_mips = if texture.encoding(COLOR).has_blocks() { encode.mips } else { 0 };
    PaintPlan { bleed, premultiply: texture.premultiply, grid: encode.grid(), stored_mips }
}

/// The rules for pages, which are made of whole cells of the grid.
fn layout_options(settings: &Settings, grid: Grid) -> Result<Options, Error> {
    let (mut options, cell) = (settings.pages.layout_options(settings.paint.padding), grid.side);
    options.rotate =
        abilities::can_turn(settings) && (abilities::turns_by_default(settings) || abilities::turns_by_rule(settings));
    options.mirror = options.rotate;
    options.border = settings.assignment.page_border.next_multiple_of(cell);
    let mut multiples = (1..=cell).map(|times| options.multiple_of.saturating_mul(times));
    options.multiple_of = multiples.find(|multiple| multiple.is_multiple_of(cell)).unwrap_or(u32::MAX);
    if cell > 1 && options.max_size.width.min(options.max_size.height) < options.multiple_of {
        let cause = format!("with this --texture and --mips a page's sides are multiples of {}", options.multiple_of);
        return Err(Error::of_flags(&["texture", "mips", "max-size"], format!("{cause}; raise --max-size")));
    }
    Ok(options)
}

fn page_limit(options: &Options) -> Result<PageLimit, Error> {
    let size = options.largest_page().map_err(|error| Error::usage(error.to_string()))?;
    let page = Size::new(size.width + 2 * options.border, size.height + 2 * options.border);
    if page.area() > MAX_PIXELS || page.width.max(page.height) > MAX_SIDE {
        let message = format!("--max-size {page} is beyond the limit of 16384x16384 texels a page");
        return Err(Error::of_flags(&["max-size"], message));
    }
    Ok(PageLimit { size, rotate: options.rotate })
}

fn prepare_plan(settings: &Settings, limit: PageLimit) -> PreparePlan {
    let (exporter, mut rules) = (settings.exporter(), settings.sprites.clone());
    rules.trim &= abilities::trims_by_default(settings);
    if abilities::turns_by_rule(settings) {
        rules.turn.insert(0, Rule::all(abilities::turns_by_default(settings)));
    }
    if !exporter.can(Can::Trim) {
        (rules.trim, rules.trim_rules) = (false, Vec::new());
    }
    PreparePlan {
        rules,
        limit,
        allows_blank: exporter.can(Can::Pieces),
        adds_fringe: settings.mode == Mode::Dice,
        needs_opaque: settings.textures.texture.contains(&Texture::Jpeg),
        most_pixels: (settings.mode != Mode::Rect).then_some(MOST_PIXELS_TO_COMPARE),
    }
}

fn cut_plan(settings: &Settings, limit: PageLimit, encode: &EncodePlan) -> CutPlan {
    let has_pieces = settings.exporter().can(Can::Pieces);
    let method = match settings.mode {
        Mode::Rect => CutMethod::Rect,
        // Cocos reads vertices as integers, and so may any reader of TexturePacker's files.
        Mode::Polygon => CutMethod::Polygon { vertices: settings.vertices_or_default(), whole_pixels: !has_pieces },
        Mode::Dice => CutMethod::Dice(DicePlan {
            quads: settings.dice.quads_or_default(),
            max_quads: settings.dice.max_quads_or_default(),
            least_price: if settings.dice.quads.is_some() { QUAD_IN_MEMORY } else { QUAD_WITH_MANIFEST },
            block: settings.dice.block,
            tolerance: settings.dice.tolerance.unwrap_or(0),
            effort: settings.pages.effort,
            // Premultiplying would take the colour out again, and until then it would tell equal cells apart.
            bleed: settings.paint.bleed && !encode.main().premultiply,
            grid: encode.grid(),
            keeps_clear: encode.textures.iter().all(|texture| texture.encoding(COLOR).keeps_clear(texture.premultiply)),
        }),
    };
    let extrude = settings.paint.extrude.max(ring_for_mips(settings));
    CutPlan { method, extrude, padding: settings.paint.padding, limit, could_dice: has_pieces }
}

/// The ring that filtering the last mip level reads.
fn ring_for_mips(settings: &Settings) -> u32 {
    let texel = 1 << settings.textures.mips;
    match settings.mode {
        _ if settings.textures.mips == 0 => 0,
        Mode::Rect | Mode::Dice => texel / 2,
        // Nested sprites are bled together, so no clear texel may touch two of them.
        Mode::Polygon => texel,
    }
}

fn animation_pages(settings: &Settings) -> AnimationPages {
    match settings.keep_animations_together {
        true => AnimationPages::One,
        false if settings.exporter().has_custom(Can::AnimationsOnAPage) => AnimationPages::OneIfTheyFit,
        false => AnimationPages::Any,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(change: impl FnOnce(&mut Settings)) -> Result<Plan, Error> {
        let mut settings = Settings::default();
        change(&mut settings);
        Plan::new(&settings, "out/a.json")
    }

    #[test]
    fn what_a_format_cannot_draw_is_turned_off_unless_it_was_asked_for() {
        let css = plan(|settings| settings.format = Format::Css).unwrap();
        assert!(!css.prepare.rules.trim && !css.place.options.rotate && !css.prepare.allows_blank);
        assert_eq!(css.atlases[0].output.path, Path::new("out/a.css"));

        let asked = plan(|settings| (settings.format, settings.pages.rotate) = (Format::Css, true));
        assert!(matches!(asked, Err(Error::Settings(error)) if error.flags.contains(&"rotate")));
    }

    #[test]
    fn blocks_and_mip_levels_settle_the_grid_and_the_ring() {
        for (mode, ring) in [(Mode::Rect, 2), (Mode::Polygon, 4), (Mode::Dice, 2)] {
            let plan =
                plan(|it| (it.mode, it.textures.texture, it.textures.mips) = (mode, vec![Texture::Bc7], 2)).unwrap();
            assert_eq!((plan.place.grid.side, plan.place.options.multiple_of, plan.cut.extrude), (16, 16, ring));
        }
        assert_eq!(plan(|settings| settings.textures.mips = 2).unwrap().paint.stored_mips, 0);
    }
}
