//! What became of each material and node, and why.

use std::collections::{BTreeSet, HashMap, HashSet};

use marquetry_gltf::Model;
use marquetry_layout::Size;

use super::{
    cost::{ModelCost, shown_nodes},
    finish::Finished,
    json::each,
    labels::{labels, written_numbers},
    materials::SourceMaterial,
    meshes::Batch,
    output::material_names,
    plan,
    reasons::{Apart, BakeNote, Refusal, Separation},
    search::Chosen,
    source::SourceModel,
    source_file::SourceFile,
    summary::{BakeSummary, BakedMaterial, BakedModel, licence_note},
};
use crate::{
    model::{Note, NoteKind},
    settings::Rule,
};

/// Enough to find a material that is much alike, without comparing all pairs of a huge model.
const COMPARED: usize = 64;

pub(super) fn summary(source: &SourceModel, chosen: &Chosen, finished: &Finished, before: ModelCost) -> BakeSummary {
    let names = material_names(source, &chosen.plan);
    let (labels, numbers) = (labels(source, &chosen.plan, &names), written_numbers(source, chosen));
    let explainer = Explainer::new(source, chosen, &labels);
    let mut drawn = vec![(0, BTreeSet::new()); names.len()];
    for (number, file) in source.files.iter().enumerate() {
        let mut shown = shown_nodes(file.model);
        shown.retain(|&node| !finished.instanced.contains(&(number, node)));
        for batch in file.own_batches(&chosen.plan.batches).iter().filter(|batch| shown.contains(&batch.host().node)) {
            let (draws, separations) = &mut drawn[chosen.plan.group_of[file.parts.list[batch.draws[0].part].material]];
            *draws += 1;
            separations.extend(batch.separation);
        }
    }
    let material = |(group, (draws, separations)): (usize, (usize, BTreeSet<Separation>))| BakedMaterial {
        name: names[group].clone(),
        label: labels[group].clone(),
        index: numbers.get(&group).copied(),
        merged: chosen.plan.groups[group]
            .materials
            .iter()
            .map(|&material| source.materials[material].name.clone())
            .collect(),
        atlas: chosen.written.atlases[group].as_ref().map(|atlas| atlas.size()),
        why: explainer.why_apart(group).map(|why| why.to_string()),
        draws,
        parted_by: separations.iter().filter(|_| draws > 1).map(ToString::to_string).collect(),
    };
    let notes = notes(source, chosen, &labels)
        .into_iter()
        .chain(finished.note.clone())
        .map(|note| Note::new(NoteKind::Model, note));
    let emptied = |(number, file): (usize, &SourceFile)| {
        let is_instanced = |node: usize| finished.instanced.contains(&(number, node));
        emptied_nodes(file.model, &file.own_batches(&chosen.plan.batches), is_instanced)
    };
    let emptied: Vec<Vec<String>> = source.files.iter().enumerate().map(emptied).collect();
    BakeSummary {
        before,
        after: chosen.written.cost,
        materials: drawn.into_iter().enumerate().map(material).collect(),
        emptied_nodes: emptied.concat(),
        bones: source
            .files
            .iter()
            .flat_map(|file| bones(file.model, &file.own_batches(&chosen.plan.batches)))
            .collect(),
        notes: notes_on_files(source).chain(notes).chain(unused_rules(source)).collect(),
        models: models_of_kit(source, chosen, emptied),
        images: chosen.written.files.images.files().keys().cloned().collect(),
    }
}

fn models_of_kit(
    source: &SourceModel,
    Chosen { plan, written, .. }: &Chosen,
    emptied: Vec<Vec<String>>,
) -> Vec<BakedModel> {
    let models = source.kit.iter().flat_map(|kit| &kit.models).zip(source.files).zip(&written.files.models);
    let described = models.zip(emptied).filter_map(|(((model, file), glb), emptied_nodes)| {
        let groups: BTreeSet<usize> = file.parts.list.iter().map(|part| plan.group_of[part.material]).collect();
        Some(BakedModel {
            name: model.name.clone(),
            source: model.path.clone(),
            before: ModelCost::of(file.model),
            after: written.files.images.cost_of(glb).ok()?,
            materials: groups.into_iter().collect(),
            emptied_nodes,
            bones: bones(file.model, &file.own_batches(&plan.batches)),
        })
    });
    described.collect()
}

