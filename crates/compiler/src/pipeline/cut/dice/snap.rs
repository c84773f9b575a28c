//! `--tolerance`: makes near-equal blocks equal, so that the exact dicer finds them.

use std::sync::Arc;

use foldhash::HashMap;
use marquetry_pixels::{Image, Rect, Rgba};

use super::Figure;
use crate::model::{ChunkPool, Picture};

const BLOCK: u32 = 8;
/// How many versions of one block are remembered, which keeps the time linear in the variants.
const VERSIONS: usize = 16;

/// By how many levels two pixels differ, in any channel, blended or not.
pub(crate) fn color_distance(a: Rgba, b: Rgba) -> u8 {
    let channel = |c: usize| {
        let blended =
            (u16::from(a[c]) * u16::from(a[3])).abs_diff(u16::from(b[c]) * u16::from(b[3])).div_ceil(255) as u8;
        if a[3].min(b[3]) == 0 { blended } else { blended.max(a[c].abs_diff(b[c])) }
    };
    (0..3).map(channel).fold(a[3].abs_diff(b[3]), u8::max)
}

/// Replaces each block by the first version of it, at the same place in an earlier picture, that is near enough.
/// Versions are always original pixels, so errors do not add up.
pub(super) fn snap(figures: &mut [Figure], tolerance: u8) {
    let (mut versions, pool) = (HashMap::<[u32; 2], Vec<Version>>::default(), ChunkPool::default());
    for figure in figures {
        let (mut picture, whole) = (figure.picture.whole(), figure.rect());
        for block in super::blocks::grid(whole, BLOCK).map(|block| block.intersection(whole)) {
            let (ours, known) = (within(block, whole), versions.entry([block.x / BLOCK, block.y / BLOCK]).or_default());
            let mut covering = known.iter().filter(|version| version.rect.intersection(block) == block);
            match covering.find(|it| near(&picture, ours, &it.picture, within(block, it.rect), tolerance)) {
                Some(version) => {
                    for (image, (_, theirs)) in picture.values_mut().zip(version.picture.iter()) {
                        image.copy_from(ours.x, ours.y, theirs, within(block, version.rect));
                    }
                }
                None => {
                    if known.len() == VERSIONS {
                        known.remove(VERSIONS / 2);
                    }
                    known.push(Version { rect: block, picture: picture.each(|_, image| image.crop(ours)) });
                }
            }
        }
        figure.picture = Arc::new(pool.chunked(&picture, figure.origin));
    }
}

/// What one picture has of a block.
struct Version {
    rect: Rect,
    picture: Picture,
}

/// `inner` as measured from the corner of `outer`.
fn within(inner: Rect, outer: Rect) -> Rect {
    Rect { x: inner.x - outer.x, y: inner.y - outer.y, ..inner }
}

fn near(a: &Picture, part_of_a: Rect, b: &Picture, part_of_b: Rect, tolerance: u8) -> bool {
    a.further.keys().eq(b.further.keys())
        && a.iter().zip(b.iter()).all(|((_, ours), (_, theirs))| {
            let mut pairs = pixels(ours, part_of_a).zip(pixels(theirs, part_of_b));
            pairs.all(|(&ours, &theirs)| ours == theirs || color_distance(ours, theirs) <= tolerance)
        })
}

fn pixels(image: &Image, rect: Rect) -> impl Iterator<Item = &Rgba> {
    (rect.y..rect.bottom()).flat_map(move |y| &image.row(y)[rect.x as usize..rect.right() as usize])
}
