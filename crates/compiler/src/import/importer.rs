//! What a source format declares, and what it is given to read a file with.

use std::{collections::HashSet, fmt::Display, path::Path};

use marquetry_atlas::Animation;
use marquetry_pixels::Canvas;

use super::{
    SourceLooks, SourceSprite, TakenLayer,
    edits::Edits,
    layers::{LayerStack, Looks},
};
use crate::{
    model::{InputFile, Maps, Progress, Stage},
    plan::ImportPlan,
    settings::WorkFormat,
};

pub(super) struct Importer {
    /// What messages call its formats.
    pub(super) names: &'static [&'static str],
    /// Whether a file's first bytes are those of this format.
    pub(super) recognises: fn(&[u8]) -> bool,
    /// Whether a file with this lower-case extension and these first bytes should be in this format, and so is an
    /// error if it is not.
    pub(super) claims: fn(&str, &[u8]) -> bool,
    /// Set if its files are read only when they are asked for.
    pub(super) work_format: Option<WorkFormat>,
    /// Whether its further maps come from files beside it, as `hero_n.png`.
    pub(super) takes_map_files: bool,
    /// An error gives the cause and the remedy, and the caller names the file.
    pub(super) read: fn(&SourceFile, &[u8]) -> Result<FileContents, String>,
}

/// One file that is being imported.
pub(super) struct SourceFile<'a> {
    pub(super) file: &'a InputFile,
    pub(super) map_files: &'a [MapFile<'a>],
    pub(super) job: &'a ImportJob<'a>,
    /// Takes each sprite as soon as it is decoded, so that they are never all in memory. Any thread may call it.
    pub(super) emit: &'a (dyn Fn(SourceSprite) -> Result<(), String> + Sync),
}

impl SourceFile<'_> {
    /// Puts the file's extension at the end of a sprite's name if `--keep-extensions` asks for that, and else beside it.
    pub(super) fn with_extension(&self, mut sprite: SourceSprite) -> SourceSprite {
        let extension = self.file.path.extension().map_or(String::new(), |it| format!(".{}", it.display()));
        *(if self.job.plan.settings.keep_extensions { &mut sprite.name } else { &mut sprite.extension }) += &extension;
        sprite
    }

    /// A sprite of a file that has one frame, and a markup file of its own even if its name has a number.
    pub(super) fn whole_sprite(&self, name: &str, maps: Maps<Canvas>) -> SourceSprite {
        let sprite = SourceSprite { frame: Some(0), ..SourceSprite::plain(name, maps) };
        if name == self.file.name { self.with_extension(sprite) } else { sprite }
    }

    /// Progress counts files, which says little if there is only one. Then it counts that file's steps.
    pub(super) fn expect_steps(&self, steps: usize) {
        self.job.lone_progress.iter().for_each(|progress| progress.begin(Stage::Read, steps + 1));
    }

    pub(super) fn step(&self) {
        self.job.lone_progress.iter().for_each(|progress| progress.step());
    }
}

/// What all files of one import share.
#[derive(Clone, Copy)]
pub(super) struct ImportJob<'a> {
    pub(super) plan: &'a ImportPlan,
    /// The names of all files, since a file's meaning may depend on its neighbours.
    pub(super) names: &'a HashSet<&'a str>,
    pub(super) edits: &'a Edits,
    /// Whether each sprite needs a fingerprint.
    pub(super) takes_fingerprints: bool,
    /// Set if the import has only one file.
    pub(super) lone_progress: Option<&'a dyn Progress>,
}

/// A file that holds a further map of another.
pub(super) struct MapFile<'a> {
    pub(super) map: &'a str,
    pub(super) path: &'a Path,
    pub(super) bytes: Vec<u8>,
}

impl MapFile<'_> {
    pub(super) fn fault(&self, cause: impl Display) -> String {
        format!("its {} map {}: {cause}", self.map, self.path.display())
    }
}

/// What a file holds besides its sprites.
#[derive(Default)]
pub(super) struct FileContents {
    pub(super) animations: Vec<Animation>,
    pub(super) layers: Vec<TakenLayer>,
    /// What the artist may not have meant.
    pub(super) warnings: Vec<String>,
    /// What may be misread until the user has settled it.
    pub(super) unsettled: Vec<String>,
    pub(super) looks: Option<SourceLooks>,
    /// The indices of the settings' looks that apply to it.
    pub(super) listed_looks: Vec<usize>,
}

impl FileContents {
    /// What any layered file holds. `broad_points` are the point layers with a blob too large for a mark.
    pub(super) fn of_layers(stack: &LayerStack, looks: Looks, broad_points: &HashSet<usize>) -> Self {
        let mut unsettled = stack.roles.undrawn_art(broad_points, stack.plan.only_layers.is_empty());
        unsettled.extend(looks.unsettled);
        let is_blank = stack.roles.colors().next().is_none();
        Self {
            layers: stack.roles.taken(stack.file),
            warnings: Vec::from_iter(
                is_blank.then(|| "no layer is taken for colour; see --layer and --no-markup".into()),
            ),
            unsettled,
            looks: stack.describe(&looks.list),
            listed_looks: looks.listed,
            ..Self::default()
        }
    }
}
