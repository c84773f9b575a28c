//! Dice mode. `Scratch::pack` verifies every atlas, here under bilinear filtering too.

use fastrand::Rng;
use marquetry_atlas::Atlas;
use marquetry_pixels::{CLEAR, Image, Rect};

use crate::scratch::{BLUE, MODES, RED, Scratch, flat, noise, on_canvas};

pub(crate) fn texels(atlas: &Atlas) -> u32 {
    atlas.pages.iter().map(|page| page.size[0] * page.size[1]).sum()
}

pub(crate) fn pieces(atlas: &Atlas) -> usize {
    atlas.sprites.iter().map(|sprite| sprite.pieces.len()).sum()
}

pub(crate) fn with_face(body: &Image, face: &Image, [x, y]: [u32; 2]) -> Image {
    let mut variant = body.clone();
    variant.copy_from(x, y, face, face.rect());
    variant
}

/// Variants of a body of 100 x 100 with a face of `side` x `side`.
fn cast(variants: u64, side: u32) -> Scratch {
    let dir = Scratch::new();
    for seed in 0..variants {
        dir.png(&format!("art/v{seed}.png"), &with_face(&noise(100, 100, 99), &noise(side, side, seed), [31, 17]));
    }
    dir
}

#[test]
fn a_variant_costs_its_face_with_a_border_and_five_quads() {
    let atlas = cast(2, 20).pack("--mode dice");
    let stored: Vec<_> = atlas.sprites.iter().map(|sprite| sprite.pieces.len()).collect();
    assert_eq!(stored, [1, 5]);
    assert!(atlas.sprites[1].pieces.iter().any(|piece| <[f32; 4]>::from(piece.canvas) == [30.5, 16.5, 21.0, 21.0]));
    assert!(texels(&atlas) <= 102 * (102 + 22));
}

#[test]
fn shifted_copies_and_flat_colour_cost_almost_nothing() {
    let dir = Scratch::new();
    let body = noise(90, 90, 0);
    dir.png("art/a.png", &on_canvas(&body, [3, 3], [120, 100]));
    dir.png("art/b.png", &on_canvas(&with_face(&body, &flat(2, 2, RED), [9, 9]), [16, 24], [110, 130]));
    dir.png("art/c.png", &flat(500, 500, BLUE));
    assert!(texels(&dir.pack("--mode dice")) <= 92 * 96);
}

#[test]
fn the_budget_of_quads_is_kept_and_buys_texels() {
    let dir = Scratch::new();
    let ring = |x: u32, y: u32| (60 * 60..100 * 100).contains(&(x.abs_diff(100).pow(2) + y.abs_diff(100).pow(2)));
    let body = noise(200, 200, 0);
    dir.png("art/a.png", &Image::from_fn(200, 200, |x, y| if ring(x, y) { body.pixel(x, y) } else { CLEAR }));
    let mut before = u32::MAX;
    for quads in [1, 8, 40] {
        let atlas = dir.pack(&format!("--mode dice --quads {quads}"));
        assert!(pieces(&atlas) <= quads && texels(&atlas) < before, "{quads}");
        before = texels(&atlas);
    }
}

#[test]
fn a_drawing_that_grows_gets_key_frames() {
    let (dir, mut drawing) = (Scratch::new(), noise(100, 100, 99));
    for frame in 0..60 {
        drawing = with_face(&drawing, &noise(4, 4, frame.into()), [5 + frame * 37 % 88, 5 + frame * 3 / 2]);
        dir.png(&format!("art/{frame}.png"), &drawing);
    }
    let atlas = dir.pack("--mode dice --quads 40");
    assert!(pieces(&atlas) <= 60 * 40 && texels(&atlas) < 6 * 100 * 100, "{}", texels(&atlas));
}

