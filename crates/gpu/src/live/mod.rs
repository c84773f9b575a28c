//! An atlas that is packed while the game runs.

mod blit;
mod error;
mod layers;
mod options;
mod recency;
mod table;
mod texels;

use std::sync::atomic::{AtomicU32, Ordering};

use marquetry_layout::{
    Size,
    online::{Allocation, Allocator, Id, Inserted},
};
use marquetry_pixels::{Image, Rect};

use blit::Source;
pub use blit::SourceAlpha;
pub use error::LiveError;
use layers::Layers;
pub use options::{Eviction, LiveOptions};
use recency::Recency;
use table::Table;

use crate::device::unless_refused;

/// Names an image in the [`LiveAtlas`] that gave it, wherever the image moves. It goes stale when the image is
/// removed or evicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LiveHandle {
    atlas: u32,
    id: Id,
}

/// Tells atlases apart, so that none takes another's handle for its own.
static ATLASES: AtomicU32 = AtomicU32::new(0);

impl LiveHandle {
    /// The slot and the generation, which the functions of [`LiveAtlas::wgsl`] take as a `vec2u`. No image has the
    /// id `[0, 0]`.
    pub fn id(self) -> [u32; 2] {
        [self.id.slot(), self.id.generation()]
    }

    fn slot(self) -> usize {
        self.id.slot() as usize
    }
}

/// Where an image lies: its `uv`, from 0 to 1, is at `offset + scale * uv` on the layer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LiveRegion {
    /// The layer of the texture array.
    pub layer: u32,
    /// The top left corner, as a share of the layer.
    pub offset: [f32; 2],
    /// The width and height, as a share of the layer.
    pub scale: [f32; 2],
    /// The width and height in texels.
    pub size: [u32; 2],
}

/// A texture array that takes and drops images while the game runs.
///
/// It records nothing in your encoders: each change goes to the queue within the call, so it happens after all that
/// you have submitted and before all that you submit later. An insertion may move or evict other images and replace
/// the [view](Self::view), so in each frame **insert first, then read regions, bind and draw**.
///
/// ```no_run
/// use marquetry_gpu::{Gpu, LiveAtlas, LiveOptions};
/// use marquetry_pixels::Image;
///
/// let gpu = Gpu::new()?;
/// let mut live = LiveAtlas::new(&gpu.device, &LiveOptions::default())?;
///
/// live.begin_frame();
/// let stamp = live.insert(&gpu.queue, &Image::from_fn(32, 16, |_, _| [255, 0, 0, 255]))?;
/// assert_eq!(live.region(stamp).map(|region| region.size), Some([32, 16]));
///
/// live.remove(&gpu.queue, stamp);
/// assert_eq!(live.region(stamp), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct LiveAtlas {
    serial: u32,
    /// It counts in blocks.
    allocator: Allocator,
    layers: Layers,
    table: Table,
    recency: Recency,
    /// Of the images, by slot.
    sizes: Vec<[u32; 2]>,
    /// The texels that compaction may move in this frame, and those that it has moved.
    budget: u64,
    moved: u64,
}

impl LiveAtlas {
    /// An empty atlas of one layer.
    pub fn new(device: &wgpu::Device, options: &LiveOptions) -> Result<Self, LiveError> {
        options.check(&device.limits())?;
        let [width, height] = options.size.map(|side| side / options.block());
        let allocator = Allocator::new(Size::new(width, height));
        let refusal = |reason| LiveError::InvalidOptions { reason };
        Ok(Self {
            serial: ATLASES.fetch_add(1, Ordering::Relaxed),
            allocator: allocator.map_err(|error| refusal(error.to_string()))?,
            layers: unless_refused(device, refusal, || Ok(Layers::new(device, options)))?,
            table: Table::new(device, options.max_images),
            recency: Recency::default(),
            sizes: Vec::new(),
            budget: 0,
            moved: 0,
        })
    }

    /// Renews the [budget](LiveOptions::compaction_budget) with which insertions compact the atlas. If you never
    /// call this, no image ever moves.
    pub fn begin_frame(&mut self) {
        (self.budget, self.moved) = (self.options().compaction_budget, 0);
    }

    /// Adds an image with straight alpha. If no hole holds it, the atlas compacts, or else grows, or else evicts.
    pub fn insert(&mut self, queue: &wgpu::Queue, image: &Image) -> Result<LiveHandle, LiveError> {
        let (handle, place) = self.allocate(queue, [image.width(), image.height()])?;
        self.layers.write(queue, image, place);
        Ok(handle)
    }

    /// Like [`insert`](Self::insert), for a part of a texture's first layer and level, which never leaves the GPU.
    ///
    /// The texture needs the usage `TEXTURE_BINDING`, and what draws it must be submitted already. An 8-bit texture
    /// gives what its bytes would give as an image, whether or not its format is sRGB. A float one holds linear light.
    pub fn insert_texture(
        &mut self,
        queue: &wgpu::Queue,
        texture: &wgpu::Texture,
        part: Rect,
        alpha: SourceAlpha,
    ) -> Result<LiveHandle, LiveError> {
        if texture == self.view().texture() {
            let reason = "it is the atlas's own, which the insertion may rearrange; copy the part out first".into();
            return Err(LiveError::InvalidSource { reason });
        }
        let source = Source::new(texture, part, alpha)?;
        let (handle, place) = self.allocate(queue, [part.width, part.height])?;
        self.layers.blit(queue, source, place);
        Ok(handle)
    }

