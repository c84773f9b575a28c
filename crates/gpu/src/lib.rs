//! A live texture atlas, and sprites, models and crowds in few draw calls.
//!
//! Everything works on your own [`wgpu::Device`] and draws into your own render pass, which a [`Target`] describes.
//! It needs only wgpu's default limits and no optional feature. For tools and tests, [`Gpu`] opens a device and
//! [`Offscreen`] is something to draw into.

// The struct macro names this crate, here as well as in its users.
extern crate self as marquetry_gpu;

mod crowd;
mod device;
mod live;
mod models;
mod offscreen;
#[cfg(test)]
mod portable;
pub mod sprites;
mod target;
mod wgsl;
#[cfg(feature = "window")]
pub mod window;
mod world;

pub use crowd::{Crowd, Detail, Instance, Shape};
pub use device::{DeviceError, Gpu};
pub use live::{Eviction, LiveAtlas, LiveError, LiveHandle, LiveOptions, LiveRegion, SourceAlpha};
pub use models::{Geometry, Model};
pub use offscreen::Offscreen;
pub use target::Target;
pub use wgpu;
pub use world::{Bounds, Camera, Orbit, Sun, World, WorldError};
#[doc(hidden)]
pub use {bytemuck, wgsl::lay_out_wgsl};
