//! A manifest of our own on disk, in any format, and the files that belong to it.

use std::path::{Component, Path, PathBuf};

use marquetry_atlas::{Bundle, Page};
use marquetry_pixels::{PixelDigest, is_marked, is_picture};
use serde::Deserialize;

use super::{StoredAtlas, foreign};
use crate::{
    export::{PAGE_OWNER, PageRecord, Target, is_signed, signature_of},
    files,
    model::name_of,
    texture::{self, page_extensions},
};

pub(super) struct OwnManifest {
    path: PathBuf,
    images: Vec<ListedImage>,
    /// `None` for a manifest with no page record, in a format that has no other place for it.
    pub(super) scale: Option<f64>,
    pub(super) named_json: bool,
    /// Whether its format may have further text files.
    is_export: bool,
    /// Whether `--page-name` has named its pages.
    has_named_pages: bool,
    /// The tags of the encodings that have manifests of their own.
    alternatives: Vec<String>,
}

struct ListedImage {
    path: PathBuf,
    page: usize,
    /// How to know the image if an optimiser has stripped its mark.
    evidence: Evidence,
}

enum Evidence {
    Pixels(PixelDigest),
    /// The first release recorded no more.
    Size([u32; 2]),
    None,
}

/// What matters here of Marquetry's own format. It leaves out the sprites, which take long to read.
#[derive(Deserialize)]
struct ManifestHead {
    #[serde(rename = "format")]
    _format: String,
    scale: Option<f64>,
    pages: Vec<Page>,
    #[serde(default)]
    settings: serde_json::Map<String, serde_json::Value>,
}

impl OwnManifest {
    /// The manifest or bundle at `path`, if it carries our mark and is the main file of its atlas.
    pub(super) fn read(path: &Path) -> Option<Self> {
        Self::read_as(path, path)
    }

    /// Reads `file` as if it were at `path`.
    pub(super) fn read_as(file: &Path, path: &Path) -> Option<Self> {
        let mut stored = Self {
            path: path.into(),
            images: Vec::new(),
            scale: None,
            named_json: false,
            is_export: false,
            has_named_pages: false,
            alternatives: Vec::new(),
        };
        let opened = files::open(file).ok()?;
        if opened.head().starts_with(b"PK") {
            let manifest = Bundle::open(files::open_seekable(file).ok()?).ok()?.read("atlas.json").ok()?;
            let manifest = String::from_utf8(manifest).ok().filter(|text| is_signed(text))?;
            stored.scale = serde_json::from_str(&manifest).ok().map(|own: ManifestHead| own.scale.unwrap_or(1.0));
            return Some(stored);
        }

        let text = text_of(file)?;
        let own = serde_json::from_str::<ManifestHead>(&text).ok();
        stored.is_export = own.is_none();
        if let Some(ManifestHead { scale, pages, settings, .. }) = own.filter(|_| is_signed(&text)) {
            stored.has_named_pages = settings.get(PAGE_OWNER).is_some_and(|owner| *owner == stored.target().stem);
            stored.list_pages(scale, &pages);
        } else if let Some(record) = PageRecord::find(&text) {
            stored.list_recorded(Some(record).filter(|record| !record.is_alternative)?);
        } else if is_signed(&text) && !stored.is_further_file(&text) {
            stored.list_unrecorded(&text);
        } else {
            // The first release's libGDX atlases have no mark of their own.
            stored.is_export = false;
            let atlas = foreign::stated_libgdx(path, &text)?;
            stored.list_pages(atlas.scale, &atlas.pages);
            stored.images.iter().find(|image| is_marked_page(&image.path))?;
        }
        Some(stored)
    }

