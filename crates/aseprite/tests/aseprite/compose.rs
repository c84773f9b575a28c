//! Which layers are drawn, in what order, and how they blend.

use marquetry_aseprite::{BlendMode, LayerKind};

use crate::build::*;

const HALF_RED: Rgba = [255, 0, 0, 128];

#[test]
fn every_blend_mode_gives_its_worked_value() {
    #[rustfmt::skip]
    let expected = [
        [124, 128, 131], [121, 92, 65], [187, 142, 133], [170, 115, 81], [124, 106, 67], [184, 128, 131],
        [198, 164, 144], [109, 71, 55], [133, 121, 123], [173, 111, 84], [169, 91, 112], [176, 119, 118],
        [127, 123, 123], [190, 104, 62], [122, 126, 128], [185, 108, 69], [199, 164, 144], [169, 69, 49],
        [204, 128, 70],
    ];
    for (mode, [r, g, b]) in (0..).zip(expected) {
        let top = Layer { mode, opacity: 200, ..IMAGE }.chunk();
        let chunks = [IMAGE.chunk(), top, cel(0).dot([200, 100, 50, 180]), cel(1).dot([40, 160, 220, 128])];
        assert_eq!(Sprite::new(1, 1).frame(chunks).picture(0), [[r, g, b, 209]], "mode {mode}");
    }
}

#[test]
fn the_opacities_of_cel_and_layer_multiply() {
    let chunks = [Layer { opacity: 128, ..IMAGE }.chunk(), Cel { opacity: 128, ..cel(0) }.dot(RED)];
    assert_eq!(Sprite::new(1, 1).frame(chunks).picture(0), [[255, 0, 0, 64]]);
}

#[test]
fn very_old_files_have_no_layer_opacity() {
    let sprite = Sprite { flags: 0, ..Sprite::new(1, 1) };
    assert_eq!(sprite.frame([Layer { opacity: 0, ..IMAGE }.chunk(), cel(0).dot(RED)]).picture(0), [RED]);
}

#[test]
fn a_cel_is_clipped_on_the_canvas_but_whole_by_itself() {
    let pixels = [RED, GREEN, BLUE, HALF_RED];
    let at = |at| Cel { at, ..cel(0) }.image(2, &pixels);
    let sprite = Sprite::new(1, 1).frame([IMAGE.chunk(), at([-1, -1])]).frame([at([0, 0])]).frame([at([-2, 32767])]);
    assert_eq!([0, 1, 2].map(|frame| sprite.picture(frame)), [[HALF_RED], [RED], [CLEAR]]);

    let whole = sprite.parse().cel_pixels(2, 0).unwrap().unwrap();
    assert_eq!((whole.width, whole.height, &whole.rgba[..]), (2, 2, pixels.as_flattened()));
}

#[test]
fn a_cel_by_itself_ignores_opacity() {
    let chunks = [Layer { opacity: 0, ..IMAGE }.chunk(), Cel { opacity: 3, ..cel(0) }.dot(RED)];
    assert_eq!(Sprite::new(1, 1).frame(chunks).parse().cel_pixels(0, 0).unwrap().unwrap().rgba, RED);
}

#[test]
fn hidden_groups_and_reference_layers_are_not_shown_but_can_be_chosen() {
    let layers = [Layer { flags: 0, ..GROUP }, CHILD, Layer { flags: 65, ..IMAGE }, IMAGE];
    let sprite = Sprite::new(1, 1).frame(layers.map(Layer::chunk)).frame([cel(1).dot(RED), cel(2).dot(GREEN)]);
    let document = sprite.parse();
    assert_eq!([0, 1, 2, 3, 4].map(|layer| document.is_shown(layer)), [false, false, false, true, false]);
    assert_eq!(sprite.picture(1), [CLEAR]);
    assert_eq!(document.compose(1, |layer| layer == 1).unwrap().rgba, RED);
    assert_eq!(document.compose(1, |_| true).unwrap().rgba, GREEN);
}

#[test]
fn a_parent_is_the_nearest_earlier_layer_of_smaller_depth() {
    let layers = [GROUP, Layer { depth: 2, ..GROUP }, Layer { depth: 5, ..IMAGE }, CHILD, IMAGE];
    let document = Sprite::new(1, 1).frame(layers.map(Layer::chunk)).parse();
    let parents: Vec<_> = document.layers().iter().map(|layer| layer.parent).collect();
    assert_eq!(parents, [None, Some(0), Some(1), Some(0), None]);
}

#[test]
fn a_layer_of_unknown_kind_keeps_its_index() {
    let chunks = [Layer { kind: 9, ..IMAGE }.chunk(), IMAGE.chunk(), cel(0).body(9, pad(3)), cel(1).dot(RED)];
    let sprite = Sprite::new(1, 1).frame(chunks);
    assert_eq!(sprite.parse().layers()[0].kind, LayerKind::Unknown);
    assert_eq!(sprite.picture(0), [RED]);
}

