//! Writing Basis Universal textures as KTX2 files.
//!
//! The encoder's bindings give only its own `.basis` files, so their parts are moved to where the KTX2 specification
//! wants them. It runs on one thread, since its codebooks vary with the number of threads.

use std::num::NonZeroU8;

use basis_universal::{BasisTextureFormat, ColorSpace, Compressor, CompressorParams, ETC1S_QUALITY_MAX, sys};
use ktx2::{ColorModel, ColorPrimaries, SupercompressionScheme, TransferFunction, dfd};

use super::{
    compress::{in_bands, size_of_levels},
    ktx::{Ktx2Content, Ktx2Options},
};
use crate::{Band, EncodeError, Image, Rect};

/// The channels that a data format descriptor gives the two codecs.
const RGB: u8 = 0;
const UASTC_RGBA: u8 = 3;
const ETC1S_ALPHA: u8 = 15;

/// How [`encode_uastc`] works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UastcOptions {
    /// Whether the images hold colour in sRGB, and not linear data.
    pub srgb: bool,
    /// How hard the encoder searches, from 0 to 4.
    pub level: u8,
    /// From 1 to 100. Below 100, blocks are made more like those before them, so that Zstandard shrinks them further.
    /// Only at 100 does a block depend on its own texels alone.
    pub quality: u8,
}

/// An image and its mip levels as a KTX2 file in UASTC, marked as compiled. Each row of blocks is encoded through
/// `encode_band`, on any thread.
pub fn encode_uastc<E: From<EncodeError> + Send>(
    levels: &[Image],
    options: UastcOptions,
    file: Ktx2Options,
    encode_band: &(dyn Fn(&Band) -> Result<Vec<u8>, E> + Sync),
) -> Result<Vec<u8>, E> {
    /// At a quality of 0 the encoder's lambda would be this, which is the most that its manual suggests.
    const GREATEST_LAMBDA: f32 = 5.0;
    let size = size_of_levels(levels)?;
    let compress_band = |image: &Image, top: u32| {
        let mut params = CompressorParams::new();
        params.set_basis_format(BasisTextureFormat::UASTC4x4);
        let lambda = GREATEST_LAMBDA * f32::from(100u8.saturating_sub(options.quality)) / 100.0;
        params.set_rdo_uastc((lambda > 0.0).then_some(lambda));
        let band = image.crop(Rect::new(0, top, image.width(), 4.min(image.height() - top)));
        Ok(BasisFile::encode(params, &[band], options.level)?.slices().flatten().copied().collect())
    };
    let blocks = in_bands(levels, 4, &format!("uastc {options:?}"), &compress_band, encode_band)?;
    let channel = if levels.iter().any(has_alpha) { UASTC_RGBA } else { RGB };
    let descriptor = descriptor(ColorModel::UASTC, &[channel], 16, options.srgb, file.premultiplied);
    let content = Ktx2Content { format: None, descriptor, size, levels: &blocks, global_data: &[] };
    Ok(content.write(file.zstd.then_some(SupercompressionScheme::Zstandard))?)
}

/// An image and its mip levels as a KTX2 file in ETC1S, marked as compiled. `quality` is from 1 to 100.
pub fn encode_etc1s(levels: &[Image], srgb: bool, premultiplied: bool, quality: u8) -> Result<Vec<u8>, EncodeError> {
    let size = size_of_levels(levels)?;
    let mut params = CompressorParams::new();
    params.set_basis_format(BasisTextureFormat::ETC1S);
    params.set_color_space(if srgb { ColorSpace::Srgb } else { ColorSpace::Linear });
    params.set_etc1s_quality_level(u32::from(quality.clamp(1, 100)) * ETC1S_QUALITY_MAX / 100);
    let basis = BasisFile::encode(params, levels, 0)?;

    // Each level has a slice for its colour, and then one for its alpha if any level has alpha.
    let slices: Vec<&[u8]> = basis.slices().collect();
    let by_level = slices.chunks((slices.len() / levels.len()).max(1));
    let [endpoints, selectors, tables] = basis.codebooks();
    let mut global_data = [BasisFile::ENDPOINT_COUNT, BasisFile::SELECTOR_COUNT]
        .map(|field| (basis.number(field) as u16).to_le_bytes())
        .concat();
    let lengths = [endpoints.len(), selectors.len(), tables.len(), 0];
    let images = by_level.clone().flat_map(|slices| match *slices {
        [color, alpha] => [0, 0, color.len(), color.len(), alpha.len()],
        _ => [0, 0, slices[0].len(), 0, 0],
    });
    global_data.extend(lengths.into_iter().chain(images).flat_map(|number| (number as u32).to_le_bytes()));
    global_data.extend([endpoints, selectors, tables].concat());

    let channels = &[RGB, ETC1S_ALPHA][..slices.len() / levels.len()];
    let descriptor = descriptor(ColorModel::ETC1S, channels, 8, srgb, premultiplied);
    let levels: Vec<Vec<u8>> = by_level.map(<[_]>::concat).collect();
    let content = Ktx2Content { format: None, descriptor, size, levels: &levels, global_data: &global_data };
    content.write(Some(SupercompressionScheme::BasisLZ))
}

