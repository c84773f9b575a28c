//! Lets the dicer, which compares one number a pixel, see all maps at once.

use std::sync::Arc;

use foldhash::HashMap;
use marquetry_pixels::{CLEAR, Image, Rgba};

use super::Figure;
use crate::model::{Chunk, ChunkedPicture, Maps, NORMAL};

/// For each figure, a picture whose pixels are no colours but numbers, one for each distinct stack of map pixels. A stack
/// that says nothing is 0. The list is empty if there is only colour.
pub(super) fn numbered(figures: &[Figure]) -> Vec<ChunkedPicture> {
    let has_maps = figures.iter().any(|figure| !figure.picture.further_maps().is_empty());
    let (mut stacks, mut chunks) = (Stacks::default(), HashMap::default());
    let mut number = |chunk: &Chunk| {
        let numbered = || Arc::new(Chunk { picture: Maps::of_color(stacks.number(&chunk.picture)), ..*chunk });
        Arc::clone(chunks.entry(chunk.digest).or_insert_with(numbered))
    };
    figures.iter().filter(|_| has_maps).map(|figure| figure.picture.with_chunks(&mut number)).collect()
}

#[derive(Default)]
struct Stacks {
    maps: HashMap<String, usize>,
    /// By the number of the stack so far, the next map, and its pixel.
    numbers: HashMap<(u32, usize, Rgba), u32>,
}

impl Stacks {
    fn number(&mut self, picture: &Maps<Image>) -> Image {
        let mut numbered = Image::new(picture.color.width(), picture.color.height());
        for (name, image) in picture.iter() {
            let next = self.maps.len();
            let map = *self.maps.entry(name.into()).or_insert(next);
            for (slot, &pixel) in numbered.pixels_mut().iter_mut().zip(image.pixels()) {
                let below = u32::from_le_bytes(*slot);
                // A clear map equals a missing one, except that missing normals get a stand-in.
                if pixel != CLEAR || name == NORMAL && below != 0 {
                    let next = self.numbers.len() as u32 + 1;
                    *slot = self.numbers.entry((below, map, pixel)).or_insert(next).to_le_bytes();
                }
            }
        }
        numbered
    }
}
