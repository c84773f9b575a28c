//! The real interface on a real adapter, driven as a user would drive it. With no adapter, these tests fail.

mod animate;
mod driver;
mod inputs;
mod kit;
mod looks;
mod opening;
mod pack;
mod saving;
mod screenshot;
mod selection;
mod speed;
