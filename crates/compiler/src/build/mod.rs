//! Jobs on disk: writing their outputs, skipping those that are up to date, repainting, and watching.
//!
//! A job is skipped if its sources, settings and outputs are as they were. If not, it runs as a clean build does, with
//! a cache that the pipeline consults. `repaint` is the one short cut.

mod accept_loss;
mod bake;
mod blob_store;
mod cache;
mod depfile;
mod destination;
mod file_stamp;
mod job;
mod kit;
mod markup_file;
mod pack;
mod preview;
mod record;
mod repaint;
mod scan;
mod snapshot;
mod verify;
mod watch;

pub use accept_loss::{Accepted, accept_loss};
pub use bake::{bake, bake_with};
pub use depfile::write_depfile;
pub use job::{BuildOutcome, Built};
pub use kit::bake_kit;
pub use pack::{pack, pack_with};
pub use preview::{AtlasPreview, KitPreview, ModelPreview, Preview};
pub use verify::AtlasVerdict;
pub use watch::Watch;
