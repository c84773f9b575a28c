//! What models and crowds share: a camera, a sun and its shadows.

pub(crate) mod bindings;
mod bounds;
mod camera;
pub(crate) mod draw;
mod error;
pub(crate) mod pipelines;
mod shadow_map;
pub(crate) mod views;

use marquetry_gltf::{AlphaMode, Topology};
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use self::{
    bindings::{Group, filled, write, zeroed},
    draw::Draw,
    pipelines::Pipelines,
    shadow_map::ShadowMap,
    views::{Extent, VIEWS, View},
};
pub use self::{
    bounds::Bounds,
    camera::{Camera, Orbit},
    error::WorldError,
    views::Sun,
};
use crate::{Crowd, Model, Target, crowd::Culler, wgsl_struct};

wgsl_struct! {
    struct Light {
        to_sun: vec3f,
        /// The views in use, the camera's included.
        views: u32,
        sun: vec3f,
        /// Whether the shader must encode sRGB, since the target will not.
        encodes: u32,
        sky: vec4f,
        ground: vec4f,
        eye: vec4f,
    }
}

/// Draws models and crowds under one camera and one sun, with the shadows that they cast on each other.
///
/// ```no_run
/// # use marquetry_gpu::{Crowd, Gpu, Model, Offscreen, Orbit, Shape, Target, World, wgpu::{self, TextureFormat}};
/// # let Gpu { device, queue, .. } = Gpu::new()?;
/// let target = Target::new(TextureFormat::Rgba8UnormSrgb).with_depth(TextureFormat::Depth32Float);
/// # let canvas = Offscreen::new(&device, [960, 600], target)?;
/// let mut world = World::new(&device, target)?;
/// let town = Model::new(&device, &queue, &marquetry_gltf::Model::open("town.glb")?)?;
/// let cars = Crowd::new(&device, 100_000, Shape::Car)?;
/// world.camera = Orbit::framing(town.bounds()).camera([960, 600]);
///
/// let mut encoder = device.create_command_encoder(&Default::default());
/// // Your compute pass writes `cars.instances()` here.
/// world.prepare(&mut encoder, &[&town], &[&cars]);
/// world.draw(&mut canvas.pass(&mut encoder, wgpu::Color::BLACK));
/// queue.submit([encoder.finish()]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct World {
    /// The point of view of the next [`prepare`](Self::prepare).
    pub camera: Camera,
    /// Its light.
    pub sun: Sun,
    device: wgpu::Device,
    encodes: bool,
    light: wgpu::Buffer,
    views: wgpu::Buffer,
    /// For each view.
    frames: [wgpu::BindGroup; VIEWS],
    lit_frame: wgpu::BindGroup,
    shadow_map: ShadowMap,
    pipelines: Pipelines,
    culler: Option<Culler>,
    prepared: Vec<(wgpu::RenderPipeline, Draw)>,
}

impl World {
    /// A world for render passes with these attachments, which must include depth.
    ///
    /// An 8- or 10-bit target gets sRGB values whether or not its format says so. A float target gets linear light.
    pub fn new(device: &wgpu::Device, target: Target) -> Result<Self, WorldError> {
        target.depth.filter(TextureFormat::has_depth_aspect).ok_or(WorldError::NoDepth)?;
        target.check(device)?;
        let light = zeroed(device, "light", BufferUsages::UNIFORM, size_of::<Light>() as u64);
        let views = zeroed(device, "views", BufferUsages::UNIFORM, size_of::<[View; VIEWS]>() as u64);
        let numbers: [_; VIEWS] =
            std::array::from_fn(|n| filled(device, "view", BufferUsages::UNIFORM, &[n as u32; 4]));
        let buffers = |view: usize| [&light, &views, &numbers[view]].map(wgpu::Buffer::as_entire_binding);
        let shadow_map = ShadowMap::new(device);
        let shadows = [BindingResource::TextureView(&shadow_map.all), BindingResource::Sampler(&shadow_map.sampler)];
        Ok(Self {
            camera: Orbit::new([0.0; 3], 10.0).camera([1, 1]),
            sun: Sun::default(),
            device: device.clone(),
            encodes: matches!(
                target.color,
                TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm | TextureFormat::Rgb10a2Unorm
            ),
            frames: std::array::from_fn(|view| Group::Frame.bind(device, buffers(view))),
            lit_frame: Group::LitFrame.bind(device, buffers(0).into_iter().chain(shadows)),
            light,
            views,
            shadow_map,
            pipelines: Pipelines::new(device, target),
            culler: None,
            prepared: Vec::new(),
        })
    }

    /// Culls the crowds and draws the shadows, after whatever `encoder` already holds.
    ///
    /// The pass that [`draw`](Self::draw)s must come before this world or one of these crowds is prepared again.
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, models: &[&Model], crowds: &[&Crowd]) {
        let crowds: Vec<&Crowd> = crowds.iter().copied().filter(|crowd| crowd.count() > 0).collect();
        let extent = Extent {
            models: models.iter().map(|model| model.bounds()).reduce(|all, bounds| all.union(&bounds)),
            has_crowds: !crowds.is_empty(),
        };
        let views = views::fit(&self.camera, &self.sun, &extent);
        write(&self.device, encoder, &self.views, &views);
        write(&self.device, encoder, &self.light, &[self.light(views.len())]);
        for crowd in &crowds {
            let culler = self.culler.get_or_insert_with(|| Culler::new(&self.device));
            crowd.cull(encoder, culler, &self.frames[0]);
        }

        let eye = self.camera.eye().into();
        let models = models.iter().map(|model| (model.draws(eye), model.casts_shadows()));
        let (mut draws, mut casters) = (Vec::new(), Vec::new());
        for (own, casts) in models.chain(crowds.iter().map(|crowd| (crowd.draws(), crowd.casts_shadows()))) {
            casters.extend(own.iter().filter(|draw| casts && draw.style.topology == Topology::Triangles).cloned());
            draws.extend(own);
        }
        for view in 1..views.len() {
            let mut pass = self.shadow_map.pass(encoder, view - 1);
            pass.set_bind_group(0, &self.frames[view], &[]);
            for draw in &casters {
                draw.record(&mut pass, &self.pipelines.shadow(draw.program, draw.style), view);
            }
        }

        // The sort is stable, so the primitives of one mesh keep their order.
        let (mut blended, solid): (Vec<_>, Vec<_>) =
            draws.into_iter().partition(|draw| draw.style.alpha == AlphaMode::Blend);
        blended.sort_by(|a, b| a.order.queue.cmp(&b.order.queue).then(b.order.distance.total_cmp(&a.order.distance)));
        let draws = solid.into_iter().chain(blended);
        self.prepared = draws.map(|draw| (self.pipelines.lit(draw.program, draw.style), draw)).collect();
    }

    /// Draws what was last prepared. It changes the pass's pipeline, bind groups and buffers, and not its viewport.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_bind_group(0, &self.lit_frame, &[]);
        for (pipeline, draw) in &self.prepared {
            draw.record(pass, pipeline, 0);
        }
    }

    /// The draw calls that [`draw`](Self::draw) makes.
    pub fn draw_calls(&self) -> usize {
        self.prepared.len()
    }

    fn light(&self, views: usize) -> Light {
        let padded = |[x, y, z]: [f32; 3]| [x, y, z, 0.0];
        Light {
            to_sun: self.sun.unit_direction().into(),
            views: views as u32,
            sun: self.sun.color,
            encodes: self.encodes.into(),
            sky: padded(self.sun.sky),
            ground: padded(self.sun.ground),
            eye: padded(self.camera.eye()),
        }
    }
}
