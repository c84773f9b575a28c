//! The buffers that the shaders share, and what lies where in them.

use bytemuck::Pod;
use marquetry_gpu::{
    wgpu::{self, BufferUsages, util::DeviceExt},
    wgsl_struct,
};

use super::snapshots::{RECORDS, Snapshot};
use crate::Error;

/// The most events, and the most cars near the watched point, that one frame reports.
pub(super) const EVENTS: u32 = 4096;
pub(super) const NEAR: u32 = 512;
/// The words of the world's buffer before its array.
pub(super) const WORLD_HEAD: u32 = 4;

/// In the order of `common.wgsl`. Those from `Cars` on are written by the shaders.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Binding {
    Lanes,
    Links,
    Waypoints,
    Junctions,
    Ways,
    Routes,
    Spans,
    Footprints,
    Orders,
    Spots,
    Frame,
    Surroundings,
    Sizes,
    Cars,
    Trips,
    Tails,
    Queues,
    World,
    Instances,
    Details,
    Sightings,
}

impl Binding {
    pub(super) fn kind(self) -> wgpu::BufferBindingType {
        match self {
            Self::Frame | Self::Surroundings | Self::Sizes => wgpu::BufferBindingType::Uniform,
            _ => wgpu::BufferBindingType::Storage { read_only: !self.is_written() },
        }
    }

    pub(super) fn is_written(self) -> bool {
        self >= Self::Cars
    }
}

/// The buffers that have snapshots, and that no shader writes.
pub(super) const TABLES: [Binding; 6] =
    [Binding::Lanes, Binding::Links, Binding::Waypoints, Binding::Ways, Binding::Routes, Binding::Spans];

#[derive(Clone, Copy)]
pub(super) struct Counts {
    /// The places in the buffers, of which the first are for the background cars.
    pub(super) cars: u32,
    pub(super) background: u32,
    pub(super) junctions: u32,
    pub(super) streets: u32,
    pub(super) lanes: u32,
    pub(super) edges: u32,
    pub(super) hops: u32,
    pub(super) guides: u32,
}

wgsl_struct! {
    /// What the shaders know of the [`Counts`]. These are not constants, so that a driver compiles the shaders only once.
    pub(super) struct Sizes {
        pub(super) cars: u32,
        pub(super) background: u32,
        pub(super) junctions: u32,
        pub(super) streets: u32,
        pub(super) edges: u32,
        pub(super) hops: u32,
        /// About one car in a hundred needs a plan in a step. When more do, each planner takes several.
        pub(super) planners: u32,
        /// Where each section starts in the array of the world's buffer, after the events.
        pub(super) at_near: u32,
        pub(super) at_junctions: u32,
        pub(super) at_plans: u32,
        pub(super) at_claims: u32,
        pub(super) at_streets: u32,
        /// The same for the routes, after the hops.
        pub(super) at_guided: u32,
        pub(super) at_guides: u32,
        pub(super) at_entries: u32,
        pub(super) unused: u32,
    }
}

impl Counts {
    pub(super) fn sizes(self) -> Sizes {
        let Self { cars, background, junctions, streets, lanes, edges, hops, guides } = self;
        let planners = (cars / 48).max(1).next_multiple_of(super::shaders::WORKGROUP);
        let mut sizes = Sizes { cars, background, junctions, streets, edges, hops, planners, ..Sizes::default() };
        sizes.at_near = 5 * EVENTS;
        sizes.at_junctions = sizes.at_near + NEAR;
        sizes.at_plans = sizes.at_junctions + 5 * junctions;
        sizes.at_claims = sizes.at_plans + cars;
        sizes.at_streets = sizes.at_claims + lanes;
        sizes.at_guided = 3 * hops;
        sizes.at_guides = sizes.at_guided + guides;
        sizes.at_entries = sizes.at_guides + guides * hops;
        sizes
    }
}

