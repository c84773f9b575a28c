/// Why a [`World`](crate::World), a [`Model`](crate::Model) or a [`Crowd`](crate::Crowd) could not be made or changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// The target has no depth attachment.
    #[error("models and crowds need a depth attachment; give the target one with `with_depth`")]
    NoDepth,
    /// A model's meshes or images could not be read.
    #[error(transparent)]
    Gltf(#[from] marquetry_gltf::Error),
    /// The lists of a [`Geometry`](crate::Geometry) do not fit each other.
    #[error("the geometry is not whole: {0}")]
    Geometry(String),
    /// There is more of something than the device or this crate can hold.
    #[error("{count} {what} are beyond the limit of {limit}; split or reduce them")]
    #[non_exhaustive]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// How many were asked for.
        count: u64,
        /// How many there may be.
        limit: u64,
    },
    /// A crowd's buffer lacks a usage, or holds no instance.
    #[error(
        "a crowd's buffer needs room for an instance, or for a detail of each, and the usage STORAGE, with COPY_DST if the CPU writes it"
    )]
    UnfitBuffer,
    /// The target does not suit the device.
    #[error(transparent)]
    Target(#[from] crate::DeviceError),
    /// The device would not hold it.
    #[error("the GPU refused it ({0}); if it is out of memory, drop something else or reduce this")]
    Device(String),
}

impl WorldError {
    pub(crate) fn check(what: &'static str, count: u64, limit: u64) -> Result<(), Self> {
        if count <= limit { Ok(()) } else { Err(Self::TooMany { what, count, limit }) }
    }
}
