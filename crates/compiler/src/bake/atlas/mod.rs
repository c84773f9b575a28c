//! One atlas for each group of materials.

mod chart_layout;
mod charts;
mod crop;
mod demand;
mod estimate;
mod images;
mod material_atlas;
mod outline;
mod page;
mod paint;
mod resize;

pub(super) use chart_layout::Fit;
pub(super) use estimate::{Estimate, Estimator};
pub(super) use material_atlas::{Fidelity, MaterialAtlas};
pub(super) use resize::resized;
