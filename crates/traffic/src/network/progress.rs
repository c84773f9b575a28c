//! Telling how far laying out a map has come.

use std::{
    fmt,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// A part of laying out a map, in the order in which they come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Joining and smoothing the roads.
    Roads,
    /// Making room at each junction. It starts again whenever some have had to be merged.
    Junctions,
    /// Finding the paths through each junction, and their conflicts.
    Paths,
    /// Finding the routes.
    Routes,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Roads => "shaping the roads",
            Self::Junctions => "making room at junctions",
            Self::Paths => "finding paths through junctions",
            Self::Routes => "finding routes",
        })
    }
}

/// Hears a stage and the share of it that is done.
pub(super) type Progress<'a> = dyn Fn(Stage, f32) + Sync + 'a;

/// Counts the items of a stage as they are done, on any thread.
pub(super) struct Tally<'a> {
    stage: Stage,
    total: usize,
    done: AtomicUsize,
    progress: &'a Progress<'a>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(stage: Stage, total: usize, progress: &'a Progress<'a>) -> Self {
        Self { stage, total, done: AtomicUsize::new(0), progress }
    }

    pub(super) fn add_one(&self) {
        (self.progress)(self.stage, (self.done.fetch_add(1, Relaxed) + 1) as f32 / self.total as f32);
    }
}
