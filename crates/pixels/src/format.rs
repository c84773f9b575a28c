use std::fmt;

/// A kind of image file that [`decode`](crate::decode) reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// PNG, animated or not.
    Png,
    /// JPEG.
    Jpeg,
    /// WebP, animated or not.
    WebP,
    /// GIF, animated or not.
    Gif,
    /// A Windows bitmap.
    Bmp,
    /// Truevision TGA.
    Tga,
}

impl Format {
    /// Tells the format from a file's first bytes, of which 32 are enough.
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xFF, 0xD8, 0xFF, ..] => Some(Self::Jpeg),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some(Self::Gif),
            // Text may start with "BM" too, so look at the size of the second header.
            [b'B', b'M', ..] if matches!(head.get(14..18), Some([12..=124, 0, 0, 0])) => Some(Self::Bmp),
            _ => is_tga(head).then_some(Self::Tga),
        }
    }

    /// The format that a file name's extension stands for, in any letter case.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "png" | "apng" => Some(Self::Png),
            "jpg" | "jpeg" | "jfif" => Some(Self::Jpeg),
            "webp" => Some(Self::WebP),
            "gif" => Some(Self::Gif),
            "bmp" => Some(Self::Bmp),
            "tga" => Some(Self::Tga),
            _ => None,
        }
    }
}

/// TGA has no signature, but few other files have a valid value in every field of its header.
fn is_tga(head: &[u8]) -> bool {
    let Some(&[_, has_palette, kind, .., w0, w1, h0, h1, depth, descriptor]) = head.first_chunk::<18>() else {
        return false;
    };
    let known_pixels =
        matches!((has_palette, kind & !8, depth), (1, 1, 8 | 16) | (0 | 1, 2, 15 | 16 | 24 | 32) | (0, 3, 8 | 16));
    known_pixels && w0 | w1 != 0 && h0 | h1 != 0 && matches!(descriptor & 0xCF, 0 | 1 | 8)
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Png => "PNG",
            Self::Jpeg => "JPEG",
            Self::WebP => "WebP",
            Self::Gif => "GIF",
            Self::Bmp => "BMP",
            Self::Tga => "TGA",
        })
    }
}
