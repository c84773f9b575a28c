//! `verify` finds a planted fault of each kind, names where it is, and says what it could not check.

use marquetry_atlas::{Atlas, Direction, Event};
use marquetry_pixels::{BlockTexture, CLEAR, Image, Ktx2Options, Rgba};
use serde_json::{Value, json};

use crate::scratch::{MODES, Scratch, flat, noise, on_canvas};

const MANIFEST: &str = "out/atlas.json";
const VERIFY: &str = "verify out/atlas.json art";
const MAGENTA: Rgba = [255, 0, 255, 255];
const RULES: &str = "--pivot center --pivot run_2=1,3px --borders button=2 --fps 30 --hit-mask";
const MARKUP: &str =
    r#"{"format":"marquetry-markup","version":1,"frames":[{"frame":1,"marks":{"ms":500,"pivot":[1,1]}}]}"#;

/// Three numbered frames with margins, and a button that fills its canvas.
fn art() -> Scratch {
    let dir = Scratch::new();
    for frame in 1..=3 {
        dir.png(&format!("art/run_{frame}.png"), &on_canvas(&noise(6, 7, frame), [3, 2], [12, 12]));
    }
    dir.png("art/button.png", &noise(16, 16, 0));
    dir
}

fn edit_json(dir: &Scratch, file: &str, edit: impl FnOnce(&mut Value)) {
    let mut json = serde_json::from_slice(&dir.read(file)).unwrap();
    edit(&mut json);
    dir.write(file, json.to_string());
}

/// Makes the manifest one that records no rules, no paint settings and no digests of pages.
fn forget_settings(dir: &Scratch) {
    let mut atlas = dir.atlas(MANIFEST);
    atlas.pages.iter_mut().for_each(|page| page.digests.clear());
    atlas.settings.retain(|key, _| ["digests", "page-error"].contains(&key.as_str()));
    dir.write(MANIFEST, atlas.to_json());
}

/// Demands that the command fails with a mismatch for this name alone, which has this phrase.
#[track_caller]
fn finds(dir: &Scratch, command: &str, name: &str, phrase: &str) {
    let verdict = dir.exits(1, &format!("{command} --json")).json();
    let mismatches = verdict["mismatches"].as_array().unwrap().iter();
    let of_sprites: Vec<_> = mismatches.filter(|it| !it["sprite"].as_str().unwrap().starts_with("atlas-")).collect();
    assert!(of_sprites.iter().all(|it| it["sprite"] == name), "{verdict}");
    assert!(of_sprites.iter().any(|it| it["message"].as_str().unwrap().contains(phrase)), "{phrase}: {verdict}");
}

#[track_caller]
fn unchecked(dir: &Scratch, command: &str) -> Value {
    dir.run(&format!("{command} --json")).json()["unchecked"].take()
}

/// Changes the texel at this point of a sprite's canvas, which may lie beyond what its first piece draws.
fn plant(dir: &Scratch, atlas: &Atlas, page: &str, sprite: &str, point: [f32; 2], texel: Rgba) {
    let [x, y] = atlas.sprite(sprite).unwrap().pieces[0].texel_at(point);
    let mut image = dir.image(page);
    assert_ne!(std::mem::replace(&mut image.row_mut(y as u32)[x as usize], texel), texel);
    dir.png(page, &image);
}

