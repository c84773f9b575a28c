//! Every choice that a user has. A field is also the flag of the same name, and its comment is the flag's help.

mod bake;
mod dice;
mod import;
mod layers;
mod libgdx;
mod looks;
mod names;
mod pages;
mod rule;
mod scales;
mod shape;
mod sprites;
mod texture;
mod values;

use std::path::Path;

pub use bake::{BakeSettings, ModelTexture};
use clap::{ArgAction, ArgMatches, Args, ValueEnum, parser::ValueSource};
pub use dice::DiceSettings;
pub use import::{ImportSettings, WorkFormat};
pub use layers::{LayerSettings, MapName, MapSource, Role};
pub use libgdx::LibgdxSettings;
pub use looks::ListedLook;
pub use names::{FileNameSettings, Rename, SpriteNameSettings};
pub use pages::{PageAssignment, PageSettings};
pub use rule::Rule;
pub(crate) use scales::SCALE_FACTORS;
pub use scales::{ScaleFilter, VariantSettings};
pub(crate) use shape::ValueShape;
pub use sprites::SpriteSettings;
pub use texture::TextureSettings;
pub use values::Pivot;

use crate::{
    export::{Can, Exporter, Format, Template, exporter_of},
    model::Error,
};

/// The widest padding or extrusion.
const MAX_MARGIN: u32 = 1024;

/// How to pack an atlas.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How sprites are cut into pieces
    #[arg(long, value_enum, default_value_t)]
    pub mode: Mode,

    /// The kind of manifest to write, unless the output's extension implies it
    #[arg(long, value_enum, default_value_t, value_name = "NAME")]
    pub format: Format,

    /// Write the manifest, or a file beside it, from a template: love, c, typescript or a file of your own
    #[arg(long = "template", value_name = "FILE", value_parser = values::template())]
    pub templates: Vec<Template>,

    /// How files become sprites and animations.
    #[command(flatten, next_help_heading = "Import")]
    pub import: ImportSettings,

    /// What is kept of each sprite, and what is said about it.
    #[command(flatten, next_help_heading = "Sprites")]
    pub sprites: SpriteSettings,

    /// The sizes at which the atlas is written.
    #[command(flatten, next_help_heading = "Scales")]
    pub variants: VariantSettings,

    /// The pages, and how places on them are found.
    #[command(flatten, next_help_heading = "Pages")]
    pub pages: PageSettings,

    /// Which sprites share pages, and what a page has beside its sprites.
    #[command(flatten)]
    pub assignment: PageAssignment,

    /// Keep all frames of an animation on one page
    #[arg(long)]
    pub keep_animations_together: bool,

    /// Keep sprites where the earlier output has them, for small patches
    #[arg(long)]
    pub stable: bool,

    /// What goes between and under the sprites.
    #[command(flatten, next_help_heading = "Paint")]
    pub paint: PaintSettings,

    /// How pages are stored.
    #[command(flatten, next_help_heading = "Textures")]
    pub textures: TextureSettings,

    /// The names of the pages and of the scales.
    #[command(flatten, next_help_heading = "File names")]
    pub file_names: FileNameSettings,

    /// What only the atlases of libGDX and Spine state.
    #[command(flatten, next_help_heading = "libGDX and Spine")]
    pub libgdx: LibgdxSettings,

    /// How dice mode cuts.
    #[command(flatten, next_help_heading = "Dice mode")]
    pub dice: DiceSettings,

    /// The mean number of vertices that a sprite may take. More save more texels and overdraw [default: 16]
    #[arg(long, value_name = "N", help_heading = "Polygon mode")]
    pub vertices: Option<u32>,
}

