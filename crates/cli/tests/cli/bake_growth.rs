//! `bake` keeps to its limit on growth, and spends it where it saves the most draws.

use std::fs;

use marquetry_gltf::{ComponentType, Draft, Model};
use marquetry_pixels::{Format, Image, encode_jpeg};
use serde_json::{Value, json};

use crate::{
    bake::{bake_file, why},
    model_file::{Quad, document, quads, reworked},
    scratch::{Scratch, noise, repository},
};

/// The report, once it and the file are seen to be within the default limit.
#[track_caller]
fn bake_within_limit(source: &[u8]) -> (Value, Vec<u8>) {
    let (run, glb) = bake_file(source, "--effort fast");
    let texels = |file: &[u8]| -> usize {
        let model = Model::from_slice(file).unwrap();
        (0..model.image_count()).map(|image| model.image_size(image).unwrap().iter().product::<u32>() as usize).sum()
    };
    let within = |after: usize, before: usize, free: usize| 10 * after <= 11 * before || after <= before + free;
    assert!(within(texels(&glb), texels(source), 65_536) && within(glb.len(), source.len(), 16_000), "{}", run.stdout);
    (run.json(), glb)
}

fn draws(source: &[u8], flags: &str) -> Value {
    bake_file(source, flags).0.json()["after"]["draws"].clone()
}

fn ramp(side: u32, seed: u8) -> Image {
    Image::from_fn(side, side, |x, y| [x as u8, y as u8, seed, 255])
}

/// Makes a mesh of so many scattered triangles, and shows it on `nodes` more nodes.
fn scatter(draft: &mut Draft, mesh: usize, triangles: usize, nodes: usize) {
    let mut rng = fastrand::Rng::with_seed(mesh as u64);
    let positions: Vec<[f32; 3]> = (0..3 * triangles).map(|_| [rng.f32(), rng.f32(), rng.f32()]).collect();
    let positions = draft.add_attribute(&positions);
    draft.json_mut()["meshes"][mesh]["primitives"][0] =
        json!({ "attributes": { "POSITION": positions }, "material": 0 });
    for x in 0..nodes {
        let node = draft.add("nodes", json!({ "mesh": mesh, "translation": [x + 1, 0, 0] }));
        draft.json_mut()["scenes"][0]["nodes"].as_array_mut().unwrap().push(node.into());
    }
}

#[test]
fn the_samples_stay_within_the_limit_and_merge_further_when_it_is_raised() {
    for sample in ["cottage.glb", "car.glb", "avatar-0.vrm", "avatar-1.vrm"] {
        let source = fs::read(repository("examples/models").join(sample)).unwrap();
        let report = bake_within_limit(&source).0;
        assert!(report["after"]["draws"].as_u64() < report["before"]["draws"].as_u64(), "{sample}");
        assert!(
            draws(&source, "--max-growth 4 --effort fast").as_u64() < report["after"]["draws"].as_u64(),
            "{sample}"
        );
    }
}

#[test]
fn random_models_stay_within_the_limit() {
    let mut rng = fastrand::Rng::with_seed(16);
    for _ in 0..12 {
        let count = rng.usize(2..9);
        let mut side = || rng.choice([8, 50, 128, 200]).unwrap();
        let model = (0..count).map(|seed| Quad::textured("q", noise(side(), side(), seed as u64))).collect();
        bake_within_limit(&reworked(&quads(model, |_| {}), |draft| {
            for material in 0..count {
                let slot = rng.choice(["normalTexture", "occlusionTexture", "emissiveTexture"]).unwrap();
                let material = &mut draft.json_mut()["materials"][material];
                material["pbrMetallicRoughness"]["baseColorFactor"][0] = rng.f32().into();
                if rng.bool() {
                    material[slot] = json!({ "index": rng.usize(..count) });
                }
            }
            scatter(draft, 0, rng.usize(1..300), rng.usize(..30));
        }));
    }
}

#[test]
fn small_instances_are_copied_and_large_ones_stay() {
    let model = quads(vec![Quad::flat("pebble", [1.0; 4]), Quad::flat("rock", [1.0; 4])], |_| {});
    let source = reworked(&model, |draft| {
        [(0, 2), (1, 500)].into_iter().for_each(|(mesh, size)| scatter(draft, mesh, size, 19))
    });
    let report = bake_within_limit(&source).0;
    assert_eq!(report["after"]["draws"], 1 + 20);
    assert!(report["materials"][0]["parted_by"][0].as_str().unwrap().contains("instances"));
    assert_eq!(draws(&source, "--max-growth 30"), 1);
}

