//! What several models cost together.

use std::collections::{HashMap, HashSet};

use marquetry_gltf::Model;
use serde_json::{Value, json};

use super::materials::{each_source, each_texture};
use crate::{
    bake::{
        cost::ModelCost,
        json::{each, index},
    },
    model::{Digest, digest_bytes},
};

/// An image file counts once however many models name it, and so does a material that they have in common. An image
/// inside a model counts each time, since an engine loads it each time.
pub(super) fn of_all<'a>(models: impl Iterator<Item = &'a Model<'a>>, bytes: u64) -> ModelCost {
    let mut total = ModelCost { draws: 0, triangles: 0, materials: 0, images: 0, texels: 0, bytes };
    let (mut image_files, mut earlier_materials) = (HashSet::new(), HashSet::new());
    // Baked models borrow the same bytes, which then need only one digest.
    let mut known = HashMap::new();
    for model in models {
        let ModelCost { draws, triangles, .. } = ModelCost::of(model);
        (total.draws, total.triangles) = (total.draws + draws, total.triangles + triangles);

        let document: Value = serde_json::from_slice(model.json()).unwrap_or_default();
        let images = (0..model.image_count()).flat_map(|image| model.image_bytes(image));
        let digests: Vec<Digest> =
            images.map(|bytes| *known.entry(bytes.as_ptr_range()).or_insert_with(|| digest_bytes(bytes))).collect();
        for (number, (image, digest)) in each(&document["images"]).zip(&digests).enumerate() {
            if file_name(image).is_none() || image_files.insert(*digest) {
                total.images += 1;
                total.texels += model.image_size(number).map_or(0, |[w, h]| u64::from(w) * u64::from(h));
            }
        }

        let materials: Vec<String> = each(&document["materials"]).map(|it| resolved(it, &document, &digests)).collect();
        total.materials += materials.iter().filter(|&material| !earlier_materials.contains(material)).count();
        earlier_materials.extend(materials);
    }
    total
}

/// The URI of an image that is a file of its own.
pub(super) fn file_name(image: &Value) -> Option<&str> {
    image["uri"].as_str().filter(|uri| !uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")))
}

/// A material as text, with its samplers and the digests of its images in place of its textures' numbers.
fn resolved(material: &Value, document: &Value, digests: &[Digest]) -> String {
    let mut material = material.clone();
    each_texture(&mut material, &mut |number| {
        let mut texture = document["textures"][number].clone();
        let sampler = index(&texture["sampler"]).map(|sampler| &document["samplers"][sampler]);
        let mut images = Vec::new();
        each_source(&mut texture, &mut |image| {
            images.extend(digests.get(image).map(Digest::to_string));
            image
        });
        json!([images, sampler])
    });
    material.to_string()
}
