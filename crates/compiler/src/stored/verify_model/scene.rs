//! One model with its nodes placed, and what each of them shows.

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3};
use marquetry_gltf::{Model, Node, Transform};
use serde_json::Value;

use super::{
    geometry::{Attribute, Mesh, load_meshes},
    json::{Settings, at, members},
    vrm::{self, Bindings},
};

/// Node extensions that neither move nor hide a node.
const STILL: [&str; 3] = ["EXT_mesh_gpu_instancing", "KHR_lights_punctual", "KHR_xmp_json_ld"];

/// Rounding may move a vertex by no more than this share of the model's longest side.
const MOST_ROUNDING: f64 = 1.0 / 8192.0;

/// Rounding may change a rotation by no more than this angle, which 12 bits stay within, and a scale by this share.
pub(super) const MOST_WOBBLE: f64 = 2e-3;

pub(super) struct Scene<'a> {
    pub(super) model: &'a Model<'a>,
    pub(super) json: &'a Value,
    pub(super) bindings: Bindings,
    pub(super) meshes: Vec<Mesh>,
    /// All nodes, each after its parent.
    pub(super) order: Vec<usize>,
    /// Each node's transform at rest, with every scale of 0 taken as 1, so that what is hidden at rest has a shape.
    pub(super) world: Vec<DAffine3>,
    /// For each node, the nearest one at or above it that may move.
    pub(super) movers: Vec<Option<usize>>,
    /// For each joint of each skin, the transform from the mesh to the scene.
    pub(super) joints: Vec<Vec<DAffine3>>,
    pub(super) placements: Vec<Placement>,
    /// For each node, what decides where and how its mesh is shown, apart from its transform.
    pub(super) traits: Vec<Settings>,
    /// The most that rounding may have moved a vertex, however coarse its grid is. It is 0 in a source.
    pub(super) rounding: f64,
}

/// A mesh as one node, or one of its GPU instances, shows it.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) node: usize,
    pub(super) mesh: usize,
    pub(super) skin: Option<usize>,
    pub(super) matrix: DAffine3,
    /// The inverse transpose of that.
    pub(super) for_normals: DMat3,
    /// Whether the front faces are the clockwise ones. Engines ask only the node, not its joints or instances.
    pub(super) is_mirrored: bool,
    /// The share of its length by which rounding an instance's rotation and scale may have moved a vector.
    pub(super) wobble: f64,
    /// How far rounding an instance's translation may have moved it.
    pub(super) shift: f64,
}

/// For each node of the source, whether an animation, a skin or VRM data may move it against its parent, or hide it.
fn moving_nodes(source: &Model, json: &Value) -> Vec<bool> {
    let has_extension =
        |node: usize| members(&json["nodes"][node]["extensions"]).any(|(name, _)| !STILL.contains(&name.as_str()));
    let mut moving: Vec<bool> = (0..source.nodes().len()).map(has_extension).collect();
    let joints = source.skins().iter().flat_map(|skin| skin.joints.iter().copied());
    for node in joints.chain(super::animations::moved_nodes(json)).chain(vrm::moved_nodes(source, json)) {
        moving.get_mut(node).into_iter().for_each(|moves| *moves = true);
    }
    moving
}

