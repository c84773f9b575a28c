//! The height of the ground at each node, from the tag `ele`.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::read::Way;

/// The heights of the ways' nodes, if at least half have one. The others take that of the nearest along the ways.
///
/// Most maps give heights only to a few peaks and passes, which would be spikes in a flat town.
pub(super) fn complete(ways: &[Way], stated: &HashMap<i64, f32>) -> Option<HashMap<i64, f32>> {
    let nodes = || ways.iter().flat_map(|way| &way.nodes).copied();
    let mut waiting: VecDeque<i64> = nodes().filter(|node| stated.contains_key(node)).collect();
    if waiting.is_empty() || 2 * waiting.len() < nodes().count() {
        return None;
    }
    let mut neighbours: HashMap<i64, Vec<i64>> = HashMap::default();
    for &[a, b] in ways.iter().flat_map(|way| way.nodes.array_windows()) {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let mut heights = stated.clone();
    while let Some(node) = waiting.pop_front() {
        for next in neighbours.remove(&node).unwrap_or_default() {
            if !heights.contains_key(&next) {
                heights.insert(next, heights[&node]);
                waiting.push_back(next);
            }
        }
    }
    Some(heights)
}
