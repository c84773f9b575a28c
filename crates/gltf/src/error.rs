use std::fmt::Display;
use std::io;

const RESTORE: &str = "restore the file or export it again";

/// Why a model could not be read.
///
/// The message gives the place, the cause and the remedy, but not the model's own file name. Each `path` is a path in
/// the JSON, such as `meshes[0].primitives[2].indices`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    /// The model's own file could not be read.
    #[error("cannot read the file: {0}; check its name and permissions")]
    Io(io::Error),
    /// The bytes are some other kind of file.
    #[error("this is not a glTF, GLB or VRM file; export the model as glTF 2.0")]
    NotGltf,
    /// The model, or a file that it names, is a placeholder of Git LFS.
    #[error("{what} is a Git LFS pointer, not the data itself; run `git lfs pull`")]
    #[non_exhaustive]
    LfsPointer { what: String },
    /// The model is not glTF 2.
    #[error("this is glTF {0}, and only 2.0 can be read; export or convert the model to glTF 2.0")]
    Version(String),
    /// The GLB container or the JSON text is broken.
    #[error("{0}; {RESTORE}")]
    Damaged(String),
    /// A value breaks the format's rules.
    #[error("{path}: {cause}; {RESTORE}")]
    #[non_exhaustive]
    Invalid { path: String, cause: String },
    /// The model cannot be understood without an extension that this crate lacks.
    #[error("extensionsRequired: the extension {name:?} is not supported; {remedy}")]
    #[non_exhaustive]
    Extension { name: String, remedy: &'static str },
    /// A URI leaves the model's folder. [`OpenOptions`](crate::OpenOptions) can allow that.
    #[error("{path}: {uri:?} is outside the model's folder; move the file in, or allow files outside the folder")]
    #[non_exhaustive]
    Outside { path: String, uri: String },
    /// A URI is an address on a network.
    #[error("{path}: {uri:?} is never fetched; save the file beside the model and name it by a relative path")]
    #[non_exhaustive]
    Remote { path: String, uri: String },
    /// A file that the model names could not be read.
    #[error("{path}: cannot read {uri:?}: {cause}; put the file there, with the same letter case")]
    #[non_exhaustive]
    Resource { path: String, uri: String, cause: io::Error },
    /// A model in memory names a file that the caller did not give.
    #[error("{path}: {uri:?} is a separate file; supply its bytes, or open the model by its path")]
    #[non_exhaustive]
    NotSupplied { path: String, uri: String },
    /// The model is beyond a limit.
    #[error("{path}: {cause}; simplify the model or split it")]
    #[non_exhaustive]
    TooLarge { path: String, cause: String },
    /// An image could not be measured or decoded.
    #[error("images[{index}]: {cause}; save the image again as PNG, JPEG or WebP")]
    #[non_exhaustive]
    Image { index: usize, cause: String },
}

impl Error {
    #[cold]
    pub(crate) fn invalid(path: impl Display, cause: impl Display) -> Self {
        Self::Invalid { path: path.to_string(), cause: cause.to_string() }
    }
}

/// The item of `list` that the number at `path` names.
pub(crate) fn lookup<'a, T>(list: &'a [T], index: usize, noun: &str, path: impl Display) -> Result<&'a T, Error> {
    list.get(index).ok_or_else(|| Error::invalid(path, format!("there is no {noun} {index} among {}", list.len())))
}

/// Like [`lookup`], for a number that may be absent.
pub(crate) fn refer<T>(list: &[T], index: Option<usize>, noun: &str, path: impl Display) -> Result<(), Error> {
    index.map_or(Ok(()), |index| lookup(list, index, noun, path).map(drop))
}
