//! Which layers are drawn into which sprites.

use std::collections::{BTreeMap, HashMap, HashSet};

use marquetry_pixels::{CLEAR, Canvas, Image};
use unicode_normalization::UnicodeNormalization;

use super::LayerRoles;
use crate::{model::Maps, settings::Role};

/// Layers that are drawn into one run of sprites: all of the file's, or under `--split-layers` one colour layer's.
pub(crate) struct LayerPart {
    pub(crate) name: String,
    pub(crate) layers: Maps<HashSet<usize>>,
}

impl LayerRoles {
    pub(crate) fn parts(&self, file: &str, split: bool) -> Vec<LayerPart> {
        let maps = |applies: &dyn Fn(usize) -> bool| {
            let mut maps: BTreeMap<String, HashSet<usize>> = BTreeMap::new();
            for (index, layer) in self.0.iter().enumerate() {
                if let Some(Role::Map(map)) = &layer.role
                    && applies(index)
                {
                    maps.entry(map.as_str().into()).or_default().insert(index);
                }
            }
            maps
        };
        if !split || self.colors().next().is_none() {
            let layers = Maps { color: self.colors().collect(), further: maps(&|_| true) };
            return vec![LayerPart { name: file.into(), layers }];
        }

        // A map layer serves the colour layers of the nearest group above it that has any.
        let colored: HashSet<usize> = self.colors().flat_map(|color| self.groups_above(color)).collect();
        let names = distinct_names(file, self.colors().map(|color| self.0[color].path.as_str()));
        let parts = self.colors().zip(names).map(|(color, name)| {
            let serves = |map| {
                let home = self.groups_above(map).find(|group| colored.contains(group));
                home.is_none_or(|home| self.groups_above(color).any(|group| group == home))
            };
            LayerPart { name, layers: Maps { color: HashSet::from([color]), further: maps(&serves) } }
        });
        parts.collect()
    }
}

impl LayerPart {
    /// `compose` draws a set of layers. With `masked`, maps are kept only where the colour is visible, since the rest
    /// belongs to other layers.
    pub(crate) fn draw<E>(
        &self,
        masked: bool,
        compose: impl Fn(&HashSet<usize>) -> Result<Canvas, E>,
    ) -> Result<Maps<Canvas>, E> {
        let mut maps = Maps::of_color(compose(&self.layers.color)?);
        for (map, layers) in &self.layers.further {
            let (mut canvas, color) = (compose(layers)?, &maps.color);
            if masked {
                let seen = |x, y| if color.pixel(x, y)[3] > 0 { canvas.pixel(x, y) } else { CLEAR };
                canvas = Canvas::from_image(&Image::from_fn(color.width(), color.height(), seen));
            }
            maps.further.insert(map.clone(), canvas);
        }
        Ok(maps)
    }
}

/// Editors let names repeat, so the second `run` becomes `run 2`, or `run 3` if the artist has a `run 2` too.
pub(crate) fn distinct_names<'a>(folder: &str, names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let given: Vec<String> = names.map(|name| name.trim().nfc().collect()).collect();
    let mut taken: HashSet<String> = given.iter().cloned().collect();
    // For each name so far, the last number that it was tried with.
    let mut numbers: HashMap<&str, u32> = HashMap::new();
    let distinct = given.iter().map(|own| {
        let stem = if own.is_empty() { "unnamed" } else { own };
        let number = numbers.entry(own).or_default();
        loop {
            *number += 1;
            let name = if *number == 1 { stem.into() } else { format!("{stem} {number}") };
            if name == *own || taken.insert(name.clone()) {
                return format!("{folder}/{name}");
            }
        }
    });
    distinct.collect()
}
