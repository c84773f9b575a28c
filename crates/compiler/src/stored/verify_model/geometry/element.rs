//! One triangle, line or point, as it stands in the scene.

use std::array;

use glam::{DAffine3, DMat3, DVec2, DVec3, DVec4};

use super::vertices::{Attribute, Part, Vertices};
use crate::stored::verify_model::scene::{Placement, Scene, for_normals, stretch};

/// A triangle, a line or a point. The last two repeat their last corner, so that all have three.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) placement: &'a Placement,
    pub(crate) part: &'a Part,
    /// Counter-clockwise, as seen from the front.
    pub(super) vertices: [u32; 3],
}

/// A vertex in the scene.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub(crate) position: DVec3,
    /// Of length 1, or zero if there is none.
    pub(crate) normal: DVec3,
    /// The stored tangent, and the side that the bitangent is on.
    pub(crate) tangent: Option<(DVec3, f64)>,
    pub(super) color: DVec4,
    /// How far quantisation may have moved it.
    pub(crate) slack: f64,
    /// The angle by which quantisation may have turned its normal and its tangent.
    pub(crate) wobble: f64,
}

/// The share of a vertex that follows one moving node.
#[derive(Clone, Copy)]
pub(super) struct Influence {
    pub(super) mover: Option<usize>,
    pub(super) weight: f64,
    /// From the mesh to the scene, at rest.
    pub(super) matrix: DAffine3,
}

impl<'a> Element<'a> {
    pub(super) fn all(scene: &'a Scene<'a>, placement: &'a Placement) -> impl Iterator<Item = Self> {
        scene.meshes[placement.mesh].parts.iter().flat_map(move |part| {
            part.indices.chunks_exact(part.corners).map(move |indices| {
                let vertices = array::from_fn(|corner| indices[corner.min(indices.len() - 1)]);
                let element = Self { scene, placement, part, vertices };
                if placement.is_mirrored && part.corners == 3 { element.in_order([0, 2, 1]) } else { element }
            })
        })
    }

    pub(super) fn in_order(self, order: [usize; 3]) -> Self {
        Self { vertices: order.map(|corner| self.vertices[corner]), ..self }
    }

