//! From pixels to blocks. A block depends on its own texels alone, so threads never change the bytes.

use std::array;

use block_compression::{CompressionVariant, encode::compress_rgba8};
use rayon::prelude::*;

use super::{Block, BlockFormat, BlockTexture, bc7, check_size, eac, etc2, level_size};
use crate::{Band, EncodeError, Image, Rgba};

/// How hard the ASTC encoder searches unless it is told, on its own scale of 0 to 100.
pub const ASTC_QUALITY: u8 = 50;
/// In BC1, a texel with less alpha is clear, and any other opaque.
const BC1_OPAQUE: u8 = 128;

/// Gives the blocks of an image's rows from this one down, as many as a block is high.
pub(super) type CompressBand<'a> = dyn Fn(&Image, u32) -> Result<Vec<u8>, EncodeError> + Sync + 'a;

impl BlockTexture {
    /// Compresses an image, which is its first level, and the mip levels that follow it.
    ///
    /// In BC and ETC2, clear texels stay clear, a block that is all opaque stays so, and in any other block an alpha of
    /// 255 moves by at most 4 levels. ASTC needs the feature `cpp-encoders`.
    pub fn compress(format: BlockFormat, srgb: bool, levels: &[Image]) -> Result<Self, EncodeError> {
        Self::compress_in_bands(format, srgb, ASTC_QUALITY, levels, &|band| band.encode())
    }

    /// [`compress`](Self::compress), with each row of blocks encoded through `encode_band`, on any thread.
    pub fn compress_in_bands<E: From<EncodeError> + Send>(
        format: BlockFormat,
        srgb: bool,
        astc_quality: u8,
        levels: &[Image],
        encode_band: &(dyn Fn(&Band) -> Result<Vec<u8>, E> + Sync),
    ) -> Result<Self, E> {
        let [width, height] = size_of_levels(levels)?;
        let (method, compress): (String, Box<CompressBand>) = match format.is_astc() {
            true => (format!("{} {srgb} {astc_quality}", format.name()), astc(format, srgb, astc_quality)?),
            false => (format.name().into(), Box::new(|image, top| Ok(compress_band(format, image, top)))),
        };
        let levels = in_bands(levels, format.block_side(), &method, &compress, encode_band)?;
        Ok(Self { format, srgb, is_bottom_up: false, width, height, levels })
    }
}

#[cfg(feature = "cpp-encoders")]
fn astc(format: BlockFormat, srgb: bool, quality: u8) -> Result<Box<CompressBand<'static>>, EncodeError> {
    let encoder = super::astc::Encoder::new(format, srgb, quality)?;
    Ok(Box::new(move |image, top| encoder.compress_band(image, top)))
}

#[cfg(not(feature = "cpp-encoders"))]
fn astc(_: BlockFormat, _: bool, _: u8) -> Result<Box<CompressBand<'static>>, EncodeError> {
    Err(EncodeError("ASTC needs the feature `cpp-encoders`".into()))
}

/// The size of the first level, if each of the others is half the one before.
pub(super) fn size_of_levels(levels: &[Image]) -> Result<[u32; 2], EncodeError> {
    let size = levels.first().map_or([0; 2], |image| [image.width(), image.height()]);
    check_size(size, levels.len() as u32)
        .map_err(|_| EncodeError("it is empty or too large, or has too many levels".into()))?;
    match (0..levels.len()).find(|&level| [levels[level].width(), levels[level].height()] != level_size(size, level)) {
        Some(level) => Err(EncodeError(format!("level {level} is not half the size of the one before"))),
        None => Ok(size),
    }
}

