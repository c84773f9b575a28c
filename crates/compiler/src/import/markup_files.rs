//! Reads a job's markup files: finds the source of each, and tells of the marks that would drop out of the atlas.

use std::{
    collections::{HashMap, HashSet},
    path::{MAIN_SEPARATOR, Path, PathBuf},
    sync::Arc,
};

use marquetry_layout::Size;
use rayon::prelude::*;

use super::{
    ImportedSprite,
    edits::Edits,
    exclude::is_excluded,
    listing::{MarkupFiles, markup_key, markup_keys_for},
    pairs::Paired,
    reader::FingerprintReader,
    sequences::SequenceMember,
    source::Remarks,
};
use crate::{
    markup::{FrameSequence, ListedAnimation, Markup, Orphan, SequencesByPicture, Unplaced},
    model::{Fault, InputFile, Inputs, Note, NoteKind, a_few},
    settings::{ImportSettings, Rule},
};

/// The art that a job's markup files may serve.
pub(super) struct MarkedArt<'a> {
    pub(super) paired: &'a [Paired<'a>],
    /// The frames that count in a sequence, and give no sprite.
    pub(super) siblings: &'a [(ImportedSprite<()>, &'a InputFile)],
    /// Other jobs' art, in which a renamed source is looked for too.
    pub(super) neighbours: &'a [InputFile],
    /// The plain images whose place a nine-patch has taken.
    pub(super) replaced: HashSet<PathBuf>,
}

/// The result of reading a job's markup files.
#[derive(Default)]
pub(super) struct AppliedMarkup {
    pub(super) edits: Edits,
    /// The files that list animations, with those.
    pub(super) listed: Vec<(InputFile, Vec<ListedAnimation>)>,
    /// The sprites that make no animation by their numbers.
    pub(super) unnumbered: HashSet<String>,
    /// The sequences that have a markup file.
    pub(super) sequences: Vec<Arc<FrameSequence>>,
    /// Whether a source was looked for by its pictures, so that any source's pixels bear on the marks.
    pub(super) seeks_sources: bool,
}

impl MarkupFiles {
    /// A file that follows a renamed source is listed under that source's key from then on.
    pub(super) fn read(
        &mut self,
        sources: &MarkedArt,
        fingerprinter: &FingerprintReader,
        remarks: &mut Remarks,
    ) -> AppliedMarkup {
        let (mut marked, settings) = (AppliedMarkup::default(), &fingerprinter.job.plan.settings);
        if self.by_key.is_empty() {
            return marked;
        }
        let served = fingerprinter.sprites_of(sources.paired.par_iter().filter(|paired| self.serve(paired.file)));
        let mut sequences =
            self.sequences(SequenceMember::of_sprites(&served).chain(SequenceMember::of_siblings(sources.siblings)));
        let orphans = self.orphans(&sequences, sources, fingerprinter.inputs, remarks);
        if !orphans.is_empty() {
            marked.seeks_sources = true;
            let rest = fingerprinter.sprites_of(sources.paired.par_iter().filter(|paired| !self.serve(paired.file)));
            let neighbours = fingerprinter.sprites_of_files(sources.neighbours);
            let ours = SequenceMember::of_sprites(&served).chain(SequenceMember::of_sprites(&rest));
            let all = self.sequences(
                ours.chain(SequenceMember::of_siblings(sources.siblings))
                    .chain(SequenceMember::of_siblings(&neighbours)),
            );
            let (named, mut unmarked): (Vec<_>, Vec<_>) =
                all.into_iter().partition(|sequence| self.file_of(sequence).is_some());
            for (file, orphan) in self.follow_renames(orphans, &mut unmarked, &mut remarks.notes) {
                let cell = sources.cell(settings, |source| markup_keys_for(source).contains(&markup_key(&file)));
                remarks.unsettled.push(lost_source(&file, &orphan.placed_marks(), cell));
            }
            sequences = named;
            sequences.append(&mut unmarked);
        }

        for sequence in sequences.into_iter().filter(|sequence| !sequence.sprites.is_empty()).map(Arc::new) {
            let Some(file) = self.file_of(&sequence) else { continue };
            match Markup::read(fingerprinter.inputs, sequence.clone()) {
                Ok(markup) => {
                    marked.edits.0.extend(markup.edits().map(|(sprite, marks)| (sprite.into(), marks.clone())));
                    remarks.unsettled.extend(lost_frames(file, &markup, &sequence, sources, settings));
                    let replaced = markup.edited_sources().filter(|source| sources.replaced.contains(*source));
                    remarks.unsettled.extend(replaced.map(|source| replaced_with_marks(source, &file.path)));
                    remarks.notes.extend(markup.report());
                    let list = markup.list;
                    marked.unnumbered.extend(sequence.sprites.keys().filter(|_| list.ignores_numbers).cloned());
                    marked.listed.extend((!list.animations.is_empty()).then(|| (file.clone(), list.animations)));
                    marked.sequences.push(sequence);
                }
                Err(fault) => remarks.faults.push(fault),
            }
        }
        marked
    }

