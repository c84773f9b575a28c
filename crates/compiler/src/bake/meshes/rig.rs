//! The joints of one new skin, and how the vertices of each node are bound to them.

use std::collections::{BTreeMap, HashMap};

use glam::{DMat3, DMat4};

use super::motion::unevenness;
use crate::bake::reasons::Separation;

/// What a byte can number, and the most that Bevy draws.
const MAX_JOINTS: usize = 256;
/// In radians. A normal that is turned wrongly by less does not show.
pub(super) const MAX_NORMAL_ERROR: f64 = 0.01;
/// Bind matrices count as equal if they differ by at most this share of their largest entry.
const ROUNDING: f64 = 2e-5;

#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub(super) node: usize,
    pub(super) inverse_bind: DMat4,
}

/// The joints that a body needs, by the numbers that its vertices give them. A rigid body has only joint 0.
pub(super) type Joints = BTreeMap<usize, Joint>;

/// How the vertices of a node enter a rig.
pub(super) struct Binding {
    /// Into the rig's bind pose.
    pub(super) matrix: DMat4,
    /// The node of each joint, by the number that the vertices give it.
    pub(super) joints: BTreeMap<usize, usize>,
}

/// Bodies that one skin can move.
#[derive(Default)]
pub(in crate::bake) struct Rig {
    /// By the joint's node. A skin lists a node only once.
    pub(super) inverse_binds: BTreeMap<usize, DMat4>,
    /// By the node of the mesh.
    pub(super) bindings: HashMap<usize, Binding>,
    /// The node that the skinned mesh has to stay under.
    pub(super) container: Option<usize>,
    /// What parts it from other rigs.
    pub(super) separation: Option<Separation>,
}

impl Rig {
    /// Adds a body's joints, and returns the transform from the body's bind pose to the rig's.
    ///
    /// Joints that the rig has already must ask for one and the same transform, and it must suit normals.
    pub(super) fn admit(&mut self, joints: &Joints) -> Result<DMat4, Separation> {
        let known = |joint: &Joint| Some((*self.inverse_binds.get(&joint.node)?, joint.inverse_bind));
        let shared: Vec<(DMat4, DMat4)> = joints.values().filter_map(known).collect();
        if self.inverse_binds.len() + joints.len() - shared.len() > MAX_JOINTS {
            return Err(Separation::JointLimit);
        }
        let differing = shared.first().filter(|(known, own)| known != own);
        let to_rig = differing.map_or(DMat4::IDENTITY, |(known, own)| known.inverse() * *own);
        if !keeps_shape(to_rig) || !shared.iter().all(|&(known, own)| are_equal(known * to_rig, own)) {
            return Err(Separation::BindPoses);
        }
        for joint in joints.values() {
            self.inverse_binds.entry(joint.node).or_insert_with(|| joint.inverse_bind * to_rig.inverse());
        }
        Ok(to_rig)
    }
}

/// Whether a transform only moves, turns and scales evenly.
pub(super) fn keeps_shape(matrix: DMat4) -> bool {
    matrix.determinant() > 0.0 && unevenness(DMat3::from_mat4(matrix)) <= MAX_NORMAL_ERROR
}

fn are_equal(a: DMat4, b: DMat4) -> bool {
    let largest = a.to_cols_array().chunks(4).flat_map(|column| &column[..3]).fold(0.0, |most, it| it.abs().max(most));
    a.abs_diff_eq(b, ROUNDING * largest)
}
