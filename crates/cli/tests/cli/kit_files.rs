//! Which files a kit reads, replaces and removes, from the command line and in a project.

use std::{
    fs,
    thread::sleep,
    time::{Duration, Instant},
};

use crate::{
    kit::{files_in, naming, painted},
    model_file::document,
    rebuild::Running,
    scratch::{Scratch, noise},
};

const EMPTY_GLTF: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{}]}"#;

/// Two models that merge, and one in a subfolder whose texture is a file and tiles.
fn kit() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("kit/a.glb", painted("a", 1));
    scratch.write("kit/b.glb", painted("b", 2));
    scratch.write("kit/walls/wall.glb", naming("brick.png", 4.0));
    scratch.png("kit/walls/brick.png", &noise(16, 16, 3));
    scratch
}

fn models_in(scratch: &Scratch, folder: &str) -> Vec<String> {
    files_in(scratch, folder).into_iter().filter(|name| !name.starts_with("kit_")).collect()
}

#[test]
fn stray_files_and_the_output_folder_are_passed_over() {
    let scratch = kit();
    scratch.write("kit/Empty.GLTF", EMPTY_GLTF);
    for stray in ["readme.txt", "._a.glb", "a.glb.bak", "a.glb.import", ".git/x.glb", "out/mine.glb"] {
        scratch.write(&format!("kit/{stray}"), "no model");
    }
    scratch.run("bake kit -o kit/out");
    let first = scratch.files("kit/out");
    assert_eq!(models_in(&scratch, "kit/out"), ["Empty.glb", "a.glb", "b.glb", "mine.glb"]);
    // As a shell gives `kit/* kit/out/a.glb`.
    scratch.run("bake kit kit/readme.txt kit/out/a.glb -o kit/out").says(&["passed over", "readme.txt"]);
    assert!(scratch.files("kit/out") == first && !scratch.path("kit/out/out").exists());
}

#[test]
fn gltf_files_may_be_baked_beside_themselves_again_and_again() {
    let scratch = Scratch::new();
    scratch.write("art/a.gltf", EMPTY_GLTF);
    (0..2).for_each(|_| _ = scratch.run("bake art -o art"));
    assert_eq!(files_in(&scratch, "art"), ["a.glb", "a.gltf"]);
}

#[test]
fn wrong_inputs_and_outputs_are_named_and_nothing_is_written() {
    let scratch = kit();
    scratch.exits(2, "bake kit -o out.glb").says(&["out.glb", "folder"]);
    scratch.exits(2, "bake kit/a.glb kit/b.glb -o out.vrm").says(&["folder"]);
    scratch.exits(1, "bake kit missing.glb none/*.glb -o out").says(&[
        "missing.glb",
        "no such file",
        "no file matches",
    ]);
    scratch.write("empty/readme.txt", "");
    scratch.exits(1, "bake empty -o out").says(&["empty: gives no glTF"]);
    scratch.exits(1, "bake kit -o empty/readme.txt").says(&["is a file"]);
    scratch.write("more/A.gltf", EMPTY_GLTF);
    scratch.exits(1, "bake kit more -o out").says(&["A.gltf", "a.glb", "would both be baked as"]);
    ["x", "y"].iter().for_each(|name| scratch.write(&format!("broken/{name}.glb"), &painted("x", 1)[..60]));
    scratch.exits(1, "bake kit broken -o out").says(&["2 problems", "x.glb", "y.glb"]);
    assert!(!scratch.path("out").exists());

    let sources = scratch.files("kit");
    scratch.exits(1, "bake kit -o kit --force").says(&["a.glb: is an input"]);
    assert!(scratch.files("kit") == sources);
}

#[test]
fn only_earlier_output_is_replaced() {
    for file in ["b.glb", "kit_brick.png"] {
        let scratch = kit();
        scratch.write(&format!("out/{file}"), painted("mine", 9));
        scratch.exits(1, "bake kit -o out").says(&[file, "in the way"]);
        assert_eq!(files_in(&scratch, "out"), [file]);
        scratch.run("bake kit -o out --force");
        scratch.write("kit/b.glb", painted("b", 5));
        scratch.png("kit/walls/brick.png", &noise(16, 16, 6));
        scratch.run("bake kit -o out");
        assert_eq!(scratch.read("out/kit_brick.png"), scratch.read("kit/walls/brick.png"));
    }
}

#[test]
fn what_the_kit_has_no_more_is_removed_and_all_else_stays() {
    let scratch = kit();
    scratch.run("bake kit -o out");
    scratch.write("out/copy.glb", scratch.read("out/a.glb"));
    scratch.write("out/kit_mine.png", "mine");
    scratch.run("bake kit/a.glb -o out/alone.glb");
    scratch.run("bake kit -o out/nested");
    let nested = scratch.files("out/nested");

    fs::remove_dir_all(scratch.path("kit/walls")).unwrap();
    scratch.run("bake kit -o out").says(&["removed", "kit_brick.png", "wall.glb"]);
    assert!(!scratch.path("out/walls").exists() && !scratch.path("out/kit_brick.png").exists());
    assert_eq!(models_in(&scratch, "out"), ["a.glb", "alone.glb", "b.glb", "copy.glb"]);
    assert!(scratch.path("out/kit_mine.png").exists() && scratch.files("out/nested") == nested);
    // An earlier result that is named as a source is neither replaced nor removed.
    scratch.exits(1, "bake kit/a.glb out/b.glb -o out").says(&["b.glb: is an input"]);
}