/// One for each [`Binding`].
#[derive(Clone)]
pub(super) struct Buffers {
    pub(super) device: wgpu::Device,
    list: [wgpu::Buffer; 21],
    /// Those of the tables follow each write. The others are taken before each pass that reads them.
    snapshots: [Option<Snapshot>; 21],
}

impl Buffers {
    pub(super) fn new(device: &wgpu::Device, list: [wgpu::Buffer; 21], has_snapshots: bool) -> Self {
        let mut snapshots: [Option<Snapshot>; 21] = Default::default();
        for record in RECORDS.into_iter().filter(|_| has_snapshots) {
            snapshots[record.binding as usize] = Some(Snapshot::new(device, record, &list[record.binding as usize]));
        }
        Self { device: device.clone(), list, snapshots }
    }

    pub(super) fn snapshot(&self, binding: Binding) -> Option<&Snapshot> {
        self.snapshots[binding as usize].as_ref()
    }

    /// Brings the snapshots of these buffers up to date, if they have any.
    pub(super) fn take_snapshots(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        bindings: impl IntoIterator<Item = Binding>,
    ) {
        for binding in bindings {
            self.snapshot(binding).inspect(|snapshot| snapshot.take(encoder, self.get(binding)));
        }
    }

    pub(super) fn get(&self, binding: Binding) -> &wgpu::Buffer {
        &self.list[binding as usize]
    }

    /// The same buffers, but for one.
    pub(super) fn with(&self, binding: Binding, buffer: wgpu::Buffer) -> Self {
        let mut others = self.clone();
        others.list[binding as usize] = buffer;
        others
    }

    /// Writes in the encoder's order, so that each step of one submission can have data of its own.
    pub(super) fn write<T: Pod>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        binding: Binding,
        offset: usize,
        values: &[T],
    ) {
        if !values.is_empty() {
            let contents = bytemuck::cast_slice(values);
            let staged = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage: BufferUsages::COPY_SRC,
            });
            encoder.copy_buffer_to_buffer(&staged, 0, self.get(binding), offset as u64, contents.len() as u64);
            self.take_snapshots(encoder, [binding]);
        }
    }

    /// Replaces what a buffer starts with, and first the buffer itself if it is too small.
    pub(super) fn refill<T: Pod>(&mut self, encoder: &mut wgpu::CommandEncoder, binding: Binding, values: &[T]) {
        if self.get(binding).size() < size_of_val(values) as u64 {
            let larger = empty::<T>(&self.device, values.len() + values.len() / 2);
            if let Some(snapshot) = &mut self.snapshots[binding as usize] {
                *snapshot = Snapshot::new(&self.device, snapshot.record, &larger);
            }
            self.list[binding as usize] = larger;
        }
        self.write(encoder, binding, 0, values);
    }
}

const USAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::UNIFORM).union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

/// Fails if the device cannot bind so much. `what` is for that message.
pub(super) fn filled<T: Pod>(device: &wgpu::Device, what: &str, values: &[T]) -> Result<wgpu::Buffer, Error> {
    check_size::<T>(device, what, values.len())?;
    // A binding cannot be empty.
    let nothing = [T::zeroed()];
    let contents = bytemuck::cast_slice(if values.is_empty() { &nothing } else { values });
    Ok(device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some(what), contents, usage: USAGE }))
}

pub(super) fn empty<T>(device: &wgpu::Device, count: usize) -> wgpu::Buffer {
    let size = (count.max(1) * size_of::<T>()) as u64;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("traffic"),
        size,
        usage: USAGE,
        mapped_at_creation: false,
    })
}

pub(super) fn check_size<T>(device: &wgpu::Device, what: &str, count: usize) -> Result<(), Error> {
    let limits = device.limits();
    let (bytes, limit) =
        (count as u64 * size_of::<T>() as u64, limits.max_storage_buffer_binding_size.min(limits.max_buffer_size));
    if bytes > limit {
        return Err(Error::TooLarge(format!(
            "the {what} take {} MiB, and the GPU binds at most {}",
            bytes.div_ceil(1 << 20),
            limit >> 20
        )));
    }
    Ok(())
}
