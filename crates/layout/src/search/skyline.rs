//! The outline of what has been placed. In this module's words a page fills from the floor up, so "low" is small y.

use crate::Size;
use crate::sheet::Rect;

/// Beyond this many ledges the lowest gap is given up, which keeps the time linear.
const MAX_LEDGES: usize = 8192;

/// A level stretch of the outline, from `x` to the next ledge.
#[derive(Debug, Clone, Copy)]
struct Ledge {
    x: u32,
    y: u32,
}

/// A ledge between two higher ones.
#[derive(Debug, Clone, Copy)]
pub(super) struct Gap {
    index: u32,
    x: u32,
    y: u32,
    /// The ledge's width, and the height from it to the ceiling.
    pub room: Size,
    /// How far the walls rise. The frame's sides rise to the ceiling.
    left: u32,
    right: u32,
}

impl Gap {
    pub(super) fn high_wall(&self) -> u32 {
        self.left.max(self.right)
    }

    pub(super) fn low_wall(&self) -> u32 {
        self.left.min(self.right)
    }

    /// Where a part goes: beside a wall that it is level with, or else beside the higher one.
    pub(super) fn seat(&self, size: Size) -> Rect {
        let at_left = size.height == self.left || (size.height != self.right && self.left >= self.right);
        Rect::new(if at_left { self.x } else { self.x + self.room.width - size.width }, self.y, size)
    }

    /// What is lost when nothing fits and the gap is filled up to its lower wall.
    pub(super) fn filler(&self) -> Size {
        Size::new(self.room.width, self.low_wall())
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Skyline {
    /// Begins and ends with the frame's sides, as ledges of no width that are higher than the ceiling.
    ledges: Vec<Ledge>,
    ceiling: u32,
}

impl Skyline {
    pub(super) fn reset(&mut self, frame: Size) {
        self.ledges.clear();
        self.ledges.extend([Ledge { x: 0, y: u32::MAX }, Ledge { x: 0, y: 0 }, Ledge { x: frame.width, y: u32::MAX }]);
        self.ceiling = frame.height;
    }

    pub(super) fn len(&self) -> usize {
        self.ledges.len()
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.ledges.len() > MAX_LEDGES
    }

    /// The lowest gap, unless the frame is full.
    pub(super) fn lowest(&self) -> Option<Gap> {
        let key = |(index, ledge): (usize, &Ledge)| u64::from(ledge.y) << 32 | index as u64;
        let index = self.ledges.iter().enumerate().map(key).min()? as u32;
        let [left, Ledge { x, y }, right] = *self.ledges[index as usize - 1..].first_chunk()?;
        let rise = |wall: Ledge| wall.y.min(self.ceiling) - y;
        let room = Size::new(right.x - x, self.ceiling - y);
        (y < self.ceiling).then(|| Gap { index, x, y, room, left: rise(left), right: rise(right) })
    }

    /// Raises the outline over something of `size` at its seat in `gap`.
    pub(super) fn place(&mut self, gap: &Gap, size: Size) {
        let (index, rect) = (gap.index as usize, gap.seat(size));
        let top = rect.bottom();
        let (joins_left, joins_right) = (self.ledges[index - 1].y == top, self.ledges[index + 1].y == top);
        if size.width == gap.room.width {
            self.ledges[index].y = top;
            if joins_right {
                self.ledges.remove(index + 1);
            }
            if joins_left {
                self.ledges.remove(index);
            }
        } else if rect.x == gap.x {
            self.ledges[index].x = rect.right();
            if !joins_left {
                self.ledges.insert(index, Ledge { x: rect.x, y: top });
            }
        } else if joins_right {
            self.ledges[index + 1].x = rect.x;
        } else {
            self.ledges.insert(index + 1, Ledge { x: rect.x, y: top });
        }
    }
}
