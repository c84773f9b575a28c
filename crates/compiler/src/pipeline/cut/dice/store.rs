//! The patches of a diced atlas, each stored once.

use foldhash::HashMap;
use marquetry_pixels::Rect;
use rayon::prelude::*;

use crate::model::{BLEED_REACH, ChunkedPicture, Digest, Patch, Picture, bleeds, digest};

/// A part of a picture.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub(super) picture: &'a ChunkedPicture,
    pub(super) corner: [i32; 2],
    pub(super) size: [u32; 2],
}

impl Window<'_> {
    pub(super) fn bare(self) -> Picture {
        self.picture.crop(self.corner, self.size)
    }

    /// Bled from the picture round it and not on the page, so that both sides of a cut get one colour.
    fn bled(self, mut bare: Picture) -> Picture {
        let maps: Vec<String> = bare.iter().map(|(map, _)| map.into()).collect();
        for (map, image) in maps.iter().zip(bare.values_mut()) {
            if bleeds(map) && image.pixels().iter().any(|pixel| pixel[3] == 0) {
                let (corner, size) =
                    (self.corner.map(|at| at - BLEED_REACH as i32), self.size.map(|it| it + 2 * BLEED_REACH));
                let mut wider = self.picture.crop_map(map, corner, size);
                wider.bleed(BLEED_REACH);
                *image = wider.crop(Rect::new(BLEED_REACH, BLEED_REACH, self.size[0], self.size[1]));
            }
        }
        bare
    }
}

pub(super) struct Store<'a> {
    patches: &'a mut Vec<Patch>,
    /// Extrusion beyond the first texel, which is the picture's own next pixel.
    pub(super) ring: u32,
    bleed: bool,
    upright: bool,
    /// The index of each patch, by the digest of its pixels before they were bled.
    known: HashMap<Digest, usize>,
}

impl<'a> Store<'a> {
    pub(super) fn new(patches: &'a mut Vec<Patch>, extrude: u32, bleed: bool, upright: bool) -> Self {
        Self { patches, ring: extrude.saturating_sub(1), bleed, upright, known: HashMap::default() }
    }

    /// The index of the window's patch.
    pub(super) fn add(&mut self, window: Window) -> usize {
        let bare = window.bare();
        let (key, bleed) = (digest(&bare), self.bleed);
        self.insert(key, || if bleed { window.bled(bare) } else { bare })
    }

    /// [`add`](Self::add) for many windows, on all cores.
    pub(super) fn add_all(&mut self, windows: Vec<Window>) -> Vec<usize> {
        let bleed = self.bleed;
        let pictures = windows.into_par_iter().map(|window| {
            let bare = window.bare();
            (digest(&bare), if bleed { window.bled(bare) } else { bare })
        });
        pictures.collect::<Vec<_>>().into_iter().map(|(key, picture)| self.insert(key, || picture)).collect()
    }

    fn insert(&mut self, key: Digest, picture: impl FnOnce() -> Picture) -> usize {
        *self.known.entry(key).or_insert_with(|| {
            self.patches.push(Patch {
                picture: picture().into(),
                ring: self.ring,
                extruded: [true; 4],
                upright: self.upright,
                bled: true,
                ..Patch::default()
            });
            self.patches.len() - 1
        })
    }
}
