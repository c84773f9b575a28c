use std::array;

use serde::Deserialize;

use crate::Attributes;

pub(crate) const IDENTITY: [f32; 16] = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.];

/// Trees of nodes that are shown together.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Scene {
    /// Its name, which need not be unique.
    pub name: Option<String>,
    /// The roots, each listed once. None of them has a parent.
    #[serde(default)]
    pub nodes: Vec<usize>,
}

/// A place in the hierarchy.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "NodeJson")]
#[non_exhaustive]
pub struct Node {
    /// Its name, which need not be unique.
    pub name: Option<String>,
    /// The node that lists it as a child.
    pub parent: Option<usize>,
    /// The nodes that move with it.
    pub children: Vec<usize>,
    /// The mesh that it shows.
    pub mesh: Option<usize>,
    /// The skin that moves the mesh, in place of this node's own transform.
    pub skin: Option<usize>,
    /// Its entry in the JSON's `cameras`.
    pub camera: Option<usize>,
    /// Where it is, relative to its parent.
    pub transform: Transform,
    /// Morph weights that replace the mesh's own, if there are any.
    pub weights: Vec<f32>,
    /// The accessors of `EXT_mesh_gpu_instancing`: `TRANSLATION`, `ROTATION` and `SCALE`.
    pub instances: Option<Attributes>,
}

/// A node's transform, in the form that the file gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transform {
    /// Column-major.
    Matrix([f32; 16]),
    /// Scaled, then rotated, then translated.
    Parts {
        /// In metres.
        translation: [f32; 3],
        /// A unit quaternion: x, y, z, w.
        rotation: [f32; 4],
        /// Along each axis.
        scale: [f32; 3],
    },
}

/// The joints that move a mesh.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Skin {
    /// Its name, which need not be unique.
    pub name: Option<String>,
    /// The nodes that a vertex's `JOINTS_n` choose from.
    pub joints: Vec<usize>,
    /// An accessor with at least one matrix for each joint. Without it they are all the identity.
    pub inverse_bind_matrices: Option<usize>,
    /// The node at the root of the joints.
    pub skeleton: Option<usize>,
}

impl Node {
    /// Its local transform, column-major.
    pub fn matrix(&self) -> [f32; 16] {
        self.transform.matrix()
    }
}

impl Transform {
    /// As a column-major matrix.
    pub fn matrix(&self) -> [f32; 16] {
        match *self {
            Self::Matrix(matrix) => matrix,
            Self::Parts { translation: [tx, ty, tz], rotation: [x, y, z, w], scale: [sx, sy, sz] } => {
                let columns = [
                    [1. - 2. * (y * y + z * z), 2. * (x * y + z * w), 2. * (x * z - y * w), 0.].map(|n| n * sx),
                    [2. * (x * y - z * w), 1. - 2. * (x * x + z * z), 2. * (y * z + x * w), 0.].map(|n| n * sy),
                    [2. * (x * z + y * w), 2. * (y * z - x * w), 1. - 2. * (x * x + y * y), 0.].map(|n| n * sz),
                    [tx, ty, tz, 1.],
                ];
                bytemuck::cast(columns)
            }
        }
    }
}

pub(crate) fn multiply(a: &[f32; 16], b: &[f32; 16]) -> [f32; 16] {
    array::from_fn(|at| (0..4).map(|k| a[4 * k + at % 4] * b[at / 4 * 4 + k]).sum())
}

/// Every node that descends from a root, each after its parent.
pub(crate) fn parents_first(nodes: &[Node]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..nodes.len()).filter(|&node| nodes[node].parent.is_none()).collect();
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        order.extend(&nodes[node].children);
        done += 1;
    }
    order
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a node")]
struct NodeJson {
    name: Option<String>,
    children: Vec<usize>,
    mesh: Option<usize>,
    skin: Option<usize>,
    camera: Option<usize>,
    matrix: Option<[f32; 16]>,
    translation: [f32; 3],
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
    weights: Vec<f32>,
    extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    instancing: Option<Instancing>,
}

#[derive(Deserialize)]
struct Instancing {
    attributes: Attributes,
}

impl From<NodeJson> for Node {
    fn from(json: NodeJson) -> Self {
        let NodeJson { name, children, mesh, skin, camera, weights, translation, .. } = json;
        let (rotation, scale) = (json.rotation.unwrap_or([0., 0., 0., 1.]), json.scale.unwrap_or([1.; 3]));
        let transform = json.matrix.map_or(Transform::Parts { translation, rotation, scale }, Transform::Matrix);
        let instances = json.extensions.instancing.map(|instancing| instancing.attributes);
        Self { name, parent: None, children, mesh, skin, camera, transform, weights, instances }
    }
}
