//! Spends the effort: a quick first layout, then passes at several widths, then levelling of the best.

use fastrand::Rng;
use rayon::prelude::*;

use super::board::Board;
use super::figure::{Figure, area_of};
use super::fill::{Taste, fill};
use super::level::levelled;
use super::meter::Meter;
use super::page::Page;
use super::pour::pour;
use crate::rules::{Load, Rules};
use crate::{Effort, Size};

const HASTY: Taste = Taste { hand: 1, ways: 2, gravity: 700, deadline: 0, lookback: 200 };
const CAREFUL: Taste = Taste { hand: 10, ways: 8, gravity: 600, deadline: 300, lookback: 2000 };
const FUSSY: Taste = Taste { hand: 24, ..CAREFUL };

/// The steps of [`Effort::Good`], unless a single round of passes takes more.
const GOOD_STEPS: u64 = 500_000_000;
/// [`Effort::Best`] spends as many again up to so often, and stops after a round that saves under one part in so many.
const BEST_ROUNDS: u64 = 6;
const LEAST_GAIN: u64 = 1000;
/// Beyond this many figures, each gets less care.
const CROWD: usize = 2000;
/// Large figures are slow to try, so each so many texels count as a figure of that crowd.
const TEXELS_A_FIGURE: u64 = 3000;
/// With more figures than this, the few passes are better spent on squarish pages than spread over long ones too.
const FEW_FIGURES: usize = 32;
/// How many passes or levellings run side by side. It is fixed, since the threads must not change the result.
const LANES: usize = 2;

/// The pages, unless a group fits on none. Each effort starts from the result of the one below it.
pub(super) fn search<'a>(
    figures: &'a [Figure],
    rules: &Rules,
    effort: Effort,
    on_percent: &(dyn Fn() + Sync),
) -> Option<Vec<Page<'a>>> {
    let mut pages = pour(figures, rules, HASTY, |figures| fit(figures, rules))?;
    // A handful of figures has few layouts, and needs few steps to see them all.
    let steps = (figures.len() as u64).saturating_pow(3).saturating_mul(500).min(GOOD_STEPS);
    let texels: u64 = figures.iter().map(|figure| figure.area).sum();
    let crowd = CROWD.max(figures.len()).max((texels / TEXELS_A_FIGURE) as usize);

    let rounds = match effort {
        Effort::Fast => 0,
        Effort::Good => 1,
        Effort::Best => 1 + BEST_ROUNDS,
    };
    let (meter, area) =
        (&Meter::new(rounds * steps, on_percent), |pages: &[Page]| pages.iter().map(|it| it.size.area()).sum::<u64>());
    for round in 0..rounds {
        let (taste, before) = (if round == 0 { CAREFUL } else { FUSSY }, area(&pages));
        let thinned = |full: usize| (full * CROWD / crowd).max(full / 4);
        let taste = Taste { hand: thinned(taste.hand), lookback: thinned(taste.lookback), ..taste };
        if pages.len() > 1 && round < 2 {
            let anew = pour(figures, rules, taste, |figures| fit(figures, rules));
            pages = anew.filter(|anew| area(anew) < area(&pages)).unwrap_or(pages);
        }
        // The other pages are full, so that their width is settled.
        let (last, full) = pages.split_last_mut()?;
        let (share, seed) = (steps / (full.len() as u64 + 1), round + 1);
        rayon::join(
            || full.par_iter_mut().for_each(|page| *page = levelled(page, rules, share / 4, seed, meter)),
            || shrink(last, rules, taste, share, Rng::with_seed(seed), meter),
        );
        if round > 0 && before.saturating_sub(area(&pages)) * LEAST_GAIN < before {
            break;
        }
    }
    Some(pages)
}

/// A hasty pass on a page that is about square, or else on the widest.
fn fit<'a>(figures: &[&'a Figure], rules: &Rules) -> Option<Page<'a>> {
    let load = load_of(figures, area_of(figures) * 4 / 3, rules);
    let square = rules.width_for(load.area.isqrt() as u32).max(rules.widths(&load, load.area, 1)[0]);
    let mut widths = vec![square.min(rules.largest.width), rules.largest.width];
    widths.dedup();
    widths.into_iter().find_map(|width| pass(figures, width, rules, HASTY).0)
}

/// Makes rounds of passes with up to two thirds of `steps`, and levels the best pages with the rest.
fn shrink(page: &mut Page, rules: &Rules, taste: Taste, steps: u64, mut rng: Rng, meter: &Meter) {
    let (figures, mut best, mut spent) = (page.figures(), vec![page.clone()], 0);
    loop {
        let load = load_of(&figures, best[0].extent.area() * 49 / 50, rules);
        let mut widths = rules.widths(&load, best[0].size.area(), 64);
        // A narrow page has less of a ragged edge.
        widths.truncate((widths.len() / 2).max(8));
        rng.shuffle(&mut widths);
        let vary = |&width| (width, Taste { gravity: taste.gravity * rng.i64(60..160) / 100, ..taste });
        let plans: Vec<(u32, Taste)> = widths.iter().cycle().take(LANES).map(vary).collect();

        let passes: Vec<_> = plans.par_iter().map(|&(width, taste)| pass(&figures, width, rules, taste)).collect();
        let round: u64 = passes.iter().map(|&(_, steps)| steps + 1000).sum();
        best.extend(passes.into_iter().filter_map(|(page, _)| page));
        best.sort_by_key(Page::cost);
        best.truncate(LANES);
        spent += round;
        meter.spend(round);
        if spent + round > steps * 2 / 3 {
            break;
        }
    }
    let (share, seed) = (steps.saturating_sub(spent).max(steps / 4) / LANES as u64, rng.u64(..));
    best.par_iter_mut().for_each(|page| *page = levelled(page, rules, share, seed, meter));
    best.sort_by_key(Page::cost);
    *page = best.swap_remove(0);
}

/// All of `figures` on one page of at most this width, if they fit, and the steps that it took.
fn pass<'a>(figures: &[&'a Figure], width: u32, rules: &Rules, taste: Taste) -> (Option<Page<'a>>, u64) {
    // Rows of boxes would need no more than this.
    let boxes = || figures.iter().map(|figure| rules.frame(figure.stencils[0].size()));
    let longest = boxes().map(Size::long_side).max().unwrap_or(0);
    let height = 2 * boxes().map(Size::area).sum::<u64>() / u64::from(width) + u64::from(longest);
    let mut board = Board::new(Size::new(width, height.min(rules.largest.height.into()) as u32), rules.gap);
    let placed = fill(&mut board, figures, taste, 0);
    ((placed.len() == figures.len()).then(|| Page::around(placed, rules)), board.steps)
}

fn load_of(figures: &[&Figure], area: u64, rules: &Rules) -> Load {
    let is_fine_grained = figures.len() > FEW_FIGURES;
    figures.iter().fold(Load { area, is_fine_grained, ..Load::default() }, |load, figure| {
        let sizes = || figure.stencils.iter().map(|stencil| rules.frame(stencil.size()));
        let least = sizes().reduce(|a, b| Size::new(a.width.min(b.width), a.height.min(b.height)));
        Load {
            least: load.least.union(least.unwrap_or_default()),
            longest: sizes().fold(load.longest, Size::union),
            ..load
        }
    })
}
