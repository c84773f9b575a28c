//! What a manifest records of how it was packed, so that `verify` needs no flags.

use clap::ValueEnum;
use marquetry_atlas::{Atlas, Borders};
use marquetry_layout::Size;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{CutMethod, Plan, Scale};
use crate::{
    export::{Format, Wrap},
    model::Error,
    settings::{
        ImportSettings, LayerSettings, Pivot, Rule, SCALE_FACTORS, ScaleFilter, SpriteNameSettings, SpriteSettings,
        WorkFormat,
    },
};

/// A manifest with no revision has none of the fields from `format` on, so there their absence does not mean a default.
const REVISION: u32 = 1;

/// The settings that decide what an atlas should hold.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct VerifySettings {
    exclude: Vec<Option<String>>,
    cell: Vec<CellRule>,
    cell_margin: Vec<PixelsRule>,
    cell_spacing: Vec<PixelsRule>,
    read: Vec<WorkFormat>,
    layer_folder: Vec<Option<String>>,
    keep_extensions: bool,
    no_markup: bool,
    layer: Vec<LayerRule>,
    only_layers: Vec<String>,
    split_layers: bool,
    split_slices: bool,
    look: Vec<String>,
    no_looks: bool,
    map: Vec<String>,
    pub(crate) scale: Option<f64>,
    scale_filter: ScaleFilter,
    no_trim: bool,
    trim: Vec<TrimRule>,
    trim_threshold: u8,
    hit_threshold: u8,
    pub(crate) tolerance: u8,
    /// Whether the atlas is diced, and so exact under bilinear filtering too.
    pub(crate) bilinear: bool,
    /// The side of the cells through whose middles it is diced, or 0 if it is cut through those of pixels.
    pub(crate) dice_grid: u32,
    #[serde(flatten)]
    pub(crate) loss: LossRecord,

    revision: u32,
    /// The name of the format, unless it is Marquetry's own.
    format: Option<String>,
    fps: Vec<FpsRule>,
    no_sequences: bool,
    animate: Vec<AnimateRule>,
    pivot: Vec<PivotRule>,
    borders: Vec<BordersRule>,
    hit_mask: bool,
    /// As it was applied, which `--mips` may have made more than the flag.
    pub(crate) extrude: u32,
    pub(crate) no_bleed: bool,
    pub(crate) mips: u8,
    /// As libGDX spells it, in a format that has a place for it.
    filter: Option<String>,
    wrap: Wrap,
    no_indexes: bool,
    folder_names: bool,
    rename: Vec<String>,
    prefix: Option<String>,
    trim_margin: u32,
    content_padding: Vec<BordersRule>,
}

/// What is recorded of one encoding of the pages, once they are encoded.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct LossRecord {
    /// A digest of each sprite's pixels, in the sprites' order, which tells a changed source from an encoder's error.
    pub(crate) digests: String,
    /// The most that encoding changed any texel of a page.
    pub(crate) page_error: u8,
    /// The most that encoding changed any texel of each mip level below the page.
    pub(crate) mip_errors: Vec<u8>,
    /// Whether `--allow-seams` was needed.
    pub(crate) has_seams: bool,
    /// The same record for each alternative encoding, with what [`AlternativeRecord`] adds.
    ///
    /// [`AlternativeRecord`]: crate::export::AlternativeRecord
    pub(crate) alternatives: Vec<Value>,
}

impl LossRecord {
    /// The fields that differ from their defaults.
    pub(crate) fn into_json(self) -> Map<String, Value> {
        VerifySettings { loss: self, ..VerifySettings::default() }.to_json()
    }
}

#[derive(Serialize, Deserialize)]
struct CellRule {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    glob: Option<String>,
    size: [u32; 2],
}

#[derive(Serialize, Deserialize)]
struct PixelsRule {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    glob: Option<String>,
    pixels: u16,
}

#[derive(Serialize, Deserialize)]
struct AnimateRule {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    glob: Option<String>,
    animate: bool,
}

#[derive(Serialize, Deserialize)]
struct LayerRule {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    glob: Option<String>,
    role: String,
}

#[derive(Serialize, Deserialize)]
struct TrimRule {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    glob: Option<String>,
    trim: bool,
}

#[derive(Serialize, Deserialize)]
struct FpsRule {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    glob: Option<String>,
    fps: f32,
}

#[derive(Serialize, Deserialize)]
struct PivotRule {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    glob: Option<String>,
    at: [f32; 2],
    /// Whether `at` is in pixels, and not in fractions of the canvas.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pixels: bool,
}

