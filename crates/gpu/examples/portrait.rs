//! A diced portrait that cross-fades from one expression to the next. Click a face to choose it.
//!
//!     cargo run -p marquetry-gpu --example portrait

mod stage;

use anyhow::Result;
use clap::Parser;
use marquetry_compiler::{Mode, Settings, pack};
use marquetry_gpu::{
    Gpu, Offscreen, Target,
    sprites::{SpriteAtlas, SpriteCamera, SpriteList, SpriteRenderer},
    window::{Input, Scene},
};

const TARGET: Target = Target::new(wgpu::TextureFormat::Rgba8UnormSrgb);
const PORTRAITS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/portraits");
const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.035, g: 0.05, b: 0.085, a: 1.0 };
/// The part of the world that is always in view.
const VIEW: [f32; 2] = [960.0, 600.0];
const HOLD_SECONDS: f32 = 1.6;
const FADE_SECONDS: f32 = 0.4;

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    stage: stage::Stage,
}

struct Portrait {
    atlas: SpriteAtlas,
    renderer: SpriteRenderer,
    from: usize,
    to: usize,
    /// When the last fade began.
    changed: f32,
    click: Option<[f32; 2]>,
}

impl Portrait {
    fn new(gpu: &Gpu) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let bundle = folder.path().join("portraits.marq");
        let mut settings = Settings::default();
        settings.mode = Mode::Dice;
        pack(&[PORTRAITS], &bundle, &settings, &())?;
        let atlas = SpriteAtlas::open(&gpu.device, &gpu.queue, bundle)?;
        let renderer = SpriteRenderer::new(&gpu.device, TARGET)?;
        Ok(Self { atlas, renderer, from: 0, to: 0, changed: 0.0, click: None })
    }
}

impl Scene for Portrait {
    fn draw(&mut self, gpu: &Gpu, canvas: &Offscreen, seconds: f32) {
        let [width, height] = canvas.size().map(|side| side as f32);
        let camera = SpriteCamera::new(canvas.size()).looking_at(VIEW.map(|side| side / 2.0));
        let camera = camera.zoomed((width / VIEW[0]).min(height / VIEW[1]));
        let sprites = &self.atlas.manifest().sprites;
        let faces: Vec<_> = (0..).map_while(|index| self.atlas.sprite_at(index)).collect();
        let thumbnail = |index: usize| {
            let (row, column) = (index / 4, index % 4);
            let place = [530.0 + 116.0 * column as f32 + 58.0 * row as f32, 200.0 + 200.0 * row as f32];
            faces[index].anchored([0.5, 0.5]).scaled([0.36; 2]).at(place)
        };

        while seconds >= self.changed + HOLD_SECONDS {
            (self.from, self.to, self.changed) = (self.to, (self.to + 1) % faces.len(), self.changed + HOLD_SECONDS);
        }
        let clicked = self.click.take().map(|pixel| camera.to_world(pixel)).and_then(|point| {
            (0..faces.len()).find(|&index| sprites[index].hit_test(thumbnail(index).to_canvas(point)))
        });
        if let Some(index) = clicked {
            (self.from, self.to, self.changed) = (self.to, index, seconds);
        }

        let mut list = SpriteList::new(camera);
        let amount = ((seconds - self.changed) / FADE_SECONDS).min(1.0);
        let breath = 1.15 + 0.008 * (2.0 * seconds).sin();
        let portrait = faces[self.from].fading_to(faces[self.to], amount).anchored([0.5, 1.0]);
        list.push(portrait.scaled([1.15, breath]).rotated(0.02 * seconds.sin()).at([235.0, 570.0]));
        for index in 0..faces.len() {
            let share = |shown: usize, share: f32| if shown == index { share } else { 0.0 };
            let level = 0.7 + 0.3 * (share(self.from, 1.0 - amount) + share(self.to, amount));
            list.push(thumbnail(index).tinted([level, level, level, 1.0]));
        }

        self.renderer.prepare(&gpu.device, &gpu.queue, &list, None).expect("the list is within every limit");
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.renderer.draw(&mut canvas.pass(&mut encoder, BACKGROUND));
        gpu.queue.submit([encoder.finish()]);
    }

    fn input(&mut self, input: Input) {
        if let Input::Click(pixel) = input {
            self.click = Some(pixel);
        }
    }

    fn status(&self) -> String {
        self.atlas.manifest().sprites[self.to].name.clone()
    }
}

fn main() -> Result<()> {
    Arguments::parse().stage.show("Portrait", TARGET, Portrait::new)
}
