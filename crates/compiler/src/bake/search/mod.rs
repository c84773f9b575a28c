//! Choosing the merges that save the most draws within the limit on growth.
//!
//! Estimates only put the merges in order and rule out hopeless ones. A choice is accepted when the file that it gives
//! has been written and measured, so the limit holds whatever the model is.

mod greedy;
mod limit;
mod repack;
mod steps;
mod trial;

pub(super) use greedy::{Chosen, choose};
pub(super) use trial::Written;
