//! Dices all variants at one price of a quad.

use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;
use marquetry_layout::Size;
use rayon::prelude::*;

use super::{
    Searcher,
    assemble::{CutVariant, Dicing, QuadTexels},
    cell_table::CellTable,
    guillotine::Guillotine,
    leaf::{self, Fill, Leaf},
    matches::Match,
    price::{Rung, TOP_RUNG, height_of, price_at},
    slide::Slider,
    variant::Variant,
};
use crate::{
    model::{Digest, Stage, digest, locked},
    plan::DicePlan,
};

/// So many rungs make a quad sixteen times as dear.
const DEAR: Rung = 12;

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

/// One variant with the matches that it may use, and the cuts that have been found for it.
struct Survey {
    index: usize,
    matches: Vec<Match>,
    /// Of all that its cuts depend on, but for the price.
    key: Digest,
    /// Made only if a cut is not known from an earlier build.
    cell_table: OnceLock<CellTable>,
    cuts: Mutex<HashMap<Rung, Arc<[Leaf]>>>,
}

pub(super) struct Dicer<'a> {
    pub(super) variants: &'a [Variant<'a>],
    pub(super) plan: &'a DicePlan,
    searcher: &'a dyn Searcher,
    /// For each variant: with all of its matches, and as a key frame, which copies only from itself.
    surveys: Vec<[Survey; 2]>,
    largest: Size,
    /// For each variant, how many rungs dearer its quads are for the sprites that draw what it stores. All of them pay
    /// for its cuts.
    surcharges: Vec<Rung>,
    /// Idle tables, since fresh ones cost as much to allocate as to fill.
    tables: Mutex<Vec<Guillotine>>,
}