#[derive(Serialize, Deserialize)]
struct BordersRule {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    glob: Option<String>,
    borders: Borders,
}

impl VerifySettings {
    pub(crate) fn of(plan: &Plan, scale: Option<Scale>) -> Self {
        let (import, sprites) = (&plan.import.settings, &plan.prepare.rules);
        let dicing = if let CutMethod::Dice(dicing) = plan.cut.method { Some(dicing) } else { None };
        let (filter, wrap) = plan.libgdx.sampling_of("");
        let pivot = |glob, pivot: &Pivot| match *pivot {
            Pivot::Fraction(at) => PivotRule { glob, at, pixels: false },
            Pivot::Pixels(at) => PivotRule { glob, at, pixels: true },
        };
        Self {
            exclude: recorded(&import.exclude, |glob, ()| glob),
            cell: recorded(&import.cell, |glob, size| CellRule { glob, size: [size.width, size.height] }),
            cell_margin: recorded(&import.cell_margin, |glob, &it| PixelsRule { glob, pixels: it as u16 }),
            cell_spacing: recorded(&import.cell_spacing, |glob, &it| PixelsRule { glob, pixels: it as u16 }),
            read: import.read.clone(),
            layer_folder: recorded(&import.layer_folder, |glob, ()| glob),
            keep_extensions: import.keep_extensions,
            no_markup: !import.layers.markup,
            layer: recorded(&import.layers.layer, |glob, role| LayerRule { glob, role: role.to_string() }),
            only_layers: import.layers.only_layers.clone(),
            split_layers: import.layers.split_layers,
            split_slices: import.layers.split_slices,
            look: import.layers.look.iter().map(ToString::to_string).collect(),
            no_looks: !import.layers.looks,
            map: import.layers.map.iter().map(ToString::to_string).collect(),
            scale: scale.map(|scale| scale.factor),
            scale_filter: scale.map(|scale| scale.filter).unwrap_or_default(),
            no_trim: !sprites.trim,
            trim: recorded(&sprites.trim_rules, |glob, &trim| TrimRule { glob, trim }),
            trim_threshold: if sprites.trim { sprites.trim_threshold } else { 0 },
            hit_threshold: sprites.hit_threshold,
            tolerance: dicing.map_or(0, |dicing| dicing.tolerance),
            bilinear: dicing.is_some(),
            dice_grid: dicing.map(|dicing| dicing.grid.side).filter(|&side| side > 1).unwrap_or(0),
            loss: LossRecord::default(),
            revision: REVISION,
            format: (!plan.exporter().holds_everything()).then(|| plan.exporter().name.into()),
            fps: recorded(&import.fps, |glob, &fps| FpsRule { glob, fps }),
            no_sequences: !import.sequences,
            animate: recorded(&import.animate, |glob, &animate| AnimateRule { glob, animate }),
            pivot: recorded(&sprites.pivot, pivot),
            borders: recorded(&sprites.borders, |glob, &borders| BordersRule { glob, borders }),
            hit_mask: sprites.hit_mask,
            extrude: plan.cut.extrude,
            no_bleed: !plan.paint.bleed,
            mips: plan.encode.mips,
            filter: filter.map(|filter| filter.to_string()),
            wrap,
            no_indexes: !plan.libgdx.indexes,
            folder_names: import.names.folder_names,
            rename: import.names.rename.iter().map(ToString::to_string).collect(),
            prefix: import.names.prefix.clone(),
            trim_margin: sprites.trim_margin,
            content_padding: recorded(&sprites.content_padding, |glob, &borders| BordersRule { glob, borders }),
        }
    }

    pub(crate) fn from_atlas(atlas: &Atlas) -> serde_json::Result<Self> {
        Self::deserialize(&atlas.settings)
    }

    /// The fields that differ from their defaults.
    pub(crate) fn to_json(&self) -> Map<String, Value> {
        let (mut fields, defaults) = (self.fields(), Self::default().fields());
        fields.retain(|key, value| defaults.get(key) != Some(value));
        fields
    }

