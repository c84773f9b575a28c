//! TexturePacker's JSON: hash, array and Phaser's multi-atlas, with the further pages that it names.

use std::{collections::BTreeMap, path::Path};

use marquetry_atlas::{Alpha, Atlas, Borders, Mesh, Rect, Sprite};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Reader, Stated, aseprite_sheet, phaser};
use crate::{
    export::{PageRecord, UNSCALED_BORDERS, is_signed},
    import::{DEFAULT_FPS, at_rate},
    model::{Fault, NORMAL},
};

pub(super) const READER: Reader = Reader { recognises: |text| text.starts_with('{'), read };

#[derive(Deserialize)]
struct Sheet {
    frames: Option<Value>,
    #[serde(default)]
    textures: Vec<SheetPage>,
    #[serde(default)]
    animations: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    meta: SheetPage,
}

/// A page. In a plain sheet these fields are in `meta`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SheetPage {
    image: Option<String>,
    size: Option<Size>,
    normal_map: Option<String>,
    frames: Value,
    premultiply_alpha: bool,
    #[serde(rename = "related_multi_packs")]
    related: Vec<String>,
    settings: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    #[serde(default)]
    filename: String,
    frame: JsonRect,
    #[serde(default)]
    rotated: bool,
    trimmed: Option<bool>,
    sprite_source_size: Option<JsonPoint>,
    source_size: Option<Size>,
    anchor: Option<JsonPoint>,
    pivot: Option<JsonPoint>,
    borders: Option<Borders>,
    scale9_borders: Option<JsonRect>,
    vertices: Option<Vec<[f32; 2]>>,
    triangles: Option<Vec<[u32; 3]>>,
}

#[derive(Clone, Copy, Deserialize)]
struct JsonRect {
    x: u32,
    y: u32,
    w: u32,
    h: u32,
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    w: u32,
    h: u32,
}

#[derive(Clone, Copy, Deserialize)]
struct JsonPoint {
    x: f32,
    y: f32,
}

/// What the main file says of the others, and of the kind of sheet that it is.
struct SheetKind {
    /// The names of the other pages' files.
    related: Vec<String>,
    is_multi_atlas: bool,
    has_durations: bool,
}

fn read(path: &Path, text: &str) -> Result<Stated, Fault> {
    let mut atlas = Atlas::default();
    let SheetKind { mut related, is_multi_atlas, has_durations } = add_sheet(&mut atlas, path, text)?;
    let mut seen = std::collections::HashSet::from([path.to_owned()]);
    related.retain(|name| seen.insert(path.with_file_name(name)));
    for name in related {
        let text = super::text_of(&super::read_beside(path, &name)?);
        if name.trim_start_matches("./").contains(['/', '\\']) {
            return Err(Fault::new(path, format!("names the page {name:?} in another folder; open that by itself")));
        }
        add_sheet(&mut atlas, &path.with_file_name(name), &text)?;
    }
    let scale = atlas.settings.get("scale").and_then(Value::as_f64);
    if let Some(scale) = scale.filter(|_| atlas.settings.contains_key(UNSCALED_BORDERS)) {
        for Borders { left, top, right, bottom } in atlas.sprites.iter_mut().flat_map(|sprite| &mut sprite.borders) {
            [left, top, right, bottom].into_iter().for_each(|inset| *inset = (f64::from(*inset) * scale) as u32);
        }
    }
    let timed = match atlas.animations.is_empty() {
        true if is_multi_atlas && is_signed(text) => {
            phaser::animations(path, PageRecord::find(text).is_some_and(|it| it.is_alternative))?
        }
        true if has_durations && !is_multi_atlas => Some(aseprite_sheet::animations(path, text)?),
        _ => None,
    };
    let is_timed = timed.is_some();
    atlas.animations.extend(timed.into_iter().flatten());
    Ok(Stated::listing(atlas, is_timed))
}

