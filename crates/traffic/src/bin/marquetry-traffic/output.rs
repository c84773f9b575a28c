//! Files that appear only when they are whole.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
};

use anyhow::{Result, anyhow};
use tempfile::NamedTempFile;

pub(crate) struct Output<'a> {
    path: &'a Path,
    file: BufWriter<NamedTempFile>,
}

impl<'a> Output<'a> {
    pub(crate) fn create(path: &'a Path) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder).map_err(unwritable(path))?;
        // Created in the ordinary way, since tempfile's own would be readable by the owner alone.
        let file = tempfile::Builder::new().prefix(".marquetry-").make_in(folder, |path| File::create_new(path));
        Ok(Self { path, file: BufWriter::new(file.map_err(unwritable(path))?) })
    }

    pub(crate) fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write(&mut self.file).map_err(unwritable(self.path))
    }

    pub(crate) fn finish(self) -> Result<()> {
        let file = self.file.into_inner().map_err(|failure| failure.into_error());
        file.and_then(|file| Ok(file.persist(self.path)?)).map(drop).map_err(unwritable(self.path))
    }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> anyhow::Error {
    move |cause| {
        anyhow!("{}: cannot be written ({cause}); check the path, its permissions and the free space", path.display())
    }
}
