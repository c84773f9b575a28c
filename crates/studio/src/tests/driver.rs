//! Drives a studio that works in a scratch folder.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
    thread,
    time::{Duration, Instant},
};

use eframe::{
    egui::{self, DroppedFile, Key, Modifiers, Pos2, Rect, ViewportCommand, mutex::RwLock},
    egui_wgpu::Renderer,
};
use egui_kittest::{Harness, kittest::Queryable};
use marquetry_atlas::Atlas;
use marquetry_compiler::Settings;
use marquetry_gpu::Gpu;
use marquetry_pixels::{Image, PngKind, encode_png};
use tempfile::TempDir;

use super::screenshot::TextureUploader;
use crate::{
    app::Studio,
    graphics::Graphics,
    shown::{ShownAtlas, ShownPreview},
    workspace::Workspace,
};

pub(super) static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());
const TIMEOUT: Duration = Duration::from_secs(180);
/// More than any of egui's animations takes.
const ANIMATION_FRAMES: usize = 12;

pub(super) struct Scratch(TempDir);

impl Scratch {
    pub(super) fn new() -> Self {
        Self(tempfile::Builder::new().prefix("studio").tempdir().unwrap())
    }

    /// A scratch folder with a `button` and four frames of `walk`, each a bar of a different length.
    pub(super) fn with_art() -> Self {
        let scratch = Self::new();
        (0..4).for_each(|frame| scratch.png(&format!("art/walk_{frame}.png"), &bar(frame)));
        scratch.png("art/ui/button.png", &Image::from_fn(24, 16, |x, y| [9 * x as u8, 9 * y as u8, 200, 255]));
        scratch
    }

    pub(super) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub(super) fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }

    pub(super) fn png(&self, file: &str, image: &Image) {
        self.write(file, encode_png(image, PngKind::Plain).unwrap());
    }

    pub(super) fn sample(&self, example: &str, file: &str) {
        self.write(file, fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(example)).unwrap());
    }

    pub(super) fn sample_folder(&self, example: &str) {
        for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(example).read_dir().unwrap() {
            let entry = entry.unwrap();
            let name = format!("{example}/{}", entry.file_name().display());
            if entry.path().is_dir() { self.sample_folder(&name) } else { self.sample(&name, &name) }
        }
    }

    pub(super) fn text(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// The atlas that `marquetry pack` makes of the art.
    pub(super) fn packed(&self, source: &str) -> Atlas {
        let out = tempfile::tempdir().unwrap();
        marquetry_compiler::pack(&[self.path(source)], out.path().join("a.json"), &Settings::default(), &()).unwrap();
        Atlas::from_json(&fs::read(out.path().join("a.json")).unwrap()).unwrap()
    }
}

