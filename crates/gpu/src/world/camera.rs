use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{
    Mat4, Vec3,
    camera::rh::{proj::directx, view},
};

use crate::Bounds;

/// Depth's precision follows the near plane, so that keeps to this share of the distance to the target.
const NEAR_SHARE: f32 = 0.04;
const STEEPEST: f32 = FRAC_PI_2 - 0.001;
const RADIANS_A_PIXEL: f32 = 0.006;
const ZOOM_A_NOTCH: f32 = 0.85;

/// A point of view. Space is glTF's: right-handed, in metres, with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub(crate) view: Mat4,
    pub(crate) projection: Mat4,
    pub(crate) focus: f32,
}

impl Camera {
    /// A perspective camera with a vertical field of view in radians, for a picture `aspect` times as wide as high.
    ///
    /// It sees from a 25th of the distance to `target` to infinity. Looking straight down, -Z is at the top.
    pub fn look_at(eye: [f32; 3], target: [f32; 3], field_of_view: f32, aspect: f32) -> Self {
        let sight = Vec3::from(target) - Vec3::from(eye);
        let (direction, focus) = (sight.normalize_or(Vec3::NEG_Z), sight.length().max(1e-6));
        let up = if direction.cross(Vec3::Y).length() < 1e-5 { Vec3::NEG_Z } else { Vec3::Y };
        Self {
            view: view::look_to_mat4(eye.into(), direction, up),
            projection: directx::perspective_infinite(field_of_view, aspect, focus * NEAR_SHARE),
            focus,
        }
    }

    /// A camera from column-major matrices. It looks along -Z, and depth runs from 0 near it to 1 far away.
    ///
    /// Shadows are sharpest up to `focus` metres away, and reach a dozen times as far.
    pub fn from_matrices(view: [[f32; 4]; 4], projection: [[f32; 4]; 4], focus: f32) -> Self {
        Self { view: Mat4::from_cols_array_2d(&view), projection: Mat4::from_cols_array_2d(&projection), focus }
    }

    /// Where it stands.
    pub fn eye(&self) -> [f32; 3] {
        self.view.inverse().w_axis.truncate().into()
    }

    /// The column-major matrix from the world to clip space.
    pub fn view_projection(&self) -> [[f32; 4]; 4] {
        (self.projection * self.view).to_cols_array_2d()
    }

    /// The view without its translation. Shaders work relative to the eye, which keeps large worlds steady.
    pub(crate) fn rotation(&self) -> Mat4 {
        Mat4 { w_axis: glam::Vec4::W, ..self.view }
    }
}

/// A camera that circles a target, for a pointer to steer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Orbit {
    /// What it looks at.
    pub target: [f32; 3],
    /// From how many metres.
    pub distance: f32,
    /// In radians about +Y. At 0 it stands towards +Z, and at π/2 towards +X.
    pub yaw: f32,
    /// In radians above the horizon.
    pub pitch: f32,
    /// Vertical, in radians.
    pub field_of_view: f32,
}

impl Orbit {
    /// Looks at `target` from the front, a little from the side and from above.
    pub fn new(target: [f32; 3], distance: f32) -> Self {
        Self { target, distance, yaw: 0.6, pitch: 0.4, field_of_view: FRAC_PI_4 }
    }

    /// Stands just far enough to see all of `bounds` from any side, in a picture at least as wide as high.
    pub fn framing(bounds: Bounds) -> Self {
        let radius = if bounds.radius() > 0.0 { bounds.radius() } else { 1.0 };
        Self::new(bounds.center(), radius / (FRAC_PI_4 / 2.0).sin())
    }

    /// Turns as if the scene were dragged by so many pixels, rightwards and downwards.
    pub fn turn(&mut self, [right, down]: [f32; 2]) {
        self.yaw -= right * RADIANS_A_PIXEL;
        self.pitch = (self.pitch + down * RADIANS_A_PIXEL).clamp(-STEEPEST, STEEPEST);
    }

    /// Comes closer by so many notches of a wheel.
    pub fn zoom(&mut self, notches: f32) {
        self.distance = (self.distance * ZOOM_A_NOTCH.powf(notches)).clamp(1e-4, 1e7);
    }

    /// Moves the target across the picture, as if dragged by so many pixels in one that is `height` pixels high.
    pub fn pan(&mut self, by: [f32; 2], height: f32) {
        self.shift(by, height, self.outward().cross(self.right()));
    }

    /// Like [`pan`](Self::pan), but along the ground, as on a map.
    pub fn slide(&mut self, by: [f32; 2], height: f32) {
        self.shift(by, height, Vec3::Y.cross(self.right()) / self.pitch.sin().max(0.3));
    }

    /// The camera for a picture of this width and height.
    pub fn camera(&self, [width, height]: [u32; 2]) -> Camera {
        let eye = Vec3::from(self.target) + self.outward() * self.distance;
        Camera::look_at(eye.into(), self.target, self.field_of_view, width.max(1) as f32 / height.max(1) as f32)
    }

    fn shift(&mut self, [right, down]: [f32; 2], height: f32, up: Vec3) {
        let metres_a_pixel = 2.0 * self.distance * (self.field_of_view / 2.0).tan() / height.max(1.0);
        self.target = (Vec3::from(self.target) + (up * down - self.right() * right) * metres_a_pixel).into();
    }

    fn outward(&self) -> Vec3 {
        let (rise, run) = self.pitch.clamp(-STEEPEST, STEEPEST).sin_cos();
        Vec3::new(run * self.yaw.sin(), rise, run * self.yaw.cos())
    }

    fn right(&self) -> Vec3 {
        Vec3::new(self.yaw.cos(), 0.0, -self.yaw.sin())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_screen(orbit: &Orbit, point: Vec3) -> Vec3 {
        Mat4::from_cols_array_2d(&orbit.camera([100, 100]).view_projection()).project_point3(point)
    }

    #[test]
    fn framing_shows_every_corner_from_every_side() {
        let bounds = Bounds { min: [-3.0, 10.0, 2.0], max: [40.0, 12.0, 9.0] };
        let mut orbit = Orbit::framing(bounds);
        for _ in 0..50 {
            orbit.turn([70.0, -11.0]);
            for corner in bounds.corners().map(|corner| on_screen(&orbit, corner)) {
                assert!(corner.abs().max_element() <= 1.0 && corner.z > 0.0, "{corner}");
            }
        }
    }

    #[test]
    fn the_scene_follows_a_pan() {
        let mut orbit = Orbit::new([0.0; 3], 7.0);
        orbit.pan([10.0, 20.0], 100.0);
        assert!(on_screen(&orbit, Vec3::ZERO).truncate().abs_diff_eq([0.2, -0.4].into(), 1e-4));
    }
}
