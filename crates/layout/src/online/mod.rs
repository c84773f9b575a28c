//! Allocates rectangles that come and go, such as the glyphs and decals of a running game.
//!
//! ```
//! use marquetry_layout::{Size, online::Allocator};
//!
//! let mut allocator = Allocator::new(Size::new(96, 32))?;
//! let [left, middle, right] = [(); 3].map(|()| allocator.insert(Size::new(32, 32)).unwrap());
//! allocator.remove(left);
//! allocator.remove(right);
//!
//! // There is room for this only if the one in the middle steps aside.
//! let wide = Size::new(64, 32);
//! assert!(allocator.insert(wide).is_err());
//! let inserted = allocator.insert_compacting(wide, 4096)?;
//! assert_eq!(inserted.moves[0].id, middle);
//! assert_eq!(allocator.get(middle), Some(inserted.moves[0].to));
//! # Ok::<(), marquetry_layout::online::Error>(())
//! ```

mod compact;
mod holes;
mod journal;
mod tree;

use crate::Size;
use compact::Compactor;
use tree::{Content, Extent, NONE, Node, NodeId, Tree, area, weight};

/// The longest side of a layer.
pub const MAX_SIDE: u32 = 1 << 15;
/// The most layers.
pub const MAX_LAYERS: u32 = 1 << 12;
/// The most items at one time.
pub const MAX_ITEMS: u32 = 1 << 24;

/// The area that compaction may move for each unit inserted.
const MOVES_EARNED: u64 = 4;
/// Above this occupancy most trials fail, and each point gained costs several times the work.
const DENSE_ENOUGH: f64 = 0.87;

/// Why there is no place for an item, or no layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No room was found.
    #[error("there is no room; remove items or add a layer")]
    Full,
    /// An item is larger than a layer, or a layer than [`MAX_SIDE`] allows.
    #[error("{size} is larger than the limit of {limit}")]
    TooLarge {
        /// What was asked for.
        size: Size,
        /// The largest size that is possible.
        limit: Size,
    },
    /// A width or a height is 0.
    #[error("a width or a height is 0")]
    Empty,
    /// There are [`MAX_LAYERS`] already.
    #[error("there are {MAX_LAYERS} layers already, which is the limit")]
    TooManyLayers,
}

/// Names an item until it is removed, wherever it moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    slot: u32,
    generation: u32,
}

impl Id {
    /// An index for your own tables: less than the most items that there ever were at once, and used again.
    pub fn slot(self) -> u32 {
        self.slot
    }

    /// Tells apart the items that have had one slot. It is never 0.
    pub fn generation(self) -> u32 {
        self.generation
    }
}

/// Where an item lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Allocation {
    /// The layer, from 0.
    pub layer: u32,
    /// The left edge.
    pub x: u32,
    /// The top edge.
    pub y: u32,
    /// The size that was asked for.
    pub size: Size,
}

impl Allocation {
    fn of(node: &Node) -> Self {
        let ([x, y], [width, height]) = (node.corner.map(u32::from), node.extent.map(u32::from));
        Self { layer: node.layer.into(), x, y, size: Size::new(width, height) }
    }
}

/// An item that compaction moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// Which one.
    pub id: Id,
    /// Where it lay.
    pub from: Allocation,
    /// Where it lies now.
    pub to: Allocation,
}

/// A new item, and what moved to make room for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inserted {
    /// The new item.
    pub id: Id,
    /// Each item at most once. They happen at the same time, and one may land where another lay: read every source
    /// before writing any destination, or the new item.
    pub moves: Vec<Move>,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    node: NodeId,
    generation: u32,
}

/// A trial of compaction that found no room.
#[derive(Clone, Copy, Debug)]
struct Failure {
    size: Size,
    budget: u64,
    used_area: u64,
}

/// Hands out rectangles on layers of one size. The same calls always give the same places.
#[derive(Clone, Debug)]
pub struct Allocator {
    size: Size,
    layers: u32,
    tree: Tree,
    compactor: Compactor,
    slots: Vec<Slot>,
    vacant: Vec<u32>,
    used_area: u64,
    /// The area that insertions have earned and compaction has not yet moved.
    savings: u64,
    /// Forgotten when an item or a layer is added.
    last_failure: Option<Failure>,
}

impl Allocator {
    /// With one empty layer.
    pub fn new(size: Size) -> Result<Self, Error> {
        let mut tree = Tree::new();
        tree.add_layer(0, extent_within(size, Size::new(MAX_SIDE, MAX_SIDE))?);
        let compactor = Compactor::default();
        Ok(Self {
            size,
            layers: 1,
            tree,
            compactor,
            slots: Vec::new(),
            vacant: Vec::new(),
            used_area: 0,
            savings: 0,
            last_failure: None,
        })
    }

