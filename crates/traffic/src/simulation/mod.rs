//! The cars, on the GPU.
//!
//! A step is three passes. In `plan`, the cars that need one choose a path through their next junction. In `drive`, each
//! car follows what is before it and asks to enter that junction. In `admit`, each junction answers. Once a second
//! each street also tidies its lanes, and lets a car change between them. Lanes are lists that are kept in order, so
//! nothing is ever sorted.

mod buffers;
mod closures;
mod control;
mod density;
mod handles;
mod obstacles;
mod options;
mod passes;
mod reports;
mod roads;
mod shaders;
mod snapshots;
mod spans;
mod start;
mod state;

use std::{
    collections::BTreeSet,
    mem,
    sync::{Arc, OnceLock},
};

use marquetry_gpu::{Camera, Gpu, wgpu};

use self::{
    buffers::{Binding, Buffers, Counts, NEAR, TABLES, check_size, empty},
    closures::Access,
    control::{Orders, check_finite},
    handles::Handles,
    obstacles::Obstacles,
    passes::{Pass, Passes},
    reports::{Legend, Reports},
    roads::Roads,
    shaders::{STREET_PERIOD, WORKGROUP},
    spans::{NO_SPAN, Spans},
    start::{Places, Start, first_lanes_of_streets},
    state::{Car, FAR, Footprint, Frame, Order, Sighting, Surroundings},
};
pub use self::{
    control::{NewCar, Pose},
    density::Density,
    handles::CarId,
    obstacles::Obstacle,
    options::{Options, Vehicle},
    reports::{CarState, Event, Hitter, Update},
};
use crate::{
    Error, Network, STEP,
    network::{NONE, Tables},
};

/// The guides take at most so many words, and there are at most so many.
const GUIDE_WORDS: u32 = 4 << 20;
const MAX_GUIDES: u32 = 32;

/// Cars that drive on a [`Network`], from one destination to the next.
///
/// The same seed and the same calls give the same run on one adapter.
pub struct Traffic {
    tables: Arc<Tables>,
    options: Options,
    counts: Counts,
    buffers: Buffers,
    passes: Passes,
    rng: fastrand::Rng,
    steps: u64,
    /// The part of a step that [`advance`](Self::advance) has yet to take, and how far behind the last one it has shown.
    remainder: f32,
    shown_lag: f32,

    handles: Handles,
    /// Of the car at each place.
    kinds: Vec<u32>,
    orders: Orders,
    /// Whether a car may be waiting for a gap. Only the GPU knows when none is any more.
    has_waiting_cars: bool,
    density: Option<(Surroundings, f32)>,
    roads: Roads,

    obstacles: Obstacles,
    spans: Spans,
    /// How many spans the GPU has, and one more than the greatest number of an obstacle among them.
    written_spans: usize,
    spanned_obstacles: usize,

    /// The centre and the radius of what is reported.
    watched: Option<([f32; 2], f32)>,
    was_watched: bool,
    reports: Reports,
    /// The buffers with room for a sighting of every car, for [`read`](Self::read).
    census: OnceLock<Buffers>,
}

impl Traffic {
    /// The most cars that [`new`](Self::new) takes.
    pub fn capacity(network: &Network, options: &Options) -> u32 {
        let sound = if options.check().is_ok() { &options.obstacles[..] } else { &[] };
        let (_, spans, access) = with_obstacles(&network.tables, sound);
        Places::new(&network.tables, options, &spans.list, &access).capacity()
    }

    /// So many background cars, standing, spread over the roads.
    pub fn new(device: &wgpu::Device, network: &Network, cars: u32, options: &Options) -> Result<Self, Error> {
        Self::create(device, network, cars, options, snapshots::are_faster(device, cars))
    }

