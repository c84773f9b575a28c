//! Reading buffers through textures, on Mesa's software adapter.
//!
//! Lavapipe stalls for about twenty cycles on each word that an invocation loads from a buffer, and does not on a
//! texture. So there, the buffers that a pass reads most are copied to textures first, which halves the time of a step.
//!
//! The shaders call `read_car(index)` and the like, which on any other adapter read the buffer itself. Such a call may
//! or may not see what its own pass has written, so a pass must use `cars[index]` for that.

use marquetry_gpu::wgpu;

use super::{
    buffers::Binding,
    state::{Car, Queue, Span, Tail, Way},
};
use crate::network::{Lane, Link, Waypoint};

/// With fewer, the copies and the longer compiling cost about what the faster reads save.
const FEWEST_CARS: u32 = 2000;
/// The texels in a row. The default limits then allow a texture for the largest buffer.
const WIDTH: u32 = 4096;
/// A snapshot's binding is so much more than its buffer's.
pub(super) const FIRST_BINDING: u32 = 32;

/// They are of no use on a device whose textures cannot hold its largest buffer.
pub(super) fn are_faster(device: &wgpu::Device, cars: u32) -> bool {
    let wgpu::Limits { max_texture_dimension_2d: side, max_storage_buffer_binding_size: bytes, .. } = device.limits();
    let fit = side >= WIDTH && (4 * u64::from(WIDTH)) << side.ilog2() >= bytes;
    fit && cars >= FEWEST_CARS && device.adapter_info().name.starts_with("llvmpipe")
}

/// What a buffer that has a snapshot is an array of.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub(super) binding: Binding,
    /// As in `read_car` and `cars`.
    name: &'static str,
    /// A struct of scalars and vectors, or `u32`.
    declaration: &'static str,
    words: usize,
}

pub(super) const RECORDS: [Record; 9] = [
    Record::of::<Lane>(Binding::Lanes, "lane", Lane::WGSL),
    Record::of::<Link>(Binding::Links, "link", Link::WGSL),
    Record::of::<Waypoint>(Binding::Waypoints, "waypoint", Waypoint::WGSL),
    Record::of::<Way>(Binding::Ways, "way", Way::WGSL),
    Record::of::<u32>(Binding::Routes, "route", "u32"),
    Record::of::<Span>(Binding::Spans, "span", Span::WGSL),
    Record::of::<Car>(Binding::Cars, "car", Car::WGSL),
    Record::of::<Tail>(Binding::Tails, "tail", Tail::WGSL),
    Record::of::<Queue>(Binding::Queues, "queue", Queue::WGSL),
];

impl Record {
    const fn of<T>(binding: Binding, name: &'static str, declaration: &'static str) -> Self {
        Self { binding, name, declaration, words: size_of::<T>() / 4 }
    }

    fn words_a_texel(&self) -> usize {
        if self.words.is_multiple_of(4) { 4 } else { 1 }
    }

    fn texels_in(&self, buffer: &wgpu::Buffer) -> u32 {
        (buffer.size() / 4 / self.words_a_texel() as u64) as u32
    }

    /// Its `read_` function in WGSL. The compiler drops the texels of the fields that a caller does not use.
    pub(super) fn reader(&self, has_snapshot: bool) -> String {
        let mut tokens =
            self.declaration.split([' ', ':', ',', '{', '}', '\n']).filter(|it| !matches!(*it, "" | "struct"));
        let (name, kind) = (self.name, tokens.next().unwrap_or_default());
        let head = format!("fn read_{name}(index: u32) -> {kind}");
        if !has_snapshot {
            return format!("{head} {{ return {name}s[index]; }}\n");
        }

        let (width, mut words) = (self.words_a_texel(), 0..);
        let texels = self.words / width;
        let load = |texel| format!("let texel{texel} = texel_at({name}_snapshot, {texels}u * index + {texel}u);");
        let mut value = |kind: &str| {
            let scalar = if kind.contains('f') { "f32" } else { "u32" };
            let count = kind.strip_prefix("vec").and_then(|rest| rest[..1].parse().ok()).unwrap_or(1);
            let word = |at: usize| format!("bitcast<{scalar}>(texel{}[{}])", at / width, at % width);
            format!("{kind}({})", words.by_ref().take(count).map(word).collect::<Vec<_>>().join(", "))
        };
        let fields: Vec<String> = tokens.skip(1).step_by(2).map(&mut value).collect();
        let result = if fields.is_empty() { value(kind) } else { format!("{kind}({})", fields.join(", ")) };
        format!(
            "@group(0) @binding({}) var {name}_snapshot: texture_2d<u32>;\n{head} {{ {} return {result}; }}\n",
            FIRST_BINDING + self.binding as u32,
            (0..texels).map(load).collect::<String>(),
        )
    }
}

/// What the readers share.
pub(super) fn texel_reader() -> String {
    let body = format!("return textureLoad(snapshot, vec2u(at % {WIDTH}u, at / {WIDTH}u), 0);");
    format!("fn texel_at(snapshot: texture_2d<u32>, at: u32) -> vec4u {{ {body} }}\n")
}

/// A texture with room for one buffer.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub(super) view: wgpu::TextureView,
    pub(super) record: Record,
}

