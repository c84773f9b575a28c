//! Writing the models that a plan describes.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    rc::Rc,
};

use glam::Vec2;
use marquetry_gltf::{Draft, DraftError};
use serde_json::{Value, json};

use super::{
    atlas::{Fidelity, MaterialAtlas},
    json::{at, each, remove},
    kit::{copy_material, declare_extensions},
    mark::mark,
    materials::{LEGACY, LEGACY_MATERIALS},
    meshes::Rewriter,
    plan::MergePlan,
    source::SourceModel,
    source_file::SourceFile,
};
use crate::model::Fault;

/// For each group of a plan, its atlas if it has one.
pub(super) type Atlases = [Option<Rc<MaterialAtlas>>];

/// The GLB file of each model, with its images inside. The atlases have been painted at this fidelity.
pub(super) fn write<'a>(
    source: &'a SourceModel<'a>,
    plan: &'a MergePlan,
    atlases: &'a Atlases,
    fidelity: Fidelity,
) -> impl Iterator<Item = Result<Vec<u8>, Fault>> {
    let mut uvs: HashMap<_, _> = atlases.iter().flatten().flat_map(|atlas| atlas.uvs(source)).collect();
    let output = Output { source, plan, atlases, fidelity, names: material_names(source, plan) };
    source.files.iter().map(move |file| {
        let parts = file.part_numbers.clone().enumerate();
        let own_uvs = parts.filter_map(|(own, part)| Some((own, uvs.remove(&part)?))).collect();
        output.write(file, &own_uvs).map_err(|error| Fault::new(file.path, error))
    })
}

/// What all files are written from.
struct Output<'a> {
    source: &'a SourceModel<'a>,
    plan: &'a MergePlan,
    atlases: &'a Atlases,
    fidelity: Fidelity,
    /// By group.
    names: Vec<String>,
}

impl Output<'_> {
    fn write(&self, file: &SourceFile, uvs: &HashMap<usize, Vec<Vec2>>) -> Result<Vec<u8>, DraftError> {
        let Self { source, plan, atlases, .. } = *self;
        let (mut draft, batches) = (file.draft.clone(), file.own_batches(&plan.batches));
        mark(draft.json_mut());
        let is_unchanged = atlases.iter().all(Option::is_none) && batches.iter().all(|batch| batch.draws.len() == 1);
        if is_unchanged && source.shrunk.is_empty() && source.kit.is_none() {
            return draft.into_glb();
        }
        let mut replacements = vec![None; file.materials.end];
        let groups: BTreeSet<usize> = file.parts.list.iter().map(|part| plan.group_of[part.material]).collect();
        for group in groups {
            let material = self.material(group, file, &mut draft);
            let own = plan.groups[group].materials.iter().filter(|old| file.materials.contains(old));
            own.for_each(|&old| replacements[old] = material);
        }
        let (SourceFile { model, parts, .. }, materials) = (file, &source.materials);
        let rewriter =
            Rewriter { model, document: file.document(), parts, materials, replacements: &replacements, uvs };
        rewriter.rewrite(&batches, &mut draft);
        source.shrunk.apply(&mut draft, |image| source.textures.original(file.images.clone().nth(image)?));
        draft.prune();
        draft.into_glb()
    }

    /// The material of the file's draft that stands for a group. None is glTF's default material.
    fn material(&self, group: usize, file: &SourceFile, draft: &mut Draft) -> Option<usize> {
        let (source, first) = (self.source, self.plan.groups[group].materials[0]);
        let material = match &self.atlases[group] {
            Some(atlas) => atlas.add_to(draft, &self.names[group], source, self.fidelity),
            None if file.materials.contains(&first) => return file.own_material(first),
            None => source.file_of(first).own_material(first).map(|_| copy_material(source, first, file, draft))?,
        };
        if source.kit.is_some() {
            declare_extensions(draft, &material, source.file_of(first).document());
        }
        Some(add_material(draft, material))
    }
}

/// The name of each group's material. New names are ones that no material has, since VRM 0.x binds by name.
pub(super) fn material_names(source: &SourceModel, plan: &MergePlan) -> Vec<String> {
    let documents = source.files.iter().map(SourceFile::document);
    let materials = documents.flat_map(|it| each(&it["materials"]).chain(each(at(it, LEGACY_MATERIALS))));
    let taken: HashSet<&str> = materials.flat_map(|material| material["name"].as_str()).collect();
    let mut free = (1..).map(|number| format!("atlas {number}")).filter(|name| !taken.contains(name.as_str()));
    let names = plan.groups.iter().map(|group| match group.members[..] {
        [_] => source.materials[group.materials[0]].name.clone(),
        _ => free.next().unwrap_or_default(),
    });
    names.collect()
}

/// Adds a material, and its entry to VRM 0.x's list of properties, which has to stay parallel to the materials.
fn add_material(draft: &mut Draft, mut material: Value) -> usize {
    let stand_in = |name: &Value| {
        json!({
            "name": name, "shader": "VRM_USE_GLTFSHADER", "renderQueue": -1,
            "floatProperties": {}, "vectorProperties": {}, "textureProperties": {}, "keywordMap": {}, "tagMap": {},
        })
    };
    let legacy = remove(&mut material, LEGACY).filter(Value::is_object).unwrap_or_else(|| stand_in(&material["name"]));
    let number = draft.add("materials", material);
    let listed = draft.json().pointer(LEGACY_MATERIALS).and_then(Value::as_array).map_or(number, Vec::len);
    let unlisted = each(&draft.json()["materials"]).take(number).skip(listed);
    let missing: Vec<Value> = unlisted.map(|material| stand_in(&material["name"])).collect();
    if let Some(Value::Array(properties)) = draft.json_mut().pointer_mut(LEGACY_MATERIALS) {
        properties.truncate(number);
        properties.extend(missing.into_iter().chain([legacy]));
    }
    number
}
