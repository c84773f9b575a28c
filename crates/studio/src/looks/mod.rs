//! The Looks tab: the layers of a source to pick from, and the picture that they give.

mod picks;

use eframe::egui::{
    Button, CentralPanel, Color32, ColorImage, ComboBox, Context, Panel, Rect, RichText, TextureHandle, TextureOptions,
    Ui, Vec2,
};
use marquetry_compiler::{SettingValue, SourceLooks};
use marquetry_pixels::{Canvas, Content, Resampling};
use picks::Picks;

use crate::{
    document::Document,
    graphics::{Graphics, WHOLE, fitting_zoom},
    ui::{text, theme, widgets, wording::naming_controls},
    worker::Worker,
};

const LOOK: &str = "look";
/// A larger picture is scaled down to this before it is shown.
const LONGEST_SIDE: u32 = 1536;
const MARGIN: f32 = 24.0;

pub(crate) struct LooksView {
    picks: Picks,
    /// Whether the picture is not that of the picks, and is not being drawn either.
    is_stale: bool,
    painter: Worker<ColorImage>,
    picture: Option<TextureHandle>,
    /// Why the picks cannot be drawn, or cannot be added to the project.
    error: Option<String>,
    name: String,
}

impl LooksView {
    pub(crate) fn new(context: &Context) -> Self {
        let (picks, picture, error, name) = Default::default();
        Self { picks, is_stale: true, painter: Worker::new(context), picture, error, name }
    }

    /// Call this after a repack.
    pub(crate) fn refresh(&mut self, sources: &[SourceLooks]) {
        let source = sources.iter().find(|source| source.file == self.picks.file).or(sources.first());
        self.picks = source.map(|source| Picks::of(source, &self.picks)).unwrap_or_default();
        self.is_stale = true;
    }

    #[cfg(test)]
    pub(crate) fn is_busy(&self) -> bool {
        self.is_stale || self.painter.running_task().is_some()
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, graphics: &Graphics, sources: &[SourceLooks], document: &mut Document) {
        Panel::left("layers").frame(theme::panel()).default_size(290.0).size_range(240.0..=460.0).show(ui, |ui| {
            self.choose_source(ui, sources);
            ui.label(widgets::caption("Layers"));
            self.is_stale |= self.picks.show(ui);
        });
        self.draw(ui, document);
        let made = sources.iter().find(|source| source.file == self.picks.file).map_or(0, |source| source.names.len());
        Panel::bottom("add look").frame(theme::bar()).show(ui, |ui| self.offer_to_add(ui, made, document));
        CentralPanel::no_frame().frame(theme::backdrop()).show(ui, |ui| match (&self.error, &self.picture) {
            (Some(error), _) => widgets::placeholder(ui, &naming_controls(error)),
            (None, Some(picture)) => {
                let (room, size) = (ui.max_rect(), picture.resolution_vec2());
                let size: Vec2 = size * fitting_zoom(size, room.shrink(MARGIN).size());
                let canvas = Rect::from_min_size((room.center() - size / 2.0).round(), size);
                graphics.checkerboard(ui.painter(), canvas);
                ui.painter().image(picture.id(), canvas, WHOLE, Color32::WHITE);
            }
            (None, None) => widgets::placeholder(ui, "Working…"),
        });
    }

    fn choose_source(&mut self, ui: &mut Ui, sources: &[SourceLooks]) {
        let mut chosen = None;
        let menu = ComboBox::from_id_salt("source").width(ui.available_width()).selected_text(&self.picks.file);
        let menu = menu.show_ui(ui, |ui| {
            let is_clicked =
                |source: &&SourceLooks| ui.selectable_label(source.file == self.picks.file, &source.file).clicked();
            chosen = sources.iter().filter(is_clicked).last();
        });
        menu.response.accessible_name("Source");
        if let Some(source) = chosen {
            (self.picks, self.is_stale) = (Picks::of(source, &self.picks), true);
        }
    }

    /// Starts on the picture if it is stale, and takes it once it is drawn.
    fn draw(&mut self, context: &Context, document: &Document) {
        if std::mem::take(&mut self.is_stale) {
            let (job, file, picks) = (document.job().clone(), self.picks.file.clone(), self.picks.written());
            self.painter.start(move |_| Ok(for_display(job.draw_look(&file, &picks)?)));
        }
        if let Some(drawn) = self.painter.poll() {
            let options =
                TextureOptions { minification: eframe::egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
            self.error = drawn.map(|image| self.picture = Some(context.load_texture("look", image, options))).err();
        }
    }

    /// `made` is how many looks of the source the atlas has now.
    fn offer_to_add(&mut self, ui: &mut Ui, made: usize, document: &mut Document) {
        let picks = self.picks.written().join(",");
        ui.horizontal(|ui| {
            self.name = widgets::field(ui, "Name of the look", &self.name, "Name of the look", 180.0)
                .unwrap_or(self.name.clone());
            let help = "List this look in the project. Once a source has listed looks, only those are packed";
            if ui.add(Button::new("Add to project")).on_hover_text(help).clicked() {
                let name =
                    if self.name.is_empty() { format!("look {}", made + 1) } else { std::mem::take(&mut self.name) };
                self.error = add(document, &format!("{}:{name}={picks}", literal_glob(&self.picks.file))).err();
            }
            ui.label(RichText::new(format!("The atlas has {}", text::count(made.max(1), "look"))).weak());
        });
    }
}

fn add(document: &mut Document, look: &str) -> Result<(), String> {
    let setting = document.project().settings(document.job_index()).into_iter().find(|setting| setting.key == LOOK);
    let listed = if let Some(SettingValue::List(listed)) = setting.map(|it| it.value) { listed } else { Vec::new() };
    let name = |look: &str| look.split_once('=').map(|(name, _)| name.to_owned());
    let all: Vec<&str> =
        listed.iter().map(String::as_str).filter(|other| name(other) != name(look)).chain([look]).collect();
    document.edit_project(|project, job| project.set(job, LOOK, &all)).map_err(|error| error.to_string())
}

/// A glob that matches this name alone.
fn literal_glob(name: &str) -> String {
    name.chars().map(|letter| if "*?[]{}".contains(letter) { format!("[{letter}]") } else { letter.into() }).collect()
}

fn for_display(canvas: Canvas) -> ColorImage {
    let factor = f64::from(LONGEST_SIDE) / f64::from(canvas.width().max(canvas.height()));
    let smaller = (factor < 1.0).then(|| canvas.scaled(factor, Resampling::Mean(Content::Color))).flatten();
    let canvas = smaller.unwrap_or(canvas);
    let image = canvas.crop(canvas.rect());
    ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], image.bytes())
}
