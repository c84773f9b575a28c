//! Comparing two triangles, lines or points that lie in the same place, corner by corner.

use glam::DVec3;

use super::element::{Corner, Element, Influence, weight_of};
use crate::stored::verify_model::{
    materials::{Materials, Noise, Patch},
    verdict::{Difference, ModelErrors, ModelFinding, ModelPart},
};

/// What the arithmetic of floats may change, in radians and in a weight.
const FLOAT_ANGLE: f64 = 2e-3;
const FLOAT_WEIGHT: f64 = 1e-4;
/// A vertex colour may be stored in eight bits.
const COLOR_LEVELS: f64 = 1.0;

/// The errors of a pair that matches.
#[derive(Default)]
pub(super) struct Measured {
    pub(super) errors: ModelErrors,
    pub(super) noise: Vec<(usize, Noise)>,
}

/// A source's element, and a baked one whose corners are in the same order and place.
pub(super) struct Pair<'a> {
    pub(super) source: Element<'a>,
    pub(super) baked: Element<'a>,
    /// How far the arithmetic of floats may move a vertex.
    pub(super) float_slack: f64,
    pub(super) centre: DVec3,
}

impl Pair<'_> {
    pub(super) fn compare(&self, materials: &mut Materials) -> Result<Measured, Difference> {
        let (Self { source, baked, .. }, mut measured) = (self, Measured::default());
        let (shape, at) = (source.shape(), self.centre.to_array());
        let of_node = |finding| (ModelPart::Node(source.placement.node), finding);
        if !(0..source.part.corners).all(|corner| self.follows_alike(corner, &mut measured.errors)) {
            return Err(of_node(ModelFinding::Joints { shape, at }));
        }
        let corners = [source, baked].map(|element| element.corners(None));
        let has_alpha = materials.has_alpha(source.part.material);
        measured.errors.position = self.distance(&corners).unwrap_or_default();
        self.shading(&corners, has_alpha, &mut measured.errors).map_err(of_node)?;
        self.surface(&corners, None, materials, &mut measured)?;

        for target in 0..source.part.targets.len().max(baked.part.targets.len()) {
            let [(own_uvs, own_rest), (baked_uvs, baked_rest)] = [source, baked].map(|it| it.changes(target));
            if !(own_uvs || own_rest || baked_uvs || baked_rest) {
                continue;
            }
            let morph = || of_node(ModelFinding::Morph { target, shape, at });
            let corners = [source, baked].map(|element| element.corners(Some(target)));
            measured.errors.morph = measured.errors.morph.max(self.distance(&corners).ok_or_else(morph)?);
            self.shading(&corners, has_alpha, &mut measured.errors).map_err(|_| morph())?;
            if own_uvs || baked_uvs {
                self.surface(&corners, Some(target), materials, &mut measured).map_err(|_| morph())?;
            }
        }
        Ok(measured)
    }

    /// Whether a corner follows the same nodes with the same weights, and lies in the same place for each of them.
    /// Then it is the same in every pose that those nodes take.
    fn follows_alike(&self, corner: usize, errors: &mut ModelErrors) -> bool {
        let Self { source, baked, .. } = self;
        if source.skin().is_none() && baked.skin().is_none() {
            return source.scene.movers[source.placement.node] == baked.scene.movers[baked.placement.node];
        }
        let (own, others) = (source.influences(corner), baked.influences(corner));
        let ((own_local, _), (local, step)) = (source.local(corner, None), baked.local(corner, None));
        let lies_alike = |other: &Influence| {
            let place = other.matrix.transform_point3(local);
            let counterparts = own.iter().filter(|it| it.mover == other.mover);
            let nearest = counterparts.map(|it| it.matrix.transform_point3(own_local).distance(place)).reduce(f64::min);
            nearest.is_none_or(|distance| distance <= self.float_slack + baked.scene.slack(step, &other.matrix.matrix3))
        };
        let misses =
            own.iter().chain(&others).map(|it| (weight_of(&own, it.mover) - weight_of(&others, it.mover)).abs());
        errors.weight = misses.fold(errors.weight, f64::max);
        errors.weight <= FLOAT_WEIGHT + baked.weight_slack() && others.iter().all(lies_alike)
    }

    /// The largest distance between corners, unless one is too far.
    fn distance(&self, [source, baked]: &[[Corner; 3]; 2]) -> Option<f64> {
        (0..3).try_fold(0.0, |largest: f64, corner| {
            let distance = source[corner].position.distance(baked[corner].position);
            let slack = self.float_slack + baked[corner].slack;
            let by_weights = || {
                let at_rest = self.source.place(corner, None).1;
                self.baked.weight_slack()
                    * (self.source.spread(corner, at_rest) + at_rest.distance(source[corner].position))
            };
            (distance <= slack || distance <= slack + by_weights()).then_some(largest.max(distance))
        })
    }

    fn shading(
        &self,
        [source, baked]: &[[Corner; 3]; 2],
        has_alpha: bool,
        errors: &mut ModelErrors,
    ) -> Result<(), ModelFinding> {
        let (shape, at) = (self.source.shape(), self.centre.to_array());
        // Engines light a triangle that has no normals as flat.
        let flat = (source[1].position - source[0].position).cross(source[2].position - source[0].position);
        for (own, other) in source.iter().zip(baked) {
            // A stored normal of no length has no direction to keep.
            let is_broken = own.normal == DVec3::ZERO && self.source.part.vertices.normal.is_some();
            if own.normal != other.normal && !is_broken {
                let [a, b] = [own, other].map(|it| if it.normal == DVec3::ZERO { flat } else { it.normal });
                let angle = a.cross(b).length().atan2(a.dot(b));
                if angle > FLOAT_ANGLE + other.wobble + 2.0 * self.baked.weight_slack() {
                    return Err(ModelFinding::Normal { shape, at, degrees: angle.to_degrees() });
                }
                errors.normal = errors.normal.max(angle.to_degrees());
            }
            let miss = (own.color - other.color).abs() * 255.0;
            let levels = if has_alpha { miss.max_element() } else { miss.truncate().max_element() };
            if levels > COLOR_LEVELS {
                return Err(ModelFinding::VertexColor { shape, at, levels });
            }
            errors.vertex_color = errors.vertex_color.max(levels);
        }
        Ok(())
    }

    /// Compares the material, and that of each variant.
    fn surface(
        &self,
        corners: &[[Corner; 3]; 2],
        target: Option<usize>,
        materials: &mut Materials,
        measured: &mut Measured,
    ) -> Result<(), Difference> {
        let [own, others] = [&self.source, &self.baked].map(|element| &element.part.variants);
        let numbers = |variants: &[(usize, usize)]| format!("{:?}", variants.iter().map(|it| it.0).collect::<Vec<_>>());
        if !own.iter().map(|it| it.0).eq(others.iter().map(|it| it.0)) {
            let (setting, stated, wanted) = ("its list of variants".into(), numbers(others), numbers(own));
            return Err((
                ModelPart::Node(self.source.placement.node),
                ModelFinding::Setting { setting, stated, wanted },
            ));
        }
        let patch = Patch { elements: [self.source, self.baked], corners, target };
        for pair in self.materials() {
            measured.errors.slot = measured.errors.slot.max(materials.compare(pair, &patch, &mut measured.noise)?);
        }
        Ok(())
    }

    /// The source's material and the baked one, by default and then for each variant.
    pub(super) fn materials(&self) -> impl Iterator<Item = [Option<usize>; 2]> {
        let [own, others] = [self.source.part, self.baked.part];
        let variants = own.variants.iter().zip(&others.variants).map(|(own, other)| [Some(own.1), Some(other.1)]);
        [[own.material, others.material]].into_iter().chain(variants)
    }
}
