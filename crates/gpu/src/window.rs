//! A window that shows one [`Scene`], for examples and tools. Escape closes it.

use std::{sync::Arc, time::Instant};

use wgpu::{CurrentSurfaceTexture, util::TextureBlitter};
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{MouseScrollDelta, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{Key, KeyCode, NamedKey, PhysicalKey},
    window::{Window, WindowId},
};

use crate::{DeviceError, Gpu, Offscreen, Target};

/// A press that moves no further than this, in pixels, is a click.
const CLICK_SLACK: f32 = 4.0;
const PIXELS_A_NOTCH: f32 = 50.0;

/// What the user did. Places are in pixels from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// The pointer is here now.
    Point([f32; 2]),
    /// It moved by so much with the main button held.
    Drag([f32; 2]),
    /// It moved by so much with another button held.
    SecondaryDrag([f32; 2]),
    /// The main button was pressed and released here.
    Click([f32; 2]),
    /// The wheel turned by so many notches away from the user.
    Wheel(f32),
    /// A character was typed.
    Key(char),
    /// An arrow key, or the one in its place among W, A, S and D, went down or came up.
    Arrow {
        /// Which way it points.
        arrow: Arrow,
        /// Whether it is held now.
        is_down: bool,
    },
}

/// The way that a key points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrow {
    /// Up, or W.
    Up,
    /// Down, or S.
    Down,
    /// Left, or A.
    Left,
    /// Right, or D.
    Right,
}

/// Something to show.
pub trait Scene {
    /// Draws and submits the frame for so many seconds after the start.
    fn draw(&mut self, gpu: &Gpu, canvas: &Offscreen, seconds: f32);

    /// Hears the user.
    fn input(&mut self, _input: Input) {}

    /// A line for the title bar, after the window's name.
    fn status(&self) -> String {
        String::new()
    }
}

/// Shows the scene that `make` builds for `target`, until the window is closed. A program can do so only once.
pub fn run<S: Scene, E: From<DeviceError>>(
    name: &str,
    size: [u32; 2],
    target: Target,
    make: impl FnOnce(&Gpu) -> Result<S, E>,
) -> Result<(), E> {
    let mut app = App { name, size, target, make: Some(make), shown: None, outcome: Ok(()) };
    EventLoop::new().and_then(|events| events.run_app(&mut app)).map_err(unshowable)?;
    app.outcome
}

struct App<'a, S, E, F> {
    name: &'a str,
    size: [u32; 2],
    target: Target,
    make: Option<F>,
    shown: Option<(Screen, S)>,
    outcome: Result<(), E>,
}

impl<S: Scene, E: From<DeviceError>, F: FnOnce(&Gpu) -> Result<S, E>> ApplicationHandler for App<'_, S, E, F> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(make) = self.make.take() else { return };
        let screen = Screen::open(events, self.name, self.size, self.target).map_err(E::from);
        match screen.and_then(|screen| make(&screen.gpu).map(|scene| (screen, scene))) {
            Ok(shown) => self.shown = Some(shown),
            Err(error) => {
                self.outcome = Err(error);
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((screen, scene)) = &mut self.shown else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::KeyboardInput { event, .. } if event.logical_key == Key::Named(NamedKey::Escape) => {
                events.exit()
            }
            WindowEvent::RedrawRequested => screen.show(scene, self.name),
            other => screen.pointer.hear(&other, &mut |input| scene.input(input)),
        }
    }

    /// The surface has to go before the display's connection does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.shown = None;
    }
}

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    canvas: Offscreen,
    blitter: TextureBlitter,
    pointer: Pointer,
    started: Option<Instant>,
    status: String,
}

