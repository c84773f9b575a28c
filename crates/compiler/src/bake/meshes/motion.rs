//! Whether a joint can stand for a node in every pose.
//!
//! A skin moves positions exactly. But engines turn a skinned normal by the joint's own matrix, where a node's normals
//! take the inverse transpose, and they choose the front face once for a whole draw. So the way from the bind pose to
//! any other pose must neither stretch unevenly nor mirror. What the bind pose itself does goes into the vertices.

use std::collections::HashMap;

use glam::{DMat3, DMat4, DVec3};
use marquetry_gltf::{AnimationSampler, Interpolation, Model, Property, Transform};
use serde_json::Value;

use crate::bake::{json::at, pinned::Pinned, reasons::Separation};

/// A node that rests below this share of its largest scale is bound at that scale, so that its vertices keep their digits.
const LEAST_BIND_SCALE: f64 = 0.01;
/// Below this share of its scale in the bind pose, a node is too small for its shape to show.
const COLLAPSED: f64 = 1e-4;
/// A spline may overshoot its keys, so it is looked at this often between two of them.
const SPLINE_STEPS: u32 = 8;

/// How a node moves, with all that is above it.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    pub(super) root: usize,
    /// The nearest node at or above it that may be hidden or taken out with its children.
    pub(super) container: Option<usize>,
    /// Whether `--keep-node` names it or a node above it.
    pub(super) is_kept: bool,
    /// Its world transform in the bind pose.
    pub(super) bind: DMat4,
    /// About the largest angle, in radians, by which a joint would turn its normals wrongly.
    pub(super) normal_error: f64,
    /// Why no joint can stand for it.
    pub(super) obstacle: Option<Separation>,
}

/// By node.
pub(super) fn motions(model: &Model, document: &Value, pinned: &Pinned) -> Vec<Motion> {
    let (nodes, scales) = (model.nodes(), animated_scales(model, document));
    let mut motions = vec![Motion::default(); nodes.len()];
    let roots = (0..nodes.len()).filter(|&node| nodes[node].parent.is_none());
    let mut waiting: Vec<(usize, Motion)> = roots.map(|root| (root, Motion { root, ..Motion::default() })).collect();
    while let Some((node, parent)) = waiting.pop() {
        let mut motion = parent.child(nodes[node].transform, scales.get(&node).map_or(&[], Vec::as_slice));
        if pinned.moving.contains_key(&node) {
            // Turning under an uneven scale undoes that scale along the old axes, and applies it along the new ones.
            motion.normal_error += 2.0 * unevenness(DMat3::from_mat4(parent.bind));
        }
        motion.container = pinned.containers.contains_key(&node).then_some(node).or(parent.container);
        motion.is_kept |= pinned.kept.contains(&node);
        motions[node] = motion;
        waiting.extend(nodes[node].children.iter().map(|&child| (child, motion)));
    }
    motions
}

impl Motion {
    /// `scales` are those that animations give the child.
    fn child(mut self, mut transform: Transform, scales: &[DVec3]) -> Self {
        let local = |transform: Transform| DMat4::from_cols_array(&transform.matrix().map(f64::from));
        // Engines take a bone's rotation from its matrix at rest.
        if !local(transform).determinant().is_normal() {
            self.obstacle = Some(Separation::ZeroScale);
        } else if let Transform::Parts { scale, .. } = &mut transform {
            let rest = DVec3::from(scale.map(f64::from));
            let size = |scale: &DVec3| scale.abs().max_element();
            let largest = scales.iter().copied().max_by(|a, b| size(a).total_cmp(&size(b)));
            let bound = largest.filter(|largest| size(&rest) < LEAST_BIND_SCALE * size(largest)).unwrap_or(rest);
            *scale = bound.as_vec3().to_array();

            let changes = || scales.iter().chain([&rest]).map(|scale| scale / bound).filter(|it| size(it) > COLLAPSED);
            self.normal_error += changes().map(|change| unevenness(DMat3::from_diagonal(change))).fold(0.0, f64::max);
            if bound.abs().min_element() == 0.0 {
                self.obstacle = Some(Separation::ZeroScale);
            } else if changes().any(|change| change.min_element() < 0.0) {
                self.obstacle = Some(Separation::Mirroring);
            }
        }
        Self { bind: self.bind * local(transform), ..self }
    }
}

/// 0 for a matrix that keeps angles. While it is small, it bounds the logarithm of the longest axis over the shortest.
pub(super) fn unevenness(matrix: DMat3) -> f64 {
    let squared = matrix.transpose() * matrix;
    let mean = (squared.x_axis.x + squared.y_axis.y + squared.z_axis.z) / 3.0;
    let deviation = (squared / mean - DMat3::IDENTITY).to_cols_array();
    (deviation.iter().map(|entry| entry * entry).sum::<f64>() / 2.0).sqrt()
}

/// The scales that each node passes through in any animation.
fn animated_scales(model: &Model, document: &Value) -> HashMap<usize, Vec<DVec3>> {
    let mut scales: HashMap<usize, Vec<DVec3>> = HashMap::new();
    for (number, animation) in model.animations().iter().enumerate() {
        for (place, channel) in animation.channels.iter().enumerate() {
            let target = &document["animations"][number]["channels"][place]["target"];
            let pointer = at(target, "/extensions/KHR_animation_pointer/pointer").as_str();
            let pointed = pointer.and_then(|path| path.strip_prefix("/nodes/")?.strip_suffix("/scale")?.parse().ok());
            let node = channel.node.filter(|_| channel.property == Property::Scale).or(pointed);
            if let (Some(node), Some(sampler)) = (node, animation.samplers.get(channel.sampler)) {
                scales.entry(node).or_default().extend(passed_values(model, sampler));
            }
        }
    }
    scales
}

fn passed_values(model: &Model, sampler: &AnimationSampler) -> Vec<DVec3> {
    let floats = |accessor: usize| model.accessor(accessor).map_or(Vec::new(), |accessor| accessor.to_f32s());
    let vector = |value: &[f32; 3]| DVec3::from(value.map(f64::from));
    let values: Vec<DVec3> = floats(sampler.output).as_chunks().0.iter().map(vector).collect();
    if sampler.interpolation != Interpolation::CubicSpline {
        return values;
    }
    let (keys, times) = (values.as_chunks::<3>().0, floats(sampler.input));
    let between = keys.windows(2).zip(times.windows(2)).flat_map(|(keys, times)| {
        let ([_, from, leaving], [arriving, to, _]) = (keys[0], keys[1]);
        let third = f64::from(times[1] - times[0]) / 3.0;
        // The Hermite segment as a Bézier curve.
        let (second, penultimate) = (from + leaving * third, to - arriving * third);
        (1..SPLINE_STEPS).map(move |step| {
            let t = f64::from(step) / f64::from(SPLINE_STEPS);
            let s = 1.0 - t;
            from * s.powi(3) + (second * s + penultimate * t) * 3.0 * s * t + to * t.powi(3)
        })
    });
    keys.iter().map(|key| key[1]).chain(between).collect()
}
