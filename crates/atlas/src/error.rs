/// Why an atlas could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not JSON, or a field is missing or has the wrong type.
    #[error("the manifest is damaged ({0}); pack the atlas again")]
    Syntax(String),
    /// The JSON is something else than a manifest.
    #[error("this is not a Marquetry atlas, since it lacks \"format\": \"marquetry\"")]
    NotAnAtlas,
    /// The manifest has a version that this release does not know.
    #[error("the manifest has version {0}, which this release cannot read; upgrade Marquetry")]
    Version(u32),
    /// The manifest contradicts itself.
    #[error("the manifest is inconsistent ({0}); pack the atlas again")]
    Inconsistent(String),
    /// The zip is damaged, or a file in it is missing or too large.
    #[error("the bundle is damaged ({0}); pack the atlas again")]
    Bundle(String),
}