impl Screen {
    fn open(
        events: &ActiveEventLoop,
        name: &str,
        [width, height]: [u32; 2],
        target: Target,
    ) -> Result<Self, DeviceError> {
        let attributes = Window::default_attributes().with_title(name).with_inner_size(LogicalSize::new(width, height));
        let window = Arc::new(events.create_window(attributes).map_err(unshowable)?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone()).map_err(unshowable)?;
        let (gpu, adapter) = Gpu::open(&instance, Some(&surface))?;

        let canvas = Offscreen::new(&gpu.device, window.inner_size().into(), target)?;
        let [width, height] = canvas.size();
        let configuration = surface.get_default_config(&adapter, width, height);
        let mut configuration = configuration.ok_or_else(|| unshowable("the GPU cannot draw to it"))?;
        let formats = surface.get_capabilities(&adapter).formats;
        let alike = formats
            .into_iter()
            .find(|&format| !crate::target::is_float(format) && format.is_srgb() == target.is_linear());
        configuration.format = alike.unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        surface.configure(&gpu.device, &configuration);
        let blitter = TextureBlitter::new(&gpu.device, configuration.format);
        window.request_redraw();
        Ok(Self {
            window,
            surface,
            configuration,
            gpu,
            canvas,
            blitter,
            pointer: Pointer::default(),
            started: None,
            status: String::new(),
        })
    }

    fn show(&mut self, scene: &mut impl Scene, name: &str) {
        let size: [u32; 2] = self.window.inner_size().into();
        // A minimised window is asked to draw again when it comes back.
        if size.contains(&0) {
            return;
        }
        self.window.request_redraw();
        if size != self.canvas.size() {
            let Ok(canvas) = Offscreen::new(&self.gpu.device, size, self.canvas.target()) else { return };
            self.canvas = canvas;
            [self.configuration.width, self.configuration.height] = self.canvas.size();
            self.surface.configure(&self.gpu.device, &self.configuration);
        }
        let frame = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => frame,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return,
            _ => return self.surface.configure(&self.gpu.device, &self.configuration),
        };
        scene.draw(&self.gpu, &self.canvas, self.started.get_or_insert_with(Instant::now).elapsed().as_secs_f32());
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.blitter.copy(
            &self.gpu.device,
            &mut encoder,
            self.canvas.view(),
            &frame.texture.create_view(&Default::default()),
        );
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(frame);

        let status = scene.status();
        if status != self.status {
            self.window.set_title(&format!("{name}: {status}"));
            self.status = status;
        }
    }
}

#[derive(Default)]
struct Pointer {
    at: [f32; 2],
    /// Whether the held button is the main one, and how far the pointer has gone since.
    held: Option<(bool, f32)>,
}

impl Pointer {
    fn hear(&mut self, event: &WindowEvent, tell: &mut dyn FnMut(Input)) {
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                let at: [f32; 2] = (*position).into();
                let by = [at[0] - self.at[0], at[1] - self.at[1]];
                self.at = at;
                tell(Input::Point(at));
                if let Some((is_main, distance)) = &mut self.held {
                    *distance += by[0].hypot(by[1]);
                    tell(if *is_main { Input::Drag(by) } else { Input::SecondaryDrag(by) });
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                if self.held.is_some_and(|(is_main, distance)| is_main && distance <= CLICK_SLACK) {
                    tell(Input::Click(self.at));
                }
                self.held = state.is_pressed().then_some((*button == winit::event::MouseButton::Left, 0.0));
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => {
                tell(Input::Wheel(*notches))
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
                tell(Input::Wheel(by.y as f32 / PIXELS_A_NOTCH))
            }
            WindowEvent::KeyboardInput { event, .. } => {
                let is_down = event.state.is_pressed();
                arrow_of(event.physical_key).into_iter().for_each(|arrow| tell(Input::Arrow { arrow, is_down }));
                event
                    .text
                    .iter()
                    .filter(|_| is_down)
                    .flat_map(|text| text.chars())
                    .for_each(|key| tell(Input::Key(key)));
            }
            _ => {}
        }
    }
}

fn arrow_of(key: PhysicalKey) -> Option<Arrow> {
    let PhysicalKey::Code(code) = key else { return None };
    match code {
        KeyCode::ArrowUp | KeyCode::KeyW => Some(Arrow::Up),
        KeyCode::ArrowDown | KeyCode::KeyS => Some(Arrow::Down),
        KeyCode::ArrowLeft | KeyCode::KeyA => Some(Arrow::Left),
        KeyCode::ArrowRight | KeyCode::KeyD => Some(Arrow::Right),
        _ => None,
    }
}

fn unshowable(error: impl ToString) -> DeviceError {
    DeviceError::Window(error.to_string())
}
