//! A first project file for a folder.

use std::{
    collections::BTreeSet,
    iter,
    path::{Path, PathBuf},
};

use toml_edit::Value;

use super::VERSION;
use crate::{
    files::{self, DiskInputs},
    import::{gives_sprites, work_format_of},
    model::{InputFile, Inputs},
};

const OUTPUT_FOLDER: &str = "build";
/// These hold what tools have made or fetched.
const PASSED_OVER: [&str; 6] = [OUTPUT_FOLDER, "dist", "library", "node_modules", "out", "target"];

const HEAD: &str = r#"# `marquetry build` builds all of this, and `marquetry build --watch` keeps it built.
# The keys are the flags of `marquetry pack --help` and `marquetry bake --help`. Paths start from this file.
"#;

const DEFAULTS: &str = r#"
# What every atlas starts from.
[defaults.atlas]
# format = "pixi"
# max-size = 2048
# exclude = ["drafts", "*_old"]

# Rules go by globs of names, and the last match counts.
# pivot = { "*" = "bottom", "ui/*" = "center" }
# borders = { "ui/button*" = [8, 6, 8, 10] }
# trim = { "tiles/*" = false }
# fps = { "*/run" = 15 }
# layer = { "sketch*" = "skip" }
"#;

/// An atlas for each folder with art in it, one for the loose art beside them, and a bake of each model.
pub(super) fn text(folder: &Path) -> String {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let inputs = DiskInputs::new(&[folder]);
    let found = inputs.list().files;
    let found: Vec<_> =
        found.iter().map(|file| (slashed(&file.path, folder), file)).filter(|(path, _)| !is_made(path)).collect();
    let models = found.iter().filter(|(path, _)| is_model(path));
    let textures = named_files(models.clone().filter(|(path, _)| ends_in(path, ".gltf")).map(|(_, file)| &*file.path));

    let paths_where = |is_art: &dyn Fn(&InputFile) -> bool| -> Vec<&String> {
        found
            .iter()
            .filter(|(_, file)| !textures.contains(&file.real_path) && is_art(file))
            .map(|(path, _)| path)
            .collect()
    };
    let (mut art, mut more_keys) = (paths_where(&|file| gives_sprites(&inputs, file)), "");
    // With nothing exported from them, the work files are the art.
    if art.is_empty() && models.clone().next().is_none() {
        art = paths_where(&|file| work_format_of(&file.path).is_some());
        more_keys = if art.is_empty() { "" } else { "read = [\"psd\", \"svg\"]\n" };
    }
    let (mut folders, mut loose) = (BTreeSet::new(), BTreeSet::new());
    for path in art {
        match path.split_once('/') {
            Some((top, _)) => folders.insert(top),
            None => loose.insert(path.as_str()),
        };
    }

    let (mut text, mut tables) = (head(), Tables::default());
    let mut atlases: Vec<(&str, Value)> = folders.iter().map(|&top| (top, Value::from_iter([top]))).collect();
    atlases.extend((!loose.is_empty()).then(|| ("atlas", Value::from_iter(loose))));
    let models: BTreeSet<&str> = models.map(|(path, _)| path.as_str()).collect();
    if atlases.is_empty() && models.is_empty() {
        text += "\n# No art was found. Put some in this folder, or name another.";
        atlases.push(("atlas", Value::from_iter(["art"])));
    }
    text.extend(atlases.iter().map(|(stem, inputs)| tables.atlas(stem, inputs) + more_keys));
    text.extend(models.iter().map(|path| tables.model(path)));
    text
}

/// All that comes before the first table.
pub(super) fn head() -> String {
    format!("{HEAD}version = {VERSION}\n{DEFAULTS}")
}

/// The table for a file in the project's folder, or for that folder itself, with an output that is not `taken`.
#[cfg(feature = "unstable-studio")]
pub(super) fn table_for(source: &Path, folder: &Path, taken: &[PathBuf]) -> String {
    let taken = taken.iter().map(|output| slashed(output, folder).to_lowercase());
    let mut tables = Tables { outputs: taken.collect() };
    let (name, stem) = (slashed(source, folder), source.file_stem().unwrap_or("atlas".as_ref()).to_string_lossy());
    match name.as_str() {
        "" if holds_only_models(folder) => {
            let output = Value::from(format!("{OUTPUT_FOLDER}/{stem}"));
            format!("\n[[model]]\ninputs = [\".\"]\noutput = {output}\n")
        }
        "" => tables.atlas(&stem, &Value::from_iter(["."])),
        name if is_model(name) => tables.model(name),
        // Each look is a whole picture, so only dicing holds many of them in little memory.
        name if files::read(source).is_ok_and(|bytes| crate::import::has_looks(&bytes)) => {
            tables.atlas(&stem, &Value::from_iter([name])) + "mode = \"dice\"\n"
        }
        name => tables.atlas(&stem, &Value::from_iter([name])),
    }
}

/// Whether a folder has models, and no art but their textures.
#[cfg(feature = "unstable-studio")]
fn holds_only_models(folder: &Path) -> bool {
    let inputs = DiskInputs::new(&[folder]);
    let found = inputs.list().files.into_iter().filter(|file| !is_made(&slashed(&file.path, folder)));
    let (models, others): (Vec<_>, Vec<_>) = found.partition(|file| is_model(&file.path.to_string_lossy()));
    let textures = named_files(models.iter().map(|file| file.path.as_path()));
    !models.is_empty() && others.iter().all(|file| textures.contains(&file.real_path) || !gives_sprites(&inputs, file))
}

/// The real paths of these models, and of the buffers and images that they name.
fn named_files<'a>(models: impl Iterator<Item = &'a Path>) -> BTreeSet<PathBuf> {
    let models = models.filter_map(|path| files::read_model(path, false).ok());
    models.flat_map(|model| model.files().iter().map(|file| files::real_path(file)).collect::<Vec<_>>()).collect()
}

fn is_made(path: &str) -> bool {
    path.split_once('/').is_some_and(|(top, _)| PASSED_OVER.contains(&&*top.to_lowercase()))
}

pub(super) fn is_model(path: &str) -> bool {
    [".glb", ".gltf", ".vrm"].iter().any(|ending| ends_in(path, ending))
}

fn ends_in(path: &str, ending: &str) -> bool {
    path.to_lowercase().ends_with(ending)
}

fn slashed(path: &Path, folder: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Writes tables whose outputs differ.
#[derive(Default)]
struct Tables {
    /// The outputs so far, in lower case.
    outputs: BTreeSet<String>,
}

impl Tables {
    fn atlas(&mut self, stem: &str, inputs: &Value) -> String {
        format!("\n[[atlas]]\ninputs = {inputs}\noutput = {}\n", self.output(stem, "json"))
    }

    fn model(&mut self, path: &str) -> String {
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let output = self.output(stem, if ends_in(path, ".vrm") { "vrm" } else { "glb" });
        format!("\n[[model]]\ninput = {}\noutput = {output}\n", Value::from(path))
    }

    fn output(&mut self, stem: &str, extension: &str) -> Value {
        let stems = iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
        let mut names = stems.map(|stem| format!("{OUTPUT_FOLDER}/{stem}.{extension}"));
        Value::from(names.find(|name| self.outputs.insert(name.to_lowercase())).unwrap_or_default())
    }
}
