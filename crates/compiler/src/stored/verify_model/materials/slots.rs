//! What a material's textures and factors mean, as the specifications of glTF, its extensions and MToon give it.

use glam::{DAffine2, DVec2, DVec4};
use marquetry_gltf::Wrap;
use marquetry_pixels::srgb;

/// Where VRM 0.x's entry for a material is put among the material's own settings.
pub(super) const LEGACY: &str = "/materialProperties";

/// How a texel and a factor give a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// Their product, with red, green and blue in sRGB.
    Color,
    /// The same, with the material's alpha.
    BaseColor,
    /// Their product.
    Amount,
    /// The factor scales the distance from white.
    Occlusion,
    /// The factor scales X and Y, which lie along the tangents.
    Normal,
    /// A direction along the tangents, and a strength.
    Anisotropy,
    /// Their product is added to `shadingShiftFactor`.
    Shift,
}

impl Meaning {
    pub(super) fn is_srgb(self) -> bool {
        matches!(self, Self::Color | Self::BaseColor)
    }

    pub(super) fn is_directed(self) -> bool {
        matches!(self, Self::Normal | Self::Anisotropy)
    }

    /// The texel whose value no factor changes.
    fn origin(self) -> DVec4 {
        match self {
            Self::Normal | Self::Anisotropy => DVec4::new(0.5, 0.5, 0.0, 0.0),
            Self::Occlusion => DVec4::ONE,
            _ => DVec4::ZERO,
        }
    }

    /// The texel that a shader takes where there is no texture.
    pub(super) fn blank(self) -> DVec4 {
        match self {
            Self::Normal => DVec4::new(0.5, 0.5, 1.0, 1.0),
            Self::Anisotropy => DVec4::new(1.0, 0.5, 1.0, 1.0),
            Self::Shift => DVec4::ZERO,
            _ => DVec4::ONE,
        }
    }
}

/// The channels of a texture, the key of the factor that they are multiplied by, and its default.
pub(super) type Factor = (&'static str, &'static str, f64);

/// A slot's name, the object that holds its keys, the key of its texture, its meaning, and the channels that it reads.
pub(super) type Definition = (&'static str, &'static str, &'static str, Meaning, &'static [Factor]);

#[rustfmt::skip]
mod tables {
    use super::{Definition, LEGACY, Meaning::*};

    const CORE: &str = "/pbrMetallicRoughness";
    const CLEARCOAT: &str = "/extensions/KHR_materials_clearcoat";
    const SHEEN: &str = "/extensions/KHR_materials_sheen";
    const SPECULAR: &str = "/extensions/KHR_materials_specular";
    const IRIDESCENCE: &str = "/extensions/KHR_materials_iridescence";
    const DIFFUSE_TRANSMISSION: &str = "/extensions/KHR_materials_diffuse_transmission";
    const GLOSSINESS: &str = "/extensions/KHR_materials_pbrSpecularGlossiness";
    const TOON: &str = "/extensions/VRMC_materials_mtoon";

    /// Of every glTF shader.
    pub(crate) const COLORS: &[Definition] = &[
        ("base colour", CORE, "baseColorTexture", BaseColor, &[("rgba", "baseColorFactor", 1.0)]),
        ("diffuse colour", GLOSSINESS, "diffuseTexture", BaseColor, &[("rgba", "diffuseFactor", 1.0)]),
    ];

    /// Of PBR and MToon.
    pub(crate) const LIT: &[Definition] = &[
        ("normal map", "", "normalTexture", Normal, &[("rg", "normalTexture/scale", 1.0), ("b", "", 1.0)]),
        ("emission", "", "emissiveTexture", Color, &[("rgb", "emissiveFactor", 0.0)]),
    ];

    pub(crate) const PBR: &[Definition] = &[
        ("roughness or metalness", CORE, "metallicRoughnessTexture", Amount, &[("g", "roughnessFactor", 1.0), ("b", "metallicFactor", 1.0)]),
        ("occlusion", "", "occlusionTexture", Occlusion, &[("r", "occlusionTexture/strength", 1.0)]),
        ("clearcoat", CLEARCOAT, "clearcoatTexture", Amount, &[("r", "clearcoatFactor", 0.0)]),
        ("clearcoat roughness", CLEARCOAT, "clearcoatRoughnessTexture", Amount, &[("g", "clearcoatRoughnessFactor", 0.0)]),
        ("clearcoat normal map", CLEARCOAT, "clearcoatNormalTexture", Normal, &[("rg", "clearcoatNormalTexture/scale", 1.0), ("b", "", 1.0)]),
        ("sheen colour", SHEEN, "sheenColorTexture", Color, &[("rgb", "sheenColorFactor", 0.0)]),
        ("sheen roughness", SHEEN, "sheenRoughnessTexture", Amount, &[("a", "sheenRoughnessFactor", 0.0)]),
        ("specular strength", SPECULAR, "specularTexture", Amount, &[("a", "specularFactor", 1.0)]),
        ("specular colour", SPECULAR, "specularColorTexture", Color, &[("rgb", "specularColorFactor", 1.0)]),
        ("transmission", "/extensions/KHR_materials_transmission", "transmissionTexture", Amount, &[("r", "transmissionFactor", 0.0)]),
        ("thickness", "/extensions/KHR_materials_volume", "thicknessTexture", Amount, &[("g", "thicknessFactor", 0.0)]),
        ("iridescence", IRIDESCENCE, "iridescenceTexture", Amount, &[("r", "iridescenceFactor", 0.0)]),
        ("iridescence thickness", IRIDESCENCE, "iridescenceThicknessTexture", Amount, &[("g", "", 1.0)]),
        ("anisotropy", "/extensions/KHR_materials_anisotropy", "anisotropyTexture", Anisotropy, &[("rg", "", 1.0), ("b", "anisotropyStrength", 0.0)]),
        ("diffuse transmission", DIFFUSE_TRANSMISSION, "diffuseTransmissionTexture", Amount, &[("a", "diffuseTransmissionFactor", 0.0)]),
        ("diffuse transmission colour", DIFFUSE_TRANSMISSION, "diffuseTransmissionColorTexture", Color, &[("rgb", "diffuseTransmissionColorFactor", 1.0)]),
        ("specular colour or glossiness", GLOSSINESS, "specularGlossinessTexture", Color, &[("rgb", "specularFactor", 1.0), ("a", "glossinessFactor", 1.0)]),
    ];

