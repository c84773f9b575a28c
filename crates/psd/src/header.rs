//! The fixed fields at the start of a file.

use crate::error::Cause;
use crate::pixels::Rect;
use crate::reader::{Parsed, Reader};

/// Whether a file that begins with these bytes is a PSD or PSB file.
pub fn is_psd(head: &[u8]) -> bool {
    matches!(head, [b'8', b'B', b'P', b'S', 0, 1 | 2, ..])
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ColorMode {
    Grey,
    Indexed,
    Rgb,
}

#[derive(Clone, Copy)]
pub(crate) struct Header {
    pub(crate) is_psb: bool,
    /// Those of the merged image: its colours, perhaps its transparency, and saved selections.
    pub(crate) channels: usize,
    pub(crate) canvas: Rect,
    pub(crate) sample_bytes: usize,
    pub(crate) mode: ColorMode,
}

impl Header {
    pub(crate) fn parse(file: &mut Reader) -> Parsed<Self> {
        let [.., version] = file.array::<6>()?;
        file.bytes(6)?;
        let (channels, height, width) = (file.u16()?.into(), file.u32()?, file.u32()?);
        let (depth, mode) = (file.u16()?, file.u16()?);
        let mode = match mode {
            1 => ColorMode::Grey,
            2 => ColorMode::Indexed,
            3 => ColorMode::Rgb,
            0 => return Err(Cause::ColorMode("Bitmap")),
            4 => return Err(Cause::ColorMode("CMYK")),
            7 => return Err(Cause::ColorMode("Multichannel")),
            8 => return Err(Cause::ColorMode("Duotone")),
            9 => return Err(Cause::ColorMode("Lab")),
            _ => return Err(Cause::Damaged("the colour mode is unknown")),
        };
        if depth != 8 && (depth != 16 || mode == ColorMode::Indexed) {
            return Err(Cause::Depth(depth));
        }
        let canvas = Rect::checked([0, 0, width.into(), height.into()])?;
        let header = Self { is_psb: version == 2, channels, canvas, sample_bytes: usize::from(depth / 8), mode };
        match canvas.is_empty() || channels < header.colors() {
            true => Err(Cause::Damaged("the canvas has no pixels or too few channels")),
            false => Ok(header),
        }
    }

    /// The number of channels that hold colour.
    pub(crate) fn colors(&self) -> usize {
        if self.mode == ColorMode::Rgb { 3 } else { 1 }
    }
}
