//! What is known of one model by itself.
//!
//! Materials, parts, meshes and images are numbered across all files of a bake, and each file has a range of those
//! numbers. Its own parts and batches count parts and meshes from 0, as its document does.

use std::{collections::HashSet, ops::Range, path::Path};

use marquetry_gltf::{Draft, Model};
use serde_json::Value;

use super::{
    kit::ModelInput,
    materials::{self, SourceMaterial, Textures},
    meshes::{Batch, DrawRules, Joining, MeshParts},
    pinned::Pinned,
};
use crate::settings::BakeSettings;

pub(super) struct SourceFile<'a> {
    pub(super) path: &'a Path,
    pub(super) model: &'a Model<'a>,
    /// The model as it would be written with no change.
    pub(super) draft: &'a Draft<'a>,
    pub(super) parts: MeshParts,
    pub(super) draw_rules: DrawRules,
    /// One for each of its materials, and last one for primitives that have none.
    pub(super) materials: Range<usize>,
    /// Those of them that something else depends on.
    pub(super) pinned_materials: HashSet<usize>,
    pub(super) part_numbers: Range<usize>,
    pub(super) meshes: Range<usize>,
    pub(super) images: Range<usize>,
}

impl<'a> SourceFile<'a> {
    /// The files, and the materials of all of them.
    pub(super) fn read_all(
        inputs: &[ModelInput<'a>],
        drafts: &'a [Draft<'a>],
        textures: &Textures,
        settings: &BakeSettings,
    ) -> (Vec<Self>, Vec<SourceMaterial>) {
        let (mut files, mut materials) = (Vec::<Self>::new(), Vec::new());
        for (input, draft) in inputs.iter().zip(drafts) {
            let (model, document, first) = (input.model, draft.json(), materials.len());
            let pinned = Pinned::find(model, document, &draft.pinned(), settings);
            materials.extend(materials::read(document, &textures.of_file(files.len())));
            for (number, material) in materials[first..].iter_mut().enumerate() {
                let obstacle = pinned.materials.get(&number).filter(|_| number < model.materials().len());
                material.obstacle = obstacle.cloned().or(material.obstacle.take());
            }
            let mut parts = MeshParts::load(model, document, first);
            parts.find_islands(&mut materials);
            let draw_rules = DrawRules::of(model, document, &pinned, &parts, &materials, settings);
            // Engines sort opaque draws by material, so a merge that saves no draw could change which layer shows.
            let layered = draw_rules.layered_materials(&parts);
            for (number, material) in materials.iter_mut().enumerate().skip(first).filter(|_| inputs.len() > 1) {
                if input.is_avatar() || material.depends_on_its_file() || layered.contains(&number) {
                    material.keep_to_model(input.name);
                }
            }

            let next = |range: for<'f> fn(&'f Self) -> &'f Range<usize>, count: usize| {
                let start = files.last().map_or(0, |file| range(file).end);
                start..start + count
            };
            let file = Self {
                path: input.path,
                model,
                draft,
                draw_rules,
                materials: first..materials.len(),
                pinned_materials: (first..materials.len())
                    .filter(|it| pinned.materials.contains_key(&(it - first)))
                    .collect(),
                part_numbers: next(|file| &file.part_numbers, parts.list.len()),
                meshes: next(|file| &file.meshes, model.meshes().len()),
                images: next(|file| &file.images, model.image_count()),
                parts,
            };
            files.push(file);
        }
        (files, materials)
    }

    pub(super) fn document(&self) -> &'a Value {
        self.draft.json()
    }

    /// The number that one of its materials has in its document. None for glTF's default material.
    pub(super) fn own_material(&self, material: usize) -> Option<usize> {
        Some(material - self.materials.start).filter(|&own| own < self.model.materials().len())
    }

    /// Its batches, with the numbers that their parts have among all files.
    pub(super) fn batches(&self, materials: &[SourceMaterial], group_of: &[usize], joining: &[Joining]) -> Vec<Batch> {
        let mut batches = self.draw_rules.batches(&self.parts, materials, group_of, &joining[self.meshes.clone()]);
        batches.iter_mut().flat_map(|batch| &mut batch.draws).for_each(|draw| draw.part += self.part_numbers.start);
        batches
    }

    /// Its share of the batches of all files, with its own numbers for their parts.
    pub(super) fn own_batches(&self, all: &[Batch]) -> Vec<Batch> {
        let before = |part: usize| all.partition_point(|batch| batch.draws[0].part < part);
        let mut own = all[before(self.part_numbers.start)..before(self.part_numbers.end)].to_vec();
        own.iter_mut().flat_map(|batch| &mut batch.draws).for_each(|draw| draw.part -= self.part_numbers.start);
        own
    }
}
