use std::ops::Range;

use glam::{Mat2, Vec2};
use wgpu::BufferUsages;

use super::{
    SpriteError, SpriteList,
    instance::Instance,
    pages::placeholder,
    pipeline::{self, FRAME_GROUP, Frame, Light},
    shapes::Shapes,
    sprite::Picture,
};
use crate::{LiveAtlas, Target};

/// Draws a [`SpriteList`] into your render pass.
///
/// It holds one prepared list at a time. To draw several in one submission, give each a renderer.
#[derive(Debug)]
pub struct SpriteRenderer {
    pipeline: wgpu::RenderPipeline,
    frame: wgpu::Buffer,
    lights: wgpu::Buffer,
    instances: wgpu::Buffer,
    sampler: wgpu::Sampler,
    no_live_atlas: wgpu::TextureView,
    no_baked_atlas: wgpu::BindGroup,
    /// None until a list is prepared.
    bindings: Option<wgpu::BindGroup>,
    runs: Vec<Run>,
}

/// What [`SpriteRenderer::prepare`] made of a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prepared {
    /// The sprites that will be drawn: not those that are blank, scaled to nothing or at no finite place.
    pub sprites: usize,
    /// The draw calls: one, and another wherever the order passes from one baked atlas to another.
    pub draw_calls: usize,
    /// The live sprites that were left out, since their handles have gone stale.
    pub stale: usize,
}

/// The instances of one draw call.
#[derive(Debug)]
struct Run {
    /// None while all are live.
    atlas: Option<wgpu::BindGroup>,
    instances: Range<u32>,
}

impl SpriteRenderer {
    /// A renderer for passes with these attachments. It neither tests nor writes depth.
    pub fn new(device: &wgpu::Device, target: Target) -> Result<Self, crate::DeviceError> {
        target.check(device)?;
        Ok(Self {
            pipeline: pipeline::create(device, target),
            frame: buffer::<Frame>(device, 1, BufferUsages::UNIFORM),
            lights: buffer::<Light>(device, SpriteList::MAX_LIGHTS as u64, BufferUsages::UNIFORM),
            instances: buffer::<Instance>(device, 1, BufferUsages::STORAGE),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
            no_live_atlas: placeholder(device),
            no_baked_atlas: pipeline::bind_atlas(device, [&None; 3], &Shapes::default()),
            bindings: None,
            runs: Vec::new(),
        })
    }

    /// Sorts and uploads a list, in place of the last one. After an error, nothing is drawn.
    ///
    /// `live` is the atlas of the list's live sprites, which are marked as used. Insert into it before this
    /// call, and not between it and the submission.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        list: &SpriteList,
        live: Option<&LiveAtlas>,
    ) -> Result<Prepared, SpriteError> {
        self.runs.clear();
        let most = pipeline::max_table_bytes(device) / size_of::<Instance>() as u64;
        SpriteError::check_count("sprites in a list", list.sprites.len() as u64, most)?;
        SpriteError::check_count("lights in a list", list.lights.len() as u64, SpriteList::MAX_LIGHTS as u64)?;
        let Batches { instances, runs, stale } = Batches::of(list, live)?;

        let bytes = bytemuck::cast_slice(&instances);
        if self.instances.size() < bytes.len() as u64 {
            let room = (instances.len().next_power_of_two() as u64).min(most);
            self.instances = buffer::<Instance>(device, room, BufferUsages::STORAGE);
        }
        queue.write_buffer(&self.instances, 0, bytes);
        self.write_frame(queue, list, live);

        let resources = [
            self.frame.as_entire_binding(),
            self.lights.as_entire_binding(),
            self.instances.as_entire_binding(),
            wgpu::BindingResource::TextureView(live.map_or(&self.no_live_atlas, LiveAtlas::view)),
            wgpu::BindingResource::Sampler(&self.sampler),
        ];
        self.bindings = Some(pipeline::bind(device, FRAME_GROUP, resources));
        self.runs = runs;
        Ok(Prepared { sprites: instances.len(), draw_calls: self.runs.len(), stale })
    }

    /// Draws the prepared list over the pass's viewport. It sets the pipeline, and bind groups 0 and 1.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        for run in &self.runs {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, self.bindings.as_ref(), &[]);
            pass.set_bind_group(1, run.atlas.as_ref().unwrap_or(&self.no_baked_atlas), &[]);
            pass.draw(0..4, run.instances.clone());
        }
    }

    fn write_frame(&self, queue: &wgpu::Queue, list: &SpriteList, live: Option<&LiveAtlas>) {
        let lights = list.lights.iter().filter(|light| light.reach > 0.0).map(|light| {
            let ([x, y], [red, green, blue]) = (light.position, light.color);
            Light { position: [x, y, light.height], reach: light.reach, color: [red, green, blue, 0.0] }
        });
        let lights: Vec<_> = lights.collect();
        let screen_to_clip = Mat2::from_diagonal(Vec2::new(1.0, -1.0) / list.camera.half_size());
        let frame = Frame {
            axes: (screen_to_clip * list.camera.world_to_screen().matrix2).to_cols_array(),
            center: list.camera.center,
            ambient: list.ambient.unwrap_or_default(),
            light_count: lights.len() as u32,
            live_is_linear: live.is_some_and(|live| live.options().format.is_srgb()).into(),
            unused: 0,
        };
        queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame));
        queue.write_buffer(&self.lights, 0, bytemuck::cast_slice(&lights));
    }
}

/// A list in drawing order.
struct Batches {
    instances: Vec<Instance>,
    runs: Vec<Run>,
    stale: usize,
}

impl Batches {
    fn of(list: &SpriteList, live: Option<&LiveAtlas>) -> Result<Self, SpriteError> {
        let mut sorted: Vec<_> = list.sprites.iter().map(|sprite| (sprite.order, sprite)).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_lit = list.ambient.is_some();
        let mut batches = Self { instances: Vec::with_capacity(sorted.len()), runs: Vec::new(), stale: 0 };
        for (_, sprite) in sorted {
            match sprite.picture {
                Picture::Baked { atlas, index } => {
                    batches.add(Instance::baked(sprite, atlas, index, is_lit)?, Some(&atlas.bindings));
                }
                Picture::Live { .. } if sprite.fade.is_some() => return Err(SpriteError::Fade),
                Picture::Live { handle, .. } => {
                    let live = live.ok_or(SpriteError::NoLiveAtlas)?;
                    live.touch(handle);
                    match live.region(handle) {
                        Some(region) => {
                            batches.add(Instance::live(sprite, region, is_lit), None);
                        }
                        None => batches.stale += 1,
                    }
                }
            }
        }
        Ok(batches)
    }

    /// The live atlas is bound all along, so only a change of baked atlas ends a run.
    fn add(&mut self, instance: Option<Instance>, atlas: Option<&wgpu::BindGroup>) {
        let Some(instance) = instance else { return };
        let index = self.instances.len() as u32;
        self.instances.push(instance);
        match self.runs.last_mut() {
            Some(run) if run.atlas.as_ref().zip(atlas).is_none_or(|(bound, wanted)| bound == wanted) => {
                run.atlas = run.atlas.take().or_else(|| atlas.cloned());
                run.instances.end += 1;
            }
            _ => self.runs.push(Run { atlas: atlas.cloned(), instances: index..index + 1 }),
        }
    }
}

fn buffer<T>(device: &wgpu::Device, count: u64, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("sprites"),
        size: count * size_of::<T>() as u64,
        usage: usage | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}
