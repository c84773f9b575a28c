//! Draws the whole window, for tests of what the user sees and for the manual's pictures.

use std::{fs, path::Path, sync::Arc};

use eframe::{
    egui::{Key, Modifiers, TexturesDelta, mutex::RwLock},
    egui_wgpu::{Renderer, ScreenDescriptor},
};
use egui_kittest::TestRenderer;
use marquetry_gpu::{Offscreen, Target};
use marquetry_pixels::{Image, PngKind, encode_png};

use super::driver::{Driver, GPU, Scratch};

/// Gives egui's own textures, such as the font's, to the renderer that the studio draws its views for.
pub(super) struct TextureUploader(pub(super) Arc<RwLock<Renderer>>);

impl TestRenderer for TextureUploader {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        for (id, images) in delta.set.drain() {
            images.iter().for_each(|image| self.0.write().update_texture(&GPU.device, &GPU.queue, id, image));
        }
        delta.clear();
    }
}

impl Driver {
    pub(super) fn screenshot(&mut self) -> Image {
        self.0.remove_cursor();
        self.0.run_steps(12);
        let shapes = self.0.ctx.tessellate(self.0.output().shapes.clone(), 1.0);
        let size_in_pixels = <[f32; 2]>::from(self.0.ctx.content_rect().size()).map(|side| side as u32);
        let screen = ScreenDescriptor { size_in_pixels, pixels_per_point: 1.0 };
        let window = Offscreen::new(&GPU.device, size_in_pixels, Target::new(wgpu::TextureFormat::Rgba8Unorm)).unwrap();

        let mut renderer = self.0.state().as_ref().unwrap().graphics.egui.write();
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        renderer.update_buffers(&GPU.device, &GPU.queue, &mut encoder, &shapes, &screen);
        renderer.render(&mut window.pass(&mut encoder, wgpu::Color::BLACK).forget_lifetime(), &shapes, &screen);
        GPU.queue.submit([encoder.finish()]);
        window.read(&GPU).unwrap()
    }
}

fn save(driver: &mut Driver, name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../docs/images/studio-{name}.png"));
    // The harness leaves a margin round the studio.
    let (window, margin) = (driver.screenshot(), 8);
    let [width, height] = [window.width(), window.height()].map(|side| side - 2 * margin);
    let studio = Image::from_fn(width, height, |x, y| window.pixel(x + margin, y + margin));
    fs::write(path, encode_png(&studio, PngKind::Plain).unwrap()).unwrap();
}

#[test]
#[ignore = "rewrites a picture of the manual"]
fn retake_pack() {
    let scratch = Scratch::new();
    scratch.sample_folder("sprites");
    let inputs = "['sprites/fox', 'sprites/items', 'sprites/sky', 'sprites/ui']";
    let settings = "output = 'build/game.json'\nformat = 'pixi'\neffort = 'fast'\nexclude = 'wisp.png'";
    scratch.write("marquetry.toml", format!("[[atlas]]\ninputs = {inputs}\n{settings}"));
    let mut driver = Driver::on(&scratch, "");
    driver.click("panel");
    save(&mut driver, "borders");

    driver.click("run_1");
    driver.click_with(Modifiers::SHIFT, "run_6");
    driver.click("Bottom pivot");
    driver.press(Modifiers::COMMAND, Key::S);
    save(&mut driver, "pack");
}

#[test]
#[ignore = "rewrites a picture of the manual"]
fn retake_model() {
    let scratch = Scratch::new();
    scratch.sample("models/cottage.glb", "cottage.glb");
    save(&mut Driver::on(&scratch, "cottage.glb"), "model");
}

#[test]
#[ignore = "rewrites a picture of the manual"]
fn retake_kit() {
    let scratch = Scratch::new();
    for model in ["car.glb", "cottage.glb"] {
        scratch.sample(&format!("models/{model}"), &format!("village/{model}"));
    }
    save(&mut Driver::on(&scratch, "village"), "kit");
}

#[test]
#[ignore = "rewrites a picture of the manual"]
fn retake_looks() {
    let scratch = Scratch::new();
    scratch.sample("fox.psd", "fox.psd");
    let mut driver = Driver::on(&scratch, "fox.psd");
    ["Looks", "shut", "grin", "waving"].into_iter().for_each(|label| driver.click(label));
    save(&mut driver, "looks");
}
