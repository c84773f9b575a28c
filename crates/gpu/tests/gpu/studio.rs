//! Takes pictures of models and crowds.

use marquetry_gpu::{Camera, Crowd, Geometry, Model, Offscreen, Target, World};
use marquetry_pixels::{Image, Rgba};
use wgpu::TextureFormat::{self, Depth32Float, Rgba8UnormSrgb};

use crate::GPU;

pub(crate) const SIDE: u32 = 128;
/// The background.
pub(crate) const CLEAR: Rgba = [0; 4];

pub(crate) struct Studio {
    pub(crate) world: World,
    canvas: Offscreen,
}

impl Studio {
    /// Looks along -Z at the square from -1 to 1.
    pub(crate) fn new() -> Self {
        Self::with_format(Rgba8UnormSrgb, SIDE)
    }

    pub(crate) fn with_format(format: TextureFormat, side: u32) -> Self {
        let target = Target::new(format).with_depth(Depth32Float);
        let mut world = World::new(&GPU.device, target).unwrap();
        world.camera = Camera::look_at([0.0, 0.0, 10.0], [0.0; 3], 2.0 * 0.1f32.atan(), 1.0);
        Self { world, canvas: Offscreen::new(&GPU.device, [side; 2], target).unwrap() }
    }

    pub(crate) fn shoot(&mut self, models: &[&Model], crowds: &[&Crowd]) -> Image {
        self.shoot_after(GPU.device.create_command_encoder(&Default::default()), models, crowds)
    }

    pub(crate) fn shoot_after(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
        models: &[&Model],
        crowds: &[&Crowd],
    ) -> Image {
        self.world.prepare(&mut encoder, models, crowds);
        self.world.draw(&mut self.canvas.pass(&mut encoder, wgpu::Color::TRANSPARENT));
        GPU.queue.submit([encoder.finish()]);
        self.canvas.read(&GPU).unwrap()
    }

    /// The pixel that shows a point of the world.
    pub(crate) fn at(&self, picture: &Image, point: [f32; 3]) -> Rgba {
        let clip = glam::Mat4::from_cols_array_2d(&self.world.camera.view_projection()).project_point3(point.into());
        assert!(clip.truncate().abs().max_element() < 1.0, "{point:?} is out of view");
        let [x, y] = [clip.x, -clip.y].map(|along| ((0.5 + 0.5 * along) * picture.width() as f32) as u32);
        picture.pixel(x, y)
    }
}

pub(crate) fn upload(geometry: &Geometry) -> Model {
    Model::from_geometry(&GPU.device, &GPU.queue, geometry).unwrap()
}

#[track_caller]
pub(crate) fn assert_near(found: Rgba, expected: Rgba) {
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{found:?} is not {expected:?}");
}

pub(crate) fn covered(picture: &Image) -> usize {
    picture.pixels().iter().filter(|&&pixel| pixel != CLEAR).count()
}
