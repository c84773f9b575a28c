//! The marks of the frame on the stage, as names and numbers.

use eframe::egui::{Align, Button, DragValue, Label, Layout, Rect, RichText, Stroke, Ui, Vec2, pos2, vec2};

use super::{
    AnimateView,
    mark::Mark,
    reel::{Cel, Desk, Reel},
    strays,
    timeline::DURATIONS,
    tools::Tool,
};
use crate::ui::{icons::Icon, text, theme, widgets};

const COORDINATES: std::ops::RangeInclusive<f32> = -1e6..=1e6;

impl AnimateView {
    pub(super) fn inspect(&mut self, ui: &mut Ui, reel: &Reel, desk: &mut Desk) {
        let cel = &reel.frames[self.frame];
        ui.add(
            Label::new(RichText::new(text::ending(desk.name(cel.sprite), 34)).size(15.0).color(theme::BRIGHT))
                .truncate(),
        );
        // A field cannot be typed in while the frames pass under it.
        self.playback
            .take_if(|_| ui.rect_contains_pointer(ui.clip_rect()) && ui.input(|input| input.pointer.any_pressed()));
        strays::show(ui, cel, desk);
        if !desk.publishes_markup() {
            let warning =
                "This format holds no boxes, points or events, and may lack the rest. The marquetry format has all.";
            ui.label(RichText::new(warning).color(theme::ACCENT));
        }
        ui.add_enabled_ui(reel.lock.is_none(), |ui| {
            ui.push_id(cel.sprite, |ui| {
                if let Some(ms) = cel.marks.ms {
                    self.duration(ui, ms, reel, desk);
                }
                self.list(ui, cel, desk);
                if reel.is_clip() {
                    self.events(ui, cel, desk);
                    self.copy_buttons(ui, reel, desk);
                }
            });
            ui.separator();
            let revert =
                ui.add_enabled(self.chosen_cels(reel).any(|cel| cel.is_edited), Button::new("Revert to the art"));
            if revert.on_hover_text("Drop all edits to this frame, and to those that are picked").clicked() {
                self.chosen_cels(reel).for_each(|cel| desk.edit_markup(cel.sprite, |markup, name| markup.revert(name)));
            }
            if let Ok(markup) = desk.markup(cel.sprite) {
                ui.label(
                    RichText::new(format!("Edits are saved in {}", text::file_name(markup.path()))).small().weak(),
                );
            }
        });
    }

    fn duration(&mut self, ui: &mut Ui, mut ms: u32, reel: &Reel, desk: &mut Desk) {
        let title = match self.chosen_cels(reel).count() {
            1 => "Duration".into(),
            frames => format!("Duration of {frames} frames"),
        };
        let value = DragValue::new(&mut ms)
            .range(DURATIONS)
            .clamp_existing_to_range(false)
            .suffix(" ms")
            .update_while_editing(false);
        if widgets::section(ui, &title, |ui| ui.add_sized([80.0, 22.0], value).accessible_name("Duration")).changed() {
            self.chosen_cels(reel).for_each(|cel| desk.edit(cel, |marks| marks.ms = Some(ms)));
        }
    }

