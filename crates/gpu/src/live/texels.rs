//! Makes the texels of a cell, which is an image with its gutter, on the CPU. `blit.wgsl` does the same on the GPU.

use std::array;

use marquetry_pixels::{CLEAR, Image, Rgba, srgb};

/// How bytes stand for the values that a sampler returns.
#[derive(Clone, Copy)]
pub(super) struct Encoding {
    pub(super) is_srgb: bool,
}

impl Encoding {
    /// The image at `margin` from the top left, premultiplied, with its edges repeated to fill `size`.
    pub(super) fn cell(self, image: &Image, margin: u32, [width, height]: [u32; 2]) -> Image {
        let inside = |at: u32, side: u32| at.saturating_sub(margin).min(side - 1);
        Image::from_fn(width, height, |x, y| {
            self.premultiply(image.pixel(inside(x, image.width()), inside(y, image.height())))
        })
    }

    /// The next mip level.
    pub(super) fn halve(self, level: &Image) -> Image {
        Image::from_fn(level.width() / 2, level.height() / 2, |x, y| {
            let four = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[i, j]| self.decode(level.pixel(2 * x + i, 2 * y + j)));
            self.encode(array::from_fn(|channel| four.iter().map(|texel| texel[channel]).sum::<f32>() / 4.0))
        })
    }

    fn premultiply(self, texel: Rgba) -> Rgba {
        match texel[3] {
            0 => CLEAR,
            255 => texel,
            _ => {
                let [r, g, b, a] = self.decode(texel);
                self.encode([r * a, g * a, b * a, a])
            }
        }
    }

    fn decode(self, texel: Rgba) -> [f32; 4] {
        array::from_fn(|channel| match texel[channel] {
            byte if self.is_srgb && channel < 3 => srgb::LINEAR[usize::from(byte)],
            byte => f32::from(byte) / 255.0,
        })
    }

    fn encode(self, color: [f32; 4]) -> Rgba {
        array::from_fn(|channel| match color[channel] {
            value if self.is_srgb && channel < 3 => srgb::byte_from_linear(value),
            value => (value * 255.0).round() as u8,
        })
    }
}
