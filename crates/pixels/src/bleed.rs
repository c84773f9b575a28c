//! Colour bleeding. A GPU that filters straight alpha mixes in the colour of transparent texels, and if that is
//! black, every outline gets a dark fringe.

use rayon::prelude::*;

use crate::{Image, Rgba};

/// Sides come before corners, so that among equally opaque neighbours a nearest one wins.
const NEIGHBOURS: [(i32, i32); 8] = [(-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];

impl Image {
    /// Gives the transparent pixels within `reach` of a visible one the colour of a nearest. Alpha does not change.
    ///
    /// Colours are copied and not averaged, which adds none to the palette and compresses better.
    pub fn bleed(&mut self, reach: u32) {
        if self.rect().is_empty() {
            return;
        }
        let width = self.width() as usize;
        let mut coloured = Mask::of_visible(self);
        for _ in 0..reach {
            let ring: Vec<Vec<(u32, Rgba)>> = (0..self.height())
                .into_par_iter()
                .map(|y| coloured.just_outside(y).map(|x| (x, self.borrow_colour(&coloured, x, y))).collect())
                .collect();
            if ring.iter().all(Vec::is_empty) {
                break;
            }
            let rows = self.pixels_mut().par_chunks_mut(width).zip(&mut coloured.rows);
            rows.zip(ring).for_each(|((pixels, bits), changes)| {
                for (x, colour) in changes {
                    pixels[x as usize] = colour;
                    bits[x as usize / 64] |= 1 << (x % 64);
                }
            });
        }
    }

    /// The image with every transparent pixel in the mean colour of the smallest square round it that shows anything.
    ///
    /// The squares are those of its mip levels, so the result is flat on the blocks of JPEG and WebP, and costs them little.
    #[cfg(feature = "compress")]
    pub(crate) fn filled(&self) -> Image {
        let mut image = self.clone();
        if image.width().max(image.height()) <= 1 || image.pixels().iter().all(|pixel| pixel[3] > 0) {
            return image;
        }
        // With even sides no row is left out of the next level, and with whole alpha no faint pixel is.
        let solid = Image::from_fn(self.width().next_multiple_of(2), self.height().next_multiple_of(2), |x, y| {
            let [r, g, b, alpha] = self.pixel(x, y);
            [r, g, b, if alpha > 0 { u8::MAX } else { 0 }]
        });
        let half = solid.halved(crate::Content::Data).filled();
        for y in 0..image.height() {
            for (x, pixel) in (0..).zip(image.row_mut(y)).filter(|(_, pixel)| pixel[3] == 0) {
                let [r, g, b, _] = half.pixel(x / 2, y / 2);
                *pixel = [r, g, b, 0];
            }
        }
        image
    }

    /// The colour of the most opaque neighbour that has one, with alpha 0.
    fn borrow_colour(&self, coloured: &Mask, x: u32, y: u32) -> Rgba {
        let [r, g, b, _] = NEIGHBOURS
            .iter()
            .map(|&(dx, dy)| (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)))
            .filter(|&(x, y)| coloured.has(x, y))
            .map(|(x, y)| self.pixel(x, y))
            .min_by_key(|pixel| u8::MAX - pixel[3])
            .unwrap_or_default();
        [r, g, b, 0]
    }
}

/// One bit a pixel, so that a ring costs its length and not the image's area.
struct Mask {
    width: u32,
    rows: Vec<Vec<u64>>,
}

impl Mask {
    fn of_visible(image: &Image) -> Self {
        let word = |run: &[Rgba]| run.iter().rev().fold(0, |bits, pixel| bits << 1 | u64::from(pixel[3] > 0));
        let rows = (0..image.height()).into_par_iter().map(|y| image.row(y).chunks(64).map(word).collect());
        Self { width: image.width(), rows: rows.collect() }
    }

    fn word(&self, index: usize, y: u32) -> u64 {
        self.rows.get(y as usize).and_then(|row| row.get(index)).copied().unwrap_or(0)
    }

    fn has(&self, x: u32, y: u32) -> bool {
        self.word(x as usize / 64, y) >> (x % 64) & 1 == 1
    }

    /// The columns of row `y` that are not in the mask but touch it.
    fn just_outside(&self, y: u32) -> impl Iterator<Item = u32> {
        let near = move |index| self.word(index, y.wrapping_sub(1)) | self.word(index, y) | self.word(index, y + 1);
        let columns = (0..self.width.div_ceil(64) as usize).flat_map(move |index| {
            let here = near(index);
            let spread = here | here << 1 | here >> 1 | near(index.wrapping_sub(1)) >> 63 | near(index + 1) << 63;
            let mut bits = spread & !self.word(index, y);
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| bits.trailing_zeros())?;
                bits &= bits - 1;
                Some(index as u32 * 64 + bit)
            })
        });
        columns.filter(|&x| x < self.width)
    }
}
