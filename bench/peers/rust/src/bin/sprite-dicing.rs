//! Dices a folder of PNGs with the `sprite_dicing` crate, writes the pages, and prints figures and times as JSON.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;
use std::{env, fs};

use image::ColorType;
use sprite_dicing::{Pixel, Prefs, SourceSprite, Texture};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Marquetry's own default.
const MAX_PAGE_SIDE: u32 = 4096;

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    if let [sources, output, unit] = arguments.as_slice()
        && let Ok(unit) = unit.to_string_lossy().parse()
    {
        let outcome = run(sources.as_ref(), output.as_ref(), unit).inspect_err(|error| eprintln!("error: {error}"));
        return if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    eprintln!("usage: sprite-dicing SOURCES OUTPUT UNIT_SIZE");
    ExitCode::from(2)
}

fn run(sources: &Path, output: &Path, unit_size: u32) -> Result<()> {
    let start = Instant::now();
    let sprites = read_folder(sources).map_err(|error| format!("{}: {error}", sources.display()))?;

    let prefs = Prefs { unit_size, padding: 1, atlas_size_limit: MAX_PAGE_SIDE, ..Prefs::default() };
    let dicing_start = Instant::now();
    let diced = sprite_dicing::dice(&sprites, &prefs)?;
    let dicing = dicing_start.elapsed();

    fs::create_dir_all(output)?;
    for (index, page) in diced.atlases.iter().enumerate() {
        let bytes: Vec<u8> = page.pixels.iter().flat_map(|pixel| pixel.to_raw()).collect();
        image::save_buffer(output.join(format!("{index}.png")), &bytes, page.width, page.height, ColorType::Rgba8)?;
    }

    let figures = serde_json::json!({
        "texels": diced.atlases.iter().map(|page| page.pixels.len()).sum::<usize>(),
        "quads": diced.sprites.iter().map(|sprite| sprite.indices.len() / 6).sum::<usize>(),
        "dicing_seconds": dicing.as_secs_f64(),
        "whole_seconds": start.elapsed().as_secs_f64(),
    });
    println!("{figures}");
    Ok(())
}

fn read_folder(folder: &Path) -> Result<Vec<SourceSprite>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "png"));
    paths.sort();
    paths.iter().map(|path| read_sprite(path)).collect()
}

fn read_sprite(path: &Path) -> Result<SourceSprite> {
    let image = image::open(path)?.into_rgba8();
    let pixels = image.pixels().map(|pixel| Pixel::from_raw(pixel.0)).collect();
    let texture = Texture { width: image.width(), height: image.height(), pixels };
    Ok(SourceSprite { id: path.display().to_string(), texture, pivot: None })
}
