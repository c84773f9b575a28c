//! Whether two blended primitives may share a draw call, which fixes their order.
//!
//! Within a mesh, primitives are drawn as they are listed. Between nodes, engines sort by distance.

use std::collections::BTreeMap;

use glam::{DMat4, DVec3};

use super::{Outfit, Parts, batches::Draw, bodies::Body};
use crate::bake::materials::Look;

/// Swapping two layers changes a pixel by at most the product of their opacities.
const UNSEEN: f32 = 0.02;

#[derive(Clone, Copy)]
struct Bounds {
    min: DVec3,
    max: DVec3,
}

impl Bounds {
    fn of(parts: &Parts, part: usize, world: DMat4) -> Self {
        let positions = parts.list[part].geometry.iter().flat_map(|geometry| geometry.positions());
        let points = positions.map(|position| world.transform_point3(position.as_dvec3()));
        let bounds = points.map(|point| Self { min: point, max: point }).reduce(Self::union);
        bounds.unwrap_or(Self { min: DVec3::MIN, max: DVec3::MAX })
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

/// What a blended batch holds, as far as its order matters.
#[derive(Clone, Copy)]
pub(super) struct Layers {
    /// Its two most opaque materials. Whatever clashes with any of the rest clashes with one of these.
    densest: [usize; 2],
    bounds: Bounds,
}

/// Materials are known by the first of their twins.
pub(super) struct Blending<'a> {
    parts: &'a Parts,
    looks: &'a [Look],
    outfit: &'a Outfit,
    /// Where each blended material is drawn.
    places: BTreeMap<usize, Vec<Bounds>>,
}

impl<'a> Blending<'a> {
    pub(super) fn new(bodies: &[Body], parts: &'a Parts, looks: &'a [Look], outfit: &'a Outfit) -> Self {
        let mut blending = Self { parts, looks, outfit, places: BTreeMap::new() };
        for limb in bodies.iter().flat_map(|body| &body.limbs) {
            for part in parts.of_mesh(limb.mesh) {
                if let Some(Layers { densest: [material, _], bounds }) = blending.layers(part, limb.world) {
                    blending.places.entry(material).or_default().push(bounds);
                }
            }
        }
        blending
    }

    fn material(&self, part: usize) -> usize {
        self.outfit.first_twin[&self.parts.list[part].material]
    }

    /// None for a part that does not blend.
    pub(super) fn layers(&self, part: usize, world: DMat4) -> Option<Layers> {
        let material = self.material(part);
        self.looks[material]
            .pass
            .blends
            .then(|| Layers { densest: [material; 2], bounds: Bounds::of(self.parts, part, world) })
    }

    pub(super) fn join(&self, a: Layers, b: Layers) -> Layers {
        let mut all = [a.densest[0], a.densest[1], b.densest[0], b.densest[1]];
        all.sort_by(|&a, &b| self.looks[b].pass.opacity.total_cmp(&self.looks[a].pass.opacity));
        let second = all.into_iter().find(|&material| material != all[0]).unwrap_or(all[0]);
        Layers { densest: [all[0], second], bounds: a.bounds.union(b.bounds) }
    }

    /// Whether the order of two materials may show. One material over itself is taken not to.
    fn clash(&self, a: usize, b: usize) -> bool {
        let (first, second) = (self.looks[a].pass, self.looks[b].pass);
        a != b
            && first.blends
            && second.blends
            && first.queue == second.queue
            && first.opacity * second.opacity > UNSEEN
    }

    /// Whether `later` may be drawn straight after `earlier`, of the same node, before the primitives between them.
    pub(super) fn may_follow(&self, earlier: Draw, later: Draw) -> bool {
        !(earlier.part + 1..later.part).any(|between| self.clash(self.material(between), self.material(later.part)))
    }

    /// Whether these layers, which are on several nodes, may be sorted as one thing.
    pub(super) fn may_gather(&self, Layers { densest, bounds }: Layers) -> bool {
        let clashes = |other: usize| densest.iter().any(|&material| self.clash(material, other));
        !clashes(densest[0])
            && !self
                .places
                .iter()
                .any(|(&other, places)| clashes(other) && places.iter().any(|place| place.meets(bounds)))
    }
}