impl Settings {
    pub(crate) fn exporter(&self) -> Exporter<'_> {
        exporter_of(self.format, &self.templates)
    }

    /// Takes the format that the output's extension implies, unless the parsed flags name one, or name a template that
    /// may write the manifest.
    pub fn imply_format(&mut self, flags: &ArgMatches, output: &Path) {
        let has_template = self.templates.iter().any(|it| it.file().is_some() || it.exporter().is_some());
        if flags.value_source("format") == Some(ValueSource::DefaultValue) && !has_template {
            self.format = Format::of_output(output).unwrap_or(self.format);
        }
    }

    pub(crate) fn vertices_or_default(&self) -> u32 {
        self.vertices.unwrap_or(16)
    }

    /// The same settings in another mode, with that mode's defaults.
    #[cfg(feature = "unstable-studio")]
    pub(crate) fn in_mode(&self, mode: Mode) -> Self {
        if mode == self.mode {
            self.clone()
        } else {
            Self { mode, dice: DiceSettings::default(), vertices: None, ..self.clone() }
        }
    }

    /// Fails on values that are out of range, and on flags that need another.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let refuse = |flags: &[&'static str], message: &str| Err(Error::of_flags(flags, message.into()));
        self.textures.check()?;
        if self.import.layers.split_layers && !self.import.layers.look.is_empty() {
            return refuse(
                &["look", "split-layers"],
                "--look draws layers together, and --split-layers apart; drop one",
            );
        }
        if self.import.cell.is_empty() && !(self.import.cell_margin.is_empty() && self.import.cell_spacing.is_empty()) {
            return refuse(&["cell-margin", "cell-spacing"], "--cell-margin and --cell-spacing need --cell");
        }
        if self.paint.padding.max(self.paint.extrude) > MAX_MARGIN {
            return refuse(&["padding", "extrude"], &format!("--padding and --extrude may be at most {MAX_MARGIN}"));
        }
        if self.mode != Mode::Dice && self.dice != DiceSettings::default() {
            return refuse(
                &["quads", "max-quads", "block", "tolerance"],
                "--quads, --max-quads, --block and --tolerance need --mode dice",
            );
        }
        if self.vertices.is_some_and(|vertices| self.mode != Mode::Polygon || vertices < 4) {
            return refuse(&["vertices"], "--vertices needs --mode polygon, and a number from 4 up");
        }
        if [self.dice.quads, self.dice.max_quads, self.dice.block].contains(&Some(0)) {
            return refuse(&["quads", "max-quads", "block"], "--quads, --max-quads and --block must be above zero");
        }
        if self.stable && self.exporter().has_custom(Can::FromTemplate) {
            let cause = format!("{} is not read back", self.exporter().flag());
            return refuse(
                &["stable"],
                &format!("--stable takes the places from the earlier manifest, and {cause}; drop one"),
            );
        }
        if self.sprites.trim_margin.max(self.assignment.page_border) > MAX_MARGIN {
            let message = format!("--trim-margin and --page-border may be at most {MAX_MARGIN}");
            return refuse(&["trim-margin", "page-border"], &message);
        }
        if self.assignment.fixed_size && self.pages.max_size.is_none() {
            return refuse(&["fixed-size"], "--fixed-size needs --max-size, which is then the size of every page");
        }
        self.variants.check()?;
        self.file_names.check(&self.variants.scales)?;
        match self.import.fps.iter().find(|rule| !(0.001..=1000.0).contains(&rule.value)) {
            Some(rule) => refuse(&["fps"], &format!("--fps {} is not between 0.001 and 1000", rule.value)),
            None => Ok(()),
        }
    }
}

/// A way of cutting sprites into pieces.
#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// One trimmed rectangle a sprite, which every engine can draw
    #[default]
    Rect,
    /// A mesh round each sprite, with outlines nested. For irregular art, and less overdraw
    Polygon,
    /// Many rectangles a sprite, with what repeats stored once. The fewest texels, above all for character variants
    Dice,
}

/// What goes between and under the sprites.
#[derive(Args, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PaintSettings {
    /// Clear texels between sprites. The whole gap is padding + 2 x extrude
    #[arg(long, value_name = "N", default_value_t = Self::default().padding)]
    pub padding: u32,

    /// How far to repeat a canvas's edge outward, against seams between tiles
    #[arg(long, value_name = "N", default_value_t = Self::default().extrude)]
    pub extrude: u32,

    /// Whether transparent texels take the colour of visible ones nearby, against dark fringes.
    #[arg(long = "no-bleed", action = ArgAction::SetFalse, help = "Leave transparent texels black")]
    pub bleed: bool,

    /// Store colour multiplied by alpha
    #[arg(long)]
    pub premultiply: bool,
}

impl Default for PaintSettings {
    fn default() -> Self {
        Self { padding: 0, extrude: 1, bleed: true, premultiply: false }
    }
}
