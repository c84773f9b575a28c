//! `--texture`: a model's images as WebP or Basis Universal, under their glTF extensions.

mod image;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use marquetry_gltf::{Draft, Model};
use marquetry_pixels::Image;
use rayon::prelude::*;

use self::image::{ImageUse, encode_image};
use super::{
    json::{at, index, remove, set},
    materials::texture_uses,
    reasons::BakeNote,
};
use crate::{
    model::{Digest, Error, Progress, digest_bytes, proceed},
    settings::{BakeSettings, ModelTexture},
};

const BASIS: &str = "KHR_texture_basisu";
const WEBP: &str = "EXT_texture_webp";

/// Encodes the images of one model or of several. An image that they share is encoded once.
pub(super) struct ImageEncoder<'a> {
    texture: ModelTexture,
    settings: &'a BakeSettings,
    progress: &'a dyn Progress,
    /// `None` for an image that keeps its file.
    files: HashMap<(Digest, ImageUse), Option<Vec<u8>>>,
    /// The names of those.
    kept: BTreeSet<String>,
}

impl<'a> ImageEncoder<'a> {
    pub(super) fn new(texture: ModelTexture, settings: &'a BakeSettings, progress: &'a dyn Progress) -> Self {
        Self { texture, settings, progress, files: HashMap::new(), kept: BTreeSet::new() }
    }

    /// Changes a draft of `model`. The texels are taken from `lossless`, which has the same images.
    pub(super) fn encode(&mut self, model: &Model, lossless: &Model, draft: &mut Draft) -> Result<(), Error> {
        let stored = |image: usize| model.image_bytes(image).unwrap_or_default();
        let keys: Vec<_> = image_uses(model, draft)
            .into_iter()
            .map(|(image, used)| ((digest_bytes(stored(image)), used), image))
            .collect();
        let missing: BTreeMap<_, _> = keys.iter().copied().filter(|(key, _)| !self.files.contains_key(key)).collect();
        let files = missing.into_par_iter().map(|(key, image)| {
            proceed(self.progress)?;
            let pixels = lossless.decode_image(image).ok();
            let pixels = pixels.and_then(|pixels| Image::from_bytes(pixels.width, pixels.height, pixels.rgba));
            let file = pixels.map(|pixels| encode_image(pixels, stored(image), key.1, self.texture, self.settings));
            Ok((key, file.transpose()?.flatten()))
        });
        let files: Vec<_> = files.collect::<Result<_, Error>>()?;
        self.files.extend(files);

        let extension = if self.texture == ModelTexture::Webp { WEBP } else { BASIS };
        for (key, image) in keys {
            let Some(file) = &self.files[&key] else {
                let name = draft.json()["images"][image]["name"].as_str().filter(|name| !name.is_empty());
                self.kept.insert(name.map_or_else(|| format!("image {image}"), Into::into));
                continue;
            };
            draft.replace_image(image, file.clone());
            name_by_extension(model, draft, image, extension);
        }
        Ok(())
    }

    pub(super) fn note(self) -> Option<BakeNote> {
        (!self.kept.is_empty()).then(|| BakeNote::ImagesKept(self.kept.into_iter().collect()))
    }
}

/// The images that materials read, and that may change their format.
fn image_uses(model: &Model, draft: &Draft) -> BTreeMap<usize, ImageUse> {
    let (document, mut uses) = (draft.json(), BTreeMap::<usize, ImageUse>::new());
    for used in (0..model.materials().len()).flat_map(|material| texture_uses(document, material)) {
        let Some(texture) = model.textures().get(used.texture) else { continue };
        let Some(image) = texture.image else { continue };
        let sampler = texture.sampler.map(|sampler| model.samplers()[sampler]).unwrap_or_default();
        uses.entry(image).or_default().add(used.content, sampler);
    }
    // Both versions of VRM want a thumbnail in PNG or JPEG.
    let thumbnail = index(at(document, "/extensions/VRM/meta/texture")).and_then(|t| model.textures().get(t)?.image);
    let thumbnail = thumbnail.or(index(at(document, "/extensions/VRMC_vrm/meta/thumbnailImage")));
    let with_basis = model.textures().iter().filter(|texture| texture.basis_image.is_some());
    for image in thumbnail.into_iter().chain(with_basis.flat_map(|texture| texture.image)) {
        uses.remove(&image);
    }
    uses
}

/// Has every texture of an image name it under the extension for its new format, and under no other.
fn name_by_extension(model: &Model, draft: &mut Draft, image: usize, extension: &str) {
    draft.require(extension);
    for (number, _) in model.textures().iter().enumerate().filter(|(_, texture)| texture.image == Some(image)) {
        let texture = &mut draft.json_mut()["textures"][number];
        remove(texture, "/source");
        remove(texture, &format!("/extensions/{WEBP}"));
        set(texture, &format!("/extensions/{extension}/source"), image.into());
    }
}
