use marquetry_atlas::Atlas;
use marquetry_layout::Size;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, ImportSettings, Mode, Rule, Settings};

/// The settings that change what a sprite should look like. They travel in the manifest, so `verify` needs no flags.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Recipe {
    cell: Vec<CellRule>,
    pub(super) trim_threshold: u8,
    pub(super) hit_threshold: u8,
    pub(super) tolerance: u8,
    /// Whether the atlas is exact under bilinear filtering too.
    pub(super) bilinear: bool,
}

#[derive(Serialize, Deserialize)]
struct CellRule {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    glob: Option<String>,
    size: [u32; 2],
}

impl Recipe {
    pub(crate) fn of(settings: &Settings) -> Self {
        let cell = settings.import.cell.iter();
        let cell = cell
            .map(|rule| CellRule { glob: rule.glob().map(Into::into), size: [rule.value.width, rule.value.height] });
        Self {
            cell: cell.collect(),
            trim_threshold: if settings.sprites.trim { settings.sprites.trim_threshold } else { 0 },
            hit_threshold: settings.sprites.hit_threshold,
            tolerance: settings.dice.tolerance.unwrap_or(0),
            bilinear: settings.mode == Mode::Dice,
        }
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

    pub(super) fn import_settings(&self) -> Result<ImportSettings, Error> {
        let cell = self.cell.iter().map(|CellRule { glob, size }| {
            let size = Size::new(size[0], size[1]);
            glob.as_ref().map_or(Ok(Rule::all(size)), |glob| Rule::matching(glob, size))
        });
        Ok(ImportSettings { cell: cell.collect::<Result<_, _>>()?, sequences: false, ..ImportSettings::default() })
    }
}
