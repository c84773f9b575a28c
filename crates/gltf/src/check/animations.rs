use super::meshes::Summary;
use super::{accessor, count_is};
use crate::error::lookup;
use crate::limits::Budget;
use crate::{Error, Interpolation, Model, Property};

pub(super) fn check(model: &Model, meshes: &[Summary], budget: &mut Budget) -> Result<(), Error> {
    for (a, animation) in model.animations().iter().enumerate() {
        for (s, sampler) in animation.samplers.iter().enumerate() {
            accessor(model, sampler.input, &[1], format_args!("animations[{a}].samplers[{s}].input"))?;
            accessor(model, sampler.output, &[], format_args!("animations[{a}].samplers[{s}].output"))?;
        }
        for (c, channel) in animation.channels.iter().enumerate() {
            let (s, path) = (channel.sampler, format_args!("animations[{a}].channels[{c}]"));
            let sampler = lookup(&animation.samplers, s, "sampler", format_args!("{path}.sampler"))?;
            let Some(node) = channel.node else { continue };
            let node = lookup(model.nodes(), node, "node", format_args!("{path}.target.node"))?;
            let targets = node.mesh.map_or(0, |mesh| meshes[mesh].targets);
            let (width, per_value) = match channel.property {
                Property::Translation | Property::Scale => (3, 1),
                Property::Rotation => (4, 1),
                Property::Weights if targets > 0 => (1, targets),
                // Viewers ignore the weights of a node that has nothing to morph.
                Property::Weights | Property::Other => continue,
            };
            let per_key = per_value * if sampler.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
            let path = format_args!("animations[{a}].samplers[{s}].output");
            let output = accessor(model, sampler.output, &[width], path)?;
            count_is(output, model.accessors[sampler.input].count.saturating_mul(per_key), path)?;
            budget.spend(output.count, width + 1, path)?;
        }
    }
    Ok(())
}
