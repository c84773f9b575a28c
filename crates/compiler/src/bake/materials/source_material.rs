//! One material, read into what an atlas can hold and what it cannot.

use glam::{Affine2, UVec2, Vec2};
use marquetry_layout::Size;
use marquetry_pixels::srgb;
use serde_json::Value;

use super::{
    pass::Pass,
    slots::{ChannelFactor, LEGACY, MTOON, MaterialSlot, SLOTS, Shader, SlotEncoding},
    state::{self, EMISSIVE_STRENGTH, State},
    textures::{FileTextures, SourceTexture, Textures},
};
use crate::bake::{
    json::{at, each, index, number},
    reasons::Obstacle,
};

/// Emissions share an eight-bit image only if their brightness differs by at most this factor.
const EMISSION_RANGE: f32 = 8.0;

/// The shader names by which VRM 0.x exporters say that the glTF material is the one to draw.
const GLTF_SHADERS: [&str; 3] = ["VRM_USE_GLTFSHADER", "Standard", "UniGLTF/UniUnlit"];

/// One channel's value is `offset + factor * (texel - pivot)`, in linear light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::bake) struct ChannelValue {
    pub(in crate::bake) offset: f32,
    pub(in crate::bake) factor: f32,
    /// The texel, where the slot has no texture.
    pub(in crate::bake) flat: f32,
}

/// What a material has in one slot.
#[derive(Clone, Copy)]
pub(in crate::bake) struct SlotBinding {
    pub(in crate::bake) slot: &'static MaterialSlot,
    /// `None` if the slot has no texture, or one of a single colour.
    pub(in crate::bake) texture: Option<SourceTexture>,
    pub(in crate::bake) levels: [Option<ChannelValue>; 4],
}

/// How a vertex finds its texel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::bake) struct Mapping {
    pub(in crate::bake) set: usize,
    pub(in crate::bake) transform: Affine2,
}

pub(in crate::bake) struct SourceMaterial {
    pub(in crate::bake) name: String,
    /// With its entry of VRM 0.x's `materialProperties` under [`LEGACY`].
    pub(in crate::bake) json: Value,
    pub(in crate::bake) shader: Shader,
    pub(in crate::bake) pass: Pass,
    pub(in crate::bake) state: State,
    pub(in crate::bake) bindings: Vec<SlotBinding>,
    pub(in crate::bake) mapping: Mapping,
    /// Why it can go in no atlas.
    pub(in crate::bake) obstacle: Option<Obstacle>,
    /// Whether any slot, known or not, has a texture on UV set 1.
    pub(in crate::bake) reads_second_uvs: bool,
    /// The texture of every slot and which of its channels are sRGB, even if the material can go in no atlas.
    pub(in crate::bake) slot_textures: Vec<(SourceTexture, [bool; 4])>,
    is_directed: bool,
}

