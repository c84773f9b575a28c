//! Writes small Aseprite files.

use marquetry_aseprite::Document;
use zlib_rs::{DeflateConfig, compress_bound, compress_slice};

pub(crate) type Rgba = [u8; 4];
pub(crate) type Chunk = Vec<u8>;

pub(crate) const CLEAR: Rgba = [0; 4];
pub(crate) const RED: Rgba = [255, 0, 0, 255];
pub(crate) const GREEN: Rgba = [0, 255, 0, 255];
pub(crate) const BLUE: Rgba = [0, 0, 255, 255];

/// Joins numbers, byte arrays and strings as the format stores them.
macro_rules! bytes {
    ($($field:expr),* $(,)?) => { [$($crate::build::Field::stored(&$field)),*].concat() };
}
pub(crate) use bytes;

pub(crate) trait Field {
    fn stored(&self) -> Vec<u8>;
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Field for $number {
            fn stored(&self) -> Vec<u8> {
                self.to_le_bytes().into()
            }
        }
    )*};
}
numbers!(u8 u16 u32 u64 i8 i16 i32 i64 f32 f64);

impl Field for &str {
    fn stored(&self) -> Vec<u8> {
        [&(self.len() as u16).to_le_bytes(), self.as_bytes()].concat()
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn stored(&self) -> Vec<u8> {
        self.iter().flat_map(T::stored).collect()
    }
}

impl Field for Vec<u8> {
    fn stored(&self) -> Vec<u8> {
        self.clone()
    }
}

pub(crate) fn pad(count: usize) -> Vec<u8> {
    vec![0; count]
}

pub(crate) fn zlib(data: &[u8]) -> Vec<u8> {
    compress_slice(&mut pad(compress_bound(data.len())), data, DeflateConfig::default()).0.to_vec()
}

pub(crate) fn chunk(kind: u16, body: Vec<u8>) -> Chunk {
    bytes![body.len() as u32 + 6, kind, body]
}

#[derive(Clone)]
pub(crate) struct Sprite {
    pub(crate) size: [u16; 2],
    pub(crate) depth: u16,
    pub(crate) flags: u32,
    pub(crate) transparent_index: u8,
    pub(crate) frames: Vec<(u16, Vec<Chunk>)>,
}

impl Sprite {
    pub(crate) const FALLBACK_MS: u16 = 70;

    pub(crate) fn new(width: u16, height: u16) -> Self {
        Self { size: [width, height], depth: 32, flags: 1, transparent_index: 0, frames: Vec::new() }
    }

    pub(crate) fn with_blending_groups(self) -> Self {
        Self { flags: self.flags | 2, ..self }
    }

    pub(crate) fn frame(mut self, chunks: impl IntoIterator<Item = Chunk>) -> Self {
        self.frames.push((100, chunks.into_iter().collect()));
        self
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let frames = self.frames.iter().flat_map(|(ms, chunks)| {
            let (count, body) = (chunks.len() as u32, chunks.concat());
            bytes![body.len() as u32 + 16, 0xF1FA_u16, count.min(0xFFFF) as u16, *ms, pad(2), count, body]
        });
        let frames: Vec<u8> = frames.collect();
        let shape = bytes![0xA5E0_u16, self.frames.len() as u16, self.size, self.depth, self.flags];
        bytes![frames.len() as u32 + 128, shape, Self::FALLBACK_MS, pad(8), self.transparent_index, pad(99), frames]
    }

    pub(crate) fn parse(&self) -> Document {
        Document::parse(&self.bytes()).unwrap()
    }

    pub(crate) fn refusal(&self) -> String {
        Document::parse(&self.bytes()).unwrap_err().to_string()
    }

