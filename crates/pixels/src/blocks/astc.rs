//! ASTC, through Arm's encoder. With these settings a block depends on its own texels alone.

use std::sync::{Mutex, PoisonError};

use ctt_astcenc::{
    Context, Flags, Preset, Profile, Swizzle,
    bindings::{astcenc_config, astcenc_image, astcenc_type_ASTCENC_TYPE_U8},
    config_init,
};

use super::BlockFormat;
use crate::{EncodeError, Image, Rect};

/// How much more an error in alpha counts than one in a colour channel. It shows in all three, and in a sprite's outline.
/// Beyond this weight, colour loses more than the blended picture gains.
///
/// The encoder's flag for weighting colour by alpha stays off, since it would give up the bled colour of clear blocks.
const ALPHA_WEIGHT: f32 = 2.0;

pub(super) struct Encoder {
    format: BlockFormat,
    config: astcenc_config,
    /// Contexts that no thread is using. A new one takes longer to make than a band takes to compress.
    idle: Mutex<Vec<Context>>,
}

impl Encoder {
    pub(super) fn new(format: BlockFormat, srgb: bool, quality: u8) -> Result<Self, EncodeError> {
        let (profile, side) = (if srgb { Profile::LdrSrgb } else { Profile::Ldr }, format.block_side());
        let flags = Flags::SELF_DECOMPRESS_ONLY | Flags::USE_DECODE_UNORM8;
        let mut config = config_init(profile, side, side, 1, Preset::Custom(quality.into()), flags).map_err(failed)?;
        config.cw_a_weight = ALPHA_WEIGHT;
        Ok(Self { format, config, idle: Mutex::default() })
    }

    pub(super) fn compress_band(&self, image: &Image, top: u32) -> Result<Vec<u8>, EncodeError> {
        let rows = self.format.block_side().min(image.height() - top);
        let mut band = image.crop(Rect::new(0, top, image.width(), rows));
        let mut slices = [band.pixels_mut().as_mut_ptr().cast()];
        let mut source = astcenc_image {
            dim_x: image.width(),
            dim_y: rows,
            dim_z: 1,
            data_type: astcenc_type_ASTCENC_TYPE_U8,
            data: slices.as_mut_ptr(),
        };
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let reused = idle().pop();
        let mut context = reused.map_or_else(|| Context::new(&self.config), Ok).map_err(failed)?;
        let mut blocks = vec![0; self.format.level_bytes([image.width(), rows])];
        context.compress(&mut source, Swizzle::IDENTITY, &mut blocks).map_err(failed)?;
        idle().push(context);
        Ok(blocks)
    }
}

fn failed(error: ctt_astcenc::Error) -> EncodeError {
    EncodeError(error.to_string())
}
