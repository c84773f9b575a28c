//! A page being filled, and the search for the places on it where a stencil fits.

use std::ops::Range;

use super::bitmap::{Bitmap, bits_of, ones};
use super::figure::{Probe, Stencil};
use crate::Size;

/// The number of resolutions, each half the one before.
pub(super) const LEVELS: usize = 6;
/// The contact of a stencil that is enclosed on all sides.
pub(super) const FULL_CONTACT: i64 = 1024;
/// How many of the texels that collided last are tried before a whole stencil is.
const SUSPECTS: usize = 16;

pub(super) struct Board {
    pub size: Size,
    pub gap: usize,
    /// For each level, where nothing more may be drawn and where nothing more may be shown. A cell is taken if any
    /// of its texels is.
    taken: [[Bitmap; 2]; LEVELS],
    /// The work done so far, in words read.
    pub steps: u64,
}

/// A place where a stencil fits.
#[derive(Debug, Clone, Copy)]
pub(super) struct Berth {
    pub x: usize,
    pub y: usize,
    pub contact: i64,
}

impl Board {
    pub(super) fn new(size: Size, gap: u32) -> Self {
        let gap = gap as usize;
        let plane = |level: usize| {
            Bitmap::new(size.width.div_ceil(1 << level) as usize, size.height.div_ceil(1 << level) as usize)
        };
        Self { size, gap, taken: std::array::from_fn(|level| [plane(level), plane(level)]), steps: size.area() / 256 }
    }

    /// Lays a stencil down. It may begin above the board.
    pub(super) fn stamp(&mut self, stencil: &Stencil, x: usize, y: isize) {
        let gap = self.gap;
        for (mask, claim) in stencil.claims(gap).iter().enumerate() {
            let mut area = self.taken[0][mask].paint(claim, x as isize - gap as isize, y - gap as isize);
            for level in 1..LEVELS {
                area = area.map(|range| range.start / 2..range.end.div_ceil(2));
                let (finer, coarser) = self.taken.split_at_mut(level);
                coarser[0][mask].pool(&finer[level - 1][mask], &area, |a, b| a | b);
            }
            self.steps += 3 * (claim.height * (claim.width / 64 + 2)) as u64;
        }
    }

    /// Adds the highest berths with a top left in the columns and rows of `area`, no two of them in close columns.
    /// It stops `slack` rows below the first.
    pub(super) fn find(&mut self, stencil: &Stencil, area: [Range<usize>; 2], slack: usize, berths: &mut Vec<Berth>) {
        let ([mut columns, mut rows], [drawn, _], level) = (area, &stencil.masks, stencil.level);
        columns.end = columns.end.min((self.size.width as usize + 1).saturating_sub(drawn.width));
        rows.end = rows.end.min((self.size.height as usize + 1).saturating_sub(drawn.height));
        if columns.is_empty() {
            return;
        }
        let apart = (drawn.width * 3 / 4).max(2);
        let (first, stride) = (columns.start / 64, 1 << level.saturating_sub(2));
        let mut open: Vec<u64> = (first..columns.end.div_ceil(64)).map(|word| bits_of(&columns, word * 64)).collect();
        let (mut hopes, mut suspects) = (Vec::new(), Vec::new());

        while !rows.is_empty() && open.iter().any(|&word| word != 0) {
            self.sift(stencil, &columns, rows.start >> level, &mut hopes);
            let next = ((rows.start >> level) + 1) << level;
            let end = next.min(rows.end);
            // A large stencil skips rows, and makes up for it by rising once it fits.
            for y in (rows.start..end).rev().step_by(stride).rev() {
                for &(word, hope) in &hopes {
                    while let Some(x) = self.first_fit(stencil, word * 64, y, hope & open[word - first], &mut suspects)
                    {
                        open[word - first] &= !(1 << (x % 64));
                        let (x, y) = self.rise(stencil, x, y, stride, &mut suspects);
                        berths.push(Berth { x, y, contact: self.contact(stencil, x, y) });
                        rows.end = rows.end.min(y + slack + 1);
                        let near = x.saturating_sub(apart)..x + apart;
                        (first..).zip(&mut open).for_each(|(word, open)| *open &= !bits_of(&near, word * 64));
                    }
                }
            }
            rows.start = next;
        }
    }

