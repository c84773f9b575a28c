//! A mesh's vertices at rest: morphed by its default weights, and moved by its joints.

use glam::{Mat3, Mat4, Vec3, Vec4};
use marquetry_gltf::MeshData;

use super::Vertex;

/// `joints` holds each joint's matrix times its inverse bind matrix, and is empty without a skin.
pub(super) fn vertices(mesh: &MeshData, weights: &[f32], joints: &[Mat4]) -> Vec<Vertex> {
    let gathered = (0..mesh.positions.len()).map(|n| Vertex::gather(n, &mesh.positions, &mesh.normals, &mesh.colors));
    let mut vertices: Vec<Vertex> = gathered.collect();
    add(&mut vertices, &mesh.tangents, 1.0, |vertex| &mut vertex.tangent);
    add_uvs(&mut vertices, &mesh.uvs, 1.0);

    for (target, &weight) in mesh.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        add(&mut vertices, &target.positions, weight, |vertex| &mut vertex.position);
        add(&mut vertices, &target.normals, weight, |vertex| &mut vertex.normal);
        add(&mut vertices, &target.tangents, weight, |vertex| &mut vertex.tangent);
        add(&mut vertices, &target.colors, weight, |vertex| &mut vertex.color);
        add_uvs(&mut vertices, &target.uvs, weight);
    }
    if !joints.is_empty() {
        for (index, vertex) in vertices.iter_mut().enumerate() {
            if let Some(matrix) = blend_joints(mesh, index, joints) {
                transform(vertex, matrix);
            }
        }
    }
    vertices
}

fn add<const N: usize>(
    vertices: &mut [Vertex],
    values: &[[f32; N]],
    weight: f32,
    field: impl Fn(&mut Vertex) -> &mut [f32],
) {
    for (vertex, value) in vertices.iter_mut().zip(values) {
        field(vertex).iter_mut().zip(value).for_each(|(sum, term)| *sum += weight * term);
    }
}

fn add_uvs(vertices: &mut [Vertex], sets: &[Vec<[f32; 2]>], weight: f32) {
    for (set, uvs) in sets.iter().enumerate().take(super::vertex::UV_SETS) {
        add(vertices, uvs, weight, |vertex| &mut vertex.uvs[set]);
    }
}

/// The weights are made to sum to 1, and a vertex with none stays where it is.
fn blend_joints(mesh: &MeshData, vertex: usize, joints: &[Mat4]) -> Option<Mat4> {
    let sets = mesh.joints.iter().zip(&mesh.weights);
    let sets = sets.filter_map(|(joints, weights)| Some(joints.get(vertex)?.iter().zip(weights.get(vertex)?)));
    let (mut sum, mut total) = (Mat4::ZERO, 0.0);
    for (&joint, &weight) in sets.flatten().filter(|(_, weight)| **weight > 0.0) {
        sum += *joints.get(usize::from(joint))? * weight;
        total += weight;
    }
    (total > 0.0).then(|| sum / total)
}

fn transform(vertex: &mut Vertex, matrix: Mat4) {
    let axes = Mat3::from_mat4(matrix);
    let tangent = Vec4::from(vertex.tangent);
    vertex.position = matrix.transform_point3(vertex.position.into()).into();
    vertex.normal = (axes.inverse().transpose() * Vec3::from(vertex.normal)).normalize_or_zero().into();
    vertex.tangent = (axes * tangent.truncate()).extend(tangent.w * axes.determinant().signum()).into();
}
