//! 100,000 cars that a compute shader moves. Drag to turn, drag with another button to travel, and scroll to zoom.

mod bench;
#[path = "../stage/mod.rs"]
mod stage;
mod town;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use marquetry_gpu::{
    Crowd, Gpu, Instance, Model, Offscreen, Orbit, Shape, Target, World,
    window::{Input, Scene},
};
use town::Town;
use wgpu::TextureFormat::{Depth32Float, Rgba8UnormSrgb};

const TARGET: Target = Target::new(Rgba8UnormSrgb).with_depth(Depth32Float).with_samples(4);
const SKY: wgpu::Color = wgpu::Color { r: 0.52, g: 0.62, b: 0.75, a: 1.0 };
const WORKGROUP: u32 = 256;
const DISTANCE: f32 = 45.0;

#[derive(Parser)]
struct Arguments {
    /// How many cars there are
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    count: u32,

    /// A glTF file that faces +Z, in place of the built-in car
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,

    /// How far away the camera starts
    #[arg(long, value_name = "METRES", default_value_t = DISTANCE)]
    distance: f32,

    /// Time frames of up to a million cars, and show nothing
    #[arg(long, conflicts_with_all = ["count", "model", "distance", "png"])]
    bench: bool,

    /// Print the times as JSON
    #[arg(long, requires = "bench")]
    json: bool,

    #[command(flatten)]
    stage: stage::Stage,
}

struct Traffic {
    world: World,
    orbit: Orbit,
    height: f32,
    scenery: Vec<Model>,
    cars: Crowd,
    town: Town,
    town_buffer: wgpu::Buffer,
    drive: wgpu::ComputePipeline,
    drive_group: wgpu::BindGroup,
}

impl Traffic {
    fn new(gpu: &Gpu, target: Target, town: Town, shape: Shape) -> Result<Self> {
        let device = &gpu.device;
        let cars = Crowd::new(device, town.cars, shape)?;
        let source = wgpu::ShaderSource::Wgsl([Instance::WGSL, Town::WGSL, include_str!("drive.wgsl")].concat().into());
        let drive = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("drive"),
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("drive"), source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let town_buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("town"),
            size: size_of::<Town>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let drive_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("drive"),
            layout: &drive.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: town_buffer.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: cars.instances().as_entire_binding() },
            ],
        });
        let mut orbit = Orbit::new([32.0, 0.0, 32.0], DISTANCE);
        orbit.yaw = 0.3;
        orbit.pitch = 0.45;
        let mut world = World::new(device, target)?;
        world.sun.direction = [0.75, 0.7, -0.15];
        Ok(Self { world, orbit, height: 1.0, scenery: Vec::new(), cars, town, town_buffer, drive, drive_group })
    }

    fn build_scenery(&mut self, gpu: &Gpu) -> Result<()> {
        let [ground, buildings] = self.town.build().map(|part| Model::from_geometry(&gpu.device, &gpu.queue, &part));
        let mut ground = ground?;
        ground.set_casts_shadows(false);
        self.scenery = vec![buildings?, ground];
        Ok(())
    }
}

impl Scene for Traffic {
    fn draw(&mut self, gpu: &Gpu, canvas: &Offscreen, seconds: f32) {
        self.town.seconds = seconds;
        gpu.queue.write_buffer(&self.town_buffer, 0, bytemuck::bytes_of(&self.town));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.drive);
        pass.set_bind_group(0, &self.drive_group, &[]);
        pass.dispatch_workgroups(self.town.cars.div_ceil(WORKGROUP), 1, 1);
        drop(pass);

        self.height = canvas.size()[1] as f32;
        self.world.camera = self.orbit.camera(canvas.size());
        self.world.prepare(&mut encoder, &self.scenery.iter().collect::<Vec<_>>(), &[&self.cars]);
        self.world.draw(&mut canvas.pass(&mut encoder, SKY));
        gpu.queue.submit([encoder.finish()]);
    }

    fn input(&mut self, input: Input) {
        match input {
            Input::Drag(by) => self.orbit.turn(by),
            Input::SecondaryDrag(by) => self.orbit.slide(by, self.height),
            Input::Wheel(notches) => self.orbit.zoom(notches),
            _ => {}
        }
        self.orbit.pitch = self.orbit.pitch.max(0.05);
    }

    fn status(&self) -> String {
        format!("{} cars and their town in {} draw calls", self.cars.count(), self.world.draw_calls())
    }
}

fn load(gpu: &Gpu, file: &std::path::Path) -> Result<Model> {
    Ok(Model::new(&gpu.device, &gpu.queue, &marquetry_gltf::Model::open(file)?)?)
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if arguments.bench {
        return bench::run(arguments.json);
    }
    arguments.stage.show("Cars", TARGET, |gpu| {
        let model = arguments.model.as_ref().map(|file| load(gpu, file).with_context(|| file.display().to_string()));
        let model = model.transpose()?;
        let shape = model.as_ref().map_or(Shape::Car, Shape::Model);
        let mut traffic = Traffic::new(gpu, TARGET, Town::for_cars(arguments.count), shape)?;
        traffic.orbit.distance = arguments.distance;
        traffic.build_scenery(gpu)?;
        Ok(traffic)
    })
}
