//! Project files: any number of atlases and models, with keys that are the flags' names.

#[cfg(feature = "unstable-studio")]
mod adopt;
mod by_source;
#[cfg(feature = "unstable-studio")]
mod describe;
mod edit;
mod foreign;
mod init;
#[cfg(feature = "unstable-studio")]
mod inputs;
mod keys;
mod read;
mod schema;
mod table;
mod templates;
mod text;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

#[cfg(feature = "unstable-studio")]
pub use describe::{Feature, Setting, SettingValue};
use marquetry_writer::PathSet;
pub(crate) use templates::plan_from_disk;

use crate::{
    files::{self, DiskInputs},
    import::Listing,
    model::{Error, Fault, Inputs, Note},
    plan::{FingerprintScope, Output, Plan},
    settings::{BakeSettings, ImportSettings, Settings},
    stored::{KitSources, is_named_as_model},
};

/// The newest version of the format. A file that names none has version 1.
const VERSION: i64 = 1;
const MAX_BYTES: u64 = 16 << 20;

/// A project file that has been read and found sound.
///
/// ```no_run
/// use marquetry_compiler::Project;
///
/// let mut project = Project::open("marquetry.toml")?;
/// project.set(0, "max-size", &["2048"])?;
/// project.save()?;
/// for job in project.jobs() {
///     println!("{} files changed", job.build(&())?.changed.len());
/// }
/// # Ok::<(), marquetry_compiler::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Project {
    path: PathBuf,
    text: String,
    jobs: Vec<Job>,
    notes: Vec<Note>,
}

/// One `[[atlas]]` or `[[model]]`, with the defaults applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub(crate) project: PathBuf,
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) output: PathBuf,
    pub(crate) settings: JobSettings,
    /// The settings as a command line.
    pub(crate) flags: Vec<String>,
    pub(crate) project_paths: Arc<ProjectPaths>,
}

/// What all jobs of a project name, so that one which is built alone still spares the others' files.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct ProjectPaths {
    pub(crate) inputs: Vec<PathBuf>,
    /// See [`Job::main_outputs`].
    pub(crate) outputs: PathSet,
}

/// What a job makes, and how.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum JobSettings {
    /// It [`pack`](crate::pack)s an atlas.
    Atlas(Box<Settings>),
    /// It [`bake`](crate::bake())s a model.
    Model(BakeSettings),
    /// It [bakes a kit](crate::bake_kit) of models.
    Kit(BakeSettings),
}

impl Project {
    /// The usual name of a project file.
    pub const FILE_NAME: &str = "marquetry.toml";

    /// Reads a project file, or the `marquetry.toml` in a folder. Another packer's project file is
    /// [translated](Self::translate) for its own folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let path = &if files::is_folder(path) { path.join(Self::FILE_NAME) } else { path.into() };
        if !files::exists(path) {
            return Err(Fault::new(path, "there is no such project file; `marquetry init` writes one").into());
        }
        if Self::is_foreign(path) {
            return Self::open_foreign(path);
        }
        Self::from_text(path, files::read_text(path, MAX_BYTES)?)
    }

    /// The project that a file at `path` would be with this text. No file is written, and only its templates are read.
    pub fn from_text(path: impl Into<PathBuf>, text: impl Into<String>) -> Result<Self, Error> {
        let (path, typed) = (path.into(), text.into());
        let text = text::with_slashes(&typed).map_err(|mistake| mistake.in_file(&path, &typed))?;
        let jobs = read::jobs(&path, &text).map_err(|mistake| mistake.in_file(&path, &typed))?;
        Ok(Self { path, text, jobs, notes: Vec::new() })
    }

    /// A commented project for the art and the models in a folder. It is not saved yet.
    pub fn suggest(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_text(folder.as_ref().join(Self::FILE_NAME), init::text(folder.as_ref()))
    }

    /// The JSON Schema of project files, with each key's type and help.
    pub fn schema() -> String {
        format!("{:#}\n", schema::schema())
    }

    /// Where the file is. Its folder is what the paths in it start from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's text, comments included.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The atlases and then the models, each in the file's order.
    pub fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    /// What [translating](Self::translate) it from another packer's file has given reason to say.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Writes the file, as UTF-8.
    pub fn save(&self) -> Result<(), Error> {
        files::replace(&self.path, self.text.as_bytes())
    }
}

