//! Big-endian fields, read from a slice with every length checked.

use crate::error::Cause;

pub(crate) type Parsed<T> = Result<T, Cause>;

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn bytes(&mut self, count: usize) -> Parsed<&'a [u8]> {
        self.0.split_off(..count).ok_or(Cause::CutShort)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        self.bytes(N)?.try_into().map_err(|_| Cause::CutShort)
    }

    pub(crate) fn u8(&mut self) -> Parsed<u8> {
        self.array().map(u8::from_be_bytes)
    }

    pub(crate) fn u16(&mut self) -> Parsed<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub(crate) fn i16(&mut self) -> Parsed<i16> {
        self.array().map(i16::from_be_bytes)
    }

    pub(crate) fn u32(&mut self) -> Parsed<u32> {
        self.array().map(u32::from_be_bytes)
    }

    pub(crate) fn i32(&mut self) -> Parsed<i32> {
        self.array().map(i32::from_be_bytes)
    }

    pub(crate) fn f64(&mut self) -> Parsed<f64> {
        self.array().map(f64::from_be_bytes)
    }

    /// A length of four bytes, or of eight where a PSB file has a `wide` one.
    pub(crate) fn length(&mut self, wide: bool) -> Parsed<usize> {
        let length = if wide { self.array().map(u64::from_be_bytes)? } else { self.u32()?.into() };
        usize::try_from(length).map_err(|_| Cause::CutShort)
    }

    /// A length, and that many bytes.
    pub(crate) fn section(&mut self, wide: bool) -> Parsed<Self> {
        let length = self.length(wide)?;
        self.bytes(length).map(Self)
    }

    /// Skips what pads `length` bytes to a multiple. Some writers leave the last padding out.
    pub(crate) fn skip_padding(&mut self, length: usize, multiple: usize) {
        self.0 = self.0.get(length.next_multiple_of(multiple) - length..).unwrap_or_default();
    }

    /// Bytes after a length of one byte, with both padded to a multiple.
    pub(crate) fn pascal_string(&mut self, multiple: usize) -> Parsed<&'a [u8]> {
        let length = self.u8()?.into();
        let text = self.bytes(length)?;
        self.skip_padding(length + 1, multiple);
        Ok(text)
    }

    pub(crate) fn unicode_string(&mut self) -> Parsed<String> {
        let length = self.length(false)?.checked_mul(2).ok_or(Cause::CutShort)?;
        let units: Vec<u16> = self.bytes(length)?.as_chunks().0.iter().copied().map(u16::from_be_bytes).collect();
        Ok(String::from_utf16_lossy(&units).trim_end_matches('\0').into())
    }

    /// The key and the data of each *tagged block* from here on. They hold all that the format has gained since 3.0.
    pub(crate) fn tagged_blocks(mut self, is_psb: bool) -> Parsed<Vec<([u8; 4], Self)>> {
        const WIDE_IN_PSB: &[u8] =
            b"LMskLr16Lr32LayrMt16Mt32MtrnAlphFMsklnk2lnk3lnkEFXidFEidFELSPxSDpthsextdextncinfartd";
        let mut blocks = Vec::new();
        // Writers differ in how they pad a block, and in whether its length counts that.
        while let Some(start) = self.0.iter().position(|&byte| byte != 0).filter(|start| start + 12 <= self.0.len()) {
            self.bytes(start)?;
            let (signature, key) = (self.array()?, self.array()?);
            let wide = match &signature {
                b"8BIM" => is_psb && WIDE_IN_PSB.as_chunks().0.contains(&key),
                b"8B64" => is_psb,
                _ => return Err(Cause::Damaged("a block of settings has no signature")),
            };
            blocks.push((key, self.section(wide)?));
        }
        Ok(blocks)
    }
}
