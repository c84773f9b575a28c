//! Manifests in other engines' formats, read as our own, whether Marquetry or another packer wrote them.
//!
//! To add a format, write its [`Reader`] and list it in [`READERS`].

mod aseprite_sheet;
mod cocos;
mod css;
mod godot;
mod images;
mod libgdx;
mod phaser;
mod repair;
mod starling;
mod texture_packer;
mod xml;

use std::{collections::HashMap, path::Path};

use marquetry_atlas::{Alpha, Atlas, Page, Piece, Rect, Sprite};
use marquetry_pixels::{BlockTexture, TextureFile, is_lossy};

use crate::{
    export::{PageRecord, is_signed},
    files,
    model::{Fault, Note, natural_order, stays_inside},
    texture::{self, Encoding},
};

/// The size of a page whose manifest does not state it.
const NO_SIZE: [u32; 2] = [0, 0];

struct Reader {
    /// Whether a text, without its leading white space, is in this format.
    recognises: fn(&str) -> bool,
    /// Reads the manifest at a path, whose text is given, and the further manifests that belong to it.
    read: fn(&Path, &str) -> Result<Stated, Fault>,
}

/// A libGDX atlas has no opening by which to know it, so its reader comes last and refuses what is in no format.
const READERS: [Reader; 6] =
    [texture_packer::READER, starling::READER, cocos::READER, godot::READER, css::READER, LIBGDX];
const LIBGDX: Reader =
    Reader { recognises: |_| true, read: |path, text| libgdx::read(path, text).map(Stated::numbered) };

/// An atlas as its manifest states it, before any image is looked at.
struct Stated {
    atlas: Atlas,
    animations: StatedAnimations,
}

/// How much a manifest says of its animations.
#[derive(Clone, Copy)]
pub(super) struct StatedAnimations {
    /// Whether their durations and repeat counts are the manifest's, and not stand-ins.
    pub(super) are_timed: bool,
    /// Whether it lists all of them. If not, the game finds others by the numbers in the sprites' names.
    pub(super) are_all: bool,
}

impl Stated {
    /// For a format whose animations are its numbered sprites.
    fn numbered(atlas: Atlas) -> Self {
        Self { atlas, animations: StatedAnimations { are_timed: false, are_all: false } }
    }

    /// For a format that may list its animations.
    fn listing(atlas: Atlas, are_timed: bool) -> Self {
        let are_all = are_timed || !atlas.animations.is_empty();
        Self { atlas, animations: StatedAnimations { are_timed, are_all } }
    }
}

/// An atlas that agrees with its images, and has passed the checks of Marquetry's own format.
pub(super) struct ForeignAtlas {
    pub(super) atlas: Atlas,
    pub(super) animations: StatedAnimations,
    /// Whether the manifest has Marquetry's mark.
    pub(super) is_marked: bool,
    /// Where it was read otherwise than the manifest states.
    pub(super) notes: Vec<Note>,
}

/// Our own exports are taken as they stand, since a flaw in one is damage. Another packer's flaws are ordinary.
pub(super) fn read(path: &Path, bytes: &[u8]) -> Result<ForeignAtlas, Fault> {
    let text = text_of(bytes);
    let Stated { mut atlas, animations } = read_stated(path, &text)?;
    if let Some(sprite) = atlas.sprites.iter().find(|sprite| sprite.name.contains(char::REPLACEMENT_CHARACTER)) {
        return Err(Fault::new(path, format!("the name {:?} is not in UTF-8; save the file as UTF-8", sprite.name)));
    }
    let record = PageRecord::find(&text);
    let (is_marked, mut notes) = (record.is_some() || is_signed(&text), Vec::new());
    if is_marked {
        images::measure(path, &mut atlas)?;
    } else {
        images::locate(path, &mut atlas, &mut notes)?;
        notes.extend(repair::repair(&mut atlas).map(|note| note.about(path)));
    }
    notes.extend(repair::drop_broken_animations(&mut atlas).map(|note| note.about(path)));

    record.iter().for_each(|record| add_record(&mut atlas, record));
    atlas.scale = atlas.settings.get("scale").and_then(serde_json::Value::as_f64);
    atlas.pages.iter_mut().for_each(|page| find_encodings(path, page));
    // Only lossy pages come with digests of the sprites, and a PNG optimiser may have dropped the file's own mark.
    if atlas.settings.contains_key("digests") {
        for page in atlas.pages.iter_mut().filter(|page| page.encodings.is_empty()) {
            Encoding::Palette.state(page, Page::COLOR);
        }
    }
    atlas.sprites.sort_by(|a, b| natural_order(&a.name, &b.name));
    atlas.animations.sort_by(|a, b| natural_order(&a.name, &b.name));
    // Our own reader holds the checks that everything after relies on.
    let atlas = Atlas::from_json(&atlas.to_json()).map_err(|error| match error {
        _ if is_marked => Fault::new(path, error),
        marquetry_atlas::Error::Inconsistent(cause) => {
            Fault::new(path, format!("{cause}; correct the file, or check that the image is the one made with it"))
        }
        _ => Fault::new(path, "holds a number that is out of range; correct the file"),
    })?;
    Ok(ForeignAtlas { atlas, animations, is_marked, notes })
}

