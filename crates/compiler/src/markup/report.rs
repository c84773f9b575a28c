//! What a user is told of marks that did not simply stay on their frames.

use super::{Markup, Strip};
use crate::names::a_few;

pub(super) fn followed(strip: &Strip, repainted: &[usize], shifted: &[usize]) -> Vec<String> {
    let cases = [
        (repainted, "repainted since they were marked up", "their marks are where they were"),
        (shifted, "on another canvas since they were marked up", "their marks have moved with the picture"),
    ];
    let notes = cases.into_iter().filter(|(frames, ..)| !frames.is_empty()).map(|(frames, change, outcome)| {
        let names = a_few(frames.iter().map(|&frame| &strip.names[frame]));
        format!("{change}: {names}; {outcome}, so check them in Marquetry Studio and save")
    });
    notes.collect()
}

impl Markup {
    /// All that a build says of the file.
    pub(crate) fn report(&self) -> impl Iterator<Item = String> {
        let unplaced = (!self.unplaced.is_empty()).then(|| {
            let names = a_few(&self.unplaced);
            format!(
                "the marks of {names} are kept but not applied, since no frame is sure to be theirs; \
                 place or discard them in Marquetry Studio"
            )
        });
        self.notes.iter().cloned().chain(unplaced).map(|note| format!("{}: {note}", self.path().display()))
    }
}
