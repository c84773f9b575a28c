//! Where the files that a model names come from: its folder, or the caller.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::Error;
use crate::store::{Span, Store};
use crate::uri::{FileName, has_drive};

/// How [`Model::open_with`](crate::Model::open_with) treats the files that a model names.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenOptions {
    /// Whether a URI may leave the model's folder, by `..`, an absolute path or a symbolic link.
    pub allow_outside: bool,
}

pub(crate) trait Files<'a> {
    /// Puts a file in the store, unless it is there already. `path` is the JSON path of its URI.
    fn fetch(&mut self, name: &FileName, path: &str, store: &mut Store<'a>) -> Result<Span, Error>;
}

pub(crate) struct Folder<'p> {
    folder: &'p Path,
    options: &'p OpenOptions,
    real_folder: Option<PathBuf>,
    by_real_path: BTreeMap<PathBuf, Span>,
    pub(crate) files_read: Vec<PathBuf>,
    /// The size of the files that the model names.
    pub(crate) bytes_read: u64,
}

impl<'p> Folder<'p> {
    pub(crate) fn of(model: &'p Path, options: &'p OpenOptions) -> Self {
        let folder = model.parent().unwrap_or(Path::new(""));
        Self {
            folder,
            options,
            real_folder: None,
            by_real_path: BTreeMap::new(),
            files_read: vec![model.into()],
            bytes_read: 0,
        }
    }

    /// `None` if the file is out of bounds.
    fn read(&mut self, name: &str, store: &mut Store<'_>) -> io::Result<Option<Span>> {
        let Some(real_path) = self.locate(name)? else { return Ok(None) };
        if let Some(span) = self.by_real_path.get(&real_path) {
            return Ok(Some(*span));
        }
        let bytes = fs::read(&real_path)?;
        self.bytes_read += bytes.len() as u64;
        let span = store.add(Cow::Owned(bytes));
        self.by_real_path.insert(real_path, span);
        self.files_read.push(self.folder.join(name));
        Ok(Some(span))
    }

    /// A path to the file that is the same for all of its names, or `None` if it is out of bounds.
    fn locate(&mut self, name: &str) -> io::Result<Option<PathBuf>> {
        let file = self.folder.join(name);
        // Resolving a path takes a system call for each of its parts, which a plain file beside the model can skip.
        if !name.contains(['/', ':']) && file.symlink_metadata()?.is_file() {
            return Ok(Some(file));
        }
        let real_path = match file.canonicalize() {
            // The answer must not tell whether a file out of bounds exists.
            Err(_) if !self.options.allow_outside && seems_outside(name) => return Ok(None),
            other => other?,
        };
        let file = match real_path.strip_prefix(self.real_folder()?) {
            Ok(inside) => self.folder.join(inside),
            Err(_) if self.options.allow_outside => real_path,
            Err(_) => return Ok(None),
        };
        // A pipe or a device might never end.
        if file.is_file() { Ok(Some(file)) } else { Err(io::Error::other("it is not a plain file")) }
    }

    fn real_folder(&mut self) -> io::Result<&Path> {
        let known = self.real_folder.take();
        Ok(self.real_folder.insert(known.map_or_else(|| self.folder.join(".").canonicalize(), Ok)?))
    }
}

impl<'a> Files<'a> for Folder<'_> {
    fn fetch(&mut self, name: &FileName, path: &str, store: &mut Store<'a>) -> Result<Span, Error> {
        match self.read(&name.decoded, store).or_else(|error| self.read(&name.literal, store).map_err(|_| error)) {
            Ok(Some(span)) => Ok(span),
            Ok(None) => Err(Error::Outside { path: path.into(), uri: name.decoded.clone() }),
            Err(cause) => Err(Error::Resource { path: path.into(), uri: name.decoded.clone(), cause }),
        }
    }
}

fn seems_outside(name: &str) -> bool {
    let depth = name.split('/').try_fold(0usize, |depth, part| match part {
        ".." => depth.checked_sub(1),
        "." | "" => Some(depth),
        _ => Some(depth + 1),
    });
    depth.is_none() || name.starts_with('/') || has_drive(name)
}

pub(crate) struct Supplied<F> {
    supply: F,
    by_name: HashMap<String, Span>,
}

impl<F> Supplied<F> {
    pub(crate) fn by(supply: F) -> Self {
        Self { supply, by_name: HashMap::new() }
    }
}

impl<'a, F: FnMut(&str) -> Option<Cow<'a, [u8]>>> Files<'a> for Supplied<F> {
    fn fetch(&mut self, name: &FileName, path: &str, store: &mut Store<'a>) -> Result<Span, Error> {
        if let Some(span) = self.by_name.get(&name.decoded) {
            return Ok(*span);
        }
        let missing = || Error::NotSupplied { path: path.into(), uri: name.decoded.clone() };
        let span = store.add((self.supply)(&name.decoded).ok_or_else(missing)?);
        self.by_name.insert(name.decoded.clone(), span);
        Ok(span)
    }
}
