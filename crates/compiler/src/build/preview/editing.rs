//! What the studio asks of a preview: the cost of another mode, and the markup of each sprite.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use marquetry_pixels::Canvas;

use super::AtlasPreview;
use crate::{
    files::{self, DiskInputs},
    import::draw_first_sprite,
    markup::{FrameSequence, Markup, markup_path_for},
    model::{Error, Progress},
    pipeline::{Cache, Summary},
    plan::{Goal, ImportPlan},
    project::{Job, JobSettings},
    settings::{ListedLook, Mode, Rule},
};

/// The frames that each markup file serves.
pub(super) struct SequencesByName {
    by_sprite: HashMap<String, Arc<FrameSequence>>,
    by_path: HashMap<PathBuf, Arc<FrameSequence>>,
}

impl SequencesByName {
    pub(super) fn new(sequences: Vec<FrameSequence>) -> Self {
        let by_path: HashMap<_, _> = sequences.into_iter().map(|it| (it.path.clone(), Arc::new(it))).collect();
        let by_sprite = by_path.values().flat_map(|it| it.sprites.keys().map(|name| (name.clone(), it.clone())));
        Self { by_sprite: by_sprite.collect(), by_path }
    }
}

impl Job {
    /// What an atlas would hold and cost in some mode. It paints and writes nothing.
    pub fn summary_in(&self, mode: Mode, cache: Option<&dyn Cache>, progress: &dyn Progress) -> Result<Summary, Error> {
        let JobSettings::Atlas(settings) = &self.settings else {
            return Err(Error::usage("a model has no --mode".into()));
        };
        Ok(self.preview_atlas(&settings.in_mode(mode), Goal::Layout, cache, progress)?.summary)
    }

    /// The picture of one look of a source, whether or not the job makes it. `picks` are its layers, as `--look` takes them.
    pub fn draw_look(&self, source: &str, picks: &[String]) -> Result<Canvas, Error> {
        let JobSettings::Atlas(settings) = &self.settings else {
            return Err(Error::usage("a model has no looks".into()));
        };
        let mut settings = settings.import.clone();
        settings.layers.look = vec![ListedLook { file: Some(Rule::all(())), name: "look".into(), picks: picks.into() }];
        (settings.layers.split_layers, settings.layers.split_slices) = (false, false);
        draw_first_sprite(&DiskInputs::new(&self.inputs), &ImportPlan::new(settings)?, source)
    }
}

impl AtlasPreview {
    /// Where the markup file that serves a sprite is, or would be.
    pub fn markup_path(&self, sprite: &str) -> Option<&Path> {
        self.sequences.by_sprite.get(sprite).map(|sequence| sequence.path.as_path())
    }

    /// The file that a sprite comes from.
    pub fn source_of(&self, sprite: &str) -> Option<&Path> {
        let sequence = self.sequences.by_sprite.get(sprite)?;
        Some(&sequence.sources[sequence.sprites.get(sprite)?.0])
    }

    /// The first sprite of a source with several frames, such as an Aseprite file.
    pub fn first_frame_of(&self, source: &Path) -> Option<&str> {
        let wanted = markup_path_for(source, false);
        let (name, folder) = (wanted.file_name()?, |path: &Path| files::real_path(&path.with_file_name(".")));
        let is_wanted = |path: &Path| {
            path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)) && folder(path) == folder(&wanted)
        };
        let sequence = self.sequences.by_path.values().find(|sequence| is_wanted(&sequence.usual_path))?;
        sequence.names.first().map(String::as_str)
    }

    /// Reads the markup file that serves a sprite, or begins it if there is none.
    pub fn markup(&self, sprite: &str) -> Result<Markup, Error> {
        let sequence = self.sequences.by_sprite.get(sprite).cloned();
        let sequence =
            sequence.ok_or_else(|| Error::usage(format!("the sprite {sprite:?} has no source to mark up")))?;
        if files::is_vacant(&sequence.path) {
            Ok(Markup::blank(sequence))
        } else {
            Ok(Markup::read(&DiskInputs::default(), sequence)?)
        }
    }

    /// Carries markup from an earlier preview over to the frames of this one. Markup of other sources stays as it is.
    pub fn adopt(&self, markup: &mut Markup) {
        if let Some(sequence) = self.sequences.by_path.get(markup.path()) {
            *markup = markup.following(sequence.clone());
        }
    }
}
