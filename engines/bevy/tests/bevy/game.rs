//! An app whose assets are in a scratch folder, and whose camera draws into an image.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use bevy::{
    asset::LoadState,
    camera::RenderTarget,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        gpu_readback::{Readback, ReadbackComplete},
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{TextureFormat, TextureUsages},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use marquetry_bevy::{Atlas, MarquetryPlugin};
use marquetry_pixels::{Image as Picture, PngKind, Rgba, decode_texels, encode_png, srgb};

/// The side of what is drawn. Its rows need no padding to be read back.
pub(crate) const SIDE: u32 = 512;
pub(crate) const BACKGROUND: Rgba = [40, 90, 60, 255];
/// The time that each update takes.
pub(crate) const STEP: Duration = Duration::from_millis(20);

pub(crate) struct Game {
    pub(crate) app: App,
    pub(crate) camera: Entity,
    pub(crate) target: Handle<Image>,
    folder: tempfile::TempDir,
}

pub(crate) fn example(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(path)
}

pub(crate) fn read_picture(path: &Path) -> Picture {
    decode_texels(&fs::read(path).unwrap()).unwrap()
}

impl Game {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("assets")).unwrap();
        let file_path = folder.path().join("assets").canonicalize().unwrap().display().to_string();
        let plugins = DefaultPlugins
            .set(AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() })
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, MarquetryPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
            .insert_resource(ClearColor(Color::srgb_u8(BACKGROUND[0], BACKGROUND[1], BACKGROUND[2])));
        app.finish();
        app.cleanup();

        let mut image = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        let camera = app.world_mut().spawn((Camera2d, RenderTarget::from(target.clone()))).id();
        Self { app, camera, target, folder }
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub(crate) fn write_png(&self, file: &str, picture: &Picture) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), encode_png(picture, PngKind::Plain).unwrap()).unwrap();
    }

    /// Runs the command in the scratch folder, with the path as its last argument.
    pub(crate) fn marquetry(&self, words: &str, path: &Path) {
        let built = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/debug/marquetry");
        let mut command = Command::new(env::var_os("MARQUETRY").map_or_else(built, Into::into));
        let run = command.current_dir(self.folder.path()).args(words.split_whitespace()).arg(path).output();
        let run = run.expect("MARQUETRY should name the command");
        assert!(run.status.success(), "{words}: {}", String::from_utf8_lossy(&run.stderr));
    }

    /// Packs art as `assets/NAME`, and loads that.
    pub(crate) fn pack(&mut self, art: &Path, name: &str, flags: &str) -> Handle<Atlas> {
        self.marquetry(&format!("pack -o assets/{name} --effort fast {flags} --"), art);
        let handle = self.assets().load(name.to_owned());
        self.finish_loading(&handle).unwrap();
        handle
    }

    pub(crate) fn assets(&self) -> AssetServer {
        self.app.world().resource::<AssetServer>().clone()
    }

    pub(crate) fn finish_loading<A: Asset>(&mut self, handle: &Handle<A>) -> Result<(), String> {
        self.run_until(|game| matches!(game.assets().load_state(handle), LoadState::Loaded | LoadState::Failed(_)));
        if let LoadState::Failed(error) = self.assets().load_state(handle) { Err(error.to_string()) } else { Ok(()) }
    }

    pub(crate) fn atlas(&self, handle: &Handle<Atlas>) -> Atlas {
        self.app.world().resource::<Assets<Atlas>>().get(handle).unwrap().clone()
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub(crate) fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    pub(crate) fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    pub(crate) fn run(&mut self, updates: usize) {
        (0..updates).for_each(|_| self.app.update());
    }

    #[track_caller]
    pub(crate) fn run_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
            self.app.update();
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// What the camera sees, once the shaders have loaded.
    pub(crate) fn picture(&mut self) -> Picture {
        self.run(4);
        let (sender, receiver) = mpsc::channel();
        let mut readback = self.app.world_mut().spawn(Readback::texture(self.target.clone()));
        let readback = readback.observe(move |done: On<ReadbackComplete>| _ = sender.send(done.data.clone())).id();
        let mut bytes = None;
        self.run_until(|_| {
            bytes = receiver.try_recv().ok();
            bytes.is_some()
        });
        self.app.world_mut().despawn(readback);
        Picture::from_bytes(SIDE, SIDE, bytes.unwrap()).unwrap()
    }

    /// What the camera sees of this alone.
    pub(crate) fn picture_of(&mut self, bundle: impl Bundle) -> Picture {
        let entity = self.spawn(bundle);
        let picture = self.picture();
        self.app.world_mut().despawn(entity);
        picture
    }
}

/// The source with its top left at this pixel, blended over the background in linear light.
pub(crate) fn over_background(source: &Picture, [left, top]: [u32; 2]) -> Picture {
    Picture::from_fn(SIDE, SIDE, |x, y| {
        let (x, y) = (x.wrapping_sub(left), y.wrapping_sub(top));
        let pixel = if x < source.width() && y < source.height() { source.pixel(x, y) } else { [0; 4] };
        let (alpha, light) = (f32::from(pixel[3]) / 255.0, |byte: u8| srgb::LINEAR[usize::from(byte)]);
        let mix = |at: usize| srgb::byte_from_linear(light(BACKGROUND[at]).lerp(light(pixel[at]), alpha));
        [mix(0), mix(1), mix(2), 255]
    })
}

/// The largest difference in any channel of any pixel.
pub(crate) fn difference(a: &Picture, b: &Picture) -> u8 {
    a.bytes().iter().zip(b.bytes()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}
