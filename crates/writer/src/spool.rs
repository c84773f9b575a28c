//! Holds the bytes of the new files until all are there.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write},
    path::Path,
};

use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::Xxh3Default;

use crate::resolve;

/// Beyond this, bytes wait on disk, so that memory does not grow with the output.
const MEMORY_BYTES: usize = 32 << 20;
const CHUNK_BYTES: usize = 1 << 16;

/// Room for bytes on their way to `path`: in memory while they are few, and then in a hidden file on the same
/// disk, which the system removes however the run ends.
pub fn scratch_beside(path: &Path) -> SpooledTempFile {
    let path = resolve(path);
    tempfile::spooled_tempfile_in(MEMORY_BYTES, path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path))
}

/// The files' bytes, end to end.
pub(crate) struct Spool {
    /// `None` in a dry run, which needs only their digests.
    bytes: Option<BufWriter<SpooledTempFile>>,
    current: Span,
    hasher: Xxh3Default,
}

/// Where one file lies in the spool.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    start: u64,
    length: u64,
    /// XXH3-128 of the bytes.
    pub(crate) digest: u128,
}

impl Spool {
    pub(crate) fn beside(path: &Path) -> Self {
        Self { bytes: Some(BufWriter::new(scratch_beside(path))), ..Self::discarding() }
    }

    pub(crate) fn discarding() -> Self {
        Self { bytes: None, current: Span::default(), hasher: Xxh3Default::new() }
    }

    /// Ends a file with what has been written since the last one ended. No file is read before all have ended.
    pub(crate) fn end_file(&mut self) -> Span {
        let ended = Span { digest: self.hasher.digest128(), ..self.current };
        self.current = Span { start: ended.start + ended.length, ..Span::default() };
        self.hasher.reset();
        ended
    }

    pub(crate) fn read(&mut self, span: Span) -> io::Result<impl BufRead> {
        let bytes = self.bytes.as_mut().ok_or(io::ErrorKind::Unsupported)?;
        bytes.seek(SeekFrom::Start(span.start))?;
        Ok(BufReader::with_capacity(CHUNK_BYTES, bytes.get_mut().take(span.length)))
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.bytes.as_mut().map_or(Ok(bytes.len()), |kept| kept.write(bytes))?;
        self.hasher.update(&bytes[..count]);
        self.current.length += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.bytes.as_mut().map_or(Ok(()), Write::flush)
    }
}

impl Span {
    /// Whether the file at `path` has these bytes already.
    pub(crate) fn is_in(self, path: &Path) -> bool {
        let digest = || {
            let mut hasher = Xxh3Default::new();
            io::copy(&mut BufReader::with_capacity(CHUNK_BYTES, File::open(path)?), &mut hasher)?;
            io::Result::Ok(hasher.digest128())
        };
        path.metadata().is_ok_and(|found| found.is_file() && found.len() == self.length)
            && digest().is_ok_and(|found| found == self.digest)
    }
}
