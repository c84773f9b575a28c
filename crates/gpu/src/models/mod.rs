//! glTF and VRM models at rest.

mod body;
mod geometry;
mod materials;
mod mips;
mod pose;
mod scene;
mod textures;
mod vehicle;
mod vertex;

use std::sync::Arc;

use glam::{Mat4, Vec3};
use marquetry_gltf::{Material, Topology};

pub use self::geometry::Geometry;
pub(crate) use self::{body::Body, materials::SLOTS, scene::is_mirror, vertex::Vertex};
use self::{
    body::{BodyBuilder, Copies, Submesh},
    materials::{Factors, Painter, Slot, TOON, UNLIT},
    vehicle::{ROLES, VehicleMaterials},
};
use crate::{
    Bounds, WorldError,
    world::{
        bindings::{Group, filled},
        draw::Draw,
        pipelines::Program,
    },
};

/// A model on the GPU, for any [`World`](crate::World) on the same device to draw.
///
/// A clone shares the meshes and textures, and has a placement of its own.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) body: Arc<Body>,
    pub(crate) placement: Mat4,
    device: wgpu::Device,
    group: wgpu::BindGroup,
    casts_shadows: bool,
}

impl Model {
    /// Uploads the default scene in its rest pose.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, source: &marquetry_gltf::Model) -> Result<Self, WorldError> {
        crate::device::unless_refused(device, WorldError::Device, || {
            Ok(Self::from_body(device, scene::load(device, queue, source, None)?))
        })
    }

    /// The same for a crowd of vehicles: an instance's colour is only that of the paint, and its lamps light up.
    ///
    /// The materials go by their names: `paint` or `body`, `brake light` or `tail`, and `indicator` or `turn`.
    pub fn vehicle(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        source: &marquetry_gltf::Model,
    ) -> Result<Self, WorldError> {
        let materials = VehicleMaterials::of(source.materials());
        crate::device::unless_refused(device, WorldError::Device, || {
            let mut body = scene::load(device, queue, source, Some(&materials))?;
            body.warnings.extend(materials.warning());
            Ok(Self::from_body(device, body))
        })
    }

    /// Uploads matt triangles, which take one draw call.
    pub fn from_geometry(device: &wgpu::Device, queue: &wgpu::Queue, geometry: &Geometry) -> Result<Self, WorldError> {
        geometry.check()?;
        let mut material = Material::default();
        material.metallic = 0.0;
        material.unlit = geometry.unlit;
        material.double_sided = geometry.double_sided;
        let paint = Painter::new(device, queue, None).paint(&material, 0)?;

        let mut builder = BodyBuilder::new(device);
        let mesh = builder.upload(geometry.positions.len(), || geometry.vertices(), &geometry.indices)?;
        let all = Submesh { indices: 0..geometry.indices.len() as u32, topology: Topology::Triangles, paint };
        builder.show(&mesh, &[all], &[Mat4::IDENTITY], false)?;
        Ok(Self::from_body(device, builder.finish(Vec::new())))
    }

    fn from_body(device: &wgpu::Device, body: Body) -> Self {
        let placement = Mat4::IDENTITY;
        let group = bind_placement(device, placement);
        Self { body: Arc::new(body), placement, device: device.clone(), group, casts_shadows: true }
    }

    /// The column-major matrix from the model's space to the world's. At first it changes nothing.
    pub fn placement(&self) -> [[f32; 4]; 4] {
        self.placement.to_cols_array_2d()
    }

    /// Moves the model. For many things that move every frame, a [`Crowd`](crate::Crowd) is far cheaper.
    pub fn set_placement(&mut self, matrix: [[f32; 4]; 4]) {
        self.placement = Mat4::from_cols_array_2d(&matrix);
        self.group = bind_placement(&self.device, self.placement);
    }

    /// The box round the model where it is placed. For an empty model it is a point.
    pub fn bounds(&self) -> Bounds {
        self.body.bounds.transformed(self.placement).unwrap_or_default()
    }

    /// Whether it is drawn into the shadow map, as it is at first.
    pub fn casts_shadows(&self) -> bool {
        self.casts_shadows
    }

    /// Flat ground need not cast shadows, and receives them either way.
    pub fn set_casts_shadows(&mut self, casts: bool) {
        self.casts_shadows = casts;
    }

    /// What could not be used, and why.
    pub fn warnings(&self) -> &[String] {
        &self.body.warnings
    }

    pub(crate) fn draws(&self, eye: Vec3) -> Vec<Draw> {
        let mirrored = is_mirror(&self.placement);
        let draws = self.body.parts.iter().enumerate().map(|(index, part)| {
            let mut draw = self.body.draw(index, Program::Model, &self.group, mirrored);
            draw.order.distance = self.placement.transform_point3(part.center).distance(eye);
            draw
        });
        draws.collect()
    }
}

fn bind_placement(device: &wgpu::Device, matrix: Mat4) -> wgpu::BindGroup {
    let buffer = filled(device, "placement", wgpu::BufferUsages::UNIFORM, &matrix.to_cols_array());
    Group::Placement.bind(device, [buffer.as_entire_binding()])
}

/// Needs a function `place` before or after it.
pub(crate) fn mesh_shader() -> String {
    let constants = [("UNLIT", UNLIT), ("TOON", TOON)].into_iter().chain(ROLES);
    let constants: String = constants.map(|(name, value)| format!("const {name} = {value}u;\n")).collect();
    [&constants, Copies::WGSL, Factors::WGSL, Slot::WGSL, include_str!("mesh.wgsl")].concat()
}
