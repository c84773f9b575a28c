//! What an atlas would cost, without laying it out or painting it.

use std::collections::{BTreeSet, HashMap};

use glam::UVec2;

use super::{
    chart_layout::{ChartLayout, LARGEST_CELL},
    demand::Demand,
    images::{self, DOUBLE},
};
use crate::{
    bake::{
        materials::{DecodedImage, SourceTexture},
        reasons::{Refusal, Waste},
        source::SourceModel,
    },
    model::Digest,
};

/// *Filler* is what an image holds for the members that lack its slot. It may be this many times what the image holds
/// for the others, or else this share of the source's texels, or else this many texels.
const FILLER_RATIO: f64 = 2.0;
const FILLER_SHARE: f64 = 0.05;
const FREE_FILLER: f64 = 65_536.0;

/// The size of some images.
#[derive(Clone, Copy, Default)]
pub(in crate::bake) struct Estimate {
    pub(in crate::bake) texels: f64,
    pub(in crate::bake) bytes: f64,
}

impl Estimate {
    /// This with `times` of the other added.
    pub(in crate::bake) fn plus(self, other: Self, times: f64) -> Self {
        Self { texels: self.texels + times * other.texels, bytes: self.bytes + times * other.bytes }
    }

    fn of(decoded: &DecodedImage) -> Self {
        Self { texels: decoded.image.pixels().len() as f64, bytes: decoded.bytes as f64 }
    }
}

/// Each list is by member.
pub(in crate::bake) struct Estimator<'a> {
    source: &'a SourceModel<'a>,
    densities: Vec<Option<UVec2>>,
    /// The texels of its charts, with the narrowest gutters.
    areas: Vec<f64>,
    looks: Vec<Digest>,
    /// Its share of the source's images.
    shares: Vec<Estimate>,
    /// The filler that any image may have, in texels.
    most_filler: f64,
}

impl<'a> Estimator<'a> {
    pub(in crate::bake) fn new(source: &'a SourceModel<'a>) -> Self {
        let members = || 0..source.members.len();
        let images = |member: usize| -> HashMap<usize, Estimate> {
            let decoded =
                |texture: SourceTexture| Some((texture.image, Estimate::of(source.textures.decoded(texture).ok()?)));
            source.material_of(member).textures().flat_map(decoded).collect()
        };
        let mut users: HashMap<usize, f64> = HashMap::new();
        members().flat_map(images).for_each(|(image, _)| *users.entry(image).or_default() += 1.0);
        let share = |member: usize| {
            let mut images: Vec<_> = images(member).into_iter().collect();
            images.sort_by_key(|(image, _)| *image);
            images.into_iter().fold(Estimate::default(), |sum, (image, size)| sum.plus(size, users[&image].recip()))
        };
        let measured = members().map(|member| Demand::of(source, member));
        let (looks, (densities, areas)) =
            measured.map(|demand| (demand.look, ChartLayout::tightest(demand, source.settings))).unzip();
        let shares: Vec<Estimate> = members().map(share).collect();
        let most_filler = match source.settings.max_growth < DOUBLE {
            true => FREE_FILLER.max(FILLER_SHARE * shares.iter().map(|share| share.texels).sum::<f64>()),
            false => f64::INFINITY,
        };
        Self { source, densities, areas, looks, shares, most_filler }
    }

    /// The images of an atlas of these members. The real atlas has at least as many texels.
    pub(in crate::bake) fn atlas(&self, members: &[usize]) -> Result<(Estimate, Waste), Refusal> {
        let densities: Vec<_> = members.iter().map(|&member| self.densities[member]).collect();
        let images = images::images(self.source, members, &densities, LARGEST_CELL)?;
        // Members with one look share their texels, so only the largest of them is sure to count.
        let mut largest: HashMap<Digest, usize> = HashMap::new();
        for &member in members {
            let known = largest.entry(self.looks[member]).or_insert(member);
            *known = if self.areas[member] > self.areas[*known] { member } else { *known };
        }
        let mut sum = Estimate::default();
        for image in &images {
            let (mut textured, mut filler) = (0.0, 0.0);
            for (place, &member) in
                members.iter().enumerate().filter(|&(_, &member)| largest[&self.looks[member]] == member)
            {
                let texels = self.areas[member] / f64::from(image.reduction).powi(2);
                let mut seen = BTreeSet::new();
                let sources = image.sources_of(place).filter(|texture| seen.insert(texture.image));
                let sizes = sources.flat_map(|texture| self.source.textures.decoded(texture)).map(Estimate::of);
                sum.texels += texels;
                sum.bytes += texels * sizes.map(|size| size.bytes / size.texels).sum::<f64>();
                *(if seen.is_empty() { &mut filler } else { &mut textured }) += texels;
            }
            if textured > 0.0 && filler > self.most_filler.max(FILLER_RATIO * textured) {
                return Err(Refusal::RareSlot);
            }
        }
        // An atlas that `--max-size` scales down may come out well under that size.
        let area: f64 = members.iter().map(|&member| self.areas[member]).sum();
        let shrinks_to = self.source.settings.max_size.filter(|_| !self.source.settings.split);
        let fitting = shrinks_to.map_or(1.0, |page| (page.area() as f64 / 4.0 / area).min(1.0));
        Ok((Estimate::default().plus(sum, fitting), images::waste(&images, &densities)))
    }

    /// How much an atlas of these members adds to the model, which is less than 0 if it saves.
    pub(in crate::bake) fn growth(&self, members: &[usize]) -> Result<Estimate, Refusal> {
        if members.len() == 1 {
            return Ok(Estimate::default());
        }
        Ok(members.iter().fold(self.atlas(members)?.0, |sum, &member| sum.plus(self.shares[member], -1.0)))
    }
}
