use std::{fmt, str::FromStr};

use clap::{ArgAction, Args};

use super::{ListedLook, Rule};
use crate::model::{COLOR, Error, USUAL_MAPS};

/// What the layers of layered sources are taken for, and which further maps there are.
#[derive(Args, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerSettings {
    /// Whether layers' names, cels' texts and slices have a meaning.
    #[arg(
        long = "no-markup",
        action = ArgAction::SetFalse,
        help = "Give layers' names, cels' texts and slices no meaning: what is visible is colour"
    )]
    pub markup: bool,

    /// Take matching layers for color, skip, box, point, pivot, normal, emission, specular or map:NAME
    #[arg(long, value_name = "GLOB=ROLE", value_parser = Rule::parser(parsed::<Role>))]
    pub layer: Vec<Rule<Role>>,

    /// Draw only the colour layers that match, hidden or not
    #[arg(long, value_name = "GLOB")]
    pub only_layers: Vec<String>,

    /// Make separate sprites and animations of each colour layer, as FILE/LAYER/0 and FILE/LAYER/TAG
    #[arg(long)]
    pub split_layers: bool,

    /// Make a sprite of each slice of an Aseprite file, with the slice's pivot and borders, as FILE/SLICE
    #[arg(long)]
    pub split_slices: bool,

    /// Make this look, and only those that are listed: the layers to show, and after a - those to hide
    #[arg(long, value_name = "[FILE:]NAME=LAYER,...")]
    pub look: Vec<ListedLook>,

    /// Whether layer comps, and a `*` or `!` before a layer's name, give looks.
    #[arg(
        long = "no-looks",
        action = ArgAction::SetFalse,
        help = "Draw layers as they were saved, whatever their comps and a * or ! before their names say"
    )]
    pub looks: bool,

    /// A further map, from layers with NAME in their name, and from files that end in SUFFIX, as in normal=_n
    #[arg(long, value_name = "NAME[=SUFFIX]", value_parser = parsed::<MapSource>)]
    pub map: Vec<MapSource>,
}

impl Default for LayerSettings {
    fn default() -> Self {
        Self {
            markup: true,
            layer: Vec::new(),
            only_layers: Vec::new(),
            split_layers: false,
            split_slices: false,
            look: Vec::new(),
            looks: true,
            map: Vec::new(),
        }
    }
}

fn parsed<T: FromStr<Err = Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: Error| error.to_string())
}

/// What a layer is taken for. It is parsed from, and shown as, the word that `--layer` takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Part of the picture.
    Color,
    /// Part of this further map.
    Map(MapName),
    /// A box for each separate blob.
    Box,
    /// A point for each separate blob.
    Point,
    /// A point that is also the frame's pivot.
    Pivot,
    /// Nothing.
    Skip,
}

const ROLES: [(&str, Role); 6] = [
    ("color", Role::Color),
    ("colour", Role::Color),
    ("box", Role::Box),
    ("point", Role::Point),
    ("pivot", Role::Pivot),
    ("skip", Role::Skip),
];

impl FromStr for Role {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim().to_lowercase();
        match text.strip_prefix("map:").or(USUAL_MAPS.contains(&text.as_str()).then_some(&text)) {
            Some(map) => map.parse().map(Self::Map),
            None => ROLES.into_iter().find(|(word, _)| *word == text).map(|(_, role)| role).ok_or_else(|| {
                Error::usage("expected color, skip, box, point, pivot, normal, emission, specular or map:NAME".into())
            }),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Map(map) if USUAL_MAPS.contains(&map.as_str()) => f.write_str(map.as_str()),
            Self::Map(map) => write!(f, "map:{}", map.as_str()),
            role => f.write_str(ROLES.iter().find(|(_, known)| known == role).map_or("", |(word, _)| word)),
        }
    }
}

impl serde::Serialize for Role {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The name of a further map, in lower case. It is part of a file's name, so it has only letters, digits, `_` and `-`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapName(String);

impl MapName {
    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for MapName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().to_lowercase();
        if name.is_empty() || name == COLOR || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
            return Err(Error::usage("name a map with letters, digits, _ and -, and not as color".into()));
        }
        Ok(Self(name))
    }
}

/// Where a further map comes from. It is parsed from, and shown as, `NAME` or `NAME=SUFFIX`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapSource {
    pub(crate) name: MapName,
    pub(crate) suffix: Option<String>,
}

impl FromStr for MapSource {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split_once('=') {
            None => Ok(Self { name: text.parse()?, suffix: None }),
            Some((_, "")) => Err(Error::usage("expected a suffix after the =, as in normal=_n".into())),
            Some((name, suffix)) => Ok(Self { name: name.parse()?, suffix: Some(suffix.into()) }),
        }
    }
}

impl fmt::Display for MapSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name.as_str())?;
        self.suffix.iter().try_for_each(|suffix| write!(f, "={suffix}"))
    }
}
