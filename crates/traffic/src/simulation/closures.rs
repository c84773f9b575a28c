//! Which roads are open, and what that means for routes.
//!
//! The table of routes stays as it is. Cars see a closure a few streets ahead through the hops' penalties, which also
//! keep them out of streets that lead only to one. A car that the game sends somewhere has a *guide* instead: regrets for
//! its destination alone, found on the open roads.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

use super::{spans::Blockages, state::Way};
use crate::{
    StreetId,
    network::{Lane, NONE, Routes, Tables, components, largest_component, regret_words},
};

/// What lies beyond an edge, from the best to the worst. It is the penalty of each hop onto it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    /// The largest part in which every open road leads to every other.
    Town,
    /// A smaller part, in which a car can at least keep driving.
    Pocket,
    /// A blockage, but on a street in which a car can turn round.
    TurningRound,
    Trap,
    Closed = 9,
}

pub(super) struct Access {
    prospects: Vec<Prospect>,
    /// For each edge its strongly connected part, and that of the town.
    parts: Vec<usize>,
    town: usize,
    is_hop_blocked: Vec<bool>,
    /// The lanes that cars should leave before the line, since no path from them is of any use.
    pub(super) dead_ends: Vec<u32>,
}

impl Access {
    pub(super) fn new(tables: &Tables, closed: &BTreeSet<StreetId>, blockages: &Blockages) -> Self {
        let count = tables.edges.len();
        let mut own: Vec<Option<Prospect>> = vec![None; count];
        for &edge in &blockages.edges {
            own[edge as usize] = Some(if tables.edges[edge as usize].opposite.is_some() {
                Prospect::TurningRound
            } else {
                Prospect::Trap
            });
        }
        for edge in
            closed.iter().flat_map(|street| [Some(street.0), tables.edges[street.0 as usize].opposite]).flatten()
        {
            own[edge as usize] = Some(Prospect::Closed);
        }
        let mut is_hop_blocked = vec![true; tables.hops.len()];
        for lane in &tables.lanes {
            for link in (lane.links[0]..lane.links[1]).filter(|&link| !blockages.block(tables, link)) {
                is_hop_blocked[tables.edges[lane.edge as usize].hops.start + tables.links[link as usize].hop()] = false;
            }
        }

        let passable = tables
            .hops
            .iter()
            .zip(&is_hop_blocked)
            .filter(|(_, is_blocked)| !**is_blocked)
            .map(|(hop, _)| (hop.from as usize, hop.to as usize));
        let open = passable.clone().filter(|&(from, to)| own[from].is_none() && own[to].is_none());
        let (parts, is_town) = (components(count, open.clone()), largest_component(&vec![1.0; count], open.clone()));
        let mut seeds: Vec<Prospect> = (0..count)
            .map(|edge| match (own[edge], is_town[edge], tables.edges[edge].opposite) {
                (Some(prospect), ..) => prospect,
                (_, true, _) => Prospect::Town,
                (.., Some(_)) => Prospect::TurningRound,
                _ => Prospect::Trap,
            })
            .collect();
        open.filter(|&(from, to)| parts[from] == parts[to])
            .for_each(|(from, _)| seeds[from] = seeds[from].min(Prospect::Pocket));

        let town = is_town.iter().position(|&is| is).map_or(usize::MAX, |edge| parts[edge]);
        let prospects = spread_back(seeds, passable.filter(|&(from, _)| own[from].is_none()));
        let mut access = Self { prospects, parts, town, is_hop_blocked, dead_ends: Vec::new() };
        let lanes = tables.lanes.iter().zip(0..);
        access.dead_ends =
            lanes.filter(|(lane, _)| access.is_dead_end(tables, blockages, lane)).map(|(_, number)| number).collect();
        access
    }

    fn is_dead_end(&self, tables: &Tables, blockages: &Blockages, lane: &Lane) -> bool {
        let own = self.prospects[lane.edge as usize];
        let is_useless = |link: u32| {
            let next = self.prospects[tables.lanes[tables.links[link as usize].to_lane as usize].edge as usize];
            blockages.block(tables, link) || (next >= Prospect::Trap && next > own)
        };
        (lane.links[0]..lane.links[1]).all(is_useless)
    }

