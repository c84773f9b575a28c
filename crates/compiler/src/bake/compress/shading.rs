//! What a primitive's materials need of its vertices and of the order of its triangles.

use marquetry_gltf::{AlphaMode, Filter, Model};
use marquetry_pixels::Content;
use serde_json::Value;

use crate::{
    bake::{
        json::{at, each, extras_key, index, keys},
        materials::texture_uses,
    },
    settings::{BakeSettings, Rule},
};

/// The steps of a UV in each texel.
const TEXEL_STEPS: f32 = 32.0;
/// The step for UVs whose texture is not in the file: a quarter of a texel in 4096.
pub(super) const UNKNOWN_UV_STEP: f32 = 1.0 / 16384.0;

#[derive(Clone, Copy)]
pub(super) struct Shading {
    /// Infinite if nothing reads the UVs, and 0 if they have to stay exact.
    pub(super) uv_step: f32,
    pub(super) reads_tangents: bool,
    pub(super) blends: bool,
    pub(super) is_two_sided: bool,
    pub(super) has_volume: bool,
}

impl Shading {
    /// For a material that a game supplies, or that may do more than the file says.
    const UNKNOWN: Self = Self { uv_step: UNKNOWN_UV_STEP, reads_tangents: true, ..Self::PLAIN };
    pub(super) const PLAIN: Self =
        Self { uv_step: f32::INFINITY, reads_tangents: false, blends: false, is_two_sided: false, has_volume: false };

    /// What serves both.
    pub(super) fn with(self, other: Self) -> Self {
        Self {
            uv_step: self.uv_step.min(other.uv_step),
            reads_tangents: self.reads_tangents || other.reads_tangents,
            blends: self.blends || other.blends,
            is_two_sided: self.is_two_sided || other.is_two_sided,
            has_volume: self.has_volume || other.has_volume,
        }
    }

    fn of(model: &Model, document: &Value, number: usize, settings: &BakeSettings) -> Self {
        let (material, json) = (&model.materials()[number], &document["materials"][number]);
        let is_kept = json["name"].as_str().and_then(|name| Rule::find(&settings.keep_material, name)).is_some();
        let is_plain = |name: &str| name.starts_with("KHR_materials_") && name != "KHR_materials_anisotropy";
        // Expressions and animations may slide and scale a texture.
        let may_change =
            model.vrm().is_some() || model.extensions_used().iter().any(|it| it == "KHR_animation_pointer");
        let is_known =
            !is_kept && !may_change && extras_key(json).is_empty() && keys(&json["extensions"]).all(is_plain);
        let mut shading = Self {
            blends: material.alpha_mode == AlphaMode::Blend || json["alphaMode"] == "BLEND",
            is_two_sided: material.double_sided,
            has_volume: !at(json, "/extensions/KHR_materials_volume").is_null(),
            ..if is_known { Self::PLAIN } else { Self::UNKNOWN }
        };
        for used in texture_uses(document, number) {
            let texture = model.textures().get(used.texture);
            let sampler = texture.and_then(|texture| model.samplers().get(texture.sampler?));
            let size = texture.and_then(|texture| model.image_size(texture.image?).ok());
            let step = match size {
                // The least change may carry a UV over the edge of its texel.
                _ if sampler.is_some_and(|sampler| sampler.magnify == Some(Filter::Nearest)) => 0.0,
                Some([width, height]) => 1.0 / (width.max(height) as f32 * used.tiling * TEXEL_STEPS),
                None => UNKNOWN_UV_STEP / used.tiling,
            };
            // Without tangents, a normal map's axes come from the differences between the UVs of each triangle.
            let is_directed = matches!(used.content, Some(Content::Normal) | None);
            shading.uv_step = shading.uv_step.min(if is_directed { step.min(UNKNOWN_UV_STEP) } else { step });
            shading.reads_tangents |= is_directed;
        }
        shading
    }
}

/// By mesh and primitive, for all materials that a variant may give it.
pub(super) struct Shadings(pub(super) Vec<Vec<Shading>>);

impl Shadings {
    pub(super) fn of(model: &Model, document: &Value, settings: &BakeSettings) -> Self {
        let materials: Vec<Shading> =
            (0..model.materials().len()).map(|material| Shading::of(model, document, material, settings)).collect();
        let named = |holder: &Value| {
            index(&holder["material"]).and_then(|material| materials.get(material)).copied().unwrap_or(Shading::UNKNOWN)
        };
        let of_primitive = |primitive: &Value| {
            let variants = each(at(primitive, "/extensions/KHR_materials_variants/mappings"));
            variants.map(named).fold(named(primitive), Shading::with)
        };
        Self(each(&document["meshes"]).map(|mesh| each(&mesh["primitives"]).map(of_primitive).collect()).collect())
    }
}
