//! Which bodies may share a skin, for `--skin-parts`.

use std::collections::{BTreeSet, HashMap};

use glam::DMat4;
use marquetry_gltf::Model;
use serde_json::Value;

use super::{
    bodies::{Body, first_that_applies, scenes_of_roots},
    geometry::Geometry,
    motion::{self, Motion},
    parts::MeshParts,
    rig::{Binding, Joint, Joints, MAX_NORMAL_ERROR, Rig, keeps_shape},
    skinning::{Rigged, Skinning},
};
use crate::bake::{json::extras_key, pinned::Pinned, reasons::Separation};

/// A body is offered to this many of the latest rigs, so that the work does not grow as a square.
const OPEN_RIGS: usize = 8;

/// What must be equal among the bodies of a rig.
#[derive(PartialEq, Eq, Hash)]
struct RigKey<'a> {
    scenes: &'a [usize],
    container: Option<usize>,
    seen_by: Option<&'a String>,
    extras: String,
    /// Primitives that share their vertices need the same attributes.
    attributes: BTreeSet<&'a str>,
}

pub(super) struct Rigger<'a> {
    model: &'a Model<'a>,
    document: &'a Value,
    pinned: &'a Pinned,
    parts: &'a MeshParts,
    motions: Vec<Motion>,
    /// The scenes that list each root.
    scenes: HashMap<usize, Vec<usize>>,
}

impl<'a> Rigger<'a> {
    pub(super) fn new(model: &'a Model<'a>, document: &'a Value, pinned: &'a Pinned, parts: &'a MeshParts) -> Self {
        let motions = motion::motions(model, document, pinned);
        Self { model, document, pinned, parts, motions, scenes: scenes_of_roots(model) }
    }

    pub(super) fn rig(&self, bodies: &[Body]) -> Skinning {
        // A rigid body can take any bind pose, so those that have one go first.
        let mut bodies: Vec<&Body> = bodies.iter().collect();
        bodies.sort_by_key(|body| self.skin_of(body).is_none());
        let (mut rigs, mut by_key, mut places) = (Vec::new(), HashMap::new(), HashMap::new());
        for body in bodies {
            let place = self.key(body).and_then(|key| self.place(body, by_key.entry(key).or_default(), &mut rigs));
            places.extend(body.instances.iter().map(|instance| (instance.node, place)));
        }
        Skinning::new(rigs, places)
    }

    fn skin_of(&self, body: &Body) -> Option<usize> {
        self.model.nodes()[body.instances[0].node].skin
    }

    fn scenes_of(&self, node: usize) -> &[usize] {
        self.scenes.get(&self.motions[node].root).map_or(&[], Vec::as_slice)
    }