    fn list(&mut self, ui: &mut Ui, cel: &Cel, desk: &mut Desk) {
        widgets::section(ui, "Marks", |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            // These begin at a usual place, for those who would rather type than draw.
            let (foot, middle) =
                (pos2(cel.canvas.x / 2.0, cel.canvas.y), cel.bounds().shrink2((cel.canvas / 4.0).floor()));
            for (tool, name, rect) in
                [(Tool::Borders, "Add borders", middle), (Tool::Pivot, "Add pivot", Rect::from_pos(foot))]
            {
                if let Some(mark) = tool.mark(&cel.marks, &[]).filter(|mark| mark.rect(cel).is_none())
                    && ui.add(Button::new(RichText::new(name).small()).small()).clicked()
                {
                    desk.edit(cel, |marks| mark.set(marks, rect, cel.canvas));
                    self.selection = Some(mark);
                }
            }
        });
        let marks: Vec<_> = Mark::all(&cel.marks).filter_map(|mark| Some((mark.rect(cel)?, mark))).collect();
        if marks.is_empty() {
            ui.weak("Choose a tool above the stage to draw one.");
        }
        for (rect, mark) in marks {
            let line = if self.selection.as_ref() == Some(&mark) { mark.color() } else { theme::LINE };
            let card = theme::card().inner_margin(6).stroke(Stroke::new(1.0, line));
            let card = ui
                .push_id(self.row_ids.of(&mark), |ui| card.show(ui, |ui| self.card(ui, &mark, rect, cel, desk)))
                .response;
            if card.contains_pointer() && ui.input(|input| input.pointer.primary_pressed()) {
                self.selection = Some(mark);
            }
        }
    }

    fn card(&mut self, ui: &mut Ui, mark: &Mark, rect: Rect, cel: &Cel, desk: &mut Desk) {
        ui.spacing_mut().item_spacing = Vec2::splat(4.0);
        let (icon, kind) = match mark {
            Mark::Box(..) => (Icon::Box, "box"),
            Mark::Point(..) => (Icon::Point, "point"),
            Mark::Pivot => (Icon::Pivot, ""),
            Mark::Borders => (Icon::Borders, ""),
        };
        ui.horizontal(|ui| {
            widgets::tinted_icon_button(ui, icon, &format!("Select {}", mark.name()), false, mark.color());
            if kind.is_empty() {
                ui.label(text::title(mark.name()));
            } else if let Some(name) =
                widgets::field(ui, &format!("Name of the {kind}"), mark.name(), "name", ui.available_width() - 28.0)
                && !name.is_empty()
            {
                desk.edit(cel, |marks| self.selection = mark.rename(marks, &name));
                self.row_ids.rename(mark, self.selection.as_ref().unwrap_or(mark));
            }
            let remove = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                widgets::icon_button(ui, Icon::Cross, &format!("Remove {}", mark.name()), false)
            });
            let help =
                if kind.is_empty() { "Remove it, or go back to that of the art or the settings" } else { "Remove it" };
            if remove.inner.on_hover_text(help).clicked() {
                desk.edit(cel, |marks| mark.remove(marks));
            }
        });
        if let Some(rect) = coordinates(ui, mark, rect, cel.canvas) {
            desk.edit(cel, |marks| mark.set(marks, rect, cel.canvas));
        }
    }
}

/// Returns the rectangle if it was changed.
fn coordinates(ui: &mut Ui, mark: &Mark, rect: Rect, canvas: Vec2) -> Option<Rect> {
    let is_inset = *mark == Mark::Borders;
    let (names, far) = if is_inset {
        (["L", "T", "R", "B"], canvas - rect.max.to_vec2())
    } else {
        (["X", "Y", "W", "H"], rect.size())
    };
    let (mut values, width) = ([rect.min.x, rect.min.y, far.x, far.y], (ui.available_width() - 12.0) / 4.0);
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        let fields = values.iter_mut().zip(names).take(if mark.is_point() { 2 } else { 4 }).map(|(value, name)| {
            let field =
                DragValue::new(value).range(COORDINATES).clamp_existing_to_range(false).update_while_editing(false);
            let field = field
                .speed(0.2)
                .max_decimals(if mark.is_point() { 1 } else { 0 })
                .min_decimals(0)
                .prefix(format!("{name} "));
            ui.add_sized([width, 24.0], field).accessible_name(format!("{name} of {}", mark.name())).changed()
        });
        fields.filter(|&changed| changed).count() > 0
    });
    let (corner, far) = (pos2(values[0], values[1]), vec2(values[2], values[3]));
    row.inner.then(|| {
        if is_inset { Rect::from_min_max(corner, (canvas - far).to_pos2()) } else { Rect::from_min_size(corner, far) }
    })
}
