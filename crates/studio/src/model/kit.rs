//! A kit: its totals, and one of its models before and after baking.

use std::path::Path;

use eframe::egui::{CentralPanel, ComboBox, Panel, Ui};
use marquetry_compiler::{BakeSummary, KitPreview};

use super::{ModelView, ShownModel};
use crate::{
    graphics::Graphics,
    ui::{
        text::{bytes, count, number, shorten_start},
        theme, widgets,
    },
    worker::Failure,
};

const MAX_LETTERS: usize = 36;

#[derive(Default)]
pub(crate) struct KitView {
    /// By name, so that the choice outlasts a change to the kit's models.
    chosen: String,
    /// Only the chosen model is on the GPU, since each would have its own copy of the atlas there.
    shown: Option<Result<ShownModel, String>>,
    model: ModelView,
}

impl KitView {
    /// Takes a new bake, and chooses the model that was baked from `opened`, if there is one.
    pub(crate) fn refresh(&mut self, kit: &KitPreview, opened: Option<&Path>) {
        let mut models = kit.summary.models.iter();
        let wanted =
            opened.and_then(|opened| models.find(|it| it.source.canonicalize().is_ok_and(|own| own == opened)));
        wanted.into_iter().for_each(|model| self.chosen.clone_from(&model.name));
        self.shown = None;
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, graphics: &mut Graphics, kit: &KitPreview) {
        let models = &kit.summary.models;
        let mut index = models.iter().position(|model| model.name == self.chosen).unwrap_or(0);
        Panel::top("kit").frame(theme::bar()).show(ui, |ui| ui.horizontal(|ui| chooser(ui, &kit.summary, &mut index)));
        if models[index].name != self.chosen {
            *self = Self { chosen: models[index].name.clone(), ..Self::default() };
        }
        match self.shown.get_or_insert_with(|| upload(kit, index, graphics).map_err(|error| error.to_string())) {
            Ok(shown) => self.model.show(ui, graphics, shown),
            Err(error) => {
                _ = CentralPanel::no_frame().frame(theme::backdrop()).show(ui, |ui| widgets::placeholder(ui, error))
            }
        }
    }
}

fn chooser(ui: &mut Ui, BakeSummary { before, after, models, .. }: &BakeSummary, chosen: &mut usize) {
    let name = shorten_start(&models[*chosen].name, MAX_LETTERS);
    let list =
        ComboBox::from_id_salt("model of kit").width(200.0).height(500.0).selected_text(name).show_ui(ui, |ui| {
            for (index, model) in models.iter().enumerate() {
                ui.selectable_value(chosen, index, &model.name);
            }
        });
    list.response.accessible_name("Model of the kit");
    ui.label(format!("The kit: {} to {}", before.materials, count(after.materials, "material")));
    ui.weak(format!("{} to {} texels", number(before.texels), number(after.texels)));
    ui.weak(format!("{} to {}", bytes(before.bytes), bytes(after.bytes)));
}

/// One model, with the part of the kit's report that concerns it.
fn upload(kit: &KitPreview, index: usize, graphics: &Graphics) -> Result<ShownModel, Failure> {
    let (source, result) = kit.model(index).ok_or("the baked model cannot be read")?;
    let (own, mut summary) = (&kit.summary.models[index], kit.summary.clone());
    (summary.before, summary.after, summary.emptied_nodes) = (own.before, own.after, own.emptied_nodes.clone());
    summary.bones.clone_from(&own.bones);
    summary.materials = own.materials.iter().map(|&material| kit.summary.materials[material].clone()).collect();
    ShownModel::of(source, &result, summary, &graphics.uploader)
}
