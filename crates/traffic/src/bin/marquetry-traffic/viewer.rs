//! Watching the town, with a camera that the pointer moves.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{Mat4, Vec2, Vec3};
use marquetry_gpu::{
    Gpu, Instance, Offscreen, Orbit, wgpu,
    window::{Input, Scene},
};
use marquetry_traffic::{CarState, Network, Traffic};

use crate::{args::Args, town::Town};

const FIRST_DISTANCE: f32 = 110.0;
const FOLLOWING_DISTANCE: f32 = 60.0;
/// The first view is of the square of this side that has most cars.
const BUSY_SQUARE: f32 = 70.0;
/// How near to a car a click must be, in pixels.
const REACH: f32 = 40.0;
/// A slow frame slows the town down, instead of making the next frame slower still.
pub(crate) const LONGEST_FRAME: f32 = 0.25;
const HELP: &str =
    "drag pans · right drag turns · wheel zooms · click or F follows · H whole map · space pauses · + and - speed";

pub(crate) struct Viewer<'a> {
    town: Town<'a>,
    traffic: Traffic,
    shows_help: bool,
    orbit: Orbit,
    size: [u32; 2],
    followed: Option<u32>,
    /// Holds the followed car's instance on its way back.
    followed_instance: wgpu::Buffer,
    click: Option<Vec2>,
    speed: f32,
    is_paused: bool,
    last_frame: f32,
}

impl<'a> Viewer<'a> {
    pub(crate) fn new(gpu: &Gpu, town: Town<'a>, traffic: Traffic, args: &Args) -> Result<Self> {
        let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        let one = wgpu::BufferDescriptor {
            label: None,
            size: size_of::<Instance>() as u64,
            usage,
            mapped_at_creation: false,
        };
        Ok(Self {
            orbit: first_view(town.network, &traffic.read(gpu)?, args),
            town,
            traffic,
            shows_help: args.opens_window(),
            size: [1; 2],
            followed: args.follow,
            followed_instance: gpu.device.create_buffer(&one),
            click: None,
            speed: 1.0,
            is_paused: false,
            last_frame: 0.0,
        })
    }

    fn follow(&mut self, car: Option<u32>) {
        self.followed = car.filter(|&car| car < self.traffic.count());
        if self.followed.is_some() {
            (self.orbit.distance, self.orbit.pitch) =
                (self.orbit.distance.min(FOLLOWING_DISTANCE), self.orbit.pitch.min(0.7));
        }
    }

    fn car_at(&self, gpu: &Gpu, pixel: Vec2) -> Result<Option<u32>> {
        let projection = Mat4::from_cols_array_2d(&self.orbit.camera(self.size).view_projection());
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
    fn advance(&mut self, gpu: &Gpu, seconds: f32) -> Result<()> {
        if let Some(pixel) = self.click.take() {
            self.follow(self.car_at(gpu, pixel)?);
        }
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.traffic.advance(&gpu.queue, &mut encoder, if self.is_paused { 0.0 } else { self.speed * seconds });
        if let Some(car) = self.followed {
            let size = self.followed_instance.size();
            encoder.copy_buffer_to_buffer(
                self.traffic.instances(),
                u64::from(car) * size,
                &self.followed_instance,
                0,
                size,
            );
        }
        gpu.queue.submit([encoder.finish()]);
        if self.followed.is_some() {
            self.orbit.target = gpu.read_buffer::<Instance>(&self.followed_instance)?[0].position;
        }
        Ok(())
    }

    fn render(&mut self, gpu: &Gpu, canvas: &Offscreen) -> Result<()> {
        self.size = canvas.size();
        let status = self.status();
        self.town.draw(
            gpu,
            canvas,
            self.orbit.camera(self.size),
            &self.traffic,
            [Some(&status), self.shows_help.then_some(HELP)],
        )
    }
}

impl Scene for Viewer<'_> {
    fn draw(&mut self, gpu: &Gpu, canvas: &Offscreen, seconds: f32) {
        let passed = (seconds - self.last_frame).min(LONGEST_FRAME);
        self.last_frame = seconds;
        if let Err(error) = self.advance(gpu, passed).and_then(|()| self.render(gpu, canvas)) {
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
            Input::Key('f' | 'F') => {
                self.follow(Some(self.followed.map_or(0, |car| (car + 1) % self.traffic.count().max(1))))
            }
            Input::Key('h' | 'H') => (self.followed, self.orbit) = (None, whole_map(self.town.network)),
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

/// With north up.
fn whole_map(network: &Network) -> Orbit {
    let [min, max] = network.bounds().map(Vec2::from);
    let (middle, extent) = (min.midpoint(max), max - min);
    let mut orbit = Orbit::new([middle.x, 0.0, -middle.y], 1.45 * extent.y.max(extent.x / 1.5) + 30.0);
    (orbit.yaw, orbit.pitch) = (0.0, 1.2);
    orbit
}

fn first_view(network: &Network, cars: &[CarState], args: &Args) -> Orbit {
    let mut orbit = whole_map(network);
    if let Some([x, y]) = args.look_at.or_else(|| busiest_place(cars)) {
        orbit.target = [x, network.nearest([x, y], None).map_or(0.0, |road| road.height), -y];
        orbit.distance = if args.follow.is_some() { FOLLOWING_DISTANCE } else { FIRST_DISTANCE };
    }
    orbit.distance = args.distance.unwrap_or(orbit.distance);
    orbit.yaw = args.yaw.map_or(0.0, f32::to_radians);
    orbit.pitch = args.pitch.map_or(0.7, f32::to_radians);
    orbit
}

/// The middle of the cars in the square that has most. Squares overlap by half, so that none cuts a queue in two.
fn busiest_place(cars: &[CarState]) -> Option<[f32; 2]> {
    let mut squares: BTreeMap<[i32; 2], Vec3> = BTreeMap::new();
    for position in cars.iter().map(|car| Vec2::from(car.position)) {
        let [x, y] = (2.0 * position / BUSY_SQUARE).floor().as_ivec2().into();
        for square in [[x, y], [x - 1, y], [x, y - 1], [x - 1, y - 1]] {
            *squares.entry(square).or_default() += position.extend(1.0);
        }
    }
    squares.into_values().max_by(|a, b| a.z.total_cmp(&b.z)).map(|sum| (sum.truncate() / sum.z).into())
}