#[test]
fn the_cheap_merges_are_made_and_the_dear_one_is_explained() {
    let mut model = vec![Quad::textured("glowing", ramp(64, 0)), Quad::textured("glow", ramp(64, 1))];
    model.extend((2..5).map(|seed| Quad::textured("plain", ramp(256, seed))));
    let source = quads(model, |json| {
        json["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
        json["materials"][0]["emissiveTexture"] = json!({ "index": 1 });
    });
    let report = bake_within_limit(&source).0;
    assert_eq!(report["after"]["draws"], 2, "{report}");
    assert!(report["materials"][0]["why"].as_str().unwrap().contains("materials that lack it"), "{report}");
    assert_eq!(draws(&source, "--max-growth 50"), 1);
}

#[test]
fn a_slot_that_few_materials_have_costs_no_whole_atlas_even_where_there_is_room() {
    // Cropping the plain materials frees far more texels than an image of emission for all of them would take.
    let mut model = vec![Quad::textured("glowing", ramp(64, 0)), Quad::textured("glow", ramp(64, 1))];
    model.extend((2..5).map(|seed| Quad::textured("plain", ramp(512, seed)).uvs(0.0, 0.4)));
    let source = quads(model, |json| {
        json["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
        json["materials"][0]["emissiveTexture"] = json!({ "index": 1 });
    });
    let (apart, merged) = (bake_within_limit(&source).0, bake_file(&source, "--max-growth 2").0.json());
    assert_eq!([&apart["after"]["draws"], &merged["after"]["draws"]], [2, 1], "{apart}");
    assert!(apart["materials"][0]["why"].as_str().unwrap().contains("a slot that few have"), "{apart}");
    let [source, apart, merged] = [&apart["before"], &apart["after"], &merged["after"]].map(|it| it["texels"].as_f64());
    assert!(apart.unwrap() < 0.8 * merged.unwrap() && merged < source, "{source:?} {apart:?} {merged:?}");
}

#[test]
fn a_merge_that_saves_no_draw_is_not_made() {
    let source = quads(vec![Quad::textured("door", noise(8, 8, 1)), Quad::textured("wall", noise(8, 8, 2))], |_| {});
    let (run, glb) = bake_file(&source, "--keep-node door --max-growth 9");
    assert_eq!(document(&glb)["materials"], document(&source)["materials"]);
    assert_eq!(why(&run.json(), "wall"), "merging it with door would save no draw, as they are parted by --keep-node");
}

#[test]
fn lossy_images_share_a_jpeg_atlas_and_never_a_png() {
    let model = quads(["a", "b", "png"].map(|name| Quad::textured(name, noise(16, 16, 1))).into(), |_| {});
    let source = reworked(&model, |draft| {
        for texture in 0..2 {
            let image = draft.add_image("", encode_jpeg(&ramp(64, 99 * texture as u8), 85).unwrap());
            draft.json_mut()["textures"][texture]["source"] = image.into();
        }
        draft.prune();
    });
    let (report, glb) = bake_within_limit(&source);
    assert!(why(&report, "png").contains("lossy image into PNG"));
    let baked = Model::from_slice(&glb).unwrap();
    let atlas = baked.image_count() - 1;
    assert_eq!(baked.image_bytes(atlas).and_then(Format::of), Some(Format::Jpeg));
    let texels = baked.decode_image(atlas).unwrap().rgba;
    let shows = |color: [u8; 3]| texels.chunks(4).any(|texel| texel.iter().zip(color).all(|(a, b)| a.abs_diff(b) < 3));
    assert!(shows([10, 50, 0]) && shows([50, 10, 99]));
    assert_eq!((draws(&source, "--max-growth 99"), draws(&source, "--max-growth 99 --lossless")), (2.into(), 1.into()));
}

#[test]
fn quantised_and_compressed_meshes_stay_so_when_they_are_joined() {
    const MESHOPT: &str = "EXT_meshopt_compression";
    let positions = |mesh: usize| (0..9000).map(|at| [at % 100, at / 100, mesh].map(|x| x as f32)).collect::<Vec<_>>();
    let source = reworked(&quads(vec![Quad::flat("a", [1.0; 4]), Quad::flat("b", [0.5; 4])], |_| {}), |draft| {
        for mesh in 0..2 {
            let attributes = json!({ "POSITION": draft.add_quantized(&positions(mesh), ComponentType::U16, false) });
            draft.json_mut()["meshes"][mesh]["primitives"][0] = json!({ "attributes": attributes, "material": mesh });
            draft.json_mut()["nodes"][mesh]["translation"] = json!([0, 0, 0]);
        }
        for list in ["extensionsUsed", "extensionsRequired"] {
            draft.json_mut()[list] = json!([MESHOPT, "KHR_mesh_quantization"]);
        }
        draft.keep_compression();
    });
    assert!(source.len() < 2 * 9000 * 8 / 4, "the source should be compressed");
    let (report, glb) = bake_within_limit(&source);
    assert_eq!(report["after"]["draws"], 1);
    let baked = Model::from_slice(&glb).unwrap();
    let primitive = &baked.meshes()[0].primitives[0];
    let joined = baked.accessor(primitive.attributes.get("POSITION").unwrap()).unwrap();
    assert_eq!(joined.component_type(), ComponentType::U16);
    assert_eq!(joined.to_f32s(), [positions(0), positions(1)].concat().as_flattened());
    assert_eq!(baked.indices(primitive), (0..18_000).collect::<Vec<_>>());
    assert!(bake_file(&source, "--keep-node a").1.len() <= source.len() + 32);
}

#[test]
fn shrinking_that_would_make_the_model_larger_is_refused() {
    let mut model = vec![Quad::textured("a", ramp(256, 0))];
    model.extend((1..4).map(|tint| Quad::flat("tinted", [0.2 * tint as f32; 4])));
    let source = quads(model, |json| {
        (1..4).for_each(|at| json["materials"][at]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 }));
    });
    let scratch = Scratch::new();
    scratch.write("in.glb", source);
    scratch.exits(1, "bake in.glb -o out.glb --scale 0.9").says(&["in.glb", "--scale", "--max-growth"]);
    scratch.run("bake in.glb -o out.glb --scale 0.4");
}

#[test]
fn a_project_file_sets_the_limit_and_one_below_1_is_refused() {
    let scratch = Scratch::new();
    scratch.write("in.glb", fs::read(repository("examples/models/car.glb")).unwrap());
    scratch.write("marquetry.toml", "[[model]]\ninput = 'in.glb'\noutput = 'out.glb'\nmax-growth = 2.5");
    scratch.run("build");
    assert_eq!(scratch.run("inspect out.glb --json").json()["draws"], 1);
    scratch.exits(2, "bake in.glb -o out.glb --max-growth 0.5").says(&["--max-growth", "--scale"]);
}