#[test]
fn each_claim_of_the_manifest_is_checked() {
    type Fault = (fn(&mut Atlas), &'static str, &'static str);
    let faults: [Fault; 15] = [
        (|a| a.sprites[0].pivot = Some([99.0, -5.0]), "button", "its pivot is 99,-5, and should be"),
        (|a| a.sprites[2].pivot = None, "run_2", "its pivot is unset"),
        (|a| a.sprites[0].borders.as_mut().unwrap().left = 3, "button", "its borders are 3,"),
        (|a| a.sprites[0].borders = None, "button", "its borders are unset"),
        (|a| a.sprites[1].hit_mask = None, "run_1", "has no hit mask"),
        (|a| a.sprites[1].hit_mask = Some(mask_of_all(a.sprites[1].size)), "run_1", "has a wrong hit mask"),
        (|a| a.animations.clear(), "run", "the animation is not in the atlas"),
        (|a| a.animations.push_mut(a.animations[0].clone()).name = "walk".into(), "walk", "has no source"),
        (|a| a.animations[0].frames.truncate(2), "run", "has 2 frames, and should have 3"),
        (|a| a.animations[0].frames.swap(1, 2), "run", "frame 1 of the animation shows run_3"),
        (|a| a.animations[0].frames[2].ms += 1, "run", "frame 2 of the animation lasts"),
        (|a| a.animations[0].frames[0].events.push(Event::new("step", None)), "run", "its events, boxes or points"),
        (|a| a.animations[0].direction = Direction::Reverse, "run", "its direction"),
        (|a| a.animations[0].repeat = 2, "run", "its repeat count"),
        (|a| a.scale = Some(2.0), "atlas.json", "its scale is 2"),
    ];
    let dir = art();
    let right = dir.pack(RULES);
    assert_eq!(unchecked(&dir, VERIFY), Value::Null);
    for (plant, name, phrase) in faults {
        let mut atlas = right.clone();
        plant(&mut atlas);
        dir.write(MANIFEST, atlas.to_json());
        finds(&dir, VERIFY, name, phrase);
    }
}

fn mask_of_all(size: [u32; 2]) -> marquetry_atlas::HitMask {
    marquetry_atlas::HitMask::from_fn(size, |_, _| true)
}

#[test]
fn a_markup_file_that_came_later_is_missed_in_the_atlas() {
    let dir = art();
    dir.pack("");
    dir.write("art/run.markup.json", MARKUP);
    dir.exits(1, VERIFY).says(&["its pivot is unset, and should be 1,1", "and should last 500"]);
    dir.pack("");
}

#[test]
fn the_ring_is_checked_in_every_mode_and_map() {
    let dir = Scratch::new();
    for (seed, suffix) in (0..).zip(["", "_n", "_e"]) {
        dir.png(&format!("art/tile{suffix}.png"), &noise(8, 8, seed));
    }
    dir.png("art/other.png", &noise(8, 8, 9));
    for mode in MODES {
        for map in ["", ".normal", ".emission"] {
            let atlas = dir.pack(&format!("--mode {mode} --extrude 3 --map normal=_n --map emission=_e"));
            plant(&dir, &atlas, &format!("out/atlas-0{map}.png"), "tile", [-2.5, 4.5], MAGENTA);
            finds(&dir, VERIFY, "tile", "1 texels of the ring");
            std::fs::remove_dir_all(dir.path("out")).unwrap();
        }
    }
}

#[test]
fn the_ring_beyond_a_trimmed_edge_is_clear_and_bled() {
    for (flags, texel, phrase) in [
        ("", MAGENTA, "texels of the ring"),
        ("--mode polygon", MAGENTA, "differs"),
        ("", CLEAR, "clear texels of a wrong colour"),
        ("--mode polygon", CLEAR, "clear texels of a wrong colour"),
        ("--premultiply", [9, 9, 9, 0], "differs"),
        ("--no-bleed", [9, 9, 9, 0], "clear texels of a wrong colour"),
    ] {
        let dir = art();
        let atlas = dir.pack(flags);
        plant(&dir, &atlas, "out/atlas-0.png", "run_2", [2.5, 4.5], texel);
        finds(&dir, VERIFY, "run_2", phrase);
    }
}

#[test]
fn each_mip_level_is_checked_in_every_mode() {
    let dir = Scratch::new();
    dir.png("art/a.png", &Image::from_fn(32, 32, |x, y| [4 * x as u8, 3 * y as u8, 40, 255]));
    let mut recolored = dir.image("art/a.png");
    recolored.pixels_mut().iter_mut().for_each(|pixel| pixel[2] += 40);
    dir.png("other/a.png", &recolored);
    for mode in MODES {
        let flags = format!("--mode {mode} --texture bc7 --mips 2");
        dir.pack(&flags);
        dir.run(&format!("pack other -o other.json {flags}"));
        let [right, other] = ["out/atlas-0.ktx2", "other-0.ktx2"].map(|file| dir.read(file));
        for level in 1..=2 {
            let mut mixed = BlockTexture::parse(&right).unwrap();
            mixed.levels[level].clone_from(&BlockTexture::parse(&other).unwrap().levels[level]);
            dir.write("out/atlas-0.ktx2", mixed.to_ktx2(Ktx2Options::default()).unwrap());
            finds(&dir, VERIFY, "a", &format!("texels of mip level {level}"));
        }
    }

    dir.run("pack art -o out/atlas.json --format json-hash --texture bc7 --mips 2");
    let mut texture = BlockTexture::parse(&dir.read("out/atlas-0.ktx2")).unwrap();
    texture.levels.pop();
    dir.write("out/atlas-0.ktx2", texture.to_ktx2(Ktx2Options::default()).unwrap());
    dir.exits(1, VERIFY).says(&["atlas-0.ktx2: holds 1 mip levels"]);
}

