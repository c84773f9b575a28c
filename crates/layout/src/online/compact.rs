//! Makes room for an item by displacing lighter ones, which find holes or displace others in turn.

use std::collections::BinaryHeap;

use super::journal::Step;
use super::tree::{Content, Extent, NONE, Node, NodeId, Tree, area, weight};

/// The weight of an item that has found its place in this trial: more than any run of unsettled ones.
const SETTLED: u64 = 1 << 48;
/// After so many steps, a search is content with any run lighter than its item.
const SEARCH_STEPS: u32 = 500;
/// The steps that a trial may take, besides one look at the whole tree.
const TRIAL_STEPS: u32 = 1 << 20;
/// The most items that one trial displaces.
const MAX_DISPLACED: usize = 1 << 15;

/// An item with no place. The heaviest is the greatest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Homeless {
    weight: u64,
    slot: u32,
    extent: Extent,
}

/// Where an item lies after a trial.
pub(super) struct Settled {
    pub(super) slot: u32,
    pub(super) node: NodeId,
}

/// Neighbouring parts of one strip.
#[derive(Clone, Copy)]
struct Run {
    first: NodeId,
    /// The part after the last.
    end: NodeId,
    weight: u64,
}

/// What compaction remembers between trials.
#[derive(Clone, Debug, Default)]
pub(super) struct Compactor {
    /// Where the last search stopped. A large tree is searched a piece at a time.
    cursor: NodeId,
    steps_left: u32,
    /// The items that the last trial displaced, as they lay before it.
    pub(super) displaced: Vec<Node>,
}

impl Compactor {
    /// Places a new item, displacing at most `budget` of area. It comes first in the result. On failure the tree
    /// is as it was.
    pub(super) fn make_room(
        &mut self,
        tree: &mut Tree,
        slot: u32,
        extent: Extent,
        budget: u64,
    ) -> Option<Vec<Settled>> {
        tree.apply(Step::Begin);
        let settled = self.try_to_settle(tree, Homeless { weight: weight(extent), slot, extent }, budget);
        tree.apply(if settled.is_some() { Step::Keep } else { Step::Undo });
        for item in settled.iter().flatten() {
            tree.set_weight(item.node, weight(tree.nodes[item.node].extent));
        }
        settled
    }

    fn try_to_settle(&mut self, tree: &mut Tree, newcomer: Homeless, mut budget: u64) -> Option<Vec<Settled>> {
        let mut homeless = BinaryHeap::from([newcomer]);
        let mut settled = Vec::new();
        self.displaced.clear();
        self.steps_left = TRIAL_STEPS + 3 * tree.nodes.len();
        while let Some(Homeless { slot, extent, .. }) = homeless.pop() {
            let mut node = tree.place(slot, extent, SETTLED);
            if node.is_none() {
                let run = self.lightest_run(tree, extent)?;
                for (id, item) in items_in(tree, run) {
                    budget = budget.checked_sub(area(item.extent))?;
                    self.displaced.push(tree.nodes[id]);
                    tree.release(id);
                    homeless.push(item);
                }
                node = tree.place(slot, extent, SETTLED);
            }
            if self.displaced.len() > MAX_DISPLACED {
                return None;
            }
            settled.push(Settled { slot, node: node? });
        }
        Some(settled)
    }

    /// The run that holds `extent` and is easiest to clear, among those that a bounded search meets.
    fn lightest_run(&mut self, tree: &Tree, extent: Extent) -> Option<Run> {
        let mut lightest = Run { first: NONE, end: NONE, weight: SETTLED };
        let mut steps = 0;
        let own_weight = weight(extent);
        for _ in 0..tree.nodes.len() {
            if steps > SEARCH_STEPS && lightest.weight < own_weight {
                break;
            }
            self.cursor = if self.cursor + 1 < tree.nodes.len() { self.cursor + 1 } else { 0 };
            steps += 1;
            let strip = &tree.nodes[self.cursor];
            let Content::Strip { axis, first } = strip.content else { continue };
            if strip.extent[0] < extent[0] || strip.extent[1] < extent[1] {
                continue;
            }

            // Slide a window just long enough for the item along the strip.
            let axis = usize::from(axis);
            let (mut run, mut length) = (Run { first, end: first, weight: 0 }, 0);
            while length >= extent[axis] || run.end != NONE {
                steps += 1;
                if length < extent[axis] {
                    let part = &tree.nodes[run.end];
                    length += part.extent[axis];
                    run = Run { end: part.next, weight: run.weight + part.weight, ..run };
                } else {
                    if run.weight < lightest.weight {
                        lightest = run;
                    }
                    let part = &tree.nodes[run.first];
                    length -= part.extent[axis];
                    run = Run { first: part.next, weight: run.weight - part.weight, ..run };
                }
            }
        }
        self.steps_left = self.steps_left.checked_sub(steps)?;
        (lightest.first != NONE).then_some(lightest)
    }
}

fn items_in(tree: &Tree, run: Run) -> Vec<(NodeId, Homeless)> {
    let mut items = Vec::new();
    let mut unvisited = vec![run.first];
    while let Some(id) = unvisited.pop() {
        let Node { content, extent, weight, next, .. } = tree.nodes[id];
        if next != NONE && next != run.end {
            unvisited.push(next);
        }
        match content {
            Content::Item { slot } => items.push((id, Homeless { weight, slot, extent })),
            Content::Strip { first, .. } => unvisited.push(first),
            Content::Hole | Content::Spare => {}
        }
    }
    items
}
