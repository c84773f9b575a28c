//! Taking ranked merges for as long as the model stays within its limit.
//!
//! A run of steps is tried at once. If it does not fit, its halves are tried in turn, down to single steps.

use std::path::Path;

use super::{
    limit::{GrowthLimit, growth},
    repack,
    steps::{self, MergeStep, MeshJoin, Price, Refusals},
    trial::{Trials, Written},
};
use crate::{
    bake::{
        cost::ModelCost,
        meshes::Joining,
        plan::{self, MergePlan, Selection},
        reasons::Refusal,
        source::SourceModel,
    },
    model::{Error, Fault, Progress, Stage, proceed},
};

/// A refused merge may leave others that were not ranked, so the ranking is made again up to this often.
const ROUNDS: usize = 6;
/// The search ends after this many times the work of writing the source's texels and bytes once, and [`FREE_WORK`].
const WORK_FACTOR: u64 = 6;
const FREE_WORK: u64 = 1 << 26;
/// However large the model, the search goes on for this many attempts, so that it ends near the limit.
const LEAST_ATTEMPTS: usize = 8;
/// Planning counts as much work for each draw as painting this many texels.
const WORK_A_DRAW: u64 = 64;

/// The merges that were made, and the model that they give.
pub(in crate::bake) struct Chosen {
    pub(in crate::bake) joining: Vec<Joining>,
    pub(in crate::bake) plan: MergePlan,
    pub(in crate::bake) written: Written,
    pub(in crate::bake) refusals: Refusals,
}

struct MergeSearch<'a> {
    source: &'a SourceModel<'a>,
    progress: &'a dyn Progress,
    limit: GrowthLimit,
    trials: Trials<'a>,
    joins: Vec<MeshJoin>,
    refusals: Refusals,
    selection: Selection,
    draws: usize,
    /// The materials of `written`, of which a kit may save some without saving a draw.
    groups: usize,
    attempts: usize,
    /// The model for `selection`, unless that merges nothing.
    written: Option<Written>,
}

pub(in crate::bake) fn choose<'a>(
    path: &'a Path,
    source: &'a SourceModel<'a>,
    before: ModelCost,
    progress: &'a dyn Progress,
) -> Result<Chosen, Error> {
    let limit = GrowthLimit::new(before, source.settings.max_growth);
    let mut joining = vec![Joining::Skins; source.files.last().map_or(0, |file| file.meshes.end)];
    let mut batches = plan::batches(source, &source.families, &joining);
    let joins = steps::mesh_joins(source, &batches);
    let mut steps = steps::mesh_steps(&joins, &limit);
    for (_, step) in &steps {
        if let MergeStep::Join(mesh, _) = *step {
            joining[mesh] = Joining::Nothing;
        }
    }
    let selection = Selection { merges: Vec::new(), joining, repacked: Vec::new() };
    let mut search = MergeSearch {
        source,
        progress,
        limit,
        trials: Trials::new(source),
        joins,
        refusals: Refusals::default(),
        selection: selection.clone(),
        draws: batches.iter().map(|batch| batch.draws.len()).sum(),
        groups: MergePlan::of(source, &selection).groups.len(),
        attempts: 0,
        written: None,
    };
    for _ in 0..ROUNDS {
        let clusters = search.selection.clusters(source);
        let estimator = &search.trials.estimator;
        steps.extend(steps::material_steps(source, estimator, &limit, &clusters, &batches, &mut search.refusals));
        if steps.is_empty() || search.is_exhausted() {
            break;
        }
        steps.sort_by_key(|(price, _)| *price);
        progress.begin(Stage::Place, steps.len());
        search.take(&steps, false)?;
        steps.clear();
        batches = plan::batches(source, &source.families, &search.selection.joining);
    }
    search.repack()?;
    search.finish(path)
}