    fn create(
        device: &wgpu::Device,
        network: &Network,
        cars: u32,
        options: &Options,
        has_snapshots: bool,
    ) -> Result<Self, Error> {
        options.check()?;
        let tables = &network.tables;
        let (obstacles, spans, access) = with_obstacles(tables, &options.obstacles);
        let places = Places::new(tables, options, &spans.list, &access);
        if cars > places.capacity() {
            return Err(Error::TooManyCars { cars, capacity: places.capacity() });
        }
        check_size::<Car>(device, "cars", cars as usize + options.spare_cars as usize)?;
        let counts = Counts {
            cars: cars + options.spare_cars,
            background: cars,
            junctions: tables.junctions.len() as u32,
            streets: first_lanes_of_streets(tables).count() as u32,
            lanes: tables.lanes.len() as u32,
            edges: tables.edges.len() as u32,
            hops: tables.hops.len() as u32,
            guides: (GUIDE_WORDS / tables.hops.len() as u32).clamp(1, MAX_GUIDES),
        };
        let mut rng = fastrand::Rng::with_seed(options.seed);
        let start = Start::new(tables, &places, counts, options, &mut rng);
        Ok(Self {
            buffers: start.upload(device, network, counts, has_snapshots)?,
            passes: Passes::new(device, has_snapshots),
            tables: tables.clone(),
            options: options.clone(),
            counts,
            rng,
            steps: 0,
            remainder: 0.0,
            shown_lag: 0.0,
            handles: Handles::new(cars, counts.cars),
            kinds: start.trips.iter().map(|trip| trip.kind).collect(),
            orders: Orders::default(),
            has_waiting_cars: false,
            density: None,
            roads: Roads::new(access, &network.routes, counts),
            obstacles,
            spans,
            written_spans: 0,
            spanned_obstacles: 0,
            watched: None,
            was_watched: false,
            reports: Reports::default(),
            census: OnceLock::new(),
        })
    }

    /// The number of instances: one for each background car and each spare one. Those with no car are hidden.
    pub fn count(&self) -> u32 {
        self.counts.cars
    }

