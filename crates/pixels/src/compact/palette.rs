//! Chooses 256 colours for a page. Clear stays clear and opaque stays opaque, and bled colour keeps some entries.

use std::collections::BTreeMap;

use crate::{Image, Rgba, premultiplied};

const ENTRIES: usize = 256;
/// Bled colour shows only in the fringe that filtering draws, so a rough match does.
const BLED_ENTRIES: usize = 16;

pub(super) struct Indexed {
    pub(super) palette: Vec<Rgba>,
    pub(super) indices: Vec<u8>,
}

impl Indexed {
    pub(super) fn of(image: &Image, is_premultiplied: bool, dither: bool) -> Result<Self, quantizr::Error> {
        let (visible, clear): (Vec<Rgba>, Vec<Rgba>) = image.pixels().iter().partition(|pixel| pixel[3] > 0);
        let shown = match Self::exact(&visible, ENTRIES - clear.len().min(1)) {
            Some(exact) => exact,
            None => {
                let reserved = Self::exact(&clear, BLED_ENTRIES).map_or(BLED_ENTRIES, |few| few.palette.len());
                Self::of_visible(image, ENTRIES - reserved, is_premultiplied, dither)?
            }
        };
        let room = ENTRIES - shown.palette.len();
        let hidden = Self::exact(&clear, room).map_or_else(|| Self::of_clear(&clear, room), Ok)?;

        let offset = shown.palette.len() as u8;
        let (mut shown_indices, mut hidden_indices) =
            (shown.indices.into_iter(), hidden.indices.into_iter().map(|index| offset + index));
        let next = |pixel: &Rgba| if pixel[3] > 0 { shown_indices.next() } else { hidden_indices.next() };
        let indices = image.pixels().iter().filter_map(next).collect();
        Ok(Self { palette: [shown.palette, hidden.palette].concat(), indices })
    }

    /// If the pixels have at most so many colours.
    pub(super) fn exact(pixels: &[Rgba], most: usize) -> Option<Self> {
        let (mut palette, mut indices, mut known) = (Vec::new(), Vec::new(), BTreeMap::new());
        for run in pixels.chunk_by(|a, b| a == b) {
            let index = *known.entry(run[0]).or_insert_with(|| {
                palette.push(run[0]);
                palette.len() - 1
            });
            if index >= most {
                return None;
            }
            indices.resize(indices.len() + run.len(), index as u8);
        }
        Some(Self { palette, indices })
    }

    /// Colours are compared as they are seen, which is premultiplied. The indices are those of the visible pixels.
    fn of_visible(image: &Image, most: usize, is_premultiplied: bool, dither: bool) -> Result<Self, quantizr::Error> {
        let seen = |&pixel: &Rgba| if is_premultiplied { pixel } else { premultiplied(pixel) };
        let visible: Vec<Rgba> = image.pixels().iter().filter(|pixel| pixel[3] > 0).map(seen).collect();
        let (Self { palette, mut indices }, mut quantizer) = Self::quantized(&visible, most)?;
        let mut colors = Image::from_fn(palette.len() as u32, 1, |x, _| palette[x as usize]);
        for (_, &index) in visible.iter().zip(&indices).filter(|(pixel, _)| pixel[3] == u8::MAX) {
            colors.pixels_mut()[usize::from(index)][3] = u8::MAX;
        }
        if dither {
            // A colour of the palette stands in for what is clear, so that no error spreads from there.
            let whole: Vec<Rgba> =
                image.pixels().iter().map(|pixel| if pixel[3] > 0 { seen(pixel) } else { palette[0] }).collect();
            let (mut dithered, [width, height]) = (vec![0; whole.len()], [image.width(), image.height()]);
            quantizer.set_dithering_level(1.0)?;
            let whole = quantizr::Image::new(whole.as_flattened(), width as usize, height as usize)?;
            quantizer.remap_image(&whole, &mut dithered)?;
            let dithered = image.pixels().iter().zip(dithered).filter(|(pixel, _)| pixel[3] > 0);
            for (index, (pixel, dithered)) in indices.iter_mut().zip(dithered) {
                if pixel[3] < u8::MAX || colors.pixels()[usize::from(dithered)][3] == u8::MAX {
                    *index = dithered;
                }
            }
        }
        if !is_premultiplied {
            colors.unpremultiply();
        }
        Ok(Self { palette: colors.pixels().to_vec(), indices })
    }

    fn of_clear(pixels: &[Rgba], most: usize) -> Result<Self, quantizr::Error> {
        if most == 1 {
            return Ok(Self { palette: vec![crate::CLEAR], indices: vec![0; pixels.len()] });
        }
        // The quantizer would drop the colour of what is clear.
        let opaque: Vec<Rgba> = pixels.iter().map(|&[r, g, b, _]| [r, g, b, u8::MAX]).collect();
        let (mut indexed, _) = Self::quantized(&opaque, most)?;
        indexed.palette.iter_mut().for_each(|color| color[3] = 0);
        Ok(indexed)
    }

    /// The nearest of the chosen colours for each pixel, and the quantizer that chose them.
    fn quantized(pixels: &[Rgba], most: usize) -> Result<(Self, quantizr::QuantizeResult), quantizr::Error> {
        let row = quantizr::Image::new(pixels.as_flattened(), pixels.len(), 1)?;
        let mut options = quantizr::Options::default();
        options.set_max_colors(most as i32)?;
        let mut result = quantizr::QuantizeResult::quantize(&row, &options);
        result.set_dithering_level(0.0)?;
        let mut indices = vec![0; pixels.len()];
        result.remap_image(&row, &mut indices)?;
        let palette = result.get_palette();
        let palette = palette.entries[..palette.count as usize].iter().map(|c| [c.r, c.g, c.b, c.a]).collect();
        Ok((Self { palette, indices }, result))
    }
}
