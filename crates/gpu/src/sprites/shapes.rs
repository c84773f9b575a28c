//! The tables by which the fragment shader finds the piece at a point of a sprite's canvas.
//!
//! A *face* is a rectangular piece, or one triangle of a piece's mesh. A sprite's *shape* is a grid over its faces,
//! and each cell lists those that touch it.

use glam::{UVec2, Vec2, Vec4, Vec4Swizzles};
use marquetry_atlas::{Atlas, Piece, Rect};

use super::{SpriteError, stack::Stack};
use crate::wgsl_struct;

/// Edges, and the points that the shader looks up, are rounded to this many steps a pixel. So they compare exactly.
pub(super) const STEPS: f32 = 256.0;
/// More cells leave the shader fewer faces to try.
const CELLS_A_FACE: f32 = 8.0;

wgsl_struct! {
    pub(super) struct Face {
        /// Its left, top, right and bottom on the canvas.
        bounds: vec4f,
        /// A triangle's sides, each as the distance inward `x * side.x + y * side.y + side.z`. Zero for a rectangle.
        side_a: vec3f,
        layer: u32,
        side_b: vec3f,
        unused_b: u32,
        side_c: vec3f,
        unused_c: u32,
        /// The page's first and last texel in the layer.
        page: vec4i,
        /// The point of the page at the top left of `bounds`, and how it moves with a pixel across and down.
        origin: vec2f,
        across: vec2f,
        down: vec2f,
        unused: vec2u,
    }
}

wgsl_struct! {
    pub(super) struct Shape {
        /// Those of all its faces together.
        pub(super) bounds: vec4f,
        /// A power of two, so that the CPU and the GPU put a point in the same cell.
        cells_a_pixel: f32,
        columns: u32,
        first_cell: u32,
        pub(super) face_count: u32,
    }
}

#[derive(Debug, Default)]
pub(super) struct Shapes {
    /// One for each sprite.
    pub(super) shapes: Vec<Shape>,
    pub(super) faces: Vec<Face>,
    /// For each shape, where in here each cell's list starts and where the last one ends, and then the lists.
    pub(super) cells: Vec<u32>,
}

impl Shapes {
    /// No table will be larger than `max_bytes`.
    pub(super) fn new(atlas: &Atlas, stack: &Stack, max_bytes: u64) -> Result<Self, SpriteError> {
        let pieces = atlas.sprites.iter().flat_map(|sprite| &sprite.pieces);
        let faces = pieces.map(|piece| piece.mesh.as_ref().map_or(1, |mesh| mesh.triangles.len() as u64)).sum();
        SpriteError::check_count("pieces and triangles", faces, max_bytes / size_of::<Face>() as u64)?;
        SpriteError::check_count("sprites", atlas.sprites.len() as u64, max_bytes / size_of::<Shape>() as u64)?;

        let mut tables = Self::default();
        for sprite in &atlas.sprites {
            let first = tables.faces.len();
            for piece in &sprite.pieces {
                tables.add_faces(piece, atlas.pages[piece.page].size, stack.origins[piece.page]);
            }
            let shape = tables.add_grid(first, max_bytes / size_of::<u32>() as u64)?;
            tables.shapes.push(shape);
        }
        Ok(tables)
    }

    fn add_faces(&mut self, piece: &Piece, [width, height]: [u32; 2], at: wgpu::Origin3d) {
        let Rect { x, y, width: across, height: down } = piece.canvas;
        let texel = |x, y| Vec2::from(piece.texel_at([x, y]));
        let face = |low: Vec2, high: Vec2, [side_a, side_b, side_c]: [[f32; 3]; 3]| {
            let [low, high] = [low, high].map(|corner| (corner * STEPS).round() / STEPS);
            low.cmplt(high).all().then(|| Face {
                bounds: [low.x, low.y, high.x, high.y],
                side_a,
                side_b,
                side_c,
                layer: at.z,
                page: [at.x, at.y, at.x + width - 1, at.y + height - 1].map(u32::cast_signed),
                origin: texel(low.x, low.y).into(),
                across: ((texel(x + across, y) - texel(x, y)) / across).into(),
                down: ((texel(x, y + down) - texel(x, y)) / down).into(),
                ..Face::default()
            })
        };
        match &piece.mesh {
            None => self.faces.extend(face(Vec2::new(x, y), Vec2::new(x + across, y + down), [[0.0; 3]; 3])),
            Some(mesh) => self.faces.extend(mesh.triangles.iter().filter_map(|triangle| {
                let [a, b, c] = triangle.map(|index| Vec2::from(mesh.vertices[index as usize]));
                face(a.min(b).min(c), a.max(b).max(c), sides(a, b, c)?)
            })),
        }
    }

    /// Makes a shape of the faces from `first` on.
    fn add_grid(&mut self, first: usize, max_entries: u64) -> Result<Shape, SpriteError> {
        let faces = &self.faces[first..];
        let Some(bounds) = faces.iter().map(|face| Vec4::from(face.bounds)).reduce(union) else {
            return Ok(Shape::default());
        };
        let size = bounds.zw() - bounds.xy();
        let wanted = CELLS_A_FACE * (faces.len() - 1) as f32 + 1.0;
        let side = (size.element_product() / wanted).sqrt().max(size.max_element() / wanted);
        let cells_a_pixel = (-side.log2().ceil()).exp2();
        let grid = (size * cells_a_pixel).ceil().as_uvec2();

        let spans = faces.iter().map(|face| {
            let within = (Vec4::from(face.bounds) - bounds.xyxy()) * cells_a_pixel;
            [within.xy().as_uvec2(), within.zw().ceil().as_uvec2().min(grid)]
        });
        let cell_count = grid.element_product() as usize;
        let listed = spans.clone().map(|[from, to]: [UVec2; 2]| u64::from(to.saturating_sub(from).element_product()));
        let entries = (self.cells.len() + cell_count + 1) as u64 + listed.sum::<u64>();
        SpriteError::check_count("entries in the index of pieces", entries, max_entries)?;

        let mut lists = vec![Vec::new(); cell_count];
        for ([from, to], face) in spans.zip(first as u32..) {
            for row in from.y..to.y {
                (from.x..to.x).for_each(|column| lists[(row * grid.x + column) as usize].push(face));
            }
        }
        let first_cell = self.cells.len() as u32;
        let mut start = first_cell + cell_count as u32 + 1;
        self.cells.push(start);
        for list in &lists {
            start += list.len() as u32;
            self.cells.push(start);
        }
        self.cells.extend(lists.iter().flatten());
        Ok(Shape { bounds: bounds.into(), cells_a_pixel, columns: grid.x, first_cell, face_count: faces.len() as u32 })
    }
}

/// The rectangle round two, each as left, top, right and bottom.
pub(super) fn union(a: Vec4, b: Vec4) -> Vec4 {
    Vec4::from((a.xy().min(b.xy()), a.zw().max(b.zw())))
}

/// None if the triangle has no area. It may be wound either way.
fn sides(a: Vec2, b: Vec2, c: Vec2) -> Option<[[f32; 3]; 3]> {
    let [a, b, c] = [a, b, c].map(|corner| corner.as_dvec2());
    let area = (b - a).perp_dot(c - a);
    (area != 0.0).then(|| {
        [[a, b], [b, c], [c, a]].map(|[from, to]| {
            let inward = (to - from).perp().normalize() * area.signum();
            inward.extend(-inward.dot(from)).as_vec3().into()
        })
    })
}