    fn geometries(&self, body: &Body) -> impl Iterator<Item = &'a Geometry> {
        let meshes: BTreeSet<usize> = body.instances.iter().map(|instance| instance.mesh).collect();
        let parts = self.parts;
        meshes.into_iter().flat_map(|mesh| &parts.list[parts.of_mesh(mesh)]).flat_map(|part| &part.geometry)
    }

    fn key(&self, body: &Body) -> Result<RigKey<'_>, Separation> {
        if let Some(alone) = body.alone.filter(|&alone| alone != Separation::KeptNode) {
            return Err(alone);
        }
        let first = body.instances[0];
        let container = self.motions[first.node].container;
        if let Some(container) = container {
            // The skinned mesh becomes a new child of it. An engine would give that a meaning, and so might a spring.
            let (reason, motion) = (self.pinned.containers[&container], self.motions[container]);
            let is_rigid = keeps_shape(motion.bind) && motion.normal_error <= MAX_NORMAL_ERROR;
            if reason != Separation::NodeExtras || self.model.vrm().is_some() || !is_rigid || motion.obstacle.is_some()
            {
                return Err(reason);
            }
        }
        let shared = self.geometries(body).filter(|_| self.parts.share_vertices).flat_map(Geometry::attribute_names);
        Ok(RigKey {
            scenes: self.scenes_of(first.node),
            container,
            seen_by: self.pinned.first_person.get(&first.node),
            extras: extras_key(&self.document["meshes"][first.mesh]),
            attributes: shared.filter(|name| !matches!(*name, "JOINTS_0" | "WEIGHTS_0")).collect(),
        })
    }

    /// Puts the body into one of the `candidates` among `rigs`, or into a new one.
    fn place(&self, body: &Body, candidates: &mut Vec<usize>, rigs: &mut Vec<Rig>) -> Result<Rigged, Separation> {
        let (joints, to_bind, normal_error) = match self.skin_of(body) {
            Some(skin) => (self.skin_joints(body, skin)?, DMat4::IDENTITY, 0.0),
            None => self.rigid_joint(body)?,
        };
        let mut refusal = None;
        let mut admit = |&rig: &usize| Some((rig, rigs[rig].admit(&joints).map_err(|why| refusal = Some(why)).ok()?));
        let (rig, to_rig) = match candidates[candidates.len().saturating_sub(OPEN_RIGS)..].iter().find_map(&mut admit) {
            Some(admitted) => admitted,
            None => {
                let container = self.motions[body.instances[0].node].container;
                let mut rig = Rig { container, separation: refusal.or(self.separation(body)), ..Rig::default() };
                let to_rig = rig.admit(&joints)?;
                candidates.push(rigs.len());
                rigs.push(rig);
                (rigs.len() - 1, to_rig)
            }
        };
        for instance in &body.instances {
            let joints = joints.iter().map(|(&number, joint)| (number, joint.node)).collect();
            rigs[rig].bindings.insert(instance.node, Binding { matrix: to_rig * to_bind * instance.local, joints });
        }
        Ok(Rigged { rig, normal_error })
    }

    /// What parts the body's rig from one of plain parts in the default scene.
    fn separation(&self, body: &Body) -> Option<Separation> {
        let key = self.key(body).ok()?;
        first_that_applies([
            (key.container.is_some(), Separation::NodeExtras),
            (key.seen_by.is_some(), Separation::FirstPerson),
            (!key.extras.is_empty(), Separation::MeshExtras),
            (key.scenes != [self.model.default_scene().unwrap_or(0)], Separation::Scenes),
        ])
    }

    /// The one joint of a rigid body, the transform from the body's space to the bind pose, and its normals' error.
    fn rigid_joint(&self, body: &Body) -> Result<(Joints, DMat4, f64), Separation> {
        let first = body.instances[0];
        // Any node of a body that never moves can stand for all of it.
        let node = first.anchor.unwrap_or(first.node);
        let Motion { container, bind, normal_error, obstacle, .. } = self.motions[node];
        obstacle.map_or(Ok(()), Err)?;
        // Engines that cull by the bounds of the vertices expect those in the space of the mesh's own node.
        let to_container = container.map_or(DMat4::IDENTITY, |container| self.motions[container].bind.inverse());
        let bind = to_container * bind;
        let inverse_bind = Some(bind.inverse()).filter(|it| it.as_mat4().is_finite()).ok_or(Separation::ZeroScale)?;
        let to_bind = if first.anchor.is_some() { bind } else { DMat4::IDENTITY };
        Ok((Joints::from([(0, Joint { node, inverse_bind })]), to_bind, normal_error))
    }

    /// The joints of a skin that move some vertex of the body.
    fn skin_joints(&self, body: &Body, skin: usize) -> Result<Joints, Separation> {
        // A skinned mesh ignores its node's scale, so a game could not hide it once it is joined.
        if self.motions[body.instances[0].node].is_kept {
            return Err(Separation::KeptNode);
        }
        // Engines still take the front face, and some the normals, from the node of a skinned mesh.
        if !body.instances.iter().all(|instance| keeps_shape(self.motions[instance.node].bind)) {
            return Err(Separation::Mirroring);
        }
        if !self.geometries(body).all(|geometry| geometry.has("JOINTS_0") && geometry.has("WEIGHTS_0")) {
            return Err(Separation::Primitives);
        }
        let skin = &self.model.skins()[skin];
        let matrices = self.model.inverse_bind_matrices(skin);
        let used: BTreeSet<usize> = self.geometries(body).flat_map(Geometry::weighted_joints).collect();
        let mut nodes = BTreeSet::new();
        let joint = |number: usize| {
            let node = *skin.joints.get(number).filter(|&&node| nodes.insert(node)).ok_or(Separation::Skins)?;
            let inverse_bind = DMat4::from_cols_array(&matrices[number].map(f64::from));
            let is_shown_alike = self.scenes_of(node) == self.scenes_of(body.instances[0].node);
            is_shown_alike.then_some((number, Joint { node, inverse_bind })).ok_or(Separation::Scenes)
        };
        let joints = used.into_iter().map(joint).collect::<Result<Joints, _>>()?;
        if joints.is_empty() { Err(Separation::Skins) } else { Ok(joints) }
    }
}
