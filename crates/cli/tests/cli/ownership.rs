//! Marquetry replaces and removes only its own earlier output, and ordinary work needs no `--force`.

use std::fs;

use marquetry_pixels::{Image, PngKind, encode_png};

use crate::{
    model_file::{Quad, quads},
    project::ATLAS,
    scratch::{Scratch, noise, on_canvas, repository},
};

/// Each format, and the extension of its manifest.
const FORMATS: [(&str, &str); 10] = [
    ("marquetry", "json"),
    ("pixi", "json"),
    ("phaser", "json"),
    ("json-hash", "json"),
    ("json-array", "json"),
    ("libgdx", "atlas"),
    ("godot", "tres"),
    ("starling", "xml"),
    ("cocos", "plist"),
    ("css", "css"),
];
const IN_THE_WAY: &str = "is in the way";

/// `art` takes three pages at `--max-size 32`, and `other` one.
fn art() -> Scratch {
    let dir = Scratch::new();
    repaint(&dir, 0);
    dir.png("other/b.png", &noise(20, 20, 99));
    dir
}

fn repaint(dir: &Scratch, seed: u64) {
    for frame in 1..=3 {
        dir.png(&format!("art/run_{frame}.png"), &on_canvas(&noise(20, 20, 3 * seed + frame), [1, 1], [22, 22]));
    }
}

fn model(seed: u64) -> Vec<u8> {
    quads(vec![Quad::textured("a", noise(8, 8, seed)), Quad::textured("b", noise(8, 8, 2))], |_| {})
}

fn names_in(dir: &Scratch, folder: &str) -> Vec<String> {
    dir.files(folder).into_keys().collect()
}

/// Does what an optimiser and a checkout on Windows do: strips marks and hidden colour, and changes line ends.
fn optimise_and_check_out(dir: &Scratch, folder: &str) {
    for (name, bytes) in dir.files(folder) {
        let file = format!("{folder}/{name}");
        if name.ends_with(".png") {
            let page = dir.image(&file);
            let shown = |x, y| if page.pixel(x, y)[3] == 0 { [7, 7, 7, 0] } else { page.pixel(x, y) };
            dir.png(&file, &Image::from_fn(page.width(), page.height(), shown));
        } else {
            dir.write(&file, String::from_utf8(bytes).unwrap().replace('\n', "\r\n"));
        }
    }
}

#[test]
fn ordinary_work_needs_no_force_in_any_format() {
    for (format, extension) in FORMATS {
        let dir = art();
        dir.run(&format!("pack art -o old/a.{extension} --format {format} --max-size 32 --scales 1,0.5"));
        fs::rename(dir.path("old"), dir.path("out")).unwrap();
        optimise_and_check_out(&dir, "out");
        repaint(&dir, 1);
        for folder in ["out", "fresh"] {
            dir.run(&format!("pack art -o {folder}/a.{extension} --format {format}"));
        }
        assert!(dir.files("out") == dir.files("fresh"), "{format}: {:?}", names_in(&dir, "out"));
        assert!(!dir.path("out/a@0.5x.sprites").exists());
    }
}

#[test]
fn an_image_saved_over_a_page_is_neither_replaced_nor_removed() {
    for (format, extension) in FORMATS {
        let (dir, pack) = (art(), format!("pack art -o out/a.{extension} --format {format}"));
        dir.run(&format!("{pack} --max-size 32"));
        let page = dir.image("out/a-1.png");
        let painted = noise(page.width(), page.height(), 50);
        dir.png("out/a-1.png", &painted);
        let before = dir.files("out");
        dir.exits(1, &format!("{pack} --max-size 32")).says(&["a-1.png: is in the way", "--force"]);
        assert!(dir.files("out") == before, "{format}");
        dir.run(&pack);
        assert!(dir.image("out/a-1.png") == painted && !dir.path("out/a-2.png").exists(), "{format}");
        dir.run(&format!("{pack} --max-size 32 --force"));
        assert_eq!(dir.image("out/a-1.png"), page);
    }
}

