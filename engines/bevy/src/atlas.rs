//! The asset, and what is prepared of it for drawing and playing.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, OnceLock},
};

use bevy::{
    asset::RenderAssetUsages,
    camera::primitives::Aabb,
    math::Affine2,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use marquetry_atlas::{self as manifest, Alpha, ClipId, Clips, GeometryOptions, Page};

/// A manifest or a bundle, with its pages as images.
#[derive(Asset, TypePath, Clone)]
pub struct Atlas(pub(crate) Arc<AtlasData>);

/// Sprites and players share it, and so know a reloaded atlas by its new address.
pub(crate) struct AtlasData {
    pub(crate) manifest: manifest::Atlas,
    pub(crate) clips: Clips,
    clip_names: HashMap<ClipId, String>,
    sprite_indices: HashMap<String, usize>,
    /// Each is built when its sprite is first shown.
    shapes: Vec<OnceLock<Shape>>,
    /// Each page's images, by the name of their map.
    pages: Vec<BTreeMap<String, Handle<Image>>>,
    encoding: String,
}

/// A sprite in its local space: the sources' pixels from its origin, y up.
pub(crate) struct Shape {
    /// One for each page that it lies on.
    pub(crate) parts: Vec<Part>,
    pub(crate) bounds: Aabb,
}

pub(crate) struct Part {
    pub(crate) page: usize,
    pub(crate) image: AssetId<Image>,
    pub(crate) positions: Vec<Vec2>,
    pub(crate) uvs: Vec<[f32; 2]>,
    /// For each vertex, the least and the greatest UV of its piece.
    pub(crate) uv_bounds: Vec<[f32; 4]>,
    pub(crate) indices: Vec<u32>,
}

impl Atlas {
    pub(crate) fn new(
        manifest: manifest::Atlas,
        pages: Vec<BTreeMap<String, Handle<Image>>>,
        encoding: String,
    ) -> Result<Self, manifest::Error> {
        let clips = Clips::new(&manifest)?;
        let names = manifest.animations.iter().map(|animation| &animation.name);
        Ok(Self(Arc::new(AtlasData {
            clip_names: names.filter_map(|name| Some((clips.id(name)?, name.clone()))).collect(),
            sprite_indices: manifest.sprites.iter().map(|sprite| sprite.name.clone()).zip(0..).collect(),
            shapes: manifest.sprites.iter().map(|_| OnceLock::new()).collect(),
            manifest,
            clips,
            pages,
            encoding,
        })))
    }

    /// The manifest as it was read, with the names of all sprites and animations. It is in the atlas's own pixels, y down.
    pub fn manifest(&self) -> &manifest::Atlas {
        &self.0.manifest
    }

    /// The encoding that was loaded, as `--texture` spells it.
    pub fn encoding(&self) -> &str {
        &self.0.encoding
    }

    /// One map of a page: `color`, `normal`, `emission` ...
    pub fn image(&self, page: usize, map: &str) -> Option<&Handle<Image>> {
        self.0.pages.get(page)?.get(map)
    }

    /// A sprite as a mesh for each page that it lies on, with the page's index, for a material of your own.
    pub fn meshes(&self, sprite: &str) -> Option<Vec<(usize, Mesh)>> {
        let mesh = |part: &Part| {
            let positions: Vec<Vec3> = part.positions.iter().map(|position| position.extend(0.0)).collect();
            Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
                .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, part.uvs.clone())
                .with_inserted_indices(Indices::U32(part.indices.clone()))
        };
        Some(self.0.shape(self.0.sprite_index(sprite)?).parts.iter().map(|part| (part.page, mesh(part))).collect())
    }
}

impl AtlasData {
    pub(crate) fn sprite_index(&self, name: &str) -> Option<usize> {
        self.sprite_indices.get(name).copied()
    }

    pub(crate) fn clip_name(&self, clip: ClipId) -> &str {
        &self.clip_names[&clip]
    }

    pub(crate) fn is_premultiplied(&self) -> bool {
        self.manifest.alpha == Alpha::Premultiplied
    }

    /// Takes a point of a sprite's canvas to its local space. With no pivot the origin is the centre, as in Bevy's sprites.
    pub(crate) fn local_from_canvas(&self, sprite: usize) -> Affine2 {
        let sprite = &self.manifest.sprites[sprite];
        let origin = sprite.pivot.map_or(UVec2::from(sprite.size).as_vec2() / 2.0, Vec2::from);
        let scale = Vec2::new(1.0, -1.0) / self.manifest.scale.unwrap_or(1.0) as f32;
        Affine2::from_scale_angle_translation(scale, 0.0, -origin * scale)
    }

    pub(crate) fn shape(&self, index: usize) -> &Shape {
        self.shapes[index].get_or_init(|| {
            let (sprite, to_local) = (&self.manifest.sprites[index], self.local_from_canvas(index));
            let mut options = GeometryOptions::default();
            options.crack_free = true;
            let pivot = Vec2::from(sprite.pivot.unwrap_or_default());
            let parts = self.manifest.geometry(sprite, options).into_iter().map(|batch| Part {
                page: batch.page,
                image: self.pages[batch.page][Page::COLOR].id(),
                positions: batch
                    .positions
                    .iter()
                    .map(|&at| to_local.transform_point2(pivot + Vec2::from(at)))
                    .collect(),
                uv_bounds: bounds_of_pieces(&batch.uvs, &batch.indices),
                uvs: batch.uvs,
                indices: batch.indices,
            });
            let [a, b] = [Vec2::ZERO, UVec2::from(sprite.size).as_vec2()].map(|at| to_local.transform_point2(at));
            Shape { parts: parts.collect(), bounds: Aabb::from_min_max(a.min(b).extend(0.0), a.max(b).extend(0.0)) }
        })
    }
}

/// A piece is a run of vertices that no triangle joins to any other.
fn bounds_of_pieces(uvs: &[[f32; 2]], indices: &[u32]) -> Vec<[f32; 4]> {
    let mut furthest: Vec<usize> = (0..uvs.len()).collect();
    for &[a, b, c] in indices.as_chunks().0 {
        let first = a.min(b).min(c) as usize;
        furthest[first] = furthest[first].max(a.max(b).max(c) as usize);
    }
    let (mut bounds, mut last) = (Vec::new(), 0);
    for (vertex, furthest) in furthest.into_iter().enumerate() {
        last = last.max(furthest);
        if vertex == last {
            let piece = uvs[bounds.len()..=last].iter().fold(Rect::EMPTY, |rect, &uv| rect.union_point(uv.into()));
            bounds.resize(last + 1, [piece.min.x, piece.min.y, piece.max.x, piece.max.y]);
        }
    }
    bounds
}