impl MergeSearch<'_> {
    /// Takes as many of the steps as fit, and returns whether that is all. `must_split` says that they do not all fit.
    fn take(&mut self, steps: &[(Price, MergeStep)], must_split: bool) -> Result<bool, Error> {
        proceed(self.progress)?;
        if self.is_exhausted() {
            return Ok(false);
        }
        if !must_split || steps.len() == 1 {
            let selection = self.with(steps);
            let refusal = self.attempt(&selection)?;
            if let (Some(refusal), [(_, MergeStep::Merge(a, b))]) = (refusal, steps) {
                let clusters = selection.clusters(self.source);
                let members = (0..clusters.len()).filter(|&member| clusters[member] == clusters[*a]).collect();
                self.refusals.add([*a, *b], members, refusal);
            }
            if refusal.is_none() || steps.len() == 1 {
                steps.iter().for_each(|_| self.progress.step());
                return Ok(refusal.is_none());
            }
        }
        let (first, second) = steps.split_at(split_point(steps));
        let took_first = self.take(first, false)?;
        Ok(self.take(second, took_first)? && took_first)
    }

    fn is_exhausted(&self) -> bool {
        let ModelCost { texels, bytes, .. } = self.limit.source;
        self.attempts >= LEAST_ATTEMPTS
            && self.trials.work > texels.saturating_add(bytes).saturating_mul(WORK_FACTOR).saturating_add(FREE_WORK)
    }

    fn with(&self, steps: &[(Price, MergeStep)]) -> Selection {
        let mut selection = self.selection.clone();
        for (_, step) in steps {
            match *step {
                MergeStep::Merge(a, b) => selection.merges.push((a, b)),
                MergeStep::Join(mesh, joining) => selection.joining[mesh] = selection.joining[mesh].max(joining),
            }
        }
        selection
    }

    /// Adopts the selection if its model is within the limit, and otherwise says why not.
    fn attempt(&mut self, selection: &Selection) -> Result<Option<Refusal>, Error> {
        self.attempts += 1;
        // Copies that are far beyond the limit are not worth writing to find that out.
        let joined = self.joins.iter().zip(&selection.joining).filter(|(_, joining)| **joining >= Joining::Nodes);
        let copied = joined.map(|(join, _)| join.added_bytes).sum::<f64>() as u64;
        if copied / 8 > self.limit.bytes {
            return Ok(Some(Refusal::Bytes { growth: growth(copied, self.limit.source.bytes) }));
        }
        let plan = MergePlan::of(self.source, selection);
        self.trials.work += WORK_A_DRAW * plan.batches.iter().map(|batch| batch.draws.len() as u64).sum::<u64>();
        if plan.batches.len() != self.draws || self.source.kit.is_some() && plan.groups.len() != self.groups {
            match self.trials.measure(&plan, &self.limit)? {
                Ok(written) => (self.written, self.draws) = (Some(written), plan.batches.len()),
                Err(refusal) => return Ok(Some(refusal)),
            }
            self.groups = plan.groups.len();
        }
        self.selection = Selection { merges: plan.merges(), ..selection.clone() };
        Ok(None)
    }

    /// Gives the lone materials that it pays for an atlas each, as far as the result then has fewer texels.
    fn repack(&mut self) -> Result<(), Error> {
        /// If they do not all fit together, at most so many sets are tried by themselves.
        const MOST_TRIED: usize = 8;
        let sets = repack::worthwhile(self.source, &MergePlan::of(self.source, &self.selection), &mut self.trials);
        if !sets.is_empty() && !self.try_repacking(sets.concat())? && sets.len() > 1 {
            sets.into_iter().take(MOST_TRIED).try_for_each(|members| self.try_repacking(members).map(drop))?;
        }
        Ok(())
    }

    fn try_repacking(&mut self, members: Vec<usize>) -> Result<bool, Error> {
        proceed(self.progress)?;
        let mut selection = self.selection.clone();
        selection.repacked.extend(members);
        let texels = self.written.as_ref().map_or(self.limit.source.texels, |written| written.cost.texels);
        let measured = self.trials.measure(&MergePlan::of(self.source, &selection), &self.limit)?;
        let Some(written) = measured.ok().filter(|written| written.cost.texels < texels) else { return Ok(false) };
        (self.selection, self.written) = (selection, Some(written));
        Ok(true)
    }

    fn finish(mut self, path: &Path) -> Result<Chosen, Error> {
        let plan = MergePlan::of(self.source, &self.selection);
        let measured = match self.written.take() {
            Some(written) => Ok(written),
            None => self.trials.measure(&plan, &self.limit)?,
        };
        let shrinks = plan.groups.iter().any(|group| group.needs_atlas) || !self.source.shrunk.is_empty();
        let least =
            if shrinks { "the atlases that --scale or --max-size asks for" } else { "even a plain copy as GLB" };
        let written = measured.map_err(|refusal| Fault::new(path, format!("{least} {refusal}")))?;
        Ok(Chosen { joining: self.selection.joining, plan, written, refusals: self.refusals })
    }
}

/// Where to part steps that do not fit together. Those that should cost nothing most likely fit, however many they are,
/// and the joins among them need no painting.
fn split_point(steps: &[(Price, MergeStep)]) -> usize {
    let free = steps.iter().take_while(|(price, _)| *price == 0);
    let free_joins = free.clone().take_while(|(_, step)| matches!(step, MergeStep::Join(..)));
    [free_joins.count(), free.count()].into_iter().find(|at| (1..steps.len()).contains(at)).unwrap_or(steps.len() / 2)
}
