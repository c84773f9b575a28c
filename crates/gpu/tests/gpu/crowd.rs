use std::f32::consts::{FRAC_PI_2, PI};

use marquetry_gpu::{Camera, Crowd, Geometry, Instance, Model, Orbit, Shape, WorldError};
use marquetry_pixels::{Image, Rect};
use wgpu::{BufferUsages, util::DeviceExt};

use crate::{
    GPU,
    studio::{CLEAR, SIDE, Studio, covered, upload},
};

const WHITE: [f32; 4] = [1.0; 4];
const CAR: [f32; 3] = [1.8, 1.45, 4.5];
const VAN: [f32; 3] = [2.0, 2.3, 5.4];
const BUS: [f32; 3] = [2.5, 3.1, 12.0];

fn instance(position: [f32; 3], size: [f32; 3]) -> Instance {
    Instance { position, size, color: WHITE, speed: 10.0, ..Default::default() }
}

fn crowd_of(shape: Shape, instances: &[Instance]) -> Crowd {
    let mut crowd = Crowd::new(&GPU.device, instances.len() as u32, shape).unwrap();
    crowd.write(&GPU.queue, instances).unwrap();
    crowd
}

/// Far from the origin and of no round size, so that fitting it has work to do. Its front half is red.
fn brick() -> Model {
    let mut geometry = Geometry::default();
    geometry.unlit = true;
    geometry.add_box([5.0, 3.0, -9.0], [12.0, 5.0, -8.0], WHITE);
    geometry.add_box([5.0, 3.0, -8.0], [12.0, 5.0, -7.0], [1.0, 0.0, 0.0, 1.0]);
    upload(&geometry)
}

/// Looks down without perspective on a square, a metre to a pixel, with +X to the right and +Z at the bottom.
fn from_above() -> Studio {
    let half = SIDE as f32 / 2.0;
    let view = glam::camera::rh::view::look_to_mat4(glam::Vec3::Y * 100.0, glam::Vec3::NEG_Y, glam::Vec3::NEG_Z);
    let projection = glam::camera::rh::proj::directx::orthographic(-half, half, -half, half, 1.0, 200.0);
    let mut studio = Studio::new();
    studio.world.camera = Camera::from_matrices(view.to_cols_array_2d(), projection.to_cols_array_2d(), 100.0);
    studio
}

/// Covers the nth pixel of [`from_above`].
fn dot(n: u32) -> Instance {
    let [x, z] = [n % SIDE, n / SIDE].map(|along| along as f32 + 0.5 - SIDE as f32 / 2.0);
    instance([x, 0.0, z], [0.8; 3])
}

#[test]
fn exactly_the_counted_instances_are_drawn() {
    let mut studio = from_above();
    let dots: Vec<_> = (0..1000).map(dot).collect();
    for shape in [Shape::Car, Shape::Model(&brick())] {
        let mut crowd = crowd_of(shape, &dots);
        for count in [1000, 257, 256, 255, 1, 0, 777] {
            crowd.set_count(count).unwrap();
            let picture = studio.shoot(&[], &[&crowd]);
            assert!(picture.pixels().iter().zip(0..).all(|(&pixel, n)| (pixel != CLEAR) == (n < count)), "{count}");
        }
    }
}

#[test]
fn a_million_instances_take_one_draw_call() {
    let mut instances = vec![instance([500.0, 0.0, 0.0], [1.0; 3]); 1_000_000];
    (0..1000).for_each(|n| instances[999_999 - 1000 * n as usize] = dot(n));
    let mut studio = from_above();
    assert_eq!(covered(&studio.shoot(&[], &[&crowd_of(Shape::Model(&brick()), &instances)])), 1000);
    assert_eq!(studio.world.draw_calls(), 1);
}

#[test]
fn a_model_is_fitted_turned_and_tinted() {
    let mut studio = from_above();
    let one =
        Instance { heading: FRAC_PI_2, color: [1.0, 0.0, 1.0, 1.0], ..instance([10.0, 0.0, -20.0], [8.0, 3.0, 30.0]) };
    let picture = studio.shoot(&[], &[&crowd_of(Shape::Model(&brick()), &[one])]);
    assert_eq!(picture.bounds_above(0), Rect::new(64 + 10 - 15, 64 - 20 - 4, 30, 8));
    assert_eq!(studio.at(&picture, [20.0, 0.0, -20.0]), [255, 0, 0, 255]);
    assert_eq!(studio.at(&picture, [0.0, 0.0, -20.0]), [255, 0, 255, 255]);
}

#[test]
fn an_instance_is_drawn_while_any_of_it_is_in_view_unless_it_has_no_size() {
    let sizes = [[0.0; 3], [f32::NAN; 3], [-4.0; 3]];
    let mut instances = sizes.map(|size| instance([0.0; 3], size)).to_vec();
    instances.push(instance([0.0, 0.0, 83.0], [2.0, 1.0, 40.0]));
    let picture = from_above().shoot(&[], &[&crowd_of(Shape::Model(&brick()), &instances)]);
    assert_eq!(picture.bounds_above(0), Rect::new(63, 127, 2, 1));
    assert_eq!(covered(&from_above().shoot(&[], &[&Crowd::new(&GPU.device, 9, Shape::Car).unwrap()])), 0);
}

