//! Keeps each sprite's pieces on one page, where it is one draw call, by storing shared patches once a page.

use std::collections::BTreeMap;

use marquetry_atlas as atlas;
use marquetry_pixels::Rect;

use crate::model::{Cut, Grid, Patch, Piece};

/// How many of the latest pages a sprite may join, which keeps the time linear.
const OPEN_PAGES: usize = 16;

/// The part of each patch that is needed.
#[derive(Default)]
struct Needs {
    parts: BTreeMap<usize, Rect>,
    texels: u64,
}

/// A cut whose sprites are shared out among pages.
pub(crate) struct Gathered {
    pub(crate) cut: Cut,
    /// The patches of each page. Those of sprites too large for any page are in none.
    pub(crate) pages: Vec<Vec<usize>>,
}

/// Shares the sprites out among pages that hold `capacity` texels, unless that takes more than `most` in all.
pub(crate) fn gather(cut: &Cut, grid: Grid, padding: u32, capacity: u64, most: u64) -> Option<Gathered> {
    let texels = |patch: usize, part: Rect| {
        let gap = u64::from(padding + 2 * cut.patches[patch].ring);
        (u64::from(part.width) + gap) * (u64::from(part.height) + gap)
    };
    let growth = |page: &Needs, parts: &BTreeMap<usize, Rect>| -> u64 {
        let grown = parts.iter().map(|(&patch, &part)| match page.parts.get(&patch) {
            Some(&held) => texels(patch, held.union(part)) - texels(patch, held),
            None => texels(patch, part),
        });
        grown.sum()
    };

    // The first is no page: it takes the sprites that have to span several.
    let mut pages = vec![Needs::default()];
    let mut homes = Vec::new();
    for pieces in &cut.pieces {
        let mut parts = BTreeMap::new();
        for piece in pieces {
            include(
                &mut parts,
                piece.patch,
                grid.sampled(piece.part).intersection(cut.patches[piece.patch].picture.rect()),
            );
        }
        let open = pages.iter().enumerate().skip(1).rev().take(OPEN_PAGES);
        let roomy = open
            .map(|(home, page)| (growth(page, &parts), home))
            .filter(|&(more, home)| pages[home].texels + more <= capacity);
        let home = match roomy.min() {
            Some((_, home)) => home,
            None if growth(&Needs::default(), &parts) > capacity => 0,
            None => {
                pages.push(Needs::default());
                pages.len() - 1
            }
        };
        pages[home].texels += growth(&pages[home], &parts);
        parts.into_iter().for_each(|(patch, part)| include(&mut pages[home].parts, patch, part));
        homes.push(home);
    }
    (pages.iter().map(|page| page.texels).sum::<u64>() <= most).then(|| copy_patches(cut, &pages, &homes))
}

fn include(parts: &mut BTreeMap<usize, Rect>, patch: usize, part: Rect) {
    parts.entry(patch).and_modify(|held| *held = held.union(part)).or_insert(part);
}

fn copy_patches(cut: &Cut, pages: &[Needs], homes: &[usize]) -> Gathered {
    let mut patches = Vec::new();
    let mut copy = |(&index, &part): (&usize, &Rect)| {
        let patch: &Patch = &cut.patches[index];
        let whole = &patch.picture;
        let picture =
            if part == whole.rect() { whole.clone() } else { whole.load().each(|_, image| image.crop(part)).into() };
        patches.push(Patch { picture, ..patch.clone() });
        (index, patches.len() - 1)
    };
    let copies: Vec<BTreeMap<usize, usize>> =
        pages.iter().map(|page| page.parts.iter().map(&mut copy).collect()).collect();

    let pieces = cut.pieces.iter().zip(homes).map(|(pieces, &home)| {
        let moved = pieces.iter().map(|&piece @ Piece { patch, part, .. }| {
            let held = pages[home].parts[&patch];
            let part = atlas::Rect { x: part.x - held.x as f32, y: part.y - held.y as f32, ..part };
            Piece { patch: copies[home][&patch], part, ..piece }
        });
        moved.collect()
    });
    let cut = Cut { pieces: pieces.collect(), patches };
    Gathered { cut, pages: copies[1..].iter().map(|copies| copies.values().copied().collect()).collect() }
}
