//! The colour of an ETC2 block, as laid out in the Khronos Data Format Specification.
//!
//! The encoders to be had are in C++ and choose their code by the processor. This one is on integers, so its bytes are
//! the same everywhere. It fits the block in each mode and keeps the closest: two halves with a colour each, a T of
//! one lone colour and three shades of another, and a plane. The H mode is not used.

use std::array;

use super::Block;

type Color = [i32; 3];

/// The small and the large step in brightness of each table.
const STEPS: [[i32; 2]; 8] = [[2, 8], [5, 17], [9, 29], [13, 42], [18, 60], [24, 80], [33, 106], [47, 183]];
const T_STEPS: [i32; 8] = [3, 6, 11, 16, 23, 32, 41, 64];
/// The bit that is set in all modes but that of two independent halves.
const DIFFERENTIAL: u64 = 1 << 33;

#[derive(Clone, Copy)]
struct Texel {
    color: Color,
    /// A faint texel counts for little.
    weight: i32,
    /// Its place in the block, column by column.
    place: u32,
}

/// Some of a block's bits, and the error that they leave.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    error: i32,
    bits: u64,
}

impl Fit {
    fn with(self, bits: u64) -> Self {
        Self { bits: self.bits | bits, ..self }
    }

    fn and(self, other: Self) -> Self {
        Self { error: self.error + other.error, bits: self.bits | other.bits }
    }
}

pub(super) fn encode(block: &Block) -> u64 {
    let columns: [Texel; 16] = array::from_fn(|place| {
        let [r, g, b, alpha] = block[place % 4 * 4 + place / 4].map(i32::from);
        Texel { color: [r, g, b], weight: 1 + alpha * alpha / 512, place: place as u32 }
    });
    let rows: [Texel; 16] = array::from_fn(|at| columns[at % 4 * 4 + at / 4]);
    halves(&columns).min(halves(&rows).with(1 << 32)).min(tee(&columns)).min(plane(&columns)).bits
}

fn halves(texels: &[Texel; 16]) -> Fit {
    let halves = [&texels[..8], &texels[8..]];
    let means = halves.map(|half| mean(half.iter()));
    let fit = |bases: [Color; 2], depth| {
        let [first, second] = [(0, 37), (1, 34)].map(|(half, shift)| {
            let base = bases[half].map(|level| widened(level, depth));
            let fits = STEPS.iter().zip(0..).map(|(&[small, large], table)| {
                choose(halves[half], [small, large, -small, -large].map(|step| brighter(base, step)))
                    .with(table << shift)
            });
            fits.min().unwrap_or_default()
        });
        first.and(second)
    };
    let bytes = |byte: &dyn Fn(usize) -> i32| (0..3).map(|c| (byte(c) as u64) << (56 - 8 * c)).sum::<u64>();

    let coarse = means.map(|mean| mean.map(|level| narrowed(level, 4)));
    let apart = fit(coarse, 4).with(bytes(&|c| coarse[0][c] << 4 | coarse[1][c]));
    let [first, second] = means.map(|mean| mean.map(|level| narrowed(level, 5)));
    let second: Color = array::from_fn(|c| second[c].clamp(first[c] - 4, first[c] + 3));
    apart.min(fit([first, second], 5).with(DIFFERENTIAL | bytes(&|c| first[c] << 3 | (second[c] - first[c]) & 7)))
}

fn tee(texels: &[Texel; 16]) -> Fit {
    // Two clusters, seeded by the texels that lie farthest apart.
    let farthest = |from: Color| {
        texels.iter().max_by_key(|texel| texel.weight * distance(texel.color, from)).map_or(from, |texel| texel.color)
    };
    let seed = farthest(mean(texels.iter()));
    let mut centres = [seed, farthest(seed)];
    for _ in 0..2 {
        let is_second = |texel: &Texel| distance(texel.color, centres[1]) < distance(texel.color, centres[0]);
        centres = [false, true].map(|second| mean(texels.iter().filter(|texel| is_second(texel) == second)));
    }
    let [a, b] = centres.map(|centre| centre.map(|level| narrowed(level, 4)));
    let fits = [[a, b], [b, a]].into_iter().flat_map(|ends| {
        let [lone, shaded] = ends.map(|end| end.map(|level| widened(level, 4)));
        let [[r, g, b], [r2, g2, b2]] = ends.map(|end| end.map(|level| level as u64));
        let colors = overflowing(r >> 2, r & 3) << 56 | g << 52 | b << 48 | r2 << 44 | g2 << 40 | b2 << 36;
        T_STEPS.iter().zip(0u64..).map(move |(&step, index)| {
            choose(texels, [lone, brighter(shaded, step), shaded, brighter(shaded, -step)])
                .with(colors | (index >> 1) << 34 | DIFFERENTIAL | (index & 1) << 32)
        })
    });
    fits.min().unwrap_or_default()
}

