//! Which files become which sprites.

use image::{Delay, Frame, RgbaImage, codecs::gif::GifEncoder};
use marquetry_pixels::{CLEAR, Image};

use crate::scratch::{BLUE, RED, Scratch, flat, frames, names, noise};

#[test]
fn names_are_paths_in_natural_order() {
    let dir = Scratch::new();
    for file in ["run_10.png", "run_2.PNG", "ui/big button.v2.png", "勇者/\"a\".png", "cafe\u{301}.jpg", "bare"] {
        dir.png(&format!("art/{}", file.replace('"', if cfg!(windows) { "'" } else { "\"" })), &noise(3, 3, 0));
    }
    assert_eq!(names(&dir.pack(""))[..5], ["bare", "café", "run_2", "run_10", "ui/big button.v2"]);
}

#[test]
fn clutter_changes_nothing() {
    let dir = Scratch::new();
    dir.png("art/hero.png", &noise(5, 5, 0));
    dir.pack("");
    let clean = dir.files("out");
    for file in [".hidden.png", ".git/a.png", "__MACOSX/hero.png", "hero.png~", "hero.png.bak"] {
        dir.png(&format!("art/{file}"), &noise(4, 4, 1));
    }
    for file in ["hero.png.meta", "hero.png.import", "Thumbs.db", "._hero.png", "hero.psd"] {
        dir.write(&format!("art/{file}"), "not an image");
    }
    dir.write("art/empty.txt", "");
    dir.run("pack art -o out/atlas.json").says(&["passed over", "hero.psd"]);
    assert_eq!(dir.files("out"), clean);
}

#[test]
fn files_and_globs_are_inputs_too() {
    let dir = Scratch::new();
    for file in ["art/a.png", "art/B.PNG", "art/deep/er/c.png", "art/d.jpg", "odd[1]/e.png"] {
        dir.png(file, &noise(3, 3, 0));
    }
    for (inputs, expected) in [
        ("art/*.png", &["B", "a"][..]),
        ("art/**/*.png", &["B", "a", "deep/er/c"]),
        ("art/de*", &["deep/er/c"]),
        ("art/deep/er/c.png odd[1]", &["c", "e"]),
        ("odd[1]/*.png", &["e"]),
        ("odd[1] ./odd[1]/e.png", &["e"]),
    ] {
        dir.run(&format!("pack {inputs} -o atlas.json"));
        assert_eq!(names(&dir.atlas("atlas.json")), expected, "{inputs}");
    }
}

