//! Changing which files an atlas or a kit reads.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::Path,
};

use toml_edit::{Array, Item, Value};

use super::{Job, Project};
use crate::{
    files,
    model::{Error, InputFile, relative_to},
};

const INPUTS: &str = "inputs";

impl Project {
    /// The inputs of one of the [`jobs`](Self::jobs), as the file spells them. Empty for one model.
    pub fn written_inputs(&self, job: usize) -> Vec<String> {
        let list = self.document().and_then(|mut it| Ok(as_list(self.table_in(&mut it, job)?.1.get(INPUTS))));
        list.iter().flatten().filter_map(Value::as_str).map(Into::into).collect()
    }

    /// Adds a file or a folder to the inputs of an atlas or a kit, unless it lies within one of them.
    pub fn add_input(&mut self, job: usize, input: &Path) -> Result<(), Error> {
        let (known, real) = (self.jobs.get(job).map_or(&[][..], Job::inputs), files::real_path(input));
        if known.iter().any(|known| real.starts_with(files::real_path(known))) {
            return Ok(());
        }
        let path = path_from(&self.path.with_file_name("."), input);
        self.edit_inputs(job, |inputs| inputs.push(path))
    }

    /// Removes one of the [`written_inputs`](Self::written_inputs). The last one cannot be removed.
    pub fn remove_input(&mut self, job: usize, index: usize) -> Result<(), Error> {
        self.edit_inputs(job, |inputs| {
            if index < inputs.len() {
                inputs.remove(index);
            }
        })
    }

    fn edit_inputs(&mut self, job: usize, change: impl FnOnce(&mut Array)) -> Result<(), Error> {
        let mut document = self.document()?;
        let table = self.table_in(&mut document, job)?.1;
        let mut inputs = as_list(table.get(INPUTS));
        change(&mut inputs);
        // A list of several lines may hold comments, so its spacing is left alone.
        if !inputs.to_string().trim().contains('\n') {
            inputs.fmt();
        }
        super::edit::replace(table, INPUTS, inputs.into());
        self.take(&document)
    }
}

impl Job {
    /// The globs for `exclude` that leave out these source files. A folder whose files all go takes one glob.
    pub fn globs_excluding(&self, sources: &HashSet<&Path>) -> BTreeSet<String> {
        let listing = self.listing(&[]);
        let (chosen, kept): (Vec<_>, Vec<_>) = listing.sources.iter().partition(|file| sources.contains(&*file.path));
        // Globs match in any letter case, so `UI/` would take the files of `ui/` with it.
        let needed: HashSet<String> = kept.iter().flat_map(|file| folders_of(file)).map(str::to_lowercase).collect();
        let mut counts: HashMap<&str, usize> = HashMap::new();
        chosen.iter().flat_map(|file| folders_of(file)).for_each(|folder| *counts.entry(folder).or_default() += 1);

        let name = |file: &&InputFile| {
            let folder = folders_of(file).find(|folder| counts[folder] > 1 && !needed.contains(&folder.to_lowercase()));
            let extension = file.path.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
            folder.map_or_else(|| format!("{}{extension}", file.name), Into::into)
        };
        chosen.iter().map(name).map(|name| globset::escape(&name)).collect()
    }
}

/// The folders above a file, each with its slash, the outermost first.
fn folders_of(file: &InputFile) -> impl Iterator<Item = &str> {
    file.name.match_indices('/').map(|(end, _)| &file.name[..=end])
}

/// A single input may be written without brackets.
fn as_list(item: Option<&Item>) -> Array {
    item.and_then(Item::as_array).cloned().unwrap_or_else(|| item.and_then(Item::as_str).into_iter().collect())
}

/// The way from a folder to a path, so that the project can be moved with its art. On another drive it is absolute.
fn path_from(folder: &Path, path: &Path) -> String {
    // `..` leads to a folder's real parent, so links are resolved. A link's own name is kept, since it names a sprite.
    let (folder, absolute) = (files::real_path(folder), files::absolute(path));
    let path = match absolute.parent().zip(absolute.file_name()) {
        Some((parent, name)) => files::real_path(parent).join(name),
        None => absolute,
    };
    relative_to(&folder, &path)
}
