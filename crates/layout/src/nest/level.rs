//! Levels the ragged lower edge of a page, by taking figures out and putting them back in another way.

use fastrand::Rng;

use super::board::Board;
use super::fill::{Placed, Taste, fill};
use super::meter::Meter;
use super::page::Page;
use crate::Size;
use crate::rules::Rules;

/// Lowers the page's height for as long as `steps` last.
pub(super) fn levelled<'a>(page: &Page<'a>, rules: &Rules, steps: u64, seed: u64, meter: &Meter) -> Page<'a> {
    let (mut rng, mut best) = (Rng::with_seed(seed), page.clone());
    let (mut placed, mut spent) = (page.placed.clone(), 0);
    while spent < steps {
        let taken = rework(&mut placed, page.extent.width, rules, &mut rng);
        spent += taken;
        meter.spend(taken);
        let page = Page::around(placed.clone(), rules);
        if page.cost() < best.cost() {
            best = page;
        }
    }
    best
}

/// How badly figures hang below `line`. The lowest count most, but all make room for them by moving up.
fn overhang(placed: &[Placed], line: u32) -> u128 {
    let hang =
        |placed: &Placed| u128::from(placed.reach().height.saturating_sub(line)).pow(3) * placed.figure.girth as u128;
    placed.iter().map(hang).sum()
}

/// Makes one attempt, keeps it unless it is worse, and returns the steps that it took.
fn rework(placed: &mut Vec<Placed>, width: u32, rules: &Rules, rng: &mut Rng) -> u64 {
    let Some(&lowest) = placed.iter().max_by_key(|placed| placed.reach().height) else { return 1 };
    let (height, girth) = (lowest.reach().height, lowest.figure.girth as u32);

    // The lowest figure goes, and so do those round one or two points near the edge.
    let depth = 2 * girth;
    let mut ruined = vec![lowest];
    let mut kept: Vec<Placed> =
        placed.iter().copied().filter(|other| other.figure.rank != lowest.figure.rank).collect();
    for site in 0..rng.u32(1..=2) {
        let x = if site == 0 && rng.bool() { lowest.x as u32 + girth / 2 } else { rng.u32(..width) };
        let (half, y) = (rng.u32(..=girth), height.saturating_sub(rng.u32(..=depth)));
        let inside = |placed: &mut Placed| {
            placed.reach().height > y && placed.reach().width + half > x && placed.x as u32 <= x + half
        };
        ruined.extend(kept.extract_if(.., inside));
    }

    // Only the band that may be filled is drawn.
    let top = ruined.iter().map(|placed| placed.y).min().unwrap_or(0).saturating_sub(girth as usize);
    let mut board = Board::new(Size::new(width, height - top as u32), rules.gap);
    for other in kept.iter().filter(|other| (other.reach().height + rules.gap) as usize > top) {
        board.stamp(other.stencil, other.x, other.y as isize - top as isize);
    }
    let mut figures: Vec<_> = ruined.iter().map(|placed| placed.figure).collect();
    figures.sort_by_cached_key(|figure| std::cmp::Reverse(figure.area * rng.u64(100..300)));
    let taste = Taste { hand: rng.usize(1..=2), gravity: rng.i64(300..1500), ways: 8, deadline: 0, lookback: 2000 };
    let mut new = fill(&mut board, &figures, taste, 0);
    new.iter_mut().for_each(|placed| placed.y += top);

    let line = height.saturating_sub(girth);
    if new.len() == ruined.len() && overhang(&new, line) <= overhang(&ruined, line) {
        kept.extend(new);
        *placed = kept;
    }
    board.steps + 16 * placed.len() as u64
}
