//! `--scale` and `--max-size` for the textures that can go in no atlas, such as those that tile.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2};
use marquetry_gltf::Draft;
use marquetry_pixels::encode_png_texture;
use rayon::prelude::*;
use serde_json::Value;

use super::{
    atlas::resized,
    json::{each, remove},
    materials::{SourceMaterial, Textures, image_of},
    reasons::Obstacle,
};
use crate::{model::Error, settings::BakeSettings};

/// The smaller file of each such image, by its number.
pub(super) struct ShrunkImages(BTreeMap<usize, Vec<u8>>);

impl ShrunkImages {
    /// An image that cannot be decoded stays as it is, and the report names that as its material's obstacle.
    pub(super) fn of(
        materials: &[SourceMaterial],
        textures: &Textures,
        settings: &BakeSettings,
    ) -> Result<Self, Error> {
        let mut wanted = BTreeMap::new();
        for material in materials.iter().filter(|material| material.obstacle.is_some()) {
            wanted.extend(material.slot_textures.iter().map(|&(texture, is_srgb)| (texture.image, (texture, is_srgb))));
        }
        // The user has asked to leave the first kind alone, and what the others do with an image is not known.
        let stays = |material: &&SourceMaterial| {
            matches!(
                material.obstacle,
                Some(Obstacle::Kept | Obstacle::UnknownShader(_) | Obstacle::UnknownExtension(_))
            )
        };
        for (texture, _) in materials.iter().filter(stays).flat_map(|material| &material.slot_textures) {
            wanted.remove(&texture.image);
        }
        let wanted = wanted.into_par_iter().filter(|_| settings.scale < 1.0 || settings.max_size.is_some());
        let files = wanted.filter_map(|(number, (texture, is_srgb))| {
            let decoded = textures.decoded(texture).ok()?;
            let size = smaller(UVec2::new(decoded.image.width(), decoded.image.height()), settings)?;
            let image = resized(&decoded.image, size, is_srgb, false);
            let file = match decoded.lossy.filter(|_| decoded.is_opaque && !settings.lossless) {
                Some(steps) => steps.halved().encode(&image),
                None => encode_png_texture(&image),
            };
            Some(file.map(|file| (number, file)))
        });
        Ok(Self(files.collect::<Result<_, _>>()?))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives a file's textures their smaller images. `original` gives the number that one of its images has here.
    pub(super) fn apply(&self, draft: &mut Draft, original: impl Fn(usize) -> Option<usize>) {
        let mut added = BTreeMap::new();
        for texture in 0..each(&draft.json()["textures"]).count() {
            let Some(old) = image_of(&draft.json()["textures"][texture]) else { continue };
            let Some((&image, file)) = original(old).and_then(|image| self.0.get_key_value(&image)) else { continue };
            let name = draft.json()["images"][old]["name"].as_str().unwrap_or_default().to_owned();
            let image = *added.entry(image).or_insert_with(|| draft.add_image(&name, file.clone()));
            let texture = &mut draft.json_mut()["textures"][texture];
            for other_source in ["/extensions/EXT_texture_webp", "/extensions/KHR_texture_basisu"] {
                remove(texture, other_source);
            }
            texture["source"] = Value::from(image);
        }
    }
}

/// The size that the settings leave an image, if that is less than it has. Its sides stay whole blocks of 4.
fn smaller(size: UVec2, settings: &BakeSettings) -> Option<UVec2> {
    let room = settings.max_size.map_or(f32::INFINITY, |limit| {
        (Vec2::new(limit.width as f32, limit.height as f32) / size.as_vec2()).min_element()
    });
    let scale = settings.scale.min(room);
    let scaled = (size.as_vec2() * scale).round().as_uvec2();
    let rounded = |side: u32| if settings.power_of_two { 1 << side.max(1).ilog2() } else { side / 4 * 4 };
    (scale < 1.0).then(|| scaled.map(rounded).max(UVec2::splat(4)).min(size))
}
