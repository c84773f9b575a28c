//! Checks that everything a model refers to exists and has the right shape.

mod animations;
mod meshes;
mod nodes;

use std::fmt::Display;

pub(crate) use nodes::link_nodes;

use crate::accessor::Layout;
use crate::error::{lookup, refer};
use crate::limits::Budget;
use crate::{Error, Model};

pub(crate) fn all(model: &Model, mut budget: Budget) -> Result<(), Error> {
    textures(model)?;
    let summaries = meshes::check(model, &mut budget)?;
    nodes::check(model, &summaries, &mut budget)?;
    animations::check(model, &summaries, &mut budget)
}

fn textures(model: &Model) -> Result<(), Error> {
    for (i, texture) in model.textures().iter().enumerate() {
        refer(&model.images, texture.image, "image", format_args!("textures[{i}].source"))?;
        let basis = format_args!("textures[{i}].extensions.KHR_texture_basisu.source");
        refer(&model.images, texture.basis_image, "image", basis)?;
        refer(model.samplers(), texture.sampler, "sampler", format_args!("textures[{i}].sampler"))?;
    }
    for (i, material) in model.materials().iter().enumerate() {
        for (name, slot) in material.texture_slots() {
            lookup(model.textures(), slot.texture, "texture", format_args!("materials[{i}].{name}.index"))?;
        }
    }
    Ok(())
}

/// The accessor at `path`, which must have one of the `widths`, if any are given.
fn accessor<'m>(model: &'m Model, index: usize, widths: &[usize], path: impl Display) -> Result<&'m Layout, Error> {
    let layout = lookup(&model.accessors, index, "accessor", &path)?;
    match (layout.format.width, widths.first()) {
        (width, Some(wanted)) if !widths.contains(&width) => {
            Err(Error::invalid(path, format!("accessor {index} has {width} components an element, not {wanted}")))
        }
        _ => Ok(layout),
    }
}

fn count_is(layout: &Layout, wanted: usize, path: impl Display) -> Result<(), Error> {
    if layout.count == wanted {
        return Ok(());
    }
    Err(Error::invalid(path, format!("its accessor has {} elements where {wanted} are needed", layout.count)))
}
