use std::{fmt, path::PathBuf};

/// Why a job failed. Nothing was written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings are invalid or contradict each other.
    #[error("{0}")]
    Settings(SettingsError),
    /// These files cannot be used: all of them, and not only the first.
    #[error("{}", list(.0))]
    Files(Vec<Fault>),
    /// These files lie where outputs go, and are no earlier output. [`Overwrite::Any`](crate::Overwrite::Any) replaces them.
    #[error("{}", list(.0))]
    InTheWay(Vec<Fault>),
    /// The files are sound, but no atlas can be made of them with these settings.
    #[error("{0}")]
    Unpackable(String),
    /// A project file has a mistake.
    #[error("{}:{line}: {message}", .path.display())]
    #[non_exhaustive]
    Project {
        /// The project file.
        path: PathBuf,
        /// Counted from 1.
        line: usize,
        /// The cause and the remedy, and under them the line's text.
        message: String,
    },
    /// An output could not be written.
    #[error("{}: cannot be written ({cause}); {}", .path.display(), marquetry_writer::Error::remedy(.cause))]
    #[non_exhaustive]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The job's [`Progress`](crate::Progress) asked it to stop.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// Wrong usage that is the fault of no one flag.
    pub(crate) fn usage(message: String) -> Self {
        Self::Settings(message.into())
    }

    pub(crate) fn of_flags(flags: &[&'static str], message: String) -> Self {
        Self::Settings(SettingsError { flags: flags.into(), message })
    }
}

/// Why the settings cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct SettingsError {
    /// The flags that are at fault, without their dashes and the likeliest first. It may be empty.
    pub flags: Vec<&'static str>,
    /// The cause and the remedy.
    pub message: String,
}

impl From<String> for SettingsError {
    fn from(message: String) -> Self {
        Self { flags: Vec::new(), message }
    }
}

fn list(faults: &[Fault]) -> String {
    match faults {
        [only] => only.to_string(),
        _ => faults.iter().fold(format!("{} problems:", faults.len()), |text, fault| text + &format!("\n  {fault}")),
    }
}

/// What is wrong with one file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Fault {
    /// The file, as it was reached from the inputs.
    pub path: PathBuf,
    /// The cause and the remedy.
    pub message: String,
}

impl Fault {
    pub(crate) fn new(path: impl Into<PathBuf>, message: impl ToString) -> Self {
        Self { path: path.into(), message: message.to_string() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.message)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Files(vec![fault])
    }
}

impl From<marquetry_writer::Error> for Error {
    fn from(error: marquetry_writer::Error) -> Self {
        match error {
            marquetry_writer::Error::Io { path, cause } => Self::Write { path, cause },
            marquetry_writer::Error::Refused(refusals) => {
                let can_be_forced = refusals.iter().all(|refusal| refusal.reason.yields_to_force());
                let faults = refusals.into_iter().map(|refusal| Fault::new(refusal.path, refusal.reason)).collect();
                if can_be_forced { Self::InTheWay(faults) } else { Self::Files(faults) }
            }
        }
    }
}

impl From<marquetry_pixels::EncodeError> for Error {
    fn from(error: marquetry_pixels::EncodeError) -> Self {
        Self::Unpackable(error.to_string())
    }
}

/// Fails with all of the faults, if there are any.
pub(crate) fn refuse(mut faults: Vec<Fault>) -> Result<(), Error> {
    faults.sort();
    faults.dedup();
    if faults.is_empty() { Ok(()) } else { Err(Error::Files(faults)) }
}