fn emptied_nodes(model: &Model, batches: &[Batch], is_instanced: impl Fn(usize) -> bool) -> Vec<String> {
    let hosts = batches.iter().filter(|batch| batch.rig.is_none()).map(|batch| batch.host().node);
    let in_use: HashSet<usize> = hosts.chain(batches.iter().flat_map(Batch::joints)).collect();
    let drawing: BTreeSet<usize> =
        batches.iter().flat_map(|batch| &batch.draws).map(|draw| draw.instance.node).collect();
    drawing
        .into_iter()
        .filter(|&node| !in_use.contains(&node) || is_instanced(node))
        .map(|node| node_name(model, node))
        .collect()
}

fn bones(model: &Model, batches: &[Batch]) -> Vec<String> {
    let joints: BTreeSet<usize> = batches.iter().flat_map(Batch::joints).collect();
    joints.into_iter().map(|node| node_name(model, node)).collect()
}

fn node_name(model: &Model, node: usize) -> String {
    let name = model.nodes()[node].name.clone().filter(|name| !name.trim().is_empty());
    name.unwrap_or_else(|| format!("node {node}"))
}

fn notes_on_files(source: &SourceModel) -> impl Iterator<Item = Note> {
    source.files.iter().flat_map(|file| {
        let no_scene = file.model.scenes().is_empty().then_some(BakeNote::NoScene);
        let notes = licence_note(file.model).into_iter().chain(no_scene).map(|note| Note::new(NoteKind::Model, note));
        notes.map(|note| if source.kit.is_some() { note.about(file.path) } else { note })
    })
}

fn notes(source: &SourceModel, chosen: &Chosen, names: &[String]) -> Vec<BakeNote> {
    let mut notes = Vec::new();
    for (atlas, name) in chosen.written.atlases.iter().zip(names) {
        let scale = atlas.as_ref().map(|atlas| atlas.scale()).filter(|&scale| scale < source.settings.scale);
        notes.extend(scale.map(|scale| BakeNote::ScaledToFit { material: name.clone(), scale }));
    }
    if let Some(limit) = source.settings.max_size {
        let (files, mut seen) = (&chosen.written.files, HashSet::new());
        let models: Vec<Model> = files.models.iter().flat_map(|glb| files.images.read(glb)).collect();
        let images = models.iter().flat_map(|model| (0..model.image_count()).map(move |image| (model, image)));
        let distinct = images.filter(|(model, image)| seen.insert(model.image_bytes(*image).map(<[u8]>::as_ptr)));
        let sizes = distinct.flat_map(|(model, image)| model.image_size(image)).map(|[w, h]| Size::new(w, h));
        let sizes: Vec<Size> = sizes.filter(|size| size.width > limit.width || size.height > limit.height).collect();
        notes.extend((!sizes.is_empty()).then_some(BakeNote::AboveMaxSize(sizes)));
    }
    notes
}

fn unused_rules(source: &SourceModel) -> Vec<Note> {
    let names = |list: &str| {
        let entries = source.files.iter().flat_map(|file| each(&file.document()[list]));
        entries.flat_map(|entry| entry["name"].as_str()).collect::<Vec<_>>()
    };
    let (materials, nodes) = (names("materials"), names("nodes"));
    let unused = Rule::unused(&source.settings.keep_material, "keep-material", materials.iter().copied());
    unused.chain(Rule::unused(&source.settings.keep_node, "keep-node", nodes.iter().copied())).collect()
}