    /// The files of the atlas that are there and still ours, with the manifest last.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let mut files = self.parts();
        files.push(self.path.clone());
        files
    }

    /// The files of the atlas that are there and still ours, without the manifest.
    pub(super) fn parts(&self) -> Vec<PathBuf> {
        let images = self.images.iter().filter(|image| is_marked_page(&image.path) || image.is_as_recorded());
        let mut parts: Vec<PathBuf> = images.map(|image| image.path.clone()).collect();
        if self.is_export {
            parts.extend(self.further_texts());
        }
        parts
    }

    pub(super) fn has_a_recorded_page(&self) -> bool {
        self.images.iter().any(|image| matches!(image.evidence, Evidence::Pixels(_)) && image.is_as_recorded())
    }

    fn target(&self) -> Target {
        let [stem, extension] = [self.path.file_stem(), self.path.extension()]
            .map(|part| part.unwrap_or_default().to_string_lossy().into_owned());
        Target {
            stem,
            extension,
            image_extension: String::new(),
            named_json: self.named_json,
            page_pattern: None,
            alternative: None,
        }
    }

    /// Lists an image if it is named `STEM-NUMBER.EXTENSION`, or by a pattern for this very stem. A manifest that was
    /// copied or renamed lists the pages of another atlas, and those are not its own.
    fn list(&mut self, name: &str, evidence: Evidence) {
        let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let numbered = self.page_number(name).filter(|_| !name.contains(['/', '\\']));
        if let Some(page) = if self.has_named_pages { is_inside.then_some(0) } else { numbered } {
            self.images.push(ListedImage { path: self.path.with_file_name(name), page, evidence });
        }
    }

    fn page_number(&self, name: &str) -> Option<usize> {
        name.strip_prefix(self.path.file_stem()?.to_str()?)?.strip_prefix('-')?.split_once('.')?.0.parse().ok()
    }

    fn list_pages(&mut self, scale: Option<f64>, pages: &[Page]) {
        self.scale = Some(scale.unwrap_or(1.0));
        for page in pages.iter().flat_map(Page::in_each_encoding) {
            for (map, name) in &page.images {
                self.list(name, page.digests.get(map).map_or(Evidence::Size(page.size), |digest| pixels(digest)));
            }
        }
    }

    fn list_recorded(&mut self, record: PageRecord) {
        (self.scale, self.named_json) = (Some(record.scale.unwrap_or(1.0)), record.named_json);
        self.alternatives = record.alternatives;
        let stem = self.target().stem;
        self.has_named_pages = record.owner.as_ref() == Some(&stem);
        for (name, digest) in &record.images {
            let name = if record.owner.is_some() { name } else { &format!("{stem}-{name}") };
            self.list(name, pixels(digest));
        }
    }

    /// For an export of the first release, and for a manifest that is damaged, as a merge conflict leaves it.
    fn list_unrecorded(&mut self, text: &str) {
        // Of the first release's signed exports, only those in JSON state their scale.
        if let Some(Ok(stored)) = text.trim_start().starts_with('{').then(|| StoredAtlas::open(&self.path)) {
            self.list_pages(stored.atlas().scale, &stored.atlas().pages);
        }
        // A damaged manifest cannot be read, and some formats do not list every map, so pages are also found by name.
        let stated = foreign::stated_pages(&self.path, text);
        let folder = self.path.with_file_name("");
        let names = files::in_folder(&folder).filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()));
        let mut pages: Vec<_> = names.filter_map(|name| Some((self.page_number(&name)?, name))).collect();
        pages.retain(|(_, name)| page_extensions().any(|extension| name.ends_with(&format!(".{extension}"))));
        pages.sort();
        let mut next = 0;
        for (page, name) in pages {
            if page > next || self.scale.is_some() && self.images.iter().all(|image| image.page != page) {
                break;
            }
            next = page + 1;
            self.list(&name, stated.get(page).map_or(Evidence::None, |page| Evidence::Size(page.size)));
        }
    }

    /// Whether a signed text with no record is what another atlas has beside its main file.
    fn is_further_file(&self, text: &str) -> bool {
        let stem = self.target().stem;
        let page = stem.rsplit_once('-').and_then(|(_, number)| number.parse().ok());
        page.is_some_and(|page| is_page_manifest(text, page)) || stem.ends_with(".anims") && text.contains("\"anims\"")
    }

    /// The manifests of the later pages, the animations and the sprites' own files.
    fn further_texts(&self) -> Vec<PathBuf> {
        let (target, beside) = (self.target(), |name: String| self.path.with_file_name(name));
        let holds = |file: &Path, test: &dyn Fn(&str) -> bool| text_of(file).is_some_and(|text| test(&text));
        let is_part = |text: &str| is_signed(text) && PageRecord::find(text).is_none();

        let mut pages: Vec<usize> = self.images.iter().map(|image| image.page).filter(|&page| page > 0).collect();
        pages.dedup();
        let manifests = pages.into_iter().map(|page| (beside(target.manifest(page)), page));
        let manifests =
            manifests.filter(|(file, page)| holds(file, &|text| is_part(text) && is_page_manifest(text, *page)));
        let named = self.images.iter().filter(|_| self.has_named_pages).filter_map(|image| {
            let (stem, name) = (image.path.file_stem()?.to_str()?, image.path.file_name()?.to_str()?);
            let file = beside(format!("{stem}.{}", target.extension));
            holds(&file, &|text| is_part(text) && text.contains(name)).then_some(file)
        });
        let animations = Some(beside(target.animations()));
        let animations = animations.filter(|file| holds(file, &|text| is_part(text) && text.contains("\"anims\"")));
        let folder = beside(target.sprite_folder());
        let sprites = files::list(&folder, usize::MAX).filter(|file| {
            let signature = signature_of(&file.strip_prefix(&folder).map(name_of).unwrap_or_default());
            file.extension().is_some_and(|extension| extension == "tres")
                && holds(file, &|text| text.contains(&signature))
        });
        let mut texts: Vec<_> = manifests.map(|(file, _)| file).chain(named).collect();
        texts.extend(self.alternatives_of(&texts));
        texts.into_iter().chain(animations).chain(sprites).collect()
    }

    /// The manifests of the alternative encodings, for the first page and for those with these `later` manifests.
    fn alternatives_of(&self, later: &[PathBuf]) -> Vec<PathBuf> {
        let (target, mut found) = (self.target(), Vec::new());
        let stems = || later.iter().chain([&self.path]).filter_map(|manifest| manifest.file_stem()?.to_str());
        for target in self.alternatives.iter().map(|tag| target.for_alternative(tag)) {
            found.extend(stems().map(|stem| self.path.with_file_name(target.manifest_of(stem))));
        }
        let is_part = |text: String| is_signed(&text) && PageRecord::find(&text).is_none_or(|it| it.is_alternative);
        found.retain(|file| text_of(file).is_some_and(is_part));
        found
    }
}

impl ListedImage {
    fn is_as_recorded(&self) -> bool {
        let canvas = || texture::decode(&files::read(&self.path).ok()?).ok();
        match self.evidence {
            Evidence::Pixels(digest) => canvas().is_some_and(|canvas| canvas.digest() == digest),
            Evidence::Size(size) => canvas().is_some_and(|canvas| [canvas.width(), canvas.height()] == size),
            Evidence::None => false,
        }
    }
}

fn pixels(digest: &str) -> Evidence {
    digest.parse().map_or(Evidence::None, Evidence::Pixels)
}

fn text_of(file: &Path) -> Option<String> {
    files::read_text(file, u64::MAX).ok()
}

fn is_marked_page(path: &Path) -> bool {
    files::open(path).is_ok_and(|file| is_marked(file.head()) && !is_picture(file.head()))
}

/// `level-1.json` names `level-1.png` if it is the second page of `level.json`, and `level-1-0.png` if it is an atlas.
pub(super) fn is_page_manifest(text: &str, page: usize) -> bool {
    let names = |ending: String| page_extensions().any(|kind| text.contains(&format!("{ending}.{kind}")));
    names(format!("-{page}")) && !names(format!("-{page}-0"))
}
