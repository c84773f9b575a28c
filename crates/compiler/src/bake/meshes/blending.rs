//! Whether two blended primitives may share a draw call, which fixes their order.
//!
//! Within a mesh, primitives are drawn as they are listed. Between nodes, engines sort by distance.

use std::collections::BTreeMap;

use glam::{DMat4, DVec3};

use super::{Parts, batches::Draw, bodies::Body};
use crate::bake::materials::Look;

/// Swapping two layers changes a pixel by at most the product of their opacities.
const UNSEEN: f32 = 0.02;

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    min: DVec3,
    max: DVec3,
}

impl Bounds {
    pub(super) fn of(parts: &Parts, part: usize, world: DMat4) -> Self {
        let positions = parts.list[part].geometry.iter().flat_map(|geometry| geometry.positions());
        let points = positions.map(|position| world.transform_point3(position.as_dvec3()));
        let bounds = points.map(|point| Self { min: point, max: point }).reduce(Self::union);
        bounds.unwrap_or(Self { min: DVec3::MIN, max: DVec3::MAX })
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

pub(super) struct Blending<'a> {
    parts: &'a Parts,
    looks: &'a [Look],
    /// Where each blended material is drawn.
    places: BTreeMap<usize, Vec<Bounds>>,
}

impl<'a> Blending<'a> {
    pub(super) fn new(bodies: &[Body], parts: &'a Parts, looks: &'a [Look]) -> Self {
        let mut places: BTreeMap<usize, Vec<Bounds>> = BTreeMap::new();
        for limb in bodies.iter().flat_map(|body| &body.limbs) {
            for part in parts.of_mesh(limb.mesh).filter(|&part| looks[parts.list[part].material].pass.blends) {
                places.entry(parts.list[part].material).or_default().push(Bounds::of(parts, part, limb.world));
            }
        }
        Self { parts, looks, places }
    }

    /// Whether the order of two materials may show. One material over itself is taken not to.
    fn clash(&self, a: usize, b: usize) -> bool {
        let (a, b) = (&self.looks[a], &self.looks[b]);
        let contend = a.pass.blends && b.pass.blends && a.pass.queue == b.pass.queue;
        contend && a.pass.opacity * b.pass.opacity > UNSEEN && !a.draws_like(b)
    }

    /// Whether `later` may be drawn straight after `earlier`, of the same node, before the primitives between them.
    pub(super) fn may_follow(&self, earlier: Draw, later: Draw) -> bool {
        let material = |part: usize| self.parts.list[part].material;
        !(earlier.part + 1..later.part).any(|between| self.clash(material(between), material(later.part)))
    }

    /// Whether these materials, on several nodes within these bounds, may be sorted as one thing.
    pub(super) fn may_gather(&self, materials: &[usize], bounds: Bounds) -> bool {
        self.places.iter().all(|(&other, places)| {
            !materials.iter().any(|&material| self.clash(material, other))
                || !places.iter().any(|place| place.meets(bounds))
        })
    }
}
