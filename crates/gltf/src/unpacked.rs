//! All of a model that has a handedness, as plain arrays.

use crate::mesh_data::gather;
use crate::{Animation, Attributes, Element, Error, Interpolation, MeshData, Mirror, Model, Property, Transform};

/// A model's geometry and motion, copied out for an engine. Each list is in the order of the model's own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unpacked {
    /// For each mesh, its vertices and indices.
    pub meshes: Vec<MeshData>,
    /// For each node, its local transform.
    pub transforms: Vec<Transform>,
    /// For each skin, a column-major matrix for each joint.
    pub inverse_bind_matrices: Vec<Vec<[f32; 16]>>,
    /// For each animation, the channels that move a node or morph its mesh.
    pub animations: Vec<Vec<Track>>,
    /// For each node that has `EXT_mesh_gpu_instancing`, its copies.
    pub instances: Vec<Instances>,
}

/// A channel of an animation, with its keys.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// The node that it drives.
    pub node: usize,
    /// What changes.
    pub property: Property,
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// In seconds.
    pub times: Vec<f32>,
    /// The numbers of all keys in a row.
    pub values: Vec<f32>,
}

/// The copies of one node's mesh, relative to the node. A list that the file leaves out is empty.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instances {
    /// The node.
    pub node: usize,
    /// In metres.
    pub translations: Vec<[f32; 3]>,
    /// Unit quaternions: x, y, z, w.
    pub rotations: Vec<[f32; 4]>,
    /// Along each axis.
    pub scales: Vec<[f32; 3]>,
}

impl Model<'_> {
    /// Copies out the meshes, transforms, bind matrices, animations and instances.
    pub fn unpack(&self) -> Result<Unpacked, Error> {
        let mut budget = self.fresh_budget();
        let meshes = self.meshes().iter().enumerate();
        let meshes = meshes.map(|(index, mesh)| gather(self, mesh, &mut budget, &format!("meshes[{index}]")));
        let meshes: Vec<MeshData> = meshes.collect::<Result<_, _>>()?;
        let nodes = self.nodes().iter().enumerate();
        Ok(Unpacked {
            transforms: self.nodes().iter().map(|node| node.transform).collect(),
            inverse_bind_matrices: self.skins().iter().map(|skin| self.inverse_bind_matrices(skin)).collect(),
            animations: self.animations().iter().map(|animation| self.tracks(animation, &meshes)).collect(),
            instances: nodes
                .filter_map(|(index, node)| Some(self.instances(index, node.instances.as_ref()?)))
                .collect(),
            meshes,
        })
    }

    fn tracks(&self, animation: &Animation, meshes: &[MeshData]) -> Vec<Track> {
        let tracks = animation.channels.iter().filter_map(|channel| {
            let (node, property, sampler) = (channel.node?, channel.property, animation.samplers[channel.sampler]);
            let morphs = self.nodes()[node].mesh.is_some_and(|mesh| !meshes[mesh].targets.is_empty());
            if property == Property::Other || (property == Property::Weights && !morphs) {
                return None;
            }
            let (times, values) = (self.accessor(sampler.input)?.to_f32s(), self.accessor(sampler.output)?.to_f32s());
            Some(Track { node, property, interpolation: sampler.interpolation, times, values })
        });
        tracks.collect()
    }

    fn instances(&self, node: usize, attributes: &Attributes) -> Instances {
        Instances {
            node,
            translations: self.elements(attributes.get("TRANSLATION")),
            rotations: self.elements(attributes.get("ROTATION")),
            scales: self.elements(attributes.get("SCALE")),
        }
    }

    fn elements<T: Element>(&self, accessor: Option<usize>) -> Vec<T> {
        accessor.and_then(|index| self.accessor(index)?.read()).unwrap_or_default().into_owned()
    }
}

impl Unpacked {
    /// Changes the handedness of everything, in place. Doing it twice restores every bit.
    pub fn mirror(&mut self, mirror: Mirror) {
        self.meshes.iter_mut().for_each(|mesh| mesh.mirror(mirror));
        self.transforms.iter_mut().for_each(|transform| mirror.transform(transform));
        self.inverse_bind_matrices.iter_mut().for_each(|matrices| mirror.matrices(matrices));
        for track in self.animations.iter_mut().flatten() {
            match track.property {
                Property::Translation => mirror.vectors(track.values.as_chunks_mut().0),
                Property::Rotation => mirror.rotations(track.values.as_chunks_mut().0),
                Property::Scale | Property::Weights | Property::Other => {}
            }
        }
        for instances in &mut self.instances {
            mirror.vectors(&mut instances.translations);
            mirror.rotations(&mut instances.rotations);
        }
    }

    /// Calls [`MeshData::flip_v`] on every mesh.
    pub fn flip_v(&mut self) {
        self.meshes.iter_mut().for_each(MeshData::flip_v);
    }
}
