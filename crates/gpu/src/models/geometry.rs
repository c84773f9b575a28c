use super::Vertex;
use crate::WorldError;

/// Coloured triangles made in code, for [`Model::from_geometry`](crate::Model::from_geometry).
///
/// Triangles are seen from the side on which they run anticlockwise.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Geometry {
    /// In metres.
    pub positions: Vec<[f32; 3]>,
    /// One for each position, or none for flat faces.
    pub normals: Vec<[f32; 3]>,
    /// Linear, one for each position, or none for white. Alpha is ignored.
    pub colors: Vec<[f32; 4]>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// Whether it shows its colours as they are, without light or shadow.
    pub unlit: bool,
    /// Whether triangles are seen from behind too.
    pub double_sided: bool,
}

impl Geometry {
    /// Adds a flat, convex polygon of one colour.
    pub fn add_polygon(&mut self, corners: &[[f32; 3]], color: [f32; 4]) {
        let first = self.positions.len() as u32;
        self.colors.resize(self.positions.len(), [1.0; 4]);
        self.positions.extend(corners);
        self.colors.resize(self.positions.len(), color);
        if !self.normals.is_empty() {
            self.normals.resize(self.positions.len(), [0.0; 3]);
        }
        self.indices.extend((2..corners.len() as u32).flat_map(|n| [first, first + n - 1, first + n]));
    }

    /// Adds a box of one colour, from its least and greatest corners.
    pub fn add_box(&mut self, min: [f32; 3], max: [f32; 3], color: [f32; 4]) {
        let corners = crate::Bounds { min, max }.corners();
        for face in [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]] {
            self.add_polygon(&face.map(|corner| corners[corner].into()), color);
        }
    }

    pub(super) fn check(&self) -> Result<(), WorldError> {
        let count = self.positions.len();
        let fault = |cause| Err(WorldError::Geometry(cause));
        for (name, length) in [("normals", self.normals.len()), ("colours", self.colors.len())] {
            if length != 0 && length != count {
                return fault(format!("{length} {name} for {count} positions; give one for each, or none"));
            }
        }
        if !self.indices.len().is_multiple_of(3) {
            return fault(format!("{} indices make no whole triangles; give three for each", self.indices.len()));
        }
        match self.indices.iter().find(|&&index| index as usize >= count) {
            Some(index) => fault(format!("there is no position {index} among {count}; count them from 0")),
            None => Ok(()),
        }
    }

    pub(super) fn vertices(&self) -> Vec<Vertex> {
        (0..self.positions.len()).map(|n| Vertex::gather(n, &self.positions, &self.normals, &self.colors)).collect()
    }
}
