//! `--drive`: a small game on the public API. The player takes a car over, drives it among the others, and hands it back.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use anyhow::{Context, Result};
use glam::Vec2;
use marquetry_gpu::{
    Detail, Gpu, Offscreen, Orbit,
    window::{Arrow, Input, Scene},
};
use marquetry_traffic::{CarId, Error, Event, Hitter, Network, Pose, Traffic, Update};

use crate::{args::Args, town::Town, viewer::LONGEST_FRAME};

/// In metres and seconds.
const ACCELERATION: f32 = 4.0;
const BRAKING: f32 = 9.0;
const DRAG: f32 = 0.12;
const TOP_SPEED: f32 = 30.0;
const TOP_REVERSE_SPEED: f32 = 5.0;
const TURNING_RADIUS: f32 = 5.5;
const GRIP: f32 = 8.0;
const LEAST_REBOUND: f32 = 2.5;
/// The game hears of the cars within this distance of its own.
const EARSHOT: f32 = 50.0;
const HELP: &str = "arrows or W, A, S, D drive · space hands the car back, and takes it over · wheel zooms";

pub(crate) struct Driver<'a> {
    town: Town<'a>,
    traffic: Traffic,
    car: CarId,
    pose: Pose,
    is_at_wheel: bool,
    wants_wheel: bool,
    /// 1 for each key that is down: forwards and backwards, then left and right.
    held: [[f32; 2]; 2],
    cars_near: usize,
    crashes: u32,
    orbit: Orbit,
    last_frame: f32,
}

impl<'a> Driver<'a> {
    pub(crate) fn new(gpu: &Gpu, town: Town<'a>, traffic: Traffic, args: &Args) -> Result<Self> {
        let cars = traffic.read(gpu)?;
        let state = cars.get(args.follow.unwrap_or(0) as usize).context("--drive needs a car")?;
        let mut orbit = Orbit::new([0.0; 3], args.distance.unwrap_or(24.0));
        (orbit.yaw, orbit.pitch) = (state.heading - FRAC_PI_2, args.pitch.map_or(0.42, f32::to_radians));
        let mut pose = Pose::from(state);
        pose.speed = 0.0;
        Ok(Self {
            town,
            traffic,
            car: state.id,
            pose,
            is_at_wheel: true,
            wants_wheel: true,
            held: Default::default(),
            cars_near: 0,
            crashes: 0,
            orbit,
            last_frame: 0.0,
        })
    }

    /// All that a game does with the traffic in a frame.
    fn play(&mut self, gpu: &Gpu, seconds: f32) -> Result<(), Error> {
        if let Some(update) = self.traffic.poll() {
            self.hear(&update);
        }
        // A car cannot be handed back in a junction or off the road, so it stays the player's until it can.
        self.is_at_wheel = self.wants_wheel || (self.is_at_wheel && self.traffic.hand_back(self.car).is_err());
        if self.is_at_wheel {
            let [pedal, wheel] = self.held.map(|[more, less]| more - less);
            move_car(&mut self.pose, pedal, wheel, seconds);
            keep_on_road(&mut self.pose, self.town.network);
            self.traffic.steer(self.car, &self.pose)?;
        }
        self.traffic.watch(self.pose.position, EARSHOT)?;

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.traffic.advance(&gpu.queue, &mut encoder, seconds);
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn hear(&mut self, update: &Update) {
        self.cars_near = update.cars.iter().filter(|car| car.id != self.car).count();
        if let Some(own) = update.cars.iter().find(|car| car.id == self.car && !car.is_steered && !self.is_at_wheel) {
            self.pose = own.into();
        }
        let is_crash = |event: &Event| matches!(event, Event::Hit { by: Hitter::Car(car), .. } if *car == self.car);
        if update.events.iter().any(is_crash) {
            self.crashes += 1;
            self.pose.speed = -self.pose.speed.signum() * LEAST_REBOUND.max(0.3 * self.pose.speed.abs());
        }
    }

    /// The camera swings in behind the car.
    fn follow(&mut self, seconds: f32) {
        let Pose { position: [x, y], height, heading, .. } = self.pose;
        let lag = (heading - FRAC_PI_2 - self.orbit.yaw + PI).rem_euclid(TAU) - PI;
        self.orbit.yaw += lag * (3.0 * seconds).min(1.0);
        self.orbit.target = [x, height + 2.0, -y];
    }
}

impl Scene for Driver<'_> {
    fn draw(&mut self, gpu: &Gpu, canvas: &Offscreen, seconds: f32) {
        let passed = (seconds - self.last_frame).min(LONGEST_FRAME);
        self.last_frame = seconds;
        let played = self.play(gpu, passed).map_err(Into::into);
        self.follow(passed);
        let (camera, status) = (self.orbit.camera(canvas.size()), self.status());
        if let Err(error) =
            played.and_then(|()| self.town.draw(gpu, canvas, camera, &self.traffic, [Some(&status), Some(HELP)]))
        {
            crate::tell(&format!("error: {error}"));
        }
    }

    fn input(&mut self, input: Input) {
        match input {
            Input::Arrow { arrow, is_down } => {
                let (control, way) = match arrow {
                    Arrow::Up => (0, 0),
                    Arrow::Down => (0, 1),
                    Arrow::Left => (1, 0),
                    Arrow::Right => (1, 1),
                };
                self.held[control][way] = is_down.into();
                self.wants_wheel |= is_down;
            }
            Input::Key(' ') => self.wants_wheel = !self.wants_wheel,
            Input::Wheel(notches) => {
                self.orbit.zoom(notches);
                self.orbit.distance = self.orbit.distance.clamp(8.0, 1000.0);
            }
            _ => {}
        }
    }

    fn status(&self) -> String {
        let driver = match (self.is_at_wheel, self.wants_wheel) {
            (true, true) => "you drive",
            (true, false) => "steer into a lane to hand back",
            (false, _) => "it drives itself",
        };
        format!(
            "{:.0} km/h · {driver} · cars near: {} · crashes: {}",
            3.6 * self.pose.speed.abs(),
            self.cars_near,
            self.crashes
        )
    }
}

fn move_car(pose: &mut Pose, pedal: f32, wheel: f32, seconds: f32) {
    let is_braking = pedal * pose.speed < 0.0;
    let push = pedal * if is_braking { BRAKING } else { ACCELERATION };
    let speed = (pose.speed + seconds * (push - DRAG * pose.speed)).clamp(-TOP_REVERSE_SPEED, TOP_SPEED);
    let comes_to_rest = speed * pose.speed < 0.0 || (pedal == 0.0 && speed.abs() < 1.0);
    pose.speed = if comes_to_rest { 0.0 } else { speed };
    pose.heading += wheel * seconds * pose.speed / TURNING_RADIUS.max(pose.speed * pose.speed / GRIP);
    pose.position = (Vec2::from(pose.position) + seconds * pose.speed * Vec2::from_angle(pose.heading)).into();
    let lamps =
        [(is_braking || pose.speed == 0.0, Detail::BRAKE), (wheel > 0.0, Detail::LEFT), (wheel < 0.0, Detail::RIGHT)];
    pose.lamps = lamps.into_iter().filter(|&(is_lit, _)| is_lit).map(|(_, lamp)| lamp).sum();
}

/// Takes the height and the slope of the nearest lane. Away from the roads, the ground stays level.
fn keep_on_road(pose: &mut Pose, network: &Network) {
    let road = network.nearest(pose.position, Some(pose.height));
    (pose.height, pose.pitch) =
        road.map_or((pose.height, 0.0), |road| (road.height, road.pitch * (pose.heading - road.heading).cos()));
}