fn read_stated(path: &Path, text: &str) -> Result<Stated, Fault> {
    let reader = READERS.iter().find(|reader| (reader.recognises)(text.trim_start()));
    (reader.unwrap_or(&LIBGDX).read)(path, text)
}

/// The pages as the manifest states them. One whose size it leaves out has a size of zero.
pub(super) fn stated_pages(path: &Path, text: &str) -> Vec<Page> {
    read_stated(path, text).map(|stated| stated.atlas.pages).unwrap_or_default()
}

/// The atlas as the text states it, if that is in libGDX's format.
pub(super) fn stated_libgdx(path: &Path, text: &str) -> Option<Atlas> {
    let is_other = READERS[..READERS.len() - 1].iter().any(|reader| (reader.recognises)(text.trim_start()));
    let mut atlas = libgdx::read(path, text).ok().filter(|_| !is_other)?;
    atlas.scale = atlas.settings.get("scale").and_then(serde_json::Value::as_f64);
    Some(atlas)
}

/// These manifests do not say which pages are lossy, so the files have to. One that is damaged fails when it is used.
fn find_encodings(manifest: &Path, page: &mut Page) {
    for (map, name) in page.images.clone() {
        let path = manifest.with_file_name(&name);
        let opened = stays_inside(name.trim_start_matches("./")).then(|| files::open(&path).ok()).flatten();
        let Some(file) = opened.filter(|file| is_lossy(file.head())) else { continue };
        if !BlockTexture::is_container(file.head()) {
            Encoding::of_lossy_image(file.head()).state(page, &map);
        } else if let Some(texture) = file.read_all().ok().and_then(|bytes| TextureFile::parse(&bytes).ok()) {
            Encoding::from_name(texture.name()).state(page, &map);
            page.mips = texture.mips() as u8;
        }
    }
}

/// Adds what Marquetry recorded when it wrote this manifest, for which the format may have no place of its own.
fn add_record(atlas: &mut Atlas, record: &PageRecord) {
    if let Some(scale) = record.scale {
        atlas.settings.entry("scale").or_insert(scale.into());
    }
    if record.is_nearest {
        atlas.settings.insert("scale-filter".into(), "nearest".into());
    }
    if record.is_premultiplied {
        atlas.alpha = Alpha::Premultiplied;
    }
    let digests: HashMap<&str, &String> =
        record.images.iter().map(|(image, digest)| (image.as_str(), digest)).collect();
    for page in &mut atlas.pages {
        let recorded = page.images.iter().filter_map(|(map, file)| {
            let ending = || file.match_indices('-').find_map(|(at, _)| digests.get(&file[at + 1..]));
            let digest = if record.owner.is_some() { digests.get(file.as_str()) } else { ending() }?;
            Some((map.clone(), digest.to_string()))
        });
        page.digests = recorded.collect();
    }
}

/// An empty atlas. If Marquetry wrote the text, its settings name the format, so that `verify` knows what it must hold.
fn atlas_in(format: &str, text: &str) -> Atlas {
    let mut atlas = Atlas::default();
    atlas.settings.extend(is_signed(text).then(|| ("format".into(), format.into())));
    atlas
}

/// Reads UTF-8, or UTF-16 that has a byte order mark.
pub(super) fn text_of(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into()
}

/// The bytes of a file that a manifest names.
fn read_beside(manifest: &Path, name: &str) -> Result<Vec<u8>, Fault> {
    if !images::is_inside(name) {
        return Err(Fault::new(
            manifest,
            format!("names the file {name:?}, which is outside its folder; move it there"),
        ));
    }
    files::open(&manifest.with_file_name(name))?.read_all()
}

/// The width and height of an image that a manifest names.
fn image_size(manifest: &Path, name: &str) -> Result<[u32; 2], Fault> {
    let bytes = read_beside(manifest, name)?;
    // A PNG states its size in its first chunk, which saves decoding it.
    if let Some(([width, height, ..], _)) =
        bytes.strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").map(<[u8]>::as_chunks::<4>)
    {
        return Ok([*width, *height].map(u32::from_be_bytes));
    }
    let canvas = texture::decode(&bytes).map_err(|error| super::undecodable(&manifest.with_file_name(name), error))?;
    Ok([canvas.width(), canvas.height()])
}

/// A page as the manifest states it. The name is empty if it states none.
fn page(manifest: &Path, image: &str, size: Option<[u32; 2]>) -> Result<Page, Fault> {
    if image.starts_with("data:") {
        return Err(Fault::new(manifest, "holds its image inline; export it with the image as a file"));
    }
    Ok(Page::new(size.filter(|size| !size.contains(&0)).unwrap_or(NO_SIZE), image.replace('\\', "/")))
}

/// A sprite of one piece, which lies at `x, y` on its page and shows `kept` of its canvas.
fn sprite(name: String, size: [u32; 2], kept: Rect, page: usize, [x, y]: [f32; 2], turns: u8) -> Sprite {
    let (width, height) = if turns.is_multiple_of(2) { (kept.width, kept.height) } else { (kept.height, kept.width) };
    let mut sprite = Sprite::new(name, size);
    if width > 0.0 && height > 0.0 {
        sprite.pieces.push_mut(Piece::new(page, kept, Rect::new(x, y, width, height))).turns = turns;
    }
    sprite
}

/// A finite number, which may have white space round it.
fn number(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|number: &f32| number.is_finite())
}
