//! Writing the model for one plan, and measuring it against the limit.

use std::{
    collections::{BTreeSet, HashMap},
    rc::Rc,
};

use marquetry_gltf::Model;

use super::limit::{GrowthLimit, growth};
use crate::{
    bake::{
        atlas::{Estimator, Fidelity, Fit, MaterialAtlas},
        cost::ModelCost,
        kit::{BakedKit, went_wrong},
        output::{self, Atlases},
        plan::{Group, MergePlan},
        reasons::{Refusal, Waste},
        source::SourceModel,
    },
    model::{Error, Fault},
};

/// The search for a layout counts as much work as painting this many texels.
const LAYOUT_WORK: u64 = 1 << 18;

/// A written model or kit.
pub(in crate::bake) struct Written {
    /// A model that is baked alone is the only one, and holds its images.
    pub(in crate::bake) files: BakedKit,
    pub(in crate::bake) cost: ModelCost,
    pub(in crate::bake) atlases: Vec<Option<Rc<MaterialAtlas>>>,
    pub(in crate::bake) fidelity: Fidelity,
}

/// Tries plans, and keeps their atlases for the next ones.
pub(super) struct Trials<'a> {
    source: &'a SourceModel<'a>,
    pub(super) estimator: Estimator<'a>,
    /// For each image, its texels and the materials that name it.
    pub(super) images: Vec<(u64, BTreeSet<usize>)>,
    atlases: HashMap<(Vec<usize>, Fit), Result<Rc<MaterialAtlas>, Refusal>>,
    /// The texels painted and the bytes written so far.
    pub(super) work: u64,
}

impl<'a> Trials<'a> {
    pub(super) fn new(source: &'a SourceModel<'a>) -> Self {
        let sizes: Vec<(usize, u64)> = source.textures.sizes().collect();
        // A kit stores images with the same bytes once.
        let stored_as =
            |image: usize| sizes.get(image).map(|&(first, _)| if source.kit.is_some() { first } else { image });
        let texels = |image: usize| if stored_as(image) == Some(image) { sizes[image].1 } else { 0 };
        let mut images: Vec<_> = (0..sizes.len()).map(|image| (texels(image), BTreeSet::new())).collect();
        for (number, file) in source.files.iter().enumerate() {
            for material in file.materials.clone() {
                let named = source.textures.of_file(number).images_in(&source.materials[material].json);
                named.into_iter().flat_map(stored_as).for_each(|image| _ = images[image].1.insert(material));
            }
        }
        Self { source, estimator: Estimator::new(source), images, atlases: HashMap::new(), work: 0 }
    }

