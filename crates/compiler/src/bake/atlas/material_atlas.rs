//! An atlas from its layout to its images and its material.

use std::sync::OnceLock;

use glam::Vec2;
use marquetry_gltf::Draft;
use marquetry_pixels::encode_png_texture;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{
    chart_layout::{ChartLayout, Fit},
    charts::ChartedIsland,
    demand::Demand,
    images::{self, AtlasImage},
    paint::paint,
};
use crate::{
    bake::{
        materials::{MergedSlot, SourceMaterial, merged_material},
        reasons::{Refusal, Waste},
        source::SourceModel,
    },
    model::Error,
};

/// How finely a JPEG atlas is encoded. Charts lie on their sources' own blocks, so little is lost either way.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::bake) enum Fidelity {
    TwiceTheSources,
    AsTheSources,
    /// A PNG image in its place, for another encoder to start from.
    Lossless,
}

/// Members of one family, with a place for all of their texels.
pub(in crate::bake) struct MaterialAtlas {
    members: Vec<usize>,
    layout: ChartLayout,
    images: Vec<AtlasImage>,
    /// For each image, its file at each [`Fidelity`], once it has been painted.
    files: Vec<[OnceLock<Vec<u8>>; 3]>,
}

impl MaterialAtlas {
    pub(in crate::bake) fn lay_out(source: &SourceModel, members: &[usize], fit: Fit) -> Result<Self, Refusal> {
        let demands: Vec<Demand> = members.iter().map(|&member| Demand::of(source, member)).collect();
        let reduction = |densities: &[_], cell| {
            images::images(source, members, densities, cell)
                .iter()
                .flatten()
                .map(|image| image.reduction)
                .max()
                .unwrap_or(1)
        };
        let layout = ChartLayout::lay_out(&demands, fit, &reduction, source.settings).ok_or(Refusal::PageFull)?;
        let images = images::images(source, members, &layout.densities, layout.cell)?;
        Ok(Self { members: members.into(), files: vec![Default::default(); images.len()], layout, images })
    }

    pub(in crate::bake) fn size(&self) -> [u32; 2] {
        self.layout.size.into()
    }

    pub(in crate::bake) fn scale(&self) -> f32 {
        self.layout.scale
    }

    /// Whether [`Fit::Tight`] may give a smaller page.
    pub(in crate::bake) fn could_be_tighter(&self) -> bool {
        self.layout.could_be_tighter
    }

    pub(in crate::bake) fn has_jpeg(&self) -> bool {
        self.images.iter().any(|image| image.jpeg.is_some())
    }

    /// The area of all its images.
    pub(in crate::bake) fn texels(&self) -> u64 {
        self.images.iter().map(|image| self.texels_of(image)).sum()
    }

    fn texels_of(&self, image: &AtlasImage) -> u64 {
        (self.layout.size / image.reduction).as_u64vec2().element_product()
    }

    pub(in crate::bake) fn waste(&self) -> Waste {
        if self.layout.is_padded_to_square {
            Waste::SquarePage
        } else {
            images::waste(&self.images, &self.layout.densities)
        }
    }

    /// The UVs on the page, for each part that has one of its materials.
    pub(in crate::bake) fn uvs(&self, source: &SourceModel) -> Vec<(usize, Vec<Vec2>)> {
        let mut charts_of: Vec<Vec<(usize, ChartedIsland)>> = vec![Vec::new(); self.members.len()];
        for (number, (chart, _)) in self.layout.charts.iter().enumerate() {
            chart.islands.iter().for_each(|&island| charts_of[island.member].push((number, island)));
        }
        let mut uvs = Vec::new();
        for (&member, mut chart_of_island) in self.members.iter().zip(charts_of) {
            chart_of_island.sort_unstable_by_key(|(_, charted)| charted.island);
            let is_blocky = source.material_of(member).textures().any(|texture| texture.filter.is_blocky());
            let mut first_island = 0;
            for part in source.parts.with_materials(&source.members[member].0) {
                let Some(islands) = &source.parts.list[part].islands else { continue };
                let locate = |(&uv, &island): (&Vec2, &usize)| {
                    let (chart, charted) = chart_of_island[first_island + island];
                    self.layout.locate(chart, charted, uv, is_blocky)
                };
                uvs.push((part, islands.uvs.iter().zip(&islands.of_vertex).map(locate).collect()));
                first_island += islands.list.len();
            }
        }
        uvs
    }

    fn file(&self, number: usize, fidelity: Fidelity) -> &OnceLock<Vec<u8>> {
        &self.files[number][if self.images[number].jpeg.is_some() { fidelity as usize } else { 0 }]
    }

    /// Paints and encodes the images that are not ready yet, and returns how many texels that took.
    pub(in crate::bake) fn paint(&self, source: &SourceModel, fidelity: Fidelity) -> Result<u64, Error> {
        let textures = &source.textures;
        let missing =
            self.images.par_iter().enumerate().filter(|(number, _)| self.file(*number, fidelity).get().is_none());
        let painted = missing.map(|(number, image)| -> Result<u64, Error> {
            let pixels = paint(image, &self.layout, textures);
            let bytes = match (image.jpeg, fidelity) {
                (Some(steps), Fidelity::TwiceTheSources) => steps.halved().encode(&pixels)?,
                (Some(steps), Fidelity::AsTheSources) => steps.encode(&pixels)?,
                (None, _) | (_, Fidelity::Lossless) => encode_png_texture(&pixels)?,
            };
            self.file(number, fidelity).get_or_init(|| bytes);
            Ok(self.texels_of(image))
        });
        painted.sum()
    }

    /// Adds the images that were [painted](Self::paint) and their textures, and returns the material that uses them.
    pub(in crate::bake) fn add_to(
        &self,
        draft: &mut Draft,
        name: &str,
        source: &SourceModel,
        fidelity: Fidelity,
    ) -> Value {
        let materials: Vec<&SourceMaterial> = self.members.iter().map(|&member| source.material_of(member)).collect();
        let mut shared: Vec<MergedSlot> =
            (0..materials[0].bindings.len()).map(|binding| MergedSlot::of(&materials, binding)).collect();
        for (number, image) in self.images.iter().enumerate() {
            let slots: Vec<&str> = image.bindings.iter().map(|&binding| shared[binding].slot.name).collect();
            let file = self.file(number, fidelity).get().cloned().unwrap_or_default();
            let added = draft.add_image(&format!("{name} {}", slots.join(", ")), file);
            let sampler = draft.add("samplers", image.filter.clamping_sampler());
            let texture = draft.add("textures", json!({ "source": added, "sampler": sampler }));
            image.bindings.iter().for_each(|&binding| shared[binding].texture = Some(texture));
        }
        merged_material(name, &materials, &shared)
    }
}
