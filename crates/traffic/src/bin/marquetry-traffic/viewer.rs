//! The town on screen.

use std::f32::consts::FRAC_PI_2;

use anyhow::Result;
use glam::{Mat4, Vec2, Vec3};
use marquetry_gpu::{
    Crowd, Geometry, Gpu, Instance, Model, Offscreen, Orbit, Shape, Target, World,
    wgpu::{self, TextureFormat},
    window::{Input, Scene},
};
use marquetry_traffic::{Light, Network, Signal, Traffic};

use crate::{args::Args, captions::Captions};

pub(crate) const TARGET: Target =
    Target::new(TextureFormat::Rgba8UnormSrgb).with_depth(TextureFormat::Depth32Float).with_samples(4);
const MEADOW: wgpu::Color = wgpu::Color { r: 0.2, g: 0.29, b: 0.16, a: 1.0 };
const FOLLOWING_DISTANCE: f32 = 85.0;
/// How near to a car a click must be, in pixels.
const REACH: f32 = 40.0;
/// A slow frame slows the town down, instead of making the next frame slower still.
const LONGEST_FRAME: f32 = 0.25;
const HELP: &str =
    "drag pans · right drag turns · wheel zooms · click or F follows · H home · space pauses · + and - speed";

pub(crate) struct Viewer<'a> {
    network: &'a Network,
    traffic: Traffic,
    world: World,
    roads: Model,
    cars: Crowd,
    lamps: Crowd,
    captions: Captions,
    credit: Option<&'a str>,
    shows_help: bool,
    orbit: Orbit,
    size: [u32; 2],
    followed: Option<u32>,
    /// Holds the followed car's instance on its way back.
    spyglass: wgpu::Buffer,
    click: Option<Vec2>,
    speed: f32,
    is_paused: bool,
    last_frame: f32,
}

impl<'a> Viewer<'a> {
    pub(crate) fn new(
        Gpu { device, queue, .. }: &Gpu,
        network: &'a Network,
        traffic: Traffic,
        shape: Option<&marquetry_gltf::Model>,
        credit: Option<&'a str>,
        args: &Args,
    ) -> Result<Self> {
        let shape = shape.map(|shape| Model::new(device, queue, shape)).transpose()?;
        let mut cars = Crowd::on_buffer(device, traffic.instances(), shape.as_ref().map_or(Shape::Car, Shape::Model))?;
        cars.set_count(traffic.count())?;
        let mut roads = Model::from_geometry(device, queue, &network.surface())?;
        roads.set_casts_shadows(false);

        let mut lamp = Geometry::default();
        lamp.unlit = true;
        lamp.add_box([0.0; 3], [1.0; 3], [1.0; 4]);
        let mut lamps = Crowd::new(
            device,
            network.signals().len() as u32,
            Shape::Model(&Model::from_geometry(device, queue, &lamp)?),
        )?;
        lamps.set_casts_shadows(false);

        let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        let spyglass = wgpu::BufferDescriptor {
            label: None,
            size: size_of::<Instance>() as u64,
            usage,
            mapped_at_creation: false,
        };
        let mut viewer = Self {
            network,
            traffic,
            world: World::new(device, TARGET)?,
            roads,
            cars,
            lamps,
            captions: Captions::new(device, TARGET)?,
            credit,
            shows_help: args.opens_window(),
            orbit: home(network),
            size: [1; 2],
            followed: None,
            spyglass: device.create_buffer(&spyglass),
            click: None,
            speed: 1.0,
            is_paused: false,
            last_frame: 0.0,
        };
        viewer.follow(args.follow);
        Ok(viewer)
    }

    fn follow(&mut self, car: Option<u32>) {
        self.followed = car.filter(|&car| car < self.traffic.count());
        if self.followed.is_some() {
            (self.orbit.distance, self.orbit.pitch) =
                (self.orbit.distance.min(FOLLOWING_DISTANCE), self.orbit.pitch.min(0.7));
        }
    }

