//! From files to sprites and animations. A format's oddities end here.

mod nine_patch;
mod raster;
mod sequence;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use marquetry_atlas::{Animation, Borders};
use marquetry_pixels::{Canvas, Format, is_marked};
use rayon::prelude::*;

use crate::{
    Error, Fault, ImportSettings, Progress, Rule, Stage,
    error::refuse,
    files::{self, Found, Opened},
    names::{a_few, natural_order},
};

/// Art that a user may expect in the atlas, so that passing it over deserves a note.
const UNREAD_ART: [&str; 14] =
    ["ase", "aseprite", "avif", "dds", "exr", "heic", "jxl", "kra", "ktx2", "psd", "svg", "tif", "tiff", "xcf"];

/// One sprite as the artist drew it.
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) canvas: Canvas,
    pub(crate) borders: Option<Borders>,
}

/// What a caller has kept of one source.
pub(crate) struct Kept<T> {
    pub(crate) name: String,
    pub(crate) value: T,
}

pub(crate) struct Imported<T> {
    /// In natural order.
    pub(crate) sprites: Vec<Kept<T>>,
    pub(crate) animations: Vec<Animation>,
    /// The real path of each file that was used.
    pub(crate) files: HashSet<PathBuf>,
    pub(crate) notes: Vec<String>,
}

/// Reads every source and hands it to `keep` at once, so that sources are never all in memory.
/// `own_output` holds the real paths of the atlas's files, which are no sources even if they lie among them.
pub(crate) fn import<T: Send>(
    inputs: &[&Path],
    own_output: &HashSet<PathBuf>,
    settings: &ImportSettings,
    progress: &dyn Progress,
    keep: impl Fn(Source) -> Result<T, String> + Sync,
) -> Result<Imported<T>, Error> {
    let (mut found, mut faults) = files::find(inputs);
    found.retain(|file| !own_output.contains(&file.real_path) || file.direct && files::is_art(&file.path));
    found.par_sort_by(|a, b| natural_order(&a.name, &b.name).then_with(|| a.real_path.cmp(&b.real_path)));
    found.dedup_by(|a, b| a.name == b.name && a.real_path == b.real_path);

    progress.begin(Stage::Read, found.len());
    let reader = Reader { settings, names: found.iter().map(|file| file.name.as_str()).collect(), keep };
    let outcomes: Vec<_> = found.par_iter().map(|file| reader.read(file)).inspect(|_| progress.step()).collect();

    let (mut sprites, mut animations, mut stills, mut files) = (Vec::new(), Vec::new(), Vec::new(), HashSet::new());
    let (mut notes, mut compiled, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    for (file, outcome) in found.iter().zip(outcomes) {
        match outcome {
            Ok(Outcome::Read(contents)) => {
                if let ([still], true) = (&contents.sprites[..], contents.animations.is_empty()) {
                    stills.push(still.name.clone());
                }
                sprites.extend(contents.sprites.into_iter().map(|sprite| (sprite, file)));
                animations.extend(contents.animations.into_iter().map(|animation| (animation, file)));
                notes.extend(contents.notes.iter().map(|note| format!("{}: {note}", file.path.display())));
                files.insert(file.real_path.clone());
            }
            Ok(Outcome::Compiled) => compiled.push(file.path.display()),
            Ok(Outcome::UnreadArt) => unread.push(file.path.display()),
            Ok(Outcome::NoArt) if file.direct => unread.push(file.path.display()),
            Ok(Outcome::NoArt) => {}
            Err(fault) => faults.push(fault),
        }
    }
    let sprites = sort_by_name(sprites, |sprite| &sprite.name, "sprite", &mut faults);
    let mut animations = sort_by_name(animations, |animation| &animation.name, "animation", &mut faults);
    refuse(faults)?;

    if !compiled.is_empty() {
        notes.push(format!("passed over as Marquetry's own output: {}; name one directly to pack it", a_few(compiled)));
    }
    if !unread.is_empty() {
        notes.push(format!("passed over as in no format that is read: {}; export art as PNG", a_few(unread)));
    }
    if sprites.is_empty() {
        let inputs = a_few(inputs.iter().map(|input| input.display()));
        let message = format!("there is no PNG, JPEG, WebP, GIF, BMP or TGA image to pack in {inputs}; check the path");
        return Err(Error::Unpackable(notes.iter().fold(message, |text, note| text + "\n  " + note)));
    }
    let used = || found.iter().filter(|file| files.contains(&file.real_path));
    for folder in
        inputs.iter().filter(|input| files::is_folder(input) && !used().any(|file| file.path.starts_with(input)))
    {
        notes.push(format!("{}: gives no sprite", folder.display()));
    }
    if settings.sequences {
        sequence::add_numbered(&stills, settings, &mut animations, &mut notes);
    }
    notes.extend(Rule::unused(&settings.cell, "cell", found.iter().map(|file| file.name.as_str())));
    notes.extend(Rule::unused(&settings.fps, "fps", animations.iter().map(|animation| animation.name.as_str())));
    Ok(Imported { sprites, animations, files, notes })
}

/// Sorts what the files gave, with a fault for each name that is taken twice.
fn sort_by_name<T: Send>(
    mut items: Vec<(T, &Found)>,
    name: fn(&T) -> &str,
    kind: &str,
    faults: &mut Vec<Fault>,
) -> Vec<T> {
    items.par_sort_by(|(a, _), (b, _)| natural_order(name(a), name(b)));
    let mut reported = HashSet::new();
    for [(a, first), (b, second)] in items.array_windows() {
        if name(a) == name(b) && reported.insert((&first.path, &second.path)) {
            let other = second.path.display();
            let message = format!("gives the {kind} {:?}, and so does {other}; rename one of them", name(a));
            faults.push(Fault::new(&first.path, message));
        }
    }
    items.into_iter().map(|(item, _)| item).collect()
}

/// What one file holds.
struct Contents<T> {
    sprites: Vec<Kept<T>>,
    animations: Vec<Animation>,
    notes: Vec<String>,
}

enum Outcome<T> {
    Read(Contents<T>),
    /// A page of some atlas.
    Compiled,
    UnreadArt,
    NoArt,
}

struct Reader<'a, F> {
    settings: &'a ImportSettings,
    /// The names of all files, since a file's meaning may depend on its neighbours.
    names: HashSet<&'a str>,
    keep: F,
}

impl<T, F: Fn(Source) -> Result<T, String>> Reader<'_, F> {
    fn read(&self, file: &Found) -> Result<Outcome<T>, Fault> {
        let opened = Opened::new(&file.path)?;
        let extension = file.path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        // Content decides what a file is; the extension only says that it should have been an image.
        if Format::of(opened.head()).or(Format::of_extension(&extension)).is_none() {
            return Ok(if UNREAD_ART.contains(&extension.as_str()) { Outcome::UnreadArt } else { Outcome::NoArt });
        }
        if is_marked(opened.head()) && !file.direct {
            return Ok(Outcome::Compiled);
        }
        if file.name.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Fault::new(&file.path, "its name is not valid Unicode; rename it"));
        }
        let contents = self.raster(&file.name, &opened.read_all()?);
        contents.map(Outcome::Read).map_err(|message| Fault::new(&file.path, message))
    }

    fn kept(&self, source: Source) -> Result<Kept<T>, String> {
        Ok(Kept { name: source.name.clone(), value: (self.keep)(source)? })
    }
}
