//! Animated knights, lit through their normal and emission maps. Point to carry the warm lamp.
//!
//!     cargo run -p marquetry-gpu --example knight

mod stage;

use std::{f32::consts::TAU, time::Duration};

use anyhow::{Context, Result};
use clap::Parser;
use glam::Vec2;
use marquetry_atlas::{Clips, Player};
use marquetry_compiler::{Settings, pack};
use marquetry_gpu::{
    Gpu, Offscreen, Target,
    sprites::{PointLight, Sprite, SpriteAtlas, SpriteCamera, SpriteList, SpriteRenderer},
    window::{Input, Scene},
};

const TARGET: Target = Target::new(wgpu::TextureFormat::Rgba8UnormSrgb);
const ART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
/// The height of the world in view. The ground is at y = 0.
const VIEW_HEIGHT: f32 = 100.0;
const TILE: f32 = 48.0;
const WARM: [f32; 3] = [2.6, 1.45, 0.55];
const COLD: [f32; 3] = [0.35, 0.9, 2.6];

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    stage: stage::Stage,
}

struct Knight {
    player: Player,
    x: f32,
    faces_left: bool,
}

struct Hall {
    atlas: SpriteAtlas,
    clips: Clips,
    renderer: SpriteRenderer,
    knights: Vec<Knight>,
    pointer: Option<[f32; 2]>,
    seconds: f32,
}

impl Hall {
    fn new(gpu: &Gpu) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let bundle = folder.path().join("knight.marq");
        let sources =
            ["knight.aseprite", "sprites/tiles", "sprites/sky/star.png"].map(|source| format!("{ART}/{source}"));
        pack(&sources, &bundle, &Settings::default(), &())?;
        let atlas = SpriteAtlas::open(&gpu.device, &gpu.queue, bundle)?;

        let clips = Clips::new(atlas.manifest())?;
        let cast = [("knight/run", -50.0, false), ("knight/attack", -6.0, false), ("knight/idle", 52.0, true)];
        let knights = cast.into_iter().map(|(clip, x, faces_left)| {
            Ok(Knight { player: Player::new(&clips, clips.id(clip).context(clip)?), x, faces_left })
        });
        let knights = knights.collect::<Result<_>>()?;
        let renderer = SpriteRenderer::new(&gpu.device, TARGET)?;
        Ok(Self { atlas, clips, renderer, knights, pointer: None, seconds: 0.0 })
    }

    fn animate(&mut self, seconds: f32) {
        let elapsed = Duration::from_secs_f32((seconds - self.seconds).max(0.0));
        self.seconds = seconds;
        for Knight { player, .. } in &mut self.knights {
            if player.is_finished(&self.clips) {
                player.seek(&self.clips, Duration::ZERO);
            }
            let _events = player.advance(&self.clips, elapsed);
        }
    }
}

impl Scene for Hall {
    fn draw(&mut self, gpu: &Gpu, canvas: &Offscreen, seconds: f32) {
        self.animate(seconds);
        let zoom = (canvas.size()[1] as f32 / VIEW_HEIGHT).round().max(1.0);
        let camera = SpriteCamera::new(canvas.size()).looking_at([0.0, -30.0]).zoomed(zoom);
        let mut list = SpriteList::new(camera);
        let named = |name| self.atlas.sprite(name).expect("the sample art has it");

        list.extend(tiles(named("cobbles"), -6..0).map(|tile| tile.tinted([0.5, 0.5, 0.56, 1.0])));
        list.extend(tiles(named("planks"), 0..3).map(|tile| tile.tinted([0.8, 0.8, 0.8, 1.0])));
        for knight in &self.knights {
            let frame = knight.player.pose(&self.clips).and_then(|pose| self.atlas.sprite_at(pose.sprite_index()));
            list.extend(frame.map(|frame| frame.pixelated().at([knight.x, 3.5]).flipped_x(knight.faces_left)));
        }

        let orbit = |phase: f32| Vec2::from_angle(phase + 0.7 * seconds) * Vec2::new(62.0, 14.0) - Vec2::Y * 46.0;
        let carried = self.pointer.map_or(orbit(0.3 * TAU).into(), |pixel| camera.to_world(pixel));
        list.set_ambient([0.06, 0.065, 0.1]);
        for (position, color) in [(carried, WARM), (orbit(0.8 * TAU).into(), COLD)] {
            list.add_light(PointLight::new(position, 105.0, color).with_height(20.0));
            let [red, green, blue] = color.map(|light| 0.4 + light * light / 3.0);
            let lamp = named("star").anchored([0.5, 0.5]).scaled([0.24; 2]).rotated(seconds).at(position);
            list.push(lamp.unlit().additive().tinted([red, green, blue, 1.0]));
        }

        self.renderer.prepare(&gpu.device, &gpu.queue, &list, None).expect("the list is within every limit");
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.renderer.draw(&mut canvas.pass(&mut encoder, wgpu::Color::BLACK));
        gpu.queue.submit([encoder.finish()]);
    }

    fn input(&mut self, input: Input) {
        if let Input::Point(pixel) = input {
            self.pointer = Some(pixel);
        }
    }
}

/// Rows of a tile at half its size, across the hall.
fn tiles(tile: Sprite, rows: std::ops::Range<i32>) -> impl Iterator<Item = Sprite> {
    let places = rows.flat_map(|row| (-8..8).map(move |column| [column, row].map(|step| step as f32 * TILE / 2.0)));
    places.map(move |place| tile.scaled([0.5; 2]).at(place))
}

fn main() -> Result<()> {
    Arguments::parse().stage.show("Knight", TARGET, Hall::new)
}