    /// Moves a stencil that fits up by less than `stride` rows, in halving steps and as far sideways as that takes.
    fn rise(
        &mut self,
        stencil: &Stencil,
        mut x: usize,
        mut y: usize,
        stride: usize,
        suspects: &mut Vec<Probe>,
    ) -> (usize, usize) {
        let end = (self.size.width - stencil.size().width) as usize + 1;
        for step in (0..stride.ilog2()).rev().map(|power| 1 << power) {
            let near = x.saturating_sub(2 * stride)..(x + 2 * stride).min(end);
            if y >= step
                && let Some(found) = self.first_fit(stencil, near.start, y - step, bits_of(&near, near.start), suspects)
            {
                (x, y) = (found, y - step);
            }
        }
        (x, y)
    }

    /// Rules out whole cells of a row by the stencil's core. What is left are `hopes`: bits of numbered words.
    fn sift(&mut self, stencil: &Stencil, columns: &Range<usize>, row: usize, hopes: &mut Vec<(usize, u64)>) {
        let level = stencil.level;
        let cells = columns.start >> level..columns.end.div_ceil(1 << level);
        hopes.clear();
        for start in cells.clone().step_by(64) {
            let mut alive = bits_of(&cells, start);
            for probes in stencil.core.chunks(8) {
                alive &= probes.iter().fold(alive, |alive, probe| alive & self.free(level, probe, start, row));
                self.steps += 8;
                if alive == 0 {
                    break;
                }
            }
            for x in ones(alive).map(|cell| (start + cell) << level) {
                let bits = ((1 << (1 << level)) - 1) << (x % 64);
                match hopes.last_mut() {
                    Some((word, hope)) if *word == x / 64 => *hope |= bits,
                    _ => hopes.push((x / 64, bits)),
                }
            }
        }
    }

    /// For each of the 64 places from `x` on, whether the probe is free.
    fn free(&self, level: usize, probe: &Probe, x: usize, y: usize) -> u64 {
        !self.taken[level][usize::from(probe.mask & 1)].window(x + usize::from(probe.x), y + usize::from(probe.y))
    }

    /// The first of the places `alive` from `x` on where the stencil fits. A texel that collides at one place is
    /// likely to at those near it, so it is tried at all 64 at once and remembered among the `suspects`.
    fn first_fit(
        &mut self,
        stencil: &Stencil,
        x: usize,
        y: usize,
        mut alive: u64,
        suspects: &mut Vec<Probe>,
    ) -> Option<usize> {
        if alive == 0 {
            return None;
        }
        for index in 0..suspects.len() {
            alive &= self.free(0, &suspects[index], x, y);
            self.steps += 1;
            if alive == 0 {
                suspects.swap(index, index / 2);
                return None;
            }
        }
        for probe in &stencil.rim {
            alive &= self.free(0, probe, x, y);
            self.steps += 1;
            if alive == 0 {
                suspects.truncate(SUSPECTS - 1);
                suspects.insert(0, *probe);
                return None;
            }
        }
        while alive != 0 {
            let at = x + alive.trailing_zeros() as usize;
            let Some(probe) = self.collision(stencil, at, y) else { return Some(at) };
            alive &= self.free(0, &probe, x, y);
            suspects.truncate(SUSPECTS - 1);
            suspects.insert(0, probe);
        }
        None
    }

    /// A texel that keeps the stencil from lying at `x`, `y`.
    fn collision(&mut self, stencil: &Stencil, x: usize, y: usize) -> Option<Probe> {
        // Rows far apart come first, since neighbours tell much the same.
        let height = stencil.masks[0].height;
        let stride = (height / 8).next_power_of_two();
        for phase in 0..stride {
            let phase = phase.reverse_bits().unbounded_shr(usize::BITS - stride.ilog2());
            for (mask, (texels, taken)) in (0..).zip(stencil.masks.iter().zip(&self.taken[0])) {
                for row in (phase..height).step_by(stride) {
                    self.steps += 1 + texels.row(row).len() as u64 / 2;
                    if let Some(column) = taken.clash(texels.row(row), x, y + row) {
                        return Some(Probe { mask, x: column as u16, y: row as u16 });
                    }
                }
            }
        }
        None
    }

    /// The share of the stencil's feelers that touch another or leave the page.
    fn contact(&mut self, stencil: &Stencil, x: usize, y: usize) -> i64 {
        let taken = &self.taken[0][1];
        let touches = |&&[dx, dy]: &&[i16; 2]| {
            let (x, y) = (x.wrapping_add_signed(dx.into()), y.wrapping_add_signed(dy.into()));
            x >= taken.width || y >= taken.height || taken.get(x, y)
        };
        self.steps += stencil.feelers.len() as u64;
        stencil.feelers.iter().filter(touches).count() as i64 * FULL_CONTACT / stencil.feelers.len().max(1) as i64
    }
}
