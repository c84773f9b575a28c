//! What `bake` makes of a kit. How the result looks is checked in `proof/`.

use marquetry_gltf::{Model, OpenOptions};
use marquetry_pixels::{Image, Rgba};
use serde_json::{Value, json};

use crate::{
    model_file::{Quad, quads},
    scratch::{Scratch, noise, repository},
};

/// A model of one quad with a texture of noise.
pub(crate) fn painted(name: &str, seed: u64) -> Vec<u8> {
    quads(vec![Quad::textured(name, noise(32, 32, seed))], |_| {})
}

pub(crate) fn files_in(scratch: &Scratch, folder: &str) -> Vec<String> {
    scratch.files(folder).into_keys().collect()
}

/// A model of one quad whose texture is the file `uri`.
pub(crate) fn naming(uri: &str, uv: f32) -> Vec<u8> {
    quads(vec![Quad::flat("brick", [1.0; 4]).uvs(0.0, uv)], |json| {
        (json["images"], json["textures"]) = (json!([{ "uri": uri }]), json!([{ "source": 0 }]));
        json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    })
}

fn open(scratch: &Scratch, file: &str) -> Model<'static> {
    let mut options = OpenOptions::default();
    options.allow_outside = true;
    Model::open_with(scratch.path(file), &options).unwrap()
}

fn document(scratch: &Scratch, file: &str) -> Value {
    serde_json::from_slice(open(scratch, file).json()).unwrap()
}

/// The base colour's texel at a point of a model's first quad.
fn texel(model: &Model, [x, y]: [f32; 2]) -> Rgba {
    let primitive = &model.meshes()[0].primitives[0];
    let read = |name: &str| model.accessor(primitive.attributes.get(name).unwrap()).unwrap().to_f32s();
    let (positions, uvs) = (read("POSITION"), read("TEXCOORD_0"));
    let uv_at = |corner: [f32; 2]| {
        let vertex = positions.chunks(3).position(|position| position[..2] == corner).unwrap();
        [uvs[2 * vertex], uvs[2 * vertex + 1]]
    };
    let (origin, right, up) = (uv_at([0.0, 0.0]), uv_at([1.0, 0.0]), uv_at([0.0, 1.0]));
    let [u, v] = [0, 1].map(|axis| origin[axis] + x * (right[axis] - origin[axis]) + y * (up[axis] - origin[axis]));
    let slot = model.materials()[primitive.material.unwrap()].base_color_texture.as_ref().unwrap();
    let page = model.decode_image(model.textures()[slot.texture].image.unwrap()).unwrap();
    let image = Image::from_bytes(page.width, page.height, page.rgba).unwrap();
    image.pixel((u * page.width as f32) as u32, (v * page.height as f32) as u32)
}

#[test]
fn models_of_one_draw_each_come_to_share_one_material_and_one_image() {
    let scratch = Scratch::new();
    let names = ["a.glb", "B.GLB", "sub folder/ü.glb"];
    names.iter().zip(1..).for_each(|(name, seed)| scratch.write(&format!("kit/{name}"), painted(name, seed)));
    let report = scratch.run("bake kit -o out --json").json();
    for (key, before, after) in [("draws", 3, 3), ("materials", 3, 1), ("images", 3, 1)] {
        assert_eq!([&report["before"][key], &report["after"][key]], [before, after], "{key}");
    }
    let image = report["images"][0].as_str().unwrap();
    assert_eq!(files_in(&scratch, "out"), ["B.GLB", "a.glb", image]);
    let bytes = names.iter().chain([&image]).map(|name| scratch.read(&format!("out/{name}")).len());
    assert_eq!(report["after"]["bytes"], bytes.sum::<usize>());

    let first = document(&scratch, "out/a.glb");
    for (name, seed) in names.iter().zip(1..) {
        let (model, own) = (open(&scratch, &format!("out/{name}")), document(&scratch, &format!("out/{name}")));
        assert!(["materials", "textures", "samplers"].iter().all(|list| own[list] == first[list]), "{own}");
        assert_eq!(own["images"][0]["uri"], format!("{}{image}", if name.contains('/') { "../" } else { "" }));
        let source = noise(32, 32, seed);
        for (x, y) in (0..32).step_by(5).flat_map(|x| (0..32).step_by(3).map(move |y| (x, y))) {
            assert_eq!(texel(&model, [x, y].map(|place| (place as f32 + 0.5) / 32.0)), source.pixel(x, y), "{name}");
        }
    }
    assert_eq!(report["models"][2]["name"], "sub folder/ü.glb");
    let inspected = scratch.exits_on(0, "inspect --json", &["out/sub folder/ü.glb".as_ref()]).json();
    assert!(["bytes", "texels", "draws"].iter().all(|key| inspected[key] == report["models"][2]["after"][key]));
    scratch.run("bake kit -o out").says(&[
        "materials   3 -> 1",
        "a.glb             1 -> 1 draw, 1 -> 1 material",
        image,
    ]);
}

