//! The Animate tab: playing a clip, and marking up its frames.

mod clips;
mod copying;
mod events;
mod inspector;
mod mark;
mod overlay;
mod playback;
mod reel;
mod row_ids;
mod stage;
mod strays;
mod timeline;
mod tools;
mod transport;

use std::collections::BTreeSet;

use clips::ClipList;
use eframe::egui::{CentralPanel, Panel, ScrollArea, Ui};
use mark::Mark;
use marquetry_compiler::Marks;
use playback::Playback;
use reel::{Desk, Reel, Subject};
use row_ids::RowIds;
use stage::Stage;
use transport::Trial;

use crate::{document::Document, graphics::Graphics, shown::ShownAtlas, ui::theme};

#[derive(Default)]
pub(crate) struct AnimateView {
    clips: ClipList,
    subject: Option<Subject>,
    /// It is opened a frame later, so that a field that is being typed in has had its say.
    clicked: Option<Subject>,
    /// That of the subject, unless it has to be made again.
    reel: Option<Reel>,
    frame: usize,
    /// Further frames, which a duration or a copy goes to.
    picked: BTreeSet<usize>,
    selection: Option<Mark>,
    clipboard: Option<(Marks, Option<Mark>)>,
    playback: Option<Playback>,
    trial: Trial,
    row_ids: RowIds,
    pub(crate) stage: Stage,
    /// The frame that the timeline was last scrolled to.
    followed: Option<usize>,
}

impl AnimateView {
    /// There is a new result, whose frames may be others.
    pub(crate) fn refresh(&mut self) {
        self.reel = None;
        self.picked.clear();
        self.clips.refresh();
    }

    /// The name of the sprite on the stage.
    pub(crate) fn sprite<'a>(&self, shown: &'a ShownAtlas) -> Option<&'a str> {
        self.subject
            .as_ref()?
            .sprites(shown)?
            .get(self.frame)
            .map(|&sprite| shown.atlas().sprites[sprite].name.as_str())
    }

    /// Shows a sprite, in the clip that is open if that has it.
    pub(crate) fn go_to(&mut self, name: &str, shown: &ShownAtlas) {
        let Some(sprite) = shown.index_of(name).filter(|_| self.sprite(shown) != Some(name)) else { return };
        let here =
            self.subject.as_ref().and_then(|subject| subject.sprites(shown)?.iter().position(|&own| own == sprite));
        match (here, shown.appearances[sprite]) {
            (Some(frame), _) => self.stop_at(frame),
            (None, Some((clip, frame))) => self.open(Subject::Clip(shown.atlas().animations[clip].name.clone()), frame),
            (None, None) => self.open(Subject::Still(name.into()), 0),
        }
        self.clips.reveal();
    }

    fn open(&mut self, subject: Subject, frame: usize) {
        (self.subject, self.reel, self.selection, self.followed) = (Some(subject), None, None, None);
        self.picked.clear();
        self.stop_at(frame);
    }

    fn stop_at(&mut self, frame: usize) {
        (self.frame, self.playback) = (frame, None);
    }

    /// The subject's reel, or the first one's if the subject is gone.
    fn take_reel(&mut self, desk: &mut Desk) -> Option<Reel> {
        if let Some(reel) = self.reel.take().filter(|reel| reel.revision == desk.revision()) {
            return Some(reel);
        }
        let reel = self.subject.as_ref().and_then(|subject| desk.reel(subject)).or_else(|| {
            self.open(Subject::all(desk.shown).next()?, 0);
            desk.reel(self.subject.as_ref()?)
        })?;
        self.frame = self.frame.min(reel.frames.len() - 1);
        self.picked.retain(|&frame| frame < reel.frames.len());
        self.playback = self.playback.take().and_then(|playback| playback.reloaded(&reel, desk));
        Some(reel)
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        graphics: &mut Graphics,
        shown: &ShownAtlas,
        document: Option<&mut Document>,
    ) {
        let desk = &mut Desk { shown, document };
        let list = Panel::left("clips").frame(theme::panel()).default_size(230.0).size_range(180.0..=420.0);
        if let Some(subject) = self.clicked.take() {
            let was_playing = self.playback.is_some();
            self.open(subject, 0);
            self.stage.view.fit();
            self.playback = self.take_reel(desk).filter(|_| was_playing).and_then(|reel| Playback::new(&reel, 0, desk));
        }
        self.clicked = list.show(ui, |ui| self.clips.show(ui, graphics, shown, self.subject.as_ref())).inner;
        self.advance(ui);
        let Some(kept) = self.take_reel(desk) else { return };
        let reel = &kept;
        if self.selection.as_ref().is_some_and(|mark| mark.rect(&reel.frames[self.frame]).is_none())
            && self.playback.is_none()
        {
            self.selection = None;
        }
        self.take_keys(ui, reel, desk);

        Panel::right("inspector").frame(theme::panel()).default_size(300.0).size_range(300.0..=460.0).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.inspect(ui, reel, desk));
        });
        if reel.is_clip() {
            Panel::bottom("timeline").frame(theme::panel()).show(ui, |ui| {
                self.transport(ui, reel, desk);
                self.timeline(ui, graphics, reel, desk);
            });
        }
        Panel::top("stage tools").frame(theme::bar()).show(ui, |ui| self.stage.tools(ui, reel, shown));
        CentralPanel::no_frame().frame(theme::backdrop()).show(ui, |ui| self.show_stage(ui, graphics, reel, desk));
        if reel.revision != desk.revision() || self.clicked.is_some() {
            ui.request_repaint();
        }
        self.reel = Some(kept);
    }
}
