//! A model before and after baking, under one camera.

mod kit;
mod report;
mod shown;

use eframe::egui::{
    Align2, CentralPanel, FontId, Panel, PointerButton, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, vec2,
};
pub(crate) use kit::KitView;
use marquetry_gpu::Orbit;
pub(crate) use shown::ShownModel;

use crate::{
    graphics::Graphics,
    ui::{text, theme, widgets},
};

/// How far the wheel scrolls in a notch, in points.
const NOTCH: f32 = 50.0;

#[derive(Default)]
pub(crate) struct ModelView {
    orbit: Option<Orbit>,
    /// The texture that is shown large.
    enlarged: Option<usize>,
}

impl ModelView {
    pub(crate) fn show(&mut self, ui: &mut Ui, graphics: &mut Graphics, shown: &ShownModel) {
        Panel::right("baked").frame(theme::panel()).default_size(320.0).size_range(260.0..=560.0).show(ui, |ui| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| report::show(ui, graphics, shown, &mut self.enlarged));
        });
        CentralPanel::no_frame().frame(theme::backdrop()).show(ui, |ui| self.compare(ui, graphics, shown));
        report::show_enlarged(ui.ctx(), graphics, shown, &mut self.enlarged);
    }

    fn compare(&mut self, ui: &mut Ui, graphics: &mut Graphics, shown: &ShownModel) {
        let (canvas, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        canvas.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Model canvas"));
        if canvas.double_clicked() {
            self.orbit = None;
        }
        let orbit = self.orbit.get_or_insert_with(|| {
            // The orbit frames the sphere round the model's box, which leaves a wide margin.
            let mut orbit = Orbit::framing(shown.original.model.bounds());
            orbit.zoom(0.6);
            orbit
        });
        if canvas.dragged_by(PointerButton::Primary) {
            orbit.turn(canvas.drag_delta().into());
        } else {
            orbit.pan(canvas.drag_delta().into(), canvas.rect.height().min(canvas.rect.width() / 2.0));
        }
        if canvas.hovered() {
            orbit.zoom(ui.input(|input| input.smooth_scroll_delta().y / NOTCH + 4.0 * input.zoom_delta().log2()));
        }

        // Both views get the same whole width, so that equal models give equal pictures.
        let left = canvas.rect.with_max_x(canvas.rect.left() + (canvas.rect.width() / 2.0).floor());
        let right = left.translate(vec2(left.width(), 0.0));
        let summary = &shown.summary;
        for (name, half, model, cost, color) in [
            ("Original", left, &shown.original, summary.before, theme::TEXT),
            ("Baked", right, &shown.baked, summary.after, theme::ACCENT),
        ] {
            graphics.model(name, ui, half, model, orbit);
            let top = half.center_top() + vec2(0.0, 16.0);
            painter.text(top, Align2::CENTER_TOP, name, FontId::proportional(13.0), theme::WEAK);
            let draws = text::count(cost.draws, "draw call");
            painter.text(top + vec2(0.0, 18.0), Align2::CENTER_TOP, draws, FontId::proportional(20.0), color);
        }
        painter.vline(left.right(), left.y_range(), Stroke::new(1.0, theme::LINE));
        widgets::hint(ui, "Drag to turn, right-drag to move, double-click to reset.");
    }
}
