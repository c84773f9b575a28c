//! Notes on the art that gives no sprite, and that a user may miss.

use std::path::Path;

use super::kind::{Kind, is_named_as_art};
use crate::model::{InputFile, Inputs, Note, NoteKind};

const MAX_NAMED: usize = 20;
/// How many files of a hidden or backup folder are looked at for art, since a tool's folder may be enormous.
const MAX_SAMPLED: usize = 10_000;

pub(super) fn notes(inputs: &dyn Inputs, files: &[(Kind, &InputFile)], skipped_folders: &[InputFile]) -> Vec<Note> {
    let of_kind =
        |is_wanted: fn(&Kind) -> bool| files.iter().filter(move |(kind, _)| is_wanted(kind)).map(|&(_, file)| file);
    let holds_art =
        |folder: &&InputFile| inputs.files_below(&folder.path).take(MAX_SAMPLED).any(|file| is_named_as_art(&file));
    let mut folders: Vec<&InputFile> = skipped_folders.iter().filter(holds_art).collect();
    folders.sort_by_key(|folder| &folder.path);
    folders.dedup_by_key(|folder| &folder.path);
    let notes = [
        note(of_kind(|kind| matches!(kind, Kind::Compiled)), "Marquetry's own output", "name one directly to pack it"),
        note(of_kind(|kind| matches!(kind, Kind::WorkFile)), "work files", "name one directly, or add --read psd,svg"),
        note(of_kind(|kind| matches!(kind, Kind::UnreadArt)), "in no format that is read", "export art as PNG"),
        note(
            folders.into_iter(),
            "hidden or backup folders, though they hold art",
            "rename one to pack it, or exclude it",
        ),
    ];
    notes.into_iter().flatten().collect()
}

fn note<'a>(files: impl Iterator<Item = &'a InputFile>, reason: &str, remedy: &str) -> Option<Note> {
    let paths: Vec<&Path> = files.map(|file| file.path.as_path()).collect();
    let (named, rest) = paths.split_at(paths.len().min(MAX_NAMED));
    let names = named.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!paths.is_empty())
        .then(|| Note::new(NoteKind::PassedOver, format!("passed over as {reason}: {names}{more}; {remedy}")))
}
