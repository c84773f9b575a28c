//! Resampling a texture, a channel at a time and in linear light.

use std::{array, sync::LazyLock};

use glam::{IVec2, UVec2};
use marquetry_pixels::{Image, Rgba, srgb};
use rayon::prelude::*;

use super::images::ChannelSource;
use crate::bake::materials::Wrap;

/// The size of the table from linear light to sRGB. It is large enough for every sRGB byte to appear in it.
const LINEAR_STEPS: usize = 1 << 15;
static SRGB_BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..=LINEAR_STEPS)
        .map(|step| (srgb::from_linear(step as f32 / LINEAR_STEPS as f32) * 255.0).round() as u8)
        .collect()
});

/// The whole image at another size, so that every UV finds what it found before. `is_srgb` is by channel.
///
/// Unlike a sprite's, a texture's colour is not weighted by its alpha, which may be a mask or mean nothing.
pub(in crate::bake) fn resized(source: &Image, size: UVec2, is_srgb: [bool; 4], is_blocky: bool) -> Image {
    let (mut image, region) =
        (Image::new(size.x, size.y), PatchRegion { origin: IVec2::ZERO, size, density: size.as_dvec2() });
    for (channel, is_srgb) in is_srgb.into_iter().enumerate() {
        let writer = ChannelWriter { input: ChannelSource { source: None, base: 0.0, gain: 1.0 }, channel, is_srgb };
        writer.resample(&mut image, source, &region, [Wrap::Clamp; 2], is_blocky);
    }
    image
}

/// The part of a member's UV space that a patch shows, in the image's texels.
pub(super) struct PatchRegion {
    pub(super) origin: IVec2,
    pub(super) size: UVec2,
    pub(super) density: glam::DVec2,
}

/// A source texel and its weight.
type Tap = (usize, f32);

impl PatchRegion {
    /// For each texel along an axis, the source texels that make it.
    fn taps(&self, axis: usize, length: u32, wrap: Wrap, is_blocky: bool) -> Vec<Vec<Tap>> {
        let step = f64::from(length) / self.density[axis];
        // A box as wide as the larger texel averages when shrinking, and is bilinear filtering when enlarging.
        let reach = if is_blocky && step < 1.0 { 1e-6 } else { step.max(1.0) / 2.0 };
        let taps = |texel: u32| {
            let centre = (f64::from(self.origin[axis]) + f64::from(texel) + 0.5) * step;
            let (start, end) = (centre - reach, centre + reach);
            let weight = |place: i64| ((end.min(place as f64 + 1.0) - start.max(place as f64)) / (end - start)) as f32;
            (start.floor() as i64..end.ceil() as i64).map(|place| (wrap.texel(place, length), weight(place))).collect()
        };
        (0..self.size[axis]).map(taps).collect()
    }
}

/// Paints one channel.
pub(super) struct ChannelWriter {
    pub(super) input: ChannelSource,
    pub(super) channel: usize,
    pub(super) is_srgb: bool,
}

impl ChannelWriter {
    fn decode(&self, byte: usize) -> f32 {
        if self.is_srgb { srgb::LINEAR[byte] } else { byte as f32 / 255.0 }
    }

    pub(super) fn encode(&self, source: f32) -> u8 {
        let value = (self.input.base + self.input.gain * source).clamp(0.0, 1.0);
        if self.is_srgb {
            SRGB_BYTES[(value * LINEAR_STEPS as f32 + 0.5) as usize]
        } else {
            (value * 255.0 + 0.5) as u8
        }
    }

    pub(super) fn resample(
        &self,
        patch: &mut Image,
        source: &Image,
        region: &PatchRegion,
        wrap: [Wrap; 2],
        is_blocky: bool,
    ) {
        let channel = self.channel;
        let columns = region.taps(0, source.width(), wrap[0], is_blocky);
        let rows = region.taps(1, source.height(), wrap[1], is_blocky);
        let linear: [f32; 256] = array::from_fn(|byte| self.decode(byte));
        let lines = patch.pixels_mut().par_chunks_mut(columns.len()).zip(&rows).with_min_len(64);
        if columns.iter().chain(&rows).all(|taps| taps.len() == 1) {
            let (bytes, columns) = (linear.map(|value| self.encode(value)), columns.concat());
            return lines.for_each(|(line, row)| {
                let row = source.row(row[0].0 as u32);
                line.iter_mut()
                    .zip(&columns)
                    .for_each(|(pixel, &(x, _))| pixel[channel] = bytes[usize::from(row[x][channel])]);
            });
        }
        lines.for_each(|(line, row_taps)| {
            let rows: Vec<(&[Rgba], f32)> =
                row_taps.iter().map(|&(y, weight)| (source.row(y as u32), weight)).collect();
            for (pixel, taps) in line.iter_mut().zip(&columns) {
                let across = |row: &[Rgba]| {
                    taps.iter().map(|&(x, weight)| linear[usize::from(row[x][channel])] * weight).sum::<f32>()
                };
                pixel[channel] = self.encode(rows.iter().map(|&(row, weight)| across(row) * weight).sum());
            }
        });
    }
}
