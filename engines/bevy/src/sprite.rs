//! The component that shows a sprite, and looking its name up.

use std::{borrow::Cow, sync::Arc};

use bevy::{
    camera::{
        primitives::Aabb,
        visibility::{self, VisibilityClass},
    },
    prelude::*,
    render::sync_world::SyncToRenderWorld,
};

use crate::atlas::{Atlas, AtlasData};

/// Shows any sprite of an [`Atlas`], at the size of its source. Its origin is its pivot, or its centre if it has none.
///
/// It is sorted by z among Bevy's own sprites. With a `Pickable` beside it, it is picked by its hit mask.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[require(Transform, Visibility, VisibilityClass, Aabb, SyncToRenderWorld, ShownSprite)]
#[component(on_add = visibility::add_visibility_class::<AtlasSprite>)]
pub struct AtlasSprite {
    /// The atlas. Nothing shows until it has loaded.
    pub atlas: Handle<Atlas>,
    /// The sprite's name, or an empty one for none. An [`AtlasPlayer`](crate::AtlasPlayer) sets it.
    pub name: Cow<'static, str>,
    /// The tint.
    pub color: Color,
    /// Whether it is mirrored left to right, about its origin.
    pub flip_x: bool,
    /// Whether it is mirrored top to bottom, about its origin.
    pub flip_y: bool,
}

impl AtlasSprite {
    /// Shows the sprite of this name.
    pub fn new(atlas: Handle<Atlas>, name: impl Into<Cow<'static, str>>) -> Self {
        Self { atlas, name: name.into(), ..default() }
    }

    /// Shows whichever sprite an [`AtlasPlayer`](crate::AtlasPlayer) chooses.
    pub fn from_atlas(atlas: Handle<Atlas>) -> Self {
        Self { atlas, ..default() }
    }

    /// The flips, as a scale of the local space.
    pub(crate) fn flip(&self) -> Vec2 {
        Vec2::select(BVec2::new(self.flip_x, self.flip_y), Vec2::NEG_ONE, Vec2::ONE)
    }
}

/// The sprite that an [`AtlasSprite`] names, if its atlas has loaded and has it.
#[derive(Component, Default)]
pub(crate) struct ShownSprite(pub(crate) Option<(Arc<AtlasData>, usize)>);

pub(crate) fn look_up_sprites(
    atlases: Res<Assets<Atlas>>,
    mut events: MessageReader<AssetEvent<Atlas>>,
    mut sprites: Query<(Ref<AtlasSprite>, &mut ShownSprite, &mut Aabb)>,
) {
    let has_atlas_changed = events.read().count() > 0;
    for (sprite, mut shown, mut bounds) in &mut sprites {
        if !has_atlas_changed && !sprite.is_changed() {
            continue;
        }
        shown.0 = atlases.get(&sprite.atlas).filter(|_| !sprite.name.is_empty()).and_then(|Atlas(atlas)| {
            let index = atlas.sprite_index(&sprite.name);
            // A sprite whose tint changes in every frame would otherwise fill the log.
            if index.is_none() && (has_atlas_changed || sprite.is_added() || shown.0.is_some()) {
                warn!("{} has no sprite named {:?}", atlas_name(&sprite.atlas), sprite.name);
            }
            Some((atlas.clone(), index?))
        });
        if let Some((atlas, index)) = &shown.0 {
            let unflipped = atlas.shape(*index).bounds;
            bounds.set_if_neq(Aabb { center: unflipped.center * Vec3A::from(sprite.flip().extend(1.0)), ..unflipped });
        }
    }
}

/// What to call an atlas in a warning.
pub(crate) fn atlas_name(atlas: &Handle<Atlas>) -> String {
    atlas.path().map_or("The atlas".into(), ToString::to_string)
}
