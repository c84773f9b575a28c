//! Finds the JSON text and the binary chunk in a file's bytes.

use std::ops::Range;

use crate::Error;

const BOM: &[u8] = "\u{feff}".as_bytes();
const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

/// Whether a file that begins with these bytes is a GLB or a VRM. Four bytes are enough.
pub fn is_model(head: &[u8]) -> bool {
    head.starts_with(b"glTF")
}

pub(crate) fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs.")
}

pub(crate) struct Container {
    pub(crate) json: Range<usize>,
    pub(crate) binary: Option<Range<usize>>,
}

impl Container {
    pub(crate) fn split(bytes: &[u8]) -> Result<Self, Error> {
        if is_model(bytes) {
            return Self::split_glb(bytes);
        }
        if is_lfs_pointer(bytes) {
            return Err(Error::LfsPointer { what: "the file".into() });
        }
        if bytes.starts_with(b"\xff\xfe{\0") || bytes.starts_with(b"\xfe\xff\0{") {
            return Err(Error::Damaged("the text is saved as UTF-16, and glTF must be UTF-8".into()));
        }
        let json = trim(bytes, 0..bytes.len());
        if !bytes[json.clone()].trim_ascii_start().starts_with(b"{") {
            return Err(Error::NotGltf);
        }
        Ok(Self { json, binary: None })
    }

    /// Exporters get the header's total length wrong, so only the chunks' own lengths count.
    fn split_glb(bytes: &[u8]) -> Result<Self, Error> {
        match word(bytes, 4) {
            Some(2) => {}
            Some(version) => return Err(Error::Version(format!("{version}.0"))),
            None => return Err(Error::Damaged("the GLB header is cut short".into())),
        }
        let json = chunk(bytes, HEADER, b"JSON")?;
        let json = json.ok_or_else(|| Error::Damaged("the GLB does not begin with a JSON chunk".into()))?;
        let binary = chunk(bytes, json.end, b"BIN\0")?;
        Ok(Self { json: trim(bytes, json), binary })
    }
}

fn chunk(bytes: &[u8], at: usize, kind: &[u8; 4]) -> Result<Option<Range<usize>>, Error> {
    let start = at + CHUNK_HEADER;
    let Some(length) = word(bytes, at).filter(|_| bytes.get(at + 4..start) == Some(kind)) else { return Ok(None) };
    let left = bytes.len() - start;
    if length as usize > left {
        return Err(Error::Damaged(format!("the chunk at byte {at} is cut short: it has {left} of {length} bytes")));
    }
    Ok(Some(start..start + length as usize))
}

pub(crate) fn word(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// Leaves out a byte order mark, and the zeros that some exporters pad with.
fn trim(bytes: &[u8], range: Range<usize>) -> Range<usize> {
    let start = range.start + if bytes[range.clone()].starts_with(BOM) { BOM.len() } else { 0 };
    let padding = bytes[start..range.end].iter().rev().take_while(|&&byte| byte == 0).count();
    start..range.end - padding
}
