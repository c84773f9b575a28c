/// The sets of UVs that a vertex holds.
pub(super) const UV_SETS: usize = 4;

/// A zero normal or tangent means that there is none.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Vertex {
    pub(super) position: [f32; 3],
    pub(super) normal: [f32; 3],
    pub(super) tangent: [f32; 4],
    pub(super) color: [f32; 4],
    pub(super) uvs: [[f32; 2]; UV_SETS],
}

impl Vertex {
    pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4
        ],
    };

    /// One entry of lists that may be empty.
    pub(super) fn gather(index: usize, positions: &[[f32; 3]], normals: &[[f32; 3]], colors: &[[f32; 4]]) -> Self {
        Self {
            position: positions[index],
            normal: normals.get(index).copied().unwrap_or_default(),
            tangent: [0.0; 4],
            color: colors.get(index).copied().unwrap_or([1.0; 4]),
            uvs: [[0.0; 2]; UV_SETS],
        }
    }
}

const _: () = {
    let last = Vertex::LAYOUT.attributes[5];
    assert!(last.offset + last.format.size() == Vertex::LAYOUT.array_stride);
};
