//! Successive halving: many climbers start on different pages and orders, and the steps go to those that do best.
//!
//! Climbers learn of each other's results only between rounds, so the threads' timing cannot matter.

use rayon::prelude::*;

use super::climber::Climber;
use super::ranking::Catalog;
use super::widths;
use crate::Size;
use crate::rules::{Load, Rules};
use crate::sheet::{Part, Sheet, load_of};

/// With more kinds of parts than this, a pass is too slow for a search to beat a sweep.
const MAX_KINDS: u64 = 2048;

/// Roughly the most bytes that the climbers of one race hold together.
const MEMORY: u64 = 12 << 20;

/// How many steps a race may take, and the seed of its random choices.
#[derive(Debug, Clone, Copy)]
pub(super) struct Budget {
    pub steps: u64,
    pub seed: u64,
}

impl Budget {
    pub(super) fn divided_by(self, count: usize) -> Self {
        Self { steps: self.steps / count.max(1) as u64, ..self }
    }

    /// How many climbers the steps are best spread over, if they allow a search at all.
    fn field(self, parts: &[Part], load: &Load) -> Option<usize> {
        let (count, kinds) = (parts.len() as u64, parts.chunk_by(Part::is_like).count() as u64);
        let longest = u64::from(load.longest.long_side());
        let passes = self.steps.saturating_sub(longest / 4) / (count * (10 + kinds / 64) + 32);
        let bytes = 128 * count + longest.min(2 * kinds) * kinds / 2;
        (kinds <= MAX_KINDS && passes >= 8).then(|| (2 * passes.isqrt()).min(MEMORY / bytes).clamp(2, 256) as usize)
    }

    fn climber<'a>(self, catalog: &'a Catalog<'a>, index: usize) -> Climber<'a> {
        Climber::new(catalog, self.seed << 16 | index as u64)
    }
}

fn rounds(field: usize) -> usize {
    field.next_power_of_two().ilog2() as usize
}

/// A climber that keeps to one page width.
struct Runner<'a> {
    climber: Climber<'a>,
    width: u32,
    /// The page that it is trying to fill, while there is one that could beat the best.
    page: Option<Size>,
}

impl Runner<'_> {
    /// Tries for a page of less than `area`, and for a smaller one after each success.
    fn run(&mut self, mut area: u64, steps: u64, load: &Load, rules: &Rules) -> Option<Sheet> {
        let limit = self.climber.spent() + steps;
        let mut found: Option<Sheet> = None;
        while self.climber.spent() < limit {
            let last = std::mem::replace(&mut self.page, rules.page_below(self.width, area, load));
            let Some(page) = self.page else { break };
            if last != self.page {
                self.climber.aim(rules.frame(page));
            }
            self.climber.climb(limit);
            if self.climber.unplaced() == 0 {
                let sheet = Sheet::around(self.climber.spots(), rules);
                area = sheet.page.area().min(page.area());
                found = found.into_iter().chain([sheet]).min_by_key(Sheet::cost);
            }
        }
        found
    }

    /// The area that the runner would need if what is left over cost no more than its own.
    fn promise(&self) -> Option<u64> {
        self.page.map(|page| page.area() + self.climber.unplaced())
    }
}

/// Looks for a smaller page for the parts on `sheet`.
pub(super) fn shrink(sheet: &mut Sheet, rules: &Rules, budget: Budget) {
    let parts = sheet.parts();
    let load = load_of(&parts);
    let Some(field) = budget.field(&parts, &load) else { return };
    let mut widths = vec![sheet.page.width];
    widths.extend(widths::promising(&parts, &load, rules, sheet.page.area(), field));
    widths.retain(|&width| rules.page_below(width, sheet.page.area(), &load).is_some());

    // Where there are climbers to spare, every other one at a width fills its page in columns.
    let catalogs = [false, true].map(|transposed| Catalog::new(&parts, transposed));
    let runner = |(index, &width): (usize, &u32)| Runner {
        climber: budget.climber(&catalogs[index / widths.len() % 2], index),
        width,
        page: None,
    };
    let mut runners: Vec<Runner> =
        widths.iter().cycle().take(field.max(widths.len())).enumerate().map(runner).collect();

    for _ in 0..rounds(field) {
        let (area, steps) = (sheet.page.area(), budget.divided_by(rounds(field) * runners.len()).steps);
        let run = |runner: &mut Runner| runner.run(area, steps, &load, rules);
        sheet.keep_better(runners.par_iter_mut().with_max_len(1).filter_map(run).min_by_key(Sheet::cost));

        let survivors = runners.len().div_ceil(2).max(2);
        runners.retain(|runner| rules.page_below(runner.width, sheet.page.area(), &load).is_some());
        runners.sort_by_key(Runner::promise);
        runners.truncate(survivors);
    }
}

/// Puts as much of `parts` as it can on the largest page, if the budget allows a search.
pub(super) fn fill(parts: &[Part], rules: &Rules, budget: Budget) -> Option<Sheet> {
    let field = budget.field(parts, &load_of(parts))?.min(32);
    let catalogs = [false, true].map(|transposed| Catalog::new(parts, transposed));
    let mut climbers: Vec<Climber> = (0..field).map(|index| budget.climber(&catalogs[index % 2], index)).collect();
    climbers.iter_mut().for_each(|climber| climber.aim(rules.largest_frame()));
    for _ in 0..rounds(field) {
        climbers.sort_by_key(Climber::unplaced);
        if climbers[0].unplaced() == 0 {
            break;
        }
        let steps = budget.divided_by(rounds(field) * climbers.len()).steps;
        climbers.par_iter_mut().with_max_len(1).for_each(|climber| climber.climb(climber.spent() + steps));
        climbers.sort_by_key(Climber::unplaced);
        climbers.truncate(climbers.len().div_ceil(2));
    }
    Some(Sheet::around(climbers[0].spots(), rules))
}