impl<'a> Scene<'a> {
    /// The source and the baked model, each with its document.
    pub(super) fn both([source, baked]: [(&'a Model<'a>, &'a Value); 2]) -> [Self; 2] {
        let moving = moving_nodes(source.0, source.1);
        let source = Self::new(source.0, source.1, &moving, 0.0);
        let baked = Self::new(baked.0, baked.1, &moving, MOST_ROUNDING * source.longest_side());
        [source, baked]
    }

    fn new(model: &'a Model<'a>, json: &'a Value, moving: &[bool], rounding: f64) -> Self {
        let nodes = model.nodes();
        let mut order: Vec<usize> = (0..nodes.len()).filter(|&node| nodes[node].parent.is_none()).collect();
        let (mut world, mut movers) = (vec![DAffine3::IDENTITY; nodes.len()], vec![None; nodes.len()]);
        let mut scenes = vec![Vec::new(); nodes.len()];
        for (number, scene) in model.scenes().iter().enumerate() {
            scene.nodes.iter().for_each(|&root| scenes[root].push(number));
        }
        let mut roots: Vec<usize> = (0..nodes.len()).collect();
        for done in 0..nodes.len() {
            let node = order[done];
            world[node] = unfolded(&nodes[node]);
            if let Some(parent) = nodes[node].parent {
                (world[node], movers[node], roots[node]) = (world[parent] * world[node], movers[parent], roots[parent]);
            }
            if moving.get(node) == Some(&true) {
                movers[node] = Some(node);
            }
            order.extend(&nodes[node].children);
        }
        let joints = model.skins().iter().map(|skin| {
            let binds = skin.joints.iter().zip(model.inverse_bind_matrices(skin));
            binds.map(|(&joint, bind)| world[joint] * affine(bind)).collect()
        });
        let bindings = Bindings::of(model, json);
        let traits = (0..nodes.len()).map(|node| traits(model, json, node, &scenes[roots[node]], &bindings)).collect();
        Self {
            joints: joints.collect(),
            placements: (0..nodes.len()).flat_map(|node| placements(model, node, world[node], rounding)).collect(),
            meshes: load_meshes(model, json, rounding > 0.0),
            model,
            json,
            bindings,
            order,
            world,
            movers,
            traits,
            rounding,
        }
    }

    /// About where a mesh is. A skinned one is taken to follow its first joint.
    fn rough_matrix<'s>(&'s self, placement: &'s Placement) -> &'s DAffine3 {
        placement.skin.and_then(|skin| self.joints[skin].first()).unwrap_or(&placement.matrix)
    }

    fn longest_side(&self) -> f64 {
        let (mut least, mut most) = (DVec3::MAX, DVec3::MIN);
        for placement in &self.placements {
            let (matrix, [low, high]) = (self.rough_matrix(placement), self.meshes[placement.mesh].bounds);
            let (centre, half) =
                (matrix.transform_point3(low.midpoint(high)), matrix.matrix3.abs() * (high - low) / 2.0);
            (least, most) = (least.min(centre - half), most.max(centre + half));
        }
        (most - least).max_element().max(0.0)
    }

    /// How far a vertex may be off that was rounded to this step and then transformed.
    pub(super) fn slack(&self, step: f64, matrix: &DMat3) -> f64 {
        if step > 0.0 { self.rounding.min(step * stretch(matrix)) } else { 0.0 }
    }

    /// The largest number that goes into placing a vertex, to which the errors of floats are in proportion.
    pub(super) fn magnitude(&self) -> f64 {
        let of_placement = |placement: &Placement| {
            let matrix = self.rough_matrix(placement);
            self.radius(placement.mesh) * stretch(&matrix.matrix3) + matrix.translation.length()
        };
        self.placements.iter().map(of_placement).filter(|it| it.is_finite()).fold(0.0, f64::max)
    }

    /// The farthest that a vertex of a mesh may be from the mesh's origin.
    pub(super) fn radius(&self, mesh: usize) -> f64 {
        let [low, high] = self.meshes[mesh].bounds;
        low.abs().max(high.abs()).length()
    }
}

/// The length of a matrix's longest axis.
pub(super) fn stretch(matrix: &DMat3) -> f64 {
    matrix.x_axis.length_squared().max(matrix.y_axis.length_squared()).max(matrix.z_axis.length_squared()).sqrt()
}

/// The inverse transpose up to a positive factor, which a matrix that flattens has too.
pub(super) fn for_normals(matrix: &DMat3) -> DMat3 {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = *matrix;
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * matrix.determinant().signum()
}

pub(super) fn affine(columns: [f32; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns.map(f64::from)))
}

fn unfolded(node: &Node) -> DAffine3 {
    let mut transform = node.transform;
    if let Transform::Parts { scale, .. } = &mut transform {
        *scale = scale.map(|factor| if factor == 0.0 { 1.0 } else { factor });
    }
    affine(transform.matrix())
}

fn placements(model: &Model, node: usize, world: DAffine3, rounding: f64) -> Vec<Placement> {
    let Node { mesh: Some(mesh), skin, ref instances, .. } = model.nodes()[node] else { return Vec::new() };
    let read = |name: &str| model.accessor(instances.as_ref()?.get(name)?).map(Attribute::of);
    let parts = ["TRANSLATION", "ROTATION", "SCALE"].map(read);
    let count = parts.iter().flatten().next().map_or(1, Attribute::count);
    let [translations, rotations, scales] = &parts;
    let step = |all: &Option<Attribute>| all.clone().map_or(0.0, |all| all.on_its_grid().step);
    let (shift, scale_step) = (rounding.min(step(translations) * stretch(&world.matrix3)), step(scales));
    let turn = if rotations.as_ref().is_some_and(|all| all.step > 0.0) { MOST_WOBBLE } else { 0.0 };
    let placement = |instance: usize| {
        let scale = scales.as_ref().map_or(DVec3::ONE, |all| all.vector(instance));
        let matrix = world
            * DAffine3::from_scale_rotation_translation(
                scale,
                rotations.as_ref().map_or(DQuat::IDENTITY, |all| DQuat::from_vec4(all.get(instance, 0.0))),
                translations.as_ref().map_or(DVec3::ZERO, |all| all.vector(instance)),
            );
        Placement {
            node,
            mesh,
            skin,
            matrix,
            for_normals: for_normals(&matrix.matrix3),
            is_mirrored: world.matrix3.determinant() < 0.0,
            wobble: turn + MOST_WOBBLE.min(scale_step / scale.abs().min_element()),
            shift,
        }
    };
    (0..count).map(placement).collect()
}

fn traits(model: &Model, json: &Value, node: usize, scenes: &[usize], bindings: &Bindings) -> Settings {
    let Some(number) = model.nodes()[node].mesh else { return Settings::default() };
    let (mesh, mut traits) = (&model.meshes()[number], bindings.of_node(node, number));
    traits.set("the list of scenes that show its mesh", scenes);
    traits.add("its mesh's extras", at(&json["meshes"][number], "/extras"));
    traits.remove("its mesh's extras/targetNames");
    let weights = Some(&model.nodes()[node].weights).filter(|own| !own.is_empty()).unwrap_or(&mesh.weights);
    for (target, &weight) in weights.iter().enumerate().take(mesh.target_count()).filter(|(_, it)| **it != 0.0) {
        traits.set(format!("the weight of morph target {target}"), weight);
    }
    for (target, name) in mesh.target_names().into_iter().enumerate().take(mesh.target_count()) {
        traits.set(format!("the name of morph target {target}"), name);
    }
    traits
}
