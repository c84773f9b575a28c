use crate::{Frame, Rect, Sprite};

/// A frame with its sprite looked up.
#[derive(Clone, Debug)]
pub(super) struct Still {
    frame: Frame,
    sprite_index: usize,
    /// The x to mirror about.
    axis: f32,
}

impl Still {
    pub(super) fn new(frame: &Frame, sprite_index: usize, sprite: &Sprite) -> Self {
        let axis = sprite.pivot.map_or(sprite.size[0] as f32 / 2.0, |[x, _]| x);
        Self { frame: frame.clone(), sprite_index, axis }
    }
}

/// What a [`Player`](crate::Player) shows: a sprite, and the boxes and points on its canvas.
#[derive(Clone, Copy, Debug)]
pub struct Pose<'a> {
    still: &'a Still,
    frame_index: usize,
    mirrored: bool,
}

impl<'a> Pose<'a> {
    #[inline]
    pub(super) fn new(still: &'a Still, frame_index: usize) -> Self {
        Self { still, frame_index, mirrored: false }
    }

    /// The sprite's index in [`Atlas::sprites`](crate::Atlas::sprites).
    #[inline]
    pub fn sprite_index(self) -> usize {
        self.still.sprite_index
    }

    /// The sprite's name.
    pub fn sprite_name(self) -> &'a str {
        &self.still.frame.sprite
    }

    /// The frame's index in [`Animation::frames`](crate::Animation::frames).
    pub fn frame_index(self) -> usize {
        self.frame_index
    }

    /// The pose facing the other way: mirrored about the sprite's pivot, or its canvas's middle if it has none.
    #[must_use]
    pub fn mirrored(self) -> Self {
        Self { mirrored: !self.mirrored, ..self }
    }

    /// The boxes, with their names. Several may share one.
    pub fn boxes(self) -> impl Iterator<Item = (&'a str, Rect)> {
        self.still.frame.boxes.iter().map(move |named| {
            let x = if self.mirrored { self.reflect(named.rect.right()) } else { named.rect.x };
            (named.name.as_str(), Rect { x, ..named.rect })
        })
    }

    /// The points, with their names.
    pub fn points(self) -> impl Iterator<Item = (&'a str, [f32; 2])> {
        self.still.frame.points.iter().map(move |named| {
            let [x, y] = named.at;
            (named.name.as_str(), [if self.mirrored { self.reflect(x) } else { x }, y])
        })
    }

    fn reflect(self, x: f32) -> f32 {
        2.0 * self.still.axis - x
    }
}