#[test]
fn z_indices_count_every_layer_and_break_ties() {
    let top = |z| {
        let layers = [IMAGE, Layer { flags: 0, ..GROUP }, IMAGE].map(Layer::chunk);
        Sprite::new(1, 1).frame(layers).frame([Cel { z, ..cel(0) }.dot(RED), cel(2).dot(GREEN)]).picture(1)[0]
    };
    assert_eq!([1, 2, 3].map(top), [GREEN, RED, RED]);
}

#[test]
fn the_background_is_normal_opaque_and_beneath_everything() {
    let layers = [Layer { mode: 10, opacity: 0, ..BACKGROUND }, IMAGE].map(Layer::chunk);
    let sprite = Sprite::new(2, 1).frame(layers).frame([cel(0).image(2, &[BLUE; 2]), Cel { z: -9, ..cel(1) }.dot(RED)]);
    assert_eq!(sprite.picture(1), [RED, BLUE]);
    assert_eq!(sprite.parse().layers()[0].blend_mode, BlendMode::Normal);
}

#[test]
fn groups_fade_as_a_whole_only_if_the_header_says_so() {
    let layers = [Layer { opacity: 128, ..GROUP }, CHILD, CHILD].map(Layer::chunk);
    let sprite = Sprite::new(1, 1).frame(layers).frame([cel(1).dot(GREEN), cel(2).dot(RED)]);
    assert_eq!(sprite.picture(1), [RED]);
    assert_eq!(sprite.with_blending_groups().picture(1), [HALF_RED]);
}

#[test]
fn a_blending_group_confines_blend_modes_and_z_indices() {
    let layers = [IMAGE, GROUP, Layer { depth: 1, ..GROUP }, Layer { depth: 2, mode: 16, ..IMAGE }].map(Layer::chunk);
    let frame = |z| [cel(0).dot(BLUE), Cel { z, ..cel(3) }.dot(RED)];
    let sprite = Sprite::new(1, 1).frame(layers).frame(frame(0)).frame(frame(-9));
    assert_eq!([1, 2].map(|frame| sprite.picture(frame)), [[[255, 0, 255, 255]], [BLUE]]);
    let sprite = sprite.with_blending_groups();
    assert_eq!([1, 2].map(|frame| sprite.picture(frame)), [[RED], [RED]]);
}

#[test]
fn beside_a_blending_group_z_indices_count_siblings() {
    let layers = [IMAGE, GROUP, CHILD, CHILD, IMAGE].map(Layer::chunk);
    let sprite = Sprite::new(1, 1).frame(layers).frame([Cel { z: 2, ..cel(0) }.dot(RED), cel(4).dot(GREEN)]);
    assert_eq!(sprite.picture(1), [GREEN]);
    assert_eq!(sprite.with_blending_groups().picture(1), [RED]);
}

#[test]
fn a_link_has_its_own_position_and_opacity() {
    let moved = Cel { at: [1, 0], opacity: 128, ..cel(0) }.link(0);
    let sprite = Sprite::new(2, 1).frame([IMAGE.chunk(), cel(0).dot(RED)]).frame([moved]).frame([cel(0).link(1)]);
    assert_eq!([1, 2].map(|frame| sprite.picture(frame)), [[CLEAR, HALF_RED], [RED, CLEAR]]);
}

#[test]
fn empty_cels_and_links_to_nothing_are_absent() {
    let sprite = Sprite::new(1, 1).frame([IMAGE.chunk(), cel(0).raw([0, 5], &[])]);
    let document = sprite.frame([cel(0).link(0)]).frame([cel(0).link(2)]).frame([cel(0).link(999)]).parse();
    for frame in 0..5 {
        assert!(document.cel(frame, 0).is_none());
        assert_eq!(document.cel_pixels(frame, 0).unwrap(), None);
    }
}

#[test]
fn chunks_may_come_in_any_order_and_be_unknown() {
    let chunks = [cel(1).dot(GREEN), chunk(0x7777, pad(5)), cel(0).dot(RED), IMAGE.chunk(), IMAGE.chunk()];
    assert_eq!(Sprite::new(1, 1).frame(chunks).picture(0), [GREEN]);
}

#[test]
fn threads_can_share_a_document() {
    let document = Sprite::new(1, 1).frame([IMAGE.chunk(), cel(0).dot(RED)]).frame([cel(0).link(0)]).parse();
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(document.compose(0, |_| true).unwrap().rgba, RED));
        scope.spawn(|| assert_eq!(document.compose(1, |_| true).unwrap().rgba, RED));
    });
}
