//! The part of a plan that each stage gets.

use marquetry_layout::{Effort, Options};

use crate::{
    model::{Error, Grid, NORMAL, PageLimit},
    settings::{ImportSettings, Rule, ScaleFilter, SpriteSettings},
};

#[derive(Clone)]
pub(crate) struct ImportPlan {
    pub(crate) settings: ImportSettings,
    /// The globs of `--only-layers`.
    pub(crate) only_layers: Vec<Rule<()>>,
    /// Whether a nine-patch's axis with no guide gets the borders `0,size`, as libGDX expects, and not `0,0`.
    pub(crate) unguided_axis_is_border: bool,
    pub(crate) fingerprints: FingerprintScope,
}

impl ImportPlan {
    pub(crate) fn new(settings: ImportSettings) -> Result<Self, Error> {
        let only_layers = settings.layers.only_layers.iter().map(|glob| Rule::matching(glob, ()));
        let only_layers = only_layers.collect::<Result<_, _>>()?;
        Ok(Self { settings, only_layers, unguided_axis_is_border: false, fingerprints: FingerprintScope::Marked })
    }

    /// The same plan for an editor, or for `inspect`.
    pub(crate) fn for_editing(self) -> Self {
        Self { fingerprints: FingerprintScope::All, ..self }
    }
}

/// Which frames get a fingerprint, by which a markup file knows them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FingerprintScope {
    /// The frames that have a markup file, as applying it needs.
    Marked,
    /// All, so that an editor can give any of them a markup file. What the user has yet to settle, such as marks that
    /// have lost their frame, is then a note and no error, since the editor is where to settle it.
    All,
}

/// The size of one atlas, relative to its sources.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    pub(crate) factor: f64,
    pub(crate) filter: ScaleFilter,
}

pub(crate) struct PreparePlan {
    /// The user's rules, with trimming turned off if the format cannot draw trimmed sprites.
    pub(crate) rules: SpriteSettings,
    pub(crate) limit: PageLimit,
    /// Whether a blank sprite may have no piece. In other engines' formats it is one clear texel.
    pub(crate) allows_blank: bool,
    /// Whether sprites will be cut into several pieces, and so need a fringe and need not fit on a page.
    pub(crate) adds_fringe: bool,
    /// Whether a page will be JPEG, which has no alpha.
    pub(crate) needs_opaque: bool,
    /// The most pixels that the distinct pictures may have, if cutting holds them all in memory.
    pub(crate) most_pixels: Option<u64>,
}

pub(crate) struct CutPlan {
    pub(crate) method: CutMethod,
    /// The width of the ring, which `--mips` may have made more than `--extrude`.
    pub(crate) extrude: u32,
    pub(crate) padding: u32,
    pub(crate) limit: PageLimit,
    /// Whether the format could draw diced sprites, so that dicing is worth suggesting.
    pub(crate) could_dice: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum CutMethod {
    Rect,
    Polygon {
        /// The mean number of vertices that a sprite may take.
        vertices: u32,
        whole_pixels: bool,
    },
    Dice(DicePlan),
}

/// See [`DiceSettings`](crate::DiceSettings).
#[derive(Clone, Copy)]
pub(crate) struct DicePlan {
    pub(crate) quads: u32,
    pub(crate) max_quads: u32,
    /// A quad that saves fewer texels than this is not made.
    pub(crate) least_price: f32,
    pub(crate) block: Option<u32>,
    pub(crate) tolerance: u8,
    pub(crate) effort: Effort,
    pub(crate) bleed: bool,
    /// On a grid of more than a texel, sprites are cut through the middles of its cells.
    pub(crate) grid: Grid,
    /// Whether every encoding keeps each clear texel exactly clear, even in a block that shows something.
    pub(crate) keeps_clear: bool,
}

#[derive(Clone)]
pub(crate) struct PlacePlan {
    /// The rules for pages, measured in texels and not yet in cells of the grid.
    pub(crate) options: Options,
    pub(crate) limit: PageLimit,
    pub(crate) grid: Grid,
    /// The quarters clockwise by which a turned rectangle is turned.
    pub(crate) quarters: u8,
    pub(crate) animations: AnimationPages,
    /// Whether every page is as large as it may be.
    pub(crate) has_fixed_size: bool,
}

/// How many pages the frames of one animation may lie on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AnimationPages {
    Any,
    OneIfTheyFit,
    One,
}

#[derive(Clone, Copy)]
pub(crate) struct PaintPlan {
    pub(crate) bleed: bool,
    pub(crate) premultiply: bool,
    pub(crate) grid: Grid,
    /// How many mip levels below the page its file holds.
    pub(crate) stored_mips: u8,
}

impl PaintPlan {
    /// Shaders read a normal whatever its alpha, so normal maps never are premultiplied.
    pub(crate) fn premultiplies(&self, map: &str) -> bool {
        self.premultiply && map != NORMAL
    }
}
