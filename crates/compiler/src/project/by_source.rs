//! The atlas that a project makes, or would make, of one folder or file. Bundlers ask for it.

use std::path::Path;

use marquetry_writer::{PathKey, resolve};
use toml_edit::{ArrayOfTables, Table, value};

use super::{Job, Project};
use crate::model::{Error, Fault, relative_to};

impl Project {
    /// A job that packs the atlas of `source` into `output`, and not where the project has it.
    ///
    /// It is the `[[atlas]]` that has `source` among its inputs or as its output. Failing that, it packs `source` alone
    /// with `[defaults.atlas]`.
    pub fn atlas_of(&self, source: &Path, output: &Path) -> Result<Job, Error> {
        let key = PathKey::of(source);
        let names_source = |job: &&Job| job.inputs.iter().chain([&job.output]).any(|path| PathKey::of(path) == key);
        let found: Vec<&Job> = self.jobs.iter().filter(|job| !job.is_model()).filter(names_source).collect();
        match found[..] {
            [] => self.atlas_with_defaults(source, output),
            [job] => Ok(Job { output: output.into(), ..job.clone() }),
            [first, second, ..] => {
                let [source, first, second] = [source, &first.output, &second.output].map(Path::display);
                let message = format!("packs {source} into both {first} and {second}; name one of those in its place");
                Err(Fault::new(&self.path, message).into())
            }
        }
    }

    fn atlas_with_defaults(&self, source: &Path, output: &Path) -> Result<Job, Error> {
        let folder = resolve(&self.path.with_file_name(""));
        let written = |path: &Path| value(relative_to(&folder, &resolve(path)));
        let mut document = self.document()?;
        let tables = document.entry("atlas").or_insert(ArrayOfTables::new().into());
        let table = Table::from_iter([("inputs", written(source)), ("output", written(output))]);
        if let Some(tables) = tables.as_array_of_tables_mut() {
            tables.push(table);
        }

        let with_table = Self::from_text(&self.path, document.to_string())?;
        let job = with_table.jobs.into_iter().rfind(|job| !job.is_model());
        let job = job.ok_or_else(|| Fault::new(&self.path, "start each atlas with a line [[atlas]]"))?;
        // As they were given, since a link's own name names its sprite.
        Ok(Job { inputs: vec![source.into()], output: output.into(), ..job })
    }
}
