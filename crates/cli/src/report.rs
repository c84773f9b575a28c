//! Results as people read them.

use std::{collections::BTreeMap, path::Path};

use indicatif::{HumanBytes, HumanCount};
use marquetry_atlas::{Animation, Atlas, Direction};
use marquetry_compiler::{Role, SourceLooks, SourceSummary, Summary, TakenLayer};
use marquetry_layout::{Item, Layout};
use serde::Serialize;

/// "1 page", "1,200 pages".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(number as u64), if number == 1 { "" } else { "s" })
}

pub(crate) fn summary(summary: &Summary) -> String {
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
    if summary.vertices != 4 * summary.pieces {
        sprites += &format!(", {:.1} vertices a sprite", summary.vertices as f64 / summary.sprites as f64);
    }
    let (ours, theirs) = (summary.gpu_bytes, summary.source_gpu_bytes);
    let share = 100.0 * ours as f64 / theirs.max(1) as f64;
    let mut rows = vec![
        ("sprites", sprites),
        ("pages", pages(&summary.pages)),
        ("occupancy", format!("{:.1}% of {} texels", 100.0 * summary.occupancy, HumanCount(summary.texels))),
        ("GPU memory", format!("{}, {share:.0}% of the sources' {}", HumanBytes(ours), HumanBytes(theirs))),
    ];
    rows.extend(
        summary
            .alternatives
            .iter()
            .map(|other| ("also as", format!("{}, in {} of GPU memory", other.texture, HumanBytes(other.gpu_bytes)))),
    );
    let encodings = summary.encodings.iter().map(|(map, encoding)| format!("{map} as {encoding}"));
    let textures: Vec<_> = encodings.chain(summary.mips.map(|mips| count(mips.into(), "mip level"))).collect();
    if !textures.is_empty() {
        rows.insert(2, ("textures", textures.join(", ")));
    }
    if summary.maps.len() > 1 {
        rows.insert(2, ("maps", summary.maps.join(", ")));
    }
    if let Some(rect) = summary.as_rectangles {
        let less = |ours: u64, theirs: u64| 100.0 * (theirs as f64 - ours as f64) / theirs.max(1) as f64;
        let (texels, overdraw) = (less(summary.texels, rect.texels), less(summary.drawn_pixels, rect.drawn_pixels));
        rows.push(("saved", format!("{texels:.1}% of rect mode's texels, and {overdraw:.1}% of its overdraw")));
    }
    rows.extend(summary.layers.chunk_by(|a, b| a.file == b.file).map(|layers| ("layers", roles(layers))));
    rows.extend(summary.looks.iter().filter_map(look_count));
    rows.extend(summary.scale.map(|scale| ("scale", scale.to_string())));
    table(&summary.path, &rows) + &summary.variants.iter().map(self::summary).collect::<String>()
}

/// With `lists_all`, there is a row for each look.
pub(crate) fn source(path: &Path, summary: &SourceSummary, lists_all: bool) -> String {
    let ([width, height], texels) = (summary.size, HumanCount(summary.trimmed_texels));
    let mut rows = vec![("sprites", format!("{} of {width}x{height}, {texels} texels once trimmed", summary.sprites))];
    // From the top, as the editor lists them.
    rows.extend(
        summary.layers.iter().rev().map(|taken| ("layer", format!("{}: {}", one_line(&taken.layer), taken.role))),
    );
    if let Some(looks) = &summary.looks {
        rows.extend(alternatives(looks).into_iter().map(|set| ("one of", set)));
        let listed = looks.names.iter().filter(|_| lists_all).map(|name| ("look", one_line(name)));
        rows.extend(look_count(looks).into_iter().chain(listed));
    }
    rows.extend(summary.animations.iter().map(|clip| ("animation", animation(clip))));
    table(path, &rows)
}

