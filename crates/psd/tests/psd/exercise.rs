//! Calls everything that a file can steer. The tests and the fuzzer share it.

use marquetry_psd::{Document, Error, Visibility};

pub(crate) fn exercise(bytes: &[u8]) -> Result<(), Error> {
    let document = Document::parse(bytes)?;
    // A small file may still have a vast canvas, with two specks in opposite corners.
    if document.size().iter().any(|&side| side > 2048) {
        return Ok(());
    }
    let mut all_shown = document.saved_states();
    for (index, state) in all_shown.iter_mut().enumerate() {
        state.visibility = if index % 5 == 2 { Visibility::ShapeOnly } else { Visibility::Drawn };
        state.unsupported = None;
    }
    let of_comps = document.comps().iter().take(4).map(|comp| document.compose(&document.states_in(comp)));
    let results: Vec<_> = of_comps.chain([document.as_saved(), document.compose(&all_shown)]).collect();
    results.into_iter().try_for_each(|result| result.map(drop))
}
