use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::compose::{TILE_SIDE, compose_tile};
use crate::comps::Comp;
use crate::error::{Cause, Error, Place};
use crate::header::Header;
use crate::layer::{Contents, Layer, LayerState, Visibility};
use crate::limits::{MAX_DECODED_PIXELS, MAX_KEPT_TILE_BYTES};
use crate::merged::MergedImage;
use crate::pixels::{Pixels, Rect};
use crate::plan::{self, TileKey};
use crate::sections::Sections;

/// A Photoshop file. It borrows the file's bytes, and may be drawn from many threads.
pub struct Document<'a> {
    pub(crate) header: Header,
    layers: Vec<Layer<'a>>,
    comps: Vec<Comp>,
    merged: MergedImage<'a>,
    /// By layer, once it has been drawn.
    contents: Vec<OnceLock<Result<Contents, Cause>>>,
    decoded_pixels: AtomicU64,
    tiles: Mutex<KeptTiles>,
}

#[derive(Default)]
struct KeptTiles {
    by_key: HashMap<TileKey, Arc<Pixels>>,
    bytes: usize,
}

impl<'a> Document<'a> {
    /// Reads all but the pixels.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let Sections { header, list, comps, merged } = Sections::parse(bytes)?;
        let (contents, layers) = (list.layers.iter().map(|_| OnceLock::new()).collect(), list.layers);
        Ok(Self { header, layers, comps, merged, contents, decoded_pixels: AtomicU64::new(0), tiles: Mutex::default() })
    }

    /// The canvas's width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.header.canvas.width(), self.header.canvas.height()]
    }

    /// The layers from the bottom up, with each group before its own. A flattened file has none.
    pub fn layers(&self) -> &[Layer<'a>] {
        &self.layers
    }

    /// The layer comps, in the order of their panel.
    pub fn comps(&self) -> &[Comp] {
        &self.comps
    }

    /// The state of each layer as it was saved.
    pub fn saved_states(&self) -> Vec<LayerState> {
        self.layers.iter().map(|layer| layer.state).collect()
    }

    /// The state of each layer once the comp is applied.
    pub fn states_in(&self, comp: &Comp) -> Vec<LayerState> {
        self.layers.iter().map(|layer| layer.state_in(comp)).collect()
    }

    /// The whole picture as the artist saw it: the file's merged image if it has a real one, which holds effects and
    /// adjustments too, and otherwise the layers composed.
    pub fn as_saved(&self) -> Result<Pixels, Error> {
        let merged = || self.merged.decode(&self.header).map_err(|cause| cause.at(Place::Section("merged image")));
        let is_opaque = |pixels: &Pixels| {
            pixels.bounds == self.header.canvas && pixels.pixels().iter().all(|pixel| pixel[3] == u8::MAX)
        };
        let Some(bottom) = self.layers.first() else { return merged() };
        let has_background = bottom.is_background() && bottom.state.visibility == Visibility::Drawn;
        if self.merged.is_real == Some(true) && (self.merged.has_alpha || has_background) {
            return merged();
        }
        // Other editors store a blank merged image, or one without its transparency.
        match (self.compose(&self.saved_states()), self.merged.is_real) {
            (Ok(composed), Some(true)) if is_opaque(&composed) => merged(),
            (Err(error), Some(true)) if error.unsupported().is_some() => merged(),
            (Err(error), None) if error.unsupported().is_some() => {
                let is_drawn = |image: &Pixels| image.pixels().array_windows().any(|[a, b]| a != b);
                merged().ok().filter(is_drawn).ok_or(error)
            }
            (composed, _) => composed,
        }
    }

    /// Draws the layers, with one of `states` for each. The result lies within the canvas.
    pub fn compose(&self, states: &[LayerState]) -> Result<Pixels, Error> {
        if states.len() != self.layers.len() {
            return Err(Cause::StateCount(states.len(), self.layers.len()).at(Place::File));
        }
        let stack = plan::stack(self, states)?;
        let mut picture = Pixels::clear(plan::bounds(&stack));
        let Rect { left, top, right, bottom } = picture.bounds;
        let starts = |from: i32, to: i32| (from / TILE_SIDE * TILE_SIDE..to).step_by(TILE_SIDE as usize);
        for (left, top) in starts(top, bottom).flat_map(|top| starts(left, right).map(move |left| (left, top))) {
            let area = Rect { left, top, right: left + TILE_SIDE, bottom: top + TILE_SIDE };
            if let Some(key) = TileKey::of(&stack, area.intersection(self.header.canvas)) {
                picture.copy_from(&self.tile(key, |area| compose_tile(&stack, area)));
            }
        }
        Ok(picture)
    }

    /// One layer's own pixels, with no mask, opacity or clipping, where `state` puts them. They may leave the canvas.
    pub fn layer_pixels(&self, layer: usize, state: &LayerState) -> Result<Pixels, Error> {
        let Some(contents) = (layer < self.layers.len()).then(|| self.contents(layer)).transpose()? else {
            return Ok(Pixels::default());
        };
        Ok(Pixels { bounds: contents.pixels.bounds.shifted(state.offset), rgba: contents.pixels.rgba.clone() })
    }

    fn tile(&self, key: TileKey, compose: impl FnOnce(Rect) -> Pixels) -> Arc<Pixels> {
        let kept = || self.tiles.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tile) = kept().by_key.get(&key) {
            return tile.clone();
        }
        let (tile, mut kept) = (Arc::new(compose(key.area)), kept());
        kept.bytes += tile.rgba.len() + key.bytes();
        if kept.bytes > MAX_KEPT_TILE_BYTES {
            *kept = KeptTiles::default();
        }
        kept.by_key.insert(key, tile.clone());
        tile
    }

    pub(crate) fn contents(&self, index: usize) -> Result<&Contents, Error> {
        let decode = || {
            let (layer, decoded) = (&self.layers[index], || self.decoded_pixels.load(Relaxed));
            if decoded() + layer.bounds.area() as u64 > MAX_DECODED_PIXELS {
                return Err(Cause::TooMuchDecoded);
            }
            let contents = layer.decode(&self.header)?;
            // A mask's pixel takes a quarter of the memory.
            let of_masks = layer.masks.iter().map(|mask| mask.bounds.area() / 4).sum::<usize>();
            self.decoded_pixels.fetch_add((contents.pixels.bounds.area() + of_masks) as u64, Relaxed);
            Ok(contents)
        };
        self.contents[index].get_or_init(decode).as_ref().map_err(|cause| self.fault(index, cause.clone()))
    }

    pub(crate) fn fault(&self, layer: usize, cause: Cause) -> Error {
        let from_inside = std::iter::successors(Some(layer), |&layer| self.layers[layer].parent);
        let mut names: Vec<&str> = from_inside.map(|layer| self.layers[layer].name.as_str()).collect();
        names.reverse();
        cause.at(Place::Layer(names.join("/")))
    }
}
