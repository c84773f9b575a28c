//! BC7 that keeps clear texels clear and opaque ones opaque.
//!
//! The library's encoder treats alpha as one more channel, so its closest block may turn 255 into 231, or 0 into a haze.
//! Such a block is fitted again here in the three modes that have one subset, with the ends of alpha pinned. The layout
//! of those modes is in the Khronos Data Format Specification.

use std::{array, ops::Range};

use block_compression::{BC7Settings, CompressionVariant};

use super::{Block, BlockFormat, compress::bc};
use crate::Rgba;

const COLOR: Range<usize> = 0..3;
const ALPHA: Range<usize> = 3..4;
const RGBA: Range<usize> = 0..4;
/// How far an alpha of 255 may move in a block that has any other alpha too. An alpha of 0 may never move.
const OPAQUE_SLACK: u8 = 4;
/// More than the squared error of any block.
const STRAYED: u32 = 1 << 24;
const REFINEMENTS: usize = 3;

pub(super) fn encode(block: &Block) -> [u8; 16] {
    let is_opaque = block.iter().all(|texel| texel[3] == u8::MAX);
    let slack = if is_opaque { 0 } else { OPAQUE_SLACK };
    let error = |bytes: &[u8; 16]| -> u32 {
        let decoded = BlockFormat::Bc7.decode(bytes);
        block.iter().zip(decoded).map(|(&texel, shown)| texel_error(texel, shown, RGBA, slack)).sum()
    };
    let settings = if is_opaque { BC7Settings::opaque_basic() } else { BC7Settings::alpha_basic() };
    let closest = bc(CompressionVariant::BC7(settings), block);
    if error(&closest) < STRAYED {
        return closest;
    }
    let fitter = Fitter { block, slack };
    let pinned = [fitter.mode_5(), fitter.mode_6(), fitter.mode_4(false), fitter.mode_4(true)];
    pinned.into_iter().min_by_key(error).unwrap_or(closest)
}

/// The squared error in these channels, and [`STRAYED`] more if an alpha of 0 has moved, or one of 255 has
/// moved further than `slack`.
fn texel_error(texel: Rgba, shown: Rgba, channels: Range<usize>, slack: u8) -> u32 {
    let is_kept = if texel[3] == 0 { shown[3] == 0 } else { texel[3] < u8::MAX || u8::MAX - shown[3] <= slack };
    u32::from(channels.contains(&3) && !is_kept) * STRAYED + squared_distance(texel, shown, channels)
}

fn squared_distance(a: Rgba, b: Rgba, channels: Range<usize>) -> u32 {
    channels.map(|channel| u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}

/// Two ends as the decoder expands them, and for each texel one of the steps between them.
#[derive(Clone, Copy)]
struct Line {
    ends: [Rgba; 2],
    indices: [u8; 16],
    index_bits: u32,
}

impl Line {
    /// The share of the second end at this index, in 64ths.
    fn weight(index: u8, index_bits: u32) -> u32 {
        let last = (1 << index_bits) - 1;
        (64 * u32::from(index) + last / 2) / last
    }

    /// The first index is stored without its highest bit, so the ends are swapped if that is set.
    fn anchored(self) -> Self {
        let last = (1 << self.index_bits) - 1;
        if self.indices[0] <= last / 2 {
            return self;
        }
        Self { ends: [self.ends[1], self.ends[0]], indices: self.indices.map(|index| last - index), ..self }
    }

    fn write_ends(&self, channels: Range<usize>, bits: u32, block: &mut Bits) {
        channels.for_each(|channel| self.ends.iter().for_each(|end| block.push(end[channel] >> (8 - bits), bits)));
    }

    fn write_indices(&self, block: &mut Bits) {
        (0..).zip(self.indices).for_each(|(at, index)| block.push(index, self.index_bits - u32::from(at == 0)));
    }
}

/// The bits of a block, from the lowest up.
struct Bits {
    value: u128,
    count: u32,
}

impl Bits {
    fn of_mode(mode: u32) -> Self {
        Self { value: 1 << mode, count: mode + 1 }
    }

    fn push(&mut self, field: u8, bits: u32) {
        self.value |= u128::from(field) << self.count;
        self.count += bits;
    }
}

struct Fitter<'a> {
    block: &'a Block,
    slack: u8,
}

