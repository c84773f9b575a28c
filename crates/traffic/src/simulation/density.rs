//! Keeping the background cars round the camera.

use glam::{Mat4, Vec2, Vec3};
use marquetry_gpu::Camera;

use super::{
    closures::Access,
    state::{Spot, Surroundings},
};
use crate::{Error, network::Tables};

/// No car comes or goes this near to the camera, even behind it.
pub(super) const CLOSEST: f32 = 40.0;
/// Of a sphere round any point of a lane that holds the longest vehicle there, and its shadow.
pub(super) const CAR_RADIUS: f32 = 12.0;
const MAX_RADIUS: f32 = 5000.0;
/// The places that are tried for new cars in a second.
const SPOTS: usize = 256;

/// How many cars there should be, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Density {
    /// The middle of the circle that has them, on the map.
    pub centre: [f32; 2],
    /// In metres, up to 5,000.
    pub radius: f32,
    /// For each kilometre of lane.
    pub cars_per_km: f32,
    /// How far the camera sees. Beyond that, cars come and go even in view.
    pub sight: f32,
}

impl Density {
    /// With a camera that sees as far as the radius.
    pub fn new(centre: [f32; 2], radius: f32, cars_per_km: f32) -> Self {
        Self { centre, radius, cars_per_km, sight: radius }
    }

    /// With no count of cars or spots yet.
    pub(super) fn surroundings(&self, camera: &Camera) -> Result<Surroundings, Error> {
        let rows = Mat4::from_cols_array_2d(&camera.view_projection()).transpose();
        let sides = [rows.x_axis, -rows.x_axis, rows.y_axis, -rows.y_axis]
            .map(|row| rows.w_axis + row)
            .map(|side| side / side.truncate().length());
        let is_sound = Vec2::from(self.centre).is_finite()
            && (0.0..=MAX_RADIUS).contains(&self.radius)
            && (0.0..=1000.0).contains(&self.cars_per_km)
            && self.sight >= 0.0
            && Vec3::from(camera.eye()).is_finite()
            && sides.iter().all(|side| side.is_finite());
        if !is_sound {
            return Err(Error::Invalid(format!(
                "a density needs finite numbers, a radius of up to {MAX_RADIUS} m, and up to 1000 cars a km"
            )));
        }
        let Self { centre, radius, sight, .. } = *self;
        Ok(Surroundings {
            sides: sides.map(Into::into),
            eye: camera.eye(),
            sight: sight.min(f32::MAX),
            centre,
            radius,
            ..Surroundings::default()
        })
    }
}

/// Counts the cars that are wanted, and draws places for new ones that cannot be seen.
pub(super) fn survey(
    tables: &Tables,
    access: &Access,
    mut around: Surroundings,
    cars_per_km: f32,
    rng: &mut fastrand::Rng,
) -> (Surroundings, Vec<Spot>) {
    let (mut stretches, mut metres) = (Vec::new(), 0.0);
    for stretch in tables.index().within(around.centre.into(), around.radius) {
        if access.leads_on(tables.lanes[stretch.lane as usize].edge) {
            metres += stretch.length;
            stretches.push((metres, stretch));
        }
    }
    let drawn = (0..SPOTS).filter_map(|_| {
        let at = rng.f32() * metres;
        let (end, stretch) = stretches.get(stretches.partition_point(|(end, _)| *end < at))?;
        Some(stretch.point(end - at))
    });
    let unseen =
        drawn.filter(|point| !can_be_seen(&around, Vec3::new(point.position.x, point.height, -point.position.y)));
    let spots: Vec<Spot> = unseen.map(|point| Spot { lane: point.lane, along: point.along }).collect();
    (around.wanted, around.spots) = ((metres / 1000.0 * cars_per_km).round() as u32, spots.len() as u32);
    (around, spots)
}

/// As in `density.wgsl`, with a margin, since a car is moved from its spot to fit its lane.
fn can_be_seen(around: &Surroundings, at: Vec3) -> bool {
    let from_eye = at.distance(around.eye.into());
    let is_in_view = around.sides.iter().all(|&side| at.extend(1.0).dot(side.into()) > -CAR_RADIUS);
    from_eye < CLOSEST + CAR_RADIUS || (is_in_view && from_eye < around.sight + CAR_RADIUS)
}
