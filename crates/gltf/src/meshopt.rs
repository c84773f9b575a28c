//! Buffer views compressed by `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use bytemuck::{cast_slice, cast_slice_mut};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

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

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Codec {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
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
        match (self.filter, stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(&mut words)),
            (Filter::Octahedral, 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(&mut words)),
            (Filter::Quaternion, 8) => vertexfilter::decode_filter_quat(cast_slice_mut(&mut words)),
            (Filter::Exponential, 4..) => vertexfilter::decode_filter_exp(&mut words),
            (Filter::Color, 4) => vertexfilter::decode_filter_color8(cast_slice_mut(&mut words)),
            (Filter::Color, 8) => vertexfilter::decode_filter_color16(cast_slice_mut(&mut words)),
            _ => return Err("its meshopt byteStride does not suit the filter"),
        }
        Ok(cast_slice(&words)[..count * stride].to_vec())
    }
}
