use marquetry_aseprite::is_aseprite;
use marquetry_pixels::{Format, is_marked};

use crate::files::{Found, Opened};

/// Art that a user may expect in the atlas, so that passing it over deserves a note.
const UNREAD_ART: [&str; 12] = ["avif", "dds", "exr", "heic", "jxl", "kra", "ktx2", "psd", "svg", "tif", "tiff", "xcf"];

/// What a file is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Raster,
    Aseprite,
    /// A page of some atlas.
    Compiled,
    UnreadArt,
    NoArt,
}

impl Kind {
    /// Content decides. Failing that, the extension says what the file should have been, so that it gets an error.
    pub(super) fn of(file: &Found, head: &[u8]) -> Self {
        let extension = file.path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let is_swatches = head.starts_with(b"ASEF");
        match extension.as_str() {
            _ if is_aseprite(head) => Self::Aseprite,
            _ if is_marked(head) && !file.direct => Self::Compiled,
            extension if Format::of(head).or(Format::of_extension(extension)).is_some() => Self::Raster,
            "ase" | "aseprite" if !is_swatches => Self::Aseprite,
            extension if file.direct || UNREAD_ART.contains(&extension) => Self::UnreadArt,
            _ => Self::NoArt,
        }
    }
}

/// Whether the file is art that is packed.
pub(crate) fn gives_sprites(file: &Found) -> bool {
    Opened::new(&file.path).is_ok_and(|opened| is_art(file, opened.head()))
}

/// The same, by the file's first bytes.
pub(crate) fn is_art(file: &Found, head: &[u8]) -> bool {
    matches!(Kind::of(file, head), Kind::Raster | Kind::Aseprite)
}
