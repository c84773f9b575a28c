//! Several encodings of one layout.

use marquetry_atlas::Alpha;
use marquetry_pixels::{BlockTexture, Image};
use serde_json::{Value, json};

use crate::scratch::{RED, Scratch, flat, on_canvas};

fn with_art() -> Scratch {
    let dir = Scratch::new();
    for frame in 1..=2 {
        let shaded = Image::from_fn(30, 20, |x, y| [8 * x as u8, 12 * y as u8, 90 * frame, 255 - 5 * y as u8]);
        dir.png(&format!("art/run_{frame}.png"), &on_canvas(&shaded, [1, 2], [33, 25]));
    }
    dir
}

fn names(dir: &Scratch) -> Vec<String> {
    dir.files("out").into_keys().collect()
}

fn json_of(dir: &Scratch, file: &str) -> Value {
    serde_json::from_slice(&dir.read(file)).unwrap()
}

#[test]
fn one_manifest_lists_all_encodings_with_the_most_widely_readable_first() {
    let dir = with_art();
    let page = dir.pack("--texture astc-6x6,bc7,uastc,png8,png --mips 1").pages.remove(0);
    let files: Vec<_> = page.in_each_encoding().map(|page| page.images["color"].clone()).collect();
    let wanted = ["atlas-0.png", "atlas-0.png.png", "atlas-0.uastc.ktx2", "atlas-0.astc-6x6.ktx2", "atlas-0.bc7.ktx2"];
    assert_eq!(files, wanted);
    // Whole blocks of 4 and of 6, in both levels.
    assert_eq!(page.size.map(|side| side % 24), [0, 0]);

    dir.pack("--texture etc2 --texture webp,bc7");
    assert_eq!(names(&dir), ["atlas-0.bc7.ktx2", "atlas-0.webp", "atlas.json"]);
    dir.run("inspect out/atlas.json");
    dir.pack("");
    assert_eq!(names(&dir), ["atlas-0.png", "atlas.json"]);
}

#[test]
fn verify_checks_each_encoding_and_unpack_reads_any() {
    let dir = with_art();
    dir.run("pack art -o a.marq --texture bc7,png");
    let verdict = dir.run("verify a.marq art --json").says(&["as png", "as bc7"]).json();
    assert_eq!((&verdict["largest_error"], &verdict["alternatives"][0]["texture"]), (&json!(0), &json!("bc7")));
    dir.run("unpack a.marq -o exact");
    dir.run("unpack a.marq -o lossy --texture BC7");
    let [source, exact, lossy] = ["art", "exact", "lossy"].map(|folder| dir.image(&format!("{folder}/run_1.png")));
    assert!(exact == source && lossy != source);
    dir.exits(1, "unpack a.marq -o none --texture etc2").says(&["choose from png, bc7"]);

    dir.pack("--texture bc7,png");
    let mut page = dir.read("out/atlas-0.bc7.ktx2");
    let half = page.len() / 2;
    page[half..].fill(0);
    dir.write("out/atlas-0.bc7.ktx2", page);
    dir.exits(1, "verify out/atlas.json art").says(&["in bc7, differs"]);
}

#[test]
fn pixi_gets_a_manifest_for_each_encoding_and_loses_those_that_are_dropped() {
    let dir = with_art();
    dir.png("art/still.png", &flat(60, 60, RED));
    let pack = |kinds: &str| dir.run(&format!("pack art -o out/a.json --format pixi --max-size 64 --texture {kinds}"));
    pack("astc-4x4,uastc,webp");
    assert_eq!(json_of(&dir, "out/a.json")["meta"]["alternatives"], json!(["a.basis.json", "a.astc.json"]));
    let meta = &json_of(&dir, "out/a.astc.json")["meta"];
    assert_eq!((&meta["image"], &meta["related_multi_packs"]), (&json!("a-0.astc-4x4.ktx"), &json!(["a-1.astc.json"])));
    dir.run("verify out/a.json art").says(&["as webp", "as uastc", "as astc-4x4"]);
    dir.run("verify out/a.astc.json art");
    dir.exits(1, "pack art -o out/a.astc.json --format pixi").says(&["a.astc.json"]);

    pack("png,bc7");
    let kept = ["a-0.bc7.ktx", "a-0.png", "a-1.bc7.json", "a-1.bc7.ktx", "a-1.json", "a-1.png", "a.bc7.json", "a.json"];
    assert_eq!(names(&dir), kept);
}

#[test]
fn pixi_s_compressed_pages_have_no_scale_in_their_names() {
    let dir = with_art();
    dir.run("pack art -o out/a.json --format pixi --texture png,bc7 --scales 0.5");
    assert_eq!(names(&dir), ["a@0.5x.bc7.json", "a@0.5x.json", "a_0.5x-0.bc7.ktx", "a_0.5x-0.png"]);
    dir.run("verify out/a@0.5x.json art");
    dir.run("pack art -o out/a.json --format pixi");
    assert_eq!(names(&dir), ["a-0.png", "a.json"]);
}

#[test]
fn phaser_s_blocks_are_premultiplied_and_upside_down_and_its_images_are_neither() {
    let dir = with_art();
    for (flags, is_bottom_up) in [("", true), ("--upright-blocks", false)] {
        dir.run(&format!("pack art -o out/a.json --format phaser --texture bc7,png {flags}"));
        assert_eq!(names(&dir), ["a-0.bc7.ktx", "a-0.png", "a.anims.json", "a.bc7.json", "a.json"]);
        let marks = ["a.json", "a.bc7.json"]
            .map(|file| json_of(&dir, &format!("out/{file}"))["meta"]["premultiplyAlpha"].take());
        assert_eq!(marks, [Value::Null, json!(true)]);
        assert_eq!(BlockTexture::parse(&dir.read("out/a-0.bc7.ktx")).unwrap().is_bottom_up, is_bottom_up);
        assert!(
            dir.run("verify out/a.json art --json").json()["alternatives"][0]["psnr"]["color"].as_f64() > Some(35.0)
        );
    }
}

#[test]
fn a_project_lists_encodings_and_leaves_out_the_defaults_that_none_has_a_use_for() {
    let dir = with_art();
    let defaults = "[defaults.atlas]\ncontainer = 'dds'\nquality = 70\ntexture = ['bc7', 'webp']\n";
    let atlas = |name: &str, keys: &str| format!("[[atlas]]\ninputs = 'art'\noutput = 'out/{name}.json'\n{keys}\n");
    dir.write(
        "marquetry.toml",
        [defaults, &atlas("a", ""), &atlas("b", "texture = ['etc2', 'bc1']"), &atlas("c", "texture = 'etc2'")].concat(),
    );
    dir.run("build");
    dir.run("verify marquetry.toml");
    let files = ["a-0.bc7.dds", "a-0.webp", "a.json", "b-0.bc1.dds", "b-0.ktx2", "b.json", "c-0.ktx2", "c.json"];
    assert_eq!(names(&dir), files);
    assert_eq!(dir.atlas("out/b.json").alpha, Alpha::Premultiplied);
}
