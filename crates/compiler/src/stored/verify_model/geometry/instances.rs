//! Meshes that both models show many times. One pair of them is compared in full, and the others by where they stand.

use std::collections::BTreeMap;

use glam::DVec3;

use super::grid::Grid;
use crate::stored::verify_model::scene::{Placement, Scene, stretch};

/// A mesh is treated so if its repeats have more triangles than this.
const MANY: usize = 1 << 12;
/// No more placements than this are looked at for the partner of one. The rest is left to the triangles.
const MOST_LOOKS: usize = 64;

/// A source's placement and a baked one, by their numbers, and how far their boxes' corners are apart.
pub(super) type Twins = ([usize; 2], f64);

/// Pairs the placements whose boxes coincide. Within a group, all pairs have the same two meshes, and the largest
/// comes first.
pub(super) fn twins([source, baked]: [&Scene; 2], float_slack: f64) -> Vec<Vec<Twins>> {
    let slack = |placement: &Placement| {
        let (matrix, mesh) = (&placement.matrix.matrix3, placement.mesh);
        float_slack
            + placement.shift
            + baked.slack(baked.meshes[mesh].step, matrix)
            + placement.wobble * baked.radius(mesh) * stretch(matrix)
    };
    let (mut grid, mut taken) = (Grid::default(), vec![false; baked.placements.len()]);
    for (number, placement) in repeated(baked) {
        grid.insert(number, frame(baked, placement)[0], slack(placement));
    }
    let mut groups: BTreeMap<_, Vec<Twins>> = BTreeMap::new();
    for (number, own) in repeated(source) {
        let corners = frame(source, own);
        let fits = |candidate: usize| {
            let other = &baked.placements[candidate];
            let distances = corners.iter().zip(frame(baked, other)).map(|(own, other)| own.distance(other));
            let distance = distances.fold(0.0, f64::max);
            let is_alike = !taken[candidate]
                && distance <= slack(other)
                && source.movers[own.node] == baked.movers[other.node]
                && baked.traits[other.node].differences(&source.traits[own.node]).next().is_none();
            is_alike.then_some((candidate, other, distance))
        };
        let found = grid.near(corners[0], &taken).take(MOST_LOOKS).find_map(fits);
        if let Some((candidate, other, distance)) = found {
            taken[candidate] = true;
            let key = [own, other].map(|it| (it.mesh, it.is_mirrored, it.matrix.matrix3.determinant() < 0.0));
            groups.entry(key).or_default().push(([number, candidate], distance));
        }
    }
    let size = |twins: &Twins| stretch(&source.placements[twins.0[0]].matrix.matrix3);
    groups.values_mut().for_each(|group| group.sort_by(|a, b| size(b).total_cmp(&size(a))));
    groups.into_values().filter(|group| group.len() > 1).collect()
}

fn repeated<'a>(scene: &'a Scene) -> impl Iterator<Item = (usize, &'a Placement)> {
    let rigid = || scene.placements.iter().enumerate().filter(|(_, placement)| placement.skin.is_none());
    let mut times = vec![0; scene.meshes.len()];
    rigid().for_each(|(_, placement)| times[placement.mesh] += 1);
    rigid().filter(move |(_, it)| scene.meshes[it.mesh].count.saturating_mul(times[it.mesh] - 1) > MANY)
}

/// A corner of the mesh's box and its three neighbours, which fix where all of the mesh is.
fn frame(scene: &Scene, placement: &Placement) -> [DVec3; 4] {
    let [low, high] = scene.meshes[placement.mesh].bounds;
    [low, low.with_x(high.x), low.with_y(high.y), low.with_z(high.z)].map(|it| placement.matrix.transform_point3(it))
}
