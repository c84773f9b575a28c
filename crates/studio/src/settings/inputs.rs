//! The list of the inputs of an atlas or a kit.

use eframe::egui::{Align, Label, Layout, RichText, ScrollArea, Ui};

use crate::ui::{icons::Icon, text, theme, widgets};

/// Longer lists scroll, so that the settings below stay within reach.
pub(super) const LIST_HEIGHT: f32 = 132.0;

/// The kind of file dialog that the user has asked for, to add inputs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum InputKind {
    Files,
    Folders,
}

pub(super) fn add_buttons(ui: &mut Ui) -> Option<InputKind> {
    widgets::section(ui, "Inputs", |ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 6.0);
        let files = ui.button("Add files…").clicked().then_some(InputKind::Files);
        let folder = ui.button("Add folder…").on_hover_text("Files that are put into it later count too");
        files.or(folder.clicked().then_some(InputKind::Folders))
    })
}

/// Returns the input that is to be removed. `own_folder` is the name of the project's folder.
pub(super) fn list(ui: &mut Ui, inputs: &[String], own_folder: &str) -> Option<usize> {
    let mut removed = None;
    theme::card().fill(theme::BACKDROP).inner_margin(6).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().id_salt("inputs").max_height(LIST_HEIGHT).show(ui, |ui| {
            for (index, input) in inputs.iter().enumerate() {
                let name = if input == "." { format!("{own_folder} (this folder)") } else { input.clone() };
                if ui.horizontal(|ui| row(ui, input, &name, inputs.len() > 1)).inner {
                    removed = Some(index);
                }
            }
        });
        ui.add_space(2.0);
        ui.label(RichText::new("Drop folders or files here to add them.").small().weak());
    });
    removed
}

/// Returns whether the input is to be removed.
fn row(ui: &mut Ui, input: &str, name: &str, can_remove: bool) -> bool {
    let row = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let remove = |ui: &mut Ui| widgets::icon_button(ui, Icon::Cross, &format!("Remove {input}"), false);
        let remove = ui.add_enabled_ui(can_remove, remove).inner;
        let label = Label::new(RichText::new(text::shorten_start(name, 34)).color(theme::BRIGHT)).truncate();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(label).on_hover_text(input));
        remove
            .on_hover_text("Remove it from the inputs. No file is deleted")
            .on_disabled_hover_text("There has to be an input, so add another first")
    });
    row.inner.clicked()
}
