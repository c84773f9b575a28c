//! Which paths through a crossing get in each other's way.

use super::{
    body::{MAX_LENGTH, touch},
    paths::Path,
};

/// The least metres between the fronts of two of the longest vehicles, one following the other.
pub(super) const FOLLOWING: f64 = MAX_LENGTH + 2.0;

/// Another path, which no car may enter while one on this path has covered less than `until` of its sweep.
pub(crate) struct Conflict {
    pub(crate) path: usize,
    pub(crate) until: f64,
}

pub(super) fn find_conflicts(paths: &mut [Path]) {
    for number in 0..paths.len() {
        let conflict = |path: usize| Some(Conflict { path, until: blocks_until(&paths[number], &paths[path])? });
        paths[number].conflicts = (0..paths.len()).flat_map(conflict).collect();
    }
    paths.iter_mut().for_each(|path| path.sweep = Vec::new());
}

fn blocks_until(path: &Path, other: &Path) -> Option<f64> {
    let step = |path: &Path| (path.line.length() + MAX_LENGTH) / (path.sweep.len() - 1) as f64;
    let is_in_the_way = |&sample: &usize| {
        // Cars from one lane keep their distance along their paths, which fails only where a path doubles back.
        let behind = ((sample as f64 * step(path) - FOLLOWING) / step(other) + 1.0) as usize;
        let reach = if path.from == other.from { behind.min(other.sweep.len()) } else { other.sweep.len() };
        touch(&path.sweep[sample..=sample], &other.sweep[..reach])
    };
    if path.from != other.from && path.to == other.to {
        return Some(1.0);
    }
    if !touch(&path.sweep, &other.sweep) {
        return None;
    }
    (0..path.sweep.len()).rfind(is_in_the_way).map(|sample| (sample + 1) as f64 / (path.sweep.len() - 1) as f64)
}