fn has_alpha(image: &Image) -> bool {
    image.pixels().iter().any(|pixel| pixel[3] < u8::MAX)
}

/// Each of the `channels` takes so many `bytes` of a block.
fn descriptor(model: ColorModel, channels: &[u8], bytes: u8, srgb: bool, premultiplied: bool) -> dfd::Basic {
    let nonzero = |number: u8| NonZeroU8::new(number).unwrap_or(NonZeroU8::MIN);
    let samples = (0..).zip(channels).map(|(index, &channel_type)| dfd::SampleInformation {
        bit_offset: index * 8 * u16::from(bytes),
        bit_length: nonzero(8 * bytes),
        channel_type,
        channel_type_qualifiers: match srgb && channel_type == ETC1S_ALPHA {
            true => dfd::ChannelTypeQualifiers::LINEAR,
            false => dfd::ChannelTypeQualifiers::empty(),
        },
        sample_positions: [0; 4],
        lower: 0,
        upper: u32::MAX,
    });
    dfd::Basic {
        color_model: Some(model),
        color_primaries: srgb.then_some(ColorPrimaries::BT709),
        transfer_function: Some(if srgb { TransferFunction::SRGB } else { TransferFunction::Linear }),
        flags: dfd::DataFormatFlags::from_bits_truncate(premultiplied.into()),
        texel_block_dimensions: [4, 4, 1, 1].map(nonzero),
        bytes_planes: std::array::from_fn(|plane| if plane < channels.len() { bytes } else { 0 }),
        sample_information: samples.collect(),
    }
}

/// A `.basis` file that the encoder has just made, and that is therefore trusted.
struct BasisFile(Vec<u8>);

/// Where a little-endian number lies in the file, and its bytes. The places are those of `basisu_file_headers.h`.
type Field = (usize, usize);

impl BasisFile {
    const SLICE_COUNT: Field = (14, 3);
    const ENDPOINT_COUNT: Field = (39, 2);
    const SELECTOR_COUNT: Field = (48, 2);
    /// The offsets and lengths of the endpoints, the selectors and the Huffman tables.
    const CODEBOOKS: [[Field; 2]; 3] = [[(41, 4), (45, 3)], [(50, 4), (54, 3)], [(57, 4), (61, 4)]];
    const SLICE_TABLE: Field = (65, 4);
    const SLICE_ENTRY_BYTES: usize = 23;
    /// A slice's offset and length, within its entry.
    const SLICE: [Field; 2] = [(13, 4), (17, 4)];

    #[expect(unsafe_code, reason = "the bindings have no safe way to run the encoder")]
    fn encode(mut params: CompressorParams, levels: &[Image], uastc_level: u8) -> Result<Self, EncodeError> {
        for (level, image) in (0u32..).zip(levels) {
            let mut source = match level.checked_sub(1) {
                None => params.source_image_mut(0),
                Some(mip) => params.source_mipmap_image_mut(0, mip),
            };
            source.init(image.bytes(), image.width(), image.height(), 4);
        }
        let mut compressor = Compressor::new(1);
        // SAFETY: `params` owns its pointer, and is alive. The calls are unsafe because the encoder may crash on
        // parameters that are out of range, and all of these are in range: the images are not empty and halve in size.
        let is_done = unsafe {
            // The bindings' own setter can only raise the level.
            sys::compressor_params_set_pack_uastc_flags(params.0, uastc_level.min(4).into());
            compressor.init(&params) && compressor.process().is_ok()
        };
        let file = is_done.then(|| Self(compressor.basis_file().into()));
        file.ok_or_else(|| EncodeError("Basis Universal failed; it holds at most 16384 pixels a side".into()))
    }

    fn number(&self, (at, bytes): Field) -> usize {
        self.0[at..at + bytes].iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
    }

    fn part(&self, [offset, length]: [Field; 2]) -> &[u8] {
        &self.0[self.number(offset)..][..self.number(length)]
    }

    fn codebooks(&self) -> [&[u8]; 3] {
        Self::CODEBOOKS.map(|fields| self.part(fields))
    }

    fn slices(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.number(Self::SLICE_COUNT)).map(|slice| {
            let entry = self.number(Self::SLICE_TABLE) + slice * Self::SLICE_ENTRY_BYTES;
            self.part(Self::SLICE.map(|(at, bytes)| (entry + at, bytes)))
        })
    }
}
