//! TexturePacker's `.tps`: its formats, pages and pixels.

use clap::ValueEnum;

use super::{
    draft::{AtlasTable, Draft},
    tps_names::FileNames,
    tps_sprites,
    tps_values::{self, TpsValue},
};
use crate::export::{Can, Format};

/// The last version of the file whose keys are known here, which TexturePacker 7 writes.
const KNOWN_VERSION: u32 = 6;

/// Its data formats, and ours that the same engines read.
const FORMATS: [(&str, Format); 13] = [
    ("cocos2d", Format::Cocos),
    ("cocos2d-x", Format::Cocos),
    ("json", Format::JsonHash),
    ("json-array", Format::JsonArray),
    ("libgdx", Format::Libgdx),
    ("phaser", Format::Phaser),
    ("phaser-json-array", Format::JsonArray),
    ("phaser-json-hash", Format::JsonHash),
    ("pixijs", Format::Pixi),
    ("pixijs4", Format::Pixi),
    ("sparrow", Format::Starling),
    ("spine", Format::Spine),
    ("starling", Format::Starling),
];

pub(super) fn translate(text: &str, draft: &mut Draft) -> Result<(), String> {
    let document = tps_values::parse(text)?;
    let tps = TpsValue::settings_of(&document)?;
    let name = tps.get("dataFormat").text();
    let Some(&(_, format)) = FORMATS.iter().find(|(known, _)| *known == name) else {
        let remedy = format!("choose one of {}, or write it with --template", FORMATS.map(|(name, _)| name).join(", "));
        draft.refuse(&format!("the data format {name:?}"), &remedy);
        return Ok(());
    };
    check(tps, draft)?;

    let mut shared = AtlasTable::default();
    shared.set("format", format.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default());
    set_pages(tps, &mut shared, draft)?;
    set_pixels(tps, format, &mut shared, draft)?;
    set_trimming(tps, format, &mut shared, draft)?;

    let (names, sheets) = (FileNames::of(tps, draft)?, tps_sprites::sheets(tps));
    // Sheets that are assigned by hand are atlases of their own, unless one data file lists them all.
    let is_manual = tps.get("multiPackMode").text() == "MultiPackManual";
    let atlases = sheets.chunks(if is_manual && names.has_data_file_per_page() { 1 } else { sheets.len().max(1) });
    if is_manual {
        draft.remarks.push("has sheets that are assigned by hand; check the names of their files".into());
    }
    for sheets in atlases {
        let mut table = AtlasTable::default();
        let inputs = sheets.iter().flat_map(|sheet| &sheet.inputs).map(|input| draft.relative(&draft.resolved(input)));
        table.set_list("inputs", inputs.collect());
        names.set((is_manual && names.has_data_file_per_page()).then_some(sheets[0].name), &mut table, draft);
        table.extend(&shared);
        tps_sprites::set(tps, format, sheets, &mut table, draft)?;
        draft.add(&table);
    }
    if sheets.is_empty() {
        return Err("lists no sprites; add some in TexturePacker".into());
    }
    Ok(())
}

/// Lists the settings that we lack whatever the format.
fn check(tps: TpsValue, draft: &mut Draft) -> Result<(), String> {
    let sprites = tps.get("globalSpriteSettings");
    let lacking = [
        ("content protection", !tps.get("contentProtection").get("key").text().is_empty()),
        ("a heuristic mask", sprites.get("heuristicMask").is_true()),
        ("inner padding", sprites.get("innerPadding").number_or(0)? != 0),
        ("a common divisor", tps.get("commonDivisorX").number_or(1)?.max(tps.get("commonDivisorY").number_or(1)?) > 1),
        ("a background colour", tps.get("backgroundColor").number_or(0_u32)? != 0),
        ("TexturePacker's sheets of normal maps", tps.get("packNormalMaps").is_true()),
    ];
    for (setting, _) in lacking.into_iter().filter(|&(_, is_on)| is_on) {
        draft.refuse(setting, "turn it off in TexturePacker");
    }
    if tps.get("fileFormatVersion").number_or(0)? > KNOWN_VERSION {
        draft.differ("any that are newer than TexturePacker 7");
    }
    if tps.get("shapeDebug").is_true() {
        draft.differ("shape outlines (none are drawn)");
    }
    if tps.get("forceIdenticalLayout").is_true() && tps.get("autoSDSettings").items().count() > 1 {
        draft.differ("identical layout (each scale has its own)");
    }
    if tps.get("algorithmSettings").get("algorithm").text() == "Grid" {
        draft
            .refuse("a grid of equal cells", "choose MaxRects in TexturePacker, and have the game find frames by name");
    }
    if tps.get("exporterProperties").get("libgdx::legacy-output").get("value").text() == "true" {
        draft.differ("legacy output (the atlas needs libGDX 1.9.13 or later)");
    }
    Ok(())
}

