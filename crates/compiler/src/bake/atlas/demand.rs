//! What one member of a group needs room for.

use std::hash::Hash;

use glam::{IVec2, UVec2, Vec2};
use marquetry_pixels::{Image, Rgba};
use xxhash_rust::xxh3::Xxh3Default;

use super::outline::UvTriangle;
use crate::{
    bake::{materials::Wrap, meshes::Island, source::SourceModel},
    model::{Digest, digest},
};

pub(super) struct Demand<'a> {
    /// The texels across its largest texture. None for a flat colour, which takes one cell.
    pub(super) size: Option<UVec2>,
    pub(super) islands: Vec<Island>,
    /// The triangles of each island.
    pub(super) triangles: Vec<Vec<UvTriangle>>,
    pub(super) has_mips: bool,
    pub(super) has_alpha: bool,
    pub(super) is_jpeg: bool,
    /// Whether its picture depends on which way its UVs run, as under a normal map.
    pub(super) is_directed: bool,
    /// With no tangents, three.js takes a normal map's axes from the UVs unnormalised, so both must shrink alike.
    pub(super) needs_square: bool,
    /// Members that agree in this show the same at the same UV, whatever their texture transforms are.
    pub(super) look: Digest,
    /// Members that agree in this show the same wherever their textures do.
    factors: Digest,
    textures: Vec<ReadTexture<'a>>,
}

/// A texture, and which of its channels a slot reads.
struct ReadTexture<'a> {
    image: &'a Image,
    wrap: [Wrap; 2],
    is_read: [bool; 4],
}

impl<'a> Demand<'a> {
    pub(super) fn of(source: &'a SourceModel, member: usize) -> Self {
        let material = source.material_of(member);
        let parts = || source.parts.with_materials(&source.members[member].0).map(|part| &source.parts.list[part]);
        let needs_square = parts().any(|part| part.derives_tangents(&source.materials));
        let size = material.resolution(&source.textures);
        let size = size.map(|size| if needs_square { UVec2::splat(size.max_element()) } else { size });

        let (mut islands, mut triangles) = (Vec::new(), Vec::new());
        for (geometry, found) in parts().filter_map(|part| part.geometry.as_ref().zip(part.islands.as_ref())) {
            let first = islands.len();
            islands.extend(&found.list);
            triangles.resize(islands.len(), Vec::new());
            // A line or a point counts as a triangle with no area.
            for corners in geometry.indices.chunks_exact(geometry.topology.corners()).filter(|_| size.is_some()) {
                let uvs = [0, 1, 2].map(|corner| found.uvs[corners[corner % corners.len()] as usize]);
                triangles[first + found.of_vertex[corners[0] as usize]].push(uvs);
            }
        }
        let textures = material.bindings.iter().filter_map(|binding| {
            let (texture, is_read) = (binding.texture?, binding.levels.map(|level| level.is_some()));
            Some(ReadTexture { image: &source.textures.decoded(texture).ok()?.image, wrap: texture.wrap, is_read })
        });
        let factors: Vec<_> =
            material.bindings.iter().map(|binding| (binding.texture.is_some(), binding.levels)).collect();
        let factors = digest(&format!("{factors:?} {}", material.is_directed()));
        Self {
            size,
            islands,
            triangles,
            has_mips: material.textures().any(|texture| texture.filter.has_mips()),
            has_alpha: material.pass.has_alpha,
            is_jpeg: !source.settings.lossless && material.is_lossy(&source.textures),
            is_directed: material.is_directed(),
            needs_square,
            look: digest(&(factors, format!("{:?} {size:?}", material.textures().collect::<Vec<_>>()))),
            factors,
            textures: textures.collect(),
        }
    }

    /// A digest of the one colour that all of its slots show in these cells, if they show no other.
    pub(super) fn flat_color(
        &self,
        mut cells: impl Iterator<Item = IVec2> + Clone,
        cells_per_uv: Vec2,
    ) -> Option<Digest> {
        let first = cells.clone().next()?;
        let colors: Vec<Rgba> =
            self.textures.iter().filter_map(|texture| texture.texels(first, cells_per_uv).next()).collect();
        let is_flat = cells.all(|cell| {
            let mut textures = self.textures.iter().zip(&colors);
            textures.all(|(texture, color)| texture.texels(cell, cells_per_uv).all(|texel| texel == *color))
        });
        is_flat.then(|| digest(&(self.factors, colors)))
    }

    /// A digest of all that painting these cells reads.
    pub(super) fn content(&self, cells: impl Iterator<Item = IVec2>, cells_per_uv: Vec2) -> Digest {
        let mut hasher = Xxh3Default::new();
        self.factors.hash(&mut hasher);
        for cell in cells {
            for texture in &self.textures {
                // A cell that starts or ends within a texel is resampled by where it does so.
                texture.span(cell, cells_per_uv).map(|at| at.fract_gl().to_array().map(f64::to_bits)).hash(&mut hasher);
                hasher.update(texture.texels(cell, cells_per_uv).collect::<Vec<_>>().as_flattened());
            }
        }
        hasher.digest128()
    }
}

impl ReadTexture<'_> {
    /// The two corners of a cell, in texels.
    fn span(&self, cell: IVec2, cells_per_uv: Vec2) -> [glam::DVec2; 2] {
        let size = UVec2::new(self.image.width(), self.image.height()).as_dvec2();
        [cell, cell + 1].map(|corner| corner.as_dvec2() * size / cells_per_uv.as_dvec2())
    }

    /// The texels that painting a cell reads, with the channels that no slot reads set to 0.
    fn texels(&self, cell: IVec2, cells_per_uv: Vec2) -> impl Iterator<Item = Rgba> {
        let [from, to] = self.span(cell, cells_per_uv);
        // A texture that is enlarged is filtered, and that reaches half a texel further.
        let along = move |axis: usize, length: u32| {
            let places = (from[axis] - 0.5).floor() as i64..(to[axis] + 0.5).ceil() as i64;
            places.map(move |place| self.wrap[axis].texel(place, length))
        };
        along(1, self.image.height()).flat_map(move |y| {
            let row = self.image.row(y as u32);
            along(0, self.image.width())
                .map(move |x| std::array::from_fn(|at| if self.is_read[at] { row[x][at] } else { 0 }))
        })
    }
}
