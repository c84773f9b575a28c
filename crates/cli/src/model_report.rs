//! Models and their baking as people read them.

use std::{collections::HashMap, path::Path};

use indicatif::{HumanBytes, HumanCount};
use marquetry_compiler::{BakeSummary, BakedMaterial, BakedModel, ModelCost, ModelSummary, list_names};

use crate::report::{count, one_line, table};

/// This many materials of which there is the same to say are listed together.
const LEAST_FOLDED: usize = 4;

fn costs(cost: ModelCost) -> [(&'static str, String); 4] {
    [
        ("draws", HumanCount(cost.draws as u64).to_string()),
        ("materials", HumanCount(cost.materials as u64).to_string()),
        ("texels", HumanCount(cost.texels).to_string()),
        ("bytes", HumanBytes(cost.bytes).to_string()),
    ]
}

pub(crate) fn baked(path: &Path, summary: &BakeSummary) -> String {
    let changes = costs(summary.before).into_iter().zip(costs(summary.after));
    let rows: Vec<_> = changes.map(|((label, before), (_, after))| (label, format!("{before} -> {after}"))).collect();
    let mut report = table(path, &rows) + "\n" + &materials(&summary.materials);
    if !summary.bones.is_empty() {
        let (bones, names) = (count(summary.bones.len(), "bone"), list_names(&summary.bones, 24));
        report += &format!("\n  skinned parts follow {bones}: {}\n", one_line(&names));
    }
    if !summary.emptied_nodes.is_empty() {
        let (nodes, names) = (count(summary.emptied_nodes.len(), "node"), list_names(&summary.emptied_nodes, 24));
        report += &format!("\n  {nodes} left without a mesh (see --keep-node): {}\n", one_line(&names));
    }
    report + &kit(summary)
}

/// A line for each model of a kit, and one for its images.
fn kit(BakeSummary { models, images, .. }: &BakeSummary) -> String {
    let width = models.iter().map(|model| model.name.chars().count()).max().unwrap_or(0);
    let line = |BakedModel { name, before, after, .. }: &BakedModel| {
        let (draws, materials) = (count(after.draws, "draw"), count(after.materials, "material"));
        format!("  {:<width$}  {} -> {draws}, {} -> {materials}\n", one_line(name), before.draws, before.materials)
    };
    let lines: String = models.iter().map(line).collect();
    match (models.len(), images.len()) {
        (0, _) => String::new(),
        (_, 0) => format!("\n{lines}"),
        (_, files) => format!("\n{lines}\n  {} beside them: {}\n", count(files, "image"), list_names(images, 8)),
    }
}

/// An entry for each material. Many of which there is the same to say share one.
fn materials(materials: &[BakedMaterial]) -> String {
    let (mut alike, mut places) = (Vec::<Vec<&BakedMaterial>>::new(), HashMap::new());
    for (number, material) in materials.iter().enumerate() {
        let has_details = material.atlas.is_some() || material.merged.len() > 1;
        let key = (has_details.then_some(number), &material.why, &material.parted_by);
        let place = *places.entry(key).or_insert(alike.len());
        alike.resize_with(alike.len().max(place + 1), Vec::new);
        alike[place].push(material);
    }
    let entries = alike.iter().flat_map(|alike| alike.chunks(if alike.len() < LEAST_FOLDED { 1 } else { alike.len() }));
    entries.map(entry).collect()
}

fn entry(alike: &[&BakedMaterial]) -> String {
    let BakedMaterial { label, merged, atlas, why, parted_by, .. } = alike[0];
    let names: Vec<String> = alike.iter().map(|material| material.name.clone()).collect();
    let (title, each) = if alike.len() == 1 { (label.clone(), "") } else { (list_names(&names, 8), "each ") };
    let page = atlas.map_or(String::new(), |[width, height]| format!(", {width}x{height}"));
    let draws = count(alike.iter().map(|material| material.draws).sum(), "draw");
    let mut lines = vec![format!("  {title}: {draws}{page}")];
    if merged.len() > 1 {
        lines.push(format!("    merges {}", list_names(merged, 8)));
    }
    lines.extend(why.iter().map(|why| format!("    {each}apart, because {why}")));
    lines.extend((!parted_by.is_empty()).then(|| format!("    its draws are parted by {}", parted_by.join("; "))));
    lines.iter().map(|line| one_line(line) + "\n").collect()
}

pub(crate) fn model(path: &Path, summary: &ModelSummary, list: bool) -> String {
    let ModelSummary { cost, nodes, skins, morph_targets, animations, .. } = *summary;
    let parts = [(nodes, "node"), (cost.triangles, "triangle"), (cost.images, "image")].into_iter();
    let moving = [(skins, "skin"), (morph_targets, "morph target"), (animations, "animation")];
    let parts: Vec<String> = parts.chain(moving).filter(|(n, _)| *n > 0).map(|(n, noun)| count(n, noun)).collect();
    let mut rows = vec![("kind", summary.kind.clone()), ("holds", parts.join(", "))];
    rows.extend(costs(cost));
    if list {
        rows.extend(summary.material_names.iter().map(|name| ("material", one_line(name))));
        rows.extend(summary.node_names.iter().map(|name| ("node", one_line(name))));
    }
    table(path, &rows)
}
