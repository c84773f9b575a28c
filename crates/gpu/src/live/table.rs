//! The regions as shaders see them.

use super::{LiveHandle, LiveRegion};

crate::wgsl_struct! {
    /// A generation of 0 marks a vacant slot.
    pub(super) struct LiveEntry { offset: vec2f, scale: vec2f, layer: u32, generation: u32 }
}

pub(super) fn wgsl(group: u32, binding: u32) -> String {
    let table = format!("@group({group}) @binding({binding}) var<storage, read> live_table: array<LiveEntry>;\n");
    [LiveEntry::WGSL, &table, include_str!("table.wgsl")].concat()
}

#[derive(Debug)]
pub(super) struct Table {
    pub(super) buffer: wgpu::Buffer,
}

impl Table {
    pub(super) fn new(device: &wgpu::Device, slots: u32) -> Self {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("live atlas table"),
            size: u64::from(slots) * size_of::<LiveEntry>() as u64,
            usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { buffer }
    }

    pub(super) fn write(&self, queue: &wgpu::Queue, handle: LiveHandle, region: Option<LiveRegion>) {
        let [slot, generation] = handle.id();
        let entry =
            region.map(|LiveRegion { offset, scale, layer, .. }| LiveEntry { offset, scale, layer, generation });
        let start = u64::from(slot) * size_of::<LiveEntry>() as u64;
        queue.write_buffer(&self.buffer, start, bytemuck::bytes_of(&entry.unwrap_or_default()));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_functions_are_portable() {
        let user = "
            @group(0) @binding(1) var atlas: texture_2d_array<f32>;
            @group(0) @binding(2) var filtering: sampler;
            @fragment fn main(@location(0) uv: vec2f, @location(1) @interpolate(flat) id: vec2u) -> @location(0) vec4f {
                return live_sample(atlas, filtering, id, uv);
            }";
        crate::portable::assert_portable(&(super::wgsl(0, 0) + user));
    }
}