pub(super) fn bar(frame: u32) -> Image {
    let is_inside = |x: u32, y: u32| (4..12 + 3 * frame).contains(&x) && (8..24).contains(&y);
    Image::from_fn(32, 32, |x, y| if is_inside(x, y) { [250, 60 * frame as u8, 0, 255] } else { [0; 4] })
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub(super) struct Driver(pub(super) Harness<'static, Option<Studio>>);

impl Driver {
    pub(super) fn new(path: Option<PathBuf>) -> Self {
        let renderer = Renderer::new(&GPU.device, wgpu::TextureFormat::Rgba8Unorm, Default::default());
        let renderer = Arc::new(RwLock::new(renderer));
        let uploader = TextureUploader(renderer.clone());
        let frame = move |ui: &mut egui::Ui, studio: &mut Option<Studio>| {
            let studio = studio.get_or_insert_with(|| {
                let graphics = Graphics::new(ui, &GPU.device, &GPU.queue, renderer.clone()).unwrap();
                Studio::new(ui, graphics, path.clone())
            });
            studio.guard_closing(ui);
            studio.show(ui);
        };
        let builder = Harness::builder().with_size([1360.0, 860.0]).with_step_dt(0.02).with_max_steps(2000);
        let mut driver = Self(builder.renderer(uploader).build_ui_state(frame, None));
        driver.settle();
        // A side panel gains a pixel while its scroll bar slides in, and a quick build is done before that.
        driver.0.run_steps(ANIMATION_FRAMES);
        driver
    }

    pub(super) fn on(scratch: &Scratch, file: &str) -> Self {
        Self::new(Some(scratch.path(file)))
    }

    pub(super) fn workspace(&self) -> &Workspace {
        self.0.state().as_ref().unwrap().workspace.as_ref().unwrap()
    }

    pub(super) fn shown(&self) -> &ShownAtlas {
        let Some(ShownPreview::Atlas(shown)) = &self.workspace().shown else { panic!("{:?}", self.workspace().error) };
        shown
    }

    #[track_caller]
    pub(super) fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while {
            self.0.step();
            !is_done(self)
        } {
            assert!(start.elapsed() < TIMEOUT, "{:#?}", self.0.root());
            thread::sleep(Duration::from_millis(20));
        }
        self.0.step();
    }

    /// Runs frames until all background work is done.
    pub(super) fn settle(&mut self) {
        self.0.step();
        self.wait_until(|driver| !driver.0.state().as_ref().unwrap().is_busy());
    }

    pub(super) fn says(&self, phrase: &str) -> bool {
        self.0.query_all_by_label_contains(phrase).next().is_some()
    }

    #[track_caller]
    pub(super) fn click(&mut self, label: &str) {
        // Take the last match, since a control comes after any text that names it.
        self.0.get_all_by_label(label).last().unwrap().click();
        self.settle();
    }

    #[track_caller]
    pub(super) fn scroll_to(&mut self, label: &str) {
        self.0.get_all_by_label(label).last().unwrap().scroll_to_me();
        self.0.run();
    }

    #[track_caller]
    pub(super) fn click_with(&mut self, modifiers: Modifiers, label: &str) {
        self.0.get_all_by_label(label).last().unwrap().click_modifiers(modifiers);
        self.settle();
    }

    pub(super) fn drop_files(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        paths.into_iter().for_each(|path| self.0.input_mut().dropped_files.push(Arc::new(Dropped(path))));
        self.settle();
    }

    pub(super) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces a field's text, and leaves the focus in the field.
    #[track_caller]
    pub(super) fn type_in(&mut self, label: &str, text: &str) {
        self.0.get_all_by_label(label).last().unwrap().focus();
        self.0.run_steps(2);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.into()));
        self.0.run_steps(2);
    }

    #[track_caller]
    pub(super) fn enter(&mut self, label: &str, text: &str) {
        self.type_in(label, text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub(super) fn rect(&self, label: &str) -> Rect {
        self.0.get_by_label(label).rect()
    }

    pub(super) fn drag(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.0.drag_at(from);
        [from.lerp(to, 0.5), to].into_iter().for_each(|at| self.0.hover_at(at));
        self.0.drop_at(to);
        self.settle();
    }

    /// Drags between two points of the sprite's canvas, or clicks if they are the same point.
    pub(super) fn draw(&mut self, from: [f32; 2], to: [f32; 2]) {
        let to_window = self.workspace().animate.stage.to_window;
        self.drag(to_window * Pos2::from(from), to_window * Pos2::from(to));
    }

    /// What `marquetry-gpu` last drew in a part of the window.
    pub(super) fn picture(&self, view: &str) -> Image {
        self.0.state().as_ref().unwrap().graphics.views[view].canvas.read(&GPU).unwrap()
    }

    /// Runs one frame, and returns whether it gave the window this command.
    pub(super) fn commands(&mut self, command: &ViewportCommand) -> bool {
        self.0.step();
        self.0.output().viewport_output.values().any(|output| output.commands.contains(command))
    }
}
