//! Shows each player's current frame, and gives its boxes and points.

use std::sync::Arc;

use bevy::{math::Affine2, prelude::*};
use marquetry_atlas::{Player, Pose};

use crate::{AtlasPlayer, AtlasSprite, atlas::AtlasData};

/// The boxes and points of the frame that an [`AtlasPlayer`] shows, in the entity's local space and with its flips.
#[derive(Component, Clone, Default)]
pub struct AtlasPose(Option<Posed>);

#[derive(Clone)]
struct Posed {
    atlas: Arc<AtlasData>,
    player: Player,
    flip: Vec2,
}

impl AtlasPose {
    /// The boxes of this name. A frame may have several.
    pub fn boxes<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Rect> + 'a {
        self.all_boxes().filter(move |(own, _)| *own == name).map(|(_, rect)| rect)
    }

    /// Every box, with its name.
    pub fn all_boxes(&self) -> impl Iterator<Item = (&str, Rect)> {
        self.pose().into_iter().flat_map(|(pose, to_local)| {
            pose.boxes().map(move |(name, rect)| {
                let corners = [Vec2::new(rect.x, rect.y), Vec2::new(rect.right(), rect.bottom())];
                let [a, b] = corners.map(|corner| to_local.transform_point2(corner));
                (name, Rect::from_corners(a, b))
            })
        })
    }

    /// The point of this name, if the frame has one.
    pub fn point(&self, name: &str) -> Option<Vec2> {
        let (pose, to_local) = self.pose()?;
        pose.points().find(|(own, _)| *own == name).map(|(_, at)| to_local.transform_point2(at.into()))
    }

    /// The frame's index in its animation.
    pub fn frame(&self) -> Option<usize> {
        self.pose().map(|(pose, _)| pose.frame_index())
    }

    /// The pose, and what takes its canvas to the local space.
    fn pose(&self) -> Option<(Pose<'_>, Affine2)> {
        let Posed { atlas, player, flip } = self.0.as_ref()?;
        let pose = player.pose(&atlas.clips)?;
        Some((pose, Affine2::from_scale(*flip) * atlas.local_from_canvas(pose.sprite_index())))
    }
}

impl Posed {
    fn shows_the_same_as(&self, other: &Self) -> bool {
        let frame = |it: &Self| (it.player.clip(), it.player.pose(&it.atlas.clips).map(Pose::frame_index), it.flip);
        Arc::ptr_eq(&self.atlas, &other.atlas) && frame(self) == frame(other)
    }
}

/// Touches a component only when the frame changes, so that `Changed<AtlasPose>` means something.
pub(crate) fn show_poses(mut players: Query<(&AtlasPlayer, &mut AtlasSprite, &mut AtlasPose)>) {
    for (player, mut sprite, mut shown) in &mut players {
        let now = player.playing().map(|(atlas, &player)| Posed { atlas: atlas.clone(), player, flip: sprite.flip() });
        let is_same = match (&now, &shown.0) {
            (Some(now), Some(before)) => now.shows_the_same_as(before),
            (now, before) => now.is_none() && before.is_none(),
        };
        if !is_same {
            shown.0 = now;
        }
        if let Some((pose, _)) = shown.pose().filter(|(pose, _)| pose.sprite_name() != sprite.name) {
            sprite.name = pose.sprite_name().to_owned().into();
        }
    }
}
