use super::area::{Area, Shift};
use crate::model::Orientation;

/// From the pixels of one variant to those of another: mirrored and turned about zero, and then shifted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Transform {
    pub(super) orientation: Orientation,
    pub(super) shift: Shift,
}

impl Transform {
    pub(super) fn shifting(shift: Shift) -> Self {
        Self { shift, ..Self::default() }
    }

    /// The one with this orientation that takes `from` to `to`. It must give the first the shape of the second.
    pub(super) fn between(from: Area, to: Area, orientation: Orientation) -> Self {
        let turned = Self { orientation, shift: [0; 2] }.area(from);
        Self { orientation, shift: [to.left - turned.left, to.top - turned.top] }
    }

    #[inline]
    pub(super) fn point(self, point: [i32; 2]) -> [i32; 2] {
        let [x, y] = self.orientation.point(point, [0; 2]);
        [x + self.shift[0], y + self.shift[1]]
    }

    /// An area's edges run through the centres of pixels, so they move as pixels do.
    pub(super) fn area(self, area: Area) -> Area {
        let ([x0, y0], [x1, y1]) = (self.point([area.left, area.top]), self.point([area.right, area.bottom]));
        Area::new(x0.min(x1)..x0.max(x1), y0.min(y1)..y0.max(y1))
    }

    pub(super) fn then(self, next: Self) -> Self {
        Self { orientation: self.orientation.then(next.orientation), shift: next.point(self.shift) }
    }

    pub(super) fn inverse(self) -> Self {
        let orientation = self.orientation.inverse();
        Self { orientation, shift: orientation.point(self.shift, [0; 2]).map(|along| -along) }
    }

    /// Whether it takes all inside the area to a place that comes earlier in reading order. A variant copies from itself
    /// only so, which keeps copies of copies from going round in a circle.
    pub(super) fn leads_back(self, area: Area) -> bool {
        let step = |[x, y]: [i32; 2]| {
            let [to_x, to_y] = self.point([x, y]);
            (to_y - y, to_x - x)
        };
        let steps =
            [[area.left, area.top], [area.right, area.top], [area.left, area.bottom], [area.right, area.bottom]]
                .map(step);
        steps.iter().all(|&step| step <= (0, 0)) && steps.iter().any(|&step| step < (0, 0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transforms_compose_and_undo_as_they_move_points() {
        let all =
            || Orientation::all().zip(3..).map(|(orientation, n)| Transform { orientation, shift: [n, 2 - n * n] });
        for a in all() {
            assert_eq!(a.then(a.inverse()), Transform::default());
            assert!(all().all(|b| a.then(b).point([5, -7]) == b.point(a.point([5, -7]))));
        }
    }

    #[test]
    fn only_the_right_half_of_a_mirrored_picture_leads_back() {
        let whole = Area::new(0..10, 0..4);
        let mirror = Transform::between(whole, whole, Orientation { mirrored: true, turns: 0 });
        assert_eq!(
            [0..5, 4..10, 5..10].map(|columns| mirror.leads_back(Area::new(columns, 0..4))),
            [false, false, true]
        );
    }
}
