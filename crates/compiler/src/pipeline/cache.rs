//! Keeps the slow results of the stages by the digest of their exact input, so that no rule has to say when one is out
//! of date: decoded still images, the cuts of diced variants, layouts, and encoded bands of pages.

use std::{
    collections::HashMap,
    convert::Infallible,
    hash::Hash,
    mem,
    ops::Range,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use marquetry_layout::{self as layout, Item, Layout, Nest, Options, Place, Pose, Shape, Size};
use marquetry_pixels::{Band, Canvas, EncodeError, Image};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    cut::{Leaf, Searcher},
    place::Packer,
};
use crate::{
    import,
    model::{
        Digest, Error, Fault, InputFile, InputList, Inputs, OpenFile, Progress, Stage, digest, digest_bytes, locked,
    },
};

/// An image whose pixels take more than this many times its file is not kept, unless it is small.
/// It decodes about as fast as it would be read back.
const MAX_GROWTH: usize = 16;
const SMALL_BYTES: usize = 1 << 16;

/// Keeps results between calls of [`compile`](crate::compile). It is called from many threads.
pub trait Cache: Sync {
    /// The very bytes that were put under this key, or `None`. Any result may be forgotten at any time.
    fn get(&self, key: u128) -> Option<Vec<u8>>;

    /// Offers a result to keep.
    fn put(&self, key: u128, bytes: &[u8]);
}

/// A [`Cache`] in memory, which forgets what has gone unused for longest.
pub struct MemoryCache {
    max_bytes: usize,
    generations: Mutex<Generations>,
}

/// When the recent results fill half of the cache, they become the older ones, and the older ones are dropped.
#[derive(Default)]
struct Generations {
    recent: HashMap<Digest, Vec<u8>>,
    recent_bytes: usize,
    older: HashMap<Digest, Vec<u8>>,
}

impl MemoryCache {
    /// A cache that holds at most so many bytes of results.
    pub fn new(max_bytes: usize) -> Self {
        Self { max_bytes, generations: Mutex::default() }
    }
}

impl Cache for MemoryCache {
    fn get(&self, key: u128) -> Option<Vec<u8>> {
        let mut generations = locked(&self.generations);
        if let Some(bytes) = generations.recent.get(&key) {
            return Some(bytes.clone());
        }
        let bytes = generations.older.remove(&key)?;
        drop(generations);
        self.put(key, &bytes);
        Some(bytes)
    }

    fn put(&self, key: u128, bytes: &[u8]) {
        if bytes.len() > self.max_bytes / 2 {
            return;
        }
        let generations = &mut *locked(&self.generations);
        if generations.recent_bytes + bytes.len() > self.max_bytes / 2 {
            (generations.older, generations.recent_bytes) = (mem::take(&mut generations.recent), 0);
        }
        generations.recent_bytes += bytes.len();
        generations.recent.insert(key, bytes.into());
    }
}

/// The version is part of every key, since another release may give another result.
fn key(stage: &str, input: &impl Hash) -> Digest {
    digest(&(env!("CARGO_PKG_VERSION"), stage, input))
}

/// Inputs whose still images are decoded once.
pub(super) struct CachedInputs<'a> {
    pub(super) inputs: &'a dyn Inputs,
    pub(super) cache: &'a dyn Cache,
}

/// What follows a canvas's visible pixels in the cache: its size, and their bounds.
type CanvasFooter = [[u8; 4]; 6];

impl CachedInputs<'_> {
    fn recall(&self, contents: Digest) -> Option<Canvas> {
        let mut bytes = self.cache.get(key("still", &contents))?;
        let footer = bytes.split_off(bytes.len().checked_sub(size_of::<CanvasFooter>())?);
        let footer: CanvasFooter = footer.as_chunks().0.try_into().ok()?;
        let [width, height, x, y, columns, rows] = footer.map(u32::from_le_bytes);
        Canvas::with_visible_at([width, height], [x, y], Image::from_bytes(columns, rows, bytes)?)
    }

    fn decode_and_keep(&self, bytes: &[u8], contents: Digest) -> Option<Canvas> {
        let canvas = import::decode_if_still(bytes)?;
        let (bounds, pixels) = (canvas.bounds(), canvas.visible().bytes());
        if pixels.len() <= SMALL_BYTES.max(MAX_GROWTH * bytes.len()) {
            let footer = [canvas.width(), canvas.height(), bounds.x, bounds.y, bounds.width, bounds.height];
            self.cache.put(key("still", &contents), &[pixels, footer.map(u32::to_le_bytes).as_flattened()].concat());
        }
        Some(canvas)
    }
}

impl Inputs for CachedInputs<'_> {
    fn still(&self, file: &InputFile) -> Option<Canvas> {
        self.inputs.digest(file).and_then(|contents| self.recall(contents)).or_else(|| {
            let opened = self.inputs.open(&file.path).ok().filter(|opened| import::is_image(file, opened.head()))?;
            let bytes = opened.read_all().ok()?;
            let contents = digest_bytes(&bytes);
            self.recall(contents).or_else(|| self.decode_and_keep(&bytes, contents))
        })
    }

    fn list(&self) -> InputList {
        self.inputs.list()
    }

    fn open<'a>(&'a self, path: &'a Path) -> Result<OpenFile<'a>, Fault> {
        self.inputs.open(path)
    }

    fn files_in(&self, folder: &Path) -> Result<Vec<PathBuf>, Fault> {
        self.inputs.files_in(folder)
    }

    fn files_below(&self, folder: &Path) -> Box<dyn Iterator<Item = PathBuf>> {
        self.inputs.files_below(folder)
    }

    fn file_at(&self, path: PathBuf) -> InputFile {
        self.inputs.file_at(path)
    }
}

