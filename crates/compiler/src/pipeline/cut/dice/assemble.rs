//! From leaves to quads. A copy is drawn by whichever quads draw the original, clipped.

use marquetry_layout::Size;

use super::{
    area::{Area, joined},
    leaf::{Fill, Leaf},
    matches::Match,
    transform::Transform,
    variant::Variant,
};

#[derive(Clone, Copy)]
pub(super) struct Quad {
    pub(super) area: Area,
    pub(super) texture: QuadTexels,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum QuadTexels {
    /// The quad shows this entry of `Dicing::stored`, whose variant has our pixel `p` at `transform(p)`.
    Stored {
        index: usize,
        transform: Transform,
    },
    Flat {
        colour: u32,
    },
}

/// Joints of one variant that a page holds.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub(super) owner: usize,
    pub(super) area: Area,
    /// Along such an axis the area is one joint, which stands for a run of equal ones.
    pub(super) is_stretched: [bool; 2],
}

/// A way to draw all variants.
#[derive(Default)]
pub(super) struct Dicing {
    pub(super) stored: Vec<Stored>,
    /// The quads of each variant.
    pub(super) quads: Vec<Vec<Quad>>,
}

/// A variant that has been cut.
pub(super) struct CutVariant<'a> {
    pub(super) variant: Variant<'a>,
    pub(super) matches: &'a [Match],
    pub(super) leaves: &'a [Leaf],
    /// What a quad costs, in texels.
    pub(super) price: f32,
}

impl Dicing {
    /// Adds the next variant, and returns its number of quads. No stored area takes more texels than `largest`.
    pub(super) fn add(&mut self, CutVariant { variant, matches, leaves, price }: CutVariant, largest: Size) -> usize {
        let (mut quads, mut repeats) = (Vec::new(), Vec::new());
        for &Leaf { area, visible, fill } in leaves.iter().filter(|leaf| !leaf.visible.is_empty()) {
            match fill {
                Fill::New => quads.extend(self.store(visible, [false; 2], largest)),
                Fill::Stretched([true, true]) => {
                    quads.push(Quad { area, texture: QuadTexels::Flat { colour: variant.at([area.left, area.top]) } });
                }
                Fill::Stretched(axes) => quads.extend(self.store(visible, axes, largest)),
                Fill::Copy(of) => match self.quads.get(matches[of].variant) {
                    Some(theirs) => quads.extend(copy(theirs, visible, matches[of].transform)),
                    None => repeats.push((visible, matches[of].transform)),
                },
            }
        }

        // A repeat that would take so many quads that storing it is cheaper is stored.
        repeats.sort_unstable_by(|a, b| b.cmp(a));
        while let Some(&(area, transform)) = repeats.last() {
            let most = 2 + (area.texels() as f32 / price) as usize;
            let drawn = repeat(area, transform, &quads, &repeats, most);
            quads.extend(drawn.unwrap_or_else(|| self.store(variant.visible_part(area), [false; 2], largest)));
            repeats.pop();
        }

        // Cuts between copies of one texture, made here or inherited, are not needed.
        quads.sort_unstable_by_key(|quad| (quad.texture, quad.area));
        let rejoined = quads.chunk_by(|a, b| a.texture == b.texture).flat_map(|alike| {
            let areas = joined(alike.iter().map(|quad| quad.area).collect());
            areas.into_iter().map(|area| Quad { area, texture: alike[0].texture })
        });
        self.quads.push_mut(rejoined.filter(|quad| variant.shows_anything_in(quad.area)).collect()).len()
    }

    /// Adds the next variant with each of these areas stored as it is.
    pub(super) fn add_stored(&mut self, areas: impl Iterator<Item = Area>, largest: Size) {
        let quads = areas.flat_map(|area| self.store(area, [false; 2], largest)).collect();
        self.quads.push(quads);
    }

    /// Takes the last variant back.
    pub(super) fn undo(&mut self) {
        self.quads.pop();
        self.stored.truncate(self.stored.partition_point(|stored| stored.owner < self.quads.len()));
    }

    /// Stores the area in as few parts as fit a page each.
    fn store(&mut self, area: Area, is_stretched: [bool; 2], largest: Size) -> Vec<Quad> {
        let parts = |axis: usize, start: i32, end: i32, texels: u32| {
            let joints = if is_stretched[axis] { i32::MAX / 2 } else { texels as i32 - 1 };
            // The middle of a run is far from whatever else might bleed into it.
            let kept = move |from: i32, to: i32| {
                if is_stretched[axis] { (from + to) / 2..(from + to) / 2 + 1 } else { from..to }
            };
            (start..end)
                .step_by(joints as usize)
                .map(move |from| (from..end.min(from + joints), kept(from, end.min(from + joints))))
        };
        let mut quads = Vec::new();
        for (rows, kept_rows) in parts(1, area.top, area.bottom, largest.height) {
            for (columns, kept_columns) in parts(0, area.left, area.right, largest.width) {
                let texture = QuadTexels::Stored { index: self.stored.len(), transform: Transform::default() };
                let area = Area::new(kept_columns, kept_rows.clone());
                self.stored.push(Stored { owner: self.quads.len(), area, is_stretched });
                quads.push(Quad { area: Area::new(columns, rows.clone()), texture });
            }
        }
        quads
    }

    pub(super) fn texels(&self) -> u64 {
        self.stored.iter().map(|stored| stored.area.texels()).sum()
    }
}

/// What `theirs` draw of `area`, in a variant whose pixel `p` is their `transform(p)`.
fn copy(theirs: &[Quad], area: Area, transform: Transform) -> impl Iterator<Item = Quad> {
    let (wanted, back) = (transform.area(area), transform.inverse());
    theirs.iter().filter_map(move |quad| {
        let shared = Some(quad.area.intersection(wanted)).filter(|shared| !shared.is_empty())?;
        let texture = match quad.texture {
            QuadTexels::Stored { index, transform: next } => {
                QuadTexels::Stored { index, transform: transform.then(next) }
            }
            flat => flat,
        };
        Some(Quad { area: back.area(shared), texture })
    })
}

/// The quads for an area that copies another part of its own variant, unless they are more than `most`. That part is drawn
/// by `quads`, or is itself among the `repeats`.
fn repeat(
    area: Area,
    transform: Transform,
    quads: &[Quad],
    repeats: &[(Area, Transform)],
    most: usize,
) -> Option<Vec<Quad>> {
    let (mut drawn, mut pending) = (Vec::new(), vec![(area, transform)]);
    for _ in 0..4 * most {
        let Some((area, transform)) = pending.pop() else { break };
        drawn.extend(copy(quads, area, transform));
        for &(other, next) in repeats {
            let shared = transform.area(area).intersection(other);
            pending.extend((!shared.is_empty()).then(|| (transform.inverse().area(shared), transform.then(next))));
        }
    }
    (pending.is_empty() && drawn.len() <= most).then_some(drawn)
}
