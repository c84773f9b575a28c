//! What a job would make, held in memory for an editor to show.

#[cfg(feature = "unstable-studio")]
mod editing;

use std::collections::BTreeMap;

use marquetry_atlas::{Atlas, Page};
use marquetry_gltf::Model;
use marquetry_pixels::Image;

use super::{kit::ReadKit, pack::read_previous_places};
use crate::{
    bake::{BakeSummary, BakedKit, Kit, bake_model, bake_models},
    files::{self, DiskInputs},
    markup::FrameSequence,
    model::{Error, Progress, Stage},
    pipeline::{Cache, Product, Summary, compile_with},
    plan::{AtlasPlan, Goal, Plan},
    project::{Job, JobSettings, plan_from_disk},
    settings::Settings,
    stored::{PreviousOutput, StoredAtlas},
};

/// What a [`Job`] would make.
#[non_exhaustive]
pub enum Preview {
    /// An atlas.
    Atlas(Box<AtlasPreview>),
    /// A baked model.
    Model(Box<ModelPreview>),
    /// A baked kit.
    Kit(Box<KitPreview>),
}

/// An atlas with its pages decoded.
#[non_exhaustive]
pub struct AtlasPreview {
    /// The manifest, whatever the format that it is written in.
    pub atlas: Atlas,
    /// What it holds and costs.
    pub summary: Summary,
    /// Each file that the manifest's pages name, with the texels that a GPU would read from it. A job's preview leaves
    /// out the alternative encodings, which would slow it down.
    pub images: BTreeMap<String, Image>,
    #[cfg(feature = "unstable-studio")]
    sequences: editing::SequencesByName,
}

/// A model before and after baking.
#[non_exhaustive]
pub struct ModelPreview {
    /// The source.
    pub source: Model<'static>,
    /// The bytes of the result.
    pub glb: Vec<u8>,
    /// What baking did.
    pub summary: BakeSummary,
}

/// The models of a kit before and after baking.
pub struct KitPreview {
    /// What baking did.
    pub summary: BakeSummary,
    kit: Kit,
    baked: BakedKit,
}

impl KitPreview {
    /// The source and the result of one of the summary's [`models`](BakeSummary::models), with the shared images.
    pub fn model(&self, index: usize) -> Option<(&Model<'static>, Model<'_>)> {
        Some((&self.kit.models.get(index)?.model, self.baked.images.read(self.baked.models.get(index)?).ok()?))
    }
}

impl Job {
    /// Does the job in memory, and writes nothing. Of several scales it gives the largest.
    pub fn preview(&self, progress: &dyn Progress) -> Result<Preview, Error> {
        self.preview_with(None, progress)
    }

    /// [`preview`](Self::preview), sooner where the cache holds results of an earlier one.
    pub fn preview_with(&self, cache: Option<&dyn Cache>, progress: &dyn Progress) -> Result<Preview, Error> {
        match &self.settings {
            JobSettings::Atlas(settings) => {
                Ok(Preview::Atlas(Box::new(self.preview_atlas(settings, Goal::Texels, cache, progress)?)))
            }
            JobSettings::Model(settings) => {
                progress.begin(Stage::Read, 1);
                let source = files::read_model(&self.inputs[0], settings.allow_outside)?;
                let (glb, summary) = bake_model(&self.inputs[0], &source, settings, progress)?;
                Ok(Preview::Model(Box::new(ModelPreview { source, glb, summary })))
            }
            JobSettings::Kit(settings) => {
                let ReadKit { kit, notes } = ReadKit::of(self.kit_sources(), &self.output, settings, progress)?;
                let (baked, mut summary) = bake_models(&kit, settings, progress)?;
                summary.notes.extend(notes);
                Ok(Preview::Kit(Box::new(KitPreview { summary, kit, baked })))
            }
        }
    }

    fn preview_atlas(
        &self,
        settings: &Settings,
        goal: Goal,
        cache: Option<&dyn Cache>,
        progress: &dyn Progress,
    ) -> Result<AtlasPreview, Error> {
        let plan = plan_from_disk(settings, &self.output)?;
        let inputs = DiskInputs::new(&self.inputs).without(PreviousOutput::find(&plan, &[]).real_paths());
        let factor = |atlas: &AtlasPlan| atlas.scale.map_or(1.0, |scale| scale.factor);
        let largest = plan.atlases.into_iter().max_by(|a, b| factor(a).total_cmp(&factor(b)));
        let mut plan = Plan { atlases: Vec::from_iter(largest), goal, import: plan.import.for_editing(), ..plan };
        read_previous_places(&mut plan)?;

        let (mut images, mut atlas, mut sequences) = Default::default();
        let summary = compile_with(&inputs, &plan, cache, progress, &mut |product| {
            match product {
                Product::Texels(name, image) => _ = BTreeMap::insert(&mut images, name, image),
                Product::Atlas(layout) => (atlas, sequences) = (layout.atlas, layout.sequences),
                Product::File(..) => {}
            }
            Ok(())
        })?;
        Ok(AtlasPreview::new(atlas, summary, images, sequences))
    }
}

impl StoredAtlas {
    /// Decodes all of its pages, in each encoding that its manifest lists. It has no sources, and so no markup to edit.
    pub fn preview(&self) -> Result<AtlasPreview, Error> {
        let pages: Vec<Page> = self.atlas().pages.iter().flat_map(Page::in_each_encoding).collect();
        let maps = pages.iter().flat_map(|page| page.images.iter().map(move |entry| (page, entry)));
        let images = maps.map(|(page, (map, file))| {
            let canvas = self.decode_page(page, map)?;
            let whole = canvas.rect();
            Ok((file.clone(), canvas.into_crop(whole)))
        });
        Ok(AtlasPreview::new(self.atlas().clone(), self.summary(), images.collect::<Result<_, Error>>()?, Vec::new()))
    }
}

impl AtlasPreview {
    #[cfg_attr(not(feature = "unstable-studio"), expect(unused_variables))]
    fn new(atlas: Atlas, summary: Summary, images: BTreeMap<String, Image>, sequences: Vec<FrameSequence>) -> Self {
        Self {
            atlas,
            summary,
            images,
            #[cfg(feature = "unstable-studio")]
            sequences: editing::SequencesByName::new(sequences),
        }
    }
}
