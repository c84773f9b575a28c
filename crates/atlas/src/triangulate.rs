//! A piece as triangles on its canvas, each counter-clockwise on screen.

use crate::junctions::Junctions;
use crate::{Mesh, Piece, Rect};

/// With `junctions`, a quad takes a vertex wherever another's corner touches it.
pub(crate) fn triangulate(piece: &Piece, junctions: Option<&Junctions>) -> Mesh {
    match (&piece.mesh, junctions) {
        (Some(mesh), _) => wound_alike(mesh),
        (None, Some(junctions)) => fill(junctions.outline(piece.canvas)),
        (None, None) => fill(corners(piece.canvas).into()),
    }
}

fn corners(quad: Rect) -> [[f32; 2]; 4] {
    [[quad.x, quad.y], [quad.x, quad.bottom()], [quad.right(), quad.bottom()], [quad.right(), quad.y]]
}

/// Fills a rectangle's outline, which starts at its top left.
fn fill(mut vertices: Vec<[f32; 2]>) -> Mesh {
    let count = vertices.len() as u32;
    let triangles = match *vertices {
        [] => Vec::new(),
        [_, _, _, _] => vec![[0, 1, 2], [0, 2, 3]],
        // A fan from a corner would have flat triangles along that corner's edges. One from the centre has none.
        [top_left, ..] => {
            let middle = |axis: usize| {
                let far = vertices.iter().map(|vertex| vertex[axis]).fold(top_left[axis], f32::max);
                top_left[axis].midpoint(far)
            };
            vertices.push([middle(0), middle(1)]);
            (0..count).map(|index| [count, index, (index + 1) % count]).collect()
        }
    };
    Mesh { vertices, triangles }
}

/// The manifest promises no winding. Triangles with no area, or with a vertex that does not exist, are left out.
fn wound_alike(mesh: &Mesh) -> Mesh {
    let wound = |&[a, b, c]: &[u32; 3]| {
        let vertex = |index: u32| mesh.vertices.get(index as usize).map(|vertex| vertex.map(f64::from));
        let ([ax, ay], [bx, by], [cx, cy]) = (vertex(a)?, vertex(b)?, vertex(c)?);
        let clockwise = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
        (clockwise.abs() > 0.0).then_some(if clockwise > 0.0 { [a, c, b] } else { [a, b, c] })
    };
    Mesh { vertices: mesh.vertices.clone(), triangles: mesh.triangles.iter().filter_map(wound).collect() }
}
