//! Notes that say when another mode or setting would serve better.

use std::collections::HashSet;

use super::estimate::{kept_share, rect_texels, shared_share};
use crate::{
    model::{Note, NoteKind, Sprite},
    plan::{CutMethod, CutPlan, DicePlan},
};

/// Dicing is worth its quads if it leaves at most this share of the texels.
const WORTH_DICING: f64 = 0.8;
/// A smaller atlas is not worth a note.
const LEAST_TEXELS: u64 = 128 * 128;
const CLEARLY_SHARED: f64 = 0.35;

/// Measures the sprites before they are cut, to judge the result by.
pub(crate) struct CutAdvice<'a> {
    plan: &'a CutPlan,
    sprites: usize,
    /// What the sprites would take as rectangles.
    texels: u64,
    /// The share of their pixels that is found at the same place in another of them.
    shared: f64,
    /// The share of the texels that dicing would leave, where it could be used and is not.
    if_diced: Option<f64>,
}

impl<'a> CutAdvice<'a> {
    pub(crate) fn new(sprites: &[&mut Sprite], plan: &'a CutPlan) -> Self {
        let mut seen = HashSet::new();
        let distinct: Vec<&Sprite> = sprites
            .iter()
            .map(|sprite| &**sprite)
            .filter(|s| s.picture.as_ref().is_some_and(|p| seen.insert(p.identity())))
            .collect();
        let gap = plan.padding + 2 * plan.extrude;
        let (texels, shared) = (distinct.iter().map(|sprite| rect_texels(sprite, gap)).sum(), shared_share(&distinct));
        let could_dice = plan.could_dice && !matches!(plan.method, CutMethod::Dice(_));
        let if_diced = could_dice.then(|| kept_share(&distinct, gap) * (1.0 - shared));
        Self { plan, sprites: sprites.len(), texels, shared, if_diced }
    }

    /// For an atlas that has come to so many texels and pieces.
    pub(crate) fn notes(&self, texels: u64, pieces: usize) -> Vec<Note> {
        let messages = match &self.plan.method {
            CutMethod::Dice(dicing) => self.judge_dicing(dicing, texels, pieces),
            _ => Vec::from_iter(self.suggest_dicing(texels)),
        };
        messages.into_iter().map(|message| Note::new(NoteKind::Advice, message)).collect()
    }

    fn suggest_dicing(&self, texels: u64) -> Option<String> {
        // Outlines save some of the same texels.
        let share = self.if_diced? * self.texels as f64 / self.texels.min(texels).max(1) as f64;
        let percent = ((1.0 - share) * 20.0).round().min(19.0) * 5.0;
        let is_worth_it = share <= WORTH_DICING && self.texels >= LEAST_TEXELS;
        is_worth_it.then(|| format!("--mode dice would save about {percent}% of these texels, for more quads"))
    }

    fn judge_dicing(&self, dicing: &DicePlan, texels: u64, pieces: usize) -> Vec<String> {
        let mut notes = Vec::new();
        let (share, quads) = (texels as f64 / self.texels.max(1) as f64, dicing.quads);
        if share > WORTH_DICING {
            let percent = 100.0 * share;
            let cause = match self.shared >= CLEARLY_SHARED {
                true => "these sprites share much, so raise --quads",
                false => "these sprites share little, unless they were saved lossily and need --tolerance",
            };
            notes.push(format!("dicing does not pay, at {percent:.0}% of the texels of --mode rect: {cause}"));
        }
        if dicing.block.is_none() && pieces as u64 > self.sprites as u64 * u64::from(quads) {
            notes.push(format!(
                "the edges of pages or canvases force more pieces than --quads {quads}; raise it or --max-size"
            ));
        }
        notes
    }
}