    fn fields(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(fields)) => fields,
            _ => Map::new(),
        }
    }

    /// Whether the rules for pivots, borders and timing, and the paint settings, are among these.
    pub(crate) fn is_complete(&self) -> bool {
        self.revision >= REVISION
    }

    /// The flags whose values are not the same in `other`.
    pub(crate) fn flags_unlike(&self, other: &Self) -> Vec<String> {
        let theirs = other.fields();
        let unlike = self.fields().into_iter().filter(|(key, value)| theirs.get(key) != Some(value));
        unlike.map(|(key, _)| if key == "bilinear" { "mode".into() } else { key }).collect()
    }

    pub(crate) fn format(&self) -> Option<Format> {
        Format::from_str(self.format.as_ref()?, false).ok()
    }

    pub(crate) fn scaling(&self) -> Result<Option<Scale>, Error> {
        match self.scale {
            Some(factor) if !SCALE_FACTORS.contains(&factor) => Err(Error::usage(format!("a scale of {factor}"))),
            scale => Ok(scale.map(|factor| Scale { factor, filter: self.scale_filter })),
        }
    }

    pub(crate) fn sprite_settings(&self) -> Result<SpriteSettings, Error> {
        let trim = self.trim.iter().map(|TrimRule { glob, trim }| rule(glob, *trim));
        let pivot = self.pivot.iter().map(|&PivotRule { ref glob, at, pixels }| {
            rule(glob, if pixels { Pivot::Pixels(at) } else { Pivot::Fraction(at) })
        });
        let insets =
            |rules: &[BordersRule]| rules.iter().map(|it| rule(&it.glob, it.borders)).collect::<Result<_, _>>();
        Ok(SpriteSettings {
            trim: !self.no_trim,
            trim_rules: trim.collect::<Result<_, _>>()?,
            trim_threshold: self.trim_threshold,
            pivot: pivot.collect::<Result<_, _>>()?,
            borders: insets(&self.borders)?,
            content_padding: insets(&self.content_padding)?,
            trim_margin: self.trim_margin,
            turn: Vec::new(),
            hit_mask: self.hit_mask,
            hit_threshold: self.hit_threshold,
        })
    }

    pub(crate) fn import_settings(&self) -> Result<ImportSettings, Error> {
        let cell = self.cell.iter().map(|CellRule { glob, size }| match *size {
            [width @ 1..=u32::MAX, height @ 1..=u32::MAX] => rule(glob, Size::new(width, height)),
            _ => Err(Error::usage("an empty cell".into())),
        });
        let fps = self.fps.iter().map(|FpsRule { glob, fps }| match (0.001..=1000.0).contains(fps) {
            true => rule(glob, *fps),
            false => Err(Error::usage(format!("{fps} frames a second"))),
        });
        let layer = self.layer.iter().map(|LayerRule { glob, role }| rule(glob, role.parse()?));
        let layers = LayerSettings {
            markup: !self.no_markup,
            layer: layer.collect::<Result<_, _>>()?,
            only_layers: self.only_layers.clone(),
            split_layers: self.split_layers,
            split_slices: self.split_slices,
            look: self.look.iter().map(|look| look.parse()).collect::<Result<_, _>>().map_err(Error::usage)?,
            looks: !self.no_looks,
            map: self.map.iter().map(|map| map.parse()).collect::<Result<_, _>>()?,
        };
        let rename = self.rename.iter().map(|rule| rule.parse()).collect::<Result<_, _>>().map_err(Error::usage)?;
        let pixels =
            |rules: &[PixelsRule]| rules.iter().map(|it| rule(&it.glob, it.pixels.into())).collect::<Result<_, _>>();
        Ok(ImportSettings {
            names: SpriteNameSettings { folder_names: self.folder_names, rename, prefix: self.prefix.clone() },
            exclude: self.exclude.iter().map(|glob| rule(glob, ())).collect::<Result<_, _>>()?,
            read: self.read.clone(),
            layer_folder: self.layer_folder.iter().map(|glob| rule(glob, ())).collect::<Result<_, _>>()?,
            cell: cell.collect::<Result<_, _>>()?,
            cell_margin: pixels(&self.cell_margin)?,
            cell_spacing: pixels(&self.cell_spacing)?,
            animate: self.animate.iter().map(|it| rule(&it.glob, it.animate)).collect::<Result<_, _>>()?,
            keep_extensions: self.keep_extensions,
            fps: fps.collect::<Result<_, _>>()?,
            sequences: !self.no_sequences,
            layers,
        })
    }
}

fn recorded<T, R>(rules: &[Rule<T>], record: impl Fn(Option<String>, &T) -> R) -> Vec<R> {
    rules.iter().map(|rule| record(rule.glob().map(Into::into), &rule.value)).collect()
}

fn rule<T>(glob: &Option<String>, value: T) -> Result<Rule<T>, Error> {
    match glob {
        Some(glob) => Rule::matching(glob, value),
        None => Ok(Rule::all(value)),
    }
}
