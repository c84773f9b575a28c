//! Blend modes, opacity and fill, groups, masks and clipping, with values worked out by hand.

use marquetry_psd::{Document, Visibility};

use crate::build::{Layer, Psd, Rgba};
use crate::reading::{BLUE, CLEAR, RED, as_saved, on_canvas};

const LOWER: Rgba = [204, 102, 51, 255];
const UPPER: Rgba = [51, 153, 255, 255];

fn speck(color: Rgba) -> Layer {
    Layer::flat("speck", [0, 0, 1, 1], color)
}

#[track_caller]
fn assert_gives(layers: impl Into<Vec<Layer>>, wanted: Rgba) {
    let drawn = as_saved(&Psd::new([1, 1], layers))[0];
    assert!(drawn.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 1), "{drawn:?} is not {wanted:?}");
}

#[test]
fn each_blend_mode_has_its_formula() {
    for (mode, [red, green, blue]) in [
        (b"norm", [51, 153, 255]),
        (b"dark", [51, 102, 51]),
        (b"mul ", [41, 61, 51]),
        (b"idiv", [0, 0, 51]),
        (b"lbrn", [0, 0, 51]),
        (b"dkCl", [204, 102, 51]),
        (b"lite", [204, 153, 255]),
        (b"scrn", [214, 194, 255]),
        (b"div ", [255, 255, 255]),
        (b"lddg", [255, 255, 255]),
        (b"lgCl", [51, 153, 255]),
        (b"over", [173, 122, 102]),
        (b"sLit", [180, 114, 114]),
        (b"hLit", [82, 133, 255]),
        (b"vLit", [128, 128, 255]),
        (b"lLit", [51, 153, 255]),
        (b"pLit", [102, 102, 255]),
        (b"hMix", [255, 0, 255]),
        (b"diff", [153, 51, 204]),
        (b"smud", [173, 133, 204]),
        (b"fsub", [153, 0, 0]),
        (b"fdiv", [255, 170, 51]),
        (b"hue ", [65, 142, 218]),
        (b"sat ", [230, 94, 26]),
        (b"colr", [44, 146, 248]),
        (b"lum ", [211, 109, 58]),
    ] {
        assert_gives([speck(LOWER), speck(UPPER).mode(mode)], [red, green, blue, 255]);
        assert_gives([speck(UPPER).mode(mode)], UPPER);
    }
}

#[test]
fn fill_thins_a_layer_as_opacity_does_except_in_the_modes_where_it_weakens_the_colour() {
    let half = |mode| speck(UPPER).mode(mode).tag(b"iOpa", &[128]);
    assert_gives([half(b"norm").opacity(128)], [51, 153, 255, 64]);
    assert_gives([speck(LOWER), half(b"mul ")], [122, 82, 51, 255]);
    assert_gives([speck(LOWER), half(b"lddg")], [230, 179, 179, 255]);
    assert_gives([speck(LOWER), speck(UPPER).mode(b"lddg").opacity(128)], [230, 179, 153, 255]);
    let glow = speck([51, 153, 255, 128]).mode(b"lddg").tag(b"tsly", &[0]);
    assert_gives([speck(LOWER), glow], [230, 179, 179, 255]);
}

#[test]
fn layers_blend_through_a_group_only_if_it_passes_them_through() {
    let group = || Layer::group("shade", [speck(UPPER).mode(b"mul ")]);
    assert_gives([speck(LOWER), group()], [41, 61, 51, 255]);
    assert_gives([speck(LOWER), group().opacity(128)], [122, 82, 51, 255]);
    assert_gives([speck(LOWER), group().mode(b"norm")], UPPER);
    // The group fades as one picture, so the lower of its layers does not show through the upper.
    assert_gives([Layer::group("both", [speck(RED), speck(BLUE)]).opacity(128)], [0, 0, 255, 128]);
}

#[test]
fn a_mask_has_its_levels_its_level_outside_and_its_density() {
    let masked = |rest: &[u8]| {
        let bar = Layer::flat("bar", [0, 0, 3, 1], RED).mask([1, 0, 3, 1], &[128, 0], rest);
        as_saved(&Psd::new([3, 1], [bar])).iter().map(|pixel| pixel[3]).collect::<Vec<_>>()
    };
    assert_eq!([masked(&[255, 0]), masked(&[0, 0])], [[255, 128, 0], [0, 128, 0]]);
    assert_eq!([masked(&[0, 2]), masked(&[255, 16, 1, 51])], [[255; 3], [255, 230, 204]]);
}

#[test]
fn clipped_layers_take_the_shape_the_opacity_and_the_mode_of_their_base() {
    let over = || speck(UPPER).clipped();
    assert_gives([speck([204, 102, 51, 100]), over().mode(b"mul ")], [41, 61, 51, 100]);
    assert_gives([speck(RED).opacity(51), over()], [51, 153, 255, 51]);
    assert_gives([speck(RED).hidden(), over()], CLEAR);
    assert_gives([speck(LOWER), speck(RED).mode(b"mul "), over()], [41, 61, 51, 255]);
    assert_gives([speck(LOWER), speck(RED).mode(b"mul ").tag(b"clbl", &[0]), over()], UPPER);
}

#[test]
fn a_clipped_layer_can_be_drawn_without_its_base() {
    let layers =
        [Layer::flat("body", [0, 0, 1, 1], [9, 9, 9, 128]), Layer::flat("normal", [0, 0, 2, 1], BLUE).clipped()];
    let bytes = Psd::new([2, 1], layers).bytes();
    let document = Document::parse(&bytes).unwrap();
    let mut states = document.saved_states();
    states[0].visibility = Visibility::ShapeOnly;
    assert_eq!(on_canvas(&document.compose(&states).unwrap(), [2, 1]), [[0, 0, 255, 128], CLEAR]);
}

#[test]
fn a_picture_is_the_same_whatever_was_drawn_before() {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut blot = |name| {
        let ([x, y], color) =
            ([rng.i32(-20..120), rng.i32(-20..120)], [rng.u8(..), rng.u8(..), rng.u8(..), rng.u8(99..)]);
        let layer = Layer::flat(name, [x, y, x + rng.i32(9..90), y + rng.i32(9..90)], color)
            .mode([b"norm", b"mul "][rng.usize(..2)]);
        if rng.u8(..3) == 0 { layer.clipped() } else { layer }
    };
    let groups = [255, 99, 255].map(|opacity| Layer::group("group", ["a", "b", "c"].map(&mut blot)).opacity(opacity));
    let bytes =
        Psd::new([150, 150], groups.into_iter().flat_map(|group| [group, blot("d")]).collect::<Vec<_>>()).bytes();
    let (used, choices) = (
        Document::parse(&bytes).unwrap(),
        [Visibility::Drawn, Visibility::Drawn, Visibility::Hidden, Visibility::ShapeOnly],
    );
    for _ in 0..200 {
        let mut states = used.saved_states();
        states.iter_mut().for_each(|state| state.visibility = choices[rng.usize(..4)]);
        assert!(used.compose(&states).unwrap() == Document::parse(&bytes).unwrap().compose(&states).unwrap());
    }
}