/// The blocks of each level. `method` stands for all that decides what `compress` makes of the same pixels.
pub(super) fn in_bands<E: Send>(
    levels: &[Image],
    side: u32,
    method: &str,
    compress: &CompressBand,
    encode_band: &(dyn Fn(&Band) -> Result<Vec<u8>, E> + Sync),
) -> Result<Vec<Vec<u8>>, E> {
    let compress_level = |image: &Image| {
        let method = format!("{method} {}", image.width());
        let bands = image.bytes().par_chunks(4 * (side * image.width()) as usize).enumerate().map(|(band, pixels)| {
            let top = side * band as u32;
            let encode = &|| compress(image, top);
            encode_band(&Band { rows: top..top + side, method: method.as_bytes(), pixels, encode })
        });
        Ok(bands.collect::<Result<Vec<_>, _>>()?.concat())
    };
    levels.iter().map(compress_level).collect()
}

fn compress_band(format: BlockFormat, image: &Image, top: u32) -> Vec<u8> {
    // Much of a page is clear or flat, and there a block is the one before it.
    let (mut previous, mut encoded) = (None, [0; 16]);
    let (mut bytes, side) = (Vec::new(), format.block_side());
    for left in (0..image.width()).step_by(side as usize) {
        let block: Block = array::from_fn(|at| {
            let (x, y) = (left + at as u32 % side, top + at as u32 / side);
            image.pixel(x.min(image.width() - 1), y.min(image.height() - 1))
        });
        if previous.replace(block) != Some(block) {
            encoded = compress_block(format, &block);
        }
        bytes.extend(&encoded[..format.block_bytes()]);
    }
    bytes
}

fn compress_block(format: BlockFormat, block: &Block) -> [u8; 16] {
    let channel = |channel: usize| eac::encode(block.map(|texel| texel[channel]));
    let joined = |first: u64, second: u64| (u128::from(first) << 64 | u128::from(second)).to_be_bytes();
    match format {
        BlockFormat::Bc1 => bc1(block),
        BlockFormat::Bc3 => bc(CompressionVariant::BC3, block),
        BlockFormat::Bc5 => bc(CompressionVariant::BC5, block),
        BlockFormat::Bc7 => bc7::encode(block),
        BlockFormat::Etc2Rgba => joined(channel(3), etc2::encode(block)),
        BlockFormat::EacRg => joined(channel(0), channel(1)),
        BlockFormat::Astc4x4 | BlockFormat::Astc6x6 | BlockFormat::Astc8x8 => unreachable!("ASTC has its own encoder"),
    }
}

pub(super) fn bc(variant: CompressionVariant, block: &Block) -> [u8; 16] {
    let mut bytes = [0; 16];
    compress_rgba8(variant, block.as_flattened(), &mut bytes, 4, 4, 16);
    bytes
}

/// The library's BC1 is opaque. A block with clear texels keeps its two colours, in the order that makes index 3 clear.
fn bc1(block: &Block) -> [u8; 16] {
    let is_opaque = |texel: &Rgba| texel[3] >= BC1_OPAQUE;
    let stand_in = block.iter().copied().find(is_opaque).unwrap_or_default();
    let mut bytes = bc(CompressionVariant::BC1, &block.map(|texel| if is_opaque(&texel) { texel } else { stand_in }));
    let [first, second] = [0, 2].map(|at| u16::from_le_bytes([bytes[at], bytes[at + 1]]));
    if first > second && block.iter().all(is_opaque) {
        return bytes;
    }
    bytes[..4].copy_from_slice([first.min(second), first.max(second)].map(u16::to_le_bytes).as_flattened());
    // The first three texels now show the three colours.
    bytes[4] = 0b10_01_00;
    let shades = BlockFormat::Bc1.decode(&bytes[..8]);
    let index = |texel: &Rgba| if is_opaque(texel) { nearest(&shades[..3], *texel) } else { 3 };
    bytes[4..8].copy_from_slice(&block.iter().rev().fold(0, |bits, texel| bits << 2 | index(texel)).to_le_bytes());
    bytes
}

fn nearest(shades: &[Rgba], texel: Rgba) -> u32 {
    (0..shades.len()).min_by_key(|&index| distance(shades[index], texel)).unwrap_or(0) as u32
}

fn distance(a: Rgba, b: Rgba) -> u32 {
    (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}