    fn file_of(&self, sequence: &FrameSequence) -> Option<&InputFile> {
        self.by_key.get(&markup_key(&sequence.usual_path))
    }

    /// The files that have marks on frames, and that none of the sequences is named for.
    fn orphans(
        &self,
        sequences: &[FrameSequence],
        sources: &MarkedArt,
        inputs: &dyn Inputs,
        Remarks { notes, faults, .. }: &mut Remarks,
    ) -> Vec<(PathBuf, Orphan)> {
        // A file that `--map` takes for a map is left out as a sprite, like an excluded one.
        let maps =
            sources.paired.iter().flat_map(|paired| &paired.maps).flat_map(|(_, map)| markup_keys_for(&map.path));
        let owned: HashSet<PathBuf> =
            sequences.iter().map(|sequence| markup_key(&sequence.usual_path)).chain(maps).collect();
        let mut orphans = Vec::new();
        for (key, file) in self.by_key.iter().filter(|(key, _)| !owned.contains(*key)) {
            match Orphan::read(inputs, &file.path) {
                Ok(orphan) if orphan.placed_marks().is_empty() => notes.push(sourceless(&file.path)),
                Ok(orphan) => orphans.push((file.path.clone(), orphan)),
                Err(_) if self.incidental.contains(key) => notes.push(sourceless(&file.path)),
                Err(fault) => faults.push(fault),
            }
        }
        orphans
    }

    /// Gives each orphan to the sequence that is surely its source. Returns those whose loss is this job's.
    fn follow_renames(
        &mut self,
        orphans: Vec<(PathBuf, Orphan)>,
        unmarked: &mut [FrameSequence],
        notes: &mut Vec<Note>,
    ) -> Vec<(PathBuf, Orphan)> {
        let pictures = SequencesByPicture::of(unmarked);
        let found: Vec<Option<usize>> = orphans.iter().map(|(_, orphan)| orphan.renamed_source(&pictures)).collect();
        let mut claims: HashMap<usize, usize> = HashMap::new();
        found.iter().flatten().for_each(|&sequence| *claims.entry(sequence).or_default() += 1);

        let mut lost = Vec::new();
        for ((path, orphan), sequence) in orphans.into_iter().zip(found) {
            let may_be_ours =
                || unmarked.iter().any(|sequence| !sequence.sprites.is_empty() && orphan.resembles(sequence));
            if let Some(sequence) = sequence.filter(|sequence| claims[sequence] == 1) {
                let sequence = &mut unmarked[sequence];
                notes.extend((!sequence.sprites.is_empty()).then(|| followed(&path, sequence)));
                let file = self.by_key.remove(&markup_key(&path));
                self.by_key.extend(file.map(|file| (markup_key(&sequence.usual_path), file)));
                sequence.path = path;
            } else if self.incidental.contains(&markup_key(&path)) && !may_be_ours() {
                notes.push(sourceless(&path));
            } else {
                lost.push((path, orphan));
            }
        }
        lost
    }
}

