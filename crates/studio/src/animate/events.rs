//! The events of the frame on the stage.

use eframe::egui::Ui;

use super::{
    AnimateView,
    mark::{add, entries, take},
    reel::{Cel, Desk},
};
use crate::ui::{icons::Icon, widgets};

impl AnimateView {
    pub(super) fn events(&mut self, ui: &mut Ui, cel: &Cel, desk: &mut Desk) {
        let plus = widgets::section(ui, "Events", |ui| widgets::icon_button(ui, Icon::Plus, "Add event", false));
        if plus.on_hover_text("Add an event").clicked() {
            desk.edit(cel, |marks| _ = add(&mut marks.events, "event", String::new()));
        }
        for event @ (name, index, _) in entries(&cel.marks.events) {
            ui.push_id(self.row_ids.of((name, index)), |ui| ui.horizontal(|ui| self.event(ui, event, cel, desk)));
        }
    }

    fn event(&mut self, ui: &mut Ui, (name, index, argument): (&String, usize, &String), cel: &Cel, desk: &mut Desk) {
        ui.spacing_mut().item_spacing.x = 4.0;
        let width = (ui.available_width() - 32.0) / 2.0;
        let new_name = widgets::field(ui, "Name of the event", name, "name", width).filter(|name| !name.is_empty());
        let new_argument = widgets::field(ui, "Argument of the event", argument, "argument", width);
        if widgets::icon_button(ui, Icon::Cross, &format!("Remove {name}"), false).clicked() {
            desk.edit(cel, |marks| _ = take(&mut marks.events, name, index));
        } else if let Some(new_name) = new_name {
            desk.edit(cel, |marks| {
                take(&mut marks.events, name, index);
                let new_index = add(&mut marks.events, &new_name, argument.clone());
                self.row_ids.rename((name, index), (&new_name, new_index));
            });
        } else if let Some(new_argument) = new_argument {
            desk.edit(cel, |marks| {
                if let Some(argument) = marks.events.get_mut(name).and_then(|all| all.get_mut(index)) {
                    *argument = new_argument;
                }
            });
        }
    }
}
