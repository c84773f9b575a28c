//! Finds the markup files beside the sources, and works out what they say of each sprite.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::{Component, Path, PathBuf},
    ptr,
    sync::Arc,
};

use marquetry_atlas::Animation;
use unicode_normalization::UnicodeNormalization;

use super::Kept;
use crate::{
    Fault, Marks, Markup,
    files::{self, Found},
    markup::{self, Print, Strip},
    names::a_few,
};

/// Where in its file a sprite comes from, and what the art says of it.
pub(crate) struct Trace {
    /// None for a still image.
    pub(super) frame: Option<usize>,
    pub(super) print: Print,
    pub(super) art: Marks,
}

/// The files of the inputs, and the markup files beside those that were named singly or by a glob.
pub(crate) fn find(inputs: &[&Path]) -> (Vec<Found>, Vec<Fault>) {
    let (mut found, faults) = files::find(inputs);
    if !inputs.iter().all(|input| files::is_folder(input)) {
        let wanted: HashSet<PathBuf> = found.iter().flat_map(keys_for).collect();
        let folders: BTreeSet<&Path> = found.iter().filter_map(|file| file.path.parent()).collect();
        let globs: Vec<PathBuf> = folders.iter().map(|folder| folder.join(format!("*{}", markup::SUFFIX))).collect();
        let beside = files::find(&globs.iter().map(PathBuf::as_path).collect::<Vec<_>>()).0;
        found.extend(beside.into_iter().filter(|file| wanted.contains(&key(&file.path))));
    }
    (found, faults)
}

/// The same for any letter case and composition of the file's name.
fn key(path: &Path) -> PathBuf {
    let name: String = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().nfc().collect();
    path.with_file_name(name).components().filter(|part| *part != Component::CurDir).collect()
}

/// Which of the two a file has is known only once it has been read.
fn keys_for(source: &Found) -> [PathBuf; 2] {
    [true, false].map(|is_still| key(&markup::path_for(&source.path, is_still)))
}

/// The markup files that there are, by their keys.
pub(super) struct MarkupFiles(BTreeMap<PathBuf, PathBuf>);

impl MarkupFiles {
    /// Takes them out of `found`.
    pub(super) fn take(found: &mut Vec<Found>, faults: &mut Vec<Fault>) -> Self {
        let mut files: BTreeMap<PathBuf, PathBuf> = BTreeMap::new();
        for file in found.extract_if(.., |file| markup::is_markup(&file.path)) {
            let known = files.entry(key(&file.path)).or_insert_with(|| file.path.clone());
            if files::real_path(known) != file.real_path {
                faults.push(Fault::new(file.path, format!("has the name of {} too; keep one", known.display())));
            }
        }
        Self(files)
    }

    pub(super) fn serve(&self, source: &Found) -> bool {
        !self.0.is_empty() && keys_for(source).iter().any(|key| self.0.contains_key(key))
    }

    /// Forgets those that belong to the sources that were left out.
    pub(super) fn leave_out(&mut self, excluded: &[Found], found: &[Found]) {
        if !self.0.is_empty() {
            let [idle, used] = [excluded, found].map(|files| files.iter().flat_map(keys_for).collect::<HashSet<_>>());
            self.0.retain(|key, _| used.contains(key) || !idle.contains(key));
        }
    }

    /// The strips of these sprites, which come in their files' order. Each trace is used up.
    pub(super) fn strips<'a, T: 'a>(&self, sprites: impl Iterator<Item = (&'a mut Kept<T>, &'a Found)>) -> Vec<Strip> {
        // With the file that each strip has come to, and that file's first frame.
        let mut strips: BTreeMap<PathBuf, (Strip, &Found, usize)> = BTreeMap::new();
        for (sprite, file) in sprites {
            let Some(Trace { frame, print, art }) = sprite.trace.take().map(|trace| *trace) else { continue };
            let usual = markup::path_for(&file.path, frame.is_none());
            let (strip, current, first) = strips.entry(key(&usual)).or_insert_with_key(|key| {
                let path = self.0.get(key).cloned().unwrap_or(usual);
                (Strip { path, prints: Vec::new(), names: Vec::new(), sprites: HashMap::new() }, file, 0)
            });
            if !ptr::eq(*current, file) {
                (*current, *first) = (file, strip.prints.len());
            }
            let frame = *first + frame.unwrap_or(0);
            if frame == strip.prints.len() {
                strip.prints.push(print);
                strip.names.push(sprite.name.clone());
            }
            strip.sprites.insert(sprite.name.clone(), (frame, art));
        }
        strips.into_values().map(|(strip, ..)| strip).collect()
    }

    /// What the files change of each sprite.
    pub(super) fn read(&self, strips: Vec<Strip>, notes: &mut Vec<String>, faults: &mut Vec<Fault>) -> Edits {
        let (mut edits, mut ownerless) = (HashMap::new(), self.0.clone());
        for strip in strips.into_iter().filter(|strip| ownerless.remove(&key(&strip.path)).is_some()) {
            match Markup::open(Arc::new(strip)) {
                Ok(markup) => {
                    edits.extend(markup.edits().map(|(sprite, marks)| (sprite.into(), marks.clone())));
                    notes.extend(markup.report());
                }
                Err(fault) => faults.push(fault),
            }
        }
        let remedy = "is the markup of no source, and is not applied; if the art was renamed, rename this too";
        notes.extend(ownerless.values().map(|path| format!("{}: {remedy}", path.display())));
        Edits(edits)
    }
}

/// By the name of the sprite.
#[derive(Default)]
pub(super) struct Edits(pub(super) HashMap<String, Marks>);

impl Edits {
    /// Returns a note on those that have no frame to go in.
    pub(super) fn apply(&self, animations: &mut [Animation]) -> Option<String> {
        let needy = self.0.iter().filter(|(_, marks)| marks.need_a_frame());
        let mut idle: BTreeSet<&String> = needy.map(|(sprite, _)| sprite).collect();
        for frame in animations.iter_mut().flat_map(|animation| &mut animation.frames) {
            if let Some(marks) = self.0.get(&frame.sprite) {
                marks.apply(frame);
                idle.remove(&frame.sprite);
            }
        }
        let names = a_few(idle);
        let note = "only an animation's frames hold boxes, points, events and durations, so they are left out of";
        (!names.is_empty()).then(|| format!("{note} {names}"))
    }
}

/// Tells each strip what the animations, still without their edits, say of its frames.
pub(super) fn add_frames(strips: &mut [Strip], animations: &[Animation]) {
    let frames = animations.iter().flat_map(|animation| &animation.frames).filter(|_| !strips.is_empty());
    let frames: HashMap<&String, _> = frames.map(|frame| (&frame.sprite, frame)).collect();
    for (sprite, (_, art)) in strips.iter_mut().flat_map(|strip| &mut strip.sprites) {
        if let Some(frame) = frames.get(sprite) {
            *art = Marks { pivot: art.pivot, borders: art.borders, ..Marks::of_frame(frame) };
        }
    }
}