#[test]
fn an_input_that_gives_nothing_is_mentioned() {
    let dir = Scratch::new();
    dir.png("art/a.png", &noise(3, 3, 0));
    dir.write("notes.txt", "");
    dir.write("sounds/step.wav", "RIFF");
    dir.run("pack art notes.txt sounds -o atlas.json").says(&["notes.txt", "sounds: gives no sprite"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_in_circles() {
    let dir = Scratch::new();
    dir.png("art/a.png", &noise(3, 3, 0));
    dir.png("common/b.png", &noise(3, 3, 1));
    for (target, link) in [("../common", "art/linked"), (".", "art/loop"), ("gone", "art/.#lock")] {
        std::os::unix::fs::symlink(target, dir.path(link)).unwrap();
    }
    assert_eq!(names(&dir.pack("")), ["a", "linked/b"]);
}

#[test]
fn a_gif_is_an_animation_with_its_own_timing() {
    let dir = Scratch::new();
    let mut gif = Vec::new();
    let frame = |(colour, ms)| {
        Frame::from_parts(RgbaImage::from_pixel(4, 3, image::Rgba(colour)), 0, 0, Delay::from_numer_denom_ms(ms, 1))
    };
    GifEncoder::new(&mut gif).encode_frames([(RED, 50), (BLUE, 200), (RED, 0)].map(frame)).unwrap();
    dir.write("art/fire.gif", gif);
    assert_eq!(frames(&dir.pack("--fps 30"), "fire"), [("fire/0", 50), ("fire/1", 200), ("fire/2", 100)]);
    dir.run("unpack out/atlas.json -o back");
    assert_eq!(dir.image("back/fire/1.png"), flat(4, 3, BLUE));
}

#[test]
fn numbered_files_are_animations() {
    let dir = Scratch::new();
    for file in ["run_1", "run_2", "run_10", "idle/0", "idle/1", "only_1", "twice_1", "twice_01"] {
        dir.png(&format!("art/{file}.png"), &noise(3, 3, 0));
    }
    let atlas = dir.pack("--fps idle=4");
    assert_eq!(atlas.animations.len(), 2);
    assert_eq!(frames(&atlas, "run"), [("run_1", 83), ("run_2", 84), ("run_10", 83)]);
    assert_eq!(frames(&atlas, "idle"), [("idle/0", 250), ("idle/1", 250)]);
    dir.run("pack art -o a.json --fps walk=4").says(&["twice", "--fps walk matches nothing"]);
    assert!(dir.pack("--no-sequences").animations.is_empty());
}

#[test]
fn a_sheet_is_cut_into_cells() {
    let dir = Scratch::new();
    let sheet = Image::from_fn(8, 6, |x, y| if x >= 4 && y >= 3 { CLEAR } else { [x as u8, y as u8, 0, 255] });
    dir.png("art/sheet.png", &sheet);
    dir.png("art/other.png", &noise(5, 5, 0));
    let atlas = dir.pack("--cell sheet=4x3 --fps 10");
    assert_eq!(names(&atlas), ["other", "sheet/0", "sheet/1", "sheet/2", "sheet/3"]);
    assert_eq!(frames(&atlas, "sheet"), [("sheet/0", 100), ("sheet/1", 100), ("sheet/2", 100)]);
    dir.run("unpack out/atlas.json -o back");
    assert_eq!(dir.image("back/sheet/2.png").pixel(1, 1), [1, 4, 0, 255]);
    dir.exits(1, "pack art -o a.json --cell 4x3").says(&["other.png", "5x5 does not divide"]);
}

#[test]
fn a_frame_rate_does_not_drift() {
    let dir = Scratch::new();
    dir.png("art/spin.png", &noise(60, 1, 0));
    for (fps, total) in [(60, 1000), (24, 2500), (12, 5000), (7, 8571), (1000, 60)] {
        let atlas = dir.pack(&format!("--cell 1x1 --fps {fps}"));
        let durations = Vec::from_iter(frames(&atlas, "spin").into_iter().map(|(_, ms)| ms));
        assert_eq!(durations.iter().sum::<u32>(), total);
        assert!(durations.iter().all(|ms| ms.abs_diff(1000 / fps) <= 1));
    }
}

#[test]
fn art_that_is_passed_over_is_named() {
    let dir = Scratch::new();
    let unread = ["a.ICO", "b.pcx", "c.ppm", "d.sgi", "e.psb"];
    unread.iter().for_each(|file| dir.write(&format!("art/{file}"), "image"));
    for file in ["hero.png", "fx.tmp/a.png", ".old/deep/a.png", ".git/a.png"] {
        dir.png(&format!("art/{file}"), &noise(3, 3, 0));
    }
    dir.write("art/notes.bak/a.txt", "");
    let said = dir.run("pack art -o a.json").says(&unread).says(&["fx.tmp", ".old"]).stderr.clone();
    assert!(said.matches("note:").count() == 3 && !said.contains(".git") && !said.contains("notes.bak"), "{said}");
    assert!(!dir.run("pack art -o a.json --exclude fx.tmp").stderr.contains("fx.tmp"));
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_an_error_unless_it_is_excluded() {
    for link in ["b.png", "knight.aseprite", "pack.v2", "notes.txt"] {
        let dir = Scratch::new();
        dir.png("art/a.png", &noise(3, 3, 0));
        dir.pack("");
        std::os::unix::fs::symlink("gone", dir.path(&format!("art/{link}"))).unwrap();
        for command in ["pack art -o a.json", "pack art/**/*.png -o a.json", "verify out/atlas.json art"] {
            dir.exits(1, command).says(&[link, "is a link to gone"]);
        }
        dir.pack(&format!("--exclude {link}"));
        dir.pack(&format!("--exclude {link}/*"));
        dir.run("pack art/a*.png -o a.json");
    }
}

#[cfg(unix)]
#[test]
fn a_dangling_markup_file_is_an_error_unless_its_source_is_excluded() {
    let dir = Scratch::new();
    ["a", "b"].into_iter().for_each(|name| dir.png(&format!("art/{name}.png"), &noise(3, 3, 0)));
    std::os::unix::fs::symlink("gone", dir.path("art/a.markup.json")).unwrap();
    for inputs in ["art", "art/a.png", "art/*.png"] {
        dir.exits(1, &format!("pack {inputs} -o a.json")).says(&["a.markup.json: is a link to gone"]);
    }
    dir.pack("--exclude a");
}