    /// Adds an empty layer after the others.
    pub fn add_layer(&mut self) -> Result<(), Error> {
        if self.layers == MAX_LAYERS {
            return Err(Error::TooManyLayers);
        }
        self.tree.add_layer(self.layers as u16, extent_within(self.size, self.size)?);
        self.layers += 1;
        self.last_failure = None;
        Ok(())
    }

    /// Places an item, and moves no other.
    pub fn insert(&mut self, size: Size) -> Result<Id, Error> {
        let (extent, slot) = (extent_within(size, self.size)?, self.next_slot()?);
        let node = self.tree.place(slot, extent, weight(extent)).ok_or(Error::Full)?;
        Ok(self.admit(node))
    }

    /// Places an item. If no hole holds it, moves others out of its way, with an area of at most `budget` in all.
    ///
    /// Whatever the budget, the area ever moved stays within four times the area ever inserted. Nothing moves once
    /// the layers are 87% full, and after an error nothing has moved.
    pub fn insert_compacting(&mut self, size: Size, budget: u64) -> Result<Inserted, Error> {
        match self.insert(size) {
            Err(Error::Full) if budget > 0 && self.is_worth_compacting(size, budget) => {}
            outcome => return outcome.map(|id| Inserted { id, moves: Vec::new() }),
        }
        let (extent, slot) = (extent_within(size, self.size)?, self.next_slot()?);
        let affordable = self.savings + MOVES_EARNED * size.area();
        self.last_failure = Some(Failure { size, budget, used_area: self.used_area });
        let settled = self.compactor.make_room(&mut self.tree, slot, extent, budget.min(affordable));
        let settled = settled.ok_or(Error::Full)?;
        for item in &settled[1..] {
            self.slots[item.slot as usize].node = item.node;
        }
        let moves: Vec<_> = self.compactor.displaced.iter().filter_map(|before| self.move_since(before)).collect();
        let moved: u64 = moves.iter().map(|moved| moved.to.size.area()).sum();
        let id = self.admit(settled[0].node);
        self.savings = (affordable - moved).min(self.size.area());
        Ok(Inserted { id, moves })
    }

    /// Frees an item's place and returns it, or `None` if the item was removed before.
    pub fn remove(&mut self, id: Id) -> Option<Allocation> {
        let allocation = self.get(id)?;
        let slot = &mut self.slots[id.slot as usize];
        self.tree.release(slot.node);
        *slot = Slot { node: NONE, generation: id.generation.checked_add(1).unwrap_or(1) };
        self.vacant.push(id.slot);
        self.used_area -= allocation.size.area();
        Some(allocation)
    }

    /// Where an item lies now, or `None` if it was removed.
    pub fn get(&self, id: Id) -> Option<Allocation> {
        let slot = self.slots.get(id.slot as usize)?;
        (slot.generation == id.generation && slot.node != NONE).then(|| Allocation::of(&self.tree.nodes[slot.node]))
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    /// Whether there is no item.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of layers.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// The share of all layers that items cover, from 0 to 1.
    pub fn occupancy(&self) -> f64 {
        self.used_area as f64 / self.capacity() as f64
    }

    fn capacity(&self) -> u64 {
        self.size.area() * u64::from(self.layers)
    }

    fn is_worth_compacting(&self, size: Size, budget: u64) -> bool {
        // A caller that evicts small items one by one for a large one would otherwise pay for a trial each time.
        let is_repeat = self.last_failure.is_some_and(|failure| {
            failure.size == size && budget <= failure.budget && failure.used_area - self.used_area < size.area() / 4
        });
        !is_repeat && self.occupancy() < DENSE_ENOUGH && size.area() <= self.capacity() - self.used_area
    }

    fn next_slot(&self) -> Result<u32, Error> {
        let slot = self.vacant.last().copied().unwrap_or(self.slots.len() as u32);
        if slot < MAX_ITEMS { Ok(slot) } else { Err(Error::Full) }
    }

    /// Gives the next slot to an item that the tree has placed.
    fn admit(&mut self, node: NodeId) -> Id {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(Slot { node, generation: 1 });
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize].node = node;
        let area = area(self.tree.nodes[node].extent);
        self.used_area += area;
        self.last_failure = None;
        self.savings = (self.savings + MOVES_EARNED * area).min(self.size.area());
        Id { slot, generation: self.slots[slot as usize].generation }
    }

    /// `None` for an item that came back to where it lay.
    fn move_since(&self, before: &Node) -> Option<Move> {
        let Content::Item { slot } = before.content else { return None };
        let id = Id { slot, generation: self.slots[slot as usize].generation };
        let (from, to) = (Allocation::of(before), self.get(id)?);
        (from != to).then_some(Move { id, from, to })
    }
}

fn extent_within(size: Size, limit: Size) -> Result<Extent, Error> {
    if size.area() == 0 {
        Err(Error::Empty)
    } else if limit.holds(size) {
        Ok([size.width as u16, size.height as u16])
    } else {
        Err(Error::TooLarge { size, limit })
    }
}
