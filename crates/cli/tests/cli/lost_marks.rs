//! Marks whose frame or source has gone: they follow a rename, or fail the build until the loss is accepted.

use std::fs;

use marquetry_compiler::{Preview, Project};
use marquetry_pixels::Image;

use crate::{
    ase_file::AseFile,
    markup::{hero, mark, marked, open, pose},
    project::ATLAS,
    scratch::{RED, Scratch, flat, frames, noise},
};

const PACK: &str = "pack art -o out/atlas.json";

fn save(dir: &Scratch, name: &str, seeds: &[u64]) {
    dir.write(&format!("art/{name}.aseprite"), hero(&Vec::from_iter(seeds.iter().copied().map(pose))));
}

/// `hero.aseprite` with marks on its second and fourth frames.
fn marked_hero() -> Scratch {
    let dir = Scratch::new();
    save(&dir, "hero", &[1, 2, 3, 4]);
    mark(&dir, &[("hero/1", 2), ("hero/3", 4)]);
    dir
}

fn rename(dir: &Scratch, from: &str, to: &str) {
    fs::create_dir_all(dir.path(to).parent().unwrap()).unwrap();
    fs::rename(dir.path(from), dir.path(to)).unwrap();
}

/// Demands that the command fails, runs the one that its message names, and demands that it then succeeds.
#[track_caller]
fn accept(dir: &Scratch, failing: &str) {
    let said = dir.exits(1, failing).stderr;
    let command = said.split('`').find_map(|part| part.strip_prefix("marquetry ")).unwrap_or_else(|| panic!("{said}"));
    dir.run(command);
    dir.run(failing);
}

fn unplaced(dir: &Scratch, file: &str) -> usize {
    serde_json::from_slice::<serde_json::Value>(&dir.read(file)).unwrap()["unplaced"].as_array().unwrap().len()
}

#[test]
fn a_lost_frame_fails_all_but_the_editors_until_it_is_accepted() {
    let dir = marked_hero();
    dir.write("marquetry.toml", ATLAS);
    dir.run("build");
    let (before, file) = (dir.files("out"), dir.read("art/hero.aseprite.markup.json"));
    save(&dir, "hero", &[1, 3, 4]);
    for command in [PACK, "build", "build --check", "verify out/atlas.json art"] {
        dir.exits(1, command).says(&["the former hero/1 have lost their frame"]);
    }
    assert!(dir.files("out") == before && dir.read("art/hero.aseprite.markup.json") == file);
    dir.run("inspect art/hero.aseprite").says(&["lost their frame"]);
    assert_eq!(open(&dir, "hero/0").unplaced().len(), 1);

    accept(&dir, "build");
    assert_eq!(marked(&dir.atlas("out/atlas.json")), [0, 0, 4]);
    assert_eq!(unplaced(&dir, "art/hero.aseprite.markup.json"), 1);
    save(&dir, "hero", &[1, 2, 3, 4]);
    assert_eq!(marked(&dir.pack("")), [0, 2, 0, 4]);
}

#[test]
fn a_lost_source_fails_however_its_folder_is_named() {
    for inputs in ["art", "art/*.aseprite", "art/**/*.aseprite", "art/other.aseprite", "art --exclude *.json"] {
        let dir = marked_hero();
        save(&dir, "other", &[7, 8]);
        rename(&dir, "art/hero.aseprite", "art/hero.aseprite.bak");
        dir.write("art/hero.aseprite.meta", "a sidecar is no source");
        accept(&dir, &format!("pack {inputs} -o out/atlas.json"));
        assert_eq!(unplaced(&dir, "art/hero.aseprite.markup.json"), 2, "{inputs}");
        save(&dir, "hero", &[1, 2, 3, 4]);
        assert_eq!(marked(&dir.pack("")), [0, 2, 0, 4], "{inputs}");
    }
}

#[test]
fn marks_of_art_that_is_left_out_fail_nothing() {
    let dir = marked_hero();
    save(&dir, "other", &[7, 8]);
    save(&dir, "hero", &[9]);
    for inputs in ["art --exclude hero", "art/o*.aseprite", "art/other.aseprite"] {
        assert!(!dir.run(&format!("pack {inputs} -o out/atlas.json")).stderr.contains("note"), "{inputs}");
    }
    // Nor does another job's source when it is renamed, or an excluded one when it is gone.
    fs::remove_file(dir.path("art/hero.aseprite")).unwrap();
    dir.run("pack art --exclude hero -o out/atlas.json");
    save(&dir, "king", &[1, 2, 3, 4]);
    dir.run("pack art/o*.aseprite -o out/atlas.json");

    let dir = Scratch::new();
    (0..4).for_each(|item| dir.png(&format!("art/item_{item}.png"), &pose(item)));
    mark(&dir, &[("item_3", 5)]);
    dir.png("art/item_3.png", &noise(3, 3, 0));
    dir.run("pack art --exclude item_3 -o out/atlas.json");
    accept(&dir, PACK);
}

