//! The built-in car's triangles. They join vertices that exist only as numbers, which `car.wgsl` gives their places.

use super::cull::Batch;

/// A stack of rings with both ends closed. Each ring runs anticlockwise as seen from the last.
struct Tube {
    rings: u32,
    sides: u32,
}

const BODY: Tube = Tube { rings: 6, sides: 6 };
const CABIN: Tube = Tube { rings: 3, sides: 4 };
const WHEEL: Tube = Tube { rings: 2, sides: 10 };
const BLOCK: Tube = Tube { rings: 2, sides: 4 };

/// In the order of the shader's pieces: first the near car, and then the distant one.
const PIECES: [Tube; 8] = [BODY, CABIN, WHEEL, WHEEL, WHEEL, WHEEL, BLOCK, BLOCK];
const FIRST_DISTANT: usize = 6;

/// A vertex's number is its piece, its ring and its corner, from the high bits to the low.
const CORNER_BITS: u32 = 4;
const RING_BITS: u32 = 3;

/// A car is distant when its radius is under this share of half the picture's height.
pub(super) const DISTANT_BELOW: f32 = 0.018;

impl Tube {
    fn add_triangles(&self, piece: u32, indices: &mut Vec<u32>) {
        let at = |ring: u32, corner: u32| (((piece << RING_BITS) | ring) << CORNER_BITS) | (corner % self.sides);
        let last = self.rings - 1;
        for ring in 0..last {
            for corner in 0..self.sides {
                let [a, b] = [corner, corner + 1].map(|corner| at(ring, corner));
                let [d, c] = [corner, corner + 1].map(|corner| at(ring + 1, corner));
                indices.extend([a, b, c, a, c, d]);
            }
        }
        for corner in 2..self.sides {
            indices.extend([at(0, 0), at(0, corner), at(0, corner - 1)]);
            indices.extend([at(last, 0), at(last, corner - 1), at(last, corner)]);
        }
    }
}

/// The indices, and their ranges for near and for distant cars.
pub(super) fn mesh() -> (Vec<u32>, Vec<Batch>) {
    let mut indices = Vec::new();
    let batches = [0..FIRST_DISTANT, FIRST_DISTANT..PIECES.len()].map(|pieces| {
        let (first, is_distant) = (indices.len() as u32, pieces.start == FIRST_DISTANT);
        pieces.for_each(|piece| PIECES[piece].add_triangles(piece as u32, &mut indices));
        Batch { indices: first..indices.len() as u32, copies: 1, is_distant }
    });
    (indices, batches.into())
}

pub(crate) fn car_shader() -> String {
    let constants = [
        ("CORNER_BITS", CORNER_BITS),
        ("RING_BITS", RING_BITS),
        ("WHEEL_SIDES", WHEEL.sides),
        ("FIRST_DISTANT", FIRST_DISTANT as u32),
    ];
    let constants = constants.map(|(name, value)| format!("const {name} = {value}u;\n")).concat();
    constants + include_str!("car.wgsl") + include_str!("car_paint.wgsl")
}
