//! Results as people read them.

use std::path::Path;

use indicatif::{HumanBytes, HumanCount};
use marquetry_atlas::Atlas;
use marquetry_compiler::Summary;
use marquetry_layout::{Item, Layout};
use serde::Serialize;

/// "1 page", "1,200 pages".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(number as u64), if number == 1 { "" } else { "s" })
}

pub(crate) fn summary(path: &Path, summary: &Summary) -> String {
    let mut sprites = format!("{} ({}", HumanCount(summary.sprites as u64), count(summary.duplicates, "duplicate"));
    if summary.blank > 0 {
        sprites += &format!(", {} blank", HumanCount(summary.blank as u64));
    }
    sprites += ")";
    if summary.animations > 0 {
        sprites += &format!(", {}", count(summary.animations, "animation"));
    }
    if summary.pieces > summary.sprites {
        sprites += &format!(", {:.1} pieces a sprite", summary.pieces as f64 / summary.sprites as f64);
    }
    let (ours, theirs) = (summary.gpu_bytes, summary.source_gpu_bytes);
    let share = 100.0 * ours as f64 / theirs.max(1) as f64;
    let rows = [
        ("sprites", sprites),
        ("pages", pages(&summary.pages)),
        ("occupancy", format!("{:.1}% of {} texels", 100.0 * summary.occupancy, HumanCount(summary.texels))),
        ("GPU memory", format!("{}, {share:.0}% of the sources' {}", HumanBytes(ours), HumanBytes(theirs))),
    ];
    rows.iter().fold(format!("{}\n", path.display()), |text, (label, value)| text + &format!("  {label:<11} {value}\n"))
}

fn pages(sizes: &[[u32; 2]]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<String> = sizes.iter().take(SHOWN).map(|[width, height]| format!("{width}x{height}")).collect();
    match sizes.len() {
        0 => "0".into(),
        all => format!("{all} ({}{})", shown.join(", "), if all > SHOWN { " ..." } else { "" }),
    }
}

/// A line for each sprite and animation.
pub(crate) fn contents(atlas: &Atlas) -> String {
    let sprites = atlas.sprites.iter().map(|sprite| {
        let place = match &sprite.pieces[..] {
            [] => "blank".into(),
            [piece] => {
                let ([x, y, width, height], page) = (piece.texels.into(), piece.page);
                format!("{width}x{height} at {x},{y} on page {page}{}", if piece.turns > 0 { ", turned" } else { "" })
            }
            pieces => count(pieces.len(), "piece"),
        };
        format!("sprite     {}  {}x{}, {place}\n", sprite.name.escape_debug(), sprite.size[0], sprite.size[1])
    });
    let animations = atlas.animations.iter().map(|animation| {
        let ms: u64 = animation.frames.iter().map(|frame| u64::from(frame.ms)).sum();
        format!("animation  {}  {} in {ms} ms\n", animation.name.escape_debug(), count(animation.frames.len(), "frame"))
    });
    sprites.chain(animations).collect()
}

/// A line for each rectangle, under comments that sum up.
pub(crate) fn layout(items: &[Item], layout: &Layout) -> String {
    let used: u64 = items.iter().map(|item| item.size.area()).sum();
    let occupancy = 100.0 * used as f64 / layout.area().max(1) as f64;
    let pages = pages(&LayoutJson::of(layout).pages);
    let heading = format!("# pages: {pages}, {occupancy:.1}% occupied\n# w h page x y\n");
    items.iter().zip(&layout.places).fold(heading, |text, (Item { size, .. }, place)| {
        let turned = if place.turned { " turned" } else { "" };
        text + &format!("{} {} {} {} {}{turned}\n", size.width, size.height, place.page, place.x, place.y)
    })
}

#[derive(Serialize)]
pub(crate) struct LayoutJson {
    pages: Vec<[u32; 2]>,
    places: Vec<PlaceJson>,
}

#[derive(Serialize)]
struct PlaceJson {
    page: usize,
    at: [u32; 2],
    turned: bool,
}

impl LayoutJson {
    pub(crate) fn of(layout: &Layout) -> Self {
        let places = layout.places.iter().map(|p| PlaceJson { page: p.page, at: [p.x, p.y], turned: p.turned });
        Self { pages: layout.pages.iter().map(|page| [page.width, page.height]).collect(), places: places.collect() }
    }
}
