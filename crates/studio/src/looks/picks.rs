//! Which layers of one source are picked.

use eframe::egui::{ScrollArea, Ui};
use marquetry_compiler::{LookLayer, SourceLooks};

const INDENT: f32 = 16.0;

#[derive(Default)]
pub(super) struct Picks {
    /// The name of the source.
    pub(super) file: String,
    layers: Vec<LookLayer>,
    /// By layer.
    is_shown: Vec<bool>,
}

impl Picks {
    /// The source's layers as it shows them. Those that were picked before stay so.
    pub(super) fn of(source: &SourceLooks, before: &Self) -> Self {
        if (&source.file, &source.layers) == (&before.file, &before.layers) {
            return Self {
                file: before.file.clone(),
                layers: before.layers.clone(),
                is_shown: before.is_shown.clone(),
            };
        }
        let is_shown = source.layers.iter().map(|layer| layer.is_shown).collect();
        Self { file: source.file.clone(), layers: source.layers.clone(), is_shown }
    }

    /// The groups above a layer, from the inside out.
    fn groups_above(&self, layer: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.layers[layer].parent, |&group| self.layers[group].parent)
    }

    fn is_in_view(&self, layer: usize) -> bool {
        self.groups_above(layer).all(|group| self.is_shown[group])
    }

    /// The look, as `--look` takes it: each chosen alternative, and each other layer that is not as it was saved.
    pub(super) fn written(&self) -> Vec<String> {
        let in_view = self.layers.iter().zip(&self.is_shown).enumerate().filter(|&(index, _)| self.is_in_view(index));
        let word = |(_, (layer, &is_shown)): (usize, (&LookLayer, &bool))| match (is_shown, layer.is_alternative) {
            (true, _) if layer.is_alternative || !layer.is_shown => Some(layer.path.replace(',', "")),
            (false, false) if layer.is_shown => Some(format!("-{}", layer.path.replace(',', ""))),
            _ => None,
        };
        in_view.filter_map(word).collect()
    }

    /// Returns whether a pick has changed.
    pub(super) fn show(&mut self, ui: &mut Ui) -> bool {
        let rows = |ui: &mut Ui| {
            let is_clicked = |&index: &usize| ui.horizontal(|ui| self.row(ui, index)).inner;
            (0..self.layers.len()).filter(|&index| self.is_in_view(index)).filter(is_clicked).last()
        };
        let Some(clicked) = ScrollArea::vertical().auto_shrink(false).show(ui, rows).inner else { return false };
        let LookLayer { parent, is_alternative, .. } = self.layers[clicked];
        for (layer, is_shown) in self.layers.iter().zip(&mut self.is_shown) {
            *is_shown &= !(is_alternative && layer.is_alternative && layer.parent == parent);
        }
        self.is_shown[clicked] ^= true;
        true
    }

    /// Returns whether it was clicked.
    fn row(&self, ui: &mut Ui, index: usize) -> bool {
        let (layer, mut is_shown) = (&self.layers[index], self.is_shown[index]);
        let name = layer
            .parent
            .map_or(&*layer.path, |group| layer.path[self.layers[group].path.len()..].trim_start_matches('/'));
        ui.add_space(INDENT * self.groups_above(index).count() as f32);
        if layer.is_alternative { ui.radio(is_shown, name) } else { ui.checkbox(&mut is_shown, name) }.clicked()
    }
}
