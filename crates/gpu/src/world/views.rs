//! The camera's and the sun's views of one frame.

use glam::{
    Mat4, Vec2, Vec3,
    camera::rh::{proj::directx, view},
};

use crate::{Bounds, Camera, wgsl_struct};

/// The shadow map's layers, each for a farther slice of the camera's view.
pub(crate) const CASCADES: usize = 3;
/// The camera's, and then the cascades'.
pub(crate) const VIEWS: usize = 1 + CASCADES;
pub(super) const SHADOW_SIDE: u32 = 2048;
/// Where the slices begin and end, in multiples of the camera's focus.
const SPLITS: [f32; CASCADES + 1] = [0.0, 1.4, 4.0, 12.0];

/// The light of a [`World`](crate::World). Colours are linear, and white under light that sums to 1 shows as white.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sun {
    /// Towards the sun, at any length.
    pub direction: [f32; 3],
    /// What a surface that faces the sun gets from it.
    pub color: [f32; 3],
    /// What a surface that faces up gets, in shadow or not.
    pub sky: [f32; 3],
    /// What a surface that faces down gets.
    pub ground: [f32; 3],
    /// Whether anything casts shadows.
    pub shadows: bool,
}

impl Default for Sun {
    fn default() -> Self {
        Self {
            direction: [-0.35, 0.72, 0.6],
            color: [0.92, 0.85, 0.72],
            sky: [0.3, 0.35, 0.45],
            ground: [0.22, 0.2, 0.18],
            shadows: true,
        }
    }
}

impl Sun {
    pub(super) fn unit_direction(&self) -> Vec3 {
        Vec3::from(self.direction).normalize_or(Vec3::Y)
    }
}

wgsl_struct! {
    pub(super) struct View {
        /// From a position relative to the camera's eye.
        pub(super) to_clip: mat4x4f,
        /// For a cascade, the metres across a texel. For the camera, the projection's vertical scale.
        pub(super) scale: f32,
        pub(super) half_width: f32,
        pub(super) unused: vec2f,
    }
}

/// What is known of where things are.
pub(super) struct Extent {
    pub(super) models: Option<Bounds>,
    /// Only the GPU knows where a crowd is.
    pub(super) has_crowds: bool,
}

/// The camera's view, followed by as many cascades as are needed.
pub(super) fn fit(camera: &Camera, sun: &Sun, extent: &Extent) -> Vec<View> {
    let to_clip = (camera.projection * camera.rotation()).to_cols_array_2d();
    let mut views = vec![View { to_clip, scale: camera.projection.y_axis.y.abs(), ..Default::default() }];
    if !sun.shadows {
        return views;
    }
    let all = extent.models.filter(|_| !extent.has_crowds);
    let all = all.map(|bounds| Sphere { center: bounds.center().into(), radius: bounds.radius() });
    for splits in SPLITS.array_windows::<2>() {
        let slice = Sphere::round_slice(camera, splits.map(|split| split * camera.focus));
        let whole = all.filter(|all| all.radius <= slice.radius);
        views.push(cascade(whole.unwrap_or(slice), camera.eye().into(), sun.unit_direction(), extent.models));
        if whole.is_some() {
            break;
        }
    }
    views
}

#[derive(Clone, Copy)]
struct Sphere {
    center: Vec3,
    radius: f32,
}

impl Sphere {
    /// A sphere's size does not change as the camera turns, so shadows keep still.
    fn round_slice(camera: &Camera, depths: [f32; 2]) -> Self {
        let unproject = camera.projection.inverse();
        let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|[x, y]| {
            let [near, beyond] = [0.0, 0.5].map(|z| unproject.project_point3(Vec3::new(x, y, z)));
            depths.map(|depth| near.lerp(beyond, (-depth - near.z) / (beyond.z - near.z)))
        });
        // The far end is the wider one, and draws the centre towards it.
        let center = corners.iter().map(|[near, far]| near.lerp(*far, 0.8)).sum::<Vec3>() / 4.0;
        let radius = corners.as_flattened().iter().map(|corner| corner.distance(center)).fold(0.0, f32::max);
        Self { center: camera.view.inverse().transform_point3(center), radius }
    }
}

fn cascade(sphere: Sphere, eye: Vec3, to_sun: Vec3, models: Option<Bounds>) -> View {
    let turn = view::look_to_mat4(Vec3::ZERO, -to_sun, to_sun.any_orthonormal_vector());
    // The size moves in steps and the centre by whole texels, or the shadows' edges would crawl.
    let half_width = (((1.06 * sphere.radius.max(1e-6)).log2() * 8.0).ceil() / 8.0).exp2();
    let texel = 2.0 * half_width / SHADOW_SIDE as f32;
    let center = turn.transform_point3(sphere.center);
    let snapped: Vec2 = (center.truncate() / texel).round() * texel;

    // Models between the sphere and the sun cast into it. Crowds out there are flattened onto the near plane.
    let corners = models.iter().flat_map(Bounds::corners);
    let sunward = corners.map(|corner| (corner - sphere.center).dot(to_sun)).fold(2.0 * half_width, f32::max);
    let projection = directx::orthographic(-half_width, half_width, -half_width, half_width, -sunward, half_width);
    let shift = Mat4::from_translation(turn.transform_point3(eye) - snapped.extend(center.z));
    View { to_clip: (projection * shift * turn).to_cols_array_2d(), scale: texel, half_width, unused: [0.0; 2] }
}
