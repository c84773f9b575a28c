//! Which materials that merge with no other are worth an atlas of their own.

use std::collections::{BTreeMap, BTreeSet};

use super::trial::Trials;
use crate::{
    bake::{atlas::Fit, plan::MergePlan, source::SourceModel},
    model::Unions,
};

/// An atlas costs a material its own UVs and its deepest mip levels, so it may keep at most this share of the texels.
const MOST_KEPT: f64 = 0.75;

/// The members that save a quarter of their texels, in sets that share images and so only save them together.
pub(super) fn worthwhile(source: &SourceModel, plan: &MergePlan, trials: &mut Trials) -> Vec<Vec<usize>> {
    let lone = plan.groups.iter().filter(|group| !group.needs_atlas).map(|group| group.members[0]);
    let is_candidate = |&member: &usize| {
        let material = source.material_of(member);
        material.obstacle.is_none() && material.textures().next().is_some()
    };
    let candidates: BTreeSet<usize> = lone.filter(is_candidate).collect();
    let is_merged = |material: usize| plan.groups[plan.group_of[material]].needs_atlas;
    let is_drawn = |material: usize| source.members[source.member_of[material]].0.contains(&material);

    // Each set has its members, and the texels of the images that would go with them.
    let mut unions = Unions::new(source.members.len());
    let mut freed: Vec<(usize, u64)> = Vec::new();
    for (texels, users) in &trials.images {
        let mut keepers = users.iter().copied().filter(|&user| !is_drawn(user) || !is_merged(user));
        let members: Option<Vec<usize>> = keepers.try_fold(Vec::new(), |mut members, user| {
            members.push(Some(source.member_of[user]).filter(|member| is_drawn(user) && candidates.contains(member))?);
            Some(members)
        });
        if let Some(members @ [first, ..]) = members.as_deref() {
            members.iter().for_each(|&member| _ = unions.join(*first, member));
            freed.push((*first, *texels));
        }
    }
    let mut sets: BTreeMap<usize, (Vec<usize>, u64)> = BTreeMap::new();
    candidates.iter().for_each(|&member| sets.entry(unions.root(member)).or_default().0.push(member));
    freed.into_iter().for_each(|(member, texels)| sets.entry(unions.root(member)).or_default().1 += texels);

    let pays = |(members, freed): &(Vec<usize>, u64)| {
        let most = MOST_KEPT * *freed as f64;
        let estimated = members.iter().map(|&member| Some(trials.estimator.atlas(&[member]).ok()?.0.texels));
        estimated.sum::<Option<f64>>().is_some_and(|texels| texels <= most) && {
            let real = members.iter().map(|&member| Some(trials.lay_out(&[member], Fit::Roomy).ok()?.texels()));
            real.sum::<Option<u64>>().is_some_and(|texels| texels as f64 <= most)
        }
    };
    sets.into_values().filter(pays).map(|(members, _)| members).collect()
}
