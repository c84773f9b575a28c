//! Palettes, and turning stored pixels into RGBA.

use std::sync::Arc;

use crate::error::Cause;
use crate::reader::Reader;

pub(crate) type Rgba = [u8; 4];

pub(crate) const CLEAR: Rgba = [0; 4];
const BLACK: Rgba = [0, 0, 0, 255];
/// A palette may be longer, but no pixel can refer to the rest.
const INDICES: usize = 256;
const NAMED_ENTRY: u16 = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Depth {
    Rgba,
    Grey,
    Indexed,
}

impl Depth {
    pub(crate) fn from_bits(bits: u16) -> Result<Self, Cause> {
        match bits {
            32 => Ok(Self::Rgba),
            16 => Ok(Self::Grey),
            8 => Ok(Self::Indexed),
            _ => Err(Cause::Unknown("colour depth", bits)),
        }
    }

    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Grey => 2,
            Self::Indexed => 1,
        }
    }
}

/// Frames share one palette until a chunk edits it.
#[derive(Clone, Debug)]
pub(crate) struct Palette(Arc<Vec<Rgba>>);

impl Palette {
    pub(crate) fn new(length: usize) -> Self {
        Self(Arc::new(vec![BLACK; length.min(INDICES)]))
    }

    pub(crate) fn get(&self, index: u8) -> Rgba {
        self.0.get(usize::from(index)).copied().unwrap_or(CLEAR)
    }

    pub(crate) fn read_full(&mut self, chunk: &mut Reader) -> Result<(), Cause> {
        let (length, first, last) = (chunk.u32()? as usize, chunk.u32()? as usize, chunk.u32()? as usize);
        chunk.skip(8)?;
        if first > last || last >= length {
            return Err(Cause::damaged(format!("a palette of {length} colours has no entries {first} to {last}")));
        }
        let colors = Arc::make_mut(&mut self.0);
        colors.resize(length.min(INDICES), BLACK);
        for index in first..=last {
            let (flags, color) = (chunk.u16()?, chunk.array()?);
            chunk.read_if(flags & NAMED_ENTRY != 0, Reader::string)?;
            if let Some(entry) = colors.get_mut(index) {
                *entry = color;
            }
        }
        Ok(())
    }

    /// `widen` turns a stored channel into eight bits.
    pub(crate) fn read_compact(&mut self, chunk: &mut Reader, widen: fn(u8) -> u8) -> Result<(), Cause> {
        let colors = Arc::make_mut(&mut self.0);
        let mut first = 0;
        for _ in 0..chunk.u16()? {
            // Like Aseprite, this adds up the skips but not the lengths of the earlier runs.
            first += usize::from(chunk.u8()?);
            let count = match chunk.u8()? {
                0 => INDICES,
                count => count.into(),
            };
            let (run, _) = chunk.bytes(3 * count)?.as_chunks();
            colors.resize((first + count).clamp(colors.len(), INDICES), BLACK);
            for (entry, &[r, g, b]) in colors.iter_mut().skip(first).zip(run) {
                *entry = [widen(r), widen(g), widen(b), 255];
            }
        }
        Ok(())
    }
}

/// How the stored pixels of one frame become RGBA.
#[derive(Clone, Copy)]
pub(crate) struct Colors<'a> {
    pub(crate) depth: Depth,
    pub(crate) palette: &'a Palette,
    pub(crate) transparent_index: Option<u8>,
}

impl Colors<'_> {
    /// `scratch` holds the result, unless the pixels are RGBA already.
    pub(crate) fn expand<'a>(&self, stored: &'a [u8], scratch: &'a mut Vec<Rgba>) -> &'a [Rgba] {
        scratch.clear();
        match self.depth {
            Depth::Rgba => return stored.as_chunks().0,
            Depth::Grey => scratch.extend(stored.as_chunks().0.iter().map(|&[v, a]| [v, v, v, a])),
            Depth::Indexed => scratch.extend(stored.iter().map(|&index| self.look_up(index))),
        }
        scratch
    }

    fn look_up(&self, index: u8) -> Rgba {
        if Some(index) == self.transparent_index { CLEAR } else { self.palette.get(index) }
    }
}
