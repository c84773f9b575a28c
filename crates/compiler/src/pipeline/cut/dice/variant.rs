use std::borrow::Cow;

use marquetry_pixels::{Image, Rgba};

use super::{
    area::{Area, Shift},
    transform::Transform,
};
use crate::model::{CHUNK_SIDE, COLOR, Chunk, ChunkedPicture};

/// A distinct picture with its fringe, on the grid of joints. Joint `x, y` depends on the pixels at `x..=x + 1` and
/// `y..=y + 1`, and is visible if any of them is. Only the colour is read, which may stand for all maps.
#[derive(Clone, Copy)]
pub(super) struct Variant<'a> {
    pub(super) picture: &'a ChunkedPicture,
    pub(super) origin: Shift,
    /// How many sprites show it.
    pub(super) sprites: u32,
    /// If it is above 1, each pixel of the picture is the number of a [tile](super::tiles) of this side.
    pub(super) tile_side: u32,
}

/// The bit that is set in the number of a tile with more than one colour.
pub(super) const PATTERNED: u32 = 1 << 31;

/// A pixel as one number, which is 0 if it is clear.
pub(super) fn value(pixel: &Rgba) -> u32 {
    u32::from_le_bytes(*pixel)
}

impl<'a> Variant<'a> {
    /// All of its joints.
    pub(super) fn area(self) -> Area {
        let rect = self.picture.rect();
        Area::new(0..rect.width as i32 - 1, 0..rect.height as i32 - 1).shifted(self.origin)
    }

    /// The value of a pixel, which is 0 outside the picture.
    #[inline]
    pub(super) fn at(self, [x, y]: [i32; 2]) -> u32 {
        self.picture.chunk_at([x - self.origin[0], y - self.origin[1]]).map_or(0, |(chunk, [x, y])| {
            value(&chunk.picture.color.pixel(x.wrapping_sub(chunk.bounds.x), y.wrapping_sub(chunk.bounds.y)))
        })
    }

    /// The corner and size, in the picture, of the pixels on which these joints depend.
    pub(super) fn window(self, area: Area) -> ([i32; 2], [u32; 2]) {
        ([area.left - self.origin[0], area.top - self.origin[1]], [area.width() as u32 + 1, area.height() as u32 + 1])
    }

    pub(super) fn pixels(self, area: Area) -> Image {
        let (corner, size) = self.window(area);
        self.picture.crop_map(COLOR, corner, size)
    }

    /// The pixels that another variant would get for these of its joints, by copying this one through `transform`.
    pub(super) fn pixels_for(self, area: Area, transform: Transform) -> Image {
        transform.orientation.inverse().image(Cow::Owned(self.pixels(transform.area(area)))).into_owned()
    }

    /// For each square of its chunks, the area whose pixels are that square's, and the chunk.
    pub(super) fn squares(self) -> impl Iterator<Item = (Area, Option<&'a Chunk>)> {
        let square = Area::new(0..CHUNK_SIDE as i32 - 1, 0..CHUNK_SIDE as i32 - 1).shifted(self.origin);
        self.picture.squares().map(move |(corner, chunk)| (square.shifted(corner), chunk))
    }

    /// Whether it has this very chunk in this square.
    pub(super) fn has_chunk(self, square: Area, chunk: &Chunk) -> bool {
        let first = [square.left + chunk.bounds.x as i32, square.top + chunk.bounds.y as i32];
        let own = self.picture.chunk_at([first[0] - self.origin[0], first[1] - self.origin[1]]);
        own.is_some_and(|(own, within)| own.digest == chunk.digest && within == [chunk.bounds.x, chunk.bounds.y])
    }

    /// Whether joints that are equal across, down or both may be drawn by stretching those that have this value. A tile
    /// can be stretched only if it is one colour.
    pub(super) fn can_stretch(self, axes: [bool; 2], value: u32) -> bool {
        self.tile_side == 1 || axes == [true; 2] && value & PATTERNED == 0
    }

    pub(super) fn shows_anything_in(self, area: Area) -> bool {
        !area.is_empty() && (self.at([area.left, area.top]) != 0 || !self.visible_part(area).is_empty())
    }

    /// The smallest area round the visible joints of `area`.
    pub(super) fn visible_part(self, area: Area) -> Area {
        if area.is_empty() {
            return Area::default();
        }
        if self.at([area.left, area.top]) != 0 && self.at([area.right, area.bottom]) != 0 {
            return area;
        }
        let (corner, size) = self.window(area);
        let used = self.picture.used_in(corner, size);
        let joints = Area::new(used.x as i32 - 1..used.right() as i32, used.y as i32 - 1..used.bottom() as i32);
        if used.is_empty() { Area::default() } else { joints.shifted([area.left, area.top]).intersection(area) }
    }
}
