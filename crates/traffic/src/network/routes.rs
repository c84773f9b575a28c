//! Near-fastest routes between all edges, in memory that grows as E log E.
//!
//! Every edge is a landmark with a *basin*: the edges nearest to it, each of which stores how much each of its hops
//! loses on the way there, its *regret*. One in 16 has a basin 16 times as large, one in 256 one larger still, and the
//! last few span the map. Each basin holds a landmark of a higher rank, its *parent*. A car makes for the first of its
//! destination, that one's parent and so on whose basin it is in. Hops with no regret never leave a basin, so it always
//! arrives. The regrets of the others let it weigh them against a jam.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, hash_map::Entry},
};

use foldhash::HashMap;
use glam::DVec2;
use rayon::prelude::*;

use super::{
    progress::{Progress, Stage, Tally},
    tables::Tables,
};
use crate::Error;

const SPACING: usize = 16;
const LARGEST_BASIN: usize = 256;
const SMALLEST_BASIN: usize = 32;
/// Basins shrink on huge maps, so that the table fits a default binding.
const MAX_ENTRIES: usize = 20 << 20;
/// A word of an entry is its landmark's key, and below that four bits for the regret of each of three hops.
pub(crate) const REGRET_BITS: u32 = 12;
/// A key is the landmark times this, in the bits that a word has for it. Being near their golden section, it spreads any
/// edge's keys evenly, so that a search can guess where one is.
pub(crate) const KEY_FACTOR: u32 = 648_055;
/// The seconds of a regret are this times the square of its four bits.
pub(crate) const REGRET_UNIT: f32 = 0.75;

pub(crate) struct Routes {
    /// Where each edge's entries start, and at last where they end.
    pub(crate) starts: Vec<u32>,
    pub(crate) parents: Vec<u32>,
    /// By ascending keys for each edge, with a word for each three of its hops. An edge with a single hop needs none.
    pub(crate) entries: Vec<u32>,
}

impl Routes {
    pub(super) fn new(tables: &Tables, progress: &Progress) -> Result<Self, Error> {
        let (count, limit) = (tables.edges.len(), 1 << (32 - REGRET_BITS));
        if count > limit {
            return Err(Error::TooLarge(format!("the streets have more than the limit of {limit} directions")));
        }
        let ranks = ranks(&tables.edges.iter().map(|edge| edge.place).collect::<Vec<_>>());
        let top = ranks.iter().copied().max().unwrap_or(0);
        let basin = (MAX_ENTRIES / (count * (top as usize + 1)).max(1)).clamp(SMALLEST_BASIN, LARGEST_BASIN);
        let mut into = vec![Vec::new(); count];
        tables.hops.iter().enumerate().for_each(|(number, hop)| into[hop.to as usize].push(number));

        let (mut entries, mut parents) = (vec![Vec::new(); count], Vec::new());
        let (landmarks, tally) = ((0..count as u32).collect::<Vec<_>>(), Tally::new(Stage::Routes, count, progress));
        for landmarks in landmarks.chunks(4096) {
            let fill = |&landmark: &u32| {
                fill_basin(landmark, basin * SPACING.pow(ranks[landmark as usize]), tables, &ranks, &into)
            };
            for Basin { parent, words } in
                landmarks.par_iter().map(fill).inspect(|_| tally.add_one()).collect::<Vec<_>>()
            {
                parents.push(parent);
                words.into_iter().for_each(|(edge, word)| entries[edge as usize].push(word));
            }
        }
        entries.par_iter_mut().for_each(|own| own.sort_by_key(|word| word >> REGRET_BITS));
        let mut starts = vec![0];
        entries.iter().for_each(|own| starts.push(starts[starts.len() - 1] + own.len() as u32));
        Ok(Self { starts, parents, entries: entries.concat() })
    }
}

fn key_of(landmark: u32) -> u32 {
    landmark.wrapping_mul(KEY_FACTOR) & u32::MAX >> REGRET_BITS
}

