//! The images of a texture atlas: decoding, trimming, turning, scaling, bleeding and encoding.
//!
//! Everything is 8-bit RGBA, with the origin at the top left.
//!
//! ```
//! use marquetry_pixels::{Canvas, Image, Rect};
//!
//! let mut image = Image::new(8, 8);
//! image.row_mut(2)[3] = [255, 0, 0, 255];
//! let canvas = Canvas::from_image(&image);
//! assert_eq!(canvas.bounds(), Rect::new(3, 2, 1, 1));
//! ```

mod band;
mod bleed;
mod blocks;
mod canvas;
#[cfg(feature = "compress")]
mod compact;
mod decode;
mod digest;
mod encode;
mod format;
mod image;
mod mark;
mod mip;
mod page;
mod rect;
mod scale;
pub mod srgb;

pub use band::{Band, EncodeError};
#[cfg(feature = "compress")]
pub use blocks::{ASTC_QUALITY, Ktx2Options};
pub use blocks::{BasisFormat, BasisTexture, BlockFormat, BlockTexture, TextureFile};
#[cfg(feature = "cpp-encoders")]
pub use blocks::{UastcOptions, encode_etc1s, encode_uastc};
pub use canvas::Canvas;
#[cfg(feature = "c-encoders")]
pub use compact::encode_lossy_webp;
#[cfg(feature = "smallest-png")]
pub use compact::shrink_png;
#[cfg(feature = "compress")]
pub use compact::{JpegSteps, encode_jpeg_page, encode_png_texture, encode_png8, encode_webp};
pub use decode::{DecodeError, Frame, Frames, MAX_PIXELS, MAX_SIDE, decode, decode_still, decode_texels};
pub use digest::PixelDigest;
pub use encode::{PngKind, encode_jpeg, encode_png, encode_png_in_bands};
pub use format::Format;
pub use image::{CLEAR, Image, Rgba, premultiplied};
pub use mark::{is_lossy, is_marked, is_picture, unpacked_digest};
pub use mip::Content;
pub use page::{PageTexels, Suitability, block_formats_of};
pub use rect::Rect;
pub use scale::{Resampling, scaled_side};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
