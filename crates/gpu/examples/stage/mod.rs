//! What the examples share: a window, or a PNG file instead.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use marquetry_gpu::{
    Gpu, Offscreen, Target,
    window::{self, Scene},
};
use marquetry_pixels::{PngKind, encode_png};

const SIZE: [u32; 2] = [960, 600];

#[derive(clap::Args)]
pub(crate) struct Stage {
    /// Save a picture and open no window
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,

    /// The moment that the picture shows
    #[arg(long, value_name = "SECONDS", default_value_t = 1.0, requires = "png")]
    at: f32,
}

impl Stage {
    pub(crate) fn show<S: Scene>(
        &self,
        name: &str,
        target: Target,
        make: impl FnOnce(&Gpu) -> Result<S>,
    ) -> Result<()> {
        let Some(file) = &self.png else { return window::run(name, SIZE, target, make) };
        let gpu = Gpu::new()?;
        let canvas = Offscreen::new(&gpu.device, SIZE, target)?;
        make(&gpu)?.draw(&gpu, &canvas, self.at);
        let png = encode_png(&canvas.read(&gpu)?, PngKind::Plain)?;
        fs::write(file, png).with_context(|| format!("{} cannot be written", file.display()))
    }
}
