//! Writing KTX2 files.

use std::borrow::Cow;

use ktx2::{Format, Header, Index, LevelIndex, SupercompressionScheme, dfd};
use rayon::prelude::*;

use super::FORMATS;
use crate::{BlockTexture, EncodeError, mark};

/// What a KTX2 file says of its texture, and how it stores the levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ktx2Options {
    /// Whether colour is multiplied by alpha.
    pub premultiplied: bool,
    /// Whether to compress each level with Zstandard, which needs the feature `c-encoders`.
    pub zstd: bool,
}

impl BlockTexture {
    /// The texture as a KTX2 file, marked as compiled.
    pub fn to_ktx2(&self, options: Ktx2Options) -> Result<Vec<u8>, EncodeError> {
        let known = FORMATS.iter().find(|&&(format, srgb, _)| (format, srgb) == (self.format, self.srgb));
        let &(.., format) = known.ok_or_else(|| EncodeError(format!("{:?} cannot be sRGB", self.format)))?;
        let (descriptor, _) = dfd::Basic::from_format_with(format, options.premultiplied, None, None, None)
            .map_err(|error| EncodeError(error.to_string()))?;
        let (size, levels) = ([self.width, self.height], &self.levels);
        let content = Ktx2Content { format: Some(format), descriptor, size, levels, global_data: &[] };
        content.write(options.zstd.then_some(SupercompressionScheme::Zstandard))
    }
}

pub(in crate::blocks) struct Ktx2Content<'a> {
    pub(in crate::blocks) format: Option<Format>,
    pub(in crate::blocks) descriptor: dfd::Basic,
    pub(in crate::blocks) size: [u32; 2],
    pub(in crate::blocks) levels: &'a [Vec<u8>],
    /// The codebooks of ETC1S.
    pub(in crate::blocks) global_data: &'a [u8],
}

impl Ktx2Content<'_> {
    /// Zstandard is applied here. With BasisLZ, the levels are compressed already.
    pub(in crate::blocks) fn write(self, scheme: Option<SupercompressionScheme>) -> Result<Vec<u8>, EncodeError> {
        let alignment = if scheme.is_some() { 1 } else { usize::from(self.descriptor.bytes_planes[0]) };
        let descriptor = dfd::Block::Basic(self.descriptor).to_vec();
        let stored = self.levels.par_iter().map(|level| match scheme {
            Some(SupercompressionScheme::Zstandard) => zstandard(level).map(Cow::Owned),
            _ => Ok(Cow::Borrowed(level)),
        });
        let stored: Vec<Cow<Vec<u8>>> = stored.collect::<Result<_, _>>()?;

        // The header and the index of levels are filled in once all places are known.
        let mut file = vec![0; Header::LENGTH + self.levels.len() * LevelIndex::LENGTH];
        let mut append = |alignment: usize, parts: &[&[u8]]| {
            file.resize(file.len().next_multiple_of(alignment), 0);
            let start = file.len();
            parts.iter().for_each(|part| file.extend_from_slice(part));
            [start as u64, (file.len() - start) as u64]
        };
        let [dfd_byte_offset, dfd_byte_length] =
            append(4, &[&(4 + descriptor.len() as u32).to_le_bytes(), &descriptor]).map(|at| at as u32);
        let [kvd_byte_offset, kvd_byte_length] =
            append(4, &[&(mark::KTX.len() as u32).to_le_bytes(), mark::KTX]).map(|at| at as u32);
        let [sgd_byte_offset, sgd_byte_length] =
            if self.global_data.is_empty() { [0, 0] } else { append(8, &[self.global_data]) };
        let smallest_first = self.levels.iter().zip(&stored).rev().map(|(level, stored)| {
            let [byte_offset, byte_length] = append(alignment, &[stored]);
            let whole = if scheme == Some(SupercompressionScheme::BasisLZ) { 0 } else { level.len() as u64 };
            LevelIndex { byte_offset, byte_length, uncompressed_byte_length: whole }.as_bytes()
        });
        let mut entries: Vec<_> = smallest_first.collect();
        entries.reverse();

        let index = Index {
            dfd_byte_offset,
            dfd_byte_length,
            kvd_byte_offset,
            kvd_byte_length,
            sgd_byte_offset,
            sgd_byte_length,
        };
        let header = Header {
            format: self.format,
            type_size: 1,
            pixel_width: self.size[0],
            pixel_height: self.size[1],
            pixel_depth: 0,
            layer_count: 0,
            face_count: 1,
            level_count: self.levels.len() as u32,
            supercompression_scheme: scheme,
            index,
        };
        let head = [&header.as_bytes(), entries.as_flattened()].concat();
        file[..head.len()].copy_from_slice(&head);
        Ok(file)
    }
}

#[cfg(feature = "c-encoders")]
fn zstandard(level: &[u8]) -> Result<Vec<u8>, EncodeError> {
    /// The highest level that needs no more than the 8 MiB window that every decoder has.
    const LEVEL: i32 = 19;
    zstd::bulk::compress(level, LEVEL).map_err(|error| EncodeError(error.to_string()))
}

#[cfg(not(feature = "c-encoders"))]
fn zstandard(_: &[u8]) -> Result<Vec<u8>, EncodeError> {
    Err(EncodeError("Zstandard needs the feature `c-encoders`".into()))
}
