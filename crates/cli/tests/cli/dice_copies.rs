//! What dicing finds in art that is no set of variants: mirrored and turned copies, repeats, and runs to stretch.

use marquetry_atlas::Atlas;
use marquetry_pixels::{CLEAR, Image};

use crate::{
    dice::{pieces, texels, with_face},
    scratch::{Scratch, noise, on_canvas},
};

const SIDE: u32 = 48;
/// One picture of that side, with its border and a little room.
const ONE_PICTURE: u32 = 52 * 52;

fn with_art(images: impl IntoIterator<Item = Image>) -> Scratch {
    let dir = Scratch::new();
    images.into_iter().enumerate().for_each(|(index, image)| dir.png(&format!("art/{index}s.png"), &image));
    dir
}

fn most_pieces(atlas: &Atlas) -> usize {
    atlas.sprites.iter().map(|sprite| sprite.pieces.len()).max().unwrap()
}

fn every_orientation() -> impl Iterator<Item = Image> {
    let both = [noise(SIDE, SIDE, 0), noise(SIDE, SIDE, 0).mirrored()];
    both.into_iter().flat_map(|image| (0..4).map(move |turns| image.turned(turns)))
}

#[test]
fn mirrored_and_turned_copies_are_stored_once_unless_that_is_forbidden() {
    let dir = with_art(every_orientation());
    let atlas = dir.pack("--mode dice");
    assert!(texels(&atlas) <= ONE_PICTURE && pieces(&atlas) == 8, "{}", texels(&atlas));

    let upright = dir.pack("--mode dice --no-rotate");
    assert!(upright.sprites.iter().flat_map(|sprite| &sprite.pieces).all(|piece| piece.turns == 0 && !piece.mirrored));
}

#[test]
fn a_sprite_with_a_normal_map_is_no_mirrored_copy() {
    let dir = with_art(every_orientation());
    every_orientation().enumerate().for_each(|(index, map)| dir.png(&format!("art/{index}s_n.png"), &map));
    assert!(texels(&dir.pack("--mode dice --map normal=_n")) >= 8 * SIDE * SIDE);
}

#[test]
fn a_symmetric_sprite_stores_one_half_and_a_pattern_one_repeat() {
    let tile = noise(SIDE, SIDE, 0);
    let symmetric = Image::from_fn(2 * SIDE, SIDE, |x, y| tile.pixel(x.min(2 * SIDE - 1 - x), y));
    let pattern = Image::from_fn(4 * SIDE, 3 * SIDE, |x, y| tile.pixel(x % SIDE, y % SIDE));
    for (image, most) in [(symmetric, ONE_PICTURE), (pattern, 3 * ONE_PICTURE / 2)] {
        let stored = texels(&with_art([image]).pack("--mode dice"));
        assert!(stored <= most, "{stored}");
    }
}

#[test]
fn a_panel_stores_its_corners_and_one_line_of_each_edge() {
    let (frame, within) =
        (noise(21, 21, 0), |at: u32, side: u32| if at < side - 10 { at.min(10) } else { at + 21 - side });
    let panel = Image::from_fn(300, 200, |x, y| frame.pixel(within(x, 300), within(y, 200)));
    let atlas = with_art([panel]).pack("--mode dice");
    assert!(texels(&atlas) <= 30 * 30, "{}", texels(&atlas));
}

#[test]
fn a_variant_finds_its_like_however_far_apart_their_names_are() {
    // Each of 12 characters has a pose, and a second picture in which only a speck differs from that pose.
    let pose = |character: u64| with_face(&noise(SIDE, SIDE, 99), &noise(30, 30, character), [9, 9]);
    let with_speck = |character| with_face(&pose(character), &noise(1, 1, 77), [20, 20]);
    let dir = with_art((0..12).map(pose).chain((0..12).map(with_speck)));
    let stored = texels(&dir.pack("--mode dice --quads 9"));
    assert!(stored <= ONE_PICTURE + 12 * 34 * 34, "{stored}");
}

#[test]
fn no_sprite_takes_more_than_the_most_quads() {
    let (mut specks, mut rng) = (Image::new(400, 400), fastrand::Rng::with_seed(0));
    (0..100).for_each(|seed| specks = with_face(&specks, &noise(8, 8, seed + 20), [rng.u32(..392), rng.u32(..392)]));
    let dir = with_art([specks].into_iter().chain((1..20).map(|seed| noise(8, 8, seed))));
    for (flags, most) in [("--quads 10", 64), ("--quads 10 --max-quads 12", 12), ("--quads 10 --max-quads 100", 100)] {
        let taken = most_pieces(&dir.pack(&format!("--mode dice {flags}")));
        assert!((most / 2..=most).contains(&taken), "{flags}: {taken}");
    }
}

#[test]
fn rect_mode_estimates_what_dicing_would_save() {
    let colours = noise(200, 200, 0);
    let is_on_ring = |x: u32, y: u32| (80 * 80..100 * 100).contains(&(x.abs_diff(100).pow(2) + y.abs_diff(100).pow(2)));
    let ring = Image::from_fn(200, 200, |x, y| if is_on_ring(x, y) { colours.pixel(x, y) } else { CLEAR });
    let stripes = with_face(&Image::from_fn(200, 200, |_, y| colours.pixel(0, y)), &noise(200, 100, 1), [0, 0]);
    let variants =
        (0..3).map(|seed| on_canvas(&with_face(&colours, &noise(20, 20, seed), [50, 50]), [5, 5], [210, 210]));
    for dir in [with_art([ring]), with_art([stripes]), with_art(variants)] {
        let saved = 100 - 100 * texels(&dir.pack("--mode dice")) / texels(&dir.pack(""));
        let stderr = dir.run("pack art -o a.json").stderr;
        let stated = stderr.split_once("--mode dice would save about ").unwrap().1.split_once('%').unwrap().0;
        assert!(stated.parse::<u32>().unwrap().abs_diff(saved) <= 15, "{stated} for {saved}");
        assert!(!dir.run("pack art -o b.json --format pixi").stderr.contains("dice"));
    }
}
