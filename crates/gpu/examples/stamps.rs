//! Stamps of every size pour into a small live atlas, which compacts and evicts to take them.
//!
//! On the left, a shader of our own draws the latest ones by their handles. On the right is the atlas itself.
//! Click to stamp.

mod stage;

use std::collections::VecDeque;

use anyhow::Result;
use clap::Parser;
use marquetry_gpu::{
    Eviction, Gpu, LiveAtlas, LiveOptions, Offscreen, Target,
    window::{Input, Scene},
};
use marquetry_pixels::Image;

const TARGET: Target = Target::new(wgpu::TextureFormat::Rgba8UnormSrgb);
const SHOWN: usize = 120;
/// So that there is something to see from the start.
const HEAD_START: f32 = 400.0;
const STAMPS_A_SECOND: f32 = 20.0;

/// Stamps into a live atlas
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    stage: stage::Stage,
}

marquetry_gpu::wgsl_struct! {
    /// `center` is a share of the window, and `size` is in pixels.
    struct Stamp { id: vec2u, center: vec2f, size: vec2f }
}

const SHADER: &str = "
@group(0) @binding(1) var atlas: texture_2d_array<f32>;
@group(0) @binding(2) var filtering: sampler;
@group(0) @binding(3) var<storage> stamps: array<Stamp>;
@group(0) @binding(4) var<uniform> window: vec2f;

struct Corner { @builtin(position) at: vec4f, @location(0) uv: vec2f, @location(1) @interpolate(flat) id: vec2u }

// The instance after the stamps is the atlas itself.
@vertex fn corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Corner {
    var stamp = Stamp(vec2u(), vec2f(0.72, 0.5), vec2f(512.0));
    if instance < arrayLength(&stamps) { stamp = stamps[instance]; }
    let uv = vec2f(vec2u(vertex & 1u, vertex >> 1u));
    let at = stamp.center + (uv - 0.5) * stamp.size / window;
    return Corner(vec4f(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, 0.0, 1.0), uv, stamp.id);
}

@fragment fn color(in: Corner) -> @location(0) vec4f {
    let layer = vec4f(textureSample(atlas, filtering, in.uv, 0).rgb, 1.0);
    return select(live_sample(atlas, filtering, in.id, in.uv), layer, in.id.y == 0u);
}";

/// A postage stamp: a perforated white edge around a sun over hills.
fn postage(rng: &mut fastrand::Rng) -> Image {
    let [width, height] = [(); 2].map(|()| 6 * (3.0 * 4f32.powf(rng.f32())) as u32);
    let (sky, hills) = ([(); 3].map(|()| rng.u8(90..250)), [(); 3].map(|()| rng.u8(10..130)));
    Image::from_fn(width, height, |x, y| {
        let (from_side, from_top) = (x.min(width - 1 - x), y.min(height - 1 - y));
        let (u, v) = (x as f32 / width as f32, y as f32 / height as f32);
        let is_perforated = (from_side == 0 && (y + 4) % 6 < 2) || (from_top == 0 && (x + 4) % 6 < 2);
        let [r, g, b] = if from_side.min(from_top) < 3 {
            [245; 3]
        } else if v > 0.65 + 0.08 * (9.0 * u).sin() {
            hills
        } else if ((u - 0.6) * width as f32).hypot((v - 0.38) * height as f32) < width.min(height) as f32 / 7.0 {
            [255, 225, 120]
        } else {
            sky
        };
        [r, g, b, if is_perforated { 0 } else { 255 }]
    })
}

struct Stamps {
    live: LiveAtlas,
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    stamp_buffer: wgpu::Buffer,
    window_buffer: wgpu::Buffer,
    shown: VecDeque<Stamp>,
    clicks: Vec<[f32; 2]>,
    poured: u32,
    rng: fastrand::Rng,
}

impl Stamps {
    fn new(Gpu { device, .. }: &Gpu) -> Result<Self> {
        let mut options = LiveOptions::default();
        (options.size, options.max_layers, options.eviction) = ([512; 2], 1, Eviction::LeastRecentlyUsed);
        let live = LiveAtlas::new(device, &options)?;

        let source = wgpu::ShaderSource::Wgsl((LiveAtlas::wgsl(0, 0) + Stamp::WGSL + SHADER).into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..TARGET.color.into() })],
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });

        let buffer = |size: usize, usage| {
            let (size, usage) = (size as u64, usage | wgpu::BufferUsages::COPY_DST);
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        };
        let stamp_buffer = buffer(SHOWN * size_of::<Stamp>(), wgpu::BufferUsages::STORAGE);
        let window_buffer = buffer(size_of::<[f32; 2]>(), wgpu::BufferUsages::UNIFORM);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        // With one layer at most, the view is never replaced, so one bind group will do.
        let resources = [
            live.table().as_entire_binding(),
            wgpu::BindingResource::TextureView(live.view()),
            wgpu::BindingResource::Sampler(&sampler),
            stamp_buffer.as_entire_binding(),
            window_buffer.as_entire_binding(),
        ];
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let layout = &pipeline.get_bind_group_layout(0);
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });

        let (shown, rng) = (VecDeque::from([Stamp::default(); SHOWN]), fastrand::Rng::with_seed(1));
        Ok(Self { live, pipeline, bindings, stamp_buffer, window_buffer, shown, clicks: Vec::new(), poured: 0, rng })
    }

    fn stamp(&mut self, queue: &wgpu::Queue, center: [f32; 2]) {
        let image = postage(&mut self.rng);
        let handle = self.live.insert(queue, &image).expect("eviction makes room for any stamp");
        self.shown.pop_front();
        self.shown.push_back(Stamp { id: handle.id(), center, size: [image.width() as f32, image.height() as f32] });
    }
}

impl Scene for Stamps {
    fn draw(&mut self, gpu: &Gpu, canvas: &Offscreen, seconds: f32) {
        let window = canvas.size().map(|side| side as f32);
        self.live.begin_frame();
        while (self.poured as f32) < HEAD_START + STAMPS_A_SECOND * seconds {
            let center = [0.05 + 0.34 * self.rng.f32(), 0.08 + 0.84 * self.rng.f32()];
            self.stamp(&gpu.queue, center);
            self.poured += 1;
        }
        for [x, y] in std::mem::take(&mut self.clicks) {
            self.stamp(&gpu.queue, [x / window[0], y / window[1]]);
        }
        gpu.queue.write_buffer(&self.stamp_buffer, 0, bytemuck::cast_slice(self.shown.make_contiguous()));
        gpu.queue.write_buffer(&self.window_buffer, 0, bytemuck::bytes_of(&window));

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = canvas.pass(&mut encoder, wgpu::Color { r: 0.05, g: 0.04, b: 0.035, a: 1.0 });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(0..4, 0..SHOWN as u32 + 1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }

    fn input(&mut self, input: Input) {
        if let Input::Click(at) = input {
            self.clicks.push(at);
        }
    }

    fn status(&self) -> String {
        format!("{} stamps fill {:.0}% of the atlas", self.live.len(), 100.0 * self.live.occupancy())
    }
}

fn main() -> Result<()> {
    Arguments::parse().stage.show("Stamps", TARGET, Stamps::new)
}
