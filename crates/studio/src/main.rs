//! Marquetry Studio. The compiler packs, `marquetry-atlas` plays and `marquetry-gpu` draws. This crate only shows and
//! edits.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod animate;
mod app;
mod document;
mod graphics;
mod looks;
mod model;
mod pack;
mod settings;
mod shown;
#[cfg(test)]
mod tests;
mod ui;
mod watcher;
mod worker;
mod workspace;

use std::{path::PathBuf, process::ExitCode, sync::Arc};

use app::Studio;
use clap::Parser;
use eframe::{egui, egui_wgpu::WgpuSetup};
use graphics::Graphics;

/// See an atlas, and mark up animations by hand
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A folder of sprites, an Aseprite or Photoshop file, a model, an atlas or a project
    #[arg(value_name = "FILE or FOLDER")]
    path: Option<PathBuf>,
}

impl eframe::App for Studio {
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.guard_closing(context);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

fn main() -> ExitCode {
    let Arguments { path } = Arguments::parse();
    let start: eframe::AppCreator = Box::new(|creation| {
        let state = creation.wgpu_render_state.as_ref().ok_or("there is no GPU")?;
        let graphics = Graphics::new(&creation.egui_ctx, &state.device, &state.queue, state.renderer.clone())?;
        Ok(Box::new(Studio::new(&creation.egui_ctx, graphics, path)))
    });
    match eframe::run_native(app::NAME, window_options(), start) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: no window can be shown ({error}); check the display and the graphics driver");
            ExitCode::FAILURE
        }
    }
}

fn window_options() -> eframe::NativeOptions {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("marquetry-studio")
        .with_icon(ui::icons::logo_pixels())
        .with_inner_size([1360.0, 860.0])
        .with_min_inner_size([1040.0, 620.0]);
    let mut options = eframe::NativeOptions { viewport, ..Default::default() };
    if let WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        // Pages may be as large as the adapter allows.
        setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::default().using_resolution(adapter.limits()),
            ..Default::default()
        });
    }
    options
}
