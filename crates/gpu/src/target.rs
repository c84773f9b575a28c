use wgpu::{TextureFormat, TextureFormatFeatureFlags as Flags};

use crate::DeviceError;

/// The attachments of the render pass that a renderer will draw in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Target {
    /// The format of its one colour attachment.
    pub color: TextureFormat,
    /// The format of its depth attachment, which is cleared to 1.
    pub depth: Option<TextureFormat>,
    /// The samples a pixel.
    pub samples: u32,
}

impl Target {
    /// With no depth attachment, and one sample a pixel.
    pub const fn new(color: TextureFormat) -> Self {
        Self { color, depth: None, samples: 1 }
    }

    /// The same with a depth attachment.
    pub const fn with_depth(self, depth: TextureFormat) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// The same with so many samples a pixel.
    pub const fn with_samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Whether colours are written as light, which the format or the display encodes. Otherwise shaders write sRGB.
    #[cfg(feature = "window")]
    pub(crate) fn is_linear(self) -> bool {
        self.color.is_srgb() || is_float(self.color)
    }

    /// Finds what would otherwise be a panic inside wgpu.
    pub(crate) fn check(self, device: &wgpu::Device) -> Result<(), DeviceError> {
        let features = device.features();
        let can = |format: TextureFormat, flags: Flags| {
            let known = format.guaranteed_format_features(features);
            let is_sure = known.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
                && known.flags.contains(flags)
                && known.flags.sample_count_supported(self.samples);
            // Only the adapter knows what it can do beyond that.
            is_sure
                || features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
                    && self.samples.is_power_of_two()
        };
        let is_sound = self.color.has_color_aspect()
            && can(self.color, Flags::BLENDABLE)
            && self.depth.is_none_or(|depth| {
                depth.is_depth_stencil_format()
                    && features.contains(depth.required_features())
                    && can(depth, Flags::empty())
            });
        if is_sound { Ok(()) } else { Err(DeviceError::Target(self)) }
    }
}

pub(crate) fn is_float(format: TextureFormat) -> bool {
    matches!(format, TextureFormat::Rg11b10Ufloat | TextureFormat::Rgba16Float | TextureFormat::Rgba32Float)
}
