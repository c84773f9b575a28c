//! The sRGB curve, between stored values and linear light.
//!
//! The standard ends at 1. Above it, these follow Unity with a plain power of 2.2, because the only such values that
//! reach them are the bright colours of VRM 0.x, which are Unity's.

use std::{array, sync::LazyLock};

const BRIGHT_GAMMA: f32 = 2.2;

/// The linear light that each byte stands for.
pub static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| array::from_fn(|byte| to_linear(byte as f32 / 255.0)));

/// The linear light that a stored value stands for.
pub fn to_linear(encoded: f32) -> f32 {
    match encoded {
        ..=0.04045 => encoded / 12.92,
        ..=1.0 => power((encoded + 0.055) / 1.055, 2.4),
        _ => power(encoded, BRIGHT_GAMMA),
    }
}

/// The stored value for an amount of linear light.
pub fn from_linear(linear: f32) -> f32 {
    match linear {
        ..=0.003_130_8 => linear * 12.92,
        ..1.0 => 1.055 * power(linear, 1.0 / 2.4) - 0.055,
        _ => power(linear, 1.0 / BRIGHT_GAMMA),
    }
}

/// The byte nearest to [`from_linear`], found quickly enough for every texel of an image.
pub fn byte_from_linear(linear: f32) -> u8 {
    static HALFWAY: LazyLock<[f32; 255]> =
        LazyLock::new(|| array::from_fn(|byte| to_linear((byte as f32 + 0.5) / 255.0)));
    HALFWAY.partition_point(|&halfway| halfway <= linear) as u8
}

/// `f32::powf` calls the system's library, whose last bit differs between systems, and so would the output.
fn power(base: f32, exponent: f32) -> f32 {
    libm::pow(base.into(), exponent.into()) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_comes_back_from_its_light() {
        assert!((0..=255).all(|byte| byte_from_linear(LINEAR[usize::from(byte)]) == byte));
        assert_eq!([-1.0, 0.5, 9.0].map(byte_from_linear), [0, 188, 255]);
    }

    #[test]
    fn the_curve_is_the_standard_up_to_1_and_a_power_of_2_2_above() {
        for (encoded, linear) in [(0.0, 0.0), (0.02, 0.001_548), (0.5, 0.214_041), (1.0, 1.0), (2.0, 4.594_793)] {
            assert!((to_linear(encoded) - linear).abs() < 1e-5, "{encoded}");
            assert!((from_linear(linear) - encoded).abs() < 1e-5, "{linear}");
        }
    }
}
