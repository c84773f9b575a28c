//! Quantising the keys of animations. Their times stay exact, and every channel stays.

use glam::Vec4;
use marquetry_gltf::{Animation, Channel, Interpolation, Model, Packer, Property, Quantized, Role};

use super::{grid::Grid, put};

/// The fewest steps from 0 to a track's largest translation or scale, and to its smallest scale.
const TRACK_STEPS: f32 = 16384.0;
const LEAST_SCALE_STEPS: f32 = 1024.0;
/// About a twentieth of a degree.
const ROTATION_BITS: u32 = 12;
const WEIGHT_STEP: f32 = 1.0 / 512.0;
/// Between rotations whose product is below this, rounding could change which way round is shorter.
const HALF_TURN: f32 = 0.01;

pub(super) fn compress(model: &Model, grid: &Grid, packer: &mut Packer) {
    for (number, animation) in model.animations().iter().enumerate() {
        let mut channels = vec![Vec::new(); animation.samplers.len()];
        animation.channels.iter().for_each(|channel| channels[channel.sampler].push(channel));
        let span = span(model, animation);
        for (place, (sampler, channels)) in animation.samplers.iter().zip(channels).enumerate() {
            let (Some(input), Some(output)) = (model.accessor(sampler.input), model.accessor(sampler.output)) else {
                continue;
            };
            let is_known = |channel: &&Channel| channel.node.is_some() && channel.property != Property::Other;
            if input.count() == 0 || output.count() == 0 || output.width() > 4 || !channels.iter().all(is_known) {
                continue;
            }
            let (values, width) = (output.to_f32s(), output.width());
            let is_spline = sampler.interpolation == Interpolation::CubicSpline;
            let mut times = Quantized::floats(&input.to_f32s(), 1);
            let mut keys = match channels[..] {
                [channel] if !is_spline => quantize(model, grid, channel, &values, width),
                _ => Quantized::floats(&values, width),
            };
            // A track that never changes still overrides other animations, so it keeps a key at each end.
            let per_key = keys.count() / input.count();
            let is_constant = (per_key..keys.count()).all(|at| keys.element(at) == keys.element(at - per_key));
            if is_constant && !is_spline && input.count() > 2 && per_key > 0 && span[0] < span[1] {
                times = Quantized::floats(&span, 1);
                keys = keys.select(&(0..2 * per_key as u32).collect::<Vec<_>>());
            }
            let pointer = format!("/animations/{number}/samplers/{place}");
            for (key, elements, role) in [("input", times, Role::Times), ("output", keys, Role::Other)] {
                let accessor = packer.add(elements, role);
                put(packer.draft(), &pointer, key, Some(accessor.into()));
            }
            if sampler.interpolation == Interpolation::Linear {
                put(packer.draft(), &pointer, "interpolation", None);
            }
        }
    }
}

/// The times of the first key and of the last.
fn span(model: &Model, animation: &Animation) -> [f32; 2] {
    let inputs = animation.samplers.iter().flat_map(|sampler| model.accessor(sampler.input)?.iter::<f32>());
    inputs.flatten().fold([f32::INFINITY, f32::NEG_INFINITY], |[start, end], time| [start.min(time), end.max(time)])
}

fn quantize(model: &Model, grid: &Grid, channel: &Channel, values: &[f32], width: usize) -> Quantized {
    let sizes = || values.iter().map(|value| value.abs()).filter(|size| size.is_normal());
    let step = sizes().fold(0.0, f32::max) / TRACK_STEPS;
    match channel.property {
        Property::Translation => {
            let parent = channel.node.and_then(|node| model.nodes()[node].parent);
            Quantized::on_grid(values, width, step.min(grid.step_in(parent)))
        }
        Property::Scale => {
            Quantized::on_grid(values, width, sizes().map(|size| size / LEAST_SCALE_STEPS).fold(step, f32::min))
        }
        Property::Rotation => {
            let keys: &[[f32; 4]] = values.as_chunks().0;
            let is_clear = |pair: &[[f32; 4]]| Vec4::from(pair[0]).dot(pair[1].into()).abs() > HALF_TURN;
            if keys.windows(2).all(is_clear) { rotations(values, ROTATION_BITS) } else { Quantized::floats(values, 4) }
        }
        _ => Quantized::on_grid(values, width, WEIGHT_STEP),
    }
}

pub(super) fn rotations(values: &[f32], bits: u32) -> Quantized {
    let units = values.as_chunks().0.iter().map(|&value| Some(Vec4::from_array(value).try_normalize()?.to_array()));
    units
        .collect::<Option<Vec<_>>>()
        .map_or_else(|| Quantized::floats(values, 4), |units| Quantized::rotations(&units, bits))
}
