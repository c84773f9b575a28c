//! The empty window, which says what to do.

use eframe::egui::{
    Align, Align2, Button, CentralPanel, Color32, Context, FontId, Id, LayerId, Layout, Order, Rect, RichText, Sense,
    Shape, Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2,
};

use super::{Command, NAME};
use crate::ui::{icons, theme, widgets};

const KINDS: [(&str, &str); 4] = [
    ("A folder of sprites", "is packed, and repacked as you paint."),
    ("An Aseprite or Photoshop file", "is ready to play or to dress, and to mark up."),
    ("A glTF or VRM model", "is baked, and shown beside the original."),
    ("A project or an atlas", "opens, even TexturePacker's or libGDX's."),
];

pub(super) fn show(ui: &mut Ui) -> Option<Command> {
    let panel = CentralPanel::no_frame().frame(theme::backdrop()).show(ui, |ui| {
        let zone = Rect::from_center_size(ui.max_rect().center(), vec2(600.0, 384.0));
        let corners = [zone.left_top(), zone.right_top(), zone.right_bottom(), zone.left_bottom(), zone.left_top()];
        ui.painter().rect_filled(zone, 0, theme::PANEL);
        ui.painter().extend(Shape::dashed_line(&corners, Stroke::new(1.0, theme::FAINT), 8.0, 6.0));
        let inside = UiBuilder::new().max_rect(zone.shrink(36.0)).layout(Layout::top_down(Align::Center));
        ui.scope_builder(inside, contents).inner
    });
    panel.inner
}

fn contents(ui: &mut Ui) -> Option<Command> {
    let (logo, _) = ui.allocate_exact_size(Vec2::splat(64.0), Sense::hover());
    icons::paint_logo(ui.painter(), logo);
    ui.add_space(8.0);
    ui.label(RichText::new(NAME).size(26.0).color(theme::BRIGHT));
    ui.label(RichText::new("Drop a folder or a file here.").size(16.0));
    ui.add_space(18.0);
    for (kind, outcome) in KINDS {
        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
        let (seam, font) = (row.center() - vec2(56.0, 0.0), FontId::proportional(13.5));
        ui.painter().text(seam - vec2(4.0, 0.0), Align2::RIGHT_CENTER, kind, font.clone(), theme::BRIGHT);
        ui.painter().text(seam + vec2(4.0, 0.0), Align2::LEFT_CENTER, outcome, font, theme::WEAK);
    }
    ui.add_space(22.0);
    let (row, _) = ui.allocate_exact_size(vec2(300.0, 32.0), Sense::hover());
    let (left, right) = row.split_left_right_at_fraction(0.5);
    let folder = ui.place(left.shrink2(vec2(5.0, 0.0)), widgets::primary("Open a folder…")).clicked();
    let file = ui.place(right.shrink2(vec2(5.0, 0.0)), Button::new("Open a file…")).clicked();
    folder.then_some(Command::PickFolder).or(file.then_some(Command::PickFile))
}

pub(super) fn show_drop_hint(context: &Context, would_add: bool) {
    let (painter, rect) =
        (context.layer_painter(LayerId::new(Order::Foreground, Id::unique("drop"))), context.content_rect());
    let text = if would_add { "Drop to add to the inputs" } else { "Drop to open" };
    painter.rect(rect, 0, Color32::from_black_alpha(190), Stroke::new(3.0, theme::ACCENT), StrokeKind::Inside);
    painter.text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(26.0), theme::BRIGHT);
}
