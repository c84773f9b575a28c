//! Painting an image of an atlas. A gutter holds what the source's sampler reads there, so filtering gives the
//! same result as before.

use std::{array, borrow::Cow};

use glam::{IVec2, UVec2};
use marquetry_pixels::{Image, Rect, Rgba};
use rayon::prelude::*;

use super::{
    chart_layout::ChartLayout,
    charts::Chart,
    images::{AtlasImage, ChannelSource},
    resize::{ChannelWriter, PatchRegion},
};
use crate::bake::materials::Textures;

pub(super) fn paint(image: &AtlasImage, layout: &ChartLayout, textures: &Textures) -> Image {
    let cell = layout.cell / image.reduction;
    let patches: Vec<Image> = layout
        .charts
        .par_iter()
        .map(|(chart, place)| place.orientation.image(Cow::Owned(patch(image, layout, chart, textures))).into_owned())
        .collect();
    let size = layout.size / image.reduction;
    let mut page = Image::new(size.x, size.y);
    // The gaps between charts bleed into the deepest mip levels, where the mean colour shows least.
    page.pixels_mut().fill(mean(&patches));
    let across = layout.size.x / layout.cell;
    for (owner, at) in owners(layout).into_iter().zip(0..) {
        let Some(chart) = owner else { continue };
        let [on_page, corner] = [UVec2::new(at % across, at / across), layout.charts[chart].1.at].map(|it| it * cell);
        let within = on_page - corner;
        page.copy_from(on_page.x, on_page.y, &patches[chart], Rect::new(within.x, within.y, cell, cell));
    }
    page
}

/// For each cell of the page, the chart that paints it. Boxes overlap, and a cell that lies in no outline goes to a
/// chart whose outline it touches, or else whose box it is in: the source goes on there in the deeper mip levels.
fn owners(layout: &ChartLayout) -> Vec<Option<usize>> {
    let page = layout.size / layout.cell;
    let mut claims: Vec<Option<(u8, usize)>> = vec![None; page.element_product() as usize];
    for (number, (Chart { outline, .. }, place)) in layout.charts.iter().enumerate() {
        let size = outline.size();
        for within in (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))) {
            let cell = outline.bounds.min + within;
            let touches = || (0..9).any(|at| outline.contains(cell + IVec2::new(at % 3 - 1, at / 3 - 1)));
            let strength = if outline.contains(cell) { 2 } else { u8::from(touches()) };
            let at = place.at + IVec2::from(place.orientation.point(within.into(), (size - 1).into())).as_uvec2();
            let claim = &mut claims[(at.y * page.x + at.x) as usize];
            *claim = (*claim).max(Some((strength, number)));
        }
    }
    claims.into_iter().map(|claim| Some(claim?.1)).collect()
}

fn mean(patches: &[Image]) -> Rgba {
    let samples = || patches.iter().flat_map(|patch| patch.pixels().iter().step_by(61));
    let count = samples().count().max(1);
    array::from_fn(|channel| (samples().map(|pixel| usize::from(pixel[channel])).sum::<usize>() / count) as u8)
}

fn patch(image: &AtlasImage, layout: &ChartLayout, chart: &Chart, textures: &Textures) -> Image {
    let (cells, cell) = (chart.outline.bounds, layout.cell / image.reduction);
    let region = PatchRegion {
        origin: cells.min * cell as i32,
        size: (cells.max - cells.min).as_uvec2() * cell,
        density: layout.densities[chart.member].unwrap_or(UVec2::ONE).as_dvec2() / f64::from(image.reduction),
    };
    let mut patch = Image::new(region.size.x, region.size.y);
    for (channel, inputs) in image.inputs.iter().enumerate() {
        let input =
            inputs.as_ref().map_or(ChannelSource { source: None, base: 1.0, gain: 0.0 }, |inputs| inputs[chart.member]);
        let writer = ChannelWriter { input, channel, is_srgb: image.is_srgb[channel] };
        match input.source.and_then(|texture| Some((texture, textures.decoded(texture).ok()?))) {
            Some((texture, decoded)) => {
                writer.resample(&mut patch, &decoded.image, &region, texture.wrap, texture.filter.is_blocky())
            }
            None => {
                let byte = writer.encode(0.0);
                patch.pixels_mut().iter_mut().for_each(|pixel| pixel[channel] = byte);
            }
        }
    }
    patch
}
