//! Markup that was made by hand, and is kept in a file beside the art.
//!
//! One file serves a *strip*: the frames of one source, or the still images of one folder whose names differ only in
//! their last number. It records a *print* of each frame, by which the marks follow their frames when the art changes.

mod file;
mod follow;
mod marks;
mod print;
mod report;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

pub use file::Unplaced;
use file::{Entry, Stored};
pub(crate) use file::{SUFFIX, is_markup, path_for};
use follow::Fate;
pub use marks::Marks;
pub(crate) use print::Print;

use crate::{Error, Fault, files};

/// The frames that one markup file serves, as the art is now.
#[derive(Debug)]
pub(crate) struct Strip {
    pub(crate) path: PathBuf,
    pub(crate) prints: Vec<Print>,
    /// The first sprite of each frame.
    pub(crate) names: Vec<String>,
    /// Each sprite's frame, and what the art and the settings say of it.
    pub(crate) sprites: HashMap<String, (usize, Marks)>,
}

/// A markup file, open for editing. [`AtlasPreview::markup`](crate::AtlasPreview::markup) gives one.
///
/// Two are equal if they make the same changes to the same frames.
#[derive(Clone, Debug)]
pub struct Markup {
    strip: Arc<Strip>,
    /// By frame, what differs from the art.
    edits: BTreeMap<usize, Marks>,
    unplaced: Vec<Unplaced>,
    notes: Vec<String>,
}

impl PartialEq for Markup {
    fn eq(&self, other: &Self) -> bool {
        (self.path(), &self.edits, &self.unplaced) == (other.path(), &other.edits, &other.unplaced)
    }
}

impl Markup {
    /// The strip's file need not exist.
    pub(crate) fn open(strip: Arc<Strip>) -> Result<Self, Fault> {
        let stored = if files::exists(&strip.path) { Stored::read(&strip.path)? } else { Stored::default() };
        Ok(Self::on(strip, stored))
    }

    fn on(strip: Arc<Strip>, Stored { frames, unplaced, art, .. }: Stored) -> Self {
        let fates = follow::follow(&art, &strip.prints);
        let mut markup = Self { strip, edits: BTreeMap::new(), unplaced: Vec::new(), notes: Vec::new() };
        let (mut repainted, mut shifted) = (Vec::new(), Vec::new());
        for Entry { frame, sprite, marks } in frames.into_iter().filter(|entry| !entry.marks.is_empty()) {
            let placed = match fates.get(frame) {
                // A file that was typed has no prints, and goes by number.
                None => (frame < markup.strip.prints.len()).then(|| (frame, marks.clone())),
                Some(Fate::Lost) => None,
                Some(&Fate::Same(now)) => Some((now, marks.clone())),
                Some(&Fate::Repainted(now)) => Some((*repainted.push_mut(now), marks.clone())),
                Some(&Fate::Shifted(now, by)) => marks.shifted(by).map(|marks| (*shifted.push_mut(now), marks)),
            };
            match placed {
                Some((now, marks)) => drop(markup.edits.insert(now, marks)),
                None => markup.unplaced.push(Unplaced { frame, sprite, art: art.get(frame).copied(), marks }),
            }
        }
        markup.notes = report::followed(&markup.strip, &repainted, &shifted);
        markup.take_back(unplaced, &art);
        markup
    }

    /// Unplaced marks return to their picture if that has come back, and only once.
    fn take_back(&mut self, unplaced: Vec<Unplaced>, earlier: &[Print]) {
        let earlier: HashSet<&Print> = earlier.iter().collect();
        let mut returned: HashMap<Print, Option<usize>> = HashMap::new();
        for (frame, print) in self.strip.prints.iter().enumerate().filter(|(_, print)| !earlier.contains(print)) {
            returned.entry(*print).and_modify(|only| *only = None).or_insert(Some(frame));
        }
        for stray in unplaced {
            let home = stray.art.and_then(|print| *returned.get(&print)?);
            match home.filter(|frame| !self.edits.contains_key(frame)) {
                Some(frame) => drop(self.edits.insert(frame, stray.marks)),
                None => self.unplaced.push(stray),
            }
        }
    }

