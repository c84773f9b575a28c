//! The compute pass that lists, for each view, the instances that it must draw.

use std::ops::Range;

use wgpu::BufferUsages;

use super::{Detail, Instance, Roster};
use crate::{
    wgsl_struct,
    world::{
        bindings::{Group, filled, pipeline_layout, write, zeroed},
        draw::Call,
        pipelines::frame_shader,
        views::VIEWS,
    },
};

pub(super) const WORKGROUP: u32 = 256;

wgsl_struct! {
    /// An indexed indirect draw, followed by where its `instance_count` comes from.
    struct Arguments {
        index_count: u32,
        instance_count: u32,
        first_index: u32,
        base_vertex: i32,
        first_instance: u32,
        list: u32,
        copies: u32,
    }
}

/// One draw call of a crowd's shape.
pub(super) struct Batch {
    pub(super) indices: Range<u32>,
    /// For each instance.
    pub(super) copies: u32,
    pub(super) is_distant: bool,
}

#[derive(Debug)]
pub(crate) struct Culler {
    device: wgpu::Device,
    cull: wgpu::ComputePipeline,
    tally: wgpu::ComputePipeline,
}

impl Culler {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let source = wgpu::ShaderSource::Wgsl(shader().into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("cull"), source });
        let layout = pipeline_layout(device, &[Group::Frame, Group::Culling]);
        let [cull, tally] = ["cull", "tally"].map(|name| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                module: &module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                cache: None,
            })
        });
        Self { device: device.clone(), cull, tally }
    }
}

/// What culling writes for one crowd.
#[derive(Debug)]
pub(super) struct Lists {
    /// For drawing.
    pub(super) members: wgpu::BindGroup,
    culling: wgpu::BindGroup,
    roster: wgpu::Buffer,
    lengths: wgpu::Buffer,
    /// For each view, for each batch.
    arguments: wgpu::Buffer,
    batches: usize,
}

impl Lists {
    pub(super) fn new(
        device: &wgpu::Device,
        instances: &wgpu::Buffer,
        details: Option<&wgpu::Buffer>,
        capacity: u32,
        batches: &[Batch],
    ) -> Self {
        let mut arguments = Vec::new();
        for view in 0..VIEWS as u32 {
            arguments.extend(batches.iter().map(|batch| Arguments {
                index_count: batch.indices.len() as u32,
                first_index: batch.indices.start,
                list: 2 * view + u32::from(batch.is_distant),
                copies: batch.copies,
                ..Default::default()
            }));
        }
        // No binding may be empty, even for a shape that shows nothing.
        arguments.resize(arguments.len().max(1), Arguments::default());
        let arguments = filled(device, "draws", BufferUsages::STORAGE | BufferUsages::INDIRECT, &arguments);

        let room = u64::from(capacity.max(1));
        let roster = zeroed(device, "roster", BufferUsages::UNIFORM, size_of::<Roster>() as u64);
        let lists = zeroed(device, "lists", BufferUsages::STORAGE, size_of::<[u32; VIEWS]>() as u64 * room);
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let lengths = zeroed(device, "lengths", usage, size_of::<[[u32; 2]; VIEWS]>() as u64);
        let size = wgpu::BufferSize::new(room * size_of::<Instance>() as u64);
        let instances = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: instances, offset: 0, size });
        let size = wgpu::BufferSize::new(details.map_or(1, |_| room) * size_of::<Detail>() as u64);
        let details =
            details.cloned().unwrap_or_else(|| filled(device, "details", BufferUsages::STORAGE, &[Detail::default()]));
        let details = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &details, offset: 0, size });
        let shared = [roster.as_entire_binding(), instances, lists.as_entire_binding(), details];
        let written = [lengths.as_entire_binding(), arguments.as_entire_binding()];
        Self {
            members: Group::Members.bind(device, shared.clone()),
            culling: Group::Culling.bind(device, shared.into_iter().chain(written)),
            roster,
            lengths,
            arguments,
            batches: batches.len(),
        }
    }

    pub(super) fn fill(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        culler: &Culler,
        frame: &wgpu::BindGroup,
        roster: Roster,
    ) {
        write(&culler.device, encoder, &self.roster, &[roster]);
        encoder.clear_buffer(&self.lengths, 0, None);
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("cull"), ..Default::default() });
        pass.set_bind_group(0, frame, &[]);
        pass.set_bind_group(1, &self.culling, &[]);
        for (pipeline, jobs) in [(&culler.cull, roster.count), (&culler.tally, (VIEWS * self.batches) as u32)] {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(jobs.div_ceil(WORKGROUP), 1, 1);
        }
    }

    pub(super) fn call(&self, batch: usize) -> Call {
        let [offset, stride] = [batch, self.batches].map(|count| (count * size_of::<Arguments>()) as u64);
        Call::Indirect { arguments: self.arguments.clone(), offset, stride }
    }
}

fn shader() -> String {
    let own = [Arguments::WGSL, include_str!("cull.wgsl")].concat();
    format!("const WORKGROUP = {WORKGROUP}u;\n{}{}{own}", frame_shader(), super::roster_shader())
}

#[cfg(test)]
mod tests {
    use wgpu::TextureFormat::{Depth32Float, Rgba8Unorm};

    use crate::{Camera, Crowd, Gpu, Instance, Shape, Target, World};

    #[test]
    fn the_shader_is_portable() {
        crate::portable::assert_portable(&super::shader());
    }

    #[test]
    fn only_what_a_view_can_see_is_listed() {
        let gpu = Gpu::new().unwrap();
        let mut world = World::new(&gpu.device, Target::new(Rgba8Unorm).with_depth(Depth32Float)).unwrap();
        world.camera = Camera::look_at([0.0, 1.0, 20.0], [0.0, 1.0, 0.0], 1.0, 1.0);
        // In view, just behind the camera, far to the side, and far ahead.
        let places = [[0.0; 3], [0.0, 0.0, 24.0], [5000.0, 0.0, 0.0], [0.0, 0.0, -5000.0]];
        let cars = places.map(|position| Instance { position, size: [1.8, 1.5, 4.5], ..Default::default() });
        let mut crowd = Crowd::new(&gpu.device, 4, Shape::Car).unwrap();
        crowd.write(&gpu.queue, &cars).unwrap();

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        world.prepare(&mut encoder, &[], &[&crowd]);
        gpu.queue.submit([encoder.finish()]);
        let lengths: Vec<[u32; 2]> = gpu.read_buffer(&crowd.lists.lengths).unwrap();
        assert_eq!(lengths[..2], [[1, 1], [2, 0]]);
    }
}