    /// The seconds in a step.
    pub fn step_seconds(&self) -> f32 {
        STEP
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// An [`Instance`](marquetry_gpu::Instance) for each car, for a crowd to draw. The map's x and y are the world's x
    /// and -z.
    ///
    /// A colour is written only when a car is added, so a game may repaint the cars.
    pub fn instances(&self) -> &wgpu::Buffer {
        self.buffers.get(Binding::Instances)
    }

    /// A [`Detail`](marquetry_gpu::Detail) for each instance: its pitch, its lamps, and its place among
    /// [`Options::vehicles`].
    pub fn details(&self) -> &wgpu::Buffer {
        self.buffers.get(Binding::Details)
    }

    /// Replaces the obstacles. Give them in every frame: until then, each goes on at its velocity.
    ///
    /// One that is off the roads does nothing. If any is unsound, the earlier ones stay.
    pub fn set_obstacles(&mut self, obstacles: &[Obstacle]) -> Result<(), Error> {
        Obstacle::check_all(obstacles)?;
        self.obstacles.give(obstacles);
        Ok(())
    }

    /// Keeps as many of the background cars round a point as the density asks for, and takes the others away. Cars come
    /// and go only where the camera cannot see them, so call it whenever that moves.
    ///
    /// A car that the game has added, sent or steered stays.
    pub fn keep_density(&mut self, density: &Density, camera: &Camera) -> Result<(), Error> {
        self.density = Some((density.surroundings(camera)?, density.cars_per_km));
        (self.handles.is_recycling, self.has_waiting_cars) = (true, true);
        Ok(())
    }

    /// Leaves the cars that are there to drive where they like.
    pub fn stop_keeping_density(&mut self) {
        self.density = None;
    }

    /// From now on each frame reports its events, and the cars within a circle on the map, for [`poll`](Self::poll).
    pub fn watch(&mut self, centre: [f32; 2], radius: f32) -> Result<(), Error> {
        check_finite(centre.into_iter().chain([radius]))?;
        self.watched = Some((centre, radius));
        Ok(())
    }

    /// What the frames that the GPU has finished since the last call have reported. It never waits.
    pub fn poll(&mut self) -> Option<Update> {
        // A device that is lost reports nothing, and the game hears of that from wgpu.
        _ = self.buffers.device.poll(wgpu::PollType::Poll);
        self.reports.collect()
    }

    /// Lets a frame's time pass: takes the steps that are due, and puts the instances between the last two.
    ///
    /// How time is cut into frames never changes the run. At most a minute passes in one call. Submit the encoder
    /// before the next call.
    pub fn advance(&mut self, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder, seconds: f32) {
        if self.watched.is_some() && !mem::replace(&mut self.was_watched, true) {
            Reports::clear(encoder, &self.buffers);
        }
        let due = self.remainder + if seconds > 0.0 { seconds.min(60.0) / STEP } else { 0.0 };
        self.remainder = due.fract();
        self.step(encoder, due as u32);
        self.shown_lag = 1.0 - self.remainder;

        let footprints = self.obstacles.end_frame();
        let watched = self.watched.filter(|_| self.reports.has_room());
        let (centre, radius) = watched.unwrap_or(([0.0; 2], -1.0));
        self.pose(queue, encoder, Frame { centre, radius, lag: self.shown_lag });
        if watched.is_some() {
            self.report(encoder, footprints);
        }
    }

    /// Carries out the game's orders and takes so many steps. It poses no car, and reports nothing.
    pub fn step(&mut self, encoder: &mut wgpu::CommandEncoder, steps: u32) {
        if self.steps == 0 {
            self.buffers.take_snapshots(encoder, TABLES);
        }
        self.obey(encoder);
        for _ in 0..steps {
            self.take_step(encoder);
        }
    }

    fn obey(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let Counts { cars, streets, .. } = self.counts;
        for mut batch in mem::take(&mut self.orders).batches {
            if batch.adds {
                // A new car must find the obstacles as they are now.
                self.update_spans(encoder);
                self.has_waiting_cars = true;
            }
            let count = (batch.orders.len() + 1).next_multiple_of(WORKGROUP as usize);
            batch.orders.resize(count, Order { car: NONE, ..Order::default() });
            self.buffers.refill(encoder, Binding::Orders, &batch.orders);
            // Before the first step no street has counted its room.
            let tidied = u32::from(batch.takes_out || batch.adds && self.steps == 0) * streets;
            let waiting = u32::from(batch.adds) * cars;
            let passes = [
                (Pass::Obey, count as u32),
                (Pass::TidyStreets, tidied),
                (Pass::HandBack, batch.hands_back.into()),
                (Pass::Claim, waiting),
                (Pass::Enter, waiting),
            ];
            self.passes.run(encoder, &self.buffers, passes);
        }
    }

    fn take_step(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let Counts { cars, background, junctions, streets, .. } = self.counts;
        self.update_spans(encoder);
        let replans =
            self.roads.update(encoder, &self.buffers, &self.tables, self.counts, &self.spans.blockages, self.steps);
        self.obstacles.has_changed |= replans;
        let runs_streets = self.steps.is_multiple_of(STREET_PERIOD.into());
        let density = self.density.filter(|_| runs_streets);
        if let Some((around, cars_per_km)) = density {
            let (around, spots) = density::survey(&self.tables, &self.roads.access, around, cars_per_km, &mut self.rng);
            self.buffers.refill(encoder, Binding::Surroundings, &[around]);
            self.buffers.refill(encoder, Binding::Spots, &spots);
        }
        let passes = [
            (Pass::KeepDensity, background, density.is_some()),
            (Pass::SurveyStreets, streets, runs_streets),
            (Pass::ChangeLanes, streets, runs_streets),
            (Pass::Claim, cars, runs_streets && self.has_waiting_cars),
            (Pass::Enter, cars, runs_streets && self.has_waiting_cars),
            (Pass::RequestAllPlans, cars, replans),
            (Pass::Plan, self.counts.sizes().planners, true),
            (Pass::Drive, cars, true),
            (Pass::Admit, junctions, true),
        ];
        let due = passes.into_iter().filter_map(|(pass, invocations, is_due)| is_due.then_some((pass, invocations)));
        self.passes.run(encoder, &self.buffers, due);
        self.obstacles.take_step();
        self.steps += 1;
    }

    fn update_spans(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if !mem::take(&mut self.obstacles.has_changed) && !self.spans.is_settling {
            return;
        }
        self.spans.update(&self.tables, self.obstacles.at_next_step(), &self.roads.access.dead_ends, self.steps);
        self.spanned_obstacles = self.obstacles.count_given() + self.obstacles.steered.len();
        // A lane's `span` is left as it is when its obstacles go, so no earlier span may remain.
        let count = self.spans.list.len();
        let padded = (mem::replace(&mut self.written_spans, count).max(count) + 1).next_multiple_of(WORKGROUP as usize);
        self.spans.list.resize(padded, NO_SPAN);
        self.buffers.refill(encoder, Binding::Spans, &self.spans.list);
        self.spans.list.truncate(count);
        self.passes.run(encoder, &self.buffers, [(Pass::MarkSpans, count as u32)]);
    }

    fn pose(&self, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder, frame: Frame) {
        queue.write_buffer(self.buffers.get(Binding::Frame), 0, bytemuck::bytes_of(&frame));
        self.passes.run(encoder, &self.buffers, [(Pass::Pose, self.counts.cars)]);
    }

    fn report(&mut self, encoder: &mut wgpu::CommandEncoder, mut footprints: Vec<Footprint>) {
        // The spans are those of the last step, and may name obstacles that have gone since.
        let nowhere = Footprint { heights: [FAR, -FAR], ..Footprint::default() };
        footprints.resize(footprints.len().max(self.spanned_obstacles), nowhere);
        self.buffers.refill(encoder, Binding::Footprints, &footprints);
        let passes =
            [(Pass::ReportNear, NEAR.min(self.counts.cars)), (Pass::ReportContacts, self.written_spans as u32)];
        self.passes.run(encoder, &self.buffers, passes);
        let steered = self.obstacles.steered.keys().copied().collect();
        self.reports.fetch(
            encoder,
            &self.buffers,
            Legend { steps: self.steps, given: self.obstacles.count_given(), steered },
        );
    }

    /// Every car that is there after the last step that was submitted, in the order of their indices. This moves the
    /// instances there too, and waits for the GPU, so it is for tools and tests.
    pub fn read(&self, gpu: &Gpu) -> Result<Vec<CarState>, Error> {
        let census = self.census.get_or_init(|| {
            self.buffers.with(Binding::Sightings, empty::<Sighting>(&gpu.device, self.counts.cars as usize))
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        if self.steps == 0 {
            self.buffers.take_snapshots(&mut encoder, TABLES);
        }
        self.pose(&gpu.queue, &mut encoder, Frame { radius: -1.0, ..Frame::default() });
        self.passes.run(&mut encoder, census, [(Pass::ReportAll, self.counts.cars)]);
        gpu.queue.submit([encoder.finish()]);
        Ok(gpu.read_buffer::<Sighting>(census.get(Binding::Sightings))?.iter().filter_map(CarState::of).collect())
    }
}

/// The obstacles, their spans and the open roads before the first step.
fn with_obstacles(tables: &Tables, given: &[Obstacle]) -> (Obstacles, Spans, Access) {
    let (mut obstacles, mut spans) = (Obstacles::default(), Spans::default());
    obstacles.give(given);
    let mut survey = |dead_ends: &[u32]| {
        spans.update(tables, obstacles.at_next_step(), dead_ends, 0);
        Access::new(tables, &BTreeSet::new(), &spans.blockages)
    };
    // The first round finds the dead ends, and the second what they block in turn.
    let dead_ends = survey(&[]).dead_ends;
    let access = survey(&dead_ends);
    (obstacles, spans, access)
}
