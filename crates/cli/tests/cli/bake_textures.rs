//! `bake --texture` and `--quality`.

use std::fs;

use marquetry_gltf::Model;
use marquetry_pixels::{Format, Image, JpegSteps, PngKind, TextureFile, encode_png};
use serde_json::{Value, json};

use crate::{
    bake::bake_file,
    model_file::{Quad, document, quads, reworked},
    scratch::{Scratch, noise, repository},
};

fn gradient(width: u32, height: u32) -> Image {
    Image::from_fn(width, height, |x, y| [(x * 255 / width) as u8, (y * 255 / height) as u8, 200, 255])
}

/// A quad with this colour as image 0, and a normal map as image 1.
fn bumpy(color: Image, sampler: Value) -> Vec<u8> {
    reworked(&quads(vec![Quad::textured("wall", color)], |_| {}), |draft| {
        let source = draft.add_image("bumps", encode_png(&gradient(16, 16), PngKind::Plain).unwrap());
        let texture = draft.add("textures", json!({ "source": source }));
        draft.json_mut()["materials"][0]["normalTexture"] = json!({ "index": texture });
        draft.json_mut()["textures"][0]["sampler"] = draft.add("samplers", sampler).into();
    })
}

fn file(glb: &[u8], image: usize) -> Vec<u8> {
    Model::from_slice(glb).unwrap().image_bytes(image).unwrap().into()
}

fn texels(glb: &[u8], image: usize) -> Vec<u8> {
    Model::from_slice(glb).unwrap().decode_image(image).unwrap().rgba
}

fn mean_error(a: &[u8], b: &[u8]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / a.len() as f32
}

/// The codec, the size, the mip levels below the first, and whether the descriptor says sRGB.
fn ktx2(file: &[u8]) -> (&'static str, [u32; 2], usize, bool) {
    let descriptor = u32::from_le_bytes(*file[48..].first_chunk().unwrap()) as usize;
    let texture = TextureFile::parse(file).unwrap();
    (texture.name(), texture.size(), texture.mips(), file[descriptor + 14] == 2)
}

#[test]
fn webp_is_lossy_only_for_colour_and_only_with_a_quality() {
    // An opaque material shows the colour under alpha 0.
    let color = Image::from_fn(32, 32, |x, y| [8 * x as u8, 8 * y as u8, 0, if x < 16 { 0 } else { 255 }]);
    let source = bumpy(color, json!({}));
    let [exact, lossy] = ["", "--quality 80"].map(|quality| bake_file(&source, &format!("--texture webp {quality}")).1);
    let json = document(&exact);
    assert_eq!(json["extensionsRequired"], json!(["EXT_texture_webp"]));
    assert_eq!(json["textures"][1], json!({ "extensions": { "EXT_texture_webp": { "source": 1 } } }));
    assert_eq!((&json["images"][1]["mimeType"], &json["images"][1]["name"]), (&json!("image/webp"), &json!("bumps")));
    assert_eq!((texels(&exact, 0), texels(&exact, 1)), (texels(&source, 0), texels(&source, 1)));
    assert_eq!(texels(&lossy, 1), texels(&source, 1));
    assert!((0.1..3.0).contains(&mean_error(&texels(&lossy, 0), &texels(&source, 0))));
}

#[test]
fn an_atlas_of_flat_colours_stays_lossless_in_webp() {
    let source = quads(vec![Quad::flat("red", [1.0, 0.0, 0.0, 1.0]), Quad::flat("blue", [0.0, 0.0, 1.0, 1.0])], |_| {});
    let [plain, webp] = ["", "--texture webp --quality 75"].map(|flags| bake_file(&source, flags).1);
    assert_eq!(texels(&webp, 0), texels(&plain, 0));
}

#[test]
fn basis_has_whole_blocks_the_mip_levels_that_are_read_and_uastc_for_data() {
    let source = bumpy(gradient(62, 30), json!({}));
    let glb = bake_file(&source, "--texture etc1s").1;
    assert_eq!(document(&glb)["textures"][1], json!({ "extensions": { "KHR_texture_basisu": { "source": 1 } } }));
    assert_eq!(ktx2(&file(&glb, 0)), ("etc1s", [64, 32], 6, true));
    assert_eq!(ktx2(&file(&glb, 1)), ("uastc", [16, 16], 4, false));
    assert!(mean_error(&texels(&glb, 0), gradient(64, 32).bytes()) < 5.0);
    let last = |image| TextureFile::parse(&file(&glb, image)).map(|it| it.decode(it.mips()).unwrap().pixel(0, 0)[0]);
    assert!(last(0).unwrap().abs_diff(149) < 9 && last(1).unwrap().abs_diff(119) < 3, "colour is averaged as light");
    assert_eq!(file(&bake_file(&glb, "--texture webp --scale 0.5").1, 0), file(&glb, 0), "KTX2 stays as it is");

    let stripes = |width, height, wide| Image::from_fn(width, height, |x, _| [255 * (x / wide % 2) as u8, 0, 0, 255]);
    let glb = bake_file(&bumpy(stripes(6, 4, 1), json!({ "magFilter": 9728, "minFilter": 9728 })), "--texture etc1s").1;
    assert_eq!(ktx2(&file(&glb, 0)), ("uastc", [12, 4], 0, true));
    assert!(mean_error(&texels(&glb, 0), stripes(12, 4, 2).bytes()) < 1.0);
}

