//! Clipped drawing on an RGBA image.

use std::ops::Range;

use crate::blend::Ink;
use crate::color::{CLEAR, Colors, Rgba};

/// An image with straight alpha. The colour of a pixel whose alpha is 0 means nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels {
    /// At least 1.
    pub width: u32,
    /// At least 1.
    pub height: u32,
    /// Four bytes a pixel, row by row from the top.
    pub rgba: Vec<u8>,
}

/// How a cel's stored pixels reach a canvas.
#[derive(Clone, Copy)]
pub(crate) struct Brush<'a> {
    pub(crate) colors: Colors<'a>,
    pub(crate) ink: Ink,
}

pub(crate) struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<Rgba>,
}

impl Canvas {
    pub(crate) fn new([width, height]: [usize; 2], fill: Rgba) -> Self {
        Self { width, height, pixels: vec![fill; width * height] }
    }

    pub(crate) fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    pub(crate) fn into_pixels(self) -> Pixels {
        Pixels { width: self.width as u32, height: self.height as u32, rgba: self.pixels.into_flattened() }
    }

    pub(crate) fn touches(&self, [x, y]: [i64; 2], [width, height]: [usize; 2]) -> bool {
        !clip(x, width, self.width).is_empty() && !clip(y, height, self.height).is_empty()
    }

    pub(crate) fn erase(&mut self, at: [i64; 2], size: [usize; 2]) {
        self.for_each_row(at, size, |row, _| row.fill(CLEAR));
    }

    pub(crate) fn blend(&mut self, at: [i64; 2], width: usize, image: &[Rgba], ink: Ink) {
        self.for_each_row(at, [width, image.len() / width], |row, source| ink.blend(row, &image[source]));
    }

    pub(crate) fn blend_canvas(&mut self, other: &Self, ink: Ink) {
        ink.blend(&mut self.pixels, &other.pixels);
    }

    /// Expands a row at a time, so that a large cel is never held twice.
    pub(crate) fn blend_stored(&mut self, at: [i64; 2], size: [usize; 2], image: &[u8], brush: Brush) {
        let bytes = brush.colors.depth.bytes();
        let mut scratch = Vec::new();
        self.for_each_row(at, size, |row, source| {
            let stored = &image[source.start * bytes..source.end * bytes];
            brush.ink.blend(row, brush.colors.expand(stored, &mut scratch));
        });
    }

    /// Visits the canvas's rows under a rectangle, each with the range of the rectangle's pixels that covers it.
    fn for_each_row(&mut self, at: [i64; 2], size: [usize; 2], mut visit: impl FnMut(&mut [Rgba], Range<usize>)) {
        let columns = clip(at[0], size[0], self.width);
        if columns.is_empty() {
            return;
        }
        let left = (columns.start as i64 - at[0]) as usize;
        for y in clip(at[1], size[1], self.height) {
            let start = (y as i64 - at[1]) as usize * size[0] + left;
            visit(&mut self.pixels[y * self.width..][columns.clone()], start..start + columns.len());
        }
    }
}

fn clip(start: i64, length: usize, limit: usize) -> Range<usize> {
    let [start, end] = [start, start + length as i64].map(|edge| edge.clamp(0, limit as i64) as usize);
    start..end
}
