//! Finds the price of a quad at which the dicing just keeps to the budget of quads.

use marquetry_layout::Effort;

use super::{
    assemble::Dicing,
    dicer::Dicer,
    price::{TOP_RUNG, height_of},
};

/// The quads fall to about a half over so many rungs.
const RUNGS_A_HALVING: f32 = 6.0;
/// A variant's price is at one of two rungs, so a mix of those takes no further search. So many mixes are tried.
const MIXES: usize = 5;

/// The dicing with the fewest texels that was found within the plan's mean of quads a sprite. If pages are so small that
/// there is none, the one with the fewest quads. `count` gives the quads that all sprites take.
pub(super) fn dice_within(mut dicer: Dicer, count: impl Fn(&Dicing) -> u64) -> Dicing {
    let (quads, lowest) = (dicer.plan.quads as f32, height_of(dicer.plan.least_price) as i32);
    let budget =
        dicer.variants.iter().map(|variant| u64::from(variant.sprites)).sum::<u64>() * u64::from(dicer.plan.quads);
    // How many rungs may lie between the dicings on either side of the budget.
    let close_enough = match dicer.plan.effort {
        Effort::Fast => 6,
        Effort::Best => 1,
        _ => 3,
    };

    // This price is usually near.
    let mut rung = (height_of(5e4 / (quads * quads.sqrt())) as i32).max(lowest);
    let mut best = dicer.learn_users(rung);
    let mut spend = |rungs: [i32; 2], share: f32| {
        let (dicing, rank) = (dicer.at(rungs, share), |dicing: &Dicing| (count(dicing).max(budget), dicing.texels()));
        let spent = count(&dicing) as f32 / budget as f32;
        if best.as_ref().is_none_or(|best| rank(&dicing) < rank(best)) {
            best = Some(dicing);
        }
        spent
    };

    // The nearest rungs so far on either side of the budget, each with the height of the share that it spent.
    let (mut over, mut within) = (None::<(i32, f32)>, None::<(i32, f32)>);
    for tried in 0.. {
        let spent = spend([rung; 2], 0.0);
        let excess = (height_of(1024.0 * spent) - height_of(1024.0)) / 3.0;
        *(if spent > 1.0 { &mut over } else { &mut within }) = Some((rung, excess));
        rung = match (over, within) {
            (Some((low, _)), Some((high, _))) if high - low <= close_enough => break,
            (Some((low, over)), Some((high, within))) => {
                (low + ((high - low) as f32 * over / (over - within).max(1e-6)).round() as i32).clamp(low + 1, high - 1)
            }
            (Some((low, _)), None) if low < TOP_RUNG => {
                (low + (1 << tried).max((excess * RUNGS_A_HALVING).ceil() as i32)).min(TOP_RUNG)
            }
            (None, Some((high, _))) if high > lowest => {
                (high - (1 << tried).max((-excess * RUNGS_A_HALVING).ceil() as i32)).max(lowest)
            }
            _ => break,
        };
    }
    if let (Some((low, _)), Some((high, _))) = (over, within) {
        let mut shares = [0.0, 1.0];
        for _ in 0..MIXES {
            let share = f32::midpoint(shares[0], shares[1]);
            shares[usize::from(spend([low, high], share) <= 1.0)] = share;
        }
    }
    best.unwrap_or_default()
}
