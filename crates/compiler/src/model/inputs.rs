//! How the compiler lists and reads its sources, wherever they are.

use std::{
    collections::BTreeMap,
    io::{self, Read},
    path::{Path, PathBuf},
};

use marquetry_pixels::Canvas;

use super::{Digest, Fault, name_of};

/// The largest image, stored with no compression, still fits.
const MAX_FILE_BYTES: u64 = 5 << 28;
/// Enough to tell what a file is, and all of a small one.
const HEAD_BYTES: u64 = 4096;

/// The files of one job.
pub(crate) trait Inputs: Sync {
    /// The files that the user has asked for.
    fn list(&self) -> InputList;

    fn open<'a>(&'a self, path: &'a Path) -> Result<OpenFile<'a>, Fault>;

    /// All files in one folder, asked for or not. Markup files may serve frames that the job leaves out.
    fn files_in(&self, folder: &Path) -> Result<Vec<PathBuf>, Fault>;

    /// The files at any depth below one of the [skipped folders](InputList::skipped_folders).
    fn files_below(&self, _folder: &Path) -> Box<dyn Iterator<Item = PathBuf>> {
        Box::new(std::iter::empty())
    }

    /// One of [`files_in`](Self::files_in), which the user has not asked for.
    fn file_at(&self, path: PathBuf) -> InputFile;

    /// The digest of a file's bytes, if that is known without reading them.
    fn digest(&self, _file: &InputFile) -> Option<Digest> {
        None
    }

    /// The picture in a file that is one still image, if there is a quicker way to it than reading the file.
    fn still(&self, _file: &InputFile) -> Option<Canvas> {
        None
    }
}

/// What a search of the inputs has met, in no particular order.
#[derive(Default)]
pub(crate) struct InputList {
    /// The files, with the markup files that lie where a glob searched, even if it does not match them.
    pub(crate) files: Vec<InputFile>,
    /// The hidden and backup folders, which were not entered. Each has its whole name.
    pub(crate) skipped_folders: Vec<InputFile>,
    /// The inputs as the user named them, and for each whether it is a folder.
    pub(crate) named: Vec<(PathBuf, bool)>,
    /// The inputs that could not be searched.
    pub(crate) faults: Vec<Fault>,
}

/// A file that may be a source.
#[derive(Clone)]
pub(crate) struct InputFile {
    pub(crate) path: PathBuf,
    /// Its path with links resolved, which is the same however the file is reached.
    pub(crate) real_path: PathBuf,
    /// Its path under the input folder, with `/` and without the extension.
    pub(crate) name: String,
    /// Whether the user named the file itself.
    pub(crate) direct: bool,
    /// Whether the user named its extension, in a glob or by `--read`.
    pub(crate) by_extension: bool,
    /// Whether it is a dangling link or a folder that cannot be listed, and so may stand for any number of files.
    /// It is listed like a file, so that it can be excluded, and otherwise fails when it is opened.
    pub(crate) unreadable: bool,
}

impl InputFile {
    /// A file that is named without its folders, as one at the top of an input folder is.
    pub(crate) fn at_top(path: PathBuf, real_path: PathBuf) -> Self {
        let name = name_of(Path::new(path.file_name().unwrap_or_default()));
        Self { real_path, path, name, direct: false, by_extension: false, unreadable: false }
    }
}

/// A file of which only the start has been read, so that a stray video costs nothing.
pub(crate) struct OpenFile<'a> {
    path: &'a Path,
    reader: Box<dyn Read + 'a>,
    size: u64,
    bytes: Vec<u8>,
}

impl<'a> OpenFile<'a> {
    /// `opened` is the file's contents, and their size in bytes.
    pub(crate) fn new(path: &'a Path, opened: io::Result<(impl Read + 'a, u64)>) -> Result<Self, Fault> {
        let (mut reader, size) = opened.map_err(unreadable(path))?;
        let mut bytes = Vec::with_capacity(HEAD_BYTES as usize);
        reader.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map_err(unreadable(path))?;
        Ok(Self { path, reader: Box::new(reader), size, bytes })
    }

    pub(crate) fn head(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn read_all(mut self) -> Result<Vec<u8>, Fault> {
        if self.bytes.starts_with(b"version https://git-lfs") {
            return Err(Fault::new(self.path, "this is a Git LFS pointer and not the file itself; run `git lfs pull`"));
        }
        if self.size > MAX_FILE_BYTES {
            let message =
                format!("its {} bytes are beyond the limit of {MAX_FILE_BYTES}; scale or split it", self.size);
            return Err(Fault::new(self.path, message));
        }
        if self.bytes.len() as u64 == HEAD_BYTES {
            self.bytes.reserve_exact(self.size.saturating_sub(HEAD_BYTES) as usize);
            self.reader.take(MAX_FILE_BYTES).read_to_end(&mut self.bytes).map_err(unreadable(self.path))?;
        }
        Ok(self.bytes)
    }

    /// For a file that people edit: UTF-8, or whatever a byte order mark says.
    pub(crate) fn read_text(self, max_bytes: u64) -> Result<String, Fault> {
        let path = self.path;
        if self.size > max_bytes {
            return Err(Fault::new(path, format!("is beyond the limit of {max_bytes} bytes; split it")));
        }
        match encoding_rs::UTF_8.decode(&self.read_all()?) {
            (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
            _ => Err(Fault::new(path, "is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")),
        }
    }
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Fault {
    move |error| Fault::new(path, format!("cannot be read ({error}); check the path and its permissions"))
}

/// The files of an input folder, held in memory for [`compile`](crate::compile).
#[derive(Clone, Debug, Default)]
pub struct MemoryInputs(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryInputs {
    /// Adds or replaces a file of any kind that `pack` reads, markup files included.
    ///
    /// `path` is as it would be in the folder, so `ui/button.png` gives the sprite `ui/button`.
    pub fn insert(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), bytes.into());
    }
}

impl Inputs for MemoryInputs {
    fn list(&self) -> InputList {
        let files = self.0.keys().map(|path| InputFile { name: name_of(path), ..self.file_at(path.clone()) });
        InputList { files: files.collect(), ..InputList::default() }
    }

    fn open<'a>(&'a self, path: &'a Path) -> Result<OpenFile<'a>, Fault> {
        let contents = self.0.get(path).map(|bytes| (bytes.as_slice(), bytes.len() as u64));
        OpenFile::new(path, contents.ok_or(io::ErrorKind::NotFound.into()))
    }

    fn files_in(&self, folder: &Path) -> Result<Vec<PathBuf>, Fault> {
        let below = self.0.range(folder.to_owned()..).map(|(path, _)| path).take_while(|path| path.starts_with(folder));
        Ok(below.filter(|path| path.parent() == Some(folder)).cloned().collect())
    }

    fn file_at(&self, path: PathBuf) -> InputFile {
        InputFile::at_top(path.clone(), path)
    }
}