/// The regrets of an edge's hops, three to a word, from the seconds that the way by each takes. Those of an edge that
/// has no way at all are the greatest.
pub(crate) fn regret_words(seconds: &[f32]) -> impl Iterator<Item = u32> {
    let least = seconds.iter().copied().fold(f32::MAX, f32::min);
    let code = move |own: f32| {
        if own == least { 0 } else { ((own - least) / REGRET_UNIT).sqrt().round().clamp(1.0, 15.0) as u32 }
    };
    seconds.chunks(3).map(move |three| three.iter().zip([0, 4, 8]).map(|(&own, shift)| code(own) << shift).sum())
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
    /// The landmark itself, if the basin is the whole map.
    parent: u32,
    /// The entries' words, each with its edge.
    words: Vec<(u32, u32)>,
}

/// Dijkstra's search, backwards.
fn fill_basin(landmark: u32, size: usize, tables: &Tables, ranks: &[u32], into: &[Vec<usize>]) -> Basin {
    let milliseconds = |hop: usize| {
        // Up to 6% of noise, or on a grid all cars would break ties the same way and crowd a few streets.
        let noise = ((hop as u32).wrapping_mul(0x9E37_79B9) ^ landmark).wrapping_mul(0x85EB_CA6B) >> 26;
        (tables.hops[hop].seconds * (1000 + noise) as f32) as u64
    };
    let (mut parent, mut order, mut times) = (None, Vec::new(), HashMap::default());
    let mut waiting = BinaryHeap::from([Reverse((0, landmark))]);
    while let Some(Reverse((time, edge))) = waiting.pop().filter(|_| order.len() <= size || parent.is_none()) {
        let Entry::Vacant(entry) = times.entry(edge) else { continue };
        entry.insert(time);
        order.push(edge);
        parent = parent.or((ranks[edge as usize] > ranks[landmark as usize]).then_some(edge));
        let further = into[edge as usize].iter().filter(|&&hop| !times.contains_key(&tables.hops[hop].from));
        waiting.extend(further.map(|&hop| Reverse((time + milliseconds(hop), tables.hops[hop].from))));
    }

    let (mut words, mut seconds) = (Vec::new(), Vec::new());
    for &edge in order[1..].iter().filter(|&&edge| tables.edges[edge as usize].hops.len() > 1) {
        let loss = |hop: usize| times.get(&tables.hops[hop].to).map(|time| time + milliseconds(hop) - times[&edge]);
        seconds.clear();
        seconds.extend(
            tables.edges[edge as usize]
                .hops
                .clone()
                .map(|hop| loss(hop).map_or(f32::INFINITY, |loss| loss as f32 / 1000.0)),
        );
        words.extend(regret_words(&seconds).map(|regrets| (edge, key_of(landmark) << REGRET_BITS | regrets)));
    }
    Basin { parent: parent.unwrap_or(landmark), words }
}

#[cfg(test)]
mod tests {
    use petgraph::{algo::dijkstra, graph::DiGraph};

    use super::*;
    use crate::{Network, RoadMap};

    /// The hop with no regret, as the shader looks it up. No edge of a grid has more than three.
    fn best_hop(routes: &Routes, edge: usize, mut landmark: u32) -> usize {
        let entries = &routes.entries[routes.starts[edge] as usize..routes.starts[edge + 1] as usize];
        while !entries.is_empty() {
            match entries.binary_search_by_key(&key_of(landmark), |entry| entry >> REGRET_BITS) {
                Ok(found) => return (0..3).find(|hop| entries[found] >> (4 * hop) & 15 == 0).unwrap(),
                Err(_) => landmark = routes.parents[landmark as usize],
            }
        }
        0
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
                    let hop =
                        hops[network.tables.edges[edge as usize].hops.start + best_hop(routes, edge as usize, goal)];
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
