//! Joining the batches of bodies that move apart, through a skin.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use marquetry_gltf::Topology;

use super::{
    batches::{Batch, Draw, Joining},
    lightmap::SecondUvs,
    parts::MeshParts,
    rig::{MAX_NORMAL_ERROR, Rig},
};
use crate::bake::{
    materials::{Shader, SourceMaterial},
    reasons::Separation,
};

/// A body's place in a rig.
#[derive(Clone, Copy)]
pub(super) struct Rigged {
    pub(super) rig: usize,
    /// About the largest angle, in radians, by which its joint would turn its normals wrongly.
    pub(super) normal_error: f64,
}

pub(super) struct Skinning {
    rigs: Vec<Arc<Rig>>,
    /// For each node with a mesh, its body's place or the reason why it has none.
    places: HashMap<usize, Result<Rigged, Separation>>,
}

/// What must be equal among the batches of a skinned draw.
#[derive(PartialEq, Eq, Hash)]
struct Shape<'a> {
    rig: usize,
    group: usize,
    attributes: Vec<(&'a str, usize)>,
    has_other_uvs: bool,
    extras: &'a str,
    derives_tangents: bool,
}

impl Skinning {
    pub(super) fn new(rigs: Vec<Rig>, places: HashMap<usize, Result<Rigged, Separation>>) -> Self {
        Self { rigs: rigs.into_iter().map(Arc::new).collect(), places }
    }

    /// A batch that finds no other stays as it is, on its own node. `group_of` is by material, and `joining` by mesh.
    pub(super) fn join(
        &self,
        batches: Vec<Batch>,
        parts: &MeshParts,
        materials: &[SourceMaterial],
        group_of: &[usize],
        joining: &[Joining],
    ) -> Vec<Batch> {
        let group = |batch: &Batch| group_of[parts.list[batch.draws[0].part].material];
        let has = |batch: &Batch, test: &dyn Fn(&Draw) -> bool| batch.draws.iter().any(test);
        let derives = |batch: &Batch| has(batch, &|draw| parts.list[draw.part].derives_tangents(materials));
        let deriving: HashSet<usize> = batches.iter().filter(|batch| derives(batch)).map(group).collect();

        let (mut joined, mut known, mut seen) = (Vec::<Batch>::new(), HashMap::new(), HashSet::new());
        for batch in batches {
            let is_allowed = has(&batch, &|draw| joining[draw.instance.mesh] == Joining::Skins);
            let rig = match self.rig_of(&batch, parts, materials) {
                _ if batch.is_restricted => Err(batch.separation),
                Ok(rig) => is_allowed.then_some(rig).ok_or(Some(Separation::Growth)),
                Err(separation) => Err(Some(separation)),
            };
            let rig = match rig {
                Ok(rig) => rig,
                Err(separation) => {
                    joined.push(Batch { separation, ..batch });
                    continue;
                }
            };
            let first = &parts.list[batch.draws[0].part];
            let attributes = first.geometry.iter().flat_map(|geometry| geometry.essentials());
            let shape = Shape {
                rig,
                group: group(&batch),
                attributes: attributes.filter(|(name, _)| *name != "JOINTS_0").collect(),
                has_other_uvs: first.second_uvs == SecondUvs::Other,
                extras: &first.extras,
                derives_tangents: deriving.contains(&group(&batch)) && !has(&batch, &|draw| draw.is_handed),
            };
            if let Some(&earlier) = known.get(&shape) {
                let earlier: &mut Batch = &mut joined[earlier];
                earlier.draws.extend(batch.draws);
                earlier.rig = Some(self.rigs[rig].clone());
            } else {
                let is_first = seen.insert((rig, shape.group));
                let separation = if is_first { self.rigs[rig].separation } else { Some(Separation::Primitives) };
                known.insert(shape, joined.len());
                joined.push(Batch { separation, ..batch });
            }
        }
        joined
    }

    /// The rig of the batch's body, if a skin would draw the batch as its node does.
    fn rig_of(&self, batch: &Batch, parts: &MeshParts, materials: &[SourceMaterial]) -> Result<usize, Separation> {
        let Rigged { rig, normal_error } = self.places[&batch.draws[0].instance.node]?;
        for draw in &batch.draws {
            let part = &parts.list[draw.part];
            let material = &materials[part.material];
            if part.geometry.as_ref().is_none_or(|geometry| geometry.topology != Topology::Triangles) {
                return Err(Separation::PointsAndLines);
            }
            if draw.is_handed && self.rigs[rig].bindings[&draw.instance.node].matrix.determinant() < 0.0 {
                return Err(Separation::Mirroring);
            }
            // Wrong light shows only as far as the part is opaque.
            let is_lit = !matches!(material.shader, Shader::Unlit | Shader::LegacyUnlit);
            if is_lit && normal_error * f64::from(material.pass.opacity) > MAX_NORMAL_ERROR {
                return Err(Separation::UnevenScale);
            }
        }
        Ok(rig)
    }
}
