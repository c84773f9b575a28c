//! What comes back from the GPU, without waiting for it.

use std::{
    collections::{BTreeSet, VecDeque},
    f32::consts::{FRAC_PI_2, PI, TAU},
    sync::{Arc, OnceLock},
};

use marquetry_gpu::wgpu;

use super::{
    CarId,
    buffers::{Binding, Buffers, EVENTS, NEAR, WORLD_HEAD},
    state::{EventRecord, Happening, Sighting, State},
};
use crate::STEP;

/// More frames than a GPU is ever behind.
const MAX_PENDING: usize = 4;
const HEAD_BYTES: usize = 4 * WORLD_HEAD as usize;
const EVENT_BYTES: usize = HEAD_BYTES + EVENTS as usize * size_of::<EventRecord>();
const SIGHTING_BYTES: usize = NEAR as usize * size_of::<Sighting>();

/// A car as a frame showed it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CarState {
    /// Its handle.
    pub id: CarId,
    /// Its place among [`Options::vehicles`](crate::Options::vehicles).
    pub kind: usize,
    /// Its centre on the map, in metres.
    pub position: [f32; 2],
    /// That of the road under its centre, in metres.
    pub height: f32,
    /// In radians from +x towards +y, from -π to π.
    pub heading: f32,
    /// In radians, with the nose up.
    pub pitch: f32,
    /// In metres.
    pub length: f32,
    /// In metres.
    pub width: f32,
    /// That of its road.
    pub level: i8,
    /// In metres a second.
    pub speed: f32,
    /// The lamps that are lit, as in [`Detail::lamps`](marquetry_gpu::Detail::lamps).
    pub lamps: u32,
    /// Whether the game drives it.
    pub is_steered: bool,
    /// How many destinations it has reached.
    pub arrivals: u32,
    /// The most seconds for which it has stood.
    pub longest_wait: f32,
}

impl CarState {
    /// `None` for a place that shows no car.
    pub(super) fn of(seen: &Sighting) -> Option<Self> {
        (seen.state >= State::Steered as u32).then(|| Self {
            id: CarId { index: seen.car, generation: seen.generation },
            kind: seen.kind as usize,
            position: [seen.position[0], -seen.position[2]],
            height: seen.position[1],
            heading: (seen.heading - FRAC_PI_2 + PI).rem_euclid(TAU) - PI,
            pitch: seen.pitch,
            length: seen.length,
            width: seen.width,
            level: seen.level as i8,
            speed: seen.speed,
            lamps: seen.lamps,
            is_steered: seen.state == State::Steered as u32,
            arrivals: seen.arrivals,
            longest_wait: seen.longest_stand as f32 * STEP,
        })
    }
}

/// Something that has happened to a car.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// It has found a gap in its lane, after it was added.
    Entered(CarId),
    /// It has reached a destination, and drives on to another.
    Arrived {
        /// The car.
        car: CarId,
        /// Whether the game had [sent](crate::Traffic::send_to) it there.
        was_sent: bool,
    },
    /// No open road leads to where the game has sent it, so it drives elsewhere.
    GaveUp(CarId),
    /// It has begun to touch something. It does not move for that: what follows is up to the game.
    Hit {
        /// The car.
        car: CarId,
        /// What it touches.
        by: Hitter,
    },
    /// The density has taken it away, or an order has come for it since.
    Gone(CarId),
}

/// What has hit a car.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hitter {
    /// By its place among the [obstacles](crate::Traffic::set_obstacles) of that frame.
    Obstacle(usize),
    /// One that the game [steers](crate::Traffic::steer).
    Car(CarId),
}

/// What has come back since the last [`poll`](crate::Traffic::poll).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Update {
    /// The [steps](crate::Traffic::steps) that had been taken in the latest frame that has come back.
    pub steps: u64,
    /// The cars near the watched point in that frame, in the order of their indices.
    pub cars: Vec<CarState>,
    /// In order of time.
    pub events: Vec<Event>,
    /// Whether a frame had more than 512 cars near the point or 4,096 events, so that some are missing.
    pub has_overflowed: bool,
}

/// What a frame's report has to be read by.
pub(super) struct Legend {
    pub(super) steps: u64,
    /// How many obstacles were given, and the steered cars that follow them.
    pub(super) given: usize,
    pub(super) steered: Vec<CarId>,
}

struct Pending {
    buffer: wgpu::Buffer,
    /// Whether the buffer has been mapped, once that is known.
    is_mapped: Arc<OnceLock<bool>>,
    legend: Legend,
}

