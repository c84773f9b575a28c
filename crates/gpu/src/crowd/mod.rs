//! Many instances of one shape, which the GPU moves, culls and draws.

mod car;
mod cull;
mod detail;

use std::sync::Arc;

use glam::{Mat4, Vec3};
use wgpu::BufferUsages;

use self::cull::{Batch, Lists, WORKGROUP};
pub use self::detail::Detail;
pub(crate) use self::{car::car_shader, cull::Culler, detail::lamp_constants};
use crate::{
    Model, WorldError,
    models::{Body, is_mirror},
    wgsl_struct,
    world::{
        bindings::{filled, zeroed},
        draw::{Draw, Order},
        pipelines::{Program, Style},
    },
};

const INSTANCE_BYTES: u64 = size_of::<Instance>() as u64;
const EVERY_KIND: u32 = u32::MAX;

wgsl_struct! {
    /// One member of a [`Crowd`]. Put [`Instance::WGSL`] before the shader that moves it.
    pub struct Instance {
        /// The centre of its footprint, on the ground.
        pub position: vec3f,
        /// In radians about +Y. At 0 it faces +Z, and at π/2 it faces +X.
        pub heading: f32,
        /// The width, height and length that the shape's bounds are fitted to. All zero hides it.
        pub size: vec3f,
        /// In metres a second. It moves nothing, but with no [`Detail`]s the brake lamps are lit under 0.5.
        pub speed: f32,
        /// Linear. It is the car's paint, or multiplies a model's colour and emission, and its alpha where blended.
        pub color: vec4f,
    }
}

wgsl_struct! {
    /// A crowd as its shaders know it.
    struct Roster {
        /// From the shape's space to a box of size 1 that stands on the origin.
        fit: mat4x4f,
        count: u32,
        capacity: u32,
        casts_shadows: u32,
        distant_below: f32,
        /// The only kind that is drawn, or [`EVERY_KIND`].
        kind: u32,
        has_details: u32,
        unused: vec2u,
    }
}

/// What the members of a [`Crowd`] look like.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Shape<'a> {
    /// A low-polygon car, which becomes a van or a bus at their proportions.
    Car,
    /// A model that, as it is placed now, faces +Z.
    Model(&'a Model),
}

#[derive(Debug)]
enum Form {
    Car { indices: wgpu::Buffer },
    Model { body: Arc<Body>, mirrored: bool },
}

/// Instances of one shape in a GPU buffer, for a [`World`](crate::World) to cull and draw with no read-back.
#[derive(Debug)]
pub struct Crowd {
    instances: wgpu::Buffer,
    roster: Roster,
    form: Form,
    lists: Lists,
}

impl Crowd {
    /// A crowd with a buffer of its own. Its count is `capacity`, and its instances are hidden until they are written.
    pub fn new(device: &wgpu::Device, capacity: u32, shape: Shape) -> Result<Self, WorldError> {
        WorldError::check("instances in a crowd", capacity.into(), Self::max_capacity(device).into())?;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        crate::device::unless_refused(device, WorldError::Device, || {
            let instances = zeroed(device, "instances", usage, u64::from(capacity.max(1)) * INSTANCE_BYTES);
            Self::assemble(device, instances, None, capacity, shape)
        })
    }

    /// A crowd on your own `STORAGE` buffer. Its capacity and its count are the instances that fit in that.
    pub fn on_buffer(device: &wgpu::Device, instances: &wgpu::Buffer, shape: Shape) -> Result<Self, WorldError> {
        Self::on(device, instances, None, shape)
    }

    /// The same with a second `STORAGE` buffer, which has a [`Detail`] for each instance.
    pub fn on_buffers(
        device: &wgpu::Device,
        instances: &wgpu::Buffer,
        details: &wgpu::Buffer,
        shape: Shape,
    ) -> Result<Self, WorldError> {
        Self::on(device, instances, Some(details), shape)
    }

    fn on(
        device: &wgpu::Device,
        instances: &wgpu::Buffer,
        details: Option<&wgpu::Buffer>,
        shape: Shape,
    ) -> Result<Self, WorldError> {
        let capacity = instances.size() / INSTANCE_BYTES;
        let holds = |buffer: &wgpu::Buffer, each: usize| {
            buffer.usage().contains(BufferUsages::STORAGE) && buffer.size() >= capacity * each as u64
        };
        if capacity == 0
            || !holds(instances, size_of::<Instance>())
            || details.is_some_and(|it| !holds(it, size_of::<Detail>()))
        {
            return Err(WorldError::UnfitBuffer);
        }
        WorldError::check("instances in a crowd", capacity, Self::max_capacity(device).into())?;
        Self::assemble(device, instances.clone(), details, capacity as u32, shape)
    }

    /// The most instances in one crowd: 2,796,202 under the default limits.
    pub fn max_capacity(device: &wgpu::Device) -> u32 {
        let limits = device.limits();
        let bound = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / INSTANCE_BYTES;
        let dispatched = limits.max_compute_workgroups_per_dimension.saturating_mul(WORKGROUP);
        bound.min(dispatched.into()) as u32
    }

