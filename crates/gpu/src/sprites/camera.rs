use glam::{Affine2, Vec2};

/// What part of the world fills the viewport. The world is measured in sprites' pixels, and y points down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpriteCamera {
    /// The viewport's width and height in pixels.
    pub viewport: [u32; 2],
    /// The point of the world in its middle.
    pub center: [f32; 2],
    /// The pixels that one unit of the world takes.
    pub zoom: f32,
    /// How far the camera is turned clockwise, in radians. The world seems to turn the other way.
    pub rotation: f32,
}

impl SpriteCamera {
    /// Shows the world at 1:1, with its origin at the viewport's top left.
    pub fn new(viewport: [u32; 2]) -> Self {
        Self { viewport, center: viewport.map(|side| side as f32 / 2.0), zoom: 1.0, rotation: 0.0 }
    }

    /// The same with this point in the middle.
    #[must_use]
    pub fn looking_at(self, center: [f32; 2]) -> Self {
        Self { center, ..self }
    }

    /// The same with this zoom.
    #[must_use]
    pub fn zoomed(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// The same with this rotation.
    #[must_use]
    pub fn rotated(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// The point of the world that shows so many pixels from the viewport's top left.
    pub fn to_world(&self, pixel: [f32; 2]) -> [f32; 2] {
        self.world_to_screen().inverse().transform_point2(pixel.into()).into()
    }

    /// Where a point of the world shows, in pixels from the viewport's top left.
    pub fn to_screen(&self, point: [f32; 2]) -> [f32; 2] {
        self.world_to_screen().transform_point2(point.into()).into()
    }

    pub(super) fn half_size(&self) -> Vec2 {
        self.viewport.map(|side| side as f32 / 2.0).into()
    }

    pub(super) fn world_to_screen(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(Vec2::splat(self.zoom), -self.rotation, self.half_size())
            * Affine2::from_translation(-Vec2::from(self.center))
    }
}
