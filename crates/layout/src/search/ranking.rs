//! An order of preference over shapes, which answers "which is the first one left within these bounds?" with a few
//! bit operations.

use crate::Size;
use crate::sheet::{Part, area_of};

/// Alike parts are split into about this many lots, so that they can stand at different places in the order.
const LOTS: usize = 320;

/// The parts as a search sees them.
pub(super) struct Catalog<'a> {
    /// Runs of alike parts.
    pub lots: Vec<&'a [Part]>,
    pub shapes: Vec<Shape>,
    /// Whether widths and heights are swapped, so that the page fills in columns.
    pub transposed: bool,
    pub area: u64,
    /// The side of a square with the mean area.
    pub typical_side: u64,
    pub widths: Scale,
    pub heights: Scale,
}

/// One way in which the parts of a lot can lie.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shape {
    pub size: Size,
    pub lot: usize,
    /// The lot's other shape, or this one if it has no other.
    pub twin: usize,
}

impl<'a> Catalog<'a> {
    pub(super) fn new(parts: &'a [Part], transposed: bool) -> Self {
        let lot_size = parts.len().div_ceil(LOTS);
        let lots: Vec<&[Part]> = parts.chunk_by(Part::is_like).flat_map(|alike| alike.chunks(lot_size)).collect();
        let mut shapes = Vec::new();
        for (lot, parts) in lots.iter().enumerate() {
            let twins = [shapes.len() + usize::from(parts[0].may_turn), shapes.len()];
            let poses = parts[0].poses().map(|size| size.turned_if(transposed));
            shapes.extend(poses.zip(twins).map(|(size, twin)| Shape { size, lot, twin }));
        }
        let widths = Scale::new(shapes.iter().map(|shape| shape.size.width).collect());
        let heights = Scale::new(shapes.iter().map(|shape| shape.size.height).collect());
        let area = area_of(parts);
        Self { lots, shapes, transposed, area, typical_side: (area / parts.len() as u64).isqrt(), widths, heights }
    }
}

/// The distinct lengths along one axis. A length's *grade* is the number of them that do not exceed it.
pub(super) struct Scale {
    lengths: Vec<u32>,
    grades: Vec<u16>,
}

impl Scale {
    fn new(mut lengths: Vec<u32>) -> Self {
        lengths.push(0);
        lengths.sort_unstable();
        lengths.dedup();
        let mut grades = Vec::new();
        for (grade, &next) in lengths[1..].iter().enumerate() {
            grades.resize(next as usize, grade as u16);
        }
        grades.push(lengths.len() as u16 - 1);
        Self { lengths, grades }
    }

    fn grade(&self, length: u32) -> u16 {
        self.grades[(length as usize).min(self.grades.len() - 1)]
    }

    pub(super) fn length(&self, grade: u16) -> u32 {
        self.lengths[usize::from(grade)]
    }

    pub(super) fn up_to(&self, length: u32) -> Band {
        Band::up_to(self.grade(length))
    }

    /// From `slack` less than `length` up to `length`.
    pub(super) fn near(&self, length: u32, slack: u32) -> Band {
        Band { above: self.grade(length.saturating_sub(slack + 1)), up_to: self.grade(length) }
    }
}

/// A range of grades.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Band {
    above: u16,
    up_to: u16,
}

impl Band {
    pub(super) fn up_to(grade: u16) -> Self {
        Self { above: 0, up_to: grade }
    }

    fn is_empty(self) -> bool {
        self.above == self.up_to
    }

    fn contains(self, grade: u16) -> bool {
        self.above < grade && grade <= self.up_to
    }
}

/// Bit sets in which bit `r` stands for the shape of rank `r`.
pub(super) struct Ranking {
    order: Vec<usize>,
    ranks: Vec<usize>,
    widths: Sieve,
    heights: Sieve,
    left: Vec<u64>,
}

impl Ranking {
    pub(super) fn new(catalog: &Catalog, order: Vec<usize>) -> Self {
        let mut ranks = vec![0; order.len()];
        for (rank, &shape) in order.iter().enumerate() {
            ranks[shape] = rank;
        }
        let sizes = || order.iter().map(|&shape| catalog.shapes[shape].size);
        let widths = Sieve::new(&catalog.widths, sizes().map(|size| size.width));
        let heights = Sieve::new(&catalog.heights, sizes().map(|size| size.height));
        Self { left: vec![0; widths.words], order, ranks, widths, heights }
    }

    pub(super) fn words(&self) -> usize {
        self.left.len()
    }

    pub(super) fn rank(&self, shape: usize) -> usize {
        self.ranks[shape]
    }

    pub(super) fn shape(&self, rank: usize) -> usize {
        self.order[rank]
    }

    pub(super) fn is_within(&self, rank: usize, widths: Band, heights: Band) -> bool {
        widths.contains(self.widths.grades[rank]) && heights.contains(self.heights.grades[rank])
    }

    pub(super) fn swap(&mut self, a: usize, b: usize) {
        self.order.swap(a, b);
        self.ranks.swap(self.order[a], self.order[b]);
        self.widths.swap(a, b);
        self.heights.swap(a, b);
    }

    pub(super) fn restock(&mut self) {
        self.left.fill(u64::MAX);
    }

    pub(super) fn remove(&mut self, shape: usize) {
        let rank = self.ranks[shape];
        self.left[rank / 64] &= !(1 << (rank % 64));
    }

    /// The best rank left within both bands.
    #[inline]
    pub(super) fn first(&self, widths: Band, heights: Band) -> Option<usize> {
        if widths.is_empty() || heights.is_empty() {
            return None;
        }
        let within = self.widths.within(widths).zip(self.heights.within(heights));
        let words = self.left.iter().zip(within).map(|(left, (wide, high))| left & wide & high);
        words.enumerate().find(|&(_, bits)| bits != 0).map(|(word, bits)| word * 64 + bits.trailing_zeros() as usize)
    }
}

/// For each grade, the set of ranks whose length has that grade or a lower one.
struct Sieve {
    words: usize,
    sets: Vec<u64>,
    grades: Vec<u16>,
}

impl Sieve {
    fn new(scale: &Scale, lengths: impl Iterator<Item = u32>) -> Self {
        let grades: Vec<u16> = lengths.map(|length| scale.grade(length)).collect();
        let words = grades.len().div_ceil(64);
        let mut sets = vec![0; words * scale.lengths.len()];
        for (rank, &grade) in grades.iter().enumerate() {
            sets[usize::from(grade) * words + rank / 64] |= 1 << (rank % 64);
        }
        for i in words..sets.len() {
            sets[i] |= sets[i - words];
        }
        Self { words, sets, grades }
    }

    #[inline]
    fn within(&self, band: Band) -> impl Iterator<Item = u64> {
        let set = |grade: u16| &self.sets[usize::from(grade) * self.words..][..self.words];
        set(band.up_to).iter().zip(set(band.above)).map(|(high, low)| high ^ low)
    }

    fn swap(&mut self, a: usize, b: usize) {
        let (low, high) = (self.grades[a].min(self.grades[b]), self.grades[a].max(self.grades[b]));
        for grade in usize::from(low)..usize::from(high) {
            self.sets[grade * self.words + a / 64] ^= 1 << (a % 64);
            self.sets[grade * self.words + b / 64] ^= 1 << (b % 64);
        }
        self.grades.swap(a, b);
    }
}
