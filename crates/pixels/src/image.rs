use std::{fmt, ops::Range};

use crate::Rect;

/// Red, green, blue and alpha.
pub type Rgba = [u8; 4];

/// Transparent black.
pub const CLEAR: Rgba = [0; 4];

/// The pixel with its colour multiplied by its alpha, rounded to nearest.
pub fn premultiplied([r, g, b, a]: Rgba) -> Rgba {
    let scale = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
    [scale(r), scale(g), scale(b), a]
}

/// A grid of pixels, row by row from the top.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Image {
    width: u32,
    height: u32,
    // Bytes rather than pixels: they are allocated zeroed, hashed and compared in bulk.
    bytes: Vec<u8>,
}

impl Image {
    /// A clear image.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, bytes: vec![0; width as usize * height as usize * 4] }
    }

    /// The image with these RGBA bytes, unless their number does not suit the size.
    pub fn from_bytes(width: u32, height: u32, bytes: Vec<u8>) -> Option<Self> {
        (bytes.len() as u128 == u128::from(width) * u128::from(height) * 4).then_some(Self { width, height, bytes })
    }

    /// The image whose pixel at `x, y` is `pixel(x, y)`.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> Rgba) -> Self {
        let mut image = Self::new(width, height);
        for y in 0..height {
            for (x, slot) in (0..).zip(image.row_mut(y)) {
                *slot = pixel(x, y);
            }
        }
        image
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The whole image.
    pub fn rect(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// All pixels as RGBA bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// All pixels.
    pub fn pixels(&self) -> &[Rgba] {
        self.bytes.as_chunks().0
    }

    /// All pixels, for changing.
    pub fn pixels_mut(&mut self) -> &mut [Rgba] {
        self.bytes.as_chunks_mut().0
    }

    /// One row. Like a slice's index, it panics if out of range.
    pub fn row(&self, y: u32) -> &[Rgba] {
        &self.pixels()[self.row_range(y)]
    }

    /// One row, for changing. Like a slice's index, it panics if out of range.
    pub fn row_mut(&mut self, y: u32) -> &mut [Rgba] {
        let range = self.row_range(y);
        &mut self.pixels_mut()[range]
    }

    fn row_range(&self, y: u32) -> Range<usize> {
        let start = y as usize * self.width as usize;
        start..start + self.width as usize
    }

    /// The pixel at `x, y`, which is clear outside the image.
    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> Rgba {
        if x < self.width && y < self.height { self.row(y)[x as usize] } else { CLEAR }
    }

    /// The smallest rectangle round the pixels whose alpha is above `threshold`.
    pub fn bounds_above(&self, threshold: u8) -> Rect {
        let row_bounds = |y| {
            let span = span_above(self.row(y), threshold);
            Rect::new(span.start as u32, y, span.len() as u32, 1)
        };
        (0..self.height).map(row_bounds).fold(Rect::default(), Rect::union)
    }

    /// Replaces the pixels from `x, y` on with the part `from` of `source`, as far as both images reach.
    pub fn copy_from(&mut self, x: u32, y: u32, source: &Image, from: Rect) {
        let from = from.intersection(source.rect());
        let to = Rect::new(x, y, from.width, from.height).intersection(self.rect());
        let width = to.width as usize;
        for row in 0..to.height {
            let pixels = &source.row(from.y + row)[from.x as usize..][..width];
            self.row_mut(y + row)[x as usize..][..width].copy_from_slice(pixels);
        }
    }

    /// Blends `source` over this image with its top left at `x, y`, as an editor's normal layer does. What falls outside
    /// is left out.
    pub fn draw_over(&mut self, x: u32, y: u32, source: &Image) {
        let area = Rect::new(x, y, source.width, source.height).intersection(self.rect());
        for row in 0..area.height {
            for (lower, &upper) in self.row_mut(y + row)[x as usize..].iter_mut().zip(source.row(row)) {
                *lower = over(*lower, upper);
            }
        }
    }

    /// A copy of `rect`, which is clear where it leaves the image.
    pub fn crop(&self, rect: Rect) -> Image {
        let mut part = Image::new(rect.width, rect.height);
        part.copy_from(0, 0, self, rect);
        part
    }

    /// A copy turned clockwise by so many quarters.
    pub fn turned(&self, quarters: u8) -> Image {
        let (width, height) = (self.width, self.height);
        match quarters % 4 {
            0 => self.clone(),
            1 => Image::from_fn(height, width, |x, y| self.pixel(y, height - 1 - x)),
            2 => Image::from_fn(width, height, |x, y| self.pixel(width - 1 - x, height - 1 - y)),
            _ => Image::from_fn(height, width, |x, y| self.pixel(width - 1 - y, x)),
        }
    }

    /// A copy mirrored left to right.
    pub fn mirrored(&self) -> Image {
        Image::from_fn(self.width, self.height, |x, y| self.pixel(self.width - 1 - x, y))
    }

    /// Turns the image upside down.
    pub fn flip(&mut self) {
        let width = self.width.max(1) as usize;
        self.pixels_mut().reverse();
        self.pixels_mut().chunks_mut(width).for_each(<[_]>::reverse);
    }

    /// Multiplies every pixel's colour by its alpha.
    pub fn premultiply(&mut self) {
        for pixel in self.pixels_mut() {
            *pixel = premultiplied(*pixel);
        }
    }

    /// Divides every pixel's colour by its alpha. The precision that premultiplying lost does not come back.
    pub fn unpremultiply(&mut self) {
        for pixel in self.pixels_mut().iter_mut().filter(|pixel| pixel[3] > 0) {
            let alpha = u32::from(pixel[3]);
            for channel in &mut pixel[..3] {
                *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
            }
        }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}

/// The columns from the first to the last whose alpha is above `threshold`.
pub(crate) fn span_above(row: &[Rgba], threshold: u8) -> Range<usize> {
    const RUN: usize = 16;
    // Margins are most of a typical sprite, and the maximum over a fixed run compiles to vector code.
    let faint = |run: &&[Rgba; RUN]| run.iter().fold(0, |alpha, pixel| alpha.max(pixel[3])) <= threshold;
    let above = |pixel: &Rgba| pixel[3] > threshold;

    let skipped = row.as_chunks().0.iter().take_while(faint).count() * RUN;
    let Some(start) = row[skipped..].iter().position(above).map(|first| skipped + first) else { return 0..0 };
    let kept = row.len() - row.as_rchunks().1.iter().rev().take_while(faint).count() * RUN;
    start..row[..kept].iter().rposition(above).map_or(start, |last| last + 1)
}

/// Both have straight alpha.
fn over(lower: Rgba, upper: Rgba) -> Rgba {
    let (own, kept) = (255 * u32::from(upper[3]), u32::from(lower[3]) * u32::from(255 - upper[3]));
    if own == 0 || kept == 0 {
        return if own == 0 { lower } else { upper };
    }
    let mean = |channel: usize| {
        ((own * u32::from(upper[channel]) + kept * u32::from(lower[channel]) + (own + kept) / 2) / (own + kept)) as u8
    };
    [mean(0), mean(1), mean(2), ((own + kept + 127) / 255) as u8]
}
