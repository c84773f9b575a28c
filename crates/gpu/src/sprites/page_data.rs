//! One map of one page, as the caller has it.

use marquetry_pixels::{Image, PageTexels};

use super::SpriteError;

pub(super) enum PageData<'a> {
    File(Vec<u8>),
    Pixels(&'a Image),
}

/// Gives what the manifest calls by this name.
pub(super) type Fetch<'f, 'a> = &'f mut dyn FnMut(&str) -> Result<PageData<'a>, SpriteError>;

impl PageData<'_> {
    /// Fails unless the texels have the size that the manifest states.
    pub(super) fn into_texels(self, file: &str, stated: [u32; 2]) -> Result<PageTexels, SpriteError> {
        let texels = match self {
            Self::Pixels(image) => PageTexels::Pixels(image.clone()),
            Self::File(bytes) => {
                PageTexels::decode(&bytes).map_err(|cause| SpriteError::Decode { file: file.into(), cause })?
            }
        };
        let found = texels.size();
        if found == stated { Ok(texels) } else { Err(SpriteError::PageSize { file: file.into(), found, stated }) }
    }
}
