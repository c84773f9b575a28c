//! Layers cut into strips, whose parts are cut crosswise in turn, down to items and holes.

use super::holes::Holes;
use super::journal::{Journaled, Step};

pub(super) type NodeId = u32;
pub(super) const NONE: NodeId = u32::MAX;

/// Along x and along y, so that an axis is an index.
pub(super) type Extent = [u16; 2];

pub(super) fn area([width, height]: Extent) -> u64 {
    u64::from(width) * u64::from(height)
}

/// How hard an item is to house elsewhere. It grows faster than the area, since small items find holes easily.
pub(super) fn weight(extent: Extent) -> u64 {
    let area = area(extent) as f64;
    (area * area.sqrt()) as u64
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Content {
    Hole,
    Item {
        slot: u32,
    },
    /// Two or more parts in a line along `axis`, each as thick as the strip. No two holes are neighbours.
    Strip {
        axis: u8,
        first: NodeId,
    },
    /// Not in the tree. `next` links these for reuse.
    Spare,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) content: Content,
    pub(super) layer: u16,
    pub(super) corner: Extent,
    pub(super) extent: Extent,
    /// Of all the items within.
    pub(super) weight: u64,
    parent: NodeId,
    previous: NodeId,
    pub(super) next: NodeId,
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    pub(super) nodes: Journaled<Node>,
    holes: Holes,
    spare: NodeId,
    spare_before_trial: NodeId,
}

impl Tree {
    pub(super) fn new() -> Self {
        Self { nodes: Journaled::new(Vec::new()), holes: Holes::new(), spare: NONE, spare_before_trial: NONE }
    }

    pub(super) fn apply(&mut self, step: Step) {
        self.nodes.apply(step);
        self.holes.apply(step);
        if step == Step::Undo {
            self.spare = self.spare_before_trial;
        }
        self.spare_before_trial = self.spare;
    }

    pub(super) fn add_layer(&mut self, layer: u16, extent: Extent) {
        let content = Content::Hole;
        let root = Node { content, layer, corner: [0; 2], extent, weight: 0, parent: NONE, previous: NONE, next: NONE };
        let root = self.create(root);
        self.holes.add(root, extent);
    }

    /// Puts an item in the corner of the tightest hole.
    pub(super) fn place(&mut self, slot: u32, extent: Extent, weight: u64) -> Option<NodeId> {
        let hole = self.holes.tightest(extent)?;
        self.holes.remove(hole);

        // Open a shelf in a hole that is several items tall. Otherwise cut so that the larger rest stays whole.
        let room = self.nodes[hole].extent;
        let beside = area([room[0] - extent[0], extent[1]]);
        let below = area([extent[0], room[1] - extent[1]]);
        let axis = usize::from(room[1] / 3 >= extent[1] || beside <= below);
        let band = self.cut(hole, axis, extent[axis]);
        let item = self.cut(band, 1 - axis, extent[1 - axis]);
        self.nodes[item].content = Content::Item { slot };
        self.set_weight(item, weight);
        Some(item)
    }

    /// Turns an item into a hole, and joins that with its neighbours as far up as it goes.
    pub(super) fn release(&mut self, mut id: NodeId) {
        self.set_weight(id, 0);
        while let Some(axis) = self.axis_around(id) {
            let Node { previous, next, parent, .. } = self.nodes[id];
            if self.is_hole(next) {
                self.holes.remove(next);
                self.absorb_next(id, axis);
            }
            if self.is_hole(previous) {
                self.holes.remove(previous);
                self.absorb_next(previous, axis);
                id = previous;
            }
            if self.nodes[id].previous != NONE || self.nodes[id].next != NONE {
                break;
            }
            self.discard(id);
            id = parent;
        }
        self.nodes[id].content = Content::Hole;
        self.holes.add(id, self.nodes[id].extent);
    }

    pub(super) fn set_weight(&mut self, mut id: NodeId, weight: u64) {
        let old = self.nodes[id].weight;
        while id != NONE {
            let node = &mut self.nodes[id];
            node.weight = node.weight - old + weight;
            id = node.parent;
        }
    }

    /// Keeps the first `length` of an unfiled hole, and files the rest as a hole of its own.
    fn cut(&mut self, mut id: NodeId, axis: usize, length: u16) -> NodeId {
        if self.nodes[id].extent[axis] == length {
            return id;
        }
        if self.axis_around(id) != Some(axis) {
            let first = self.create(Node { parent: id, previous: NONE, next: NONE, ..self.nodes[id] });
            self.nodes[id].content = Content::Strip { axis: axis as u8, first };
            id = first;
        }
        let mut rest = Node { previous: id, ..self.nodes[id] };
        rest.corner[axis] += length;
        rest.extent[axis] -= length;
        let rest_id = self.create(rest);
        self.holes.add(rest_id, rest.extent);
        self.nodes[id].extent[axis] = length;
        self.link(id, rest_id);
        self.link(rest_id, rest.next);
        id
    }

    fn absorb_next(&mut self, id: NodeId, axis: usize) {
        let absorbed = self.nodes[id].next;
        let Node { extent, next, .. } = self.nodes[absorbed];
        self.nodes[id].extent[axis] += extent[axis];
        self.link(id, next);
        self.discard(absorbed);
    }

    fn link(&mut self, id: NodeId, next: NodeId) {
        self.nodes[id].next = next;
        if next != NONE {
            self.nodes[next].previous = id;
        }
    }

    /// The axis of the strip that a node is a part of.
    fn axis_around(&self, id: NodeId) -> Option<usize> {
        let parent = self.nodes[id].parent;
        match (parent != NONE).then(|| self.nodes[parent].content) {
            Some(Content::Strip { axis, .. }) => Some(axis.into()),
            _ => None,
        }
    }

    fn is_hole(&self, id: NodeId) -> bool {
        id != NONE && self.nodes[id].content == Content::Hole
    }

    fn create(&mut self, node: Node) -> NodeId {
        if self.spare == NONE {
            return self.nodes.push(node);
        }
        let id = self.spare;
        self.spare = std::mem::replace(&mut self.nodes[id], node).next;
        id
    }

    fn discard(&mut self, id: NodeId) {
        let node = &mut self.nodes[id];
        (node.content, node.next) = (Content::Spare, self.spare);
        self.spare = id;
    }
}
