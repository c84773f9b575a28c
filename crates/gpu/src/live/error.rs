/// Why a live atlas could not be made, or could not take an image. The atlas's images are as they were.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LiveError {
    /// There is no room, even after what compaction and growth the options allow.
    #[error("the live atlas is full; remove images, raise max_layers or max_images, or turn eviction on")]
    Full,
    /// The image would not fit an empty layer.
    #[error(
        "an image of {}x{} is larger than the {}x{} that a layer holds; scale it down or raise the atlas's size",
        size[0], size[1], limit[0], limit[1]
    )]
    #[non_exhaustive]
    TooLarge {
        /// The image's width and height.
        size: [u32; 2],
        /// A layer's, less the gutters.
        limit: [u32; 2],
    },
    /// The image has a width or a height of 0.
    #[error("the image has a width or a height of 0")]
    Empty,
    /// An option is out of range, for any device or for this one.
    #[error("the live atlas cannot be made: {reason}")]
    #[non_exhaustive]
    InvalidOptions {
        /// What is wrong, in words for the user.
        reason: String,
    },
    /// A texture cannot be read as an image.
    #[error("the texture cannot be inserted: {reason}")]
    #[non_exhaustive]
    InvalidSource {
        /// What is wrong, in words for the user.
        reason: String,
    },
}
