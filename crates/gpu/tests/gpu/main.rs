//! Draws on a real adapter, reads the pixels back and compares them. With no adapter, these tests fail.

mod crowd;
mod live;
mod live_probe;
mod models;
mod models_baked;
mod offscreen;
mod sprites;
mod sprites_kit;
mod sprites_light;
mod sprites_live;
mod sprites_loading;
mod sprites_textures;
mod studio;
mod vehicles;

use std::sync::LazyLock;

use marquetry_gpu::Gpu;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());