fn look_count(looks: &SourceLooks) -> Option<(&'static str, String)> {
    let (first, all) = (one_line(looks.names.first()?), HumanCount(looks.names.len() as u64));
    Some(("looks", if looks.names.len() == 1 { first } else { format!("{all}, such as {first}") }))
}

/// A line for each set of alternatives.
fn alternatives(looks: &SourceLooks) -> Vec<String> {
    let mut sets: BTreeMap<Option<usize>, Vec<String>> = BTreeMap::new();
    for layer in looks.layers.iter().filter(|layer| layer.is_alternative) {
        sets.entry(layer.parent).or_default().push(one_line(&layer.path));
    }
    sets.into_values().map(|paths| paths.join(", ")).collect()
}

/// A label that repeats is shown once.
pub(crate) fn table(path: &Path, rows: &[(&str, String)]) -> String {
    let lines = rows.chunk_by(|a, b| a.0 == b.0).flat_map(|alike| alike.iter().enumerate());
    lines.fold(format!("{}\n", path.display()), |text, (index, (label, value))| {
        text + &format!("  {:<11} {value}\n", if index == 0 { label } else { "" })
    })
}

/// One file's layers, by their role.
fn roles(layers: &[TakenLayer]) -> String {
    let mut by_role: Vec<(&Role, Vec<String>)> = Vec::new();
    for taken in layers {
        match by_role.iter_mut().find(|(role, _)| **role == taken.role) {
            Some((_, names)) => names.push(one_line(&taken.layer)),
            None => by_role.push((&taken.role, vec![one_line(&taken.layer)])),
        }
    }
    /// A Photoshop file may have hundreds, which `inspect` lists.
    const MOST_NAMED: usize = 12;
    let of_role = |(role, names): &(&Role, Vec<String>)| match names.len() {
        ..=MOST_NAMED => format!("{role} ({})", names.join(", ")),
        all => format!("{role} ({})", count(all, "layer")),
    };
    let roles: Vec<String> = by_role.iter().map(of_role).collect();
    format!("{}: {}", one_line(&layers[0].file), roles.join(", "))
}

fn animation(Animation { name, direction, repeat, frames, .. }: &Animation) -> String {
    let ms: u64 = frames.iter().map(|frame| u64::from(frame.ms)).sum();
    let direction = match direction {
        Direction::Forward => "",
        Direction::Reverse => ", in reverse",
        Direction::PingPong => ", ping-pong",
        Direction::PingPongReverse => ", ping-pong in reverse",
    };
    let repeat = if *repeat == 0 { "looping".into() } else { count(*repeat as usize, "time") };
    let events: Vec<String> =
        frames.iter().flat_map(|frame| &frame.events).map(|event| one_line(&event.name)).collect();
    let events = if events.is_empty() { String::new() } else { format!(", fires {}", events.join(", ")) };
    format!("{}  {} in {ms} ms{direction}, {repeat}{events}", one_line(name), count(frames.len(), "frame"))
}

/// A name from a file must not break a line or steer the terminal.
pub(crate) fn one_line(name: &str) -> String {
    name.replace(char::is_control, "\u{FFFD}")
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
pub(crate) fn contents(atlas: &Atlas, is_timed: bool) -> String {
    let sprites = atlas.sprites.iter().map(|sprite| {
        let place = match &sprite.pieces[..] {
            [] => "blank".into(),
            [piece] => {
                let ([x, y, width, height], page) = (piece.texels.into(), piece.page);
                format!("{width}x{height} at {x},{y} on page {page}{}", if piece.turns > 0 { ", turned" } else { "" })
            }
            pieces => count(pieces.len(), "piece"),
        };
        format!("sprite     {}  {}x{}, {place}\n", one_line(&sprite.name), sprite.size[0], sprite.size[1])
    });
    let animations = atlas.animations.iter().map(|clip| match is_timed {
        true => format!("animation  {}\n", animation(clip)),
        false => {
            format!("animation  {}  {}, with no timing\n", one_line(&clip.name), count(clip.frames.len(), "frame"))
        }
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
