//! `build` again and again. Whatever happened in between, the result is that of a clean build.

use std::{
    fs::{self, File},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant, SystemTime},
};

use marquetry_pixels::Image;
use serde_json::{Value, json};

use crate::{
    model_file::{Quad, quads},
    project::ATLAS,
    scratch::{BLUE, MODES, RED, Scratch, flat, noise, on_canvas},
};

fn project(keys: &str) -> Scratch {
    let scratch = Scratch::new();
    for seed in 0..6 {
        scratch.png(&format!("art/{seed}s.png"), &sprite(seed));
    }
    scratch.write("marquetry.toml", format!("{ATLAS}{keys}\n"));
    scratch
}

fn sprite(seed: u64) -> Image {
    on_canvas(&noise(20, 14, seed), [3, 1], [24, 24])
}

/// Builds, and compares with what `pack` makes of nothing.
#[track_caller]
fn build_matches(scratch: &Scratch, flags: &str) {
    scratch.run("build");
    scratch.run("verify");
    let _ = fs::remove_dir_all(scratch.path("clean"));
    scratch.run(&format!("pack art -o clean/atlas.json {flags}"));
    assert!(scratch.files("out") == scratch.files("clean"), "{:?}", scratch.files("out").keys());
}

fn modified(scratch: &Scratch, file: &str) -> SystemTime {
    scratch.path(file).metadata().unwrap().modified().unwrap()
}

fn set_modified(scratch: &Scratch, file: &str, time: SystemTime) {
    File::options().write(true).open(scratch.path(file)).unwrap().set_modified(time).unwrap();
}

/// Ends with the test, however that ends.
pub(crate) struct Running(Child);

