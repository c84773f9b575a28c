//! Says how far laying out a map has come, once that takes a while.

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use marquetry_traffic::{Error, Network, RoadMap, Stage};

/// Lines come no more often, so that a log stays short, and a small map has none.
const INTERVAL: Duration = Duration::from_secs(1);

pub(crate) fn lay_out(map: &RoadMap) -> Result<Network, Error> {
    let last_line = Mutex::new(Instant::now());
    Network::with_progress(map, &|stage: Stage, share: f32| {
        let mut last_line = last_line.lock().unwrap_or_else(PoisonError::into_inner);
        if last_line.elapsed() >= INTERVAL {
            crate::tell(&format!("{stage}: {:.0}%", 100.0 * share));
            *last_line = Instant::now();
        }
    })
}