impl MarkedArt<'_> {
    /// The `--cell` of the first source whose path is wanted.
    fn cell(&self, settings: &ImportSettings, is_wanted: impl Fn(&Path) -> bool) -> Option<Size> {
        let source = self.paired.iter().find(|paired| !settings.cell.is_empty() && is_wanted(&paired.file.path))?;
        Rule::find(&settings.cell, &source.file.name)
    }
}

fn lost_frames(
    file: &InputFile,
    markup: &Markup,
    sequence: &FrameSequence,
    sources: &MarkedArt,
    settings: &ImportSettings,
) -> Option<Fault> {
    // A numbered file's sprite has that file's name, by which it may be excluded.
    let folder = &file.name[..file.name.rfind('/').map_or(0, |slash| slash + 1)];
    let is_left_out = |marks: &Unplaced| {
        let name = marks.sprite.rsplit('/').next().unwrap_or_default();
        let is_of_a_file = !name.is_empty()
            && markup_keys_for(&file.path.with_file_name(format!("{name}.png")))[0] == markup_key(&file.path);
        is_of_a_file && is_excluded(&format!("{folder}{name}"), &settings.exclude)
    };
    let names = a_few(markup.newly_unplaced().iter().filter(|marks| !is_left_out(marks)));
    if names.is_empty() {
        return None;
    }
    let source = sequence.sprites.values().map(|&(frame, _)| &sequence.sources[frame]).min()?;
    let renamed = (markup_key(&sequence.path) != markup_key(&sequence.usual_path)).then_some(source.as_path());
    let command = accept_loss_command(&file.path, renamed, sources.cell(settings, |path| path == source));
    let remedy = format!("restore the art, place them in the studio's Animate tab, or run `{command}`");
    let message = format!("the marks of {names} have lost their frame; {remedy} to keep them under \"unplaced\"");
    Some(Fault::new(&file.path, message))
}

fn lost_source(file: &Path, marks: &[Unplaced], cell: Option<Size>) -> Fault {
    let (names, command) = (a_few(marks), accept_loss_command(file, None, cell));
    let remedy = format!("restore the art, rename this file after it, or run `{command}`");
    Fault::new(file, format!("the marks of {names} have lost their source; {remedy} to keep them under \"unplaced\""))
}

fn replaced_with_marks(source: &Path, file: &Path) -> Fault {
    let file = file.display();
    Fault::new(source, format!("has marks in {file}, but a nine-patch takes its place; exclude it, or rename either"))
}

/// For a sprite that cannot be given an animation of its own to hold its marks.
pub(super) fn no_frame_for(sprite: &str, sequences: &[Arc<FrameSequence>]) -> Fault {
    let sequence = sequences.iter().find(|sequence| sequence.sprites.contains_key(sprite));
    let cause = format!("the marks of {sprite:?} need an animation of that name, and there is another already");
    Fault::new(
        sequence.map_or(Path::new(sprite), |sequence| &sequence.path),
        format!("{cause}; rename one of the sources"),
    )
}

fn followed(file: &Path, sequence: &FrameSequence) -> Note {
    let [source, usual] = [&sequence.sources[0], &sequence.usual_path].map(|path| path.display());
    Note::new(NoteKind::Markup, format!("is applied to {source}, which has its pictures; rename it to {usual}"))
        .about(file)
}

fn sourceless(file: &Path) -> Note {
    let message = "is the markup of no source, and is not applied; if the art was renamed, rename this too";
    Note::new(NoteKind::Markup, message).about(file)
}

/// The command line that calls [`accept_loss`](crate::accept_loss) with these.
fn accept_loss_command(file: &Path, source: Option<&Path>, cell: Option<Size>) -> String {
    let source = source.map(|source| format!(" --source {}", quoted(source))).unwrap_or_default();
    let cell = cell.map(|cell| format!(" --cell {cell}")).unwrap_or_default();
    format!("marquetry accept-loss {}{source}{cell}", quoted(file))
}

/// A path as one word for the system's shell.
fn quoted(path: &Path) -> String {
    // Every shell of Windows takes slashes, and Git Bash takes nothing else.
    let text = path.display().to_string().replace(MAIN_SEPARATOR, "/");
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    if text.chars().all(|c| c.is_alphanumeric() || "._-/:".contains(c)) {
        text
    } else if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
