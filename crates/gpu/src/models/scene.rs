//! Walks a glTF scene, and gives its nodes' meshes to a [`BodyBuilder`].

use std::collections::{HashMap, hash_map::Entry};

use glam::{Mat4, Quat, Vec3};
use marquetry_gltf::{Instances, Material, MeshData, Model, Node, Unpacked};

use super::{
    body::{Body, BodyBuilder, Submesh},
    materials::{Paint, Painter},
    pose,
    vehicle::VehicleMaterials,
};
use crate::WorldError;

/// Nodes that agree in this share their vertices.
#[derive(PartialEq, Eq, Hash)]
struct Pose {
    mesh: usize,
    skin: Option<usize>,
    weight_bits: Vec<u32>,
}

pub(super) fn load(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    source: &Model,
    vehicle: Option<&VehicleMaterials>,
) -> Result<Body, WorldError> {
    let unpacked = source.unpack()?;
    let places: Vec<Mat4> = source.world_matrices().iter().map(Mat4::from_cols_array).collect();
    let skins = joint_matrices(source, &unpacked, &places);
    let instanced: HashMap<usize, &Instances> = unpacked.instances.iter().map(|copies| (copies.node, copies)).collect();
    let mut palette =
        Palette { source, vehicle, painter: Painter::new(device, queue, Some(source)), paints: HashMap::new() };
    let mut builder = BodyBuilder::new(device);
    let mut posed = HashMap::new();

    for (index, node) in shown_nodes(source) {
        let Some(mesh) = node.mesh.filter(|&mesh| !unpacked.meshes[mesh].indices.is_empty()) else { continue };
        let data = &unpacked.meshes[mesh];
        let skin = node.skin.filter(|_| !data.joints.is_empty());
        let joints = skin.map_or(&[][..], |skin| &skins[skin]);
        let weights = if node.weights.is_empty() { &source.meshes()[mesh].weights } else { &node.weights };
        let pose = Pose { mesh, skin, weight_bits: weights.iter().map(|weight| weight.to_bits()).collect() };
        let (mesh, submeshes) = match posed.entry(pose) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let vertices = || pose::vertices(data, weights, joints);
                entry.insert((builder.upload(data.positions.len(), vertices, &data.indices)?, palette.submeshes(data)?))
            }
        };

        // A skin has already put the vertices in their places.
        let place = if joints.is_empty() { places[index] } else { Mat4::IDENTITY };
        let copies = instanced.get(&index).map_or_else(|| vec![place], |instances| copies(place, instances));
        let (mirrored, plain): (Vec<_>, Vec<_>) = copies.into_iter().partition(is_mirror);
        let skin_mirrors = joints.first().is_some_and(is_mirror);
        builder.show(mesh, submeshes, &plain, skin_mirrors)?;
        builder.show(mesh, submeshes, &mirrored, !skin_mirrors)?;
    }
    Ok(builder.finish(palette.painter.warnings))
}

pub(crate) fn is_mirror(matrix: &Mat4) -> bool {
    matrix.determinant() < 0.0
}

/// The nodes of the default scene, depth first. A file with no scene shows all of its nodes.
fn shown_nodes<'m>(source: &'m Model) -> impl Iterator<Item = (usize, &'m Node)> {
    let nodes = source.nodes();
    let mut pending = match source.default_scene() {
        Some(scene) => source.scenes()[scene].nodes.clone(),
        None => (0..nodes.len()).filter(|&node| nodes[node].parent.is_none()).collect(),
    };
    pending.reverse();
    std::iter::from_fn(move || {
        let index = pending.pop()?;
        pending.extend(nodes[index].children.iter().rev());
        Some((index, &nodes[index]))
    })
}

fn joint_matrices(source: &Model, unpacked: &Unpacked, places: &[Mat4]) -> Vec<Vec<Mat4>> {
    let skins = source.skins().iter().zip(&unpacked.inverse_bind_matrices);
    let joints = skins.map(|(skin, unbind)| skin.joints.iter().zip(unbind));
    joints.map(|joints| joints.map(|(&node, unbind)| places[node] * Mat4::from_cols_array(unbind)).collect()).collect()
}

fn copies(place: Mat4, instances: &Instances) -> Vec<Mat4> {
    let Instances { translations, rotations, scales, .. } = instances;
    let copy = |n: usize| {
        let scale = scales.get(n).map_or(Vec3::ONE, |&scale| scale.into());
        let rotation = rotations.get(n).map_or(Quat::IDENTITY, |&rotation| Quat::from_array(rotation).normalize());
        let translation = translations.get(n).map_or(Vec3::ZERO, |&translation| translation.into());
        place * Mat4::from_scale_rotation_translation(scale, rotation, translation)
    };
    (0..translations.len().max(rotations.len()).max(scales.len()).max(1)).map(copy).collect()
}

/// The materials that have been needed so far.
struct Palette<'a> {
    source: &'a Model<'a>,
    vehicle: Option<&'a VehicleMaterials>,
    painter: Painter<'a>,
    paints: HashMap<Option<usize>, Paint>,
}

impl Palette<'_> {
    fn submeshes(&mut self, mesh: &MeshData) -> Result<Vec<Submesh>, WorldError> {
        let drawn = mesh.submeshes.iter().filter(|submesh| !submesh.indices.is_empty());
        let submeshes = drawn.map(|submesh| {
            let indices = submesh.indices.start as u32..submesh.indices.end as u32;
            Ok(Submesh { indices, topology: submesh.topology, paint: self.paint(submesh.material)? })
        });
        submeshes.collect()
    }

    fn paint(&mut self, material: Option<usize>) -> Result<Paint, WorldError> {
        Ok(match self.paints.entry(material) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => {
                let plain = Material::default();
                let material = material.map_or(&plain, |index| &self.source.materials()[index]);
                let adapted = self.vehicle.map(|vehicle| vehicle.adapt(material));
                let (material, roles) = adapted.as_ref().map_or((material, 0), |(material, roles)| (material, *roles));
                entry.insert(self.painter.paint(material, roles)?).clone()
            }
        })
    }
}
