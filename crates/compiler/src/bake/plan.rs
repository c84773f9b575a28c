//! From a choice of merges to the materials and draws that it gives.

use std::collections::BTreeMap;

use super::{
    meshes::{Batch, Joining},
    source::SourceModel,
};
use crate::model::Unions;

/// The merges that are allowed.
#[derive(Clone)]
pub(super) struct Selection {
    /// Pairs of members that may share an atlas.
    pub(super) merges: Vec<(usize, usize)>,
    /// By mesh.
    pub(super) joining: Vec<Joining>,
    /// The members that get an atlas even if they merge with no other.
    pub(super) repacked: Vec<usize>,
}

/// Source materials that become one.
#[derive(Default)]
pub(super) struct Group {
    pub(super) materials: Vec<usize>,
    pub(super) members: Vec<usize>,
    pub(super) needs_atlas: bool,
}

/// The merges of a [`Selection`] that save a draw.
pub(super) struct MergePlan {
    pub(super) groups: Vec<Group>,
    /// By source material.
    pub(super) group_of: Vec<usize>,
    pub(super) batches: Vec<Batch>,
}

impl Selection {
    /// For each member, the first of the members that it may share an atlas with.
    pub(super) fn clusters(&self, source: &SourceModel) -> Vec<usize> {
        let mut unions = Unions::new(source.members.len());
        self.merges.iter().for_each(|&(a, b)| _ = unions.join(a, b));
        (0..source.members.len()).map(|member| unions.root(member)).collect()
    }
}

/// The draws of the result if members with the same number in `clusters` had one material.
pub(super) fn batches(source: &SourceModel, clusters: &[usize], joining: &[Joining]) -> Vec<Batch> {
    let cluster = |member: &usize| clusters.get(*member).copied().unwrap_or_default();
    let group_of: Vec<usize> = source.member_of.iter().map(cluster).collect();
    batches_of_groups(source, &group_of, joining)
}

/// Those of each file in turn.
fn batches_of_groups(source: &SourceModel, group_of: &[usize], joining: &[Joining]) -> Vec<Batch> {
    source.files.iter().flat_map(|file| file.batches(&source.materials, group_of, joining)).collect()
}

/// The materials that would be drawn together if members with the same number in `clusters` had one material: those of
/// each of these batches, and in a kit those that an engine could batch across models.
pub(super) fn drawn_together(source: &SourceModel, clusters: &[usize], batches: &[Batch]) -> Vec<Vec<usize>> {
    let (shared, mut across_files) = (source.families_across_files(), BTreeMap::<usize, Vec<usize>>::new());
    for member in (0..source.members.len()).filter(|&member| shared.contains(&source.families[member])) {
        across_files.entry(clusters[member]).or_default().extend(&source.members[member].0);
    }
    let materials = |batch: &Batch| batch.draws.iter().map(|draw| source.parts.list[draw.part].material).collect();
    batches.iter().map(materials).chain(across_files.into_values()).collect()
}

impl MergePlan {
    pub(super) fn of(source: &SourceModel, selection: &Selection) -> Self {
        // Materials become one only if some batch draws them together.
        let mut unions = Unions::new(source.materials.len());
        let mut needs_atlas: Vec<bool> = (0..source.members.len()).map(|member| source.must_shrink(member)).collect();
        selection.repacked.iter().for_each(|&member| needs_atlas[member] = true);
        let clusters = selection.clusters(source);
        for materials in drawn_together(source, &clusters, &batches(source, &clusters, &selection.joining)) {
            for pair in materials.windows(2) {
                let [a, b] = [pair[0], pair[1]];
                unions.join(a, b);
                let [a, b] = [a, b].map(|material| source.member_of[material]);
                needs_atlas[a] |= a != b;
                needs_atlas[b] |= a != b;
            }
        }
        // A twin that stayed out of the atlas would keep its textures in the file.
        for (twins, _) in source.members.iter().zip(&needs_atlas).filter(|(_, needs_atlas)| **needs_atlas) {
            twins.0.iter().for_each(|&twin| _ = unions.join(twins.first(), twin));
        }

        let mut groups: BTreeMap<usize, Group> = BTreeMap::new();
        for (member, twins) in source.members.iter().enumerate() {
            for &material in &twins.0 {
                let group = groups.entry(unions.root(material)).or_default();
                group.materials.push(material);
                group.members.extend((group.members.last() != Some(&member)).then_some(member));
                group.needs_atlas = needs_atlas[member];
            }
        }
        let groups: Vec<Group> = groups.into_values().collect();
        let mut group_of = vec![0; source.materials.len()];
        for (number, group) in groups.iter().enumerate() {
            group.materials.iter().for_each(|&material| group_of[material] = number);
        }
        let batches = batches_of_groups(source, &group_of, &selection.joining);
        Self { groups, group_of, batches }
    }

    /// The pairs of members that give these groups.
    pub(super) fn merges(&self) -> Vec<(usize, usize)> {
        self.groups.iter().flat_map(|group| group.members.windows(2)).map(|pair| (pair[0], pair[1])).collect()
    }
}
