//! Compares a sprite with its source as a magnifying GPU would draw both, which shows seams between pieces.

use marquetry_atlas::{Alpha, Sprite};
use marquetry_pixels::{Image, Rect};

use super::pixels::{Differences, Expected};

/// Four samples a pixel, one in each square between pixel centres that it is part of. Across and down they differ a
/// little, so that none falls on a diagonal edge.
const OFFSETS: [[f32; 2]; 2] = [[0.25, 0.75], [0.234_375, 0.765_625]];

/// Records by how many levels each sample differs.
pub(super) fn compare<'p>(
    sprite: &Sprite,
    pages: &impl Fn(usize) -> &'p Image,
    expected: &Expected,
    found: &mut Differences,
) {
    let ([width, height], alpha) = (sprite.size, expected.alpha);
    let canvas = Rect::new(0, 0, width, height);
    let source = |point| sample(point, canvas, alpha, |x, y| expected.pixel(x, y));

    // A bit for each of a pixel's samples that some piece has drawn.
    let mut covered = vec![0u8; canvas.area() as usize];
    for piece in &sprite.pieces {
        let (area, page) = (piece.canvas, pages(piece.page));
        let (left, top) = (area.x as u32, area.y as u32);
        let touched = Rect::new(left, top, area.right().ceil() as u32 - left, area.bottom().ceil() as u32 - top);
        each_sample(touched.intersection(canvas), |x, y, bit, point| {
            if piece.covers(point) {
                let bits = &mut covered[y as usize * width as usize + x as usize];
                let drawn = sample(piece.texel_at(point), page.rect(), alpha, |x, y| page.pixel(x, y));
                found.record_samples(x, y, drawn, if *bits & bit == 0 { source(point) } else { [0.0; 4] });
                *bits |= bit;
            }
        });
    }

    let Rect { x, y, width: across, height: down } = expected.kept;
    let fringed = Rect::new(x.saturating_sub(1), y.saturating_sub(1), across + 2, down + 2);
    each_sample(fringed.intersection(canvas), |x, y, bit, point| {
        if covered[y as usize * width as usize + x as usize] & bit == 0 {
            found.record_samples(x, y, [0.0; 4], source(point));
        }
    });
}

pub(super) fn each_sample(pixels: Rect, mut visit: impl FnMut(u32, u32, u8, [f32; 2])) {
    for y in pixels.y..pixels.bottom() {
        for x in pixels.x..pixels.right() {
            for corner in 0..4 {
                visit(x, y, 1 << corner, [x as f32 + OFFSETS[0][corner % 2], y as f32 + OFFSETS[1][corner / 2]]);
            }
        }
    }
}

/// The premultiplied colour at a point, clamped to the image's edge.
pub(super) fn sample([x, y]: [f32; 2], image: Rect, alpha: Alpha, pixel: impl Fn(u32, u32) -> [u8; 4]) -> [f32; 4] {
    let taps = |at: f32, side: u32| {
        let at = (at - 0.5).clamp(0.0, (side - 1) as f32);
        (at as u32, at - (at as u32) as f32)
    };
    let ((left, across), (top, down)) = (taps(x, image.width), taps(y, image.height));
    let mut sum = [0.0; 4];
    for (y, share) in [(top, 1.0 - down), (top + 1, down)] {
        for (x, weight) in [(left, share * (1.0 - across)), (left + 1, share * across)] {
            let texel = pixel(x, y).map(f32::from);
            let colour = if alpha == Alpha::Straight { weight * texel[3] * (1.0 / 255.0) } else { weight };
            sum = std::array::from_fn(|channel| {
                sum[channel] + texel[channel] * [colour, colour, colour, weight][channel]
            });
        }
    }
    sum
}
