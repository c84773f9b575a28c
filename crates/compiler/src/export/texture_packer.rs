//! TexturePacker's JSON, in its two forms and as PixiJS reads it. Each page has a file, and the first names the others.

use std::collections::HashMap;

use marquetry_atlas::{Alpha, Atlas, Borders};
use marquetry_pixels::Rect;
use serde_json::{Value, json};

use super::{
    AlternativeRecord, Exporter, NamedBytes, PageRecord, SIGNATURE, Target,
    exporter::Can,
    quad::{SpriteRect, played},
    text::{self, lines},
};
use crate::{
    model::{COLOR, NORMAL},
    texture::Encoding,
};

/// A setting which says that a scaled atlas's borders are in the sources' pixels.
pub(crate) const UNSCALED_BORDERS: &str = "unscaled-borders";

pub(super) const HASH: Exporter = Exporter {
    name: "json-hash",
    extension: "json",
    turn: Some(1),
    can: &[
        Can::Trim,
        Can::Premultiply,
        Can::Meshes,
        Can::Pivots,
        Can::Borders,
        Can::Animations,
        Can::Webp,
        Can::Blocks,
        Can::Alternatives,
    ],
    maps: &[NORMAL],
    write: |atlas, target| Ok(write(atlas, target, by_name)),
};

pub(super) const ARRAY: Exporter = Exporter {
    name: "json-array",
    write: |atlas, target| Ok(write(atlas, target, |quads| listed(quads, frame))),
    ..HASH
};

pub(super) const PIXI: Exporter = Exporter {
    name: "pixi",
    can: &[
        Can::Trim,
        Can::Pivots,
        Can::Borders,
        Can::Animations,
        Can::AnimationsOnAPage,
        Can::Webp,
        Can::Blocks,
        Can::Alternatives,
        Can::PixiTextures,
    ],
    maps: &[],
    write: |atlas, target| {
        let mut atlas = atlas.clone();
        // PixiJS divides a frame by the scale, but takes its borders as they stand.
        let scale = atlas.scale.unwrap_or(1.0);
        atlas.settings.extend(atlas.scale.map(|_| (UNSCALED_BORDERS.into(), true.into())));
        for Borders { left, top, right, bottom } in atlas.sprites.iter_mut().flat_map(|sprite| &mut sprite.borders) {
            [left, top, right, bottom].into_iter().for_each(|inset| *inset = (f64::from(*inset) / scale) as u32);
        }
        Ok(write(&atlas, target, by_name))
    },
    ..HASH
};

fn page_of_each_sprite(atlas: &Atlas) -> HashMap<String, usize> {
    SpriteRect::all(atlas).map(|quad| (quad.sprite.name.clone(), quad.piece.page)).collect()
}

fn write(atlas: &Atlas, target: &Target, frames: fn(&[SpriteRect]) -> String) -> Vec<NamedBytes> {
    let (pages, mut animations) = (page_of_each_sprite(atlas), vec![Vec::new(); atlas.pages.len()]);
    for animation in &atlas.animations {
        let names: Vec<&String> = played(animation).0.iter().map(|frame| &frame.sprite).collect();
        // An animation on several pages is listed in the first file, as only that one loads all of its frames.
        let is_on_one_page = names.array_windows().all(|&[a, b]| pages[a] == pages[b]);
        let page = if is_on_one_page { pages[names[0]] } else { 0 };
        animations[page].push(format!("{}: {}", text::json(&animation.name), text::json(&names)));
    }

    let files =
        SpriteRect::by_page(atlas).into_iter().zip(animations).enumerate().map(|(index, (quads, animations))| {
            let mut meta = meta(atlas);
            extend(&mut meta, texture(atlas, index));
            meta["scale"] = atlas.scale.unwrap_or(1.0).to_string().into();
            if let Some(normals) = atlas.pages[index].images.get(NORMAL) {
                meta["normalMap"] = json!(normals);
            }
            if index == 0 {
                list_files(&mut meta, atlas, target);
            }
            // Files that name each other have deadlocked PixiJS's loader, and it throws on a further one with no list.
            if atlas.pages.len() > 1 {
                let related = (1..atlas.pages.len()).filter(|_| index == 0);
                meta["related_multi_packs"] = related.map(|page| target.manifest(page)).collect();
            }
            let animations =
                (!animations.is_empty()).then(|| format!("\"animations\": {}", lines(['{', '}'], animations)));
            let fields =
                [Some(format!("\"frames\": {}", frames(&quads))), animations, Some(format!("\"meta\": {meta}"))];
            NamedBytes::new(target.manifest(index), lines(['{', '}'], fields.into_iter().flatten()) + "\n")
        });
    files.collect()
}

fn by_name(quads: &[SpriteRect]) -> String {
    lines(['{', '}'], quads.iter().map(|&quad| format!("{}: {}", text::json(&quad.sprite.name), frame(quad))))
}

pub(super) fn listed(quads: &[SpriteRect], frame: fn(SpriteRect) -> Value) -> String {
    let named = quads.iter().map(|&quad| {
        let mut frame = frame(quad);
        frame["filename"] = json!(quad.sprite.name);
        frame.to_string()
    });
    lines(['[', ']'], named)
}

pub(super) fn rect(Rect { x, y, width, height }: Rect) -> Value {
    json!({ "x": x, "y": y, "w": width, "h": height })
}

pub(super) fn frame(quad: SpriteRect) -> Value {
    let mut frame = json!({
        "frame": rect(quad.frame),
        "rotated": quad.turned,
        "trimmed": quad.is_trimmed(),
        "spriteSourceSize": rect(quad.kept),
        "sourceSize": { "w": quad.sprite.size[0], "h": quad.sprite.size[1] },
    });
    // Readers know one name or the other.
    if let Some([x, y]) = quad.anchor() {
        extend(&mut frame, json!({ "anchor": { "x": x, "y": y }, "pivot": { "x": x, "y": y } }));
    }
    if let Some(Borders { left, top, right, bottom }) = quad.sprite.borders {
        frame["borders"] = json!({ "left": left, "top": top, "right": right, "bottom": bottom });
    }
    if let Some((mesh, texels)) = quad.mesh() {
        extend(&mut frame, json!({ "vertices": mesh.vertices, "verticesUV": texels, "triangles": mesh.triangles }));
    }
    frame
}

pub(super) fn texture(atlas: &Atlas, page: usize) -> Value {
    let page = &atlas.pages[page];
    let is_blocks = |_: &&String| Encoding::of(page, COLOR).has_blocks();
    let format = page.encodings.get(COLOR).filter(is_blocks).map_or("RGBA8888".into(), |name| name.to_uppercase());
    json!({ "image": page.images[COLOR], "format": format, "size": { "w": page.size[0], "h": page.size[1] } })
}

pub(super) fn meta(atlas: &Atlas) -> Value {
    let mut meta = json!({ "app": SIGNATURE, "version": "1.0" });
    if atlas.alpha == Alpha::Premultiplied {
        meta["premultiplyAlpha"] = true.into();
    }
    if !atlas.settings.is_empty() {
        meta["settings"] = atlas.settings.clone().into();
    }
    meta
}

/// Adds the record of the pages, and the manifests of the alternative encodings.
pub(super) fn list_files(meta: &mut Value, atlas: &Atlas, target: &Target) {
    meta["marquetry"] = PageRecord::of(atlas, target).to_string().into();
    let alternatives = AlternativeRecord::all_of(atlas);
    if !alternatives.is_empty() {
        meta["alternatives"] =
            alternatives.iter().map(|record| target.for_alternative(&record.tag).manifest(0)).collect();
    }
}

fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}
