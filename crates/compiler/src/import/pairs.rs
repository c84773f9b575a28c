//! Loose maps: under `--map normal=_n`, `hero_n.png` is the normal map of `hero.png`.

use std::collections::{HashMap, HashSet};

use super::{kind::is_image, layer_folders::LayerFolder, source::Remarks};
use crate::{
    model::{Fault, InputFile, Inputs, Note, NoteKind, a_few},
    settings::MapSource,
};

/// A file, and those that hold its further maps.
pub(super) struct Paired<'a> {
    pub(super) file: &'a InputFile,
    pub(super) maps: Vec<(&'a str, &'a InputFile)>,
    /// The folder of layers that the file stands for, if it does.
    pub(super) folder: Option<&'a LayerFolder<'a>>,
}

impl<'a> Paired<'a> {
    pub(super) fn alone(file: &'a InputFile) -> Self {
        Self { file, maps: Vec::new(), folder: None }
    }

    pub(super) fn of_folder(folder: &'a LayerFolder<'a>) -> Self {
        Self { folder: Some(folder), ..Self::alone(&folder.file) }
    }

    /// All files that are read for it.
    pub(super) fn files(&self) -> impl Iterator<Item = &'a InputFile> {
        let layers = self.folder.iter().flat_map(|folder| &folder.layers);
        self.maps.iter().chain(layers).map(|&(_, file)| file).chain([self.file])
    }
}

/// The files that are no map of another, in the same order.
pub(super) fn pair<'a>(
    inputs: &dyn Inputs,
    found: &'a [InputFile],
    maps: &'a [MapSource],
    Remarks { notes, faults, .. }: &mut Remarks,
) -> Vec<Paired<'a>> {
    let mut paired: Vec<_> = found.iter().map(|file| Some(Paired::alone(file))).collect();
    let suffixes: Vec<(&str, &str)> =
        maps.iter().filter_map(|map| Some((map.name.as_str(), map.suffix.as_deref()?))).collect();
    if suffixes.is_empty() {
        notes.extend(suggestion(found).map(|message| Note::new(NoteKind::Advice, message)));
        return paired.into_iter().flatten().collect();
    }

    let is_raster = |file: &InputFile| inputs.open(&file.path).is_ok_and(|opened| is_image(file, opened.head()));
    let rasters: Vec<(usize, &InputFile)> = found.iter().enumerate().filter(|(_, file)| is_raster(file)).collect();
    let by_name: HashMap<&str, usize> = rasters.iter().map(|&(index, file)| (file.name.as_str(), index)).collect();
    let by_folded_name: HashMap<String, usize> =
        rasters.iter().map(|&(index, file)| (file.name.to_lowercase(), index)).collect();
    let named = |name: &str| by_name.get(name).or_else(|| by_folded_name.get(&name.to_lowercase())).copied();

    let (mut orphans, mut used) = (Vec::new(), HashSet::new());
    for &(index, file) in &rasters {
        // Of `_n` and `_old_n`, the longer is meant.
        let endings =
            suffixes.iter().filter_map(|&(map, suffix)| Some((without_suffix(&file.name, suffix)?, map, suffix)));
        let Some((stem, map, suffix)) = endings.min_by_key(|(stem, ..)| stem.len()) else { continue };
        match named(stem).or_else(|| named(&format!("{stem}.9"))).and_then(|owner| paired[owner].as_mut()) {
            Some(owner) => {
                if let Some((_, rival)) = owner.maps.iter().find(|(known, _)| *known == map) {
                    let (rival, owner) = (rival.path.display(), owner.file.path.display());
                    faults.push(Fault::new(
                        &file.path,
                        format!("is the {map} map of {owner}, and so is {rival}; remove one"),
                    ));
                }
                owner.maps.push((map, file));
                used.insert(suffix);
                paired[index] = None;
            }
            None => orphans.push(file.path.display()),
        }
    }
    if !orphans.is_empty() {
        let message = format!("named as maps but with no image to belong to, so packed as sprites: {}", a_few(orphans));
        notes.push(Note::new(NoteKind::Source, message));
    }
    let idle = suffixes.iter().filter(|(_, suffix)| !used.contains(suffix));
    notes.extend(
        idle.map(|(map, suffix)| Note::new(NoteKind::UnusedRule, format!("--map {map}={suffix} pairs no files"))),
    );
    paired.into_iter().flatten().collect()
}

/// The name without the suffix, which may be in any letter case and may stand before a nine-patch's `.9`.
fn without_suffix<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    [name, name.strip_suffix(".9").unwrap_or(name)].into_iter().find_map(|name| {
        let (stem, ending) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
        ending.eq_ignore_ascii_case(suffix).then_some(stem)
    })
}

/// Only a suggestion, since `_n` also means north and `_normal` is also a face.
fn suggestion(found: &[InputFile]) -> Option<String> {
    let names: HashSet<&str> = found.iter().map(|file| file.name.as_str()).collect();
    let is_map = |name: &str, suffix: &str| {
        let has = |stem: &str, ending: &str| names.contains(format!("{stem}{ending}").as_str());
        name.strip_suffix(suffix).is_some_and(|stem| has(stem, "") && !has(stem, "_w"))
    };
    let (file, suffix) = found
        .iter()
        .find_map(|file| Some((file, ["_n", "_normal"].into_iter().find(|suffix| is_map(&file.name, suffix))?)))?;
    Some(format!("if {} is a normal map, add --map normal={suffix}", file.path.display()))
}
