//! Sheets with margins, Aseprite's slices as sprites, and which numbered files are animations.

use marquetry_atlas::Borders;
use marquetry_pixels::Image;

use crate::{
    ase_file::AseFile,
    scratch::{RED, Scratch, flat, frames, names, noise},
};

#[test]
fn cells_lie_within_a_margin_and_a_spacing_apart_however_the_sheet_ends() {
    for end in [2, 0, 1, 3] {
        let (dir, mut sheet) = (Scratch::new(), flat(2 + 3 * 8 + 2 + end, 2 + 2 * 6 + 1 + end, RED));
        let cells: Vec<Image> = (0..6).map(|seed| noise(8, 6, seed)).collect();
        (0..).zip(&cells).for_each(|(at, cell)| sheet.copy_from(2 + at % 3 * 9, 2 + at / 3 * 7, cell, cell.rect()));
        dir.png("art/tiles.png", &sheet);
        assert_eq!(dir.pack("--cell 8x6 --cell-margin 2 --cell-spacing til*=1").sprites.len(), 6);
        dir.run("unpack out/atlas.json -o back");
        assert!(
            cells.iter().enumerate().all(|(at, cell)| dir.image(&format!("back/tiles/{at}.png")) == *cell),
            "{end}"
        );
        dir.exits(1, "pack art -o a.json --cell 7x6 --cell-margin 9 --cell-spacing 4")
            .says(&["tiles.png", "a margin of 9"]);
    }
}

#[test]
fn each_slice_is_a_sprite_with_its_own_pivot_and_borders() {
    let (dir, art) = (Scratch::new(), noise(16, 16, 0));
    let file = AseFile::new(&["art"]).cel("art", [0, 0], &art);
    let file = file.slice("button", [2, 1, 8, 6, 1, 2, 4, 3, 4, 6]).slice("knob", [-2, 12, 6, 9, 2, 0, 1, 1, 3, 1]);
    dir.write("art/ui.ase", file.bytes());
    let atlas = dir.pack("--split-slices");
    let marks: Vec<_> = atlas.sprites.iter().map(|it| (it.name.as_str(), it.size, it.pivot, it.borders)).collect();
    let borders = |left, top, right, bottom| Some(Borders { left, top, right, bottom });
    let wanted = [
        ("ui/button", [8, 6], Some([4.0, 6.0]), borders(1, 2, 3, 1)),
        ("ui/knob", [4, 4], Some([1.0, 1.0]), borders(0, 0, 3, 3)),
    ];
    assert!(marks == wanted && atlas.animations.is_empty(), "{marks:?}");
    dir.run("unpack out/atlas.json -o back");
    assert!(dir.image("back/ui/button.png") == art.crop(marquetry_pixels::Rect::new(2, 1, 8, 6)));

    dir.write("art/ui.ase", file.frame().bytes());
    assert_eq!(frames(&dir.pack("--split-slices"), "ui/knob"), [("ui/knob/0", 100), ("ui/knob/1", 101)]);
    assert_eq!(names(&dir.pack("")), ["ui/0", "ui/1"]);
}

#[test]
fn rules_say_which_numbered_files_are_animations() {
    let dir = Scratch::new();
    for (seed, file) in (0..).zip(["brows_1", "brows_2", "run_1", "run_2"]) {
        dir.png(&format!("art/{file}.png"), &noise(2, 2, seed));
    }
    for flags in [
        "--animate brows=false",
        "--animate brows_*=false",
        "--no-sequences --animate run=true",
        "--animate false --animate r*=true",
    ] {
        assert!(dir.pack(flags).animations.iter().map(|it| &it.name).eq(["run"]), "{flags}");
    }
    dir.run("pack art -o a.json --animate brow=false").says(&["--animate brow matches nothing"]);
}
