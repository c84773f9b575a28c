//! Buffer views compressed by `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use bytemuck::{cast_slice, cast_slice_mut};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Compression {
    pub(crate) buffer: usize,
    #[serde(default)]
    pub(crate) byte_offset: usize,
    pub(crate) byte_length: usize,
    pub(crate) byte_stride: usize,
    pub(crate) count: usize,
    mode: Codec,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Codec {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Compression {
    /// The caller has checked that the result's size is within its budget.
    pub(crate) fn decode(&self, packed: &[u8]) -> Result<Vec<u8>, &'static str> {
        let (count, stride) = (self.count, self.byte_stride);
        // Words, so that the decoders can see them as any type of component.
        let mut words = vec![0u32; (count * stride).div_ceil(4)];
        let bytes = &mut cast_slice_mut::<u32, u8>(&mut words)[..count * stride];
        let decoded = match (self.mode, stride) {
            (Codec::Attributes, 4..=256) if stride % 4 == 0 => {
                vertexcodec::decode_vertex_buffer(bytes, count, stride, packed).is_ok()
            }
            (Codec::Triangles, _) if count % 3 != 0 => return Err("its meshopt count is not a multiple of 3"),
            (Codec::Triangles, 2) => indexcodec::decode_index_buffer::<u16>(cast_slice_mut(bytes), packed).is_ok(),
            (Codec::Triangles, 4) => indexcodec::decode_index_buffer::<u32>(cast_slice_mut(bytes), packed).is_ok(),
            (Codec::Indices, 2) => indexcodec::decode_index_sequence::<u16>(cast_slice_mut(bytes), packed).is_ok(),
            (Codec::Indices, 4) => indexcodec::decode_index_sequence::<u32>(cast_slice_mut(bytes), packed).is_ok(),
            _ => return Err("its meshopt byteStride does not suit the mode"),
        };
        if !decoded {
            return Err("its meshopt data is damaged");
        }
        self.filter.apply(&mut words, stride)?;
        Ok(cast_slice(&words)[..count * stride].to_vec())
    }
}

impl Filter {
    /// What a reader makes of these elements.
    pub(crate) fn decode(self, bytes: &[u8], stride: usize) -> Result<Vec<u8>, &'static str> {
        let mut words = vec![0u32; bytes.len().div_ceil(4)];
        cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(bytes);
        self.apply(&mut words, stride)?;
        Ok(cast_slice(&words)[..bytes.len()].to_vec())
    }

    fn apply(self, words: &mut [u32], stride: usize) -> Result<(), &'static str> {
        match (self, stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(words)),
            (Filter::Octahedral, 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(words)),
            (Filter::Quaternion, 8) => vertexfilter::decode_filter_quat(cast_slice_mut(words)),
            (Filter::Exponential, 4..) => vertexfilter::decode_filter_exp(words),
            (Filter::Color, 4) => vertexfilter::decode_filter_color8(cast_slice_mut(words)),
            (Filter::Color, 8) => vertexfilter::decode_filter_color16(cast_slice_mut(words)),
            _ => return Err("its meshopt byteStride does not suit the filter"),
        }
        Ok(())
    }
}

/// `None` if the codec does not suit the stride, or the bytes are not whole elements of it.
pub(crate) fn encode(bytes: &[u8], stride: usize, codec: Codec) -> Option<Vec<u8>> {
    /// The only version of the vertex codec that both extensions allow.
    const VERTEX_VERSION: i32 = 0;
    const LEVEL: i32 = 2;
    let count = bytes.len().checked_div(stride).filter(|count| *count > 0 && count * stride == bytes.len())?;
    let indices = || -> Vec<u32> {
        let index = |bytes: &[u8]| bytes.iter().rfold(0, |index, &byte| index << 8 | u32::from(byte));
        bytes.chunks_exact(stride).map(index).collect()
    };
    // An encoder that runs out of room gives 0, and nothing larger than the plain bytes is of use.
    let mut packed = vec![0; bytes.len()];
    let length = match (codec, stride) {
        (Codec::Attributes, 4..=256) if stride.is_multiple_of(4) => {
            packed.resize(vertexcodec::encode_vertex_buffer_bound(count, stride), 0);
            vertexcodec::encode_vertex_buffer_level(&mut packed, bytes, count, stride, LEVEL, VERTEX_VERSION)
        }
        (Codec::Triangles, 2 | 4) if count.is_multiple_of(3) => {
            indexcodec::encode_index_buffer(&mut packed, &indices())
        }
        (Codec::Indices, 2 | 4) => indexcodec::encode_index_sequence(&mut packed, &indices()),
        _ => 0,
    };
    packed.truncate(length);
    (length > 0).then_some(packed)
}
