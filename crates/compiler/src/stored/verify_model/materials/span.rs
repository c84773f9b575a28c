//! Where a pair of triangles lies in the two textures of a slot.

use glam::{DMat2, DVec2, DVec3};

use super::slots::{Lookup, Slot};
use crate::stored::verify_model::geometry::{Corner, Element};

/// How far floats may put a UV off: a share of its size, and some of a texel that a baker may add against rounding.
const FLOAT_SHARE: f64 = 3e-7;
const NUDGE: f64 = 1.0 / 256.0;
/// Rounding may move a UV by no more than this many texels.
const MOST_ROUNDING: f64 = 1.0 / 8.0;

/// Two elements in one place, the source's first, at rest or under a morph target.
pub(crate) struct Patch<'a> {
    pub(crate) elements: [Element<'a>; 2],
    pub(crate) corners: &'a [[Corner; 3]; 2],
    pub(crate) target: Option<usize>,
}

/// A triangle in a texture.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Footprint {
    /// In texels.
    pub(super) corners: [DVec2; 3],
    /// How many texels its corners may be off by.
    pub(super) slack: f64,
}

impl Footprint {
    pub(super) fn of(element: &Element, lookup: &Lookup, target: Option<usize>) -> Self {
        let (uvs, step) = element.uvs(lookup.uv_set, target);
        let corners = uvs.map(|uv| lookup.transform.transform_point2(uv) * lookup.size);
        let farthest = uvs.iter().map(|uv| uv.abs().max_element()).fold(0.0, f64::max);
        let texels = (lookup.transform.matrix2.abs() * DVec2::ONE * lookup.size).max_element();
        let offset = (lookup.transform.translation.abs() * lookup.size).max_element();
        Self { corners, slack: MOST_ROUNDING.min(step * texels) + FLOAT_SHARE * (farthest * texels + offset) + NUDGE }
    }

    /// Its edges from the first corner, as columns.
    pub(super) fn edges(&self) -> DMat2 {
        DMat2::from_cols(self.corners[1] - self.corners[0], self.corners[2] - self.corners[0])
    }

    pub(super) fn area(&self) -> f64 {
        self.edges().determinant().abs() / 2.0
    }

    /// That of its longest edge.
    pub(super) fn length(&self) -> f64 {
        let [a, b, c] = self.corners;
        a.distance(b).max(b.distance(c)).max(c.distance(a))
    }

    /// The share by which its slack may change its shape. It is infinite if it has no area.
    pub(super) fn doubt(&self) -> f64 {
        if self.area() > 0.0 { self.slack * self.length() / self.area() } else { f64::INFINITY }
    }

    pub(super) fn at(&self, shares: DVec3) -> DVec2 {
        self.corners[0] * shares.x + self.corners[1] * shares.y + self.corners[2] * shares.z
    }
}

/// The source's footprint and the baked one.
pub(super) struct Span {
    pub(super) footprints: [Footprint; 2],
    /// For each corner, what turns a direction along the baked tangents into one along the source's.
    pub(super) turns: [DMat2; 3],
    /// The angle by which those turns may be off.
    pub(super) wobble: f64,
}

impl Span {
    pub(super) fn of(slots: &[Slot; 2], patch: &Patch) -> Self {
        let footprints = [0, 1].map(|side| {
            let footprint = |lookup: &Lookup| Footprint::of(&patch.elements[side], lookup, patch.target);
            slots[side].lookup.as_ref().map(footprint).unwrap_or_default()
        });
        let mut span = Self { footprints, turns: [DMat2::IDENTITY; 3], wobble: 0.0 };
        if slots[0].meaning.is_directed() {
            // Without a texture, anisotropy still follows the first set of UVs.
            let plain = |side: usize| {
                let (uvs, step) = patch.elements[side].uvs(0, patch.target);
                Footprint { corners: uvs, slack: step.min(1e-4) + FLOAT_SHARE }
            };
            span.find_turns(
                patch,
                [0, 1].map(|side| slots[side].lookup.map_or_else(|| plain(side), |_| footprints[side])),
            );
        }
        span
    }

    /// Half of each of two whole images.
    pub(super) fn half(slots: &[Slot; 2], far_corner: DVec2) -> Self {
        let footprints = slots.map(|slot| {
            let size = slot.lookup.map_or(DVec2::ZERO, |lookup| lookup.size);
            Footprint { corners: [DVec2::X, DVec2::Y, far_corner].map(|uv| uv * size), slack: NUDGE }
        });
        Self { footprints, turns: [DMat2::IDENTITY; 3], wobble: 0.0 }
    }

    fn find_turns(&mut self, patch: &Patch, footprints: [Footprint; 2]) {
        let [a, b, c] = patch.corners[0].map(|corner| corner.position);
        for corner in 0..3 {
            let normal = patch.corners[0][corner].normal.normalize_or((b - a).cross(c - a).normalize_or_zero());
            let [own, other] =
                [0, 1].map(|side| frame(&patch.corners[side][corner], normal, [b - a, c - a], &footprints[side]));
            let along = |axis: DVec3| DVec2::new(own.0[0].dot(axis), own.0[1].dot(axis));
            let skew = DMat2::from_cols(along(own.0[0]), along(own.0[1]));
            let doubt = own.1.max(other.1) / skew.determinant().abs().sqrt();
            if doubt < 1.0 {
                self.turns[corner] = skew.inverse() * DMat2::from_cols(along(other.0[0]), along(other.0[1]));
            }
            // Where the source has no tangents to speak of, any direction is as good.
            self.wobble = self.wobble.max(if doubt < 1.0 { doubt } else { 2.0 });
        }
    }
}

/// The tangent and the bitangent, and the angle by which they may be off. Unless they are stored, they follow the UVs.
fn frame(corner: &Corner, normal: DVec3, edges: [DVec3; 2], footprint: &Footprint) -> ([DVec3; 2], f64) {
    let flatten = |axis: DVec3| axis.reject_from_normalized(normal).normalize_or_zero();
    if let Some((tangent, side)) = corner.tangent.filter(|_| corner.normal != DVec3::ZERO) {
        let lean = tangent.normalize_or_zero().cross(normal).length();
        return ([flatten(tangent), normal.cross(flatten(tangent)) * side], (corner.wobble + 1e-4) / lean);
    }
    let inverse = footprint.edges().inverse_or_zero();
    let along = |shares: DVec2| flatten(edges[0] * shares.x + edges[1] * shares.y);
    // A normal map's Y points up, and V runs down.
    ([along(inverse.x_axis), -along(inverse.y_axis)], footprint.doubt())
}
