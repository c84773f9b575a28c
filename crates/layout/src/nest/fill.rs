//! The greedy pass: of the next few figures, the one that lies most snugly and highest is placed.

use super::board::{Berth, Board, FULL_CONTACT};
use super::figure::{Figure, Stencil, area_of};
use crate::Size;

/// The contact that it is worth to place a figure that is larger by one girth.
const BULK: i64 = FULL_CONTACT / 2;
/// The contact that a figure gains while a whole hand of others is placed.
const PATIENCE: i64 = FULL_CONTACT / 20;

/// A placed figure.
#[derive(Debug, Clone, Copy)]
pub(super) struct Placed<'a> {
    pub figure: &'a Figure,
    pub stencil: &'a Stencil,
    pub x: usize,
    pub y: usize,
}

impl Placed<'_> {
    /// The smallest page that the box lies in.
    pub(super) fn reach(&self) -> Size {
        let Size { width, height } = self.stencil.size();
        Size::new(self.x as u32 + width, self.y as u32 + height)
    }
}

/// How a pass chooses.
#[derive(Debug, Clone, Copy)]
pub(super) struct Taste {
    /// How many figures compete for each move.
    pub hand: usize,
    /// How many of a figure's stencils are tried.
    pub ways: usize,
    /// The contact that it is worth to place a figure as long as the rest of the page will be high.
    pub deadline: i64,
    /// The contact that it is worth to lie higher by one girth.
    pub gravity: i64,
    /// How much of the board above the recent moves is searched for holes, in words of cells.
    pub lookback: usize,
}

/// The berths of one stencil, kept up to date as others are placed.
struct Prospect<'a> {
    stencil: &'a Stencil,
    /// No berth lies higher. As the board only fills, it only moves down.
    top: usize,
    /// How far below `top` berths are of interest.
    slack: usize,
    berths: Vec<Berth>,
}

impl Prospect<'_> {
    fn survey(&mut self, board: &mut Board) {
        self.berths.clear();
        board.find(self.stencil, [0..usize::MAX, self.top..usize::MAX], self.slack, &mut self.berths);
        self.top = self.berths.iter().map(|berth| berth.y).min().unwrap_or(board.size.height as usize);
    }

    /// Looks again at the columns where `placed` may have spoilt berths or made new ones.
    fn update(&mut self, board: &mut Board, placed: &Placed) {
        let (size, reach, margin) = (self.stencil.size(), placed.reach(), board.gap + 2);
        let bottom = self.top + self.slack + 1;
        if placed.y > bottom + size.height as usize + margin || reach.height as usize + margin < self.top {
            return;
        }
        let columns = placed.x.saturating_sub(size.width as usize + margin)..reach.width as usize + margin;
        self.berths.retain(|berth| !columns.contains(&berth.x));
        board.find(self.stencil, [columns, self.top..bottom], self.slack, &mut self.berths);
        if self.berths.iter().all(|berth| berth.y > self.top + self.slack * 3 / 4) {
            self.survey(board);
        }
    }
}

/// A figure in the hand.
struct Candidate<'a> {
    figure: &'a Figure,
    prospects: Vec<Prospect<'a>>,
    /// The moves for which it was passed over.
    waited: i64,
}

impl<'a> Candidate<'a> {
    fn new(figure: &'a Figure, board: &mut Board, ways: usize, top: usize) -> Self {
        let slack = figure.girth + 1;
        let prospect = |stencil| Prospect { stencil, top, slack, berths: Vec::new() };
        let mut prospects: Vec<Prospect> = figure.stencils.iter().take(ways).map(prospect).collect();
        prospects.iter_mut().for_each(|prospect| prospect.survey(board));
        Self { figure, prospects, waited: 0 }
    }

    /// Its best move and the merit of that, with heights measured against `girth`. About `rows` are yet to fill.
    fn best(&self, taste: Taste, girth: i64, rows: i64) -> Option<(i64, Placed<'a>)> {
        // Large figures and awkward ones must not be left for last, when there are no small ones to go round them.
        let urgency = self.figure.girth as i64 * BULK / girth
            + self.waited * PATIENCE / taste.hand as i64
            + i64::from(self.figure.stencils[0].size().long_side()) * taste.deadline / rows;
        let moves = self.prospects.iter().flat_map(|&Prospect { stencil, ref berths, .. }| {
            berths.iter().map(move |&Berth { x, y, contact }| {
                let depth = (y + stencil.centre) as i64;
                ((contact + urgency) * girth - depth * taste.gravity, Placed { figure: self.figure, stencil, x, y })
            })
        });
        moves.max_by_key(|&(merit, _)| merit)
    }
}

/// Follows a move up at once but down slowly, since the next figure may fit a hole that this one did not.
fn follow(recent: usize, y: usize) -> usize {
    y.checked_sub(recent).map_or(y, |drop| recent + drop.div_ceil(24))
}

/// Places as many of `figures` as it can, in about their order. Stops early once more than
/// `misses` have found no place.
pub(super) fn fill<'a>(board: &mut Board, figures: &[&'a Figure], taste: Taste, mut misses: usize) -> Vec<Placed<'a>> {
    let (mut waiting, mut hand, mut done) = (figures.iter(), Vec::<Candidate>::new(), Vec::new());
    let mut unplaced = area_of(figures);
    // Holes are sought only so far above the recent moves, which keeps the time linear. Each time the figures have
    // become much smaller, the whole board is worth another look.
    let (mut recent, mut area) = (0_usize, u64::MAX);
    loop {
        for &figure in waiting.by_ref().take(taste.hand - hand.len()) {
            if figure.area < area / 3 * 2 {
                (recent, area) = (0, figure.area);
            }
            let level = figure.stencils[0].level;
            let top =
                recent.saturating_sub((taste.lookback / (board.size.width as usize).div_ceil(64 << level)) << level);
            hand.push(Candidate::new(figure, board, taste.ways, top));
        }
        let held = hand.len();
        hand.retain(|candidate| candidate.prospects.iter().any(|prospect| !prospect.berths.is_empty()));
        let Some(left) = misses.checked_sub(held - hand.len()).filter(|_| held > 0) else { return done };
        if left < misses {
            recent = follow(recent, board.size.height as usize);
        }
        misses = left;

        let girth = hand.first().map_or(1, |candidate| candidate.figure.girth as i64);
        let rows = (unplaced / u64::from(board.size.width)) as i64 + 1;
        let moves =
            hand.iter().enumerate().filter_map(|(index, candidate)| Some((index, candidate.best(taste, girth, rows)?)));
        let Some((index, (_, placed))) = moves.min_by_key(|&(_, (merit, _))| -merit) else { continue };
        hand.remove(index);
        board.stamp(placed.stencil, placed.x, placed.y as isize);
        for candidate in &mut hand {
            candidate.waited += 1;
            candidate.prospects.iter_mut().for_each(|prospect| prospect.update(board, &placed));
        }
        recent = follow(recent, placed.y);
        unplaced -= placed.figure.area;
        done.push(placed);
    }
}
