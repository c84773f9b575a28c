use clap::{ArgAction, Args, ValueEnum};
use marquetry_layout::Size;
use serde::{Deserialize, Serialize};

use super::{LayerSettings, Rule, SpriteNameSettings, values};

/// How files become sprites and animations.
#[derive(Args, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImportSettings {
    /// Leave out the files that match by their name, with or without its extension, or by a folder above them
    #[arg(long, value_name = "GLOB", value_parser = Rule::names)]
    pub exclude: Vec<Rule<()>>,

    /// Also read the files of these kinds in folders, where they are otherwise taken for the work files behind the art
    #[arg(long, value_enum, value_name = "KIND", value_delimiter = ',', action = ArgAction::Set, ignore_case = true)]
    pub read: Vec<WorkFormat>,

    /// Take the images of each matching folder for the layers of one picture, and those of its folders for alternatives
    #[arg(long, value_name = "GLOB", value_parser = Rule::names)]
    pub layer_folder: Vec<Rule<()>>,

    /// Cut sheets into cells of this size, named SHEET/0, SHEET/1 ... row by row
    #[arg(long, value_name = "[GLOB=]WxH", value_parser = Rule::parser(values::size))]
    pub cell: Vec<Rule<Size>>,

    /// The pixels between a sheet's edge and its cells [default: 0]
    #[arg(long, value_name = "[GLOB=]N", value_parser = Rule::parser(values::pixels))]
    pub cell_margin: Vec<Rule<u32>>,

    /// The pixels between two cells of a sheet [default: 0]
    #[arg(long, value_name = "[GLOB=]N", value_parser = Rule::parser(values::pixels))]
    pub cell_spacing: Vec<Rule<u32>>,

    /// Whether numbered files or cells are an animation: true or false. A rule that matches counts for more than --no-sequences
    #[arg(long, value_name = "[GLOB=]BOOL", value_parser = Rule::parser(values::truth))]
    pub animate: Vec<Rule<bool>>,

    /// The frames a second of numbered files and of cells [default: 12]
    #[arg(long, value_name = "[GLOB=]N", value_parser = Rule::parser(values::number))]
    pub fps: Vec<Rule<f32>>,

    /// Keep the file's extension in a still image's name, as in hero.png
    #[arg(long)]
    pub keep_extensions: bool,

    /// How paths become names.
    #[command(flatten)]
    pub names: SpriteNameSettings,

    /// Whether numbered files and cells become animations.
    #[arg(long = "no-sequences", action = ArgAction::SetFalse, help = "Make no animations of numbered files or cells")]
    pub sequences: bool,

    /// What the layers of layered sources are taken for, and which further maps there are.
    #[command(flatten, next_help_heading = "Layers and maps")]
    pub layers: LayerSettings,
}

/// A format in which artists work, so that a folder often holds such a file beside the image that was exported from it.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum WorkFormat {
    /// Photoshop's PSD and PSB
    #[value(alias = "psb")]
    Psd,
    /// Vector art, drawn anew at each scale
    Svg,
}

impl ImportSettings {
    /// Reads the size of a [`cell`](Self::cell) as the flag does, from `WxH`.
    pub fn parse_cell(text: &str) -> Result<Size, String> {
        values::size(text)
    }

    /// Whether numbered files or cells become an animation. `names` are its own and those of its frames.
    pub(crate) fn animates(&self, names: &[&str]) -> bool {
        Rule::find_any(&self.animate, names).unwrap_or(self.sequences)
    }
}

impl Default for ImportSettings {
    fn default() -> Self {
        Self {
            exclude: Vec::new(),
            read: Vec::new(),
            layer_folder: Vec::new(),
            cell: Vec::new(),
            cell_margin: Vec::new(),
            cell_spacing: Vec::new(),
            animate: Vec::new(),
            fps: Vec::new(),
            keep_extensions: false,
            names: SpriteNameSettings::default(),
            sequences: true,
            layers: LayerSettings::default(),
        }
    }
}
