//! EAC, which holds one channel of a block: a base, a scaled table of eight offsets, and one of those for each texel.
//!
//! The layout is in the Khronos Data Format Specification. The same bits serve as ETC2's alpha and as a half of RG11.

/// The four offsets below the base. The four from it upward are each one less in size.
const TABLES: [[i32; 4]; 16] = [
    [3, 6, 9, 15],
    [3, 7, 10, 13],
    [2, 5, 8, 13],
    [2, 4, 6, 13],
    [3, 6, 8, 12],
    [3, 7, 9, 11],
    [4, 7, 8, 11],
    [3, 5, 8, 11],
    [2, 6, 8, 10],
    [2, 5, 8, 10],
    [2, 4, 8, 10],
    [2, 5, 7, 10],
    [3, 4, 7, 10],
    [1, 2, 3, 10],
    [4, 6, 8, 9],
    [3, 5, 7, 9],
];
/// The table with an offset of zero, which is its fifth.
const EXACT: Fit = Fit { base: 0, scale: 1, table: 13 };

#[derive(Clone, Copy)]
struct Fit {
    base: i32,
    scale: i32,
    table: usize,
}

impl Fit {
    fn levels(self) -> [u8; 8] {
        let [a, b, c, d] = TABLES[self.table];
        [-a, -b, -c, -d, a - 1, b - 1, c - 1, d - 1].map(|offset| (self.base + offset * self.scale).clamp(0, 255) as u8)
    }

    fn error(self, values: &[u8; 16]) -> u32 {
        let mut misses = [u8::MAX; 16];
        for level in self.levels() {
            misses.iter_mut().zip(values).for_each(|(miss, value)| *miss = value.abs_diff(level).min(*miss));
        }
        // A texel that is clear or opaque has to stay so.
        let cost =
            |miss: u8, value| if matches!(value, 0 | u8::MAX) { u32::from(miss) << 19 } else { u32::from(miss).pow(2) };
        misses.iter().zip(values).map(|(&miss, &value)| cost(miss, value)).sum()
    }
}

/// `values` are row by row.
pub(super) fn encode(values: [u8; 16]) -> u64 {
    let (low, high) = values.iter().fold((255, 0), |(low, high), &v| (low.min(v.into()), high.max(v.into())));
    let fit = if low == high { Fit { base: low, ..EXACT } } else { search(&values, low, high) };
    let levels = fit.levels();
    let head = (fit.base as u64) << 8 | (fit.scale as u64) << 4 | fit.table as u64;
    (0..16).map(|at| values[at % 4 * 4 + at / 4]).fold(head, |bits, value| {
        bits << 3 | (0..8).min_by_key(|&index| levels[index].abs_diff(value)).unwrap_or(0) as u64
    })
}

/// Tries each table at the scales that about span the values, centred on them or flush with either end.
fn search(values: &[u8; 16], low: i32, high: i32) -> Fit {
    let fits = TABLES.iter().enumerate().flat_map(|(table, &[.., reach])| {
        let spanning = (high - low) / (2 * reach - 1);
        (spanning.clamp(1, 15)..=(spanning + 2).min(15)).flat_map(move |scale| {
            let bases = [(low + high + scale) / 2, low + reach * scale, high - (reach - 1) * scale];
            bases.map(|base| Fit { base: base.clamp(0, 255), scale, table })
        })
    });
    fits.min_by_key(|fit| fit.error(values)).unwrap_or(EXACT)
}
