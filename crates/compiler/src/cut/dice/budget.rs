//! Finds the price of a quad at which the dicing just keeps to the budget of quads.

use std::sync::{Mutex, PoisonError};

use marquetry_layout::{Effort, Size};
use rayon::prelude::*;

use super::{
    assemble::{Dicing, Texture},
    guillotine::{Guillotine, Leaf},
    matches,
    survey::Survey,
    variant::Variant,
};

/// A quad's vertices take as much memory as this many texels, so one that saves fewer is never worth having.
const LEAST_PRICE: f32 = 12.0;
/// More than any picture's texels: nothing is cut at this price.
const GREATEST_PRICE: f32 = 1e10;

/// The dicing with the fewest texels that was found within a mean of `quads` a sprite. If pages are so small that
/// there is none, the one with the fewest quads.
pub(super) fn dice_within(variants: &[Variant], quads: u32, largest: Size, effort: Effort) -> Dicing {
    let matches = matches::find(variants).into_par_iter().enumerate();
    let surveys: Vec<Survey> = matches.map(|(index, matches)| Survey::new(variants, index, matches, effort)).collect();
    let mut has_heirs = vec![false; variants.len()];
    surveys.iter().filter_map(|survey| survey.matches.first()).for_each(|closest| has_heirs[closest.variant] = true);
    let mut dicer = Dicer {
        variants,
        surveys,
        largest,
        effort,
        has_heirs,
        users: vec![1.0; variants.len()],
        tables: Mutex::default(),
    };
    let budget = variants.iter().map(|variant| u64::from(variant.sprites)).sum::<u64>() * u64::from(quads);
    let (close_enough, tries) = match effort {
        Effort::Fast => (0.8, 3),
        Effort::Best => (0.98, 6),
        _ => (0.94, 4),
    };

    // A first dicing, at a price that is usually near, shows who uses what.
    let mut price = (5e4 / (quads as f32 * (quads as f32).sqrt())).max(LEAST_PRICE);
    let mut best = dicer.at(price);
    dicer.learn_users(&best);
    let rank = |dicing: &Dicing| (dicer.quads(dicing).max(budget), dicing.texels());

    let mut bracket = Bracket::default();
    for tried in 1.. {
        let dicing = dicer.at(price);
        let spent = dicer.quads(&dicing) as f32 / budget as f32;
        if rank(&dicing) < rank(&best) {
            best = dicing;
        }
        let next = bracket.narrow(price, spent, f32::midpoint(close_enough, 1.0));
        if (close_enough..=1.0).contains(&spent) || next == price || tried >= tries && dicer.quads(&best) <= budget {
            break;
        }
        // Past the planned tries, hurry to any price that fits.
        price = if tried < tries { next } else { (next.max(price) * 2.0).min(GREATEST_PRICE) };
    }
    best
}

/// The nearest prices so far on either side of the budget, each with the share of the budget that it spent.
/// It uses no logarithm or power, since those round differently from one system to the next.
#[derive(Default)]
struct Bracket {
    over: Option<(f32, f32)>,
    within: Option<(f32, f32)>,
}

impl Bracket {
    /// Takes a result, and gives the price that should spend the share `aim`.
    fn narrow(&mut self, price: f32, spent: f32, aim: f32) -> f32 {
        *(if spent > 1.0 { &mut self.over } else { &mut self.within }) = Some((price, spent));
        // The reciprocal of the quads is close to linear in the price's square root.
        let root = match (self.over, self.within) {
            (Some((low, over)), Some((high, within))) => {
                let along = (aim.recip() - over.recip()) / (within.recip() - over.recip());
                low.sqrt() + (high.sqrt() - low.sqrt()) * along.clamp(0.1, 0.9)
            }
            _ => price.sqrt() * spent / aim,
        };
        (root * root).clamp(LEAST_PRICE, GREATEST_PRICE)
    }
}

/// A line of variants, each a copy of the one before with a change, as in a drawing that grows frame by frame. Each
/// inherits all cuts so far. Once those have cost as much as storing a variant whole, that is done, as with a video's
/// key frames.
#[derive(Clone, Copy)]
struct Lineage {
    founder: usize,
    /// The quads of the last one that was stored whole.
    first_quads: usize,
    /// The price of all quads beyond that number, since then.
    paid: f32,
}

struct Dicer<'a> {
    variants: &'a [Variant<'a>],
    surveys: Vec<Survey>,
    largest: Size,
    effort: Effort,
    /// Whether each variant is the closest match of a later one.
    has_heirs: Vec<bool>,
    /// For each variant, how many sprites draw what it stores. All of them pay for its cuts.
    users: Vec<f32>,
    /// Idle tables, since fresh ones cost as much to allocate as to fill.
    tables: Mutex<Vec<Guillotine>>,
}

impl Dicer<'_> {
    fn at(&self, price: f32) -> Dicing {
        let each = (self.variants, &self.surveys, &self.users).into_par_iter().with_max_len(1);
        let cuts: Vec<_> = each.map(|(&variant, survey, users)| self.cut(variant, survey, price * users)).collect();

        let (mut dicing, mut lineages) = (Dicing::default(), Vec::<Lineage>::new());
        for (index, leaves) in cuts.into_iter().enumerate() {
            let (variant, survey) = (self.variants[index], &self.surveys[index]);
            let quads = dicing.add(variant, survey, leaves, self.largest);
            let mut lineage = survey
                .matches
                .first()
                .map_or(Lineage { founder: index, first_quads: quads, paid: 0.0 }, |closest| lineages[closest.variant]);
            lineage.paid += price * quads.saturating_sub(lineage.first_quads) as f32;
            if lineage.paid > variant.area().texels() as f32 && self.has_heirs[index] {
                dicing.undo();
                let alone = Survey::new(self.variants, index, Vec::new(), self.effort);
                let leaves = self.cut(variant, &alone, price * self.users[lineage.founder]);
                (lineage.first_quads, lineage.paid) = (dicing.add(variant, &alone, leaves, self.largest), 0.0);
            }
            lineages.push(lineage);
        }
        dicing
    }

    fn cut(&self, variant: Variant, survey: &Survey, price: f32) -> Vec<Leaf> {
        let tables = || self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        let mut guillotine = tables().pop().unwrap_or_default();
        let leaves = guillotine.cut(variant.area(), survey, price);
        tables().push(guillotine);
        leaves
    }

    fn quads(&self, dicing: &Dicing) -> u64 {
        self.variants
            .iter()
            .zip(&dicing.quads)
            .map(|(variant, quads)| u64::from(variant.sprites) * quads.len() as u64)
            .sum()
    }

    fn learn_users(&mut self, dicing: &Dicing) {
        let (mut uses, mut stored) = (vec![0; self.variants.len()], vec![0; self.variants.len()]);
        dicing.stored.iter().for_each(|&(owner, _)| stored[owner] += 1);
        for (variant, quads) in self.variants.iter().zip(&dicing.quads) {
            let mut last = None;
            for quad in quads {
                if let Texture::Stored { index, .. } = quad.texture
                    && last.replace(index) != Some(index)
                {
                    uses[dicing.stored[index].0] += variant.sprites;
                }
            }
        }
        self.users =
            uses.iter().zip(stored).map(|(&uses, stored)| (uses as f32 / stored.max(1) as f32).max(1.0)).collect();
    }
}