impl Fitter<'_> {
    /// Colour of 5 bits and alpha of 6, one with indices of 2 bits and the other of 3.
    fn mode_4(&self, has_fine_color: bool) -> [u8; 16] {
        let color = self.fit(COLOR, 2 + u32::from(has_fine_color), |end| end.map(|value| rounded(value, 5)));
        let alpha = self.fit(ALPHA, 3 - u32::from(has_fine_color), |end| end.map(|value| rounded(value, 6)));
        let mut bits = Bits::of_mode(4);
        bits.push(0, 2);
        bits.push(has_fine_color.into(), 1);
        color.write_ends(COLOR, 5, &mut bits);
        alpha.write_ends(ALPHA, 6, &mut bits);
        let coarse_first = if has_fine_color { [alpha, color] } else { [color, alpha] };
        coarse_first.iter().for_each(|line| line.write_indices(&mut bits));
        bits.value.to_le_bytes()
    }

    /// Colour of 7 bits and alpha of 8, each with indices of 2 bits.
    fn mode_5(&self) -> [u8; 16] {
        let color = self.fit(COLOR, 2, |end| end.map(|value| rounded(value, 7)));
        let alpha = self.fit(ALPHA, 2, |end| end.map(|value| rounded(value, 8)));
        let mut bits = Bits::of_mode(5);
        bits.push(0, 2);
        color.write_ends(COLOR, 7, &mut bits);
        alpha.write_ends(ALPHA, 8, &mut bits);
        [color, alpha].iter().for_each(|line| line.write_indices(&mut bits));
        bits.value.to_le_bytes()
    }

    /// All channels on one line with indices of 4 bits. An end's channels share their lowest bit, which alpha decides.
    fn mode_6(&self) -> [u8; 16] {
        let line = self.fit(RGBA, 4, |end| {
            let lowest = rounded(end[3], 8) & 1;
            end.map(|value| (((value - f32::from(lowest)) / 2.0).round().clamp(0.0, 127.0) as u8) << 1 | lowest)
        });
        let mut bits = Bits::of_mode(6);
        line.write_ends(RGBA, 7, &mut bits);
        line.ends.iter().for_each(|end| bits.push(end[3] & 1, 1));
        line.write_indices(&mut bits);
        bits.value.to_le_bytes()
    }

    /// Starts from the two texels that are furthest apart, and then chooses indices and ends in turn.
    fn fit(&self, channels: Range<usize>, index_bits: u32, quantize: impl Fn([f32; 4]) -> Rgba) -> Line {
        let distance = |a: Rgba, b: Rgba| squared_distance(a, b, channels.clone());
        let furthest = |from: Rgba| self.block.iter().copied().max_by_key(|&to| distance(from, to)).unwrap_or(from);
        let first = furthest(self.block[0]);
        let line_between = |ends| self.with_indices(self.pinned(ends).map(&quantize), channels.clone(), index_bits);

        let (mut best, mut least) = line_between([first, furthest(first)].map(|end| end.map(f32::from)));
        for _ in 0..REFINEMENTS {
            match self.least_squares(&best).map(line_between) {
                Some((line, error)) if error < least => (best, least) = (line, error),
                _ => break,
            }
        }
        best.anchored()
    }

    /// The ends with alpha 0 at one if the block has a clear texel, and 255 at the other if it has an opaque one.
    fn pinned(&self, mut ends: [[f32; 4]; 2]) -> [[f32; 4]; 2] {
        let lower = usize::from(ends[1][3] < ends[0][3]);
        for (end, alpha) in [(lower, 0), (1 - lower, u8::MAX)] {
            if self.block.iter().any(|texel| texel[3] == alpha) {
                ends[end][3] = alpha.into();
            }
        }
        ends
    }

    /// The line between these ends with the nearest step for each texel, and its error.
    fn with_indices(&self, ends: [Rgba; 2], channels: Range<usize>, index_bits: u32) -> (Line, u32) {
        let step = |index: u8| -> Rgba {
            let weight = Line::weight(index, index_bits);
            array::from_fn(|at| {
                (((64 - weight) * u32::from(ends[0][at]) + weight * u32::from(ends[1][at]) + 32) >> 6) as u8
            })
        };
        let steps: Vec<Rgba> = (0..1 << index_bits).map(step).collect();
        let nearest = self.block.map(|texel| {
            let errors = steps.iter().map(|&step| texel_error(texel, step, channels.clone(), self.slack));
            errors.zip(0..).min().unwrap_or_default()
        });
        let line = Line { ends, indices: nearest.map(|(_, index)| index), index_bits };
        (line, nearest.iter().map(|(error, _)| error).sum())
    }

    /// The ends that suit the line's indices best, unless all texels have one index.
    fn least_squares(&self, line: &Line) -> Option<[[f32; 4]; 2]> {
        let shares = line.indices.map(|index| Line::weight(index, line.index_bits) as f32 / 64.0);
        let mean = shares.iter().sum::<f32>() / 16.0;
        let spread: f32 = shares.iter().map(|share| (share - mean) * (share - mean)).sum();
        let end = |at: f32| -> [f32; 4] {
            array::from_fn(|channel| {
                let values = self.block.map(|texel| f32::from(texel[channel]));
                let slope =
                    shares.iter().zip(values).map(|(share, value)| (share - mean) * value).sum::<f32>() / spread;
                values.iter().sum::<f32>() / 16.0 + slope * (at - mean)
            })
        };
        (spread > 0.0).then(|| [end(0.0), end(1.0)])
    }
}

/// The nearest level that so many bits can store, as the decoder expands it.
fn rounded(value: f32, bits: u32) -> u8 {
    let stored = (value.clamp(0.0, 255.0) * ((1 << bits) - 1) as f32 / 255.0).round() as u32;
    (stored << (8 - bits) | stored >> (2 * bits - 8)) as u8
}