impl Snapshot {
    pub(super) fn new(device: &wgpu::Device, record: Record, buffer: &wgpu::Buffer) -> Self {
        // Lavapipe compiles a shader again for each texture whose sides are not powers of two.
        let height = record.texels_in(buffer).div_ceil(WIDTH).next_power_of_two();
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some(record.name),
            size: wgpu::Extent3d { width: WIDTH, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: if record.words_a_texel() == 1 {
                wgpu::TextureFormat::R32Uint
            } else {
                wgpu::TextureFormat::Rgba32Uint
            },
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        Self { view: texture.create_view(&Default::default()), record }
    }

    pub(super) fn take(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let (texels, row_bytes) = (self.record.texels_in(buffer), 4 * WIDTH * self.record.words_a_texel() as u32);
        // The whole rows, and then the rest.
        for (y, width, height) in [(0, WIDTH, texels / WIDTH), (texels / WIDTH, texels % WIDTH, 1)] {
            if width * height > 0 {
                let offset = u64::from(y) * u64::from(row_bytes);
                let layout =
                    wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(row_bytes), rows_per_image: None };
                let origin = wgpu::Origin3d { y, ..wgpu::Origin3d::ZERO };
                encoder.copy_buffer_to_texture(
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() },
                    wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use marquetry_gpu::{Gpu, Orbit};

    use crate::{CarState, Density, Event, Light, Network, NewCar, Obstacle, Options, Pose, RoadMap, Traffic, Update};

    /// What each frame reports of a game that makes every kind of call, and the cars at its end.
    fn play(gpu: &Gpu, has_snapshots: bool) -> (Vec<Update>, Vec<CarState>) {
        let network = Network::new(&RoadMap::grid(4).unwrap()).unwrap();
        let options = Options { spare_cars: 20, ..Options::default() };
        let mut traffic = Traffic::create(&gpu.device, &network, 300, &options, has_snapshots).unwrap();
        let mut cars = traffic.read(gpu).unwrap();
        let outline = |car: &CarState| Obstacle::new(car.position, car.heading, car.length, car.width);
        let parked: Vec<Obstacle> = cars.iter().step_by(40).map(outline).collect();
        traffic.watch([300.0; 2], 1000.0).unwrap();

        let (mut rng, mut updates) = (fastrand::Rng::with_seed(1), Vec::new());
        for frame in 0..400 {
            let walk = |car: &CarState| Obstacle::new(car.position, 0.0, 0.6, 0.6).moving([1.0, 0.5]);
            let walkers = cars.iter().take(if frame % 50 == 49 { 100 } else { 0 }).map(walk);
            traffic.set_obstacles(&walkers.chain(parked.iter().copied()).collect::<Vec<_>>()).unwrap();
            let [car, other] = [0; 2].map(|_| cars[rng.usize(..cars.len())]);
            // A call may be refused, as for a car in a junction, and then is in both runs.
            _ = match frame % 16 {
                0 => traffic.add_car(&NewCar::at(other.position)).map(drop),
                1 => traffic.remove_car(car.id),
                2 => traffic.send_to(car.id, other.position),
                3 => traffic.hold_signal(rng.usize(..network.signals().len()), Some(Light::Green)),
                4 => traffic.set_closed(network.nearest([100.0, 200.0], None).unwrap().street, frame % 64 < 32),
                5 => traffic.steer(car.id, &Pose::from(&car)),
                6 => cars.iter().filter(|car| car.is_steered).try_for_each(|car| traffic.hand_back(car.id)),
                _ if frame > 300 => {
                    let (centre, camera) = (Vec2::splat(frame as f32), Orbit::new([0.0; 3], 40.0).camera([16, 9]));
                    traffic.keep_density(&Density::new(centre.into(), 250.0, 15.0), &camera)
                }
                _ => Ok(()),
            };
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            traffic.advance(&gpu.queue, &mut encoder, 0.6);
            gpu.queue.submit([encoder.finish()]);
            gpu.wait().unwrap();
            cars.clone_from(&updates.push_mut(traffic.poll().unwrap()).cars);
        }
        (updates, traffic.read(gpu).unwrap())
    }

    /// The other tests have too few cars for snapshots.
    #[test]
    fn a_run_on_the_gpu_is_the_same_with_snapshots_and_without() {
        let gpu = Gpu::new().unwrap();
        let [(updates, cars), plain] = [true, false].map(|has_snapshots| play(&gpu, has_snapshots));
        assert_eq!(updates.iter().zip(&plain.0).position(|(own, other)| own != other), None);
        assert_eq!(cars, plain.1);

        let has = |is_wanted: fn(&Event) -> bool| updates.iter().flat_map(|update| &update.events).any(is_wanted);
        assert!(has(|event| matches!(event, Event::Entered(_))) && has(|event| matches!(event, Event::Gone(_))));
        assert!(has(|event| matches!(event, Event::Hit { .. })) && has(|event| matches!(event, Event::Arrived { .. })));
        let steered = |update: &Update| update.cars.iter().filter(|car| car.is_steered).count();
        assert!(updates.array_windows().any(|[before, after]| steered(after) < steered(before)));
    }
}
