//! Describes the placed sprites in Marquetry's own terms, from which every format is written.

use std::collections::BTreeSet;

use marquetry_atlas::{self as atlas, Alpha, Atlas, Page, Rect};
use serde_json::json;

use crate::{
    export::{PAGE_OWNER, libgdx},
    import::Imported,
    model::{COLOR, Cut, Orientation, Patch, Piece, Placement, Spot, Sprite},
    plan::{AtlasPlan, Plan, TexturePlan, VerifySettings},
    settings::{LibgdxSettings, Rule},
};

pub(super) fn manifest(
    imported: &Imported<Sprite>,
    cut: &Cut,
    placement: &Placement,
    plan: &Plan,
    AtlasPlan { scale, output, .. }: &AtlasPlan,
) -> Atlas {
    let further: BTreeSet<&String> = cut.patches.iter().flat_map(|patch| patch.picture.further_maps()).collect();
    let pages = placement.pages.iter().enumerate().map(|(index, size)| {
        let in_encoding = |texture: &TexturePlan| {
            let mut page = Page::new([size.width, size.height], "");
            for map in further.iter().map(|map| map.as_str()).chain([COLOR]) {
                page.images.insert(map.into(), output.target.image(index, map, &texture.extension(map)));
                texture.encoding(map).state(&mut page, map);
            }
            page
        };
        let mut page = in_encoding(plan.encode.main());
        page.mips = plan.encode.mips;
        page.alternatives = plan.encode.textures[1..].iter().map(|texture| in_encoding(texture).into()).collect();
        page
    });
    let sprites = imported.sprites.iter().zip(&cut.pieces).map(|(source, pieces)| {
        let Sprite { size, pivot, borders, padding, .. } = source.value;
        let mut sprite = atlas::Sprite::new(&source.name, [size.width, size.height]);
        (sprite.pivot, sprite.borders, sprite.padding) = (pivot, borders, padding);
        sprite.hit_mask.clone_from(&source.value.hit_mask);
        let on_its_page = |piece: &Piece| located(piece, &cut.patches[piece.patch], &placement.spots[piece.patch]);
        sprite.pieces = pieces.iter().map(on_its_page).collect();
        sprite
    });
    let mut atlas = Atlas::default();
    atlas.alpha = if plan.paint.premultiply { Alpha::Premultiplied } else { Alpha::Straight };
    atlas.scale = scale.map(|scale| scale.factor);
    atlas.settings = VerifySettings::of(plan, *scale).to_json();
    atlas.pages = pages.collect();
    atlas.sprites = sprites.collect();
    atlas.animations = imported.animations.clone();
    atlas.settings.extend(output.target.page_pattern.as_ref().map(|_| (PAGE_OWNER.into(), json!(output.target.stem))));
    add_libgdx_rules(&mut atlas, &plan.libgdx);
    atlas
}

/// Tells the exporter what the globs of `--filter`, `--wrap` and `--index` have come to.
fn add_libgdx_rules(atlas: &mut Atlas, rules: &LibgdxSettings) {
    let usual = rules.sampling_of("");
    let mut pages = vec![usual; atlas.pages.len()];
    for sprite in &atlas.sprites {
        sprite.pieces.iter().take(1).for_each(|piece| pages[piece.page] = rules.sampling_of(&sprite.name));
    }
    if pages.iter().any(|&page| page != usual) {
        let stated =
            pages.iter().map(|(filter, wrap)| json!({ "filter": filter.map(|it| it.to_string()), "wrap": wrap }));
        atlas.settings.insert(libgdx::PAGE_SAMPLING.into(), stated.collect());
    }
    let names = atlas.sprites.iter().map(|sprite| sprite.name.as_str());
    let is_kept_whole = |name: &&str| {
        Rule::find(&rules.index_rules, name) == Some(false) && libgdx::RegionKey::indexed(name).index.is_some()
    };
    let whole: Vec<&str> = names.filter(is_kept_whole).collect();
    atlas.settings.extend((!whole.is_empty()).then(|| (libgdx::WHOLE_NAMES.into(), json!(whole))));
}

/// The piece as the manifest states it, with its patch at `spot`.
fn located(piece: &Piece, patch: &Patch, spot: &Spot) -> atlas::Piece {
    let size = [patch.picture.rect().width as f32, patch.picture.rect().height as f32];
    let part = spot.orientation.rect(piece.part, size);
    let on_page = Rect { x: spot.texels.x as f32 + part.x, y: spot.texels.y as f32 + part.y, ..part };
    let mut located = atlas::Piece::new(spot.page, piece.canvas, on_page);
    Orientation { mirrored: located.mirrored, turns: located.turns } = piece.orientation.then(spot.orientation);
    located.mesh = patch.mesh.clone();
    for vertex in located.mesh.iter_mut().flat_map(|mesh| &mut mesh.vertices) {
        let [x, y] = piece.orientation.inverse().point(*vertex, size);
        *vertex = [piece.canvas.x + x, piece.canvas.y + y];
    }
    located
}
