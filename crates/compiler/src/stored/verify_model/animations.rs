//! Comparing animations, channel by channel.
//!
//! Matched vertices follow the same nodes. So they agree throughout an animation if those nodes do, which takes one
//! pass over the keys instead of one over all vertices for each key.

use std::{
    collections::{BTreeMap, BTreeSet},
    iter::zip,
};

use glam::{DAffine3, DQuat, DVec3, DVec4};
use marquetry_gltf::{Channel, Transform};
use serde_json::Value;

use super::{
    geometry::Attribute,
    json::{at, index, items},
    scene::{MOST_WOBBLE, Scene, stretch},
    track::Track,
    verdict::{Findings, ModelFinding, ModelPart},
};

/// The share of a channel's range by which the arithmetic of floats may change a value.
const FLOAT_ERROR: f64 = 1e-5;

/// What a channel changes: an entry of a list such as `nodes`, and a path within that.
type Target<'a> = (&'a str, usize, &'a str);

fn target(channel: &Value) -> Option<Target<'_>> {
    let target = &channel["target"];
    let Some(pointer) = at(target, "/extensions/KHR_animation_pointer/pointer").as_str() else {
        return Some(("nodes", index(&target["node"])?, target["path"].as_str()?));
    };
    let listed = || {
        let (list, rest) = pointer.strip_prefix('/')?.split_once('/')?;
        let (number, path) = rest.split_once('/')?;
        Some((list, number.parse().ok()?, path))
    };
    listed().or(Some(("", 0, pointer)))
}

fn targets(json: &Value) -> impl Iterator<Item = (usize, Target<'_>)> {
    let animations = items(&json["animations"]).iter().enumerate();
    animations.flat_map(|(number, it)| items(&it["channels"]).iter().filter_map(move |it| Some((number, target(it)?))))
}

pub(super) fn moved_nodes(json: &Value) -> impl Iterator<Item = usize> {
    targets(json).filter(|(_, (list, _, path))| *list == "nodes" && *path != "weights").map(|(_, (_, node, _))| node)
}

/// Each animation with a material that it changes, and the path within that.
pub(super) fn material_pointers(json: &Value) -> impl Iterator<Item = (usize, usize, &str)> {
    targets(json)
        .filter(|(_, it)| it.0 == "materials")
        .map(|(animation, (_, material, path))| (animation, material, path))
}

pub(super) struct Animations<'a> {
    pub(super) scenes: [&'a Scene<'a>; 2],
    /// Each source node with each baked node that shows some of its mesh.
    pub(super) nodes: &'a BTreeSet<[usize; 2]>,
    pub(super) materials: BTreeMap<usize, usize>,
}

impl<'a> Animations<'a> {
    /// Gives the largest distance by which a channel that matches can misplace a vertex.
    pub(super) fn compare(&self, findings: &mut Findings) -> f64 {
        let [source, baked] = self.scenes.map(|scene| scene.model);
        let levers = levers(self.scenes[0]);
        let mut largest = 0f64;
        for (number, animation) in source.animations().iter().enumerate().take(baked.animations().len()) {
            let name = animation.name.as_ref().map_or(number.to_string(), |name| format!("{number} {name:?}"));
            let [own, others] = self.scenes.map(|scene| tracks(scene, number));
            let mut report = |part: ModelPart, property: &str, seconds: f32| {
                findings
                    .add(part, ModelFinding::Animation { animation: name.clone(), property: property.into(), seconds });
            };
            let [end, baked_end] = [&own, &others].map(|all| all.values().map(Track::end).fold(0.0, f32::max));
            if (end - baked_end).abs() > 1e-3 {
                report(ModelPart::Document, "length", end.min(baked_end));
            }
            let mut unpaired: BTreeSet<Target> = others.keys().copied().collect();
            for (&target, track) in &own {
                for counterpart in self.counterparts(target) {
                    unpaired.remove(&counterpart);
                    let still = self.at_rest(counterpart, track);
                    let lever = Lever::of(target, track, &levers);
                    match lever.compare(track, others.get(&counterpart).or(still.as_ref())) {
                        Ok(distance) => largest = largest.max(distance),
                        Err(seconds) => report(part(target, ModelPart::Node), target.2, seconds),
                    }
                }
            }
            for target in unpaired {
                let (track, lever) = (&others[&target], Lever::of(target, &others[&target], &levers));
                if let Err(seconds) = lever.compare(track, self.at_rest(target, track).as_ref()) {
                    report(part(target, ModelPart::BakedNode), target.2, seconds);
                }
            }
        }
        largest
    }

