//! Draws on a real adapter, reads the pixels back and compares them. With no adapter, these tests fail.

mod offscreen;

use std::sync::LazyLock;

use marquetry_gpu::Gpu;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());
