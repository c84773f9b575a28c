//! A grid of bits, worked on 64 at a time.

use std::ops::Range;

use crate::Size;

/// Rows of words, with the leftmost texel in the lowest bit.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Bitmap {
    pub width: usize,
    pub height: usize,
    /// Each row ends in a spare word, so that a window never needs to ask where the row ends.
    stride: usize,
    words: Vec<u64>,
}

/// The bits of `range` that fall into the word whose first bit is `start`.
pub(super) fn bits_of(range: &Range<usize>, start: usize) -> u64 {
    let below = |end: usize| u64::MAX.unbounded_shr(64 - end.saturating_sub(start).min(64) as u32);
    below(range.end) & !below(range.start)
}

/// The indices of the set bits, ascending.
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        index
    })
}

impl Bitmap {
    pub(super) fn new(width: usize, height: usize) -> Self {
        let stride = width.div_ceil(64) + 1;
        Self { width, height, stride, words: vec![0; stride * height] }
    }

    pub(super) fn size(&self) -> Size {
        Size::new(self.width as u32, self.height as u32)
    }

    pub(super) fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.stride..][..self.stride - 1]
    }

    fn row_mut(&mut self, y: usize) -> &mut [u64] {
        &mut self.words[y * self.stride..][..self.stride - 1]
    }

    pub(super) fn get(&self, x: usize, y: usize) -> bool {
        self.words[y * self.stride + x / 64] >> (x % 64) & 1 == 1
    }

    pub(super) fn set(&mut self, x: usize, y: usize) {
        self.words[y * self.stride + x / 64] |= 1 << (x % 64);
    }

    pub(super) fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The 64 texels from `x`, which lies within the row.
    pub(super) fn window(&self, x: usize, y: usize) -> u64 {
        let word = y * self.stride + x / 64;
        shifted([self.words[word], self.words[word + 1]], x)
    }

    /// A bit of `row` that meets a set texel, when it is laid from `x`, `y` on.
    pub(super) fn clash(&self, row: &[u64], x: usize, y: usize) -> Option<usize> {
        let pairs = self.words[y * self.stride + x / 64..][..=row.len()].array_windows();
        row.iter().zip(pairs).enumerate().find_map(|(word, (bits, &pair))| {
            (bits & shifted(pair, x)).checked_ilog2().map(|bit| word * 64 + bit as usize)
        })
    }

    /// The set texels that are not set in `other`, which has the same size.
    pub(super) fn without<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (usize, usize)> + 'a {
        let words = self.words.iter().zip(&other.words).enumerate();
        words.flat_map(move |(i, (a, b))| ones(a & !b).map(move |bit| (i % self.stride * 64 + bit, i / self.stride)))
    }

    /// Sets the texels of `other`, with its top left at `x`, `y`. Returns the columns and rows that it reached.
    pub(super) fn paint(&mut self, other: &Self, x: isize, y: isize) -> [Range<usize>; 2] {
        let clip = |at: isize, length, limit| at.max(0) as usize..usize::saturating_add_signed(length, at).min(limit);
        let (columns, rows) = (clip(x, other.width, self.width), clip(y, other.height, self.height));
        for word in columns.start / 64..columns.end.div_ceil(64) {
            let (from, inside) = (word as isize * 64 - x, bits_of(&columns, word * 64));
            for row in rows.clone() {
                let bits = other.window(from.max(0) as usize, row.wrapping_add_signed(-y)) << (-from).max(0);
                self.words[row * self.stride + word] |= bits & inside;
            }
        }
        [columns, rows]
    }

    /// A copy with `margin` clear texels on every side.
    pub(super) fn padded(&self, margin: usize) -> Self {
        let mut padded = Self::new(self.width + 2 * margin, self.height + 2 * margin);
        padded.paint(self, margin as isize, margin as isize);
        padded
    }

    /// Sets every texel within `distance` of a set one. There must be as much margin.
    pub(super) fn spread(mut self, distance: usize) -> Self {
        let mut reached = 0;
        while reached < distance {
            let step = (2 * reached + 1).min(distance - reached) as isize;
            for (x, y) in [(step, 0), (0, step)] {
                let before = self.clone();
                self.paint(&before, x, y);
                self.paint(&before, -x, -y);
            }
            reached += step as usize;
        }
        self
    }

    /// Mirrored left to right.
    pub(super) fn mirrored(&self) -> Self {
        let mut reversed = Self::new(self.width.next_multiple_of(64), self.height);
        for y in 0..self.height {
            for (to, from) in reversed.row_mut(y).iter_mut().zip(self.row(y).iter().rev()) {
                *to = from.reverse_bits();
            }
        }
        let mut mirrored = Self::new(self.width, self.height);
        mirrored.paint(&reversed, self.width as isize - reversed.width as isize, 0);
        mirrored
    }

    /// Turned clockwise by a quarter.
    pub(super) fn turned(&self) -> Self {
        let mut turned = Self::new(self.height, self.width);
        for across in 0..self.stride - 1 {
            for down in 0..turned.stride - 1 {
                let row = |i| self.height.checked_sub(down * 64 + i + 1).map_or(0, |y| self.row(y)[across]);
                for (y, word) in (across * 64..turned.height).zip(transposed(std::array::from_fn(row))) {
                    turned.row_mut(y)[down] = word;
                }
            }
        }
        turned
    }

    /// Recomputes an area from `finer`, which has twice the resolution. `merge` makes one bit of two.
    pub(super) fn pool(&mut self, finer: &Self, area: &[Range<usize>; 2], merge: impl Fn(u64, u64) -> u64) {
        for y in area[1].start..area[1].end.min(self.height) {
            let word = |i, y| if y < finer.height { finer.words[y * finer.stride + i] } else { 0 };
            let half = |i| {
                let pairs = merge(word(i, 2 * y), word(i, 2 * y + 1));
                even_bits(merge(pairs, pairs >> 1))
            };
            for i in area[0].start / 64..area[0].end.min(self.width).div_ceil(64) {
                self.words[y * self.stride + i] = half(2 * i) | half(2 * i + 1) << 32;
            }
        }
    }

    /// Half the resolution, with a texel set where all four were.
    pub(super) fn halved(&self) -> Self {
        let mut half = Self::new(self.width.div_ceil(2), self.height.div_ceil(2));
        half.pool(self, &[0..half.width, 0..half.height], |a, b| a & b);
        half
    }
}

fn shifted([low, high]: [u64; 2], x: usize) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)) >> (x % 64)) as u64
}

/// Bits 0, 2, 4 and so on, moved together.
fn even_bits(word: u64) -> u64 {
    let mut word = word & 0x5555_5555_5555_5555;
    word = (word | word >> 1) & 0x3333_3333_3333_3333;
    word = (word | word >> 2) & 0x0f0f_0f0f_0f0f_0f0f;
    word = (word | word >> 4) & 0x00ff_00ff_00ff_00ff;
    word = (word | word >> 8) & 0x0000_ffff_0000_ffff;
    (word | word >> 16) & 0xffff_ffff
}

/// Swaps the rows and columns of a block, by swapping ever smaller quarters.
fn transposed(mut block: [u64; 64]) -> [u64; 64] {
    for side in [32, 16, 8, 4, 2, 1] {
        let left = u64::MAX / ((1 << side) + 1);
        for rows in block.chunks_exact_mut(2 * side) {
            let (upper, lower) = rows.split_at_mut(side);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = (*upper >> side ^ *lower) & left;
                *upper ^= swapped << side;
                *lower ^= swapped;
            }
        }
    }
    block
}
