//! The draw calls of the result.

use std::collections::{HashMap, HashSet};

use glam::DMat4;

use super::{
    Outfit, Parts,
    blending::{Blending, Layers},
    bodies::{Body, Limb},
};
use crate::{BakeSettings, bake::materials::Look};

/// A primitive on a node.
#[derive(Clone, Copy)]
pub(super) struct Draw {
    pub(super) limb: Limb,
    pub(super) part: usize,
    /// Whether its normal map follows stored tangents. Engines disagree on what a mirrored node does to those, so
    /// such a draw is never moved to a node of the other hand.
    is_handed: bool,
}

/// Draws that become one primitive, in this order.
pub(super) struct Batch {
    pub(super) draws: Vec<Draw>,
    /// What keeps it from the other batches of its material.
    pub(super) cause: Option<&'static str>,
    layers: Option<Layers>,
}

impl Batch {
    /// The node that takes the joined mesh: one with no transform if there is one, so that the vertices stay plain.
    pub(super) fn host(&self) -> Limb {
        let best = self.draws.iter().min_by_key(|draw| (!draw.is_handed, draw.limb.local != DMat4::IDENTITY));
        best.unwrap_or(&self.draws[0]).limb
    }

    fn admits(&mut self, draw: Draw, layers: Option<Layers>, blending: &Blending, settings: &BakeSettings) -> bool {
        let Some((own, layers)) = self.layers.zip(layers) else { return true };
        let (first, last, joined) = (self.draws[0], self.draws[self.draws.len() - 1], blending.join(own, layers));
        let admits = (last.limb.node != draw.limb.node || blending.may_follow(last, draw))
            && (first.limb.node == draw.limb.node || settings.merge_blended || blending.may_gather(joined));
        self.layers = Some(if admits { joined } else { own });
        admits
    }
}

pub(super) fn batches(
    bodies: &[Body],
    parts: &Parts,
    looks: &[Look],
    outfit: &Outfit,
    settings: &BakeSettings,
) -> Vec<Batch> {
    /// How many earlier batches a blended draw tries to join.
    const TRIED: usize = 16;
    let blending = Blending::new(bodies, parts, looks, outfit);
    let is_handed =
        |part: usize| looks[parts.list[part].material].is_directed() && !parts.list[part].derives_tangents(looks);
    let mut batches: Vec<Batch> = Vec::new();
    for body in bodies {
        let draws = || {
            body.limbs.iter().flat_map(|&limb| {
                parts.of_mesh(limb.mesh).map(move |part| Draw { limb, part, is_handed: is_handed(part) })
            })
        };
        let worn = |draw: &Draw| outfit.group_of[&parts.list[draw.part].material];
        let deriving: HashSet<usize> =
            draws().filter(|draw| parts.list[draw.part].derives_tangents(looks)).map(|d| worn(&d)).collect();
        let (mut open, mut seen) = (HashMap::<_, Vec<usize>>::new(), HashSet::new());
        for draw in draws() {
            let (part, group) = (&parts.list[draw.part], worn(&draw));
            let look = &looks[part.material];
            // A normal map needs its own kind of tangents, stored or derived. The rest go with either.
            let derives = if look.is_directed() { part.derives_tangents(looks) } else { deriving.contains(&group) };
            let mirrored = draw.is_handed && draw.limb.local.determinant() < 0.0;
            let shape =
                part.geometry.as_ref().map(|geometry| (geometry.topology, geometry.essentials(), derives, mirrored));
            let alike = open.entry((group, part.is_decal, shape.ok_or((draw.limb.node, draw.part)))).or_default();

            let layers = blending.layers(draw.part, draw.limb.world);
            let mut admits = |batch: usize| batches[batch].admits(draw, layers, &blending, settings);
            if let Some(batch) = alike.iter().rev().take(TRIED).copied().find(|&batch| admits(batch)) {
                batches[batch].draws.push(draw);
                continue;
            }
            let cause = match (seen.insert(group), alike.is_empty()) {
                (true, _) => body.cause,
                (false, true) => {
                    Some("primitives that differ in mode, normals, tangents or extensions, or cover each other")
                }
                (false, false) => Some("the order of blending (see --merge-blended)"),
            };
            alike.push(batches.len());
            batches.push(Batch { draws: vec![draw], cause, layers });
        }
    }
    batches
}
