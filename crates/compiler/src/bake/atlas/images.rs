//! What each image of an atlas is to hold. Slots that read different channels, or the same texels, share one.

use std::collections::HashMap;

use glam::UVec2;
use marquetry_pixels::JpegSteps;

use super::chart_layout::JPEG_BLOCK;
use crate::{
    bake::{
        materials::{ChannelValue, Filter, MergedSlot, SlotBinding, SourceMaterial, SourceTexture, Textures},
        reasons::{Refusal, Waste},
        source::SourceModel,
    },
    model::Unions,
};

/// A difference that is less than one step of eight bits.
const TOLERANCE: f32 = 0.003;
/// From this `--max-growth` on, slots that shared an image may get one each, and an image may be mostly filler.
pub(super) const DOUBLE: f32 = 2.0;

/// A member's texel in one channel is `base + gain * source`, in linear light.
#[derive(Clone, Copy)]
pub(super) struct ChannelSource {
    pub(super) source: Option<SourceTexture>,
    pub(super) base: f32,
    pub(super) gain: f32,
}

impl ChannelSource {
    fn new(binding: &SlotBinding, channel: usize, shared: ChannelValue) -> Self {
        let (own, pivot) = (binding.levels[channel].unwrap_or_default(), binding.slot.encoding.pivot(channel));
        if shared.factor == 0.0 {
            return Self { source: None, base: shared.flat, gain: 0.0 };
        }
        let gain = own.factor / shared.factor;
        let base = (own.offset - shared.offset) / shared.factor + pivot * (1.0 - gain);
        match binding.texture {
            Some(_) if gain != 0.0 => Self { source: binding.texture, base, gain },
            _ => Self { source: None, base: base + gain * own.flat, gain: 0.0 },
        }
    }

    /// Whether it gives the same bytes in sRGB as in linear light: a plain copy, black or white.
    fn ignores_encoding(&self) -> bool {
        let is = |value: f32, wanted: f32| (value - wanted).abs() < TOLERANCE / 10.0;
        let plain = if self.source.is_some() { &[[0.0, 1.0]][..] } else { &[[0.0, 0.0], [1.0, 0.0]] };
        plain.iter().any(|&[base, gain]| is(self.base, base) && is(self.gain, gain))
    }

    /// Whether, as an alpha channel, it is 1 everywhere.
    fn is_opaque(&self, textures: &Textures) -> bool {
        let source_is_opaque = |texture| textures.decoded(texture).is_ok_and(|decoded| decoded.is_opaque);
        self.source.is_none_or(source_is_opaque) && self.base + self.gain > 1.0 - TOLERANCE
    }
}

/// Two channel sources are equal if they differ by less than eight bits can show.
impl PartialEq for ChannelSource {
    fn eq(&self, other: &Self) -> bool {
        let near = |a: f32, b: f32| (a - b).abs() <= 0.005 * a.abs().max(b.abs());
        self.source == other.source && near(self.base, other.base) && near(self.gain, other.gain)
    }
}

/// One image of an atlas.
#[derive(Clone)]
pub(super) struct AtlasImage {
    /// The slots that read it, by their number among a material's.
    pub(super) bindings: Vec<usize>,
    /// By channel.
    pub(super) is_srgb: [bool; 4],
    is_directed: bool,
    pub(super) filter: Filter,
    /// The layout's size over this image's. A slot whose sources are coarser than the rest gets a smaller image.
    pub(super) reduction: u32,
    /// For each channel in use, where each member's values come from.
    pub(super) inputs: [Option<Vec<ChannelSource>>; 4],
    /// None for a PNG image.
    pub(super) jpeg: Option<JpegSteps>,
}

/// The images of an atlas of these members, which have these texels from UV 0 to 1.
///
/// Nothing is refused for a lone member that the user has asked to shrink.
pub(super) fn images(
    source: &SourceModel,
    members: &[usize],
    densities: &[Option<UVec2>],
    cell: u32,
) -> Result<Vec<AtlasImage>, Refusal> {
    let materials: Vec<&SourceMaterial> = members.iter().map(|&member| source.material_of(member)).collect();
    let (textures, is_lone) = (&source.textures, matches!(*members, [member] if source.must_shrink(member)));
    let bindings = 0..materials[0].bindings.len();
    let mut sharing = Unions::new(bindings.len());
    for material in &materials {
        let image_of = |binding: usize| material.bindings[binding].texture.map(|texture| texture.image);
        for binding in bindings.clone().filter(|&binding| image_of(binding).is_some()) {
            sharing
                .join(binding, (0..binding).find(|&earlier| image_of(earlier) == image_of(binding)).unwrap_or(binding));
        }
    }

    // Slots that share an image in any member have to share one here. Renderers may decode a shared image in one
    // colour space for all its slots, so parting those that differ in that would change the picture.
    let mut required: Vec<AtlasImage> = Vec::new();
    for image in bindings.flat_map(|binding| AtlasImage::new(&materials, binding, densities, cell, textures)) {
        let root = sharing.root(image.bindings[0]);
        let partner = required.iter_mut().find(|earlier| sharing.root(earlier.bindings[0]) == root);
        match partner.map(|partner| (partner.joined(&image), partner)) {
            Some((Some(joined), partner)) => *partner = joined,
            Some((None, partner)) if !is_lone && partner.is_srgb != image.is_srgb => return Err(Refusal::SplitsImage),
            Some((None, _)) if !is_lone && source.settings.max_growth < DOUBLE => return Err(Refusal::DoublesImage),
            _ => required.push(image),
        }
    }

    // The others share one where that costs nothing.
    let jpeg_steps = |image: &AtlasImage| if source.settings.lossless { Ok(None) } else { image.jpeg_steps(textures) };
    let mut images: Vec<AtlasImage> = Vec::new();
    for mut image in required {
        image.jpeg = if is_lone { jpeg_steps(&image).unwrap_or(None) } else { jpeg_steps(&image)? };
        let join = |earlier: &AtlasImage| {
            let is_alike = earlier.is_srgb == image.is_srgb && earlier.is_directed == image.is_directed;
            let joined = earlier.joined(&image).filter(|_| is_alike)?;
            Some(AtlasImage { jpeg: jpeg_steps(&joined).ok()?, ..joined })
        };
        match images.iter_mut().find_map(|earlier| Some((join(earlier)?, earlier))) {
            Some((joined, earlier)) => *earlier = joined,
            None => images.push(image),
        }
    }
    for image in images.iter_mut().filter(|image| image.jpeg.is_some()) {
        image.reduction = image.reduction.min(cell / JPEG_BLOCK).max(1);
    }
    Ok(images)
}