#[test]
fn an_image_of_both_colour_and_data_stays_out_of_basis() {
    let source =
        quads(vec![Quad::textured("wall", noise(8, 8, 1)).with("occlusionTexture", json!({ "index": 0 }))], |_| {});
    let (run, glb) = bake_file(&source, "--texture uastc");
    assert_eq!((file(&glb, 0), &document(&glb)["extensionsUsed"]), (file(&source, 0), &Value::Null));
    assert!(run.json()["notes"].to_string().contains("both colour and data"));
}

#[test]
fn an_atlas_of_jpeg_sources_is_encoded_from_its_painted_texels() {
    let walls = (0..2).map(|wall| Quad::textured(&format!("wall{wall}"), noise(8, 8, wall))).collect();
    let source = reworked(&quads(walls, |_| {}), |draft| {
        (0..2).for_each(|image| {
            draft.replace_image(image, JpegSteps::FINE.encode(&noise(32, 32, image as u64)).unwrap())
        });
        // JPEG would hold texels that are only copied nearly without loss.
        draft.json_mut()["materials"][1]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.5, 0.7, 0.3, 1]);
        draft.prune();
    });
    let jpeg = bake_file(&source, "--mips 3").1;
    assert_eq!((Format::of(&file(&jpeg, 0)), document(&jpeg)["images"][1].is_null()), (Some(Format::Jpeg), true));
    let [direct, twice] = [&source, &jpeg].map(|glb| texels(&bake_file(glb, "--mips 3 --texture uastc").1, 0));
    assert!(direct == texels(&bake_file(&source, "--mips 3 --texture uastc --lossless").1, 0) && direct != twice);
}

#[test]
fn a_jpeg_image_that_would_grow_as_webp_stays() {
    let source = reworked(&quads(vec![Quad::textured("wall", noise(8, 8, 1))], |_| {}), |draft| {
        draft.replace_image(0, JpegSteps::FINE.encode(&gradient(128, 128)).unwrap());
        draft.prune();
    });
    let (run, glb) = bake_file(&source, "--texture webp");
    assert!(file(&glb, 0) == file(&source, 0) && run.json()["notes"].to_string().contains("would grow as WebP"));
    assert_eq!(Format::of(&file(&bake_file(&source, "--texture webp --quality 50").1, 0)), Some(Format::WebP));
}

#[test]
fn thumbnails_stay_as_they_are() {
    for (name, pointer) in [("0", "/extensions/VRM/meta/texture"), ("1", "/extensions/VRMC_vrm/meta/thumbnailImage")] {
        let source = fs::read(repository(&format!("examples/models/avatar-{name}.vrm"))).unwrap();
        let glb = bake_file(&source, "--texture webp").1;
        let thumbnail = |glb: &[u8]| {
            let json = document(glb);
            let number = json.pointer(pointer).unwrap();
            let image =
                if name == "0" { &json["textures"][number.as_u64().unwrap() as usize]["source"] } else { number };
            file(glb, image.as_u64().unwrap() as usize)
        };
        assert_eq!(thumbnail(&glb), thumbnail(&source));
        let images = document(&glb)["images"].as_array().unwrap().clone();
        assert_eq!(images.iter().filter(|image| image["mimeType"] != "image/webp").count(), 1);
    }
}

#[test]
fn a_kit_shares_its_encoded_images() {
    let scratch = Scratch::new();
    for name in ["a", "b"] {
        scratch.write(&format!("{name}.glb"), quads(vec![Quad::textured("wall", gradient(32, 32))], |_| {}));
    }
    let report = scratch.run("bake a.glb b.glb -o kit --compress --texture uastc --json").json();
    let files = scratch.files("kit");
    let images: Vec<_> = files.iter().filter(|(name, _)| !name.ends_with(".glb")).collect();
    assert!(
        matches!(images[..], [(name, file)] if name.ends_with(".ktx2") && ktx2(file).0 == "uastc"),
        "{:?}",
        files.keys()
    );
    assert_eq!(report["after"]["bytes"], files.values().map(Vec::len).sum::<usize>());
    for name in ["kit/a.glb", "kit/b.glb"] {
        assert_eq!(Model::open(scratch.path(name)).unwrap().image_bytes(0), Some(&images[0].1[..]));
    }
}

#[test]
fn a_quality_needs_an_encoding() {
    let scratch = Scratch::new();
    scratch.write("in.glb", quads(vec![Quad::flat("wall", [1.0; 4])], |_| {}));
    scratch.exits(2, "bake in.glb -o out.glb --quality 80").says(&["--quality needs --texture"]);
}