impl Running {
    pub(crate) fn start(scratch: &Scratch, words: &str) -> Self {
        let log = Stdio::from(File::create(scratch.path("log")).unwrap());
        let mut command = Command::new(env!("CARGO_BIN_EXE_marquetry"));
        Self(command.current_dir(scratch.path("")).args(words.split(' ')).stderr(log).spawn().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn every_kind_of_change_is_seen_in_every_mode() {
    for mode in MODES {
        let scratch = project(&format!("mode = '{mode}'\neffort = 'fast'"));
        let matches = || build_matches(&scratch, &format!("--mode {mode} --effort fast"));
        matches();
        scratch.png("art/1s.png", &sprite(77));
        matches();
        scratch.png("art/new/big.png", &noise(30, 9, 8));
        scratch.png("art/blank.png", &Image::new(5, 5));
        matches();
        fs::rename(scratch.path("art/2s.png"), scratch.path("art/new/two.png")).unwrap();
        matches();
        fs::remove_file(scratch.path("art/3s.png")).unwrap();
        matches();
        scratch.write("out/atlas-0.png", &scratch.read("out/atlas-0.png")[..100]);
        matches();
        fs::remove_file(scratch.path("out/atlas.json")).unwrap();
        matches();
        scratch.write("marquetry.toml", format!("{ATLAS}max-size = 32"));
        build_matches(&scratch, "--max-size 32");
        scratch.write("marquetry.toml", ATLAS);
        build_matches(&scratch, "");
    }
}

#[test]
fn each_variant_is_an_output() {
    let scratch = project("scales = [1, 0.5]");
    build_matches(&scratch, "--scales 1,0.5");
    fs::remove_file(scratch.path("out/atlas@0.5x-0.png")).unwrap();
    build_matches(&scratch, "--scales 1,0.5");
    scratch.write("marquetry.toml", ATLAS);
    build_matches(&scratch, "");
}

#[test]
fn a_repaint_in_a_page_of_many_bands_is_seen() {
    let scratch = project("");
    let mut image = noise(400, 900, 1);
    for row in [0, 326, 327, 899] {
        image.row_mut(row)[7] = RED;
        scratch.png("art/wall.png", &image);
        build_matches(&scratch, "");
    }
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    let scratch = project("");
    let tga = |[r, g, b, a]: [u8; 4]| [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8, b, g, r, a];
    for (color, pause) in [(RED, 0), (BLUE, 200), (RED, 200), (BLUE, 0)] {
        scratch.write("art/dot.tga", tga(color));
        set_modified(&scratch, "art/dot.tga", SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30));
        sleep(Duration::from_millis(pause));
        build_matches(&scratch, "");
    }
}

#[test]
fn only_what_changed_is_redone_or_touched() {
    // The note shows whether the atlas was packed at all.
    let scratch = project("pivot = { nothing = 'top' }");
    scratch.run("build").says(&["matches nothing"]);
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30);
    let outputs = ["out/atlas.json", "out/atlas-0.png"];
    outputs.iter().chain(&["art/0s.png"]).for_each(|file| set_modified(&scratch, file, long_ago));
    assert_eq!(
        scratch.run("build").stderr,
        "out/atlas.json is up to date\n".replace('/', std::path::MAIN_SEPARATOR_STR)
    );

    fs::remove_dir_all(scratch.path(".marquetry")).unwrap();
    scratch.run("build").says(&["matches nothing", "up to date"]);
    scratch.run("pack art -o out/atlas.json --pivot nothing=top");
    assert_eq!(outputs.map(|file| modified(&scratch, file)), [long_ago; 2]);

    // A repaint changes its page and the manifest, which holds that page's digest.
    scratch.write("marquetry.toml", format!("{ATLAS}max-size = 32"));
    scratch.run("build");
    let files: Vec<String> = scratch.files("out").into_keys().map(|file| format!("out/{file}")).collect();
    files.iter().for_each(|file| set_modified(&scratch, file, long_ago));
    scratch.png("art/1s.png", &sprite(77));
    scratch.run("build");
    let touched: Vec<_> = files.iter().filter(|file| modified(&scratch, file) != long_ago).collect();
    assert!(files.len() > 3 && touched.len() == 2 && touched[1] == "out/atlas.json", "{touched:?}");
}

#[test]
fn a_damaged_cache_does_no_harm() {
    let scratch = project("");
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..9 {
        build_matches(&scratch, "");
        for (name, mut bytes) in scratch.files(".marquetry") {
            match round % 3 {
                0 => bytes.truncate(bytes.len() / 2),
                // The record stays whole, so that it leads to the damage.
                1 if !name.ends_with(".heap") => {}
                _ => bytes.iter_mut().step_by(97).for_each(|byte| *byte = rng.u8(..)),
            }
            scratch.write(&format!(".marquetry/{name}"), bytes);
        }
        scratch.png("art/1s.png", &sprite(100 + round));
    }
    fs::remove_dir_all(scratch.path(".marquetry")).unwrap();
    scratch.write(".marquetry", "a file in the folder's place");
    build_matches(&scratch, "");
}

#[test]
fn a_model_follows_the_files_that_it_names() {
    let scratch = Scratch::new();
    let glb = quads(vec![Quad::textured("a", noise(8, 8, 1)), Quad::textured("b", noise(8, 8, 2))], |_| {});
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let mut document: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    document["buffers"][0]["uri"] = "m.bin".into();
    document["images"][0] = json!({ "uri": "skin.png" });
    scratch.write("in/m.gltf", document.to_string());
    scratch.write("in/m.bin", &glb[28 + length..]);
    scratch.write("marquetry.toml", "[[model]]\ninput = 'in/m.gltf'\noutput = 'out/m.glb'");
    for color in [RED, BLUE] {
        scratch.png("in/skin.png", &flat(8, 8, color));
        scratch.run("build --depfile deps.d");
        scratch.run("bake in/m.gltf -o clean/m.glb");
        assert!(scratch.files("out") == scratch.files("clean"));
        scratch.run("build").says(&["up to date"]);
    }
    assert!(String::from_utf8(scratch.read("deps.d")).unwrap().contains("in/skin.png"));
}

#[test]
fn check_needs_no_cache_and_writes_nothing() {
    let scratch = project("");
    scratch.exits(1, "build --check").says(&["is stale", "atlas-0.png"]);
    assert!(!scratch.path("out").exists() && !scratch.path(".marquetry").exists());
    scratch.run("pack art -o out/atlas.json");
    scratch.run("build --check");
    scratch.run("build");
    scratch.run("build --check");
    let before = scratch.files("out");
    scratch.png("art/1s.png", &sprite(77));
    scratch.exits(1, "build --check").says(&["atlas-0.png"]);
    assert!(scratch.files("out") == before);
}

#[test]
fn a_depfile_lists_the_art_and_its_folders() {
    let scratch = project("[[atlas]]\ninputs = 'ui'\noutput = 'out/u i.json'\nexclude = 'old'");
    scratch.png("ui/sub/#1 $.png", &sprite(1));
    scratch.png("ui/old.png", &sprite(1));
    scratch.write("ui/notes.txt", "no art");
    scratch.exits_on(0, "build --depfile ui.d --only", &["out/u i.json".as_ref()]);
    let needed = ["marquetry.toml", "ui", "ui/sub", "ui/sub/\\#1\\ $$.png"];
    let expected = format!("out/u\\ i.json: \\\n  {}\n{}:\n", needed.join(" \\\n  "), needed.join(":\n"));
    assert_eq!(String::from_utf8(scratch.read("ui.d")).unwrap(), expected);
    assert!(!scratch.path("out/atlas.json").exists());
    scratch.exits(1, "build --only nothing.json").says(&["has no output nothing.json"]);
    scratch.write("Makefile", "all: \\\n  a\n\ttrue\n");
    for (precious, cause) in
        [("marquetry.toml", "is an input"), ("Makefile", "in the way"), ("ui/old.png", "in the way")]
    {
        scratch.exits(1, &format!("build --only out/atlas.json --depfile {precious}")).says(&[precious, cause]);
    }
    scratch.run("build --depfile ui.d");
    scratch.png("ui/x;y.png", &sprite(2));
    scratch.exits(1, "build --depfile ui.d").says(&["x;y.png", "rename it"]);
}

#[test]
fn a_build_system_may_name_the_manifest_that_is_written() {
    let scratch = project("format = 'libgdx'\nscales = [0.5, 1]");
    scratch.run("build --only out/atlas.atlas --depfile a.d");
    assert!(scratch.read("a.d").starts_with(b"out/atlas.atlas:"));
}

#[test]
fn repainted_stills_take_the_short_way_to_the_same_bytes() {
    let tile = |seed: u64, hue: u8| {
        let grain = noise(90, 60 + seed as u32, seed);
        let is_hole = |x: u32, y: u32| (x / 7 + y / 5).is_multiple_of(u32::from(hue) + 3) && (1..89).contains(&x);
        Image::from_fn(
            90,
            grain.height(),
            |x, y| if is_hole(x, y) { [0; 4] } else { [hue, grain.pixel(x, y)[0], 9, 200] },
        )
    };
    for (keys, flags) in [
        ("", ""),
        ("premultiply = true\nmips = 2\nmax-size = 512", "--premultiply --mips 2 --max-size 512"),
        ("extrude = 0\nformat = 'phaser'", "--extrude 0 --format phaser"),
    ] {
        let scratch = project(&format!("effort = 'fast'\n{keys}"));
        (0..48).for_each(|seed| scratch.png(&format!("art/t{seed}t.png"), &tile(seed, 0)));
        scratch.run("build");
        let builds = |changes: &[(&str, Image)], is_short: bool| {
            changes.iter().for_each(|(name, image)| scratch.png(&format!("art/{name}.png"), image));
            assert_eq!(scratch.run("build").stderr.contains("repainted"), is_short, "{flags}");
            build_matches(&scratch, &format!("--effort fast {flags}"));
        };
        builds(&[("t7t", tile(7, 1))], true);
        builds(&[("t7t", tile(7, 2)), ("t40t", tile(40, 1)), ("0s", sprite(77))], true);
        // It becomes a duplicate, ceases to be one, and grows.
        builds(&[("1s", sprite(2))], false);
        builds(&[("1s", sprite(1))], false);
        builds(&[("t7t", tile(8, 3))], false);
        builds(&[("t47t", tile(47, 1))], true);
    }
}

#[test]
fn a_failure_spares_the_other_jobs_and_the_earlier_output() {
    let scratch = project("[[atlas]]\ninputs = 'art/1s.png'\noutput = 'other/atlas.json'");
    scratch.run("build");
    let (page, other) = (scratch.read("out/atlas-0.png"), scratch.files("other"));
    scratch.png("art/1s.png", &sprite(77));
    fs::remove_file(scratch.path("out/atlas.json")).unwrap();
    fs::create_dir(scratch.path("out/atlas.json")).unwrap();
    scratch.exits(1, "build").says(&["cannot be written"]);
    assert!(scratch.files("out").into_values().eq([page]) && scratch.files("other") != other);
    fs::remove_dir(scratch.path("out/atlas.json")).unwrap();
    build_matches(&scratch, "");
}

/// A limit on the size of files fails a write half-way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_no_half_file() {
    let scratch = project("");
    scratch.run("build");
    let before = scratch.files("out");
    scratch.png("art/big.png", &noise(200, 200, 1));
    let script = ["-c", "trap '' XFSZ; ulimit -f 32; exec \"$0\" build", env!("CARGO_BIN_EXE_marquetry")];
    let run = Command::new("sh").args(script).current_dir(scratch.path("")).output().unwrap();
    assert!(run.status.code() == Some(1) && String::from_utf8_lossy(&run.stderr).contains("cannot be written"));
    assert!(scratch.files("out") == before);
    build_matches(&scratch, "");
}

