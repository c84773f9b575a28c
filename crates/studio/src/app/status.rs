//! How things stand: errors above the work, and progress, figures and notes below it.

use std::{path::MAIN_SEPARATOR, time::Duration};

use eframe::egui::{Align, Button, Frame, Label, Layout, Margin, Panel, ProgressBar, RichText, ScrollArea, Ui};
use marquetry_compiler::Note;

use super::{Command, Studio};
use crate::{
    shown::ShownPreview,
    ui::{
        icons::Icon,
        text::{bytes, count},
        theme, widgets,
        wording::naming_controls,
    },
    worker::{TaskStatus, Worker},
    workspace::Workspace,
};

/// How often progress is looked at.
const TICK: Duration = Duration::from_millis(100);
/// An error may name thousands of files.
const MAX_ERROR_LINES: usize = 200;

impl Workspace {
    /// Paths are shown from the folder of what is open.
    fn shortened(&self, message: &str) -> String {
        let message = naming_controls(message);
        let folder = self.source.path().parent().filter(|folder| folder.parent().is_some());
        folder.map_or(message.clone(), |folder| message.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), ""))
    }

    fn notes(&self) -> impl Iterator<Item = &Note> {
        self.import_notes.iter().chain(self.shown.iter().flat_map(ShownPreview::notes))
    }
}

impl Studio {
    pub(super) fn show_errors(&mut self, ui: &mut Ui) {
        let shortened = |error: &String| self.workspace.as_ref().map_or(error.clone(), |it| it.shortened(error));
        if self.error.as_ref().is_some_and(|error| banner(ui, "command error", &shortened(error), None)) {
            self.error = None;
        }
        if let Some((workspace, error)) = self.workspace.as_ref().and_then(|it| Some((it, it.error.as_ref()?))) {
            let aside = if workspace.shown.is_some() { "The last good result is shown." } else { "" };
            banner(ui, "job error", &workspace.shortened(error), Some(aside));
        }
    }

    pub(super) fn show_status(&mut self, ui: &mut Ui) {
        Panel::bottom("status").frame(theme::bar().inner_margin(Margin::symmetric(12, 0))).exact_size(30.0).show(
            ui,
            |ui| {
                ui.spacing_mut().button_padding.y = 1.0;
                ui.spacing_mut().interact_size.y = 20.0;
                ui.horizontal_centered(|ui| {
                    self.activity(ui);
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        let notes = self.workspace.as_ref().map_or(0, |workspace| workspace.notes().count());
                        let label = RichText::new(count(notes, "note")).color(theme::ACCENT);
                        self.shows_notes ^= notes > 0 && ui.add(Button::selectable(self.shows_notes, label)).clicked();
                        if let Some(report) = &self.report {
                            ui.label(RichText::new(report).color(theme::GOOD));
                        }
                    });
                });
            },
        );
        if let Some(workspace) = self.workspace.as_ref().filter(|it| self.shows_notes && it.notes().next().is_some()) {
            Panel::bottom("notes").frame(theme::panel()).show(ui, |ui| {
                ScrollArea::vertical().max_height(160.0).min_scrolled_height(160.0).auto_shrink([false, true]).show(
                    ui,
                    |ui| {
                        workspace
                            .notes()
                            .take(MAX_ERROR_LINES)
                            .for_each(|note| _ = ui.label(workspace.shortened(&note.to_string())));
                    },
                );
            });
        }
    }

    fn activity(&mut self, ui: &mut Ui) {
        if cancellable(ui, "Opening", &mut self.opener) || cancellable(ui, "Publishing", &mut self.publisher) {
            return;
        }
        let Some(workspace) = &mut self.workspace else { return };
        if let Some(task) = workspace.builder.running_task() {
            if progress(ui, "Building", task) {
                workspace.cancel();
            }
        } else if workspace.was_cancelled {
            ui.label(RichText::new("Cancelled, so this may be out of date.").color(theme::ACCENT));
            self.commands.extend(ui.button("Build again").clicked().then_some(Command::Rebuild));
        }
        if let Some(shown) = &workspace.shown {
            ui.weak(figures(shown).join("   ·   "));
        }
    }
}

/// Returns whether the worker was busy.
fn cancellable<T>(ui: &mut Ui, activity: &str, worker: &mut Worker<T>) -> bool {
    let Some(task) = worker.running_task() else { return false };
    if progress(ui, activity, task) {
        worker.cancel();
    }
    true
}

/// Returns whether the task should be cancelled.
fn progress(ui: &mut Ui, activity: &str, task: &TaskStatus) -> bool {
    ui.ctx().request_repaint_after(TICK);
    let is_cancelled = ui.button("Cancel").clicked();
    let (stage, share) = task.stage().unzip();
    // A stage of one step shows that it is alive by filling the bar again and again.
    let share = share.flatten().unwrap_or_else(|| ui.input(|input| input.time / 2.0).fract() as f32);
    ui.add(ProgressBar::new(share).desired_width(160.0).desired_height(6.0).fill(theme::ACCENT))
        .accessible_name(activity);
    ui.label(
        stage.map_or(format!("{activity}…"), |stage| format!("{activity}: {}…", stage.to_string().to_lowercase())),
    );
    is_cancelled
}

fn figures(shown: &ShownPreview) -> Vec<String> {
    match shown {
        ShownPreview::Atlas(shown) => {
            let summary = &shown.preview.summary;
            let scale = summary.scale.map(|scale| format!("At a scale of {scale}"));
            let counts = [
                count(summary.sprites, "sprite"),
                count(summary.animations, "animation"),
                count(summary.pages.len(), "page"),
                format!("{:.0}% occupied", 100.0 * summary.occupancy),
                format!("{} on the GPU", bytes(summary.gpu_bytes)),
            ];
            scale.into_iter().chain(counts).collect()
        }
        ShownPreview::Model(shown) => {
            let cost = shown.summary.after;
            vec![count(cost.draws, "draw call"), count(cost.triangles, "triangle"), bytes(cost.bytes)]
        }
        ShownPreview::Kit(kit) => {
            let (models, cost) = (count(kit.summary.models.len(), "model"), kit.summary.after);
            vec![models, count(cost.draws, "draw call"), count(cost.images, "image"), bytes(cost.bytes)]
        }
    }
}

/// One with no `aside` can be dismissed. Returns whether it was.
fn banner(ui: &mut Ui, id: &str, message: &str, aside: Option<&str>) -> bool {
    let frame = Frame::new().fill(theme::ERROR_GROUND).inner_margin(Margin::symmetric(14, 8));
    let contents = |ui: &mut Ui| {
        let is_dismissed = match aside {
            Some(aside) => ui.weak(aside).clicked(),
            None => widgets::icon_button(ui, Icon::Cross, "Dismiss", false).clicked(),
        };
        ScrollArea::vertical().max_height(96.0).min_scrolled_height(96.0).auto_shrink([false, true]).show(ui, |ui| {
            let text = message.lines().take(MAX_ERROR_LINES).collect::<Vec<_>>().join("\n");
            ui.vertical(|ui| ui.add(Label::new(RichText::new(text).color(theme::ERROR_TEXT)).wrap().selectable(true)));
        });
        is_dismissed
    };
    Panel::top(id).frame(frame).show(ui, |ui| ui.with_layout(Layout::right_to_left(Align::Min), contents).inner).inner
}
