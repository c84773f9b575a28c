use std::io::{Read, Seek};

use zip::ZipArchive;

use crate::{Atlas, Error};

/// A 16,384-squared page that did not compress at all still fits.
const MAX_FILE_BYTES: u64 = 5 << 28;

/// A `.marq` file: a zip of the manifest and its images.
///
/// ```no_run
/// use marquetry_atlas::{Bundle, Page};
///
/// let mut bundle = Bundle::open(std::fs::File::open("hero.marq")?)?;
/// let atlas = bundle.atlas()?;
/// let png = bundle.read(&atlas.pages[0].images[Page::COLOR])?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Bundle<R> {
    zip: ZipArchive<R>,
}

impl<R: Read + Seek> Bundle<R> {
    /// Reads the bundle's list of files.
    pub fn open(reader: R) -> Result<Self, Error> {
        ZipArchive::new(reader).map(|zip| Self { zip }).map_err(|error| Error::Bundle(error.to_string()))
    }

    /// Reads the manifest.
    pub fn atlas(&mut self) -> Result<Atlas, Error> {
        Atlas::from_json(&self.read("atlas.json")?)
    }

    /// Reads a file that the manifest names.
    pub fn read(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        let damaged = |cause: &dyn std::fmt::Display| Error::Bundle(format!("{name}: {cause}"));
        let file = self.zip.by_name(name).map_err(|error| damaged(&error))?;
        let size = file.size();
        if size > MAX_FILE_BYTES {
            return Err(damaged(&format_args!("{size} bytes are beyond the limit of {MAX_FILE_BYTES}")));
        }
        // One byte more reaches the end, where the checksum is tested, and shows a file that understates its size.
        let mut bytes = Vec::new();
        file.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        if bytes.len() as u64 == size { Ok(bytes) } else { Err(damaged(&"its size is not the stated one")) }
    }
}
