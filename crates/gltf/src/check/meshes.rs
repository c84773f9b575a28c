use std::fmt::Arguments;

use super::{accessor, count_is};
use crate::error::refer;
use crate::limits::Budget;
use crate::{Error, Model, Primitive};

/// What nodes and animations need to know of a mesh.
pub(super) struct Summary {
    pub(super) largest_joint: Option<usize>,
    pub(super) targets: usize,
}

pub(super) fn check(model: &Model, budget: &mut Budget) -> Result<Vec<Summary>, Error> {
    let mut checker = Checker { model, largest: vec![None; model.accessors.len()] };
    let mut summaries = Vec::with_capacity(model.meshes().len());
    for (m, mesh) in model.meshes().iter().enumerate() {
        let mut largest_joint = None;
        for (p, primitive) in mesh.primitives.iter().enumerate() {
            let path = format_args!("meshes[{m}].primitives[{p}]");
            refer(model.materials(), primitive.material, "material", format_args!("{path}.material"))?;
            largest_joint = largest_joint.max(checker.vertices(primitive, path)?);
            let indices = checker.indices(primitive, path)?;
            budget.spend(indices, primitive.mode.growth(), path)?;
            budget.spend(model.vertex_count(primitive), 1, path)?;
        }
        summaries.push(Summary { largest_joint, targets: mesh.target_count() });
    }
    Ok(summaries)
}

struct Checker<'m> {
    model: &'m Model<'m>,
    /// By accessor, so that a shared one is scanned once.
    largest: Vec<Option<usize>>,
}

impl Checker<'_> {
    /// Returns the largest joint that any vertex names.
    fn vertices(&mut self, primitive: &Primitive, path: Arguments) -> Result<Option<usize>, Error> {
        let count = self.model.vertex_count(primitive);
        let mut largest_joint = None;
        for (name, index) in primitive.attributes.iter() {
            let escaped = name.escape_debug();
            let path = format_args!("{path}.attributes.{escaped}");
            let layout = accessor(self.model, index, widths(name), path)?;
            count_is(layout, count, path)?;
            if name.starts_with("JOINTS_") {
                if layout.format.component_type.size() > 2 {
                    return Err(Error::invalid(path, format!("accessor {index} must hold bytes or 16-bit integers")));
                }
                largest_joint = largest_joint.max(self.largest(index, path)?);
            }
        }
        for (t, target) in primitive.targets.iter().enumerate() {
            for (name, index) in target.iter() {
                let escaped = name.escape_debug();
                let path = format_args!("{path}.targets[{t}].{escaped}");
                let widths = if name == "TANGENT" { &[3, 4] } else { widths(name) };
                count_is(accessor(self.model, index, widths, path)?, count, path)?;
            }
        }
        Ok(largest_joint)
    }

    /// Returns their number.
    fn indices(&mut self, primitive: &Primitive, path: Arguments) -> Result<usize, Error> {
        let vertices = self.model.vertex_count(primitive);
        let Some(index) = primitive.indices else { return Ok(vertices) };
        let path = format_args!("{path}.indices");
        let count = accessor(self.model, index, &[1], path)?.count;
        match self.largest(index, path)? {
            Some(vertex) if vertex >= vertices => {
                Err(Error::invalid(path, format!("there is no vertex {vertex} among {vertices}")))
            }
            _ => Ok(count),
        }
    }

    fn largest(&mut self, index: usize, path: Arguments) -> Result<Option<usize>, Error> {
        let accessor = self.model.accessor(index).filter(|a| a.component_type().is_unsigned() && !a.normalized());
        let accessor =
            accessor.ok_or_else(|| Error::invalid(path, format!("accessor {index} must hold unsigned integers")))?;
        self.largest[index] = self.largest[index].or_else(|| accessor.largest());
        Ok(self.largest[index])
    }
}

fn widths(attribute: &str) -> &'static [usize] {
    match attribute {
        "POSITION" | "NORMAL" => &[3],
        "TANGENT" => &[4],
        _ if attribute.starts_with("TEXCOORD_") => &[2],
        _ if attribute.starts_with("COLOR_") => &[3, 4],
        _ if attribute.starts_with("JOINTS_") || attribute.starts_with("WEIGHTS_") => &[4],
        _ => &[],
    }
}
