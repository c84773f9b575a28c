use crate::UserData;
use crate::error::Cause;
use crate::reader::Reader;

const NINE_PATCH: u32 = 1;
const PIVOT: u32 = 2;

/// A named rectangle, which may change from frame to frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Slice {
    /// Names need not be unique.
    pub name: String,
    /// What the artist attached to it.
    pub user_data: UserData,
    /// With the frames where they take effect, in order.
    keys: Vec<(usize, SliceKey)>,
}

/// A slice in one frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SliceKey {
    /// On the canvas, though it may reach outside.
    pub bounds: Rect,
    /// The part of a nine-patch that stretches, from the slice's corner.
    pub center: Option<Rect>,
    /// From the slice's corner. It may lie outside the slice.
    pub pivot: Option<[i32; 2]>,
}

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The left edge.
    pub x: i32,
    /// The top edge.
    pub y: i32,
    /// The extent to the right.
    pub width: u32,
    /// The extent downward.
    pub height: u32,
}

impl Slice {
    /// The key in force, or `None` before the first key and while the slice is switched off.
    pub fn key_at(&self, frame: usize) -> Option<&SliceKey> {
        let begun = self.keys.partition_point(|&(from, _)| from <= frame);
        self.keys[..begun].last().map(|(_, key)| key).filter(|key| key.bounds.has_area())
    }

    pub(crate) fn read(chunk: &mut Reader) -> Result<Self, Cause> {
        let (count, flags) = (chunk.u32()?, chunk.u32()?);
        chunk.skip(4)?;
        let name = chunk.string()?;
        let mut keys = Vec::new();
        for _ in 0..count {
            let from = chunk.u32()? as usize;
            let bounds = Rect::read(chunk)?;
            // If any key has a centre, the others store an empty one.
            let center = chunk.read_if(flags & NINE_PATCH != 0, Rect::read)?.filter(Rect::has_area);
            let pivot = chunk.read_if(flags & PIVOT != 0, |chunk| Ok([chunk.i32()?, chunk.i32()?]))?;
            keys.push((from, SliceKey { bounds, center, pivot }));
        }
        keys.sort_by_key(|&(from, _)| from);
        Ok(Self { name, user_data: UserData::default(), keys })
    }

    pub(crate) fn read_all(chunk: &mut Reader) -> Result<Vec<Self>, Cause> {
        let count = chunk.u32()?;
        chunk.skip(8)?;
        (0..count).map(|_| Self::read(chunk)).collect()
    }
}

impl Rect {
    fn read(chunk: &mut Reader) -> Result<Self, Cause> {
        Ok(Self { x: chunk.i32()?, y: chunk.i32()?, width: chunk.u32()?, height: chunk.u32()? })
    }

    fn has_area(&self) -> bool {
        self.width > 0 && self.height > 0
    }
}