    /// Whether a car on this edge can drive on for good.
    pub(super) fn leads_on(&self, edge: u32) -> bool {
        self.prospects[edge as usize] <= Prospect::Pocket
    }

    fn prospect_of_hop(&self, tables: &Tables, hop: usize) -> Prospect {
        if self.is_hop_blocked[hop] { Prospect::Closed } else { self.prospects[tables.hops[hop].to as usize] }
    }

    /// Each hop's edge, bans and penalty.
    pub(super) fn hops(&self, tables: &Tables) -> Vec<[u32; 3]> {
        tables
            .hops
            .iter()
            .enumerate()
            .map(|(number, hop)| [hop.to, hop.banned, self.prospect_of_hop(tables, number) as u32])
            .collect()
    }

    pub(super) fn ways(&self, tables: &Tables, routes: &Routes) -> Vec<Way> {
        let ways = tables.edges.iter().enumerate().map(|(number, edge)| Way {
            entries: [routes.starts[number], routes.starts[number + 1]],
            hops: [edge.hops.start as u32, edge.hops.end as u32],
            parent: routes.parents[number],
            first_lane: edge.lanes.start as u32,
            part: self.parts[number] as u32,
            // A car on a closed or blocked street is about to be out of it.
            home: if self.prospects[number] == Prospect::Pocket { self.parts[number] } else { self.town } as u32,
        });
        ways.collect()
    }

    /// A word for each hop. An edge's regrets start at its first hop's, which is [`NONE`] if there is no way from it.
    pub(super) fn guide(&self, tables: &Tables, destination: u32) -> Vec<u32> {
        let prospect = |edge: u32| self.prospects[edge as usize].min(Prospect::Trap);
        let is_open = |hop: usize| self.prospect_of_hop(tables, hop) <= prospect(tables.hops[hop].from);
        let mut into = vec![Vec::new(); tables.edges.len()];
        (0..tables.hops.len()).filter(|&hop| is_open(hop)).for_each(|hop| into[tables.hops[hop].to as usize].push(hop));

        let (mut seconds, mut waiting) =
            (vec![f32::INFINITY; tables.edges.len()], BinaryHeap::from([Reverse((0, destination))]));
        while let Some(Reverse((milliseconds, edge))) = waiting.pop() {
            if seconds[edge as usize].is_finite() {
                continue;
            }
            seconds[edge as usize] = milliseconds as f32 / 1000.0;
            // A car cannot drive through a street that is blocked, but may start from its far end.
            let hops = into[edge as usize]
                .iter()
                .filter(|_| edge == destination || self.leads_on(edge))
                .map(|&hop| tables.hops[hop]);
            waiting.extend(hops.map(|hop| Reverse((milliseconds + (1000.0 * hop.seconds) as u64, hop.from))));
        }

        let mut words = vec![NONE; tables.hops.len()];
        for (edge, own) in tables.edges.iter().zip(&seconds) {
            let by_hop = |hop: usize| {
                if is_open(hop) {
                    tables.hops[hop].seconds + seconds[tables.hops[hop].to as usize]
                } else {
                    f32::INFINITY
                }
            };
            let by_hop: Vec<f32> = edge.hops.clone().map(by_hop).collect();
            if own.is_finite() {
                words[edge.hops.clone()]
                    .iter_mut()
                    .zip(regret_words(&by_hop))
                    .for_each(|(word, regrets)| *word = regrets);
            }
        }
        words
    }
}

/// Gives each edge the best prospect of all that it leads to.
fn spread_back(mut prospects: Vec<Prospect>, arcs: impl Iterator<Item = (usize, usize)>) -> Vec<Prospect> {
    let mut into = vec![Vec::new(); prospects.len()];
    arcs.for_each(|(from, to)| into[to].push(from));
    let mut waiting: Vec<usize> = (0..prospects.len()).collect();
    while let Some(edge) = waiting.pop() {
        for &from in &into[edge] {
            if prospects[edge] < prospects[from] {
                prospects[from] = prospects[edge];
                waiting.push(from);
            }
        }
    }
    prospects
}
