use std::hash::{Hash, Hasher};

use glam::{Affine2, Vec2};

use super::SpriteAtlas;
use crate::{LiveAtlas, LiveHandle};

/// A picture, and where and how to draw it. It is cheap to copy, so look it up once and vary it on every frame.
///
/// It is flipped, scaled and rotated about its pivot, in that order, and the pivot is then put [`at`](Self::at) a
/// point. A sprite with no pivot goes by its canvas's top left, but flips within its canvas, as its hit boxes do.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sprite<'a> {
    pub(super) picture: Picture<'a>,
    pub(super) fade: Option<Fade<'a>>,
    pub(super) tint: [f32; 4],
    pub(super) order: f32,
    pub(super) is_pixelated: bool,
    pub(super) is_unlit: bool,
    pub(super) is_additive: bool,
    position: Vec2,
    scale: Vec2,
    rotation: f32,
    flips: [bool; 2],
    /// In fractions of the canvas.
    anchor: Option<Vec2>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Picture<'a> {
    Baked { atlas: &'a SpriteAtlas, index: usize },
    Live { handle: LiveHandle, size: [u32; 2] },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fade<'a> {
    pub(super) to: Picture<'a>,
    pub(super) amount: f32,
}

impl Picture<'_> {
    pub(super) fn size(self) -> Vec2 {
        let size = match self {
            Self::Baked { atlas, index } => atlas.manifest().sprites[index].size,
            Self::Live { size, .. } => size,
        };
        size.map(|side| side as f32).into()
    }

    fn pivot(self) -> Option<Vec2> {
        match self {
            Self::Baked { atlas, index } => atlas.manifest().sprites[index].pivot.map(Vec2::from),
            Self::Live { .. } => None,
        }
    }
}

impl Hash for Picture<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Baked { atlas, index } => (true, atlas.serial, index).hash(state),
            Self::Live { handle, size } => (false, handle, size).hash(state),
        }
    }
}

impl Hash for Sprite<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self {
            picture,
            fade,
            tint,
            order,
            is_pixelated,
            is_unlit,
            is_additive,
            position,
            scale,
            rotation,
            flips,
            anchor,
        } = *self;
        (picture, fade.map(|Fade { to, amount }| (to, amount.to_bits())), is_pixelated, is_unlit, is_additive, flips)
            .hash(state);
        [order, position.x, position.y, scale.x, scale.y, rotation].map(f32::to_bits).hash(state);
        (tint.map(f32::to_bits), anchor.map(|anchor| anchor.to_array().map(f32::to_bits))).hash(state);
    }
}

impl<'a> Sprite<'a> {
    pub(super) fn new(picture: Picture<'a>) -> Self {
        Self {
            picture,
            fade: None,
            tint: [1.0; 4],
            order: 0.0,
            is_pixelated: false,
            is_unlit: false,
            is_additive: false,
            position: Vec2::ZERO,
            scale: Vec2::ONE,
            rotation: 0.0,
            flips: [false; 2],
            anchor: None,
        }
    }

    /// A picture of a live atlas, unless the handle is stale. It stays right when the atlas grows or is compacted.
    pub fn live(atlas: &LiveAtlas, handle: LiveHandle) -> Option<Self> {
        atlas.region(handle).map(|region| Self::new(Picture::Live { handle, size: region.size }))
    }

    /// Puts the pivot at this point of the world.
    pub fn at(self, position: [f32; 2]) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Scales it by so much across and down.
    pub fn scaled(self, scale: [f32; 2]) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Turns it clockwise by so many radians.
    pub fn rotated(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Whether left and right are swapped.
    pub fn flipped_x(self, flipped: bool) -> Self {
        Self { flips: [flipped, self.flips[1]], ..self }
    }

    /// Whether top and bottom are swapped.
    pub fn flipped_y(self, flipped: bool) -> Self {
        Self { flips: [self.flips[0], flipped], ..self }
    }

    /// Replaces the pivot by a point in fractions of the canvas: `[0.5, 1.0]` is the middle of its bottom edge.
    pub fn anchored(self, fractions: [f32; 2]) -> Self {
        Self { anchor: Some(fractions.into()), ..self }
    }

    /// Multiplies the painted sRGB values and the opacity by this RGBA.
    pub fn tinted(self, tint: [f32; 4]) -> Self {
        Self { tint, ..self }
    }

    /// Draws it above the sprites of a lower order. The default is 0.
    pub fn order(self, order: f32) -> Self {
        // Adding zero makes -0 sort as 0 does.
        Self { order: order + 0.0, ..self }
    }

    /// Shows the nearest texel, for pixel art, in place of a blend of four.
    pub fn pixelated(self) -> Self {
        Self { is_pixelated: true, ..self }
    }

    /// Shows it as it was painted, even in a lit list.
    pub fn unlit(self) -> Self {
        Self { is_unlit: true, ..self }
    }

    /// Adds its colour to what is behind and hides nothing, as a glow does.
    pub fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }

    /// Shows a mix with the picture of `other`, from none of it at 0 to only it at 1. Their pivots coincide.
    ///
    /// Both must be of one baked atlas. Nothing but its picture is taken from `other`.
    pub fn fading_to(self, other: Self, amount: f32) -> Self {
        let amount = if amount.is_nan() { 0.0 } else { amount.clamp(0.0, 1.0) };
        Self { fade: Some(Fade { to: other.picture, amount }), ..self }
    }

    /// The point of the canvas that is drawn at a point of the world, for [`marquetry_atlas::Sprite::hit_test`].
    pub fn to_canvas(&self, point: [f32; 2]) -> [f32; 2] {
        (self.placement().inverse().transform_point2(point.into()) + self.pivot_of(self.picture)).into()
    }

    /// Where in the world a point of the canvas is drawn, such as a frame's named point.
    pub fn to_world(&self, point: [f32; 2]) -> [f32; 2] {
        self.placement().transform_point2(Vec2::from(point) - self.pivot_of(self.picture)).into()
    }

    pub(super) fn pivot_of(&self, picture: Picture) -> Vec2 {
        self.anchor.map(|fractions| fractions * picture.size()).or(picture.pivot()).unwrap_or_default()
    }

    /// From pixels about the pivot to the world.
    pub(super) fn placement(&self) -> Affine2 {
        let signs = Vec2::from(self.flips.map(|flipped| if flipped { -1.0 } else { 1.0 }));
        let has_pivot = self.anchor.or(self.picture.pivot()).is_some();
        let axis = if has_pivot { Vec2::ZERO } else { self.picture.size() / 2.0 };
        Affine2::from_scale_angle_translation(self.scale, self.rotation, self.position)
            * Affine2::from_scale_angle_translation(signs, 0.0, axis - signs * axis)
    }
}
