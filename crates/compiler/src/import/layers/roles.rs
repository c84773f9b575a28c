//! What each layer of a file is taken for, from its name, its groups and the flags.

use std::collections::HashSet;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::words::role_in;
use crate::{
    model::NORMAL,
    settings::{LayerSettings, Role, Rule},
};

/// A layer of a source file, and what it was taken for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TakenLayer {
    /// The name that the file's sprites begin with.
    pub file: String,
    /// The layer's name after those of its groups, with `/` between.
    pub layer: String,
    /// What it was taken for.
    pub role: Role,
}

impl TakenLayer {
    /// The names by which a glob can mean the layer or one of its groups.
    pub(crate) fn aliases(&self) -> Vec<String> {
        let ends = self.layer.match_indices('/').map(|(end, _)| end).chain([self.layer.len()]);
        ends.flat_map(|end| aliases(&self.file, &self.layer[..end])).collect()
    }
}

/// A layer or a group as its file has it. A group comes before the layers in it.
#[derive(Clone, Copy)]
pub(crate) struct Layer<'a> {
    pub(crate) name: &'a str,
    pub(crate) parent: Option<usize>,
    pub(crate) is_group: bool,
    pub(crate) showing: Showing,
    /// Whether a look shows just one of it and the siblings that are alternatives too.
    pub(crate) is_alternative: bool,
    /// Whether its pixels are known not to be normals, whatever its name says.
    pub(crate) is_no_normal_map: bool,
}