/// Finds the reason why a group joined no other. Each list is by group.
struct Explainer<'a> {
    source: &'a SourceModel<'a>,
    chosen: &'a Chosen,
    names: &'a [String],
    /// Of the merges with other groups that were refused, the one that came nearest to the limit.
    refused: Vec<Option<(usize, Refusal)>>,
    /// Another group with which a merge would save a draw.
    partners: Vec<Option<usize>>,
    /// What would part its draws from others if its whole family were merged.
    separations: Vec<BTreeSet<Separation>>,
    /// The groups of each family.
    families: HashMap<usize, Vec<usize>>,
}

impl<'a> Explainer<'a> {
    fn new(source: &'a SourceModel<'a>, chosen: &'a Chosen, names: &'a [String]) -> Self {
        let (groups, group_of) = (&chosen.plan.groups, &chosen.plan.group_of);
        let (mut refused, mut partners) = (vec![None; groups.len()], vec![None; groups.len()]);
        for &(pair, refusal) in &chosen.refusals.pairs {
            let [a, b] = pair.map(|member| group_of[source.members[member].first()]);
            for (own, other) in [(a, b), (b, a)].into_iter().filter(|_| a != b) {
                if refused[own].is_none_or(|(_, earlier): (usize, Refusal)| refusal.growth() <= earlier.growth()) {
                    refused[own] = Some((other, refusal));
                }
            }
        }
        let mut separations = vec![BTreeSet::new(); groups.len()];
        let batches = plan::batches(source, &source.families, &chosen.joining);
        for (number, materials) in plan::drawn_together(source, &source.families, &batches).iter().enumerate() {
            let sharing: BTreeSet<usize> = materials.iter().map(|&material| group_of[material]).collect();
            for &group in &sharing {
                partners[group] = partners[group].or(sharing.iter().copied().find(|&other| other != group));
                separations[group].extend(batches.get(number).and_then(|batch| batch.separation));
            }
        }
        let mut families: HashMap<usize, Vec<usize>> = HashMap::new();
        for (number, group) in groups.iter().enumerate() {
            families.entry(source.families[group.members[0]]).or_default().push(number);
        }
        Self { source, chosen, names, refused, partners, separations, families }
    }

    fn material(&self, group: usize) -> &SourceMaterial {
        &self.source.materials[self.chosen.plan.groups[group].materials[0]]
    }

    /// None for a model's only material.
    fn why_apart(&self, group: usize) -> Option<Apart> {
        if let Some(obstacle) = &self.material(group).obstacle {
            return Some(Apart::Obstacle(obstacle.clone()));
        }
        let name = |other: usize| self.names[other].clone();
        let family = &self.families[&self.source.families[self.chosen.plan.groups[group].members[0]]];
        let relative = family.iter().copied().find(|&other| other != group);
        match (self.partners[group], self.refused[group], relative) {
            (Some(_), Some((other, refusal)), _) => Some(Apart::Refused { other: name(other), refusal }),
            (Some(other), None, _) => Some(Apart::Untried { other: name(other) }),
            (None, _, Some(other)) => {
                let separations = self.separations[group].union(&self.separations[other]).copied().collect();
                Some(Apart::SavesNoDraw { other: name(other), separations })
            }
            (None, _, None) => (self.names.len() > 1).then(|| self.difference(group)),
        }
    }

    /// How a group with no relative differs from the group that is most like it.
    fn difference(&self, group: usize) -> Apart {
        let own = self.material(group);
        let others = (0..self.names.len()).filter(|&other| other != group && self.material(other).obstacle.is_none());
        let compared = others.take(COMPARED).map(|other| (other, own.state.differences(&self.material(other).state)));
        match compared
            .min_by_key(|(other, differences)| (self.material(*other).shader != own.shader, differences.len()))
        {
            None => Apart::OthersHaveObstacles,
            Some((other, _)) if self.material(other).shader != own.shader => Apart::Shader(own.shader.name()),
            Some((other, differences)) if differences.is_empty() => Apart::Filters { other: self.names[other].clone() },
            Some((other, differences)) => Apart::Settings { other: self.names[other].clone(), differences },
        }
    }
}
