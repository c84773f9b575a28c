//! Draws the roads, the signals, the parked obstacles and the cars.

use std::f32::consts::FRAC_PI_2;

use anyhow::Result;
use glam::Vec2;
use marquetry_gpu::{
    Camera, Crowd, Geometry, Gpu, Instance, Model, Offscreen, Shape, Target, World,
    wgpu::{self, TextureFormat},
};
use marquetry_traffic::{Light, Network, Obstacle, Signal, Traffic};

use crate::{captions::Captions, shapes::Shapes, tell};

pub(crate) const TARGET: Target =
    Target::new(TextureFormat::Rgba8UnormSrgb).with_depth(TextureFormat::Depth32Float).with_samples(4);
const MEADOW: wgpu::Color = wgpu::Color { r: 0.2, g: 0.29, b: 0.16, a: 1.0 };
const OBSTACLE_COLOR: [f32; 4] = [0.9, 0.22, 0.02, 1.0];
const OBSTACLE_HEIGHT: f32 = 1.1;

pub(crate) struct Town<'a> {
    pub(crate) network: &'a Network,
    world: World,
    roads: Model,
    /// One for each kind of vehicle, or one for all.
    cars: Vec<Crowd>,
    lamps: Crowd,
    obstacles: Crowd,
    captions: Captions,
    credit: Option<&'a str>,
}

impl<'a> Town<'a> {
    pub(crate) fn new(
        gpu: &Gpu,
        network: &'a Network,
        traffic: &Traffic,
        shapes: &Shapes,
        parked: &[Obstacle],
        credit: Option<&'a str>,
    ) -> Result<Self> {
        let Gpu { device, queue, .. } = gpu;
        let mut roads = Model::from_geometry(device, queue, &network.surface())?;
        roads.set_casts_shadows(false);
        let boxes = |count: usize, unlit: bool| -> Result<Crowd> {
            let mut cube = Geometry::default();
            cube.unlit = unlit;
            cube.add_box([0.0; 3], [1.0; 3], [1.0; 4]);
            let mut crowd =
                Crowd::new(device, count as u32, Shape::Model(&Model::from_geometry(device, queue, &cube)?))?;
            crowd.set_casts_shadows(!unlit);
            Ok(crowd)
        };
        let mut obstacles = boxes(parked.len(), false)?;
        obstacles.write(queue, &parked.iter().map(|it| obstacle_box(network, it)).collect::<Vec<_>>())?;
        Ok(Self {
            network,
            world: World::new(device, TARGET)?,
            roads,
            cars: crowds_of_cars(gpu, traffic, shapes)?,
            lamps: boxes(network.signals().len(), true)?,
            obstacles,
            captions: Captions::new(device, TARGET)?,
            credit,
        })
    }

    /// The status goes at the top left, and the help at the bottom left.
    pub(crate) fn draw(
        &mut self,
        gpu: &Gpu,
        canvas: &Offscreen,
        camera: Camera,
        traffic: &Traffic,
        [status, help]: [Option<&str>; 2],
    ) -> Result<()> {
        let signals = self.network.signals().iter().enumerate();
        let lamps: Vec<Instance> = signals.map(|(number, signal)| lamp(signal, traffic.light(number))).collect();
        self.lamps.write(&gpu.queue, &lamps)?;
        self.world.camera = camera;

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let crowds: Vec<&Crowd> = self.cars.iter().chain([&self.lamps, &self.obstacles]).collect();
        self.world.prepare(&mut encoder, &[&self.roads], &crowds);
        self.captions.prepare(gpu, canvas.size(), [status, help, self.credit])?;
        let mut pass = canvas.pass(&mut encoder, MEADOW);
        self.world.draw(&mut pass);
        self.captions.draw(&mut pass);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}

fn crowds_of_cars(Gpu { device, queue, .. }: &Gpu, traffic: &Traffic, shapes: &Shapes) -> Result<Vec<Crowd>> {
    let mut models = Vec::new();
    for (path, source) in &shapes.models {
        let model = Model::vehicle(device, queue, source).map_err(crate::about(path))?;
        model.warnings().iter().for_each(|warning| tell(&format!("note: {}: {warning}", path.display())));
        models.push(model);
    }
    let crowd = |kind: Option<u32>, shape: Shape| {
        let mut crowd = Crowd::on_buffers(device, traffic.instances(), traffic.details(), shape)?;
        crowd.set_count(traffic.count())?;
        crowd.set_kind(kind);
        Ok(crowd)
    };
    if models.is_empty() {
        return Ok(vec![crowd(None, Shape::Car)?]);
    }
    let shape = |model: Option<usize>| model.map_or(Shape::Car, |model| Shape::Model(&models[model]));
    shapes.of_kind.into_iter().zip(0..).map(|(model, kind)| crowd(Some(kind), shape(model))).collect()
}

/// A bar of light across the lane, which reads from any height.
fn lamp(signal: &Signal, light: Option<Light>) -> Instance {
    let color = match light {
        Some(Light::Green) => [0.05, 0.9, 0.25, 1.0],
        Some(Light::Amber) => [1.0, 0.55, 0.02, 1.0],
        _ => [1.0, 0.04, 0.03, 1.0],
    };
    let Vec2 { x, y } = Vec2::from(signal.position) + 0.5 * Vec2::from_angle(signal.heading);
    let (position, heading) = ([x, signal.height, -y], signal.heading + FRAC_PI_2);
    Instance { position, heading, size: [2.6, 0.06, 0.7], speed: 0.0, color }
}

fn obstacle_box(network: &Network, &Obstacle { position: [x, y], heading, length, width, .. }: &Obstacle) -> Instance {
    let height = network.nearest([x, y], None).map_or(0.0, |road| road.height);
    let size = [width, OBSTACLE_HEIGHT, length];
    Instance { position: [x, height, -y], heading: heading + FRAC_PI_2, size, speed: 0.0, color: OBSTACLE_COLOR }
}