    fn stored(&self) -> Stored {
        let entry = |(&frame, marks): (&usize, &Marks)| Entry {
            frame,
            sprite: self.strip.names[frame].clone(),
            marks: marks.clone(),
        };
        Stored::new(self.edits.iter().map(entry).collect(), self.unplaced.clone(), self.strip.prints.clone())
    }

    /// The same marks on the strip as it is after a change to the art or the settings.
    pub(crate) fn following(&self, strip: Arc<Strip>) -> Self {
        if strip.prints == self.strip.prints { Self { strip, ..self.clone() } } else { Self::on(strip, self.stored()) }
    }

    /// Each sprite that has edits, with those.
    pub(crate) fn edits(&self) -> impl Iterator<Item = (&str, &Marks)> {
        self.strip.sprites.iter().filter_map(|(sprite, (frame, _))| Some((sprite.as_str(), self.edits.get(frame)?)))
    }

    fn frame_of(&self, sprite: &str) -> Option<usize> {
        self.strip.sprites.get(sprite).map(|&(frame, _)| frame)
    }

    /// Where the file is, or will be.
    pub fn path(&self) -> &Path {
        &self.strip.path
    }

    /// What a sprite has, from its art and from this file together. None for a sprite that the file does not serve.
    pub fn marks(&self, sprite: &str) -> Option<Marks> {
        let (frame, art) = self.strip.sprites.get(sprite)?;
        Some(self.edits.get(frame).map_or_else(|| art.clone(), |edits| edits.over(art)))
    }

    /// The width and height of a sprite's source, which its marks are measured on whatever the atlas's scale.
    pub fn canvas(&self, sprite: &str) -> Option<[u32; 2]> {
        self.frame_of(sprite).map(|frame| self.strip.prints[frame].canvas)
    }

    /// Gives a sprite these marks. The file keeps only what differs from the art, so the rest goes on following that.
    pub fn set_marks(&mut self, sprite: &str, marks: &Marks) {
        let (Some((frame, art)), Some(before)) = (self.strip.sprites.get(sprite), self.marks(sprite)) else { return };
        let edits = self.edits.entry(*frame).or_default();
        edits.record(&before, marks, art);
        if edits.is_empty() {
            self.edits.remove(frame);
        }
    }

    /// Whether the file says anything of this sprite.
    pub fn is_edited(&self, sprite: &str) -> bool {
        self.frame_of(sprite).is_some_and(|frame| self.edits.contains_key(&frame))
    }

    /// Leaves a sprite with what its art says.
    pub fn revert(&mut self, sprite: &str) {
        self.frame_of(sprite).and_then(|frame| self.edits.remove(&frame));
    }

    /// The marks whose frames are gone. They stay in the file until they are placed or discarded.
    pub fn unplaced(&self) -> &[Unplaced] {
        &self.unplaced
    }

    /// Puts one of the [`unplaced`](Self::unplaced) over a sprite's marks.
    pub fn place(&mut self, unplaced: usize, sprite: &str) {
        if let Some(frame) = self.frame_of(sprite).filter(|_| unplaced < self.unplaced.len()) {
            let edits = self.edits.entry(frame).or_default();
            *edits = self.unplaced.remove(unplaced).marks.after(edits).within(self.strip.prints[frame].canvas);
        }
    }

    /// Drops one of the [`unplaced`](Self::unplaced).
    pub fn discard(&mut self, unplaced: usize) {
        if unplaced < self.unplaced.len() {
            self.unplaced.remove(unplaced);
        }
    }

    /// On the frames that have changed under their marks since the file was saved. Saving settles them.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Writes the file, or removes it if nothing is left to say. The art is never written to.
    pub fn save(&mut self) -> Result<(), Error> {
        if self.edits.is_empty() && self.unplaced.is_empty() {
            files::remove(self.path()).map_err(|cause| Error::Write { path: self.path().into(), cause })?;
        } else {
            self.stored().write(self.path())?;
        }
        self.notes.clear();
        Ok(())
    }
}
