//! Shares figures out among pages and keeps groups together.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::board::Board;
use super::figure::{Figure, area_of};
use super::fill::{Taste, fill};
use super::page::Page;
use crate::rules::Rules;

/// Fills page after page of the largest size, unless some group fits none.
///
/// `fit` puts figures on one page of a size that suits them, if it can.
pub(super) fn pour<'a>(
    figures: &'a [Figure],
    rules: &Rules,
    taste: Taste,
    fit: impl Fn(&[&'a Figure]) -> Option<Page<'a>>,
) -> Option<Vec<Page<'a>>> {
    let capacity = rules.largest.area();
    let (mut waiting, mut pages) = (units(figures), Vec::new());
    while !waiting.is_empty() {
        // A page is offered more large units than it holds, and some small ones for the holes.
        let mut batch = take(capacity * 3 / 2, || waiting.pop_front());
        let large = batch.len();
        batch.extend(take(capacity / 4, || waiting.pop_back()).into_iter().rev());
        let offered = batch.concat();
        if waiting.is_empty() && area_of(&offered) <= capacity {
            let mut ranked = offered.clone();
            ranked.sort_unstable_by_key(|figure| figure.rank);
            if let Some(page) = fit(&ranked) {
                pages.push(page);
                break;
            }
        }

        let mut placed = fill(&mut Board::new(rules.largest, rules.gap), &offered, taste, usize::MAX);
        let mut ranks: BTreeSet<usize> = placed.iter().map(|placed| placed.figure.rank).collect();
        let mut front = Vec::new();
        for (index, unit) in batch.into_iter().enumerate() {
            if !unit.iter().all(|figure| ranks.contains(&figure.rank)) {
                unit.iter().for_each(|figure| _ = ranks.remove(&figure.rank));
                if index < large { front.push(unit) } else { waiting.push_back(unit) }
            }
        }
        front.into_iter().rev().for_each(|unit| waiting.push_front(unit));
        placed.retain(|placed| ranks.contains(&placed.figure.rank));
        if placed.is_empty() {
            return None;
        }
        pages.push(Page::around(placed, rules));
    }
    Some(pages)
}

/// The groups and the loose figures, largest first.
fn units(figures: &[Figure]) -> VecDeque<Vec<&Figure>> {
    let mut groups = BTreeMap::<u32, Vec<&Figure>>::new();
    for (group, figure) in figures.iter().filter_map(|figure| Some((figure.group?, figure))) {
        groups.entry(group).or_default().push(figure);
    }
    let mut groups: Vec<Vec<&Figure>> = groups.into_values().collect();
    groups.sort_by_cached_key(|members| std::cmp::Reverse(area_of(members)));
    let loose = figures.iter().filter(|figure| figure.group.is_none()).map(|figure| vec![figure]);
    groups.into_iter().chain(loose).collect()
}

/// Units from `next` until they have more than `area`.
fn take<'a>(area: u64, mut next: impl FnMut() -> Option<Vec<&'a Figure>>) -> Vec<Vec<&'a Figure>> {
    let (mut units, mut taken) = (Vec::new(), 0);
    while taken <= area
        && let Some(unit) = next()
    {
        taken += area_of(&unit);
        units.push(unit);
    }
    units
}