/// The likeliest reason why these images have more texels than their sources.
pub(super) fn waste(images: &[AtlasImage], densities: &[Option<UVec2>]) -> Waste {
    let (mut waste, mut first_users) = (Waste::Gutters, HashMap::new());
    for image in images.iter().filter(|image| image.sources().next().is_some()) {
        for member in (0..densities.len()).filter(|&member| densities[member].is_some()) {
            match image.sources_of(member).next().map(|texture| *first_users.entry(texture.image).or_insert(member)) {
                None => waste = waste.max(Waste::MissingSlot),
                Some(first_user) if first_user != member => waste = waste.max(Waste::SharedTexture),
                Some(_) => {}
            }
        }
    }
    waste
}

impl AtlasImage {
    /// The image for one slot. `None` if the merged material's factors are enough.
    fn new(
        materials: &[&SourceMaterial],
        binding: usize,
        densities: &[Option<UVec2>],
        cell: u32,
        textures: &Textures,
    ) -> Option<Self> {
        let shared = MergedSlot::of(materials, binding);
        let bindings = || materials.iter().map(|material| &material.bindings[binding]);
        let inputs = [0, 1, 2, 3].map(|channel| {
            shared.levels[channel]
                .map(|level| bindings().map(|binding| ChannelSource::new(binding, channel, level)).collect::<Vec<_>>())
        });
        let encoding = shared.slot.encoding;
        let is_needed = |(channel, inputs): (usize, &Option<Vec<ChannelSource>>)| {
            inputs
                .iter()
                .flatten()
                .any(|input| input.source.is_some() || (input.base - encoding.absent(channel)).abs() > TOLERANCE)
        };
        if !inputs.iter().enumerate().any(is_needed) {
            return None;
        }

        let spare = |(binding, density): (&SlotBinding, &Option<UVec2>)| {
            let image = &textures.decoded(binding.texture?).ok()?.image;
            Some(((*density)? / UVec2::new(image.width(), image.height())).min_element().max(1))
        };
        // An atlas of flat colours only is not reduced, so that GPU compression puts one colour in each block.
        let most = if densities.iter().any(Option::is_some) { cell } else { 1 };
        Some(Self {
            bindings: vec![binding],
            is_srgb: [0, 1, 2, 3].map(|channel| encoding.is_srgb(channel)),
            is_directed: encoding.is_directed(),
            filter: bindings().find_map(|binding| binding.texture).map_or(Filter::SMOOTH, |texture| texture.filter),
            reduction: 1 << bindings().zip(densities).flat_map(spare).fold(most, u32::min).ilog2(),
            inputs,
            jpeg: None,
        })
    }

    /// One image for the slots of both, if they agree wherever they read the same channel.
    fn joined(&self, other: &Self) -> Option<Self> {
        let agree = |channel: usize| match (&self.inputs[channel], &other.inputs[channel]) {
            (Some(own), Some(others)) => {
                own == others
                    && (self.is_srgb[channel] == other.is_srgb[channel]
                        || own.iter().all(ChannelSource::ignores_encoding))
            }
            _ => true,
        };
        if !(0..4).all(agree) || self.filter != other.filter && other.sources().next().is_some() {
            return None;
        }
        let mut joined = self.clone();
        for channel in (0..4).filter(|&channel| self.inputs[channel].is_none() && other.inputs[channel].is_some()) {
            (joined.inputs[channel], joined.is_srgb[channel]) = (other.inputs[channel].clone(), other.is_srgb[channel]);
        }
        joined.reduction = self.reduction.min(other.reduction);
        joined.bindings.extend(&other.bindings);
        Some(joined)
    }

    /// JPEG for lossy sources and PNG for lossless ones. Neither may become the other, and JPEG has no alpha.
    fn jpeg_steps(&self, textures: &Textures) -> Result<Option<JpegSteps>, Refusal> {
        let steps = || self.sources().flat_map(|texture| textures.decoded(texture)).map(|decoded| decoded.lossy);
        let Some(finest) = steps().flatten().reduce(JpegSteps::finest) else { return Ok(None) };
        let is_opaque = self.inputs[3].iter().flatten().all(|input| input.is_opaque(textures));
        if is_opaque && steps().all(|steps| steps.is_some()) { Ok(Some(finest)) } else { Err(Refusal::LossyToPng) }
    }

    fn sources(&self) -> impl Iterator<Item = SourceTexture> {
        self.inputs.iter().flatten().flatten().flat_map(|input| input.source)
    }

    /// The textures that a member, by its place in the atlas, has in this image.
    pub(super) fn sources_of(&self, member: usize) -> impl Iterator<Item = SourceTexture> {
        self.inputs.iter().flatten().flat_map(move |inputs| inputs[member].source)
    }
}