/// Searches for each layout, and for the cuts of each diced variant, once.
pub(super) struct CachedSearches<'a> {
    pub(super) cache: Option<&'a dyn Cache>,
    pub(super) progress: &'a dyn Progress,
}

/// A layout's pages, and the page, corner, mirroring and quarter turns of each item.
type PlainLayout = (Vec<[u32; 2]>, Vec<(usize, u32, u32, bool, u8)>);

impl CachedSearches<'_> {
    fn remembered<T: Serialize + DeserializeOwned, E>(
        &self,
        stage: &str,
        input: &impl Hash,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let Some((cache, key)) = self.cache.map(|cache| (cache, key(stage, input))) else { return work() };
        if let Some(result) = cache.get(key).and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
            return Ok(result);
        }
        work().inspect(|result| postcard::to_extend(result, Vec::new()).iter().for_each(|bytes| cache.put(key, bytes)))
    }
}

impl Searcher for CachedSearches<'_> {
    fn leaves(&self, input: Digest, search: &dyn Fn() -> Vec<Leaf>) -> Vec<Leaf> {
        let Ok(leaves) = self.remembered("dice", &input, || Ok::<_, Infallible>(search()));
        leaves
    }

    fn progress(&self) -> &dyn Progress {
        self.progress
    }
}

impl Packer for CachedSearches<'_> {
    fn pack(&self, items: &[Item], options: &Options) -> Result<Layout, layout::Error> {
        let (pages, places): PlainLayout = self.remembered("pack", &(items, options), || {
            let Layout { pages, places, .. } = layout::pack(items, options)?;
            Ok((sides(&pages), places.iter().map(|it| (it.page, it.x, it.y, false, it.turned.into())).collect()))
        })?;
        let mut layout = Layout::default();
        layout.pages = sizes(&pages);
        for (page, x, y, _, turns) in places {
            let place = layout.places.push_mut(Place::default());
            (place.page, place.x, place.y, place.turned) = (page, x, y, turns > 0);
        }
        Ok(layout)
    }

    fn nest(&self, shapes: &[Shape], options: &Options) -> Result<Nest, layout::Error> {
        let (pages, poses): PlainLayout = self.remembered("nest", &(shapes, options), || {
            self.progress.begin(Stage::Place, 100);
            let Nest { pages, poses, .. } = layout::nest_with(shapes, options, &|| self.progress.step())?;
            Ok((sides(&pages), poses.iter().map(|it| (it.page, it.x, it.y, it.mirrored, it.turns)).collect()))
        })?;
        let mut nest = Nest::default();
        nest.pages = sizes(&pages);
        for fields in poses {
            let pose = nest.poses.push_mut(Pose::default());
            (pose.page, pose.x, pose.y, pose.mirrored, pose.turns) = fields;
        }
        Ok(nest)
    }
}

fn sides(pages: &[Size]) -> Vec<[u32; 2]> {
    pages.iter().map(|page| [page.width, page.height]).collect()
}

fn sizes(pages: &[[u32; 2]]) -> Vec<Size> {
    pages.iter().map(|&[width, height]| Size::new(width, height)).collect()
}

/// Where the cache has some rows of a page, encoded.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BandRecord {
    pub(crate) rows: Range<u32>,
    /// The digest of [`Band::method`]. The same rows may be encoded with several PNG filters, to choose one.
    pub(crate) method: Digest,
    pub(crate) key: Digest,
}

/// Encodes each band once, and records those of one image.
pub(super) struct CachedBands<'a> {
    cache: Option<&'a dyn Cache>,
    records: Mutex<Vec<BandRecord>>,
}

impl<'a> CachedBands<'a> {
    pub(super) fn new(cache: Option<&'a dyn Cache>) -> Self {
        Self { cache, records: Mutex::default() }
    }

    pub(super) fn encode(&self, band: &Band) -> Result<Vec<u8>, Error> {
        let Some(cache) = self.cache else { return Ok(band.encode()?) };
        let (record, bytes) = encode_band_cached(band, cache)?;
        locked(&self.records).push(record);
        Ok(bytes)
    }

    pub(super) fn into_records(self) -> Vec<BandRecord> {
        self.records.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn encode_band_cached(band: &Band, cache: &dyn Cache) -> Result<(BandRecord, Vec<u8>), EncodeError> {
    let method = digest_bytes(band.method());
    let key = key("band", &(method, digest_bytes(band.pixels())));
    let bytes = cache.get(key).map_or_else(|| band.encode().inspect(|bytes| cache.put(key, bytes)), Ok)?;
    Ok((BandRecord { rows: band.rows(), method, key }, bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_memory_cache_keeps_what_is_used_and_stays_within_its_size() {
        let cache = MemoryCache::new(40);
        cache.put(0, &[0; 10]);
        for key in 1..20 {
            cache.put(key, &[key as u8; 10]);
            assert_eq!(cache.get(0), Some(vec![0; 10]));
        }
        cache.put(99, &[0; 21]);
        let generations = locked(&cache.generations);
        assert!(generations.recent.values().chain(generations.older.values()).map(Vec::len).sum::<usize>() <= 40);
        assert!(![1, 99].iter().any(|key| generations.recent.contains_key(key) || generations.older.contains_key(key)));
    }
}
