//! The rectangles into which a variant is cut.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::area::Area;

/// A rectangle that is not cut further. The leaves of a variant cover it without overlap.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Leaf {
    pub(super) area: Area,
    /// The smallest area round its visible joints. For a copy it may be larger.
    pub(super) visible: Area,
    pub(super) fill: Fill,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Fill {
    /// Stored as far as it is visible, which may be nowhere.
    New,
    /// Its columns are all equal, or its rows, or both, and only one joint of each such axis is stored.
    Stretched([bool; 2]),
    /// Drawn by the quads of this match.
    Copy(usize),
}

impl Fill {
    /// What a leaf that is visible in this area costs, in texels. `price` is that of a quad.
    pub(super) fn cost(self, visible: Area, price: f32) -> f32 {
        let side = |joints: i32, is_stretched: bool| if is_stretched { 2.0 } else { (joints + 1) as f32 };
        match self {
            _ if visible.is_empty() => 0.0,
            Self::Copy(_) | Self::Stretched([true, true]) => price,
            Self::Stretched([across, down]) => price + side(visible.width(), across) * side(visible.height(), down),
            Self::New => price + side(visible.width(), false) * side(visible.height(), false),
        }
    }
}

impl Leaf {
    pub(super) fn cost(self, price: f32) -> f32 {
        self.fill.cost(self.visible, price)
    }

    pub(super) fn transposed(self) -> Self {
        let fill =
            if let Fill::Stretched([across, down]) = self.fill { Fill::Stretched([down, across]) } else { self.fill };
        Self { area: self.area.transposed(), visible: self.visible.transposed(), fill }
    }
}

/// Joins leaves side by side where that is cheaper: the search cannot span a round position with fine ends.
pub(super) fn merge(mut leaves: Vec<Leaf>, price: f32) -> Vec<Leaf> {
    for _ in 0..2 {
        leaves.sort_unstable_by_key(|leaf| (leaf.area.left, leaf.area.top));
        let mut merged: Vec<Leaf> = Vec::new();
        let mut by_right_edge = HashMap::default();
        for leaf in leaves {
            let Area { left, top, right, bottom } = leaf.area;
            let joined = by_right_edge.get(&(left, top, bottom)).and_then(|&index: &usize| {
                let other: Leaf = merged[index];
                let fill = match (other.fill, leaf.fill) {
                    (Fill::Stretched(a), Fill::Stretched(b)) if a[0] && b[0] || a[1] && b[1] => {
                        Fill::Stretched([a[0] && b[0], a[1] && b[1]])
                    }
                    (Fill::Copy(a), Fill::Copy(b)) if a == b => leaf.fill,
                    (Fill::New, Fill::New) if other.visible.is_empty() == leaf.visible.is_empty() => Fill::New,
                    _ => return None,
                };
                let both = Leaf { area: other.area.union(leaf.area), visible: other.visible.union(leaf.visible), fill };
                (both.cost(price) <= other.cost(price) + leaf.cost(price)).then_some((index, both))
            });
            let index = joined.map_or(merged.len(), |(index, _)| index);
            match joined {
                Some((_, both)) => merged[index] = both,
                None => merged.push(leaf),
            }
            by_right_edge.insert((right, top, bottom), index);
        }
        leaves = merged.into_iter().map(Leaf::transposed).collect();
    }
    leaves
}
