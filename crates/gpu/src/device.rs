use std::{
    pin::pin,
    sync::mpsc,
    task::{Context, Poll, Waker},
};

use wgpu::{TextureFormat, TextureFormatFeatureFlags as Flags};

use crate::Target;

/// Why the GPU could not be opened, drawn with or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceError {
    /// There is no adapter, or it gave no device.
    #[error("no GPU can be used ({0}); install a driver, or a software one such as Debian's mesa-vulkan-drivers")]
    Unavailable(String),
    /// Data could not be read back.
    #[error("reading from the GPU failed ({0})")]
    Read(String),
    /// The device cannot blend into a target's formats, or not with so many samples.
    #[error("the GPU cannot draw into {0:?}; use an 8-bit or 16-bit float format, and 1 or 4 samples")]
    Target(Target),
    /// A window could not be opened or drawn to.
    #[error("no window can be shown ({0}); check the display")]
    Window(String),
}

/// A device with the default limits, for programs that have none of their own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// The device. It has whichever of BC, ETC2 and ASTC textures the adapter has.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    /// Which adapter it is on.
    pub adapter: wgpu::AdapterInfo,
}

impl Gpu {
    /// Opens the fastest adapter, with no window. The variable `WGPU_BACKEND` picks among the APIs.
    pub fn new() -> Result<Self, DeviceError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        Ok(Self::open(&instance, None)?.0)
    }

    pub(crate) fn open(
        instance: &wgpu::Instance,
        compatible_surface: Option<&wgpu::Surface>,
    ) -> Result<(Self, wgpu::Adapter), DeviceError> {
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let wish = wgpu::RequestAdapterOptions { power_preference, compatible_surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wish));
        let adapter = adapter.map_err(|error| DeviceError::Unavailable(error.to_string()))?;
        let compression = wgpu::Features::TEXTURE_COMPRESSION_BC
            | wgpu::Features::TEXTURE_COMPRESSION_ETC2
            | wgpu::Features::TEXTURE_COMPRESSION_ASTC;
        let wish = wgpu::DeviceDescriptor { required_features: adapter.features() & compression, ..Default::default() };
        let opened = pollster::block_on(adapter.request_device(&wish));
        let (device, queue) = opened.map_err(|error| DeviceError::Unavailable(error.to_string()))?;
        Ok((Self { device, queue, adapter: adapter.get_info() }, adapter))
    }

    /// The adapter's name, and whether it is software, for the heading of a benchmark.
    pub fn describe(&self) -> String {
        let kind = if self.adapter.device_type == wgpu::DeviceType::Cpu { "software, " } else { "" };
        format!("{} ({kind}{:?})", self.adapter.name, self.adapter.backend)
    }

    /// Blocks until all that was submitted is done.
    pub fn wait(&self) -> Result<(), DeviceError> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop).map_err(unreadable)
    }

    /// Blocks until the content of a buffer with `COPY_SRC` has come back.
    pub fn read_buffer<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer) -> Result<Vec<T>, DeviceError> {
        if !buffer.usage().contains(wgpu::BufferUsages::COPY_SRC) {
            return Err(unreadable("the buffer lacks the usage COPY_SRC"));
        }
        let size = buffer.size() - buffer.size() % wgpu::COPY_BUFFER_ALIGNMENT;
        self.read(size, |encoder, copy| encoder.copy_buffer_to_buffer(buffer, 0, copy, 0, size))
    }

    /// The bytes that `fill` copies into a fresh buffer, as far as they make whole values.
    pub(crate) fn read<T: bytemuck::Pod>(
        &self,
        size: u64,
        fill: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<T>, DeviceError> {
        if size == 0 {
            return Ok(Vec::new());
        }
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let copy = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read back"),
            size,
            usage,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        fill(&mut encoder, &copy);
        self.queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        copy.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        self.wait()?;
        mapped.recv().map_err(unreadable)?.map_err(unreadable)?;
        let bytes = copy.get_mapped_range(..).map_err(unreadable)?;
        Ok(bytes.chunks_exact(size_of::<T>().max(1)).map(bytemuck::pod_read_unaligned).collect())
    }
}

/// Native backends know at once whether memory ran out. A browser does not, and must not be waited for.
pub(crate) fn unless_refused<T, E>(
    device: &wgpu::Device,
    refusal: fn(String) -> E,
    create: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    let memory = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    // Each use of what could not be allocated is a validation error too.
    let validation = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let created = create();
    let [invalid, exhausted] =
        [validation, memory].map(|scope| match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(error) => error,
            Poll::Pending => None,
        });
    exhausted.or(invalid).map_or(created, |error| Err(refusal(error.to_string())))
}

fn unreadable(error: impl ToString) -> DeviceError {
    DeviceError::Read(error.to_string())
}

impl Target {
    /// Finds what would otherwise be a panic inside wgpu.
    pub(crate) fn check(self, device: &wgpu::Device) -> Result<(), DeviceError> {
        let features = device.features();
        let can = |format: TextureFormat, flags: Flags| {
            let known = format.guaranteed_format_features(features);
            let is_sure = known.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
                && known.flags.contains(flags)
                && known.flags.sample_count_supported(self.samples);
            // Only the adapter knows what it can do beyond that.
            is_sure
                || features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
                    && self.samples.is_power_of_two()
        };
        let is_sound = self.color.has_color_aspect()
            && can(self.color, Flags::BLENDABLE)
            && self.depth.is_none_or(|depth| {
                depth.is_depth_stencil_format()
                    && features.contains(depth.required_features())
                    && can(depth, Flags::empty())
            });
        if is_sound { Ok(()) } else { Err(DeviceError::Target(self)) }
    }
}