/// The least-squares plane, by its colours at the origin, four texels across and four down.
fn plane(texels: &[Texel; 16]) -> Fit {
    const DEPTHS: [u32; 3] = [6, 7, 6];
    let at = |texel: &Texel| [texel.place as i32 / 4, texel.place as i32 % 4];
    let corners: [Color; 3] = [[0, 0], [4, 0], [0, 4]].map(|[x, y]| {
        let share = |[u, v]: [i32; 2]| 5 + (2 * x - 3) * (2 * u - 3) + (2 * y - 3) * (2 * v - 3);
        array::from_fn(|c| {
            let sum: i32 = texels.iter().map(|texel| share(at(texel)) * texel.color[c]).sum();
            narrowed(((sum + 40) / 80).clamp(0, 255), DEPTHS[c])
        })
    });
    let [origin, across, down]: [Color; 3] = corners.map(|color| array::from_fn(|c| widened(color[c], DEPTHS[c])));
    let error = texels.iter().map(|texel| {
        let [x, y] = at(texel);
        let level = |c: usize| (x * (across[c] - origin[c]) + y * (down[c] - origin[c]) + 4 * origin[c] + 2) >> 2;
        texel.weight * distance(array::from_fn(|c| level(c).clamp(0, 255)), texel.color)
    });

    // The mode is told by a blue byte that overflows where the red and the green ones do not.
    let [[r, g, b], [rh, gh, bh], [rv, gv, bv]] = corners.map(|color| color.map(|level| level as u64));
    let safe = |low_bits: u64| if low_bits & 0x40 == 0 { low_bits | 0x80 } else { low_bits };
    let head = safe(r << 1 | g >> 6) << 56 | safe((g & 63) << 1 | b >> 5) << 48;
    let blue = overflowing(b >> 3 & 3, b >> 1 & 3) << 40 | (b & 1) << 39;
    let rest = (rh >> 1) << 34 | (rh & 1) << 32 | gh << 25 | bh << 19 | rv << 13 | gv << 6 | bv;
    Fit { error: error.sum(), bits: head | blue | DIFFERENTIAL | rest }
}

/// A byte with two bits at 3 and two at 0. The others make it a base and a difference whose sum is out of range.
fn overflowing(high: u64, low: u64) -> u64 {
    high << 3 | low | if high + low < 4 { 0b0000_0100 } else { 0b1110_0000 }
}

/// Gives each texel the nearest of four colours.
fn choose(texels: &[Texel], colors: [Color; 4]) -> Fit {
    texels.iter().fold(Fit::default(), |fit, texel| {
        let ranked =
            (0..4).map(|index| distance(colors[index], texel.color) << 2 | index as i32).fold(i32::MAX, i32::min);
        let index = ranked as u64 & 3;
        fit.and(Fit { error: texel.weight * (ranked >> 2), bits: ((index >> 1) << 16 | index & 1) << texel.place })
    })
}

fn mean<'a>(texels: impl Iterator<Item = &'a Texel> + Clone) -> Color {
    let weight = texels.clone().map(|texel| texel.weight).sum::<i32>().max(1);
    array::from_fn(|c| (texels.clone().map(|texel| texel.weight * texel.color[c]).sum::<i32>() + weight / 2) / weight)
}

fn brighter(color: Color, step: i32) -> Color {
    color.map(|level| (level + step).clamp(0, 255))
}

fn distance(a: Color, b: Color) -> i32 {
    (0..3).map(|c| (a[c] - b[c]).pow(2)).sum()
}

fn narrowed(level: i32, depth: u32) -> i32 {
    (level * ((1 << depth) - 1) + 127) / 255
}

fn widened(level: i32, depth: u32) -> i32 {
    level << (8 - depth) | level >> (2 * depth - 8)
}
