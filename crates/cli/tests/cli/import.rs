//! Which files become which sprites.

use image::{Delay, Frame, RgbaImage, codecs::gif::GifEncoder};
use marquetry_atlas::Borders;
use marquetry_pixels::{CLEAR, Image};

use crate::scratch::{BLUE, RED, Scratch, flat, frames, names, noise, on_canvas};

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
    for (target, link) in
        [("../common", "art/linked"), (".", "art/loop"), ("gone", "art/.#lock"), ("gone", "art/notes.txt")]
    {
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
    assert_eq!(frames(&atlas, "run"), [("run_1", 83), ("run_2", 83), ("run_10", 83)]);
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

fn nine_patch() -> Image {
    let mut framed = on_canvas(&noise(8, 4, 0), [2, 2], [12, 8]);
    framed.row_mut(0)[3..7].fill([0, 0, 0, 255]);
    framed.row_mut(4)[0] = [0, 0, 0, 255];
    framed
}

#[test]
fn a_nine_patch_gives_borders_and_loses_its_frame() {
    let dir = Scratch::new();
    dir.png("art/panel.9.png", &nine_patch());
    let panel = dir.pack("").sprite("panel").unwrap().clone();
    assert_eq!((panel.size, panel.borders), ([10, 6], Some(Borders { left: 2, top: 3, right: 4, bottom: 2 })));
    assert_eq!(<[f32; 4]>::from(panel.pieces[0].canvas), [0.0, 0.0, 10.0, 6.0]);
}

#[test]
fn frame_nine_is_no_nine_patch() {
    let dir = Scratch::new();
    dir.png("art/walk.8.png", &noise(12, 8, 0));
    dir.png("art/walk.9.png", &nine_patch());
    dir.png("art/lone.9.png", &on_canvas(&noise(4, 4, 0), [2, 2], [8, 8]));
    let atlas = dir.pack("");
    assert_eq!(names(&atlas), ["lone.9", "walk.8", "walk.9"]);
    assert!(atlas.sprites.iter().all(|sprite| sprite.borders.is_none()));
}
