//! How `verify` can judge a lossy atlas. It cannot ask for equal pixels, so `pack` records the largest error that
//! encoding made, and a digest of each sprite that tells any later change to its source.

use marquetry_pixels::{Canvas, DecodeError, Image, Rect, Rgba, TextureFile, premultiplied};
use rayon::prelude::*;

use super::Encoding;

/// The hexadecimal digits of a digest.
pub(crate) const DIGEST_DIGITS: usize = 8;

/// The most that encoding changed any texel, in levels of 255.
#[derive(Default)]
pub(crate) struct EncodingError {
    pub(crate) page: u8,
    /// One for each mip level below the page that its file holds.
    pub(crate) mips: Vec<u8>,
}

impl EncodingError {
    /// The larger of the two at each level.
    pub(crate) fn max(mut self, other: Self) -> Self {
        self.mips.resize(self.mips.len().max(other.mips.len()), 0);
        self.mips.iter_mut().zip(other.mips).for_each(|(own, other)| *own = other.max(*own));
        Self { page: self.page.max(other.page), ..self }
    }
}

/// By how many levels each channel of a stored texel is off, as it is seen.
pub(crate) fn misses(stored: Rgba, original: Rgba, encoding: Encoding, is_premultiplied: bool) -> [u8; 4] {
    // An encoding with no alpha holds anything where nothing is drawn.
    if original[3] == 0 && (encoding.has_two_channels() || encoding == Encoding::Jpeg) {
        return [0; 4];
    }
    let [stored, original] = match encoding.has_two_channels() {
        true => [stored, original].map(|[x, y, ..]| [x, y, 0, 0]),
        false if is_premultiplied => [stored, original],
        false => [stored, original].map(premultiplied),
    };
    std::array::from_fn(|channel| stored[channel].abs_diff(original[channel]))
}

/// The error in each mip level of a file that was made of `levels`. The first of those is the page.
pub(crate) fn mip_errors(
    file: &[u8],
    levels: &[Image],
    encoding: Encoding,
    is_premultiplied: bool,
) -> Result<Vec<u8>, DecodeError> {
    if levels.len() == 1 {
        return Ok(Vec::new());
    }
    let texture = TextureFile::parse(file)?;
    let errors = levels.iter().enumerate().skip(1).map(|(level, original)| {
        Ok(largest_error(original, &Canvas::from_image(&texture.decode(level)?), encoding, is_premultiplied))
    });
    errors.collect()
}

pub(crate) fn largest_error(page: &Image, stored: &Canvas, encoding: Encoding, is_premultiplied: bool) -> u8 {
    let in_row = |y| {
        let texels = (0..).zip(page.row(y));
        texels.flat_map(|(x, &original)| misses(stored.pixel(x, y), original, encoding, is_premultiplied)).max()
    };
    (0..page.height()).into_par_iter().filter_map(in_row).max().unwrap_or(0)
}

/// FNV-1a, a word at a time, over the place, the map and the value of each visible pixel in `kept`.
pub(crate) fn digest<'a>(kept: Rect, maps: impl Iterator<Item = (&'a str, impl Fn(u32, u32) -> Rgba)>) -> String {
    // The rotation carries a word's high bits down, which FNV on bytes has no need of.
    let mix = |hash: u64, word: u32| (hash ^ u64::from(word)).wrapping_mul(0x100_0000_01B3).rotate_left(23);
    let mut hash = 0xCBF2_9CE4_8422_2325;
    for (map, pixel) in maps {
        let name = map.bytes().map(u32::from).fold(0, mix) as u32;
        for y in kept.y..kept.bottom() {
            let visible = (kept.x..kept.right()).map(|x| (x, pixel(x, y))).filter(|(_, pixel)| pixel[3] > 0);
            hash = visible.flat_map(|(x, pixel)| [name, y << 16 | x, u32::from_le_bytes(pixel)]).fold(hash, mix);
        }
    }
    format!("{:0DIGEST_DIGITS$x}", (hash >> 32 ^ hash) as u32)
}

/// The squared errors of some pixels.
#[derive(Clone, Copy, Default)]
pub(crate) struct Noise {
    squares: u64,
    samples: u64,
}

impl Noise {
    pub(crate) fn record(&mut self, misses: &[u8]) {
        self.squares += misses.iter().map(|&miss| u64::from(miss).pow(2)).sum::<u64>();
        self.samples += misses.len() as u64;
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self { squares: self.squares + other.squares, samples: self.samples + other.samples }
    }

    /// The peak signal-to-noise ratio in decibels, unless there is no error at all.
    pub(crate) fn psnr(self) -> Option<f64> {
        (self.squares > 0).then(|| 10.0 * (255.0 * 255.0 * self.samples as f64 / self.squares as f64).log10())
    }
}
