//! Further maps, from loose files.

use marquetry_pixels::{CLEAR, Image};

use crate::scratch::{BLUE, MODES, RED, Scratch, flat, names, noise, on_canvas};

const BOTH: &str = "--map normal=_n --map emission=_e";

#[test]
fn files_are_paired_only_on_request() {
    let dir = Scratch::new();
    for (seed, file) in (0..).zip(["hero.png", "Hero_N.png", "arrow_n.png"]) {
        dir.png(&format!("art/{file}"), &noise(6, 6, seed));
    }
    assert_eq!(names(&dir.pack("")).len(), 3);
    assert_eq!(names(&dir.pack("--map normal=_n")), ["arrow_n", "hero"]);
    dir.run("pack art -o a.json --map normal=_n --map emission=_e")
        .says(&["arrow_n.png", "emission=_e pairs no files"]);
    dir.png("art/arrow.png", &noise(5, 6, 0));
    dir.run("pack art -o a.json").says(&["add --map normal=_n"]);
    dir.exits(1, "pack art -o a.json --map normal=_n").says(&["arrow_n.png", "6x6 and not 5x6"]);
}

#[test]
fn all_maps_count_in_trimming_sharing_and_every_mode() {
    let dir = Scratch::new();
    let body = on_canvas(&noise(30, 10, 0), [4, 4], [40, 20]);
    ["a", "b", "c", "d"].iter().for_each(|name| dir.png(&format!("art/{name}.png"), &body));
    let mut normals = on_canvas(&noise(30, 10, 1), [4, 4], [40, 20]);
    dir.png("art/a_n.png", &normals);
    normals.row_mut(8)[8] = BLUE;
    dir.png("art/b_n.png", &normals);
    let glow = on_canvas(&flat(2, 2, RED), [37, 0], [40, 20]);
    dir.png("art/c_e.png", &glow);

    for mode in MODES {
        let atlas = dir.pack(&format!("{BOTH} --mode {mode}"));
        assert!(
            atlas.sprites[..2]
                .iter()
                .flat_map(|sprite| &sprite.pieces)
                .all(|piece| piece.turns == 0 && !piece.mirrored)
        );
        dir.run("unpack out/atlas.json --map normal -o n");
        dir.run("unpack out/atlas.json --map emission -o e");
        assert!(dir.image("n/b.png") == normals && dir.image("e/c.png") == glow, "{mode}");
        assert_eq!(dir.image("n/d.png"), on_canvas(&flat(30, 10, [128, 128, 255, 255]), [4, 4], [40, 20]));
        assert_eq!(dir.image("e/d.png"), flat(40, 20, CLEAR));
    }
    dir.png("art/a_n.png", &normals);
    dir.exits(1, "verify out/atlas.json art").says(&["a: its normal map differs"]);
    dir.exits(1, &format!("pack art -o a.json {BOTH} --max-size 25x64")).says(&["a.png", "b.png"]);
    dir.pack("");
    assert_eq!(dir.files("out").len(), 2);
}

#[test]
fn normals_are_never_premultiplied_and_neutral_where_undrawn() {
    let dir = Scratch::new();
    let faint = [200, 100, 50, 128];
    dir.png("art/a.png", &flat(2, 1, faint));
    for map in ["n", "e"] {
        dir.png(&format!("art/a_{map}.png"), &on_canvas(&flat(1, 1, faint), [0, 0], [2, 1]));
    }
    dir.pack(&format!("{BOTH} --premultiply --extrude 0"));
    assert_eq!(dir.image("out/atlas-0.normal.png").row(0), [faint, [128, 128, 255, 0]]);
    assert_eq!(dir.image("out/atlas-0.emission.png").row(0), [[100, 50, 25, 128], CLEAR]);
}

#[test]
fn a_neutral_ground_is_trimmed_and_sheets_are_cut_with_their_maps() {
    let dir = Scratch::new();
    dir.png("art/s.png", &Image::from_fn(16, 8, |x, y| if x % 8 == 3 && y == 3 { RED } else { CLEAR }));
    dir.png("art/s_n.png", &Image::from_fn(16, 8, |x, y| if (x, y) == (11, 3) { BLUE } else { [127, 127, 255, 255] }));
    dir.pack("--map normal=_n --cell 8 --no-trim");
    let atlas = dir.pack("--map normal=_n --cell 8");
    assert_eq!(<[f32; 4]>::from(atlas.sprites[1].pieces[0].canvas), [3.0, 3.0, 1.0, 1.0]);
    dir.run("unpack out/atlas.json --map normal -o n");
    assert_eq!(dir.image("n/s/1.png").pixel(3, 3), BLUE);
}
