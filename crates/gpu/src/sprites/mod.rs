//! Draws baked and live sprites in order, lit and cross-faded, in one draw call.
//!
//! ```no_run
//! use marquetry_gpu::sprites::{SpriteCamera, SpriteAtlas, SpriteList, SpriteRenderer};
//! # fn game(device: &wgpu::Device, queue: &wgpu::Queue, target: marquetry_gpu::Target, pass: &mut wgpu::RenderPass)
//! # -> Result<(), Box<dyn std::error::Error>> {
//!
//! let atlas = SpriteAtlas::open(device, queue, "portraits.marq")?;
//! let calm = atlas.sprite("calm").ok_or("no such sprite")?;
//! let sad = atlas.sprite("sad").ok_or("no such sprite")?;
//! let mut renderer = SpriteRenderer::new(device, target)?;
//!
//! // On every frame:
//! let mut list = SpriteList::new(SpriteCamera::new([1280, 720]));
//! list.push(calm.fading_to(sad, 0.25).at([480.0, 240.0]));
//! renderer.prepare(device, queue, &list, None)?;
//! renderer.draw(pass);
//! # Ok(()) }
//! ```
//!
//! A sprite is one quad, and the fragment shader finds the piece under each pixel. So pieces have no edges on the
//! screen that could crack, and a cross-fade has both pictures at hand before anything is blended.

mod atlas;
mod camera;
mod error;
mod instance;
mod list;
mod page_data;
mod page_formats;
mod pages;
mod pipeline;
mod renderer;
mod shapes;
mod sprite;
mod stack;

pub use atlas::SpriteAtlas;
pub use camera::SpriteCamera;
pub use error::SpriteError;
pub use list::{PointLight, SpriteList};
pub use renderer::{Prepared, SpriteRenderer};
pub use sprite::Sprite;