    fn car_at(&self, gpu: &Gpu, pixel: Vec2) -> Result<Option<u32>> {
        let projection = Mat4::from_cols_array_2d(&self.world.camera.view_projection());
        let half = Vec2::from(self.size.map(|side| side as f32 / 2.0));
        let distances =
            gpu.read_buffer::<Instance>(self.traffic.instances())?.into_iter().zip(0..).flat_map(|(car, number)| {
                let clip = projection * Vec3::from(car.position).extend(1.0);
                (clip.w > 0.0).then(|| ((half + half * Vec2::new(clip.x, -clip.y) / clip.w).distance(pixel), number))
            });
        Ok(distances
            .filter(|&(distance, _)| distance < REACH)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, number)| number))
    }

    /// Only following and clicking read anything back.
    fn drive(&mut self, gpu: &Gpu, seconds: f32) -> Result<()> {
        if let Some(pixel) = self.click.take() {
            self.follow(self.car_at(gpu, pixel)?);
        }
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.traffic.advance(&gpu.queue, &mut encoder, if self.is_paused { 0.0 } else { self.speed * seconds });
        if let Some(car) = self.followed {
            let size = self.spyglass.size();
            encoder.copy_buffer_to_buffer(self.traffic.instances(), u64::from(car) * size, &self.spyglass, 0, size);
        }
        gpu.queue.submit([encoder.finish()]);
        if self.followed.is_some() {
            self.orbit.target = gpu.read_buffer::<Instance>(&self.spyglass)?[0].position;
        }
        Ok(())
    }

    fn render(&mut self, gpu: &Gpu, canvas: &Offscreen) -> Result<()> {
        let lamps: Vec<Instance> =
            self.network.signals().iter().map(|signal| lamp(signal, self.traffic.steps())).collect();
        self.lamps.write(&gpu.queue, &lamps)?;
        self.size = canvas.size();
        self.world.camera = self.orbit.camera(self.size);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.world.prepare(&mut encoder, &[&self.roads], &[&self.cars, &self.lamps]);
        self.captions.prepare(
            gpu,
            self.size,
            [Some(&self.status()[..]), self.shows_help.then_some(HELP), self.credit],
        )?;
        let mut pass = canvas.pass(&mut encoder, MEADOW);
        self.world.draw(&mut pass);
        self.captions.draw(&mut pass);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}

impl Scene for Viewer<'_> {
    fn draw(&mut self, gpu: &Gpu, canvas: &Offscreen, seconds: f32) {
        let passed = (seconds - self.last_frame).min(LONGEST_FRAME);
        self.last_frame = seconds;
        if let Err(error) = self.drive(gpu, passed).and_then(|()| self.render(gpu, canvas)) {
            crate::tell(&format!("error: {error}"));
        }
    }

    fn input(&mut self, input: Input) {
        match input {
            Input::Drag(by) => {
                // A hand that shakes during a click should not let go of the car.
                self.followed = self.followed.filter(|_| Vec2::from(by).length() < 2.0);
                self.orbit.slide(by, self.size[1] as f32);
            }
            Input::SecondaryDrag(by) => self.orbit.turn(by),
            Input::Wheel(notches) => self.orbit.zoom(notches),
            Input::Click(pixel) => self.click = Some(pixel.into()),
            Input::Key(' ') => self.is_paused = !self.is_paused,
            Input::Key('+' | '=') => self.speed = (2.0 * self.speed).min(64.0),
            Input::Key('-') => self.speed = (self.speed / 2.0).max(0.25),
            Input::Key('f' | 'F') => self.follow(Some(self.followed.map_or(0, |car| (car + 1) % self.traffic.count()))),
            Input::Key('h' | 'H') => (self.followed, self.orbit) = (None, home(self.network)),
            _ => {}
        }
        self.orbit.pitch = self.orbit.pitch.max(0.08);
        self.orbit.distance = self.orbit.distance.clamp(8.0, 400_000.0);
    }

    fn status(&self) -> String {
        let seconds = (self.traffic.steps() as f64 * f64::from(self.traffic.step_seconds())) as u64;
        let pace = if self.is_paused { "paused".into() } else { format!("{}×", self.speed) };
        let following = self.followed.map_or(String::new(), |car| format!(" · following car {car}"));
        format!("{} cars · {}:{:02} · {pace}{following}", self.traffic.count(), seconds / 60, seconds % 60)
    }
}

/// The whole map, with north up.
fn home(network: &Network) -> Orbit {
    let [min, max] = network.bounds().map(Vec2::from);
    let (middle, extent) = (min.midpoint(max), max - min);
    let mut orbit = Orbit::new([middle.x, 0.0, -middle.y], 1.45 * extent.y.max(extent.x / 1.5) + 30.0);
    (orbit.yaw, orbit.pitch) = (0.0, 1.2);
    orbit
}

/// A bar of light across the lane, which reads from any height.
fn lamp(signal: &Signal, steps: u64) -> Instance {
    let color = match signal.light(steps) {
        Light::Green => [0.05, 0.9, 0.25, 1.0],
        Light::Amber => [1.0, 0.55, 0.02, 1.0],
        _ => [1.0, 0.04, 0.03, 1.0],
    };
    let Vec2 { x, y } = Vec2::from(signal.position) + 0.5 * Vec2::from_angle(signal.heading);
    Instance {
        position: [x, signal.height, -y],
        heading: signal.heading + FRAC_PI_2,
        size: [2.6, 0.06, 0.7],
        speed: 0.0,
        color,
    }
}