    pub(crate) const MTOON: &[Definition] = &[
        ("shade colour", TOON, "shadeMultiplyTexture", Color, &[("rgb", "shadeColorFactor", 0.0)]),
        ("shading shift", TOON, "shadingShiftTexture", Shift, &[("r", "shadingShiftTexture/scale", 1.0)]),
        ("outline width", TOON, "outlineWidthMultiplyTexture", Amount, &[("g", "outlineWidthFactor", 0.0)]),
        ("rim mask", TOON, "rimMultiplyTexture", Color, &[("rgb", "", 1.0)]),
        ("UV animation mask", TOON, "uvAnimationMaskTexture", Amount, &[("b", "", 1.0)]),
        ("matcap", TOON, "matcapTexture", Color, &[("rgb", "matcapFactor", 1.0)]),
    ];

    /// Of every shader of VRM 0.x.
    pub(crate) const LEGACY_COLOR: &[Definition] = &[
        ("base colour", LEGACY, "textureProperties/_MainTex", BaseColor, &[("rgba", "vectorProperties/_Color", 1.0)]),
    ];

    pub(crate) const LEGACY_MTOON: &[Definition] = &[
        ("shade colour", LEGACY, "textureProperties/_ShadeTexture", Color, &[("rgb", "vectorProperties/_ShadeColor", 1.0)]),
        ("normal map", LEGACY, "textureProperties/_BumpMap", Normal, &[("rg", "floatProperties/_BumpScale", 1.0), ("b", "", 1.0)]),
        ("emission", LEGACY, "textureProperties/_EmissionMap", Color, &[("rgb", "vectorProperties/_EmissionColor", 0.0)]),
        ("outline width", LEGACY, "textureProperties/_OutlineWidthTexture", Amount, &[("rg", "floatProperties/_OutlineWidth", 0.0)]),
        ("rim mask", LEGACY, "textureProperties/_RimTexture", Color, &[("rgb", "", 1.0)]),
        ("shadow mask", LEGACY, "textureProperties/_ReceiveShadowTexture", Amount, &[("rgba", "", 1.0)]),
        ("shading grade", LEGACY, "textureProperties/_ShadingGradeTexture", Amount, &[("rgba", "", 1.0)]),
        ("UV animation mask", LEGACY, "textureProperties/_UvAnimMaskTexture", Amount, &[("r", "", 1.0)]),
        ("matcap", LEGACY, "textureProperties/_SphereAdd", Color, &[("rgb", "", 1.0)]),
    ];
}
pub(super) use tables::*;

/// What one material has in one slot.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slot {
    pub(super) meaning: Meaning,
    /// 1 for each channel that is read, and 0 for the others.
    pub(super) channels: DVec4,
    /// In linear light.
    pub(super) factor: DVec4,
    pub(super) offset: f64,
    pub(super) lookup: Option<Lookup>,
}

/// How a slot finds its texel.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Lookup {
    pub(super) image: usize,
    pub(super) wrap: [Wrap; 2],
    pub(super) is_nearest: bool,
    /// How it is filtered where it is drawn smaller than it is.
    pub(super) minification: &'static str,
    pub(super) uv_set: usize,
    pub(super) transform: DAffine2,
    /// The image's width and height.
    pub(super) size: DVec2,
}

impl Slot {
    /// What a shader makes of a texel.
    pub(super) fn value(&self, texel: DVec4) -> DVec4 {
        self.factor * (texel - self.meaning.origin()) + self.offset
    }

    /// The bytes, unrounded, that would give a value.
    pub(super) fn levels(&self, value: DVec4) -> DVec4 {
        let texel = (value - self.offset) / self.factor + self.meaning.origin();
        let encode = |linear: f64| f64::from(srgb::from_linear(linear as f32));
        let stored = if self.meaning.is_srgb() { texel.truncate().map(encode).extend(texel.w) } else { texel };
        stored * self.channels * 255.0
    }
}
