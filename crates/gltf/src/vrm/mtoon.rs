use serde::Deserialize;

use crate::TextureSlot;

/// VRM's toon shading, with the names, units and linear colours of MToon 1.0. A 0.x material is converted to them,
/// but its masks stay in the red channel.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Mtoon {
    /// Whether a blended surface writes depth.
    pub transparent_with_z_write: bool,
    /// Orders blended materials: higher is later.
    pub render_queue_offset_number: i32,
    /// The colour in shade.
    pub shade_color_factor: [f32; 3],
    /// Multiplies the colour in shade.
    pub shade_multiply_texture: Option<TextureSlot>,
    /// Moves the border between light and shade.
    pub shading_shift_factor: f32,
    /// Its red is added to the shift.
    pub shading_shift_texture: Option<TextureSlot>,
    /// How sharp the border is.
    pub shading_toony_factor: f32,
    /// How even the ambient light is.
    pub gi_equalization_factor: f32,
    /// Multiplies the matcap.
    pub matcap_factor: [f32; 3],
    /// Looked up by the normal, not by the mesh's UVs.
    pub matcap_texture: Option<TextureSlot>,
    /// The colour of the rim light.
    pub parametric_rim_color_factor: [f32; 3],
    /// Masks the matcap and the rim light.
    pub rim_multiply_texture: Option<TextureSlot>,
    /// How much the scene's light affects the rim.
    pub rim_lighting_mix_factor: f32,
    /// How narrow the rim is.
    pub parametric_rim_fresnel_power_factor: f32,
    /// Widens the rim.
    pub parametric_rim_lift_factor: f32,
    /// The unit of the outline's width.
    pub outline_width_mode: OutlineMode,
    /// The outline's width.
    pub outline_width_factor: f32,
    /// Its green multiplies the width.
    pub outline_width_multiply_texture: Option<TextureSlot>,
    /// The outline's colour.
    pub outline_color_factor: [f32; 3],
    /// How much the scene's light affects the outline.
    pub outline_lighting_mix_factor: f32,
    /// Its blue multiplies the three speeds.
    pub uv_animation_mask_texture: Option<TextureSlot>,
    /// In textures a second.
    pub uv_animation_scroll_x_speed_factor: f32,
    /// In textures a second.
    pub uv_animation_scroll_y_speed_factor: f32,
    /// In radians a second.
    pub uv_animation_rotation_speed_factor: f32,
}

/// How an outline's width is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum OutlineMode {
    /// There is no outline.
    None,
    /// In metres.
    WorldCoordinates,
    /// As a share of the screen's height.
    ScreenCoordinates,
}

impl Mtoon {
    pub(crate) fn slots(&self) -> [(&'static str, &Option<TextureSlot>); 6] {
        [
            ("extensions.VRMC_materials_mtoon.shadeMultiplyTexture", &self.shade_multiply_texture),
            ("extensions.VRMC_materials_mtoon.shadingShiftTexture", &self.shading_shift_texture),
            ("extensions.VRMC_materials_mtoon.matcapTexture", &self.matcap_texture),
            ("extensions.VRMC_materials_mtoon.rimMultiplyTexture", &self.rim_multiply_texture),
            ("extensions.VRMC_materials_mtoon.outlineWidthMultiplyTexture", &self.outline_width_multiply_texture),
            ("extensions.VRMC_materials_mtoon.uvAnimationMaskTexture", &self.uv_animation_mask_texture),
        ]
    }
}

impl Default for Mtoon {
    fn default() -> Self {
        Self {
            transparent_with_z_write: false,
            render_queue_offset_number: 0,
            shade_color_factor: [0.; 3],
            shade_multiply_texture: None,
            shading_shift_factor: 0.,
            shading_shift_texture: None,
            shading_toony_factor: 0.9,
            gi_equalization_factor: 0.9,
            matcap_factor: [1.; 3],
            matcap_texture: None,
            parametric_rim_color_factor: [0.; 3],
            rim_multiply_texture: None,
            rim_lighting_mix_factor: 1.,
            parametric_rim_fresnel_power_factor: 5.,
            parametric_rim_lift_factor: 0.,
            outline_width_mode: OutlineMode::None,
            outline_width_factor: 0.,
            outline_width_multiply_texture: None,
            outline_color_factor: [0.; 3],
            outline_lighting_mix_factor: 1.,
            uv_animation_mask_texture: None,
            uv_animation_scroll_x_speed_factor: 0.,
            uv_animation_scroll_y_speed_factor: 0.,
            uv_animation_rotation_speed_factor: 0.,
        }
    }
}