#[test]
fn the_car_fills_its_size() {
    for size in [CAR, VAN, BUS] {
        let size = size.map(|side| 2.0 * (4.0 * side).round());
        let picture = from_above().shoot(&[], &[&crowd_of(Shape::Car, &[instance([0.0; 3], size)])]);
        let bounds = picture.bounds_above(0);
        assert_eq!([bounds.width, bounds.height], [size[0] as u32, size[2] as u32]);
    }
}

#[test]
fn the_car_has_white_lamps_in_front_and_red_behind_whatever_its_paint() {
    let count = |picture: &Image, test: fn(&[u8; 4]) -> bool| picture.pixels().iter().filter(|p| test(p)).count();
    let mut studio = Studio::new();
    for size in [CAR, VAN, BUS] {
        studio.world.camera = Camera::look_at([0.0, 1.5, size[2] / 2.0 + 6.0], [0.0, 1.0, 0.0], 0.7, 1.0);
        let [front, back] = [0.0, PI].map(|heading| {
            let car = Instance { heading, color: [0.0, 0.0, 0.6, 1.0], ..instance([0.0; 3], size) };
            let picture = studio.shoot(&[], &[&crowd_of(Shape::Car, &[car])]);
            assert!(count(&picture, |&[r, _, b, _]| r < 90 && b > 120) > 200);
            [count(&picture, |&[r, g, ..]| r > 240 && g > 240), count(&picture, |&[r, g, ..]| r > 150 && g < 100)]
        });
        assert!(front[0] > 20 && front[1] == 0 && back[0] == 0 && back[1] > 20, "{size:?}: {front:?} {back:?}");
    }
}

#[test]
fn crowds_and_models_shadow_each_other_at_any_distance_from_the_origin() {
    let mut studio = Studio::new();
    studio.world.sun.direction = [1.0, 1.0, 0.0];
    for (x, scale) in [(0.0, 1.0), (4000.0, 1.0), (0.0, 300.0)] {
        let mut orbit = Orbit::new([x, 0.0, 0.0], 20.0 * scale);
        orbit.pitch = 1.5;
        studio.world.camera = orbit.camera([SIDE; 2]);
        // The caster is out of the camera's view, and its shadow in the middle of it.
        let caster = instance([x + 15.0 * scale, 14.0 * scale, 0.0], [3.0 * scale, 2.0 * scale, 5.0 * scale]);
        let slab = instance([x, -1.0, 0.0], [10_000.0, 1.0, 10_000.0]);
        let [caster_model, slab_model] = [caster, slab].map(|Instance { position: [x, y, z], size, .. }| {
            let mut geometry = Geometry::default();
            let [width, height, length] = size;
            geometry.add_box(
                [x - width / 2.0, y, z - length / 2.0],
                [x + width / 2.0, y + height, z + length / 2.0],
                WHITE,
            );
            upload(&geometry)
        });
        let (mut car, slab_crowd) = (crowd_of(Shape::Car, &[caster]), crowd_of(Shape::Model(&slab_model), &[slab]));
        let mut darkening = |models: &[&Model], crowds: &[&Crowd]| {
            let picture = studio.shoot(models, crowds);
            let [shaded, lit] = [0.0, 5.0 * scale].map(|z| studio.at(&picture, [x, 0.0, z])[0]);
            assert!(lit > 240, "the ground shadows itself: {lit}");
            lit.abs_diff(shaded)
        };
        assert!(darkening(&[&slab_model], &[&car]) > 60);
        assert!(darkening(&[], &[&slab_crowd, &car]) > 60);
        assert!(darkening(&[&caster_model], &[&slab_crowd]) > 60);
        car.set_casts_shadows(false);
        assert!(darkening(&[&slab_model], &[&car]) < 3);
    }
}

#[test]
fn a_crowd_reads_what_the_same_encoder_wrote_into_the_users_buffer() {
    let buffer = |usage, instance: Instance| {
        let contents = bytemuck::bytes_of(&instance);
        GPU.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    };
    let (own, moved) =
        (buffer(BufferUsages::STORAGE | BufferUsages::COPY_DST, dot(0)), buffer(BufferUsages::COPY_SRC, dot(5)));
    let crowd = Crowd::on_buffer(&GPU.device, &own, Shape::Car).unwrap();
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(&moved, 0, &own, 0, None);
    assert_eq!(from_above().shoot_after(encoder, &[], &[&crowd]).bounds_above(0), Rect::new(5, 0, 1, 1));
    assert!(matches!(Crowd::on_buffer(&GPU.device, &moved, Shape::Car), Err(WorldError::UnfitBuffer)));
}

#[test]
fn limits_are_errors_and_nothing_is_no_error() {
    assert_eq!(Crowd::max_capacity(&GPU.device), 2_796_202);
    assert!(matches!(Crowd::new(&GPU.device, 2_796_203, Shape::Car), Err(WorldError::TooMany { .. })));
    let mut none = crowd_of(Shape::Car, &[]);
    assert!(matches!(none.set_count(1), Err(WorldError::TooMany { count: 1, limit: 0, .. })));
    let shapeless = crowd_of(Shape::Model(&upload(&Geometry::default())), &[dot(0)]);
    assert_eq!(covered(&from_above().shoot(&[], &[&none, &shapeless])), 0);
}
