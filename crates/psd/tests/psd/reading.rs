//! Each way of storing pixels, the tree of layers, and which picture is the saved one.

use marquetry_psd::{Document, Pixels, Unsupported};

use crate::build::{Layer, Psd, Rgba};

pub(crate) const RED: Rgba = [255, 0, 0, 255];
pub(crate) const BLUE: Rgba = [0, 0, 255, 255];
pub(crate) const CLEAR: Rgba = [0; 4];

/// The pixels of the whole canvas, row by row.
pub(crate) fn on_canvas(Pixels { bounds, rgba }: &Pixels, [width, height]: [u32; 2]) -> Vec<Rgba> {
    let pixel = |at: u32| {
        let [x, y] = [(at % width) as i32 - bounds.left, (at / width) as i32 - bounds.top].map(|it| it as u32);
        let is_inside = x < bounds.width() && y < bounds.height();
        if is_inside { rgba.as_chunks().0[(y * bounds.width() + x) as usize] } else { CLEAR }
    };
    (0..width * height).map(pixel).collect()
}

#[track_caller]
pub(crate) fn as_saved(file: &Psd) -> Vec<Rgba> {
    on_canvas(&Document::parse(&file.bytes()).unwrap().as_saved().unwrap(), file.size)
}

#[test]
fn every_version_depth_and_compression_gives_the_same_pixels() {
    let pixels = vec![[200, 3, 9, 255], [200, 250, 9, 255], [0, 1, 2, 77], [8, 7, 6, 5], RED, BLUE];
    let layer = Layer::painted("a", [-1, 0, 2, 2], pixels.clone());
    for (is_psb, depth, compression) in (0..16).map(|it| (it & 1 == 1, 8 << (it >> 1 & 1), it >> 2)) {
        let file = Psd { is_psb, depth, compression, ..Psd::new([2, 2], [layer.clone()]) };
        assert_eq!(as_saved(&file), [1, 2, 4, 5].map(|at| pixels[at]), "{is_psb} {depth} {compression}");
        let flattened = Psd { layers: Vec::new(), merged: ([9, 8, 7, 255], None), ..file.clone() };
        assert_eq!(as_saved(&flattened), [[9, 8, 7, 255]; 4]);
        assert_eq!(as_saved(&Psd { mode: 1, ..file })[..2], [[200, 200, 200, 255], [0, 0, 0, 77]]);
    }
}

#[test]
fn an_indexed_file_has_its_palette_and_its_transparent_index() {
    let palette: Vec<u8> = (0..768).map(|at| (at % 256 * (at / 256 + 1)) as u8).collect();
    let of_index = |index| {
        as_saved(&Psd { mode: 2, palette: palette.clone(), merged: ([index; 4], None), ..Psd::new([1, 1], []) })
    };
    assert_eq!([of_index(5)[0], of_index(7)[0]], [[5, 10, 15, 255], [7, 14, 21, 0]]);
}

#[test]
fn groups_come_before_their_layers_and_names_are_unicode() {
    let speck = |name| Layer::flat(name, [0, 0, 1, 1], RED);
    let face = Layer::group("顔", [Layer::group("empty", []), speck("*目 😀")]);
    let bytes = Psd::new([1, 1], [speck("body"), face, speck("hat")]).bytes();
    let document = Document::parse(&bytes).unwrap();
    let layers: Vec<_> = document.layers().iter().map(|it| (it.name.as_str(), it.parent, it.is_group)).collect();
    let wanted = [
        ("body", None, false),
        ("顔", None, true),
        ("empty", Some(1), true),
        ("*目 😀", Some(1), false),
        ("hat", None, false),
    ];
    assert_eq!(layers, wanted);
}

#[test]
fn the_merged_image_is_the_saved_picture_only_if_it_is_real() {
    let file = |merged| Psd { merged, ..Psd::new([1, 1], [Layer::flat("a", [0, 0, 1, 1], RED)]) };
    // Half of blue over white.
    assert_eq!(as_saved(&file(([127, 127, 255, 128], Some(true)))), [[0, 0, 255, 128]]);
    assert_eq!([as_saved(&file((BLUE, Some(false)))), as_saved(&file((BLUE, None)))], [[RED]; 2]);
}

#[test]
fn what_cannot_be_composed_is_refused_by_name_unless_it_is_not_drawn() {
    let plain = || Layer::flat("trim", [0, 0, 1, 1], RED);
    let feather = [&[255, 16, 2][..], &2.5_f64.to_be_bytes()].concat();
    for (layer, feature) in [
        (plain().with_stroke(true), Unsupported::Effects),
        (Layer::flat("trim", [0; 4], RED).tag(b"curv", &[]), Unsupported::Adjustment),
        (Layer::flat("trim", [0; 4], RED).tag(b"SoCo", &[]), Unsupported::NoPixels),
        (plain().tag(b"vmsk", &[0; 8 + 4 * 26]), Unsupported::VectorMask),
        (plain().mask([0, 0, 1, 1], &[255], &feather), Unsupported::Feather),
        (plain().mode(b"diss"), Unsupported::BlendMode),
        (plain().tag(b"knko", &[1]), Unsupported::AdvancedBlending),
        (Layer::group("trim", [plain()]).tag(b"artb", &[]), Unsupported::Artboard),
    ] {
        let file = |group: Layer| Psd::new([1, 1], [Layer::flat("body", [0, 0, 1, 1], BLUE), group]);
        let hat = Layer::group("hat", [layer]);
        let error = Document::parse(&file(hat.clone()).bytes()).unwrap().as_saved().unwrap_err();
        assert!(
            error.unsupported() == Some(feature) && error.to_string().starts_with("the layer \"hat/trim\": "),
            "{error}"
        );
        assert_eq!(as_saved(&file(hat.clone().hidden())), [BLUE]);
        assert_eq!(as_saved(&Psd { merged: ([1, 2, 3, 255], Some(true)), ..file(hat) }), [[1, 2, 3, 255]]);
    }
    assert_eq!(as_saved(&Psd::new([1, 1], [plain().with_stroke(false)])), [RED]);
}
