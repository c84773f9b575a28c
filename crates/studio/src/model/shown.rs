//! Both models on the GPU, and the baked one's textures.

use std::{collections::BTreeMap, f32::consts::PI};

use eframe::egui::{ColorImage, TextureFilter, TextureHandle, TextureOptions};
use marquetry_compiler::{BakeSummary, BakedMaterial, ModelPreview, Note, NoteKind};
use marquetry_gltf::{self as gltf, VrmVersion};
use marquetry_gpu::Model;
use marquetry_pixels::{Content, Image};

use crate::{
    graphics::{StillModel, Uploader},
    worker::Failure,
};

/// Larger textures are shown scaled down.
const LARGE_SIDE: u32 = 1024;
const SMALL_SIDE: u32 = 256;

pub(crate) struct ShownModel {
    pub(crate) summary: BakeSummary,
    pub(super) original: StillModel,
    pub(super) baked: StillModel,
    /// For each of the summary's materials, its slots and their images.
    pub(super) slots: Vec<Vec<(&'static str, usize)>>,
    pub(super) pictures: BTreeMap<usize, Picture>,
}

pub(super) struct Picture {
    pub(super) size: [u32; 2],
    pub(super) large: TextureHandle,
    pub(super) small: TextureHandle,
}

impl ShownModel {
    pub(crate) fn new(
        ModelPreview { source, glb, summary, .. }: ModelPreview,
        uploader: &Uploader,
    ) -> Result<Self, Failure> {
        Self::of(&source, &gltf::Model::from_slice(&glb)?, summary, uploader)
    }

    pub(super) fn of(
        source: &gltf::Model,
        result: &gltf::Model,
        mut summary: BakeSummary,
        uploader: &Uploader,
    ) -> Result<Self, Failure> {
        let (original, baked) = (upload(source, uploader)?, upload(result, uploader)?);
        summary.notes.extend(original.warnings().iter().map(|warning| Note::new(NoteKind::Model, warning)));
        let slots: Vec<_> = summary.materials.iter().map(|material| slots(result, material)).collect();
        let mut pictures = BTreeMap::new();
        for &(_, image) in slots.iter().flatten() {
            if !pictures.contains_key(&image) {
                pictures.extend(Picture::of(result, image, uploader).map(|picture| (image, picture)));
            }
        }
        Ok(Self { summary, original: original.into(), baked: baked.into(), slots, pictures })
    }
}

fn upload(source: &gltf::Model, uploader: &Uploader) -> Result<Model, Failure> {
    let mut model = Model::new(&uploader.device, &uploader.queue, source)?;
    if source.vrm().is_some_and(|vrm| vrm.version == VrmVersion::V0) {
        // Such avatars face away.
        model.set_placement(glam::Mat4::from_rotation_y(PI).to_cols_array_2d());
    }
    Ok(model)
}

/// None for a material of a kit that its name does not tell from the others in its model.
fn slots(model: &gltf::Model, baked: &BakedMaterial) -> Vec<(&'static str, usize)> {
    let found: Vec<_> = match baked.index {
        Some(index) => model.materials().get(index).into_iter().collect(),
        None => model.materials().iter().filter(|material| material.name.as_ref() == Some(&baked.name)).collect(),
    };
    let [material] = found[..] else { return Vec::new() };
    let slots = [
        ("Colour", &material.base_color_texture),
        ("Normals", &material.normal_texture),
        ("Metal and roughness", &material.metallic_roughness_texture),
        ("Occlusion", &material.occlusion_texture),
        ("Emission", &material.emissive_texture),
    ];
    let image = |slot: &Option<gltf::TextureSlot>| model.textures().get(slot.as_ref()?.texture)?.image;
    let mut images: Vec<_> = slots.into_iter().filter_map(|(name, slot)| Some((name, image(slot)?))).collect();
    // Occlusion often shares the image of roughness.
    images.dedup_by_key(|&mut (_, image)| image);
    images
}

impl Picture {
    fn of(model: &gltf::Model, image: usize, uploader: &Uploader) -> Option<Self> {
        let pixels = model.decode_image(image).ok()?;
        let (size, mut level) =
            ([pixels.width, pixels.height], Image::from_bytes(pixels.width, pixels.height, pixels.rgba)?);
        let [large, small] = [LARGE_SIDE, SMALL_SIDE].map(|side| {
            while level.width().max(level.height()) > side {
                level = level.halved(Content::Color);
            }
            let colors =
                ColorImage::from_rgba_unmultiplied([level.width() as usize, level.height() as usize], level.bytes());
            uploader.context.load_texture(
                "material",
                colors,
                TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR },
            )
        });
        Some(Self { size, large, small })
    }
}