#[test]
fn a_tiling_texture_is_stored_once_and_its_materials_become_equal() {
    let (scratch, bricks) = (Scratch::new(), noise(64, 64, 1));
    let repeating = |name: &str| Quad::textured(name, bricks.clone()).uvs(0.0, 4.0);
    scratch.write("kit/a.glb", quads(vec![repeating("brick")], |_| {}));
    let cut_out = Quad::textured("leaf", noise(8, 8, 2)).with("alphaMode", "MASK".into());
    scratch.write("kit/b.glb", quads(vec![cut_out, repeating("brick.001")], |_| {}));
    scratch.png("kit/Bricks.png", &bricks);
    ["c", "d"].iter().for_each(|name| scratch.write(&format!("kit/{name}.glb"), naming("Bricks.png", 4.0)));

    let report = scratch.run("bake kit -o out --json").json();
    // An image counts for each model that holds it, and a file once.
    assert_eq!([&report["before"]["texels"], &report["after"]["texels"]], [3 * 64 * 64 + 64, 64 * 64 + 64]);
    assert_eq!(report["before"]["bytes"], scratch.files("kit").values().map(Vec::len).sum::<usize>());
    assert_eq!(report["after"]["materials"], 2);
    let source = scratch.read("kit/Bricks.png");
    assert_eq!(scratch.files("out").values().filter(|bytes| **bytes == source).count(), 1);
    for name in ["a", "b", "c", "d"] {
        let model = open(&scratch, &format!("out/{name}.glb"));
        assert!(scratch.read(&format!("out/{name}.glb")).len() < source.len() / 4, "{name} should hold no image");
        let material = model.materials().iter().find(|it| it.name.as_deref() == Some("brick")).unwrap();
        let texture = &model.textures()[material.base_color_texture.as_ref().unwrap().texture];
        assert_eq!(model.image_bytes(texture.image.unwrap()).unwrap(), source);
    }
}

#[test]
fn a_material_that_many_models_have_takes_its_room_in_the_atlas_once() {
    let texels = |copies: usize| {
        let scratch = Scratch::new();
        (0..copies).for_each(|copy| scratch.write(&format!("kit/{copy}.glb"), painted("wood", 1)));
        scratch.write("kit/other.glb", painted("stone", 2));
        let after = scratch.run("bake kit -o out --json").json()["after"].clone();
        assert_eq!(after["materials"], 1);
        after["texels"].clone()
    };
    assert_eq!(texels(6), texels(1));
}

#[test]
fn the_limit_on_growth_is_that_of_the_whole_kit() {
    let scratch = Scratch::new();
    scratch.png("kit/wall.png", &noise(256, 256, 1));
    for (name, tint) in [("a", [1.0, 0.5, 0.5, 1.0]), ("b", [0.5, 1.0, 0.5, 1.0]), ("c", [0.5, 0.5, 1.0, 1.0])] {
        let tinted = quads(vec![Quad::flat(name, tint)], |json| {
            (json["images"], json["textures"]) = (json!([{ "uri": "wall.png" }]), json!([{ "source": 0 }]));
            json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
        });
        scratch.write(&format!("kit/{name}.glb"), tinted);
    }
    let report = scratch.run("bake kit -o out --json").json();
    assert_eq!([&report["after"]["materials"], &report["after"]["texels"]], [3, 256 * 256]);
    assert!(report["materials"][0]["why"].as_str().unwrap().contains("--max-growth"), "{report}");
    assert_eq!(report["images"], json!(["kit_wall.png"]));
    assert_eq!(scratch.run("bake kit -o out --json --max-growth 4").json()["after"]["materials"], 1);
}

