//! Rectangles of the canvas, and their pixels.

use std::ops::Range;

use crate::error::Cause;
use crate::limits::{MAX_PIXELS, MAX_POSITION, MAX_SIDE};
use crate::reader::{Parsed, Reader};

/// A rectangle of pixels, measured from the canvas's top left. It may leave the canvas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// Its first column.
    pub left: i32,
    /// Its first row.
    pub top: i32,
    /// The column after its last.
    pub right: i32,
    /// The row after its last.
    pub bottom: i32,
}

impl Rect {
    /// The number of its columns.
    pub fn width(self) -> u32 {
        self.columns().len() as u32
    }

    /// The number of its rows.
    pub fn height(self) -> u32 {
        self.rows().len() as u32
    }

    pub(crate) fn parse(reader: &mut Reader) -> Parsed<Self> {
        let (top, left, bottom, right) = (reader.i32()?, reader.i32()?, reader.i32()?, reader.i32()?);
        Self::checked([left, top, right, bottom].map(i64::from))
    }

    /// From its left, top, right and bottom, if those are within the limits.
    pub(crate) fn checked(edges: [i64; 4]) -> Parsed<Self> {
        let (width, height) = (edges[2] - edges[0], edges[3] - edges[1]);
        if width <= 0 || height <= 0 {
            return Ok(Self::default());
        }
        if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
            return Err(Cause::TooLarge(width, height));
        }
        if edges.iter().any(|edge| edge.abs() > MAX_POSITION.into()) {
            return Err(Cause::Damaged("it lies impossibly far from the canvas"));
        }
        let [left, top, right, bottom] = edges.map(|edge| edge as i32);
        Ok(Self { left, top, right, bottom })
    }

    pub(crate) fn columns(self) -> Range<i32> {
        self.left..self.right
    }

    pub(crate) fn rows(self) -> Range<i32> {
        self.top..self.bottom
    }

    pub(crate) fn area(self) -> usize {
        self.columns().len() * self.rows().len()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let shared = Self { left, top, right: self.right.min(other.right), bottom: self.bottom.min(other.bottom) };
        if shared.is_empty() { Self::default() } else { shared }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    pub(crate) fn shifted(self, [x, y]: [i32; 2]) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right + x, bottom: self.bottom + y }
    }

    /// Where row `y` of `part` lies among values that fill this rectangle row by row.
    pub(crate) fn span(self, part: Self, y: i32) -> Range<usize> {
        let start = (y - self.top) as usize * self.width() as usize + (part.left - self.left) as usize;
        start..start + part.width() as usize
    }
}

/// A part of a picture. All round it is clear.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pixels {
    /// Where it lies.
    pub bounds: Rect,
    /// Four bytes a pixel with straight alpha, row by row.
    pub rgba: Vec<u8>,
}

impl Pixels {
    pub(crate) fn clear(bounds: Rect) -> Self {
        Self { bounds, rgba: vec![0; 4 * bounds.area()] }
    }

    /// From planes of one size: a grey or three colours, and perhaps alpha.
    pub(crate) fn of_planes(bounds: Rect, colors: &[Vec<u8>], alpha: Option<&[u8]>) -> Self {
        let mut rgba = vec![u8::MAX; 4 * bounds.area()];
        for (channel, plane) in colors.iter().map(Vec::as_slice).cycle().take(3).chain(alpha).enumerate() {
            rgba.as_chunks_mut::<4>().0.iter_mut().zip(plane).for_each(|(pixel, &level)| pixel[channel] = level);
        }
        Self { bounds, rgba }
    }

    pub(crate) fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    pub(crate) fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.rgba.as_chunks_mut().0
    }

    /// Copies what `other` has within these bounds.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        let (bounds, shared) = (self.bounds, self.bounds.intersection(other.bounds));
        for y in shared.rows() {
            self.pixels_mut()[bounds.span(shared, y)].copy_from_slice(&other.pixels()[other.bounds.span(shared, y)]);
        }
    }

    /// Without its clear margins. Some editors store every layer as large as the canvas.
    pub(crate) fn trimmed(self) -> Self {
        let visible_in_row = |y: i32| {
            let (row, is_visible) = (&self.pixels()[self.bounds.span(self.bounds, y)], |pixel: &[u8; 4]| pixel[3] > 0);
            let (first, last) = (row.iter().position(is_visible)? as i32, row.iter().rposition(is_visible)? as i32);
            Some(Rect { left: self.bounds.left + first, top: y, right: self.bounds.left + last + 1, bottom: y + 1 })
        };
        let visible = self.bounds.rows().filter_map(visible_in_row).fold(Rect::default(), Rect::union);
        if visible == self.bounds {
            return self;
        }
        let mut trimmed = Self::clear(visible);
        trimmed.copy_from(&self);
        trimmed
    }
}
