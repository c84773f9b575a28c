//! A sprite as the buffers that a GPU draws.

use std::collections::BTreeMap;

use crate::junctions::Junctions;
use crate::triangulate::triangulate;
use crate::{Atlas, Sprite};

/// The conventions of the renderer that [`Atlas::geometry`] builds for. All are off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GeometryOptions {
    /// Whether y grows upwards.
    pub y_up: bool,
    /// Whether V is 0 at the bottom of the page's image, and not at its top.
    pub v_up: bool,
    /// Whether quads take a vertex wherever another's corner touches them, so that a diced sprite shows no cracks
    /// when it is rotated or scaled. It costs more triangles, and rounds the quads' corners to 1/256 of a pixel.
    pub crack_free: bool,
}

/// The triangles of a sprite that lie on one page: one draw call.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Batch {
    /// The index of the page.
    pub page: usize,
    /// Each vertex's place in pixels from the pivot, or from the canvas's top left if the sprite has none.
    pub positions: Vec<[f32; 2]>,
    /// Each vertex's place on the page, from 0 to 1.
    pub uvs: Vec<[f32; 2]>,
    /// Three vertices for each triangle, counter-clockwise when the sprite is seen as it was drawn.
    pub indices: Vec<u32>,
}

impl Atlas {
    /// One of this atlas's sprites as triangles: a batch for each page that it lies on, in the pages' order.
    ///
    /// ```
    /// use marquetry_atlas::{Atlas, GeometryOptions};
    ///
    /// let atlas = Atlas::from_json(br#"{
    ///     "format": "marquetry", "version": 1,
    ///     "pages": [{ "size": [64, 64], "images": { "color": "hero-0.png" } }],
    ///     "sprites": [{
    ///         "name": "hero", "size": [32, 48], "pivot": [16, 48],
    ///         "pieces": [{ "page": 0, "canvas": [0, 0, 32, 48], "texels": [16, 0, 32, 48] }]
    ///     }]
    /// }"#)?;
    /// let mut options = GeometryOptions::default();
    /// options.y_up = true;
    ///
    /// let batch = &atlas.geometry(&atlas.sprites[0], options)[0];
    /// assert_eq!(batch.positions, [[-16.0, 48.0], [-16.0, 0.0], [16.0, 0.0], [16.0, 48.0]]);
    /// assert_eq!(batch.uvs, [[0.25, 0.0], [0.25, 0.75], [0.75, 0.75], [0.75, 0.0]]);
    /// assert_eq!(batch.indices, [0, 1, 2, 0, 2, 3]);
    /// # Ok::<(), marquetry_atlas::Error>(())
    /// ```
    pub fn geometry(&self, sprite: &Sprite, options: GeometryOptions) -> Vec<Batch> {
        let quads = sprite.pieces.iter().filter(|piece| piece.mesh.is_none()).map(|piece| piece.canvas);
        let junctions = options.crack_free.then(|| Junctions::new(quads));
        let pivot = sprite.pivot.unwrap_or_default();

        let mut batches = BTreeMap::new();
        for piece in &sprite.pieces {
            let Some(page) = self.pages.get(piece.page) else { continue };
            let mesh = triangulate(piece, junctions.as_ref());
            if mesh.triangles.is_empty() {
                continue;
            }
            let batch = batches.entry(piece.page).or_insert_with(|| Batch { page: piece.page, ..Batch::default() });
            let first = batch.positions.len() as u32;
            batch.indices.extend(mesh.triangles.as_flattened().iter().map(|index| first + index));
            batch.positions.extend(mesh.vertices.iter().map(|&vertex| options.position(vertex, pivot)));
            batch.uvs.extend(mesh.vertices.iter().map(|&vertex| options.uv(piece.texel_at(vertex), page.size)));
        }
        batches.into_values().collect()
    }
}

impl GeometryOptions {
    fn position(self, [x, y]: [f32; 2], [pivot_x, pivot_y]: [f32; 2]) -> [f32; 2] {
        [x - pivot_x, if self.y_up { pivot_y - y } else { y - pivot_y }]
    }

    fn uv(self, [x, y]: [f32; 2], page_size: [u32; 2]) -> [f32; 2] {
        let [width, height] = page_size.map(|side| side as f32);
        [x / width, if self.v_up { height - y } else { y } / height]
    }
}
