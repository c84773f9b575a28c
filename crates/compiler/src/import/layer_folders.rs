//! `--layer-folder`: a folder of images on one canvas, taken for the layers of one picture.
//!
//! Names give the order, from the bottom up. Windows has no `*` in file names, so the entries of a folder directly inside
//! are alternatives without one.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::Path,
};

use marquetry_layout::Size;
use marquetry_pixels::{Canvas, Image, Rect};

use super::{
    importer::{FileContents, SourceFile},
    kind::is_image,
    layers::{Composer, Layer, LayerRoles, LayerStack, Look, Showing, mark_false_normals, read_still},
    pairs::Paired,
    source::Remarks,
};
use crate::{
    model::{Fault, InputFile, Inputs, Note, NoteKind, composed},
    settings::Rule,
};

/// The images of one folder, from the bottom up, each with its path in the folder.
pub(super) struct LayerFolder<'a> {
    /// The bottom layer under the folder's name. It stands for the folder, so that the folder can have a markup file.
    pub(super) file: InputFile,
    pub(super) layers: Vec<(&'a str, &'a InputFile)>,
}

/// Takes the images of the folders that the rules match out of `paired`, which is in natural order.
pub(super) fn take<'a>(
    paired: &mut Vec<Paired<'a>>,
    inputs: &dyn Inputs,
    rules: &[Rule<()>],
    remarks: &mut Remarks,
) -> Vec<LayerFolder<'a>> {
    let (mut folders, mut used) = (BTreeMap::<_, LayerFolder>::new(), vec![false; rules.len()]);
    paired.retain(|&Paired { file, ref maps, .. }| {
        let Some((rule, name, within)) = folder_of(file, rules) else { return true };
        if !inputs.open(&file.path).is_ok_and(|opened| is_image(file, opened.head())) {
            return true;
        }
        if let Some((map, map_file)) = maps.first() {
            let remedy = format!("give the folder a layer that has {map:?} in its name");
            remarks.faults.push(Fault::new(&map_file.path, format!("is the map of a single layer; {remedy}")));
        }
        let folder = file.path.ancestors().nth(within.split('/').count());
        let new = || LayerFolder { file: InputFile { name: name.clone(), ..file.clone() }, layers: Vec::new() };
        folders.entry((name.clone(), folder)).or_insert_with(new).layers.push((within, file));
        used[rule] = true;
        false
    });
    let unused = rules.iter().zip(used).filter(|(_, used)| !used).filter_map(|(rule, _)| rule.glob());
    let note = |glob| Note::new(NoteKind::UnusedRule, format!("--layer-folder {glob} matches no folder of images"));
    remarks.notes.extend(unused.map(note));
    folders.into_values().collect()
}

/// The rule that matches the outermost folder above the file, that folder's name, and the file's path in it.
fn folder_of<'a>(file: &'a InputFile, rules: &[Rule<()>]) -> Option<(usize, String, &'a str)> {
    let mut splits = file.name.match_indices('/').map(|(at, _)| (&file.name[..at], &file.name[at + 1..]));
    let below_the_input = splits.find_map(|(folder, within)| {
        Some((rules.iter().position(|rule| rule.matches(folder))?, folder.to_owned(), within))
    });
    // An input folder is meant only by its own name or a dot, since `*` means the folders in it.
    below_the_input.or_else(|| {
        let input = file.real_path.ancestors().nth(file.name.split('/').count()).and_then(Path::file_name);
        let name = composed(input.filter(|_| !file.direct)?).into_owned();
        let names_it = |glob: &str| glob == "." || glob.to_lowercase() == name.to_lowercase();
        Some((rules.iter().position(|rule| rule.glob().is_some_and(names_it))?, name, file.name.as_str()))
    })
}

/// `canvases` has the picture of each of the folder's layers.
pub(super) fn read(source: &SourceFile, folder: &LayerFolder, canvases: Vec<Canvas>) -> Result<FileContents, String> {
    let size_of = |canvas: &Canvas| Size::new(canvas.width(), canvas.height());
    let size = size_of(&canvases[0]);
    if let Some(((_, odd), canvas)) = folder.layers.iter().zip(&canvases).find(|(_, canvas)| size_of(canvas) != size) {
        let (odd, own) = (odd.path.display(), size_of(canvas));
        return Err(format!(
            "is {size}, but its fellow layer {odd} is {own}; export all layers on one canvas, untrimmed"
        ));
    }

    let (mut layers, mut pictures, mut groups) = (Vec::<Layer>::new(), Vec::new(), HashMap::new());
    for (&(path, _), canvas) in folder.layers.iter().zip(canvases) {
        let mut add = |name, parent, canvas: Option<Canvas>| {
            layers.push(Layer::new(name, parent, canvas.is_none(), Showing::Shown));
            pictures.push(canvas.unwrap_or_default());
            layers.len() - 1
        };
        let (mut parent, mut start) = (None, 0);
        for (end, _) in path.match_indices('/') {
            parent = Some(*groups.entry(&path[..end]).or_insert_with(|| add(&path[start..end], parent, None)));
            start = end + 1;
        }
        add(&path[start..], parent, Some(canvas));
    }
    // A folder that is an alternative, or has entries with signs, says for itself what it holds.
    let is_starred = |layer: &Layer| layer.name.starts_with('*');
    let with_stars: HashSet<_> = layers.iter().filter(|layer| is_starred(layer)).map(|layer| layer.parent).collect();
    for index in (0..layers.len()).filter(|_| source.job.plan.settings.layers.looks) {
        let is_a_set = |group: usize| layers[group].parent.is_none() && !is_starred(&layers[group]);
        let Layer { name, parent, .. } = layers[index];
        layers[index].is_alternative =
            parent.is_some_and(is_a_set) && !with_stars.contains(&parent) && !name.starts_with('!');
    }

    mark_false_normals(&mut layers, |layer| Some(pictures[layer].visible().clone()));
    let stack = LayerStack::new(layers, &source.file.name, source.job.plan);
    read_still(source, &stack, stack.looks(&[])?, &LooseLayers { size, pictures })
}

struct LooseLayers {
    size: Size,
    /// By layer. A group's is empty.
    pictures: Vec<Canvas>,
}

impl LooseLayers {
    fn draw(&self, is_drawn: impl Fn(usize) -> bool) -> Option<Canvas> {
        let drawn = || (0..self.pictures.len()).filter(|&layer| is_drawn(layer)).map(|layer| &self.pictures[layer]);
        let bounds = drawn().map(Canvas::bounds).fold(Rect::default(), Rect::union);
        let mut image = Image::new(bounds.width, bounds.height);
        for layer in drawn().filter(|layer| !layer.bounds().is_empty()) {
            image.draw_over(layer.bounds().x - bounds.x, layer.bounds().y - bounds.y, layer.visible());
        }
        Canvas::with_image_at([self.size.width, self.size.height], [bounds.x, bounds.y], &image)
    }
}

impl Composer for LooseLayers {
    fn compose(&self, _: &Look, _: &LayerRoles, layers: &HashSet<usize>) -> Result<Canvas, String> {
        Ok(self.draw(|layer| layers.contains(&layer)).unwrap_or_default())
    }

    fn layer(&self, _: &Look, layer: usize) -> Result<([f32; 2], Image), String> {
        let (Rect { x, y, .. }, picture) = (self.pictures[layer].bounds(), &self.pictures[layer]);
        Ok(([x as f32, y as f32], picture.visible().clone()))
    }

    fn picture(&self) -> Option<Canvas> {
        self.draw(|_| true)
    }
}