impl<'a> Layer<'a> {
    pub(crate) fn new(name: &'a str, parent: Option<usize>, is_group: bool, showing: Showing) -> Self {
        Self { name, parent, is_group, showing, is_alternative: false, is_no_normal_map: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Showing {
    Shown,
    /// Its boxes, points and maps still count.
    Hidden,
    /// Nothing in it counts: it is only there to be traced, or it belongs to another look.
    LeftOut,
}

impl Showing {
    pub(crate) fn of(is_visible: bool) -> Self {
        if is_visible { Self::Shown } else { Self::Hidden }
    }
}

/// What each layer and group of one file is taken for, by its index.
pub(crate) struct LayerRoles(pub(crate) Vec<LayerRole>);

#[derive(Clone, Default)]
pub(crate) struct LayerRole {
    /// `None` for a group, which draws nothing itself.
    pub(crate) role: Option<Role>,
    /// Its name after those of its groups.
    pub(crate) path: String,
    /// What its boxes or points are called: its path from the layer or group that has the role.
    pub(super) label: String,
    parent: Option<usize>,
    /// The role that it has or inherits, unless it is plain art.
    given: Option<Role>,
    /// Whether a flag gave that role, which then overrides the names of the layers inside.
    is_from_flag: bool,
    /// Whether the artist sees it: it and all groups above it are visible.
    is_shown: bool,
    /// Whether it is left out as hidden. Groups above the one that has the role do not count.
    is_hidden: bool,
    /// Whether `--only-layers` names it or a group above it.
    is_chosen: bool,
    /// Whether `--only-layers` names it, which draws it even if it is hidden.
    pub(super) is_named: bool,
    /// Whether it or a group above it is [`Showing::LeftOut`].
    is_left_out: bool,
}

impl LayerRole {
    /// Whether it would be colour if it were shown.
    pub(crate) fn is_art(&self) -> bool {
        matches!(self.given, None | Some(Role::Color))
    }

    /// Whether it is taken for art only because its name is the plural of a role's.
    pub(crate) fn is_named_in_the_plural(&self) -> bool {
        let mut singulars = ["es", "s"].into_iter().filter_map(|plural| self.path.strip_suffix(plural));
        self.given.is_none() && self.role != Some(Role::Skip) && singulars.any(|name| role_in(name, &[]).is_some())
    }

    fn of(layer: &Layer, group: Option<&Self>, file: &str, settings: &LayerSettings, only: &[Rule<()>]) -> Self {
        let top = Self { is_shown: true, ..Self::default() };
        let (group, name) = (group.unwrap_or(&top), layer.name.trim().nfc().collect::<String>());
        let within = |outer: &str| if outer.is_empty() { name.clone() } else { format!("{outer}/{name}") };
        let path = within(&group.path);
        let aliases = aliases(file, &path);

        let from_flag = Rule::find_any(&settings.layer, &aliases);
        let from_name = || match role_in(&name, &settings.map) {
            _ if name.starts_with("//") => Some(Role::Skip),
            // The alternatives "normal" and "damage" are faces.
            _ if layer.is_alternative => None,
            Some(Role::Map(map)) if layer.is_no_normal_map && map.as_str() == NORMAL => None,
            // "Normal" in a group of hit boxes is one of them, and so is a layer that repeats its group's role.
            role if group.is_from_flag || role == group.given => None,
            Some(Role::Map(_)) if group.given.is_some() => None,
            role => role.filter(|_| group.given != Some(Role::Skip)),
        };
        let (is_visible, is_left_out) =
            (layer.showing == Showing::Shown, layer.showing == Showing::LeftOut || group.is_left_out);
        let own = match is_left_out {
            true => Some(Role::Skip),
            false => from_flag.clone().or_else(|| settings.markup.then(from_name)?),
        };
        let is_named = Rule::find_any(only, &aliases).is_some();
        let is_hidden = own.is_none() && !is_named && (group.is_hidden || !is_visible);
        let (label, is_chosen) =
            (if own.is_some() { name.clone() } else { within(&group.label) }, is_named || group.is_chosen);
        let given = own.or_else(|| group.given.clone());
        let role = match given.clone().unwrap_or(Role::Color) {
            Role::Color if !only.is_empty() && !is_chosen => Role::Skip,
            Role::Color | Role::Map(_) if is_hidden => Role::Skip,
            role => role,
        };
        Self {
            role: (!layer.is_group).then_some(role),
            path,
            label,
            parent: layer.parent,
            given,
            is_from_flag: from_flag.is_some() || group.is_from_flag,
            is_shown: is_visible && group.is_shown,
            is_hidden,
            is_chosen,
            is_named,
            is_left_out,
        }
    }
}

impl LayerRoles {
    /// `file` is the name that the file's sprites begin with, and `only` holds the globs of `--only-layers`.
    pub(crate) fn of(layers: &[Layer], file: &str, settings: &LayerSettings, only: &[Rule<()>]) -> Self {
        let mut roles = Self(Vec::new());
        for layer in layers {
            let role = LayerRole::of(layer, layer.parent.map(|parent| &roles.0[parent]), file, settings, only);
            roles.0.push(role);
        }
        roles.skip_maps_of_undrawn_art();
        roles
    }

    /// The indices of the colour layers.
    pub(crate) fn colors(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&layer| self.0[layer].role == Some(Role::Color))
    }

    /// The groups that a layer is in, from the inside out.
    pub(crate) fn groups_above(&self, layer: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.0[layer].parent, |&group| self.0[group].parent)
    }

    /// A map layer belongs to the art of the nearest group that has any. When a hat is hidden, its glow goes with it.
    fn skip_maps_of_undrawn_art(&mut self) {
        let mut draws: Vec<Option<bool>> = vec![None; self.0.len()];
        for (index, layer) in self.0.iter().enumerate().filter(|(_, layer)| layer.is_art() && layer.role.is_some()) {
            let is_drawn = layer.role == Some(Role::Color);
            self.groups_above(index).for_each(|group| draws[group] = draws[group].max(Some(is_drawn)));
        }
        for index in 0..self.0.len() {
            let is_undrawn = self.groups_above(index).find_map(|group| draws[group]) == Some(false);
            let layer = &mut self.0[index];
            if is_undrawn && !layer.is_from_flag && matches!(layer.role, Some(Role::Map(_))) {
                layer.role = Some(Role::Skip);
            }
        }
    }

    /// A message for each shown layer that only its name keeps out of the picture, though it looks like art. Only the
    /// artist knows whether "Root" is a tree's. `broad_points` are the point layers with a blob too large for a mark,
    /// and `draws_all` is off under `--only-layers`.
    pub(crate) fn undrawn_art(&self, broad_points: &HashSet<usize>, draws_all: bool) -> Vec<String> {
        let is_blank = draws_all && !self.0.iter().any(|layer| layer.is_art() && layer.role.is_some());
        let messages = self.0.iter().enumerate().filter_map(|(index, layer)| {
            let role =
                layer.role.as_ref().filter(|role| **role != Role::Skip && !layer.is_from_flag && layer.is_shown)?;
            let cause = match role {
                _ if broad_points.contains(&index) => "is taken for points, but looks like art".into(),
                _ if is_blank => format!("is taken for the role {role}, which leaves no layer to draw"),
                _ => return None,
            };
            let remedy = format!("rename or hide it, or give it a role with --layer NAME=color or --layer NAME={role}");
            Some(format!("the layer {:?} {cause}; {remedy}", layer.path))
        });
        messages.collect()
    }

    pub(crate) fn taken(&self, file: &str) -> Vec<TakenLayer> {
        let taken =
            |it: &LayerRole| Some(TakenLayer { file: file.into(), layer: it.path.clone(), role: it.role.clone()? });
        self.0.iter().filter_map(taken).collect()
    }
}

fn aliases(file: &str, path: &str) -> [String; 3] {
    [path.rsplit('/').next().unwrap_or(path).into(), path.into(), format!("{file}:{path}")]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layers_take_their_groups_roles_and_hidden_art_takes_its_maps_along() {
        let layer = |name, parent, is_visible| Layer::new(name, parent, false, Showing::of(is_visible));
        let group = |name, is_visible| Layer { is_group: true, ..layer(name, None, is_visible) };
        let layers = [
            layer("body", None, true),
            group("hitbox", false),
            layer("normal", Some(1), true),
            group("hat", true),
            layer("felt", Some(3), false),
            layer("emission", Some(3), true),
        ];
        let taken = LayerRoles::of(&layers, "hero", &LayerSettings::default(), &[]).taken("hero");
        let taken: Vec<_> = taken.iter().map(|it| format!("{}={}", it.layer, it.role)).collect();
        assert_eq!(taken, ["body=color", "hitbox/normal=box", "hat/felt=skip", "hat/emission=skip"]);
    }
}
