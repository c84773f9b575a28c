//! Crowds with details: kinds, slopes, lamps, and models of which only the paint is tinted.

use std::f32::consts::PI;

use marquetry_gpu::{Crowd, Detail, Instance, Model, Orbit, Shape, WorldError};
use marquetry_pixels::Image;
use wgpu::{BufferUsages, TextureFormat, util::DeviceExt};

use crate::{
    GPU,
    studio::{Studio, covered},
};

const BLUE: [f32; 4] = [0.0, 0.1, 0.9, 1.0];
const GREEN: [f32; 4] = [0.0, 0.9, 0.1, 1.0];

fn buffer<T: bytemuck::Pod>(values: &[T]) -> wgpu::Buffer {
    let contents = bytemuck::cast_slice(values);
    GPU.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents,
        usage: BufferUsages::STORAGE,
    })
}

fn crowd(shape: Shape, color: [f32; 4], detail: Detail) -> Crowd {
    let car = Instance { size: [1.8, 1.45, 4.5], color, ..Instance::default() };
    Crowd::on_buffers(&GPU.device, &buffer(&[car]), &buffer(&[detail]), shape).unwrap()
}

fn shoot(crowd: &Crowd, yaw: f32) -> Image {
    let (mut studio, mut orbit) =
        (Studio::with_format(TextureFormat::Rgba8UnormSrgb, 256), Orbit::new([0.0, 0.7, 0.0], 8.0));
    (orbit.yaw, orbit.pitch) = (yaw, 0.1);
    studio.world.camera = orbit.camera([256; 2]);
    studio.shoot(&[], &[crowd])
}

fn changes(a: &Image, b: &Image) -> Vec<[u32; 2]> {
    (0..256 * 256).map(|n| [n % 256, n / 256]).filter(|&[x, y]| a.pixel(x, y) != b.pixel(x, y)).collect()
}

fn sample_car() -> Model {
    let source =
        marquetry_gltf::Model::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/models/car.glb")).unwrap();
    Model::vehicle(&GPU.device, &GPU.queue, &source).unwrap()
}

#[test]
fn only_a_vehicles_paint_takes_the_colour() {
    let model = sample_car();
    let [blue, green] =
        [BLUE, GREEN].map(|color| shoot(&crowd(Shape::Model(&model), color, Detail::default()), PI / 2.0));
    let (painted, bounds) = (changes(&blue, &green), blue.bounds_above(0));
    assert!(model.warnings().is_empty() && (covered(&blue) / 4..covered(&blue) * 3 / 4).contains(&painted.len()));
    // The lowest rows show nothing but tyres.
    assert!(painted.iter().all(|&[_, y]| y + 4 < bounds.y + bounds.height));
}

#[test]
fn brake_lamps_light_behind_and_an_indicator_on_its_own_side() {
    for shape in [Shape::Car, Shape::Model(&sample_car())] {
        let lit = |lamps: u32, yaw: f32| {
            let [off, on] =
                [0, lamps].map(|lamps| shoot(&crowd(shape, BLUE, Detail { lamps, ..Detail::default() }), yaw));
            changes(&off, &on)
        };
        assert!(lit(Detail::BRAKE, PI).len() > 20 && lit(Detail::BRAKE, 0.0).is_empty());
        for (lamp, is_left) in [(Detail::LEFT, true), (Detail::RIGHT, false)] {
            let from_behind = lit(lamp, PI);
            assert!(from_behind.len() > 5 && from_behind.iter().all(|&[x, _]| (x < 128) == is_left));
        }
    }
}

#[test]
fn a_pitch_lifts_the_nose_and_a_crowd_draws_only_its_kind() {
    let mut cars = crowd(Shape::Car, BLUE, Detail { pitch: 0.3, kind: 2, lamps: 0 });
    // From +X, the nose is on the left.
    let picture = shoot(&cars, PI / 2.0);
    let lowest = |x: u32| (0..256).rfind(|&y| picture.pixel(x, y)[3] > 0).unwrap();
    assert!(lowest(128 - 55) + 25 < lowest(128 + 55));
    for (kind, is_drawn) in [(Some(1), false), (Some(2), true), (None, true)] {
        cars.set_kind(kind);
        assert_eq!(covered(&shoot(&cars, 0.0)) > 0, is_drawn);
    }
    let too_few =
        Crowd::on_buffers(&GPU.device, &buffer(&[Instance::default(); 2]), &buffer(&[Detail::default()]), Shape::Car);
    assert!(matches!(too_few, Err(WorldError::UnfitBuffer)));
}