#[test]
fn a_strangers_file_takes_force_even_if_it_speaks_of_us() {
    let dir = art();
    dir.write("m.glb", model(1));
    dir.run("pack art -o out/atlas.json");
    for (file, text, command) in [
        ("package.json", r#"{"build": {"format": "marquetry", "version": 1}, "app": "Marquetry"}"#, "pack art -o"),
        ("sheet.json", r#"{"frames": {}, "meta": {"app": "another", "image": "sheet-0.png"}}"#, "pack art -o"),
        ("style.css", "/* with sprites from Marquetry */", "pack art --format css -o"),
        ("skin.atlas", "skin.png\nsize: 4,4\n", "pack art --format libgdx -o"),
        ("game.marq", "PK", "pack art -o"),
        ("other.glb", "mine", "bake m.glb -o"),
        ("photo.png", "mine", "inspect out/atlas.json --picture"),
    ] {
        dir.write(file, text);
        let before = dir.files("");
        dir.exits(1, &format!("{command} {file}")).says(&[file, IN_THE_WAY]);
        assert!(dir.files("") == before, "{file}");
        dir.run(&format!("{command} {file} --force"));
        assert_ne!(dir.read(file), text.as_bytes());
    }
}

#[test]
fn bundles_models_and_pictures_replace_their_own() {
    let dir = art();
    for seed in 0..2 {
        repaint(&dir, seed);
        dir.write("m.glb", model(seed));
        let before = dir.files("");
        for command in ["pack art -o a.marq", "inspect a.marq --picture a.png", "bake m.glb -o small.glb"] {
            dir.run(command);
        }
        assert!(["a.marq", "a.png", "small.glb"].iter().all(|&file| before.get(file) != Some(&dir.read(file))));
    }
}

#[test]
fn not_even_force_replaces_an_input() {
    let dir = art();
    dir.write("m.glb", model(1));
    dir.png("art/hero-0.png", &noise(5, 5, 9));
    dir.run("pack art -o out/a.json");
    dir.write(
        "marquetry.toml",
        "[[atlas]]\ninputs = 'other'\noutput = 'art/hero.json'\n[[atlas]]\ninputs = 'art'\noutput = 'b.json'",
    );
    let before = ["", "art", "out"].map(|folder| dir.files(folder));
    for command in [
        "bake m.glb -o new/../m.glb",
        "bake m.glb -o M.GLB",
        "pack art -o new/../art/hero.json",
        "pack art -o art/HERO.json",
        "inspect out/a.json --picture out/a-0.png",
        "build --only art/hero.json",
    ] {
        dir.exits(1, &format!("{command} --force")).says(&["is an input"]);
    }
    assert!(["", "art", "out"].map(|folder| dir.files(folder)) == before && !dir.path("new").exists());
    dir.exits(1, "build --only b.json --depfile marquetry.toml --force").says(&["is an input"]);
}

#[test]
fn one_atlas_never_takes_anothers_name_in_either_order() {
    for pair in [
        ["other -o o/level-1.json --format pixi", "art -o o/level.json --format pixi --max-size 32"],
        ["other -o o/level-1.xml --format starling", "art -o o/level.xml --format starling --max-size 32"],
        ["other -o o/ui@2x.json", "art -o o/ui.json --scales 1,2"],
        ["other -o o/ui@2x.marq", "art -o o/ui.marq --scales 1,2"],
        ["other -o o/ui-hd.plist --format cocos", "art -o o/ui.plist --format cocos --scales 1,2"],
        ["other -o o/a.anims.json", "art -o o/a.json --format phaser"],
        ["other -o o/x.json", "art -o o/x.atlas --format libgdx"],
        ["other -o o/UI.json", "art -o o/ui.json"],
    ] {
        for [first, second] in [pair, [pair[1], pair[0]]] {
            let dir = art();
            dir.run(&format!("pack {first}"));
            let before = dir.files("o");
            dir.exits(1, &format!("pack {second}")).says(&[IN_THE_WAY]);
            assert!(dir.files("o") == before, "{first}, then {second}");
        }
    }
}

#[test]
fn an_atlas_that_is_only_named_like_a_part_of_another_stays() {
    let dir = art();
    for name in ["a-1", "a@2x", "a.anims"] {
        dir.run(&format!("pack other -o o/{name}.json --format pixi"));
    }
    let before = dir.files("o");
    dir.run("pack art -o o/a.json --format phaser --max-size 32 --no-sequences");
    dir.run("pack art -o o/a.json --format pixi");
    dir.run("pack art -o o/a.json --format pixi --scales 0.5");
    assert!(before.iter().all(|(name, bytes)| dir.read(&format!("o/{name}")) == *bytes));
}

#[test]
fn a_table_that_is_built_alone_spares_the_names_of_the_others() {
    let dir = art();
    let tables = |keys: &str, output: &str| {
        dir.write("marquetry.toml", format!("{ATLAS}{keys}\n[[atlas]]\ninputs = 'other'\noutput = 'out/{output}'"));
    };
    tables("scales = [1, 2]", "atlas@2x.json");
    dir.exits(1, "build --only out/atlas.json").says(&["one of its scales"]);
    tables("format = 'pixi'\nmax-size = 32", "atlas-1.json");
    dir.exits(1, "build --only out/atlas.json --force").says(&["atlas-1.json: is also the output of a table"]);
    assert!(!dir.path("out").exists());
    tables("format = 'pixi'", "atlas-1.json");
    dir.run("build");
}

#[test]
fn a_dropped_scale_fails_a_check_and_goes_with_or_without_the_cache() {
    for has_cache in [true, false] {
        let dir = art();
        dir.write("marquetry.toml", ATLAS);
        dir.run(if has_cache { "build" } else { "pack art -o out/atlas.json" });
        dir.run("pack art -o out/atlas.json --scales 1,0.5");
        dir.exits(1, "build --check").says(&["atlas@0.5x.json", "atlas@0.5x-0.png"]);
        dir.run("build");
        assert_eq!(names_in(&dir, "out"), ["atlas-0.png", "atlas.json"]);
        dir.run("build --check");
    }
}

#[test]
fn another_format_at_the_same_output_replaces_the_atlas() {
    let dir = art();
    for (index, (format, _)) in FORMATS.iter().chain(&FORMATS[..1]).enumerate() {
        repaint(&dir, index as u64);
        for folder in ["out".into(), index.to_string()] {
            dir.run(&format!("pack art -o {folder}/a.json --format {format} --max-size 32"));
        }
        assert!(dir.files("out") == dir.files(&index.to_string()), "{format}: {:?}", names_in(&dir, "out"));
    }
}

#[test]
fn a_manifest_with_a_merge_conflict_is_still_ours() {
    for format in ["marquetry", "pixi"] {
        let (dir, pack) = (art(), format!("pack art -o out/a.json --format {format}"));
        dir.run(&format!("{pack} --max-size 32"));
        let text = String::from_utf8(dir.read("out/a.json")).unwrap();
        dir.write("out/a.json", text.replacen("},\n", "},\n<<<<<<< HEAD\n", 1));
        dir.run(&pack);
        assert_eq!(names_in(&dir, "out"), ["a-0.png", "a.json"]);
    }
}

#[test]
fn names_that_another_system_cannot_hold_are_refused_everywhere() {
    // Sprites that a file system may not hold come from a manifest.
    let dir = art();
    let mut atlas = dir.pack("--no-sequences");
    for (name, cause) in [("RUN_2", "one file on Windows"), ("aux", "Windows allows no"), ("ui/ab:c", "\"ab:c.png\"")] {
        atlas.sprites[0].name = name.into();
        dir.write("out/atlas.json", atlas.to_json());
        dir.exits(1, "unpack out/atlas.json -o back --force").says(&[cause]);
        assert!(!dir.path("back").exists());
    }
    dir.exits(1, "pack art -o nul.json").says(&["Windows allows no"]);
}

#[test]
fn a_sprite_that_changes_its_letter_case_keeps_its_resource() {
    let dir = art();
    dir.png("other/Hero.png", &noise(4, 4, 1));
    dir.run("pack other -o a.tres --format godot");
    fs::remove_file(dir.path("other/Hero.png")).unwrap();
    dir.png("other/hero.png", &noise(4, 4, 1));
    dir.run("pack other -o a.tres --format godot");
    assert_eq!(names_in(&dir, "a.sprites"), ["b.tres", "hero.tres"]);
}

#[test]
fn unpack_replaces_only_what_it_wrote_and_nobody_has_painted_on() {
    let dir = art();
    dir.pack("");
    let sources = dir.files("art");
    dir.run("unpack out/atlas.json -o art");
    assert!(dir.files("art") == sources);
    dir.run("unpack out/atlas.json -o back");

    repaint(&dir, 1);
    dir.exits(1, "unpack out/atlas.json -o art").says(&["run_1.png: is in the way", "run_3.png: is in the way"]);
    dir.pack("");
    dir.run("unpack out/atlas.json -o back");
    dir.run("verify out/atlas.json back");

    // An editor that keeps the mark.
    let (painted, marked) = (encode_png(&noise(22, 22, 7), PngKind::Unpacked).unwrap(), dir.read("back/run_2.png"));
    let pixels_start = marked.windows(4).position(|chunk| chunk == b"IDAT").unwrap() - 4;
    dir.write("back/run_2.png", [&marked[..pixels_start], &painted[pixels_start..]].concat());
    dir.exits(1, "unpack out/atlas.json -o back").says(&["run_2.png: is in the way"]);
    dir.run("unpack out/atlas.json -o back --force");
    assert_eq!(dir.read("back/run_2.png"), marked);
}

#[test]
fn a_picture_never_replaces_a_page() {
    let dir = art();
    dir.run("pack art -o o/a.json");
    dir.run("pack other -o o/b.css --format css");
    dir.exits(1, "inspect o/a.json --picture o/b-0.png").says(&["belongs to", "b.css"]);
}

#[test]
fn the_pages_of_a_killed_run_are_ours_and_a_check_sees_them() {
    let dir = art();
    dir.write("marquetry.toml", format!("{ATLAS}max-size = 32"));
    dir.run("pack art -o killed/atlas.json --max-size 32");
    dir.run("pack art -o out/atlas.json");
    for (name, bytes) in dir.files("killed") {
        dir.write(&format!("out/{}", name.replace("atlas.json", ".marquetry-Ab3dE9")), bytes);
    }
    dir.exits(1, "build --check").says(&["is stale"]);
    dir.exits(1, "verify out/atlas.json art");
    repaint(&dir, 1);
    dir.run("build");
    assert_eq!(names_in(&dir, "out"), ["atlas-0.png", "atlas-1.png", "atlas-2.png", "atlas.json"]);
}

#[cfg(unix)]
#[test]
fn linked_outputs_are_written_through() {
    let dir = art();
    dir.run("pack other -o game/a.json");
    fs::create_dir(dir.path("out")).unwrap();
    for file in ["a.json", "a-0.png"] {
        std::os::unix::fs::symlink(format!("../game/{file}"), dir.path(&format!("out/{file}"))).unwrap();
    }
    dir.run("pack art -o out/a.json");
    dir.run("verify game/a.json art");
    assert!(dir.path("out/a.json").is_symlink() && dir.path("out/a-0.png").is_symlink());
}

/// `v1-written` holds what the first release wrote in each format, at two scales and on two pages, and a project that
/// it built, with its cache.
fn first_release(folder: &str) -> Scratch {
    let dir = art();
    for file in walk(&repository("crates/cli/tests/fixtures/v1-written").join(folder)) {
        let name = file.to_str().unwrap().split_once("v1-written").unwrap().1[1..].replace("cache", ".marquetry");
        dir.write(&name, fs::read(&file).unwrap());
    }
    dir
}

fn walk(path: &std::path::Path) -> Vec<std::path::PathBuf> {
    path.read_dir()
        .map_or_else(|_| vec![path.into()], |all| all.flat_map(|entry| walk(&entry.unwrap().path())).collect())
}

#[test]
fn what_the_first_release_wrote_is_ours() {
    for (format, extension) in FORMATS.into_iter().filter(|(format, _)| !format.starts_with("json")) {
        for is_optimised in [false, true] {
            let (dir, pack) = (first_release(format), format!("--format {format} --scales 1,0.5"));
            if is_optimised {
                optimise_and_check_out(&dir, format);
            }
            // With its marks gone, such a page is known by its size, which the other formats do not state.
            if is_optimised && !["marquetry", "pixi", "phaser", "cocos"].contains(&format) {
                dir.exits(1, &format!("pack art -o {format}/a.{extension} {pack}")).says(&["a-0.png: is in the way"]);
                continue;
            }
            for folder in [format, "fresh"] {
                dir.run(&format!("pack art -o {folder}/a.{extension} {pack}"));
            }
            assert!(dir.files(format) == dir.files("fresh"), "{format}: {:?}", names_in(&dir, format));
        }
    }
    let dir = first_release("marquetry");
    dir.png("marquetry/a-0.png", &noise(3, 3, 1));
    dir.exits(1, "pack art -o marquetry/a.json").says(&["a-0.png: is in the way"]);
}

#[test]
fn a_model_of_the_first_release_is_ours_if_the_cache_knows_it() {
    let dir = first_release("project");
    dir.write("project/m.glb", model(1));
    dir.exits(1, "bake project/m.glb -o project/baked.glb").says(&[IN_THE_WAY]);
    dir.run("build project");
}
