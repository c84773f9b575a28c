//! Shows a glTF, GLB or VRM file. Drag to turn, drag with another button to pan, and scroll to zoom.

mod stage;

use std::{f32::consts::PI, path::PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use marquetry_gltf::VrmVersion;
use marquetry_gpu::{
    Bounds, Geometry, Gpu, Model, Offscreen, Orbit, Target, World,
    window::{Input, Scene},
};
use wgpu::TextureFormat::{Depth32Float, Rgba8UnormSrgb};

const TARGET: Target = Target::new(Rgba8UnormSrgb).with_depth(Depth32Float).with_samples(4);
const SKY: wgpu::Color = wgpu::Color { r: 0.52, g: 0.62, b: 0.75, a: 1.0 };

#[derive(Parser)]
struct Arguments {
    /// The model
    #[arg(default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/models/cottage.glb"))]
    file: PathBuf,

    #[command(flatten)]
    stage: stage::Stage,
}

struct Viewer {
    world: World,
    orbit: Orbit,
    model: Model,
    plinth: Model,
    height: f32,
}

impl Viewer {
    fn new(gpu: &Gpu, source: &marquetry_gltf::Model) -> Result<Self> {
        let mut model = Model::new(&gpu.device, &gpu.queue, source)?;
        model.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        if source.vrm().is_some_and(|vrm| vrm.version == VrmVersion::V0) {
            // Such avatars face -Z.
            model.set_placement(glam::Mat4::from_rotation_y(PI).to_cols_array_2d());
        }
        let plinth = Model::from_geometry(&gpu.device, &gpu.queue, &plinth(model.bounds()))?;
        let mut orbit = Orbit::framing(model.bounds());
        orbit.zoom(0.5);
        Ok(Self { world: World::new(&gpu.device, TARGET)?, orbit, model, plinth, height: 1.0 })
    }
}

/// A disc under the model, to catch its shadow.
fn plinth(bounds: Bounds) -> Geometry {
    let ([x, _, z], [width, height, length]) = (bounds.center(), bounds.size());
    let radius = 0.52 * width.hypot(length).max(height);
    let angles = (0..96).map(|step| step as f32 * PI / 48.0);
    let y = bounds.min[1] - 0.002 * radius;
    let rim: Vec<_> = angles.map(|angle| [x + radius * angle.sin(), y, z + radius * angle.cos()]).collect();
    let mut disc = Geometry::default();
    disc.add_polygon(&rim, [0.6, 0.6, 0.58, 1.0]);
    disc
}

impl Scene for Viewer {
    fn draw(&mut self, gpu: &Gpu, canvas: &Offscreen, _seconds: f32) {
        self.height = canvas.size()[1] as f32;
        self.world.camera = self.orbit.camera(canvas.size());
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.world.prepare(&mut encoder, &[&self.plinth, &self.model], &[]);
        self.world.draw(&mut canvas.pass(&mut encoder, SKY));
        gpu.queue.submit([encoder.finish()]);
    }

    fn input(&mut self, input: Input) {
        match input {
            Input::Drag(by) => self.orbit.turn(by),
            Input::SecondaryDrag(by) => self.orbit.pan(by, self.height),
            Input::Wheel(notches) => self.orbit.zoom(notches),
            _ => {}
        }
    }

    fn status(&self) -> String {
        format!("{} draw calls with its plinth", self.world.draw_calls())
    }
}

fn main() -> Result<()> {
    let Arguments { file, stage } = Arguments::parse();
    let name = || file.display().to_string();
    let source = marquetry_gltf::Model::open(&file).with_context(name)?;
    stage.show("Model", TARGET, |gpu| Viewer::new(gpu, &source).with_context(name))
}
