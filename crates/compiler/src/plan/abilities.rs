//! Refuses what the settings demand and the format cannot draw.

use super::{EncodePlan, TexturePlan};
use crate::{
    export::{Can, PageFilter},
    model::{COLOR, Error},
    settings::{LibgdxSettings, Mode, Rule, ScaleFilter, Settings},
    texture::{Container, Encoding, Texture},
};

const OWN_FORMAT: &str = "--format marquetry with the PixiJS, Godot or Unity package";
const S3TC: [Texture; 2] = [Texture::Bc1, Texture::Bc3];

/// Nesting needs all four turns, or none, and other engines know only one.
pub(super) fn can_turn(settings: &Settings) -> bool {
    let exporter = settings.exporter();
    exporter.turn.is_some() && (exporter.can(Can::Pieces) || settings.mode != Mode::Polygon)
}

/// Whether sprites may be turned where no rule says so.
pub(super) fn turns_by_default(settings: &Settings) -> bool {
    !settings.pages.no_rotate && (settings.pages.rotate || !settings.exporter().has_custom(Can::PlainUnlessAsked))
}

pub(super) fn turns_by_rule(settings: &Settings) -> bool {
    settings.sprites.turn.iter().any(|rule| rule.value)
}

/// Whether sprites are trimmed where no rule says so. A threshold asks for trimming.
pub(super) fn trims_by_default(settings: &Settings) -> bool {
    !settings.exporter().has_custom(Can::PlainUnlessAsked) || settings.sprites.trim_threshold > 0
}

/// The settings for libGDX and Spine with the filter settled, or their defaults if the format has no place for them.
pub(super) fn libgdx_settings(settings: &Settings) -> LibgdxSettings {
    let (exporter, given) = (settings.exporter(), &settings.libgdx);
    let usual = match settings.variants.scale_filter {
        ScaleFilter::Smooth => PageFilter::LINEAR,
        ScaleFilter::Nearest => PageFilter::NEAREST,
    };
    let mut filter = [&[Rule::all(usual)], &given.filter[..]].concat();
    filter.iter_mut().for_each(|rule| rule.value = rule.value.resolved(settings.textures.mips > 0));
    let has_indexes = exporter.has_custom(Can::Indexes);
    LibgdxSettings {
        filter: if exporter.has_custom(Can::Sampling) { filter } else { Vec::new() },
        wrap: given.wrap.clone(),
        indexes: given.indexes || !has_indexes,
        index_rules: if has_indexes { given.index_rules.clone() } else { Vec::new() },
    }
}

pub(super) fn check(settings: &Settings, encode: &EncodePlan) -> Result<(), Error> {
    let exporter = settings.exporter();
    let refuse = |flag, what: &str, remedy: &str| {
        let message = format!("{} cannot draw {what}; use {remedy}", exporter.flag());
        Err(Error::of_flags(&["format", flag], message))
    };
    let polygons = settings.mode == Mode::Polygon;
    if settings.mode == Mode::Dice && !exporter.can(Can::Pieces) {
        return refuse("mode", "diced sprites", &format!("--mode rect, or {OWN_FORMAT}"));
    }
    if polygons && !exporter.can(Can::Meshes) {
        return refuse("mode", "polygons", &format!("--mode rect, --format json-hash or cocos, or {OWN_FORMAT}"));
    }
    if (settings.pages.rotate && !settings.pages.no_rotate || turns_by_rule(settings)) && !can_turn(settings) {
        let what = if polygons { "turned polygons" } else { "turned sprites" };
        return refuse("rotate", what, &format!("--no-rotate, or {OWN_FORMAT}"));
    }
    if settings.paint.premultiply
        && !exporter.can(Can::Premultiply)
        && !(exporter.has_custom(Can::PixiTextures) && encode.has_blocks())
    {
        return refuse("premultiply", "premultiplied alpha", "straight alpha, which its engine premultiplies itself");
    }
    if settings.sprites.trim_threshold > 0 && !exporter.can(Can::Trim) {
        return refuse("trim-threshold", "trimmed sprites", "--no-trim");
    }
    let sampling = [("filter", !settings.libgdx.filter.is_empty()), ("wrap", !settings.libgdx.wrap.is_empty())];
    if let Some((flag, _)) = sampling.into_iter().find(|&(_, is_given)| is_given && !exporter.has_custom(Can::Sampling))
    {
        let remedy = "set that in the engine, or use --format libgdx or spine";
        let message = format!("{} has no place for --{flag}; {remedy}", exporter.flag());
        return Err(Error::of_flags(&["format", flag], message));
    }
    match textures_lacking(settings, encode) {
        Some((flag, what, remedy)) => refuse(flag, &what, remedy),
        None => Ok(()),
    }
}

/// The flag that asks for pages that the format's engine cannot load, what those are, and the remedy.
fn textures_lacking(settings: &Settings, encode: &EncodePlan) -> Option<(&'static str, String, &'static str)> {
    let exporter = settings.exporter();
    let [is_pixi, is_phaser] = [Can::PixiTextures, Can::PhaserTextures].map(|custom| exporter.has_custom(custom));
    encode.textures.iter().enumerate().find_map(|(index, plan)| {
        // Phaser takes one of each family of block formats, and any other format names each manifest by its tag.
        let is_twin = |other: &&TexturePlan| {
            is_phaser && [other.texture, plan.texture].iter().all(|it| S3TC.contains(it))
                || other.tag() == plan.tag() && !exporter.holds_everything()
        };
        if let Some(twin) = encode.textures[..index].iter().find(is_twin).filter(|_| exporter.can(Can::Alternatives)) {
            return Some((
                "texture",
                format!("both {} and {}", twin.texture.name(), plan.texture.name()),
                "one of them",
            ));
        }
        let (flag, what, remedy) = match (plan.texture, plan.encoding(COLOR), plan.options.container) {
            (Texture::Webp, ..) if !exporter.can(Can::Webp) => ("texture", "WebP pages", "--texture png or png8"),
            (_, encoding, _) if encoding.has_blocks() && !exporter.can(Can::Blocks) => {
                ("texture", "KTX2 or DDS pages", "--texture png or png8, or --format marquetry or json-hash")
            }
            _ if index > 0 && !exporter.can(Can::Alternatives) => {
                ("texture", "several encodings", "one --texture, or --format marquetry, pixi or phaser")
            }
            (_, Encoding::Basis(_), _) if is_phaser => ("texture", "Basis pages", "--texture astc-4x4,bc7,webp"),
            (.., Some(Container::Ktx2)) if is_phaser => ("container", "KTX2 pages", "--container ktx"),
            (.., Some(Container::Dds)) if is_phaser || is_pixi => ("container", "DDS pages rightly", "--container ktx"),
            // It cannot be told to stop at the last level that the file holds.
            (.., Some(_)) if is_phaser && encode.mips > 0 => ("mips", "the mip levels of a block format", "--mips 0"),
            (Texture::Astc6x6, _, Some(Container::Ktx)) if is_pixi => {
                ("texture", "astc-6x6 in KTX 1", "astc-4x4 or astc-8x8, or --container ktx2 with the PixiJS package")
            }
            (Texture::Bc1, ..) if !is_phaser && !exporter.can(Can::Premultiply) => {
                ("texture", "bc1 without a dark fringe", "--texture bc3 or bc7")
            }
            _ => return None,
        };
        Some((flag, what.into(), remedy))
    })
}
