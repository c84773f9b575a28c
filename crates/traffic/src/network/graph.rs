//! Strongly connected parts.

use petgraph::{algo::kosaraju_scc, graph::DiGraph};

/// For each vertex, a number that it shares with all that it can reach and be reached from.
pub(crate) fn components(vertices: usize, arcs: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut graph = DiGraph::<(), (), usize>::default();
    (0..vertices).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(arcs);
    let mut numbers = vec![0; vertices];
    for (number, component) in kosaraju_scc(&graph).into_iter().enumerate() {
        component.into_iter().for_each(|vertex| numbers[vertex.index()] = number);
    }
    numbers
}

/// Whether each vertex is in the heaviest part that has an arc within it.
pub(crate) fn largest_component(weights: &[f64], arcs: impl Iterator<Item = (usize, usize)> + Clone) -> Vec<bool> {
    let numbers = components(weights.len(), arcs.clone());
    let mut totals = vec![0.0; weights.len()];
    numbers.iter().zip(weights).for_each(|(&number, weight)| totals[number] += weight);
    let cyclic = arcs.filter(|&(from, to)| numbers[from] == numbers[to]).map(|(from, _)| numbers[from]);
    let heaviest = cyclic.max_by(|&a, &b| f64::total_cmp(&totals[a], &totals[b]));
    numbers.into_iter().map(|number| Some(number) == heaviest).collect()
}
