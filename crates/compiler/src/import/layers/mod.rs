//! What the layers of any layered format mean: which are colour, maps, boxes and points, and which sprites they give.
//!
//! A format lists its [`Layer`]s in a [`LayerStack`], which gives its [`Look`]s. For each look, the format composes the
//! sets of layers that [`LayerRoles::parts`] asks for. A format with no frames leaves all but composing to [`read_still`].

mod looks;
mod marks;
mod normals;
mod parts;
mod roles;
mod stack;
mod still;
mod words;

pub(super) use looks::{Look, Looks, Preset};
pub(super) use marks::{FrameMarks, events};
pub(super) use normals::mark_false_normals;
pub(super) use parts::{LayerPart, distinct_names};
pub use roles::TakenLayer;
pub(super) use roles::{Layer, LayerRoles, Showing};
pub(super) use stack::LayerStack;
pub use stack::{LookLayer, SourceLooks};
pub(super) use still::{Composer, read_still};