impl SourceMaterial {
    pub(in crate::bake) fn read(name: String, json: Value, textures: &FileTextures) -> Self {
        let known_shader = shader_of(&json);
        let shader = known_shader.clone().unwrap_or(Shader::Pbr);
        let (pass, state) = (Pass::of(&json, shader), State::whole(&json, textures));
        let mut material = Self {
            name,
            reads_second_uvs: names_uv_set(&json, 1),
            json,
            shader,
            pass,
            state,
            bindings: Vec::new(),
            mapping: Mapping::default(),
            obstacle: None,
            slot_textures: Vec::new(),
            is_directed: false,
        };
        material.obstacle = known_shader.and_then(|_| material.read_slots(textures)).err();
        let is_directed = |slot: &'static MaterialSlot| {
            let texture = material.binding(slot, textures).texture;
            let is_flat =
                material.bindings.iter().any(|binding| binding.slot.name == slot.name && binding.texture.is_none());
            slot.encoding == SlotEncoding::Anisotropy || slot.encoding.is_directed() && texture.is_some() && !is_flat
        };
        material.is_directed = SLOTS.iter().filter(|slot| material.reads(slot)).any(is_directed);
        let textured = SLOTS.iter().filter_map(|slot| Some((material.binding(slot, textures).texture?, slot.encoding)));
        material.slot_textures =
            textured.map(|(texture, encoding)| (texture, [0, 1, 2, 3].map(|at| encoding.is_srgb(at)))).collect();
        material
    }

    fn read_slots(&mut self, textures: &FileTextures) -> Result<(), Obstacle> {
        if let Some(extension) = state::unknown_extension(&self.json) {
            return Err(Obstacle::UnknownExtension(extension.into()));
        }
        let speeds =
            ["uvAnimationScrollXSpeedFactor", "uvAnimationScrollYSpeedFactor", "uvAnimationRotationSpeedFactor"];
        let speeds = speeds.map(|speed| &at(&self.json, MTOON)[speed]);
        let floats = at(&self.json, "/legacy/floatProperties");
        let legacy_speeds = ["_UvAnimScrollX", "_UvAnimScrollY", "_UvAnimRotation"].map(|speed| &floats[speed]);
        if speeds.into_iter().chain(legacy_speeds).flat_map(number).any(|speed| speed != 0.0) {
            return Err(Obstacle::AnimatedUvs);
        }

        let slots = SLOTS.iter().filter(|slot| self.reads(slot));
        let mut bindings: Vec<SlotBinding> = slots.map(|slot| self.binding(slot, textures)).collect();
        textures.prefetch(&bindings.iter().flat_map(|binding| binding.texture).collect::<Vec<_>>());
        for binding in &mut bindings {
            binding.drop_needless_texture(textures)?;
        }
        let textured = bindings.iter().filter(|binding| binding.texture.is_some());
        let mappings: Vec<Mapping> = textured.map(|binding| self.mapping_of(binding.slot)).collect();
        if mappings.windows(2).any(|pair| pair[0] != pair[1]) {
            return Err(Obstacle::MixedUvs);
        }
        self.mapping = mappings.first().copied().unwrap_or_default();

        self.state = State::beside_slots(&self.json, self.shader, textures);
        if self.pass.queue != Pass::default_queue(self.pass.blends, self.pass.has_alpha) {
            self.state.insert("render queue", self.pass.queue);
        }
        let emission = bindings
            .iter()
            .filter(|binding| binding.slot.name == "emission")
            .flat_map(|binding| binding.levels)
            .flatten();
        let brightest = emission.map(|level| level.factor).fold(0.0, f32::max);
        if brightest > EMISSION_RANGE {
            let mut powers = std::iter::successors(Some(EMISSION_RANGE), |power| Some(power * EMISSION_RANGE));
            self.state.insert("emission's brightness", powers.find(|&power| power >= brightest).unwrap_or(brightest));
        }
        // Renderers leave whatever transmits out of the picture that shows through glass.
        let mut transmission = bindings
            .iter()
            .filter(|binding| binding.slot.name == "transmission")
            .flat_map(|binding| binding.levels)
            .flatten();
        if transmission.any(|level| level.factor == 0.0) {
            self.state.insert("transmissionFactor", 0);
        }
        self.bindings = bindings;
        Ok(())
    }

    fn reads(&self, slot: &MaterialSlot) -> bool {
        slot.shaders.contains(&self.shader)
            && (!slot.owner.starts_with("/extensions") || at(&self.json, slot.owner).is_object())
            && (slot.name != "outline" || state::has_outline(&self.json))
    }

    fn binding(&self, slot: &'static MaterialSlot, textures: &FileTextures) -> SlotBinding {
        let get = |key: &str| at(&self.json, &slot.pointer(key));
        let texture = index(get(slot.texture)).or(index(&get(slot.texture)["index"])).and_then(|t| textures.get(t));
        let strength = number(&at(&self.json, EMISSIVE_STRENGTH)["emissiveStrength"]);
        let strength = strength.filter(|_| slot.texture == "emissiveTexture").unwrap_or(1.0);
        let level = |channel: usize| {
            let factor = match slot.factors[channel] {
                ChannelFactor::Unread => return None,
                _ if channel == 3 && slot.holds_opacity() && !self.pass.has_alpha => return None,
                ChannelFactor::Plain => 1.0,
                ChannelFactor::Scalar(..)
                    if texture.is_none() && slot.encoding.absent(channel) == slot.encoding.pivot(channel) =>
                {
                    0.0
                }
                ChannelFactor::Scalar(key, default) => number(get(key)).unwrap_or(default),
                ChannelFactor::Vector(key, default) => number(&get(key)[channel]).unwrap_or(default),
            };
            let factor =
                if slot.owner == LEGACY && slot.encoding.is_srgb(channel) { srgb::to_linear(factor) } else { factor };
            let offset =
                if let SlotEncoding::Shift(key) = slot.encoding { number(get(key)).unwrap_or(0.0) } else { 0.0 };
            Some(ChannelValue { offset, factor: factor * strength, flat: slot.encoding.absent(channel) })
        };
        SlotBinding { slot, texture, levels: [0, 1, 2, 3].map(level) }
    }

    fn mapping_of(&self, slot: &MaterialSlot) -> Mapping {
        let pair = |values: &Value, first: usize, default: f32| {
            Vec2::from([first, first + 1].map(|element| number(&values[element]).unwrap_or(default)))
        };
        if slot.owner == LEGACY {
            let values = at(&self.json, "/legacy/vectorProperties/_MainTex");
            let (offset, scale) = (pair(values, 0, 0.0), pair(values, 2, 1.0));
            // Unity's V points up.
            let offset = Vec2::new(offset.x, 1.0 - offset.y - scale.y);
            return Mapping { set: 0, transform: Affine2::from_scale_angle_translation(scale, 0.0, offset) };
        }
        let info = at(&self.json, &slot.pointer(slot.texture));
        let values = at(info, "/extensions/KHR_texture_transform");
        let (offset, scale) = (pair(&values["offset"], 0, 0.0), pair(&values["scale"], 0, 1.0));
        Mapping {
            set: index(&values["texCoord"]).or(index(&info["texCoord"])).unwrap_or(0),
            transform: Affine2::from_scale_angle_translation(
                scale,
                -number(&values["rotation"]).unwrap_or(0.0),
                offset,
            ),
        }
    }

    pub(in crate::bake) fn textures(&self) -> impl Iterator<Item = SourceTexture> {
        self.bindings.iter().flat_map(|binding| binding.texture)
    }

    /// The most texels that any of its textures has along each axis.
    pub(in crate::bake) fn resolution(&self, textures: &Textures) -> Option<UVec2> {
        let images = self.textures().flat_map(|texture| textures.decoded(texture));
        images.map(|decoded| UVec2::new(decoded.image.width(), decoded.image.height())).reduce(UVec2::max)
    }

    /// Whether any of its textures was stored with loss.
    pub(in crate::bake) fn is_lossy(&self, textures: &Textures) -> bool {
        self.textures().flat_map(|texture| textures.decoded(texture)).any(|decoded| decoded.lossy.is_some())
    }

    /// Whether it is known to have no texture that shows.
    pub(in crate::bake) fn is_flat(&self) -> bool {
        !self.bindings.is_empty() && self.textures().next().is_none()
    }

    /// Whether it may name something of its file beside its slots' textures, as a matcap or an unknown extension does.
    pub(in crate::bake) fn depends_on_its_file(&self) -> bool {
        self.shader == Shader::MToon || state::unknown_extension(&self.json).is_some()
    }

    /// Lets it merge only with materials of the same model of a kit.
    pub(in crate::bake) fn keep_to_model(&mut self, name: &str) {
        self.state.insert("the model that it has to stay in", name);
    }

    /// Whether its picture depends on the tangents.
    pub(in crate::bake) fn is_directed(&self) -> bool {
        self.is_directed
    }

    /// Its textures, factors and UV mapping as text. Materials that agree in this and in their state are twins.
    pub(in crate::bake) fn contents(&self) -> String {
        let bindings: Vec<_> = self.bindings.iter().map(|binding| (binding.texture, binding.levels)).collect();
        format!("{bindings:?} {:?}", self.mapping)
    }
}

