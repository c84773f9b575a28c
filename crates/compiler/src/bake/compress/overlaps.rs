//! Triangles that lie flat on others, as decals and thin layers do.

use glam::Vec3;

pub(super) type Triangle = [Vec3; 3];

/// The search gives up after so many comparisons for each triangle.
const WORK: usize = 512;
/// Normals count as parallel if they agree when each component is rounded to so many steps.
const NORMAL_STEPS: f32 = 8.0;

/// Two parallel triangles, one of which hides a part of the other.
pub(super) struct Overlap {
    /// The number of the one that is drawn later.
    pub(super) later: usize,
    /// The furthest that a corner of the smaller is from the plane of the larger.
    pub(super) gap: f32,
}

struct Candidate {
    number: usize,
    facing: [i32; 3],
    /// The axis that the sweep runs along.
    axis: usize,
    min: Vec3,
    max: Vec3,
}

/// Reports the overlaps with a gap of at most `reach`, and returns whether it found all of them. If the triangles are
/// `two_sided`, those that face opposite ways overlap too.
pub(super) fn find(triangles: &[Triangle], reach: f32, two_sided: bool, mut report: impl FnMut(Overlap)) -> bool {
    let candidate = |(number, triangle @ &[a, b, c]): (usize, &Triangle)| {
        let rounded = (area_vector(triangle).try_normalize()? * NORMAL_STEPS).round().as_ivec3();
        let facing = if two_sided { rounded.to_array().max((-rounded).to_array()) } else { rounded.to_array() };
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        Some(Candidate { number, facing, axis: rounded.abs().min_position(), min, max })
    };
    let mut candidates: Vec<Candidate> = triangles.iter().enumerate().flat_map(candidate).collect();
    candidates.sort_by(|a, b| a.facing.cmp(&b.facing).then(a.min[a.axis].total_cmp(&b.min[b.axis])));

    let mut work = WORK * triangles.len();
    for (place, a) in candidates.iter().enumerate() {
        let rest = candidates[place + 1..].iter();
        for b in rest.take_while(|b| b.facing == a.facing && b.min[a.axis] < a.max[a.axis]) {
            let Some(left) = work.checked_sub(1) else { return false };
            work = left;
            if (b.min - a.max).max(a.min - b.max).max_element() <= reach
                && let Some(gap) = gap(&triangles[a.number], &triangles[b.number], reach)
            {
                report(Overlap { later: a.number.max(b.number), gap });
            }
        }
    }
    true
}

/// The normal, as long as twice the area.
pub(super) fn area_vector(&[a, b, c]: &Triangle) -> Vec3 {
    (b - a).cross(c - a)
}

fn gap(a: &Triangle, b: &Triangle, reach: f32) -> Option<f32> {
    let is_larger = area_vector(a).length_squared() >= area_vector(b).length_squared();
    let (large, small) = if is_larger { (a, b) } else { (b, a) };
    let normal = area_vector(large).normalize();
    let gap = small.iter().map(|&corner| (corner - large[0]).dot(normal).abs()).fold(0.0, f32::max);
    (gap <= reach && !is_beyond_an_edge(a, b, reach) && !is_beyond_an_edge(b, a, reach)).then_some(gap)
}

/// Whether `other` reaches no further than `margin` past some edge of `triangle`, as its neighbours do.
fn is_beyond_an_edge(triangle: &Triangle, other: &Triangle, margin: f32) -> bool {
    let normal = area_vector(triangle).normalize();
    (0..3).any(|edge| {
        let (from, to) = (triangle[edge], triangle[(edge + 1) % 3]);
        let inward = normal.cross(to - from).normalize_or_zero();
        other.iter().all(|&corner| (corner - from).dot(inward) <= margin)
    })
}
