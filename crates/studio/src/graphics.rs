//! Pictures from `marquetry-gpu`, drawn into textures that egui then shows.

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use eframe::{
    egui::{
        Color32, ColorImage, Context, Mesh, Painter, Pos2, Rect, TextureHandle, TextureId, TextureOptions, Ui, Vec2,
        emath::GuiRounding as _, epaint::Vertex, mutex::RwLock, pos2,
    },
    egui_wgpu::Renderer,
};
use marquetry_gpu::{
    Model, Offscreen, Orbit, Target, World,
    sprites::{Sprite, SpriteCamera, SpriteList, SpriteRenderer},
};
use wgpu::{FilterMode, TextureFormat};

use crate::{ui::theme, worker::Failure};

/// egui's textures hold premultiplied sRGB values.
const FLAT: Target = Target::new(TextureFormat::Rgba8Unorm);
const DEEP: Target = FLAT.with_depth(TextureFormat::Depth32Float).with_samples(4);
const CHECK_SIDE: f32 = 8.0;
/// The UV rectangle of a whole texture.
pub(crate) const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// What a background task needs to upload its result.
#[derive(Clone)]
pub(crate) struct Uploader {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) context: Context,
}

pub(crate) struct Graphics {
    pub(crate) uploader: Uploader,
    pub(crate) egui: Arc<RwLock<Renderer>>,
    sprites: SpriteRenderer,
    world: World,
    checks: TextureHandle,
    /// By their names.
    pub(crate) views: HashMap<&'static str, View>,
}

/// A texture that is drawn again only when what it shows has changed. Any move of the pointer makes a frame, and
/// without a graphics card a view takes a tenth of a second.
pub(crate) struct View {
    pub(crate) canvas: Offscreen,
    texture: TextureId,
    /// The hash of what was last drawn.
    drawn: Option<u64>,
}

impl View {
    /// Whether the view has to be drawn to show this, which it is then taken to show.
    fn changes_to(&mut self, contents: impl Hash) -> bool {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(contents);
        self.drawn.replace(hash) != Some(hash)
    }
}

/// A model that no longer changes, so that a view can know it by its serial number.
pub(crate) struct StillModel {
    pub(crate) model: Model,
    serial: u64,
}

impl From<Model> for StillModel {
    fn from(model: Model) -> Self {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        Self { model, serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed) }
    }
}

impl Graphics {
    pub(crate) fn new(
        context: &Context,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        egui: Arc<RwLock<Renderer>>,
    ) -> Result<Self, Failure> {
        let [dark, light] = theme::CHECKS;
        let checks = ColorImage::new([2, 2], vec![dark, light, light, dark]);
        Ok(Self {
            uploader: Uploader { device: device.clone(), queue: queue.clone(), context: context.clone() },
            egui,
            sprites: SpriteRenderer::new(device, FLAT)?,
            world: World::new(device, DEEP)?,
            checks: context.load_texture("checks", checks, TextureOptions::NEAREST_REPEAT),
            views: HashMap::new(),
        })
    }

    pub(crate) fn checkerboard(&self, painter: &Painter, rect: Rect) {
        let seen = rect.intersect(painter.clip_rect());
        let uv = |corner: Pos2| ((corner - rect.min) / (2.0 * CHECK_SIDE)).to_pos2();
        if seen.is_positive() {
            painter.image(self.checks.id(), seen, Rect::from_min_max(uv(seen.min), uv(seen.max)), Color32::WHITE);
        }
    }

    /// Draws a sprite list over `rect`. The list's world coordinates are the window's, in points.
    pub(crate) fn sprites<'a>(
        &mut self,
        name: &'static str,
        ui: &Ui,
        rect: Rect,
        fill: impl FnOnce(&mut SpriteList<'a>),
    ) {
        let Some((rect, view)) = self.prepare_view(name, ui, rect, FLAT) else { return };
        let camera =
            SpriteCamera::new(view.canvas.size()).looking_at(rect.center().into()).zoomed(ui.pixels_per_point());
        let mut list = SpriteList::new(camera);
        fill(&mut list);
        if !view.changes_to(&list) {
            return;
        }
        let (Uploader { device, queue, .. }, canvas) = (&self.uploader, &self.views[name].canvas);
        // The renderer refuses only lists far longer than a window can show, and then draws nothing.
        _ = self.sprites.prepare(device, queue, &list, None);
        let mut encoder = device.create_command_encoder(&Default::default());
        self.sprites.draw(&mut canvas.pass(&mut encoder, wgpu::Color::TRANSPARENT));
        queue.submit([encoder.finish()]);
    }