#[test]
fn another_kit_in_the_folder_is_left_whole() {
    let scratch = kit();
    scratch.run("bake kit -o out");
    let first = scratch.files("out");
    ["x", "y"]
        .iter()
        .zip(7..)
        .for_each(|(name, seed)| scratch.write(&format!("other/{name}.glb"), painted(name, seed)));
    scratch.exits(1, "bake other -o out").says(&["kit_atlas_1", "belongs to"]);
    assert!(scratch.files("out") == first);
}

#[test]
fn a_model_of_a_kit_that_is_baked_alone_holds_its_images_and_is_no_part_of_the_kit() {
    let scratch = kit();
    scratch.run("bake kit -o out");
    scratch.run("bake out/a.glb -o alone.glb");
    assert_eq!(document(&scratch.read("alone.glb"))["asset"].get("extras"), None);
    // Away from its kit, a model may not reach above its folder.
    scratch.write("out/elsewhere/wall.glb", scratch.read("out/walls/wall.glb"));
    scratch.exits(1, "inspect out/elsewhere/wall.glb").says(&["--allow-outside"]);
}

#[test]
fn a_project_builds_checks_and_lists_a_kit() {
    let scratch = kit();
    let single = "[[model]]\ninput = 'kit/a.glb'\noutput = 'kit/lone.glb'\n";
    scratch.run("bake kit -o plain");
    scratch.write("marquetry.toml", format!("{single}[[model]]\ninputs = ['kit']\noutput = 'kit/out'\n"));
    scratch
        .exits(1, "build --check")
        .says(&[&format!("kit{}out is stale", std::path::MAIN_SEPARATOR), "kit_brick.png"]);
    assert!(!scratch.path("kit/out").exists());
    scratch.run("build").says(&["walls/wall.glb"]);
    assert!(scratch.files("kit/out") == scratch.files("plain"));
    scratch
        .run("build --only kit/out --depfile kit.d")
        .says(&[&format!("kit{}out is up to date", std::path::MAIN_SEPARATOR)]);
    let depfile = String::from_utf8(scratch.read("kit.d")).unwrap();
    let rule: Vec<&str> = depfile.split_whitespace().filter(|word| *word != "\\").take(8).collect();
    let needed = ["kit", "kit/a.glb", "kit/b.glb", "kit/walls", "kit/walls/brick.png", "kit/walls/wall.glb"];
    assert_eq!(rule, [&["kit/out:"], &needed[..], &["marquetry.toml"]].concat());

    let changes: [&dyn Fn(); 5] = [
        &|| scratch.png("kit/walls/brick.png", &noise(16, 16, 4)),
        &|| scratch.write("kit/c.glb", painted("c", 5)),
        &|| fs::rename(scratch.path("kit/b.glb"), scratch.path("kit/walls/b.glb")).unwrap(),
        &|| fs::remove_file(scratch.path("kit/out/kit_brick.png")).unwrap(),
        &|| fs::remove_file(scratch.path("kit/walls/wall.glb")).unwrap(),
    ];
    for change in changes {
        change();
        scratch.exits(1, "build --check").says(&[&format!("kit{}out is stale", std::path::MAIN_SEPARATOR)]);
        scratch.run("build --force");
        scratch.run("build --check");
    }
    fs::remove_dir_all(scratch.path(".marquetry")).unwrap();
    scratch.run("build --check");
    assert_eq!(
        [models_in(&scratch, "kit/out"), files_in(&scratch, "kit/out/walls")].concat(),
        ["a.glb", "c.glb", "b.glb"]
    );
    assert!(!scratch.path("kit/out/kit_brick.png").exists());
}

#[test]
fn a_project_knows_its_kit_when_every_model_is_renamed() {
    let scratch = kit();
    scratch.write("marquetry.toml", "[[model]]\ninputs = 'kit/*.glb'\noutput = 'out'\n");
    scratch.run("build");
    for (old, new, seed) in [("a", "x", 7), ("b", "y", 8)] {
        fs::remove_file(scratch.path(&format!("kit/{old}.glb"))).unwrap();
        scratch.write(&format!("kit/{new}.glb"), painted(new, seed));
    }
    scratch.run("build");
    assert_eq!(models_in(&scratch, "out"), ["x.glb", "y.glb"]);
}

#[test]
fn a_table_is_one_model_or_a_kit() {
    let scratch = kit();
    scratch.write("marquetry.toml", "[[model]]\ninput = 'kit/a.glb'\ninputs = ['kit']\noutput = 'out'\n");
    scratch.exits(1, "build").says(&["marquetry.toml:2", "remove one"]);
    scratch.write("marquetry.toml", "[[model]]\ninputs = ['kit']\noutput = 'out.glb'\n");
    scratch.exits(1, "build").says(&["marquetry.toml:3", "folder"]);
}

#[test]
fn a_watch_sees_a_new_model_and_the_texture_that_it_lacked() {
    let scratch = kit();
    scratch.write("marquetry.toml", "[[model]]\ninputs = 'kit'\noutput = 'kit/out'\n");
    let _watch = Running::start(&scratch, "build --watch");
    let wait_for = |phrase: &str| {
        let (start, log) = (Instant::now(), || String::from_utf8_lossy(&scratch.read("log")).into_owned());
        while !log().contains(phrase) {
            assert!(start.elapsed() < Duration::from_secs(60), "no {phrase:?} in:\n{}", log());
            sleep(Duration::from_millis(20));
        }
    };
    wait_for("walls/wall.glb");
    scratch.write("kit/roofs/roof.glb", naming("tiles.png", 4.0));
    wait_for("tiles.png");
    scratch.png("kit/roofs/tiles.png", &noise(16, 16, 4));
    wait_for("well again");
    assert_eq!(scratch.read("kit/out/kit_tiles.png"), scratch.read("kit/roofs/tiles.png"));
}
