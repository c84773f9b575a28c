//! The marks by which compiled pages are told from art. Each lies near the start of its file.

use crate::{Format, PixelDigest};

/// A text chunk, straight after the header.
pub(crate) const PNG: &[u8] = b"Software\0Marquetry";
pub(crate) const PNG8: &[u8] = b"Software\0Marquetry PNG8";
pub(crate) const PICTURE: &[u8] = b"Software\0Marquetry picture";
/// The digest of the pixels follows it. It has another keyword, since an unpacked sprite is art and may be packed.
pub(crate) const UNPACKED: &[u8] = b"Comment\0Unpacked by Marquetry from pixels ";
/// The signature and the header chunk.
pub(crate) const PNG_HEADER_BYTES: usize = 33;
/// An empty chunk, straight after the extended header.
pub(crate) const WEBP: &[u8] = b"MARQ\0\0\0\0";
pub(crate) const WEBP_HEADER_BYTES: usize = 30;
/// A comment segment, straight after the JFIF header.
pub(crate) const JPEG: &[u8] = b"\xFF\xFE\x00\x0BMarquetry";
pub(crate) const JPEG_HEADER_BYTES: usize = 20;
/// A key and its value, in either version of KTX.
pub(crate) const KTX: &[u8] = b"KTXwriter\0Marquetry\0";
/// In the header's reserved words, where other writers sign too.
pub(crate) const DDS: &[u8] = b"Marquetry\0";
pub(crate) const DDS_RESERVED_AT: usize = 32;
pub(crate) const DDS_MAGIC: &[u8] = b"DDS ";
pub(crate) const KTX1_MAGIC: &[u8] = b"\xABKTX 11\xBB\r\n\x1A\n";
const HEAD_BYTES: usize = 1024;

/// Whether a file's first bytes are those of a compiled page, such as a [`PngKind::Marked`](crate::PngKind::Marked)
/// image. For PNG, JPEG and WebP 64 bytes are enough, and for KTX2, KTX and DDS 1,024.
pub fn is_marked(head: &[u8]) -> bool {
    let has = |at: usize, mark: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(mark));
    if is_container(head) {
        return has(DDS_RESERVED_AT, DDS) || (0..HEAD_BYTES).any(|at| has(at, KTX));
    }
    match Format::of(head) {
        Some(Format::WebP) => has(WEBP_HEADER_BYTES, WEBP),
        Some(Format::Jpeg) => has(JPEG_HEADER_BYTES, JPEG),
        _ => png_text(head).starts_with(PNG),
    }
}

/// Whether a file's first bytes, of which 128 are enough, are those of a [`PngKind::Picture`](crate::PngKind::Picture).
pub fn is_picture(head: &[u8]) -> bool {
    png_text(head).starts_with(PICTURE)
}

/// The digest that a [`PngKind::Unpacked`](crate::PngKind::Unpacked) file had when it was written, from its first 128
/// bytes. Some editors keep the mark, so a file with other pixels has been painted on since.
pub fn unpacked_digest(head: &[u8]) -> Option<PixelDigest> {
    str::from_utf8(png_text(head).strip_prefix(UNPACKED)?.get(..16)?).ok()?.parse().ok()
}

/// Whether a file's first bytes are those of a block texture, a compiled palette image, a JPEG image or a lossy WebP one.
/// 64 bytes are enough, unless a WebP image starts with a colour profile.
pub fn is_lossy(head: &[u8]) -> bool {
    match Format::of(head) {
        Some(Format::Jpeg) => true,
        Some(Format::WebP) => webp_chunks(head).any(|name| name == b"VP8 " || name == b"ALPH"),
        _ => is_container(head) || png_text(head).starts_with(PNG8),
    }
}

/// Whether a file's first bytes are those of KTX2, KTX or DDS.
pub(crate) fn is_container(head: &[u8]) -> bool {
    [&ktx2::MAGIC, KTX1_MAGIC, DDS_MAGIC].iter().any(|magic| head.starts_with(magic))
}

/// The names of a WebP file's chunks.
fn webp_chunks(head: &[u8]) -> impl Iterator<Item = &[u8; 4]> {
    let mut rest = head.get(12..);
    std::iter::from_fn(move || {
        let (name, after) = rest?.split_first_chunk()?;
        let (&length, body) = after.split_first_chunk()?;
        rest = body.get((u32::from_le_bytes(length) as usize).saturating_add(1) & !1..);
        Some(name)
    })
}

fn png_text(head: &[u8]) -> &[u8] {
    // A chunk starts with its length.
    head.get(PNG_HEADER_BYTES + 4..).and_then(|chunk| chunk.strip_prefix(b"tEXt")).unwrap_or_default()
}
