//! From a painted page to its file, and what encoding it has lost.

use marquetry_atlas::Alpha;
use marquetry_pixels::{DecodeError, Image};
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use crate::{
    export::AlternativeRecord,
    model::{COLOR, Cut, Error, Note, NoteKind, Patch, PictureRef, Sprite, map_content},
    plan::{EncodePlan, LossRecord, TexturePlan},
    texture::{self, EncodeBand, Encoding, PageImage, Texture, loss},
};

/// One map of a page, as a file.
pub(super) struct EncodedPage {
    pub(super) bytes: Vec<u8>,
    pub(super) error: loss::EncodingError,
    /// What a GPU would read from the file's first level.
    pub(super) texels: Image,
}

/// `levels` are the page and the mip levels that its file holds.
pub(super) fn encode(
    mut levels: Vec<Image>,
    map: &str,
    is_premultiplied: bool,
    plan: &TexturePlan,
    encode_band: &EncodeBand,
) -> Result<EncodedPage, Error> {
    let (encoding, options) = (plan.encoding(map), plan.options);
    let image = PageImage { levels: &levels, content: map_content(map), encoding, is_premultiplied, options };
    let bytes = (plan.encoder(map).write)(&image, encode_band)?;
    if encoding == Encoding::Exact {
        return Ok(EncodedPage { bytes, error: loss::EncodingError::default(), texels: levels.swap_remove(0) });
    }

    // The error is measured on the file as it is read back.
    let unreadable = |error: DecodeError| Error::Unpackable(error.to_string());
    let stored = texture::decode(&bytes).map_err(unreadable)?;
    let error = loss::EncodingError {
        page: loss::largest_error(&levels[0], &stored, encoding, is_premultiplied),
        mips: loss::mip_errors(&bytes, &levels, encoding, is_premultiplied).map_err(unreadable)?,
    };
    Ok(EncodedPage { bytes, error, texels: stored.into_crop(levels[0].rect()) })
}

/// The digests of all sprites, one after another, if the pages will be lossy.
pub(super) fn sprite_digests(sprites: &[&mut Sprite], plan: &EncodePlan) -> String {
    if plan.textures.iter().all(|texture| texture.encoding(COLOR) == Encoding::Exact) {
        return String::new();
    }
    let of_sprite = |sprite: &&mut Sprite| {
        let (kept, fringe) = (sprite.kept, u32::from(sprite.fringed));
        let picture = sprite.picture.as_ref().map(PictureRef::load);
        let maps = picture.iter().flat_map(|picture| picture.iter());
        let maps = maps.map(|(map, image)| (map, move |x, y| image.pixel(x - kept.x + fringe, y - kept.y + fringe)));
        loss::digest(kept, maps)
    };
    sprites.par_iter().map(of_sprite).collect()
}

/// What the manifest's `settings` record of the encodings, given the error of each.
pub(super) fn loss_settings(
    plan: &EncodePlan,
    errors: Vec<loss::EncodingError>,
    sprite_digests: &str,
) -> Map<String, Value> {
    let mut records = plan.textures.iter().zip(errors).map(|(texture, error)| {
        let digests = if texture.encoding(COLOR) == Encoding::Exact { String::new() } else { sprite_digests.into() };
        let has_seams = plan.allows_seams && texture.cause_of_seams().is_some();
        (
            texture,
            LossRecord { digests, page_error: error.page, mip_errors: error.mips, has_seams, alternatives: Vec::new() },
        )
    });
    let Some((_, main)) = records.next() else { return Map::new() };
    let alternatives = records.map(|(texture, record)| {
        let alpha = if texture.premultiply { Alpha::Premultiplied } else { Alpha::Straight };
        json!(AlternativeRecord { tag: texture.tag(), alpha, settings: record.into_json() })
    });
    LossRecord { alternatives: alternatives.collect(), ..main }.into_json()
}

/// A note if the encoding has no translucent texels, and the art does.
pub(super) fn lost_translucency(cut: &Cut, plan: &EncodePlan) -> Option<Note> {
    let is_translucent =
        |patch: &Patch| patch.picture.load().color.pixels().iter().any(|pixel| !matches!(pixel[3], 0 | u8::MAX));
    let message = "bc1 makes translucent pixels either opaque or clear; bc3 and bc7 keep them";
    (plan.textures.iter().any(|texture| texture.texture == Texture::Bc1) && cut.patches.iter().any(is_translucent))
        .then(|| Note::new(NoteKind::FormatLimit, message))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{model::NORMAL, plan::Plan, settings::Settings};

    fn encoded(texture: Texture, map: &str, levels: Vec<Image>) -> EncodedPage {
        let mut settings = Settings::default();
        settings.textures.texture = vec![texture];
        let plan = Plan::new(&settings, "a.json").unwrap();
        encode(levels, map, false, plan.encode.main(), &|band| Ok(band.encode()?)).unwrap()
    }

    #[test]
    fn the_texels_and_the_error_are_those_of_the_file() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut noise = |side| Image::from_fn(side, side, |_, _| [rng.u8(..), rng.u8(..), rng.u8(..), 255]);
        let (page, mip) = (noise(32), noise(16));
        for (texture, map, is_exact) in [
            (Texture::Png, COLOR, true),
            (Texture::Webp, COLOR, true),
            (Texture::Png8, NORMAL, true),
            (Texture::Png8, COLOR, false),
            (Texture::Bc1, COLOR, false),
            (Texture::Jpeg, COLOR, false),
            (Texture::Jpeg, NORMAL, true),
        ] {
            let EncodedPage { bytes, error, texels } = encoded(texture, map, vec![page.clone()]);
            assert_eq!(texture::decode(&bytes).unwrap().crop(page.rect()), texels);
            let differences = page.bytes().iter().zip(texels.bytes()).map(|(a, b)| a.abs_diff(*b));
            assert_eq!((differences.max(), error.page == 0), (Some(error.page), is_exact), "{texture:?}");
        }
        assert!(matches!(encoded(Texture::Bc3, COLOR, vec![page, mip]).error.mips[..], [1..=255]));
    }
}