/// Fails if the output of a kit is named as one model is.
pub(crate) fn check_kit_folder(folder: &Path) -> Result<(), Error> {
    if is_named_as_model(folder) {
        let cause = "the models of a kit keep their own names, so its output is a folder; name one";
        return Err(Error::usage(format!("{}: {cause}", folder.display())));
    }
    Ok(())
}

impl Job {
    /// Whether it is a `[[model]]`: one model or a kit.
    pub(crate) fn is_model(&self) -> bool {
        matches!(self.settings, JobSettings::Model(_) | JobSettings::Kit(_))
    }

    pub(crate) fn is_kit(&self) -> bool {
        matches!(self.settings, JobSettings::Kit(_))
    }

    pub(crate) fn kit_sources(&self) -> KitSources {
        KitSources::find(&self.inputs, &self.output, &self.project_paths.outputs)
    }

    fn folder(&self) -> &Path {
        self.project.parent().unwrap_or(Path::new(""))
    }

    /// The path from the project's folder, so that the cache holds from whichever folder a build is started.
    pub(crate) fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        let path = path.strip_prefix(".").unwrap_or(path);
        path.strip_prefix(self.folder().strip_prefix(".").unwrap_or(self.folder())).unwrap_or(path)
    }

    pub(crate) fn resolved(&self, relative: &Path) -> PathBuf {
        self.folder().strip_prefix(".").unwrap_or(self.folder()).join(relative)
    }

    /// `None` for a model.
    pub(crate) fn plan(&self) -> Option<Result<Plan, Error>> {
        if let JobSettings::Atlas(settings) = &self.settings {
            Some(plan_from_disk(settings, &self.output))
        } else {
            None
        }
    }

    /// The files that bear on the job. `named_files` are the buffers and images that its model was seen to name.
    pub(crate) fn listing(&self, named_files: &[PathBuf]) -> Listing {
        let (inputs, faults) = if self.is_kit() {
            let KitSources { models, faults, .. } = self.kit_sources();
            (models.into_iter().map(|(path, _)| path).collect(), faults)
        } else {
            (self.inputs.clone(), Vec::new())
        };
        let named: Vec<_> = inputs.into_iter().chain(named_files.iter().map(|file| self.resolved(file))).collect();
        let for_models = ImportSettings::default();
        let settings = if let JobSettings::Atlas(settings) = &self.settings { &settings.import } else { &for_models };
        let mut listing = Listing::of(&DiskInputs::new(&named), settings, FingerprintScope::Marked);
        listing.remarks.faults.extend(faults);
        listing.sources.extend(DiskInputs::new(&self.template_files()).list().files);
        listing
    }

    /// The model, the kit's folder, or the manifest or bundle at each scale.
    pub(crate) fn main_outputs(&self) -> Vec<PathBuf> {
        let outputs = match &self.settings {
            JobSettings::Atlas(settings) => {
                templates::with_templates_read(settings).and_then(|it| Output::at_each_scale(&self.output, &it)).ok()
            }
            JobSettings::Model(_) | JobSettings::Kit(_) => None,
        };
        outputs.map_or_else(|| vec![self.output.clone()], |outputs| outputs.into_iter().map(|it| it.path).collect())
    }

    /// The folders, files or globs of an atlas or a kit, or the one file of a model.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// The output as the project names it. [`Built::outputs`](crate::Built::outputs) lists what it comes to.
    pub fn output(&self) -> &Path {
        &self.output
    }

    /// What it makes, and how.
    pub fn settings(&self) -> &JobSettings {
        &self.settings
    }
}
