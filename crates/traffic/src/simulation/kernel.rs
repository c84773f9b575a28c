//! A compute shader with its buffers.

use bytemuck::Pod;
use marquetry_gpu::wgpu::{self, util::DeviceExt};

use super::shaders::WORKGROUP;
use crate::Error;

/// Fails if the device cannot bind so much. `what` is for that message.
pub(super) fn storage<T: Pod>(device: &wgpu::Device, what: &str, values: &[T]) -> Result<wgpu::Buffer, Error> {
    check_size::<T>(device, what, values.len())?;
    // A binding cannot be empty.
    let nothing = [T::zeroed()];
    let contents = bytemuck::cast_slice(if values.is_empty() { &nothing } else { values });
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
    Ok(device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some(what), contents, usage }))
}

pub(super) fn check_size<T>(device: &wgpu::Device, what: &str, count: usize) -> Result<(), Error> {
    let limits = device.limits();
    let (bytes, limit) =
        (count as u64 * size_of::<T>() as u64, limits.max_storage_buffer_binding_size.min(limits.max_buffer_size));
    if bytes > limit {
        return Err(Error::TooLarge(format!(
            "the {what} take {} MiB, and the GPU binds at most {}",
            bytes.div_ceil(1 << 20),
            limit >> 20
        )));
    }
    Ok(())
}

/// Entry points that share their bindings.
pub(super) struct Kernel {
    /// Each with its number of invocations.
    pipelines: Vec<(wgpu::ComputePipeline, u32)>,
    bindings: wgpu::BindGroup,
}

impl Kernel {
    /// The bindings are the buffers that are read, and then those that are also written.
    pub(super) fn new(
        device: &wgpu::Device,
        source: String,
        entries: &[(&str, u32)],
        read: &[&wgpu::Buffer],
        written: &[&wgpu::Buffer],
    ) -> Self {
        let label = Some("traffic");
        let buffers = || read.iter().chain(written).zip(0..);
        let entry = |(_, binding): (_, u32)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: (binding as usize) < read.len() },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label,
            entries: &buffers().map(entry).collect::<Vec<_>>(),
        });
        let bound: Vec<_> = buffers()
            .map(|(buffer, binding)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout: &layout, entries: &bound });

        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });
        let pipeline = |&(entry_point, invocations): &(&str, u32)| {
            let descriptor = wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&layout),
                module: &module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                cache: None,
            };
            (device.create_compute_pipeline(&descriptor), invocations)
        };
        Self { pipelines: entries.iter().map(pipeline).collect(), bindings }
    }

    /// Runs the entry points in turn, so many times.
    pub(super) fn run(&self, encoder: &mut wgpu::CommandEncoder, times: u32) {
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("traffic"), timestamp_writes: None });
        pass.set_bind_group(0, &self.bindings, &[]);
        for (pipeline, invocations) in (0..times).flat_map(|_| &self.pipelines) {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(invocations.div_ceil(WORKGROUP), 1, 1);
        }
    }
}