#[test]
fn a_killed_build_leaves_whole_files_and_the_next_one_is_right() {
    let scratch = project("max-size = 32");
    let start = Instant::now();
    scratch.run("build");
    let whole = start.elapsed();
    for step in 0..12 {
        scratch.png("art/1s.png", &sprite(100 + u64::from(step)));
        let running = Running::start(&scratch, "build");
        sleep(whole * step / 12);
        drop(running);
        for page in &scratch.atlas("out/atlas.json").pages {
            scratch.image(&format!("out/{}", page.images["color"]));
        }
        build_matches(&scratch, "--max-size 32");
    }
    scratch.write("out/.marquetry-Ab3dE9", "half of a page");
    scratch.png("art/1s.png", &sprite(1));
    build_matches(&scratch, "--max-size 32");
}

#[test]
fn builds_at_once_leave_one_whole_atlas() {
    let scratch = project("max-size = 32");
    for seed in 100..104 {
        scratch.png("art/1s.png", &sprite(seed));
        let mut all = ["build", "build", "build"].map(|words| Running::start(&scratch, words));
        assert!(all.iter_mut().all(|running| running.0.wait().unwrap().success()));
        scratch.run("verify out/atlas.json art");
    }
    build_matches(&scratch, "--max-size 32");
}

#[test]
fn a_watch_survives_editors_and_errors_and_then_rests() {
    let scratch = project("");
    // The output lies among the sources, where it must set nothing off.
    let toml = "[[atlas]]\ninputs = 'art'\noutput = 'art/out/atlas.json'\n";
    scratch.write("marquetry.toml", toml);
    let _watch = Running::start(&scratch, "build --watch");
    let log = || String::from_utf8_lossy(&scratch.read("log")).into_owned();
    let wait_for = |phrase: &str, times: usize| {
        let start = Instant::now();
        while log().matches(phrase).count() < times {
            assert!(start.elapsed() < Duration::from_secs(60), "no {phrase:?} in:\n{}", log());
            sleep(Duration::from_millis(20));
        }
    };
    wait_for("occupancy", 1);

    scratch.png("saved.png", &sprite(77));
    scratch.write("art/1s.png", &scratch.read("saved.png")[..90]);
    wait_for("1s.png", 1);
    fs::rename(scratch.path("art/1s.png"), scratch.path("art/1s.png~")).unwrap();
    fs::rename(scratch.path("saved.png"), scratch.path("art/1s.png")).unwrap();
    wait_for("1 page repainted", 1);
    scratch.write("marquetry.toml", format!("{toml}pading = 2"));
    wait_for("nearest", 1);
    scratch.write("marquetry.toml", format!("{toml}padding = 2"));
    wait_for("well again", 2);
    scratch.run("verify art/out/atlas.json art");

    let said = log();
    sleep(Duration::from_secs(1));
    assert_eq!(log(), said);
}
