//! Pictures in square *chunks* on their canvas's grid, with each distinct chunk kept once.
//!
//! The variants of a character then take the memory of one picture and its changes, and what they share at the same
//! place is known without comparing pixels.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use foldhash::HashMap;
use marquetry_pixels::{CLEAR, Image, Rect};

use super::{Digest, Maps, Picture, digest, locked};

pub(crate) const CHUNK_SIDE: u32 = 32;

pub(crate) struct Chunk {
    /// The part of the square that holds anything.
    pub(crate) bounds: Rect,
    /// The pixels of that part.
    pub(crate) picture: Picture,
    pub(crate) digest: Digest,
}

#[derive(Clone)]
pub(crate) struct ChunkedPicture {
    rect: Rect,
    /// Where the picture begins within its first chunk.
    phase: [u32; 2],
    across: u32,
    /// Row by row. `None` where all is clear.
    chunks: Vec<Option<Arc<Chunk>>>,
    maps: Maps<()>,
    /// Equal for equal pictures, wherever on a canvas they lie.
    pub(crate) digest: Digest,
}

/// Keeps one copy of each distinct chunk.
#[derive(Default)]
pub(crate) struct ChunkPool {
    by_digest: Mutex<HashMap<Digest, Arc<Chunk>>>,
    pixels: AtomicU64,
}

impl ChunkPool {
    /// The picture, which lies at `origin` on the grid.
    pub(crate) fn chunked(&self, picture: &Picture, origin: [u32; 2]) -> ChunkedPicture {
        let (rect, phase) = (picture.rect(), origin.map(|at| at % CHUNK_SIDE));
        let [across, down] = [rect.width + phase[0], rect.height + phase[1]].map(|end| end.div_ceil(CHUNK_SIDE));
        let chunk = |index: u32| {
            let square = Rect::new(index % across * CHUNK_SIDE, index / across * CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE);
            let covered = square.intersection(Rect { x: phase[0], y: phase[1], ..rect });
            let covered = Rect { x: covered.x - phase[0], y: covered.y - phase[1], ..covered };
            let used = picture.iter().map(|(_, image)| used_part(image, covered)).fold(Rect::default(), Rect::union);
            let bounds = || Rect { x: used.x + phase[0] - square.x, y: used.y + phase[1] - square.y, ..used };
            (!used.is_empty()).then(|| self.intern(bounds(), picture.each(|_, image| image.crop(used))))
        };
        let chunks = (0..across * down).map(chunk).collect();
        ChunkedPicture { rect, phase, across, chunks, maps: picture.each(|_, _| ()), digest: digest(picture) }
    }

    fn intern(&self, bounds: Rect, picture: Picture) -> Arc<Chunk> {
        let digest = digest(&(bounds, &picture));
        let mut by_digest = locked(&self.by_digest);
        let chunk = by_digest.entry(digest).or_insert_with(|| {
            self.pixels.fetch_add(bounds.area() * picture.iter().count() as u64, Relaxed);
            Arc::new(Chunk { bounds, picture, digest })
        });
        chunk.clone()
    }

    /// The pixels of all maps of the distinct chunks so far.
    pub(crate) fn pixels(&self) -> u64 {
        self.pixels.load(Relaxed)
    }

    /// Lets go of the chunks, so that each is freed with the last picture that has it.
    pub(crate) fn release(&self) {
        *locked(&self.by_digest) = HashMap::default();
    }
}

/// The smallest rectangle round those pixels of `part` that are not all zero.
fn used_part(image: &Image, part: Rect) -> Rect {
    let of_row = |y: u32| {
        let row = &image.row(y)[part.x as usize..part.right() as usize];
        let (first, last) = (row.iter().position(|&it| it != CLEAR)?, row.iter().rposition(|&it| it != CLEAR)?);
        Some(Rect::new(part.x + first as u32, y, (last + 1 - first) as u32, 1))
    };
    let is_used = |x: u32, y: u32| image.pixel(x, y) != CLEAR;
    if part.is_empty() || is_used(part.x, part.y) && is_used(part.right() - 1, part.bottom() - 1) {
        return part;
    }
    (part.y..part.bottom()).filter_map(of_row).fold(Rect::default(), Rect::union)
}

impl ChunkedPicture {
    pub(crate) fn rect(&self) -> Rect {
        self.rect
    }

    pub(crate) fn further_maps(&self) -> Vec<&String> {
        self.maps.further.keys().collect()
    }

    /// The chunk that has this pixel, and where in the chunk the pixel is.
    #[inline]
    pub(crate) fn chunk_at(&self, [x, y]: [i32; 2]) -> Option<(&Chunk, [u32; 2])> {
        let is_inside = (x as u32) < self.rect.width && (y as u32) < self.rect.height;
        let [x, y] = is_inside.then(|| [x as u32 + self.phase[0], y as u32 + self.phase[1]])?;
        let chunk = self.chunks[(y / CHUNK_SIDE * self.across + x / CHUNK_SIDE) as usize].as_deref()?;
        Some((chunk, [x % CHUNK_SIDE, y % CHUNK_SIDE]))
    }

