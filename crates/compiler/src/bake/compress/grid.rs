//! How finely positions are rounded.
//!
//! The model has one step, so meshes that share a space round a shared vertex alike and no crack opens between them.

use glam::{Mat4, Vec3};
use marquetry_gltf::{Model, Primitive, Topology};

use super::overlaps::{self, Triangle, area_vector};

/// The fewest steps along the model's longest side. A step is a power of two, so that makes 13.5 to 14.5 bits.
const MODEL_STEPS: f32 = 11_585.0;
/// The fewest along a mesh's longest side, and along three quarters of all edges.
const MESH_STEPS: f32 = 512.0;
const EDGE_STEPS: f32 = 16.0;
/// Layers that are closer than the model's longest side over this flicker in a depth buffer anyway.
const CLOSEST_LAYERS: f32 = 131_072.0;
/// A layer whose triangles' sides are below the model's longest over this is too small to notice.
const SMALLEST_LAYER: f32 = 128.0;

pub(super) struct Grid {
    /// In the world's units.
    step: f32,
    /// For each node, the most that it and its ancestors stretch a length.
    node_scales: Vec<f32>,
    /// For each mesh, the step in its own units.
    pub(super) mesh_steps: Vec<f32>,
}

impl Grid {
    pub(super) fn of(model: &Model) -> Self {
        let world: Vec<Mat4> = model.world_matrices().iter().map(Mat4::from_cols_array).collect();
        // A skinned mesh ignores its node's transform, and at rest all joints agree on where it is.
        let skins = model.skins().iter().map(|skin| {
            let bind = *model.inverse_bind_matrices(skin).first()?;
            Some(world[skin.joints[0]] * Mat4::from_cols_array(&bind))
        });
        let skins: Vec<Option<Mat4>> = skins.collect();
        // Each mesh is measured where it is shown largest, so a forest is as fine as one of its trees needs.
        let mut places: Vec<Option<Mat4>> = vec![None; model.meshes().len()];
        for (node, &matrix) in model.nodes().iter().zip(&world) {
            let place = node.skin.and_then(|skin| skins[skin]).unwrap_or(matrix);
            if let Some(mesh) = node.mesh.filter(|&mesh| places[mesh].is_none_or(|old| stretch(old) < stretch(place))) {
                places[mesh] = Some(place);
            }
        }

        let (mut points, mut triangles, mut sides) = (Vec::new(), Vec::new(), Vec::new());
        for (mesh, place) in model.meshes().iter().zip(&places) {
            let mut own = Vec::new();
            for primitive in &mesh.primitives {
                let corners = corners(model, primitive);
                own.extend(bounds(&corners));
                let Some(place) = place else { continue };
                let placed: Vec<Vec3> = corners.iter().map(|&corner| place.transform_point3(corner)).collect();
                points.extend(bounds(&placed));
                if primitive.mode.topology() == Topology::Triangles {
                    triangles.extend_from_slice(placed.as_chunks().0);
                }
            }
            sides.push(longest_side(own.as_flattened()));
        }
        let side = longest_side(points.as_flattened());
        let step = (side / MODEL_STEPS).min(short_edge(&triangles) / EDGE_STEPS);
        let step = closest_layers(triangles, side, step);
        let mesh_step = |(place, side): (&Option<Mat4>, f32)| match place.map(|place| step / stretch(place)) {
            Some(step) if step.is_normal() => step.min(side / MESH_STEPS),
            _ => side / MODEL_STEPS,
        };
        let mesh_steps = places.iter().zip(sides).map(mesh_step).collect();
        Self { step, node_scales: world.into_iter().map(stretch).collect(), mesh_steps }
    }

    /// The step in the space of a node, or of the world.
    pub(super) fn step_in(&self, node: Option<usize>) -> f32 {
        self.step / node.map_or(1.0, |node| self.node_scales[node])
    }
}

/// The position of each index of a primitive.
pub(super) fn corners(model: &Model, primitive: &Primitive) -> Vec<Vec3> {
    let positions = primitive.attributes.get("POSITION").and_then(|accessor| model.accessor(accessor)?.read());
    let at = |positions: &[[f32; 3]]| model.indices(primitive).iter().map(|&i| positions[i as usize].into()).collect();
    positions.as_deref().map_or(Vec::new(), at)
}

pub(super) fn longest_side(points: &[Vec3]) -> f32 {
    bounds(points).map_or(0.0, |[min, max]| (max - min).max_element())
}

fn bounds(points: &[Vec3]) -> Option<[Vec3; 2]> {
    let points = points.iter().copied().filter(|point| point.is_finite());
    Some([points.clone().reduce(Vec3::min)?, points.reduce(Vec3::max)?])
}

fn stretch(matrix: Mat4) -> f32 {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis].iter().map(|axis| axis.truncate().length()).fold(0.0, f32::max)
}

/// The length that three quarters of the edges exceed. In a level it is that of the props, and not of the ground.
fn short_edge(triangles: &[Triangle]) -> f32 {
    let edges = triangles.iter().flat_map(|&[a, b, c]| [a.distance(b), b.distance(c), c.distance(a)]);
    let mut edges: Vec<f32> = edges.filter(|edge| edge.is_normal()).collect();
    let quarter = edges.len() / 4;
    if edges.is_empty() { f32::INFINITY } else { *edges.select_nth_unstable_by(quarter, f32::total_cmp).1 }
}

/// The gap between the closest layers, such as a sign and its wall, if that is below `step`. They would fall together.
fn closest_layers(mut triangles: Vec<Triangle>, side: f32, step: f32) -> f32 {
    triangles.retain(|triangle| area_vector(triangle).length().sqrt() > side / SMALLEST_LAYER);
    let mut closest = step;
    overlaps::find(&triangles, step, false, |overlap| {
        if overlap.gap > side / CLOSEST_LAYERS {
            closest = closest.min(overlap.gap);
        }
    });
    closest
}