fn set_pages(tps: TpsValue, table: &mut AtlasTable, draft: &mut Draft) -> Result<(), String> {
    let (fixed, usual) = (tps.get("fixedTextureSize").size()?, tps.get("maxTextureSize").size()?);
    let mut limits = Vec::new();
    for variant in tps.get("autoSDSettings").items() {
        let own = variant.get("maxTextureSize").size()?;
        limits.push([0, 1].map(|axis| own[axis].or(usual[axis])));
    }
    if limits.iter().any(|limit| *limit != limits[0]) {
        draft.differ("the maximum size of each scale (all have the largest)");
    }
    let limit = |axis: usize| limits.iter().filter_map(|limit| limit[axis]).max().or(usual[axis]);
    let [width, height] = [0, 1].map(|axis| fixed[axis].or(limit(axis)).unwrap_or(2048));
    table.set("max-size", format!("{width}x{height}"));
    match fixed {
        [Some(_), Some(_)] => table.set("fixed-size", true),
        [None, None] => {}
        _ => draft.differ("a fixed width or height alone (it is taken as the maximum)"),
    }

    let layout = tps.get("algorithmSettings");
    match layout.get("sizeConstraints").text() {
        _ if fixed.iter().all(Option::is_some) => {}
        "POT" => table.set("power-of-two", true),
        "MultipleOf4" => table.set("multiple-of", 4),
        _ => {}
    }
    table.set_unless("square", layout.get("forceSquared").is_true(), false);
    table.set("padding", tps.get("shapePadding").number_or(0_i64)?);
    table.set("extrude", tps.get("globalSpriteSettings").get("extrude").number_or(0_i64)?);
    table.set_unless("page-border", tps.get("borderPadding").number_or(0_i64)?, 0);
    Ok(())
}

fn set_pixels(tps: TpsValue, format: Format, table: &mut AtlasTable, draft: &mut Draft) -> Result<(), String> {
    let texture = tps.get("textureFormat").text_or("png");
    match texture {
        "png" => {}
        "png8" | "webp" => table.set("texture", texture),
        "jpg" => table.set("texture", "jpeg"),
        other => draft.refuse(&format!("the texture format {other:?}"), "choose PNG, WebP or JPG in TexturePacker"),
    }
    // A WebP quality above 100 means lossless.
    let quality: Option<i64> = match texture {
        "webp" => Some(tps.get("webpQualityLevel").number_or(101)?),
        "jpg" => Some(tps.get("jpgQuality").number_or(80)?),
        _ => None,
    };
    quality.into_iter().filter(|&quality| quality <= 100).for_each(|quality| table.set("quality", quality.max(1)));
    match tps.get("outputFormat").text_or("RGBA8888") {
        "RGBA8888" => {}
        "RGB888" if texture == "jpg" => {}
        kind if kind.contains("RGBA") || kind.contains("BGRA") => draft.differ(format!("{kind} (pages are RGBA8888)")),
        other => draft.refuse(&format!("the pixel format {other}"), "choose RGBA8888 in TexturePacker"),
    }

    let alpha = tps.get("alphaHandling").text();
    if alpha == "PremultiplyAlpha" || tps.get("premultiplyAlpha").is_true() {
        table.set("premultiply", true);
    } else if alpha == "KeepTransparentPixels" {
        draft.differ("keeping transparent pixels (they take the colour of their neighbours)");
    } else if alpha != "ReduceBorderArtifacts" && !tps.get("reduceBorderArtifacts").is_true() {
        table.set("bleed", false);
    }
    if format.exporter().has_custom(Can::Sampling) {
        let [minifying, magnifying] =
            ["x", "y"].map(|key| tps.get("libGdx").get("filtering").get(key).text_or("Linear"));
        table.set("filter", format!("{minifying},{magnifying}"));
    }
    Ok(())
}

fn set_trimming(tps: TpsValue, format: Format, table: &mut AtlasTable, draft: &mut Draft) -> Result<(), String> {
    let (sprites, exporter) = (tps.get("globalSpriteSettings"), format.exporter());
    let mode = sprites.get("trimMode").text_or("Trim");
    let has_meshes = mode == "Polygon" && exporter.can(Can::Meshes);
    match mode {
        "None" => table.set("no-trim", true),
        _ if has_meshes => table.set("mode", "polygon"),
        "Trim" => {}
        "Polygon" => draft.differ("polygon outlines (this format gets rectangles)"),
        other => draft.refuse(&format!("the trim mode {other}"), "choose Trim or None in TexturePacker"),
    }
    if mode != "None" {
        table.set("trim", true);
        table.set_unless("trim-margin", sprites.get("trimMargin").number_or(0_i64)?, 0);
        // TexturePacker keeps the pixels from its threshold up, and we those above ours.
        table.set_unless("trim-threshold", (sprites.get("trimThreshold").number_or(1_i64)? - 1).max(0), 0);
    }
    // Phaser draws turned frames wrongly, whichever JSON they are in.
    let can_turn = exporter.turn.is_some() && !has_meshes && !tps.get("dataFormat").text().starts_with("phaser");
    table.set("rotate", can_turn && tps.get("allowRotation").is_true());
    Ok(())
}
