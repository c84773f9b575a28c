//! Joining primitives and static nodes.

mod batches;
mod blending;
mod bodies;
mod decals;
mod geometry;
mod islands;
mod lightmap;
mod motion;
mod parts;
mod rewrite;
mod rig;
mod rigging;
mod skinned_mesh;
mod skinning;
mod streams;

pub(super) use batches::{Batch, DrawRules, Joining};
pub(super) use islands::Island;
pub(super) use parts::{MeshPart, MeshParts};
pub(super) use rewrite::Rewriter;
