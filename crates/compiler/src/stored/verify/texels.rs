//! Compares the texels that only filtering reads: the ring round a piece, the colour under alpha 0, and mip levels.

use marquetry_atlas::Alpha;
use marquetry_pixels::{CLEAR, Image, Rect, Rgba, premultiplied};

use super::{
    Finding, SpritePart,
    footprint::Footprint,
    pages::MapTexels,
    pixels::{Differences, Expected, levels},
    standard::Standard,
};
use crate::{
    model::{bleeds, map_content, neutral_texel},
    texture::{Encoding, loss},
};

/// How far a clear texel may lie from the visible one whose colour it takes. That is within a block of 4 x 4.
const BLEED_REACH: u32 = 3;

/// `stored` is one map of the piece's page.
pub(super) fn compare(
    footprint: &Footprint,
    stored: &MapTexels,
    expected: &Expected,
    standard: &Standard,
) -> Result<(), Finding> {
    // What the sprite draws has been compared already, and is needed again only to filter it into mip levels.
    let skipped = if stored.levels.len() == 1 || footprint.mips == 0 { footprint.redrawn() } else { Rect::default() };
    let mut level = Level::of(footprint, expected, skipped);
    for (number, texels) in (0..=footprint.mips).zip(&stored.levels) {
        let allowed = match stored.encoding {
            Encoding::Exact if number == 0 => Some(standard.settings.tolerance),
            Encoding::Exact => None,
            _ => standard.lossy_allowance(number.into()),
        };
        let Some(allowed) = allowed else { break };
        if number > 0 {
            level = level.halved(expected.map);
        }
        let part = if number == 0 { SpritePart::Ring } else { SpritePart::MipLevel(number) };
        level.compare(texels, stored.encoding, expected.alpha, allowed).finding(expected.map, part)?;
    }
    match stored.encoding {
        Encoding::Exact => compare_hidden(footprint, &stored.levels[0], expected, standard),
        // An encoder's error under alpha 0 has no useful bound.
        _ => Ok(()),
    }
}

/// What a piece's window should hold at one mip level, with straight alpha.
struct Level {
    image: Image,
    /// For each pixel, whether the piece alone decides it.
    owned: Vec<bool>,
    /// Where the image lies on that level of the page.
    corner: [u32; 2],
}

impl Level {
    /// The level of the page itself, without the texels in `skipped`.
    fn of(footprint: &Footprint, expected: &Expected, skipped: Rect) -> Self {
        let (window, mut owned) = (footprint.window, footprint.owned.clone());
        let mut image = Image::new(window.width, window.height);
        for (y, owned) in (window.y..).zip(owned.chunks_mut(window.width.max(1) as usize)) {
            for ((x, pixel), owned) in (window.x..).zip(image.row_mut(y - window.y)).zip(owned) {
                *owned &= !skipped.contains(x, y);
                if *owned {
                    *pixel = footprint.pixel_at(x, y).map_or(CLEAR, |[x, y]| expected.straight(x, y));
                }
            }
        }
        Self { image, owned, corner: [window.x, window.y] }
    }

    fn halved(&self, map: &str) -> Self {
        let (image, width) = (self.image.halved(map_content(map)), self.image.width() as usize);
        let is_owned = |x: usize, y: usize| x < width && self.owned.get(y * width + x) == Some(&true);
        let pixels = (0..image.height() as usize).flat_map(|y| (0..image.width() as usize).map(move |x| (x, y)));
        let owned = pixels.map(|(x, y)| (0..4).all(|corner| is_owned(2 * x + corner % 2, 2 * y + corner / 2)));
        Self { owned: owned.collect(), image, corner: self.corner.map(|at| at / 2) }
    }

    fn compare(&self, texels: &Image, encoding: Encoding, alpha: Alpha, allowed: u8) -> Differences {
        let (mut found, [left, top]) = (Differences::beyond(allowed), self.corner);
        let is_premultiplied = alpha == Alpha::Premultiplied;
        for (y, owned) in (0..).zip(self.owned.chunks(self.image.width().max(1) as usize)) {
            for ((x, &wanted), _) in (left..).zip(self.image.row(y)).zip(owned).filter(|(_, owned)| **owned) {
                let (texel, wanted) =
                    (texels.pixel(x, top + y), if is_premultiplied { premultiplied(wanted) } else { wanted });
                let off = match encoding {
                    _ if texel == wanted => 0,
                    Encoding::Exact => levels(texel, wanted, alpha),
                    _ => {
                        // The recorded error leaves out the colour under alpha 0.
                        let texel = if texel[3] == 0 { CLEAR } else { texel };
                        loss::misses(texel, wanted, encoding, is_premultiplied).into_iter().fold(0, u8::max)
                    }
                };
                found.record(x, top + y, off);
            }
        }
        found
    }
}

/// With bleeding, a clear texel beside a visible one has the colour of one nearby. Without, it has none.
fn compare_hidden(
    footprint: &Footprint,
    page: &Image,
    expected: &Expected,
    standard: &Standard,
) -> Result<(), Finding> {
    let map = expected.map;
    let bleeds = !standard.settings.no_bleed && bleeds(map) && expected.alpha == Alpha::Straight;
    let near = |x: u32, y: u32, reach: u32| {
        (y.saturating_sub(reach)..=y + reach)
            .flat_map(move |y| (x.saturating_sub(reach)..=x + reach).map(move |x| (x, y)))
    };
    let is_right = |x, y, texel: Rgba| {
        let lends = |(x, y)| matches!(page.pixel(x, y), [r, g, b, 1..=u8::MAX] if texel == [r, g, b, 0]);
        match texel {
            // A normal faces the viewer wherever none was drawn or bled.
            _ if texel == neutral_texel(map) && (!bleeds || texel != CLEAR) => true,
            _ if !bleeds => false,
            _ if !near(x, y, 1).any(|(x, y)| page.pixel(x, y)[3] > 0 && footprint.owns(x, y)) => true,
            _ => near(x, y, BLEED_REACH).any(lends),
        }
    };

    let area = footprint.bled();
    let texels = (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (x, y, page.pixel(x, y))));
    let mut wrong = texels.filter(|&(x, y, texel)| texel[3] == 0 && footprint.owns(x, y) && !is_right(x, y, texel));
    match wrong.next() {
        Some((x, y, _)) => Err(Finding::Bleeding { map: map.into(), count: 1 + wrong.count() as u64, first: [x, y] }),
        None => Ok(()),
    }
}
