//! Real files: each draws, and draws the same once it is baked.

use std::path::{Path, PathBuf};

use marquetry_compiler::{BakeSettings, ModelTexture, bake};
use marquetry_gpu::{Model, Orbit};
use marquetry_pixels::{Image, PngKind, encode_png};
use wgpu::TextureFormat::Rgba8UnormSrgb;

use crate::{
    GPU,
    studio::{CLEAR, Studio},
};

const SIDE: u32 = 384;
/// In decibels, over the pixels that either picture covers.
const LEAST_PSNR: f64 = 35.0;

fn models_in(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(models_in(&path));
        } else if path.extension().is_some_and(|ending| ["gltf", "glb", "vrm"].iter().any(|known| ending == *known)) {
            found.push(path);
        }
    }
    found.sort();
    found
}

fn psnr(originals: &[Image], baked: &[Image]) -> f64 {
    let pairs = originals.iter().flat_map(Image::pixels).zip(baked.iter().flat_map(Image::pixels));
    let covered = pairs.filter(|(a, b)| **a != CLEAR || **b != CLEAR);
    let errors: Vec<f64> =
        covered.flat_map(|(a, b)| [0, 1, 2].map(|n| f64::from(a[n].abs_diff(b[n])).powi(2))).collect();
    assert!(!errors.is_empty(), "nothing was drawn");
    10.0 * (255.0 * 255.0 * errors.len() as f64 / errors.iter().sum::<f64>()).log10()
}

/// From the front and from behind.
fn pictures(studio: &mut Studio, model: &Model, mut orbit: Orbit) -> [Image; 2] {
    [0.6, 3.4].map(|yaw| {
        orbit.yaw = yaw;
        studio.world.camera = orbit.camera([SIDE; 2]);
        studio.shoot(&[model], &[])
    })
}

/// The original is on the left.
fn save_side_by_side(model: &Path, both: [&[Image; 2]; 2]) -> PathBuf {
    let pixel = |x, y| both[(x / SIDE) as usize][(y / SIDE) as usize].pixel(x % SIDE, y % SIDE);
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(model.file_name().unwrap()).with_extension("png");
    std::fs::write(&file, encode_png(&Image::from_fn(2 * SIDE, 2 * SIDE, pixel), PngKind::Plain).unwrap()).unwrap();
    file
}

fn check_folder(folder: &Path) {
    let scratch = tempfile::tempdir().unwrap();
    let mut studio = Studio::with_format(Rgba8UnormSrgb, SIDE);
    let (mut compared, mut unlike) = (0, Vec::new());
    for file in models_in(folder) {
        // The reader's own tests say which files it must refuse.
        let Ok(source) = marquetry_gltf::Model::open(&file) else { continue };
        let output = scratch.path().join("baked").with_extension(if source.vrm().is_some() { "vrm" } else { "glb" });
        bake(&file, &output, &BakeSettings::default(), &()).unwrap();
        let baked = marquetry_gltf::Model::open(&output).unwrap();
        let models = [source, baked].map(|source| Model::new(&GPU.device, &GPU.queue, &source).unwrap());
        let [original, baked] =
            models.each_ref().map(|model| pictures(&mut studio, model, Orbit::framing(models[0].bounds())));
        let psnr = psnr(&original, &baked);
        println!("{psnr:5.1} dB  {}", file.display());
        compared += 1;
        if psnr < LEAST_PSNR {
            unlike.push(save_side_by_side(&file, [&original, &baked]));
        }
    }
    assert!(compared > 0 && unlike.is_empty(), "see {unlike:?}");
}

#[test]
fn the_baked_samples_draw_like_their_originals() {
    check_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/models"));
}

#[test]
fn a_model_with_meshopt_instances_and_basis_images_draws_like_its_original() {
    let scratch = tempfile::tempdir().unwrap();
    let car = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/models/car.glb");
    let (output, mut settings) = (scratch.path().join("car.glb"), BakeSettings::default());
    (settings.compress, settings.texture) = (true, Some(ModelTexture::Uastc));
    bake(&car, &output, &settings, &()).unwrap();
    let sources = [car, output].map(|file| marquetry_gltf::Model::open(file).unwrap());
    assert!(sources[1].textures()[0].basis_image.is_some());
    assert!(sources[1].nodes().iter().any(|node| node.instances.is_some()));
    let models = sources.map(|source| Model::new(&GPU.device, &GPU.queue, &source).unwrap());
    let mut studio = Studio::with_format(Rgba8UnormSrgb, SIDE);
    let [original, baked] =
        models.each_ref().map(|model| pictures(&mut studio, model, Orbit::framing(models[0].bounds())));
    assert!(psnr(&original, &baked) >= LEAST_PSNR, "{} dB", psnr(&original, &baked));
}

#[test]
#[ignore = "needs the corpus"]
fn the_baked_corpus_draws_like_its_originals() {
    let corpus = std::env::var_os("MARQUETRY_CORPUS").expect("MARQUETRY_CORPUS must name the corpus folder");
    check_folder(&Path::new(&corpus).join("gltf"));
}