    /// Draws triangles cut from a view. Each corner is given as where it goes, and where in the view it comes from.
    pub(crate) fn redraw_triangles(
        &self,
        name: &str,
        painter: &Painter,
        view: Rect,
        corners: impl Iterator<Item = (Pos2, Pos2)>,
    ) {
        let Some(&View { texture, .. }) = self.views.get(name) else { return };
        let (view, mut mesh) = (view.round_to_pixels(painter.pixels_per_point()), Mesh::with_texture(texture));
        let vertex = |(pos, from): (Pos2, Pos2)| Vertex {
            pos,
            uv: ((from - view.min) / view.size()).to_pos2(),
            color: Color32::WHITE,
        };
        mesh.vertices.extend(corners.map(vertex));
        mesh.indices.extend(0..mesh.vertices.len() as u32);
        painter.add(mesh);
    }

    pub(crate) fn model(&mut self, name: &'static str, ui: &Ui, rect: Rect, still: &StillModel, orbit: &Orbit) {
        let Some((_, view)) = self.prepare_view(name, ui, rect, DEEP) else { return };
        // An orbit fits the model to the view's height, so in a narrow view the camera has to be further back.
        let mut orbit = *orbit;
        orbit.distance /= rect.aspect_ratio().min(1.0);
        let Orbit { target: [x, y, z], distance, yaw, pitch, field_of_view, .. } = orbit;
        if !view.changes_to((still.serial, [x, y, z, distance, yaw, pitch, field_of_view].map(f32::to_bits))) {
            return;
        }
        let (Uploader { device, queue, .. }, canvas) = (&self.uploader, &self.views[name].canvas);
        self.world.camera = orbit.camera(canvas.size());
        let mut encoder = device.create_command_encoder(&Default::default());
        self.world.prepare(&mut encoder, &[&still.model], &[]);
        self.world.draw(&mut canvas.pass(&mut encoder, wgpu::Color::TRANSPARENT));
        queue.submit([encoder.finish()]);
    }

    /// Sizes the view's texture to the whole pixels of `rect`, and has egui show it there.
    fn prepare_view(&mut self, name: &'static str, ui: &Ui, rect: Rect, target: Target) -> Option<(Rect, &mut View)> {
        let rect = Some(rect.round_to_pixels(ui.pixels_per_point())).filter(Rect::is_positive)?;
        let size = <[f32; 2]>::from(rect.size() * ui.pixels_per_point()).map(|side| side.round() as u32);
        if self.views.get(name).is_none_or(|view| view.canvas.size() != size) {
            let (device, mut egui) = (&self.uploader.device, self.egui.write());
            let canvas = Offscreen::new(device, size, target).ok()?;
            let texture = egui.register_native_texture(device, canvas.view(), FilterMode::Nearest);
            if let Some(earlier) = self.views.insert(name, View { canvas, texture, drawn: None }) {
                egui.free_texture(&earlier.texture);
            }
        }
        let view = self.views.get_mut(name)?;
        ui.painter().image(view.texture, rect, WHOLE, Color32::WHITE);
        Some((rect, view))
    }
}

/// Places a sprite with the top left of its canvas at `corner`, at `zoom` points for each pixel.
pub(crate) fn placed(sprite: Sprite<'_>, corner: Pos2, zoom: f32) -> Sprite<'_> {
    let sprite = sprite.anchored([0.0; 2]).scaled([zoom; 2]).at(corner.into());
    if zoom >= 1.0 { sprite.pixelated() } else { sprite }
}

/// The zoom at which `content` fills `room`: a whole number when it enlarges, which keeps pixels square.
pub(crate) fn fitting_zoom(content: Vec2, room: Vec2) -> f32 {
    let zoom = (room / content.max(Vec2::splat(1.0))).min_elem().max(1e-3);
    if zoom > 2.0 { zoom.floor() } else { zoom }
}
