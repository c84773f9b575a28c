//! The picture of all layers that the editor stores for other programs.

use crate::channel::StoredPlanes;
use crate::error::Cause;
use crate::header::{ColorMode, Header};
use crate::pixels::Pixels;
use crate::reader::Parsed;

pub(crate) struct MergedImage<'a> {
    pub(crate) data: &'a [u8],
    pub(crate) has_alpha: bool,
    /// What the file says of it. Without *Maximize Compatibility* it is a placeholder, and most other editors do not say.
    pub(crate) is_real: Option<bool>,
    /// 256 reds, then as many greens and blues.
    pub(crate) palette: &'a [u8],
    pub(crate) transparent_index: Option<u16>,
}

impl MergedImage<'_> {
    pub(crate) fn decode(&self, header: &Header) -> Parsed<Pixels> {
        let stored = StoredPlanes { data: self.data, bounds: header.canvas, count: header.channels };
        let planes = stored.decode(header.colors() + usize::from(self.has_alpha), header)?;
        let (colors, alpha) = planes.split_at(header.colors());
        let mut image = Pixels::of_planes(header.canvas, colors, alpha.first().map(Vec::as_slice));
        if header.mode == ColorMode::Indexed {
            let palette = self.palette.get(..768).ok_or(Cause::Damaged("the palette is missing"))?;
            for pixel in image.pixels_mut() {
                let [index, .., alpha] = *pixel;
                let [red, green, blue] = [0, 256, 512].map(|start| palette[start + usize::from(index)]);
                *pixel = [red, green, blue, if self.transparent_index == Some(index.into()) { 0 } else { alpha }];
            }
        } else {
            image.pixels_mut().iter_mut().filter(|pixel| pixel[3] < u8::MAX).for_each(remove_white);
        }
        Ok(image)
    }
}

/// The colours are stored as they look over white.
fn remove_white(pixel: &mut [u8; 4]) {
    let alpha = u32::from(pixel[3]);
    for level in &mut pixel[..3] {
        let own = (u32::from(*level) + alpha).saturating_sub(255);
        *level = (own * 255 + alpha / 2).checked_div(alpha).map_or(0, |level| level.min(255) as u8);
    }
}
