//! A kit on disk: which files are its sources, and which an earlier bake of it wrote.

mod previous;
mod sources;

use std::{io::Read, path::Path};

use marquetry_gltf::Model;
pub(crate) use previous::PreviousKit;
pub(crate) use sources::KitSources;

use crate::{
    bake::{IMAGE_PREFIX, KitMark, is_baked},
    files,
    model::{Fault, slashed},
};

/// Where the length of a GLB file's JSON stands, and where the JSON begins.
const JSON_LENGTH_AT: usize = 12;
const JSON_AT: usize = 20;

pub(crate) fn is_named_as_model(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["glb", "gltf", "vrm"].iter().any(|kind| own.eq_ignore_ascii_case(kind)))
}

/// Whether a file is named as the shared images of a kit are.
pub(crate) fn is_named_as_kit_image(name: &str) -> bool {
    name.strip_prefix(IMAGE_PREFIX)
        .is_some_and(|rest| rest.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)))
}

/// Whether `bake` wrote this file, alone or in a kit.
pub(crate) fn is_baked_file(path: &Path) -> bool {
    up_to_end_of_json(path).is_some_and(|bytes| is_baked(&bytes))
}

/// Reads a model that may be part of a baked kit. One in a subfolder may reach the kit's images, and nothing else.
pub(crate) fn read_baked_model(path: &Path, allow_outside: bool) -> Result<Model<'static>, Fault> {
    let names_only_images = MarkedModel::read(path).is_some_and(|marked| {
        let folders = marked.mark.file.rsplit_once('/').map(|(folders, _)| format!("/{folders}"));
        let is_in_place =
            |folders: String| files::real_path(path).parent().is_some_and(|it| slashed(it).ends_with(&folders));
        !marked.names_other_files && folders.is_some_and(is_in_place)
    });
    files::read_model(path, allow_outside || names_only_images)
}

/// A model that was baked as part of a kit.
struct MarkedModel {
    mark: KitMark,
    /// The names of its images in the kit's folder.
    images: Vec<String>,
    names_other_files: bool,
}

impl MarkedModel {
    fn read(path: &Path) -> Option<Self> {
        let (mark, uris) = KitMark::read(&up_to_end_of_json(path)?)?;
        let names = uris.iter().filter_map(|uri| uri.strip_prefix(&mark.way_up()));
        let images: Vec<String> = names.filter(|name| is_named_as_kit_image(name)).map(Into::into).collect();
        Some(Self { mark, names_other_files: images.len() < uris.len(), images })
    }
}

/// None for a file that is no GLB.
fn up_to_end_of_json(path: &Path) -> Option<Vec<u8>> {
    let (mut file, mut bytes) = (files::open_seekable(path).ok()?, vec![0; JSON_AT]);
    file.read_exact(&mut bytes).ok().filter(|()| marquetry_gltf::is_model(&bytes))?;
    let length = u32::from_le_bytes(*bytes[JSON_LENGTH_AT..].first_chunk()?);
    file.take(length.into()).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
