//! A sprite as the shader takes it.

use std::ptr;

use glam::{Vec2, Vec2Swizzles, Vec4};
use marquetry_atlas::Alpha;

use super::{Sprite, SpriteAtlas, SpriteError, shapes::union, sprite::Picture};
use crate::{LiveRegion, wgsl_struct};

const PIXELATED: u32 = 1;
const LIT: u32 = 1 << 1;
const ADDITIVE: u32 = 1 << 2;
const LIVE: u32 = 1 << 3;
const PREMULTIPLIED: u32 = 1 << 4;
const HAS_NORMALS: u32 = 1 << 5;
const HAS_EMISSION: u32 = 1 << 6;
const NORMALS_LACK_Z: u32 = 1 << 7;

/// By their names in the shader.
pub(super) const FLAGS: [(&str, u32); 8] = [
    ("PIXELATED", PIXELATED),
    ("LIT", LIT),
    ("ADDITIVE", ADDITIVE),
    ("LIVE", LIVE),
    ("PREMULTIPLIED", PREMULTIPLIED),
    ("HAS_NORMALS", HAS_NORMALS),
    ("HAS_EMISSION", HAS_EMISSION),
    ("NORMALS_LACK_Z", NORMALS_LACK_Z),
];

wgsl_struct! {
    pub(super) struct Instance {
        /// Where in the world a pixel across, and a pixel down, lead.
        axes: vec4f,
        /// The quad's left, top, right and bottom, in pixels from the pivot.
        bounds: vec4f,
        tint: vec4f,
        /// A live picture's offset and scale in its atlas.
        region: vec4f,
        position: vec2f,
        /// The pivots of the picture and of the one that it fades to.
        pivot: vec2f,
        next_pivot: vec2f,
        /// Their shapes, or a live picture's layer.
        picture: u32,
        next_picture: u32,
        fade: f32,
        flags: u32,
        unused: vec2u,
    }
}

impl Instance {
    /// None if there is nothing to see.
    pub(super) fn baked(
        sprite: &Sprite,
        atlas: &SpriteAtlas,
        index: usize,
        is_lit: bool,
    ) -> Result<Option<Self>, SpriteError> {
        let (next, fade) = match sprite.fade.map(|fade| (fade.to, fade.amount)) {
            None => (index, 0.0),
            Some((Picture::Baked { atlas: other, index }, amount)) if ptr::eq(atlas, other) => (index, amount),
            Some(_) => return Err(SpriteError::Fade),
        };
        let pivot = |index| sprite.pivot_of(Picture::Baked { atlas, index });
        let shown = [(index, fade < 1.0), (next, fade > 0.0)].into_iter();
        let shown = shown.filter(|&(index, has_share)| has_share && atlas.shapes[index].face_count > 0);
        let bounds = shown.map(|(index, _)| Vec4::from(atlas.shapes[index].bounds) - pivot(index).xyxy()).reduce(union);

        let flags = flag(PREMULTIPLIED, atlas.manifest().alpha == Alpha::Premultiplied)
            | flag(HAS_NORMALS, atlas.pages.normal.is_some())
            | flag(NORMALS_LACK_Z, atlas.pages.normals_lack_z())
            | flag(HAS_EMISSION, atlas.pages.emission.is_some());
        Ok(bounds.and_then(|bounds| Self::placed(sprite, bounds, flags, is_lit)).map(|placed| Self {
            picture: index as u32,
            next_picture: next as u32,
            next_pivot: pivot(next).into(),
            fade,
            ..placed
        }))
    }

    /// None if there is nothing to see.
    pub(super) fn live(sprite: &Sprite, region: LiveRegion, is_lit: bool) -> Option<Self> {
        let bounds = Vec4::from((Vec2::ZERO, sprite.picture.size())) - sprite.pivot_of(sprite.picture).xyxy();
        let placed = Self::placed(sprite, bounds, LIVE | PREMULTIPLIED, is_lit)?;
        let ([x, y], [across, down]) = (region.offset, region.scale);
        Some(Self { picture: region.layer, region: [x, y, across, down], ..placed })
    }

    fn placed(sprite: &Sprite, bounds: Vec4, flags: u32, is_lit: bool) -> Option<Self> {
        let placement = sprite.placement();
        (placement.is_finite() && bounds.is_finite() && placement.matrix2.determinant() != 0.0).then(|| Self {
            axes: placement.matrix2.to_cols_array(),
            position: placement.translation.into(),
            bounds: bounds.into(),
            tint: sprite.tint,
            pivot: sprite.pivot_of(sprite.picture).into(),
            flags: flags
                | flag(PIXELATED, sprite.is_pixelated)
                | flag(LIT, is_lit && !sprite.is_unlit)
                | flag(ADDITIVE, sprite.is_additive),
            ..Self::default()
        })
    }
}

fn flag(bit: u32, is_set: bool) -> u32 {
    if is_set { bit } else { 0 }
}
