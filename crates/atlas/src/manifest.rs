use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Animation, Sprite};

/// The manifest of an atlas: its pages, and what lies where on them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Atlas {
    /// How the colour pages store alpha.
    #[serde(default)]
    pub alpha: Alpha,
    /// In a scaled variant, its pixels for each one of the sources. Everything in the manifest is in its own pixels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
    /// The settings that `marquetry verify` needs to read the sources as they were read. A game has no use for them.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub settings: serde_json::Map<String, serde_json::Value>,
    /// The textures.
    #[serde(default)]
    pub pages: Vec<Page>,
    /// The sprites, in the natural order of their names.
    #[serde(default)]
    pub sprites: Vec<Sprite>,
    /// The animations, in the natural order of their names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub animations: Vec<Animation>,
}

impl Atlas {
    /// The sprite of this name. It searches the list, so look a sprite up once and not every frame.
    pub fn sprite(&self, name: &str) -> Option<&Sprite> {
        self.sprites.iter().find(|sprite| sprite.name == name)
    }

    /// The animation of this name. It searches the list, so look an animation up once and not every frame.
    pub fn animation(&self, name: &str) -> Option<&Animation> {
        self.animations.iter().find(|animation| animation.name == name)
    }
}

/// How colour and alpha are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Alpha {
    /// Colour is independent of alpha, as in a paint program.
    #[default]
    Straight,
    /// Colour is multiplied by alpha.
    Premultiplied,
}

/// One texture of an atlas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Page {
    /// Its width and height in texels.
    pub size: [u32; 2],
    /// The file of each map, relative to the manifest. There is always a [`COLOR`](Self::COLOR) map.
    pub images: BTreeMap<String, String>,
    /// The encoding of each map that is stored lossily: `png8`, `jpeg`, `webp`, `bc1`, `bc3`, `bc5`, `bc7`, `etc2`,
    /// `eac_rg`, `astc-4x4`, `astc-6x6`, `astc-8x8`, `uastc` or `etc1s`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub encodings: BTreeMap<String, String>,
    /// How many mip levels below the page keep the sprites apart. A KTX2, KTX or DDS file holds them.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub mips: u8,
    /// A digest of each map's pixels, by which Marquetry knows the file for its own. A game has no use for them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub digests: BTreeMap<String, String>,
    /// The same page in other encodings, of which a game may load one instead. All pages have the same ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Alternative>,
}

/// A [`Page`] in another encoding. Each field stands for the page's field of that name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Alternative {
    /// The file of each map.
    pub images: BTreeMap<String, String>,
    /// The encoding of each map that is stored lossily.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub encodings: BTreeMap<String, String>,
    /// A digest of each map's pixels.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub digests: BTreeMap<String, String>,
}

impl From<Page> for Alternative {
    fn from(Page { images, encodings, digests, .. }: Page) -> Self {
        Self { images, encodings, digests }
    }
}

fn is_zero(count: &u8) -> bool {
    *count == 0
}

impl Page {
    /// The name of the colour map.
    pub const COLOR: &str = "color";

    /// A page with a colour map in this file.
    pub fn new(size: [u32; 2], color: impl Into<String>) -> Self {
        let images = BTreeMap::from([(Self::COLOR.into(), color.into())]);
        Self { size, images, encodings: BTreeMap::new(), mips: 0, digests: BTreeMap::new(), alternatives: Vec::new() }
    }

    /// The page in its own encoding and then in each alternative one, as pages that have no alternatives.
    pub fn in_each_encoding(&self) -> impl Iterator<Item = Self> {
        let others = self.alternatives.iter().cloned().map(|Alternative { images, encodings, digests }| Self {
            images,
            encodings,
            digests,
            alternatives: Vec::new(),
            ..*self
        });
        [Self { alternatives: Vec::new(), ..self.clone() }].into_iter().chain(others)
    }
}
