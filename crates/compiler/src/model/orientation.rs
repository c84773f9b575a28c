use std::{borrow::Cow, ops::Sub};

use marquetry_atlas::Rect;
use marquetry_pixels::Image;

/// One of the eight ways to lay a picture down: mirrored left to right or not, and then turned clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Orientation {
    pub(crate) mirrored: bool,
    /// Quarters, from 0 to 3.
    pub(crate) turns: u8,
}

impl Orientation {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|index| Self { mirrored: index >= 4, turns: index % 4 })
    }

    pub(crate) fn then(self, next: Self) -> Self {
        let turns = if next.mirrored { 4 - self.turns } else { self.turns };
        Self { mirrored: self.mirrored != next.mirrored, turns: (turns + next.turns) % 4 }
    }

    pub(crate) fn inverse(self) -> Self {
        if self.mirrored { self } else { Self { turns: (4 - self.turns) % 4, ..self } }
    }

    pub(crate) fn size<T>(self, [width, height]: [T; 2]) -> [T; 2] {
        if self.turns.is_multiple_of(2) { [width, height] } else { [height, width] }
    }

    /// Where a point of a picture of this size goes.
    pub(crate) fn point<T: Copy + Sub<Output = T>>(self, [x, y]: [T; 2], [width, height]: [T; 2]) -> [T; 2] {
        let x = if self.mirrored { width - x } else { x };
        match self.turns {
            0 => [x, y],
            1 => [height - y, x],
            2 => [width - x, height - y],
            _ => [y, width - x],
        }
    }

    pub(crate) fn rect(self, rect: Rect, size: [f32; 2]) -> Rect {
        let [[x0, y0], [x1, y1]] = [[rect.x, rect.y], [rect.right(), rect.bottom()]].map(|p| self.point(p, size));
        Rect::new(x0.min(x1), y0.min(y1), (x1 - x0).abs(), (y1 - y0).abs())
    }

    /// Where things at the left, top, right and bottom go.
    pub(crate) fn sides<T>(self, mut sides: [T; 4]) -> [T; 4] {
        if self.mirrored {
            sides.swap(0, 2);
        }
        sides.rotate_right(self.turns.into());
        sides
    }

    pub(crate) fn image(self, image: Cow<Image>) -> Cow<Image> {
        let image = if self.mirrored { Cow::Owned(image.mirrored()) } else { image };
        if self.turns > 0 { Cow::Owned(image.turned(self.turns)) } else { image }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orientations_compose_as_they_move_points() {
        let (point, size) = ([1.0, 2.0], [7.0, 5.0]);
        for a in Orientation::all() {
            assert_eq!(a.then(a.inverse()), Orientation::default());
            for b in Orientation::all() {
                assert_eq!(a.then(b).point(point, size), b.point(a.point(point, size), a.size(size)));
            }
        }
    }
}
