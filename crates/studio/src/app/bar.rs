//! The bar at the top.

use std::path::Path;

use eframe::egui::{
    Align, Button, ComboBox, Layout, Panel, Rect, Response, RichText, Sense, Ui, UiBuilder, Vec2, vec2,
};

use super::{Command, Studio};
use crate::{
    document::Document,
    shown::ShownPreview,
    ui::{
        icons::{self, Icon},
        text::{file_name, shorten_start},
        theme, widgets,
    },
    workspace::{Source, Tab},
};

/// The most letters shown of a name, which has to end before the tabs begin.
const MAX_LETTERS: usize = 26;

/// The name of the open project or atlas, as the user would know it.
pub(super) fn name_of(source: &Source) -> String {
    match source {
        Source::Project(_) => file_name(source.path().parent().unwrap_or(Path::new(""))),
        Source::Built(path) => file_name(path),
    }
}

impl Studio {
    pub(super) fn show_bar(&mut self, ui: &mut Ui) {
        Panel::top("bar").frame(theme::bar()).exact_size(44.0).show(ui, |ui| {
            let whole = ui.max_rect();
            ui.horizontal_centered(|ui| {
                let (logo, _) = ui.allocate_exact_size(Vec2::splat(22.0), Sense::hover());
                icons::paint_logo(ui.painter(), logo);
                ui.add_space(4.0);
                self.open_menu(ui);
                self.history(ui);
                match self.workspace.as_mut().map(|workspace| &mut workspace.source) {
                    Some(Source::Project(document)) => job_chooser(ui, document),
                    Some(Source::Built(path)) => {
                        _ = ui.weak(format!("{} (read only)", shorten_start(&file_name(path), MAX_LETTERS)))
                    }
                    None => {}
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.outputs(ui));
            });
            let middle = Rect::from_center_size(whole.center(), vec2(184.0, 28.0));
            ui.scope_builder(UiBuilder::new().max_rect(middle).layout(Layout::left_to_right(Align::Center)), |ui| {
                self.tabs(ui)
            });
        });
    }

    fn offer(&mut self, response: Response, command: Command, help: &str) {
        let keys = command.keys(&response.ctx);
        if response.on_hover_text(format!("{help}  ({keys})")).clicked() {
            self.commands.push(command);
        }
    }

    fn open_menu(&mut self, ui: &mut Ui) {
        ui.menu_button("Open", |ui| {
            for (label, command) in [("File…", Command::PickFile), ("Folder…", Command::PickFolder)] {
                if ui.add(Button::new(label).shortcut_text(command.keys(ui.ctx()))).clicked() {
                    self.commands.push(command);
                }
            }
        });
    }

    fn history(&mut self, ui: &mut Ui) {
        let Some((back, on)) = self.document().map(|document| (document.can_undo(), document.can_redo())) else {
            return;
        };
        for (icon, name, command, can) in
            [(Icon::Undo, "Undo", Command::Undo, back), (Icon::Redo, "Redo", Command::Redo, on)]
        {
            let button = ui.add_enabled_ui(can, |ui| widgets::icon_button(ui, icon, name, false)).inner;
            self.offer(button, command, name);
        }
    }

    fn tabs(&mut self, ui: &mut Ui) {
        let Some(workspace) = self.workspace.as_ref().filter(|it| matches!(it.shown, Some(ShownPreview::Atlas(_))))
        else {
            return;
        };
        let (current, looks) = (
            workspace.tab,
            workspace.has_looks().then_some((Tab::Looks, "Looks", "Pick layers, and see them together")),
        );
        ui.spacing_mut().item_spacing.x = 4.0;
        for (tab, name, help) in
            [(Tab::Pack, "Pack", "The pages and the settings"), (Tab::Animate, "Animate", "Clips and their markup")]
                .into_iter()
                .chain(looks)
        {
            let button = ui.add_sized([90.0, 28.0], Button::selectable(tab == current, RichText::new(name).size(14.0)));
            self.offer(button, Command::Show(tab), help);
        }
    }

    fn outputs(&mut self, ui: &mut Ui) {
        if self.document().is_none() {
            return;
        }
        let publish = ui.add_enabled(self.publisher.running_task().is_none(), widgets::primary("Publish"));
        self.offer(publish, Command::Publish, "Save, and write what `marquetry build` writes");
        let path = self.workspace.as_ref().map(|workspace| workspace.source.path().display().to_string());
        self.offer(ui.button("Save"), Command::Save, &format!("Write {} and any markup", path.unwrap_or_default()));
        if self.unsaved().next().is_some() {
            ui.label(RichText::new("Unsaved changes").color(theme::ACCENT));
        }
    }
}

fn job_chooser(ui: &mut Ui, document: &mut Document) {
    let (jobs, mut chosen) = (document.project().jobs(), document.job_index());
    let name = |job: usize| document.output_of(job);
    if jobs.len() == 1 {
        ui.weak(shorten_start(&name(0), MAX_LETTERS));
        return;
    }
    let chooser = ComboBox::from_id_salt("job")
        .width(200.0)
        .height(500.0)
        .selected_text(shorten_start(&name(chosen), MAX_LETTERS));
    let list = chooser.show_ui(ui, |ui| {
        for job in 0..jobs.len() {
            ui.selectable_value(&mut chosen, job, name(job));
        }
    });
    list.response.accessible_name("Atlas or model");
    if chosen != document.job_index() {
        document.choose_job(chosen);
    }
}
