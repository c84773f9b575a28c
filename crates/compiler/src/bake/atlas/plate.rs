//! What each image of an atlas is to hold. Slots that read different channels, or the same texels, share one.

use glam::UVec2;

use super::sheet::Sheet;
use crate::bake::materials::{Fill, Filter, Law, Level, Look, Shared, Texture, Textures};

/// A member's texel in one channel is `base + gain * source`, in linear light.
#[derive(Clone, Copy)]
pub(super) struct Ink {
    pub(super) source: Option<Texture>,
    pub(super) base: f32,
    pub(super) gain: f32,
}

impl Ink {
    fn new(fill: &Fill, channel: usize, shared: Level) -> Self {
        let (own, pivot) = (fill.levels[channel].unwrap_or_default(), fill.slot.law.pivot(channel));
        if shared.factor == 0.0 {
            return Self { source: None, base: shared.flat, gain: 0.0 };
        }
        let gain = own.factor / shared.factor;
        let base = (own.offset - shared.offset) / shared.factor + pivot * (1.0 - gain);
        match fill.texture {
            Some(_) if gain != 0.0 => Self { source: fill.texture, base, gain },
            _ => Self { source: None, base: base + gain * own.flat, gain: 0.0 },
        }
    }
}

/// Equal as far as eight bits tell.
impl PartialEq for Ink {
    fn eq(&self, other: &Self) -> bool {
        let near = |a: f32, b: f32| (a - b).abs() <= 0.005 * a.abs().max(b.abs());
        self.source == other.source && near(self.base, other.base) && near(self.gain, other.gain)
    }
}

pub(super) struct Plate {
    pub(super) name: String,
    pub(super) law: Law,
    pub(super) filter: Filter,
    /// How many of the sheet's texels one of its own spans, since a slot needs no more than its sources have.
    pub(super) reduction: u32,
    /// For each channel in use, an ink for each member.
    pub(super) inks: [Option<Vec<Ink>>; 4],
}

impl Plate {
    /// None if the shared factors say it all.
    pub(super) fn new(
        looks: &[&Look],
        fill: usize,
        shared: &Shared,
        sheet: &Sheet,
        textures: &Textures,
    ) -> Option<Self> {
        let fills = || looks.iter().map(|look| &look.fills[fill]);
        let inks = [0, 1, 2, 3].map(|channel| {
            shared.levels[channel].map(|level| fills().map(|fill| Ink::new(fill, channel, level)).collect::<Vec<_>>())
        });
        let law = shared.slot.law;
        let is_needed = |(channel, inks): (usize, &Option<Vec<Ink>>)| {
            inks.iter().flatten().any(|ink| ink.source.is_some() || (ink.base - law.absent(channel)).abs() > 0.003)
        };
        if !inks.iter().enumerate().any(is_needed) {
            return None;
        }

        let spare = |(fill, density): (&Fill, &Option<UVec2>)| {
            let image = &textures.picture(fill.texture?).ok()?.image;
            Some(((*density)? / UVec2::new(image.width(), image.height())).min_element().max(1))
        };
        // A bare palette keeps its cells whole, so that an engine may compress it.
        let most = if sheet.densities.iter().any(Option::is_some) { sheet.cell } else { 1 };
        let reduction = 1 << fills().zip(&sheet.densities).flat_map(spare).fold(most, u32::min).ilog2();
        let filter = fills().find_map(|fill| fill.texture).map_or(Filter::SMOOTH, |texture| texture.filter);
        Some(Self { name: shared.slot.name.into(), law, filter, reduction, inks })
    }

    /// Takes the other's channels, if it can hold them at no cost.
    pub(super) fn absorb(&mut self, other: &Self) -> bool {
        let is_flat = |plate: &Self| plate.sources().next().is_none();
        let agree = |(a, b): (&Option<Vec<Ink>>, &Option<Vec<Ink>>)| a.is_none() || b.is_none() || a == b;
        let can = self.law.is_srgb(0) == other.law.is_srgb(0)
            && self.law.is_directed() == other.law.is_directed()
            && (self.filter == other.filter || is_flat(other))
            && self.inks.iter().zip(&other.inks).all(agree);
        if can {
            self.inks.iter_mut().zip(&other.inks).for_each(|(own, other)| *own = own.take().or_else(|| other.clone()));
            self.reduction = self.reduction.min(other.reduction);
            self.name = format!("{}, {}", self.name, other.name);
        }
        can
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = Texture> {
        self.inks.iter().flatten().flatten().flat_map(|ink| ink.source)
    }
}
