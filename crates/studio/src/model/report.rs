//! The report of a bake: the costs before and after, and each material's atlas and the reason why it stayed apart.

use eframe::egui::{
    Align, Color32, Context, Grid, Id, Layout, Modal, Response, RichText, Role, Sense, TextureHandle, Ui, Vec2,
    WidgetInfo,
};
use marquetry_compiler::{BakedMaterial, ModelCost, list_names};

use super::{ShownModel, shown::Picture};
use crate::{
    graphics::{Graphics, WHOLE},
    ui::{text, theme, widgets, wording::naming_controls},
};

const ATLAS_SIDE: f32 = 156.0;
const THUMBNAIL_SIDE: f32 = 48.0;
const MAX_MERGED_NAMES: usize = 12;
const MAX_NODE_NAMES: usize = 100;

pub(super) fn show(ui: &mut Ui, graphics: &Graphics, shown: &ShownModel, enlarged: &mut Option<usize>) {
    costs(ui, shown.summary.before, shown.summary.after);
    ui.separator();
    widgets::section(ui, "Baked materials", |_| ());
    for (material, slots) in shown.summary.materials.iter().zip(&shown.slots) {
        theme::card().show(ui, |ui| {
            ui.set_width(ui.available_width());
            describe(ui, material);
            let mut pictures =
                slots.iter().filter_map(|&(slot, image)| Some((slot, image, shown.pictures.get(&image)?)));
            let mut thumbnail = |ui: &mut Ui, (slot, image, picture): (&str, usize, &Picture), side: f32| {
                let thumbnail = texture(ui, graphics, &picture.small, Vec2::splat(side));
                thumbnail
                    .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{slot} of {}", material.label)));
                if thumbnail.on_hover_text(format!("{slot}, {}", text::size(picture.size))).clicked() {
                    *enlarged = Some(image);
                }
            };
            let Some(first) = pictures.next() else { return };
            ui.horizontal_top(|ui| {
                let side = if material.atlas.is_some() { ATLAS_SIDE } else { THUMBNAIL_SIDE };
                thumbnail(ui, first, side);
                ui.with_layout(Layout::left_to_right(Align::Min).with_main_wrap(true), |ui| {
                    pictures.for_each(|picture| thumbnail(ui, picture, THUMBNAIL_SIDE));
                });
            });
        });
    }
    let nodes = [
        ("Bones of the skinned parts", &shown.summary.bones),
        ("Nodes left without a mesh", &shown.summary.emptied_nodes),
    ];
    for (title, names) in nodes.into_iter().filter(|(_, names)| !names.is_empty()) {
        widgets::section(ui, title, |_| ());
        ui.label(list_names(names, MAX_NODE_NAMES));
    }
}

fn costs(ui: &mut Ui, before: ModelCost, after: ModelCost) {
    let figures = |cost: ModelCost| {
        let counts = [cost.draws, cost.materials, cost.images, cost.triangles].map(|count| count as u64);
        counts.into_iter().chain([cost.texels, cost.bytes])
    };
    let names = ["Draw calls", "Materials", "Images", "Triangles", "Texels", "File"];
    Grid::new("costs").min_col_width(ui.available_width() / 3.0 - 8.0).min_row_height(16.0).show(ui, |ui| {
        for heading in ["", "Original", "Baked"] {
            ui.label(widgets::caption(heading));
        }
        ui.end_row();
        for (name, (before, after)) in names.into_iter().zip(figures(before).zip(figures(after))) {
            let written = if name == "File" { text::bytes } else { text::number };
            ui.weak(name);
            ui.label(written(before));
            ui.label(RichText::new(written(after)).color(if after < before { theme::GOOD } else { theme::TEXT }));
            ui.end_row();
        }
    });
}

fn describe(ui: &mut Ui, material: &BakedMaterial) {
    ui.label(RichText::new(&material.label).color(theme::BRIGHT).size(14.0));
    let textures = material.atlas.map_or("no atlas".into(), |size| format!("an atlas of {}", text::size(size)));
    ui.weak(format!("{}, {textures}", text::count(material.draws, "draw call")));
    if material.merged.len() > 1 {
        ui.label(format!("Stands for {}", list_names(&material.merged, MAX_MERGED_NAMES)));
    }
    if let Some(why) = &material.why {
        ui.label(RichText::new(format!("Stays apart: {}", naming_controls(why))).color(theme::ACCENT));
    }
    if !material.parted_by.is_empty() {
        ui.label(format!("Its draw calls are split by {}", naming_controls(&material.parted_by.join(", "))));
    }
}

fn texture(ui: &mut Ui, graphics: &Graphics, texture: &TextureHandle, room: Vec2) -> Response {
    let size = texture.resolution_vec2() * (room / texture.resolution_vec2()).min_elem();
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    graphics.checkerboard(ui.painter(), rect);
    ui.painter().image(texture.id(), rect, WHOLE, Color32::WHITE);
    response
}

pub(super) fn show_enlarged(context: &Context, graphics: &Graphics, shown: &ShownModel, enlarged: &mut Option<usize>) {
    let Some(picture) = enlarged.and_then(|image| shown.pictures.get(&image)) else { return };
    let modal = Modal::new(Id::unique("texture")).show(context, |ui| {
        ui.weak(text::size(picture.size));
        let picture = texture(ui, graphics, &picture.large, context.content_rect().size() * 0.8);
        picture.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Close the texture"));
        picture.clicked()
    });
    if modal.should_close() || modal.inner {
        *enlarged = None;
    }
}
