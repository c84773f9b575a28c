//! The files of an atlas: their names, their bytes, and which of an earlier run's they replace.

use std::{
    collections::HashSet,
    io::{Cursor, Write},
    path::{Path, PathBuf},
};

use marquetry_atlas::Atlas;
use zip::{CompressionMethod, ZipWriter, result::ZipError, write::SimpleFileOptions};

use crate::{
    Error, Fault, StoredAtlas,
    error::refuse,
    files::{self, Batch},
    maps::COLOR,
};

/// Where an atlas goes.
pub(crate) struct Output<'a> {
    path: &'a Path,
    /// How the names of its pages begin.
    stem: &'a str,
    bundled: bool,
    /// The pages of the atlas that is there now.
    earlier_pages: Vec<PathBuf>,
}

/// An encoded image, under the name by which the manifest knows it.
pub(crate) struct PageFile {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

impl<'a> Output<'a> {
    pub(crate) fn new(path: &'a Path) -> Result<Self, Error> {
        let refused = |remedy| Error::Settings(format!("{}: {remedy}", path.display()));
        let bundled = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "marq" => true,
            Some(extension) if extension == "json" => false,
            _ => return Err(refused("name an output that ends in .json, or in .marq for a bundle")),
        };
        let stem = if bundled { Some("atlas") } else { path.file_stem().and_then(|stem| stem.to_str()) };
        let stem = stem.filter(|stem| !stem.contains([':', '\\']));
        let stem = stem.ok_or_else(|| refused("name the output in valid Unicode, with no colon or backslash"))?;

        // A manifest that was copied or renamed lists another atlas's pages, and those are not ours to remove.
        let mut earlier_pages =
            if bundled { Vec::new() } else { StoredAtlas::open(path).map_or(Vec::new(), |a| a.page_files()) };
        earlier_pages.retain(|page| page.parent() == path.parent() && is_page_of(stem, page));
        Ok(Self { path, stem, bundled, earlier_pages })
    }

    pub(crate) fn page_name(&self, page: usize, map: &str) -> String {
        if map == COLOR { format!("{}-{page}.png", self.stem) } else { format!("{}-{page}.{map}.png", self.stem) }
    }

    /// The real paths of the files of the atlas that is there now.
    pub(crate) fn earlier_files(&self) -> HashSet<PathBuf> {
        self.earlier_pages.iter().map(PathBuf::as_path).chain([self.path]).map(files::real_path).collect()
    }

    /// Replaces the earlier atlas, and returns notes on anything that could not be tidied.
    pub(crate) fn write(
        &self,
        atlas: &Atlas,
        pages: &[PageFile],
        sources: &HashSet<PathBuf>,
    ) -> Result<Vec<String>, Error> {
        let mut batch = Batch::default();
        if self.bundled {
            let bytes =
                bundle(atlas, pages).map_err(|error| Error::Write { path: self.path.into(), cause: error.into() })?;
            batch.stage(self.path, &bytes)?;
            return batch.commit().map(|()| Vec::new());
        }

        let paths: Vec<PathBuf> = pages.iter().map(|page| self.path.with_file_name(&page.name)).collect();
        let is_source = |path: &PathBuf| sources.contains(&files::real_path(path));
        // An earlier page may have lost its mark to a PNG optimiser.
        let endangered =
            paths.iter().filter(|path| is_source(path) || files::is_art(path) && !self.earlier_pages.contains(path));
        refuse(
            endangered
                .map(|path| {
                    Fault::new(path, "is no page of this atlas, and one would replace it; move it or choose another -o")
                })
                .collect(),
        )?;
        for (path, page) in paths.iter().zip(pages) {
            batch.stage(path, &page.bytes)?;
        }
        // The manifest goes last, so that whoever watches it finds its pages in place.
        batch.stage(self.path, &atlas.to_json())?;
        batch.commit()?;

        let current: HashSet<&PathBuf> = paths.iter().collect();
        let left_over = self.earlier_pages.iter().filter(|page| !current.contains(page) && !is_source(page));
        let failures = left_over.filter_map(|page| Some((page.display(), files::remove(page).err()?)));
        Ok(failures
            .map(|(page, cause)| format!("{page}: is no longer used, but cannot be removed ({cause})"))
            .collect())
    }
}

/// Whether the file is named `STEM-NUMBER.EXTENSION`.
fn is_page_of(stem: &str, file: &Path) -> bool {
    let number = || file.file_name()?.to_str()?.strip_prefix(stem)?.strip_prefix('-')?.split_once('.');
    number().is_some_and(|(number, _)| number.parse::<usize>().is_ok())
}

fn bundle(atlas: &Atlas, pages: &[PageFile]) -> Result<Vec<u8>, ZipError> {
    // A fixed date and system, so that the same atlas gives the same bytes anywhere.
    let options = SimpleFileOptions::DEFAULT.system(zip::System::Unix);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("atlas.json", options.compression_method(CompressionMethod::Deflated))?;
    zip.write_all(&atlas.to_json())?;
    for page in pages {
        zip.start_file(&page.name, options.compression_method(CompressionMethod::Stored))?;
        zip.write_all(&page.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
