//! Triangles that lie exactly on others of their mesh. The later one wins the depth test, so it has to stay later.

use std::collections::{BTreeSet, HashMap};

use super::Parts;
use crate::bake::materials::{Group, Look, Twins};

/// Takes each material out of its group that merging would draw before one that it covers.
pub(in crate::bake) fn keep_decals_on_top(groups: &mut Vec<Group>, parts: &mut Parts, looks: &[Look]) {
    let group_of: HashMap<usize, usize> =
        groups.iter().zip(0..).flat_map(|(group, number)| group.materials().map(move |m| (m, number))).collect();
    let mut endangered = BTreeSet::new();
    for mesh in parts.list.chunk_by_mut(|a, b| a.mesh == b.mesh).filter(|mesh| mesh.len() > 2) {
        // A group is drawn where its first primitive was.
        let mut turns = HashMap::new();
        let mut beneath = HashMap::new();
        for part in mesh.iter_mut().filter(|part| !looks[part.material].pass.blends) {
            let turn = *turns.entry(group_of[&part.material]).or_insert(part.primitive);
            for triangle in part.geometry.iter().flat_map(|geometry| geometry.triangles()) {
                if let Some((_, covered)) =
                    beneath.insert(triangle, (turn, part.material)).filter(|(other, _)| *other > turn)
                {
                    part.is_decal = true;
                    endangered.insert((part.material, covered));
                }
            }
        }
    }
    for (material, covered) in endangered {
        let members = &mut groups[group_of[&material]].members;
        if members.iter().any(|twins| twins.0.contains(&material)) {
            members.iter_mut().for_each(|twins| twins.0.retain(|&twin| twin != material));
            members.retain(|twins| !twins.0.is_empty());
            let obstacle =
                format!("it is drawn over the very triangles of {}, and has to come later", looks[covered].name);
            groups.push(Group { members: vec![Twins(vec![material])], obstacle: Some(obstacle) });
        }
    }
    groups.retain(|group| !group.members.is_empty());
}
