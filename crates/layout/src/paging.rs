//! Shares parts out among pages and keeps groups together, for any packer that can try to fit one page.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::rules::Rules;
use crate::sheet::{Part, Rect, Sheet, Spot, area_of};

/// The most batches tried on one page, which keeps the time linear in the number of pages.
const BATCHES: usize = 20;

/// Fills page after page, the largest groups and parts first. Fails with the groups that fit no page.
///
/// `fit` puts sorted parts on one page, if it can. `insist` does the same for a group on which `fit` gave up.
pub(crate) fn share_out(
    parts: &[Part],
    rules: &Rules,
    fit: impl Fn(&[Part]) -> Option<Sheet> + Sync,
    insist: impl Fn(&[Part]) -> Option<Sheet> + Sync,
) -> Result<Vec<Sheet>, Vec<u32>> {
    let capacity = rules.largest_frame().area();
    let fit = |parts: &[Part]| if area_of(parts) <= capacity { fit(parts) } else { None };
    if let Some(sheet) = fit(parts) {
        return Ok(vec![sheet]);
    }

    // A unit is a group or a loose part, on a sheet of its own.
    let mut by_group = parts.to_vec();
    by_group.sort_by_key(|part| part.group);
    let members: Vec<&[Part]> = by_group.chunk_by(|a, b| a.group.is_some() && a.group == b.group).collect();
    let alone = |members: &&[Part]| match **members {
        [part] => Some(Sheet::around(vec![Spot { part, rect: Rect::new(0, 0, part.size) }], rules)),
        _ if area_of(members) > capacity => None,
        _ => fit(members).or_else(|| insist(members)),
    };
    let units: Vec<Option<Sheet>> = members.par_iter().map(alone).collect();
    let failed = members.iter().zip(&units).filter(|(_, unit)| unit.is_none());
    let too_large: Vec<u32> = failed.filter_map(|(members, _)| members[0].group).collect();
    if !too_large.is_empty() {
        return Err(too_large);
    }
    let units: Vec<Sheet> = units.into_iter().flatten().collect();

    let mut waiting: BTreeSet<(u64, usize)> = members.iter().map(|members| area_of(members)).zip(0..).collect();
    let mut sheets = Vec::new();
    while let Some((area, first)) = waiting.pop_last() {
        // Offer the page batches of units, and halve the batch whenever one is refused.
        let mut sheet = units[first].clone();
        let mut free = capacity - area;
        let mut allowance = free;
        for _ in 0..BATCHES {
            // The last thousandth of a page is not worth packing all of it again.
            if allowance < capacity / 1000 {
                break;
            }
            let batch = take_batch(&mut waiting, allowance.min(free));
            let area: u64 = batch.iter().map(|&(area, _)| area).sum();
            if batch.is_empty() {
                break;
            }
            let mut parts = sheet.parts();
            parts.extend(batch.iter().flat_map(|&(_, unit)| members[unit]));
            parts.sort_unstable();
            if let Some(fuller) = fit(&parts) {
                sheet = fuller;
                free -= area;
            } else {
                allowance = if batch.len() == 1 { area * 3 / 4 } else { (area / 2).max(batch[0].0) };
                waiting.extend(batch);
            }
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

/// Takes the largest units that together have at most `allowance` of area.
fn take_batch(waiting: &mut BTreeSet<(u64, usize)>, mut allowance: u64) -> Vec<(u64, usize)> {
    let mut batch = Vec::new();
    while let Some(&unit) = waiting.range(..=(allowance, usize::MAX)).next_back() {
        waiting.remove(&unit);
        allowance -= unit.0;
        batch.push(unit);
    }
    batch
}
