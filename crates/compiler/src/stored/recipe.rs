use marquetry_atlas::Atlas;
use marquetry_layout::Size;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    Error, ImportSettings, LayerSettings, Mode, Rule, ScaleFilter, Settings,
    scaling::{FACTORS, Scaling},
};

/// The settings that change what a sprite should look like. They travel in the manifest, so `verify` needs no flags.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Recipe {
    exclude: Vec<Option<String>>,
    cell: Vec<CellRule>,
    keep_extensions: bool,
    no_markup: bool,
    layer: Vec<LayerRule>,
    only_layers: Vec<String>,
    split_layers: bool,
    map: Vec<String>,
    pub(super) scale: Option<f64>,
    pub(super) scale_filter: ScaleFilter,
    pub(super) no_trim: bool,
    trim: Vec<TrimRule>,
    pub(super) trim_threshold: u8,
    pub(super) hit_threshold: u8,
    pub(super) tolerance: u8,
    /// Whether the atlas is exact under bilinear filtering too.
    pub(super) bilinear: bool,
    /// For lossy pages, the most that encoding changed any texel.
    pub(super) page_error: u8,
    /// For lossy pages, a digest of each sprite's pixels, in the sprites' order.
    pub(super) digests: String,
}

#[derive(Serialize, Deserialize)]
struct CellRule {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    glob: Option<String>,
    size: [u32; 2],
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

impl Recipe {
    pub(crate) fn of(settings: &Settings) -> Self {
        let cell = settings.import.cell.iter();
        let cell = cell
            .map(|rule| CellRule { glob: rule.glob().map(Into::into), size: [rule.value.width, rule.value.height] });
        let layers = &settings.import.layers;
        let layer = layers
            .layer
            .iter()
            .map(|rule| LayerRule { glob: rule.glob().map(Into::into), role: rule.value.to_string() });
        let trim = settings.sprites.trim_rules.iter();
        let trim = trim.map(|rule| TrimRule { glob: rule.glob().map(Into::into), trim: rule.value });
        Self {
            exclude: settings.import.exclude.iter().map(|rule| rule.glob().map(Into::into)).collect(),
            cell: cell.collect(),
            keep_extensions: settings.import.keep_extensions,
            no_markup: !layers.markup,
            layer: layer.collect(),
            only_layers: layers.only_layers.clone(),
            split_layers: layers.split_layers,
            map: layers.map.iter().map(ToString::to_string).collect(),
            scale: Scaling::of(settings).map(|scaling| scaling.factor),
            scale_filter: Scaling::of(settings).map(|scaling| scaling.filter).unwrap_or_default(),
            no_trim: !settings.sprites.trim,
            trim: trim.collect(),
            trim_threshold: if settings.sprites.trim { settings.sprites.trim_threshold } else { 0 },
            hit_threshold: settings.sprites.hit_threshold,
            tolerance: settings.dice.tolerance.unwrap_or(0),
            bilinear: settings.mode == Mode::Dice,
            ..Self::default()
        }
    }

    /// The part that is known only once the pages are encoded.
    pub(crate) fn of_loss(digests: String, page_error: u8) -> Self {
        Self { digests, page_error, ..Self::default() }
    }

    pub(super) fn from_atlas(atlas: &Atlas) -> serde_json::Result<Self> {
        Self::deserialize(&atlas.settings)
    }

    /// Only what differs from the defaults.
    pub(crate) fn into_json(self) -> Map<String, Value> {
        let [mut fields, defaults] = [self, Self::default()].map(|recipe| match serde_json::to_value(recipe) {
            Ok(Value::Object(fields)) => fields,
            _ => Map::new(),
        });
        fields.retain(|key, value| defaults.get(key) != Some(value));
        fields
    }

    pub(super) fn scaling(&self) -> Result<Option<Scaling>, String> {
        match self.scale {
            Some(factor) if !FACTORS.contains(&factor) => Err(format!("a scale of {factor}")),
            scale => Ok(scale.map(|factor| Scaling { factor, filter: self.scale_filter })),
        }
    }

    pub(super) fn trim_rules(&self) -> Result<Vec<Rule<bool>>, Error> {
        self.trim.iter().map(|TrimRule { glob, trim }| rule(glob, *trim)).collect()
    }

    pub(super) fn import_settings(&self) -> Result<ImportSettings, Error> {
        let cell = self.cell.iter().map(|CellRule { glob, size }| rule(glob, Size::new(size[0], size[1])));
        let layer = self.layer.iter().map(|LayerRule { glob, role }| rule(glob, role.parse()?));
        let layers = LayerSettings {
            markup: !self.no_markup,
            layer: layer.collect::<Result<_, _>>()?,
            only_layers: self.only_layers.clone(),
            split_layers: self.split_layers,
            map: self.map.iter().map(|map| map.parse()).collect::<Result<_, _>>()?,
        };
        Ok(ImportSettings {
            exclude: self.exclude.iter().map(|glob| rule(glob, ())).collect::<Result<_, _>>()?,
            cell: cell.collect::<Result<_, _>>()?,
            keep_extensions: self.keep_extensions,
            fps: Vec::new(),
            sequences: false,
            layers,
        })
    }
}

fn rule<T>(glob: &Option<String>, value: T) -> Result<Rule<T>, Error> {
    match glob {
        Some(glob) => Rule::matching(glob, value),
        None => Ok(Rule::all(value)),
    }
}
