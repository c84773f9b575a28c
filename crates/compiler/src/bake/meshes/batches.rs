//! The draw calls of the result.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use glam::DMat4;
use marquetry_gltf::{Model, Topology};
use serde_json::Value;

use super::{
    blending,
    bodies::{self, Body, MeshInstance},
    decals,
    lightmap::SecondUvs,
    parts::MeshParts,
    rig::Rig,
    rigging::Rigger,
    skinning::Skinning,
};
use crate::{
    bake::{materials::SourceMaterial, pinned::Pinned, reasons::Separation},
    settings::BakeSettings,
};

/// How far the primitives of a mesh may be joined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::bake) enum Joining {
    Nothing,
    /// With each other.
    Primitives,
    /// With those of other nodes too.
    Nodes,
    /// With those of nodes that move apart too, if `--skin-parts` is given.
    Skins,
}

/// A primitive on a node.
#[derive(Clone, Copy)]
pub(in crate::bake) struct Draw {
    pub(in crate::bake) instance: MeshInstance,
    pub(in crate::bake) part: usize,
    /// Whether its normal map follows stored tangents. Engines disagree on what a mirrored node does to those, so
    /// such a draw is never moved to a node of the other hand.
    pub(super) is_handed: bool,
}

/// Draws that become one primitive, in this order.
#[derive(Clone)]
pub(in crate::bake) struct Batch {
    pub(in crate::bake) draws: Vec<Draw>,
    /// What keeps it from the other batches of its material.
    pub(in crate::bake) separation: Option<Separation>,
    /// Whether it has to stay on its node, or in its place in the order.
    pub(super) is_restricted: bool,
    /// Set if a new skin joins its draws. A new node then takes the mesh, and the host does not.
    pub(in crate::bake) rig: Option<Arc<Rig>>,
}

impl Batch {
    /// The node that takes the joined mesh: one with no transform if there is one, so that the vertices stay plain.
    pub(in crate::bake) fn host(&self) -> MeshInstance {
        let best = self.draws.iter().min_by_key(|draw| (!draw.is_handed, draw.instance.local != DMat4::IDENTITY));
        best.unwrap_or(&self.draws[0]).instance
    }

    /// The nodes that move its draws through a new skin. One may come several times.
    pub(in crate::bake) fn joints(&self) -> impl Iterator<Item = usize> {
        let bindings = self.rig.iter().flat_map(|rig| self.draws.iter().map(|draw| &rig.bindings[&draw.instance.node]));
        bindings.flat_map(|binding| binding.joints.values().copied())
    }
}

/// What must be equal among the draws of a batch, beside their body and their material.
#[derive(PartialEq, Eq, Hash)]
struct Shape<'a> {
    topology: Option<Topology>,
    attributes: Vec<(&'a str, usize)>,
    /// Whether its second UV set holds something that a lightmap's rules must not replace.
    has_other_uvs: bool,
    extras: &'a str,
    derives_tangents: bool,
    is_mirrored: bool,
    /// Set for a draw that joins only those of its own node.
    node: Option<usize>,
    /// Set for a draw that joins no other.
    part: Option<usize>,
}

/// What decides which draws may be joined, whatever materials are merged.
pub(in crate::bake) struct DrawRules {
    bodies: Vec<Body>,
    /// For each part, the earlier parts that it has to be drawn after.
    covered: Vec<BTreeSet<usize>>,
    /// The blended draws whose order can show.
    sorted: HashSet<blending::DrawId>,
    /// Whether a mesh's blended primitives are drawn as listed, as an avatar's are, and not sorted by distance.
    keeps_listed_order: bool,
    merges_blended: bool,
    skinning: Option<Skinning>,
}

impl DrawRules {
    pub(in crate::bake) fn of(
        model: &Model,
        document: &Value,
        pinned: &Pinned,
        parts: &MeshParts,
        materials: &[SourceMaterial],
        settings: &BakeSettings,
    ) -> Self {
        let covered = decals::covered_parts(parts, materials);
        let bodies = bodies::bodies(model, document, pinned, parts, materials, &covered);
        let sorted = blending::sorted_draws(&bodies, parts, materials).into_iter().collect();
        let merges_blended = settings.merge_blended;
        let keeps_listed_order = merges_blended || model.vrm().is_some();
        let skinning = settings.skin_parts.then(|| Rigger::new(model, document, pinned, parts).rig(&bodies));
        Self { bodies, covered, sorted, keeps_listed_order, merges_blended, skinning }
    }

    /// The materials of parts that cover a part of another material, or are covered by one.
    pub(in crate::bake) fn layered_materials(&self, parts: &MeshParts) -> HashSet<usize> {
        let pairs =
            self.covered.iter().enumerate().flat_map(|(part, beneath)| beneath.iter().map(move |&it| [part, it]));
        pairs.map(|pair| pair.map(|part| parts.list[part].material)).filter(|[a, b]| a != b).flatten().collect()
    }

    /// Whether these groups give one material to two layers that had different ones, and another to a layer between
    /// them. Engines sort opaque draws by material, and would then draw the middle layer first or last.
    pub(in crate::bake) fn reorders_layers(&self, parts: &MeshParts, group_of: &[usize]) -> bool {
        let material = |part: usize| parts.list[part].material;
        // For each part, the groups of all layers beneath it with their materials. A part covers only earlier ones.
        let mut beneath: Vec<BTreeSet<(usize, usize)>> = Vec::new();
        for (top, covered) in self.covered.iter().enumerate() {
            let group = group_of[material(top)];
            let in_other_groups = covered.iter().filter(|&&middle| group_of[material(middle)] != group);
            let mut bottoms = in_other_groups.flat_map(|&middle| &beneath[middle]);
            if bottoms.any(|&(other_group, other)| other_group == group && other != material(top)) {
                return true;
            }
            let layers =
                |&part: &usize| beneath[part].iter().copied().chain([(group_of[material(part)], material(part))]);
            beneath.push(covered.iter().flat_map(layers).collect());
        }
        false
    }