    /// The corner of each square, which may lie before the picture's, with its chunk.
    pub(crate) fn squares(&self) -> impl Iterator<Item = ([i32; 2], Option<&Chunk>)> {
        let corner = |index: u32| {
            let place = [index % self.across, index / self.across];
            [0, 1].map(|axis| (place[axis] * CHUNK_SIDE) as i32 - self.phase[axis] as i32)
        };
        (0..).zip(&self.chunks).map(move |(index, chunk)| (corner(index), chunk.as_deref()))
    }

    /// The chunks that reach into a part, each with where its picture begins in that part, which may be before it.
    fn chunks_in(&self, corner: [i32; 2], size: [u32; 2]) -> impl Iterator<Item = (&Chunk, [i32; 2])> {
        let (start, side) = ([0, 1].map(|axis| corner[axis] + self.phase[axis] as i32), CHUNK_SIDE as i32);
        let counts = [self.across, (self.rect.height + self.phase[1]).div_ceil(CHUNK_SIDE)];
        let [columns, rows] = [0, 1].map(|axis| {
            (start[axis] / side).max(0)..((start[axis] + size[axis] as i32 + side - 1) / side).min(counts[axis] as i32)
        });
        rows.flat_map(move |row| columns.clone().map(move |column| (column, row))).filter_map(move |(column, row)| {
            let chunk = self.chunks[row as usize * self.across as usize + column as usize].as_deref()?;
            Some((
                chunk,
                [column * side + chunk.bounds.x as i32 - start[0], row * side + chunk.bounds.y as i32 - start[1]],
            ))
        })
    }

    /// The smallest rectangle round the colour that a part holds, from the part's corner.
    pub(crate) fn used_in(&self, corner: [i32; 2], size: [u32; 2]) -> Rect {
        self.chunks_in(corner, size).fold(Rect::default(), |used, (chunk, [x, y])| {
            let ([skipped_x, skipped_y], [x, y]) =
                ([-x, -y].map(|it| it.max(0) as u32), [x, y].map(|it| it.max(0) as u32));
            let wanted = Rect::new(skipped_x, skipped_y, size[0].saturating_sub(x), size[1].saturating_sub(y));
            let own = used_part(&chunk.picture.color, wanted.intersection(chunk.picture.rect()));
            if own.is_empty() {
                used
            } else {
                used.union(Rect { x: own.x - skipped_x + x, y: own.y - skipped_y + y, ..own })
            }
        })
    }

    /// A copy of a part of one map, which is clear where it leaves the picture on any side.
    pub(crate) fn crop_map(&self, map: &str, corner: [i32; 2], size: [u32; 2]) -> Image {
        let mut part = Image::new(size[0], size[1]);
        for (chunk, [x, y]) in self.chunks_in(corner, size) {
            let Some(image) = chunk.picture.get(map) else { continue };
            let from = Rect::new((-x).max(0) as u32, (-y).max(0) as u32, CHUNK_SIDE, CHUNK_SIDE);
            part.copy_from(x.max(0) as u32, y.max(0) as u32, image, from);
        }
        part
    }

    /// [`crop_map`](Self::crop_map) for all maps.
    pub(crate) fn crop(&self, corner: [i32; 2], size: [u32; 2]) -> Picture {
        self.maps.each(|map, ()| self.crop_map(map, corner, size))
    }

    pub(crate) fn whole(&self) -> Picture {
        self.crop([0; 2], [self.rect.width, self.rect.height])
    }

    /// A picture with only a colour, and with the same digest. `change` gives that colour for each chunk.
    pub(crate) fn with_chunks(&self, mut change: impl FnMut(&Chunk) -> Arc<Chunk>) -> Self {
        let chunks = self.chunks.iter().map(|chunk| chunk.as_deref().map(&mut change)).collect();
        Self { chunks, maps: Maps::default(), ..*self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_part_reads_back_and_a_changed_copy_costs_one_chunk() {
        let (mut rng, pool) = (fastrand::Rng::with_seed(1), ChunkPool::default());
        let mut image = Image::from_fn(100, 70, |x, y| if x < y { CLEAR } else { [rng.u8(..), 0, 0, 1] });
        let (first, pixels) = (pool.chunked(&Maps::of_color(image.clone()), [45, 3]), pool.pixels());
        for _ in 0..200 {
            let (corner, size) = ([rng.i32(-80..140), rng.i32(-80..100)], [rng.u32(..90), rng.u32(..90)]);
            let wanted =
                |x: u32, y: u32| image.pixel(x.wrapping_add_signed(corner[0]), y.wrapping_add_signed(corner[1]));
            let wanted = Image::from_fn(size[0], size[1], wanted);
            assert!(first.crop(corner, size).color == wanted, "{corner:?} {size:?}");
            assert_eq!(first.used_in(corner, size), wanted.bounds_above(0));
        }
        image.row_mut(10)[70] = [9; 4];
        assert!(pool.chunked(&Maps::of_color(image.clone()), [45, 3]).whole().color == image);
        assert_eq!(pool.pixels(), pixels + 32 * 29);
    }
}
