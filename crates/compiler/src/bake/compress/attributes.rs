//! The form in which each attribute of a vertex is stored.

use marquetry_gltf::{Accessor, Attributes, ComponentType, Quantized};

use super::shading::{Shading, UNKNOWN_UV_STEP};

/// What a morph target adds to a direction is about as fine as the direction.
const DIRECTION_STEP: f32 = 1.0 / 128.0;
/// For colours that a byte would band. The error is under two levels of sRGB, even next to black.
const COLOR_STEP: f32 = 1.0 / 1024.0;
/// Above this much light, a byte's rounding is under three levels of sRGB.
const DARK: f32 = 0.02;

/// How finely the vertices of some primitives are stored.
pub(super) struct Precision<'a> {
    pub(super) position_step: f32,
    pub(super) shading: Shading,
    /// The primitives' own attributes.
    pub(super) attributes: &'a Attributes,
}

impl Precision<'_> {
    /// Whether nothing reads an attribute. A second UV set may be a lightmap's, and needs the first to be there.
    pub(super) fn is_unread(&self, name: &str) -> bool {
        match name {
            "TEXCOORD_0" => self.shading.uv_step.is_infinite() && self.attributes.get("TEXCOORD_1").is_none(),
            "TANGENT" => !self.shading.reads_tangents,
            _ => false,
        }
    }

    pub(super) fn quantize(&self, name: &str, accessor: Accessor, are_deltas: bool) -> Quantized {
        let (values, width, kind) = (accessor.to_f32s(), accessor.width(), accessor.component_type());
        let on_grid = |step: f32| Quantized::on_grid(&values, width, step);
        let bytes = |values: &[f32], normalized| Quantized::integers(values, width, ComponentType::U8, normalized);
        let is_float = kind == ComponentType::F32;
        match (name.split_once('_').map_or(name, |(semantic, _)| semantic), are_deltas) {
            ("POSITION", _) if is_float => on_grid(self.position_step),
            ("NORMAL" | "TANGENT", false) => Quantized::directions(&values, width),
            ("NORMAL" | "TANGENT", true) if is_float => on_grid(DIRECTION_STEP),
            ("TEXCOORD", _) if is_float && name == "TEXCOORD_0" && self.shading.uv_step.is_finite() => {
                on_grid(self.shading.uv_step)
            }
            ("TEXCOORD", _) if is_float => on_grid(self.shading.uv_step.min(UNKNOWN_UV_STEP)),
            // Further sets of colours often hold a game's own numbers.
            ("COLOR", false) if name == "COLOR_0" && values.iter().copied().all(fits_a_byte) => bytes(&values, true),
            ("COLOR", _) if name == "COLOR_0" => on_grid(COLOR_STEP),
            ("JOINTS", false) if values.iter().all(|&joint| joint < 256.0) => bytes(&values, false),
            ("WEIGHTS", false) if self.attributes.get("WEIGHTS_1").is_none() => bytes(
                &values.as_chunks().0.iter().flat_map(|&weights| whole_weights(weights)).collect::<Vec<_>>(),
                true,
            ),
            _ => Quantized::integers(&values, width, kind, accessor.normalized()),
        }
    }
}

fn fits_a_byte(light: f32) -> bool {
    let error = ((light * 255.0).round() / 255.0 - light).abs();
    (DARK..=1.0).contains(&light) || (0.0..DARK).contains(&light) && error <= COLOR_STEP / 2.0
}

/// Weights in steps of 1/255 that still add up to 1, or else the vertex would be drawn towards the origin.
fn whole_weights(weights: [f32; 4]) -> [f32; 4] {
    let (sum, mut running, mut given) = (weights.iter().sum::<f32>(), 0.0, 0.0);
    if !sum.is_normal() {
        return [0.0; 4];
    }
    weights.map(|weight| {
        running += weight;
        let share = (255.0 * running / sum).round() - given;
        given += share;
        share / 255.0
    })
}