#[test]
fn a_page_of_another_build_is_found_however_little_it_differs() {
    let dir = Scratch::new();
    let mut repainted = noise(32, 32, 0);
    dir.png("old/a.png", &repainted);
    repainted.pixels_mut().iter_mut().take(32).for_each(|pixel| pixel[0] ^= 8);
    dir.png("art/a.png", &repainted);
    for (number, (flags, manifest, page)) in (0..).zip([
        ("", "json", "png"),
        ("--texture webp", "json", "webp"),
        ("--texture png8", "json", "png"),
        ("--texture bc1 --container dds", "json", "dds"),
        ("--texture etc2 --mips 1", "json", "ktx2"),
        ("--texture bc7 --format json-hash", "json", "ktx2"),
        ("--texture png8 --format phaser", "json", "png"),
        ("--texture png8 --format libgdx", "atlas", "png"),
    ]) {
        for art in ["old", "art"] {
            dir.run(&format!("pack {art} -o {art}{number}/a-1.{manifest} {flags}"));
        }
        let verify = format!("verify art{number}/a-1.{manifest} art");
        dir.run(&verify);
        dir.write(&format!("art{number}/a-1-0.{page}"), dir.read(&format!("old{number}/a-1-0.{page}")));
        dir.exits(1, &verify).says(&[&format!("a-1-0.{page}: is not the page that was packed")]);
    }
}

#[test]
fn pages_that_another_encoder_saved_again_still_verify() {
    let dir = art();
    dir.png("art/many.png", &noise(32, 32, 0));
    for (number, flags) in ["", "--texture png8", "--texture png8 --format pixi"].into_iter().enumerate() {
        dir.run(&format!("pack art -o a{number}.json {flags}"));
        dir.png(&format!("a{number}-0.png"), &dir.image(&format!("a{number}-0.png")));
        dir.run(&format!("verify a{number}.json art"));
    }
}

#[test]
fn other_formats_are_held_to_what_they_claim() {
    type Fault = (fn(&mut Value), &'static str, &'static str);
    let faults: [Fault; 4] = [
        (|json| json["frames"]["run_1"]["anchor"]["x"] = json!(0.25), "run_1", "its pivot is"),
        (|json| json["frames"]["button"]["borders"]["top"] = json!(5), "button", "its borders are"),
        (|json| json["animations"]["run"] = json!(["run_1", "run_3", "run_2"]), "run", "shows run_3"),
        (|json| json["animations"] = json!({}), "run", "is not in the atlas"),
    ];
    let dir = art();
    for format in ["pixi", "json-hash"] {
        dir.run(&format!("pack art -o out/atlas.json --format {format} --scales 1,0.7 {RULES}"));
        assert_eq!(unchecked(&dir, "verify out/atlas@0.7x.json art"), json!(["hit_masks", "timing"]));
        let right = dir.read(MANIFEST);
        for (plant, name, phrase) in faults {
            edit_json(&dir, MANIFEST, plant);
            finds(&dir, VERIFY, name, phrase);
            dir.write(MANIFEST, &right);
        }
    }

    dir.run(&format!("pack art -o out/atlas.json --format phaser {RULES}"));
    assert_eq!(unchecked(&dir, VERIFY), json!(["hit_masks"]));
    edit_json(&dir, "out/atlas.anims.json", |json| json["anims"][0]["frames"][1]["duration"] = json!(7));
    finds(&dir, VERIFY, "run", "lasts 7 ms");

    dir.run(&format!("pack art -o gdx.atlas --format libgdx {RULES}"));
    assert_eq!(unchecked(&dir, "verify gdx.atlas art"), json!(["pivots", "hit_masks", "animations"]));
}

