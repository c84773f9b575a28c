//! One thing that was opened: its document, its latest result, and the work that keeps that fresh.

use std::{
    path::{self, Path, PathBuf},
    sync::Arc,
};

use eframe::egui::{CentralPanel, Context, Ui};
use marquetry_compiler::{Job, MemoryCache, Note, Preview, Progress, Project, StoredAtlas, Watch};

use crate::{
    animate::AnimateView,
    document::{Document, Subject},
    graphics::{Graphics, Uploader},
    looks::LooksView,
    model::{KitView, ModelView},
    pack::PackView,
    settings::{InputKind, SettingsPanel},
    shown::ShownPreview,
    ui::{theme, widgets},
    watcher::Watcher,
    worker::{Failure, Worker},
};

const CACHE_BYTES: usize = 512 << 20;
/// The extensions of atlases that are already built.
pub(crate) const ATLAS_EXTENSIONS: [&str; 8] = ["json", "marq", "atlas", "txt", "xml", "plist", "tres", "css"];

pub(crate) enum Source {
    Project(Box<Document>),
    /// An atlas that is only looked at.
    Built(PathBuf),
}

impl Source {
    pub(crate) fn open(path: &Path) -> Result<Self, Failure> {
        let extension =
            path.extension().filter(|_| !path.is_dir()).unwrap_or_default().to_string_lossy().to_lowercase();
        let (project, job) = match extension.as_str() {
            kind if kind == "toml" || Project::is_foreign(path) => (Project::open(path::absolute(path)?)?, 0),
            built if ATLAS_EXTENSIONS.contains(&built) => {
                StoredAtlas::open(path)?;
                return Ok(Self::Built(path::absolute(path)?));
            }
            _ => Project::for_source(path)?,
        };
        if project.jobs().is_empty() {
            return Err(format!("{}: lists nothing to build; add an [[atlas]] or a [[model]]", path.display()).into());
        }
        Ok(Self::Project(Box::new(Document::new(project, job))))
    }

    pub(crate) fn document(&mut self) -> Option<&mut Document> {
        match self {
            Self::Project(document) => Some(document),
            Self::Built(_) => None,
        }
    }

