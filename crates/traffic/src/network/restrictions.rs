//! The turns that a map forbids.

use foldhash::HashMap;

use crate::{JunctionId, Turn};

/// Each is a run of turns, and is listed under its first.
#[derive(Default)]
pub(crate) struct Restrictions(HashMap<Turn, Vec<Vec<Turn>>>);

impl Restrictions {
    /// `is_kept` says whether a junction is still there. Where two roads have been joined there is no turn to take.
    pub(super) fn new(runs: &[Vec<Turn>], is_kept: impl Fn(JunctionId) -> bool) -> Self {
        let mut by_first: HashMap<Turn, Vec<Vec<Turn>>> = HashMap::default();
        for run in runs.iter().filter(|run| run.iter().all(|turn| is_kept(turn.at) || turn.from != turn.to)) {
            let run: Vec<Turn> = run.iter().copied().filter(|turn| is_kept(turn.at)).collect();
            if let Some(&first) = run.first() {
                by_first.entry(first).or_default().push(run);
            }
        }
        Self(by_first)
    }

    /// Whether any of them lies within these turns, which follow each other.
    pub(super) fn forbid(&self, turns: &[Turn]) -> bool {
        let starting_at = |at: usize| self.0.get(&turns[at]).into_iter().flatten();
        (0..turns.len()).any(|at| starting_at(at).any(|run| turns[at..].starts_with(run)))
    }

    /// Whether any of them starts among these turns.
    pub(super) fn start_among(&self, turns: &[Turn]) -> bool {
        turns.iter().any(|turn| self.0.contains_key(turn))
    }
}
