use std::hash::{Hash, Hasher};

use super::{Sprite, SpriteCamera};

/// What to draw in one frame.
///
/// An editor can compare a list's hash with the last one's, and keep its picture. Live sprites count by their handles.
#[derive(Clone, Debug)]
pub struct SpriteList<'a> {
    pub(super) camera: SpriteCamera,
    pub(super) sprites: Vec<Sprite<'a>>,
    /// None while the list is unlit.
    pub(super) ambient: Option<[f32; 3]>,
    pub(super) lights: Vec<PointLight>,
}

impl<'a> SpriteList<'a> {
    /// The most lights that a list may have. Each costs time at every lit pixel.
    pub const MAX_LIGHTS: usize = 256;

    /// An empty list with no lighting: sprites show as they were painted.
    pub fn new(camera: SpriteCamera) -> Self {
        Self { camera, sprites: Vec::new(), ambient: None, lights: Vec::new() }
    }

    /// Adds a sprite, above those of the same [order](Sprite::order) so far.
    pub fn push(&mut self, sprite: Sprite<'a>) {
        self.sprites.push(sprite);
    }

    /// Turns lighting on, with this linear RGB light from all sides.
    pub fn set_ambient(&mut self, color: [f32; 3]) {
        self.ambient = Some(color);
    }

    /// Adds a light, and turns lighting on. The ambient light is black unless it is set.
    pub fn add_light(&mut self, light: PointLight) {
        self.ambient.get_or_insert_default();
        self.lights.push(light);
    }
}

impl Hash for SpriteList<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { camera: SpriteCamera { viewport, center: [x, y], zoom, rotation }, sprites, ambient, lights } = self;
        (viewport, [*x, *y, *zoom, *rotation].map(f32::to_bits), sprites).hash(state);
        ambient.map(|color| color.map(f32::to_bits)).hash(state);
        for &PointLight { position: [x, y], height, reach, color: [red, green, blue] } in lights {
            [x, y, height, reach, red, green, blue].map(f32::to_bits).hash(state);
        }
    }
}

impl<'a> Extend<Sprite<'a>> for SpriteList<'a> {
    fn extend<I: IntoIterator<Item = Sprite<'a>>>(&mut self, sprites: I) {
        self.sprites.extend(sprites);
    }
}

/// A lamp in front of the sprites.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointLight {
    /// Where it is in the world.
    pub position: [f32; 2],
    /// How far it is in front of the sprites. A low light shows more relief.
    pub height: f32,
    /// The distance along the sprites at which it has faded to nothing.
    pub reach: f32,
    /// Its linear RGB, which may exceed 1. White shows a surface that is under it and faces it as it was painted.
    pub color: [f32; 3],
}

impl PointLight {
    /// A light at the height of a quarter of its reach.
    pub fn new(position: [f32; 2], reach: f32, color: [f32; 3]) -> Self {
        Self { position, height: reach / 4.0, reach, color }
    }

    /// The same at this height.
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        Self { height, ..self }
    }
}
