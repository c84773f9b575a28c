//! Render pipelines, each made when it is first needed.

use std::collections::HashMap;

use marquetry_gltf::{AlphaMode, Topology};

use super::{
    Light,
    bindings::{Group, pipeline_layout},
    views::{VIEWS, View},
};
use crate::{Target, crowd, models};

pub(super) const SHADOW_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// A shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Program {
    Model,
    ModelCrowd,
    CarCrowd,
}

impl Program {
    fn source(self) -> String {
        let own = match self {
            Self::Model => include_str!("../models/placed.wgsl").to_owned() + &models::mesh_shader(),
            Self::ModelCrowd => crowd::member_shader() + &models::mesh_shader(),
            Self::CarCrowd => crowd::member_shader() + &crowd::car_shader(),
        };
        frame_shader() + include_str!("light.wgsl") + &own
    }

    fn groups(self) -> &'static [Group] {
        match self {
            Self::Model => &[Group::Placement, Group::Part, Group::Material],
            Self::ModelCrowd => &[Group::Members, Group::Part, Group::Material],
            Self::CarCrowd => &[Group::Members],
        }
    }
}

/// The declarations of [`Group::Frame`].
pub(crate) fn frame_shader() -> String {
    format!(
        "const VIEWS = {VIEWS}u;\n{}{}{}{}",
        crate::crowd::lamp_constants(),
        Light::WGSL,
        View::WGSL,
        include_str!("frame.wgsl")
    )
}

/// What a material and its primitive ask of a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    pub(crate) topology: Topology,
    pub(crate) alpha: AlphaMode,
    pub(crate) writes_depth: bool,
    pub(crate) double_sided: bool,
    pub(crate) mirrored: bool,
}

impl Style {
    pub(crate) const SOLID: Self = Self {
        topology: Topology::Triangles,
        alpha: AlphaMode::Opaque,
        writes_depth: true,
        double_sided: false,
        mirrored: false,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key {
    program: Program,
    style: Style,
    is_shadow: bool,
}

#[derive(Debug)]
pub(super) struct Pipelines {
    device: wgpu::Device,
    target: Target,
    shaders: HashMap<Program, wgpu::ShaderModule>,
    made: HashMap<Key, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device, target: Target) -> Self {
        Self { device: device.clone(), target, shaders: HashMap::new(), made: HashMap::new() }
    }

    pub(super) fn lit(&mut self, program: Program, style: Style) -> wgpu::RenderPipeline {
        self.get(Key { program, style, is_shadow: false })
    }

    /// Both sides of a triangle cast a shadow, and a blended surface casts one where it is mostly opaque.
    pub(super) fn shadow(&mut self, program: Program, style: Style) -> wgpu::RenderPipeline {
        let style = Style { alpha: style.alpha.min(AlphaMode::Mask), double_sided: true, ..Style::SOLID };
        self.get(Key { program, style, is_shadow: true })
    }

    fn get(&mut self, key: Key) -> wgpu::RenderPipeline {
        let Self { device, target, shaders, made } = self;
        let pipeline = made.entry(key).or_insert_with(|| {
            let shader = shaders.entry(key.program).or_insert_with(|| {
                let source = wgpu::ShaderSource::Wgsl(key.program.source().into());
                device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("world"), source })
            });
            key.create(device, *target, shader)
        });
        pipeline.clone()
    }
}

impl Key {
    fn create(self, device: &wgpu::Device, target: Target, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
        let Self { program, style, is_shadow } = self;
        let frame = if is_shadow { Group::Frame } else { Group::LitFrame };
        let fragment = match (is_shadow, style.alpha) {
            (true, AlphaMode::Opaque) => None,
            (true, _) => Some("masked_shadow"),
            (false, AlphaMode::Opaque) => Some("opaque"),
            (false, AlphaMode::Mask) => Some("masked"),
            (false, AlphaMode::Blend) => Some("blended"),
        };
        let blend = (style.alpha == AlphaMode::Blend).then_some(wgpu::BlendState::ALPHA_BLENDING);
        let colors = [Some(wgpu::ColorTargetState { blend, ..target.color.into() })];
        let vertices = [Some(models::Vertex::LAYOUT)];
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("{self:?}")),
            layout: Some(&pipeline_layout(device, &[&[frame], program.groups()].concat())),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: if program == Program::CarCrowd { &[] } else { &vertices },
            },
            primitive: self.primitive(),
            depth_stencil: if is_shadow { Some(SHADOW_FORMAT) } else { target.depth }.map(|format| self.depth(format)),
            multisample: wgpu::MultisampleState {
                count: if is_shadow { 1 } else { target.samples },
                ..Default::default()
            },
            fragment: fragment.map(|name| wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                targets: if is_shadow { &[] } else { &colors },
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    fn primitive(self) -> wgpu::PrimitiveState {
        wgpu::PrimitiveState {
            topology: match self.style.topology {
                Topology::Points => wgpu::PrimitiveTopology::PointList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
            },
            front_face: if self.style.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!self.style.double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        }
    }

    fn depth(self, format: wgpu::TextureFormat) -> wgpu::DepthStencilState {
        wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(self.style.writes_depth),
            // Of two surfaces in one place the later wins, as decals expect.
            depth_compare: Some(wgpu::CompareFunction::LessEqual),
            stencil: Default::default(),
            bias: wgpu::DepthBiasState { slope_scale: if self.is_shadow { 1.5 } else { 0.0 }, ..Default::default() },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Program;

    #[test]
    fn shaders_are_portable() {
        for program in [Program::Model, Program::ModelCrowd, Program::CarCrowd] {
            crate::portable::assert_portable(&program.source());
        }
    }
}
