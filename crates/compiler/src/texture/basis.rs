//! Basis Universal pages in KTX2, which a game transcodes to a block format that its device has.

use marquetry_pixels::{BasisFormat, Content};

use super::{EncodeBand, Encoding, MISSING_CPP, PageEncoder, PageImage};
use crate::model::Error;

pub(super) const UASTC: PageEncoder = PageEncoder {
    extension: "ktx2",
    containers: &[],
    missing_feature: MISSING_CPP,
    takes_quality: true,
    encoding: |_, _| Encoding::Basis(BasisFormat::Uastc),
    write,
};

/// ETC1S gives a block one hue, which would ruin normals and other data.
pub(super) const ETC1S: PageEncoder = PageEncoder {
    encoding: |content, _| {
        Encoding::Basis(if content == Content::Color { BasisFormat::Etc1s } else { BasisFormat::Uastc })
    },
    ..UASTC
};

#[cfg(feature = "cpp-encoders")]
fn write(page: &PageImage, encode_band: &EncodeBand) -> Result<Vec<u8>, Error> {
    use marquetry_layout::Effort;
    use marquetry_pixels::{Ktx2Options, UastcOptions, encode_etc1s, encode_uastc};

    const USUAL_ETC1S_QUALITY: u8 = 70;
    let (options, srgb, premultiplied) = (page.options, page.content == Content::Color, page.is_premultiplied);
    if page.encoding == Encoding::Basis(BasisFormat::Etc1s) {
        return Ok(encode_etc1s(page.levels, srgb, premultiplied, options.quality.unwrap_or(USUAL_ETC1S_QUALITY))?);
    }
    let level = match options.effort {
        Effort::Fast => 1,
        Effort::Best => 3,
        _ => 2,
    };
    let quality = options.quality.filter(|_| srgb).unwrap_or(100);
    let file = Ktx2Options { premultiplied, zstd: options.zstd };
    encode_uastc(page.levels, UastcOptions { srgb, level, quality }, file, encode_band)
}

#[cfg(not(feature = "cpp-encoders"))]
fn write(_: &PageImage, _: &EncodeBand) -> Result<Vec<u8>, Error> {
    Err(Error::of_flags(&["texture"], "Basis Universal needs the compiler's feature `cpp-encoders`".into()))
}
