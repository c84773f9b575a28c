use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use super::{Lock, holds_exactly};
use crate::Error;

const STAGED_PREFIX: &str = ".marquetry-";
/// How many random letters and digits follow it.
const STAGED_LETTERS: usize = 6;

/// Files that are written under hidden names, and take their places only when all of them are whole.
/// Dropping a batch leaves the earlier files as they were.
#[derive(Default)]
pub(crate) struct Batch {
    staged: Vec<(TempPath, PathBuf)>,
}

impl Batch {
    pub(crate) fn stage(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        let staged = write_beside(path, bytes).map_err(unwritable(path))?;
        self.staged.push((staged, path.into()));
        Ok(())
    }

    pub(crate) fn merge(mut self, other: Self) -> Self {
        self.staged.extend(other.staged);
        self
    }

    /// Renames the files in the order in which they were staged.
    pub(crate) fn commit(self) -> Result<(), Error> {
        for (staged, path) in self.staged {
            staged.persist(&path).map_err(|failure| unwritable(&path)(failure.error))?;
        }
        Ok(())
    }
}

fn write_beside(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    // The one way in which a rename within a folder is known to fail, found before any file is replaced.
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    // Created in the ordinary way, since tempfile's own would be readable by the owner alone.
    let mut names = tempfile::Builder::new();
    let mut file =
        names.prefix(STAGED_PREFIX).rand_bytes(STAGED_LETTERS).make_in(folder, |path| fs::File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file.into_temp_path())
}

pub(super) fn is_staged(path: &Path) -> bool {
    let random = path.file_name().and_then(|name| name.to_str()?.strip_prefix(STAGED_PREFIX));
    random.is_some_and(|random| random.len() == STAGED_LETTERS && random.chars().all(|c| c.is_ascii_alphanumeric()))
}

/// Writes one file whole, unless it has these bytes already.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if holds_exactly(path, bytes) {
        return Ok(());
    }
    let lock = Lock::beside(path);
    lock.sweep(path.parent().unwrap_or(Path::new("")));
    let mut batch = Batch::default();
    batch.stage(path, bytes)?;
    batch.commit()
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Removes a file, unless it is gone already.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Write { path: path.into(), cause }
}
