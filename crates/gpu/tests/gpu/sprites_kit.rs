//! What the sprite tests share: art, packing, drawing, and a reference that works on the CPU.

use std::{fs, path::Path};

use glam::{Vec2, Vec4};
use marquetry_atlas::{Atlas, Page, Piece, Rect};
use marquetry_compiler::{Mode, Settings};
use marquetry_gpu::{
    LiveAtlas, Offscreen, Target,
    sprites::{Prepared, SpriteAtlas, SpriteList, SpriteRenderer},
};
use marquetry_pixels::{Image, PngKind, Rgba, encode_png};

use crate::GPU;

pub(crate) const MODES: [Mode; 3] = [Mode::Rect, Mode::Polygon, Mode::Dice];
pub(crate) const PLAIN: Target = Target::new(wgpu::TextureFormat::Rgba8Unorm);
pub(crate) const SRGB: Target = Target::new(wgpu::TextureFormat::Rgba8UnormSrgb);

/// Noise with an outline, a translucent band and a flat patch. Variants differ in a square, and in their outlines.
pub(crate) fn variant(number: u32) -> Image {
    let (mut shared, mut own) = (fastrand::Rng::with_seed(1), fastrand::Rng::with_seed(u64::from(number) + 2));
    Image::from_fn(90, 70, |x, y| {
        let is_own = (20 + 9 * number..38 + 9 * number).contains(&x) && (12..30).contains(&y);
        let noise = [shared.u32(..), own.u32(..)][usize::from(is_own)].to_le_bytes();
        let is_body = (x as f32 - 45.0).hypot(1.3 * (y as f32 - 35.0)) < 41.0;
        let is_arm = x < 20 && (8 + 14 * number..14 + 14 * number).contains(&y);
        match (x, y) {
            _ if !is_body && !is_arm => [0; 4],
            (25..65, 44..58) => [200, 40, 90, 255],
            (_, 26..40) => [noise[0], noise[1], noise[2], noise[3].max(1)],
            _ => [noise[0], noise[1], noise[2], 255],
        }
    })
}

pub(crate) fn settings(mode: Mode) -> Settings {
    let mut settings = Settings::default();
    settings.mode = mode;
    settings.pages.effort = marquetry_layout::Effort::Fast;
    settings.import.sequences = false;
    settings
}

/// The sprites are named by their indices.
pub(crate) fn packed(images: &[Image], settings: &Settings) -> SpriteAtlas {
    let art = tempfile::tempdir().unwrap();
    for (index, image) in images.iter().enumerate() {
        fs::write(art.path().join(format!("{index}.png")), encode_png(image, PngKind::Plain).unwrap()).unwrap();
    }
    packed_source(art.path(), settings)
}

pub(crate) fn packed_source(art: &Path, settings: &Settings) -> SpriteAtlas {
    let out = tempfile::tempdir().unwrap();
    let manifest = out.path().join("atlas.json");
    marquetry_compiler::pack(&[art], &manifest, settings, &()).unwrap();
    SpriteAtlas::open(&GPU.device, &GPU.queue, manifest).unwrap()
}

/// A sprite `s` that fills a page, stored in this way. Each map's file has the map's name.
pub(crate) fn one_piece(size: [u32; 2], maps: &[&str], mirrored: bool, turns: u8) -> Atlas {
    let stored = if turns % 2 == 1 { [size[1], size[0]] } else { size };
    let whole = |[width, height]: [u32; 2]| Rect::new(0.0, 0.0, width as f32, height as f32);
    let mut piece = Piece::new(0, whole(size), whole(stored));
    (piece.mirrored, piece.turns) = (mirrored, turns);
    let mut atlas = Atlas::default();
    atlas.pages.push(Page::new(stored, "color"));
    atlas.pages[0].images.extend(maps.iter().map(|&map| (map.into(), map.into())));
    atlas.sprites.push(marquetry_atlas::Sprite::new("s", size));
    atlas.sprites[0].pieces.push(piece);
    atlas
}

pub(crate) fn flat(size: [u32; 2], color: Rgba) -> SpriteAtlas {
    let image = Image::from_fn(size[0], size[1], |_, _| color);
    SpriteAtlas::from_images(&GPU.device, &GPU.queue, &one_piece(size, &[], false, 0), |_| Some(&image)).unwrap()
}

/// Draws over transparent black, so pictures come back premultiplied.
pub(crate) struct Easel {
    pub(crate) renderer: SpriteRenderer,
    pub(crate) live: Option<LiveAtlas>,
    pub(crate) prepared: Prepared,
    pub(crate) target: Target,
}

impl Easel {
    pub(crate) fn new(target: Target) -> Self {
        Self {
            renderer: SpriteRenderer::new(&GPU.device, target).unwrap(),
            live: None,
            prepared: Prepared::default(),
            target,
        }
    }

    pub(crate) fn draw(&mut self, size: [u32; 2], list: &SpriteList) -> Image {
        self.prepared = self.renderer.prepare(&GPU.device, &GPU.queue, list, self.live.as_ref()).unwrap();
        let canvas = Offscreen::new(&GPU.device, size, self.target).unwrap();
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        self.renderer.draw(&mut canvas.pass(&mut encoder, wgpu::Color::TRANSPARENT));
        GPU.queue.submit([encoder.finish()]);
        canvas.read(&GPU).unwrap()
    }
}

/// From 0 to 1, and premultiplied.
pub(crate) fn weighted(pixel: Rgba) -> Vec4 {
    let color = Vec4::from(pixel.map(f32::from)) / 255.0;
    (color.truncate() * color.w).extend(color.w)
}

/// The image as one texture, clamped to its edge.
pub(crate) fn bilinear(image: &Image, point: Vec2) -> Vec4 {
    let (corner, last) = ((point - 0.5).floor(), Vec2::new(image.width() as f32, image.height() as f32) - 1.0);
    let share = point - 0.5 - corner;
    let tap = |x, y| {
        let at = (corner + Vec2::new(x, y)).clamp(Vec2::ZERO, last);
        weighted(image.pixel(at.x as u32, at.y as u32))
    };
    tap(0.0, 0.0).lerp(tap(1.0, 0.0), share.x).lerp(tap(0.0, 1.0).lerp(tap(1.0, 1.0), share.x), share.y)
}

pub(crate) fn over(top: Vec4, bottom: Vec4) -> Vec4 {
    top + bottom * (1.0 - top.w)
}

pub(crate) fn decoded(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn encoded(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

pub(crate) fn map_rgb(color: Vec4, change: fn(f32) -> f32) -> Vec4 {
    color.truncate().map(change).extend(color.w)
}

/// `expected` gives a pixel's colour by its centre, or None for the few where either of two is right.
#[track_caller]
pub(crate) fn assert_shows(drawn: &Image, levels: f32, case: &str, expected: impl Fn(Vec2) -> Option<Vec4>) {
    let (mut visible, mut skipped) = (0, 0);
    for (x, y) in (0..drawn.height()).flat_map(|y| (0..drawn.width()).map(move |x| (x, y))) {
        let Some(wanted) = expected(Vec2::new(x as f32, y as f32) + 0.5) else {
            skipped += 1;
            continue;
        };
        let (found, wanted) = (Vec4::from(drawn.pixel(x, y).map(f32::from)), wanted * 255.0);
        assert!(found.abs_diff_eq(wanted, levels), "{case}: ({x}, {y}) is {found} and not {wanted}");
        visible += u32::from(wanted.w > 0.0);
    }
    assert!(visible > 2 * skipped, "{case}: only {visible} visible pixels were compared, and {skipped} skipped");
}
