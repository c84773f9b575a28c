//! The layers of one file, with what the signs at the start of their names say.
//!
//! The signs are PSDTool's: siblings that start with `*` are alternatives, and a name that starts with `!` is always shown.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Layer, LayerRoles, Look, Showing};
use crate::{plan::ImportPlan, settings::Role};

/// PSDTool shows a layer with such an ending in place of its namesake, when the user flips the picture.
const FLIPPED_ENDINGS: [&str; 3] = [":flipx", ":flipy", ":flipxy"];

/// The looks of one source, and the layers that make them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SourceLooks {
    /// The name that the source's sprites begin with.
    pub file: String,
    /// The name of each look that was drawn. It is empty for a source that is drawn as it was saved.
    pub names: Vec<String>,
    /// The layers and groups of its art, from the top down and with each group before its own.
    pub layers: Vec<LookLayer>,
}

/// A layer or a group that a look may show or hide.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LookLayer {
    /// Its name after those of its groups, with `/` between.
    pub path: String,
    /// The index of its group among the [`SourceLooks::layers`].
    pub parent: Option<usize>,
    /// Whether a look shows just one of it and the siblings that are alternatives too.
    pub is_alternative: bool,
    /// Whether a look shows it unless it says otherwise.
    pub is_shown: bool,
}

pub(crate) struct LayerStack<'a> {
    /// Without their signs.
    pub(super) layers: Vec<Layer<'a>>,
    pub(crate) file: &'a str,
    pub(crate) plan: &'a ImportPlan,
    /// With every alternative shown.
    pub(crate) roles: LayerRoles,
    /// The alternatives of each group, or of the top level. Each list is from the top down.
    pub(super) sets: BTreeMap<Option<usize>, Vec<usize>>,
}

impl<'a> LayerStack<'a> {
    /// `file` is the name that the file's sprites begin with.
    pub(crate) fn new(mut layers: Vec<Layer<'a>>, file: &'a str, plan: &'a ImportPlan) -> Self {
        let settings = &plan.settings.layers;
        layers.iter_mut().filter(|_| settings.looks && settings.markup).for_each(take_sign);
        let shown = |layer: &Layer<'a>| Layer {
            showing: if layer.is_alternative && layer.showing == Showing::Hidden {
                Showing::Shown
            } else {
                layer.showing
            },
            ..*layer
        };
        let roles = LayerRoles::of(&layers.iter().map(shown).collect::<Vec<_>>(), file, settings, &plan.only_layers);

        // An empty group is an alternative too: the one that shows nothing.
        let mut draws: Vec<bool> = roles.0.iter().map(|it| it.is_art() && plan.only_layers.is_empty()).collect();
        layers.iter().flat_map(|layer| layer.parent).for_each(|group| draws[group] = false);
        for (index, layer) in roles.0.iter().enumerate().rev() {
            draws[index] = layer.role.as_ref().map_or(draws[index], |role| *role == Role::Color);
            layers[index].parent.iter().for_each(|&group| draws[group] |= draws[index]);
        }
        let mut sets = BTreeMap::<_, Vec<usize>>::new();
        for index in (0..layers.len()).rev().filter(|&index| layers[index].is_alternative && draws[index]) {
            sets.entry(layers[index].parent).or_default().push(index);
        }
        Self { layers, file, plan, roles, sets }
    }

    /// What each layer is taken for in one look.
    pub(crate) fn roles_in(&self, look: &Look) -> LayerRoles {
        let layers = self.layers.iter().zip(&look.showing).map(|(layer, &showing)| Layer { showing, ..*layer });
        LayerRoles::of(&layers.collect::<Vec<_>>(), self.file, &self.plan.settings.layers, &self.plan.only_layers)
    }

    /// The layers of each group from the top down, with each group before its own.
    pub(super) fn top_down(&self) -> Vec<usize> {
        let mut children = BTreeMap::<_, Vec<usize>>::new();
        self.layers.iter().enumerate().for_each(|(index, layer)| children.entry(layer.parent).or_default().push(index));
        let (mut order, mut waiting) = (Vec::new(), children.remove(&None).unwrap_or_default());
        while let Some(layer) = waiting.pop() {
            order.push(layer);
            waiting.extend(children.remove(&Some(layer)).unwrap_or_default());
        }
        order
    }

    /// `None` if there is nothing to choose.
    pub(crate) fn describe(&self, looks: &[Look]) -> Option<SourceLooks> {
        let (usual, mut places, mut layers) = (self.usual_showing(), vec![None; self.layers.len()], Vec::new());
        for index in self.top_down() {
            let (Layer { parent, is_alternative, .. }, role) = (self.layers[index], &self.roles.0[index]);
            if role.is_art() && usual[index] != Showing::LeftOut && parent.is_none_or(|group| places[group].is_some()) {
                let (parent, is_shown) = (parent.and_then(|group| places[group]), usual[index] == Showing::Shown);
                places[index] = Some(layers.len());
                layers.push(LookLayer { path: role.path.clone(), parent, is_alternative, is_shown });
            }
        }
        let names = looks.iter().map(|look| look.name.clone()).filter(|name| name != self.file).collect();
        (layers.len() > 1).then(|| SourceLooks { file: self.file.into(), names, layers })
    }
}

fn take_sign(layer: &mut Layer) {
    let name = layer.name.trim();
    // A Japanese keyboard gives the wide forms.
    if let Some(bare) = name.strip_prefix(['*', '＊']) {
        (layer.name, layer.is_alternative) = (bare, true);
    } else if let Some(bare) = name.strip_prefix(['!', '！']).filter(|_| layer.showing != Showing::LeftOut) {
        (layer.name, layer.showing) = (bare, Showing::Shown);
    }
    if FLIPPED_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        layer.showing = Showing::LeftOut;
    }
}