    /// What stands for a source's target in the baked model.
    fn counterparts(&self, target @ (list, number, path): Target<'a>) -> Vec<Target<'a>> {
        let showing = || self.nodes.range([number, 0]..=[number, usize::MAX]).map(|&[_, node]| (list, node, path));
        match (list, path) {
            ("nodes", "weights") if showing().next().is_some() => showing().collect(),
            ("materials", _) => vec![(list, self.materials.get(&number).copied().unwrap_or(number), path)],
            _ => vec![target],
        }
    }

    /// The value that a baked node keeps while no channel changes it.
    fn at_rest(&self, (list, number, path): Target, like: &Track) -> Option<Track> {
        let model = self.scenes[1].model;
        let node = model.nodes().get(number).filter(|_| list == "nodes")?;
        let value = match (path, node.transform) {
            ("translation", Transform::Parts { translation, .. }) => translation.into(),
            ("rotation", Transform::Parts { rotation, .. }) => rotation.into(),
            ("scale", Transform::Parts { scale, .. }) => scale.into(),
            ("weights", _) => {
                let of_mesh = node.mesh.map_or(&[][..], |mesh| &model.meshes()[mesh].weights);
                let mut weights = if node.weights.is_empty() { of_mesh.to_vec() } else { node.weights.clone() };
                weights.resize(like.width(), 0.0);
                weights
            }
            _ => return None,
        };
        Some(Track::still(value))
    }
}

fn part((list, number, _): Target, of_node: fn(usize) -> ModelPart) -> ModelPart {
    if list == "nodes" { of_node(number) } else { ModelPart::Document }
}

fn tracks<'a>(scene: &Scene<'a>, animation: usize) -> BTreeMap<Target<'a>, Track> {
    let (model, json) = (scene.model, scene.json);
    let typed = &model.animations()[animation];
    let track = |(channel, json): (&Channel, &'a Value)| {
        let (sampler, target) = (typed.samplers[channel.sampler], target(json)?);
        let [times, values] = [sampler.input, sampler.output].map(|it| model.accessor(it).map(Attribute::of));
        Some((target, Track::new(times?.values, values?, sampler.interpolation, target.2 == "rotation")?))
    };
    typed.channels.iter().zip(items(&json["animations"][animation]["channels"])).filter_map(track).collect()
}

/// For each node, the scale of its parent, and how far from it a vertex that it moves may be.
fn levers(scene: &Scene) -> Vec<(f64, f64)> {
    let (nodes, mut reaches) = (scene.model.nodes(), vec![0f64; scene.world.len()]);
    for placement in &scene.placements {
        let [low, high] = scene.meshes[placement.mesh].bounds;
        let mut moves = |node: usize, matrix: &DAffine3| {
            let away = matrix.transform_point3(low.midpoint(high)).distance(scene.world[node].translation);
            reaches[node] = reaches[node].max(away + low.distance(high) / 2.0 * stretch(&matrix.matrix3));
        };
        match placement.skin {
            Some(skin) => {
                zip(&scene.model.skins()[skin].joints, &scene.joints[skin]).for_each(|(&joint, it)| moves(joint, it))
            }
            None => moves(placement.node, &placement.matrix),
        }
    }
    let parent_of = |node: usize| nodes[node].parent.map(|parent| (parent, scene.world[parent]));
    for &node in scene.order.iter().rev() {
        if let Some((parent, world)) = parent_of(node) {
            reaches[parent] =
                reaches[parent].max(reaches[node] + world.translation.distance(scene.world[node].translation));
        }
    }
    (0..nodes.len()).map(|node| (parent_of(node).map_or(1.0, |(_, it)| stretch(&it.matrix3)), reaches[node])).collect()
}

/// How a channel's errors are weighed.
struct Lever {
    is_rotation: bool,
    /// The size of its values, of which an error may be a share.
    range: f64,
    /// How far a vertex moves for an error of 1.
    length: f64,
}

impl Lever {
    fn of((list, node, path): Target, track: &Track, levers: &[(f64, f64)]) -> Self {
        let (scale, reach) = levers.get(node).copied().filter(|_| list == "nodes").unwrap_or((1.0, 0.0));
        let (range, length) = match path {
            "rotation" if list == "nodes" => (1.0, reach),
            "translation" => (track.largest().max(reach / scale / 16.0), scale),
            "scale" if list == "nodes" => (track.largest(), reach / track.largest()),
            _ => (track.largest().max(1.0), 0.0),
        };
        Self { is_rotation: path == "rotation" && list == "nodes", range, length }
    }

    /// The largest distance that the errors cause, or the time of the first that is too large.
    fn compare(&self, track: &Track, other: Option<&Track>) -> Result<f64, f32> {
        let other = other.filter(|other| other.width() == track.width()).ok_or(0f32)?;
        let allowed = FLOAT_ERROR * self.range + other.step().min(MOST_WOBBLE * self.range);
        let mut largest = 0f64;
        for time in track.times_beside(other) {
            let (a, b) = (track.at(time), other.at(time));
            let error = match (&a[..], &b[..]) {
                ([_, _, _, _], [_, _, _, _]) if self.is_rotation => {
                    let [a, b] = [&a, &b].map(|it| DVec4::from_slice(it).normalize_or(DQuat::IDENTITY.into()));
                    2.0 * a.distance(b).min(a.distance(-b))
                }
                ([_, _, _], [_, _, _]) => DVec3::from_slice(&a).distance(DVec3::from_slice(&b)),
                _ => a.iter().zip(&b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max),
            };
            if error > allowed {
                return Err(time as f32);
            }
            largest = largest.max(error * self.length);
        }
        Ok(largest)
    }
}
