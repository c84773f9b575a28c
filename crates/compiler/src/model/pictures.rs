//! The distinct trimmed pictures of a job. Those beyond a budget wait in a temporary file, so that memory does not
//! follow the number of sprites.

use std::{
    collections::HashMap,
    env,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use marquetry_pixels::{Image, Rect};

use super::{ChunkPool, ChunkedPicture, Digest, Error, Maps, digest, locked};

/// Most games' atlases fit in this many pixels, which take 512 MiB, and never touch the disk.
const PIXELS_IN_MEMORY: u64 = 1 << 27;

pub(crate) type Picture = Maps<Image>;

/// A picture, wherever it is kept. Cloning it copies no pixels.
#[derive(Clone)]
pub(crate) enum PictureRef {
    InMemory(Arc<Picture>),
    OnDisk(Arc<SpilledPicture>),
    /// For dicing, which holds all pictures at once.
    Chunked(Arc<ChunkedPicture>),
}

pub(crate) struct SpilledPicture {
    rect: Rect,
    /// The start and the length of each map's LZ4 block in the file.
    blocks: Maps<(u64, usize)>,
    file: Arc<Mutex<SpillFile>>,
}

#[derive(Default)]
struct SpillFile {
    /// Made when it is first needed. It has no name, so the system removes it however the run ends.
    file: Option<File>,
    /// The first read or write that failed.
    error: Option<io::Error>,
}

impl PictureRef {
    pub(crate) fn rect(&self) -> Rect {
        match self {
            Self::InMemory(picture) => picture.rect(),
            Self::OnDisk(spilled) => spilled.rect,
            Self::Chunked(chunked) => chunked.rect(),
        }
    }

    pub(crate) fn further_maps(&self) -> Vec<&String> {
        match self {
            Self::InMemory(picture) => picture.further.keys().collect(),
            Self::OnDisk(spilled) => spilled.blocks.further.keys().collect(),
            Self::Chunked(chunked) => chunked.further_maps(),
        }
    }

    /// Equal for clones, and so for identical pictures from one [`PictureStore`].
    pub(crate) fn identity(&self) -> u128 {
        match self {
            Self::InMemory(picture) => Arc::as_ptr(picture).addr() as u128,
            Self::OnDisk(spilled) => Arc::as_ptr(spilled).addr() as u128,
            Self::Chunked(chunked) => chunked.digest,
        }
    }

    /// The pixels. If they cannot be read back they are clear, and [`PictureStore::check`] fails the job.
    pub(crate) fn load(&self) -> Arc<Picture> {
        match self {
            Self::InMemory(picture) => picture.clone(),
            Self::OnDisk(spilled) => Arc::new(spilled.blocks.each(|_, &block| spilled.read(block))),
            Self::Chunked(chunked) => Arc::new(chunked.whole()),
        }
    }

    /// The picture in chunks, for one that lies at `origin` on its canvas.
    pub(crate) fn into_chunked(self, origin: [u32; 2]) -> Arc<ChunkedPicture> {
        match self {
            Self::Chunked(chunked) => chunked,
            whole => Arc::new(ChunkPool::default().chunked(&whole.load(), origin)),
        }
    }
}

impl From<Picture> for PictureRef {
    fn from(picture: Picture) -> Self {
        Self::InMemory(Arc::new(picture))
    }
}

impl Default for PictureRef {
    fn default() -> Self {
        Picture::default().into()
    }
}

impl SpilledPicture {
    fn read(&self, (start, length): (u64, usize)) -> Image {
        let mut block = vec![0; length];
        locked(&self.file).at(SeekFrom::Start(start), |file| file.read_exact(&mut block));
        let mut image = Image::new(self.rect.width, self.rect.height);
        if let Err(error) = lz4_flex::block::decompress_into(&block, image.pixels_mut().as_flattened_mut()) {
            locked(&self.file).error.get_or_insert(io::Error::other(error));
        }
        image
    }
}

impl SpillFile {
    /// Returns where in the file the access began, and keeps an error for later.
    fn at(&mut self, position: SeekFrom, access: impl FnOnce(&mut File) -> io::Result<()>) -> u64 {
        let attempt = || {
            let file = match &mut self.file {
                Some(file) => file,
                None => self.file.insert(tempfile::tempfile()?),
            };
            let start = file.seek(position)?;
            access(file).map(|()| start)
        };
        attempt().map_err(|error| _ = self.error.get_or_insert(error)).unwrap_or(0)
    }
}

/// Keeps one copy of each distinct picture.
pub(crate) struct PictureStore {
    by_digest: Mutex<HashMap<Digest, PictureRef>>,
    /// The number of pixels in all maps of all distinct pictures.
    pixels: AtomicU64,
    pixels_in_memory: u64,
    chunks: ChunkPool,
    file: Arc<Mutex<SpillFile>>,
}

impl Default for PictureStore {
    fn default() -> Self {
        Self::with_budget(PIXELS_IN_MEMORY)
    }
}

impl PictureStore {
    fn with_budget(pixels_in_memory: u64) -> Self {
        Self {
            by_digest: Mutex::default(),
            pixels: AtomicU64::new(0),
            pixels_in_memory,
            chunks: ChunkPool::default(),
            file: Arc::default(),
        }
    }

    pub(crate) fn intern(&self, picture: Picture) -> PictureRef {
        let (key, pixels) = (digest(&picture), picture.rect().area() * picture.iter().count() as u64);
        if let Some(known) = locked(&self.by_digest).get(&key) {
            return known.clone();
        }
        // The lock is not held while a picture is compressed, so another thread may add the same one meanwhile.
        let fits = self.pixels() + pixels <= self.pixels_in_memory;
        let kept = if fits { picture.into() } else { self.spill(&picture) };
        let mut by_digest = locked(&self.by_digest);
        let added = by_digest.entry(key).or_insert_with(|| {
            self.pixels.fetch_add(pixels, Relaxed);
            kept
        });
        added.clone()
    }

    /// Keeps a picture that lies at `origin` on its canvas as chunks, which it shares with all others.
    pub(crate) fn intern_chunks(&self, picture: &Picture, origin: [u32; 2]) -> PictureRef {
        PictureRef::Chunked(Arc::new(self.chunks.chunked(picture, origin)))
    }

    fn spill(&self, picture: &Picture) -> PictureRef {
        let blocks = picture.each(|_, image| {
            let block = lz4_flex::block::compress(image.bytes());
            (locked(&self.file).at(SeekFrom::End(0), |file| file.write_all(&block)), block.len())
        });
        PictureRef::OnDisk(Arc::new(SpilledPicture { rect: picture.rect(), blocks, file: self.file.clone() }))
    }

    /// The pixels of all maps of the distinct pictures and chunks so far.
    pub(crate) fn pixels(&self) -> u64 {
        self.pixels.load(Relaxed) + self.chunks.pixels()
    }

    /// Lets go of the pictures, so that each is freed with the last sprite or patch that shows it.
    pub(crate) fn release(&self) {
        *locked(&self.by_digest) = HashMap::new();
        self.chunks.release();
    }

    /// Fails if any picture could not be kept or read back.
    pub(crate) fn check(&self) -> Result<(), Error> {
        locked(&self.file).error.take().map_or(Ok(()), |cause| Err(Error::Write { path: env::temp_dir(), cause }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picture(seed: u8) -> Picture {
        let image = |tint: u8| Image::from_fn(5, 4, |x, y| [x as u8, y as u8, seed, tint]);
        Maps { color: image(1), further: [("normal".into(), image(2))].into() }
    }

    #[test]
    fn pictures_beyond_the_budget_come_back_from_the_disk_and_are_still_shared() {
        let store = PictureStore::with_budget(2 * 5 * 4);
        let kept = [0, 1, 2, 1].map(|seed| store.intern(picture(seed)));
        assert!(matches!(kept, [PictureRef::InMemory(_), PictureRef::OnDisk(_), PictureRef::OnDisk(_), _]));
        assert!(kept[1].identity() == kept[3].identity() && store.pixels() == 3 * 2 * 5 * 4);
        assert!((0..).zip(&kept[..3]).all(|(seed, kept)| *kept.load() == picture(seed)) && store.check().is_ok());
    }

    #[test]
    fn a_picture_that_is_lost_fails_the_check() {
        let store = PictureStore::with_budget(0);
        let kept = store.intern(picture(0));
        locked(&store.file).file.as_ref().unwrap().set_len(3).unwrap();
        kept.load();
        assert!(store.check().is_err());
    }
}