#[derive(Default)]
pub(super) struct Reports {
    pending: VecDeque<Pending>,
    spare: Vec<wgpu::Buffer>,
    /// Who touched what in the last report.
    contacts: BTreeSet<(CarId, Hitter)>,
}

impl Reports {
    /// While there is no room, events gather on the GPU.
    pub(super) fn has_room(&self) -> bool {
        self.pending.len() < MAX_PENDING
    }

    /// Copies the frame's events and sightings, and starts the next frame's afresh.
    pub(super) fn fetch(&mut self, encoder: &mut wgpu::CommandEncoder, buffers: &Buffers, legend: Legend) {
        let buffer = self.spare.pop().unwrap_or_else(|| {
            let (size, usage) =
                ((EVENT_BYTES + SIGHTING_BYTES) as u64, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
            buffers.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("report"),
                size,
                usage,
                mapped_at_creation: false,
            })
        });
        encoder.copy_buffer_to_buffer(buffers.get(Binding::World), 0, &buffer, 0, EVENT_BYTES as u64);
        encoder.copy_buffer_to_buffer(
            buffers.get(Binding::Sightings),
            0,
            &buffer,
            EVENT_BYTES as u64,
            SIGHTING_BYTES as u64,
        );
        Self::clear(encoder, buffers);
        let is_mapped = Arc::new(OnceLock::new());
        let tell = is_mapped.clone();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| _ = tell.set(result.is_ok()));
        self.pending.push_back(Pending { buffer, is_mapped, legend });
    }

    /// Sets the counts of events and of near cars to 0.
    pub(super) fn clear(encoder: &mut wgpu::CommandEncoder, buffers: &Buffers) {
        encoder.clear_buffer(buffers.get(Binding::World), HEAD_BYTES as u64 - 8, Some(8));
    }

    pub(super) fn collect(&mut self) -> Option<Update> {
        let mut update = None;
        // The callback is dropped unheard if its encoder is never submitted.
        let is_settled =
            |pending: &mut Pending| pending.is_mapped.get().is_some() || Arc::strong_count(&pending.is_mapped) == 1;
        while let Some(Pending { buffer, is_mapped, legend }) = self.pending.pop_front_if(is_settled) {
            if is_mapped.get() == Some(&true) {
                if let Ok(bytes) = buffer.get_mapped_range(..) {
                    self.read(&bytes, &legend, update.get_or_insert_default());
                }
                buffer.unmap();
                self.spare.push(buffer);
            }
        }
        update
    }

    fn read(&mut self, bytes: &[u8], legend: &Legend, update: &mut Update) {
        let [_, _, events, near]: [u32; WORLD_HEAD as usize] = bytemuck::pod_read_unaligned(&bytes[..HEAD_BYTES]);
        update.has_overflowed |= events > EVENTS || near > NEAR;
        update.steps = legend.steps;
        update.cars = values(&bytes[EVENT_BYTES..], near).filter_map(|seen| CarState::of(&seen)).collect();
        update.cars.sort_unstable_by_key(|car| car.id);

        // The GPU lists them in no fixed order.
        let mut records: Vec<EventRecord> = values(&bytes[HEAD_BYTES..EVENT_BYTES], events).collect();
        records.sort_unstable_by_key(|it| (it.step, it.car, it.generation, it.happening, it.detail));
        let earlier = std::mem::take(&mut self.contacts);
        for record in records {
            let (car, detail) = (CarId { index: record.car, generation: record.generation }, record.detail as usize);
            update.events.extend(match Happening::ALL[record.happening as usize] {
                Happening::Entered => Some(Event::Entered(car)),
                Happening::Arrived => Some(Event::Arrived { car, was_sent: detail != 0 }),
                Happening::GaveUp => Some(Event::GaveUp(car)),
                Happening::Gone => Some(Event::Gone(car)),
                Happening::Touched => {
                    let steered = detail.checked_sub(legend.given).and_then(|at| legend.steered.get(at));
                    let by = steered.map_or(Hitter::Obstacle(detail), |&other| Hitter::Car(other));
                    (self.contacts.insert((car, by)) && !earlier.contains(&(car, by))).then_some(Event::Hit { car, by })
                }
            });
        }
    }
}

fn values<T: bytemuck::Pod>(bytes: &[u8], count: u32) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).take(count as usize).map(bytemuck::pod_read_unaligned)
}
