//! Checks a sprite that was diced on a grid: in every mip level, it has to filter as one picture would.
//!
//! That picture is put together from the texels that the pieces read. If two pieces read one of its pixels from
//! different texels, drawing them from the page differs from drawing the picture.

use marquetry_atlas::{Alpha, Piece, Sprite};
use marquetry_pixels::{CLEAR, Image, Rect, Rgba, premultiplied};

use super::{
    Finding, SpritePart,
    bilinear::{each_sample, sample},
    pages::Pages,
    pixels::{Differences, Expected},
    standard::Standard,
};
use crate::{model::map_content, texture::loss};

/// By how many levels a sample from the page may differ from one from the picture.
const SEAM_LEVELS: u8 = 1;

/// `map` and `color` are indices into the pages' maps. Each stored mip level is also compared with the source.
pub(super) fn compare(
    sprite: &Sprite,
    pages: &Pages,
    [map, color]: [usize; 2],
    expected: &Expected,
    standard: &Standard,
) -> Result<(), Finding> {
    let Some(first) = sprite.pieces.first().map(|piece| pages.get(piece.page, map)) else { return Ok(()) };
    let last = sprite.pieces.iter().map(|piece| [map, color].map(|map| pages.get(piece.page, map).levels.len() - 1));
    let last = last.flatten().min().unwrap_or(0) as u8;
    let (frame, mut source) = (Frame::of(sprite, last), None);
    for number in 0..=last {
        let stored = |page: usize, x, y| pages.get(page, map).levels[usize::from(number)].pixel(x, y);
        let level = Level { sprite, frame, texel: f32::from(1u16 << number), alpha: expected.alpha };
        let picture = level.picture(&stored);
        if !standard.settings.loss.has_seams {
            // A map with no alpha holds anything where the colour is clear.
            let as_seen = |page: usize, x, y| {
                let [r, g, b, _] = stored(page, x, y);
                [r, g, b, pages.get(page, color).levels[usize::from(number)].pixel(x, y)[3]]
            };
            let found = match first.encoding.has_two_channels() {
                true => level.seams(&level.picture(&as_seen), &as_seen),
                false => level.seams(&picture, &stored),
            };
            found.finding(expected.map, SpritePart::Seam(number))?;
        }

        if let Some(allowed) =
            standard.lossy_allowance(number.into()).filter(|_| number > 0 && first.encoding.has_blocks())
        {
            let above = source.take().unwrap_or_else(|| frame.source(sprite, expected));
            let source = source.insert(above.halved(map_content(expected.map)));
            let (mut found, is_premultiplied) = (Differences::beyond(allowed), expected.alpha == Alpha::Premultiplied);
            let within = level.canvas();
            for (x, y) in (within.y..within.bottom()).flat_map(|y| (within.x..within.right()).map(move |x| (x, y))) {
                let wanted = if is_premultiplied { premultiplied(source.pixel(x, y)) } else { source.pixel(x, y) };
                // The recorded error leaves out the colour under alpha 0.
                let texel = Some(picture.pixel(x, y)).filter(|texel| texel[3] > 0).unwrap_or(CLEAR);
                let misses = loss::misses(texel, wanted, first.encoding, is_premultiplied);
                found.record(x - within.x, y - within.y, misses.into_iter().fold(0, u8::max));
            }
            found.finding(expected.map, SpritePart::MipLevel(number))?;
        }
    }
    Ok(())
}

/// The pixels round a sprite's canvas that make whole texels of the last level, with one more such texel all round.
#[derive(Clone, Copy)]
struct Frame {
    /// Where the canvas lies in it.
    origin: [u32; 2],
    size: [u32; 2],
}

impl Frame {
    fn of(sprite: &Sprite, mips: u8) -> Self {
        let texel = 1 << mips;
        let offset = sprite.pieces.iter().find_map(|piece| offset_of(piece, sprite)).unwrap_or_default();
        let origin = offset.map(|offset| texel + offset.rem_euclid(texel as f32) as u32);
        Self { origin, size: [0, 1].map(|axis| (origin[axis] + sprite.size[axis] + texel).next_multiple_of(texel)) }
    }

    /// Beyond the canvas, its edge carries on.
    fn source(self, sprite: &Sprite, expected: &Expected) -> Image {
        let on_canvas = |axis: usize, at: u32| at.saturating_sub(self.origin[axis]).min(sprite.size[axis] - 1);
        Image::from_fn(self.size[0], self.size[1], |x, y| expected.straight(on_canvas(0, x), on_canvas(1, y)))
    }
}

/// The nearest point that lies between the centres of the canvas's outer pixels.
fn clamped(point: [f32; 2], sprite: &Sprite) -> [f32; 2] {
    [0, 1].map(|axis| point[axis].min(sprite.size[axis] as f32 - 0.5).max(0.5))
}

