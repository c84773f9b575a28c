//! What nesting takes: a box, and what the sprite does with each of its texels.

use super::bitmap::Bitmap;
use crate::{Item, Size};

/// What a shape does with one texel of its box.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cover {
    /// Never drawn, so that anything may lie there.
    Clear,
    /// Transparent, but the mesh draws it. It may overlap such texels of other shapes.
    Drawn,
    /// Visible, and so drawn too.
    Shown,
}

/// A shape to nest.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Shape {
    /// Keeps the shape from being turned or mirrored, whatever the options say.
    pub upright: bool,
    /// Shapes of one group share a page.
    pub group: Option<u32>,
    pub(super) drawn: Bitmap,
    pub(super) shown: Bitmap,
}

impl Shape {
    /// A shape that may lie any way round and on any page. `cover` is asked for each `x`, `y`, row by row.
    pub fn from_fn(size: Size, mut cover: impl FnMut(u32, u32) -> Cover) -> Self {
        let mut drawn = Bitmap::new(size.width as usize, size.height as usize);
        let mut shown = drawn.clone();
        for y in 0..size.height {
            for x in 0..size.width {
                let cover = cover(x, y);
                if cover != Cover::Clear {
                    drawn.set(x as usize, y as usize);
                }
                if cover == Cover::Shown {
                    shown.set(x as usize, y as usize);
                }
            }
        }
        Self { upright: false, group: None, drawn, shown }
    }

    /// The size of its box.
    pub fn size(&self) -> Size {
        self.drawn.size()
    }

    pub(super) fn item(&self) -> Item {
        Item { size: self.size(), upright: self.upright, group: self.group }
    }
}
