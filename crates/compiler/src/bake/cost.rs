//! What a model costs to draw, to hold and to ship.

use std::collections::HashSet;

use marquetry_gltf::{Model, Node, Topology};
use serde::Serialize;

/// What a model costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ModelCost {
    /// The primitives on the nodes of the default scene. An MToon outline takes a second call that is not counted.
    pub draws: usize,
    /// The triangles in those, with each GPU instance counted.
    pub triangles: usize,
    /// The number of materials.
    pub materials: usize,
    /// The number of images.
    pub images: usize,
    /// The area of all images.
    pub texels: u64,
    /// The size of the file, with those that it refers to.
    pub bytes: u64,
}

impl ModelCost {
    pub(crate) fn of(model: &Model) -> Self {
        let copies = |node: &Node| Some(model.accessor(node.instances.as_ref()?.iter().next()?.1)?.count());
        let nodes = shown_nodes(model).into_iter().map(|node| &model.nodes()[node]);
        let meshes = nodes.flat_map(|node| Some((node.mesh?, copies(node).unwrap_or(1))));
        let triangles_in = |mesh: &marquetry_gltf::Mesh| -> usize {
            let surfaces = mesh.primitives.iter().filter(|primitive| primitive.mode.topology() == Topology::Triangles);
            surfaces.map(|primitive| model.indices(primitive).len() / 3).sum()
        };
        let triangles: Vec<usize> = model.meshes().iter().map(triangles_in).collect();
        let sizes = (0..model.image_count()).flat_map(|image| model.image_size(image));
        let (draws, triangles) = meshes.fold((0, 0), |(draws, sum), (mesh, copies)| {
            (draws + model.meshes()[mesh].primitives.len(), sum + copies * triangles[mesh])
        });
        Self {
            draws,
            triangles,
            materials: model.materials().len(),
            images: model.image_count(),
            texels: sizes.map(|[width, height]| u64::from(width) * u64::from(height)).sum(),
            bytes: model.file_bytes(),
        }
    }
}

/// The nodes of the default scene.
pub(super) fn shown_nodes(model: &Model) -> HashSet<usize> {
    let mut waiting = model.default_scene().map_or(Vec::new(), |scene| model.scenes()[scene].nodes.clone());
    let mut shown = HashSet::new();
    while let Some(node) = waiting.pop() {
        if shown.insert(node) {
            waiting.extend(&model.nodes()[node].children);
        }
    }
    shown
}