    /// That of the project file or the atlas.
    pub(crate) fn path(&self) -> &Path {
        match self {
            Self::Project(document) => document.project().path(),
            Self::Built(path) => path,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tab {
    Pack,
    Animate,
    Looks,
}

pub(crate) struct Workspace {
    pub(crate) source: Source,
    /// The last good result.
    pub(crate) shown: Option<ShownPreview>,
    /// Why there is no later one.
    pub(crate) error: Option<String>,
    /// What there was to say when another packer's project was translated. The project forgets it when it is edited.
    pub(crate) import_notes: Vec<Note>,
    pub(crate) was_cancelled: bool,
    pub(crate) builder: Worker<ShownPreview>,
    pub(crate) tab: Tab,
    /// The job that is shown or being built, and which of the project's it is.
    job: Option<(Job, usize)>,
    /// The real path of what was asked for, until there is a result.
    opened: Option<PathBuf>,
    uploader: Uploader,
    watcher: Watcher,
    /// Spares each preview the decoding and the layout search that the one before it has done.
    cache: Arc<MemoryCache>,
    settings: SettingsPanel,
    pub(crate) pack: PackView,
    pub(crate) animate: AnimateView,
    pub(crate) looks: LooksView,
    model: ModelView,
    kit: KitView,
}

impl Workspace {
    pub(crate) fn new(mut source: Source, opened: &Path, context: &Context, uploader: Uploader) -> Self {
        let mut workspace = Self {
            import_notes: source.document().map(|it| it.project().notes().to_vec()).unwrap_or_default(),
            source,
            shown: None,
            error: None,
            was_cancelled: false,
            builder: Worker::new(context),
            tab: Tab::Pack,
            job: None,
            opened: opened.canonicalize().ok(),
            uploader,
            watcher: Watcher::new(context),
            cache: Arc::new(MemoryCache::new(CACHE_BYTES)),
            settings: SettingsPanel::default(),
            pack: PackView::new(context),
            animate: AnimateView::default(),
            looks: LooksView::new(context),
            model: ModelView::default(),
            kit: KitView::default(),
        };
        workspace.rebuild();
        workspace
    }

    /// Takes in the project file if that has changed, and builds again.
    pub(crate) fn reload(&mut self) {
        match self.source.document().map_or(Ok(()), Document::reload_project) {
            Ok(()) => self.rebuild(),
            Err(error) => {
                self.builder.cancel();
                self.error = Some(error.to_string());
            }
        }
    }

    fn rebuild(&mut self) {
        self.job = self.source.document().map(|document| (document.job().clone(), document.job_index()));
        self.was_cancelled = false;
        self.pack.modes.hold();
        let (job, path) = (self.job.clone().map(|(job, _)| job), self.source.path().to_owned());
        let (watcher, uploader, cache) = (self.watcher.clone(), self.uploader.clone(), self.cache.clone());
        self.builder.start(move |task| {
            // The watch begins before the sources are read, so that it misses no change.
            let watch = Watch::of_sources(path.clone(), job.clone());
            if !task.is_cancelled() {
                watcher.start(watch);
            }
            let preview = match job {
                Some(job) => job.preview_with(Some(&*cache), task)?,
                None => Preview::Atlas(Box::new(StoredAtlas::open(&path)?.preview()?)),
            };
            ShownPreview::new(preview, &uploader)
        });
    }

    pub(crate) fn cancel(&mut self) {
        self.builder.cancel();
        self.was_cancelled = true;
    }

    /// Takes in what has finished, and starts what is due.
    pub(crate) fn update(&mut self) {
        if self.watcher.take_change() {
            self.reload();
        }
        if let (Some(document), Some((job, index))) = (self.source.document(), &self.job)
            && document.job() != job
        {
            if document.job_index() != *index {
                (self.shown, self.error) = (None, None);
            }
            self.rebuild();
        }
        match self.builder.poll() {
            Some(Ok(shown)) => self.take(shown),
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
    }

    fn take(&mut self, shown: ShownPreview) {
        if self.shown.is_none() {
            (self.pack, self.animate, self.model) =
                (PackView::new(&self.uploader.context), Default::default(), Default::default());
            self.kit = KitView::default();
        }
        if let ShownPreview::Kit(kit) = &shown {
            self.kit.refresh(kit, self.opened.take().as_deref());
        }
        if let ShownPreview::Atlas(shown) = &shown {
            if let Some(document) = self.source.document() {
                document.adopt(&shown.preview);
            }
            self.pack.refresh(self.job.as_ref().map(|(job, _)| job), shown);
            self.animate.refresh();
            self.looks.refresh(&shown.preview.summary.looks);
            // One who opens a file of several frames has come for those.
            let first_frame = self.opened.take().and_then(|file| shown.preview.first_frame_of(&file));
            if let Some(sprite) = first_frame.filter(|_| !shown.atlas().animations.is_empty()) {
                self.animate.go_to(sprite, shown);
                self.tab = Tab::Animate;
            }
        }
        (self.shown, self.error) = (Some(shown), None);
        if self.tab == Tab::Looks && !self.has_looks() {
            self.tab = Tab::Pack;
        }
    }

    /// Whether any source has layers to pick from.
    pub(crate) fn has_looks(&self) -> bool {
        matches!(&self.shown, Some(ShownPreview::Atlas(shown)) if !shown.preview.summary.looks.is_empty())
    }

    /// The sprite that is chosen in one tab is the one that the other opens on.
    pub(crate) fn switch_to(&mut self, tab: Tab) {
        if tab == Tab::Looks && !self.has_looks() {
            return;
        }
        if let (Some(ShownPreview::Atlas(shown)), true) = (&self.shown, tab != self.tab) {
            match (tab, self.pack.lead(), self.animate.sprite(shown)) {
                (Tab::Animate, Some(sprite), _) => self.animate.go_to(sprite, shown),
                (Tab::Pack, lead, Some(sprite)) if lead != Some(sprite) => self.pack.select(&[sprite], shown),
                _ => {}
            }
        }
        self.tab = tab;
    }

    /// Undoes or redoes, and shows the sprites that it changed.
    pub(crate) fn undo_or_redo(&mut self, is_back: bool) {
        let Some(document) = self.source.document() else { return };
        let shown = if let Some(ShownPreview::Atlas(shown)) = &self.shown { Some(shown) } else { None };
        let preview = shown.map(|shown| &shown.preview);
        let subject = if is_back { document.undo(preview) } else { document.redo(preview) };
        match subject.zip(shown) {
            Some((Subject::Frame(sprite), shown)) => {
                self.animate.go_to(&sprite, shown);
                self.tab = Tab::Animate;
            }
            Some((Subject::Selection(sprites), shown)) => {
                if !self.pack.selected().eq(&sprites) {
                    self.pack.select(&sprites, shown);
                }
                self.tab = Tab::Pack;
            }
            None => {}
        }
    }

    /// Whether anything is still being worked out.
    #[cfg(test)]
    pub(crate) fn is_busy(&self) -> bool {
        self.builder.running_task().is_some()
            || self.tab == Tab::Pack && self.pack.modes.is_busy()
            || self.tab == Tab::Looks && self.looks.is_busy()
    }

    /// Returns the kind of inputs that the user wants to pick.
    pub(crate) fn show(&mut self, ui: &mut Ui, graphics: &mut Graphics) -> Option<InputKind> {
        let mut document = self.source.document();
        let tab = if matches!(self.shown, Some(ShownPreview::Atlas(_))) { self.tab } else { Tab::Pack };
        let wanted = document.as_deref_mut().filter(|_| tab == Tab::Pack).and_then(|it| self.settings.show(ui, it));
        match &self.shown {
            Some(ShownPreview::Atlas(shown)) if tab == Tab::Animate => self.animate.show(ui, graphics, shown, document),
            Some(ShownPreview::Atlas(shown)) if tab == Tab::Looks => {
                if let Some(document) = document {
                    self.looks.show(ui, graphics, &shown.preview.summary.looks, document);
                }
            }
            Some(ShownPreview::Atlas(shown)) => {
                let actions = self.pack.show(ui, graphics, shown, document.as_deref_mut());
                if let Some(document) = document {
                    if let Some(mode) = actions.mode {
                        self.settings.set(document, "mode", &[mode]);
                    }
                    if actions.exclude_selection {
                        self.settings.exclude(document, &shown.preview, self.pack.selected());
                    }
                }
                if actions.open_in_animate {
                    self.switch_to(Tab::Animate);
                }
            }
            Some(ShownPreview::Model(shown)) => self.model.show(ui, graphics, shown),
            Some(ShownPreview::Kit(kit)) => self.kit.show(ui, graphics, kit),
            None => {
                let text =
                    if self.builder.running_task().is_some() { "Working…" } else { "There is nothing to show yet." };
                CentralPanel::no_frame().frame(theme::backdrop()).show(ui, |ui| widgets::placeholder(ui, text));
            }
        }
        wanted
    }
}