fn add_sheet(atlas: &mut Atlas, path: &Path, text: &str) -> Result<SheetKind, Fault> {
    let damaged =
        |error: serde_json::Error| Fault::new(path, format!("the manifest cannot be read ({error}); correct the file"));
    let mut sheet = serde_json::from_str(text).map_err(damaged)?;
    make_integers(&mut sheet);
    let Sheet { frames, mut textures, animations, mut meta } = serde_json::from_value(sheet).map_err(damaged)?;
    let related = std::mem::take(&mut meta.related);
    let mut kind = SheetKind { related, is_multi_atlas: !textures.is_empty(), has_durations: true };
    atlas.settings.append(&mut meta.settings);
    if meta.premultiply_alpha {
        atlas.alpha = Alpha::Premultiplied;
    }
    textures.extend(frames.map(|frames| SheetPage { frames, ..meta }));
    if textures.is_empty() {
        return Err(Fault::new(path, super::super::UNKNOWN));
    }

    for SheetPage { image, size, normal_map, frames, .. } in textures {
        let image = image.unwrap_or_default();
        let page = atlas.pages.push_mut(super::page(path, &image, size.map(|Size { w, h }| [w, h]))?);
        page.images.extend(normal_map.map(|file| (NORMAL.into(), file)));
        let frames: Vec<(Option<String>, Value)> = match frames {
            Value::Object(by_name) => by_name.into_iter().map(|(name, frame)| (Some(name), frame)).collect(),
            list => Vec::deserialize(list).map_err(damaged)?.into_iter().map(|frame| (None, frame)).collect(),
        };
        for (index, (name, frame)) in frames.into_iter().enumerate() {
            kind.has_durations &= frame["duration"].is_number();
            let filename = name.or(frame["filename"].as_str().map(String::from)).unwrap_or_else(|| index.to_string());
            let region = Region::deserialize(&frame).map_err(|error| {
                Fault::new(path, format!("the frame {filename:?} cannot be read ({error}); correct the file"))
            })?;
            atlas.sprites.push(sprite(Region { filename, ..region }, atlas.pages.len() - 1));
        }
    }
    // The format has no timing, so that of numbered files stands in.
    let timed = animations.iter().map(|(name, sprites)| at_rate(name, sprites.iter().map(String::as_str), DEFAULT_FPS));
    atlas.animations.extend(timed);
    Ok(kind)
}

/// JSON has one kind of number, and many writers spell 28 as `28.0`.
fn make_integers(value: &mut Value) {
    match value {
        Value::Number(number) => {
            let whole = number.as_f64().filter(|&float| float == f64::from(float as u32));
            *number = whole.map_or_else(|| number.clone(), |float| (float as u32).into());
        }
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_integers),
        _ => {}
    }
}

fn sprite(region: Region, page: usize) -> Sprite {
    let JsonRect { x, y, w, h } = region.frame;
    let size = region.source_size.map_or([w, h], |Size { w, h }| [w, h]);
    let offset =
        region.sprite_source_size.filter(|_| region.trimmed != Some(false)).unwrap_or(JsonPoint { x: 0.0, y: 0.0 });
    let kept = Rect::new(offset.x, offset.y, w as f32, h as f32);

    let mut sprite = super::sprite(region.filename, size, kept, page, [x as f32, y as f32], region.rotated.into());
    sprite.pivot = region.anchor.or(region.pivot).map(|JsonPoint { x, y }| [x * size[0] as f32, y * size[1] as f32]);
    sprite.borders = region.borders.or(region.scale9_borders.map(|JsonRect { x, y, w, h }| Borders {
        left: x,
        top: y,
        right: size[0].saturating_sub(x).saturating_sub(w),
        bottom: size[1].saturating_sub(y).saturating_sub(h),
    }));
    if let (Some(piece), Some(vertices), Some(triangles)) =
        (sprite.pieces.first_mut(), region.vertices, region.triangles)
    {
        let mesh = piece.mesh.insert(Mesh::default());
        (mesh.vertices, mesh.triangles) = (vertices, triangles);
    }
    sprite
}