    fn assemble(
        device: &wgpu::Device,
        instances: wgpu::Buffer,
        details: Option<&wgpu::Buffer>,
        capacity: u32,
        shape: Shape,
    ) -> Result<Self, WorldError> {
        let has_details = details.is_some().into();
        let mut roster =
            Roster { count: capacity, capacity, casts_shadows: 1, kind: EVERY_KIND, has_details, ..Default::default() };
        let (form, batches) = match shape {
            Shape::Car => {
                let (indices, batches) = car::mesh();
                roster.distant_below = car::DISTANT_BELOW;
                (Form::Car { indices: filled(device, "car", BufferUsages::INDEX, &indices) }, batches)
            }
            Shape::Model(model) => {
                roster.fit = fit(model).to_cols_array_2d();
                let batches = model.body.parts.iter().map(|part| Batch {
                    indices: part.indices.clone(),
                    copies: part.copies.len() as u32,
                    is_distant: false,
                });
                (Form::Model { body: model.body.clone(), mirrored: is_mirror(&model.placement) }, batches.collect())
            }
        };
        let copies = batches.iter().map(|batch| u64::from(batch.copies)).max().unwrap_or(0);
        WorldError::check("copies of a mesh in a crowd", copies * u64::from(capacity), u32::MAX.into())?;
        Ok(Self { lists: Lists::new(device, &instances, details, capacity, &batches), instances, roster, form })
    }

    /// An array of [`Instance`]s. If the crowd made it, it has the usages `STORAGE`, `COPY_DST` and `COPY_SRC`.
    pub fn instances(&self) -> &wgpu::Buffer {
        &self.instances
    }

    /// The instances that there is room for.
    pub fn capacity(&self) -> u32 {
        self.roster.capacity
    }

    /// How many instances are drawn, from the first.
    pub fn count(&self) -> u32 {
        self.roster.count
    }

    /// Draws only the first so many instances. More than the capacity is an error, and changes nothing.
    pub fn set_count(&mut self, count: u32) -> Result<(), WorldError> {
        WorldError::check("instances in this crowd", count.into(), self.capacity().into())?;
        self.roster.count = count;
        Ok(())
    }

    /// Draws only the instances whose [`Detail`] has this kind, or with `None` all, as it does at first. So each kind in
    /// a buffer can have a crowd, and a shape, of its own.
    pub fn set_kind(&mut self, kind: Option<u32>) {
        self.roster.kind = kind.unwrap_or(EVERY_KIND);
    }

    /// Writes the first instances from the CPU, and makes their number the count.
    pub fn write(&mut self, queue: &wgpu::Queue, instances: &[Instance]) -> Result<(), WorldError> {
        if !self.instances.usage().contains(BufferUsages::COPY_DST) {
            return Err(WorldError::UnfitBuffer);
        }
        self.set_count(instances.len().try_into().unwrap_or(u32::MAX))?;
        queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(instances));
        Ok(())
    }

    /// Whether it is drawn into the shadow map, as it is at first.
    pub fn casts_shadows(&self) -> bool {
        self.roster.casts_shadows != 0
    }

    /// It receives shadows either way.
    pub fn set_casts_shadows(&mut self, casts: bool) {
        self.roster.casts_shadows = casts.into();
    }

    pub(crate) fn cull(&self, encoder: &mut wgpu::CommandEncoder, culler: &Culler, frame: &wgpu::BindGroup) {
        self.lists.fill(encoder, culler, frame, self.roster);
    }

    pub(crate) fn draws(&self) -> Vec<Draw> {
        let members = &self.lists.members;
        match &self.form {
            Form::Car { indices } => {
                let near_and_distant = [0, 1].map(|batch| Draw {
                    program: Program::CarCrowd,
                    style: Style::SOLID,
                    order: Order::default(),
                    placement: members.clone(),
                    indices: indices.clone(),
                    mesh: None,
                    call: self.lists.call(batch),
                });
                near_and_distant.into()
            }
            Form::Model { body, mirrored } => {
                let direct = |part| body.draw(part, Program::ModelCrowd, members, *mirrored);
                (0..body.parts.len()).map(|part| Draw { call: self.lists.call(part), ..direct(part) }).collect()
            }
        }
    }
}

fn fit(model: &Model) -> Mat4 {
    let bounds = model.bounds();
    let footing = Vec3::from(bounds.center()).with_y(bounds.min[1]);
    // A flat shape stays flat, rounding errors and all.
    let size = Vec3::from(bounds.size());
    let longest = size.max_element().max(f32::MIN_POSITIVE);
    let size = size.map(|side| if side > 1e-5 * longest { side } else { longest });
    Mat4::from_scale(size.recip()) * Mat4::from_translation(-footing) * model.placement
}

fn roster_shader() -> String {
    let every_kind = format!("const EVERY_KIND = {EVERY_KIND}u;\n");
    [&every_kind, Instance::WGSL, Detail::WGSL, Roster::WGSL, include_str!("lists.wgsl")].concat()
}

/// The declarations of [`Group::Members`](crate::world::bindings::Group::Members), and the function `place`.
pub(crate) fn member_shader() -> String {
    roster_shader() + include_str!("member.wgsl")
}
