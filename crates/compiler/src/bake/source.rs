//! All that is known of a model, or of all models of a kit, before any merge is chosen.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    kit::Kit,
    materials::{self, SourceMaterial, Textures, Twins},
    meshes::MeshPart,
    shrink::ShrunkImages,
    source_file::SourceFile,
};
use crate::{model::Error, settings::BakeSettings};

pub(super) struct SourceModel<'a> {
    /// None for a model that is baked alone.
    pub(super) kit: Option<&'a Kit>,
    pub(super) files: &'a [SourceFile<'a>],
    pub(super) settings: &'a BakeSettings,
    pub(super) textures: Textures<'a>,
    /// Those of each file in turn.
    pub(super) materials: Vec<SourceMaterial>,
    pub(super) shrunk: ShrunkImages,
    pub(super) parts: AllParts<'a>,
    /// The materials that some node draws. A merge joins members, so it never parts twins.
    pub(super) members: Vec<Twins>,
    /// For each member, a number that it shares with the members that one material could stand for.
    pub(super) families: Vec<usize>,
    /// For each material that some node draws, its number among the members.
    pub(super) member_of: Vec<usize>,
}

/// The parts of each file in turn.
pub(super) struct AllParts<'a> {
    pub(super) list: Vec<&'a MeshPart>,
    by_material: BTreeMap<usize, Vec<usize>>,
}

impl<'a> AllParts<'a> {
    fn of(files: &'a [SourceFile]) -> Self {
        let list: Vec<&MeshPart> = files.iter().flat_map(|file| &file.parts.list).collect();
        let mut by_material: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        list.iter().enumerate().for_each(|(number, part)| by_material.entry(part.material).or_default().push(number));
        Self { list, by_material }
    }

    pub(super) fn with_materials(&self, materials: &[usize]) -> impl Iterator<Item = usize> {
        materials.iter().flat_map(|material| self.by_material.get(material)).flatten().copied()
    }
}

impl<'a> SourceModel<'a> {
    pub(super) fn of(
        kit: Option<&'a Kit>,
        files: &'a [SourceFile<'a>],
        materials: Vec<SourceMaterial>,
        textures: Textures<'a>,
        settings: &'a BakeSettings,
    ) -> Result<Self, Error> {
        let parts = AllParts::of(files);
        let pinned: HashSet<usize> = files.iter().flat_map(|file| &file.pinned_materials).copied().collect();
        let used = parts.by_material.keys().copied().collect();
        let families = materials::families(&materials, &used, &|material| pinned.contains(&material));
        let numbered = families.into_iter().zip(0..);
        let (members, families): (Vec<Twins>, _) =
            numbered.flat_map(|(members, family)| members.into_iter().map(move |twins| (twins, family))).unzip();
        let mut member_of = vec![0; materials.len()];
        for (member, twins) in members.iter().enumerate() {
            twins.0.iter().for_each(|&material| member_of[material] = member);
        }
        let shrunk = ShrunkImages::of(&materials, &textures, settings)?;
        Ok(Self { kit, files, settings, textures, materials, shrunk, parts, members, families, member_of })
    }

    pub(super) fn file_of(&self, material: usize) -> &'a SourceFile<'a> {
        &self.files[self.files.partition_point(|file| file.materials.end <= material)]
    }

    /// The families that have materials in several files.
    pub(super) fn families_across_files(&self) -> HashSet<usize> {
        let mut first_files = HashMap::new();
        let is_elsewhere = |&material: &usize| {
            let file = self.file_of(material).materials.start;
            *first_files.entry(self.families[self.member_of[material]]).or_insert(file) != file
        };
        let materials = self.parts.by_material.keys().copied().filter(is_elsewhere);
        materials.map(|material| self.families[self.member_of[material]]).collect()
    }

    pub(super) fn material_of(&self, member: usize) -> &SourceMaterial {
        &self.materials[self.members[member].first()]
    }

    /// Whether `--scale` or `--max-size` asks for an atlas even if the member merges with no other.
    pub(super) fn must_shrink(&self, member: usize) -> bool {
        let (material, BakeSettings { scale, max_size, .. }) = (self.material_of(member), self.settings);
        let is_too_large = |size: glam::UVec2| {
            *scale < 1.0 || max_size.is_some_and(|limit| size.x > limit.width || size.y > limit.height)
        };
        material.obstacle.is_none() && material.resolution(&self.textures).is_some_and(is_too_large)
    }
}