/// How far the piece's texels lie from their place on the canvas, unless it is a flat colour that is stretched.
fn offset_of(piece: &Piece, sprite: &Sprite) -> Option<[f32; 2]> {
    let (canvas, texels) = (piece.canvas, piece.texels);
    let ([left, top], [right, bottom]) =
        (clamped([canvas.x, canvas.y], sprite), clamped([canvas.right(), canvas.bottom()], sprite));
    let offset = [texels.x - left, texels.y - top];
    let is_unstretched = [right - left, bottom - top] == [texels.width, texels.height];
    (is_unstretched && offset.iter().all(|offset| offset.fract() == 0.0)).then_some(offset)
}

/// One mip level of a sprite, whose pixels are counted within its frame.
struct Level<'a> {
    sprite: &'a Sprite,
    frame: Frame,
    /// The side of one of its texels, in pixels of the canvas.
    texel: f32,
    alpha: Alpha,
}

impl Level<'_> {
    fn of_canvas(&self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (point[axis] + self.frame.origin[axis] as f32) / self.texel)
    }

    fn to_canvas(&self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| point[axis] * self.texel - self.frame.origin[axis] as f32)
    }

    /// The pixels within `reach` of the rectangle between two points of the canvas.
    fn near(&self, [from, to]: [[f32; 2]; 2], reach: f32) -> Rect {
        let [left, top] = self.of_canvas(from).map(|start| (start - reach) as u32);
        let [right, bottom] = self.of_canvas(to).map(|end| (end + reach).ceil() as u32);
        Rect::new(left, top, right - left, bottom - top)
    }

    fn canvas(&self) -> Rect {
        self.near([[0.0; 2], self.sprite.size.map(|side| side as f32)], 0.0)
    }

    fn picture(&self, stored: &impl Fn(usize, u32, u32) -> Rgba) -> Image {
        let [width, height] = self.frame.size.map(|side| side / self.texel as u32);
        let mut picture = Image::new(width, height);
        for piece in &self.sprite.pieces {
            let read =
                self.near(corners(piece).map(|corner| clamped(corner, self.sprite)), 0.5).intersection(picture.rect());
            let offset = offset_of(piece, self.sprite);
            for (x, y) in (read.y..read.bottom()).flat_map(|y| (read.x..read.right()).map(move |x| (x, y))) {
                let [across, down] = self.to_canvas([x as f32 + 0.5, y as f32 + 0.5]);
                let on_page = offset.map_or([piece.texels.x, piece.texels.y], |[dx, dy]| [across + dx, down + dy]);
                let [u, v] = on_page.map(|at| (at / self.texel) as u32);
                picture.row_mut(y)[x as usize] = stored(piece.page, u, v);
            }
        }
        picture
    }

    /// Draws the sprite from its pages and from the picture, at four samples a pixel.
    fn seams(&self, picture: &Image, stored: &impl Fn(usize, u32, u32) -> Rgba) -> Differences {
        let (mut found, canvas) = (Differences::beyond(SEAM_LEVELS), self.canvas());
        let whole = |point| {
            sample(self.of_canvas(clamped(point, self.sprite)), picture.rect(), self.alpha, |x, y| picture.pixel(x, y))
        };
        let mut record =
            |x: u32, y: u32, drawn, wanted| found.record_samples(x - canvas.x, y - canvas.y, drawn, wanted);

        // A bit for each of a pixel's samples that some piece has drawn.
        let mut covered = vec![0u8; picture.pixels().len()];
        let (index, page) =
            (|x: u32, y: u32| y as usize * picture.width() as usize + x as usize, Rect::new(0, 0, u32::MAX, u32::MAX));
        for piece in &self.sprite.pieces {
            each_sample(self.near(corners(piece), 0.0).intersection(canvas), |x, y, bit, point| {
                let point = self.to_canvas(point);
                if piece.covers(point) {
                    let on_page = piece.texel_at(point).map(|at| at / self.texel);
                    let drawn = sample(on_page, page, self.alpha, |x, y| stored(piece.page, x, y));
                    record(x, y, drawn, if covered[index(x, y)] & bit == 0 { whole(point) } else { [0.0; 4] });
                    covered[index(x, y)] |= bit;
                }
            });
        }
        let visible = picture.bounds_above(0);
        let fringed =
            Rect::new(visible.x.saturating_sub(1), visible.y.saturating_sub(1), visible.width + 2, visible.height + 2);
        each_sample(fringed.intersection(canvas), |x, y, bit, point| {
            let point = self.to_canvas(point);
            let is_on_canvas = (0..2).all(|axis| (0.0..self.sprite.size[axis] as f32).contains(&point[axis]));
            if covered[index(x, y)] & bit == 0 && is_on_canvas {
                record(x, y, [0.0; 4], whole(point));
            }
        });
        found
    }
}

fn corners(piece: &Piece) -> [[f32; 2]; 2] {
    [[piece.canvas.x, piece.canvas.y], [piece.canvas.right(), piece.canvas.bottom()]]
}