impl SlotBinding {
    fn drop_needless_texture(&mut self, textures: &Textures) -> Result<(), Obstacle> {
        let Some(texture) = self.texture else { return Ok(()) };
        let decoded = textures.decoded(texture).map_err(|cause| Obstacle::Undecodable(cause.clone()))?;
        let is_unseen = self.levels.iter().flatten().all(|level| level.factor == 0.0);
        let Some(pixel) = decoded.flat.or(is_unseen.then_some([255; 4])) else {
            let size = Size::new(decoded.image.width(), decoded.image.height());
            return if texture.filter.has_mips() && is_thin(size) { Err(Obstacle::ThinTexture(size)) } else { Ok(()) };
        };
        self.texture = None;
        for (channel, level) in self.levels.iter_mut().enumerate() {
            let Some(level) = level else { continue };
            let texel = f32::from(pixel[channel]) / 255.0;
            let texel = if self.slot.encoding.is_srgb(channel) { srgb::to_linear(texel) } else { texel };
            match (self.slot.encoding, self.slot.factors[channel]) {
                (SlotEncoding::Color | SlotEncoding::Mask, ChannelFactor::Scalar(..) | ChannelFactor::Vector(..)) => {
                    level.factor *= texel
                }
                _ => level.flat = texel,
            }
        }
        Ok(())
    }
}

fn names_uv_set(json: &Value, set: usize) -> bool {
    index(&json["texCoord"]) == Some(set) || each(json).any(|entry| names_uv_set(entry, set))
}

/// The mip levels of a long strip of a few rows drop rows as they halve (7, 3, 1), which no part of an atlas does.
fn is_thin(Size { width, height }: Size) -> bool {
    let (short, long) = (width.min(height), width.max(height));
    short < 32 && !short.is_power_of_two() && long >= 4 * short
}

fn shader_of(material: &Value) -> Result<Shader, Obstacle> {
    match material["legacy"]["shader"].as_str() {
        Some("VRM/MToon") => Ok(Shader::LegacyMToon),
        Some(name) if name.starts_with("VRM/Unlit") => Ok(Shader::LegacyUnlit),
        Some(name) if !GLTF_SHADERS.contains(&name) => Err(Obstacle::UnknownShader(name.into())),
        _ if at(material, MTOON).is_object() => Ok(Shader::MToon),
        _ if at(material, "/extensions/KHR_materials_unlit").is_object() => Ok(Shader::Unlit),
        _ => Ok(Shader::Pbr),
    }
}
