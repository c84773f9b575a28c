//! The decoded pages of an atlas, of which only a few are in memory at a time.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use marquetry_atlas::Page;
use marquetry_pixels::{BlockTexture, DecodeError, Image, TextureFile, decode_texels};
use rayon::{iter::Either, prelude::*};

use crate::{
    model::{Error, Fault, map_content, refuse},
    stored::{StoredAtlas, undecodable},
    texture::Encoding,
};

/// The decoded pages may take so many bytes, unless one sprite needs more. It is four pages of the default size.
const BUDGET: u64 = 256 << 20;

/// One map of one page.
pub(super) struct MapTexels {
    pub(super) encoding: Encoding,
    /// The page, and then the mip levels that its file holds or that an engine would make of a diced lossless page.
    pub(super) levels: Vec<Image>,
}

pub(super) struct Pages<'a> {
    stored: &'a StoredAtlas,
    /// How many levels to make of a lossless page.
    made_mips: u8,
    /// The maps that every page must have.
    pub(super) maps: Vec<&'a str>,
    loaded: HashMap<usize, Vec<MapTexels>>,
    /// The pages that have not been decoded yet.
    unread: BTreeSet<usize>,
    /// The files whose pixels do not have the digest that the manifest records.
    pub(super) replaced: BTreeSet<&'a str>,
}

impl<'a> Pages<'a> {
    pub(super) fn of(stored: &'a StoredAtlas, made_mips: u8) -> Self {
        let pages = &stored.atlas.pages;
        let maps = pages.iter().take(1).flat_map(|page| page.images.keys()).map(String::as_str).collect();
        Self {
            stored,
            made_mips,
            maps,
            loaded: HashMap::new(),
            unread: (0..pages.len()).collect(),
            replaced: BTreeSet::new(),
        }
    }

    /// Whether these pages may be in memory together.
    pub(super) fn fit(&self, pages: impl IntoIterator<Item = usize>) -> bool {
        let bytes = |index: usize| {
            let [width, height] = self.stored.atlas.pages[index].size.map(u64::from);
            4 * width * height * self.maps.len() as u64
        };
        pages.into_iter().map(bytes).sum::<u64>() <= BUDGET
    }

    pub(super) fn all_fit(&self) -> bool {
        self.fit(0..self.stored.atlas.pages.len())
    }

    /// Decodes those of the pages that are not in memory, and drops the others unless all fit.
    pub(super) fn load(&mut self, wanted: &BTreeSet<usize>) -> Result<(), Error> {
        if !self.all_fit() {
            self.loaded.retain(|index, _| wanted.contains(index));
        }
        let missing = wanted.par_iter().filter(|index| !self.loaded.contains_key(index));
        let (decoded, faults): (BTreeMap<_, _>, Vec<_>) = missing.partition_map(|&index| {
            let maps = self.maps.par_iter().map(|map| self.decode(&self.stored.atlas.pages[index], map));
            match maps.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>() {
                Ok(maps) => Either::Left((index, maps)),
                Err(fault) => Either::Right(fault),
            }
        });
        for (&index, maps) in decoded.iter().filter(|(index, _)| self.unread.remove(index)) {
            let page = &self.stored.atlas.pages[index];
            let replaced = self.maps.iter().zip(maps).filter(|&(&map, texels)| {
                page.digests.get(map).is_some_and(|digest| *digest != texels.levels[0].digest().to_string())
            });
            self.replaced.extend(replaced.map(|(&map, _)| page.images[map].as_str()));
        }
        self.loaded.extend(decoded);
        refuse(faults)
    }

    /// Decodes the pages that no sprite has needed, since they too must be whole.
    pub(super) fn read_the_rest(&mut self) -> Result<(), Error> {
        self.unread.clone().into_iter().try_for_each(|index| self.load(&BTreeSet::from([index])))
    }

    /// The map with this index in `maps`, of a page that is loaded.
    pub(super) fn get(&self, page: usize, map: usize) -> &MapTexels {
        &self.loaded[&page][map]
    }

    fn decode(&self, page: &Page, map: &str) -> Result<MapTexels, Fault> {
        let (path, bytes) = self.stored.read_page(page, map)?;
        let mut levels = decode_levels(&bytes, page.mips).map_err(|error| undecodable(&path, error))?;
        self.stored.check_page(&path, &bytes, [levels[0].width(), levels[0].height()], page, map)?;
        let encoding = Encoding::of(page, map);
        for above in (0..self.made_mips.into()).filter(|_| encoding == Encoding::Exact) {
            levels.push(levels[above].halved(map_content(map)));
        }
        Ok(MapTexels { encoding, levels })
    }
}

/// The first level of a page's file, and up to `mips` more.
fn decode_levels(bytes: &[u8], mips: u8) -> Result<Vec<Image>, DecodeError> {
    if !BlockTexture::is_container(bytes) {
        return Ok(vec![decode_texels(bytes)?]);
    }
    let texture = TextureFile::parse(bytes)?;
    (0..=texture.mips().min(mips.into())).map(|level| texture.decode(level)).collect()
}