#[test]
fn a_material_brings_its_extensions_to_the_models_that_get_it() {
    const STRENGTH: &str = "KHR_materials_emissive_strength";
    let scratch = Scratch::new();
    let lamp = Quad::flat("lamp", [1.0; 4]).with("emissiveFactor", json!([1, 1, 0]));
    let lamp = lamp.with("extensions", json!({ STRENGTH: { "emissiveStrength": 3 } }));
    scratch.write("lamp.glb", quads(vec![lamp], |json| json["extensionsUsed"] = json!([STRENGTH])));
    let ember = Quad::flat("ember", [1.0; 4]).with("emissiveFactor", json!([1, 0, 0]));
    scratch.write("ember.glb", quads(vec![ember], |_| {}));
    scratch.run("bake lamp.glb ember.glb -o out");
    let ember = document(&scratch, "out/ember.glb");
    assert_eq!(ember["materials"][0]["extensions"][STRENGTH]["emissiveStrength"], 3.0);
    assert_eq!(ember["extensionsUsed"], json!([STRENGTH]));
}

#[test]
fn materials_that_are_kept_or_not_understood_stay_in_their_models() {
    let scratch = Scratch::new();
    for name in ["a", "b"] {
        let odd = Quad::flat(name, [1.0; 4]).with("extensions", json!({ "ACME_paint": { "layer": 0 } }));
        scratch.write(&format!("kit/{name}.glb"), quads(vec![odd], |_| {}));
    }
    scratch.write("kit/c.glb", painted("team", 1));
    scratch.write("kit/d.glb", painted("d", 2));
    assert_eq!(scratch.run("bake kit -o out --keep-material team --json").json()["notes"], json!([]));
    for (file, name) in [("a", "a"), ("b", "b"), ("c", "team")] {
        assert_eq!(document(&scratch, &format!("out/{file}.glb"))["materials"][0]["name"], name);
    }
}

#[test]
fn an_avatar_keeps_its_images_inside() {
    let scratch = Scratch::new();
    scratch.write("kit/avatar.vrm", std::fs::read(repository("examples/models/avatar-1.vrm")).unwrap());
    scratch.write("kit/a.glb", painted("a", 1));
    let report = scratch.run("bake kit -o out --json --effort fast").json();
    let avatar = scratch.read("out/avatar.vrm");
    let avatar = Model::from_slice(&avatar).unwrap();
    assert!(avatar.vrm().is_some() && avatar.image_count() > 0);
    assert!(report["models"][1]["after"]["draws"].as_u64() < report["models"][1]["before"]["draws"].as_u64());
    assert_eq!(files_in(&scratch, "out"), ["a.glb", "avatar.vrm", "kit_image.png"]);
}

#[test]
fn the_bytes_are_the_same_however_the_models_are_named() {
    let scratch = Scratch::new();
    ["a", "b", "c"]
        .iter()
        .zip(1..)
        .for_each(|(name, seed)| scratch.write(&format!("kit/{name}.glb"), painted(name, seed)));
    scratch.run("bake kit -o out");
    let ways = ["kit/c.glb kit/a.glb kit/b.glb", "kit/*.GLB --threads 1", "kit/b.glb ./kit/../kit kit/[ab].glb"];
    for (number, inputs) in ways.iter().enumerate() {
        scratch.run(&format!("bake {inputs} -o out.{number}"));
        assert!(scratch.files(&format!("out.{number}")) == scratch.files("out"), "{inputs}");
    }
}

#[test]
fn parts_become_bones_in_each_model_of_a_kit_and_all_of_it_verifies() {
    let scratch = Scratch::new();
    scratch.write("kit/a.glb", painted("a", 1));
    scratch.write("kit/cars/car.glb", std::fs::read(repository("examples/models/car.glb")).unwrap());
    let report = scratch.run("bake kit -o out --json --skin-parts --keep-node Front* --max-growth 4").json();
    let (prop, car) = (&report["models"][0], &report["models"][1]);
    assert!(prop["bones"] == json!([]) && car["bones"] != json!([]), "{report}");
    assert!(car["materials"].as_array().unwrap().contains(&prop["materials"][0]), "{report}");
    scratch.run("verify out kit");
}
