//! From bytes to a checked model.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::{fs, mem};

use crate::accessor::{DRACO, decode_draco};
use crate::container::Container;
use crate::files::{Files, Folder, Supplied};
use crate::json::Root;
use crate::limits::Budget;
use crate::store::Store;
use crate::{Error, Model, OpenOptions, check, extensions};

impl Model<'static> {
    /// Reads a glTF, GLB or VRM file, and the files that it names within its folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(path, &OpenOptions::default())
    }

    /// Like [`open`](Self::open), with options.
    pub fn open_with(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self, Error> {
        let bytes = fs::read(path.as_ref()).map_err(Error::Io)?;
        let (mut folder, size) = (Folder::of(path.as_ref(), options), bytes.len() as u64);
        let model = Self::load(Cow::Owned(bytes), &mut folder)?;
        Ok(Self { files: folder.files_read, file_bytes: size + folder.bytes_read, ..model })
    }
}

impl<'a> Model<'a> {
    /// Reads a model that names no other file. A binary chunk is borrowed.
    pub fn from_slice(bytes: &'a [u8]) -> Result<Self, Error> {
        Self::from_slice_with(bytes, |_| None)
    }

    /// Reads a model from memory, and asks `supply` once for each file that it names.
    ///
    /// A name is percent-decoded and has `/` between its parts. It comes from the model unchecked, so it may be
    /// absolute or hold `..`.
    pub fn from_slice_with(bytes: &'a [u8], supply: impl FnMut(&str) -> Option<Cow<'a, [u8]>>) -> Result<Self, Error> {
        Self::load(Cow::Borrowed(bytes), &mut Supplied::by(supply))
    }

    fn load(bytes: Cow<'a, [u8]>, files: &mut dyn Files<'a>) -> Result<Self, Error> {
        let container = Container::split(&bytes)?;
        let mut root = Root::parse(&bytes[container.json.clone()])?;
        extensions::check(&root)?;

        let mut store = Store::default();
        let whole = store.add(bytes);
        let chunk = |range: Range<usize>| whole.part(range.start, range.len(), "file", "the container");
        let (json, binary) = (chunk(container.json)?, container.binary.map(chunk).transpose()?);

        let buffers = load_all(&mut root.buffers, |buffer, i| buffer.load(i, binary, &mut store, files))?;
        let stored_size = store.size();
        let mut budget = Budget::for_bytes(stored_size);
        let views = load_all(&mut root.buffer_views, |view, i| view.load(i, &buffers, &mut store, &mut budget))?;
        let mut accessors = load_all(&mut root.accessors, |accessor, i| accessor.load(i, &views, &store, &mut budget))?;
        if root.extensions_used.iter().chain(&root.extensions_required).any(|name| name == DRACO) {
            decode_draco(json, &views, &mut accessors, &mut store, &mut budget)?;
        }
        let images = load_all(&mut root.images, |image, i| image.load(i, &views, &mut store, files))?;

        check::link_nodes(&mut root)?;
        let mut model = Self {
            store,
            stored_size,
            json,
            views,
            accessors,
            images,
            root,
            vrm: None,
            files: Vec::new(),
            file_bytes: 0,
        };
        check::all(&model, budget)?;
        model.vrm = mem::take(&mut model.root.extensions).into_vrm(&mut model)?;
        Ok(model)
    }
}

/// Resolves a list of the JSON, and frees it.
fn load_all<J, T>(list: &mut Vec<J>, mut load: impl FnMut(&J, usize) -> Result<T, Error>) -> Result<Vec<T>, Error> {
    let mut loaded = Vec::with_capacity(list.len());
    for (index, item) in mem::take(list).iter().enumerate() {
        loaded.push(load(item, index)?);
    }
    Ok(loaded)
}
