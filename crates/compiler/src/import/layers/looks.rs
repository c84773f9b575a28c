//! The *looks* of a file: the ways in which its layers are shown together.

use unicode_normalization::UnicodeNormalization;

use super::{LayerStack, Showing, distinct_names};
use crate::{model::a_few, settings::ListedLook};

/// The most combinations of alternatives that a file gives unasked.
const MAX_COMBINATIONS: usize = 1024;

pub(crate) struct Look {
    /// The name of its sprite, or the start of its sprites' names.
    pub(crate) name: String,
    /// The index of the [`Preset`] that it starts from.
    pub(crate) preset: Option<usize>,
    /// By layer.
    pub(crate) showing: Vec<Showing>,
}

/// A state of all layers that the file holds under a name, such as a layer comp.
pub(crate) struct Preset<'a> {
    pub(crate) name: &'a str,
    pub(crate) is_visible: Vec<bool>,
}

#[derive(Default)]
pub(crate) struct Looks {
    /// There is always at least one.
    pub(crate) list: Vec<Look>,
    /// The indices of the listed looks that apply to the file.
    pub(crate) listed: Vec<usize>,
    /// Why the list is not what the user asked for.
    pub(crate) unsettled: Option<String>,
}

impl LayerStack<'_> {
    /// The looks that the settings list for this file, or else its presets and every combination of its alternatives.
    pub(crate) fn looks(&self, presets: &[Preset]) -> Result<Looks, String> {
        let (settings, mut looks) = (&self.plan.settings.layers, Looks::default());
        let plain = |showing| Look { name: String::new(), preset: None, showing };
        if settings.split_layers {
            let mut all = self.saved_showing();
            self.sets.values().flatten().for_each(|&alternative| all[alternative] = Showing::Shown);
            looks.list.push(plain(all));
            return self.named(looks);
        }
        for (index, listed) in settings.look.iter().enumerate() {
            if let Some(look) = self.listed(listed, presets)? {
                looks.list.push(look);
                looks.listed.push(index);
            }
        }
        if looks.list.is_empty() && settings.looks {
            let of_preset = |(index, preset): (usize, &Preset)| Look {
                name: if preset.name.trim().is_empty() { "unnamed" } else { preset.name }.into(),
                preset: Some(index),
                showing: self.showing_in(preset),
            };
            looks.list = presets.iter().enumerate().map(of_preset).collect();
            match self.combinations() {
                Some(all) => looks.list.extend(all.into_iter().filter(|look| !look.name.is_empty())),
                None => {
                    looks.unsettled = Some(format!(
                        "its alternatives have more combinations than the limit of {MAX_COMBINATIONS}; list the looks \
                         that you want, as in --look happy=smile,open"
                    ));
                }
            }
        }
        if looks.list.is_empty() {
            looks.list.push(plain(self.usual_showing()));
        }
        self.named(looks)
    }

    /// Puts the file's name before each look's, and leaves out of each look the art that only others show.
    fn named(&self, mut looks: Looks) -> Result<Looks, String> {
        if let Some(look) = looks.list.iter().find(|look| look.name.contains(char::REPLACEMENT_CHARACTER)) {
            return Err(format!(
                "the name {:?} is not in Unicode; type it again, or save with a newer editor",
                look.name
            ));
        }
        let names = distinct_names(self.file, looks.list.iter().map(|look| look.name.as_str()));
        let is_shown_in_any = |layer: usize| looks.list.iter().any(|look| look.showing[layer] == Showing::Shown);
        let is_optional = |&layer: &usize| {
            self.roles.0[layer].is_art() && (self.layers[layer].is_alternative || is_shown_in_any(layer))
        };
        let optional: Vec<usize> = (0..self.layers.len()).filter(is_optional).collect();
        for (look, name) in looks.list.iter_mut().zip(names) {
            look.name = if look.name.is_empty() { self.file.into() } else { name };
            for &layer in &optional {
                if look.showing[layer] == Showing::Hidden {
                    look.showing[layer] = Showing::LeftOut;
                }
            }
        }
        Ok(looks)
    }

    fn saved_showing(&self) -> Vec<Showing> {
        self.layers.iter().map(|layer| layer.showing).collect()
    }

    /// As saved, with one alternative of each set: the topmost that is visible, or else the topmost.
    pub(super) fn usual_showing(&self) -> Vec<Showing> {
        let mut showing = self.saved_showing();
        for set in self.sets.values() {
            let chosen = set.iter().find(|&&layer| showing[layer] == Showing::Shown).unwrap_or(&set[0]);
            self.show(*chosen, &mut showing);
        }
        showing
    }

    fn showing_in(&self, preset: &Preset) -> Vec<Showing> {
        let own = |(saved, &is_visible): (Showing, &bool)| match saved {
            Showing::LeftOut if !is_visible => saved,
            _ => Showing::of(is_visible),
        };
        self.saved_showing().into_iter().zip(&preset.is_visible).map(own).collect()
    }

    /// Shows a layer, and hides the others of its set if it is an alternative.
    fn show(&self, layer: usize, showing: &mut [Showing]) {
        let set = self.sets.get(&self.layers[layer].parent).filter(|_| self.layers[layer].is_alternative);
        set.into_iter().flatten().for_each(|&other| showing[other] = Showing::Hidden);
        showing[layer] = Showing::Shown;
    }

    /// Each is named by its choices from the top down, with `+` between. `None` if there are too many.
    fn combinations(&self) -> Option<Vec<Look>> {
        let mut looks = vec![Look { name: String::new(), preset: None, showing: self.usual_showing() }];
        // A set comes after those of the groups above it, which decide whether it is seen.
        for layer in self.top_down() {
            let parent = self.layers[layer].parent;
            let Some(set) = self.sets.get(&parent).filter(|set| set.len() > 1 && set[0] == layer) else { continue };
            let mut grown = Vec::new();
            for look in looks {
                let is_seen = |group: usize| look.showing[group] == Showing::Shown || self.roles.0[group].is_named;
                if !self.roles.groups_above(layer).all(is_seen) {
                    grown.push(look);
                    continue;
                }
                for &choice in set.iter().take(MAX_COMBINATIONS + 1) {
                    let (own, mut showing) = (self.layers[choice].name.trim(), look.showing.clone());
                    let (own, plus) =
                        (if own.is_empty() { "unnamed" } else { own }, if look.name.is_empty() { "" } else { "+" });
                    self.show(choice, &mut showing);
                    grown.push(Look { name: format!("{}{plus}{own}", look.name), preset: None, showing });
                }
                if grown.len() > MAX_COMBINATIONS {
                    return None;
                }
            }
            looks = grown;
        }
        (looks.len() <= MAX_COMBINATIONS).then_some(looks)
    }

    /// `None` if the look is meant for other files: it names another, or nothing that this one has.
    fn listed(&self, listed: &ListedLook, presets: &[Preset]) -> Result<Option<Look>, String> {
        let preset_named = |pick: &str| presets.iter().position(|preset| folded(preset.name) == folded(pick));
        let is_known = |pick: &String| {
            preset_named(pick).is_some()
                || [pick, &pick[pick.starts_with('-').into()..]].iter().any(|it| !self.find(it).is_empty())
        };
        if !listed.file.as_ref().map_or(listed.picks.iter().any(is_known), |glob| glob.matches(self.file)) {
            return Ok(None);
        }
        let mut look = Look { name: listed.name.clone(), preset: None, showing: self.usual_showing() };
        for (place, pick) in listed.picks.iter().enumerate() {
            if let Some(preset) = preset_named(pick).filter(|_| place == 0) {
                (look.preset, look.showing) = (Some(preset), self.showing_in(&presets[preset]));
                continue;
            }
            let hidden = pick.strip_prefix('-').filter(|_| self.find(pick).is_empty());
            match self.find(hidden.unwrap_or(pick))[..] {
                [layer] if hidden.is_some() => look.showing[layer] = Showing::Hidden,
                [layer] => {
                    self.roles.groups_above(layer).chain([layer]).for_each(|it| self.show(it, &mut look.showing))
                }
                [] => {
                    let remedy = "`marquetry inspect` lists them, and FILE:NAME=... keeps a look to one file";
                    return Err(format!("has no layer {pick:?} for the look {:?}; {remedy}", listed.name));
                }
                ref several => {
                    let paths = a_few(several.iter().map(|&layer| &self.roles.0[layer].path));
                    let cause = format!("{pick:?} in the look {:?} may mean {paths}", listed.name);
                    return Err(format!("{cause}; give its whole path, or rename one"));
                }
            }
        }
        Ok(Some(look))
    }

    /// The layers with this path, or else those whose path ends in it.
    fn find(&self, name: &str) -> Vec<usize> {
        let parts = name.split('/').map(|part| part.trim().trim_start_matches(['*', '!']));
        let wanted = folded(&parts.collect::<Vec<_>>().join("/"));
        let path = |layer: usize| folded(&self.roles.0[layer].path);
        let ends_in_it = |&layer: &usize| format!("/{}", path(layer)).ends_with(&format!("/{wanted}"));
        let (whole, endings): (Vec<_>, _) =
            (0..self.layers.len()).filter(ends_in_it).partition(|&it| path(it) == wanted);
        if whole.is_empty() { endings } else { whole }
    }
}

/// A name as it is compared. Commas part the layers of a look, so those in a name are not typed.
fn folded(name: &str) -> String {
    name.trim().to_lowercase().nfc().filter(|&letter| letter != ',').collect()
}