    /// `group_of` is by source material, and `joining` by mesh.
    pub(in crate::bake) fn batches(
        &self,
        parts: &MeshParts,
        materials: &[SourceMaterial],
        group_of: &[usize],
        joining: &[Joining],
    ) -> Vec<Batch> {
        let mut batcher = Batcher { rules: self, parts, materials, group_of, joining, batches: Vec::new() };
        self.bodies.iter().for_each(|body| batcher.add_body(body));
        match &self.skinning {
            Some(skinning) => skinning.join(batcher.batches, parts, materials, group_of, joining),
            None => batcher.batches,
        }
    }
}

struct Batcher<'a> {
    rules: &'a DrawRules,
    parts: &'a MeshParts,
    materials: &'a [SourceMaterial],
    group_of: &'a [usize],
    joining: &'a [Joining],
    batches: Vec<Batch>,
}

impl<'a> Batcher<'a> {
    fn add_body(&mut self, body: &Body) {
        let Self { rules, parts, materials, group_of, .. } = *self;
        let derives = |part: usize| parts.list[part].derives_tangents(materials);
        let draw = |instance: MeshInstance, part: usize| Draw {
            instance,
            part,
            is_handed: materials[parts.list[part].material].is_directed() && !derives(part),
        };
        let draws = || {
            body.instances
                .iter()
                .flat_map(|&instance| parts.of_mesh(instance.mesh).map(move |part| draw(instance, part)))
        };
        let group = |draw: Draw| group_of[parts.list[draw.part].material];
        let deriving: HashSet<usize> = draws().filter(|draw| derives(draw.part)).map(group).collect();

        let (mut latest, mut seen, mut batch_of) = (HashMap::new(), HashSet::new(), HashMap::new());
        for draw in draws() {
            let (shape, restriction) = self.shape(draw, deriving.contains(&group(draw)));
            let key = (group(draw), shape);
            let candidate: Option<usize> = latest.get(&key).copied();
            let beneath = rules.covered[draw.part].iter().flat_map(|part| batch_of.get(part)).copied().max();
            let conflict = candidate.and_then(|batch| self.conflict(draw, batch, beneath));
            let batch = candidate.filter(|_| conflict.is_none()).unwrap_or_else(|| {
                let is_first = seen.insert(group(draw));
                let separation = if is_first { body.separation } else { conflict.or(Some(Separation::Primitives)) };
                let (separation, is_restricted) = (restriction.or(separation), restriction.or(conflict).is_some());
                self.batches.push(Batch { draws: Vec::new(), separation, is_restricted, rig: None });
                self.batches.len() - 1
            });
            self.batches[batch].draws.push(draw);
            latest.insert(key, batch);
            batch_of.insert(draw.part, batch);
        }
    }

    /// The draw's shape, and the reason if that keeps it on its node.
    fn shape(&self, draw: Draw, group_derives_tangents: bool) -> (Shape<'a>, Option<Separation>) {
        let part = &self.parts.list[draw.part];
        let (geometry, allowed) = (part.geometry.as_ref(), self.joining[part.mesh]);
        let (joining, restriction) = match (self.is_sorted(draw), allowed) {
            _ if geometry.is_none() => (Joining::Nothing, Some(Separation::Primitives)),
            (true, _) if !self.rules.keeps_listed_order => (Joining::Nothing, Some(Separation::Blending)),
            (true, _) if !self.rules.merges_blended => (allowed.min(Joining::Primitives), Some(Separation::Blending)),
            (_, Joining::Nodes | Joining::Skins) => (allowed, None),
            _ if part.instances > 1 => (allowed, Some(Separation::Instances)),
            _ => (allowed, Some(Separation::Growth)),
        };
        // A normal map needs its own kind of tangents, stored or derived. The rest go with either.
        let is_directed = self.materials[part.material].is_directed();
        let shape = Shape {
            topology: geometry.map(|geometry| geometry.topology),
            attributes: geometry.map_or(Vec::new(), |geometry| geometry.essentials()),
            has_other_uvs: part.second_uvs == SecondUvs::Other,
            extras: &part.extras,
            derives_tangents: if is_directed { part.derives_tangents(self.materials) } else { group_derives_tangents },
            is_mirrored: draw.is_handed && draw.instance.local.determinant() < 0.0,
            node: (joining < Joining::Nodes).then_some(draw.instance.node),
            part: (joining < Joining::Primitives).then_some(draw.part),
        };
        (shape, restriction)
    }

    fn is_sorted(&self, draw: Draw) -> bool {
        self.rules.sorted.contains(&(draw.instance.node, draw.part))
    }

    /// Why joining a batch of its shape would draw it too early. `beneath` is the last batch that it covers.
    fn conflict(&self, draw: Draw, batch: usize, beneath: Option<usize>) -> Option<Separation> {
        let last = self.batches[batch].draws.last()?;
        let overtakes = self.is_sorted(draw)
            && last.instance.node == draw.instance.node
            && !blending::may_follow(last.part, draw.part, self.parts, self.materials);
        overtakes.then_some(Separation::Blending).or((beneath > Some(batch)).then_some(Separation::Decal))
    }
}
