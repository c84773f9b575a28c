//! `--tolerance`: makes near-equal blocks equal, so that the exact dicer finds them.

use std::sync::Arc;

use foldhash::HashMap;
use marquetry_pixels::{Image, Rect, Rgba};

use super::Picture;

const BLOCK: u32 = 8;
/// How many versions of one block are remembered, which keeps the time linear in the variants.
const VERSIONS: usize = 16;

/// By how many levels two pixels differ, in any channel, blended or not.
pub(crate) fn distance(a: Rgba, b: Rgba) -> u8 {
    let channel = |c: usize| {
        let blended =
            (u16::from(a[c]) * u16::from(a[3])).abs_diff(u16::from(b[c]) * u16::from(b[3])).div_ceil(255) as u8;
        if a[3].min(b[3]) == 0 { blended } else { blended.max(a[c].abs_diff(b[c])) }
    };
    (0..3).map(channel).fold(a[3].abs_diff(b[3]), u8::max)
}

/// Replaces each block by the first version of it, at the same place in an earlier picture, that is near enough.
/// Versions are always original pixels, so errors do not add up.
pub(super) fn snap(pictures: &mut [Picture], tolerance: u8) {
    let mut versions: HashMap<[u32; 2], Vec<(usize, Rect)>> = HashMap::default();
    for index in 0..pictures.len() {
        let (earlier, [picture, ..]) = pictures.split_at_mut(index) else { break };
        for block in super::blocks::grid(picture.rect(), BLOCK) {
            let block = block.intersection(picture.rect());
            let known = versions.entry([block.x / BLOCK, block.y / BLOCK]).or_default();
            let ours = picture.local(block);
            let near = known.iter().find(|&&(other, whole)| {
                let other = &earlier[other];
                whole.intersection(block) == block
                    && pixels(&picture.image, ours)
                        .zip(pixels(&other.image, other.local(block)))
                        .all(|(&a, &b)| a == b || distance(a, b) <= tolerance)
            });
            if let Some(&(other, _)) = near {
                let other = &earlier[other];
                Arc::make_mut(&mut picture.image).copy_from(ours.x, ours.y, &other.image, other.local(block));
            } else {
                if known.len() == VERSIONS {
                    known.remove(VERSIONS / 2);
                }
                known.push((index, block));
            }
        }
    }
}

fn pixels(image: &Image, rect: Rect) -> impl Iterator<Item = &Rgba> {
    (rect.y..rect.bottom()).flat_map(move |y| &image.row(y)[rect.x as usize..rect.right() as usize])
}
