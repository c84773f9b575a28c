//! Works out what the markup files say of each sprite.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::PathBuf,
    sync::Arc,
};

use marquetry_atlas::Animation;

use super::{
    Kept,
    listing::{MarkupFiles, key},
};
use crate::{
    Fault, Marks, Markup,
    files::Found,
    markup::{self, Print, Strip},
    names::{a_few, natural_order},
};

/// Where in its file a sprite comes from, and what the art says of it.
pub(crate) struct Trace {
    /// None for a still image.
    pub(super) frame: Option<usize>,
    pub(super) print: Print,
    pub(super) art: Marks,
}

/// One frame of a strip, as one sprite shows it.
pub(super) struct Traced<'a> {
    file: &'a Found,
    trace: &'a Trace,
    /// None for a sibling.
    sprite: Option<&'a String>,
}

impl<'a> Traced<'a> {
    pub(super) fn sprites<T>(sprites: &'a [(Kept<T>, &'a Found)]) -> impl Iterator<Item = Self> {
        sprites
            .iter()
            .filter_map(|(kept, file)| Some(Self { file, trace: kept.trace.as_ref()?, sprite: Some(&kept.name) }))
    }

    pub(super) fn siblings<T>(sprites: &'a [(Kept<T>, &'a Found)]) -> impl Iterator<Item = Self> {
        Self::sprites(sprites).map(|traced| Self { sprite: None, ..traced })
    }

    fn place(&self) -> (String, Option<usize>) {
        (self.file.path.file_name().unwrap_or_default().to_string_lossy().into(), self.trace.frame)
    }
}

impl MarkupFiles {
    /// The strips that have sprites among these.
    pub(super) fn strips<'a>(&self, all: impl Iterator<Item = Traced<'a>>) -> Vec<Strip> {
        let mut groups: BTreeMap<PathBuf, (PathBuf, Vec<_>)> = BTreeMap::new();
        for traced in all {
            let usual = markup::path_for(&traced.file.path, traced.trace.frame.is_none());
            groups.entry(key(&usual)).or_insert((usual, Vec::new())).1.push((traced.place(), traced));
        }
        let strips = groups.into_iter().map(|(key, (usual, mut members))| {
            let path = self.0.get(&key).map_or(usual, |file| file.path.clone());
            let mut strip = Strip { path, prints: Vec::new(), names: Vec::new(), sprites: HashMap::new() };
            members.sort_by(|(a, _), (b, _)| natural_order(&a.0, &b.0).then(a.1.cmp(&b.1)));
            // Split layers, and a file that two inputs reach, give several sprites of one frame.
            for (frame, alike) in members.chunk_by(|(a, _), (b, _)| a == b).enumerate() {
                let (_, Traced { file, trace, sprite }) = alike[0];
                strip.prints.push(trace.print);
                strip.names.push(sprite.unwrap_or(&file.name).clone());
                let sprites =
                    alike.iter().filter_map(|(_, it)| Some((it.sprite?.clone(), (frame, it.trace.art.clone()))));
                strip.sprites.extend(sprites);
            }
            strip
        });
        strips.filter(|strip| !strip.sprites.is_empty()).collect()
    }

    /// What the files change of each sprite.
    pub(super) fn read(&self, strips: Vec<Strip>, notes: &mut Vec<String>, faults: &mut Vec<Fault>) -> Edits {
        let (mut edits, mut ownerless) = (HashMap::new(), BTreeMap::from_iter(&self.0));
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
        notes.extend(ownerless.values().map(|file| format!("{}: {remedy}", file.path.display())));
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
