//! Spends the effort: a quick first layout, then passes at several widths, then levelling of the best.

use rayon::prelude::*;

use super::board::Board;
use super::figure::{Figure, area_of};
use super::fill::{Taste, fill};
use super::k;
use super::level::level;
use super::page::Page;
use super::pour::pour;
use crate::rules::{Load, Rules};
use crate::{Effort, Size};

const HASTY: Taste = Taste { hand: 1, gravity: 700, lookback: 32 };

pub(super) fn search<'a>(figures: &'a [Figure], rules: &Rules, effort: Effort) -> Option<Vec<Page<'a>>> {
    let t = std::time::Instant::now();
    let fit = |figures: &[&'a Figure]| {
        let load = load_of(figures, area_of(figures), rules);
        let square = rules.width_for((load.area * 9 / 8).isqrt() as u32).max(rules.widths(&load, load.area, 1)[0]);
        let widths = [square.min(rules.largest.width), rules.largest.width];
        widths.into_iter().find_map(|width| pass(figures, width, rules, HASTY).0)
    };
    let mut pages = pour(figures, rules, HASTY, fit)?;
    if k(19, 0) > 0 {
        eprintln!("  fast {} {:?}", pages[0].size.area(), t.elapsed());
    }
    for level in [Effort::Good, Effort::Best].into_iter().filter(|&level| level <= effort) {
        let steps = budget(figures.len(), level) / pages.len().max(1) as u64;
        pages.par_iter_mut().for_each(|page| shrink(page, rules, steps, level as u64));
    }
    Some(pages)
}

fn budget(figures: usize, effort: Effort) -> u64 {
    let figures = figures as u64;
    let steps =
        (figures.saturating_pow(3).saturating_mul(1000)).min(k(14, 400) as u64 * 1_000_000).max(figures * 200_000);
    if effort == Effort::Best { 4 * steps } else { steps }
}

fn shrink(page: &mut Page, rules: &Rules, steps: u64, seed: u64) {
    let t = std::time::Instant::now();
    let figures = page.figures();
    let load = load_of(&figures, page.extent.area() * 19 / 20, rules);
    let count = k(15, 2) as usize;
    let mut widths = rules.widths(&load, page.size.area(), count * 3);
    widths = widths.into_iter().skip(1).take(count).collect();
    let taste = Taste { hand: k(16, 8) as usize, gravity: k(17, 700), lookback: 300 };
    let passes: Vec<_> = widths.par_iter().map(|&width| pass(&figures, width, rules, taste)).collect();
    if k(19, 0) > 0 {
        eprintln!(
            "  {:?} {:?}",
            passes
                .iter()
                .map(|p| (p.0.as_ref().map(|p| (p.size.width, p.size.area())), p.1 / 1000000))
                .collect::<Vec<_>>(),
            t.elapsed()
        );
    }
    let mut pages: Vec<Page> = passes.into_iter().filter_map(|(page, _)| page).chain([page.clone()]).collect();
    pages.sort_by_key(Page::cost);
    pages.truncate(2);
    let levelled = pages.par_iter().map(|page| level(page, rules, steps / 4, seed)).min_by_key(Page::cost);
    if let Some(best) = levelled {
        *page = best;
    }
    if k(19, 0) > 0 {
        eprintln!("  level {} {:?}", page.size.area(), t.elapsed());
    }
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
    figures.iter().fold(Load { area, ..Load::default() }, |load, figure| {
        let sizes = || figure.stencils.iter().map(|stencil| rules.frame(stencil.size()));
        let least = sizes().reduce(|a, b| Size::new(a.width.min(b.width), a.height.min(b.height)));
        Load {
            area,
            least: load.least.union(least.unwrap_or_default()),
            longest: sizes().fold(load.longest, Size::union),
        }
    })
}