    /// What Aseprite would export.
    pub(crate) fn picture(&self, frame: usize) -> Vec<Rgba> {
        let document = self.parse();
        document.compose(frame, |layer| document.is_shown(layer)).unwrap().rgba.as_chunks().0.to_vec()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Layer {
    pub(crate) flags: u16,
    pub(crate) kind: u16,
    pub(crate) depth: u16,
    pub(crate) mode: u16,
    pub(crate) opacity: u8,
}

pub(crate) const IMAGE: Layer = Layer { flags: 1, kind: 0, depth: 0, mode: 0, opacity: 255 };
pub(crate) const BACKGROUND: Layer = Layer { flags: 9, ..IMAGE };
pub(crate) const CHILD: Layer = Layer { depth: 1, ..IMAGE };
pub(crate) const GROUP: Layer = Layer { kind: 1, ..IMAGE };
pub(crate) const TILEMAP: Layer = Layer { kind: 2, ..IMAGE };
pub(crate) const TILESET_ID: u32 = 7;

impl Layer {
    pub(crate) fn chunk(self) -> Chunk {
        let tileset = if self.kind == TILEMAP.kind { bytes![TILESET_ID] } else { Vec::new() };
        let fields = bytes![self.flags, self.kind, self.depth, pad(4), self.mode, self.opacity, pad(3)];
        chunk(0x2004, bytes![fields, "layer", tileset, [0xAB_u8; 16]])
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cel {
    pub(crate) layer: u16,
    pub(crate) at: [i16; 2],
    pub(crate) opacity: u8,
    pub(crate) z: i16,
}

pub(crate) fn cel(layer: u16) -> Cel {
    Cel { layer, at: [0, 0], opacity: 255, z: 0 }
}

pub(crate) const X_FLIP: u32 = 1 << 31;
pub(crate) const Y_FLIP: u32 = 1 << 30;
pub(crate) const DIAGONAL_FLIP: u32 = 1 << 29;

impl Cel {
    pub(crate) fn body(self, kind: u16, body: Vec<u8>) -> Chunk {
        chunk(0x2005, bytes![self.layer, self.at, self.opacity, kind, self.z, pad(5), body])
    }

    pub(crate) fn raw(self, size: [u16; 2], pixels: &[u8]) -> Chunk {
        self.body(0, bytes![size, pixels.to_vec()])
    }

    pub(crate) fn link(self, frame: u16) -> Chunk {
        self.body(1, bytes![frame])
    }

    pub(crate) fn image(self, width: u16, pixels: &[Rgba]) -> Chunk {
        self.body(2, bytes![width, pixels.len() as u16 / width, zlib(pixels.as_flattened())])
    }

    pub(crate) fn dot(self, color: Rgba) -> Chunk {
        self.image(1, &[color])
    }

    pub(crate) fn tiles(self, columns: u16, entries: &[u32]) -> Chunk {
        let stored: Vec<u8> = entries.iter().flat_map(Field::stored).collect();
        let masks = [DIAGONAL_FLIP - 1, X_FLIP, Y_FLIP, DIAGONAL_FLIP];
        self.body(3, bytes![columns, entries.len() as u16 / columns, 32_u16, masks, pad(10), zlib(&stored)])
    }
}

pub(crate) fn tileset_with(flags: u32, count: u32, size: [u16; 2], rest: Vec<u8>) -> Chunk {
    chunk(0x2023, bytes![TILESET_ID, flags, count, size, pad(16), "walls", rest])
}

/// The empty tile, and one more.
pub(crate) fn tileset(size: [u16; 2], tile: &[Rgba]) -> Chunk {
    let stream = zlib(&[&pad(4 * tile.len()), tile.as_flattened()].concat());
    tileset_with(6, 2, size, bytes![stream.len() as u32, stream])
}

pub(crate) fn palette(length: u32, first: u32, colors: &[Rgba]) -> Chunk {
    let entries: Vec<u8> = colors.iter().flat_map(|&color| bytes![1_u16, color, "swatch"]).collect();
    chunk(0x2019, bytes![length, first, first + colors.len() as u32 - 1, pad(8), entries])
}

/// Each tag is its first and last frame and its direction.
pub(crate) fn tags(tags: &[([u16; 2], u8)]) -> Chunk {
    let tag = |&(frames, direction): &([u16; 2], u8)| bytes![frames, direction, 3_u16, pad(6), BLUE, "run"];
    chunk(0x2018, bytes![tags.len() as u16, pad(8), tags.iter().flat_map(tag).collect::<Vec<_>>()])
}

pub(crate) fn text(text: &str) -> Chunk {
    chunk(0x2020, bytes![1_u32, text])
}

/// User data with one map of properties.
pub(crate) fn properties(owner: u32, entries: &[Vec<u8>]) -> Chunk {
    let part = bytes![1_u32, owner, entries.len() as u32, entries.concat()];
    chunk(0x2020, bytes![4_u32, part.len() as u32 + 4, part])
}
