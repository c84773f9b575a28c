//! From groups of materials to the materials of the result.

use std::collections::HashSet;

use marquetry_gltf::Draft;
use serde_json::{Value, json};

use super::{
    Source,
    atlas::Atlas,
    json::{each, remove},
    materials::{Group, LEGACY, LEGACY_MATERIALS, Look},
    meshes::{Outfit, Parts},
};
use crate::{BakeSettings, Error, Progress, Stage};

/// The groups as they turned out, which may be more than were asked for.
#[derive(Default)]
pub(super) struct Wardrobe {
    pub(super) groups: Vec<Group>,
    pub(super) names: Vec<String>,
    pub(super) sizes: Vec<Option<[u32; 2]>>,
    pub(super) outfit: Outfit,
    pub(super) notes: Vec<String>,
}

impl Wardrobe {
    /// Gives each group that needs one an atlas and a material, and remaps the UVs of its parts.
    pub(super) fn make(
        source: &Source,
        groups: Vec<Group>,
        looks: &[Look],
        parts: &mut Parts,
        draft: &mut Draft,
        settings: &BakeSettings,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        progress.begin(Stage::Place, groups.len());
        let mut planned = Vec::new();
        for group in groups {
            plan(group, source, looks, parts, settings, &mut planned);
            progress.step();
        }

        progress.begin(Stage::Paint, planned.len());
        // VRM 0.x binds expressions to materials by name.
        let legacy = source.document.pointer(LEGACY_MATERIALS).into_iter().flat_map(each);
        let taken: HashSet<&str> =
            each(&source.document["materials"]).chain(legacy).flat_map(|m| m["name"].as_str()).collect();
        let mut free_names =
            (1..).map(|number| format!("atlas {number}")).filter(|name| !taken.contains(name.as_str()));
        let mut wardrobe = Self::default();
        for (group, atlas) in planned {
            let mut name = looks[group.leader()].name.clone();
            let mut material = Some(group.leader()).filter(|&leader| leader < source.model.materials().len());
            if let Some(atlas) = &atlas {
                if group.members.len() > 1 {
                    name = free_names.next().unwrap_or_default();
                }
                atlas.remap(parts);
                let merged = atlas.paint(&name, draft, &source.textures, settings)?;
                material = Some(add_material(draft, merged));
                if atlas.scale() < settings.scale {
                    wardrobe.notes.push(format!("{name} is scaled to {:.0}% to fit --max-size", 100.0 * atlas.scale()));
                }
            }
            if group.materials().any(|material| looks[material].json["extras"] != looks[group.leader()].json["extras"])
            {
                wardrobe.notes.push(format!(
                    "the materials in {name} had different extras, which one material cannot hold; see --keep-material"
                ));
            }
            wardrobe.outfit.group_of.extend(group.materials().map(|material| (material, wardrobe.groups.len())));
            let twins = group.members.iter().flat_map(|twins| twins.0.iter().map(|&twin| (twin, twins.first())));
            wardrobe.outfit.first_twin.extend(twins);
            wardrobe.outfit.materials.push(material);
            wardrobe.sizes.push(atlas.as_ref().map(Atlas::size));
            wardrobe.names.push(name);
            wardrobe.groups.push(group);
            progress.step();
        }
        Ok(wardrobe)
    }
}

/// A group too large for a page is halved until each half fits, or is one material that keeps its textures.
fn plan<'a>(
    mut group: Group,
    source: &Source,
    looks: &'a [Look],
    parts: &Parts,
    settings: &BakeSettings,
    planned: &mut Vec<(Group, Option<Atlas<'a>>)>,
) {
    let leader = &looks[group.leader()];
    let is_too_large = |size: glam::UVec2| {
        settings.scale < 1.0 || settings.max_size.is_some_and(|limit| size.x > limit.width || size.y > limit.height)
    };
    let must_shrink = leader.obstacle.is_none() && leader.resolution(&source.textures).is_some_and(is_too_large);
    if group.members.len() == 1 && !must_shrink {
        return planned.push((group, None));
    }
    if let Some(atlas) = Atlas::plan(&group, looks, parts, &source.textures, settings) {
        return planned.push((group, Some(atlas)));
    }
    group.obstacle = Some("no more fit its atlas; see --max-size and --scale".into());
    if group.members.len() == 1 {
        return planned.push((group, None));
    }
    let rest = Group { members: group.members.split_off(group.members.len() / 2), obstacle: group.obstacle.clone() };
    plan(group, source, looks, parts, settings, planned);
    plan(rest, source, looks, parts, settings, planned);
}

/// VRM 0.x's list of properties has to stay parallel to the materials.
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
