//! The image files that the models of a kit share.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
    iter,
    path::Path,
};

use marquetry_gltf::{self as gltf, Draft, DraftError, Model};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::cost::file_name;
use crate::{
    bake::{cost::ModelCost, json::each, mark::KitMark},
    model::{Digest, digest_bytes},
};

/// How the name of every shared image begins, so that it is never the name of the source that it copies.
pub(crate) const IMAGE_PREFIX: &str = "kit_";
const LONGEST_NAME: usize = 48;

#[derive(Debug, thiserror::Error)]
pub(super) enum SharingError {
    #[error(transparent)]
    Read(#[from] gltf::Error),
    #[error(transparent)]
    Write(#[from] DraftError),
}

/// Images with the same bytes are one file.
#[derive(Default)]
pub(crate) struct SharedImages {
    files: BTreeMap<String, Vec<u8>>,
    /// The name of the file, and that of the image in the first model that had it.
    names: HashMap<Digest, (String, String)>,
}

impl SharedImages {
    /// By their names in the kit's folder.
    pub(crate) fn files(&self) -> &BTreeMap<String, Vec<u8>> {
        &self.files
    }

    /// Reads a model that refers to these images.
    pub(crate) fn read<'a>(&'a self, glb: &'a [u8]) -> Result<Model<'a>, gltf::Error> {
        Model::from_slice_with(glb, |uri| self.named(uri))
    }

    /// What such a model costs, with the images that it names.
    pub(in crate::bake) fn cost_of(&self, glb: &[u8]) -> Result<ModelCost, gltf::Error> {
        let mut bytes = glb.len() as u64;
        let model = Model::from_slice_with(glb, |uri| self.named(uri).inspect(|file| bytes += file.len() as u64))?;
        Ok(ModelCost { bytes, ..ModelCost::of(&model) })
    }

    fn named(&self, uri: &str) -> Option<Cow<'_, [u8]>> {
        self.files.get(uri.trim_start_matches("../")).map(|file| file[..].into())
    }

    /// The model with its mark and, unless it keeps its images, with their URIs in their place.
    pub(super) fn take_from(
        &mut self,
        glb: &[u8],
        mark: &KitMark,
        keeps_images: bool,
    ) -> Result<Vec<u8>, SharingError> {
        let model = Model::from_slice(glb)?;
        let mut draft = Draft::new(&model)?;
        draft.keep_compression();
        mark.put_in(draft.json_mut());
        for number in (0..model.image_count()).filter(|_| !keeps_images) {
            let image = &mut draft.json_mut()["images"][number];
            let (file, name) = self.add(image, model.image_bytes(number).unwrap_or_default());
            (image["uri"], image["name"]) = ((mark.way_up() + &file).into(), name.into());
            image.as_object_mut().into_iter().for_each(|image| drop(image.remove("bufferView")));
        }
        draft.prune();
        Ok(draft.into_glb()?)
    }

    fn add(&mut self, image: &Value, bytes: &[u8]) -> (String, String) {
        let names = self.names.entry(digest_bytes(bytes)).or_insert_with(|| {
            let name = image["name"].as_str().filter(|name| !name.is_empty()).unwrap_or("image");
            let (stem, extension) = (plain_stem(name), extension(bytes));
            let suffixes = iter::once(String::new()).chain((2..).map(|number| format!("_{number}")));
            let mut files = suffixes.map(|suffix| format!("{IMAGE_PREFIX}{stem}{suffix}.{extension}"));
            let file = files.find(|file| !self.files.contains_key(file)).unwrap_or_default();
            self.files.insert(file.clone(), bytes.into());
            (file, name.into())
        });
        names.clone()
    }
}

/// Names each image that has no name after the file that it was read from, for the shared file to be named after that.
pub(in crate::bake) fn name_after_files(model: &Model, draft: &mut Draft) {
    let document: Value = serde_json::from_slice(model.json()).unwrap_or_default();
    for (number, image) in each(&document["images"]).enumerate().filter(|(_, image)| image["name"].is_null()) {
        let Some(uri) = file_name(image).map(|uri| percent_decode_str(uri).decode_utf8_lossy()) else { continue };
        let stem = Path::new(&*uri).file_stem().unwrap_or_default().to_string_lossy();
        draft.json_mut()["images"][number]["name"] = stem.into();
    }
}

/// Lower-case letters and digits, which need no escape in a URI and make a name on any system.
fn plain_stem(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let endings = [".png", ".jpg", ".jpeg", ".webp", ".ktx2"];
    let stem = endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name);
    let words: Vec<&str> = stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "image".into() } else { words.join("_").chars().take(LONGEST_NAME).collect() }
}

/// The bytes decide it, since exporters mislabel images.
fn extension(bytes: &[u8]) -> &'static str {
    let signatures: [(usize, &[u8], _); 6] = [
        (0, b"\x89PNG", "png"),
        (0, b"\xFF\xD8", "jpg"),
        (8, b"WEBP", "webp"),
        (0, b"\xABKTX 20", "ktx2"),
        (4, b"ftypavif", "avif"),
        (0, b"DDS ", "dds"),
    ];
    let has = |offset: usize, signature: &[u8]| bytes.get(offset..).is_some_and(|rest| rest.starts_with(signature));
    signatures.into_iter().find(|(offset, signature, _)| has(*offset, signature)).map_or("bin", |(.., name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_gives_a_plain_one() {
        let stems = ["atlas 1 colour, alpha", "../Wood Oak.PNG", "木", "a%20b#c"].map(plain_stem);
        assert_eq!(stems, ["atlas_1_colour_alpha", "wood_oak", "image", "a_20b_c"]);
    }
}
