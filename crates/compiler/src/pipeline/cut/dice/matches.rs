//! Finds what a variant may copy from: earlier variants and itself, each through some transform.
//!
//! Each [anchor](super::anchors) votes for the places where it was seen before, and a chunk that was seen before votes
//! for all of its anchors at once.

use std::cmp::Reverse;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{anchors::Anchors, area::Area, transform::Transform, variant::Variant};
use crate::model::Orientation;

/// A set of matches is some bits of a `u32`.
pub(super) const MAX_MATCHES: usize = 30;
/// The variants just before, unshifted, are tried with no vote: a change may be too small to hold an anchor.
const NEIGHBOURS: usize = 6;
/// A guess is tried at so many pixels across and down.
const PROBES: i32 = 12;

/// Our pixel `p` may equal pixel `transform(p)` of `variant`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Match {
    pub(super) variant: usize,
    pub(super) transform: Transform,
}

/// Where a block or a chunk was seen, and the orientation in which it is known.
#[derive(Clone, Copy, PartialEq)]
struct Sighting {
    variant: usize,
    area: Area,
    orientation: Orientation,
}

/// The first sighting is where something is stored, and the latest is likeliest to share more round it.
type Sightings<K> = HashMap<K, [Sighting; 2]>;

/// The matches of each variant, the most promising first. `parents` has the earlier variant that each is most like.
pub(super) fn find(
    variants: &[Variant],
    parents: &[Option<usize>],
    anchors: &Anchors,
    may_turn: bool,
) -> Vec<Vec<Match>> {
    let (mut chunks, mut blocks) = (Sightings::default(), Sightings::default());
    let ballots = variants.iter().enumerate().map(|(index, &variant)| {
        let mut ballot = Ballot::default();
        for (square, chunk, anchors) in anchors.in_variant(variant) {
            let here = Sighting { variant: index, area: square, orientation: Orientation::default() };
            if !ballot.vote(chunks.entry(chunk).or_insert([here; 2]), here, anchors.len()) {
                for anchor in anchors {
                    let here = Sighting { variant: index, area: anchor.area(square), orientation: anchor.orientation };
                    ballot.vote(blocks.entry(anchor.hash).or_insert([here; 2]), here, 1);
                }
            }
        }
        ballot.elect()
    });
    let elected: Vec<Vec<Match>> = ballots.collect();

    let with_guesses = elected.into_par_iter().zip(parents).enumerate().map(|(index, (mut matches, parent))| {
        let unshifted = |variant| Match { variant, transform: Transform::default() };
        let whole = variants[index].area();
        let turns =
            Orientation::all().skip(1).filter(|it| may_turn && (it.turns % 2 == 0 || whole.width() == whole.height()));
        let symmetries = turns.map(|it| Match { variant: index, transform: Transform::between(whole, whole, it) });
        for guess in parent.iter().copied().chain((0..index).rev().take(NEIGHBOURS)).map(unshifted).chain(symmetries) {
            if matches.len() < MAX_MATCHES && !matches.contains(&guess) && is_plausible(variants, index, guess) {
                matches.push(guess);
            }
        }
        matches
    });
    with_guesses.collect()
}

#[derive(Default)]
struct Ballot {
    /// Each match, and the index of who voted for it.
    votes: Vec<(Match, usize)>,
    /// By voter.
    weights: Vec<usize>,
}

impl Ballot {
    /// Returns whether there was anything to vote for.
    fn vote(&mut self, [first, latest]: &mut [Sighting; 2], here: Sighting, weight: usize) -> bool {
        let is_known = *first != here;
        for there in [Some(*first), (latest != first).then_some(*latest)].into_iter().flatten().filter(|_| is_known) {
            let transform =
                Transform::between(here.area, there.area, here.orientation.then(there.orientation.inverse()));
            let is_backwards = there.variant == here.variant && !transform.leads_back(here.area);
            let transform = if is_backwards { transform.inverse() } else { transform };
            self.votes.push((Match { variant: there.variant, transform }, self.weights.len()));
        }
        self.weights.extend(is_known.then_some(weight));
        *latest = here;
        is_known
    }

    /// Takes matches by their votes, as long as they bring anchors that no match so far has.
    fn elect(mut self) -> Vec<Match> {
        self.votes.sort_unstable();
        let weight =
            |votes: &[(Match, usize)], weights: &[usize]| votes.iter().map(|&(_, it)| weights[it]).sum::<usize>();
        let mut candidates: Vec<_> = self.votes.chunk_by(|a, b| a.0 == b.0).collect();
        candidates.sort_by_cached_key(|votes| Reverse(weight(votes, &self.weights)));

        let mut matches = Vec::new();
        for votes in candidates {
            let needed = if votes[0].0.transform == Transform::default() { 1 } else { 3 };
            if weight(votes, &self.weights) >= needed && matches.len() < MAX_MATCHES - NEIGHBOURS {
                votes.iter().for_each(|&(_, voter)| self.weights[voter] = 0);
                matches.push(votes[0].0);
            }
        }
        matches
    }
}

/// Whether a fair share of the variant's visible pixels equal the match's.
fn is_plausible(variants: &[Variant], index: usize, guess: Match) -> bool {
    let (ours, theirs, whole) = (variants[index], variants[guess.variant], variants[index].area());
    let along = |start: i32, length: i32, probe: i32| start + (2 * probe + 1) * length / (2 * PROBES);
    let probes = (0..PROBES * PROBES)
        .map(|at| [along(whole.left, whole.width(), at % PROBES), along(whole.top, whole.height(), at / PROBES)]);
    let (mut visible, mut equal) = (0, 0);
    for (probe, own) in probes.map(|probe| (probe, ours.at(probe))).filter(|&(_, own)| own != 0) {
        visible += 1;
        equal += u32::from(own == theirs.at(guess.transform.point(probe)));
    }
    4 * equal >= visible.max(1)
}