#[test]
fn a_block_size_gives_the_plain_grid() {
    let atlas = cast(3, 8).pack("--mode dice --block 25");
    assert_eq!(pieces(&atlas), 3 * 16);
    assert!(atlas.sprites[2].pieces.iter().all(|piece| piece.canvas.x % 25.0 == 0.0 && piece.canvas.width == 25.0));
    let distinct = |atlas: &Atlas| {
        let all = atlas.sprites.iter().flat_map(|sprite| &sprite.pieces);
        all.map(|piece| format!("{:?}", piece.texels)).collect::<std::collections::HashSet<_>>().len()
    };
    // The face ends on the grid, so it is also in the border of the block below.
    assert_eq!(distinct(&atlas), 16 + 2 * 2);
}

#[test]
fn tolerance_sees_through_noise_and_verify_reports_the_error() {
    let (dir, mut rng) = (Scratch::new(), Rng::with_seed(0));
    let body = noise(64, 64, 0);
    for index in 0..4 {
        let lossy = Image::from_fn(64, 64, |x, y| {
            let [r, g, b, a] = body.pixel(x, y);
            [r.saturating_add(rng.u8(..4)), g, b, a]
        });
        dir.png(&format!("art/v{index}.png"), &lossy);
    }
    assert!(texels(&dir.pack("--mode dice")) > 4 * 64 * 64);
    assert_eq!(texels(&dir.pack("--mode dice --tolerance 3")), 66 * 66);
    assert_eq!(dir.run("verify out/atlas.json art --json").json()["largest_error"], 3);
    dir.png("art/v1.png", &with_face(&body, &flat(1, 1, CLEAR), [5, 5]));
    dir.exits(1, "verify out/atlas.json art").says(&["v1: differs"]);
}

#[test]
fn a_sprite_larger_than_a_page_spans_pages() {
    let dir = Scratch::new();
    dir.png("art/wide.png", &noise(150, 70, 0));
    assert!(dir.pack("--mode dice --max-size 64").pages.len() > 2);
    dir.run("pack art -o a.json --mode dice --max-size 64 --quads 2").says(&["more pieces than --quads 2"]);
}

#[test]
fn a_sprite_stays_on_one_page_where_that_costs_little() {
    let atlas = cast(60, 60).pack("--mode dice --max-size 400");
    assert!(atlas.pages.len() > 1);
    assert!(atlas.sprites.iter().all(|sprite| sprite.pieces.iter().all(|piece| piece.page == sprite.pieces[0].page)));
}

#[test]
fn the_summary_says_which_mode_pays() {
    cast(6, 20).run("pack art -o a.json").says(&["--mode dice"]);
    assert!(!cast(6, 20).run("pack art -o a.json --mode dice").stderr.contains("note"));
    let unrelated = Scratch::new();
    (0..3).for_each(|seed| unrelated.png(&format!("art/{seed}.png"), &noise(100, 100, seed)));
    unrelated.run("pack art -o a.json --mode dice").says(&["does not pay"]);
    assert!(!unrelated.run("pack art -o a.json").stderr.contains("note"));
    unrelated.exits(2, "pack art -o a.json --quads 9").says(&["--mode dice"]);
}

#[test]
fn verify_sees_a_seam_that_only_filtering_shows() {
    let dir = Scratch::new();
    dir.png("art/a.png", &on_canvas(&noise(8, 8, 0), [4, 4], [16, 16]));
    let mut atlas = dir.pack("--mode dice");
    // Without the half pixel of fringe, every pixel's centre is still right.
    let piece = &mut atlas.sprites[0].pieces[0];
    for rect in [&mut piece.canvas, &mut piece.texels] {
        *rect = [rect.x + 0.5, rect.y + 0.5, 8.0, 8.0].into();
    }
    dir.write("out/atlas.json", atlas.to_json());
    dir.exits(1, "verify out/atlas.json art").says(&["bilinear"]);
}

#[test]
fn transparent_texels_take_their_own_sprites_colour() {
    let dir = Scratch::new();
    dir.png("art/red.png", &on_canvas(&flat(1, 1, [255, 0, 0, 9]), [1, 1], [3, 3]));
    dir.png("art/blue.png", &flat(4, 4, BLUE));
    dir.pack("--mode dice");
    assert_eq!(dir.image("out/atlas-0.png").pixels().iter().filter(|&&texel| texel == [255, 0, 0, 0]).count(), 8);
}