#[test]
fn marks_follow_a_renamed_source_only_where_that_is_certain() {
    let dir = marked_hero();
    rename(&dir, "art/hero.aseprite", "art/foes/villain.aseprite");
    for inputs in ["art", "art/**/*.aseprite"] {
        dir.run(&format!("pack {inputs} -o out/atlas.json")).says(&["is applied to", "villain.aseprite.markup.json"]);
        assert_eq!(marked(&dir.atlas("out/atlas.json")), [0, 2, 0, 4]);
    }
    // An editor goes on with the file that there is.
    mark(&dir, &[("foes/villain/0", 1)]);
    save(&dir, "foes/villain", &[9, 1, 2, 3, 4]);
    assert_eq!(marked(&dir.pack("")), [0, 1, 2, 0, 4]);

    save(&dir, "twin", &[9, 1, 2, 3, 4]);
    dir.exits(1, PACK).says(&["hero.aseprite.markup.json", "lost their source"]);
    fs::remove_file(dir.path("art/twin.aseprite")).unwrap();
    save(&dir, "foes/villain", &[1, 2, 7, 8]);
    dir.exits(1, PACK).says(&["lost their source"]);

    save(&dir, "foes/villain", &[1, 3, 4]);
    accept(&dir, PACK);
    assert_eq!(marked(&dir.atlas("out/atlas.json")), [1, 0, 4]);
    assert_eq!(unplaced(&dir, "art/foes/villain.aseprite.markup.json"), 1);
    assert!(!dir.path("art/hero.aseprite.markup.json").exists());
}

#[test]
fn a_cached_build_judges_as_a_fresh_one() {
    let dir = Scratch::new();
    dir.write("marquetry.toml", ATLAS);
    dir.png("art/hero.png", &pose(1));
    dir.png("art/other.png", &pose(2));
    mark(&dir, &[("hero", 3)]);
    rename(&dir, "art/hero.png", "art/king.png");
    dir.run("build");
    assert_eq!(marked(&dir.atlas("out/atlas.json")), [3]);
    dir.png("art/king.png", &pose(3));
    dir.exits(1, "build").says(&["lost their source"]);
    dir.png("art/king.png", &pose(1));
    dir.run("build");
}

#[test]
fn the_command_for_a_sheet_keeps_the_marks_that_are_not_lost() {
    let dir = Scratch::new();
    let sheet = |cells: &[u64]| {
        let cells = Vec::from_iter(cells.iter().copied().map(pose));
        let image = Image::from_fn(8 * cells.len() as u32, 10, |x, y| cells[x as usize / 8].pixel(x % 8, y));
        dir.png("art/run.png", &image);
    };
    sheet(&[1, 2, 3]);
    let project = Project::from_text(dir.path("marquetry.toml"), format!("{ATLAS}cell = '8x10'")).unwrap();
    let Preview::Atlas(preview) = project.jobs()[0].preview(&()).unwrap() else { panic!() };
    let mut markup = preview.markup("run/0").unwrap();
    for sprite in ["run/0", "run/2"] {
        let mut marks = markup.marks(sprite).unwrap();
        marks.ms = Some(7);
        markup.set_marks(sprite, &marks);
    }
    markup.save().unwrap();
    sheet(&[2, 3]);
    accept(&dir, &format!("{PACK} --cell 8x10"));
    assert_eq!(frames(&dir.atlas("out/atlas.json"), "run"), [("run/0", 83), ("run/1", 7)]);
}

#[test]
fn a_damaged_source_is_not_taken_for_a_lost_one() {
    let dir = marked_hero();
    dir.write("art/hero.aseprite", "");
    assert!(!dir.exits(1, PACK).stderr.contains("accept-loss"));
    dir.exits(1, "accept-loss art/hero.aseprite.markup.json").says(&["hero.aseprite: "]);
}

#[test]
fn a_marked_sprite_in_no_animation_gets_one_of_its_own() {
    let dir = Scratch::new();
    (1..=2).for_each(|frame| dir.png(&format!("art/walk_{frame}.png"), &pose(frame)));
    mark(&dir, &[("walk_1", 6)]);
    fs::remove_file(dir.path("art/walk_2.png")).unwrap();
    let atlas = dir.pack("");
    assert_eq!((frames(&atlas, "walk_1").len(), marked(&atlas)), (1, vec![6]));

    let dir = Scratch::new();
    let file = AseFile::new(&["art"]).tags(&[("run", [1, 1], 0, 0)]).cel("art", [0, 0], &flat(2, 2, RED)).frame();
    dir.write("art/hero.aseprite", file.bytes());
    mark(&dir, &[("hero/0", 5)]);
    let atlas = dir.pack("");
    assert_eq!((frames(&atlas, "hero/0"), marked(&atlas)), (vec![("hero/0", 100)], vec![5]));
}

#[cfg(unix)]
#[test]
fn a_watch_notices_that_a_dangling_link_is_gone() {
    let dir = marked_hero();
    dir.write("marquetry.toml", ATLAS);
    std::os::unix::fs::symlink("gone", dir.path("art/b.png")).unwrap();
    let mut watch = marquetry_compiler::Watch::new(dir.path("marquetry.toml"));
    let mut is_due = || watch.poll() | watch.poll();
    assert!(is_due());
    fs::remove_file(dir.path("art/b.png")).unwrap();
    assert!(is_due());
}
