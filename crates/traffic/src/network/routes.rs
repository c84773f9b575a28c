//! Near-fastest routes between all edges, in memory that grows as E log E.
//!
//! Every edge is a landmark with a *basin*: the edges nearest to it, each of which stores its best turn towards it.
//! One in 16 has a basin 16 times as large, one in 256 one larger still, and the last few span the map. Each basin
//! holds a landmark of a higher rank, its *parent*. A car makes for the first of its destination, that one's parent
//! and so on whose basin it is in. Best turns never leave a basin, so it always arrives.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use glam::DVec2;
use rayon::prelude::*;

const SPACING: usize = 16;
const LARGEST_BASIN: usize = 256;
const SMALLEST_BASIN: usize = 32;
/// Basins shrink on huge maps, so that the table fits a default binding.
const MAX_ENTRIES: usize = 24 << 20;
/// An entry is its landmark, and below that its turn.
pub(crate) const TURN_BITS: u32 = 5;

/// A way from one edge onto another.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) turn: u32,
    pub(crate) seconds: f32,
}

pub(crate) struct Routes {
    /// Where each edge's entries start, and at last where they end.
    pub(crate) starts: Vec<u32>,
    pub(crate) parents: Vec<u32>,
    /// Ascending for each edge. One with a single way on needs none.
    pub(crate) entries: Vec<u32>,
}

impl Routes {
    /// `places` has a point on each edge.
    pub(crate) fn new(places: &[DVec2], hops: &[Hop]) -> Self {
        let ranks = ranks(places);
        let top = ranks.iter().copied().max().unwrap_or(0);
        let basin = (MAX_ENTRIES / (places.len() * (top as usize + 1)).max(1)).clamp(SMALLEST_BASIN, LARGEST_BASIN);
        let (mut into, mut choices) = (vec![Vec::new(); places.len()], vec![0; places.len()]);
        for &hop in hops {
            into[hop.to as usize].push(hop);
            choices[hop.from as usize] += 1;
        }

        let mut tables = vec![Vec::new(); places.len()];
        let mut parents = Vec::new();
        let landmarks: Vec<u32> = (0..places.len() as u32).collect();
        for landmarks in landmarks.chunks(4096) {
            let fill =
                |&landmark: &u32| fill_basin(landmark, basin * SPACING.pow(ranks[landmark as usize]), &ranks, &into);
            for (Basin { parent, turns }, landmark) in
                landmarks.par_iter().map(fill).collect::<Vec<_>>().into_iter().zip(landmarks)
            {
                parents.push(parent.unwrap_or(*landmark));
                let forks = turns.into_iter().filter(|&(edge, _)| choices[edge as usize] > 1);
                forks.for_each(|(edge, turn)| tables[edge as usize].push(landmark << TURN_BITS | turn));
            }
        }
        let mut starts = vec![0];
        tables.iter().for_each(|table| starts.push(starts[starts.len() - 1] + table.len() as u32));
        Self { starts, parents, entries: tables.concat() }
    }
}

/// Along a Z-order curve, so that the landmarks of each rank are spread over the map.
fn ranks(places: &[DVec2]) -> Vec<u32> {
    let corner = places.iter().copied().fold(DVec2::MAX, DVec2::min);
    let spread = |metres: f64| (0..20).fold(0, |bits, bit| bits | (metres as u64 >> bit & 1) << (2 * bit));
    let mut order: Vec<usize> = (0..places.len()).collect();
    order.sort_by_cached_key(|&edge| spread(places[edge].x - corner.x) | spread(places[edge].y - corner.y) << 1);
    let top = places.len().div_ceil(SMALLEST_BASIN).max(1).ilog(SPACING) + 1;
    let mut ranks = vec![0; places.len()];
    order
        .into_iter()
        .zip(0u32..)
        .for_each(|(edge, place)| ranks[edge] = (place.trailing_zeros() / SPACING.ilog2()).min(top));
    ranks
}