    /// Drops an image. Returns false if the handle was stale already.
    pub fn remove(&mut self, queue: &wgpu::Queue, handle: LiveHandle) -> bool {
        let was_there = self.place(handle).is_some() && self.allocator.remove(handle.id).is_some();
        if was_there {
            self.recency.remove(handle);
            self.table.write(queue, handle, None);
        }
        was_there
    }

    /// Where an image lies until the next insertion, or `None` if the handle is stale.
    pub fn region(&self, handle: LiveHandle) -> Option<LiveRegion> {
        let (place, options) = (self.place(handle)?, self.options());
        let corner = [place.x, place.y].map(|blocks| blocks * options.block() + options.margin());
        let share = |texels: [u32; 2]| [0, 1].map(|axis| texels[axis] as f32 / options.size[axis] as f32);
        let size = self.sizes[handle.slot()];
        Some(LiveRegion { layer: place.layer, offset: share(corner), scale: share(size), size })
    }

    /// Makes an image the last to be evicted. Returns false if the handle is stale.
    pub fn touch(&self, handle: LiveHandle) -> bool {
        let is_there = self.place(handle).is_some();
        if is_there {
            self.recency.touch(handle);
        }
        is_there
    }

    /// The texture, as a `texture_2d_array<f32>` with premultiplied alpha. Growth replaces it: bind it anew when it differs from a clone that
    /// you kept.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.layers.view
    }

    /// The storage buffer of regions that [`wgsl`](Self::wgsl) reads. It is never replaced.
    pub fn table(&self) -> &wgpu::Buffer {
        &self.table.buffer
    }

    /// WGSL to put before your own. It declares the [table](Self::table) at this group and binding, and:
    ///
    /// ```wgsl
    /// struct LivePoint { uv: vec2f, layer: u32, found: bool }
    /// fn live_locate(id: vec2u, uv: vec2f) -> LivePoint
    /// fn live_sample(atlas: texture_2d_array<f32>, filtering: sampler, id: vec2u, uv: vec2f) -> vec4f
    /// ```
    ///
    /// `id` is a [`LiveHandle::id`]. For a stale one, `found` is false and the sample is clear.
    pub fn wgsl(group: u32, binding: u32) -> String {
        table::wgsl(group, binding)
    }

    /// What the atlas was made with.
    pub fn options(&self) -> &LiveOptions {
        &self.layers.options
    }

    /// The number of images.
    pub fn len(&self) -> usize {
        self.allocator.len()
    }

    /// Whether there is no image.
    pub fn is_empty(&self) -> bool {
        self.allocator.is_empty()
    }

    /// The number of layers.
    pub fn layers(&self) -> u32 {
        self.allocator.layers()
    }

    /// The share of the layers that images and their gutters cover, from 0 to 1.
    pub fn occupancy(&self) -> f64 {
        self.allocator.occupancy()
    }

    /// The texels that compaction has moved since [`begin_frame`](Self::begin_frame).
    pub fn moved_texels(&self) -> u64 {
        self.moved
    }

    fn allocate(&mut self, queue: &wgpu::Queue, size: [u32; 2]) -> Result<(LiveHandle, Allocation), LiveError> {
        let blocks = self.options().blocks_for(size)?;
        if self.len() == self.options().max_images as usize {
            self.evict(queue)?;
        }
        let texels_a_block = u64::from(self.options().block()).pow(2);
        let Inserted { id, moves, .. } = loop {
            match self.allocator.insert_compacting(blocks, (self.budget - self.moved) / texels_a_block) {
                Ok(inserted) => break inserted,
                Err(_) if self.layers() < self.options().max_layers => self.grow(queue)?,
                Err(_) => self.evict(queue)?,
            }
        };
        if !moves.is_empty() {
            self.layers.shift(queue, &moves);
        }
        for moved in moves {
            self.moved += moved.to.size.area() * texels_a_block;
            self.publish(queue, LiveHandle { atlas: self.serial, id: moved.id });
        }

        let handle = LiveHandle { atlas: self.serial, id };
        self.sizes.resize(self.sizes.len().max(handle.slot() + 1), size);
        self.sizes[handle.slot()] = size;
        self.recency.add(handle);
        self.publish(queue, handle);
        Ok((handle, self.allocator.get(id).expect("it was just inserted")))
    }

    fn place(&self, handle: LiveHandle) -> Option<Allocation> {
        self.allocator.get(handle.id).filter(|_| handle.atlas == self.serial)
    }

    fn publish(&self, queue: &wgpu::Queue, handle: LiveHandle) {
        self.table.write(queue, handle, self.region(handle));
    }

    /// By a quarter, so that all the copying stays in proportion to the final size.
    fn grow(&mut self, queue: &wgpu::Queue) -> Result<(), LiveError> {
        let layers = (self.layers() + self.layers().div_ceil(4)).min(self.options().max_layers);
        self.layers.grow(queue, layers)?;
        (self.layers()..layers).try_for_each(|_| self.allocator.add_layer().map_err(|_| LiveError::Full))
    }

    fn evict(&mut self, queue: &wgpu::Queue) -> Result<(), LiveError> {
        let victim = match self.options().eviction {
            Eviction::Never => None,
            Eviction::LeastRecentlyUsed => self.recency.oldest(),
        };
        self.remove(queue, victim.ok_or(LiveError::Full)?);
        Ok(())
    }
}