    /// The best file for the plan that is within the limit. Before it refuses, it tries tight layouts and then
    /// coarser JPEG.
    pub(super) fn measure(&mut self, plan: &MergePlan, limit: &GrowthLimit) -> Result<Result<Written, Refusal>, Error> {
        if self.source.files.iter().any(|file| file.draw_rules.reorders_layers(&file.parts, &plan.group_of)) {
            return Ok(Err(Refusal::Layers));
        }
        let kept = self.kept_texels(plan);
        let too_many = |texels: u64, waste| Refusal::Texels { growth: growth(texels, limit.source.texels), waste };
        let estimate = |group: &Group| self.estimator.atlas(&group.members);
        let estimates = plan.groups.iter().filter(|group| group.members.len() > 1).map(estimate);
        let estimates: Vec<_> = match estimates.collect() {
            Ok(estimates) => estimates,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let least = kept + estimates.iter().map(|(estimate, _)| estimate.texels as u64).sum::<u64>();
        if least > limit.texels {
            return Ok(Err(too_many(least, worst(estimates.iter().map(|(_, waste)| *waste)))));
        }

        let (mut fit, mut fidelity) = (Fit::Roomy, Fidelity::TwiceTheSources);
        loop {
            let atlases: Vec<_> = match plan.groups.iter().map(|group| self.atlas(group, fit)).collect() {
                Ok(atlases) => atlases,
                Err(refusal) => return Ok(Err(refusal)),
            };
            let all = || atlases.iter().flatten();
            let mut texels = kept + all().map(|atlas| atlas.texels()).sum::<u64>();
            let mut bytes = 0;
            if texels <= limit.texels {
                let written = self.write(plan, &atlases, fidelity)?;
                (texels, bytes) = (written.cost.texels, written.cost.bytes);
                if texels <= limit.texels && bytes <= limit.bytes {
                    return Ok(Ok(written));
                }
            }
            if fit == Fit::Roomy && all().any(|atlas| atlas.could_be_tighter()) {
                fit = Fit::Tight;
            } else if texels > limit.texels {
                return Ok(Err(too_many(texels, worst(all().map(|atlas| atlas.waste())))));
            } else if fidelity == Fidelity::TwiceTheSources && all().any(|atlas| atlas.has_jpeg()) {
                fidelity = Fidelity::AsTheSources;
            } else {
                return Ok(Err(Refusal::Bytes { growth: growth(bytes, limit.source.bytes) }));
            }
        }
    }

    /// The texels of the source's images that stay in the file. A few more may, so this is a lower bound.
    fn kept_texels(&self, plan: &MergePlan) -> u64 {
        let mut is_replaced = vec![false; self.source.materials.len()];
        for group in &plan.groups {
            group
                .materials
                .iter()
                .skip(usize::from(!group.needs_atlas))
                .for_each(|&material| is_replaced[material] = true);
        }
        let is_kept = |users: &BTreeSet<usize>| users.is_empty() || users.iter().any(|&user| !is_replaced[user]);
        self.images.iter().filter(|(_, users)| is_kept(users)).map(|(texels, _)| texels).sum()
    }

    fn atlas(&mut self, group: &Group, fit: Fit) -> Result<Option<Rc<MaterialAtlas>>, Refusal> {
        if !group.needs_atlas {
            return Ok(None);
        }
        let roomy = self.lay_out(&group.members, Fit::Roomy);
        let atlas = roomy
            .and_then(|roomy| if roomy.could_be_tighter() { self.lay_out(&group.members, fit) } else { Ok(roomy) });
        // A lone material that fits no page keeps its textures.
        if group.members.len() == 1 { Ok(atlas.ok()) } else { atlas.map(Some) }
    }

    pub(super) fn lay_out(&mut self, members: &[usize], fit: Fit) -> Result<Rc<MaterialAtlas>, Refusal> {
        let atlas = self.atlases.entry((members.into(), fit)).or_insert_with(|| {
            self.work += LAYOUT_WORK;
            MaterialAtlas::lay_out(self.source, members, fit).map(Rc::new)
        });
        atlas.clone()
    }

    fn write(&mut self, plan: &MergePlan, atlases: &Atlases, fidelity: Fidelity) -> Result<Written, Error> {
        for atlas in atlases.iter().flatten() {
            self.work += atlas.paint(self.source, fidelity)?;
        }
        let written = Written::of(self.source, output::write(self.source, plan, atlases, fidelity), atlases, fidelity)?;
        self.work += written.cost.bytes;
        Ok(written)
    }
}

impl Written {
    /// From the GLB file of each model, with its images inside.
    pub(in crate::bake) fn of(
        source: &SourceModel,
        glbs: impl Iterator<Item = Result<Vec<u8>, Fault>>,
        atlases: &Atlases,
        fidelity: Fidelity,
    ) -> Result<Self, Error> {
        let (files, cost) = if let Some(kit) = source.kit {
            let files = BakedKit::gather(kit, glbs)?;
            let cost = files.cost(kit)?;
            (files, cost)
        } else {
            let files = BakedKit { models: glbs.collect::<Result<_, _>>()?, ..BakedKit::default() };
            // Reading the result back checks it, too.
            let baked = Model::from_slice(&files.models[0]).map_err(|error| went_wrong(source.files[0].path, error))?;
            let cost = ModelCost { bytes: files.models[0].len() as u64, ..ModelCost::of(&baked) };
            drop(baked);
            (files, cost)
        };
        Ok(Self { files, cost, atlases: atlases.into(), fidelity })
    }
}

fn worst(wastes: impl Iterator<Item = Waste>) -> Waste {
    wastes.max().unwrap_or(Waste::Gutters)
}