impl<'a> Dicer<'a> {
    /// No stored area will take more pixels of a variant than `largest`.
    pub(super) fn new(
        variants: &'a [Variant<'a>],
        matches: Vec<Vec<Match>>,
        largest: Size,
        plan: &'a DicePlan,
        searcher: &'a dyn Searcher,
    ) -> Self {
        let identity =
            |index: usize| (variants[index].picture.digest, variants[index].origin, variants[index].tile_side);
        let survey = |index: usize, matches: Vec<Match>| {
            let known: Vec<_> =
                matches.iter().map(|it| (identity(it.variant), it.variant == index, it.transform)).collect();
            let key = digest(&(identity(index), known, plan.effort, plan.quads));
            Survey { index, matches, key, cell_table: OnceLock::new(), cuts: Mutex::default() }
        };
        let surveys = matches.into_iter().enumerate().map(|(index, matches)| {
            let own = matches.iter().copied().filter(|found| found.variant == index).collect();
            [survey(index, matches), survey(index, own)]
        });
        let (surveys, surcharges) = (surveys.collect(), vec![0; variants.len()]);
        Self { variants, plan, searcher, surveys, largest, surcharges, tables: Mutex::default() }
    }

    /// A `share` of the variants, spread evenly, gets the second of the `rungs`, and the others the first.
    pub(super) fn at(&self, rungs: [Rung; 2], share: f32) -> Dicing {
        self.dice(rungs, share, self.plan.max_quads as usize)
    }

    /// No variant gets more quads than `most`, unless small pages force it.
    fn dice(&self, rungs: [Rung; 2], share: f32, most: usize) -> Dicing {
        let rung_of = |index: usize| rungs[usize::from((index as f32 * 0.618_034 + 0.5).fract() < share)];
        let progress = self.searcher.progress();
        progress.begin(Stage::Cut, self.variants.len());
        let each = self.surveys.par_iter().zip(&self.surcharges).with_max_len(1);
        let cuts = each.map(|([survey, _], surcharge)| self.cut(survey, rung_of(survey.index) + surcharge));
        let cuts: Vec<_> = cuts.inspect(|_| progress.step()).collect();
        let parents: Vec<_> =
            cuts.iter().zip(&self.surveys).map(|(leaves, [survey, _])| survey.parent(leaves)).collect();
        let mut has_heirs = vec![false; self.variants.len()];
        parents.iter().flatten().for_each(|&parent| has_heirs[parent] = true);

        let (mut dicing, mut lineages) = (Dicing::default(), Vec::<Lineage>::new());
        for (index, [survey, alone]) in self.surveys.iter().enumerate() {
            // Heirs need room under the limit for cuts of their own.
            let (rung, most) = (rung_of(index), if has_heirs[index] { most - most / 4 } else { most });
            let quads = self.add_within(most, survey, rung + self.surcharges[index], &mut dicing);
            let mut lineage = match parents[index] {
                Some(parent) => lineages[parent],
                None => Lineage { founder: index, first_quads: quads, paid: 0.0 },
            };
            lineage.paid += self.price(rung) * quads.saturating_sub(lineage.first_quads) as f32;
            if lineage.paid > self.variants[index].area().texels() as f32 && has_heirs[index] {
                dicing.undo();
                let rung = rung + self.surcharges[lineage.founder];
                (lineage.first_quads, lineage.paid) = (self.add_within(most, alone, rung, &mut dicing), 0.0);
            }
            lineages.push(lineage);
        }
        dicing
    }

    /// Adds a variant at the lowest price from `rung` up that gives it at most so many quads, and returns their number.
    fn add_within(&self, most: usize, first: &Survey, rung: Rung, dicing: &mut Dicing) -> usize {
        let quads = self.add(first, rung, dicing);
        if quads <= most {
            return quads;
        }
        dicing.undo();
        let mut fits = |survey: &Survey, rung: Rung| {
            let quads = self.add(survey, rung, dicing);
            dicing.undo();
            quads <= most
        };
        // If dear quads do not help, it is the inherited ones that are too many.
        let alone = &self.surveys[first.index][1];
        let (survey, mut too_low, mut enough) = match first.key == alone.key {
            true => (first, rung, TOP_RUNG.max(rung)),
            false if fits(first, rung + DEAR) => (first, rung, rung + DEAR),
            false => (alone, rung - 1, TOP_RUNG.max(rung)),
        };
        while enough - too_low > 1 {
            // A price just above is the likeliest, and each try is a search.
            let middle = too_low.midpoint(enough).min(2 * too_low - rung + 3);
            *(if fits(survey, middle) { &mut enough } else { &mut too_low }) = middle;
        }
        self.add(survey, enough, dicing)
    }

    fn add(&self, survey: &Survey, rung: Rung, dicing: &mut Dicing) -> usize {
        let (variant, matches, leaves) = (self.variants[survey.index], &survey.matches, &self.cut(survey, rung));
        dicing.add(CutVariant { variant, matches, leaves, price: self.price(rung) }, self.largest)
    }

    /// In the variants' own pixels, which may be tiles.
    fn price(&self, rung: Rung) -> f32 {
        price_at(rung) / self.variants.first().map_or(1, |variant| variant.tile_side.pow(2)) as f32
    }

    fn cut(&self, survey: &Survey, rung: Rung) -> Arc<[Leaf]> {
        if let Some(leaves) = locked(&survey.cuts).get(&rung) {
            return leaves.clone();
        }
        let leaves: Arc<[Leaf]> =
            self.searcher.leaves(digest(&(survey.key, rung)), &|| self.search(survey, rung)).into();
        locked(&survey.cuts).insert(rung, leaves.clone());
        leaves
    }

    fn search(&self, Survey { index, matches, cell_table, .. }: &Survey, rung: Rung) -> Vec<Leaf> {
        let (variants, index, price) = (self.variants, *index, self.price(rung));
        let cell_table = cell_table.get_or_init(|| CellTable::new(variants, index, matches, self.plan));
        let mut guillotine = locked(&self.tables).pop().unwrap_or_default();
        let leaves = guillotine.cut(variants[index].area(), cell_table, price);
        locked(&self.tables).push(guillotine);
        let slider = Slider { variants, index, matches, price, reach: cell_table.side + 1 };
        leaf::merge(slider.slide(leaf::merge(leaves, price)), price)
    }

    /// Sets the surcharges from a trial at this rung, and returns the trial if no variant in it has too many quads.
    pub(super) fn learn_users(&mut self, rung: Rung) -> Option<Dicing> {
        let dicing = self.dice([rung; 2], 0.0, usize::MAX);
        let (mut uses, mut stored) = (vec![0; self.variants.len()], vec![0; self.variants.len()]);
        dicing.stored.iter().for_each(|it| stored[it.owner] += 1);
        for (variant, quads) in self.variants.iter().zip(&dicing.quads) {
            for alike in quads.chunk_by(|a, b| a.texture == b.texture) {
                if let QuadTexels::Stored { index, .. } = alike[0].texture {
                    uses[dicing.stored[index].owner] += variant.sprites;
                }
            }
        }
        let surcharge = |(&uses, stored): (&u32, u32)| height_of(uses as f32 / stored.max(1) as f32).round() as Rung;
        self.surcharges = uses.iter().zip(stored).map(surcharge).collect();
        dicing.quads.iter().all(|quads| quads.len() <= self.plan.max_quads as usize).then_some(dicing)
    }
}

impl Survey {
    /// The other variant of which these leaves copy the most.
    fn parent(&self, leaves: &[Leaf]) -> Option<usize> {
        let mut copied = vec![0; self.matches.len()];
        for leaf in leaves {
            if let Fill::Copy(of) = leaf.fill {
                copied[of] += leaf.area.texels();
            }
        }
        let others =
            self.matches.iter().zip(copied).filter(|&(found, texels)| found.variant != self.index && texels > 0);
        others.max_by_key(|&(_, texels)| texels).map(|(found, _)| found.variant)
    }
}
