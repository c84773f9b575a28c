use marquetry_psd::{Document, Error, Unsupported};

use crate::build::{Layer, Psd, Rgba, Setting, Setting::*};
use crate::reading::{CLEAR, RED, on_canvas};

/// The picture of each comp, which all apply this much.
fn pictures(layer: Layer, applies: i32) -> Vec<Result<Vec<Rgba>, Error>> {
    let bytes =
        Psd { comps: vec![("a", applies), ("b", applies), ("c", applies)], ..Psd::new([2, 1], [layer]) }.bytes();
    let document = Document::parse(&bytes).unwrap();
    assert!(document.comps().iter().map(|comp| &comp.name).eq(["a", "b", "c"]));
    document.comps().iter().map(|comp| Ok(on_canvas(&document.compose(&document.states_in(comp))?, [2, 1]))).collect()
}

fn speck() -> Layer {
    Layer::flat("speck", [0, 0, 1, 1], RED)
}

#[test]
fn an_entry_states_only_what_differs_from_the_one_before() {
    let drawn: Result<Vec<_>, _> =
        pictures(speck().hidden().in_comps(&[&[], &[("enab", Bool(false))], &[]]), 1).into_iter().collect();
    assert_eq!(drawn.unwrap(), [[RED, CLEAR], [CLEAR; 2], [CLEAR; 2]]);
}

#[test]
fn a_comp_applies_only_what_it_has_captured() {
    let faded = Object(vec![("Opct", Percent(20.0)), ("Md  ", Name("Mltp"))]);
    let layer = speck()
        .mask([0, 0, 1, 1], &[255], &[0, 0])
        .in_comps(&[&[("Ofst", Setting::point([1, 0])), ("blendOptions", faded)]]);
    let first = |applies| pictures(layer.clone(), applies).remove(0).unwrap();
    assert_eq!([1, 2, 4].map(first), [[RED, CLEAR], [CLEAR, RED], [[255, 0, 0, 51], CLEAR]]);
}

#[test]
fn a_comp_that_needs_pixels_which_the_file_lacks_is_refused() {
    let glow = Object(vec![("OrGl", Object(vec![("enab", Bool(true))]))]);
    let refusals =
        |entry| pictures(speck().in_comps(&[&[], &[entry]]), 7).into_iter().map(|it| it.err()?.unsupported());
    assert!(refusals(("Lefx", glow)).eq([None, Some(Unsupported::Effects), None]));
    let moved_mask = Object(vec![("Ofst", Setting::point([3, 0]))]);
    assert_eq!(refusals(("layerMask", moved_mask)).nth(1), Some(Some(Unsupported::ChangedByComp)));
}
