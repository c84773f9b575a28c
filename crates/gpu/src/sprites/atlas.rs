use std::{
    fmt, fs,
    io::{self, Cursor, Read, Seek},
    path::Path,
    sync::atomic::{AtomicU64, Ordering},
};

use marquetry_atlas::{Atlas, Bundle};
use marquetry_pixels::Image;

use super::{
    Sprite, SpriteError,
    page_data::{Fetch, PageData},
    pages::Pages,
    pipeline,
    shapes::{Shape, Shapes},
    sprite::Picture,
};
use crate::device::unless_refused;

static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);

/// A baked atlas on the GPU, of any mode. Any [`SpriteRenderer`](super::SpriteRenderer) on its device can draw it.
pub struct SpriteAtlas {
    manifest: Atlas,
    pub(super) pages: Pages,
    pub(super) shapes: Vec<Shape>,
    pub(super) bindings: wgpu::BindGroup,
    /// Tells it from every other atlas, even one that is loaded at the same address after it.
    pub(super) serial: u64,
}

impl SpriteAtlas {
    /// Loads a `.marq` bundle, or a manifest with its pages beside it. Any error is a [`SpriteError::Open`].
    pub fn open(device: &wgpu::Device, queue: &wgpu::Queue, path: impl AsRef<Path>) -> Result<Self, SpriteError> {
        let path = path.as_ref();
        let load = || {
            let bytes = fs::read(path).map_err(unreadable(&path.file_name().unwrap_or_default().to_string_lossy()))?;
            if bytes.starts_with(b"PK") {
                return Self::from_bundle(device, queue, Cursor::new(bytes));
            }
            Self::load(device, queue, Atlas::from_json(&bytes)?, &mut |file| {
                fs::read(path.parent().unwrap_or(path).join(file)).map(PageData::File).map_err(unreadable(file))
            })
        };
        load().map_err(|cause| SpriteError::Open { path: path.into(), cause: Box::new(cause) })
    }

    /// Loads a `.marq` bundle, as from `Cursor::new(include_bytes!("hero.marq"))`.
    pub fn from_bundle(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        reader: impl Read + Seek,
    ) -> Result<Self, SpriteError> {
        let mut bundle = Bundle::open(reader)?;
        Self::load(device, queue, bundle.atlas()?, &mut |file| Ok(PageData::File(bundle.read(file)?)))
    }

    /// Loads an atlas from your own asset store. `read` gives the bytes of a file that the manifest names.
    pub fn from_files(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        manifest: &Atlas,
        mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, SpriteError> {
        Self::load(device, queue, checked(manifest)?, &mut |file| {
            read(file).map(PageData::File).map_err(unreadable(file))
        })
    }

    /// Loads an atlas whose pages are decoded already. `image` gives the one that the manifest calls by a name.
    pub fn from_images<'a>(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        manifest: &Atlas,
        mut image: impl FnMut(&str) -> Option<&'a Image>,
    ) -> Result<Self, SpriteError> {
        let mut manifest = checked(manifest)?;
        manifest.pages.iter_mut().for_each(|page| (page.encodings, page.alternatives) = Default::default());
        Self::load(device, queue, manifest, &mut |file| {
            image(file).map(PageData::Pixels).ok_or_else(|| unreadable(file)(io::ErrorKind::NotFound.into()))
        })
    }

    fn load(device: &wgpu::Device, queue: &wgpu::Queue, manifest: Atlas, fetch: Fetch) -> Result<Self, SpriteError> {
        unless_refused(device, SpriteError::Device, || {
            let pages = Pages::upload(device, queue, &manifest, fetch)?;
            let tables = Shapes::new(&manifest, &pages.stack, pipeline::max_table_bytes(device))?;
            let bindings = pipeline::bind_atlas(device, [&pages.color, &pages.normal, &pages.emission], &tables);
            let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
            Ok(Self { manifest, pages, shapes: tables.shapes, bindings, serial })
        })
    }

    /// The manifest, for animations and hit tests.
    pub fn manifest(&self) -> &Atlas {
        &self.manifest
    }

    /// The sprite of this name. It searches the list, so look a sprite up once and not every frame.
    pub fn sprite(&self, name: &str) -> Option<Sprite<'_>> {
        self.sprite_at(self.manifest.sprites.iter().position(|sprite| sprite.name == name)?)
    }

    /// The sprite of this index in the manifest, such as a [pose's](marquetry_atlas::Pose::sprite_index).
    pub fn sprite_at(&self, index: usize) -> Option<Sprite<'_>> {
        (index < self.shapes.len()).then(|| Sprite::new(Picture::Baked { atlas: self, index }))
    }

    /// The GPU memory that its pages take.
    pub fn texture_bytes(&self) -> u64 {
        self.pages.bytes()
    }
}

impl fmt::Debug for SpriteAtlas {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("SpriteAtlas").field("pages", &self.manifest.pages).finish_non_exhaustive()
    }
}

/// A manifest that was built or changed in code has not had the checks that reading one makes.
fn checked(manifest: &Atlas) -> Result<Atlas, SpriteError> {
    Ok(Atlas::from_json(&manifest.to_json())?)
}

fn unreadable(file: &str) -> impl Fn(io::Error) -> SpriteError {
    move |cause| SpriteError::Read { file: file.into(), cause }
}