struct Basin {
    /// None if the basin is the whole map.
    parent: Option<u32>,
    turns: Vec<(u32, u32)>,
}

/// Dijkstra's search, backwards.
fn fill_basin(landmark: u32, size: usize, ranks: &[u32], into: &[Vec<Hop>]) -> Basin {
    let mut basin = Basin { parent: None, turns: Vec::new() };
    let mut reached = HashSet::<u32, foldhash::fast::FixedState>::default();
    let mut waiting = BinaryHeap::from([Reverse((0, landmark, 0))]);
    while let Some(Reverse((milliseconds, edge, turn))) = waiting.pop() {
        if !reached.insert(edge) {
            continue;
        }
        basin.turns.extend((edge != landmark).then_some((edge, turn)));
        basin.parent = basin.parent.or((ranks[edge as usize] > ranks[landmark as usize]).then_some(edge));
        if basin.turns.len() >= size && basin.parent.is_some() {
            break;
        }
        for hop in into[edge as usize].iter().filter(|hop| !reached.contains(&hop.from)) {
            // Up to 6% of noise, or on a grid all cars would break ties the same way and crowd a few streets.
            let noise = (hop.from.wrapping_mul(0x9E37_79B9) ^ landmark).wrapping_mul(0x85EB_CA6B) >> 26;
            waiting.push(Reverse((milliseconds + (hop.seconds * (1000 + noise) as f32) as u64, hop.from, hop.turn)));
        }
    }
    basin
}

#[cfg(test)]
mod tests {
    use petgraph::{algo::dijkstra, graph::DiGraph};

    use super::*;
    use crate::{Network, RoadMap};

    /// As the shader looks it up.
    fn turn(routes: &Routes, edge: usize, mut landmark: u32) -> Option<u32> {
        let entries = &routes.entries[routes.starts[edge] as usize..routes.starts[edge + 1] as usize];
        while !entries.is_empty() {
            match entries.binary_search_by_key(&landmark, |entry| entry >> TURN_BITS) {
                Ok(found) => return Some(entries[found] % (1 << TURN_BITS)),
                Err(_) => landmark = routes.parents[landmark as usize],
            }
        }
        None
    }

    #[test]
    fn routes_arrive_and_are_near_the_fastest() {
        let network = Network::new(&RoadMap::grid(30).unwrap()).unwrap();
        let (hops, routes) = (&network.tables.hops, &network.routes);
        let graph = DiGraph::<(), f32>::from_edges(hops.iter().map(|hop| (hop.from, hop.to, hop.seconds)));
        let (mut rng, mut ours, mut fastest) = (fastrand::Rng::with_seed(1), 0.0, 0.0);
        for _ in 0..100 {
            let [mut edge, goal] = [0; 2].map(|_| rng.u32(..routes.parents.len() as u32));
            fastest += dijkstra(&graph, edge.into(), Some(goal.into()), |hop| *hop.weight())
                [&petgraph::graph::NodeIndex::from(goal)];
            for _ in 0..200 {
                if edge != goal {
                    let turn = turn(routes, edge as usize, goal);
                    let hop =
                        hops.iter().find(|hop| hop.from == edge && turn.is_none_or(|turn| turn == hop.turn)).unwrap();
                    (edge, ours) = (hop.to, ours + hop.seconds);
                }
            }
            assert_eq!(edge, goal);
        }
        println!("routes take {} times the fastest", ours / fastest);
        assert!(ours < 1.05 * fastest);
    }

    #[test]
    fn the_table_does_not_grow_with_the_square_of_the_map() {
        let per_edge = |side| {
            let routes = Network::new(&RoadMap::grid(side).unwrap()).unwrap().routes;
            routes.entries.len() as f64 / routes.parents.len() as f64
        };
        assert!(per_edge(42) < 2.0 * per_edge(14));
    }
}
