use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use crate::in_use::may_be_in_use;

/// Why nothing was written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// These files may not be written: all of them, and not only the first.
    #[error("{}", .0.iter().map(Refusal::to_string).collect::<Vec<_>>().join("\n"))]
    Refused(Vec<Refusal>),
    /// The system refused.
    #[error("{}: cannot be written ({cause}); {}", .path.display(), Self::remedy(.cause))]
    Io {
        /// The file, as the caller named it.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl Error {
    /// For `map_err`: the system's error on this file.
    pub fn on(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }

    /// What to advise when the system refuses a write for this cause.
    pub fn remedy(cause: &io::Error) -> &'static str {
        if may_be_in_use(cause) {
            "close any program that has it open, and check that it is not read-only"
        } else {
            "check the path, its permissions and the free space"
        }
    }
}

/// One file that may not be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {reason}", .path.display())]
pub struct Refusal {
    /// The file that is in the way, or else the one that was to be written.
    pub path: PathBuf,
    /// Why.
    pub reason: Reason,
}

/// Why a file may not be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// What is there is no earlier output.
    NotOurs,
    /// What is there is a part of this other output.
    PartOf(PathBuf),
    /// What is there is the main file of another output.
    OtherOutput,
    /// It is read to make the output.
    Input,
    /// The name is kept for another output.
    NameTaken,
    /// Windows and macOS take it and this other new file for one.
    SameNameAs(PathBuf),
    /// Windows cannot have a file or folder of this name.
    ReservedName(String),
}

impl Reason {
    /// Whether [`Overwrite::Any`](crate::Overwrite::Any) overrides it.
    pub fn yields_to_force(&self) -> bool {
        matches!(self, Self::NotOurs | Self::PartOf(_) | Self::OtherOutput)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const REMEDY: &str = "choose another output, or pass --force to replace it";
        match self {
            Self::NotOurs => write!(f, "is in the way, and is no earlier output of this kind; move it, {REMEDY}"),
            Self::PartOf(other) => write!(f, "is in the way, and belongs to {}; {REMEDY}", other.display()),
            Self::OtherOutput => write!(f, "is in the way, and is another output; {REMEDY}"),
            Self::Input => f.write_str("is an input, which is never changed; choose another output"),
            Self::NameTaken => f.write_str("is also the output of a table of the project; rename one of them"),
            Self::SameNameAs(other) => {
                write!(f, "and {} are one file on Windows and macOS; rename one of them", other.display())
            }
            Self::ReservedName(name) => write!(f, "Windows allows no file or folder named {name:?}; rename it"),
        }
    }
}
