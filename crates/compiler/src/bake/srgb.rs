//! The sRGB curve. Above 1 it goes on as Unity's does, since VRM 0.x holds Unity's bright colours.

pub(super) fn to_linear(encoded: f32) -> f32 {
    match encoded {
        ..=0.04045 => encoded / 12.92,
        ..=1.0 => ((encoded + 0.055) / 1.055).powf(2.4),
        _ => encoded.powf(2.2),
    }
}

pub(super) fn from_linear(linear: f32) -> f32 {
    match linear {
        ..=0.003_130_8 => linear * 12.92,
        ..1.0 => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
        _ => linear.powf(1.0 / 2.2),
    }
}