#[test]
fn another_packers_borders_are_compared_with_the_nine_patch() {
    let dir = Scratch::new();
    let mut framed = on_canvas(&flat(4, 4, MAGENTA), [1, 1], [6, 6]);
    framed.row_mut(0)[2] = [0, 0, 0, 255];
    framed.row_mut(3)[0] = [0, 0, 0, 255];
    dir.png("art/panel.9.png", &framed);
    dir.png("sheet.png", &flat(4, 4, MAGENTA));
    dir.write("sheet.atlas", "sheet.png\nsize:4,4\npanel\nbounds:0,0,4,4\nsplit:1,2,2,1\n");
    assert_eq!(unchecked(&dir, "verify sheet.atlas art"), json!(["rings"]));
    dir.write("sheet.atlas", "sheet.png\nsize:4,4\npanel\nbounds:0,0,4,4\nsplit:1,1,2,1\n");
    finds(&dir, "verify sheet.atlas art", "panel", "its borders are 1,2,1,1, and should be 1,2,2,1");
}

#[test]
fn a_manifest_that_records_less_is_checked_as_far_as_it_can_be() {
    let dir = art();
    dir.pack(&format!("{RULES} --texture bc3 --mips 1"));
    forget_settings(&dir);
    assert_eq!(unchecked(&dir, VERIFY), json!(["pivots", "borders", "timing", "rings", "mip_levels"]));

    let mut atlas = dir.atlas(MANIFEST);
    atlas.animations[0].frames.swap(0, 1);
    dir.write(MANIFEST, atlas.to_json());
    finds(&dir, VERIFY, "run", "frame 0 of the animation shows run_2");

    dir.pack("--no-sequences");
    forget_settings(&dir);
    assert_eq!(unchecked(&dir, VERIFY), json!(["animations", "rings"]));
}

const PROJECT: &str = r#"
[[atlas]]
inputs = ["art"]
output = "out/atlas.json"
scales = [1, 0.5]
fps = 30

[[atlas]]
inputs = ["art"]
output = "out/gdx.atlas"
format = "libgdx"
exclude = ["run_3"]
borders = "button=2"

[[atlas]]
inputs = ["art"]
output = "out/web.css"
format = "css"
"#;

#[test]
fn with_no_arguments_every_atlas_of_the_project_is_verified() {
    let dir = art();
    dir.exits(1, "verify").says(&["marquetry.toml: there is no such project file"]);
    dir.write("marquetry.toml", PROJECT);
    dir.exits(1, "verify").says(&["atlas@0.5x.json: is not built"]);
    dir.run("build");
    dir.run("verify").says(&["atlas.json matches", "atlas@0.5x.json matches", "gdx.atlas matches", "web.css matches"]);
    assert_eq!(dir.run("verify . --json").json()["atlases"].as_array().unwrap().len(), 4);
    dir.exits(2, "verify out/atlas.json").says(&["name the inputs"]);

    dir.write("marquetry.toml", PROJECT.replace("fps = 30", "fps = 24").replace("button=2", "button=3"));
    dir.exits(1, "verify")
        .says(&["other settings than the project's: fps", "other settings than the project's: borders"]);

    dir.write("marquetry.toml", PROJECT);
    dir.png("art/run_3.png", &noise(12, 12, 7));
    dir.exits(1, "verify marquetry.toml").says(&["atlas.json differs", "atlas@0.5x.json differs", "gdx.atlas matches"]);
}

#[test]
fn the_project_tells_the_settings_that_a_manifest_does_not_record() {
    let dir = art();
    dir.write("marquetry.toml", "[[atlas]]\ninputs = [\"art\"]\noutput = \"out/atlas.json\"\nfps = 30\n");
    dir.run("build");
    forget_settings(&dir);
    for (ms, code) in [(33, 0), (40, 1)] {
        let mut atlas = dir.atlas(MANIFEST);
        atlas.animations[0].frames.iter_mut().for_each(|frame| frame.ms = ms);
        dir.write(MANIFEST, atlas.to_json());
        assert!(!dir.exits(code, "verify").stderr.contains("not checked"));
    }
}
