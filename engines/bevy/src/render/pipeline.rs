//! The render pipeline: that of Bevy's 2D meshes, with other vertices, shaders and textures.

use bevy::{
    asset::load_embedded_asset,
    mesh::{MeshVertexBufferLayoutRef, MeshVertexBufferLayouts, PrimitiveTopology, VertexBufferLayout},
    prelude::*,
    render::render_resource::{
        BindGroupLayoutDescriptor, BindGroupLayoutEntries, RenderPipelineDescriptor, SamplerBindingType, ShaderStages,
        SpecializedMeshPipeline, SpecializedRenderPipeline, TextureSampleType, VertexFormat, VertexStepMode,
        binding_types::{sampler, texture_2d},
    },
    sprite_render::{Mesh2dPipeline, Mesh2dPipelineKey},
};
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    /// In the world.
    pub(super) position: [f32; 3],
    pub(super) uv: [f32; 2],
    pub(super) color: [f32; 4],
    pub(super) uv_bounds: [f32; 4],
}

#[derive(Resource)]
pub(super) struct SpritePipeline {
    /// It knows what each view needs: the target's format, multisampling, tone mapping and the space that it blends in.
    meshes: Mesh2dPipeline,
    no_attributes: MeshVertexBufferLayoutRef,
    shader: Handle<Shader>,
    pub(super) page_layout: BindGroupLayoutDescriptor,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SpritePipelineKey {
    pub(super) view: Mesh2dPipelineKey,
    pub(super) is_premultiplied: bool,
}

pub(super) fn init_pipeline(mut commands: Commands, meshes: Res<Mesh2dPipeline>, assets: Res<AssetServer>) {
    let page = (texture_2d(TextureSampleType::Float { filterable: true }), sampler(SamplerBindingType::Filtering));
    let empty = Mesh::new(PrimitiveTopology::TriangleList, default());
    commands.insert_resource(SpritePipeline {
        meshes: meshes.clone(),
        no_attributes: empty.get_mesh_vertex_buffer_layout(&mut MeshVertexBufferLayouts::default()),
        shader: load_embedded_asset!(assets.as_ref(), "sprite.wgsl"),
        page_layout: BindGroupLayoutDescriptor::new(
            "atlas_page_layout",
            &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, page),
        ),
    });
}

impl SpecializedRenderPipeline for SpritePipeline {
    type Key = SpritePipelineKey;

    fn specialize(&self, key: SpritePipelineKey) -> RenderPipelineDescriptor {
        let triangles =
            Mesh2dPipelineKey::from_primitive_topology_and_strip_index(PrimitiveTopology::TriangleList, None);
        let of_meshes =
            self.meshes.specialize(key.view | triangles | Mesh2dPipelineKey::BLEND_ALPHA, &self.no_attributes);
        let mut descriptor = of_meshes.expect("it asks only for attributes that the layout has");

        let attributes =
            [VertexFormat::Float32x3, VertexFormat::Float32x2, VertexFormat::Float32x4, VertexFormat::Float32x4];
        descriptor.label = Some("atlas_sprite_pipeline".into());
        descriptor.layout = vec![self.meshes.view_layout.clone(), self.page_layout.clone()];
        descriptor.vertex.buffers = vec![VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, attributes)];
        descriptor.vertex.shader = self.shader.clone();
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader = self.shader.clone();
            fragment.shader_defs.extend(key.is_premultiplied.then(|| "PREMULTIPLIED".into()));
        }
        descriptor
    }
}
