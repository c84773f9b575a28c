use std::path::Path;

use marquetry_pixels::is_marked;

use super::{IMPORTERS, Importer};
use crate::{
    model::{InputFile, Inputs},
    settings::WorkFormat,
};

/// Art that a user may expect in the atlas, so that passing it over deserves a note.
#[rustfmt::skip]
const UNREAD_ART: &[&str] = &[
    // Editors' own files.
    "afdesign", "afphoto", "ai", "cdr", "clip", "cpt", "fig", "fla", "gal", "kra", "mdp", "ora", "pdn", "piskel",
    "procreate", "psp", "pspimage", "pxd", "pxm", "pxo", "pyxel", "sai", "sai2", "sketch", "xcf",
    // Vector art.
    "emf", "eps", "svgz", "wmf",
    // GPU textures.
    "astc", "basis", "crn", "dds", "ktx", "ktx2", "pkm", "pvr", "vtf",
    // Other images.
    "ani", "avif", "avifs", "bpg", "bw", "cr2", "cr3", "cur", "dcx", "dng", "dpx", "exr", "ff", "flc", "fli", "flif",
    "hdr", "heic", "heif", "icns", "ico", "iff", "ilbm", "j2c", "j2k", "jng", "jp2", "jpf", "jpx", "jxl", "jxr", "lbm",
    "mng", "nef", "pam", "pbm", "pct", "pcx", "pfm", "pgm", "pic", "pict", "pnm", "ppm", "qoi", "ras", "rgb", "rgba",
    "sgi", "tif", "tiff", "wbmp", "wdp", "xbm", "xpm", "xwd",
];

/// What a file is.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Source(&'static Importer),
    /// A page of some atlas.
    Compiled,
    /// A file in a [`WorkFormat`] that nobody has asked for.
    WorkFile,
    UnreadArt,
    NoArt,
}

impl Kind {
    /// Content decides. Failing that, the extension says what the file should have been, so that it gets an error.
    pub(super) fn of(file: &InputFile, head: &[u8]) -> Self {
        let extension = extension_of(&file.path);
        let by_content = IMPORTERS.into_iter().find(|importer| (importer.recognises)(head));
        let is_named_as_export = importer_claiming(&extension, head).is_some_and(|it| it.work_format.is_none());
        let is_asked_for = file.direct || file.by_extension || is_named_as_export;
        match by_content.or_else(|| importer_claiming(&extension, head)) {
            _ if is_marked(head) && !file.direct => Self::Compiled,
            Some(importer) if importer.work_format.is_some() && !is_asked_for => Self::WorkFile,
            Some(importer) => Self::Source(importer),
            None if file.direct || UNREAD_ART.contains(&extension.as_str()) => Self::UnreadArt,
            None => Self::NoArt,
        }
    }
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn importer_claiming(extension: &str, head: &[u8]) -> Option<&'static Importer> {
    IMPORTERS.into_iter().find(|importer| (importer.claims)(extension, head))
}

/// Whether the extension is that of a format that is read unasked.
pub(super) fn is_named_as_source(path: &Path) -> bool {
    importer_claiming(&extension_of(path), &[]).is_some_and(|importer| importer.work_format.is_none())
}

/// The work format that the extension is that of, if any.
pub(crate) fn work_format_of(path: &Path) -> Option<WorkFormat> {
    importer_claiming(&extension_of(path), &[])?.work_format
}

/// Whether the extension is that of any art, read or not.
pub(super) fn is_named_as_art(path: &Path) -> bool {
    importer_claiming(&extension_of(path), &[]).is_some() || UNREAD_ART.contains(&extension_of(path).as_str())
}

/// Whether the file is art that is packed.
pub(crate) fn gives_sprites(inputs: &dyn Inputs, file: &InputFile) -> bool {
    inputs.open(&file.path).is_ok_and(|opened| is_art(file, opened.head()))
}

/// Whether a file with these first bytes is art that is packed.
pub(crate) fn is_art(file: &InputFile, head: &[u8]) -> bool {
    matches!(Kind::of(file, head), Kind::Source(_))
}

/// Whether a file with these first bytes is a plain image: one with no layers, whose maps are files of their own.
pub(crate) fn is_image(file: &InputFile, head: &[u8]) -> bool {
    matches!(Kind::of(file, head), Kind::Source(importer) if importer.takes_map_files)
}