    pub(super) fn shape(&self) -> &'static str {
        ["point", "line", "triangle"][self.part.corners - 1]
    }

    /// The skin that moves it.
    pub(super) fn skin(&self) -> Option<usize> {
        self.placement.skin.filter(|_| !self.part.skinning.is_empty())
    }

    /// The weights add up to 1. A node comes once for each of the vertex's joints that follow it.
    pub(super) fn influences(&self, corner: usize) -> Vec<Influence> {
        let Placement { node, matrix, .. } = *self.placement;
        let Some(skin) = self.skin() else {
            return vec![Influence { mover: self.scene.movers[node], weight: 1.0, matrix }];
        };
        let (vertex, mut all) = (self.vertices[corner] as usize, Vec::with_capacity(4));
        for [joints, weights] in &self.part.skinning {
            let pairs = joints.get(vertex, 0.0).to_array().into_iter().zip(weights.get(vertex, 0.0).to_array());
            all.extend(pairs.filter(|&(_, weight)| weight > 0.0).map(|(joint, weight)| Influence {
                mover: self.scene.movers[self.scene.model.skins()[skin].joints[joint as usize]],
                weight,
                matrix: self.scene.joints[skin][joint as usize],
            }));
        }
        let sum: f64 = all.iter().map(|influence| influence.weight).sum();
        all.iter_mut().for_each(|influence| influence.weight /= sum);
        all
    }

    /// How far quantisation may have changed a weight. Rounding several to a sum of 1 can cost one of them two steps.
    pub(super) fn weight_slack(&self) -> f64 {
        self.skin().map_or(0.0, |_| 2.0 * self.part.skinning[0][1].step)
    }

    /// An attribute of a corner, with a morph target at full weight.
    fn read(
        &self,
        corner: usize,
        target: Option<usize>,
        rest: f64,
        pick: impl Fn(&Vertices) -> Option<&Attribute>,
    ) -> Option<(DVec4, f64)> {
        let (vertex, own) = (self.vertices[corner] as usize, pick(&self.part.vertices)?);
        let delta = target.and_then(|target| pick(self.part.targets.get(target)?));
        Some(delta.iter().fold((own.get(vertex, rest), own.step), |(value, step), delta| {
            (value + delta.get(vertex, 0.0), step + delta.step)
        }))
    }

    /// A corner's position in its mesh, and the step that it is stored in.
    pub(super) fn local(&self, corner: usize, target: Option<usize>) -> (DVec3, f64) {
        let (position, step) = self.read(corner, target, 0.0, |all| all.position.as_ref()).unwrap_or_default();
        (position.truncate(), step)
    }

    /// A corner's transform, its position, and how far quantisation may have moved that.
    pub(super) fn place(&self, corner: usize, target: Option<usize>) -> (DMat3, DVec3, f64) {
        let (local, step) = self.local(corner, target);
        // A morph target is rounded by itself.
        let slack = |matrix: &DMat3| self.scene.slack(step, matrix) * if target.is_some() { 2.0 } else { 1.0 };
        if self.skin().is_none() {
            let Placement { matrix, wobble, shift, .. } = self.placement;
            let turned = if *wobble > 0.0 { wobble * matrix.transform_vector3(local).length() } else { 0.0 };
            return (matrix.matrix3, matrix.transform_point3(local), slack(&matrix.matrix3) + turned + shift);
        }
        let (influences, mut linear, mut position) = (self.influences(corner), DMat3::ZERO, DVec3::ZERO);
        for Influence { weight, matrix, .. } in &influences {
            linear += matrix.matrix3 * *weight;
            position += matrix.transform_point3(local) * *weight;
        }
        (linear, position, slack(&linear))
    }

    /// How far a change of the weights by 1 can move a corner. It is 0 where the skin is at rest as it was bound.
    pub(super) fn spread(&self, corner: usize, position: DVec3) -> f64 {
        let (local, influences) = (self.local(corner, None).0, self.skin().map(|_| self.influences(corner)));
        influences.iter().flatten().map(|it| it.matrix.transform_point3(local).distance(position)).sum()
    }

    pub(super) fn corners(&self, target: Option<usize>) -> [Corner; 3] {
        array::from_fn(|corner| {
            let (linear, position, slack) = self.place(corner, target);
            let turn = if self.skin().is_some() { for_normals(&linear) } else { self.placement.for_normals };
            let (normal, step) = self.read(corner, target, 0.0, |all| all.normal.as_ref()).unwrap_or_default();
            let tangent = self.read(corner, target, 0.0, |all| all.tangent.as_ref());
            let normal = turn * normal.truncate();
            // Uneven scaling, and a morph that shortens a normal, magnify an error in it.
            let gain = stretch(&turn) / normal.length();
            let step = step.max(tangent.map_or(0.0, |(_, step)| step));
            Corner {
                position,
                normal: normal.normalize_or_zero(),
                tangent: tangent.map(|(it, _)| (linear * it.truncate(), (it.w * linear.determinant()).signum())),
                color: self.read(corner, target, 1.0, |all| all.color.as_ref()).map_or(DVec4::ONE, |(color, _)| color),
                slack,
                wobble: self.placement.wobble + if gain.is_finite() { 3.0 * step * gain } else { 0.0 },
            }
        })
    }

    /// The UVs of its corners, and the step that they are stored in. A set that it lacks reads as zeros.
    pub(crate) fn uvs(&self, set: usize, target: Option<usize>) -> ([DVec2; 3], f64) {
        let read = [0, 1, 2].map(|corner| self.read(corner, target, 0.0, |all| all.uvs(set)).unwrap_or_default());
        (read.map(|(uv, _)| DVec2::new(uv.x, uv.y)), read[0].1)
    }

    /// Whether a morph target changes its UVs, and whether it changes anything else.
    pub(super) fn changes(&self, target: usize) -> (bool, bool) {
        let Some(deltas) = self.part.targets.get(target) else { return (false, false) };
        let changes = |deltas: &Attribute| self.vertices.iter().any(|&vertex| !deltas.is_zero(vertex as usize));
        let others = [&deltas.position, &deltas.normal, &deltas.color];
        (deltas.uvs.iter().any(|(_, uvs)| changes(uvs)), others.into_iter().flatten().any(changes))
    }

    /// Whether, with its corners here, it is a line or a triangle that is no thicker than this.
    pub(super) fn is_thin(&self, [a, b, c]: [DVec3; 3], thickness: f64) -> bool {
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        match self.part.corners {
            3 => (b - a).cross(c - a).length() <= thickness * longest,
            2 => longest <= thickness,
            _ => false,
        }
    }

    /// Whether neither a morph target nor a joint can pull a thin element open.
    pub(super) fn stays_thin(&self, thickness: f64) -> bool {
        let is_thin = |target| self.is_thin([0, 1, 2].map(|corner| self.place(corner, Some(target)).1), thickness);
        let follows = |corner: usize, other: usize| {
            let (own, others) = (self.influences(corner), self.influences(other));
            own.iter().all(|it| (weight_of(&own, it.mover) - weight_of(&others, it.mover)).abs() < 0.1)
        };
        (0..self.part.targets.len()).all(is_thin) && (0..3).any(|corner| follows(corner, (corner + 1) % 3))
    }
}

pub(super) fn weight_of(influences: &[Influence], mover: Option<usize>) -> f64 {
    influences.iter().filter(|influence| influence.mover == mover).map(|influence| influence.weight).sum()
}
