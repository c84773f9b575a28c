//! Which materials become one.

use std::collections::{BTreeMap, BTreeSet};

use super::{Filter, Look, State, Textures};
use crate::names::a_few;

/// Saving a draw call is not worth a second copy of this many texels, 8 MB of them.
const TEXELS_A_DRAW: u64 = 1 << 21;

/// A material with those that differ from it in name only.
#[derive(Clone)]
pub(in crate::bake) struct Twins(pub(in crate::bake) Vec<usize>);

impl Twins {
    /// The first stands for all, so it must name no needless texture for which the others' meshes have no UVs.
    fn new(mut materials: Vec<usize>, looks: &[Look]) -> Self {
        materials.sort_by_cached_key(|&material| looks[material].json.to_string().matches("Texture\":").count());
        Self(materials)
    }

    pub(in crate::bake) fn first(&self) -> usize {
        self.0[0]
    }
}

/// Materials that can share a draw call.
#[derive(Clone)]
pub(in crate::bake) struct Group {
    pub(in crate::bake) members: Vec<Twins>,
    /// Why it takes no others, where its settings do not say.
    pub(in crate::bake) obstacle: Option<String>,
}

impl Group {
    pub(in crate::bake) fn materials(&self) -> impl Iterator<Item = usize> {
        self.members.iter().flat_map(|twins| &twins.0).copied()
    }

    pub(in crate::bake) fn leader(&self) -> usize {
        self.members[0].first()
    }
}

/// Groups the materials in `used`. Those in `tied` stay apart even from their twins.
pub(in crate::bake) fn group(
    looks: &[Look],
    used: &BTreeSet<usize>,
    textures: &Textures,
    tied: &dyn Fn(usize) -> bool,
) -> Vec<Group> {
    let alone = |twins: Twins| Group { obstacle: looks[twins.first()].obstacle.clone(), members: vec![twins] };
    let mut groups = Vec::new();
    let mut by_state: BTreeMap<(&State, bool), BTreeMap<String, Vec<usize>>> = BTreeMap::new();
    for &material in used {
        let look = &looks[material];
        if tied(material) {
            groups.push(alone(Twins(vec![material])));
        } else {
            let alike = by_state.entry((&look.state, look.obstacle.is_some())).or_default();
            alike.entry(look.contents()).or_default().push(material);
        }
    }
    for ((_, is_obstructed), alike) in by_state {
        let mut alike: Vec<Twins> = alike.into_values().map(|materials| Twins::new(materials, looks)).collect();
        alike.sort_by_key(Twins::first);
        if is_obstructed {
            groups.extend(alike.into_iter().map(alone));
        } else {
            groups.extend(by_filter(alike, looks).flat_map(|group| by_shade(group, looks, textures)));
        }
    }
    groups.sort_by_key(Group::leader);
    groups
}

/// An atlas has one sampler. A slot with no texture suits any.
fn by_filter(alike: Vec<Twins>, looks: &[Look]) -> impl Iterator<Item = Group> {
    let mut groups: Vec<(Vec<Option<Filter>>, Vec<Twins>)> = Vec::new();
    for twins in alike {
        let fills = &looks[twins.first()].fills;
        let own: Vec<Option<Filter>> = fills.iter().map(|fill| Some(fill.texture?.filter)).collect();
        let suits =
            |filters: &[Option<Filter>]| filters.iter().zip(&own).all(|(a, b)| a.zip(*b).is_none_or(|(a, b)| a == b));
        match groups.iter_mut().find(|(filters, _)| suits(filters)) {
            Some((filters, members)) => {
                filters.iter_mut().zip(own).for_each(|(filter, own)| *filter = filter.or(own));
                members.push(twins);
            }
            None => groups.push((own, vec![twins])),
        }
    }
    groups.into_iter().map(|(_, members)| Group { members, obstacle: None })
}

/// Avatars mostly shade a texture with a tint of itself. One atlas serves both slots only if that tint is the same.
fn by_shade(group: Group, looks: &[Look], textures: &Textures) -> Vec<Group> {
    let mut tints: BTreeMap<Option<[i32; 3]>, Vec<Twins>> = BTreeMap::new();
    for twins in &group.members {
        tints.entry(looks[twins.first()].shade_tint()).or_default().push(twins.clone());
    }
    let texels = |members: &[Twins]| -> u64 {
        let sizes = members.iter().flat_map(|twins| looks[twins.first()].resolution(textures));
        sizes.map(|size| size.as_u64vec2().element_product()).sum()
    };
    let (large, rest): (Vec<_>, Vec<_>) =
        tints.into_iter().partition(|(tint, members)| tint.is_some() && texels(members) > TEXELS_A_DRAW);
    if large.is_empty() || large.len() + rest.len() == 1 {
        return vec![group];
    }
    let obstacle = "with a material of another shade colour, its large textures would be stored twice";
    let large = large.into_iter().map(|(_, members)| Group { members, obstacle: Some(obstacle.into()) });
    let rest: Vec<Twins> = rest.into_iter().flat_map(|(_, members)| members).collect();
    let obstacle = Some("its shade colour would double the large textures of the materials like it".into());
    large.chain((!rest.is_empty()).then_some(Group { members: rest, obstacle })).collect()
}

/// Why a group did not join another: its obstacle, or how it differs from the one that is most like it.
pub(in crate::bake) fn why_apart(groups: &[Group], names: &[String], looks: &[Look], number: usize) -> Option<String> {
    /// Enough to find a near one, and no square of a huge model's materials.
    const COMPARED: usize = 64;
    let group = &groups[number];
    if group.obstacle.is_some() || groups.len() == 1 {
        return group.obstacle.clone();
    }
    let others = (0..groups.len()).filter(|&other| other != number && groups[other].obstacle.is_none()).take(COMPARED);
    let look = |group: usize| &looks[groups[group].leader()];
    let compared = others.map(|other| (other, look(number).state.differences(&look(other).state)));
    let nearest =
        compared.min_by_key(|(other, differences)| (look(*other).shader != look(number).shader, differences.len()));
    let Some((other, differences)) = nearest else { return Some("every other material has to stay apart".into()) };
    let name = &names[other];
    Some(if look(other).shader != look(number).shader {
        format!("no other material that could merge has its shader, {}", look(number).shader.name())
    } else if differences.is_empty() {
        format!("its textures are filtered unlike those of {name}")
    } else {
        format!("it differs from {name} in {}", a_few(differences))
    })
}
