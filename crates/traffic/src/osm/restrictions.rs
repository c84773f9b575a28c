//! From relations of the type `restriction` to the turns that they forbid.

use foldhash::HashMap;

use crate::{JunctionId, RoadMap, Turn};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rule {
    No,
    Only,
}

pub(super) struct Restriction {
    pub(super) rule: Rule,
    pub(super) members: Members,
}

/// By their ids. It goes by way of one node, or of ways.
#[derive(Default)]
pub(super) struct Members {
    from: Vec<i64>,
    via_node: Option<i64>,
    via_ways: Vec<i64>,
    to: Vec<i64>,
}

impl Members {
    pub(super) fn add(&mut self, role: &str, is_node: bool, id: i64) {
        match (role.trim().to_lowercase().as_str(), is_node) {
            ("from", false) => self.from.push(id),
            ("via", true) => self.via_node = Some(id),
            ("via", false) => self.via_ways.push(id),
            ("to", false) => self.to.push(id),
            _ => {}
        }
    }
}

/// What has become of a file's nodes and ways in a map.
#[derive(Default)]
pub(super) struct Origins {
    pub(super) junctions: HashMap<i64, JunctionId>,
    pub(super) roads: HashMap<i64, Vec<usize>>,
}

/// Returns how many restrictions are on roads of the map, and yet do not say which turn they mean.
pub(super) fn apply(restrictions: &[Restriction], origins: &Origins, map: &mut RoadMap) -> usize {
    let mut roads_at = vec![Vec::new(); map.junctions.len()];
    for (number, road) in map.roads.iter().enumerate() {
        road.ends.iter().for_each(|end| roads_at[end.0].push(number));
    }
    let mut unclear = 0;
    for Restriction { rule, members } in restrictions {
        let pairs = members.from.iter().flat_map(|from| members.to.iter().map(move |to| [from, to]));
        for ends in pairs.map(|ways| ways.map(|way| origins.roads.get(way))) {
            let [Some(from), Some(to)] = ends else { continue };
            let Some(turns) = route(members, [from, to], origins, map, &roads_at) else {
                unclear += 1;
                continue;
            };
            if *rule == Rule::No {
                map.forbid(&turns);
                continue;
            }
            for (taken, turn) in turns.iter().enumerate() {
                for &to in roads_at[turn.at.0].iter().filter(|&&to| to != turn.to) {
                    map.forbid(&[&turns[..taken], &[Turn { to, ..*turn }]].concat());
                }
            }
        }
    }
    unclear
}

/// The turns that lead from one way to the other, if there is just one such route.
fn route(
    members: &Members,
    [from, to]: [&Vec<usize>; 2],
    origins: &Origins,
    map: &RoadMap,
    roads_at: &[Vec<usize>],
) -> Option<Vec<Turn>> {
    let via: Vec<usize> = members.via_ways.iter().flat_map(|way| origins.roads.get(way)).flatten().copied().collect();
    // A way may run on through the junction, and then only its direction can tell which side is meant.
    let usable = |roads: &[usize], at: JunctionId, side: usize| {
        let leads =
            |road: &usize| (0..2).any(|end| map.roads[*road].ends[end] == at && map.roads[*road].lanes[end ^ side] > 0);
        only(roads_at[at.0].iter().copied().filter(|road| roads.contains(road)).filter(leads))
    };
    let follow = |start: JunctionId| {
        let (mut turns, mut at, mut road) = (Vec::new(), start, usable(from, start, 1)?);
        while turns.len() < via.len() {
            let next = only(roads_at[at.0].iter().copied().filter(|next| via.contains(next) && *next != road))?;
            turns.push(Turn { from: road, at, to: next });
            let [a, b] = map.roads[next].ends;
            (at, road) = (if at == a { b } else { a }, next);
        }
        turns.push(Turn { from: road, at, to: usable(to, at, 0)? });
        Some(turns)
    };
    match members.via_node {
        Some(node) => follow(*origins.junctions.get(&node)?),
        None => only(via.iter().flat_map(|&road| map.roads[road].ends).filter_map(follow)),
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
