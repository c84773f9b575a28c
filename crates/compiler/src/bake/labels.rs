//! Telling the materials of the result apart, where their names do not.

use std::{collections::HashMap, sync::Arc};

use marquetry_gltf::Model;

use super::{plan::MergePlan, search::Chosen, source::SourceModel};

/// Each group's name, followed by the place of its first source material if another group has that name too.
pub(super) fn labels(source: &SourceModel, plan: &MergePlan, names: &[String]) -> Vec<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    names.iter().for_each(|name| *counts.entry(name).or_default() += 1);
    let label = |(group, name): (usize, &String)| {
        let first = plan.groups[group].materials[0];
        let file = source.file_of(first);
        let number = file.own_material(first).map(|number| format!("material {number}")).filter(|it| it != name);
        let file_name = source.kit.and(file.path.file_name()).map(|name| name.to_string_lossy().into_owned());
        let place = number.into_iter().chain(file_name).collect::<Vec<_>>().join(" of ");
        if counts[name.as_str()] == 1 || place.is_empty() { name.clone() } else { format!("{name} ({place})") }
    };
    names.iter().enumerate().map(label).collect()
}

/// By group, the number of its material in the file that was written. Empty for a kit, which has several files.
pub(super) fn written_numbers(source: &SourceModel, Chosen { plan, written, .. }: &Chosen) -> HashMap<usize, usize> {
    let (None, [file], [glb]) = (source.kit, source.files, &written.files.models[..]) else { return HashMap::new() };
    let Ok(baked) = Model::from_slice(glb) else { return HashMap::new() };
    // Each rig has a new node, and each node has its batches as primitives, all in the order of the batches.
    let mut new_nodes = (file.model.nodes().len()..baked.nodes().len()).filter(|&it| baked.nodes()[it].mesh.is_some());
    let (mut node_of_rig, mut primitives) = (HashMap::new(), HashMap::new());
    let numbers = plan.batches.iter().filter_map(|batch| {
        let node = match &batch.rig {
            Some(rig) => (*node_of_rig.entry(Arc::as_ptr(rig)).or_insert_with(|| new_nodes.next()))?,
            None => batch.host().node,
        };
        let primitive = *primitives.entry(node).and_modify(|latest| *latest += 1).or_insert(0);
        let material = baked.meshes()[baked.nodes()[node].mesh?].primitives.get(primitive)?.material?;
        Some((plan.group_of[file.parts.list[batch.draws[0].part].material], material))
    });
    numbers.collect()
}