#[test]
fn a_hit_mask_follows_alpha_in_every_mode() {
    let dir = Scratch::new();
    let image = Image::from_fn(20, 10, |x, y| [9, 9, 9, if (x + y) % 7 < 3 { x as u8 * 12 } else { 0 }]);
    dir.png("art/a.png", &image);
    for mode in MODES {
        let atlas = dir.pack(&format!("--mode {mode} --hit-mask --hit-threshold 96"));
        for (x, y) in (0..21).flat_map(|x| (0..11).map(move |y| (x, y))) {
            assert_eq!(atlas.sprites[0].hit_test([x as f32 + 0.5, y as f32 + 0.5]), image.pixel(x, y)[3] > 96);
        }
    }
}

/// The body moved, cropped by its canvas, overpainted with noise, flat colour, stripes, holes and itself, and turned.
fn random_variant(rng: &mut Rng, body: &Image) -> Image {
    let mut variant =
        on_canvas(body, [rng.u32(..2) * rng.u32(..9), rng.u32(..2) * rng.u32(..9)], [rng.u32(1..70), rng.u32(1..70)]);
    for _ in 0..rng.u32(..4) {
        let (width, height) = (rng.u32(1..40), rng.u32(1..40));
        let paint = match rng.u32(..5) {
            0 => noise(width, height, rng.u64(..3)),
            1 => flat(width, height, [7, 8, 9, 100]),
            2 => flat(width, height, CLEAR),
            3 => Image::from_fn(width, height, |x, _| [x as u8 * 6, 0, 0, 255]).turned(rng.u8(..2)),
            _ => variant.crop(Rect::new(0, 0, width, height)).mirrored().turned(rng.u8(..4)),
        };
        variant = with_face(&variant, &paint, [rng.u32(..50), rng.u32(..50)]);
    }
    let variant = if rng.bool() { variant.mirrored() } else { variant };
    variant.turned(rng.u8(..2) * rng.u8(..4))
}

#[test]
fn any_variants_come_back_exact_within_their_budget() {
    for seed in 0..60 {
        let (dir, mut rng) = (Scratch::new(), Rng::with_seed(seed));
        let (colours, bulge) = (noise(60, 60, seed), rng.u32(20..90));
        let body =
            Image::from_fn(
                60,
                60,
                |x, y| if x.abs_diff(30) + y.abs_diff(30) < bulge { colours.pixel(x, y) } else { CLEAR },
            );
        let files: Vec<String> = (0..rng.u32(1..8)).map(|index| format!("art/v{index}.png")).collect();
        files.iter().for_each(|file| dir.png(file, &random_variant(&mut rng, &body)));
        dir.png("art/twin.png", &on_canvas(&dir.image("art/v0.png"), [rng.u32(..3), rng.u32(..3)], [72, 72]));
        dir.png("art/blank.png", &flat(5, 5, CLEAR));

        let quads = rng.choice([1, 3, 10, 200]).unwrap();
        let flags = match seed % 10 {
            0 => format!("--block {}", rng.u32(3..20)),
            1 => "--max-size 40 --padding 1 --extrude 3".into(),
            2 => "--premultiply --tolerance 90".into(),
            3 => "--trim-threshold 100 --borders v0=0 --extrude 0".into(),
            _ => format!("--quads {quads} --effort {}", ["fast", "good"][seed as usize % 2]),
        };
        let atlas = dir.pack(&format!("--mode dice {flags}"));
        if flags.contains("--quads") {
            assert!(pieces(&atlas) <= quads * atlas.sprites.len(), "seed {seed}");
            dir.run("unpack out/atlas.json -o back");
            assert!(files.iter().all(|file| dir.image(file) == dir.image(&file.replace("art", "back"))), "seed {seed}");
        }
        dir.run(&format!("pack art -o again/atlas.json --threads 5 --mode dice {flags}"));
        assert!(dir.files("again") == dir.files("out"), "seed {seed}");
    }
}
