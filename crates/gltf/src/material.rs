use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::{Mtoon, TextureSlot};

/// How a surface looks. Colours are linear, and each multiplies its texture.
///
/// In VRM 0.x, what `materialProperties` says replaces the glTF material, as it does in a viewer.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "MaterialJson")]
#[non_exhaustive]
pub struct Material {
    /// Its name, which need not be unique.
    pub name: Option<String>,
    /// Red, green, blue and alpha.
    pub base_color: [f32; 4],
    /// sRGB, with alpha.
    pub base_color_texture: Option<TextureSlot>,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// Roughness in green, and metalness in blue.
    pub metallic_roughness_texture: Option<TextureSlot>,
    /// In tangent space.
    pub normal_texture: Option<TextureSlot>,
    /// In red.
    pub occlusion_texture: Option<TextureSlot>,
    /// The light it gives off, with any emissive strength multiplied in.
    pub emissive: [f32; 3],
    /// sRGB.
    pub emissive_texture: Option<TextureSlot>,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// The least alpha that [`AlphaMode::Mask`] draws.
    pub alpha_cutoff: f32,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether it shows its base colour without lighting. `mtoon` takes precedence.
    pub unlit: bool,
    /// VRM's toon shading.
    pub mtoon: Option<Box<Mtoon>>,
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum AlphaMode {
    /// It is ignored.
    #[default]
    Opaque,
    /// A pixel is drawn whole or not at all.
    Mask,
    /// The surface is blended over what is behind it.
    Blend,
}

impl Material {
    /// Every slot that has a texture, with its name in the JSON.
    pub fn texture_slots(&self) -> impl Iterator<Item = (&'static str, &TextureSlot)> {
        let core = [
            ("pbrMetallicRoughness.baseColorTexture", &self.base_color_texture),
            ("pbrMetallicRoughness.metallicRoughnessTexture", &self.metallic_roughness_texture),
            ("normalTexture", &self.normal_texture),
            ("occlusionTexture", &self.occlusion_texture),
            ("emissiveTexture", &self.emissive_texture),
        ];
        let toon = self.mtoon.iter().flat_map(|mtoon| mtoon.slots());
        core.into_iter().chain(toon).filter_map(|(name, slot)| Some((name, slot.as_ref()?)))
    }
}

impl Default for Material {
    fn default() -> Self {
        MaterialJson::default().into()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a material")]
struct MaterialJson {
    name: Option<String>,
    pbr_metallic_roughness: Pbr,
    normal_texture: Option<TextureSlot>,
    occlusion_texture: Option<TextureSlot>,
    emissive_texture: Option<TextureSlot>,
    emissive_factor: [f32; 3],
    alpha_mode: AlphaMode,
    alpha_cutoff: Option<f32>,
    double_sided: bool,
    extensions: Extensions,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pbr {
    base_color_factor: Option<[f32; 4]>,
    base_color_texture: Option<TextureSlot>,
    metallic_factor: Option<f32>,
    roughness_factor: Option<f32>,
    metallic_roughness_texture: Option<TextureSlot>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Extensions {
    #[serde(rename = "KHR_materials_unlit")]
    unlit: Option<IgnoredAny>,
    #[serde(rename = "KHR_materials_emissive_strength")]
    strength: Strength,
    #[serde(rename = "VRMC_materials_hdr_emissiveMultiplier")]
    multiplier: Strength,
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    glossy: Option<Glossy>,
    #[serde(rename = "VRMC_materials_mtoon")]
    mtoon: Option<Box<Mtoon>>,
}

#[derive(Default, Deserialize)]
struct Strength {
    #[serde(rename = "emissiveStrength", alias = "emissiveMultiplier")]
    factor: Option<f32>,
}

/// The older shading model. Without this, a file that has no fallback for it would read as white metal.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Glossy {
    diffuse_factor: Option<[f32; 4]>,
    diffuse_texture: Option<TextureSlot>,
    glossiness_factor: Option<f32>,
}

impl From<MaterialJson> for Material {
    fn from(json: MaterialJson) -> Self {
        let Extensions { unlit, strength, multiplier, glossy, mtoon } = json.extensions;
        let mut pbr = json.pbr_metallic_roughness;
        if let Some(glossy) = glossy.filter(|_| pbr.base_color_factor.is_none() && pbr.base_color_texture.is_none()) {
            pbr = Pbr {
                base_color_factor: glossy.diffuse_factor,
                base_color_texture: glossy.diffuse_texture,
                metallic_factor: Some(0.),
                roughness_factor: Some(1. - glossy.glossiness_factor.unwrap_or(1.)),
                metallic_roughness_texture: None,
            };
        }
        let strength = strength.factor.or(multiplier.factor).unwrap_or(1.);
        Self {
            name: json.name,
            base_color: pbr.base_color_factor.unwrap_or([1.; 4]),
            base_color_texture: pbr.base_color_texture,
            metallic: pbr.metallic_factor.unwrap_or(1.),
            roughness: pbr.roughness_factor.unwrap_or(1.),
            metallic_roughness_texture: pbr.metallic_roughness_texture,
            normal_texture: json.normal_texture,
            occlusion_texture: json.occlusion_texture,
            emissive: json.emissive_factor.map(|channel| channel * strength),
            emissive_texture: json.emissive_texture,
            alpha_mode: json.alpha_mode,
            alpha_cutoff: json.alpha_cutoff.unwrap_or(0.5),
            double_sided: json.double_sided,
            unlit: unlit.is_some(),
            mtoon,
        }
    }
}
